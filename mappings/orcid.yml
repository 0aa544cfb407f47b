# Works from ORCID's APIs 2 and 3: whole, in bulk, or as the summaries in /works and in a whole record.
# The syntax is in docs/mappings.md, the functions in docs/functions.md, and the meaning of each
# lift: term in docs/terms.md.

version: 2
biblift:
  source: orcid
  recognise:
    - {has: [put-code], match: {path: '^/[0-9X-]{19}/work/'}, priority: 3}
    # Works that were asked for in bulk can lack their path.
    - {has: [put-code, title.title.value, type], lacks: [path, organization], priority: 3}
  envelopes: [activities-summary.works.group, works.group, group, work-summary, bulk, work]
  inherits: {owner-name: person.name}
  version: $(last-modified-date.value)
  # The member API also gives the works that their owner shows to nobody, or only to trusted parties.
  type: fn:if($(visibility) and fn:lowerCase($(visibility)) != "public", "not-public", fn:slug($(type)))
  skip: [journal-issue, not-public]
  diagnose:
    - has: [response-code, developer-message]
      say: "an ORCID error: $(developer-message)"
    - match: {path: '^/[0-9X-]{19}/(?!works?\b|activities)[a-z]'}
      say: "a part of an ORCID record that lists no works"
  include: [tables.yml, shared.yml]
  tables:
    # A type that is not here is Informal, unless another source knows better.
    orcidKinds:
      journal-article: dblp:Article
      book-review: dblp:Article
      magazine-article: dblp:Article
      newsletter-article: dblp:Article
      newspaper-article: dblp:Article
      review: dblp:Article
      conference-abstract: dblp:Inproceedings
      conference-paper: dblp:Inproceedings
      conference-proceedings: lift:Proceedings
      book: dblp:Book
      edited-book: dblp:Book
      book-chapter: dblp:Incollection
      dictionary-entry: dblp:Reference
      encyclopedia-entry: dblp:Reference
      dissertation: lift:Thesis
      dissertation-thesis: lift:Thesis
      data-set: dblp:Data
      software: dblp:Data
      preprint: dblp:Informal
      report: lift:Report
      technical-standard: lift:Report
      working-paper: lift:Report
      blog-post: lift:WebPage
      online-resource: lift:WebPage
      website: lift:WebPage

fields:
  owner: fn:orcid(fn:extract($(path), '^/([^/]+)/'))
  key: fn:count($(put-code))
  pub: fn:iri("https://pub.orcid.org/v3.0/", "$(owner)/work/$(key)")
    else fn:iri("urn:biblift:orcid:", $(key) else "unknown")

  # An identifier that is "part-of" is that of the journal or the book. API 2 writes in capitals.
  ownDoi: fn:head(fn:doi($(external-ids.external-id[?match(@['external-id-type'], 'doi|DOI')
    && match(@['external-id-relationship'], 'self|SELF')].external-id-value)))
  mention: fn:head(fn:arxiv($(external-ids.external-id[?match(@['external-id-type'], 'arxiv|ARXIV')
    && match(@['external-id-relationship'], 'self|SELF')].external-id-value)))
  arxivId: fn:arxiv($(ownDoi)) else $(mention) if not $(ownDoi) and not $(journal-title.value)
  # Neither the report nor dblp learns the DOI of a hidden work.
  isHidden: $(visibility) and fn:lowerCase($(visibility)) != "public"
  doi: ($(ownDoi) else "10.48550/arxiv.$(arxivId)") if not $(isHidden)

  # ORCID has no fields for the volume and the pages, and many works list no contributors.
  entry: $(citation.citation-value) if fn:lowerCase($(citation.citation-type)) == "bibtex"
  heading: fn:title(fn:head($(title.title.value)))
  when: fn:date(fn:join("-", [$(publication-date.year.value), $(publication-date.month.value)]))
    else fn:date(fn:bibtexField($(entry), "year"))
  listed: dblp:Informal if $(arxivId) else fn:kind("orcidKinds", fn:slug($(type)))
  venue: fn:label($(journal-title.value)
    else fn:bibtexField($(entry), "journal") else fn:bibtexField($(entry), "booktitle"))
  # conventions.yml would change the kind too, but after the merge: too late for the publisher.
  kind:
    - when: $(listed) == dblp:Article and fn:isConferenceJournal($(venue))
      then: dblp:Inproceedings
    - else: $(listed)
  isArticle: $(kind) == dblp:Article
  isPart: $(kind) in [dblp:Inproceedings, dblp:Incollection, dblp:Reference]
  isEdited: fn:slug($(type)) in ["edited-book", "conference-proceedings"]

  # Outside a whole record, a work names its owner only as the one who added it.
  ownerName:
    - when: $(owner-name.given-names.value)
        and (not $(owner-name.visibility) or fn:lowerCase($(owner-name.visibility)) == "public")
      then: fn:personName($(owner-name.credit-name.value))
        else fn:personName($(owner-name.given-names.value), $(owner-name.family-name.value))
    - when: $(source.source-orcid.path) == $(owner)
      then: fn:personName($(source.source-name.value))
    - when: $(source.assertion-origin-orcid.path) == $(owner)
      then: fn:personName($(source.assertion-origin-name.value))
  hasContributors: fn:present($(contributors.contributor[*].credit-name.value))
  # A contributor is listed again for each role. Without such roles, equal names are namesakes.
  byRole: fn:slug($(contributors.contributor[*].contributor-attributes.contributor-role))
    matches '^(?!author$|editor$)'
  cited: fn:bibtexNames(fn:bibtexField($(entry), "author")) if not $(hasContributors)
  namesNobody: not ($(hasContributors) or fn:present($(cited)))

