# DataCite records, from the REST API and the public data file. The API wraps each record in
# "attributes"; the data file does not.
# The syntax is in docs/mappings.md, the functions in docs/functions.md, and the meaning of each
# lift: term in ontology/core.ttl.

biblift:
  source: datacite
  recognise:
    - {has: [doi, titles], priority: 1}
    - {has: [doi, types], priority: 1}
    - {has: [doi, creators], priority: 1}
    - {has: [titles, publicationYear]}
  envelopes: [data, attributes]
  version: $(updated)
  type: $(types.resourceTypeGeneral)
  skip: [Journal, PeerReview, Award]
  diagnose:
    - has: ["errors[0].title"]
      say: "a DataCite error: $(errors[0].title)"
    - has: [id, attributes]
      match: {type: '^(clients|providers|prefixes|repositories|events|activities)$'}
      say: "one of DataCite's $(type), not a work"
  include: [tables.yml]
  tables:
    # By resourceTypeGeneral, or by the free text in resourceType, as fn:slug writes them.
    # A type that is not here, such as an image, is Informal.
    dataciteKinds:
      dataset: dblp:Data
      software: dblp:Data
      computationalnotebook: dblp:Data
      model: dblp:Data
      workflow: dblp:Data
      journalarticle: dblp:Article
      journal-article: dblp:Article
      datapaper: dblp:Article
      conferencepaper: dblp:Inproceedings
      conference-paper: dblp:Inproceedings
      conferenceproceeding: lift:Proceedings
      book: dblp:Book
      monograph: dblp:Book
      monographie: dblp:Book
      bookchapter: dblp:Incollection
      book-chapter: dblp:Incollection
      book-section: dblp:Incollection
      dissertation: lift:Thesis
      thesis: lift:Thesis
      doctoral-thesis: lift:Thesis
      doctoralthesis: lift:Thesis
      master-thesis: lift:Thesis
      master-s-thesis: lift:Thesis
      masterthesis: lift:Thesis
      preprint: dblp:Informal
      report: dblp:Informal
      standard: dblp:Informal

sources:
  work:
    fields:
      ownDoi: fn:doi($(doi))
      arxivId: fn:arxiv($(ownDoi))
      isPreprint: fn:equal("Preprint", $(types.resourceTypeGeneral), $(types.resourceType))
      pub: fn:iri("https://api.datacite.org/dois/", fn:first($(ownDoi), "unknown"))

      # The main title is the first that is not marked as another kind.
      heading: >-
        fn:first(
          fn:title(fn:first(fn:if(fn:not($(titles[0].titleType)), $(titles[0].title)),
                            fn:head($(titles[?!@.titleType || @.titleType == null].title))),
                   fn:head($(titles[?@.titleType == 'Subtitle' && (!@.lang || @.lang == null || !$.titles[0].lang || $.titles[0].lang == null || @.lang == $.titles[0].lang)].title))),
          fn:title(fn:head($(titles[*].title))))
      issued: fn:date(fn:head($(dates[?@.dateType == 'Issued'].date)))
      year: fn:first(fn:year(fn:head($(publicationYear))), fn:year($(issued)))

      registered: >-
        fn:first(fn:if($(arxivId), dblp:Informal),
                 fn:lookup("dataciteKinds", fn:slug($(types.resourceTypeGeneral))),
                 fn:lookup("dataciteKinds", fn:slug($(types.resourceType))),
                 fn:if(fn:equal($(container.type), "Journal"), dblp:Article))
      isVolume: fn:equal($(registered), dblp:Book, lift:Proceedings, lift:Thesis)
      isPart: fn:equal($(registered), dblp:Inproceedings, dblp:Incollection)

      series: >-
        fn:if(fn:or(fn:equal($(registered), dblp:Book, lift:Proceedings),
                    fn:and($(isPart), fn:equal($(container.type), "Book Series"))),
              fn:label($(container.title)))
      # Single papers are also registered as proceedings.
      kind: >-
        fn:if(fn:and(fn:equal($(registered), lift:Proceedings),
                     fn:not(fn:isProceedings($(heading), $(series)))),
              dblp:Inproceedings, $(registered))
      inRepository: fn:not(fn:or($(isVolume), $(isPart), fn:equal($(kind), dblp:Article)))

      creator:
        iterator: $(creators)
        fields:
          # A creator is an object, or only a name.
          whole: fn:first($(name), $($))
          isGroup: >-
            fn:or(fn:equal($(nameType), "Organizational"),
                  fn:and(fn:not($(givenName)), fn:isOrganisation($(whole))))
          fullName: >-
            fn:first(fn:if($(isGroup), fn:groupName($(whole))),
                     fn:if(fn:and($(whole), fn:not(fn:and($(givenName), $(familyName)))),
                           fn:personName($(whole)), fn:personName($(givenName), $(familyName))))
          # An affiliation is an object, or only a name.
          affiliation:
            iterator: $(affiliation)
            fields:
              label: fn:label(fn:first($(name), $($)))
      editor:
        iterator: $.contributors[?@.contributorType == 'Editor']
        fields:
          isGroup: >-
            fn:or(fn:equal($(nameType), "Organizational"),
                  fn:and(fn:not($(givenName)), fn:isOrganisation($(name))))
          fullName: >-
            fn:first(fn:if($(isGroup), fn:groupName($(name))),
                     fn:if(fn:and($(givenName), $(familyName)),
                           fn:personName($(givenName), $(familyName)),
                           fn:personName(fn:first($(name), $(familyName), $(givenName)))))
      related:
        iterator: $(relatedIdentifiers)
        fields:
          target: >-
            fn:if(fn:equal($(relatedIdentifierType), "DOI"),
                  fn:if(fn:matches($(relationType), 'Version|IsPublishedIn'),
                        fn:citedDois($(relatedIdentifier))))
          # A preprint's concept has the prefix of its own server.
          isPublished: >-
            fn:and(fn:or($(arxivId), $(isPreprint)),
                   fn:not(fn:startsWith($(target), fn:extract($(ownDoi), '^[^/]+/'))))
      funder:
        iterator: $(fundingReferences)

