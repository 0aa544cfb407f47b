"""Check nodes against the shapes that target them, by a plan for each layout of node."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from biblift.rdf.terms import Description, Node
from biblift.validation.constraints import findings
from biblift.validation.findings import Finding
from biblift.validation.generating import FastCheck, Generator
from biblift.validation.loading import Shapes
from biblift.validation.model import Shape
from biblift.validation.paths import INVERSE, TARGET, Nodes, Types, View

Layout = tuple[str | None, ...]

GENERATE_AFTER = 16
"""A layout gets a function of its own once it has this many nodes; rare ones are not worth it."""
_MOST_LAYOUTS = 4096


@dataclass(slots=True)
class Plan:
    """What is left to check on the nodes of one layout."""

    is_targeted: bool
    parts: list[Shape]
    untested: list[Shape]
    """The parts that `fast_check` does not test."""
    fast_check: FastCheck | None = None
    uses: int = 0


class Engine:
    def __init__(
        self,
        shapes: Shapes,
        chosen: Sequence[Shape],
        superclasses: Mapping[str, Collection[str]],
        *,
        generates: bool = True,
    ) -> None:
        """Each of the `chosen` shapes must be compiled, or stay within a description."""
        self._shapes = shapes
        self._chosen = [(shape, _marks(shape)) for shape in chosen]
        self._superclasses = superclasses
        self._generates = generates
        self._clear_caches()

    def _clear_caches(self) -> None:
        self._generator = Generator()
        self._plans: dict[Layout, Plan] = {}
        self._part_checks: dict[Shape, FastCheck] = {}
        self._complete_checks: dict[Layout, FastCheck] = {}
        """The fast checks that test all parts, so that a node that passes one is done."""

    def check(
        self, subjects: Description, types: Types, nodes: Nodes | None = None
    ) -> list[Finding]:
        """The findings on `subjects`. What they point to is looked up in `nodes`, or in them."""
        if nodes is None:
            nodes = subjects
        found: list[Finding] = []
        complete_checks = self._complete_checks
        for focus, node in subjects.items():
            try:
                if complete_checks[(*node, None, *node["rdf:type"])](focus, node, nodes, types):
                    continue
            except (KeyError, ValueError):
                pass
            found += self._check_slowly(focus, node, nodes, types)
        return found

    def plan(self, node: Node) -> Plan:
        layout = _layout(node)
        if layout not in self._plans:
            if len(self._plans) >= _MOST_LAYOUTS:
                self._clear_caches()
            classes = node.get("rdf:type", [])
            inherited = (each for kind in classes for each in self._superclasses.get(kind, ()))
            marks = {*(("Class", kind) for kind in (*classes, *inherited)), *node}
            shapes = [shape for shape, wanted in self._chosen if not wanted.isdisjoint(marks)]
            is_settled = self._generator.is_settled
            parts = [part for shape in shapes for part in shape.parts if not is_settled(part, node)]
            is_targeted = not all(shape.is_vocabulary_check for shape in shapes)
            self._plans[layout] = Plan(is_targeted, parts, parts)
        return self._plans[layout]

    def _check_slowly(self, focus: str, node: Node, nodes: Nodes, types: Types) -> list[Finding]:
        plan = self.plan(node)
        if plan.uses == GENERATE_AFTER and self._generates:
            self._generate(plan, node)
        plan.uses += 1
        if plan.fast_check and _passes(plan.fast_check, focus, node, nodes, types):
            parts = plan.untested
        elif self._generates:
            parts = [p for p in plan.parts if not self._part_passes(p, focus, node, nodes, types)]
        else:
            parts = plan.parts
        view = View(nodes, types, self._superclasses)
        return [finding for part in parts for finding in self.check_one(part, focus, view)]

    def _part_passes(self, part: Shape, focus: str, node: Node, nodes: Nodes, types: Types) -> bool:
        """Try the fast check of this one part, which serves rare layouts too."""
        if not self._generator.can_test(part, node):
            return False
        values = {part.path: node[part.path]} if isinstance(part.path, str) else {}
        if part not in self._part_checks:
            self._part_checks[part] = self._generator.function([part], values)
        return _passes(self._part_checks[part], focus, values, nodes, types)

    def check_one(self, shape: Shape, focus: str, view: View) -> Iterable[Finding]:
        if shape.is_compiled:
            return findings(shape, focus, view)
        return self._shapes.pyshacl.check_node(shape, focus, view)

    def _generate(self, plan: Plan, node: Node) -> None:
        tested = [part for part in plan.parts if self._generator.can_test(part, node)]
        plan.fast_check = self._generator.function(tested, node)
        plan.untested = [part for part in plan.parts if part not in tested]
        if not plan.untested:
            self._complete_checks[_layout(node)] = plan.fast_check


def _passes(check: FastCheck, focus: str, node: Node, nodes: Nodes, types: Types) -> bool:
    try:
        return check(focus, node, nodes, types)
    except (KeyError, ValueError):
        return False


def _layout(node: Node) -> Layout:
    return (*node, None, *node.get("rdf:type", ()))


def _marks(shape: Shape) -> set[str | tuple[str, str]]:
    """The classes and keys of which any one makes a node a target of the shape."""
    return {
        TARGET + shape.term,
        *(("Class", kind) for kind in shape.targets.get("Class", ())),
        *shape.targets.get("SubjectsOf", ()),
        *(INVERSE + key for key in shape.targets.get("ObjectsOf", ())),
    }
