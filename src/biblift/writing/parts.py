"""The parts in which tasks write a graph."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import BinaryIO, NamedTuple

from biblift.rdf.terms import Description
from biblift.writing.formats import Syntax, syntax_of
from biblift.writing.packed import PACKED, Packed
from biblift.writing.streams import Write, document, gzipped


class Target(NamedTuple):
    """The form of the parts."""

    format: str = "ntriples"
    graph: str | None = None
    shards: bool = False
    """Whether each part is a compressed document of its own."""

    def syntax(self) -> Syntax:
        return syntax_of(self.format, graph=self.graph)


@contextmanager
def part_writer(file: BinaryIO, target: Target) -> Iterator[Callable[[Sequence[Description]], int]]:
    """A function that writes descriptions, and gives the number of their triples."""
    encode = Packed().encode if target.format == PACKED else target.syntax().encode
    with ExitStack() as stack:
        part: Write = file.write
        if target.shards:
            part = stack.enter_context(
                document(target.syntax(), stack.enter_context(gzipped(part)))
            )

        def write(descriptions: Sequence[Description]) -> int:
            data, triples = encode(descriptions)
            part(data)
            return triples

        yield write
