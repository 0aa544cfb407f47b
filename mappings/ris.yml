# RIS. A record has TY, and each other tag with the list of its values; a value may have several lines.
# Notes, files and correspondence addresses are never stated. lists.yml has the rules.
version: 2
biblift:
  source: ris
  recognise:
    - {match: {TY: ''}, priority: 9}
  type: $(form)
  skip: [PCOMM, ICOMM, FIGURE]
  include: [tables.yml, shared.yml, lists.yml]
  tables:
    # A type that is not here, such as a film, is Informal.
    risKinds:
      JOUR: dblp:Article
      EJOUR: dblp:Article
      EJOU: dblp:Article
      JFULL: dblp:Article
      INPR: dblp:Article
      ABST: dblp:Article
      MGZN: dblp:Article
      NEWS: dblp:Article
      CONF: dblp:Inproceedings
      CPAPER: dblp:Inproceedings
      BOOK: dblp:Book
      EBOOK: dblp:Book
      EDBOOK: dblp:Book
      CHAP: dblp:Incollection
      ECHAP: dblp:Incollection
      SER: dblp:Incollection
      ENCYC: dblp:Reference
      DICT: dblp:Reference
      THES: lift:Thesis
      DATA: dblp:Data
      DBASE: dblp:Data
      COMP: dblp:Data
      BLOG: lift:WebPage
      ELEC: lift:WebPage
      GEN: dblp:Informal
      MANSCPT: dblp:Informal
      PAT: dblp:Informal
      RPRT: lift:Report
      STAND: lift:Report
      UNPB: dblp:Informal
      WEB: lift:WebPage

