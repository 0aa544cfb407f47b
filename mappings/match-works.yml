version: 1
match:
  # Records of one work. A field that either record lacks adds nothing.
  # `python -m benchmarks.fit.works` fits the weights of works and preprints.
  works:
    same: 0
    doubt: -3
    weights:
      any pair: -6.9
      same title: 2.2
      alike titles: 6.9
      one title extends the other: 4.1
      shared title words: 1.5
      replaced title words: -1.9
      short title: -3.2
      one is an abstract or a talk: -7.0
      recurring title: -4.5
      shared creators: 3.2
      further creators: -0.8
      no shared creator: -3.1
      same year: 0.7
      a year apart: -3.5
      years apart: -7.0
      same journal: -0.0
      other journal: -3.1
      same venue: 0.1
      other venue: -0.9
      same volume: 0.5
      other volume: -4.2
      other issue: -1.6
      other issue of a column: -4.6
      same pages: 1.9
      same range of pages: 3.2
      other pages: -4.9
    limits:
      # In a larger block, a work is compared only with so many neighbours in the order of titles.
      block: 30
      neighbours: 4
      # Scores join no more records than this.
      cluster: 50
      # A pair must beat by so much any other that it rules out, as with a second DOI.
      lead: 2

  # A preprint and its published version.
  preprints:
    same: 0
    doubt: -1.5
    weights:
      any pair: -12.1
      same title: 2.2
      alike titles: 4.1
      shared title words: 4.9
      same name before a colon: 2.1
      short title: -2.0
      one is an abstract or a talk: -3.0
      shared creators: 3.9
      many shared creators: 2.0
      same first creator: 2.2
      published earlier: -2.0
      published years later: -0.5
    limits:
      block: 60
      neighbours: 8
      # A further preprint of a work may score less than the best one by no more than this.
      lead: 5
