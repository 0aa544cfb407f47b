"""Fill the index from a SPARQL endpoint that holds dblp, asking about many works at a time."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from urllib.parse import unquote
from uuid import uuid4

from pyoxigraph import NamedNode

from biblift.errors import ServiceError
from biblift.iris import doi_term
from biblift.merging.dblp.cache import DOIS, SEARCHES, IndexBuilder
from biblift.merging.dblp.index import KEYS_BY_IRI, Statement, doi_of
from biblift.merging.dblp.search import MOST_CANDIDATES, Search
from biblift.rdf.terms import PREFIXES, literal, term_of, text_of, typed
from biblift.web.addresses import parse_url
from biblift.web.login import login_in
from biblift.web.session import Session, is_transient
from biblift.web.sparql import query_post

_BATCH = 100
_ROUND = 500
"""An interruption loses what was learnt about at most this many works."""
_DBLP_HOSTS = (".dblp.org", ".dblp.uni-trier.de", ".dblp.dagstuhl.de")
_FIRST_RETRIES = 4
"""Until the server has answered once, so that a wrong address shows quickly."""
_THROTTLED_RETRIES = 20
"""From then on; with the growing pauses, about 13 minutes. A throttle may also just hang up."""
_SHORTEST_TITLE = 3
"""In words. dblp has some shorter ones many thousand times."""
_KEPT = ", ".join(f"<{iri}>" for iri in KEYS_BY_IRI)

Row = dict[str, str]


def harvest_endpoint(address: str, builder: IndexBuilder) -> str | None:
    """Ask about new works, then about those whose answers have expired.

    An old answer is better than no graph, so a failure there is returned and not raised.
    """
    # The DOIs come first, since they make most searches needless.
    sorts = DOIS, f"NOT {DOIS}"
    with closing(_Endpoint(address)) as endpoint:
        for sort in sorts:
            for _ in builder.rounds(_ROUND, sort):
                _ask(endpoint, builder, again=False)
        try:
            for sort in sorts:
                for _ in builder.renewals(_ROUND, sort):
                    _ask(endpoint, builder, again=True)
        except ServiceError as error:
            builder.drop_round()
            return str(error)
    return None


def _ask(endpoint: "_Endpoint", builder: IndexBuilder, *, again: bool) -> None:
    rows = endpoint.rows(_records_query, builder.wanted(DOIS))
    builder.offer((row["s"], doi_of(row["o"])) for row in rows)
    builder.offer(_searched(endpoint, builder))
    builder.seek_records()
    builder.replace(_statements(endpoint.rows(_publications_query, builder.pending())))
    builder.seek_neighbours(known_too=again)
    neighbours = (term for term in builder.pending() if term[0] == "<")
    builder.replace(_statements(endpoint.rows(_neighbours_query, neighbours)))


def _searched(endpoint: "_Endpoint", builder: IndexBuilder) -> Iterator[tuple[str, str]]:
    """The records whose titles share a clue with a search's, each with its key."""
    keys = list(builder.wanted(SEARCHES))
    searches = list(map(Search.of, keys))
    clues = [set(builder.clues(each.title)) for each in searches]
    found: dict[int, set[str]] = {}
    query = partial(_search_query, searches)
    for row in endpoint.rows(query, map(str, range(len(keys)))):
        number = int(text_of(row["n"]))
        if not clues[number].isdisjoint(builder.clues(text_of(row["o"]))):
            found.setdefault(number, set()).add(row["s"])
    for number, records in found.items():
        if len(records) <= MOST_CANDIDATES:
            yield from ((record, keys[number]) for record in records)


def pause_for(host: str) -> float:
    """Seconds between requests. dblp's robots.txt asks for 10; other servers get no pause.

    >>> pause_for("sparql.dblp.org"), pause_for("localhost")
    (10, 0)
    """
    return 10 if f".{host}".endswith(_DBLP_HOSTS) else 0


def _records_query(dois: list[str]) -> str:
    spellings = " ".join(term for doi in dois for term in _spellings(doi))
    return f"SELECT ?s ?o {{ VALUES ?o {{ {spellings} }} ?s {term_of('dblp:doi')} ?o }}"


def _spellings(doi: str) -> set[str]:
    """dblp's own, and those of its older data."""
    upper = doi_term(doi)
    lower = upper.lower() if unquote(upper) == upper else upper
    return {upper, lower, upper.replace("<https://", "<http://dx.", 1)}