fields:
  form: grel:toUpperCase($(TY))
  isLetter: $(form) in ["PCOMM", "ICOMM"]
  # Only these two list every author's address under AD; others have the corresponding author's.
  fromWos: $(AN[0]) matches '^(WOS|ISI):'
  fromScopus: $(DB[0]) == "Scopus"
  link: fn:split($(UR[*]), '\n|; (?=http)')
  ownDoi: fn:head(fn:doi($(DO[0]) else $(DI[0])) else fn:doiIn([$(link), $(L3[*]), $(L2[*]), $(M3[*])]))
  otherDoi: $(ownDoi) if not fn:arxiv($(ownDoi))
  typeName: $(form)
  listedKind: fn:kind("risKinds", $(form))
  isBook: $(listedKind) in [dblp:Book, lift:Thesis]
  secondary: fn:label(fn:head($(T2[0]) else $(JF[0]) else $(BT[0]) else ($(C3[0]) if $(form) == "CONF")
    else $(JO[0]) else $(JA[0]) else $(J2[0])))
  # Zotero and Scopus have the conference under T2, and its proceedings under C3.
  proceedings: fn:label($(C3[0])) if $(listedKind) == dblp:Inproceedings and not $(fromWos)
  container: $(proceedings) else $(secondary)
  event: $(secondary) if $(proceedings)
  inArxiv: $(container) matches '(?i)^(arxiv\b|corr$)'
  anyArxivId: fn:head(fn:arxiv($(ownDoi)) else fn:arxivIn([$(link), $(container)])
    else fn:arxiv($(VL[0])) if $(inArxiv))
  isPublished: not $(inArxiv) and $(listedKind) not in [dblp:Informal, lift:Report, lift:WebPage]
    and ($(container) or $(isBook))
  arxivId: $(anyArxivId) if not ($(isPublished) or $(otherDoi))
  kind: dblp:Informal if $(arxivId) or $(inArxiv) else $(listedKind)
  doi: ($(otherDoi) else "10.48550/arxiv.$(arxivId)" else $(ownDoi)) if not $(isLetter)

  heading: fn:title(fn:head($(TI[0]) else $(T1[0]) else $(CT[0]) else $(BT[0]) if $(isBook)))
  when: fn:date($(PY[0])) else fn:date($(Y1[0]))
  # DA may lack the year, as in "SEP 22", or have another than PY.
  day: fn:date($(DA[0]) if $(DA[0]) matches '[0-9]{4}' else "$(DA[0]) $(when)")
  published: ($(day) if not $(when) or $(day) starts with $(when)) else $(when)
  shortName: fn:otherThan(fn:label($(J2[0]) else $(JI[0]) else $(JA[0]) else $(JO[0])), $(container))
    if $(kind) == dblp:Article or not $(fromScopus)
  series: fn:label($(T3[0])) else $(secondary) if $(isBook) or $(kind) == lift:Report
  volumeName: fn:label($(VL[0]) else $(SV[0]))
  issueName: fn:label($(IS[0]))
  # A book has the number of its pages there.
  pageRange: fn:articlePages(fn:pages($(SP[0]), $(EP[0])), fn:label($(C7[0]))) if not $(isBook)
  publisherName: fn:label($(PB[0]) else $(PU[0]))
  editionName: fn:label($(ET[0]))
  reportName: fn:label($(SN[0])) if not fn:isbns($(SN[0]))
  degree: fn:label($(M3[0]))
  genreWord: fn:all($(M3[*]), "abstract" if $(form) == "ABST")
  issns: $(SN[*])
  isbns: $(SN[*]) if $(kind) != dblp:Article
  identifiers: fn:all($(link), $(ID[0]), "pmid:$(C5[0])" if $(DB[*]) == "Embase",
    "pmid:$(C2[0])" if $(fromScopus), "pmid:$(AN[0])" if [$(DB[*]), $(DP[*])] matches '(?i)pubmed|^nlm$')

  writers: fn:split([$(AU[*]), $(A1[*])], '\n')
  names: fn:dottedInitials($(writers)) if $(fromWos)
    else fn:familyFirst($(writers)) if $(fromScopus) else $(writers)
  addresses: $(AD[*]) if $(fromWos) or $(fromScopus) else $(M1[*]) if $(M1[0]) matches '^\(.+\) .'

  opening: fn:slug(fn:extract($(heading), '^.{1,120}')) if not $(doi)
  ownKey: fn:label($(AN[0]) if $(fromWos) else $(ID[0]) if $(ID[0]) starts with "DBLP:")
  madeUp: not ($(doi) or $(ownKey))
  firstAuthor: fn:namePart(fn:head($(names)), "family")
  # What two databases say of one DOI is merged, while a later export replaces an earlier one.
  inDatabase: fn:concat(fn:slug(fn:extract($(DB[0]), '^[^<]+')), "/", $(doi))
  key:
    - {when: $(isLetter), then: skipped}
    - {when: not $(madeUp), then: $(ownKey) else $(inDatabase) else $(doi)}
    - when: $(ID[0]) matches '[^\W\d_]' and not $(ID[0]) matches '(?i)^(item|ref|id|rn|key)[-_]?[0-9]+$'
      then: fn:join("/", [fn:label($(ID[0])), $(opening)])
    - else: fn:slug(fn:join(" ", [fn:year($(published)) else "undated",
        $(firstAuthor), $(opening)]))
  pub: fn:iri("urn:biblift:ris:", $(key) else "unknown")

mappings:
  work: {use: listedWork}
  authors:
    use: listedCreators
    for: $(names)
  affiliations:
    use: listedAffiliations
    for: fn:addressesByName($(names), $(addresses))
  # Zotero has a book's editors under A3, and those of its series under A2.
  editors:
    use: listedCreators
    for: fn:split($(ED[*]) else ($(A3[*]) if $(form) == "BOOK") else $(A2[*]), '\n')
    condition: $(kind) not in [dblp:Article, lift:Thesis]
    with: {role: editor, relation: lift:editorOf}
  references:
    use: listedReferences
    for: fn:split(fn:extract($(N1[*]), '(?s)^References:\s(.+)'), ';\s') else $(CR[*])
  extras:
    use: listedExtras
    with:
      summary: fn:head($(AB[0]) else $(N2[0]))
      tongue: $(LA[0])
      terms: fn:split($(KW[*]), '[\n;]')
      cited: fn:head(fn:extract($(N1[*]), '(?i)(?:^|; )(?:Cited By ?|Times Cited in [^:]+):\s*([0-9]+)'))
