"""The input against the endpoint and the state, one hash partition at a time to bound memory."""

import marshal
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from zlib import crc32

from biblift.pushing.properties import property_of
from biblift.pushing.remote import RemoteGraph
from biblift.pushing.state import Fate, State
from biblift.pushing.surplus import Claim, Surplus
from biblift.pushing.triples import Line, Spool, batches_of

PARTITION_BYTES = 32 << 20

_WANTED, _THERE, _THEIRS = -1, -2, -3
_Frame = tuple[int, list[Line]]
"""A fate's value or one of the numbers above, and the lines that it goes for."""


@dataclass
class _Partition:
    """Dicts keep the order of their lines."""

    wanted: dict[Line, None] = field(default_factory=dict)
    there: dict[Line, None] = field(default_factory=dict)
    ours: set[Line] = field(default_factory=set)
    """Sent, or perhaps sent."""
    settled: set[Line] = field(default_factory=set)
    """Left there by the last push that finished, and not touched since."""
    theirs: set[Line] = field(default_factory=set)
    respelled: set[Line] = field(default_factory=set)

    @classmethod
    def of(cls, frames: Iterable[_Frame]) -> "_Partition":
        part = cls()
        doubted: set[Line] = set()
        for tag, lines in frames:
            if tag in (_WANTED, _THERE):
                (part.wanted if tag == _WANTED else part.there).update(dict.fromkeys(lines))
            elif tag == _THEIRS:
                part.theirs.update(lines)
            elif tag == Fate.SETTLED.value:
                part.ours.update(lines)
                part.settled.update(lines)
            elif tag == Fate.ADDED.value:
                part.ours.update(lines)
            elif tag == Fate.DELETED.value:
                part.ours.difference_update(lines)
            else:
                doubted.update(lines)
        part.settled = (part.settled & part.ours) - doubted
        part.ours |= doubted
        return part

    def knows(self, line: Line) -> bool:
        return line in self.wanted or line in self.ours

    def respell(self, present: Callable[[list[Line]], set[Line]]) -> None:
        """Put our spelling of a literal, such as "07", in place of the server's "7"."""
        unseen = [line for line in self.ours.union(self.wanted) if line not in self.there]
        if not (literals := [line for line in unseen if b' "' in line]):
            return
        taken = {_slot(line) for line in self.there}
        if found := present(sorted(line for line in literals if _slot(line) in taken)):
            self.respelled = found
            # In a place with more strange values than that, any of them may be an old one.
            strange = Counter(_slot(line) for line in self.there if not self.knows(line))
            slots = strange.keys() - (strange - Counter(map(_slot, found))).keys()
            others = [line for line in self.there if self.knows(line) or _slot(line) not in slots]
            self.there = dict.fromkeys([*others, *sorted(found)])


