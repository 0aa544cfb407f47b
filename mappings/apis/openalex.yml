# How `biblift fetch openalex` talks to OpenAlex's API. A path a.b is the key b inside a.
name: OpenAlex
url: https://api.openalex.org
key: {variable: OPENALEX_API_KEY, header: Authorization}
budget: {remaining: x-ratelimit-remaining, reset: x-ratelimit-reset}

record:
  id: id
  doi: doi
  volatile: [relevance_score]  # depends on the query, not on the work

single:
  by-doi: works/doi:{}

list:
  path: works
  size-parameter: per_page
  size: 100
  records: results
  total: meta.count
  next-cursor: meta.next_cursor

# Lists cut the authors at 100, and do not always say so. Such a work is asked for alone.
cut:
  flag: is_authors_truncated
  list: authorships
  length: 100
  by-id: works/{}

filters:
  orcid: authorships.author.orcid:{}
  ror: authorships.institutions.ror:{}
  issn: primary_location.source.issn:{}

# The filter `ror` misses an institution's parts. `lineage` has them, but takes OpenAlex's own id.
sub-units: {look-up: "institutions/ror:{}", filter: "authorships.institutions.lineage:{}"}

# Lists otherwise leave out many datasets and records of repositories.
whole-corpus: {corpus: all}

dois: {start: "doi:", separator: "|", most: 50}

# No `refresh`: from_updated_date needs a paid plan.
