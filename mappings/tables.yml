# Look-up tables that several sources share. To add entries, give --mapping a file of this form.

biblift:
  tables:
    # Crossref's types, which OpenAlex has too. Any other is Informal, unless a source knows better.
    crossrefKinds:
      journal-article: dblp:Article
      proceedings-article: dblp:Inproceedings
      proceedings: lift:Proceedings
      book: dblp:Book
      book-set: dblp:Book
      edited-book: dblp:Book
      monograph: dblp:Book
      reference-book: dblp:Book
      book-chapter: dblp:Incollection
      book-part: dblp:Incollection
      book-section: dblp:Incollection
      book-track: dblp:Incollection
      reference-entry: dblp:Reference
      dissertation: lift:Thesis
      dataset: dblp:Data
      database: dblp:Data
      posted-content: dblp:Informal
      report: lift:Report
      standard: lift:Report
    # Zotero's types. One that is not here, such as a film, is Informal.
    zoteroKinds:
      journalArticle: dblp:Article
      magazineArticle: dblp:Article
      newspaperArticle: dblp:Article
      conferencePaper: dblp:Inproceedings
      book: dblp:Book
      bookSection: dblp:Incollection
      dictionaryEntry: dblp:Reference
      encyclopediaArticle: dblp:Reference
      thesis: lift:Thesis
      dataset: dblp:Data
      computerProgram: dblp:Data
      manuscript: dblp:Informal
      preprint: dblp:Informal
      report: lift:Report
      standard: lift:Report
      blogPost: lift:WebPage
      forumPost: lift:WebPage
      webpage: lift:WebPage
    # The schema:genre of a work, by its source's word for it as fn:slug writes that. Research
    # papers and other ordinary works have none.
    genres:
      addendum: erratum
      clarification: erratum
      correction: erratum
      correction-addition: erratum
      corrigendum: erratum
      erratum: erratum
      published-erratum: erratum
      partial-retraction: retraction
      removal: retraction
      retraction: retraction
      retraction-notice: retraction
      retraction-of-publication: retraction
      withdrawal: retraction
      expression-of-concern: expression of concern
      editorial: editorial
      editorial-material: editorial
      introductory-journal-article: editorial
      comment: letter
      letter: letter
      letter-to-the-editor: letter
      lettersandcomments: letter
      review: review
      review-article: review
      short-survey: review
      systematic-review: review
      book-review: book review
      review-book: book review
      abstract: abstract
      conference-abstract: abstract
      meeting-abstract: abstract
      conference-poster: poster
      poster: poster
      news: news
      news-item: news
    # The lift:medium of a work, by its type in CSL, Zotero, RIS, BibTeX or ORCID.
    media:
      speech: talk
      presentation: talk
      SLIDE: talk
      lecture-speech: talk
      conference-presentation: talk
      conference-poster: talk
      broadcast: broadcast
      podcast: broadcast
      radioBroadcast: broadcast
      tvBroadcast: broadcast
      motion_picture: film
      film: film
      videoRecording: film
      MPCT: film
      VIDEO: film
      video: film
      movie: film
      song: recording
      audioRecording: recording
      SOUND: recording
      audio: recording
      interview: interview
      patent: patent
      PAT: patent
    # Preprint servers and data repositories, by DOI prefix. Where journals share the prefix, the
    # key is the form of the DOI, with # for a digit.
    repositories:
      "10.1101/######": bioRxiv
      "10.1101/########": medRxiv
      "10.1101/####.##.##.######": bioRxiv
      "10.1101/####.##.##.########": medRxiv
      "10.64898/####.##.##.######": bioRxiv
      "10.64898/####.##.##.########": medRxiv
      "10.2196/preprints.####": JMIR Preprints
      "10.2196/preprints.#####": JMIR Preprints
      "10.32388": Qeios
      "10.2139": SSRN
      "10.5061": Dryad
      "10.5281": Zenodo
      "10.6084": Figshare
      "10.7910": Harvard Dataverse
      "10.17605": OSF
      "10.17632": Mendeley Data
      "10.20944": Preprints.org
      "10.21203": Research Square
      "10.21227": IEEE DataPort
      "10.22541": Authorea
      "10.26434": ChemRxiv
      "10.31219": OSF Preprints
      "10.31223": EarthArXiv
      "10.31224": engrXiv
      "10.31234": PsyArXiv
      "10.31235": SocArXiv
      "10.32942": EcoEvoRxiv
      "10.36227": TechRxiv
      "10.48550": CoRR
