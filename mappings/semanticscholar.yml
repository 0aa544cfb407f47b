# Papers from the Semantic Scholar Graph API.
# The syntax is in docs/mappings.md, the functions in docs/functions.md, and the meaning of each
# lift: term in ontology/core.ttl.

biblift:
  source: semanticscholar
  recognise:
    - {has: [paperId], priority: 1}
    - {has: [externalIds, title]}
  envelopes: [data, citingPaper, citedPaper, recommendedPapers]
  diagnose:
    - {has: [authorId], say: "a Semantic Scholar author, not a work"}
    - {has: [code], match: {message: .}, say: "an API error ($(code)): $(message)"}
    - {match: {error: .}, priority: -1, say: "an API error: $(error)"}
    - {match: {message: .}, lacks: [status], priority: -2, say: "an API error: $(message)"}
  include: [tables.yml]
  tables:
    # By the start of the paper's key in dblp.
    semanticscholarKinds:
      conf: dblp:Inproceedings
      journals: dblp:Article
      phd: lift:Thesis
      reference: dblp:Reference

sources:
  work:
    fields:
      ownDoi: fn:doi($(externalIds.DOI))
      arxivId: >-
        fn:first(fn:arxiv($(externalIds.ArXiv)), fn:arxiv($(ownDoi)),
                 fn:if(fn:startsWith($(journal.volume), "abs/"), fn:arxiv($(journal.volume))))
      dblpStream: fn:extract($(externalIds.DBLP), '^(?!journals/corr/)((?:conf|journals)/[^/]+)/')
      # A paper that dblp has in a conference or a journal is not its own preprint.
      doi: >-
        fn:first(fn:if(fn:not(fn:arxiv($(ownDoi))), $(ownDoi)),
                 fn:if(fn:not(fn:and($(dblpStream), $(paperId))),
                       fn:concat("10.48550/arxiv.", $(arxivId))))
      key: fn:first(fn:label($(paperId)), $(doi))
      pub: fn:iri("https://www.semanticscholar.org/paper/", fn:first($(key), "unknown"))
      heading: fn:title(fn:head($(title)))
      published: fn:first(fn:year(fn:head($(year))), fn:year(fn:head($(publicationDate))))

      # journal.name has the title of a proceedings volume too.
      volumeTitle: >-
        fn:if(fn:not(fn:equal($(journal.name), "ArXiv", "CoRR")), fn:label($(journal.name)))
      venueName: >-
        fn:if(fn:not(fn:equal($(venue), "arXiv.org", "ArXiv")),
              fn:label(fn:first($(venue), $(publicationVenue.name))))
      inDblp: >-
        fn:if(fn:not(fn:startsWith($(externalIds.DBLP), "journals/corr/")),
              fn:lookup("semanticscholarKinds", fn:extract($(externalIds.DBLP), '^[^/]+')))

      # publicationTypes calls nearly everything a JournalArticle, so it is asked last.
      kind: >-
        fn:first(
          fn:if(fn:startsWith($(doi), "10.48550/"), dblp:Informal),
          fn:if(fn:or(fn:byDoi("repositories", $(doi)),
                      fn:equal($(venue), "bioRxiv", "medRxiv")),
                fn:if(fn:equal($(publicationTypes[*]), "Dataset"), dblp:Data, dblp:Informal)),
          fn:if(fn:and($(volumeTitle), $(journal.volume),
                       fn:not(fn:and(fn:equal($(inDblp), dblp:Inproceedings),
                                     fn:isProceedings($(volumeTitle)))),
                       fn:not(fn:matches($(volumeTitle), '[0-9]{4}|Lecture Notes')),
                       fn:not(fn:isConferenceJournal($(volumeTitle)))),
                dblp:Article),
          $(inDblp),
          fn:if(fn:or(fn:equal($(publicationTypes[*]), "Conference"),
                      fn:equal($(publicationVenue.type), "conference"),
                      fn:isConferenceJournal($(volumeTitle))),
                dblp:Inproceedings),
          fn:if(fn:equal($(publicationTypes[*]), "Dataset"), dblp:Data),
          fn:if(fn:or(fn:equal($(publicationTypes[*]), "BookSection"),
                      fn:matches($(doi), '^10\.1007/97[89]-[0-9-]+_[0-9]+$')),
                fn:if(fn:isProceedings($(volumeTitle), $(venueName)),
                      dblp:Inproceedings, dblp:Incollection)),
          fn:if(fn:startsWith($(externalIds.DBLP), "books/"),
                fn:if(fn:matches(fn:head($(journal.pages)), '^\s*(?!1\b)[0-9]'), dblp:Incollection, dblp:Book)),
          fn:if(fn:and($(arxivId), fn:not(fn:or($(volumeTitle), $(venueName)))), dblp:Informal),
          fn:if(fn:or(fn:equal($(publicationTypes[*]), "JournalArticle"), $(volumeTitle),
                      fn:equal($(publicationVenue.type), "journal")),
                dblp:Article),
          fn:if(fn:equal($(publicationTypes[*]), "Book"), dblp:Book))
      isArticle: fn:equal($(kind), dblp:Article)
      series: >-
        fn:if(fn:equal($(kind), dblp:Book), $(venueName),
              fn:if(fn:not($(isArticle)), fn:seriesTitle(fn:first($(volumeTitle), $(venueName)))))

      author:
        iterator: $(authors)
        fields:
          fullName: fn:personName(fn:first($(name), $($)))
      reference:
        iterator: $(references)

