"""Which shapes are local: they can be judged from one description, and so reject its record alone.

A local shape finds on each description just what it would find there in the whole graph.
Any shape for which that is in doubt is checked on the whole graph.
"""

from collections.abc import Callable
from enum import IntEnum

from biblift.validation.constraints import PAIRS
from biblift.validation.model import Shape
from biblift.validation.paths import PropertyPath


class Known(IntEnum):
    """What a description says about a node."""

    BEYOND = 0
    """Not even which node it is: the path to it has left the description."""
    TERM = 1
    CLASSES = 2
    ALL = 3


OWNED = frozenset(
    {
        "datacite:hasIdentifier",
        "dblp:hasSignature",
        "dblp:signaturePublication",
        "schema:interactionStatistic",
    }
)
"""The keys whose values are subjects of the same description."""

TYPED = frozenset(
    {
        "dblp:authoredBy",
        "dblp:createdBy",
        "dblp:editedBy",
        "dblp:publishedAsPartOf",
        "dblp:publishedInStream",
        "dblp:signatureCreator",
        "dblp:signatureInstitution",
        "schema:affiliation",
    }
)
"""The keys whose values' classes come with the description, exactly as the graph has them."""


def known_after(path: PropertyPath | None, start: Known) -> Known:
    """What is known about the nodes that a path leads to."""
    if path is None:
        return start
    if isinstance(path, str):
        if start < (Known.CLASSES if path == "rdf:type" else Known.ALL):
            return Known.BEYOND
        return Known.ALL if path in OWNED else Known.CLASSES if path in TYPED else Known.TERM
    operator, parts = path
    if operator == "^":
        return Known.BEYOND
    if operator == "/":
        for part in parts:
            start = known_after(part, start)
        return start
    once = min(known_after(part, start) for part in parts)
    if operator in "*+" and once < Known.ALL:
        return Known.BEYOND
    return min(once, start)


def is_local(shape: Shape, start: Known, query_is_local: Callable[[Shape], bool]) -> bool:
    """Whether all that a shape asks is known, given what is known about its focus node."""
    queue = [(shape, start)]
    for each, focus in queue:
        values = known_after(each.path, focus)
        if values is Known.BEYOND:
            return False
        if each.queries and (focus < Known.ALL or not query_is_local(each)):
            return False
        for name, argument, _ in each.constraints:
            if values < {"class": Known.CLASSES, "closed": Known.ALL}.get(name, Known.TERM):
                return False
            if name in PAIRS and known_after(argument, focus) is Known.BEYOND:
                return False
        queue += [(child, values) for child in each.children if (child, values) not in queue]
    return True
