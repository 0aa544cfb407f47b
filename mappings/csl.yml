# CSL-JSON, as Zotero, Pandoc, Manubot and DOI content negotiation write it.
# The syntax is in docs/mappings.md, the functions in docs/functions.md, and the meaning of each
# lift: term in ontology/core.ttl.

biblift:
  source: csl
  recognise:
    - match:
        type: "^(article(-journal|-magazine|-newspaper)?|paper-conference|chapter|thesis|manuscript\
          |entry(-dictionary|-encyclopedia)?|webpage|post(-weblog)?|review(-book)?|speech|software\
          |patent|periodical|legal_case|personal_communication|motion_picture)$"
      lacks: [publication_year, authorships, doi, display_name]
      priority: 1
    - match:
        type: "^(book|dataset|report|standard|document|bill|broadcast|classic|collection|event\
          |figure|graphic|hearing|interview|legislation|map|musical_score|pamphlet|performance\
          |regulation|song|treaty)$"
      lacks: [publication_year, authorships, doi, display_name]
    - {match: {title: ''}, has: [id, issued]}
    - {match: {title: ''}, has: [id, "author[0].family"]}
  version: $(indexed.date-time)
  type: $(type)
  skip: [periodical, figure]
  include: [tables.yml]
  tables:
    # A type that is not here, such as a web page, is Informal.
    cslKinds:
      article-journal: dblp:Article
      article-magazine: dblp:Article
      article-newspaper: dblp:Article
      review: dblp:Article
      review-book: dblp:Article
      paper-conference: dblp:Inproceedings
      book: dblp:Book
      chapter: dblp:Incollection
      entry: dblp:Reference
      entry-dictionary: dblp:Reference
      entry-encyclopedia: dblp:Reference
      thesis: lift:Thesis
      dataset: dblp:Data
      software: dblp:Data
      article: dblp:Informal
      manuscript: dblp:Informal
      report: dblp:Informal
      standard: dblp:Informal

sources:
  work:
    fields:
      ownDoi: >-
        fn:head(fn:first(fn:doiIn($(DOI)), fn:doi($(DOI)), fn:doiIn($(note)), fn:doiIn($(URL))))
      anyArxivId: >-
        fn:head(fn:first(fn:arxiv($(ownDoi)), fn:arxiv($(arxiv)),
                         fn:arxivIn(fn:all($(URL), $(number), $(container-title), $(publisher),
                                           "$(container-title) $(volume)", $(note))),
                         fn:arxiv(fn:extract($(volume), '^abs/.+'))))
      inArxiv: fn:matches($(container-title), '(?i)^(arxiv\b|corr$)')
      # An arXiv link makes a preprint only of a work that names no other place.
      isPublished: >-
        fn:and(fn:not($(inArxiv)),
               fn:or(fn:equal($(type), "paper-conference", "chapter", "book", "thesis"),
                     fn:and(fn:equal($(type), "article-journal"), $(container-title))))
      otherDoi: fn:if(fn:not(fn:arxiv($(ownDoi))), $(ownDoi))
      arxivId: >-
        fn:if(fn:and(fn:not($(isPublished)),
                     fn:or(fn:not($(otherDoi)), fn:equal($(type), "article", "manuscript", "report"))),
              $(anyArxivId))
      doi: fn:first($(otherDoi), fn:concat("10.48550/arxiv.", $(arxivId)))

      heading: >-
        fn:first(fn:title(fn:head($(title[*])), $(subtitle[0])),
                 fn:title(fn:head($(original-title[*]))))
      held: >-
        fn:first(fn:date($(event-date.date-parts)), fn:date($(event-date.raw)),
                 fn:date($(event-date.literal)), fn:date($(event-date)))
      when: >-
        fn:first(
          fn:date($(published-print.date-parts)),
          fn:date($(issued.date-parts)),
          fn:date($(issued.raw)), fn:date($(issued.literal)), fn:date($(issued)), $(held))

      # Only an address or a public identifier names one work everywhere. A citation key such as
      # smith2020 can mean another work in the next file, and ITEM-1 does, so the title must help.
      written: fn:first(fn:head(fn:cleanText(fn:extract($(title), '(?s)^.*[$\\{].*'))), $(heading))
      opening: fn:if(fn:not($(doi)), fn:slug(fn:extract($(written), '^.{1,120}')))
      key: >-
        fn:first($(doi),
                 fn:if(fn:matches($(id), '(?i)^(https?|urn|url|arxiv|pmid|pmcid|isbn|dblp):'),
                       fn:label($(id))),
                 fn:if(fn:not(fn:matches($(id), '(?i)^(item|ref|id|temp_id)?[-_]?[0-9.]+$')),
                       fn:first(fn:concat(fn:label($(id)), "/", $(opening)), fn:label($(id)))),
                 fn:slug(fn:concat(fn:first(fn:year($(when)), "undated"), " ",
                                   fn:first($(author[0].family), $(author[0].literal), "-"), " ",
                                   $(opening))))
      pub: fn:iri("urn:biblift:csl:", fn:first($(key), "unknown"))

      registered: fn:if(fn:or($(arxivId), $(inArxiv)), dblp:Informal, fn:lookup("cslKinds", $(type)))
      isArticle: fn:equal($(registered), dblp:Article)
      isVolume: fn:equal($(registered), dblp:Book, lift:Thesis)
      isPart: fn:equal($(registered), dblp:Inproceedings, dblp:Incollection, dblp:Reference)

      series: >-
        fn:if(fn:or($(isVolume), $(isPart)),
              fn:first(fn:seriesTitle(fn:label($(container-title[*]))),
                       fn:if(fn:not(fn:matches($(collection-title), '[''’] ?[0-9]{2}$')),
                             fn:label($(collection-title)))))
      container: fn:otherThan(fn:label($(container-title[*])), $(series))
      kind: $(registered)

      author:
        iterator: $(author)
        fields:
          whole: fn:first($(literal), $(name), $($))
          surname: fn:join(" ", fn:all($(dropping-particle), $(non-dropping-particle), $(family)))
          isGroup: >-
            fn:and(fn:not($(given)),
                   fn:if($(family), fn:isOrganisation($(family)),
                         fn:or($(name), fn:not(fn:isPersonalName($(whole))))))
          fullName: >-
            fn:first(fn:if($(isGroup), fn:groupName(fn:first($(family), $(whole)))),
                     fn:personName($(given), fn:first($(surname), fn:if(fn:not($(given)), $(whole))), $(suffix)))
          affiliation:
            iterator: $(affiliation)
      editor:
        iterator: $(editor)
        fields:
          fullName: >-
            fn:if(fn:or($(family), $(given)),
                  fn:personName($(given),
                                fn:join(" ", fn:all($(dropping-particle), $(non-dropping-particle),
                                                    $(family))),
                                $(suffix)),
                  fn:personName(fn:first($(literal), $(name), $($))))
      funder:
        iterator: $(funder)
      reference:
        iterator: $(reference)

