# The words by which --match institutions reads an affiliation: in lower case, without accents.
# A list is one text with spaces, or with commas if its entries have several words.

# A word, and its abbreviations and translations.
same:
  university: >-
    univ uni universities universitat universitaet universite universidad universidade universita
    universiteit universitet universitetet universitas universiti universitesi universitatea
    universitaria uniwersytet univerzita univerza univerzitet yliopisto egyetem
  institute: inst institut instituto istituto institutet instituut instytut institutes institution
  technology: >-
    tech technol technologies technological technologie tecnologia tecnologico
    technical technische technischen tecnica technique tekniske
  polytechnic: politecnico politecnica polytechnique politechnika polytech
  science: sci sciences ciencias ciencia
  applied: appl
  national: natl nat nacional nationale nazionale
  international: int intl
  academy: acad academia akademie academie
  college: coll
  school: sch ecole escuela escola scuola
  center: centre ctr cent centro zentrum centrum centers centres
  laboratory: lab labs laboratories laboratoire laboratorio laboratorium
  hospital: hosp hospitals hopital ospedale klinikum ziekenhuis krankenhaus
  medical: med medicine medizinische
  department: dept dep dpto departments departamento departement dipartimento abteilung fachbereich
  faculty: fac facultad faculte fakultat faculdade facolta fakultas
  division: div
  engineering: eng
  research: res recherche
  computer: comput comp
  catholic: katholieke catholique catolica cattolica
  autonomous: autonoma
  free: freie vrije libre
  federal: federale
  library: libraries
  mathematics: math mathematik
  saint: st
  munich: munchen muenchen
  vienna: wien
  cologne: koln
  rome: roma
  milan: milano
  turin: torino
  padua: padova
  naples: napoli
  florence: firenze
  lisbon: lisboa
  ghent: gent
  geneva: geneve
  antwerp: antwerpen
  seville: sevilla
  gothenburg: goteborg
  zurich: zuerich
  munster: muenster
  tubingen: tuebingen
  gottingen: goettingen
  wurzburg: wuerzburg
  dusseldorf: duesseldorf
  nuremberg: nurnberg nuernberg

# Abbreviations of several words, where they are written in capitals.
acronyms:
  ANU: Australian National University
  CALTECH: California Institute of Technology
  CMU: Carnegie Mellon University
  CNR: Consiglio Nazionale delle Ricerche
  CNRS: Centre National de la Recherche Scientifique
  CUHK: Chinese University of Hong Kong
  EPFL: École Polytechnique Fédérale de Lausanne
  HKUST: Hong Kong University of Science and Technology
  IIT: Indian Institute of Technology
  KAIST: Korea Advanced Institute of Science and Technology
  KU: Catholic University
  MIT: Massachusetts Institute of Technology
  NIH: National Institutes of Health
  NIST: National Institute of Standards and Technology
  NTNU: Norwegian University of Science and Technology
  NUS: National University of Singapore
  NYU: New York University
  POSTECH: Pohang University of Science and Technology
  SUNY: State University of New York
  TU: Technical University
  UC: University of California
  UCL: University College London
  UCLA: University of California Los Angeles
  UCSB: University of California Santa Barbara
  UCSD: University of California San Diego
  UCSF: University of California San Francisco
  UIUC: University of Illinois Urbana Champaign
  UNSW: University of New South Wales
  USTC: University of Science and Technology of China

ignored: >-
  the of at in for and de del della delle degli di da do dos du des der la le les y e et und fur zu
  van d l studi also with

# What a part of the text is, by a word in it. Each whole institution in a text counts; of the
# lesser ones only the last, and only if there is no whole one.
whole: university polytechnic academy hochschule
hospital: hospital clinic infirmary
lesser: >-
  institute college school center laboratory museum observatory foundation council agency ministry
  society association survey service administration organization organisation research library
unit: >-
  department faculty division unit group program programme section chair team project professor
  student graduate key lehrstuhl unite equipe branch office
legal forms: inc ltd llc gmbh corp corporation co ag plc limited company bv pty
streets: street road rd avenue ave box strasse str rue boulevard blvd drive building cedex

# What departments are named after.
subjects: >-
  science engineering health public clinical computer computing information informatics systems
  mathematics mathematical statistics physics physical chemistry chemical biology biological
  biomedical molecular cell genetics biochemistry biotechnology microbiology life natural earth
  environmental materials electrical electronic electronics mechanical civil software data
  artificial intelligence automation business management economics law education psychology social
  arts humanities nursing pharmacy dentistry surgery pathology neuroscience theoretical
  experimental studies applied advanced

# A name of only these words and those above needs its town to tell it from others.
qualifiers: >-
  technology medical national state general central free catholic autonomous federal dental
  veterinary agriculture agricultural cancer childrens first second third affiliated teaching
  independent researcher north south east west northern southern eastern western new

# Names that many campuses share. The next part of the text tells which one is meant.
campuses: >-
  university california, university texas, university illinois, university massachusetts,
  university north carolina, university colorado, university wisconsin, university nebraska,
  university nevada,
  university alaska, university wales, california state university, state university new york,
  indian institute technology, national institute technology, indian institute management,
  indian institute information technology, indian institute science education research

# "University of Miami" is not "Miami University".
order matters: washington miami york victoria houston

# Beside the names in ISO 3166.
countries:
  AE: uae
  BR: brasil
  CH: schweiz, suisse
  CN: pr china, p r china, prc, peoples republic china, peoples r china
  CZ: czech republic
  DE: deutschland, frg
  ES: espana
  GB: uk, u k, england, scotland, wales, great britain, northern ireland
  IT: italia
  KR: korea, republic korea
  RU: russia
  TR: turkey
  TW: roc
  US: usa, u s a, us, u s, united states america
