"""One graph on a server: adding, deleting and looking up triples, in portions that it accepts."""

import re
from collections import Counter
from collections.abc import Callable

from biblift.pushing.endpoint import Endpoint, TooLargeError
from biblift.pushing.triples import Counts, Line

_PROBE_CANDIDATES = 8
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
        self._iri = iri
        self._has_store: bool | None = None
        self._uploads = _Portions(50_000, 8 << 20)
        self._updates = _Portions(2_000, 512 << 10)
        self._lookups = _Portions(50, 128 << 10)

    def counts(self) -> Counts:
        query = b"SELECT ?p (COUNT(*) AS ?n) { %s } GROUP BY ?p" % self._within(b"?s ?p ?o")
        rows = self._select(query)
        return Counter({f"<{row['p']}>".encode(): int(row["n"]) for row in rows if "p" in row})

    def add(self, lines: list[Line]) -> None:
        if self._has_store is None:
            lines = self._try_store(lines)
        if self._has_store:
            self._uploads.send(lines, lambda some: self.endpoint.upload(b"".join(some), self._iri))
        else:
            self._update(b"INSERT", lines)

    def _try_store(self, lines: list[Line]) -> list[Line]:
        """Test the Graph Store service with one of these triples; gives those left to send.

        A triple that the graph already has would prove nothing. If all that are looked up are
        there, the test waits for the next batch.
        """
        candidates = lines[:: 1 + len(lines) // _PROBE_CANDIDATES]
        there = self.present(candidates) if self.endpoint.guesses_store else set()
        probe = next((line for line in candidates if line not in there), None)
        if probe is not None:
            self._has_store = self.endpoint.find_store(
                probe, self._iri, lambda: bool(self.present([probe]))
            )
        return [line for line in lines if line != probe] if self._has_store else lines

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
            if only_here and self._iri is None:
                return b"%s FILTER NOT EXISTS { GRAPH ?g { %s } }" % (triple, triple)
            return self._within(triple)

        def request(some: list[Line]) -> None:
            # Not VALUES: Virtuoso refuses long text there, and may scan the graph for each row.
            arms = (b"{ %s BIND(%d AS ?n) }" % (pattern(line), n) for n, line in enumerate(some))
            rows = self._select(_as_sparql(b"SELECT ?n { %s }" % b" UNION ".join(arms)))
            found.update(some[int(row["n"])] for row in rows)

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
                deletes_from_default=verb == b"DELETE" and self._iri is None,
            )

        self._updates.send(lines, request)

    def _select(self, query: bytes) -> list[dict[str, str]]:
        return self.endpoint.select(query, of_default_graph=self._iri is None)

    def _name(self) -> bytes:
        return b"DEFAULT" if self._iri is None else f"GRAPH <{self._iri}>".encode()

    def _within(self, triples: bytes) -> bytes:
        return triples if self._iri is None else b"%s { %s }" % (self._name(), triples)


def _as_sparql(text: bytes) -> bytes:
    r"""Keep a backslash before a "u" from being read as an escape.

    Some servers decode \u before they parse, others after. This spelling is the same to both.

    >>> print(_as_sparql(rb'"\\u0022 \\\u0001"').decode())
    "\\\U000000750022 \\\u0001"
    """
    if b"\\\\" not in text:
        return text
    return _ESCAPE.sub(lambda found: rb"\\\U%08X" % ord(found[1]) if found[1] else found[0], text)
