version: 1
match:
  # Two clusters of signatures whose names can be one person's; docs/people.md explains the features.
  # `python -m benchmarks.fit.people` fits the weights.
  people:
    same: 0.4
    doubt: -1
    limits:
      largest block: 24  # clusters that are compared pair by pair
      candidates: 8  # for each cluster of a larger block, in each round
      largest circle: 400  # co-authors that are kept of one name
      lead: 1  # over someone else, for a join with an identified person
      undecided: 0.2  # this close to "same", a lone signature stays in its name's bucket
    weights:
      any pair: -4.88
      rare name: 0.64
      nobody else has the name: 1.6
      others have the name: 0.56
      papers of the larger: 0.39
      papers of the smaller: -0.46
      hyphen or space: 1.5
      middle name: -0.48
      middle initial: 0.88
      initial: -1.72
      initials only: 1.5
      short form: -3.87
      one letter: -1.91
      order of names: -3.5
      part of the name: -2
      co-authors: 3.22
      share of co-authors: 3.48
      rare co-authors: 0.18
      co-authors with small circles: 3.43
      no shared co-author: 0.29
      co-authors' co-authors: 4.58
      title words: 5.21
      venues: 2.06
      affiliations: 6.04
      other affiliations: -1.31
      years apart: 0.13
      decades apart: -1.5
      self-citation: 6
      shared references: 1.5
      shared author id: 10
      two ids of one source: -1.5
