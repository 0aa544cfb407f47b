# Crossref works, from the REST API and the public data file.
# The syntax is in docs/mappings.md, the functions in docs/functions.md, and the meaning of each
# lift: term in ontology/core.ttl.

biblift:
  source: crossref
  recognise:
    - {has: [DOI], lists: [title], priority: 2}
    - has: [DOI]
      match:
        type: "^(journal|proceedings|book-|posted-|reference-|edited-|report-|peer-|monograph\
          |dissertation|component|grant|database|other)"
      priority: 2
    - {has: [DOI, indexed], lacks: [title], priority: 2}
    # Answers to select=, and records that have lost their DOI.
    - {has: [DOI], lacks: [agency], priority: -1}
    - {match: {source: ^Crossref$}, priority: -1}
  envelopes: [message.items, message, items]
  version: $(indexed.date-time)
  type: $(type)
  skip: [journal, journal-volume, journal-issue, book-series, proceedings-series, report-series,
         standard-series, component, report-component, grant, peer-review]
  diagnose:
    - match: {status: ^failed$}
      has: [message-type]
      lists: [message]
      say: "a Crossref error: $(message[0].message)"
    - match: {status: ^error$}
      has: [message-type, message.description]
      say: "a Crossref error: $(message.description)"
    - match: {status: ^(error|failed)$}
      has: [message-type]
      say: "a Crossref error ($(message-type))"
    - match: {status: ^ok$, message-type: '^(?!work(-list)?$)'}
      say: "a Crossref $(message-type) answer, not a work"
    - has: [primary-name, prefixes]
      say: "a Crossref member, not a work"
  include: [tables.yml]
  tables:
    # A type that is not here is Informal, unless another source knows better.
    crossrefKinds:
      journal-article: dblp:Article
      proceedings-article: dblp:Inproceedings
      proceedings: lift:Proceedings
      book: dblp:Book
      book-set: dblp:Book
      edited-book: dblp:Book
      monograph: dblp:Book
      reference-book: dblp:Book
      book-chapter: dblp:Incollection
      book-part: dblp:Incollection
      book-section: dblp:Incollection
      book-track: dblp:Incollection
      reference-entry: dblp:Reference
      dissertation: lift:Thesis
      dataset: dblp:Data
      database: dblp:Data
      posted-content: dblp:Informal
      report: dblp:Informal
      standard: dblp:Informal

