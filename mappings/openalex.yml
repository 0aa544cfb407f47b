# OpenAlex works, from the API and the snapshot, in the forms of all three eras:
#   to 2023   host_venue, and Crossref's names in type
#   to 2025   primary_location, and Crossref's type in type_crossref
#   since     primary_location with raw_type and raw_source_name
# The syntax is in docs/mappings.md, the functions in docs/functions.md, and the meaning of each
# lift: term in ontology/core.ttl.

biblift:
  source: openalex
  recognise:
    - {match: {id: '^https?://openalex\.org/[Ww]\d'}, priority: 3}
    - {match: {ids.openalex: '^https?://openalex\.org/[Ww]\d'}, priority: 3}
    # Answers to select= without the id, and records that have lost it.
    - {has: [authorships], priority: -1}
    - {has: [publication_year], priority: -1}
    - {match: {doi: '^https://doi\.org/'}, has: [title], priority: -1}
    - {match: {doi: '^https://doi\.org/'}, has: [display_name], priority: -1}
  envelopes: [results]
  version: $(updated_date)
  type: fn:if($(is_paratext), "paratext", $(type))
  skip: [paratext, journal, journal-volume, journal-issue, book-series, proceedings-series,
         report-series, standard-series, component, report-component, supplementary-materials,
         grant, peer-review]
  diagnose:
    - {match: {id: 'openalex\.org/A\d'}, say: "an OpenAlex author, not a work"}
    - {match: {id: 'openalex\.org/[SV]\d'}, say: "an OpenAlex source, not a work"}
    - {match: {id: 'openalex\.org/I\d'}, say: "an OpenAlex institution, not a work"}
    - {match: {id: 'openalex\.org/[CT]\d'}, say: "an OpenAlex topic or concept, not a work"}
    - {match: {id: 'openalex\.org/P\d'}, say: "an OpenAlex publisher, not a work"}
    - {match: {id: 'openalex\.org/F\d'}, say: "an OpenAlex funder, not a work"}
    - {match: {id: 'openalex\.org/'}, say: "an OpenAlex entity, not a work"}
    - match: {error: ., message: .}
      say: "an API error: $(error) ($(message))"
    - {match: {"entries[0].url": ^s3://openalex/}, say: "the manifest of an OpenAlex snapshot"}
    - {match: {"files[0].url": ^s3://openalex/}, say: "the manifest of an OpenAlex snapshot"}
  include: [tables.yml]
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
      report: dblp:Informal
    # A type that is not here is Informal, unless another source knows better.
    openalexKinds:
      article: dblp:Article
      journal-article: dblp:Article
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
      proceedings-article: dblp:Inproceedings
      proceedings: lift:Proceedings
      book: dblp:Book
      book-set: dblp:Book
      edited-book: dblp:Book
      monograph: dblp:Book
      reference-book: dblp:Book
      book-chapter: dblp:Incollection
      book-part: dblp:Incollection
      book-section: dblp:Incollection
      book-track: dblp:Incollection
      reference-entry: dblp:Reference
      dissertation: lift:Thesis
      dataset: dblp:Data
      database: dblp:Data
      software: dblp:Data
      posted-content: dblp:Informal
      preprint: dblp:Informal
      report: dblp:Informal
      standard: dblp:Informal

sources:
  work:
    fields:
      key: >-
        fn:first(fn:extract($(id), '(?i)openalex\.org/W([0-9]+)$'),
                 fn:extract($(ids.openalex), '(?i)openalex\.org/W([0-9]+)$'))
      page: fn:first($(primary_location.landing_page_url), $(host_venue.url))
      ownDoi: fn:doi(fn:first($($.doi), $(ids.doi)))
      # Only a work that has no other DOI counts as an arXiv preprint.
      arxivId: fn:arxiv(fn:first($(ownDoi), $(page)))
      doi: fn:first($(ownDoi), fn:concat("10.48550/arxiv.", $(arxivId)))
      pub: >-
        fn:first("https://openalex.org/W$(key)",
                 fn:iri("https://api.openalex.org/works/doi:", fn:first($(doi), "unknown")))

      heading: fn:head(fn:first(fn:title($(title)), fn:title($(display_name))))
      when: fn:date($(publication_date))
      stated: fn:first(fn:year(fn:head($(publication_year))), fn:year($(when)))

      # The host is the source that OpenAlex matched; printed is the name in the record itself.
      hostType: fn:first($(primary_location.source.type), $(host_venue.type))
      host: fn:label(fn:first($(primary_location.source.display_name), $(host_venue.display_name)))
      venue: >-
        fn:if(fn:not(fn:or(fn:equal($(hostType), "repository", "ebook platform"),
                           fn:equal($(host), "Deleted Journal"),
                           fn:matches($(host), ' eBooks$'))),
              $(host))
      printed: >-
        fn:if(fn:not(fn:or(fn:startsWith($(primary_location.raw_source_name), "http"),
                           fn:and(fn:not($(venue)),
                                  fn:equal($(primary_location.raw_source_name), $(host))))),
              fn:label($(primary_location.raw_source_name)))

      rawType: >-
        fn:lowerCase(fn:first($(primary_location.raw_type), $(primary_location.source.raw_type),
                              $(type_crossref)))
      registered: >-
        fn:first(fn:if($(arxivId), dblp:Informal),
                 fn:if(fn:equal($(type), "conference-paper"), dblp:Inproceedings),
                 fn:lookup("openalexRegisteredKinds", $(rawType)),
                 fn:lookup("openalexKinds", $(type)))

      # Conference papers also come as articles, as chapters and, of old, as "proceedings".
      kind: >-
        fn:if(fn:or(fn:and(fn:equal($(registered), dblp:Article),
                           fn:or(fn:equal($(hostType), "conference"),
                                 fn:and(fn:not(fn:or($(venue), $(rawType))),
                                        fn:isProceedings($(printed))))),
                    fn:and(fn:equal($(registered), lift:Proceedings),
                           fn:not(fn:isProceedings($(heading), $(venue))))),
              dblp:Inproceedings, $(registered))
      inVolume: fn:equal($(kind), dblp:Inproceedings, dblp:Incollection, dblp:Reference)

      series: >-
        fn:if(fn:or($(inVolume), fn:equal($(kind), dblp:Book, lift:Proceedings)),
              fn:first(fn:if(fn:or(fn:equal($(hostType), "book series"),
                                   fn:and(fn:equal($(kind), dblp:Book), $(host_venue.issn_l))),
                             $(venue)),
                       fn:seriesTitle(fn:first($(venue), $(printed)))))

      # IEEE registered its older proceedings years later, and OpenAlex dates them by that. Their
      # DOIs have the right year.
      inDoi: >-
        fn:if(fn:equal($(kind), dblp:Inproceedings),
              fn:extract($(doi), '^10\.1109/[^.]+\.(19[0-9]{2}|200[0-5])\.'))
      year: fn:if($(stated), fn:first($(inDoi), $(stated)))

      authorship:
        iterator: $(authorships)
        fields:
          fullName: fn:personName(fn:first($(raw_author_name), $(author.display_name)))
          authorKey: fn:lastSegment($(author.id))
          # These two ids stand for every author whom OpenAlex could not tell.
          isNobody: fn:equal($(authorKey), "A9999999999", "A5317838346")
          institution:
            iterator: $(institutions)
            fields:
              ancestor:
                iterator: $(lineage)
          address:
            iterator: >-
              fn:if(fn:not($(institutions[0].display_name)),
                    fn:first($(raw_affiliation_strings[*]), $(raw_affiliation_string)))
      topic:
        iterator: $(topics)
      funder:
        iterator: $(funders)
        fields:
          iri: fn:funder($(display_name), $(ror))
      grantor:
        iterator: >-
          fn:if(fn:not($(funders[0].display_name)),
                fn:label(fn:first($(grants[*].funder_display_name), $(awards[*].funder_display_name))))

mappings:
  work:
    sources: work
    s: $(pub)
    po:
      - [a, $(kind)]
      - p: lift:id
        o: fn:first("W$(key)", $(doi))
      - [lift:doi, $(doi)]
      - [lift:alias, "https://openalex.org/W$(key)"]
      - [prov:wasDerivedFrom, $(pub)~iri]
      - p: lift:landingPage
        o: fn:url($(page))
        condition: fn:not($(doi))
      - p: lift:identifier
        o:
          - "openalex:W$(key)"
          - fn:concat("arxiv:", fn:first($(arxivId), fn:arxivIn($(locations[*].landing_page_url))))
          - fn:concat("pmid:", fn:extract($(ids.pmid), '([0-9]{1,12})/?$'))
          - fn:concat("pmcid:PMC", fn:extract($(ids.pmcid), '([0-9]{1,12})/?$'))

      - [dblp:title, $(heading)]
      - [dblp:yearOfPublication, $(year), xsd:gYear]
      - p: dblp:pagination
        o: fn:pages(fn:head($(biblio.first_page)), fn:head($(biblio.last_page)))

      - p: lift:cites
        o: fn:wellFormed($(referenced_works[*]), 'https://openalex\.org/W[0-9]+')
      - p: lift:retracted
        o: "true"
        condition: fn:or($(is_retracted), fn:isRetractedTitle($(heading)))
      # A list answer has at most 100 authors, and does not always say so.
      - p: lift:creatorsCut
        o: "true"
        condition: >-
          fn:or($(is_authors_truncated),
                fn:and(fn:equal($(authorships[99].author_position), "middle"),
                       fn:not($(authorships[100].author_position))))

      # Where it appeared
      - [lift:series, $(series)]
      - p: lift:volume
        o: fn:first("abs/$(arxivId)", fn:label($(biblio.volume)))
      - p: lift:issn
        o: >-
          fn:issn(fn:all($(primary_location.source.issn_l), $(primary_location.source.issn[*]),
                         $(host_venue.issn_l), $(host_venue.issn[*])))
        condition: >-
          fn:and($(venue), fn:not($(arxivId)),
                 fn:or($(series), fn:not(fn:equal($(kind), dblp:Book, lift:Thesis))))

  article:
    sources: work
    s: $(pub)
    condition: fn:equal($(kind), dblp:Article)
    po:
      # Repositories put a whole citation where the journal's name belongs.
      - p: lift:container
        o: fn:first($(venue), fn:if(fn:not(fn:matches($(printed), '[0-9]')), $(printed)))
      - p: lift:repository
        o: fn:replace($(host), ' \([^()]*\)$')
        condition: fn:not($(venue))
      - [lift:issue, fn:label($(biblio.issue))]
      # The first of January stands for an unknown day.
      - p: dblp:monthOfPublication
        o: {value: fn:month($(when)), datatype: xsd:gMonth}
        condition: >-
          fn:and(fn:startsWith($(when), $(year)),
                 fn:not(fn:startsWith($(publication_date), "$(year)-01-01")))

  partOfVolume:
    sources: work
    s: $(pub)
    condition: $(inVolume)
    po:
      # OpenAlex names all years of a conference after one of them.
      - p: lift:container
        o: >-
          fn:first(
            fn:if(fn:not(fn:equal(fn:lowerCase($(printed)), fn:lowerCase($(series)))), $(printed)),
            fn:if(fn:not($(series)),
                  fn:if(fn:equal(fn:year($(venue)), $(year)), $(venue),
                        fn:label(fn:replace($(venue), '\b(19|20)[0-9]{2}\b|\b[0-9]+(st|nd|rd|th)\b')))))

  volume:
    sources: work
    s: $(pub)
    po:
      - p: lift:degree
        o: $(rawType)
        condition: fn:equal($(kind), lift:Thesis)
      - p: lift:publisher
        o: >-
          fn:label(fn:first(
            fn:if(fn:not(fn:equal($(hostType), "repository")),
                  $(primary_location.source.host_organization_name)),
            $(host_venue.publisher)))
      - p: dblp:thesisAcceptedBySchool
        o: fn:head(fn:label($(authorships[0].institutions[0].display_name)))
        condition: fn:equal($(kind), lift:Thesis)

  deposit:
    sources: work
    s: $(pub)
    condition: fn:or(fn:equal($(kind), dblp:Informal, dblp:Data), fn:not($(kind)))
    po:
      # OpenAlex adds the repository's owner in brackets.
      - p: lift:repository
        o: >-
          fn:first(fn:byDoi("repositories", $(doi)),
                   fn:if(fn:not($(venue)), fn:replace($(host), ' \([^()]*\)$')))
      - [lift:container, $(venue)]

  authors:
    sources: work
    s: fn:part($(pub), "author", $(authorship.#))
    condition: fn:present($(authorship.fullName))
    po:
      - [lift:authorOf, $(pub)~iri]
      - [lift:position, $(authorship.#)]
      - [lift:name, $(authorship.fullName)]
      - p: schema:familyName
        o: fn:familyName($(authorship.fullName), fn:extract($(authorship.raw_author_name), '^([^,]+),'))
      - p: lift:group
        o: "true"
        condition: fn:isOrganisation($(authorship.fullName))
      - p: lift:orcid
        o: >-
          fn:first(fn:orcid($(authorship.raw_orcid)),
                   fn:if(fn:not($(authorship.isNobody)), fn:orcid($(authorship.author.orcid))))
      - p: lift:authorId
        o: $(authorship.authorKey)
        condition: fn:not($(authorship.isNobody))

  institutions:
    sources: work
    s: fn:part($(pub), "author", $(authorship.#), $(authorship.institution.#))
    condition: fn:present($(authorship.fullName))
    po:
      - p: lift:affiliationOf
        o: fn:part($(pub), "author", $(authorship.#))~iri
      - [lift:name, fn:label($(authorship.institution.display_name))]
      - [lift:ror, fn:ror($(authorship.institution.ror))]
      - [lift:country, $(authorship.institution.country_code)]

  # The affiliation as it was printed, where OpenAlex found no institution in it.
  addresses:
    sources: work
    s: fn:part($(pub), "author", $(authorship.#), "address", $(authorship.address.#))
    condition: fn:present($(authorship.fullName))
    po:
      - p: lift:affiliationOf
        o: fn:part($(pub), "author", $(authorship.#))~iri
      - [lift:name, fn:label($(authorship.address))]
      - p: lift:country
        o: $(authorship.countries[0])
        condition: fn:not($(authorship.countries[1]))

  # The rest applies only under --extras.

  extras:
    extras: true
    sources: work
    s: $(pub)
    po:
      - p: schema:abstract
        o: >-
          fn:abstract(fn:first(fn:fromInvertedIndex($(abstract_inverted_index)),
                               fn:fromInvertedIndex($(abstract_inverted_index_v3))))
      - [schema:inLanguage, fn:language(fn:head($(language)))]
      - p: schema:keywords
        o: fn:label(fn:first($(keywords[*].display_name), $(keywords[*].keyword)))
      - p: schema:about
        o: fn:url($(topic.id))~iri
        condition: fn:label($(topic.display_name))
      - p: dct:license
        o: >-
          fn:iri("https://openalex.org/licenses/",
                 fn:first($(primary_location.license), $(host_venue.license),
                          $(best_oa_location.license)))~iri
      - [schema:url, fn:url(fn:head($(open_access.oa_url)))~iri]
      - p: schema:isAccessibleForFree
        o: {value: "fn:extract(fn:head($(open_access.is_oa)), '^(?:true|false)$')", datatype: xsd:boolean}
      - [schema:conditionsOfAccess, fn:label(fn:head($(open_access.oa_status)))]
      - [schema:funder, $(funder.iri)~iri]
      - [schema:funder, fn:funder($(grantor))~iri]
      - p: schema:interactionStatistic
        o: fn:part($(pub), "citations")~iri
        condition: fn:count($(cited_by_count))

  topics:
    extras: true
    sources: work
    s: fn:url($(topic.id))
    condition: fn:label($(topic.display_name))
    po:
      - [a, schema:DefinedTerm]
      - [schema:name, fn:label($(topic.display_name))]

  funders:
    extras: true
    sources: work
    s: $(funder.iri)
    po:
      - [a, schema:Organization]
      - [schema:name, fn:label($(funder.display_name))]

  grantors:
    extras: true
    sources: work
    s: fn:funder($(grantor))
    po:
      - [a, schema:Organization]
      - [schema:name, $(grantor)]

  correspondingAuthors:
    extras: true
    sources: work
    s: fn:part($(pub), "author", $(authorship.#))
    condition: fn:and($(authorship.is_corresponding), fn:present($(authorship.fullName)))
    po:
      - [schema:roleName, corresponding author]

  # The lineage has the institution itself and all above it, by OpenAlex's ids.
  parents:
    extras: true
    sources: work
    s: fn:part($(pub), "author", $(authorship.#), $(authorship.institution.#))
    condition: fn:present($(authorship.fullName))
    po:
      - [lift:alias, $(authorship.institution.id)]
      - p: lift:parent
        o: $(authorship.institution.ancestor)
        condition: >-
          fn:not(fn:equal($(authorship.institution.ancestor), $(authorship.institution.id)))

  citations:
    extras: true
    sources: work
    s: fn:part($(pub), "citations")
    condition: fn:count($(cited_by_count))
    po:
      - [a, schema:InteractionCounter]
      - [schema:name, citations]
      - [schema:userInteractionCount, fn:head(fn:count($(cited_by_count))), xsd:integer]
