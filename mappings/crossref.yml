# Crossref works, from the REST API and the public data file.
# See docs/mappings.md for the syntax, and docs/terms.md for the lift: terms.
version: 2
biblift:
  source: crossref
  recognise:
    - {has: [DOI], lists: [title], priority: 2}
    - has: [DOI]
      match:
        type: "^(journal|proceedings|book-|posted-|reference-|edited-|report-|peer-|monograph\
          |dissertation|component|grant|database|other)"
      evidence: &own [issued.date-parts, published.date-parts, created.date-time, indexed.date-time,
                      "author[0].family", is-referenced-by-count, references-count, member]
      priority: 2
    - {has: [DOI, indexed], lacks: [title], priority: 2}
    # Answers to select=, and records that have lost their DOI.
    - {has: [DOI], lacks: [agency], evidence: *own, priority: -1}
    - {match: {source: ^Crossref$}, evidence: *own, priority: -1}
  envelopes: [message.items, message, items]
  version: $(indexed.date-time)
  type: fn:if($(container-title[0]) == "CrossRef Listing of Deleted DOIs", "deleted-doi", $(type))
  skip: [journal, journal-volume, journal-issue, book-series, proceedings-series, report-series,
         standard-series, component, report-component, grant, peer-review, deleted-doi]
  diagnose:
    - match: {status: ^failed$}
      has: [message-type]
      lists: [message]
      say: "a Crossref error: $(message[0].message)"
    - match: {status: ^error$}
      has: [message-type, message.description]
      say: "a Crossref error: $(message.description)"
    - match: {status: ^(error|failed)$}
      has: [message-type]
      say: "a Crossref error ($(message-type))"
    - match: {status: ^ok$, message-type: '^(?!work(-list)?$)'}
      say: "a Crossref $(message-type) answer, not a work"
    - has: [primary-name, prefixes]
      say: "a Crossref member, not a work"
  include: [tables.yml, shared.yml]

fields:
  # What stands in for a deleted DOI is no version of the record that it once had.
  isPlaceholder: $(container-title[0]) == "CrossRef Listing of Deleted DOIs"
  registeredDoi: fn:doi($(DOI))
  doi: $(registeredDoi) if not $(isPlaceholder)
  # A record without a usable DOI is mapped too, so that its rejection can name its title.
  pub: fn:iri("https://api.crossref.org/works/", $(doi) else "unknown")
  heading: fn:title(fn:head($(title[*])), $(subtitle[0]))
    else fn:title(fn:head($(original-title[*])))
  # The print date comes first, and the issue's if the issue came out in a later year.
  date: fn:laterYear(fn:date($(published-print.date-parts)),
                     fn:date($(journal-issue.published-print.date-parts)))
    else fn:date($(issued.date-parts)) else fn:date($(published.date-parts))
    else fn:date($(published-online.date-parts))
    else fn:date($(posted.date-parts)) else fn:date($(approved.date-parts))

  registered: fn:kind("crossrefKinds", $(type))
  isArticle: $(registered) == dblp:Article
  isVolume: $(registered) in [dblp:Book, lift:Proceedings, lift:Thesis]
  isDeposit: $(type) in ["posted-content", "dataset", "database"]
  conference: fn:label($(event.name) else fn:head($(assertion[?@.name == 'conference_name'].value)))
    if not $(isArticle)
  # Many conference papers are registered as chapters.
  kind: dblp:Inproceedings if $(type) == "book-chapter" and $(conference) else $(registered)

  # A part of a book has the titles of the book and of its series, in either order.
  series: fn:label($(container-title[0])) if $(isVolume) or $(kind) == lift:Report
    else fn:seriesTitle(fn:label($(container-title[*]))) if not $(isArticle)
  container: fn:otherThan(fn:label($(container-title[*])), $(series)) if not $(isVolume)
  # The school of a thesis, the body that issued a report, or the server of a preprint.
  holder: fn:label($(institution[0].name) else $(institution.name) else $(publisher))
    if $(isDeposit) or $(kind) in [lift:Thesis, lift:Report]

mappings:
  work:
    s: $(pub)
    po:
      a: $(kind)
      lift:id: $(doi) else "deleted/$(registeredDoi)"
      lift:doi: $(doi)
      prov:wasDerivedFrom: $(pub)~iri
      lift:identifier:
        fn:concat("arxiv:", fn:arxiv($(relation.has-preprint[?@['id-type'] == 'arxiv'].id)))
      dblp:title: $(heading)
      dblp:yearOfPublication: fn:year($(date))~xsd:gYear
      dblp:monthOfPublication: fn:month($(date))~xsd:gMonth if $(isArticle)
      dblp:pagination:
        fn:articlePages(fn:pages(fn:head($(page))), fn:label(fn:head($(article-number))))
      lift:retracted: true if fn:isRetractedTitle($(heading))
      # The container of an Informal work counts as a journal, which a book is not.
      lift:container: $(container) if $(kind) or not $(ISBN[0])
      lift:containerShort: fn:label($(short-container-title[0])) if $(isArticle)
      lift:series: $(series)
      lift:volume: fn:label($(volume))
      lift:issue: fn:label($(issue))
      lift:issn: fn:issns($(ISSN[*]))
      lift:isbn: fn:isbns($(ISBN[*]))
      lift:publisher: $(holder) if $(kind) == lift:Report else fn:label($(publisher))
      # Publishers fill in 0 or 1 for a book that has had no other edition.
      schema:bookEdition: fn:label(fn:head($(edition-number))) if $(edition-number) not in ["0", "1"]
      lift:repository: (fn:byDoi("repositories", $(doi)) else $(container) else $(holder))
        if $(isDeposit)
    mappings:
      conference:
        condition: $(kind) in [dblp:Inproceedings, lift:Proceedings, dblp:Incollection]
        po:
          lift:event: $(conference)
          lift:containerShort: fn:label($(event.acronym)
            else fn:head($(assertion[?@.name == 'conference_acronym'].value)))
          dblp:yearOfEvent: fn:year($(event.start.date-parts[0][0])
              else fn:head($(assertion[?@.name == 'conference_year'].value)))~xsd:gYear
            if $(kind) == dblp:Inproceedings
      thesis:
        condition: $(kind) == lift:Thesis
        po:
          dblp:thesisAcceptedBySchool: $(holder)
          lift:degree: fn:label($(degree[*]))
      # The versions of a preprint name each other in this way too, but have no concept.
      versions:
        condition: $(kind) == dblp:Data
        po:
          lift:versionOf: fn:citedDois($(relation.is-version-of[?@['id-type'] == 'doi'].id))
          lift:hasVersion: fn:citedDois($(relation.has-version[?@['id-type'] == 'doi'].id))
  links: {use: crossrefLinks}

  # Creators and affiliations are objects; $($) takes one that is only a name.
  authors:
    use: creators
    for: $(author)
    with:
      fullName: (fn:groupName($(name)) if not $(family))
        else fn:personName($(given), $(family) else $($), $(suffix))
      surname: $(family)
      isGroup: $(name) if not $(family) else fn:isOrganisation($(family)) if not $(given)
      orcid: fn:orcid($(ORCID))
    mappings:
      affiliations:
        use: affiliations
        for: $(affiliation)
        with:
          label: fn:label($(name) else $($))
          rorId: fn:ror($(id[*].id))
        po:
          lift:city: fn:label(fn:extract($(place[0]), '^([^,0-9]+), [^,]+$'))
  editors: {use: authors, for: $(editor), with: {role: editor, relation: lift:editorOf}}

  extras: {use: crossrefExtras, with: {terms: "$(subject[*])"}}