sources:
  work:
    fields:
      doi: fn:doi($(DOI))
      # A record without a usable DOI is mapped too, so that its rejection can name its title.
      pub: fn:iri("https://api.crossref.org/works/", fn:first($(doi), "unknown"))

      heading: >-
        fn:first(fn:title(fn:head($(title[*])), $(subtitle[0])),
                 fn:title(fn:head($(original-title[*]))))

      # The print date comes first, and the issue's if the issue came out in a later year.
      when: >-
        fn:first(
          fn:laterYear(fn:date($(published-print.date-parts)),
                       fn:date($(journal-issue.published-print.date-parts))),
          fn:date($(issued.date-parts)),
          fn:date($(published.date-parts)),
          fn:date($(published-online.date-parts)),
          fn:date($(posted.date-parts)),
          fn:date($(approved.date-parts)))

      registered: fn:lookup("crossrefKinds", $(type))
      isVolume: fn:equal($(registered), dblp:Book, lift:Proceedings, lift:Thesis)

      # A part of a book has the titles of the book and of its series, in either order.
      series: >-
        fn:if(fn:not(fn:equal($(registered), dblp:Article)),
              fn:if($(isVolume), fn:label($(container-title[0])),
                    fn:seriesTitle(fn:label($(container-title[*])))))
      container: >-
        fn:if(fn:not($(isVolume)), fn:otherThan(fn:label($(container-title[*])), $(series)))
      conference: >-
        fn:if(fn:not(fn:equal($(registered), dblp:Article)),
              fn:label(fn:first($(event.name),
                                fn:head($(assertion[?@.name == 'conference_name'].value)))))

      # Many conference papers are registered as chapters.
      kind: >-
        fn:if(fn:and(fn:equal($(type), "book-chapter"), $(conference)),
              dblp:Inproceedings, $(registered))
      isArticle: fn:equal($(kind), dblp:Article)
      atConference: fn:equal($(kind), dblp:Inproceedings, lift:Proceedings, dblp:Incollection)

      # The school of a thesis, or the server of a preprint.
      holder: >-
        fn:if(fn:equal($(type), "dissertation", "posted-content", "dataset", "database"),
              fn:label(fn:first($(institution[0].name), $(institution.name), $(publisher))))

      # Creators and affiliations are objects; $($) takes one that is only a name.
      author:
        iterator: $(author)
        fields:
          fullName: >-
            fn:first(fn:if(fn:not($(family)), fn:groupName($(name))),
                     fn:personName($(given), fn:first($(family), $($)), $(suffix)))
          isGroup: >-
            fn:if(fn:not($(family)), $(name), fn:if(fn:not($(given)), fn:isOrganisation($(family))))
          affiliation:
            iterator: $(affiliation)
            fields:
              label: fn:label(fn:first($(name), $($)))
      editor:
        iterator: $(editor)
        fields:
          fullName: >-
            fn:first(fn:if(fn:not($(family)), fn:groupName($(name))),
                     fn:personName($(given), fn:first($(family), $($)), $(suffix)))
          affiliation:
            iterator: $(affiliation)
            fields:
              label: fn:label(fn:first($(name), $($)))
      funder:
        iterator: $(funder)
        fields:
          iri: fn:funder($(name), fn:first(fn:head($(id[?@['id-type'] == 'ROR'].id)), $(DOI)))
      reference:
        iterator: $(reference)

