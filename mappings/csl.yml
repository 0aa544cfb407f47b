# CSL-JSON, as Zotero, Pandoc, Manubot and DOI content negotiation write it.
# See docs/mappings.md for the syntax, and docs/terms.md for the lift: terms.
version: 2
biblift:
  source: csl
  recognise:
    - match:
        type: "^(article(-journal|-magazine|-newspaper)?|paper-conference|chapter|thesis|manuscript\
          |entry(-dictionary|-encyclopedia)?|webpage|post(-weblog)?|review(-book)?|speech|software\
          |patent|periodical|legal_case|personal_communication|motion_picture)$"
      lacks: [publication_year, authorships, doi, display_name]
      evidence: &own [issued.date-parts, issued.raw, issued.literal, "author[0].family",
                      "author[0].literal", "editor[0].family", container-title, accessed.date-parts,
                      citation-key]
      priority: 1
    - match:
        type: "^(book|dataset|report|standard|document|bill|broadcast|classic|collection|event\
          |figure|graphic|hearing|interview|legislation|map|musical_score|pamphlet|performance\
          |regulation|song|treaty)$"
      lacks: [publication_year, authorships, doi, display_name]
      evidence: *own
    - {match: {title: ''}, has: [id, issued], evidence: *own}
    - {match: {title: ''}, has: [id, "author[0].family"]}
  unused: [accessed, annote, archive, archive-place, archive_collection, archive_location, call-number,
           chapter-number, citation-label, collection-editor, container-author, dimensions,
           event-place, medium, number-of-pages, number-of-volumes, original-date,
           original-publisher, publisher-place, section, shortTitle, source, title-short,
           translator, version]
  version: $(indexed.date-time)
  type: fn:if($(container-title) == "CrossRef Listing of Deleted DOIs", "deleted-doi", $(type))
  skip: [periodical, figure, personal_communication, deleted-doi]
  include: [tables.yml, shared.yml]
  tables:
    # A type that is not here, such as a film, is Informal.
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
      report: lift:Report
      standard: lift:Report
      post: lift:WebPage
      post-weblog: lift:WebPage
      webpage: lift:WebPage

fields:
  ownDoi: fn:head(fn:doiIn($(DOI)) else fn:doi($(DOI)) else fn:doiIn([$(note), $(URL), $(id)]))
  otherDoi: $(ownDoi) if not fn:arxiv($(ownDoi))
  anyArxivId: fn:head(fn:arxiv($(ownDoi)) else fn:arxiv($(arxiv))
    else fn:arxivIn([$(URL), $(number), $(container-title), $(publisher),
                     "$(container-title) $(volume)", $(note)])
    else fn:arxiv($(volume)) if $(volume) starts with "abs/")
  inArxiv: $(container-title) matches '(?i)^(arxiv\b|corr$)'
  # An arXiv link makes a preprint only of a work that names no other place.
  isPublished: not $(inArxiv) and ($(type) in ["paper-conference", "chapter", "book", "thesis"]
    or $(type) == "article-journal" and $(container-title))
  arxivId: $(anyArxivId)
    if not $(isPublished) and (not $(otherDoi) or $(type) in ["article", "manuscript", "report"])
  # Neither is a version of the work whose DOI it has, and the report must not name a letter.
  isNameless: $(type) == "personal_communication"
    or $(container-title) == "CrossRef Listing of Deleted DOIs"
  doi: ($(otherDoi) else "10.48550/arxiv.$(arxivId)") if not $(isNameless)

  heading: fn:title(fn:head($(title[*])), $(subtitle[0]))
    else fn:title(fn:head($(original-title[*])))
  held: fn:date($(event-date.date-parts)) else fn:date($(event-date.raw))
    else fn:date($(event-date.literal)) else fn:date($(event-date))
  date: fn:date($(published-print.date-parts)) else fn:date($(issued.date-parts))
    else fn:date($(issued.raw)) else fn:date($(issued.literal)) else fn:date($(issued)) else $(held)

  # Only an address or a public identifier names one work everywhere. A citation key such as
  # smith2020 can mean another work in the next file, and ITEM-1 does, so the title must help.
  # Its TeX counts as it was written, so that the IRI does not depend on what we can convert.
  written: fn:head(fn:cleanText($(title))) if $(title) matches '[$\\{]' else $(heading)
  opening: fn:slug(fn:extract($(written), '^.{1,120}')) if not $(doi)
  firstAuthor: fn:head(fn:cleanText($(author[0].family) else $(author[0].literal))) else "-"
  # An address that loses a secret may no longer tell works apart either.
  ownKey:
    - when: $(id) matches '(?i)^(https?|urn|url|arxiv|pmid|pmcid|isbn|dblp):'
        and not (fn:matches($(id), '[=@]') and fn:cleanText($(id)) != $(id))
      then: fn:label($(id))
    - when: not $(id) matches '(?i)^(item|ref|id|temp_id)?[-_]?[0-9.]+$'
      then: fn:concat(fn:label($(id)), "/", $(opening)) else fn:label($(id))
  key: ("skipped" if $(isNameless)) else $(doi) else $(ownKey)
    else fn:slug(fn:concat(fn:year($(date)) else "undated", " $(firstAuthor) $(opening)"))
  pub: fn:iri("urn:biblift:csl:", $(key) else "unknown")

  kind: dblp:Informal if $(arxivId) or $(inArxiv) else fn:kind("cslKinds", $(type))
  isArticle: $(kind) == dblp:Article
  isPart: $(kind) in [dblp:Inproceedings, dblp:Incollection, dblp:Reference]
  inBook: $(isPart) or $(kind) in [dblp:Book, lift:Thesis]
  hasVenue: $(isArticle) or $(inBook) or $(kind) in [lift:Report, lift:WebPage]
  # ACM has the acronym and the year, as in CHI '19, where the series belongs.
  series: (fn:seriesTitle(fn:label($(container-title[*])))
    else fn:label($(collection-title)) if not $(collection-title) matches '[''’] ?[0-9]{2}$')
    if $(inBook) or $(kind) == lift:Report
  container: fn:otherThan(fn:label($(container-title[*])), $(series))

