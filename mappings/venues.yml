# Where the general rules do not arrive at dblp's name for a venue. docs/venues.md explains the
# rules. To add or change entries, give --mapping a file of this form.
# In titles, case, punctuation, "the" and "and" make no difference.

venues:
  journals:
    ACM SIGACT News: SIGACT News
    ACM SIGCOMM Computer Communication Review: Comput. Commun. Rev.
    ACM SIGKDD Explorations Newsletter: SIGKDD Explor.
    ACM SIGMETRICS Performance Evaluation Review: SIGMETRICS Perform. Evaluation Rev.
    ACM SIGMOD Record: SIGMOD Rec.
    ACM SIGIR Forum: SIGIR Forum
    ACM SIGecom Exchanges: SIGecom Exch.
    ACM Transactions on Design Automation of Electronic Systems: ACM Trans. Design Autom. Electr. Syst.
    ACM Transactions on Internet Technology: ACM Trans. Internet Techn.
    Automatica: Autom.
    Bioinformatics: Bioinform.
    Complexity: Complex.
    Computers: Comput.
    Cybersecurity: Cybersecur.
    Fundamenta Informaticae: Fundam. Informaticae
    IEEE Computer Graphics and Applications: IEEE Computer Graphics and Applications
    IEEE/ACM Transactions on Networking: IEEE/ACM Trans. Netw.
    IEEE Transactions on Computers: IEEE Trans. Computers
    IEEE Transactions on Software Engineering: IEEE Trans. Software Eng.
    IEEE Transactions on Very Large Scale Integration (VLSI) Systems: IEEE Trans. Very Large Scale Integr. Syst.
    Information: Inf.
    Journal of the American Medical Informatics Association: J. Am. Medical Informatics Assoc.
    Nature: Nat.
    Software - Practice and Experience: Softw. Pract. Exp.

  series:
    CEUR Workshop Proceedings: CEUR Workshop Proceedings
    Communications in Computer and Information Science: Communications in Computer and Information Science
    Electronic Proceedings in Theoretical Computer Science: EPTCS
    Lecture Notes in Business Information Processing: Lecture Notes in Business Information Processing
    Lecture Notes in Computer Science: Lecture Notes in Computer Science
    Leibniz International Proceedings in Informatics: LIPIcs
    Leibniz International Proceedings in Informatics (LIPIcs): LIPIcs
    Lecture Notes in Informatics: LNI
    Open Access Series in Informatics (OASIcs): OASIcs

  # A conference's acronym, and dblp's name for it where that is another.
  names:
    ATC: USENIX ATC
    DIS: Conference on Designing Interactive Systems
    ESEC/FSE: ESEC/SIGSOFT FSE
    FSE: SIGSOFT FSE
    GIS: GIS
    MM: ACM Multimedia
    NAACL: NAACL-HLT
    NIPS: NIPS
    SIGMOD: SIGMOD Conference
    USS: USENIX Security Symposium

  # A name as the rules give it, in any case, and as dblp writes it; with @, a host's.
  # No IRI depends on these.
  spellings:
    "@ECML PKDD": "@PKDD/ECML"
    "@ECML-PKDD": "@PKDD/ECML"
    "@ECML/PKDD": "@PKDD/ECML"
    ACM-ICN: ICN
    APWeb-WAIM: APWeb/WAIM
    APWeb-WAIM Workshops: APWeb/WAIM Workshops
    CoDS-COMAD: COMAD/CODS
    dgo: DG.O
    DIS Companion: Conference on Designing Interactive Systems (Companion Volume)
    EDBT Workshops: EDBT/ICDT Workshops
    EDBT-ICDT Workshops: EDBT/ICDT Workshops
    GECCO Companion: GECCO (Companion)
    Hypertext: Hypertext
    IIiX: IIiX
    iiWAS: iiWAS
    SIGSPATIAL: SIGSPATIAL/GIS
    UMAP Adjunct: UMAP (Adjunct Publication)
    WI-IAT: Web Intelligence
    WIIAT: Web Intelligence
    WWW Companion: WWW (Companion Volume)

  # What records give in the place of a preprint server, and the server.
  repositories:
    Cold Spring Harbor Laboratory: bioRxiv
    Cold Spring Harbor Laboratory Press: bioRxiv
    JMIR Publications Inc.: JMIR Preprints
    Qeios Ltd: Qeios
    Research Square Platform LLC: Research Square
    Social Science Research Network: SSRN
    SSRN Electronic Journal: SSRN

  # An earlier or other acronym, such as one in DOIs, and the usual one.
  aliases:
    ECML PKDD: ECML/PKDD
    ASIA CCS: AsiaCCS
    GIS: SIGSPATIAL
    GLOCOM: GLOBECOM
    IEMBS: EMBC
    INFCOM: INFOCOM
    ICSMC: SMC
    MOD: SIGMOD
    MULTIMEDIA: MM
    NAACL-HLT: NAACL
    NIPS: NeurIPS
    ROBOT: ICRA
    S&P: SP
    SCG: SoCG
    SFCS: FOCS
    SI3D: I3D
    SIGMOD/PODS: SIGMOD
    Supercomputing: SC
    TheWebConf: WWW
    USENIX Security: USS

  # By DOI prefix, where the rest of the DOI has a conference's acronym and perhaps its year.
  dois:
    "10.1109": &ieee '(?P<acronym>[0-9]?[a-z][a-z0-9&/-]*?[a-z])(?:[0-9]{4,5})?\.(?P<year>(?:19|20)[0-9]{2})\b'
    "10.23919": *ieee
    "10.1609": '(?P<acronym>[a-z]+)\.v[0-9]'
    "10.4230": '(?:lipics|oasics)\.(?P<acronym>[a-z/-]+)\.(?P<year>20[0-9]{2})\.'
    "10.18653": 'v1/(?P<year>20[0-9]{2})\.(?:findings-)?(?P<acronym>[a-z][a-z0-9]+)'
    "10.5753": &plain '(?P<acronym>[a-z]{2,})\.(?P<year>(?:19|20)[0-9]{2})\b'
    "10.14722": *plain
    "10.15607": *plain
    "10.21437": *plain
    "10.24251": *plain
    "10.24963": *plain

  # Well-known conferences and their titles, for the records that give no acronym. Years, ordinals,
  # sponsors and words such as "international" make no difference. A conference that has one of
  # these acronyms and quite another title is kept apart from the one here.
  conferences:
    AAAI:
      - AAAI Conference on Artificial Intelligence
      - National Conference on Artificial Intelligence
    AAMAS:
      - Conference on Autonomous Agents and Multiagent Systems
      - Joint Conference on Autonomous Agents and Multiagent Systems
    ACC: American Control Conference
    ACCV: Asian Conference on Computer Vision
    ACL: Annual Meeting of the Association for Computational Linguistics
    ACSAC: Annual Computer Security Applications Conference
    AIED:
      - Conference on Artificial Intelligence in Education
      - Artificial Intelligence in Education
    AIES: AAAI/ACM Conference on AI, Ethics, and Society
    AISTATS: International Conference on Artificial Intelligence and Statistics
    ALENEX:
      - Symposium on Algorithm Engineering and Experiments
      - Workshop on Algorithm Engineering and Experiments
    ARES: International Conference on Availability, Reliability and Security
    ASE: International Conference on Automated Software Engineering
    AsiaCCS: ACM Asia Conference on Computer and Communications Security
    ASPLOS: International Conference on Architectural Support for Programming Languages and Operating Systems
    ASSETS: ACM SIGACCESS Conference on Computers and Accessibility
    ATC: USENIX Annual Technical Conference
    ATVA: Automated Technology for Verification and Analysis
    AVI: International Conference on Advanced Visual Interfaces
    BMVC: British Machine Vision Conference
    BPM:
      - International Conference on Business Process Management
      - Business Process Management
    CADE:
      - Conference on Automated Deduction
      - Automated Deduction
    CAiSE:
      - Conference on Advanced Information Systems Engineering
      - Advanced Information Systems Engineering
    CAV:
      - International Conference on Computer Aided Verification
      - Computer Aided Verification
    CC:
      - International Conference on Compiler Construction
      - Compiler Construction
    CCS: ACM Conference on Computer and Communications Security
    CDC: IEEE Conference on Decision and Control
    CEC: IEEE Congress on Evolutionary Computation
    CGO: International Symposium on Code Generation and Optimization
    CHI:
      - Conference on Human Factors in Computing Systems
      - CHI Conference on Human Factors in Computing Systems
    CHIIR: Conference on Human Information Interaction and Retrieval
    CICLing: Computational Linguistics and Intelligent Text Processing
    CIDR: Conference on Innovative Data Systems Research
    CIKM: ACM International Conference on Information and Knowledge Management
    COLING: International Conference on Computational Linguistics
    COLT:
      - Conference on Learning Theory
      - Conference on Computational Learning Theory
    CoNEXT: Conference on Emerging Networking Experiments and Technologies
    CoNLL: Conference on Computational Natural Language Learning
    CoRL: Conference on Robot Learning
    COSIT:
      - Conference on Spatial Information Theory
      - Spatial Information Theory
    CP: Principles and Practice of Constraint Programming
    CPM:
      - Symposium on Combinatorial Pattern Matching
      - Combinatorial Pattern Matching
    CSCW:
      - ACM Conference on Computer Supported Cooperative Work
      - ACM Conference on Computer Supported Cooperative Work and Social Computing
    CVPR:
      - IEEE Conference on Computer Vision and Pattern Recognition
      - IEEE Computer Society Conference on Computer Vision and Pattern Recognition
      - Computer Vision and Pattern Recognition
    DAC: Design Automation Conference
    DASFAA: Database Systems for Advanced Applications
    DATE:
      - Design, Automation and Test in Europe
      - Conference on Design, Automation and Test in Europe
    DEBS: ACM International Conference on Distributed and Event-Based Systems
    DEXA: Database and Expert Systems Applications
    DIS: ACM Designing Interactive Systems Conference
    DocEng: ACM Symposium on Document Engineering
    DSN: International Conference on Dependable Systems and Networks
    EACL: Conference of the European Chapter of the Association for Computational Linguistics
    EC:
      - ACM Conference on Economics and Computation
      - ACM Conference on Electronic Commerce
    ECAI: European Conference on Artificial Intelligence
    ECCV: European Conference on Computer Vision
    ECIR:
      - European Conference on Information Retrieval
      - Advances in Information Retrieval
    ECML/PKDD: Machine Learning and Knowledge Discovery in Databases
    ECOOP: European Conference on Object-Oriented Programming
    EDBT:
      - International Conference on Extending Database Technology
      - "Conference on Extending Database Technology: Advances in Database Technology"
    EMNLP: Conference on Empirical Methods in Natural Language Processing
    ER:
      - International Conference on Conceptual Modeling
      - Conceptual Modeling
    ESA: European Symposium on Algorithms
    ESEM: International Symposium on Empirical Software Engineering and Measurement
    ESWC:
      - Extended Semantic Web Conference
      - European Semantic Web Conference
      - "The Semantic Web: Research and Applications"
    EuroSys:
      - European Conference on Computer Systems
      - EuroSys Conference
      - EuroSys European Conference on Computer Systems
    FAccT: ACM Conference on Fairness, Accountability, and Transparency
    FASE: Fundamental Approaches to Software Engineering
    FAST: USENIX Conference on File and Storage Technologies
    FOCS: IEEE Symposium on Foundations of Computer Science
    FoSSaCS: Foundations of Software Science and Computation Structures
    FPGA: ACM International Symposium on Field-Programmable Gate Arrays
    FSE:
      - ACM International Symposium on Foundations of Software Engineering
      - ACM International Conference on the Foundations of Software Engineering
    ESEC/FSE:
      - European Software Engineering Conference and Symposium on the Foundations of Software Engineering
      - Joint Meeting on European Software Engineering Conference and Symposium on the Foundations of Software Engineering
      - Joint Meeting on Foundations of Software Engineering
    GD:
      - International Symposium on Graph Drawing
      - Graph Drawing
      - Graph Drawing and Network Visualization
    GECCO: Genetic and Evolutionary Computation Conference
    GLOBECOM:
      - IEEE Global Communications Conference
      - IEEE Global Telecommunications Conference
    HICSS: Hawaii International Conference on System Sciences
    HotNets: ACM Workshop on Hot Topics in Networks
    HotOS: Workshop on Hot Topics in Operating Systems
    HPCA: IEEE International Symposium on High Performance Computer Architecture
    HPDC: International Symposium on High-Performance Parallel and Distributed Computing
    HRI: ACM/IEEE International Conference on Human-Robot Interaction
    HT:
      - ACM Conference on Hypertext and Social Media
      - ACM Conference on Hypertext and Hypermedia
      - ACM Conference on Hypertext
    ICALP:
      - International Colloquium on Automata, Languages, and Programming
      - Automata, Languages and Programming
    ICAPS: International Conference on Automated Planning and Scheduling
    ICASSP: IEEE International Conference on Acoustics, Speech and Signal Processing
    ICC: IEEE International Conference on Communications
    ICCAD: International Conference on Computer-Aided Design
    ICCS: International Conference on Computational Science
    ICCV: International Conference on Computer Vision
    ICDAR: International Conference on Document Analysis and Recognition
    ICDCS: International Conference on Distributed Computing Systems
    ICDE: IEEE International Conference on Data Engineering
    ICDM: IEEE International Conference on Data Mining
    ICDT: International Conference on Database Theory
    ICER: ACM Conference on International Computing Education Research
    ICFP: ACM International Conference on Functional Programming
    ICIP: IEEE International Conference on Image Processing
    ICIS: International Conference on Information Systems
    ICLR: International Conference on Learning Representations
    ICME: IEEE International Conference on Multimedia and Expo
    ICMI:
      - International Conference on Multimodal Interaction
      - International Conference on Multimodal Interfaces
    ICML: International Conference on Machine Learning
    ICMR: ACM International Conference on Multimedia Retrieval
    ICONIP:
      - International Conference on Neural Information Processing
      - Neural Information Processing
    ICPP: International Conference on Parallel Processing
    ICPR: International Conference on Pattern Recognition
    ICRA: IEEE International Conference on Robotics and Automation
    ICS: ACM International Conference on Supercomputing
    ICSE: International Conference on Software Engineering
    ICSOC:
      - International Conference on Service-Oriented Computing
      - Service-Oriented Computing
    ICTIR: International Conference on the Theory of Information Retrieval
    ICWE:
      - International Conference on Web Engineering
      - Web Engineering
    ICWSM: International AAAI Conference on Web and Social Media
    IDC: Interaction Design and Children Conference
    IJCAI: International Joint Conference on Artificial Intelligence
    IJCNN: International Joint Conference on Neural Networks
    IMC: ACM Internet Measurement Conference
    INFOCOM: IEEE Conference on Computer Communications
    INTERSPEECH: Conference of the International Speech Communication Association
    IPDPS: IEEE International Parallel and Distributed Processing Symposium
    IPSN: International Conference on Information Processing in Sensor Networks
    IROS: IEEE/RSJ International Conference on Intelligent Robots and Systems
    ISAAC:
      - International Symposium on Algorithms and Computation
      - Algorithms and Computation
    ISCA: International Symposium on Computer Architecture
    ISCAS: IEEE International Symposium on Circuits and Systems
    ISIT: IEEE International Symposium on Information Theory
    ISSAC: International Symposium on Symbolic and Algebraic Computation
    ISSTA: International Symposium on Software Testing and Analysis
    ITCS: Innovations in Theoretical Computer Science Conference
    ITiCSE: Conference on Innovation and Technology in Computer Science Education
    IUI: International Conference on Intelligent User Interfaces
    IV: IEEE Intelligent Vehicles Symposium
    JCDL: ACM/IEEE Joint Conference on Digital Libraries
    KDD: ACM SIGKDD Conference on Knowledge Discovery and Data Mining
    KR: International Conference on Principles of Knowledge Representation and Reasoning
    LICS: Symposium on Logic in Computer Science
    LREC: Language Resources and Evaluation Conference
    MFCS: Mathematical Foundations of Computer Science
    MICCAI:
      - Medical Image Computing and Computer-Assisted Intervention
      - International Conference on Medical Image Computing and Computer-Assisted Intervention
    MICRO: IEEE/ACM International Symposium on Microarchitecture
    MM: ACM International Conference on Multimedia
    MMSys: ACM Multimedia Systems Conference
    MobiCom: International Conference on Mobile Computing and Networking
    MobiHoc: ACM International Symposium on Mobile Ad Hoc Networking and Computing
    MobileHCI: International Conference on Human-Computer Interaction with Mobile Devices and Services
    MobiSys: International Conference on Mobile Systems, Applications, and Services
    MoDELS:
      - International Conference on Model Driven Engineering Languages and Systems
      - Model Driven Engineering Languages and Systems
    MSR:
      - International Conference on Mining Software Repositories
      - Working Conference on Mining Software Repositories
    NAACL:
      - Conference of the North American Chapter of the Association for Computational Linguistics
      - "Conference of the North American Chapter of the Association for Computational Linguistics: Human Language Technologies"
    NDSS: Network and Distributed System Security Symposium
    NeurIPS:
      - Conference on Neural Information Processing Systems
      - Advances in Neural Information Processing Systems
      - Neural Information Processing Systems
    NSDI: USENIX Symposium on Networked Systems Design and Implementation
    OOPSLA: ACM Conference on Object-Oriented Programming, Systems, Languages, and Applications
    OSDI: USENIX Symposium on Operating Systems Design and Implementation
    PAKDD:
      - Pacific-Asia Conference on Knowledge Discovery and Data Mining
      - Advances in Knowledge Discovery and Data Mining
    PLDI: ACM Conference on Programming Language Design and Implementation
    PODC: ACM Symposium on Principles of Distributed Computing
    PODS: ACM Symposium on Principles of Database Systems
    POPL: ACM Symposium on Principles of Programming Languages
    PPoPP: ACM Symposium on Principles and Practice of Parallel Programming
    RecSys: ACM Conference on Recommender Systems
    RSS: "Robotics: Science and Systems"
    RTSS: IEEE Real-Time Systems Symposium
    SAC: ACM Symposium on Applied Computing
    SAS:
      - Static Analysis Symposium
      - Static Analysis
    SC:
      - International Conference for High Performance Computing, Networking, Storage and Analysis
      - ACM/IEEE Conference on Supercomputing
    SDM: SIAM International Conference on Data Mining
    SenSys: ACM Conference on Embedded Networked Sensor Systems
    SIGCOMM:
      - Conference of the ACM Special Interest Group on Data Communication
      - ACM Conference on Applications, Technologies, Architectures, and Protocols for Computer Communication
    SIGCSE: ACM Technical Symposium on Computer Science Education
    SIGGRAPH: Conference on Computer Graphics and Interactive Techniques
    SIGIR: ACM SIGIR Conference on Research and Development in Information Retrieval
    SIGMETRICS: ACM International Conference on Measurement and Modeling of Computer Systems
    SIGMOD: ACM SIGMOD International Conference on Management of Data
    SoCC: ACM Symposium on Cloud Computing
    SoCG: Symposium on Computational Geometry
    SODA: ACM-SIAM Symposium on Discrete Algorithms
    SOSP: ACM Symposium on Operating Systems Principles
    SP: IEEE Symposium on Security and Privacy
    SPAA:
      - ACM Symposium on Parallelism in Algorithms and Architectures
      - ACM Symposium on Parallel Algorithms and Architectures
    SSDBM: International Conference on Scientific and Statistical Database Management
    STACS: Symposium on Theoretical Aspects of Computer Science
    STOC: ACM Symposium on Theory of Computing
    TACAS: Tools and Algorithms for the Construction and Analysis of Systems
    TCC:
      - Theory of Cryptography Conference
      - Theory of Cryptography
    TEI:
      - International Conference on Tangible, Embedded, and Embodied Interaction
      - International Conference on Tangible and Embedded Interaction
    TPDL: International Conference on Theory and Practice of Digital Libraries
    UAI: Conference on Uncertainty in Artificial Intelligence
    UbiComp:
      - ACM International Joint Conference on Pervasive and Ubiquitous Computing
      - ACM International Conference on Ubiquitous Computing
    UIST: ACM Symposium on User Interface Software and Technology
    UMAP: Conference on User Modeling, Adaptation and Personalization
    USS: USENIX Security Symposium
    VLDB:
      - International Conference on Very Large Data Bases
      - Very Large Data Bases Conference
    VMCAI: Verification, Model Checking, and Abstract Interpretation
    VRST: ACM Symposium on Virtual Reality Software and Technology
    WACV: IEEE Winter Conference on Applications of Computer Vision
    WebSci: ACM Web Science Conference
    WSC: Winter Simulation Conference
    WSDM: ACM International Conference on Web Search and Data Mining
    WWW:
      - The Web Conference
      - International World Wide Web Conference
