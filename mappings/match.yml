# How --match scores a pair: the sum of the weights of the features that it has. From `same` on, the
# two are joined or linked; from `doubt` on, they go to the review in the report.
#
# To change numbers, put them in a file of your own, under `match:`, and give that to --mapping.
version: 1
match:
  # Records of one work. A field that either record lacks adds nothing.
  # `python -m benchmarks.fit.works` fits the weights of works and preprints.
  works:
    same: 0
    doubt: -3
    weights:
      any pair: -7.1
      same title: 2.4
      alike titles: 5.2
      one title extends the other: 5.6
      shared title words: 1.2
      replaced title words: -2.5
      short title: -2.2
      one is an abstract or a talk: -7.0
      recurring title: -3.7
      shared creators: 3.0
      further creators: -1.1
      many shared creators: 0.9
      no shared creator: -3.5
      same year: 0.4
      a year apart: -2.7
      years apart: -7.5
      online first: -1.7
      same address or ISBN: 3.0
      same journal: 0.7
      other journal: -3.3
      same venue: 0.8
      other venue: -2.5
      same volume: 2.1
      other volume: -4.2
      other issue: -2.5
      other issue of a column: -5.5
      same pages: 1.4
      same range of pages: 1.6
      other pages: -4.5
    limits:
      # In a larger block, a work is compared only with so many neighbours in the order of titles.
      block: 30
      neighbours: 4
      # Among more records than this that differ, a join takes the score `plain`.
      cluster: 50
      plain: 3.5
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

  # Fitted by benchmarks/fit/references.py; docs/references.md explains the features.
  references:
    same: 0.1
    doubt: -3  # explain shows the candidates from this score on
    limits:
      largest block: 50
      lead: 1  # over the second candidate
    weights:
      title: 0.5
      title differs a little: -0.5
      main title only: -1.0
      no title: -0.5
      no title, and another venue: -4.5
      another title: -6.0
      short title: -0.7
      title runs on: -2.5
      first author: 0.5
      no author in common: -2.5
      work without authors: -0.5
      same year: 0.6
      a year apart: -0.5
      years apart: -1.5
      same volume: 0.5
      volume not named: -2.6
      same first page: 1.3
      other pages: -2.0
      share of the venue's words: 2.7
      journal against conference: -0.5
      only one is a preprint: -1.5

  # Not fitted; docs/institutions.md explains the features.
  institutions:
    same: 3
    doubt: 2
    limits:
      largest block: 100  # institutions with a ROR id that share a name
    weights:
      same words: 3
      name amid department or address: 4.5
      other words before: -3
      other words follow: -3
      subject follows: -6
      same country: 0.5
      other country: -6
      same town: 0.3
      name in ROR: 1.5
      other name in ROR: 1
      nothing but the name in ROR: 2
      acronym in ROR: -0.2
      inactive in ROR: -0.8
      town in ROR: 1
      word order as in ROR: 0.2
      further word of the name in ROR: 1.5  # each, where the name goes on over a comma
      other word order and town: -4
      most used: 0.1

  # Two clusters of signatures whose names can be one person's; docs/people.md explains the features.
  # `python -m benchmarks.fit.people` fits the weights.
  people:
    same: 0
    doubt: -1
    limits:
      largest block: 24  # clusters that are compared pair by pair
      candidates: 8  # for each cluster of a larger block, in each round
      largest circle: 400  # co-authors that are kept of one name
      lead: 1  # over someone else, for a join with an identified person
      undecided: 0.2  # a lone signature this close to "same" with two people stays in its bucket
      shortest own list: 10  # papers, from which a name on nearly all of them is the owner's
      prolific namesake: 25  # papers; a second person with so many shows that a list has no owner
    weights:
      any pair: -2.72
      rare name: 0.35
      rare name on many papers: 0.1
      nobody else has the name: 1
      others have the name: -0.47
      teams with the name: 0.72
      lasting teams with the name: -0.61
      one team has most papers: 1.5
      owner of the list: 5.5
      papers of the larger: -0.3
      papers of the smaller: -1.03
      hyphen or space: 1.5
      other spelling: -1
      middle name: -1.7
      middle initial: 0.55
      initial: -1.7
      initials only: 1.43
      no given name in either: -0.5
      nickname: -2.6
      short form: -3.16
      one letter: -2.16
      order of names: -3.5
      part of the name: -2
      co-authors: 3.34
      share of co-authors: 0.9
      rare co-authors: 0.15
      co-authors with small circles: 3
      no shared co-author: 0.03
      no co-authors: 0.77
      co-authors' co-authors: 1.87
      title words: 5.6
      title words of many papers: 0.5
      venues: 1.3
      venue words: 1.2
      affiliations: 6.2
      other affiliations: -2.6
      years apart: 0.14
      decades apart: -1.5
      self-citation: 6
      shared references: 1.5
      shared author id: 10
      two ids of one source: -1.5
