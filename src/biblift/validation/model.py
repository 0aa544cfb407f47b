"""Shapes, as the rest of the stage sees them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from biblift.validation.paths import PropertyPath
from biblift.validation.shape_graph import closure


class Constraint(NamedTuple):
    name: str
    """The parameter's name in SHACL, such as minCount."""
    argument: Any
    shapes: tuple["Shape", ...] = ()
    """The shapes that it checks the values against."""


class Closed(NamedTuple):
    allowed: frozenset[str]
    namespaces: tuple[str, ...]
    """From lift:closedFor: if there are any, properties outside them are allowed too."""


@dataclass(eq=False)
class Shape:
    term: str
    path: PropertyPath | None = None
    severity: str = "Violation"
    lenient_on: tuple[str, ...] = ()
    """From lift:warningOn: a finding is a mere warning if the node's term starts so."""
    message: str | None = None
    constraints: list[Constraint] = field(default_factory=list)
    properties: list["Shape"] = field(default_factory=list)
    targets: dict[str, list[str]] = field(default_factory=dict)
    """Class, Node, SubjectsOf, ObjectsOf, or SPARQL for sh:target -> its terms or keys."""
    queries: list[str] = field(default_factory=list)
    """The nodes that hold its SPARQL: values of sh:sparql, and components' validators."""

    @cached_property
    def parts(self) -> list["Shape"]:
        """The shape cut into shapes that can each be checked alone on the same focus node."""
        if self.path is not None or not self.is_compiled:
            return [self]
        return [replace(self, properties=[]), *self.properties]

    @property
    def children(self) -> Iterator["Shape"]:
        yield from self.properties
        for constraint in self.constraints:
            yield from constraint.shapes

    @cached_property
    def descendants(self) -> list["Shape"]:
        """The shapes that it uses, however indirectly; itself only if it is recursive."""
        return closure(self.children, lambda shape: shape.children)

    @cached_property
    def is_compiled(self) -> bool:
        """Whether we check it ourselves. SPARQL and recursion are left to pySHACL."""
        return "SPARQL" not in self.targets and not any(
            shape.queries or shape in shape.descendants for shape in (self, *self.descendants)
        )

    @property
    def is_vocabulary_check(self) -> bool:
        """Whether it only guards a namespace, so that passing it says nothing about a node."""
        return any(c.name == "closed" and c.argument.namespaces for c in self.constraints)
