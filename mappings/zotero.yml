# Items from Zotero's web API. The API wraps each item in "data"; translators' output does not.
# The syntax is in docs/mappings.md, the functions in docs/functions.md, and the meaning of each
# lift: term in docs/terms.md.

version: 2
biblift:
  source: zotero
  recognise:
    - match: {itemType: '^[a-z][A-Za-z]+$'}
      evidence: ["creators[0].creatorType", dateAdded, libraryCatalog, collections, parentItem]
      priority: 3
  unused: [accessDate, applicationNumber, archive, archiveLocation, artworkMedium, artworkSize, assignee,
           attachments, audioFileType, audioRecordingFormat, billNumber, callNumber, citationKey, code,
           codeNumber, committee, country, docketNumber, documentNumber, episodeNumber, eventPlace,
           filingDate, format, history, identifier, interviewMedium, itemID, legalStatus, libraryID,
           manuscriptType, mapType, medium, notes, numberOfVolumes, numPages, originalDate,
           originalPlace, originalPublisher, partNumber, partTitle, patentNumber, place, postType,
           priorityDate, priorityNumbers, programmingLanguage, publicLawNumber, references, relations,
           reporter, reportType, repositoryLocation, rights, runningTime, scale, section, seeAlso,
           seriesText, session, sessionTitle, shortTitle, status, system, uri, version, versionNumber,
           videoRecordingFormat, websiteType]
  envelopes: [data, items]
  version: $(dateModified)
  type: ("deleted" if $(deleted) in [true, 1])
    else ("deleted-doi" if $(publicationTitle) == "CrossRef Listing of Deleted DOIs") else $(itemType)
  skip: [annotation, attachment, note, email, instantMessage, letter, deleted, deleted-doi]
  diagnose:
    - has: [key, library.type, data.name]
      say: "a Zotero collection or saved search, not an item"
    - has: [key, library.type]
      lacks: [data]
      say: "no record of a known source: it is a Zotero item without its data; ask for include=data"
  include: [tables.yml, shared.yml]
  tables:
    # Each type has one role for those who made the work. Contributors and translators are not.
    zoteroMakers: [author, artist, cartographer, director, interviewee, inventor, performer,
                   podcaster, presenter, programmer, sponsor, creator]

fields:
  # Types that have no field for the DOI keep it in Extra.
  ownDoi: fn:doi($(DOI)) else fn:doiIn($(extra)) else fn:doiIn($(url))
  # A work with another DOI counts as an arXiv preprint only if its type says so.
  mention: fn:arxivIn([$(archiveID), $(number), $(url), $(extra), $(publicationTitle)])
  arxivId: fn:arxiv($(ownDoi))
    else fn:head($(mention)) if not $(ownDoi) and $(itemType) in ["preprint", "manuscript", "report"]
  # These are the user's own business: the report and dblp learn neither their DOIs nor their titles.
  isPrivate: $(deleted) in [true, 1]
    or $(itemType) in ["annotation", "attachment", "note", "email", "instantMessage", "letter"]
  doi: ($(ownDoi) else "10.48550/arxiv.$(arxivId)") if not $(isPrivate)
  heading: fn:title(fn:head($(title) else $(caseName) else $(nameOfAct) else $(subject)))
  when: fn:date($(date) else $(issueDate) else $(dateDecided) else $(dateEnacted))
  id: fn:label($(key) else $(itemKey)) else ("skipped" if $(isPrivate)) else $(doi)
    else fn:slug(fn:join(" ", [fn:year($(when)), fn:cleanText($(creators[0].lastName)), $(heading)]))
  pub: fn:iri("urn:biblift:zotero:", $(id) else "unknown")

  listed: dblp:Informal if $(arxivId) else fn:kind("zoteroKinds", $(itemType))
  # A type has its own name for a base field such as the publisher; exports use either.
  container: fn:label($(publicationTitle) else $(proceedingsTitle) else $(bookTitle)
    else $(encyclopediaTitle) else $(dictionaryTitle) else $(websiteTitle) else $(blogTitle)
    else $(forumTitle))
  issuer: fn:label($(publisher) else $(institution) else $(university) else $(repository)
    else $(company) else $(organization) else $(label) else $(distributor) else $(network)
    else $(studio) else $(authority) else $(issuingAuthority) else $(court) else $(legislativeBody))
  forms: fn:all($(presentationType), $(genre), $(type), fn:extract($(extra), '(?im)^genre:(.+)'))
  seriesName: fn:label($(series) else $(seriesTitle))
  # conventions.yml would change the kind too, but after the merge: too late for the publisher.
  kind:
    - when: $(listed) == dblp:Article and fn:isConferenceJournal($(container))
      then: dblp:Inproceedings
    - else: $(listed)
  isArticle: $(kind) == dblp:Article
  isPart: $(kind) in [dblp:Inproceedings, dblp:Incollection, dblp:Reference]
  inSeries: $(isPart) or $(kind) in [dblp:Book, lift:Thesis, lift:Report]
  numberInSeries: fn:label(fn:replace($(seriesNumber), '(?i)^(v|vol|no|nr|bd)\.? +'))

