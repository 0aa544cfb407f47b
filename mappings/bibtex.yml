# BibTeX and BibLaTeX. A record has ENTRYTYPE, its key as ID, and its fields in lower case, as TeX.
# Notes, annotations, files and owners are never stated. lists.yml has the rules.
version: 2
biblift:
  source: bibtex
  recognise:
    - {has: [ENTRYTYPE, ID], priority: 9}
  type: ("letter" if $(isLetter)) else $(ENTRYTYPE)
  skip: [set, xdata, periodical, control, ieeetranbstctl, letter]
  include: [tables.yml, shared.yml, lists.yml]
  tables:
    # A type that is not here, such as a film, is Informal.
    bibtexKinds:
      article: dblp:Article
      review: dblp:Article
      suppperiodical: dblp:Article
      inproceedings: dblp:Inproceedings
      conference: dblp:Inproceedings
      proceedings: lift:Proceedings
      mvproceedings: lift:Proceedings
      book: dblp:Book
      mvbook: dblp:Book
      collection: dblp:Book
      mvcollection: dblp:Book
      reference: dblp:Book
      mvreference: dblp:Book
      inbook: dblp:Incollection
      bookinbook: dblp:Incollection
      suppbook: dblp:Incollection
      incollection: dblp:Incollection
      suppcollection: dblp:Incollection
      inreference: dblp:Reference
      thesis: lift:Thesis
      phdthesis: lift:Thesis
      mastersthesis: lift:MastersThesis
      dataset: dblp:Data
      data: dblp:Data
      software: dblp:Data
      booklet: dblp:Informal
      electronic: lift:WebPage
      manual: lift:Report
      misc: dblp:Informal
      online: lift:WebPage
      patent: dblp:Informal
      report: lift:Report
      standard: lift:Report
      techreport: lift:Report
      unpublished: dblp:Informal
      www: lift:WebPage

