# The words by which --match institutions reads an affiliation: in lower case, without accents.
# A list is one text with spaces, or with commas if its entries have several words.

# A word, and its abbreviations and translations.
same:
  university: >-
    univ uni universities universitat universitaet universite universidad universidade universita
    universiteit universitet universitetet universitas universiti universitesi universitatea
    universitaria universitario universitaire universitaires
    uniwersytet univerzita univerza univerzitet yliopisto egyetem univeristy univesity universty unversity
  institute: >-
    inst institut instituto istituto institutet instituut instytut institutes institution insitute
  technology: >-
    tech technol technologies technological technologie tecnologia tecnologico
    technical technische technischen tecnica technique tekniske tecnologica teknologi
  polytechnic: politecnico politecnica polytechnique politechnika polytech politecnic
  science: sci sciences ciencias ciencia
  applied: appl
  national: natl nat nacional nationale nazionale nasional
  international: int intl
  academy: acad academia akademie academie
  college: coll
  school: sch ecole escuela escola scuola
  center: centre ctr cent centro zentrum centrum centers centres
  laboratory: lab labs laboratories laboratoire laboratorio laboratorium
  hospital: hosp hospitals hopital hopitaux hospitalier ospedale klinikum ziekenhuis krankenhaus
  medical: med medicine medizinische medizin medecine medicina
  department: dept dep dpto abt departments departamento departement dipartimento abteilung fachbereich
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
  researcher: >-
    chercheur chercheuse investigador investigadora pesquisador pesquisadora ricercatore ricercatrice
    forscher forscherin
  agricultural: agriculture agric
  foundation: fondazione fundacion fundacao fondation stiftung
  observatory: observatoire osservatorio observatorio
  museum: museo museu musee
  ministry: ministerio ministere ministero
  organization: organisation
  service: services servicio servizio
  copenhagen: kobenhavn kobenhavns
  hannover: hanover
  warsaw: warszawa warszawski
  prague: praha
  genoa: genova
  brussels: bruxelles
  munich: munchen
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
  nuremberg: nurnberg

# Abbreviations of several words. Those of up to four letters count only in capitals.
acronyms:
  CHU: Centre Hospitalier Universitaire
  CHRU: Centre Hospitalier Régional Universitaire
  FH: Fachhochschule
  TU: Technical University
  UMC: University Medical Center
  JIAOTONG: Jiao Tong
  UNIVERSITÄTSKLINIKUM: University Hospital
  UNIVERSITÄTSMEDIZIN: University Medical Center
  FORSCHUNGSZENTRUM: Research Center

