"""The accounts of one block: joined by the rules, and then overruled by the user."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Generic, NamedTuple, Protocol, TypeVar

from biblift.mapping.functions.identifiers import isbn, issn
from biblift.matching.clusters import Clusters, overrule
from biblift.matching.edges import Decision, Edge, Fate, Ground, Side, decided
from biblift.matching.verdicts import Verdicts
from biblift.merging.corrections import Corrections, Named
from biblift.merging.venues.tables import comparable_title
from biblift.model.rows import Row
from biblift.model.venues import VenueKey

_LONGEST_NUMBER = len("urn:isbn:978-0-306-40615-7")
_IDENTIFIERS = ("ISSN", "ISBN", "acronym")


class Account(Protocol):
    @property
    def noun(self) -> str:
        """What it is an account of, in the plural."""

    def side(self) -> Side: ...

    def handles(self) -> list[str]:
        """The ways in which a correction may name it, the most telling first."""


M = TypeVar("M", bound=Account)


class Doubt(NamedTuple):
    """Two members that stay apart, though something speaks for one venue."""

    one: int
    other: int
    shared: str
    differing: str = ""
    """Empty if the only doubt is that a third venue shares it too."""


@dataclass
class Outcome:
    """What came of one block."""

    links: list[tuple[str, object]] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)


class Answers:
    """The corrections on venues, by the handles of the venues that they name."""

    def __init__(self, corrections: Corrections, base: str, matched: set[str]) -> None:
        self._base, self.matched = base, matched
        self.verdicts = Verdicts(corrections.verdicts("venues"), self._handle)
        self._namings = {self._handle(each.subject): each for each in corrections.namings("venues")}

    def __bool__(self) -> bool:
        return bool(self.verdicts or self._namings)

    def _handle(self, named: Named) -> str:
        """An IRI's path, an ISSN, an ISBN, or a comparable title."""
        text = named.text.removeprefix(self._base)
        if text.startswith(("streams/", "rec/")):
            return text
        number = len(text) <= _LONGEST_NUMBER and (isbn(text) or issn(text))
        return number or comparable_title(text)

    def block_keys(self, handles: Sequence[str]) -> list[str]:
        """They bring the members of a verdict into one block."""
        return [f"verdict {each.verdict}" for each in self.verdicts.naming(handles, self.matched)]

    def name(self, handles: Iterable[str]) -> str | None:
        namings = [self._namings[handle] for handle in handles if handle in self._namings]
        self.matched.update(each.subject.unmatched for each in namings)
        return namings[-1].name if namings else None