shared:
  # A name in one field is how Zotero holds an organisation, but people end up there too.
  zoteroCreators:
    use: creators
    for: $(creators)
    with:
      whole: $(name) else $(lastName) if not $(firstName)
      surname: $(lastName)
      isGroup: fn:isOrganisation($(whole))
      fullName:
        - {when: $(isGroup), then: fn:groupName($(whole))}
        - {when: $(whole), then: fn:personName($(whole))}
        - else: fn:personName($(firstName), $(lastName))

mappings:
  work:
    s: $(pub)
    po:
      a: $(kind)
      lift:id: $(id)
      lift:idSuffix: fn:slug(fn:join(" ", fn:label([$(volume), $(issue), $(pages)]) else $(container)))
        if not ($(key) or $(itemKey) or $(doi))
      lift:doi: $(doi)
      prov:wasDerivedFrom: $(pub)~iri
      lift:landingPage: fn:url($(url))
      lift:identifier:
        - arxiv:$(arxivId)
        - fn:identifiersIn([$(extra), $(url), "PMID:$(PMID)", "PMCID:$(PMCID)"])
      lift:medium: fn:lookup("media", $(itemType))
      dblp:title: $(heading)
      schema:genre: fn:head(fn:lookup("genres", fn:slug($(forms))))
      dblp:yearOfPublication: fn:year($(when))~xsd:gYear
      dblp:monthOfPublication: fn:month($(when))~xsd:gMonth if $(isArticle)
      dblp:pagination: fn:pages(fn:head($(pages) else $(codePages) else $(firstPage)))
      lift:retracted: true if fn:isRetractedTitle($(heading))

      lift:container: $(container) if $(isArticle) or $(isPart) or $(kind) == lift:WebPage
      lift:containerShort: fn:label($(journalAbbreviation)) if $(isArticle)
      lift:event: fn:label($(conferenceName)) if $(kind) == dblp:Inproceedings
      lift:series: $(seriesName) if $(inSeries)
      # Beside a number in the series, "volume" is the part of a book in several volumes.
      lift:volume: fn:first("abs/$(arxivId)", $(numberInSeries) if $(inSeries), fn:label($(volume)),
        $(numberInSeries))
      lift:issue: fn:label($(issue))
      lift:issn: fn:issn(fn:split($(ISSN), '[,;]|(?<=[0-9]{3}[0-9Xx]) (?=[0-9]{4}\W?[0-9])'))
      lift:isbn: fn:isbn(fn:split($(ISBN), '[,;]|(?<=[0-9Xx]) (?=[0-9][0-9-]{8})'))
      lift:publisher: $(issuer) if not ($(isArticle) or $(kind) == lift:Thesis)
      dblp:thesisAcceptedBySchool: $(issuer) if $(kind) == lift:Thesis
      lift:degree: fn:label($(thesisType) else $(type)) if $(kind) == lift:Thesis
      lift:repository: $(issuer) if $(itemType) in ["preprint", "dataset"]
      schema:bookEdition: fn:label(fn:head($(edition))) if $(isPart) or $(kind) == dblp:Book
      schema:reportNumber: fn:label(fn:head($(reportNumber) else $(number))) if $(kind) == lift:Report

  authors:
    use: zoteroCreators
    condition: fn:lookup("zoteroMakers", $(creatorType) else "author")
  editors:
    use: zoteroCreators
    condition: $(creatorType) == "editor"
    with: {role: editor, relation: lift:editorOf}

  extras:
    extras: true
    s: $(pub)
    po:
      schema:abstract: fn:abstract(fn:head($(abstractNote)))
      schema:inLanguage: fn:language(fn:head($(language)))
      schema:keywords: fn:label($(tags[*].tag))