# By country, institutions that go by several names, or whose name has no telling word. A name of
# one word after the first is an acronym; it means nothing in a text that names another country.
well known:
  AT:
    - Institute of Science and Technology Austria = IST Austria = ISTA
    - University of Graz = Karl-Franzens-Universität Graz
    - University of Innsbruck = Leopold-Franzens-Universität Innsbruck
    - Johannes Kepler University Linz = Johannes Kepler University = JKU
  AU:
    - Australian National University = ANU
    - Commonwealth Scientific and Industrial Research Organisation = CSIRO
    - Curtin University = Curtin University of Technology
    - University of New South Wales = UNSW = UNSW Sydney
  BE:
    - Katholieke Universiteit Leuven = KU Leuven = University of Leuven = KULeuven
    - Université catholique de Louvain = UCLouvain
    - imec
  CA:
    - University of British Columbia = UBC
    - University of Western Ontario = Western University London
  CH:
    - >-
      Eidgenössische Technische Hochschule Zürich = ETH = ETHZ = Eidgenössische Technische Hochschule
      = Swiss Federal Institute of Technology Zurich = Swiss Federal Institute of Technology ETH
    - École Polytechnique Fédérale de Lausanne = EPFL = Swiss Federal Institute of Technology Lausanne
    - European Organization for Nuclear Research = CERN
  CN:
    - University of Science and Technology of China = USTC
    - Southern University of Science and Technology = SUSTech
    - Huawei
    - Tencent
  DE:
    - Charité = Charité Universitätsmedizin Berlin = Charité Universitätsmedizin
    - Deutsches Elektronen-Synchrotron = DESY
    - European Molecular Biology Laboratory = EMBL
    - Freie Universität Berlin = FU Berlin
    - German Aerospace Center = DLR = Deutsches Zentrum für Luft- und Raumfahrt
    - German Cancer Research Center = DKFZ = Deutsches Krebsforschungszentrum
    - Helmholtz Zentrum München = Helmholtz Munich = German Research Center for Environmental Health
    - Humboldt-Universität zu Berlin = Humboldt-Universität = HU Berlin
    - Karlsruhe Institute of Technology = Karlsruher Institut für Technologie = KIT
    - RWTH Aachen University = RWTH Aachen
    - >-
      Ludwig-Maximilians-Universität München = LMU = Ludwig-Maximilians-Universität
      = Ludwig Maximilian University of Munich = University of Munich
    - Technical University of Munich = TUM
    - Goethe University Frankfurt = Goethe University = Johann Wolfgang Goethe-Universität Frankfurt
    - University of Bonn = Rheinische Friedrich-Wilhelms-Universität Bonn
    - University of Erlangen-Nuremberg = Friedrich-Alexander-Universität Erlangen-Nürnberg
    - University of Freiburg = Albert-Ludwigs-Universität Freiburg = Albert-Ludwigs-Universität
    - University of Giessen = Justus-Liebig-Universität Giessen = Justus Liebig University
    - University of Göttingen = Georg-August-Universität Göttingen = Georg-August-Universität
    - University of Heidelberg = Ruprecht-Karls-Universität Heidelberg
    - University of Jena = Friedrich-Schiller-Universität Jena = Friedrich Schiller University
    - University of Kiel = Christian-Albrechts-Universität zu Kiel = Christian-Albrechts-Universität
    - University of Mainz = Johannes Gutenberg-Universität Mainz = Johannes Gutenberg University
    - University of Marburg = Philipps-Universität Marburg
    - >-
      University of Münster = Westfälische Wilhelms-Universität Münster
      = Westfälische Wilhelms-Universität
    - University of Tübingen = Eberhard Karls Universität Tübingen = Eberhard Karls University
    - >-
      University of Würzburg = Julius-Maximilians-Universität Würzburg
      = Julius Maximilian University of Würzburg
    - Heinrich Heine University Düsseldorf = Heinrich Heine University = University of Düsseldorf
    - Leibniz University Hannover = University of Hannover = Leibniz University
  DK:
    - Technical University of Denmark = DTU
  ES:
    - Consejo Superior de Investigaciones Científicas = CSIC = Spanish National Research Council
  FR:
    - Institut Curie
    - Institut Pasteur
    - Centre National de la Recherche Scientifique = CNRS
    - Institut National de la Santé et de la Recherche Médicale = Inserm
    - Inria
    - INRAE
    - Université Paris-Sud = Université Paris 11 = Université Paris XI
    - Université Pierre et Marie Curie = UPMC = Université Paris 6 = Université Paris VI
    - Université Paris Diderot = Université Paris 7 = Université Paris VII
    - Université Claude Bernard Lyon 1 = Université Lyon 1 = Université Claude Bernard
    - PSL University = PSL Research University
  GB:
    - Imperial College London = Imperial College
    - King's College London
    - London School of Economics = London School of Economics and Political Science = LSE
    - University College London = UCL
    - European Bioinformatics Institute = EMBL-EBI
    - Wellcome Sanger Institute = Wellcome Trust Sanger Institute = Sanger Institute
  HK:
    - Chinese University of Hong Kong = CUHK
    - Hong Kong University of Science and Technology = HKUST
  IL:
    - Hebrew University of Jerusalem = Hebrew University
    - Israel Institute of Technology = Technion
  IN:
    - Indian Institute of Science = IISc
    - Indian Institute of Science Education and Research = IISER
    - Indian Institute of Technology = IIT
    - Tata Institute of Fundamental Research = TIFR
  IT:
    - Consiglio Nazionale delle Ricerche = CNR = National Research Council of Italy
    - Istituto Italiano di Tecnologia = Italian Institute of Technology
    - Istituto Nazionale di Fisica Nucleare = INFN
    - Sapienza University of Rome = Sapienza University
  JP:
    - RIKEN
  KR:
    - Korea Advanced Institute of Science and Technology = KAIST
    - Pohang University of Science and Technology = POSTECH
  MX:
    - Universidad Nacional Autónoma de México = UNAM
  NL:
    - Erasmus University Rotterdam = Erasmus University
    - Radboud University = Radboud University Nijmegen
    - Vrije Universiteit Amsterdam = VU University Amsterdam = VU Amsterdam = VU University
    - Wageningen University = Wageningen University and Research
  "NO":
    - Norwegian University of Science and Technology = NTNU
  RU:
    - Joint Institute for Nuclear Research = JINR
    - Lomonosov Moscow State University = Moscow State University
    - Skolkovo Institute of Science and Technology = Skoltech
    - HSE University = National Research University Higher School of Economics
  SA:
    - King Abdullah University of Science and Technology = KAUST
  SE:
    - Karolinska Institutet
    - Royal Institute of Technology = KTH
  SG:
    - National University of Singapore = NUS
  US:
    - California Institute of Technology = Caltech
    - Broad Institute = Broad Institute of MIT and Harvard
    - Carnegie Mellon University = CMU
    - Dana-Farber Cancer Institute
    - Fermi National Accelerator Laboratory = Fermilab
    - Georgia Institute of Technology = Georgia Tech
    - Icahn School of Medicine at Mount Sinai = Mount Sinai School of Medicine
    - Jet Propulsion Laboratory = JPL
    - Massachusetts Institute of Technology = MIT
    - National Cancer Institute
    - National Institutes of Health = NIH
    - National Institute of Standards and Technology = NIST
    - New York University = NYU
    - Pennsylvania State University = Penn State University = Penn State
    - Rutgers University = Rutgers State University of New Jersey = State University of New Jersey
    - State University of New York = SUNY
    - Stony Brook University = State University of New York at Stony Brook
    - University at Buffalo = State University of New York at Buffalo
    - University of California = UC
    - University of California Irvine = UCI
    - University of California Los Angeles = UCLA
    - University of California Santa Barbara = UCSB
    - University of California San Diego = UCSD = University of California La Jolla
    - University of California San Francisco = UCSF
    - University of Illinois Urbana Champaign = UIUC = University of Illinois Urbana
    - University of Massachusetts = UMass
    - University of Massachusetts Chan Medical School = University of Massachusetts Medical School
    - University of North Carolina = UNC
    - Virginia Polytechnic Institute and State University = Virginia Tech
    - Washington University in St. Louis = Washington University
    - Weill Cornell Medicine = Weill Cornell Medical College
    - Google
    - IBM
    - Microsoft

