version: 1
match:
  # Two clusters of signatures whose names can be one person's; docs/people.md explains the features.
  # `python -m benchmarks.fit.people` fits the weights.
  people:
    same: 0
    doubt: -1.5
    limits:
      largest block: 24  # clusters that are compared pair by pair
      candidates: 8  # for each cluster of a larger block, in each round
      largest circle: 400  # co-authors that are kept of one name
    weights:
      any pair: -4.76
      rare name: 0.62
      nobody else has the name: 1.3
      others have the name: 0.51
      papers of the larger: 0.4
      papers of the smaller: -0.45
      hyphen or space: 3.85
      middle name: -0.56
      middle initial: 0.76
      initial: -1.68
      initials only: 1.5
      short form: -6.28
      one letter: -1.95
      order of names: -6.98
      part of the name: -4.05
      co-authors: 3.15
      share of co-authors: 3.17
      rare co-authors: 0.5
      co-authors with small circles: 2.22
      no shared co-author: 0.29
      co-authors' co-authors: -1.94
      close circles: 8.63
      title words: 5.24
      venues: 2.17
      affiliations: 5.79
      other affiliations: -1.37
      years apart: 0.16
      decades apart: -1.5
      self-citation: 4
      shared references: 1.5
      shared author id: 10
      two ids of one source: -1.5
