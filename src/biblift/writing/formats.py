"""The output formats: how one is chosen, and the text of descriptions in each."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import orjson

from biblift.errors import UsageError, did_you_mean
from biblift.rdf.terms import PREFIXES, XSD, Description, Node, count_triples, term_of, text_of

EXTENSIONS = {"turtle": ".ttl", "ntriples": ".nt", "nquads": ".nq", "jsonld": ".jsonld"}
FORMATS = tuple(EXTENSIONS)

_NOT_WRITTEN = (".rdf", ".xml", ".trig", ".owl", ".zst", ".xz", ".bz2", ".zip")
_LOCAL_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
_INTEGER = re.compile(rf'"(0|-?[1-9][0-9]*)"\^\^<{re.escape(XSD)}integer>')
_MOST_REMEMBERED = 10_000

# The objects of these are terms of a vocabulary, so they have prefixed names in Turtle.
_VOCABULARY_KEYS = frozenset({"rdf:type", "dblp:bibtexType", "datacite:usesIdentifierScheme"})


class Syntax(ABC):
    """A document is the head, the blocks and the foot; the first block loses its separator."""

    head = separator = foot = ""

    @abstractmethod
    def block(self, description: Description) -> str:
        """The text of a description, starting with the separator."""

    def encode(self, descriptions: Sequence[Description]) -> tuple[bytes, int]:
        """The blocks of some descriptions in UTF-8, and the number of their triples."""
        # One by one, since one wide character slows the encoding of all text that is joined to it.
        blocks = b"".join(map(str.encode, map(self.block, descriptions)))
        return blocks, count_triples(descriptions)


class _Spellings(dict[str, str]):
    """A memo that is read at the speed of a dict, and forgets everything when it grows large."""

    def __init__(self, spell: Callable[[str], str]) -> None:
        self._spell = spell

    def __missing__(self, key: str) -> str:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        self[key] = spelling = self._spell(key)
        return spelling


def _prefixed(term: str, prefixes: Mapping[str, str]) -> str | None:
    """An IRI term's prefixed name, if it has a plain one."""
    for prefix, namespace in prefixes.items():
        start = len(namespace) + 1
        if term.startswith(namespace, 1) and _LOCAL_NAME.fullmatch(term, start, len(term) - 1):
            return f"{prefix}:{term[start:-1]}"
    return None


class Lines(Syntax):
    """N-Triples, or N-Quads if there is a graph."""

    def __init__(self, graph: str | None) -> None:
        self._end = f" {graph} .\n" if graph else " .\n"
        # Python looks up a plain dict faster than a subclass such as `_Spellings`.
        self._predicates: dict[str, str] = {}

    def block(self, description: Description) -> str:
        return self.encode([description])[0].decode()

    def encode(self, descriptions: Sequence[Description]) -> tuple[bytes, int]:
        predicates, end = self._predicates, self._end
        blocks = []
        triples = 0
        for description in descriptions:
            parts: list[str] = []
            for subject, node in description.items():
                for key, terms in node.items():
                    try:
                        predicate = predicates[key]
                    except KeyError:
                        predicate = predicates[key] = f" {term_of(key)} "
                    # A plain loop over the terms takes a tenth longer.
                    if len(terms) == 1:
                        parts += subject, predicate, terms[0], end
                    elif len(terms) == 2:
                        first, second = terms
                        parts += subject, predicate, first, end, subject, predicate, second, end
                    elif terms:
                        parts += subject, predicate, f"{end}{subject}{predicate}".join(terms), end
                        triples += len(terms) - 1
            triples += len(parts) // 4
            blocks.append("".join(parts).encode())
        if len(predicates) > _MOST_REMEMBERED:
            predicates.clear()
        return b"".join(blocks), triples


