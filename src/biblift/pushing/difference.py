"""The wanted graph against the state, one hash partition at a time so that memory is bounded."""

import marshal
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from zlib import crc32

from biblift.pushing.state import Fate, State
from biblift.pushing.triples import Line, Spool, batches_of

PARTITION_BYTES = 32 << 20

_WANTED, _PROTECTED = -1, -2
_Frame = tuple[int, list[Line]]
"""A fate's value or one of the two numbers above, and the lines that it goes for."""


class Difference:
    """Every triple that is wanted or was sent, sorted by what has to happen to it."""

    def __init__(self, scratch: Path) -> None:
        self.new = Spool(scratch / "new")
        self.kept = Spool(scratch / "kept")
        self.gone = Spool(scratch / "gone")
        self.wanted_in_doubt = Spool(scratch / "wanted-in-doubt")
        self.gone_in_doubt = Spool(scratch / "gone-in-doubt")
        self.neighbours = Spool(scratch / "neighbours")
        """Wanted literals beside one that goes. A server may hold "07" and "7" as one value."""
        self.settled_and_gone = 0
        self.protected_subject: str | None = None
        """One of the protected subjects that would lose a triple."""

    @property
    def wanted(self) -> tuple[Spool, ...]:
        return self.kept, self.wanted_in_doubt, self.new

    def take(self, frames: Iterable[_Frame]) -> None:
        """Add the difference of one partition."""
        wanted: dict[Line, None] = {}
        sent: dict[Line, bool] = {}  # whether it is settled
        doubted: dict[Line, None] = {}
        perhaps_added: list[Line] = []
        protected: set[bytes] = set()
        for tag, lines in frames:
            if tag == _WANTED:
                wanted.update(dict.fromkeys(lines))
            elif tag == _PROTECTED:
                protected.update(lines)
            elif tag == Fate.PERHAPS_ADDED.value:
                perhaps_added += lines
            elif tag == Fate.PERHAPS_DELETED.value:
                doubted.update(dict.fromkeys(lines))
            elif tag == Fate.DELETED.value:
                for line in lines:
                    sent.pop(line, None)
            else:
                sent.update(dict.fromkeys(lines, tag == Fate.SETTLED.value))

        doubted.update(dict.fromkeys(line for line in perhaps_added if line not in sent))
        unwanted = [line for line in sent | doubted if line not in wanted]
        self.new.extend([line for line in wanted if line not in sent and line not in doubted])
        self.kept.extend([line for line in sent if line in wanted and line not in doubted])
        self.gone.extend([line for line in unwanted if line not in doubted])
        self.wanted_in_doubt.extend([line for line in doubted if line in wanted])
        self.gone_in_doubt.extend([line for line in unwanted if line in doubted])
        self.settled_and_gone += sum(sent.get(line, False) for line in unwanted)
        if touched := protected.intersection(map(_subject, unwanted)):
            self.protected_subject = min(touched).decode()
        if slots := {line.partition(b' "')[0] for line in unwanted}:
            present = (line for line in wanted if line in sent or line in doubted)
            self.neighbours.extend([line for line in present if line.partition(b' "')[0] in slots])


def compare(files: list[Path], state: State, protected: Iterable[str], scratch: Path) -> Difference:
    """How the triples in `files` differ from the state. `protected` are subject terms."""
    subjects = map(str.encode, protected)
    frames: Iterator[_Frame] = chain(
        ((_WANTED, lines) for path in files for lines in batches_of(path)),
        ((fate.value, lines) for fate, lines in state.history()),
        ((_PROTECTED, some) for some in iter(lambda: list(islice(subjects, 10_000)), [])),
    )
    count = 1 + (sum(path.stat().st_size for path in files) + state.logged_bytes) // PARTITION_BYTES
    difference = Difference(scratch)
    if count == 1:
        difference.take(frames)
    else:
        paths = [scratch / f"partition-{number}" for number in range(count)]
        _scatter(frames, paths)
        for path in paths:
            difference.take(_gather(path))
    return difference


def _subject(line: Line) -> bytes:
    return line.partition(b" ")[0]


def _scatter(frames: Iterable[_Frame], paths: list[Path]) -> None:
    """Append each frame's lines to the file of their subject's partition, keeping their order."""
    count = len(paths)
    waiting: list[list[_Frame]] = [[] for _ in paths]

    def flush() -> None:
        for path, own in zip(paths, waiting, strict=True):
            with path.open("ab") as stream:
                packed = marshal.dumps(own)
                stream.write(len(packed).to_bytes(8) + packed)
            own.clear()

    size = 0
    for tag, lines in frames:
        parts: list[list[Line]] = [[] for _ in paths]
        for line in lines:
            parts[crc32(line.partition(b" ")[0]) % count].append(line)
        for own, part in zip(waiting, parts, strict=True):
            if part:
                own.append((tag, part))
        size += sum(map(len, lines))
        if size >= PARTITION_BYTES:
            flush()
            size = 0
    flush()


def _gather(path: Path) -> Iterator[_Frame]:
    with path.open("rb") as stream:
        while length := stream.read(8):
            yield from marshal.loads(stream.read(int.from_bytes(length)))
    path.unlink()