fields:
  # Zotero writes correspondence as @misc. The report must not name it.
  isLetter: $(ENTRYTYPE) == "letter" or $(ENTRYTYPE) in ["misc", "online", "unpublished"]
    and [$(type), $(howpublished), $(note)] matches '(?i)^\W*(letter|e-?mail|p\w+ communication)\W*$'
  link: fn:texVerbatim($(url) else $(ee) else fn:extract($(howpublished), 'https?://[^\s}]+'))
  remark: fn:texVerbatim($(note))
  ownDoi: fn:head(fn:doi(fn:texVerbatim($(doi))) else fn:doiIn([$(link), $(remark)]))
  otherDoi: $(ownDoi) if not fn:arxiv($(ownDoi))
  journalName: fn:label(fn:texText($(journal) else $(journaltitle)))
  bookName: |-
    fn:label(fn:texText("$(booktitle): $(booksubtitle)" else $(booktitle)))
  inArxiv: $(journalName) matches '(?i)^(arxiv\b|corr$)'
  archive: fn:lowerCase($(archiveprefix) else $(eprinttype))
  anyArxivId: fn:head(fn:arxiv($(ownDoi)) else fn:arxiv($(arxivid))
    else (fn:arxiv($(eprint)) if ($(archive) else "arxiv") == "arxiv")
    else fn:arxivIn([$(link), $(journalName), $(remark), $(howpublished)])
    else fn:arxiv($(volume)) if $(inArxiv))
  typeName: $(ENTRYTYPE)
  # Web of Science and Scopus say in `type` what an @article is.
  listedKind:
    - when: $(ENTRYTYPE) == "article" and $(type) matches '(?i)^\W*conference paper' and not $(number)
      then: dblp:Inproceedings
    - when: $(ENTRYTYPE) == "article" and $(type) matches '(?i)^\W*book chapter'
      then: dblp:Incollection
    - else: fn:kind("bibtexKinds", $(ENTRYTYPE))
  # An arXiv id makes a preprint only of a work that names no other place.
  isPublished: not $(inArxiv) and ($(journalName) or $(listedKind) not in
    [dblp:Informal, dblp:Article, lift:Report, lift:WebPage])
  arxivId: $(anyArxivId) if not ($(isPublished) or $(otherDoi))
  kind: dblp:Informal if $(arxivId) or $(inArxiv) else $(listedKind)
  doi: ($(otherDoi) else "10.48550/arxiv.$(arxivId)" else $(ownDoi)) if not $(isLetter)

  # In BibTeX's @inbook, `title` is the book's, and `chapter` may name the part.
  part: $(chapter) if $(ENTRYTYPE) == "inbook" and not $(booktitle) and $(chapter) matches '\w \w+ \w'
  heading: fn:title(fn:texText($(part) else $(title)), fn:texText($(subtitle)))
  when: fn:date($(date)) else fn:date(fn:texVerbatim($(year)))
  published: fn:date("$(when)-$(month)" if $(month) matches '^[0-9]{1,2}$' and $(when) matches '^....$')
    else fn:date(fn:texVerbatim("$(month) $(when)") if $(when) matches '^....$') else $(when)
  container: ($(journalName) if $(kind) == dblp:Article) else $(bookName) else $(journalName)
    else fn:label(fn:texText($(title) if $(part)
      else $(howpublished) if $(kind) in [dblp:Data, lift:WebPage] and not $(howpublished) matches 'http|www\.'
     ))
  # ACM has the acronym and the year, as in CHI '19, where the series belongs.
  seriesText: fn:label(fn:texText($(series)))
  acronym: $(seriesText) if $(seriesText) matches '[''’] ?[0-9]{2}$'
    or $(kind) == dblp:Inproceedings and $(seriesText) matches '^\S+ (19|20)[0-9]{2}$'
  series: $(seriesText) if not $(acronym)
  shortName: $(acronym) if $(kind) == dblp:Inproceedings
    else fn:label(fn:texText($(shortjournal) else $(journal-iso) else $(abbrev_source_title)))
  event: fn:label(fn:texText($(eventtitle)))
  volumeName: fn:label(fn:texText($(volume) else $(number)
    if $(series) and $(kind) not in [dblp:Article, lift:Report]))
  editionName: fn:label(fn:texText($(edition)))
  reportName: fn:label(fn:texText($(number)))
  issueName: fn:label(fn:texText($(number) else $(issue)))
  pageRange: fn:articlePages(fn:pages(fn:texVerbatim($(pages))),
    fn:label(fn:texText($(articleno) else $(article-number) else $(art_number) else $(eid))))
  publisherName: fn:label(fn:texText($(school) else $(publisher) else $(institution) else $(organization)))
  degree: fn:label(fn:texText($(type)))
  genreWord: fn:all(fn:split($(type) else $(document_type), ';'), $(entrysubtype),
    "book review" if $(ENTRYTYPE) == "review")
  issns: fn:texVerbatim([$(issn), $(eissn)])
  isbns: fn:texVerbatim($(isbn))
  identifiers: fn:all("pmid:$(pmid)", "pmcid:$(pmcid)", $(ID), $(link), $(remark),
    "pmid:$(eprint)" if $(archive) == "pubmed")

  fromWos: fn:present($(unique-id))
  writers: fn:bibtexCreators($(author))
  names: fn:dottedInitials($(writers)) if $(fromWos)
    else fn:familyFirst($(writers)) if $(source) == "Scopus" else $(writers)
  orcids: $(orcid-numbers)
  # Web of Science has an address to a line, and the corresponding author's once more.
  owned: fn:replace($(affiliation),
    '(?m)^[^\n(]*\((?:Corresponding|Reprint) Author\)(?s:.{0,999}?)\.\}?\s*$')
  addresses: fn:texText(fn:split($(owned), '\.\}?\s*(?:\n|$)') if $(fromWos)
    else fn:split($(affiliations) else $(affiliation), ';'))

  # A key such as smith2020 can mean another work in the next file, so the title must help.
  opening: fn:slug(fn:extract($(heading), '^.{1,120}')) if not $(doi)
  ownKey: fn:label($(ID)) if $(ID) matches '^(DBLP|WOS|ISI):'
  madeUp: not ($(doi) or $(ownKey))
  firstAuthor: fn:namePart(fn:head($(names)), "family")
  # What two databases say of one DOI is merged, while a later export replaces an earlier one.
  inDatabase: fn:concat(fn:slug($(source)), "/", $(doi)) if $(source) == "Scopus"
  key:
    - {when: $(isLetter), then: skipped}
    - {when: not $(madeUp), then: $(ownKey) else $(inDatabase) else $(doi)}
    - when: $(ID) matches '[^\W\d_]' and not $(ID) matches '(?i)^(item|ref|id|rn|key)[-_]?[0-9]+$'
      then: fn:join("/", [fn:label($(ID)), $(opening)])
    - else: fn:slug(fn:join(" ", [fn:year($(when)) else "undated",
        $(firstAuthor), $(opening)]))
  pub: fn:iri("urn:biblift:bibtex:", $(key) else "unknown")

mappings:
  work: {use: listedWork}
  unresolved:
    s: $(pub)
    po:
      lift:identifier: fn:noted("left out a @string or a crossref that its file lacks", $(UNRESOLVED[*]))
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
    for: fn:bibtexCreators($(editor))
    condition: $(kind) != dblp:Article
    with: {role: editor, relation: lift:editorOf}
  references:
    use: listedReferences
    for: fn:texVerbatim(fn:split($(cited-references), '\.\s*\n') else fn:split($(references), '; '))
  extras:
    use: listedExtras
    with:
      summary: fn:texText($(abstract))
      tongue: fn:texText($(language) else $(langid))
      terms: fn:split(fn:texText([$(keywords), $(author_keywords)]), '[,;]')
      cited: fn:texText($(times-cited)) else fn:extract($(remark), '(?i)^cited by:?\s([0-9]+)')
