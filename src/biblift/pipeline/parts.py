"""The parts of the graph's text that tasks write, and the document that they make together."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path

from biblift.pipeline.task import Task
from biblift.pipeline.workfolder import new_file
from biblift.rdf.terms import Description
from biblift.writing.formats import Syntax, syntax_of
from biblift.writing.streams import Write, document, gzipped

_COPY_BYTES = 1 << 20


class PartWriter:
    def __init__(self, sinks: list[tuple[Syntax, Write]]) -> None:
        self._sinks = sinks
        self.triples = 0

    def write(self, descriptions: list[Description]) -> None:
        for syntax, write in self._sinks:
            # One wide character slows the encoding of all the text that is joined to it.
            write(b"".join(map(str.encode, map(syntax.block, descriptions))))
        nodes = chain.from_iterable(map(dict.values, descriptions))
        self.triples += sum(map(len, chain.from_iterable(map(dict.values, nodes))))


@contextmanager
def part_writer(task: Task) -> Iterator[PartWriter]:
    """Writes the task's part, and a copy as N-Triples if shapes will check the whole graph."""
    syntax = task.tools.syntax
    with ExitStack() as stack:
        if write := task.setup.output:
            task.path("part").touch()
        else:
            write = stack.enter_context(new_file(task.path("part"))).write
        if task.setup.target.shards:
            write = stack.enter_context(document(syntax, stack.enter_context(gzipped(write))))
        sinks = [(syntax, write)]
        if task.tools.checker.needs_graph:
            copy = stack.enter_context(new_file(task.path("triples")))
            sinks.append((syntax_of("ntriples"), copy.write))
        writer = PartWriter(sinks)
        yield writer
    task.tally.count("graph", "triples", writer.triples)


def copy_parts(parts: Iterable[Path], write: Write) -> None:
    for part in parts:
        with part.open("rb", buffering=0) as file:
            while data := file.read(_COPY_BYTES):
                write(data)
