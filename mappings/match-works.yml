version: 1
match:
  # Records of one work. A field that either record lacks adds nothing.
  # `python -m benchmarks.fit.works` fits the weights of works and preprints.
  works:
    same: 0
    doubt: -3
    weights:
      any pair: -7
      same title: 1
      alike titles: 6
      one title extends the other: 4
      shared title words: 2
      short title: -2
      recurring title: -3
      shared creators: 3
      further creators: -1
      no shared creator: -4
      same year: 1
      a year apart: -3
      years apart: -6
      same journal: 1
      other journal: -3
      same venue: 1
      other venue: -1
      same volume: 1
      other volume: -4
      other issue: -2
      same pages: 4
      other pages: -5
    limits:
      # In a larger block, a work is compared only with so many neighbours in the order of titles.
      block: 30
      neighbours: 4
      # Scores join no more records than this.
      cluster: 50
      # A pair must beat by so much any other that it rules out, as with a second DOI.
      lead: 1

  # A preprint and its published version.
  preprints:
    same: 0
    doubt: -2.5
    weights:
      any pair: -12
      same title: 2
      alike titles: 4
      shared title words: 5
      same name before a colon: 2
      short title: -2
      other numbers in the title: -2
      shared creators: 4
      many shared creators: 2
      same first creator: 2
      published earlier: -2
      published years later: -1
    limits:
      block: 60
      neighbours: 8
      # A further preprint of a work may score less than the best one by no more than this.
      lead: 5
