"""Check a whole graph."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from biblift.validation import stored
from biblift.validation.engine import Engine
from biblift.validation.findings import Finding
from biblift.validation.loading import Shapes
from biblift.validation.model import Shape
from biblift.validation.paths import followed_back
from biblift.validation.view import TARGET


class GraphCheck:
    """One run of some shapes over N-Triples files, spelt as we write them."""

    def __init__(self, shapes: Shapes, chosen: Sequence[Shape], files: Sequence[Path]) -> None:
        self._shapes = shapes
        self._files = files
        self._streamed = [each for each in chosen if each.is_compiled or shapes.is_local(each)]
        self._in_memory = [each for each in chosen if each not in self._streamed]
        self.checked = 0
        """How many nodes a shape has targeted so far."""
        self.done = 0.0
        """Which share of the nodes has been looked at."""

    def batches(self) -> Iterator[list[Finding]]:
        """The findings, a few hundred nodes' at a time."""
        counted: set[str] = set()
        if self._in_memory:
            triples = stored.triples(self._files)
            found, counted = self._shapes.delegate.check_graph(self._in_memory, triples)
            self.checked = len(counted)
            yield found
        if not self._streamed:
            return
        with stored.stored_graph() as graph:
            size = graph.fill(self._files, self._wanted())
            # Generated tests go by a term's first character, and would take a triple for an IRI.
            generates = not graph.has_triple_terms
            engine = Engine(self._shapes, self._streamed, graph.superclasses, generates=generates)
            for batch in graph.batches():
                self.checked += sum(
                    engine.plan(node).is_targeted
                    for term, node in batch.items()
                    if term not in counted
                )
                self.done += len(batch) / size
                yield engine.check(batch, {}, graph)

    def _wanted(self) -> stored.Wanted:
        wanted = stored.Wanted(set(), set(), [])
        for shape in self._streamed:
            wanted.pointed_at.update(shape.targets.get("ObjectsOf", ()))
            wanted.marks.extend((n, TARGET + shape.term) for n in shape.targets.get("Node", ()))
            for each in (shape, *shape.descendants):
                wanted.inverted.update(followed_back(each.path) if each.path else ())
        return wanted