mappings:
  work:
    sources: work
    s: $(pub)
    po:
      - [a, $(kind)]
      - [lift:id, $(ownDoi)]
      - [lift:doi, $(ownDoi)]
      - p: lift:identifier
        o:
          - "arxiv:$(arxivId)"
          - fn:concat("arxiv:", fn:arxiv($(identifiers[?@.identifierType == 'arXiv'].identifier)))
          - fn:concat("pmid:", fn:count($(identifiers[?@.identifierType == 'PMID'].identifier)))
      - p: lift:preprintOf
        o: $(related.target)
        condition: >-
          fn:and($(related.isPublished),
                 fn:equal($(related.relationType), "IsVersionOf", "IsPreviousVersionOf"))
      - p: lift:versionOf
        o: $(related.target)
        condition: >-
          fn:and(fn:not($(related.isPublished)), fn:equal($(related.relationType), "IsVersionOf"))
      - p: lift:hasVersion
        o: $(related.target)
        condition: fn:equal($(related.relationType), "HasVersion")
      - [prov:wasDerivedFrom, $(pub)~iri]
      - [dblp:title, $(heading)]
      - [dblp:yearOfPublication, $(year), xsd:gYear]
      - p: dblp:monthOfPublication
        o: {value: fn:month($(issued)), datatype: xsd:gMonth}
        condition: fn:and(fn:equal($(kind), dblp:Article), fn:startsWith($(issued), $(year)))
      - p: dblp:thesisAcceptedBySchool
        o: fn:label(fn:first($(publisher.name), $(publisher)))
        condition: >-
          fn:and(fn:equal($(kind), lift:Thesis),
                 fn:not(fn:byDoi("repositories", $(ownDoi))))
      - p: lift:degree
        o: fn:label($(types.resourceType))
        condition: fn:equal($(kind), lift:Thesis)
      - p: lift:publisher
        o: fn:label(fn:first($(publisher.name), $(publisher)))
      - p: lift:cites
        o: fn:citedDois($(related.relatedIdentifier))
        condition: >-
          fn:and(fn:equal($(related.relationType), "References", "Cites"),
                 fn:equal($(related.relatedIdentifierType), "DOI"))
      - p: lift:retracted
        o: "true"
        condition: >-
          fn:or(fn:equal($(dates[*].dateType), "Withdrawn"), fn:isRetractedTitle($(heading)))

  venue:
    sources: work
    s: $(pub)
    condition: fn:not($(inRepository))
    po:
      - [lift:series, $(series)]
      - p: lift:container
        o: fn:label(fn:first($(container.title), fn:head($(relatedItems[?@.relationType == 'IsPublishedIn'].titles[0].title))))
        condition: fn:not(fn:or($(series), $(isVolume)))
      - p: lift:volume
        o: fn:label(fn:first($(container.volume), $(relatedItems[?@.relationType == 'IsPublishedIn'].volume)))
      - p: lift:issue
        o: fn:label(fn:first($(container.issue), $(relatedItems[?@.relationType == 'IsPublishedIn'].issue)))
      - p: dblp:pagination
        o: >-
          fn:first(fn:pages(fn:head($(container.firstPage)), fn:head($(container.lastPage))),
                   fn:pages(fn:head($(relatedItems[?@.relationType == 'IsPublishedIn'].firstPage)), fn:head($(relatedItems[?@.relationType == 'IsPublishedIn'].lastPage))))
      - p: lift:issn
        o: fn:issns($(container.identifier))
        condition: fn:equal($(container.identifierType), "ISSN", "EISSN", "LISSN")
      - p: lift:isbn
        o: >-
          fn:isbns(fn:all($(identifiers[?@.identifierType == 'ISBN'].identifier),
                         fn:if(fn:equal($(container.identifierType), "ISBN"),
                               $(container.identifier))))

  deposit:
    sources: work
    s: $(pub)
    condition: $(inRepository)
    po:
      - p: lift:repository
        o: >-
          fn:first(fn:byDoi("repositories", $(ownDoi)),
                   fn:label(fn:first($(publisher.name), $(publisher))))
      - [lift:volume, "abs/$(arxivId)"]

  creators:
    sources: work
    s: fn:part($(pub), "author", $(creator.#))
    condition: fn:present($(creator.fullName))
    po:
      - [lift:authorOf, $(pub)~iri]
      - [lift:position, $(creator.#)]
      - [lift:name, $(creator.fullName)]
      - p: schema:familyName
        o: >-
          fn:familyName($(creator.fullName),
                        fn:first($(creator.familyName), fn:extract($(creator.whole), '^([^,]+),')))
        condition: fn:not($(creator.isGroup))
      - p: lift:group
        o: "true"
        condition: $(creator.isGroup)
      - p: lift:orcid
        o: >-
          fn:orcid(fn:first(
            $(creator.nameIdentifiers[?@.nameIdentifierScheme == 'ORCID'].nameIdentifier),
            fn:extract($(creator.nameIdentifiers[*].nameIdentifier), 'orcid\.org/.+')))

  affiliations:
    sources: work
    s: fn:part($(pub), "author", $(creator.#), $(creator.affiliation.#))
    condition: fn:present($(creator.fullName))
    po:
      - p: lift:affiliationOf
        o: fn:part($(pub), "author", $(creator.#))~iri
      - [lift:name, $(creator.affiliation.label)]
      - [lift:ror, fn:ror($(creator.affiliation.affiliationIdentifier))]

  editors:
    sources: work
    s: fn:part($(pub), "editor", $(editor.#))
    condition: fn:and($(isVolume), fn:present($(editor.fullName)))
    po:
      - [lift:editorOf, $(pub)~iri]
      - [lift:position, $(editor.#)]
      - [lift:name, $(editor.fullName)]
      - p: lift:group
        o: "true"
        condition: $(editor.isGroup)
      - p: lift:orcid
        o: fn:orcid($(editor.nameIdentifiers[?@.nameIdentifierScheme == 'ORCID'].nameIdentifier))

  # The rest applies only under --extras.

  extras:
    extras: true
    sources: work
    s: $(pub)
    po:
      - p: schema:abstract
        o: fn:abstract(fn:head($(descriptions[?@.descriptionType == 'Abstract'].description)))
      - [schema:inLanguage, fn:language(fn:head($(language)))]
      - p: schema:keywords
        o: fn:label($(subjects[*].subject))
      - p: dct:license
        o: fn:url($(rightsList[*].rightsUri))~iri
      - p: schema:funder
        o: fn:funder($(funder.funderName), $(funder.funderIdentifier))~iri
      - p: schema:interactionStatistic
        o: fn:part($(pub), "citations")~iri
        condition: fn:count($(citationCount))

  funders:
    extras: true
    sources: work
    s: fn:funder($(funder.funderName), $(funder.funderIdentifier))
    po:
      - [a, schema:Organization]
      - [schema:name, fn:label($(funder.funderName))]

  citations:
    extras: true
    sources: work
    s: fn:part($(pub), "citations")
    condition: fn:count($(citationCount))
    po:
      - [a, schema:InteractionCounter]
      - [schema:name, citations]
      - [schema:userInteractionCount, fn:head(fn:count($(citationCount))), xsd:integer]