class Turtle(Syntax):
    """Turtle for people: prefixes, and one block per subject."""

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        self.head = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in prefixes.items())
        self._prefixes = prefixes
        self._predicates = _Spellings(self._predicate)
        self._short = _Spellings(self._shorten)

    def block(self, description: Description) -> str:
        predicates, short = self._predicates, self._short
        parts: list[str] = []
        for subject, node in description.items():
            parts += "\n", subject
            for key, terms in node.items():
                if key in _VOCABULARY_KEYS:
                    objects = ", ".join(map(short.__getitem__, terms))
                elif len(terms) == 1:
                    objects = terms[0]
                    if objects[0] == '"' and objects[-1] == ">":
                        objects = short[objects]
                elif terms:
                    objects = ",\n        ".join(terms)
                else:
                    continue
                parts += predicates[key], objects, " ;"
            parts[-1] = " .\n"
        return "".join(parts)

    def _predicate(self, key: str) -> str:
        return "\n    a " if key == "rdf:type" else f"\n    {self._shorten(term_of(key))} "

    def _shorten(self, term: str) -> str:
        if term[0] == "<":
            return _prefixed(term, self._prefixes) or term
        if number := _INTEGER.fullmatch(term):
            return number[1]
        if term[0] == '"' and term[-1] == ">":
            text, _, datatype = term.rpartition("^^")
            return f"{text}^^{self._shorten(datatype)}"
        return term


class JsonLd(Syntax):
    """A context with the prefixes, and one line per subject."""

    separator = ","
    foot = "\n]}\n"

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        # JSON-LD takes a name as a prefix only if its IRI ends in a delimiter.
        usable = {name: iri for name, iri in prefixes.items() if name and iri[-1:] in ("/", "#")}
        self.head = f'{{"@context": {orjson.dumps(usable).decode()},\n"@graph": ['
        self._names = _Spellings(lambda key: _prefixed(term_of(key), usable) or term_of(key)[1:-1])

    def block(self, description: Description) -> str:
        return "".join(
            f",\n{orjson.dumps(self._node(subject, node)).decode()}"
            for subject, node in description.items()
        )

    def named_graph(self, graph: str, description: Description) -> str:
        """Like `block`, for statements in a named graph."""
        nodes = [self._node(subject, node) for subject, node in description.items()]
        return f",\n{orjson.dumps({'@id': _identifier(graph), '@graph': nodes}).decode()}"

    def _node(self, subject: str, node: Node) -> dict[str, object]:
        """The node object of one subject."""
        written: dict[str, object] = {"@id": _identifier(subject)}
        for key, terms in node.items():
            if key == "rdf:type" and all(term[0] == "<" for term in terms):
                written["@type"] = [self._names[term] for term in terms]
            else:
                values = [self._value(term) for term in terms]
                written[self._names[key]] = values[0] if len(values) == 1 else values
        return written

    def _value(self, term: str) -> object:
        if term[0] != '"':
            return {"@id": _identifier(term)}
        suffix = term[term.rindex('"') + 1 :]
        if not suffix:
            return text_of(term)
        if suffix[0] == "@":
            return {"@value": text_of(term), "@language": suffix[1:]}
        return {"@value": text_of(term), "@type": self._names[suffix[2:]]}


def _identifier(term: str) -> str:
    """What `@id` holds for an IRI or a blank node."""
    return term[1:-1] if term[0] == "<" else term


def choose_format(output: Path | None, asked: str | None) -> str:
    """The format that was asked for, else the one that the extension names, else Turtle."""
    if asked is not None:
        if asked not in FORMATS:
            hint = did_you_mean(asked, FORMATS) or f"; choose one of {', '.join(FORMATS)}"
            raise UsageError(f'unknown format "{asked}"{hint}')
        return asked
    name = output.name.lower().removesuffix(".gz") if output else ""
    if name.endswith(_NOT_WRITTEN):
        known = ", ".join(EXTENSIONS.values())
        raise UsageError(f"{output}: biblift writes {known}, each also with .gz; or give --format")
    return next((each for each, end in EXTENSIONS.items() if name.endswith(end)), "turtle")


def syntax_of(
    name: str, prefixes: Mapping[str, str] = PREFIXES, graph: str | None = None
) -> Syntax:
    """The writer of a format. `graph` is the term that N-Quads puts every triple in."""
    if name == "turtle":
        return Turtle(prefixes)
    if name == "jsonld":
        return JsonLd(prefixes)
    return Lines(graph)