mappings:
  work:
    s: $(pub)
    po:
      a: $(kind)
      lift:id: $(key)
      lift:idSuffix: fn:slug(fn:join(" ", [fn:label([$(volume), $(issue), $(page)])
          else fn:label($(container-title)), fn:extract($(heading), '^.{120}(.+)')]))
        if not ($(doi) or $(ownKey))
      lift:doi: $(doi)
      lift:landingPage: fn:url($(URL))
      prov:wasDerivedFrom: $(pub)~iri
      lift:identifier:
        - arxiv:$(anyArxivId)
        - fn:identifiersIn(["pmid:$(PMID)", "pmcid:$(PMCID)", $(id), $(URL), $(note)])
      lift:medium: fn:lookup("media", $(type))
      dblp:title: $(heading)
      schema:genre: fn:head(fn:lookup("genres", [$(type), fn:slug($(genre))]))
      dblp:yearOfPublication: fn:year($(date))~xsd:gYear
      dblp:monthOfPublication: fn:month($(date))~xsd:gMonth if $(isArticle)
      dblp:pagination: fn:articlePages(fn:pages(fn:head($(page) else $(page-first))),
                                       fn:label(fn:head($(article-number))))
      dblp:thesisAcceptedBySchool: fn:label($(publisher)) if $(kind) == lift:Thesis
      lift:degree: fn:label($(genre)) if $(kind) == lift:Thesis
      lift:publisher: fn:label($(publisher) else $(authority))
      schema:bookEdition: fn:label(fn:head($(edition)))
      schema:reportNumber: fn:label(fn:head($(number))) if $(kind) == lift:Report
      lift:retracted: true if $(status) == "retracted" or fn:isRetractedTitle($(heading))
    mappings:
      venue:
        condition: $(hasVenue)
        po:
          lift:container: $(container)
          lift:containerShort: fn:label($(container-title-short) else $(journalAbbreviation))
            if $(isArticle)
          lift:series: $(series)
          # Beside a number in the series, "volume" is the part of a book in several volumes.
          lift:volume: fn:label(($(collection-number) if $(series)) else $(volume)
            else $(collection-number))
          lift:issue: fn:label($(issue))
          lift:issn: fn:issns($(ISSN[*]))
          lift:isbn: fn:isbns($(ISBN[*]))
      conference:
        condition: $(kind) in [dblp:Inproceedings, dblp:Incollection]
        po:
          lift:event: fn:label($(event-title) else $(event.name) else $(event))
          lift:containerShort: fn:otherThan(fn:label($(collection-title)), $(series))
            else fn:label($(container-title-short)) if $(kind) == dblp:Inproceedings
          dblp:yearOfEvent: fn:year($(held))~xsd:gYear if $(kind) == dblp:Inproceedings
      deposit:
        condition: not $(hasVenue)
        po:
          lift:repository: ("CoRR" if $(arxivId) or $(inArxiv))
            else fn:byDoi("repositories", $(doi)) else ($(container) else fn:label($(publisher)))
            if $(type) in ["article", "manuscript", "dataset", "software"]
          lift:volume: abs/$(arxivId)
  links: {use: crossrefLinks}

  authors:
    use: creators
    for: $(author)
    with:
      whole: ($(literal) else $(name) else $($)) if not $(given)
      surname: fn:join(" ", [$(dropping-particle), $(non-dropping-particle), $(family)])
      isGroup:
        - when: not $(given)
          then: fn:isOrganisation($(family)) if $(family)
            else ($(name) or not fn:isPersonalName($(whole)))
      fullName: (fn:groupName($(family) else $(whole)) if $(isGroup))
        else fn:personName($(given), $(surname) else $(whole), $(suffix))
      orcid: fn:orcid($(ORCID))
    mappings:
      affiliations: {use: affiliations, for: $(affiliation), with: {label: fn:label($(name))}}
  editors: {use: authors, for: $(editor), with: {role: editor, relation: lift:editorOf}}

  extras:
    use: crossrefExtras
    with:
      terms: fn:all(fn:split($(keyword), '[,;]'), $(subject[*]), $(categories[*]))
