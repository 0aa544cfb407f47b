"""The statements of shape files, and errors that point into those files."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import pyoxigraph

from biblift.errors import BibliftError, DataError, UsageError
from biblift.files import SHAPES
from biblift.files.places import entries
from biblift.rdf.ntriples import Triple
from biblift.rdf.terms import Description, key_of, term_of
from biblift.validation.findings import SH

T = TypeVar("T")

_NIL = term_of("rdf:nil")


class ShapeGraph:
    """The union of some shape files. Its keys are the usual ones, and sh: for SHACL's own."""

    def __init__(self, user_files: Sequence[Path], *, bundled: bool) -> None:
        self.nodes: Description = {}
        self.files: dict[str, Path] = {}
        """The last file that says something about each subject."""
        self.user_files: list[Path] = []
        self._blank_nodes = 0
        for path in sorted(SHAPES.glob("*.ttl")) if bundled else ():
            self._add(path, pyoxigraph.parse(path=path, format=pyoxigraph.RdfFormat.TURTLE))
        seen = {path.resolve() for path in self.files.values()} if user_files else set()
        for path in _shape_files(user_files):
            if path.resolve() not in seen:
                seen.add(path.resolve())
                self.user_files.append(path)
                self._add(path, _read(path))

    def _add(self, path: Path, quads: Iterable[pyoxigraph.Quad]) -> None:
        # Numbered in order of appearance, so that every process and run gives the same labels.
        labels: dict[str, str] = {}

        def spell(node: object) -> str:
            term = str(node)
            if term[0] == "_" and term not in labels:
                self._blank_nodes += 1
                labels[term] = f"_:shape{self._blank_nodes}"
            return labels.get(term, term)

        for quad in quads:
            subject, value = spell(quad.subject), spell(quad.object)
            values = self.nodes.setdefault(subject, {}).setdefault(_key(quad.predicate.value), [])
            if value not in values:
                values.append(value)
            self.files[subject] = path

    def values(self, subject: str, key: str) -> Sequence[str]:
        return self.nodes.get(subject, {}).get(key, ())

    def value(self, subject: str, key: str) -> str | None:
        """The value of a property that may have only one."""
        values = self.values(subject, key)
        if len(values) > 1:
            raise self.error(subject, f"has {len(values)} values of {key}; SHACL allows one")
        return values[0] if values else None

    def members(self, head: str) -> list[str]:
        """The members of an RDF list. A ValueError if `head` does not start one."""
        cells: dict[str, str] = {}
        while head != _NIL:
            first, rest = self.values(head, "rdf:first"), self.values(head, "rdf:rest")
            if head in cells or len(first) != 1 or len(rest) != 1:
                raise ValueError("must be a list in round brackets")
            cells[head], head = first[0], rest[0]
        return list(cells.values())

    def is_a(self, subject: str, kind: str) -> bool:
        """Whether `subject` has the class, or one of its subclasses."""
        return kind in self.reachable(self.values(subject, "rdf:type"), "rdfs:subClassOf")

    def reachable(self, starts: Sequence[str], key: str) -> list[str]:
        """The given nodes, and all that a property leads to from them."""
        return closure(starts, lambda node: self.values(node, key))

    def triples(self) -> Iterator[Triple]:
        for subject, node in self.nodes.items():
            for key, values in node.items():
                predicate = sh(key[3:]) if key.startswith("sh:") else term_of(key)
                for value in values:
                    yield subject, predicate, value

    def error(self, subject: str, cause: str, clue: str = "") -> UsageError:
        return UsageError(self.remark(subject, cause, clue))

    def remark(self, subject: str, cause: str, clue: str = "") -> str:
        """A message about a node. It has a line number if one line alone has the word `clue`."""
        path = self.files.get(subject)
        line = _only_line(path, clue) if path and clue else ""
        return f"{path or 'shapes'}{line}: {self.name(subject)} {cause}"

    def name(self, subject: str) -> str:
        """A node as a reader can find it: a blank one by its path and by what holds it."""
        if subject[0] != "_":
            return brief(subject)
        paths = [brief(path) for path in self.values(subject, "sh:path") if path[0] == "<"]
        name = f"the shape for {paths[0]}" if paths else "an unnamed shape"
        holders = {value: holder for holder, _, value in self.triples()}
        while subject[0] == "_" and subject in holders:
            subject = holders.pop(subject)
        return name if subject[0] == "_" else f"{name} in {brief(subject)}"


def closure(starts: Iterable[T], step: Callable[[T], Iterable[T]]) -> list[T]:
    """The starts, and all that any number of steps leads to; the nearest first."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for each in found:
        new = [other for other in dict.fromkeys(step(each)) if other not in seen]
        seen.update(new)
        found += new
    return found


def sh(name: str) -> str:
    """The term of a name in SHACL's namespace."""
    return f"<{SH}{name}>"


def brief(term: str) -> str:
    """A term for a message, with a prefix where one of ours fits.

    >>> brief('"7"^^<http://www.w3.org/2001/XMLSchema#integer>')
    '"7"^^xsd:integer'
    """
    if term[0] == "<":
        return _key(term[1:-1])
    text, mark, datatype = term.rpartition('"^^')
    return f"{text}{mark}{brief(datatype)}" if mark and term[-1] == ">" else term


def _key(iri: str) -> str:
    return f"sh:{iri[len(SH) :]}" if iri.startswith(SH) else _cached_key(iri)


_cached_key = lru_cache(maxsize=1024)(key_of)


def _shape_files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in map(Path, paths):
        if not path.exists():
            raise UsageError(f"{path}: there is no such file of shapes")
        files = (
            [each for each in entries(path) if each.suffix == ".ttl"] if path.is_dir() else [path]
        )
        if not files:
            raise UsageError(f"{path}: the folder has no .ttl file of shapes")
        yield from files


def _read(path: Path) -> Iterator[pyoxigraph.Quad]:
    from biblift.reading.rdf import quads

    try:
        yield from quads(path)
    except DataError as error:
        raise UsageError(str(error)) from error


def _only_line(path: Path, word: str) -> str:
    from biblift.reading.text import read_text

    with suppress(BibliftError):
        if path.is_file():
            alone = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")
            lines = read_text(path).split("\n")
            found = [number for number, line in enumerate(lines, 1) if alone.search(line)]
            if len(found) == 1:
                return f":{found[0]}"
    return ""
