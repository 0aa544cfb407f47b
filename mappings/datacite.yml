# DataCite records, from the REST API and the public data file. The API wraps each record in
# "attributes"; the data file does not.
# See docs/mappings.md for the syntax, and docs/terms.md for the lift: terms.
version: 2
biblift:
  source: datacite
  recognise:
    - has: [doi, titles]
      evidence: &own ["titles[0].title", types.resourceTypeGeneral, publicationYear, schemaVersion]
      priority: 1
    - {has: [doi, types], evidence: *own, priority: 1}
    - {has: [doi, creators], evidence: *own, priority: 1}
    - {has: [titles, publicationYear]}
  envelopes: [data, attributes]
  version: $(updated)
  # Only a repository's own login is shown the records that are not "findable".
  type: fn:if($(state) in ["draft", "registered"], "not-public", $(types.resourceTypeGeneral))
  skip: [Journal, PeerReview, Award, not-public]
  diagnose:
    - has: [metadata.resource_type]
      say: &zenodo "no record of a known source: it is from Zenodo's own API; get the record from
        https://api.datacite.org/dois/ and its DOI instead"
    - {has: ["hits.hits[0].metadata.resource_type"], say: *zenodo}
    - {has: [resource_type, creators], say: *zenodo}
    - has: ["errors[0].title"]
      say: "a DataCite error: $(errors[0].title)"
    - has: [id, attributes]
      match: {type: '^(clients|providers|prefixes|repositories|events|activities)$'}
      say: "one of DataCite's $(type), not a work"
  include: [tables.yml, shared.yml]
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
      report: lift:Report
      standard: lift:Report
      working-paper: lift:Report

fields:
  ownDoi: fn:doi($(doi))
  arxivId: fn:arxiv($(ownDoi))
  pub: fn:iri("https://api.datacite.org/dois/", $(ownDoi) else "unknown")
  # The main title is the first that is not marked as another kind; its subtitle has its language.
  mainTitle: ($(titles[0].title) if not $(titles[0].titleType))
    else fn:head($(titles[?!@.titleType || @.titleType == null].title))
  subtitle: fn:head($(titles[?@.titleType == 'Subtitle' && (@.lang == $.titles[0].lang
    || !@.lang || @.lang == null || !$.titles[0].lang || $.titles[0].lang == null)].title))
    if $(titles[*].titleType) == "Subtitle"
  heading: fn:title($(mainTitle), $(subtitle)) else fn:title(fn:head($(titles[*].title)))
  issued: fn:date(fn:head($(dates[?@.dateType == 'Issued'].date)))
  year: fn:year(fn:head($(publicationYear))) else fn:year($(issued))
  publishedBy: fn:label($(publisher.name) else $(publisher))
  server: fn:byDoi("repositories", $(ownDoi))

  registered: dblp:Informal if $(arxivId)
    else fn:lookup("dataciteKinds", fn:slug($(types.resourceTypeGeneral)))
    else fn:lookup("dataciteKinds", fn:slug($(types.resourceType)))
    else dblp:Article if $(container.type) == "Journal"
    else fn:kind("dataciteKinds", fn:slug($(types.resourceTypeGeneral)))
  isVolume: $(registered) in [dblp:Book, lift:Proceedings, lift:Thesis]
  isPart: $(registered) in [dblp:Inproceedings, dblp:Incollection]
  isPreprint: $(arxivId) or "Preprint" in [$(types.resourceTypeGeneral), $(types.resourceType)]
  series: fn:label($(container.title)) if $(registered) in [dblp:Book, lift:Proceedings]
    or $(isPart) and $(container.type) == "Book Series"
  # Single papers are also registered as proceedings.
  kind: dblp:Inproceedings
    if $(registered) == lift:Proceedings and not fn:isProceedings($(heading), $(series))
    else $(registered)
  # The publisher of a report issued it, unless the DOI is a repository's.
  inRepository: $(server) if $(kind) == lift:Report
    else not ($(isVolume) or $(isPart) or $(kind) == dblp:Article)

