"""The intermediate form: what both front ends give, and the compiler and the RML writer take.

Each `place` is ``file:line``. Names of functions are not looked up until the rules are compiled.
The classes have no methods but those that are used, as each one costs start-up time.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from biblift.errors import UsageError
from biblift.mapping.header import Header
from biblift.mapping.paths import JsonPath, Step, parse_path
from biblift.mapping.vocabulary import FN, RML, RR

TermKind = Literal["iri", "uri", "unsafe", "blank", "literal"]
"""A "uri" is an IRI kept to ASCII; an "unsafe" one is neither encoded nor checked."""

DEFAULT_GRAPHS = (f"{RML}defaultGraph", f"{RR}defaultGraph")


class Origin(NamedTuple):
    """Where the items of a logical source come from."""

    access: str | None
    iterator: JsonPath = ()
    formulation: str = "jsonpath"
    nulls: tuple[str, ...] = ()
    """Texts that count as no value."""
    delimiter: str | None = None
    """That of a table, if the mapping states it."""


@dataclass(eq=False, repr=False)
class Field:
    """A logical source, which has an origin, or a field of one, which has a parent and a value."""

    name: str
    place: str
    origin: Origin | None = None
    parent: "Field | None" = None
    value: "Expression | None" = None
    iterates: bool | None = True
    """Whether a rule is applied once for each value. None: only if there can be several."""

    @property
    def has_rows(self) -> bool:
        """Its items are the rows of a table, so a reference names a column."""
        made = self.origin or self.value
        return isinstance(made, Origin | Parsed) and made.formulation == "csv"


@dataclass(frozen=True, repr=False)
class Constant:
    text: str


@dataclass(eq=False, repr=False)
class Reference:
    field: Field
    path: JsonPath
    place: str


@dataclass(eq=False, repr=False)
class Position:
    field: Field


@dataclass(eq=False, repr=False)
class Template:
    parts: "tuple[Expression, ...]"
    encoding: Literal["iri", "uri"] | None = None
    """How the parts other than constants are percent-encoded."""


class Argument(NamedTuple):
    label: str | None
    """Its parameter's name or IRI, or None if it is positional."""
    value: "Expression"


class JoinKey(NamedTuple):
    """Two values that must be equal: this source's, and the other's."""

    ours: "Expression"
    theirs: "Expression"


@dataclass(eq=False, repr=False)
class Call:
    function: str
    arguments: tuple[Argument, ...]
    place: str
    output: str | None = None


@dataclass(eq=False, repr=False)
class Join:
    """For each row of another source that matches, the list of its `values`."""

    source: Field
    keys: tuple[JoinKey, ...]
    values: "tuple[Expression, ...]"


@dataclass(eq=False, repr=False)
class Parsed:
    """A text that is data itself: the JSON value in it, or its rows if it is "csv"."""

    text: "Expression"
    formulation: str


Expression = Constant | Reference | Position | Template | Call | Join | Parsed


@dataclass(eq=False, repr=False)
class Term:
    kind: TermKind
    value: Expression | None
    """None makes a new blank node for each item."""
    datatype: Expression | None = None
    language: Expression | None = None
    conditions: tuple[Expression, ...] = ()
    natural: bool = False
    """JSON's numbers and booleans get their XSD datatypes."""


@dataclass(eq=False, repr=False)
class Link:
    """An object that is the subject of another rule."""

    rule: str
    keys: tuple[JoinKey, ...]
    conditions: tuple[Expression, ...] = ()


@dataclass(eq=False, repr=False)
class Statement:
    predicate: Term
    object: Term | Link
    graphs: tuple[Term, ...]
    place: str


@dataclass(eq=False, repr=False)
class Rule:
    """A triples map."""

    name: str
    source: Field
    subject: Term
    graphs: tuple[Term, ...]
    statements: tuple[Statement, ...]
    place: str
    base: str | None = None
    extras: bool = False
    references: bool = False


@dataclass(eq=False, repr=False)
class Document:
    """A mapping file, with what it includes."""

    file: Path
    name: str
    """The file as messages name it."""
    header: Header
    prefixes: dict[str, str]
    rules: list[Rule] = field(default_factory=list)
    version: Expression | None = None
    type: Expression | None = None
    strict: bool = False
    """RML-Core's rules hold: "" is a value, a list or a bad IRI in a term is an error."""
    bundled: bool = False
    names_venues: bool = False
    """It has a table of venues, which is another stage's to read."""
    mistakes: list[str] = field(default_factory=list)
    """Mistakes that leave the rules readable, but that must stop a run."""

    def checked(self) -> "Document":
        """Itself, if it is fit to be run."""
        if self.mistakes:
            raise UsageError("\n".join(dict.fromkeys(self.mistakes)))
        if not any(rule.statements for rule in self.rules):
            raise UsageError(f"{self.name}: has no rule with a predicate and an object")
        if self.header.skip and self.type is None:
            raise UsageError(f'{self.name}: "skip" needs "type" beside it, like "type: $(form)"')
        return self


@contextmanager
def within_depth(file: object) -> Iterator[None]:
    """Reading and compiling recurse through a mapping, so Python's limit is the mapping's."""
    try:
        yield
    except RecursionError:
        raise UsageError(f"{file}: its fields and calls are nested too deeply") from None


def reference(field: Field, path: str, place: str) -> Reference:
    """A path from the items of a field."""
    if field.has_rows and not path.startswith(("$.", "$[")) and path != "$":
        return Reference(field, (Step("key", path),), place)
    try:
        return Reference(field, parse_path(path), place)
    except ValueError as error:
        if (source := root_of(field)).origin:
            json_origin(source)
        raise UsageError(f'{place}: "{path}" is not a JSONPath: {error}') from error


def json_origin(source: Field) -> Origin:
    """Where a logical source's items come from. One that is neither JSON nor CSV is refused."""
    assert source.origin is not None
    if (formulation := source.origin.formulation) not in ("jsonpath", "csv"):
        raise UsageError(f'{source.place}: "{formulation}" is not supported, only JSONPath and CSV')
    return source.origin


def positional_call(name: str, *arguments: Expression, place: str) -> Call:
    """A call of a ``fn:`` function that a reader or a writer adds to what the user wrote."""
    return Call(FN + name, tuple(Argument(None, each) for each in arguments), place)


def leaves(expression: Expression | None) -> Iterator[Reference | Position]:
    """The references and positions in an expression."""
    match expression:
        case Reference() | Position():
            yield expression
        case Parsed(text):
            yield from leaves(text)
        case Template(parts):
            yield from (leaf for part in parts for leaf in leaves(part))
        case Call(_, arguments):
            yield from (leaf for _, argument in arguments for leaf in leaves(argument))


def root_of(start: Field) -> Field:
    """The logical source that a field belongs to."""
    while start.parent is not None:
        start = start.parent
    return start


def template_of(
    parts: list[Expression], encoding: Literal["iri", "uri"] | None = None
) -> Constant | Template:
    """A template in its one normal form: no empty or neighbouring constants."""
    merged: list[Expression] = []
    for part in parts:
        if isinstance(part, Constant) and merged and isinstance(merged[-1], Constant):
            merged[-1] = Constant(merged[-1].text + part.text)
        elif part != Constant(""):
            merged.append(part)
    first = merged[0] if merged else Constant("")
    if len(merged) <= 1 and isinstance(first, Constant):
        return first
    return Template(tuple(merged), encoding)
