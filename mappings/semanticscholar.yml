# Papers from the Semantic Scholar Graph API.
# See docs/mappings.md for the syntax, and docs/terms.md for the lift: terms.
version: 2
biblift:
  source: semanticscholar
  recognise:
    - {has: [paperId], priority: 1}
    - {has: [externalIds, title]}
  envelopes: [data, citingPaper, citedPaper, recommendedPapers]
  diagnose:
    - has: [corpusid]
      say: "no record of a known source: it is from Semantic Scholar's bulk files; ask its Graph API
        (/paper/batch) for CorpusId: and the corpusid instead"
    - {has: [authorId], say: "a Semantic Scholar author, not a work"}
    - {has: [code], match: {message: .}, say: "an API error ($(code)): $(message)"}
    - {match: {error: .}, priority: -1, say: "an API error: $(error)"}
    - {match: {message: .}, lacks: [status], priority: -2, say: "an API error: $(message)"}
  include: [tables.yml, shared.yml]
  tables:
    # By the start of the paper's key in dblp.
    semanticscholarKinds:
      conf: dblp:Inproceedings
      journals: dblp:Article
      phd: lift:Thesis
      reference: dblp:Reference

fields:
  ownDoi: fn:doi($(externalIds.DOI))
  arxivId: fn:arxiv($(externalIds.ArXiv)) else fn:arxiv($(ownDoi))
    else fn:arxiv($(journal.volume)) if $(journal.volume) starts with "abs/"
  dblpKey: $(externalIds.DBLP) if not $(externalIds.DBLP) starts with "journals/corr/"
  dblpStream: fn:extract($(dblpKey), '^((?:conf|journals)/[^/]+)/')
  otherDoi: $(ownDoi) if not fn:arxiv($(ownDoi))
  # A paper that dblp has in a conference or a journal is not its own preprint.
  doi: $(otherDoi) else "10.48550/arxiv.$(arxivId)" if not ($(dblpStream) and $(paperId))
  key: fn:label($(paperId)) else $(doi)
  pub: fn:iri("https://www.semanticscholar.org/paper/", $(key) else "unknown")
  heading: fn:title(fn:head($(title)))

  # journal.name has the title of a proceedings volume too. A published paper often keeps the
  # venue of its preprint, so only a paper without a publisher's DOI is one.
  server: fn:byDoi("repositories", $(doi))
  servers: ^(?:(?:[Aa]r|bioR|medR)[Xx]iv\b|CoRR$)
  volumeTitle: fn:label($(journal.name)) if not $(journal.name) matches $(servers)
  namedVenue: fn:label($(venue) else $(publicationVenue.name))
  venueName: $(namedVenue) if not $(namedVenue) matches $(servers)
  namedServer: fn:head(fn:extract([$(venue), $(journal.name)], $(servers)))
    if not ($(otherDoi) or $(dblpKey) or $(volumeTitle))
  container: $(volumeTitle) else $(venueName)
  inDblp: fn:lookup("semanticscholarKinds", fn:extract($(dblpKey), '^[^/]+'))
  types: $(publicationTypes[*])
  # Outside PubMed, "Review" is a guess that many research papers get.
  statedTypes: $(types) if $(externalIds.PubMed) else fn:without($(types), "Review")
  # publicationTypes calls nearly everything a JournalArticle, so it is asked last.
  kind:
    - {when: $(doi) starts with "10.48550/", then: dblp:Informal}
    - when: $(server) or $(namedServer) and not $(venueName)
      then: dblp:Data if $(types) == "Dataset" else dblp:Informal
    # A journal's article can have the key of its conference version.
    - when: $(volumeTitle) and $(journal.volume)
        and not ($(inDblp) == dblp:Inproceedings and fn:isProceedings($(volumeTitle)))
        and not $(volumeTitle) matches '[0-9]{4}|Lecture Notes'
        and not fn:isConferenceJournal($(volumeTitle))
      then: dblp:Article
    - {when: $(inDblp), then: $(inDblp)}
    - when: $(types) == "Conference" or $(publicationVenue.type) == "conference"
        or fn:isConferenceJournal($(volumeTitle))
      then: dblp:Inproceedings
    - {when: $(types) == "Dataset", then: dblp:Data}
    - when: $(types) == "BookSection" or $(doi) matches '^10\.1007/97[89]-[0-9-]+_[0-9]+$'
      then: dblp:Inproceedings if fn:isProceedings($(volumeTitle), $(venueName))
        else dblp:Incollection
    - when: $(dblpKey) starts with "books/"
      then: dblp:Incollection if fn:head($(journal.pages)) matches '^\s*(?!1\b)[0-9]' else dblp:Book
    - when: $(types) == "JournalArticle" or $(volumeTitle) or $(publicationVenue.type) == "journal"
        or $(arxivId) and $(otherDoi)
      then: dblp:Article
    - {when: $(types) == "Book", then: dblp:Book}
  inBook: $(kind) in [dblp:Inproceedings, dblp:Incollection, dblp:Reference, dblp:Book]
  series: $(venueName) if $(kind) == dblp:Book else fn:seriesTitle($(container)) if $(inBook)