mappings:
  work:
    s: $(pub)
    po:
      a: $(kind)
      lift:id: $(ownDoi)
      lift:doi: $(ownDoi)
      lift:identifier:
        - arxiv:$(arxivId)
        - fn:concat("arxiv:", fn:arxiv($(identifiers[?@.identifierType == 'arXiv'].identifier)))
        - fn:concat("pmid:", fn:count($(identifiers[?@.identifierType == 'PMID'].identifier)))
      prov:wasDerivedFrom: $(pub)~iri
      dblp:title: $(heading)
      schema:genre:
        fn:head(fn:lookup("genres", fn:slug([$(types.resourceType), $(types.resourceTypeGeneral)])))
      dblp:yearOfPublication: $(year)~xsd:gYear
      dblp:monthOfPublication: fn:month($(issued))~xsd:gMonth
        if $(kind) == dblp:Article and $(issued) starts with $(year)
      dblp:thesisAcceptedBySchool: $(publishedBy) if $(kind) == lift:Thesis and not $(server)
      lift:degree: fn:label($(types.resourceType)) if $(kind) == lift:Thesis
      lift:publisher: $(publishedBy)
      lift:retracted: true if $(dates[*].dateType) == "Withdrawn" or fn:isRetractedTitle($(heading))
      lift:repository: ($(server) else $(publishedBy)) if $(inRepository)
      lift:volume: abs/$(arxivId)
    mappings:
      related:
        for: $(relatedIdentifiers)
        condition: $(relatedIdentifierType) == "DOI"
        with:
          target: fn:citedDois($(relatedIdentifier))
            if $(relationType) matches 'Version|^References$|^Cites$'
          # A preprint's concept has the prefix of its own server.
          isPublished: $(isPreprint) and not $(target) starts with fn:extract($(ownDoi), '^[^/]+/')
        po:
          lift:cites: $(target) if $(relationType) in ["References", "Cites"]
          lift:preprintOf: $(target)
            if $(isPublished) and $(relationType) in ["IsVersionOf", "IsPreviousVersionOf"]
          lift:versionOf: $(target) if $(relationType) == "IsVersionOf" and not $(isPublished)
          lift:hasVersion: $(target) if $(relationType) == "HasVersion"
      venue:
        condition: not $(inRepository)
        po:
          lift:series: $(series)
          lift:container: fn:label($(container.title)) if not ($(series) or $(isVolume))
          lift:volume: fn:label($(container.volume))
          lift:issue: fn:label($(container.issue))
          dblp:pagination: fn:pages(fn:head($(container.firstPage)), fn:head($(container.lastPage)))
            else fn:pages(fn:head($(relatedItems[?@.relationType == 'IsPublishedIn'].firstPage)),
                          fn:head($(relatedItems[?@.relationType == 'IsPublishedIn'].lastPage)))
          lift:issn: fn:issns($(container.identifier))
            if $(container.identifierType) in ["ISSN", "EISSN", "LISSN"]
          lift:isbn: fn:isbns([$(identifiers[?@.identifierType == 'ISBN'].identifier),
                               $(container.identifier) if $(container.identifierType) == "ISBN"])
      # What the container lacks: the first value of each fact counts.
      publishedIn:
        for: $(relatedItems[?@.relationType == 'IsPublishedIn'])
        condition: not $(inRepository)
        po:
          lift:container: fn:label($(titles[0].title)) if not ($(series) or $(isVolume))
          lift:volume: fn:label($(volume))
          lift:issue: fn:label($(issue))
          lift:issn: fn:issns($(relatedItemIdentifier.relatedItemIdentifier))
            if $(relatedItemType) == "Journal"
            and $(relatedItemIdentifier.relatedItemIdentifierType) in ["ISSN", "EISSN", "LISSN"]

  # Creators and affiliations are objects; $($) takes one that is only a name.
  authors:
    use: creators
    for: $(creators)
    with:
      whole: $(name) else $($)
      isGroup: $(nameType) == "Organizational" or not $(givenName) and fn:isOrganisation($(whole))
      fullName: (fn:groupName($(whole)) if $(isGroup)) else fn:personName($(whole))
        if $(whole) and not ($(givenName) and $(familyName))
        else fn:personName($(givenName), $(familyName))
      surname: ($(familyName) else fn:extract($(whole), '^([^,]+),')) if not $(isGroup)
      orcid: fn:orcid($(nameIdentifiers[?@.nameIdentifierScheme == 'ORCID'].nameIdentifier)
        else fn:extract($(nameIdentifiers[*].nameIdentifier), 'orcid\.org/.+'))
    mappings:
      affiliations:
        use: affiliations
        for: $(affiliation)
        with: {label: fn:label($(name) else $($)), rorId: fn:ror($(affiliationIdentifier))}
  editors:
    use: authors
    for: $(contributors[?@.contributorType == 'Editor'])
    condition: $(isVolume) or $(isPart)
    with: {role: editor, relation: lift:editorOf}

  extras:
    extras: true
    s: $(pub)
    po:
      schema:abstract:
        fn:abstract(fn:head($(descriptions[?@.descriptionType == 'Abstract'].description)))
      schema:inLanguage: fn:language(fn:head($(language)))
      schema:keywords: fn:label($(subjects[*].subject))
      dct:license: fn:url($(rightsList[*].rightsUri))~iri
  funders:
    use: funders
    for: $(fundingReferences)
    with: {funderName: $($.funderName), funderId: $(funderIdentifier)}
  citations: {use: citationCount, with: {count: $(citationCount)}}
