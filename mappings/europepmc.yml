# Results of Europe PMC's search API, with resultType=core or resultType=lite.
# See docs/mappings.md for the syntax, and docs/terms.md for the lift: terms.
version: 2
biblift:
  source: europepmc
  recognise:
    - has: [id]
      match: {source: ^(MED|PMC|PPR|AGR|CBA|CTX|ETH|HIR|NBK|PAT)$}
      evidence: [authorString, firstIndexDate, firstPublicationDate, inEPMC, pubYear]
      priority: 3
  envelopes: [resultList.result]
  # A lite result has no such date, so a core result of the same work wins.
  version: $(dateOfRevision)
  diagnose:
    - has: [errCode, errMsg]
      say: "a Europe PMC error: $(errMsg)"
  include: [tables.yml, shared.yml]

fields:
  key: fn:label("$(source)/$(id)")
  pub: fn:iri("https://europepmc.org/article/", $(key))
  doi: fn:doi($($.doi))
  heading: fn:title(fn:head($(title)))
  types: fn:slug($(pubTypeList.pubType[*]) else fn:split($(pubType), ';'))
  # The NLM tells journals apart by a subtitle or a place: "Lancet (London, England)".
  journal: fn:label(fn:replace($(journalInfo.journal.title) else $(journalTitle),
                               ' :.*| \([^()]*\)$'))
  book: fn:label($(bookOrReportDetails.comprisingTitle))
  issuer: fn:label($(bookOrReportDetails.publisher))
  kind:
    - {when: $(source) == "PPR" or $(types) == "preprint", then: dblp:Informal}
    - {when: $(source) == "ETH", then: lift:Thesis}
    - {when: $(journal), then: dblp:Article}
    - {when: $(book), then: dblp:Incollection}
    - {when: $(types) == "book", then: dblp:Book}

mappings:
  work:
    s: $(pub)
    po:
      a: $(kind)
      lift:id: $(key)
      lift:doi: $(doi)
      lift:landingPage: $(pub)
      prov:wasDerivedFrom: $(pub)~iri
      lift:identifier: fn:identifiersIn(["PMID:$(pmid)", "PMCID:$(pmcid)"])
      dblp:title: $(heading)
      schema:genre: fn:head(fn:lookup("genres", $(types)))
      dblp:yearOfPublication: (fn:year(fn:head($(pubYear)))
        else fn:year(fn:head($(firstPublicationDate))))~xsd:gYear
      dblp:pagination: fn:pages(fn:head($(pageInfo)))
      lift:retracted: true if $(types) == "retracted-publication" or fn:isRetractedTitle($(heading))
      lift:repository: (fn:byDoi("repositories", $(doi)) else $(issuer) else $(journal))
        if $(kind) == dblp:Informal
      lift:container: $(book)
      lift:publisher: $(issuer) if $(kind) != lift:Thesis
      lift:isbn: fn:isbns($(bookOrReportDetails.isbn13))
      dblp:thesisAcceptedBySchool: $(issuer) if $(kind) == lift:Thesis
    mappings:
      article:
        condition: $(kind) == dblp:Article
        po:
          lift:container: $(journal)
          lift:containerShort: fn:label($(journalInfo.journal.isoabbreviation))
          lift:volume: fn:label($(journalInfo.volume) else $(journalVolume))
          lift:issue: fn:label($(journalInfo.issue) else $(issue))
          lift:issn:
            fn:issns([$(journalInfo.journal.issn), $(journalInfo.journal.essn), $(journalIssn)])
          # An issue without a month has 0.
          dblp:monthOfPublication: fn:month(fn:date(fn:concat($(journalInfo.yearOfPublication), "-",
            $(journalInfo.monthOfPublication))))~xsd:gMonth if $(journalInfo.monthOfPublication) > 0

  authors:
    use: creators
    for: $(authorList.author)
    with:
      surname: $(lastName)
      isGroup: fn:present($(collectiveName))
      # "Jonathan D", or only "JD": each initial gets its full stop.
      given: fn:replace($(firstName) else fn:replace($(initials), '\B', " "), '\b([A-Z])(?= |$)', '\1.')
      fullName: fn:groupName($(collectiveName))
        else fn:personName($(given), $(lastName) else $($.fullName))
      orcid: fn:orcid($(authorId.value)) if $(authorId.type) == "ORCID"
    mappings:
      affiliations:
        use: affiliations
        for: $(authorAffiliationDetailsList.authorAffiliation)
        with: {label: fn:label($(affiliation))}
  # A lite result has one text: "Tarnow IK, van Brelow O Jr, Moss Study Group."
  listedAuthors:
    use: creators
    for: fn:split(fn:replace($(authorString), '\.$'), '[,;] ') if not $(authorList)
    with:
      form: '^(.+) ((?:[^\W\da-z_]-?){1,4})(?: ([JS]r|2nd|3rd|[4-9]th))?$'
      isGroup: fn:isOrganisation($($)) or $($) matches ' ' and not $($) matches $(form)
      surname: fn:extract($($), $(form)) if not $(isGroup)
      initials: fn:replace(fn:replace($($), $(form), '\2'), '(\w)-?', '\1. ') if $(surname)
      fullName: fn:groupName($($)) if $(isGroup)
        else fn:personName($(initials), $(surname) else $($), fn:extract($($), ' ([JS]r)$'))

  extras:
    extras: true
    s: $(pub)
    po:
      schema:abstract: fn:abstract(fn:head($(abstractText)))
      schema:inLanguage: fn:language(fn:head($(language)))
      schema:keywords:
        fn:label([$(keywordList.keyword[*]), $(meshHeadingList.meshHeading[*].descriptorName)])
      # "N" says only that the work is not in PMC's open-access subset.
      schema:isAccessibleForFree: ($(isOpenAccess) == "Y")~xsd:boolean if $(isOpenAccess) == "Y"
      schema:url:
        fn:url(fn:head($(fullTextUrlList.fullTextUrl[?@.availabilityCode == 'OA'].url)))~iri
  funders: {use: funders, for: $(grantsList.grant), with: {funderName: $(agency)}}
  citations: {use: citationCount, with: {count: $(citedByCount)}}