mappings:
  work:
    sources: work
    s: $(pub)
    po:
      - [a, $(kind)]
      - [lift:id, $(key)]
      - [lift:doi, $(doi)]
      - [lift:alias, $(pub)]
      - [lift:landingPage, $(pub)]
      - [prov:wasDerivedFrom, $(pub)~iri]
      - p: lift:identifier
        o:
          - fn:concat("semantic-scholar:", fn:label($(paperId)))
          - "arxiv:$(arxivId)"
          - fn:concat("pmid:", fn:count($(externalIds.PubMed)))
          - fn:concat("pmcid:PMC", fn:extract($(externalIds.PubMedCentral), '[0-9]+'))
          - fn:concat("dblp-record:", fn:label($(externalIds.DBLP)))
      - [lift:dblpStream, $(dblpStream)]
      - [dblp:title, $(heading)]
      - [dblp:yearOfPublication, $(published), xsd:gYear]
      - p: lift:cites
        o: >-
          fn:first(fn:citedDois($(reference.externalIds.DOI)),
                   fn:iri("https://www.semanticscholar.org/paper/", $(reference.paperId)))
      - p: lift:retracted
        o: "true"
        condition: fn:isRetractedTitle($(heading))

  article:
    sources: work
    s: $(pub)
    condition: $(isArticle)
    po:
      - p: lift:container
        o: fn:first($(volumeTitle), $(venueName))
      # publicationVenue is at times another journal, whose ISSN would join the two.
      - p: lift:issn
        o: fn:issns($(publicationVenue.issn))
        condition: >-
          fn:equal(fn:slug(fn:first($(volumeTitle), $(venueName))),
                   fn:slug($(publicationVenue.name)),
                   fn:slug($(publicationVenue.alternate_names[*])))
      # Records from PubMed have the issue after the volume: "17 3".
      - p: lift:volume
        o: fn:label(fn:replace($(journal.volume), '(?<=[0-9]) .*'))
        condition: fn:not(fn:startsWith($(journal.volume), "abs/"))
      - p: lift:issue
        o: fn:label(fn:extract($(journal.volume), '[0-9] (.+)'))
      - [dblp:pagination, fn:pages(fn:head($(journal.pages)))]

  partOfVolume:
    sources: work
    s: $(pub)
    condition: fn:equal($(kind), dblp:Inproceedings, dblp:Incollection, dblp:Reference, dblp:Book)
    po:
      - [lift:series, $(series)]
      - p: lift:container
        o: fn:otherThan(fn:all($(volumeTitle), $(venueName)), $(series))
      - p: lift:event
        o: fn:otherThan($(venueName), $(series))
        condition: fn:equal($(kind), dblp:Inproceedings)
      # The acronym is one of the venue's other names.
      - p: lift:containerShort
        o: >-
          fn:head(fn:extract($(publicationVenue.alternate_names[*]), '^[A-Z][^ ]*[A-Z][^ ]*$'))
        condition: >-
          fn:and(fn:equal($(kind), dblp:Inproceedings),
                 fn:equal($(publicationVenue.type), "conference"))
      - [dblp:pagination, fn:pages(fn:head($(journal.pages)))]

  deposit:
    sources: work
    s: $(pub)
    condition: fn:equal($(kind), dblp:Informal, dblp:Data)
    po:
      - p: lift:repository
        o: >-
          fn:first(fn:byDoi("repositories", $(doi)), $(venueName),
                   fn:if($(arxivId), "CoRR"))
      - p: lift:volume
        o: "abs/$(arxivId)"
        condition: fn:or(fn:startsWith($(doi), "10.48550/"), fn:not($(venueName)))

  authors:
    sources: work
    s: fn:part($(pub), "author", $(author.#))
    condition: fn:present($(author.fullName))
    po:
      - [lift:authorOf, $(pub)~iri]
      - [lift:position, $(author.#)]
      - [lift:name, $(author.fullName)]
      - [lift:authorId, fn:label($(author.authorId))]
      - [lift:orcid, fn:orcid($(author.externalIds.ORCID))]
      - p: lift:group
        o: "true"
        condition: fn:isOrganisation($(author.fullName))

  references:
    references: true
    sources: work
    s: fn:part($(pub), "reference", $(reference.#))
    condition: fn:not(fn:or($(reference.externalIds.DOI), $(reference.paperId)))
    po:
      - [lift:referenceOf, $(pub)~iri]
      - [lift:position, $(reference.#)]
      - [lift:title, fn:label($(reference.title))]
      - p: lift:name
        o: fn:label($(reference.authors[0].name))
      - [lift:year, fn:year($(reference.year))]
      - [lift:container, fn:label($(reference.venue))]

  # The rest applies only under --extras.

  extras:
    extras: true
    sources: work
    s: $(pub)
    po:
      - [schema:abstract, fn:abstract(fn:head($(abstract)))]
      - p: schema:keywords
        o: fn:label(fn:all($(fieldsOfStudy[*]), $(s2FieldsOfStudy[*].category)))
      - [schema:url, fn:url(fn:head($(openAccessPdf.url)))~iri]
      - p: schema:isAccessibleForFree
        o: {value: "fn:extract(fn:head($(isOpenAccess)), '^(?:true|false)$')", datatype: xsd:boolean}
      - p: schema:interactionStatistic
        o: fn:part($(pub), "citations")~iri
        condition: fn:count($(citationCount))

  citations:
    extras: true
    sources: work
    s: fn:part($(pub), "citations")
    condition: fn:count($(citationCount))
    po:
      - [a, schema:InteractionCounter]
      - [schema:name, citations]
      - [schema:userInteractionCount, fn:head(fn:count($(citationCount))), xsd:integer]
