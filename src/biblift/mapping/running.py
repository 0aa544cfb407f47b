"""A mapping run by itself, on the files that it names."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import filterfalse
from pathlib import Path
from typing import Any, NamedTuple

from biblift.errors import DataError, UsageError
from biblift.mapping.compiler.binding import Binder
from biblift.mapping.compiler.code import Program
from biblift.mapping.compiler.quads import QuadsCompiler
from biblift.mapping.compiler.terms import Quad, Speller
from biblift.mapping.compiler.usage import Usage, decoder
from biblift.mapping.inputs import json_values
from biblift.mapping.model import DEFAULT_GRAPHS, Document, Field, within_depth
from biblift.mapping.notes import Note, pending
from biblift.mapping.runtime import SeveralError, is_iri, unsafe_iri
from biblift.mapping.vocabulary import YARRRML_PREFIXES
from biblift.rdf.terms import PREFIXES
from biblift.reading.text import require_file

REMEMBERED_LINES = 50_000
"""A line is not written again as long as it is among about this many."""


_PREFIX = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")


class _Pass(NamedTuple):
    """One reading of one file, to fill an index or to make statements."""

    source: Field
    program: Program
    usage: Usage


class Run:
    def __init__(self, document: Document, base: str) -> None:
        self.document = document.checked()
        self.base = base
        self.needs_quads = False
        """There may be named graphs."""
        self.unsafe = False
        """There may be ill-formed IRIs."""
        self.notes: Counter[str] = Counter()
        self.examples: dict[str, str] = {}
        """The first detail of each cause in `notes`."""
        self.unmatched: list[str] = []
        """A message for each path that has matched nothing."""
        self._texts: list[object] = []
        self._passes = cache(self._compile)
        with within_depth(document.name):
            self._passes(False)

    def listing(self) -> str:
        return "\n\n".join(
            f"# For each JSON value in {_access(each.source)!a}\n{each.program.listing()}"
            for each in self._passes(False)
        )

    def prefixes(self) -> dict[str, str]:
        """The declared prefixes, and the predefined ones that the rules use."""
        used = " ".join(map(str, self._texts))
        known = {key: each for key, each in PREFIXES.items() if each in used}
        for key, each in YARRRML_PREFIXES.items():
            if each in used and each not in known.values():
                known[key] = each
        return {
            key: each
            for key, each in (known | self.document.prefixes).items()
            if _PREFIX.fullmatch(key) and is_iri(each)
        }

    def files(self) -> list[Path]:
        return [self._file(each.source) for each in self._passes(False)]

    def lines(self) -> Iterator[list[str]]:
        """The N-Quads lines, some at a time."""
        seen: set[str] = set()
        places: dict[tuple[str, Path], str] = {}
        matched: set[tuple[str, Path]] = set()
        for number, file in enumerate(self.files()):
            usage = self._passes(False)[number].usage
            waiting = usage.readings()
            places |= {(path, file): reading.place for path, reading in waiting.items()}
            for lines, value in self._mapped(number, file, decoder(usage.values, usage.loops)):
                for path in [path for path, reading in waiting.items() if reading.matches(value)]:
                    matched.add((path, file))
                    del waiting[path]
                if len(seen) > REMEMBERED_LINES:
                    seen.clear()
                fresh = list(filterfalse(seen.__contains__, dict.fromkeys(lines)))
                seen.update(fresh)
                yield fresh
        self.unmatched = [
            f'{place}: the path "{path}" matched no value in {file}'
            for (path, file), place in places.items()
            if (path, file) not in matched
        ]

    def _mapped(
        self, number: int, file: Path, decode: Callable[[bytes], Any]
    ) -> Iterator[tuple[list[str], Any]]:
        run = self._passes(False)[number].program.run
        for count, value in enumerate(json_values(file, decode), 1):
            lines: list[str] = []
            notes: list[Note] = []
            pending.notes = notes
            try:
                try:
                    run(value, lines.append)
                except SeveralError:
                    notes.clear()
                    run = self._passes(True)[number].program.run
                    run(value, lines.append)
            except DataError as error:
                raise DataError(f"{error} (in JSON value {count} of {file})") from error
            finally:
                pending.notes = None
            for cause, detail in notes:
                self.notes[cause] += 1
                self.examples.setdefault(cause, detail)
            yield lines, value

    def _compile(self, general: bool) -> list[_Pass]:
        binder = Binder(self.document, strict=self.document.strict, general=general)
        speller = Speller(binder, self.base)
        by_file: dict[str | None, list[Quad]] = {}
        for rule in self.document.rules:
            for quad in speller.quads(rule):
                by_file.setdefault(_access(rule.source), []).append(quad)
                self.needs_quads |= any(graph.detail not in DEFAULT_GRAPHS for graph in quad.graphs)
        nodes = binder.made.values()
        self.unsafe = any(
            node.operation == "call" and node.detail.python is unsafe_iri for node in nodes
        )
        self._texts = [
            node.detail for node in nodes if node.operation == "constant" and node.detail
        ]
        # Indexes and positions last from value to value, so their code cannot be changed midway.
        counts = any(node.operation == "position" and node.detail.origin for node in nodes)
        if not general and not binder.strict and (binder.indexes or counts):
            return self._passes(True)
        passes = []
        for index in binder.indexes.values():
            compiler = QuadsCompiler(binder)
            _access(index.source)
            passes.append(_Pass(index.source, *compiler.program([compiler.indexing(index)])))
        for quads in by_file.values():
            compiler = QuadsCompiler(binder)
            actions = [compiler.stating(quad) for quad in quads]
            passes.append(_Pass(quads[0].rule.source, *compiler.program(actions)))
        return passes

    def _file(self, source: Field) -> Path:
        access = _access(source)
        if access is None:
            raise UsageError(
                f'{source.place}: this source names no file; give it "access:", or give the'
                ' mapping to "biblift export" with --mapping'
            )
        if "://" in access:
            raise UsageError(f"{source.place}: the web source {access} is not supported; save it")
        for folder in (self.document.file.parent, Path()):
            if "\0" not in access and (folder / access).exists():
                require_file(folder / access)
                return folder / access
        raise UsageError(f'{source.place}: "{access}" is neither beside the mapping nor here')


def _access(source: Field) -> str | None:
    assert source.origin is not None
    if (formulation := source.origin.formulation) != "jsonpath":
        raise UsageError(f'{source.place}: "{formulation}" is not supported, only JSONPath')
    return source.origin.access
