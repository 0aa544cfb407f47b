"""Reading back the N-Triples files of a build, in which every term has our spelling."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from biblift.rdf.terms import Description, Node, key_of

Triple = tuple[str, str, str]

_CHUNK_CHARACTERS = 1 << 20


def chunks(files: Sequence[Path]) -> Iterator[str]:
    """Runs of whole lines."""
    for path in files:
        with path.open(encoding="utf-8", newline="\n") as lines:
            while chunk := lines.read(_CHUNK_CHARACTERS):
                yield chunk if chunk[-1] == "\n" else chunk + lines.readline()


def triples(files: Sequence[Path]) -> Iterator[Triple]:
    for chunk in chunks(files):
        for line in chunk.split("\n")[:-1]:
            subject, predicate, value = line[:-2].split(" ", 2)
            yield subject, predicate, value


def descriptions_in(file: Path) -> Iterator[list[Description]]:
    """Each run of statements on one subject."""
    for subject, own in groupby(triples([file]), itemgetter(0)):
        node: Node = {}
        for _, predicate, value in own:
            node.setdefault(key_of(predicate[1:-1]), []).append(value)
        yield [{subject: node}]
