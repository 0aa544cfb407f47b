# Hits from dblp's publication search API. Their titles and venues already follow dblp's
# conventions, so they are only cleaned.
# See docs/mappings.md for the syntax, and docs/terms.md for the lift: terms.
version: 2
biblift:
  source: dblp
  recognise:
    - {has: [info.key]}
    - {has: [info.title], evidence: [info.authors, info.venue, info.year]}
  envelopes: [result.hits.hit]
  diagnose:
    - {has: [info.author], say: "a dblp person, not a work"}
    - {has: [info.venue], say: "a dblp venue, not a work"}
    - {has: [result.hits], say: "a dblp search answer without hits"}
  include: [tables.yml, shared.yml]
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

fields:
  key: fn:label(fn:extract($(info.key), '^[^?]*'))
  pub: fn:iri("https://dblp.org/rec/", $(key) else "unknown")
  # A volume lists its conference, then its series.
  venue: fn:label($(info.venue[0]))
  arxivId: (fn:arxiv($(info.volume)) else fn:arxiv($(info.ee[0]))) if $(venue) == "CoRR"
  doi: fn:doi($(info.doi)) else "10.48550/arxiv.$(arxivId)"
  listed: fn:kind("dblpKinds", $(info.type))
  isEdited: $(listed) == dblp:Editorship
  kind:
    - {when: $(listed) == dblp:Book and $(key) starts with "phd/", then: lift:Thesis}
    - {when: $(listed) == dblp:Book and $(key) starts with "ms/", then: lift:MastersThesis}
    - {when: $(isEdited) and $(key) starts with "conf/", then: lift:Proceedings}
    - else: $(listed)
  atConference: $(kind) in [dblp:Inproceedings, lift:Proceedings]

mappings:
  work:
    s: $(pub)
    po:
      a: $(kind)
      lift:id: $(key) else $(doi)
      lift:doi: $(doi)
      prov:wasDerivedFrom: $(pub)~iri
      lift:landingPage: fn:url($(info.ee[0]))
      lift:identifier:
        - dblp-record:$(key)
        - fn:concat("arxiv:", $(arxivId) else fn:arxivIn($(info.ee[*])))
      lift:dblpStream: fn:extract($(key), '^(?!journals/corr/)((?:conf|journals)/[^/]+)/')
      dblp:title: fn:cleanText(fn:head($(info.title)))
      dblp:yearOfPublication: fn:year(fn:head($(info.year)))~xsd:gYear
      dblp:pagination: fn:pages(fn:head($(info.pages)))
      lift:containerShort: $(venue) if $(atConference) or $(kind) == dblp:Article
      lift:container: $(venue) if not ($(atConference) or $(isEdited) or $(kind) == dblp:Data)
      lift:repository: $(venue) if $(venue) == "CoRR" or $(kind) == dblp:Data
      lift:series: ($(venue) if $(kind) in [dblp:Book, dblp:Editorship]
        else fn:label($(info.venue[1]))) if not $(key) starts with "journals/"
      lift:volume: fn:label($(info.volume))
      lift:issue: fn:label($(info.number))
      lift:publisher: fn:label($(info.publisher))

  authors:
    use: creators
    for: $(info.authors.author)
    with:
      # dblp tells namesakes apart by a number after the name.
      fullName: fn:personName(fn:replace($(text) else $($), ' [0-9]{4}$'))
      authorId: fn:label($(@pid))
      isGroup: fn:isOrganisation($(fullName))
    # The editors of a volume are listed as its authors.
    po:
      $(relation): $(pub)~iri if not $(isEdited)
      lift:editorOf: $(pub)~iri if $(isEdited)

  extras:
    extras: true
    s: $(pub)
    condition: $(info.access) in ["open", "closed"]
    po:
      schema:isAccessibleForFree: ($(info.access) == "open")~xsd:boolean
      schema:url: fn:url($(info.ee[0]))~iri if $(info.access) == "open"
