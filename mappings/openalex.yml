# OpenAlex works, from the API and the snapshot, in the forms of all three eras:
#   to 2023   host_venue, and Crossref's names in type
#   to 2025   primary_location, and Crossref's type in type_crossref
#   since     primary_location with raw_type and raw_source_name
# See docs/mappings.md for the syntax, and docs/terms.md for the lift: terms.
version: 2
biblift:
  source: openalex
  recognise:
    - match: {id: '^https?://openalex\.org/[Ww]\d'}
      evidence: &own [ids.openalex, "authorships[0].author", primary_location.is_oa,
                      primary_location.source, host_venue.display_name, open_access.is_oa,
                      "locations[0].is_oa", primary_topic.id, counts_by_year, created_date]
      priority: 3
    - {match: {ids.openalex: '^https?://openalex\.org/[Ww]\d'}, priority: 3}
    # Answers to select= without the id, and records that have lost it.
    - {has: [authorships], evidence: *own, priority: -1}
    - {has: [publication_year], evidence: *own, priority: -1}
    - {match: {doi: '^https://doi\.org/'}, has: [title], evidence: *own, priority: -1}
    - {match: {doi: '^https://doi\.org/'}, has: [display_name], evidence: *own, priority: -1}
  unused: [apc_list, apc_paid, authors_count, citation_normalized_percentile,
           cited_by_api_url, cited_by_percentile_year, concepts, concepts_count,
           corresponding_author_ids, corresponding_institution_ids, countries_distinct_count,
           datasets, fulltext_origin, fwci, has_content, has_fulltext, content_urls, indexed_in,
           institution_assertions, institutions, institutions_distinct_count, is_xpac,
           locations_count, mesh, ngrams_url, referenced_works_count, related_works,
           relevance_score, summary_stats, sustainable_development_goals, topics_count, versions]
  envelopes: [results]
  version: $(updated_date)
  type: ("paratext" if $(is_paratext))
    else ("deleted-doi" if $(title) starts with "10." and "CrossRef Listing of Deleted DOIs"
      in [$(primary_location.source.display_name), $(host_venue.display_name)]) else $(type)
  skip: [paratext, journal, journal-volume, journal-issue, book-series, proceedings-series,
         report-series, standard-series, component, report-component, supplementary-materials,
         grant, peer-review, deleted-doi]
  # The snapshot's works/deleted_ids.csv.gz.
  deleted: {id: work_id, date: deleted_date, prefix: "https://openalex.org/"}
  diagnose:
    - {match: {id: 'openalex\.org/A\d'}, say: "an OpenAlex author, not a work"}
    - {match: {id: 'openalex\.org/[SV]\d'}, say: "an OpenAlex source, not a work"}
    - {match: {id: 'openalex\.org/I\d'}, say: "an OpenAlex institution, not a work"}
    - {match: {id: 'openalex\.org/[CT]\d'}, say: "an OpenAlex topic or concept, not a work"}
    - {match: {id: 'openalex\.org/P\d'}, say: "an OpenAlex publisher, not a work"}
    - {match: {id: 'openalex\.org/F\d'}, say: "an OpenAlex funder, not a work"}
    - {match: {id: 'openalex\.org/(?![Ww]\d)'}, say: "an OpenAlex entity, not a work"}
    - match: {error: ., message: .}
      say: "an API error: $(error) ($(message))"
    - {match: {"entries[0].url": ^s3://openalex/}, say: "the manifest of an OpenAlex snapshot"}
    - {match: {"files[0].url": ^s3://openalex/}, say: "the manifest of an OpenAlex snapshot"}
  include: [tables.yml, shared.yml]
  tables:
    # The type under which the publisher or the repository registered the work. It goes before
    # OpenAlex's own, which calls most conference papers articles and some of them preprints.
    openalexRegisteredKinds:
      journal-article: dblp:Article
      proceedings-article: dblp:Inproceedings
      conference paper: dblp:Inproceedings
      conferencepaper: dblp:Inproceedings
      info:eu-repo/semantics/conferenceobject: dblp:Inproceedings
      book-chapter: dblp:Incollection
      reference-entry: dblp:Reference
      dissertation: lift:Thesis
      info:eu-repo/semantics/doctoralthesis: lift:Thesis
      info:eu-repo/semantics/masterthesis: lift:Thesis
      posted-content: dblp:Informal
      report: lift:Report
    # OpenAlex's own types, beside those in crossrefKinds.
    openalexKinds:
      article: dblp:Article
      book-review: dblp:Article
      data-paper: dblp:Article
      editorial: dblp:Article
      erratum: dblp:Article
      letter: dblp:Article
      retraction: dblp:Article
      review: dblp:Article
      software-paper: dblp:Article
      conference-abstract: dblp:Inproceedings
      conference-paper: dblp:Inproceedings
      software: dblp:Data
      preprint: dblp:Informal

fields:
  key: fn:extract($(id), '(?i)openalex\.org/W([0-9]+)$')
    else fn:extract($(ids.openalex), '(?i)openalex\.org/W([0-9]+)$')
  page: $(primary_location.landing_page_url) else $(host_venue.url)
  ownDoi: fn:doi($($.doi) else $(ids.doi))
  hostType: $(primary_location.source.type) else $(host_venue.type)
  # An arXiv link makes a preprint only of a work without another DOI, a journal or a conference.
  arxivId: fn:arxiv($(ownDoi)
    else $(page) if $(hostType) not in ["journal", "conference"] or not $(key))
  doi: $(ownDoi) else "10.48550/arxiv.$(arxivId)"
  address: https://openalex.org/W$(key)
  pub: $(address) else fn:iri("https://api.openalex.org/works/doi:", $(doi) else "unknown")
  heading: fn:head(fn:title($(title)) else fn:title($(display_name)))

  # The host is the source that OpenAlex matched; printed is the name in the record itself.
  host: fn:label($(primary_location.source.display_name) else $(host_venue.display_name))
  venue: $(host) if not ($(hostType) in ["repository", "ebook platform"]
    or $(host) in ["Deleted Journal", "CrossRef Listing of Deleted DOIs"] or $(host) matches ' eBooks$')
  # OpenAlex adds a repository's owner in brackets.
  server: fn:replace($(host), ' \([^()]*\)$') if not $(venue)
  rawName: $(primary_location.raw_source_name)
  printed: fn:label($(rawName))
    if not ($(rawName) starts with "http" or not $(venue) and $(rawName) == $(host))

  rawType: fn:lowerCase($(primary_location.raw_type) else $(primary_location.source.raw_type)
    else $(type_crossref))
  registered:
    - {when: $(arxivId), then: dblp:Informal}
    - {when: $(type) == "conference-paper", then: dblp:Inproceedings}
    - else: fn:lookup("openalexRegisteredKinds", $(rawType))
        else fn:lookup("openalexKinds", $(type)) else fn:kind("crossrefKinds", $(type))
  # Conference papers also come as articles and, of old, as "proceedings".
  isPaper:
    - when: $(registered) == dblp:Article
      then: $(hostType) == "conference"
        or not ($(venue) or $(rawType)) and fn:isProceedings($(printed))
    - when: $(registered) == lift:Proceedings
      then: not fn:isProceedings($(heading), $(venue))
  kind: dblp:Inproceedings if $(isPaper) else $(registered)
  inVolume: $(kind) in [dblp:Inproceedings, dblp:Incollection, dblp:Reference]
  isSeries: $(hostType) == "book series" or $(kind) == dblp:Book and $(host_venue.issn_l)
  series: ($(venue) if $(isSeries) and $(venue) else fn:seriesTitle($(venue) else $(printed)))
    if $(inVolume) or $(kind) in [dblp:Book, lift:Proceedings]

  date: fn:date($(publication_date))
  stated: fn:year(fn:head($(publication_year))) else fn:year($(date))
  # OpenAlex dates IEEE's older proceedings by their late registration. The DOI has the year.
  year: (fn:extract($(doi), '^10\.1109/[^.]+\.(19[0-9]{2}|200[0-5])\.')
    if $(stated) and $(kind) == dblp:Inproceedings) else $(stated)

mappings:
  work:
    s: $(pub)
    po:
      a: $(kind)
      lift:id: fn:first("W$(key)", $(doi))
      lift:doi: $(doi)
      lift:alias: $(address)
      prov:wasDerivedFrom: $(pub)~iri
      lift:landingPage: fn:url($(page)) if not $(doi)
      lift:identifier:
        - openalex:W$(key)
        - fn:concat("arxiv:", $(arxivId) else fn:arxivIn($(locations[*].landing_page_url) else $(page)))
        - fn:concat("pmid:", fn:extract($(ids.pmid), '([0-9]{1,12})/?$'))
        - fn:concat("pmcid:PMC", fn:extract($(ids.pmcid), '([0-9]{1,12})/?$'))
      dblp:title: $(heading)
      schema:genre: fn:lookup("genres", $(type))
      dblp:yearOfPublication: $(year)~xsd:gYear
      dblp:pagination: fn:pages(fn:head($(biblio.first_page)), fn:head($(biblio.last_page)))
      lift:cites: fn:wellFormed($(referenced_works[*]), 'https://openalex\.org/W[0-9]+')
      lift:retracted: true if $(is_retracted) or fn:isRetractedTitle($(heading))
      # A list answer has at most 100 authors, and does not always say so.
      lift:creatorsCut: true if $(is_authors_truncated)
        or $(authorships[99].author_position) == "middle"
        and not $(authorships[100].author_position)
      lift:series: $(series)
      lift:volume: fn:first("abs/$(arxivId)", fn:label($(biblio.volume)))
      lift:issn: fn:issn([$(primary_location.source.issn_l), $(primary_location.source.issn[*]),
                          $(host_venue.issn_l), $(host_venue.issn[*])])
        if $(venue) and not $(arxivId) and ($(series) or $(kind) not in [dblp:Book, lift:Thesis])
      lift:publisher: fn:label(($(primary_location.source.host_organization_name)
        if $(hostType) != "repository") else $(host_venue.publisher))
    mappings:
      article:
        condition: $(kind) == dblp:Article
        po:
          # Repositories put a whole citation where the journal's name belongs.
          lift:container: $(venue) else $(printed) if not $(printed) matches '[0-9]'
          lift:repository: $(server)
          lift:issue: fn:label($(biblio.issue))
          # The first of January stands for an unknown day.
          dblp:monthOfPublication: fn:month($(date))~xsd:gMonth
            if $(date) starts with $(year) and not $(publication_date) starts with "$(year)-01-01"
      partOfVolume:
        condition: $(inVolume)
        po:
          lift:container:
            - when: $(printed) and fn:lowerCase($(printed)) != fn:lowerCase($(series))
              then: $(printed)
            # OpenAlex names all years of a conference after one of them.
            - when: not $(series)
              then: $(venue) if fn:year($(venue)) == $(year)
                else fn:label(fn:replace($(venue), '\b(19|20)[0-9]{2}\b|\b[0-9]+(st|nd|rd|th)\b'))
      thesis:
        condition: $(kind) == lift:Thesis
        po:
          lift:degree: $(rawType)
          dblp:thesisAcceptedBySchool:
            fn:head(fn:label($(authorships[0].institutions[0].display_name)))
      deposit:
        condition: $(kind) in [dblp:Informal, dblp:Data, lift:Report] or not $(kind)
        po:
          lift:repository: fn:byDoi("repositories", $(doi)) else $(server)
          lift:container: $(venue)

  authors:
    use: creators
    for: $(authorships)
    with:
      fullName: fn:personName($(raw_author_name) else $(author.display_name))
      surname: fn:extract($(raw_author_name), '^([^,]+),')
      isGroup: fn:isOrganisation($(fullName))
      authorKey: fn:lastSegment(fn:cleanText($(author.id)))
      # These two ids stand for every author whom OpenAlex could not tell.
      isKnown: $(authorKey) not in ["A9999999999", "A5317838346"]
      authorId: $(authorKey) if $(isKnown)
      orcid: fn:orcid($(raw_orcid)) else fn:orcid($(author.orcid)) if $(isKnown)
      soleCountry: $(countries[0]) if not $(countries[1])
    mappings:
      corresponding:
        {extras: true, po: {schema:roleName: '"corresponding author" if $(is_corresponding)'}}
      institutions:
        use: affiliations
        for: $(institutions)
        with: {label: fn:label($(display_name)), rorId: fn:ror($(ror))}
        po: {lift:country: $(country_code)}
        mappings:
          # The lineage has the institution itself and all above it, by OpenAlex's ids.
          parents:
            po:
              lift:alias: fn:url($(id))
              lift:parent: fn:url(fn:without($(lineage[*]), $(id)))
      # The affiliation as it was printed, where OpenAlex found no institution in it.
      addresses:
        use: affiliations
        for: ($(raw_affiliation_strings[*]) else $(raw_affiliation_string))
          if not $(institutions[0].display_name)
        s: fn:part($(pub), $(role), $(rank), "address", $(#))
        with: {label: fn:label($($))}
        po: {lift:country: $(soleCountry)}

  extras:
    extras: true
    s: $(pub)
    po:
      schema:abstract: fn:abstract(fn:fromInvertedIndex($(abstract_inverted_index))
        else fn:fromInvertedIndex($(abstract_inverted_index_v3)))
      schema:inLanguage: fn:language(fn:head($(language)))
      schema:keywords: fn:label($(keywords[*].display_name) else $(keywords[*].keyword))
      schema:about: fn:url($(topics[?@.display_name].id))~iri
      dct:license: fn:iri("https://openalex.org/licenses/", $(primary_location.license)
        else $(host_venue.license) else $(best_oa_location.license))~iri
      schema:url: fn:url(fn:head($(open_access.oa_url)))~iri
      schema:isAccessibleForFree:
        fn:extract(fn:head($(open_access.is_oa)), '^(?:true|false)$')~xsd:boolean
      schema:conditionsOfAccess: fn:label(fn:head($(open_access.oa_status)))
  topics:
    extras: true
    for: $(topics)
    condition: fn:label($(display_name))
    s: fn:url($(id))
    po: {a: schema:DefinedTerm, schema:name: fn:label($(display_name))}
  funders: {use: funders, for: $(funders), with: {funderName: $(display_name), funderId: $(ror)}}
  grantors:
    use: funders
    for: fn:label($(grants[*].funder_display_name) else $(awards[*].funder_display_name))
      if not $(funders[0].display_name)
    with: {funderName: $($)}
  citations: {use: citationCount, with: {count: $(cited_by_count)}}
