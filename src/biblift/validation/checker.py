"""Validation while a graph is built: each description alone, then what needs the whole."""

from collections.abc import Callable, Sequence
from pathlib import Path

from biblift.rdf.terms import Description
from biblift.validation.engine import Engine
from biblift.validation.findings import Finding
from biblift.validation.loading import Shapes
from biblift.validation.model import Shape
from biblift.validation.reach import Known, known_after
from biblift.validation.view import Types, View


class Checker:
    def __init__(self, user_shapes: Sequence[Path], *, bundled: bool = True) -> None:
        self.shapes = shapes = Shapes(user_shapes, bundled=bundled)
        local = [shape for shape in shapes.targeted if self._fits_a_description(shape)]
        self._further = [shape for shape in shapes.targeted if shape not in local]
        self._by_object = [
            (key, shape) for shape in local for key in shape.targets.get("ObjectsOf", ())
        ]
        self._engine = Engine(shapes, local, {})
        self.check: Callable[[Description, Types], list[Finding]] = (
            self._check_with_objects if self._by_object else self._engine.check
        )
        """The findings on a description, given the classes of what it points to."""
        self.needs_graph = bool(self._further)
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
        from biblift.validation.graphs import GraphCheck

        batches = GraphCheck(self.shapes, self._further, ntriples).batches()
        return [finding for batch in batches for finding in batch]

    def _fits_a_description(self, shape: Shape) -> bool:
        starts = [known_after(key, Known.ALL) for key in shape.targets.get("ObjectsOf", ())]
        # A target node must be checked even if no description has it.
        return "Node" not in shape.targets and self.shapes.is_local(
            shape, min([Known.ALL, *starts])
        )