mappings:
  work:
    sources: work
    s: $(pub)
    po:
      - [a, $(kind)]
      - [lift:id, $(doi)]
      - [lift:doi, $(doi)]
      - [prov:wasDerivedFrom, $(pub)~iri]

      - [dblp:title, $(heading)]
      - [dblp:yearOfPublication, fn:year($(when)), xsd:gYear]
      - p: dblp:monthOfPublication
        o: {value: fn:month($(when)), datatype: xsd:gMonth}
        condition: $(isArticle)
      - p: dblp:pagination
        o: fn:articlePages(fn:pages(fn:head($(page))), fn:label(fn:head($(article-number))))

      - p: lift:cites
        o: fn:citedDois($($.reference[*].DOI))
      - p: lift:preprintOf
        o: fn:citedDois($(relation.is-preprint-of[?@['id-type'] == 'doi'].id))
      - p: lift:hasPreprint
        o: fn:citedDois($(relation.has-preprint[?@['id-type'] == 'doi'].id))
      - p: lift:identifier
        o:
          - fn:concat("arxiv:", fn:arxiv($(relation.has-preprint[?@['id-type'] == 'arxiv'].id)))
      # The versions of a preprint name each other so, and have no concept.
      - p: lift:versionOf
        o: fn:citedDois($(relation.is-version-of[?@['id-type'] == 'doi'].id))
        condition: fn:equal($(kind), dblp:Data)
      - p: lift:hasVersion
        o: fn:citedDois($(relation.has-version[?@['id-type'] == 'doi'].id))
        condition: fn:equal($(kind), dblp:Data)
      - p: lift:retracted
        o: "true"
        condition: >-
          fn:or(fn:equal($(updated-by[*].type), "retraction", "withdrawal", "removal"),
                fn:equal(fn:lowerCase($(update-to[?@.type == 'retraction' || @.type == 'withdrawal' || @.type == 'removal'].DOI)), $(doi)),
                fn:isRetractedTitle($(heading)))

      # Where it appeared
      # The container of an Informal work counts as a journal, which a book is not.
      - p: lift:container
        o: $(container)
        condition: fn:or($(kind), fn:not($(ISBN[0])))
      - [lift:series, $(series)]
      - [lift:volume, fn:label($(volume))]
      - [lift:issue, fn:label($(issue))]
      - p: lift:issn
        o: fn:issns($(ISSN[*]))
      - p: lift:isbn
        o: fn:isbns($(ISBN[*]))
      - p: lift:containerShort
        o: fn:label($(short-container-title[0]))
        condition: $(isArticle)
      - p: lift:publisher
        o: fn:label($(publisher))

  conference:
    sources: work
    s: $(pub)
    condition: $(atConference)
    po:
      - [lift:event, $(conference)]
      - p: lift:containerShort
        o: >-
          fn:label(fn:first($(event.acronym),
                            fn:head($(assertion[?@.name == 'conference_acronym'].value))))
      - p: dblp:yearOfEvent
        o:
          value: >-
            fn:year(fn:first($(event.start.date-parts[0][0]),
                             fn:head($(assertion[?@.name == 'conference_year'].value))))
          datatype: xsd:gYear
        condition: fn:equal($(kind), dblp:Inproceedings)

  thesis:
    sources: work
    s: $(pub)
    condition: fn:equal($(kind), lift:Thesis)
    po:
      - [dblp:thesisAcceptedBySchool, $(holder)]
      - p: lift:degree
        o: fn:label($(degree[*]))

  deposit:
    sources: work
    s: $(pub)
    condition: fn:equal($(type), "posted-content", "dataset", "database")
    po:
      - p: lift:repository
        o: >-
          fn:first(fn:byDoi("repositories", $(doi)), $(container), $(holder))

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
        o: fn:familyName($(author.fullName), $(author.family))
      - p: lift:group
        o: "true"
        condition: $(author.isGroup)

  authorAffiliations:
    sources: work
    s: fn:part($(pub), "author", $(author.#), $(author.affiliation.#))
    condition: fn:present($(author.fullName))
    po:
      - p: lift:affiliationOf
        o: fn:part($(pub), "author", $(author.#))~iri
      - [lift:name, $(author.affiliation.label)]
      - p: lift:ror
        o: fn:ror($(author.affiliation.id[*].id))
      - p: lift:city
        o: fn:label(fn:extract($(author.affiliation.place[0]), '^([^,0-9]+), [^,]+$'))

  editors:
    sources: work
    s: fn:part($(pub), "editor", $(editor.#))
    condition: fn:present($(editor.fullName))
    po:
      - [lift:editorOf, $(pub)~iri]
      - [lift:position, $(editor.#)]
      - [lift:name, $(editor.fullName)]
      - [lift:orcid, fn:orcid($(editor.ORCID))]
      - p: schema:familyName
        o: fn:familyName($(editor.fullName), $(editor.family))
      - p: lift:group
        o: "true"
        condition: >-
          fn:if(fn:not($(editor.family)), $(editor.name),
                fn:if(fn:not($(editor.given)), fn:isOrganisation($(editor.family))))

  editorAffiliations:
    sources: work
    s: fn:part($(pub), "editor", $(editor.#), $(editor.affiliation.#))
    condition: fn:present($(editor.fullName))
    po:
      - p: lift:affiliationOf
        o: fn:part($(pub), "editor", $(editor.#))~iri
      - [lift:name, $(editor.affiliation.label)]
      - p: lift:ror
        o: fn:ror($(editor.affiliation.id[*].id))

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
        o: fn:label($(subject[*]))
      - p: dct:license
        o: fn:url($(license[*].URL))~iri
      - p: schema:funder
        o: $(funder.iri)~iri
      - p: schema:interactionStatistic
        o: fn:part($(pub), "citations")~iri
        condition: fn:count($(is-referenced-by-count))

  funders:
    extras: true
    sources: work
    s: $(funder.iri)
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