# Universities whose schools leave out "University": "Yale School of Medicine".
short names:
  Columbia: Columbia University
  Duke: Duke University
  Emory: Emory University
  Harvard: Harvard University
  Johns Hopkins: Johns Hopkins University
  Penn State: Pennsylvania State University
  Rutgers: Rutgers University
  Stanford: Stanford University
  Tufts: Tufts University
  Tulane: Tulane University
  Vanderbilt: Vanderbilt University
  Wake Forest: Wake Forest University
  Yale: Yale University
schools: school college

ignored: >-
  the of at in for and de del della delle degli di da do dos du des der la le les y e et und fur zu
  van d l studi also with to
elided: d l dell all  # before an apostrophe

# What a part of the text is, by a word in it. Each whole institution in a text counts; of the
# lesser ones only the last, and only if there is no whole one.
whole: university polytechnic academy hochschule fachhochschule
hospital: hospital clinic infirmary
lesser: >-
  institute college school center laboratory museum observatory foundation council agency ministry
  society association survey service administration organization research library
unit: >-
  department faculty division unit group program programme section chair team project professor
  student graduate key lehrstuhl unite equipe branch office
# Of those, the ones that are never an institution alone.
departments: department faculty division chair lehrstuhl
# After a university's name these make another institution, as they do in ROR.
own bodies: medical center, medical branch, health science center
# Their institutes count as institutions too.
umbrellas: CNRS, Inserm, CSIC, NIH, Chinese Academy of Sciences, Russian Academy of Sciences
# With only general words beside them, these say that somebody has no institution.
no institution: >-
  independent independant independiente independente indipendente freelance freelancer unaffiliated
  affiliation retired private employed consultant none unknown corresponding equal equally
  contribution contributed deceased member independante unabhangiger unabhangige