mappings:
  work:
    s: $(pub)
    po:
      a: $(kind)
      lift:id: $(key)
      lift:doi: $(doi)
      lift:alias: $(pub)
      lift:landingPage: $(pub)
      prov:wasDerivedFrom: $(pub)~iri
      lift:identifier:
        - fn:concat("semantic-scholar:", fn:label($(paperId)))
        - arxiv:$(arxivId)
        - fn:concat("pmid:", fn:count($(externalIds.PubMed)))
        - fn:concat("pmcid:PMC", fn:extract($(externalIds.PubMedCentral), '[0-9]+'))
        - fn:concat("dblp-record:", fn:label($(externalIds.DBLP)))
      lift:dblpStream: $(dblpStream)
      dblp:title: $(heading)
      schema:genre: fn:head(fn:lookup("genres", fn:slug($(statedTypes))))
      dblp:yearOfPublication:
        (fn:year(fn:head($(year))) else fn:year(fn:head($(publicationDate))))~xsd:gYear
      lift:retracted: true if fn:isRetractedTitle($(heading))
    mappings:
      article:
        condition: $(kind) == dblp:Article
        po:
          lift:container: $(container)
          # publicationVenue is at times another journal, whose ISSN would join the two.
          lift:issn: fn:issns($(publicationVenue.issn)) if fn:slug($(container))
            in [fn:slug($(publicationVenue.name)), fn:slug($(publicationVenue.alternate_names[*]))]
          # Records from PubMed have the issue after the volume: "17 3".
          lift:volume: fn:label(fn:replace($(journal.volume), '(?<=[0-9]) .*'))
            if not $(journal.volume) starts with "abs/"
          lift:issue: fn:label(fn:extract($(journal.volume), '[0-9] (.+)'))
          dblp:pagination: fn:pages(fn:head($(journal.pages)))
      partOfVolume:
        condition: $(inBook)
        po:
          lift:series: $(series)
          lift:container: fn:otherThan([$(volumeTitle), $(venueName)], $(series))
          lift:event: fn:otherThan($(venueName), $(series)) if $(kind) == dblp:Inproceedings
          # The acronym is one of the venue's other names.
          lift:containerShort:
            fn:head(fn:extract($(publicationVenue.alternate_names[*]), '^[A-Z][^ ]*[A-Z][^ ]*$'))
            if $(kind) == dblp:Inproceedings and $(publicationVenue.type) == "conference"
          dblp:pagination: fn:pages(fn:head($(journal.pages)))
      deposit:
        condition: $(kind) in [dblp:Informal, dblp:Data]
        po:
          lift:repository: $(server) else $(venueName) else $(namedServer)
          lift:volume: ("abs/$(arxivId)") if $(doi) starts with "10.48550/"
      cites:
        for: $(references)
        po:
          lift:cites: fn:citedDois($(externalIds.DOI))
            else fn:iri("https://www.semanticscholar.org/paper/", $(paperId))

  references:
    references: true
    for: $(references)
    condition: not ($(externalIds.DOI) or $(paperId))
    s: fn:part($(pub), "reference", $(#))
    po:
      lift:referenceOf: $(pub)~iri
      lift:position: $(#)
      lift:title: $(title)
      lift:name: $(authors[0].name)
      lift:year: fn:year($(year))
      lift:container: $(venue)

  authors:
    use: creators
    for: $(authors)
    with:
      fullName: fn:personName($(name) else $($))
      surname: ""
      authorId: fn:label($(authorId))
      orcid: fn:orcid($(externalIds.ORCID))
      isGroup: fn:isOrganisation($(fullName))

  extras:
    extras: true
    s: $(pub)
    po:
      schema:abstract: fn:abstract(fn:head($(abstract)))
      schema:keywords: fn:label([$(fieldsOfStudy[*]), $(s2FieldsOfStudy[*].category)])
      schema:url: fn:url(fn:head($(openAccessPdf.url)))~iri
      schema:isAccessibleForFree:
        fn:extract(fn:head($(isOpenAccess)), '^(?:true|false)$')~xsd:boolean
  citations: {use: citationCount, with: {count: $(citationCount)}}
