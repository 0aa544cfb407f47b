# The tab-delimited file that Web of Science exports, with two-letter headings, and its Excel export
# saved as CSV. E-mail and reprint addresses are never stated. lists.yml has the rules.
version: 2
biblift:
  source: wos
  format: table
  recognise:
    - {has: [PT, TI, SO], priority: 9}
    - {has: [Publication Type, Article Title, Source Title], priority: 9}
  include: [tables.yml, shared.yml, lists.yml]

fields:
  doi: fn:doi($(DI) else $(DOI))
  heading: fn:title($(TI) else $(Article Title))
  when: fn:date(fn:numeral($(PY) else $(Publication Year)))
    else fn:date($(EA) else $(Early Access Date))
  day: $(PD) else $(Publication Date)
  published: fn:date("$(day) $(when)" if $(day) matches '^[A-Za-z]' and $(when) matches '^....$')
    else $(when)
  container: fn:label($(SO) else $(Source Title))
  form: grel:toUpperCase(fn:slug($(PT) else $(Publication Type)))
  genreWord: fn:split($(DT) else $(Document Type), '; ')
  event: fn:label($(CT) else $(Conference Title))
  kind:
    - {when: $(genreWord) == "Book", then: dblp:Book}
    - {when: $(genreWord) == "Preprint" or $(form) == "P", then: dblp:Informal}
    - {when: $(form) == "J", then: dblp:Article}
    - {when: $(form) == "C" or $(genreWord) == "Proceedings Paper", then: dblp:Inproceedings}
    - {when: '$(form) in ["B", "S"]', then: dblp:Incollection}
    - else: dblp:Informal
  shortName: fn:label($(JI) else $(Journal ISO Abbreviation)) if $(kind) == dblp:Article
  series: fn:label($(SE) else $(Book Series Title))
  volumeName: fn:label(fn:numeral($(VL) else $(Volume)))
  issueName: fn:label(fn:numeral($(IS) else $(Issue)))
  pageRange: fn:articlePages(fn:pages(fn:numeral($(BP) else $(Start Page)),
    fn:numeral($(EP) else $(End Page))),
    fn:label(fn:numeral($(AR) else $(Article Number)))) if $(kind) != dblp:Book
  publisherName: fn:label($(PU) else $(Publisher))
  issns: fn:all($(SN), $(EI), $(ISSN), $(eISSN))
  isbns: $(BN) else $(ISBN)
  pmid: fn:numeral($(PM) else $(Pubmed Id))
  identifiers: '"pmid:$(pmid)"'

  people: fn:cleanText($(AF) else $(Author Full Names) else $(AU) else $(Authors))
  groups: fn:split($(CA) else $(Group Authors), '; ')
  names: fn:all(fn:dottedInitials(fn:split($(people), ';')) if $(people) != "[Anonymous]",
    "{$(groups)}")
  # Semicolons also part the names in the brackets before an address.
  places: $(C1) else $(Addresses)
  addresses: fn:split($(places), '; (?![^\[\]]{0,20000}\])') if $(places) matches '\]'
    else fn:split($(places), '; ')

  ownKey: fn:label($(UT) else $(['UT (Unique WOS ID)']))
  madeUp: not ($(doi) or $(ownKey))
  firstAuthor: fn:namePart(fn:head($(names)), "family")
  key: $(ownKey) else $(doi) else fn:slug(fn:join(" ", [fn:year($(when)) else "undated",
    $(firstAuthor), fn:extract($(heading), '^.{1,120}')]))
  pub: fn:iri("urn:biblift:wos:", $(key) else "unknown")
  orcids: $(OI) else $(ORCIDs)

mappings:
  work: {use: listedWork}
  retraction:
    s: $(pub)
    po: {lift:retracted: true if $(genreWord) == "Retracted Publication"}
  authors:
    use: listedCreators
    for: $(names)
    with:
      orcid: fn:orcid(fn:orcidOf($($), $(names), $(orcids)))
  affiliations:
    use: listedAffiliations
    for: fn:addressesByName($(names), $(addresses))
  editors:
    use: listedCreators
    for: fn:dottedInitials(fn:split($(BE) else $(Book Editors), ';'))
    condition: $(kind) != dblp:Article
    with: {role: editor, relation: lift:editorOf}
  references:
    use: listedReferences
    for: fn:split($(CR) else $(Cited References), '; ')
  extras:
    use: listedExtras
    with:
      summary: $(AB) else $(Abstract)
      tongue: $(LA) else $(Language)
      terms: fn:split($(DE) else $(Author Keywords), ';')
      cited: $(TC) else $(['Times Cited, WoS Core'])
