"""Triples as lines of N-Triples, in batches and in files that may outgrow memory."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

Line = bytes
"""One triple, its terms parted by single spaces, ending in " .\\n"."""

Counts = Counter[bytes]
"""Predicate term -> how many triples have it."""

BATCH_BYTES = 2 << 20

_BUFFER_BYTES = 1 << 18
_SAMPLE_PLACES = 12
_SAMPLE_BYTES = 1 << 16


def terms_of(line: Line) -> list[bytes]:
    """Its subject, predicate and object."""
    return line[:-3].split(b" ", 2)


def batches_of(path: Path) -> Iterator[list[Line]]:
    with path.open("rb", _BUFFER_BYTES) as stream:
        while lines := stream.readlines(BATCH_BYTES):
            yield lines


class Spool:
    """A growing list of triples in a temporary file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.counts: Counts = Counter()
        path.write_bytes(b"")

    def __len__(self) -> int:
        return self.counts.total()

    def extend(self, lines: Collection[Line]) -> None:
        self.counts.update([line.split(b" ", 2)[1] for line in lines])
        with self.path.open("ab", _BUFFER_BYTES) as stream:
            stream.writelines(lines)

    def batches(self) -> Iterator[list[Line]]:
        return batches_of(self.path)

    def having(self, predicates: Collection[bytes]) -> Iterator[list[Line]]:
        """The batches, cut down to the triples with these predicates."""
        if any(predicate in self.counts for predicate in predicates):
            for lines in self.batches():
                yield [line for line in lines if line.split(b" ", 2)[1] in predicates]

    def sample(self) -> list[Line]:
        """A few triples from all over the file, among them non-ASCII text and escapes."""
        chosen: dict[Line, None] = {}
        size = self.path.stat().st_size
        with self.path.open("rb") as stream:
            for place in range(_SAMPLE_PLACES):
                stream.seek(size * place // _SAMPLE_PLACES)
                if place:
                    stream.readline()
                lines = stream.readlines(_SAMPLE_BYTES)
                foreign = [line for line in lines if not line.isascii()]
                escaped = [line for line in lines if b"\\" in line]
                chosen.update(dict.fromkeys(lines[:1] + foreign[:1] + escaped[:1]))
        return list(chosen)


def all_batches(spools: Iterable[Spool]) -> Iterator[list[Line]]:
    for spool in spools:
        yield from spool.batches()
