# Hits from dblp's publication search API. Their titles and venues already follow dblp's
# conventions, so they are only cleaned.
# The syntax is in docs/mappings.md, the functions in docs/functions.md, and the meaning of each
# lift: term in ontology/core.ttl.

biblift:
  source: dblp
  recognise:
    - {has: [info.key]}
    - {has: [info.title]}
  envelopes: [result.hits.hit]
  diagnose:
    - {has: [info.author], say: "a dblp person, not a work"}
    - {has: [info.venue], say: "a dblp venue, not a work"}
    - {has: [result.hits], say: "a dblp search answer without hits"}
  include: [tables.yml]
  tables:
    dblpKinds:
      Journal Articles: dblp:Article
      Conference and Workshop Papers: dblp:Inproceedings
      Parts in Books or Collections: dblp:Incollection
      Books and Theses: dblp:Book
      Editorship: dblp:Editorship
      Reference Works: dblp:Reference
      Data and Artifacts: dblp:Data
      Informal Publications: dblp:Informal
      Informal and Other Publications: dblp:Informal
      Withdrawn Items: dblp:Withdrawn

sources:
  work:
    fields:
      key: fn:label($(info.key))
      pub: fn:iri("https://dblp.org/rec/", fn:first($(key), "unknown"))
      # A volume lists its conference, then its series.
      venue: fn:label($(info.venue[0]))
      arxivId: >-
        fn:if(fn:equal($(venue), "CoRR"), fn:first(fn:arxiv($(info.volume)), fn:arxiv($(info.ee[0]))))
      doi: fn:first(fn:doi($(info.doi)), fn:concat("10.48550/arxiv.", $(arxivId)))

      listed: fn:lookup("dblpKinds", $(info.type))
      kind: >-
        fn:first(
          fn:if(fn:and(fn:equal($(listed), dblp:Book), fn:startsWith($(key), "phd/")), lift:Thesis),
          fn:if(fn:and(fn:equal($(listed), dblp:Editorship), fn:startsWith($(key), "conf/")),
                lift:Proceedings),
          $(listed))
      isEdited: fn:equal($(listed), dblp:Editorship)
      atConference: fn:equal($(kind), dblp:Inproceedings, lift:Proceedings)

      creator:
        iterator: $(info.authors.author)
        fields:
          # dblp tells namesakes apart by a number after the name.
          fullName: fn:personName(fn:replace(fn:first($(text), $($)), ' [0-9]{4}$'))

mappings:
  work:
    sources: work
    s: $(pub)
    po:
      - [a, $(kind)]
      - p: lift:id
        o: fn:first($(key), $(doi))
      - [lift:doi, $(doi)]
      - [prov:wasDerivedFrom, $(pub)~iri]
      - p: lift:landingPage
        o: fn:url($(info.ee[0]))
      - p: lift:identifier
        o:
          - "dblp-record:$(key)"
          - fn:concat("arxiv:", fn:first($(arxivId), fn:arxivIn($(info.ee[*]))))
      - p: lift:dblpStream
        o: fn:extract($(key), '^(?!journals/corr/)((?:conf|journals)/[^/]+)/')
      - [dblp:title, fn:cleanText(fn:head($(info.title)))]
      - [dblp:yearOfPublication, fn:year(fn:head($(info.year))), xsd:gYear]
      - [dblp:pagination, fn:pages(fn:head($(info.pages)))]

      # Where it appeared
      - p: lift:containerShort
        o: $(venue)
        condition: fn:or($(atConference), fn:equal($(kind), dblp:Article))
      - p: lift:container
        o: $(venue)
        condition: fn:not(fn:or($(atConference), $(isEdited), fn:equal($(kind), dblp:Data)))
      - p: lift:repository
        o: $(venue)
        condition: fn:or(fn:equal($(venue), "CoRR"), fn:equal($(kind), dblp:Data))
      - p: lift:series
        o: >-
          fn:if(fn:equal($(kind), dblp:Book, dblp:Editorship), $(venue), fn:label($(info.venue[1])))
        condition: fn:not(fn:startsWith($(key), "journals/"))
      - [lift:volume, fn:label($(info.volume))]
      - [lift:issue, fn:label($(info.number))]
      - [lift:publisher, fn:label($(info.publisher))]

  # The editors of a volume are listed as its authors.
  creators:
    sources: work
    s: fn:part($(pub), "creator", $(creator.#))
    condition: fn:present($(creator.fullName))
    po:
      - p: lift:authorOf
        o: $(pub)~iri
        condition: fn:not($(isEdited))
      - p: lift:editorOf
        o: $(pub)~iri
        condition: $(isEdited)
      - [lift:position, $(creator.#)]
      - [lift:name, $(creator.fullName)]
      - [lift:authorId, fn:label($(creator.@pid))]
      - p: lift:group
        o: "true"
        condition: fn:isOrganisation($(creator.fullName))

  # This applies only under --extras.

  extras:
    extras: true
    sources: work
    s: $(pub)
    condition: fn:equal($(info.access), "open", "closed")
    po:
      - p: schema:isAccessibleForFree
        o: {value: 'fn:equal($(info.access), "open")', datatype: xsd:boolean}
      - p: schema:url
        o: fn:url($(info.ee[0]))~iri
        condition: fn:equal($(info.access), "open")
