"""One graph on a server: adding, deleting and looking up triples, in portions that it accepts."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress

from pyoxigraph import RdfFormat, parse

from biblift.errors import ServiceError
from biblift.pushing.endpoint import Endpoint, ReadOnlyStoreError, Row, TooLargeError
from biblift.pushing.triples import Counts, Line, terms_of
from biblift.rdf.terms import XSD, literal

_PAGE_ROWS = 100_000
_LARGEST_TO_FETCH = 50_000
_IRI = re.compile(r'[^\x00-\x20<>"{}|^`\\]+')
_LANGUAGE = re.compile(r"[A-Za-z0-9-]+")
_ESCAPE = re.compile(rb"\\\\([uU])|\\.")


class _Portions:
    """Cuts work into requests, and into smaller ones from then on when one is too large."""

    def __init__(self, triples: int, size: int) -> None:
        self._triples, self._size = triples, size

    def send(self, lines: list[Line], request: Callable[[list[Line]], None]) -> None:
        start = 0
        while start < len(lines):
            portion = lines[start : start + self._triples]
            while len(portion) > 1 and sum(map(len, portion)) > self._size:
                portion = portion[: len(portion) * 3 // 4]
            try:
                request(portion)
            except TooLargeError:
                if len(portion) == 1:
                    raise
                self._triples = len(portion) // 2
            else:
                start += len(portion)


class RemoteGraph:
    def __init__(self, endpoint: Endpoint, iri: str | None) -> None:
        """An `iri` of None is the default graph."""
        self.endpoint = endpoint
        self.iri = iri
        self._has_store: bool | None = None
        self._uploads = _Portions(50_000, 8 << 20)
        self._updates = _Portions(2_000, 512 << 10)
        self._lookups = _Portions(50, 128 << 10)

    def counts(self) -> Counts:
        query = b"SELECT ?p (COUNT(*) AS ?n) { %s } GROUP BY ?p" % self._within(b"?s ?p ?o")
        rows = self._select(query)
        return Counter(
            {
                term.encode(): int(row["n"]["value"])
                for row in rows
                if "p" in row and (term := _term(row["p"]))
            }
        )

    def read(self, predicate: bytes | None, count: int) -> Iterator[list[Line]]:
        """The `count` triples with a predicate, or with any, but for those no update could name.

        A server may cut a page short, and sorting is beyond some. So each page starts with the
        last row of the one before, which shows whether the order has held.
        """
        pattern = self._within(b"?s %s ?o" % (predicate or b"?p"))
        name = predicate.decode() if predicate else None
        done, size = 0, _PAGE_ROWS
        last: list[tuple[str | None, str | None, str | None]] = []
        while done < count:
            query = b"SELECT * { %s } LIMIT %d OFFSET %d" % (pattern, size, done - len(last))
            try:
                rows = self._select(query)
            except TooLargeError:
                if (size := size // 4) < 2:
                    raise
                continue
            page = [(_term(row["s"]), name or _term(row["p"]), _term(row["o"])) for row in rows]
            if len(page) <= len(last) or page[: len(last)] != last:
                raise ServiceError(
                    "the endpoint's graph changed while it was read; nothing was sent, push again"
                )
            yield [f"{s} {p} {o} .\n".encode() for s, p, o in page[len(last) :] if s and p and o]
            done, last = done + len(page) - len(last), page[-1:]

    def add(self, lines: list[Line]) -> None:
        if self._has_store is None and self.endpoint.guesses_store:
            self._update(b"INSERT", lines[:1])
            self._has_store, lines = self._find_store(lines[0]), lines[1:]
        if self._has_store is not False and self.endpoint.has_store:
            with suppress(ReadOnlyStoreError):
                return self._uploads.send(lines, self._upload)
        self.avoid_store()
        return self._update(b"INSERT", lines)

    def _upload(self, lines: list[Line]) -> None:
        self.endpoint.upload(b"".join(lines), self.iri)

    def _find_store(self, latest: Line) -> bool:
        """Whether a guessed Graph Store URL gives this very graph, with its `latest` triple.

        Nothing is written to a guess: Blazegraph takes RDF at any path, into its default graph.
        """
        size, start = self.counts().total(), [term.decode() for term in terms_of(latest)[:2]]

        def is_this_graph(text: bytes) -> bool:
            try:
                found = [[str(s), str(p)] for s, p, _, _ in parse(text, RdfFormat.TURTLE)]
            except SyntaxError:
                return False
            return len(found) == size and start in found

        return size <= _LARGEST_TO_FETCH and self.endpoint.find_store(self.iri, is_this_graph)

    def avoid_store(self) -> None:
        """Add by SPARQL Update from now on."""
        self._has_store = False

    def delete(self, lines: list[Line]) -> None:
        self._update(b"DELETE", lines)

    def present(self, lines: list[Line], *, only_here: bool = False) -> set[Line]:
        """Which of these triples the graph holds.

        The server does the comparing, so it does not matter how it respells a literal.
        Where the default graph is the union of all graphs, `only_here` ignores the named ones.
        """
        found: set[Line] = set()

        def pattern(triple: bytes) -> bytes:
            if only_here and self.iri is None:
                return b"%s FILTER NOT EXISTS { GRAPH ?g { %s } }" % (triple, triple)
            return self._within(triple)

        def request(some: list[Line]) -> None:
            # Not VALUES: Virtuoso refuses long text there, and may scan the graph for each row.
            arms = (b"{ %s BIND(%d AS ?n) }" % (pattern(line), n) for n, line in enumerate(some))
            rows = self._select(_as_sparql(b"SELECT ?n { %s }" % b" UNION ".join(arms)))
            found.update(some[int(row["n"]["value"])] for row in rows)

        self._lookups.send(lines, request)
        return found

    def replace_by(self, other: "RemoteGraph") -> None:
        """Take another graph's triples in place of its own.

        COPY, because unlike MOVE it can be repeated: Virtuoso answers a second MOVE by emptying
        the target.
        """
        self.endpoint.update(b"COPY %s TO %s" % (other._name(), self._name()))

    def drop(self) -> None:
        self.endpoint.update(b"DROP SILENT %s" % self._name())

    def _update(self, verb: bytes, lines: list[Line]) -> None:
        def request(some: list[Line]) -> None:
            data = self._within(b"\n" + b"".join(some))
            self.endpoint.update(
                _as_sparql(b"%s DATA { %s }" % (verb, data)),
                deletes_from_default=verb == b"DELETE" and self.iri is None,
            )

        self._updates.send(lines, request)

    def _select(self, query: bytes) -> list[Row]:
        return self.endpoint.select(query, of_default_graph=self.iri is None)

    def _name(self) -> bytes:
        return b"DEFAULT" if self.iri is None else f"GRAPH <{self.iri}>".encode()

    def _within(self, triples: bytes) -> bytes:
        return triples if self.iri is None else b"%s { %s }" % (self._name(), triples)


def _term(value: dict[str, str]) -> str | None:
    """A term of a query's answer, unless it is a blank node or malformed."""
    text, kind = value["value"], value.get("type")
    if kind == "uri":
        return f"<{text}>" if _IRI.fullmatch(text) else None
    if kind not in ("literal", "typed-literal"):
        return None
    language, datatype = value.get("xml:lang"), value.get("datatype")
    if language:
        return f"{literal(text)}@{language}" if _LANGUAGE.fullmatch(language) else None
    if datatype and datatype != f"{XSD}string":
        return f"{literal(text)}^^<{datatype}>" if _IRI.fullmatch(datatype) else None
    return literal(text)


def _as_sparql(text: bytes) -> bytes:
    r"""Keep a backslash before a "u" from being read as an escape.

    Some servers decode \u before they parse, others after. This spelling is the same to both.

    >>> print(_as_sparql(rb'"\\u0022 \\\u0001"').decode())
    "\\\U000000750022 \\\u0001"
    """
    if b"\\\\" not in text:
        return text
    return _ESCAPE.sub(lambda found: rb"\\\U%08X" % ord(found[1]) if found[1] else found[0], text)
