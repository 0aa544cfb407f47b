"""Where validation starts: `Checker` while a graph is built, `GraphCheck` on a whole one."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from biblift.rdf.ntriples import triples
from biblift.rdf.terms import Description
from biblift.validation import stored
from biblift.validation.engine import Engine
from biblift.validation.findings import Finding
from biblift.validation.loading import Shapes
from biblift.validation.locality import Known, known_after
from biblift.validation.model import Shape
from biblift.validation.paths import TARGET, Types, View, followed_back


class Checker:
    def __init__(self, user_shapes: Sequence[Path], *, bundled: bool = True) -> None:
        self.shapes = shapes = Shapes(user_shapes, bundled=bundled)
        local = [shape for shape in shapes.targeted if self._fits_a_description(shape)]
        self._global = [shape for shape in shapes.targeted if shape not in local]
        self._by_object = [
            (key, shape) for shape in local for key in shape.targets.get("ObjectsOf", ())
        ]
        self._engine = Engine(shapes, local, {})
        self.check: Callable[[Description, Types], list[Finding]] = (
            self._check_with_objects if self._by_object else self._engine.check
        )
        """The findings on a description, given the classes of what it points to."""
        self.needs_graph = bool(self._global)
        """Whether some shapes look further than one description, and so need `check_graph`."""
        self.notes = shapes.notes
        """What the user's files say that has no effect."""

    def _check_with_objects(self, description: Description, types: Types) -> list[Finding]:
        found = self._engine.check(description, types)
        view = View(description, types, {})
        for key, shape in self._by_object:
            for node in description.values():
                for value in node.get(key, ()):
                    found += self._engine.check_one(shape, value, view)
        return list(dict.fromkeys(found))

    def check_graph(self, ntriples: Sequence[Path]) -> list[Finding]:
        """The findings of the shapes that `check` leaves out."""
        batches = GraphCheck(self.shapes, self._global, ntriples).batches()
        return [finding for batch in batches for finding in batch]

    def _fits_a_description(self, shape: Shape) -> bool:
        starts = [known_after(key, Known.ALL) for key in shape.targets.get("ObjectsOf", ())]
        # A target node must be checked even if no description has it.
        return "Node" not in shape.targets and self.shapes.is_local(
            shape, min([Known.ALL, *starts])
        )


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
            found, counted = self._shapes.pyshacl.check_graph(self._in_memory, triples(self._files))
            self.checked = len(counted)
            yield found
        if not self._streamed:
            return
        with stored.stored_graph() as graph:
            size = graph.fill(self._files, self._extra_keys())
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

    def _extra_keys(self) -> stored.ExtraKeys:
        extra = stored.ExtraKeys(set(), set(), [])
        for shape in self._streamed:
            extra.object_marks.update(shape.targets.get("ObjectsOf", ()))
            extra.node_marks.extend((n, TARGET + shape.term) for n in shape.targets.get("Node", ()))
            for each in (shape, *shape.descendants):
                extra.inverted.update(followed_back(each.path) if each.path else ())
        return extra