class Groups(Generic[M]):
    """Members are known by their places in a list that is sorted from the best account on."""

    def __init__(self, members: Sequence[M]) -> None:
        self.members = members
        self.corrected: set[int] = set()
        """The members that a `same` names."""
        self._clusters = Clusters[int]()
        self._joins: list[tuple[int, int, str]] = []
        self.first = self._clusters.head
        """Gives the best member of a member's group, which stands for the group."""

    def group(self, member: int) -> list[M]:
        return [self.members[each] for each in self._clusters.items(member)]

    def any_with(self, member: int, test: Callable[[M], object]) -> bool:
        """Whether any member of its group passes a test."""
        return any(test(self.members[each]) for each in self._clusters.items(member))

    def are_apart(self, one: int, other: int) -> bool:
        return self.first(one) != self.first(other)

    def join(self, one: int, other: int, cause: str = "") -> None:
        """There is no `cause` where the two plainly name one venue."""
        if self.are_apart(one, other):
            self._clusters.join(*sorted((self.first(one), self.first(other))))
            self._joins.append((one, other, cause))

    def by(self, keys: Callable[[M], Iterable[object]]) -> dict[object, list[int]]:
        """Each key with the members that have it."""
        index: dict[object, list[int]] = {}
        for place, member in enumerate(self.members):
            for key in dict.fromkeys(keys(member)):
                index.setdefault(key, []).append(place)
        return index

    def join_by(self, keys: Callable[[M], Iterable[object]], cause: str = "") -> None:
        for sharing in self.by(keys).values():
            self.join_all(sharing, cause)

    def join_all(self, members: Sequence[int], cause: str = "") -> None:
        for member in members[1:]:
            self.join(members[0], member, cause)

    def distinct(self, members: Iterable[int]) -> list[int]:
        """The groups of some members."""
        return sorted(set(map(self.first, members)))

    def listed(self) -> dict[int, list[M]]:
        """Each group with its members."""
        groups: dict[int, list[M]] = {}
        for place, member in enumerate(self.members):
            groups.setdefault(self.first(place), []).append(member)
        return groups

    def decisions(self, doubts: Iterable[Doubt], *, plain: bool = False) -> list[Decision]:
        """The joins, `plain` ones only if asked for, and one doubt for two groups."""
        made = [
            decided("venues", self._edge(*join), Fate.JOINED)
            for join in self._joins
            if join[2] or plain
        ]
        seen = set()
        for one, other, shared, differing in doubts:
            if len(pair := frozenset(self.distinct((one, other)))) > 1 and pair not in seen:
                seen.add(pair)
                against = f" but not {differing}" if differing else ", as does another venue"
                edge, reason = self._edge(one, other, shared), f"they share the {shared}{against}"
                made.append(decided("venues", edge, Fate.DOUBTFUL, reason))
        return made

    def _edge(self, one: int, other: int, cause: str) -> Edge:
        ground = Ground.IDENTIFIER if not cause or cause in _IDENTIFIERS else Ground.SIMILARITY
        a, b = self.members[one], self.members[other]
        # Where a correction parts a group, a plain join is the last to be undone.
        return Edge(a.side(), b.side(), ground, cause, float(not cause), noun=a.noun)

    def overruled(
        self, doubts: Iterable[Doubt], answers: Answers, handles: list[list[str]]
    ) -> "tuple[Groups[M], list[Decision]]":
        """The groups as the verdicts leave them. `handles` are those of each member."""
        # If a verdict names a member twice, the handle that fewer members have says more.
        uses = Counter(handle for own in handles for handle in set(own))
        sides = [member.side() for member in self.members]
        named = {
            side: answers.verdicts.naming(sorted(own, key=uses.__getitem__), answers.matched)
            for side, own in zip(sides, handles, strict=True)
        }
        clusters, groups = Clusters[str](), Groups(self.members)
        decisions = overrule("venues", self.decisions(doubts, plain=True), named, clusters)
        firsts: dict[str, int] = {}
        for place, side in enumerate(sides):
            groups.join(firsts.setdefault(clusters.head(side.item), place), place)
        groups.corrected = {n for n, side in enumerate(sides) if any(m.same for m in named[side])}
        return groups, decisions

    def is_corrected(self, group: int) -> bool:
        return not self.corrected.isdisjoint(self._clusters.items(group))


class Keys(NamedTuple):
    """The keys of a block's groups, and the folder under the base in which they make IRIs."""

    folder: str
    of: dict[int, VenueKey]

    def handles(self, group: int, members: Iterable[Account]) -> list[str]:
        """Those of some members of a group. An IRI names only the group that has it."""
        key = self.of.get(group)
        others = {f"{self.folder}/{each}" for each in self.of.values() if each != key}
        handles = [handle for each in members for handle in each.handles() if handle not in others]
        return [*handles, f"{self.folder}/{key}"]


def settle(
    groups: Groups[M],
    doubts: Iterable[Doubt],
    answers: Answers,
    keys_for: Callable[[dict[int, list[M]]], Keys],
) -> tuple[Groups[M], Keys, Outcome]:
    """The groups as the verdicts leave them, their keys, and an outcome with the decisions."""
    keys = keys_for(groups.listed())
    if not answers.verdicts:
        return groups, keys, Outcome(rows=[*groups.decisions(doubts)])
    # An IRI in a correction means the venue that has it without corrections.
    members = enumerate(groups.members)
    handles = [keys.handles(groups.first(place), [account]) for place, account in members]
    groups, decisions = groups.overruled(doubts, answers, handles)
    return groups, keys_for(groups.listed()), Outcome(rows=[*decisions])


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
