# dblp's conventions. They apply once, to the merged work, whatever its sources.
#
# To add entries, put them in a file of your own, under `conventions:`, and give that to --mapping.
# The lists hold phrases. A phrase matches a whole text, whatever its letter case and punctuation;
# `*` stands for any words or none, and `/` parts the choices for one word.
version: 1
conventions:
  # A work whose preferred source is one of these is left as it is.
  followedBy: [dblp]

  # By DOI prefix, the last year whose titles were registered in sentence case. dblp has them as
  # they were printed, in headline case.
  headlineCase:
    "10.1145": 1999     # ACM
    "10.14778": 9999    # VLDB Endowment

  # An article with one of these journals, or DOI prefixes, is a preprint on the server.
  preprintServers:
    "10.2139": SSRN
    arXiv: CoRR
    arXiv e-prints: CoRR
    arXiv preprint: CoRR
    arXiv.org: CoRR
    bioRxiv: bioRxiv
    "bioRxiv: The Preprint Server for Biology": bioRxiv
    ChemRxiv: ChemRxiv
    CoRR: CoRR
    medRxiv: medRxiv
    "medRxiv: The Preprint Server for Health Sciences": medRxiv
    PsyArXiv: PsyArXiv
    Research Square: Research Square
    Social Science Research Network: SSRN
    SSRN: SSRN
    SSRN Electronic Journal: SSRN
    TechRxiv: TechRxiv

  # A thesis for such a degree is a bibtex:Mastersthesis, and any other a bibtex:Phdthesis.
  mastersDegrees:
    - "* master/masters/masterthesis/mastersthesis/mathesis/msc/mphil/meng/mba *"
    - "* masterarbeit/masteroppgave/masteruppsats/magisterarbeit/diplomarbeit/diploma *"
    - "* mestrado/maestría/maestria/máster/maîtrise/magistrale/magister *"
    - "* bachelor/bachelors/bachelorthesis/bachelorarbeit/bsc/undergraduate *"
    - ma/ms/ba/bs *
    - m/b a/s/sc/phil/eng *

  # An article in such a journal is a conference paper.
  conferenceJournals:
    - proceedings of the * conference/symposium/workshop/workshops/congress/colloquium *
    - annual conference/symposium/workshop/workshops/congress/colloquium on *
    - international conference on *

  # A chapter is a conference paper if its book has such a title, or an acronym and a year,
  proceedings:
    - "* proceedings/conference/symposium/workshop/workshops/congress/colloquium *"
    - advances in neural information *
  # or is in such a series,
  proceedingsSeries:
    - advances in intelligent systems *
    - advances in intelligent and soft computing *
    - aip conference proceedings *
    - ceur workshop proceedings *
    - communications in computer and information science *
    - frontiers in artificial intelligence and applications *
    - ifip/lipics/oasics *
    - ifmbe/spie/springer proceedings *
    - informatik aktuell *
    - lecture notes in artificial intelligence *
    - lecture notes in bioinformatics/informatics *
    - lecture notes in business information processing *
    - lecture notes in computer science *
    - lecture notes in networks and systems *
    - lecture notes in/on civil/data/electrical/mechanical engineering *
    - lecture notes of the institute for computer sciences *
    - leibniz international proceedings *
    - proceedings of spie *
    - smart innovation systems *
    - studies in health technology and informatics *
    - workshops in computing *
    - "* conference series *"
    - "* conference proceeding/proceedings series *"
  # unless the book has such a title.
  collections:
    - "* essays/festschrift/handbook/encyclopedia *"
    - "* tutorial lectures *"
    - "* dedicated to *"

  # Sources give the titles of a book and of its series in either order. These tell them apart as a
  # record is mapped (fn:seriesTitle), so your own file cannot add to them.
  series:
    - "* series/springerbriefs/monographs/tracts/reihe *"
    - "* lecture notes *"
  likelySeries:
    - advances/progress/trends/research in *
    - annual/international review/reviews of *
    - "* studies/texts/topics/library/lectures/schriften/methods in/of/on/zur *"
    - "* studies"
  notSeries:
    - "* time/power/fourier/workshop series *"