def _search_query(searches: list[Search], numbers: list[str]) -> str:
    """By whole titles, and by creator and year. A server answers both from its indexes."""
    batch = [(literal(number), searches[int(number)]) for number in numbers]
    titles = " ".join(f"({n} {literal(x)})" for n, each in batch for x in _wordings(each.title))
    names = " ".join(
        f"({n} {literal(name)} {literal(str(each.year or ''))})"
        for n, each in batch
        for name in each.names
    )
    title, signature, signed, year = (
        term_of(f"dblp:{key}")
        for key in ("title", "hasSignature", "signatureDblpName", "yearOfPublication")
    )
    by_title = f"{{ VALUES (?n ?o) {{ {titles} }} ?s {title} ?o }}"
    by_name = (
        f"{{ VALUES (?n ?name ?year) {{ {names} }} ?g {signed} ?name . ?s {signature} ?g . "
        f"?s {year} ?y . ?s {title} ?o FILTER(STRSTARTS(STR(?y), ?year)) }}"
    )
    return f"SELECT DISTINCT ?n ?s ?o {{ {by_title} UNION {by_name} }}"


def _wordings(title: str) -> list[str]:
    """As dblp may have a title: with a full stop, and with or without capitals.

    >>> _wordings("Moss on RDF walls")
    ['Moss on RDF Walls.', 'Moss on RDF walls.']
    """
    first, *words = title.removesuffix(".").split() or [""]
    if len(words) + 1 < _SHORTEST_TITLE:
        return []
    lower = [each.lower() if each.istitle() else each for each in words]
    upper = [each.title() if each.islower() and len(each) > 3 else each for each in words]
    stop = "" if title.endswith(("?", "!")) else "."
    return sorted({" ".join([first, *each]) + stop for each in (words, lower, upper)})


def _publications_query(records: list[str]) -> str:
    # One query for both, since a blank node's label holds only within one answer.
    values = " ".join(records)
    return (
        f"SELECT ?s ?p ?o {{ {{ VALUES ?s {{ {values} }} ?s ?p ?o }} UNION "
        f"{{ VALUES ?r {{ {values} }} ?r {term_of('dblp:hasSignature')} ?s . ?s ?p ?o }} }}"
    )


def _neighbours_query(terms: list[str]) -> str:
    values = " ".join(terms)
    return (
        f"SELECT ?s ?p ?o {{ {{ VALUES ?s {{ {values} }} ?s ?p ?o FILTER(?p IN ({_KEPT})) }} UNION "
        f"{{ VALUES ?r {{ {values} }} ?r {term_of('dblp:hasLocation')} ?s . ?s ?p ?o }} }}"
    )


def _statements(rows: Iterable[Row]) -> Iterator[Statement]:
    for row in rows:
        if key := KEYS_BY_IRI.get(text_of(row["p"])):
            yield row["s"], key, row["o"]


class _Endpoint:
    def __init__(self, address: str) -> None:
        self._url = parse_url(address, "--link-dblp")
        # The login in the environment is for the user's own endpoint, so it is not sent here.
        login = login_in(self._url)
        pause = pause_for(self._url.host)
        self._session = Session(
            {self._url: login}, retries=_FIRST_RETRIES, timeout=300, spacing=lambda _: pause
        )

    def close(self) -> None:
        self._session.close()

    def rows(self, query: Callable[[list[str]], str], items: Iterable[str]) -> Iterator[Row]:
        remaining = iter(items)
        while batch := list(islice(remaining, _BATCH)):
            yield from self._select(query, batch)

    def _select(self, query: Callable[[list[str]], str], batch: list[str]) -> list[Row]:
        post = query_post(self._url, query(batch).encode())
        response = self._session.send(self._url, *post)
        if self._session.retries == _FIRST_RETRIES:
            self._session.retries = _THROTTLED_RETRIES
            if is_transient(response):
                self._session.wait_as_asked(response)
                response = self._session.send(self._url, *post)
        # Virtuoso cuts an answer and still says 200.
        cut = "x-sparql-maxrows" in response.headers or "x-sql-state" in response.headers
        if (cut or response.status_code == 413) and len(batch) > 1:
            half = len(batch) // 2
            return self._select(query, batch[:half]) + self._select(query, batch[half:])
        if cut or not response.is_success:
            raise self._session.failure(response, "the answer was cut short" if cut else "")
        answer = uuid4().hex
        try:
            return [
                {name: _term(value, answer) for name, value in row.items()}
                for row in response.json()["results"]["bindings"]
            ]
        except (ValueError, LookupError, TypeError, AttributeError):
            advice = "that is no SPARQL answer; --link-dblp takes an endpoint or a local file"
            raise self._session.failure(response, advice) from None


def _term(binding: dict[str, str], answer: str) -> str:
    value = binding["value"]
    if binding["type"] == "bnode":
        return f"_:{answer}.{value}"
    if binding["type"] != "uri":
        return typed(value, binding.get("datatype", f"{PREFIXES['xsd']}string"))
    try:
        # The term goes into our next query and our output, so it has to be an IRI.
        return str(NamedNode(value))
    except ValueError:
        return literal(value)
