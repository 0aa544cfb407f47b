# How the records of one work become one description. docs/works.md says which records those are.
#
# To change a part, put it in a file of your own, under `merge:`, and give that to --mapping.
version: 1
merge:
  # Each property comes from the first of these sources that has it. Sources that are not listed
  # come last, in the order of their names.
  precedence:
    [dblp, crossref, datacite, openalex, europepmc, semanticscholar, scopus, wos, csl, zotero,
     zotero-csv, bibtex, ris, orcid, works-csv]

  # Properties with an order of their own. `creators` is the whole list of authors or editors.
  except:
    # The search API of dblp gives names only; the publishers' lists have ORCIDs and affiliations.
    creators:
      [crossref, datacite, dblp, openalex, europepmc, semanticscholar, csl, zotero, zotero-csv,
       scopus, wos, bibtex, ris, orcid, works-csv]
    # OpenAlex and Semantic Scholar date a work by its first day online, not by its issue.
    dblp:yearOfPublication:
      [dblp, crossref, datacite, europepmc, scopus, wos, csl, zotero,
       zotero-csv, bibtex, ris, orcid, openalex, semanticscholar, works-csv]

  # Properties that take the values of all sources. docs/graph.md says which of lift:cites count.
  union:
    - lift:alias
    - lift:cites
    - lift:hasPreprint
    - lift:hasVersion
    - lift:identifier
    - lift:isbn
    - lift:issn
    - lift:preprintOf
    - lift:versionOf
    - prov:wasDerivedFrom

  # The first property is not taken from a record that lost on the second: the month of another
  # year, or the issue of another volume, would be wrong.
  depends:
    dblp:monthOfPublication: dblp:yearOfPublication
    lift:issue: lift:volume
    lift:containerShort: rdf:type
    lift:repository: rdf:type
    lift:series: rdf:type

  # The report lists the works whose sources disagree on these, letter case and punctuation aside.
  compare:
    rdf:type: type
    dblp:title: title
    schema:genre: genre
    dblp:yearOfPublication: year
    dblp:pagination: pages
    lift:volume: volume
    lift:issue: issue
