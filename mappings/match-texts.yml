version: 1
match:
  # Fitted by benchmarks/fit/references.py; docs/references.md explains the features.
  references:
    same: 0.4
    doubt: -3  # explain shows the candidates from this score on
    limits:
      largest block: 50
      lead: 1  # over the second candidate
    weights:
      title: 0.8
      title differs a little: -0.5
      main title only: -1.0
      no title: -1.7
      short title: -0.5
      title runs on: -2.5
      first author: 0.5
      no author in common: -2.5
      work without authors: -0.5
      same year: 0.7
      a year apart: -0.5
      years apart: -1.7
      same volume: 0.5
      volume not named: -2.6
      same first page: 1.2
      other pages: -1.1
      share of the venue's words: 2.6
      journal against conference: -0.5
      only one is a preprint: -1.6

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
      most used: 0.1
