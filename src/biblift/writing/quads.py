"""A stream of N-Quads lines, written in any of the formats."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, islice
from pathlib import Path

from biblift.rdf.terms import Description, term_of
from biblift.writing.formats import JsonLd, syntax_of
from biblift.writing.streams import document, output_stream

_QUAD = re.compile(r'(\S+) (\S+) ("[^"\\]*(?:\\.[^"\\]*)*"\S*|\S+) (?:(\S+) )?\.\n', re.ASCII)
_TYPE = term_of("rdf:type")
_BATCH_LINES = 5000


def write_quads(
    lines: Iterable[str], output: Path | None, format: str, prefixes: Mapping[str, str]
) -> None:
    """Write the lines. Only N-Quads and JSON-LD may be asked to hold named graphs.

    In Turtle and JSON-LD, statements about one subject that come close together share a block.
    """
    syntax = syntax_of(format, prefixes)
    remaining = iter(lines)
    with output_stream(output) as stream, document(syntax, stream) as write:
        while batch := list(islice(remaining, _BATCH_LINES)):
            if format in ("ntriples", "nquads"):
                write("".join(batch).encode())
                continue
            for graph, description in _descriptions(batch):
                if graph is None:
                    write(syntax.block(description).encode())
                else:
                    assert isinstance(syntax, JsonLd)
                    write(syntax.named_graph(graph, description).encode())


def _descriptions(lines: list[str]) -> Iterator[tuple[str | None, Description]]:
    quads = [match for line in lines if (match := _QUAD.fullmatch(line))]
    if len(quads) != len(lines):
        raise ValueError("a line is not in N-Quads")
    for graph, matches in groupby(sorted(quads, key=lambda m: m[4] or ""), key=lambda m: m[4]):
        description: Description = {}
        for match in matches:
            key = "rdf:type" if match[2] == _TYPE else match[2]
            description.setdefault(match[1], {}).setdefault(key, []).append(match[3])
        yield graph, description
