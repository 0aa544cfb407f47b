# The CSV that Zotero exports. Notes and attachments are never stated. lists.yml has the rules.
version: 2
biblift:
  source: zotero-csv
  format: table
  recognise:
    - {has: [Item Type, Title, Publication Title], priority: 9}
  type: $(privateType)
  skip: [annotation, attachment, note, email, instantmessage, letter]
  include: [tables.yml, shared.yml, lists.yml]

fields:
  # These are the user's own business: the report and dblp learn neither their DOIs nor their titles.
  privateType: fn:extract(fn:replace(fn:slug($(Item Type)), '-'),
    '^(?:annotation|attachment|note|email|instantmessage|letter)$')
  isPrivate: fn:present($(privateType))
  form: fn:speltAs("zoteroKinds", $(Item Type))
  container: fn:label($(Publication Title))
  link: $(Url)
  # Extra has its lines run together.
  remarks: fn:split($(Extra), ' (?=(?:DOI|PMID|PMCID|arXiv):)')
  ownDoi: fn:head(fn:doi($(DOI)) else fn:doiIn([$(remarks), $(link)]))
  anyArxivId: fn:head(fn:arxivIn([$(Number), $(link), $(remarks), $(container)]))
  arxivId: fn:arxiv($(ownDoi)) else $(anyArxivId)
    if not $(ownDoi) and $(form) in ["preprint", "manuscript", "report"]
  doi: ($(ownDoi) else "10.48550/arxiv.$(arxivId)") if not $(isPrivate)
  typeName: $(form)
  kind: dblp:Informal if $(arxivId) else fn:kind("zoteroKinds", $(form))
  heading: fn:title($(Title))
  # A spreadsheet rewrites the date, but not the year.
  day: fn:date($(Date))
  year: fn:date(fn:numeral($(Publication Year)))
  published: ($(day) if $(day) starts with $(year)) else $(year) else $(day)
  shortName: fn:label($(Journal Abbreviation)) if $(kind) == dblp:Article
  series: fn:label($(Series) else $(Series Title))
  event: fn:label($(Conference Name))
  volumeName: fn:label(fn:numeral($(Volume) else $(Series Number)))
  issueName: fn:label(fn:numeral($(Issue)))
  pageRange: fn:pages($(Pages))
  publisherName: fn:label($(Publisher))
  editionName: fn:label($(Edition))
  reportName: fn:label($(Number))
  genreWord: $(Type) if $(kind) != lift:Thesis
  degree: fn:label($(Type))
  issns: $(ISSN)
  isbns: $(ISBN)
  identifiers: fn:all($(remarks), $(link))
  names: fn:split(fn:cleanText($(Author)), '; ')

  madeUp: not ($(doi) or $(Key))
  firstAuthor: fn:namePart(fn:head($(names)), "family")
  key: fn:label($(Key)) else ("skipped" if $(isPrivate)) else $(doi)
    else fn:slug(fn:join(" ", [fn:year($(published)) else "undated",
      $(firstAuthor), fn:extract($(heading), '^.{1,120}')]))
  pub: fn:iri("urn:biblift:zotero-csv:", $(key) else "unknown")

mappings:
  work: {use: listedWork}
  authors: {use: listedCreators, for: $(names)}
  editors:
    use: listedCreators
    for: fn:split(fn:cleanText($(Editor)), '; ')
    condition: $(kind) != dblp:Article
    with: {role: editor, relation: lift:editorOf}
  extras:
    use: listedExtras
    with:
      summary: $(Abstract Note)
      tongue: $(Language)
      terms: fn:split([$(Manual Tags), $(Automatic Tags)], ';')
