version: 1
corrections:
  - work: https://doi.org/10.5555/FERN
    set:
      title: Ferns, Corrected
      year: 2019
      month: 4
      volume: "77"
      issue: "7"
      issn: 2049-3630
      note: [A note]
    remove: {cites: 10.5555/elsewhere}
    why: as printed

  - work: 10.5555/moss
    set: {venue: MOSS, yearOfEvent: 2018, dblp:pagination: 5-6, cites: [10.5555/spore]}

  - work: 10.5555/spore
    set: {type: Thesis, school: Example University, authors: [Eve Example]}
    remove: [pages]

  - work: 10.5555/untitled
    set:
      title: Once Untitled
      type: Book
      publisher: Example Press
      series: Fern Studies
      isbn: 978-0-00-000001-9

  - work: 10.5555/figure
    set: {type: Editorship, editors: [Fay Example]}

  - work: openalex:W2
    set: {container: Mycology, retracted: true}

  - work: 10.5555/weed
    drop: true

  - work: 10.5555/fern
    creator: 2
    set: {name: Benedict Example, orcid: 0000-0002-1694-233X, affiliation: Example Institute}

  - work: 10.5555/fern
    creator: 3
    drop: true

  - work: 10.5555/moss
    creator: 1
    remove: [orcid, id]

  - work: 10.5555/moss
    creator: 2
    set: {id: "openalex:A9"}

  - same: [0000-0002-1825-0097, "openalex:A2", Ada B. Example]

  - same: ["https://dblp.org/pid/00/example", "https://example.org/biblift/pid/openalex/A3"]