shared:
  contributors:
    use: creators
    for: $(contributors.contributor)
    with:
      credit: $(credit-name.value)
      surname: fn:extract($(credit), '^([^,]+),')
      isGroup: fn:isOrganisation($(credit))
      fullName: fn:groupName($(credit)) if $(isGroup) else fn:personName($(credit))
      orcid: fn:orcid($(contributor-orcid.path) else $(contributor-orcid.uri))
    fields:
      part: fn:slug($(contributor-attributes.contributor-role))
    s: fn:part($(pub), $(role), fn:join(" ", [$(fullName), $(orcid)]) if $(byRole) else "$(rank)")

mappings:
  work:
    s: $(pub)
    po:
      a: $(kind)
      lift:id: $(key)
      lift:doi: $(doi)
      prov:wasDerivedFrom: $(pub)~iri
      lift:landingPage: fn:url($(url.value))
      lift:identifier: arxiv:$(mention)
      lift:owner: $(owner)
      lift:ownerName: $(ownerName)
      # A cut version would not replace the one from when the work was public.
      lift:creatorsCut: true if $(namesNobody) and $(ownerName) and not $(isHidden)
      lift:medium: fn:lookup("media", fn:slug($(type)))
      dblp:title: fn:title($(heading), fn:head($(title.subtitle.value)))
        if fn:slug($(title.subtitle.value)) != fn:slug($(venue)) else $(heading)
      schema:genre: fn:lookup("genres", fn:slug($(type)))
      dblp:yearOfPublication: fn:year($(when))~xsd:gYear
      dblp:monthOfPublication: fn:month($(when))~xsd:gMonth if $(isArticle)
      dblp:pagination: fn:pages(fn:bibtexField($(entry), "pages"))
      lift:retracted: true if fn:isRetractedTitle($(heading))

      # "journal-title" holds whatever the work appeared in or came from.
      lift:container: $(venue) if $(isArticle) or $(isPart) or $(kind) == lift:WebPage
      lift:repository: $(venue) if $(kind) in [dblp:Informal, dblp:Data] or not $(kind)
      lift:publisher: (fn:label(fn:bibtexField($(entry), "publisher")
          else fn:bibtexField($(entry), "institution")) else $(venue) if not $(isPart))
        if $(isPart) or $(kind) in [dblp:Book, lift:Proceedings, lift:Report]
      schema:bookEdition: fn:label(fn:bibtexField($(entry), "edition"))
      schema:reportNumber: fn:label(fn:bibtexField($(entry), "number")) if $(kind) == lift:Report
      dblp:thesisAcceptedBySchool: (fn:label(fn:bibtexField($(entry), "school")) else $(venue))
        if $(kind) == lift:Thesis
      lift:volume: fn:first("abs/$(arxivId)", fn:label(fn:bibtexField($(entry), "volume")))
      lift:issue: fn:label(fn:bibtexField($(entry), "number")) if $(isArticle)

  identifiers:
    for: $(external-ids.external-id)
    with:
      scheme: fn:lowerCase($(external-id-type))
      code: $(external-id-value)
      isOwn: fn:lowerCase($(external-id-relationship)) == "self"
      # Another version: a preprint's paper, a paper's preprint, or the concept of a dataset.
      isVersion: fn:slug($(external-id-relationship)) == "version-of"
      version: fn:otherThan(fn:doi($(code)), $(doi)) if $(isVersion) and $(scheme) == "doi"
      onServer: fn:byDoi("repositories", $(version))
    s: $(pub)
    po:
      lift:identifier:
        - fn:identifiersIn("PMID:$(code)") if $(isOwn) and $(scheme) == "pmid"
        - fn:identifiersIn("PMCID:$(code)") if $(isOwn) and $(scheme) == "pmc"
        - fn:concat("arxiv:", fn:arxiv($(code))) if $(isVersion) and $(scheme) == "arxiv"
      lift:preprintOf: $(version) if $(kind) == dblp:Informal and not $(onServer)
      lift:hasPreprint: $(version) if ($(isArticle) or $(isPart)) and $(onServer)
      lift:versionOf: $(version) if $(kind) == dblp:Data
      lift:issn: fn:issn($(code)) if $(scheme) == "issn"
      lift:isbn: fn:isbn($(code)) if $(scheme) == "isbn"

  # Other roles, such as CRediT's, say what an author did.
  authors:
    use: contributors
    condition: $(part) not in ["editor", "chair-or-translator", "assignee"]
  editors:
    use: contributors
    condition: $(part) == "editor"
    with: {role: editor, relation: lift:editorOf}
  citedAuthors:
    use: creators
    for: $(cited)
    with:
      isGroup: fn:isOrganisation($($))
      fullName: fn:groupName($($)) if $(isGroup) else fn:personName($($))
  soleOwner:
    s: fn:part($(pub), "owner")
    condition: $(namesNobody) and $(ownerName)
    po:
      lift:authorOf: $(pub)~iri if not $(isEdited)
      lift:editorOf: $(pub)~iri if $(isEdited)
      lift:name: $(ownerName)

  extras:
    extras: true
    s: $(pub)
    po:
      schema:abstract: fn:abstract(fn:head($(short-description)))
      schema:inLanguage: fn:language(fn:head($(language-code)))
