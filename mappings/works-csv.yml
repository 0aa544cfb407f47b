# The CSV that biblift writes. It is read only if it is named. lists.yml has the rules.
version: 2
biblift:
  source: works-csv
  format: table
  recognise:
    - {has: [key, type, title, authors, editors, venue, container, publication], priority: 9}
  include: [tables.yml, shared.yml, lists.yml]

fields:
  doi: fn:doi($(doi))
  key: $(doi) else fn:label($(key))
  pub: fn:iri("urn:biblift:works-csv:", $(key) else "unknown")
  kind:
    - {when: $(type) == "Thesis", then: lift:Thesis}
    - {when: $(type) == "Report", then: lift:Report}
    - {when: $(type) == "WebPage", then: lift:WebPage}
    - {when: $(type) == "Editorship", then: dblp:Book}
    - when: $(type) matches '^(Article|Inproceedings|Incollection|Book|Reference|Data)$'
      then: fn:concat("https://dblp.org/rdf/schema#", $(type))
    - else: dblp:Informal
  arxivId: fn:arxiv($(doi))
  # The apostrophe keeps a spreadsheet from running the text as a formula.
  heading: fn:title(fn:replace($(title), '^''(?=\s*[-=+@])'))
  published: fn:date($(year))
  container: fn:label($(container))
  shortName: fn:otherThan(fn:label($(venue)), $(container))
  volumeName: fn:label($(volume))
  issueName: fn:label($(issue))
  pageRange: fn:pages($(pages))
  publisherName: fn:label($(publisher))
  link: $(url)

mappings:
  work: {use: listedWork}
  authors: {use: listedCreators, for: "fn:split($(authors), '; ')"}
  editors:
    use: listedCreators
    for: fn:split($(editors), '; ')
    with: {role: editor, relation: lift:editorOf}