class Difference:
    """Every triple that is wanted or is there, sorted by what has to happen to it."""

    def __init__(self, surplus: Surplus, scratch: Path) -> None:
        self.new = Spool(scratch / "new")
        self.kept = Spool(scratch / "kept")
        self.surplus = surplus
        self.neighbours = Spool(scratch / "neighbours")
        """Wanted literals beside one that may go. A server may hold "07" and "7" as one value."""
        self.lost = 0
        """How many of the new triples the last push had left there."""
        self.settled_and_gone = 0
        self.state_is_right = True
        """The state has just those triples that are both ours and there."""
        self.has_base = False
        self._signs_of_other_pushes: set[bool] = set()
        """For each, whether its subject is under the base."""

    @property
    def wanted(self) -> tuple[Spool, ...]:
        return self.kept, self.new

    @property
    def in_step(self) -> bool:
        """Whether nothing suggests a push that the state has missed."""
        return self.has_base not in self._signs_of_other_pushes

    def keep(self, lines: list[Line]) -> None:
        """Add triples that are wanted and there."""
        self.has_base = self.has_base or any(map(self.surplus.is_minted, lines))
        self.kept.extend(lines)

    def take(self, part: _Partition, *, state_is_new: bool) -> None:
        """Add the difference of one partition."""
        wanted, there, is_minted = part.wanted, part.there, self.surplus.is_minted
        self.new.extend(new := [line for line in wanted if line not in there])
        self.has_base = self.has_base or any(map(is_minted, new))
        self.keep(kept := [line for line in wanted if line in there])
        missing = part.settled.difference(there)
        unsent = [line for line in kept if line not in part.ours]
        self._note_signs(missing.union(unsent) - part.respelled)
        self.lost += sum(line in wanted for line in missing)
        self.state_is_right &= not unsent and part.ours.issubset(there)
        if not (extra := [line for line in there if line not in wanted]):
            return
        self.settled_and_gone += len(part.settled.intersection(extra))
        slots = set(map(_slot, extra))
        self.neighbours.extend([line for line in kept if b' "' in line and _slot(line) in slots])

        living, sent = set(map(_subject, wanted)), set(map(_subject, part.ours))
        # Where none of our values is, another one is old, if the state lost track of that place.
        emptied = set(map(_slot, missing))
        vacant = {
            _slot(line)
            for line in new
            if _slot(line) in emptied
            or (_subject(line) not in sent if is_minted(line) else state_is_new)
        }.difference(_slot(line) for line in there if part.knows(line))
        occupants = defaultdict(list)
        for line in extra:
            if _slot(line) in vacant and line not in part.theirs and b'"@' not in line:
                occupants[_slot(line)].append(line)
        self._note_signs(chain(*occupants.values()))
        old = {lines[0] for lines in occupants.values() if len(lines) == 1 and is_minted(lines[0])}

        groups = defaultdict(list)
        for line in extra:
            subject = _subject(line)
            if line in part.ours or line in old:
                claim = Claim.OURS
            elif line in part.theirs:
                claim = Claim.THEIRS
            else:
                is_beside = subject in living or subject in sent or is_minted(line)
                claim = Claim.BESIDE if is_beside else Claim.ELSEWHERE
            groups[claim, subject not in living].append(line)
        for (claim, vanished), lines in groups.items():
            self.surplus.add(lines, claim, vanished=vanished)

    def _note_signs(self, lines: Iterable[Line]) -> None:
        self._signs_of_other_pushes.update(bool(self.surplus.is_minted(line)) for line in lines)


def compare(
    files: list[Path], there: Spool, graph: RemoteGraph, state: State, difference: Difference
) -> None:
    """Sort into `difference` the triples in `files`, and those that are `there` in the graph."""
    if there and _are_in_step(files, there, state):
        for lines in chain.from_iterable(map(batches_of, files)):
            difference.keep(lines)
        return
    frames: Iterator[_Frame] = chain(
        ((_WANTED, lines) for path in files for lines in batches_of(path)),
        ((_THERE, lines) for lines in there.batches()),
        ((_THEIRS, lines) for lines in state.theirs()),
        ((fate.value, lines) for fate, lines in state.history()),
    )
    size = sum(path.stat().st_size for path in [*files, there.path]) + state.logged_bytes
    partitions: Iterable[Iterator[_Frame]] = [frames]
    if (count := 1 + size // PARTITION_BYTES) > 1:
        paths = [there.path.with_name(f"partition-{number}") for number in range(count)]
        _scatter(frames, paths)
        partitions = map(_gather, paths)
    for part in map(_Partition.of, partitions):
        if part.there:
            part.respell(graph.present)
        difference.take(part, state_is_new=state.is_new)


def _are_in_step(files: list[Path], there: Spool, state: State) -> bool:
    """Whether the input, the graph and the state have the same triples, as on most nights.

    Sums of 64-bit hashes tell that in one pass, in whatever order the lines come.
    """

    def checksum(batches: Iterable[list[Line]]) -> int:
        return sum(sum(map(hash, lines)) for lines in batches)

    if len(there) != state.size:
        return False
    wanted = checksum(chain.from_iterable(map(batches_of, files)))
    if wanted != checksum(there.batches()):
        return False
    for fate, lines in state.history():
        if fate in (Fate.IN_DOUBT, Fate.ADDED):
            return False
        wanted -= checksum([lines]) * (-1 if fate is Fate.DELETED else 1)
    return wanted == 0


def _slot(line: Line) -> bytes:
    """Its subject and property."""
    return line[: line.index(b" ") + 1] + property_of(line)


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
