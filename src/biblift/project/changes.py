"""What an update changes, by work."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property

from msgspec import Struct, field

from biblift.errors import counted
from biblift.project.fields import PERSON, REFERENCES, Fields, Value, as_list
from biblift.project.register import Listed

KINDS = ("added", "removed", "changed", "joined", "split", "doubts")

_Difference = tuple[str, Value | None, Value | None]

_RECORDS = "records"
_FOLLOWS = {
    "stream": ("venue",),
    "part of": ("venue", "year", "type"),
    _RECORDS: ("IRI",),
    "year of event": ("year",),
    "institution": ("affiliation",),
}
"""A field, and those that explain its change."""


class Item(Struct):
    publication: str
    title: str


class Removed(Item):
    why: str


class Changed(Item):
    field: str
    old: Value | None
    new: Value | None


class Joined(Item):
    parts: list[Item] = field(name="from")


class Split(Item):
    into: list[Item]


class Doubt(Struct):
    kind: str
    sides: list[str]
    reason: str


class Changes(Struct):
    added: list[Item] = []
    removed: list[Removed] = []
    changed: list[Changed] = []
    """One for each field."""
    joined: list[Joined] = []
    split: list[Split] = []
    doubts: list[Doubt] = []
    """The new doubtful pairs."""

    def __bool__(self) -> bool:
        return any(getattr(self, kind) for kind in KINDS)


class Comparison:
    """Follows works from one register to the next by their keys and their records."""

    def __init__(self, before: Mapping[str, Listed], after: Mapping[str, Listed]) -> None:
        self._old = _by_title(x for x in before.values() if not _is_same(x, after.get(x.key)))
        self._new = _by_title(x for x in after.values() if not _is_same(x, before.get(x.key)))
        self._registers = before, after
        self._earlier = _earlier_works(self._old, self._new)
        self._later: dict[str, list[Listed]] = {each.key: [] for each in self._old}
        for new in self._new:
            for old in self._earlier[new.key]:
                self._later[old.key].append(new)
        self.gone = [each for each in self._old if not self._later[each.key]]

    def date_works(self, update: int) -> None:
        """A work that has changed is as old as the oldest that it came from."""
        for work in self._new:
            work.since = min((each.since for each in self._earlier[work.key]), default=update)

    def changes(self, why: Callable[[Listed], str], iri_of: Callable[[str], str]) -> Changes:
        """`why` tells why a work is gone, and `iri_of` gives the IRI that a key has alone."""
        changes = Changes(removed=[Removed(x.publication, x.title, why(x)) for x in self.gone])
        for old in self._old:
            if len(later := self._later[old.key]) > 1:
                changes.split.append(Split(old.publication, old.title, list(map(_item, later))))
        moved = self._moved_names()
        for new in self._new:
            if not (earlier := self._earlier[new.key]):
                changes.added.append(_item(new))
                continue
            parts = [
                *map(_item, earlier),
                *(Item(iri_of(x), new.title) for x in _came(earlier, new)),
            ]
            if len(parts) > 1:
                changes.joined.append(Joined(new.publication, new.title, parts))
            old = next((each for each in earlier if each.key == new.key), earlier[0])
            is_alone = len(parts) == len(self._later[old.key]) == 1
            if is_alone or old.key == new.key:
                changes.changed += [
                    Changed(new.publication, new.title, *each)
                    for each in self._differences(old, new, moved)
                    if is_alone or each[0] != _RECORDS
                ]
        return changes

    def _differences(
        self, old: Listed, new: Listed, moved: Collection[str]
    ) -> Iterator[_Difference]:
        before, after = old.worded(), new.worded()
        before.fields |= {"IRI": old.publication, _RECORDS: sorted(old.records)}
        after.fields |= {"IRI": new.publication, _RECORDS: sorted(new.records)}
        for name, was, now in _different_fields(before.fields, after.fields):
            if name != REFERENCES or not _only_follow(set(as_list(was)), set(as_list(now)), moved):
                yield name, was, now
        for creator, fields in after.creators.items():
            for name, was, now in _different_fields(before.creators.get(creator, fields), fields):
                if name == PERSON:
                    was, now = self._with_works(str(was), 0), self._with_works(str(now), 1)
                yield f"{name} of {creator}", was, now

    def _with_works(self, person: str, side: int) -> str:
        """The numbers show whether people were joined or split."""
        return f"{person} ({counted(self._works_by_person[side][person], 'work')})"

    @cached_property
    def _works_by_person(self) -> list[Counter[str]]:
        return [
            Counter(x for work in each.values() for x in work.people()) for each in self._registers
        ]

    def _moved_names(self) -> set[str]:
        """The names of the works that came, went or moved, which others' references follow."""
        old, new = ({x.key: x.names for x in works} for works in (self._old, self._new))
        moved = (x for x in (*self._old, *self._new) if old.get(x.key) != new.get(x.key))
        return {_last_part(name) for work in moved for name in (work.publication, *work.names)}


def _is_same(work: Listed, other: Listed | None) -> bool:
    return other is not None and work.digest == other.digest and work.names == other.names


def _by_title(works: Iterable[Listed]) -> list[Listed]:
    return sorted(works, key=lambda each: (each.title.casefold(), each.key))


def _item(work: Listed) -> Item:
    return Item(work.publication, work.title)


def _earlier_works(old: list[Listed], new: list[Listed]) -> dict[str, list[Listed]]:
    """For each new one, those that had one of its names, or an IRI that is now its alias."""
    bearers: dict[str, list[Listed]] = {}
    for work in old:
        for name in (*work.names, work.publication):
            bearers.setdefault(name, []).append(work)

    def earlier(work: Listed) -> list[Listed]:
        found = (x for name in (*work.names, *work.aliases) for x in bearers.get(name, ()))
        return list({each.key: each for each in found}.values())

    return {each.key: earlier(each) for each in new}


def _came(earlier: list[Listed], new: Listed) -> list[str]:
    """The keys of new records that would be works of their own, had they not joined this one."""
    known = {name for each in earlier for name in each.names}
    has_joined = new.former_keys and not known.issuperset(new.records)
    return [key for key in (new.key, *new.former_keys) if has_joined and key not in known]


def _last_part(name: str) -> str:
    """What a work's IRI, its key and a source's IRI for it have in common."""
    return name if name.startswith("10.") else name.rpartition("/")[2]


def _only_follow(before: set[str], after: set[str], moved: Collection[str]) -> bool:
    return all(_last_part(each) in moved for each in before ^ after)


def _different_fields(old: Fields, new: Fields) -> Iterator[_Difference]:
    names = [name for name in old | new if old.get(name) != new.get(name)]
    for name in names:
        if not any(each in names for each in _FOLLOWS.get(name, ())):
            yield name, old.get(name), new.get(name)
