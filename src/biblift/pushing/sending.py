"""Changes that are logged, sent, and then verified on the server."""

from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from biblift.errors import ServiceError
from biblift.progress import Progress
from biblift.pushing.remote import RemoteGraph
from biblift.pushing.state import Action, State
from biblift.pushing.triples import Counts, Line, Spool, terms_of

_ROUNDS = 3
_SMALL_GRAPH = 30_000
_STEPS = {"add": "Sending triples", "delete": "Deleting triples"}


class Sender:
    """Changes a remote graph, and keeps count of its triples by predicate.

    Counts are cheap to ask for and show where to look: single triples are looked up only for
    predicates whose count is not as expected, and for a sample.
    """

    def __init__(
        self, graph: RemoteGraph, log: State | None, scratch: Path, progress: Progress
    ) -> None:
        self.graph = graph
        self.counts: Counts = graph.counts()
        self._log = log
        self._progress = progress
        self._paths = (scratch / f"{id(self)}-{number}" for number in count())

    def spool(self, batches: Iterable[list[Line]] = ()) -> Spool:
        spool = Spool(next(self._paths))
        for lines in batches:
            spool.extend(lines)
        return spool

    def read(self, predicates: Iterable[bytes]) -> Spool:
        """The graph's triples that have these predicates."""
        counts = {term: self.counts[term] for term in predicates}
        there, total = self.spool(), sum(counts.values())
        # A server counts its way to each page, so a large graph is read a predicate at a time.
        is_small = 0 < total <= self.counts.total() <= _SMALL_GRAPH
        for term, size in [(None, self.counts.total())] if is_small else counts.items():
            for lines in self.graph.read(term, size):
                there.extend([line for line in lines if term or terms_of(line)[1] in counts])
                self._progress("Reading the endpoint", len(there), total)
        return there

    def absent(self, batches: Iterable[list[Line]]) -> Iterator[list[Line]]:
        """Of each batch, the triples that the graph lacks."""
        for lines in batches:
            self._progress("Checking the endpoint", 0, None)
            there = self.graph.present(lines) if self.counts else set()
            yield [line for line in lines if line not in there]

    def present(self, batches: Iterable[list[Line]]) -> Iterator[list[Line]]:
        """Of each batch, the triples that the graph itself has."""
        for lines in batches:
            yield sorted(self.graph.present(lines, only_here=True))

    def add(self, *spools: Spool) -> None:
        for spool in spools:
            self._until_done("add", spool)

    def delete(self, *spools: Spool) -> None:
        for spool in spools:
            self._until_done("delete", spool)

    def _until_done(self, action: Action, todo: Spool) -> None:
        for _ in range(_ROUNDS):
            if not todo:
                return
            self._send(action, todo)
            todo = self._not_done(action, todo)
            if todo and self._log:
                self._log.doubt(todo.batches())
            if todo and action == "add":
                # The Graph Store URL may lead to another dataset, or garble text.
                self.graph.avoid_store()
        if todo:
            wrong = "lacks" if action == "add" else "still has"
            raise ServiceError(
                f"the server accepted the changes, but its graph {wrong} {len(todo):,} of the"
                f" triples, such as: {todo.sample()[0].decode().strip()[:500]}"
            )

    def _send(self, action: Action, todo: Spool) -> None:
        request = self.graph.add if action == "add" else self.graph.delete
        done = 0
        for lines in todo.batches():
            self._progress(_STEPS[action], done, len(todo))
            number = self._log.log(action, lines) if self._log else 0
            request(lines)
            if self._log:
                self._log.confirm(number)
            done += len(lines)
        self._progress(_STEPS[action], done, len(todo))

    def _not_done(self, action: Action, sent: Spool) -> Spool:
        before, self.counts = self.counts, self.graph.counts()
        change = self.counts - before if action == "add" else before - self.counts
        unexpected = {term for term, size in sent.counts.items() if change[term] != size}

        def wrong(batches: Iterable[list[Line]]) -> Iterator[list[Line]]:
            if action == "add":
                return self.absent(batches)
            return self.present(batches)

        sample_is_wrong = any(wrong([sent.sample()]))
        return self.spool(wrong(sent.batches() if sample_is_wrong else sent.having(unexpected)))
