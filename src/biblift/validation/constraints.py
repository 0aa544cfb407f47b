"""What each constraint of SHACL Core means. Generated checks only take short cuts to this."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from biblift.rdf.terms import XSD, term_of, text_of
from biblift.validation.findings import Finding
from biblift.validation.literals import (
    compare,
    datatype_of,
    is_triple_term,
    is_well_formed,
    language_of,
)
from biblift.validation.messages import message_for
from biblift.validation.model import Closed, Constraint, Shape
from biblift.validation.paths import INVERSE, View, as_sparql, follow
from biblift.validation.shape_graph import sh

_ORDERS = {
    "minExclusive": (1,),
    "minInclusive": (0, 1),
    "maxExclusive": (-1,),
    "maxInclusive": (-1, 0),
    "lessThan": (-1,),
    "lessThanOrEquals": (-1, 0),
}
PAIRS = ("equals", "disjoint", "lessThan", "lessThanOrEquals")


def _has_language(ranges: Sequence[str], term: str) -> bool:
    tag = language_of(term)
    return bool(tag) and any(each == "*" or f"{tag}-".startswith(f"{each}-") for each in ranges)


def _has_text(term: str) -> bool:
    return term[0] != "_" and not is_triple_term(term)


def _bound(name: str) -> Callable[[str, str], bool]:
    return lambda bound, term: compare(term, bound) in _ORDERS[name]


TERM_TESTS: dict[str, Callable[[Any, str], bool]] = {
    "datatype": lambda datatype, term: datatype_of(term) == datatype and is_well_formed(term),
    "nodeKind": lambda starts, term: term[0] in starts and not is_triple_term(term),
    "minLength": lambda least, term: _has_text(term) and len(text_of(term)) >= least,
    "maxLength": lambda most, term: _has_text(term) and len(text_of(term)) <= most,
    "pattern": lambda pattern, term: _has_text(term) and pattern.search(text_of(term)) is not None,
    "in": lambda allowed, term: term in allowed,
    "languageIn": _has_language,
    **{name: _bound(name) for name in _ORDERS if name not in PAIRS},
}
"""The constraints that look at one value and at nothing else."""

LOGIC: dict[str, Callable[[Iterator[bool]], bool]] = {
    "node": all,
    "and": all,
    "or": any,
    "not": lambda answers: not any(answers),
    "xone": lambda answers: sum(answers) == 1,
}
"""The constraints that combine whether one value conforms to other shapes."""


def findings(shape: Shape, focus: str, view: View) -> Iterator[Finding]:
    """The results of validating one focus node against a shape that is not recursive."""
    path = shape.path
    if path is None:
        values: Sequence[str] = (focus,)
    else:
        values = view.values(focus, path) if isinstance(path, str) else follow(path, [focus], view)
    for constraint in shape.constraints:
        if constraint.name == "closed":
            for value in values:
                for key, objects in view.node(value).items():
                    if not allows(constraint.argument, key):
                        yield from (_finding(shape, constraint, focus, o, key) for o in objects)
        else:
            for fault in faults(constraint, focus, values, view):
                if not (constraint.name == "datatype" and _left_to_pattern(shape, fault)):
                    yield _finding(shape, constraint, focus, fault)
    for child in shape.properties:
        for value in values:
            yield from findings(child, value, view)


def conforms(shape: Shape, focus: str, view: View) -> bool:
    return next(findings(shape, focus, view), None) is None


def allows(closed: Closed, key: str) -> bool:
    """Whether a closed shape allows a property."""
    if key in closed.allowed or key[0] == INVERSE:
        return True
    return bool(closed.namespaces) and not term_of(key).startswith(closed.namespaces)


def faults(
    constraint: Constraint, focus: str, values: Sequence[str], view: View
) -> Sequence[str | None]:
    """One item for each result of a constraint: the value at fault, or None if no single one is."""
    name, argument, shapes = constraint
    if test := TERM_TESTS.get(name):
        return [value for value in values if not test(argument, value)]
    if name == "class":
        return [value for value in values if not view.is_a(value, argument)]
    if combine := LOGIC.get(name):
        return [v for v in values if not combine(conforms(shape, v, view) for shape in shapes)]
    if name in PAIRS:
        return _pair_faults(name, values, view.values(focus, argument))
    if name == "uniqueLang":
        tags = Counter(map(language_of, values))
        return [None for tag, count in tags.items() if tag and count > 1]
    if name == "hasValue":
        return () if argument in values else (None,)
    if shapes:
        wanted, *others = shapes
        values = [v for v in values if conforms(wanted, v, view)]
        values = [v for v in values if not any(conforms(other, v, view) for other in others)]
    at_least = name in ("minCount", "qualifiedMinCount")
    return () if (len(values) >= argument if at_least else len(values) <= argument) else (None,)


def _pair_faults(name: str, values: Sequence[str], others: Sequence[str]) -> list[str]:
    if name in _ORDERS:
        return [v for v in values for other in others if compare(v, other) not in _ORDERS[name]]
    shared = set(values).intersection(others)
    if name == "disjoint":
        return [value for value in values if value in shared]
    return [value for value in (*values, *others) if value not in shared]


def _left_to_pattern(shape: Shape, value: str | None) -> bool:
    """Whether an ill-formed year or month is already reported by a pattern of the shape.

    SHACL leaves it open whether sh:datatype finds these, and pySHACL's does not. This way both
    give the same single finding.
    """
    datatype = datatype_of(value or "_")
    return (
        value is not None
        and str(datatype).startswith(f"<{XSD}g")
        and Constraint("datatype", datatype) in shape.constraints
        and any(
            name == "pattern" and not TERM_TESTS[name](argument, value)
            for name, argument, _ in shape.constraints
        )
    )


def _finding(
    shape: Shape, constraint: Constraint, focus: str, value: str | None, key: str | None = None
) -> Finding:
    path = key or shape.path
    name = constraint.name
    return Finding(
        focus,
        None if path is None else as_sparql(path),
        sh(f"{name[0].upper()}{name[1:]}ConstraintComponent"),
        "Warning" if focus.startswith(shape.lenient_on) else shape.severity,
        message_for(shape, constraint, key),
        value,
        shape.term,
    )