mappings:
  work:
    sources: work
    s: $(pub)
    po:
      - [a, $(kind)]
      - [lift:id, $(key)]
      - [lift:doi, $(doi)]
      - [lift:landingPage, fn:url($(URL))]
      # A CSL item has no address of its own.
      - [prov:wasDerivedFrom, $(pub)~iri]
      - p: lift:identifier
        o:
          - "arxiv:$(anyArxivId)"
          - fn:identifiersIn(fn:all("pmid:$(PMID)", "pmcid:$(PMCID)", $(id), $(URL), $(note)))
      - [dblp:title, $(heading)]
      - [dblp:yearOfPublication, fn:year($(when)), xsd:gYear]
      - p: dblp:monthOfPublication
        o: {value: fn:month($(when)), datatype: xsd:gMonth}
        condition: fn:equal($(kind), dblp:Article)
      - p: dblp:pagination
        o: >-
          fn:articlePages(fn:pages(fn:head(fn:first($(page), $(page-first)))),
                          fn:label(fn:head($(article-number))))
      - p: dblp:thesisAcceptedBySchool
        o: fn:label($(publisher))
        condition: fn:equal($(kind), lift:Thesis)
      - p: lift:degree
        o: fn:label($(genre))
        condition: fn:equal($(kind), lift:Thesis)
      - [lift:publisher, fn:label($(publisher))]
      - p: lift:cites
        o: fn:citedDois($($.reference[*].DOI))
      - p: lift:preprintOf
        o: fn:citedDois($(relation.is-preprint-of[?@['id-type'] == 'doi'].id))
      - p: lift:hasPreprint
        o: fn:citedDois($(relation.has-preprint[?@['id-type'] == 'doi'].id))
      - p: lift:retracted
        o: "true"
        condition: >-
          fn:or(fn:equal($(status), "retracted"), fn:equal(fn:lowerCase($(update-to[?@.type == 'retraction' || @.type == 'withdrawal' || @.type == 'removal'].DOI)), $(doi)),
                fn:equal($(updated-by[*].type), "retraction", "withdrawal", "removal"), fn:isRetractedTitle($(heading)))

  venue:
    sources: work
    s: $(pub)
    condition: fn:or($(isArticle), $(isPart), $(isVolume))
    po:
      - [lift:container, $(container)]
      - [lift:series, $(series)]
      - p: lift:volume
        o: fn:label(fn:first($(volume), $(collection-number)))
      - [lift:issue, fn:label($(issue))]
      - p: lift:issn
        o: fn:issns($(ISSN[*]))
      - p: lift:isbn
        o: fn:isbns($(ISBN[*]))
      - p: lift:containerShort
        o: fn:label(fn:first($(container-title-short), $(journalAbbreviation)))
        condition: fn:equal($(kind), dblp:Article)

  conference:
    sources: work
    s: $(pub)
    condition: fn:equal($(kind), dblp:Inproceedings, dblp:Incollection)
    po:
      - p: lift:event
        o: fn:label(fn:first($(event-title), $(event.name), $(event)))
      # ACM has the acronym and the year, as in CHI '19, where the series belongs.
      - p: lift:containerShort
        o: fn:otherThan(fn:label($(collection-title)), $(series))
      - p: dblp:yearOfEvent
        o: {value: "fn:year($(held))", datatype: xsd:gYear}
        condition: fn:equal($(kind), dblp:Inproceedings)

  deposit:
    sources: work
    s: $(pub)
    condition: fn:not(fn:or($(isArticle), $(isPart), $(isVolume)))
    po:
      - p: lift:repository
        o: >-
          fn:first(fn:if(fn:or($(arxivId), $(inArxiv)), "CoRR"),
                   fn:byDoi("repositories", $(doi)),
                   fn:if(fn:equal($(type), "article", "manuscript", "dataset", "software"),
                         fn:first($(container), fn:label($(publisher)))))
      - [lift:volume, "abs/$(arxivId)"]

  authors:
    sources: work
    s: fn:part($(pub), "author", $(author.#))
    condition: fn:present($(author.fullName))
    po:
      - [lift:authorOf, $(pub)~iri]
      - [lift:position, $(author.#)]
      - [lift:name, $(author.fullName)]
      - [lift:orcid, fn:orcid($(author.ORCID))]
      - p: schema:familyName
        o: fn:familyName($(author.fullName), $(author.surname))
      - p: lift:group
        o: "true"
        condition: $(author.isGroup)

  affiliations:
    sources: work
    s: fn:part($(pub), "author", $(author.#), $(author.affiliation.#))
    condition: fn:present($(author.fullName))
    po:
      - p: lift:affiliationOf
        o: fn:part($(pub), "author", $(author.#))~iri
      - [lift:name, fn:label($(author.affiliation.name))]

  # The editors of a chapter are those of its book.
  editors:
    sources: work
    s: fn:part($(pub), "editor", $(editor.#))
    condition: fn:and(fn:not($(isPart)), fn:present($(editor.fullName)))
    po:
      - [lift:editorOf, $(pub)~iri]
      - [lift:position, $(editor.#)]
      - [lift:name, $(editor.fullName)]
      - [lift:orcid, fn:orcid($(editor.ORCID))]
      - p: lift:group
        o: "true"
        condition: >-
          fn:and(fn:not($(editor.given)),
                 fn:or($(editor.name), fn:isOrganisation($(editor.fullName))))

  references:
    references: true
    sources: work
    s: fn:part($(pub), "reference", $(reference.#))
    condition: fn:not($(reference.DOI))
    po:
      - [lift:referenceOf, $(pub)~iri]
      - [lift:position, $(reference.#)]
      - [lift:text, fn:label($(reference.unstructured))]
      - [lift:name, fn:label($(reference.author))]
      - [lift:year, fn:year($(reference.year))]
      - [lift:volume, fn:label($(reference.volume))]
      - [lift:page, fn:label($(reference.first-page))]
      # Publishers put a paper's or a book's title in any of these three.
      - p: lift:title
        o: >-
          fn:label(fn:first($(reference.article-title), $(reference.volume-title),
                            $(reference.series-title)))
      - p: lift:container
        o: >-
          fn:label(fn:first($(reference.journal-title),
                            fn:if($(reference.article-title),
                                  fn:first($(reference.volume-title), $(reference.series-title)))))

  # The rest applies only under --extras.

  extras:
    extras: true
    sources: work
    s: $(pub)
    po:
      - [schema:abstract, fn:abstract(fn:head($(abstract)))]
      - [schema:inLanguage, fn:language(fn:head($(language)))]
      - p: schema:keywords
        o: fn:label(fn:all(fn:split($(keyword), '[,;]'), $(subject[*]), $(categories[*])))
      - p: dct:license
        o: fn:url($(license[*].URL))~iri
      - p: schema:funder
        o: fn:funder($(funder.name), $(funder.DOI))~iri
      - p: schema:interactionStatistic
        o: fn:part($(pub), "citations")~iri
        condition: fn:count($(is-referenced-by-count))

  funders:
    extras: true
    sources: work
    s: fn:funder($(funder.name), $(funder.DOI))
    po:
      - [a, schema:Organization]
      - [schema:name, fn:label($(funder.name))]

  citations:
    extras: true
    sources: work
    s: fn:part($(pub), "citations")
    condition: fn:count($(is-referenced-by-count))
    po:
      - [a, schema:InteractionCounter]
      - [schema:name, citations]
      - [schema:userInteractionCount, fn:head(fn:count($(is-referenced-by-count))), xsd:integer]
