"""A mapping run by itself, on the files that it names."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import filterfalse, islice
from pathlib import Path
from typing import Any

from biblift.errors import DataError, UsageError, did_you_mean
from biblift.mapping.compiler.quads import Plan, plan
from biblift.mapping.compiler.usage import Usage, decoder
from biblift.mapping.model import Document, Field, json_origin, within_depth
from biblift.mapping.runtime import Note, SeveralValuesError, is_iri, pending
from biblift.mapping.vocabulary import YARRRML_PREFIXES
from biblift.rdf.terms import PREFIXES
from biblift.reading.items import Problem
from biblift.reading.limits import PIECE_BYTES
from biblift.reading.lists.tables import DELIMITERS, table_in
from biblift.reading.records import values
from biblift.reading.streams import Stream, UnreadableError, file_chunks
from biblift.reading.text import opened, require_file

REMEMBERED_LINES = 50_000
"""A line is not written again as long as it is among about this many."""


_PREFIX = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")


class Run:
    def __init__(self, document: Document, base: str) -> None:
        self.document = document.checked()
        self.base = base
        self.notes: Counter[str] = Counter()
        self.examples: dict[str, str] = {}
        """The first detail of each cause in `notes`."""
        self.unmatched: list[str] = []
        """A message for each path that has matched nothing."""
        with within_depth(document.name):
            self._plan = plan(document, base, general=False)
        self.needs_quads = self._plan.needs_quads
        self.unsafe = self._plan.unsafe

    @cached_property
    def _general_plan(self) -> Plan:
        return plan(self.document, self.base, general=True)

    def listing(self) -> str:
        return "\n\n".join(
            f"# For each {_item(each.source)} in {json_origin(each.source).access!a}\n"
            + each.program.listing()
            for each in self._plan.passes
        )

    def prefixes(self) -> dict[str, str]:
        """The declared prefixes, and the predefined ones that the rules use."""
        used = " ".join(self._plan.constants)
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
        return [self._file(each.source) for each in self._plan.passes]

    def lines(self) -> Iterator[list[str]]:
        """The N-Quads lines, some at a time."""
        seen: set[str] = set()
        places: dict[tuple[str, Path], str] = {}
        matched: set[tuple[str, Path]] = set()
        for number, file in enumerate(self.files()):
            usage = self._plan.passes[number].usage
            waiting = usage.used_paths()
            places |= {(path, file): used.place for path, used in waiting.items()}
            for lines, value in self._mapped(number, file):
                for path in [path for path, used in waiting.items() if used.matches(value)]:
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

    def _mapped(self, number: int, file: Path) -> Iterator[tuple[list[str], Any]]:
        source, program, usage = self._plan.passes[number]
        run = program.run
        if source.has_rows:
            items = self._rows(file, source, usage)
        else:
            items = enumerate(_json_values(file, decoder(usage.values, usage.loops)), 1)
        for count, value in items:
            lines: list[str] = []
            notes: list[Note] = []
            pending.notes = notes
            try:
                try:
                    run(value, lines.append)
                except SeveralValuesError:
                    notes.clear()
                    run = self._general_plan.passes[number].program.run
                    run(value, lines.append)
            except DataError as error:
                where = "line" if source.has_rows else "JSON value"
                raise DataError(f"{error} (in {where} {count} of {file})") from error
            finally:
                pending.notes = None
            for cause, detail in notes:
                self.notes[cause] += 1
                self.examples.setdefault(cause, detail)
            yield lines, value

    def _rows(self, file: Path, source: Field, usage: Usage) -> Iterator[tuple[int, Any]]:
        """Each row of a table with its line. Any damage is a `DataError`."""
        stream = opened(Stream(file_chunks(file)))
        used = {each.path[0].text: each.place for each in usage.used_paths().values()}
        delimiters = json_origin(source).delimiter or DELIMITERS
        table = table_in(stream, lambda each: used.keys() <= set(each.columns), delimiters)
        table = table or table_in(stream, None, delimiters) or table_in(stream, bool, delimiters)
        if table is None:
            raise DataError(f"{file}: {stream.failure or 'is no table with a heading'}")
        for column, place in used.items():
            if self.document.strict and column not in table.columns:
                hint = did_you_mean(column, table.columns)
                raise UsageError(f'{place}: {file} has no column "{column}"{hint}')
        try:
            for row in table.records(str(file), stream):
                if isinstance(row, Problem):
                    raise DataError(f"{file}:{row.line}: {row.reason}")
                yield row
        except UnreadableError as error:
            raise DataError(f"{file}: {error}") from error

    def _file(self, source: Field) -> Path:
        access = json_origin(source).access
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


def _item(source: Field) -> str:
    return "row" if source.has_rows else "JSON value"


def _json_values(file: Path, decode: Callable[[bytes], Any]) -> Iterator[Any]:
    """Sound JSON Lines go through `decode`; from anything else on, the full reader takes over."""
    done = 0
    if file.is_file():
        with suppress(ValueError, RecursionError, UnreadableError):
            for line in _lines(file):
                if line and not line.isspace():
                    yield decode(line)
                    done += 1
            return
    yield from islice(values(file), done, None)


def _lines(file: Path) -> Iterator[bytes]:
    rest = b""
    for chunk in opened(Stream(file_chunks(file))):
        *lines, rest = (rest + chunk).split(b"\n")
        yield from lines
        if len(rest) > PIECE_BYTES:
            raise ValueError("not JSON Lines")
    yield rest