# As written, these begin a name, so what stands before them is something else.
begins a name: université universite universidad universidade università universita universitas
# Towns whose universities have numbers. Elsewhere a number is a footnote's or an address's.
numbered: >-
  paris lyon toulouse bordeaux montpellier lille rennes grenoble nancy marseille strasbourg rome
  sorbonne alger algiers oran constantine setif blida batna yaounde
# Towns that sound like institutions.
towns: >-
  university park, college park, college station, state college, research triangle park,
  university heights, university city, college place, HSIN CHU
legal forms: inc ltd llc gmbh corp corporation co ag plc limited company bv pty pvt
streets: street road rd avenue ave box strasse str rue boulevard blvd drive building cedex suite
endings of streets: strasse gasse straat gatan

# What departments are named after.
subjects: >-
  science engineering health public clinical computer computing information informatics systems
  mathematics mathematical statistics physics physical chemistry chemical biology biological
  biomedical molecular cell genetics biochemistry biotechnology microbiology life natural earth
  environmental materials electrical electronic electronics mechanical civil software data
  artificial intelligence automation business management economics law education psychology social
  arts humanities nursing pharmacy dentistry surgery pathology neuroscience theoretical
  experimental studies applied advanced astronomy anatomy history philosophy geography nutrition
  psychiatry architecture linguistics physik chemie biologie informatik physique chimie informatique
  fisica quimica chimica biologia informatica matematica bioengineering biosciences neurosciences
  telecommunications communication finance biomedicine cellular internal
subjects as written: medicine technology  # "Medical" and "Technical" begin names
endings of subjects: ology ologie ologia ological physics chemistry omics iatrics onomy ometry tronics

# A name of only these words and those above needs its town to tell it from others.
qualifiers: >-
  technology medical national state general free catholic autonomous federal dental
  veterinary agricultural cancer childrens first second third affiliated teaching
  sao san santa pontificia deemed be researcher scholar scientist author authors writer practice self
  senior no as these this work
compass: north south east west northern southern eastern western central new

# Names that many campuses share. The next part of the text tells which one is meant.
campuses: >-
  university california, university texas, university illinois, university massachusetts,
  university north carolina, university colorado, university wisconsin, university nebraska,
  university nevada,
  university alaska, university wales, trinity college, swiss federal institute technology, california state university, state university new york,
  indian institute technology, national institute technology, indian institute management,
  indian institute information technology, indian institute science education research

# "University of Miami" is not "Miami University".
order matters: washington miami york victoria houston

# Where the usual name of a country is not the one in ISO 3166.
country names:
  BN: Brunei
  CD: Democratic Republic of the Congo
  CG: Republic of the Congo
  FK: Falkland Islands
  FM: Micronesia
  MF: Saint Martin
  PS: Palestine
  RU: Russia
  SX: Sint Maarten
  VA: Vatican City
  VG: British Virgin Islands
  VI: U.S. Virgin Islands
  XK: Kosovo

# What else an address may call a country.
countries:
  AE: uae
  BR: brasil
  CD: dr congo
  CG: congo republic
  CH: schweiz, suisse
  CI: ivory coast
  CN: pr china, p r china, prc, peoples republic china, peoples r china
  CZ: czech republic
  DE: deutschland, frg, federal republic germany, west germany
  ES: espana
  GB: uk, u k, england, scotland, wales, great britain, northern ireland
  IT: italia
  KR: korea, republic korea
  NL: nederland
  SG: republic singapore
  TR: turkey
  TW: roc, r o c, republic china
  US: usa, u s a, us, u s, united states america
