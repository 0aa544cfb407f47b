# The CSV that Scopus exports, with its headings of before and since 2023. lists.yml has the rules.
version: 2
biblift:
  source: scopus
  format: table
  recognise:
    - {has: [Title, EID], priority: 9}
    - {has: [Authors, Title, Year, Source title], priority: 9}
    # Cut down in a spreadsheet, it is known by how it writes names, as in "Example A.B., Sample C.".
    - has: [Title, Year]
      match: {Authors: '^[^,;]+ (-?[^\W\d_]\.)+($|[,;] )|^\[No author'}
      lacks: [Journal, Venue, Conference, Publication, Publication Title, Type]
      priority: 9
  type: $(form)
  # Scopus's own entry for a volume of proceedings.
  skip: [conference-review]
  include: [tables.yml, shared.yml, lists.yml]
  tables:
    # Any other type is that of an article in a journal.
    scopusKinds:
      conference-paper: dblp:Inproceedings
      book: dblp:Book
      book-chapter: dblp:Incollection
      report: lift:Report
      preprint: dblp:Informal

fields:
  doi: fn:doi($(DOI))
  heading: fn:title($(Title))
  published: fn:date(fn:numeral($(Year)))
  sourceTitle: fn:label(fn:replace($(Source title), ' \(including subseries .*'))
  form: fn:slug($(Document Type))
  listedKind: fn:lookup("scopusKinds", $(form))
  # A conference paper in a journal's issue is an article.
  kind: (dblp:Article if $(listedKind) == dblp:Inproceedings and $(Issue) and not $(Conference name))
    else $(listedKind) else dblp:Article if $(sourceTitle) or $(Document Type)
    else dblp:Informal
  series: fn:seriesTitle($(sourceTitle)) if $(kind) != dblp:Article
  container: $(sourceTitle) if not $(series)
  shortName: fn:label($(Abbreviated Source Title)) if $(kind) == dblp:Article
  event: fn:label($(Conference name))
  volumeName: fn:label(fn:numeral($(Volume)))
  issueName: fn:label(fn:numeral($(Issue)))
  pageRange: fn:articlePages(fn:pages(fn:numeral($(Page start)), fn:numeral($(Page end))),
    fn:label(fn:numeral($(['Art. No.']))))
    if $(kind) != dblp:Book
  publisherName: fn:label($(Publisher))
  genreWord: $(Document Type)
  # A spreadsheet takes an ISSN for a number, and drops its zeros.
  issns: fn:extract(fn:concat("000", fn:numeral($(ISSN))), '.{8}$')
    if $(ISSN) matches '^[0-9]{5,7}(\.0)?$' else $(ISSN)
  isbns: $(ISBN)
  link: $(Link)
  identifiers: fn:concat("pmid:", fn:numeral($(PubMed ID)))

  short: fn:abbreviatedNames(fn:cleanText($(Authors))) if not $(Authors) starts with "[No author"
  names: fn:replace(fn:split($(Author full names), ';'), ' ?\([0-9]+\)\s*$') else $(short)
  ids: fn:extract(fn:split($(['Author(s) ID']), ';'), '[0-9]{6,}')
  signed: fn:split($(Authors with affiliations), ';')
  addresses: fn:split($(Affiliations), '; ')

  ownKey: fn:label($(EID))
  madeUp: not ($(doi) or $(ownKey))
  firstAuthor: fn:namePart(fn:head($(names)), "family")
  key: $(ownKey) else $(doi) else fn:slug(fn:join(" ", [fn:year($(published)) else "undated",
    $(firstAuthor), fn:extract($(heading), '^.{1,120}')]))
  pub: fn:iri("urn:biblift:scopus:", $(key) else "unknown")

mappings:
  work: {use: listedWork}
  authors:
    use: listedCreators
    for: $(names)
    with:
      authorId: fn:beside($(#), $(names), $(ids))
  affiliations:
    use: listedAffiliations
    for: fn:addressesByPosition($(names), $(signed), $(addresses))
      else fn:addressesByName($(names), $(addresses))
  editors:
    use: listedCreators
    for: fn:abbreviatedNames(fn:replace($(Editors), '(?<=\.)(?=[^\W\d_]{3})', '; '))
    condition: $(kind) != dblp:Article
    with: {role: editor, relation: lift:editorOf}
  references:
    use: listedReferences
    for: fn:split($(References), '; ')
  extras:
    use: listedExtras
    with:
      summary: $(Abstract)
      tongue: $(Language of Original Document)
      terms: fn:split($(Author Keywords), ';')
      cited: fn:numeral($(Cited by))
