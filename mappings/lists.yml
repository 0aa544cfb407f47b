# What the mappings of BibTeX, RIS and tables share. Each names its own fields as these parameters.
version: 2
biblift:
  tables:
    languages:
      {english: en, american: en-US, british: en-GB, german: de, ngerman: de, french: fr, spanish: es,
       portuguese: pt, italian: it, dutch: nl, russian: ru, polish: pl, chinese: zh, japanese: ja}
shared:
  # `for` gives listed names: "Family, Given, Suffix", or "{Group}".
  listedCreators:
    use: creators
    with:
      group: fn:namePart($($), "group")
      given: fn:namePart($($), "given")
      family: fn:namePart($($), "family")
      surname: $(family) if $(given)
      isGroup: fn:present($(group))
      fullName: fn:groupName($(group)) if $(group)
        else fn:personName($(given), $(family), fn:namePart($($), "suffix"))

  # `for` gives each address after its author's position, as in "0 Example University".
  listedAffiliations:
    use: affiliations
    with:
      role: author
      rank: fn:extract($($), '^[0-9]+')
      label: fn:label(fn:replace($($), '^[0-9]+ '))

  listedWork:
    needs: [pub, key, doi, kind, heading, published, container]
    takes: [madeUp, arxivId, anyArxivId, identifiers, link, genreWord, pageRange, shortName, series,
            event, volumeName, issueName, issns, isbns, publisherName, degree, editionName, reportName,
            typeName]
    fields:
      isArticle: $(kind) == dblp:Article
      isPart: $(kind) in [dblp:Inproceedings, dblp:Incollection, dblp:Reference]
      isThesis: $(kind) in [lift:Thesis, lift:MastersThesis]
      inBook: $(isPart) or $(isThesis) or $(kind) in [dblp:Book, lift:Proceedings]
      hasVenue: $(isArticle) or $(inBook) or $(kind) in [lift:Report, lift:WebPage]
    s: $(pub)
    po:
      a: $(kind)
      lift:id: $(key)
      lift:idSuffix: fn:slug(fn:join(" ", [[$(volumeName), $(issueName), $(pageRange)] else $(container),
          fn:extract($(heading), '^.{120}(.+)')])) if $(madeUp)
      lift:doi: $(doi)
      lift:landingPage: fn:head(fn:url($(link)))
      prov:wasDerivedFrom: $(pub)~iri
      lift:identifier:
        - arxiv:$(anyArxivId)
        - fn:identifiersIn($(identifiers))
      lift:medium: fn:lookup("media", $(typeName))
      dblp:title: $(heading)
      schema:genre: fn:head(fn:lookup("genres", fn:slug($(genreWord))))
      dblp:yearOfPublication: fn:year($(published))~xsd:gYear
      dblp:monthOfPublication: fn:month($(published))~xsd:gMonth if $(isArticle)
      dblp:pagination: $(pageRange)
      dblp:thesisAcceptedBySchool: $(publisherName) if $(isThesis)
      lift:degree: $(degree) if $(isThesis)
      lift:publisher: $(publisherName)
      schema:bookEdition: $(editionName) if $(inBook)
      schema:reportNumber: $(reportName) if $(kind) == lift:Report
      lift:retracted: true if fn:isRetractedTitle($(heading))
    mappings:
      venue:
        condition: $(hasVenue)
        po:
          lift:container: $(container) if $(isArticle) or $(isPart) or $(kind) == lift:WebPage
          lift:containerShort: $(shortName) if $(isArticle) or $(kind) == dblp:Inproceedings
          lift:series: $(series) if $(inBook) or $(kind) == lift:Report
          lift:event: $(event) if $(isPart)
          lift:volume: $(volumeName)
          lift:issue: $(issueName) if $(isArticle)
          lift:issn: fn:issns($(issns)) if $(isArticle) or $(inBook)
          lift:isbn: fn:isbns($(isbns))
      deposit:
        condition: not $(hasVenue)
        po:
          lift:repository: ("CoRR" if $(arxivId)) else fn:byDoi("repositories", $(doi))
            else $(container)
          lift:volume: abs/$(arxivId)

  # `for` gives each reference as Scopus or Web of Science prints it.
  listedReferences:
    needs: [pub]
    fields:
      printed: $($)
      citedDoi: fn:extract($(printed), '(?i)(?:\bDOI[ :]{0,2}\[?|doi\.org/)(10\.[0-9]{4,9}/[^\s,]+)')
    s: $(pub)
    po:
      lift:cites: fn:citedDois($(citedDoi))
    mappings:
      withoutDoi:
        references: true
        condition: not $(citedDoi)
        with:
          # Web of Science: "Example A, 2000, J MOSS, V45, P425".
          coded: $(printed) if $(printed) matches '^[^,]+, [12][0-9]{3}, [^a-z]'
        s: fn:part($(pub), "reference", $(#))
        po:
          lift:referenceOf: $(pub)~iri
          lift:position: $(#)
          lift:text: fn:label($(printed)) if not $(coded)
          lift:name: fn:label(fn:extract($(coded), '^[^,]+?(?=(?:\s[A-Z.]{1,6})*,)'))
          lift:year: fn:extract($(coded), ', ([0-9]{4}), ')
          lift:container: fn:label(fn:extract($(coded), ', [0-9]{4}, ([^,]+)'))
          lift:volume: fn:extract($(coded), ', V([0-9]+)')
          lift:page: fn:extract($(coded), ', [Pp]([A-Za-z]?[0-9]+)')

  listedExtras:
    extras: true
    needs: [pub]
    takes: [summary, tongue, terms, cited]
    s: $(pub)
    po:
      schema:abstract: fn:abstract($(summary)) if $(summary) != "[No abstract available]"
      schema:inLanguage: fn:lookup("languages", fn:lowerCase($(tongue))) else fn:language($(tongue))
      schema:keywords: fn:label($(terms))
    mappings:
      citations: {use: citationCount, with: {count: $(cited)}}
