"""The accounts of one block, joined as far as the user's corrections allow."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Generic, NamedTuple, TypeVar

from biblift.mapping.functions.identifiers import isbn, issn
from biblift.merging.corrections import Corrections, Named
from biblift.merging.venues.tables import comparable_title
from biblift.model.rows import Row

M = TypeVar("M")

BY_CORRECTION = "by a correction"
_LONGEST_NUMBER = len("urn:isbn:978-0-306-40615-7")


class Pair(NamedTuple):
    """Two venues that stay apart, though something speaks for one."""

    left: tuple[str, ...]
    """How a correction names it, then what a reviewer is shown."""
    right: tuple[str, ...]
    shared: str
    differing: str
    """Empty if the only doubt is that a third venue shares it too."""

    def sentence(self) -> str:
        against = f"but not {self.differing}" if self.differing else "as does another venue"
        return f'Kept apart: "{self.left[1]}" and "{self.right[1]}" share {self.shared}, {against}'


@dataclass
class Decided:
    """What came of one block."""

    links: list[tuple[str, object]] = field(default_factory=list)
    aliases: list[Row] = field(default_factory=list)
    joins: list[str] = field(default_factory=list)
    """The cause of each."""
    parted: list[Pair] = field(default_factory=list)
    """Those with one identifier or acronym."""
    doubtful: list[Pair] = field(default_factory=list)
    matched: set[str] = field(default_factory=set)


class Rulings:
    """The corrections on venues, by the handles of the venues that they name."""

    def __init__(self, corrections: Corrections, base: str) -> None:
        self._base = base
        self.verdicts = corrections.verdicts("venues")
        self._members: dict[str, list[tuple[int, int]]] = {}
        for number, verdict in enumerate(self.verdicts):
            for place, named in enumerate(verdict.members):
                self._members.setdefault(self._handle(named), []).append((number, place))
        self._namings = {self._handle(each.subject): each for each in corrections.namings("venues")}

    def __bool__(self) -> bool:
        return bool(self.verdicts or self._namings)

    def _handle(self, named: Named) -> str:
        """An IRI's path, an ISSN, an ISBN, or a comparable title."""
        text = named.text
        if text.startswith(self._base):
            return text.removeprefix(self._base)
        number = len(text) <= _LONGEST_NUMBER and (isbn(text) or issn(text))
        return number or comparable_title(text)

    def places(self, handles: Sequence[str]) -> dict[int, int]:
        """Verdict -> the member that a venue is. Its first handles say the most."""
        return dict(each for handle in handles[::-1] for each in self._members.get(handle, ()))

    def block_keys(self, handles: Sequence[str]) -> list[str]:
        """They bring the members of a verdict into one block."""
        return [f"verdict {number}" for number in self.places(handles)]

    def name(self, handles: Iterable[str], matched: set[str]) -> str | None:
        namings = [self._namings[handle] for handle in handles if handle in self._namings]
        matched.update(each.subject.unmatched for each in namings)
        return namings[-1].name if namings else None


class Groups(Generic[M]):
    """Members are known by their places in a list that is sorted from the best account on."""

    def __init__(self, members: Sequence[M]) -> None:
        self.members = members
        self.causes: list[tuple[int, str]] = []
        """A member of each group that was joined to another, and why."""
        self._first = list(range(len(members)))
        self._groups = {place: [member] for place, member in enumerate(members)}
        self._apart: dict[int, dict[int, int]] = {}

    def obey(self, rulings: Rulings, handles: list[list[str]], matched: set[str]) -> None:
        """Take the corrections, before any rule. `handles` are those of each member."""
        same: dict[int, list[int]] = {}
        for member, own in enumerate(handles):
            for handle in own:
                for number, place in rulings.places([handle]).items():
                    matched.add(rulings.verdicts[number].members[place].unmatched)
            for number, place in rulings.places(own).items():
                if rulings.verdicts[number].same:
                    same.setdefault(number, []).append(member)
                else:
                    self._apart.setdefault(member, {})[number] = place
        for first, *others in same.values():
            for other in others:
                self.join(first, other, BY_CORRECTION)

    def first(self, member: int) -> int:
        """The best member of its group, which stands for the group."""
        while (above := self._first[member]) != member:
            self._first[member] = self._first[above]
            member = above
        return member

    def group(self, member: int) -> list[M]:
        return self._groups[self.first(member)]

    def any_with(self, member: int, test: Callable[[M], object]) -> bool:
        """Whether any member of its group passes a test."""
        return any(map(test, self.group(member)))

    def are_parted(self, one: int, other: int) -> bool:
        """Whether a correction keeps the groups of two members apart."""
        ours, theirs = (self._apart.get(self.first(each), {}) for each in (one, other))
        return any(theirs.get(number, place) != place for number, place in ours.items())

    def is_open(self, one: int, other: int) -> bool:
        return self.first(one) != self.first(other) and not self.are_parted(one, other)

    def join(self, one: int, other: int, cause: str | None) -> None:
        """`cause` is None where the two plainly name one venue."""
        if self.is_open(one, other):
            better, worse = sorted((self.first(one), self.first(other)))
            self._first[worse] = better
            small, large = sorted((self._groups[better], self._groups.pop(worse)), key=len)
            large += small
            self._groups[better] = large
            if worse in self._apart:
                self._apart[better] = self._apart.get(better, {}) | self._apart.pop(worse)
            if cause:
                self.causes.append((worse, cause))

    def by(self, keys: Callable[[M], Iterable[object]]) -> dict[object, list[int]]:
        """Each key with the members that have it."""
        index: dict[object, list[int]] = {}
        for place, member in enumerate(self.members):
            for key in dict.fromkeys(keys(member)):
                index.setdefault(key, []).append(place)
        return index

    def join_by(self, keys: Callable[[M], Iterable[object]], cause: str | None) -> None:
        for sharing in self.by(keys).values():
            self.join_all(sharing, cause)

    def join_all(self, members: Iterable[int], cause: str | None) -> None:
        """Where corrections part some of them, each joins the first that it may."""
        heads: list[int] = []
        for member in members:
            head = next((each for each in heads if not self.are_parted(each, member)), None)
            if head is None:
                heads.append(member)
            else:
                self.join(head, member, cause)

    def distinct(self, members: Iterable[int]) -> list[int]:
        """The groups of some members."""
        return sorted(set(map(self.first, members)))

    def listed(self) -> dict[int, list[M]]:
        """Each group with its members."""
        groups: dict[int, list[M]] = {}
        for place, member in enumerate(self.members):
            groups.setdefault(self.first(place), []).append(member)
        return groups

    def causes_by_group(self) -> dict[int, list[str]]:
        causes: dict[int, list[str]] = {}
        for member, cause in self.causes:
            causes.setdefault(self.first(member), []).append(cause)
        return causes


def free_key(candidates: Sequence[str], taken: set[str]) -> str:
    """The first that no other group of the block has, else the last with a number."""
    numbered = (f"{candidates[-1]}-{number}" for number in range(2, len(taken) + 3))
    key = next(each for each in chain(candidates, numbered) if each not in taken)
    taken.add(key)
    return key


def only(values: Iterable[str | None]) -> str | None:
    """The one value that is given, if all agree."""
    given = set(filter(None, values))
    return given.pop() if len(given) == 1 else None
