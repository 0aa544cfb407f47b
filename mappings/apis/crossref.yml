# How `biblift fetch crossref` talks to Crossref's REST API. A path a.b is the key b inside a.
name: Crossref
url: https://api.crossref.org
key: {variable: CROSSREF_API_KEY, header: Crossref-Plus-API-Token}
contact: {variable: CROSSREF_MAILTO, parameter: mailto}  # selects the polite pool
rate: {requests: x-rate-limit-limit, interval: x-rate-limit-interval}

record:
  id: DOI
  doi: DOI
  volatile: [score]  # depends on the query, not on the work

single:
  by-doi: works/{}
  record: message

list:
  path: works
  size-parameter: rows
  size: 1000
  records: message.items
  total: message.total-results
  next-cursor: message.next-cursor
  # The server may keep the position itself, and move on even when its answer was lost.
  cursor-skips: true

filters:
  orcid: orcid:{}
  ror: ror-id:{}
  issn: issn:{}

# `ror-id` also matches funders. A work is the institution's own if one of these has the id.
affiliated: [author, editor, chair, translator, contributor, institution]

dois: {start: "doi:", separator: ",doi:", most: 50}

refresh:
  filter: from-index-date
  date: indexed.date-time
