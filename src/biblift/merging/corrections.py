"""A user's corrections: changes to merged works, and `same` and `different` for resolving."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from biblift.merging.correctable import DROPPED, VENUE, Field, correct_creator, correct_work
from biblift.model.people import Creator
from biblift.model.works import Work
from biblift.spelling import comparable, compatible


@dataclass
class Correction:
    """One entry about a work, or about one of its creators."""

    place: str
    work: str
    creator: int | str | None = None
    """The creator's ordinal, or name."""
    drop: bool = False
    sets: list[tuple[Field, list[str]]] = field(default_factory=list)
    removes: list[tuple[Field, list[str]]] = field(default_factory=list)
    """No values: remove them all."""

    @property
    def unmatched(self) -> str:
        """The message for when it takes no effect."""
        return f"{self.place}: the correction of {self.work} matches nothing"


class Named(NamedTuple):
    """A work, person, venue or institution, as an entry names it."""

    text: str
    """For a work, its key or that of one of its records."""
    unmatched: str
    """The message for when nothing is found."""
    who: Creator = Creator("")
    work: str | None = None
    """Set if it is one signature or one reference of this work."""
    signer: int | str = 0
    """That signature, for `ordinal_of`; or words of that reference."""


class Verdict(NamedTuple):
    """The members are all one, or no two of them are."""

    same: bool
    members: list[Named]
    moves: bool = False
    """Whether the first member is a signature that moves alone, without its cluster."""


class Naming(NamedTuple):
    subject: Named
    name: str | None
    iri: str | None
    """A term of the user's own."""


@dataclass
class Corrections:
    by_work: dict[str, list[Correction]] = field(default_factory=dict)
    by_kind: dict[str, list[Verdict]] = field(default_factory=dict)
    names: dict[str, list[Naming]] = field(default_factory=dict)

    def verdicts(self, kind: str) -> list[Verdict]:
        """Of preprints, `same` names the preprint first; of references, the reference."""
        return self.by_kind.get(kind, [])

    def namings(self, kind: str) -> list[Naming]:
        return self.names.get(kind, [])

    def about(self, work: Work) -> list[Correction]:
        """The entries that name the work by its DOI or by the id of one of its records."""
        keys = dict.fromkeys(work.names)
        return [entry for key in keys for entry in self.by_work.get(key, ())]

    def apply(self, work: Work) -> Iterator[Correction]:
        """Correct the work entry by entry, and give each one that took effect."""
        # An ordinal counts in the uncorrected list, even after an entry has dropped a creator.
        listed = list(work.creators)
        venue: list[tuple[Field, list[str]]] = []
        for entry in self.about(work):
            if entry.creator is not None:
                ordinal = ordinal_of(entry.creator, listed)
                changed = ordinal > 0 and _change_creator(entry, work, listed[ordinal - 1])
            else:
                changed = _change_work(entry, work) or entry.drop
                if entry.drop:
                    work.skipped = DROPPED
                # A new container outdates dblp's name for the venue, but not the user's.
                venue += [(known, []) for known, _ in entry.removes if known.key == VENUE]
                venue += [change for change in entry.sets if change[0].key == VENUE]
                if venue:
                    correct_work(work, *venue[-1], remove=False)
            if changed:
                work.unlisted = ()
                if work.stated:
                    work.stated.pop("rdfs:label", None)
                yield entry

    def unmatched(self, matched: set[str]) -> Iterator[str]:
        """A message for each entry that took no effect."""
        messages = [entry.unmatched for entry in chain(*self.by_work.values())]
        named = [each for verdict in chain(*self.by_kind.values()) for each in verdict.members]
        named += [naming.subject for naming in chain(*self.names.values())]
        messages += [each.unmatched for each in named]
        messages = list(dict.fromkeys(messages))
        return (message for message in messages if message not in matched)


def ordinal_of(named: int | str, creators: list[Creator]) -> int:
    """The place, from 1, of the one creator who has a name or ordinal; 0 if there is none."""
    if isinstance(named, int):
        return named if named <= len(creators) else 0
    names = dict(enumerate((each.name for each in creators), 1))
    found = [place for place, name in names.items() if comparable(name) == comparable(named)]
    found = found or [place for place, name in names.items() if compatible(name, named)]
    return found[0] if len(found) == 1 else 0


def _change_work(entry: Correction, work: Work) -> bool:
    changes = [correct_work(work, *change, remove=True) for change in entry.removes]
    changes += [correct_work(work, *change, remove=False) for change in entry.sets]
    return any(changes)


def _change_creator(entry: Correction, work: Work, creator: Creator) -> bool:
    if entry.drop:
        work.creators = [each for each in work.creators if each is not creator]
        return True
    changes = [correct_creator(creator, *change, remove=True) for change in entry.removes]
    changes += [correct_creator(creator, *change, remove=False) for change in entry.sets]
    return any(changes)
