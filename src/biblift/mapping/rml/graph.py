"""An RML file as resources whose properties have one name in both vocabularies, and a line."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from biblift.errors import UsageError, did_you_mean
from biblift.mapping.vocabulary import ANNOTATION, FNML, OLD_RML, RML, RR, local_name
from biblift.rdf.terms import XSD
from biblift.reading.rdf_guards import guarded_turtle
from biblift.reading.streams import UnreadableError

_NAMESPACES = (RML, RR, OLD_RML, FNML, ANNOTATION, "http://semweb.mmlab.be/ns/rml-target#")
# Hints for optimisers, and what is told from a file's content.
_HARMLESS = ("inverseExpression", "structuralAnnotation", "encoding", "compression")
_MAPS = "subject predicate object graph datatype language child parent function parameter return"
_OTHERS = """baseIRI class condition constant field fieldName functionExecution functionValue
    innerJoin input inputValue inputValueMap iterator joinCondition leftJoin logicalSource null
    parentLogicalView parentTermMap parentTriplesMap path predicateObjectMap reference
    referenceFormulation root source template termType viewOn"""
_KNOWN = (*_MAPS.split(), *(f"{each}Map" for each in _MAPS.split()), *_OTHERS.split(), *_HARMLESS)


class _Lines(io.RawIOBase):
    """Gives the parser a line at a time, so that we know how far it has read."""

    def __init__(self, text: bytes) -> None:
        self.text = io.BytesIO(text)
        self.line = 0
        self._ended = True

    def read(self, size: int = -1, /) -> bytes:
        piece = self.text.readline(size)
        self.line += self._ended and bool(piece)
        self._ended = piece.endswith(b"\n")
        return piece


class Resource:
    """A node of the mapping. It remembers which of its properties were asked for."""

    def __init__(self, term: Any, place: str) -> None:
        self.term = term
        self.place = place
        self.properties: dict[str, list[Resource]] = {}
        self.places: dict[str, str] = {}
        self.asked: set[str] = set()

    @property
    def text(self) -> str:
        """An IRI or a lexical form."""
        return str(self.term.value)

    @property
    def is_iri(self) -> bool:
        return isinstance(self.term, ox.NamedNode)

    @property
    def is_literal(self) -> bool:
        return isinstance(self.term, ox.Literal)

    @property
    def datatype(self) -> str | None:
        plain = not self.is_literal or self.language or self.term.datatype.value == f"{XSD}string"
        return None if plain else str(self.term.datatype.value)

    @property
    def language(self) -> str | None:
        return self.term.language if self.is_literal else None

    def all(self, name: str) -> "list[Resource]":
        self.asked.add(name)
        return self.properties.get(name, [])

    def one(self, name: str) -> "Resource | None":
        if len(found := self.all(name)) > 1:
            raise self.error(f"{shown(name)} is given twice", name)
        return found[0] if found else None

    def need(self, name: str, what: str) -> "Resource":
        if (found := self.one(name)) is None:
            raise self.lacks(name, what)
        return found

    def lacks(self, name: str, what: str) -> UsageError:
        """The error for a missing property, unless something unknown stands in its place."""
        for other in self.properties:
            if ":" not in other and other not in _KNOWN:
                return self.refusal(other, _KNOWN)
        return self.error(f"{what} needs {shown(name)}")

    def refusal(self, name: str, known: Iterable[str]) -> UsageError:
        hint = did_you_mean(name, known).replace('mean "', 'mean "rml:')
        hint = hint or "; docs/rml.md says what is"
        return self.error(f"{shown(name)} is not supported here{hint}", name)

    def error(self, cause: str, name: str = "") -> UsageError:
        return UsageError(f"{self.places.get(name, self.place)}: {cause}")


def shown(name: str) -> str:
    return name if ":" in name else f"rml:{name}"


class Graph:
    def __init__(self, file: Path, text: str) -> None:
        self.resources: dict[Any, Resource] = {}
        self.modern = False
        """It is in the w3id.org vocabulary."""
        try:
            lines = _Lines(*guarded_turtle([text.encode()]))
        except UnreadableError as error:
            raise UsageError(f"{file}: {error}") from error
        base = file.resolve().as_uri()
        parser = ox.parse(lines, ox.RdfFormat.TURTLE, base_iri=base)  # type: ignore[arg-type]
        try:
            for quad in parser:
                self._add(quad, f"{file}:{lines.line}")
        except SyntaxError as error:
            place = f"{file}:{error.lineno or 1}"
            raise UsageError(f"{place}: is not valid Turtle: {error.msg}") from error
        self.prefixes = {
            prefix: namespace
            for prefix, namespace in parser.prefixes.items()
            if not namespace.startswith((*_NAMESPACES, base))
        }

    def _add(self, quad: ox.Quad, place: str) -> None:
        if isinstance(quad.object, ox.Triple):
            raise UsageError(f"{place}: quoted triples are not supported")
        subject = self.resources.setdefault(quad.subject, Resource(quad.subject, place))
        value = Resource(quad.object, place)
        if not value.is_literal:
            value = self.resources.setdefault(quad.object, value)
        if not subject.properties:
            subject.place = place
        name = iri = quad.predicate.value
        self.modern |= iri.startswith(RML)
        if iri.startswith(_NAMESPACES):
            name = "biblift:" * iri.startswith(ANNOTATION) + local_name(iri)
        if name == "logicalTarget":
            raise UsageError(
                f"{place}: rml:logicalTarget is not supported; name the output with -o"
            )
        values = subject.properties.setdefault(name, [])
        subject.places[name] = place
        if all(each.term != value.term for each in values):
            values.append(value)

    def having(self, *names: str) -> Iterator[Resource]:
        """The resources with one of the properties."""
        for each in self.resources.values():
            if any(name in each.properties for name in names):
                yield each

    def refuse_the_rest(self) -> None:
        """Refuse every RML property that the reader came by without understanding it."""
        for each in self.resources.values():
            for name in each.properties if each.asked else ():
                ours = ":" not in name or name.startswith("biblift:")
                if ours and name not in each.asked and name not in _HARMLESS:
                    raise each.refusal(name, each.asked)
