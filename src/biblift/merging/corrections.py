"""A user's corrections: read from YAML, and applied to the merged works on every run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from biblift.errors import UsageError, did_you_mean
from biblift.merging.correctable import (
    CREATOR_FIELDS,
    DROPPED,
    VENUE,
    WORK_FIELDS,
    Field,
    correct_creator,
    correct_work,
    person_named,
    work_named,
)
from biblift.model import Creator, Work
from biblift.reading.yaml_file import check_format_version, line_of, load_yaml

FORMAT_VERSION = "1"

_ENTRY_KEYS = ("work", "creator", "set", "remove", "drop", "same", "why")


@dataclass
class Correction:
    """One entry about a work, or about one of its creators."""

    place: str
    work: str
    creator: int | None = None
    """The creator's ordinal."""
    drop: bool = False
    sets: list[tuple[Field, list[str]]] = field(default_factory=list)
    removes: list[tuple[Field, list[str]]] = field(default_factory=list)
    """No values: remove them all."""

    @property
    def unmatched(self) -> str:
        """The message for when it takes no effect."""
        return f"{self.place}: the correction of {self.work} matches nothing"


class NamedPerson(NamedTuple):
    """One of the people whom an entry declares the same."""

    who: Creator
    unmatched: str
    """The message for when nobody is found."""


@dataclass
class Corrections:
    by_work: dict[str, list[Correction]] = field(default_factory=dict)
    same: list[list[NamedPerson]] = field(default_factory=list)

    def about(self, work: Work) -> list[Correction]:
        """The entries that name the work by its DOI or by the id of one of its records."""
        keys = dict.fromkeys([work.key, *work.records])
        return [entry for key in keys for entry in self.by_work.get(key, ())]

    def apply(self, work: Work) -> Iterator[Correction]:
        """Correct the work entry by entry, and give each one that took effect."""
        # Ordinals are those that the user saw, whatever an earlier entry drops.
        listed = list(work.creators)
        venue: list[tuple[Field, list[str]]] = []
        for entry in self.about(work):
            if entry.creator is not None:
                exists = entry.creator <= len(listed)
                changed = exists and _change_creator(entry, work, listed[entry.creator - 1])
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
        messages += [person.unmatched for person in chain(*self.same)]
        return (message for message in messages if message not in matched)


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


def load_corrections(path: Path | None, base: str) -> Corrections:
    """Read the file, or refuse it with all of its faults at once."""
    corrections = Corrections()
    if path is None:
        return corrections
    entries = load_yaml(path) or []
    if isinstance(entries, dict) and "corrections" in entries:
        check_format_version(entries, path, FORMAT_VERSION)
        if extra := next((key for key in entries if key not in ("version", "corrections")), None):
            raise UsageError(
                f'{path}:{line_of(extra)}: unknown key "{extra}"; indent it as an entry'
            )
        entries = entries["corrections"] or []
    if not isinstance(entries, list):
        raise UsageError(
            f"{path}:{line_of(entries)}: corrections are a list of entries, each starting with "
            '"- work:" or "- same:"'
        )
    faults = []
    for entry in entries:
        try:
            _read_entry(entry, path, base, corrections)
        except _FaultError as fault:
            faults.append(f"{path}:{line_of(fault.at) or line_of(entries)}: {fault}")
    if faults:
        raise UsageError("\n".join(faults))
    return corrections


class _FaultError(Exception):
    def __init__(self, at: object, cause: str) -> None:
        super().__init__(cause)
        self.at = at


def _read_entry(entry: Any, path: Path, base: str, corrections: Corrections) -> None:
    if not isinstance(entry, dict):
        raise _FaultError(entry, 'an entry starts with "work:" or "same:"')
    for key in entry:
        if key not in _ENTRY_KEYS:
            raise _FaultError(key, f'unknown key "{key}"{did_you_mean(str(key), _ENTRY_KEYS)}')
    place = f"{path}:{line_of(entry)}"
    if "same" in entry:
        people = _texts(entry["same"])
        if len(people) < 2 or entry.keys() - {"same", "why"}:
            raise _FaultError(entry, "same takes a list of two or more people, in its own entry")
        read = partial(person_named, base)
        corrections.same.append(
            [NamedPerson(_read(read, text), f"{place}: {text} matches nobody") for text in people]
        )
        return
    if not isinstance(entry.get("work"), str):
        raise _FaultError(entry, 'an entry needs "work:" with one DOI, or "same:"')
    correction = Correction(place, _read(work_named, entry["work"]))
    if "creator" in entry:
        if not re.fullmatch(r"[1-9][0-9]{0,8}", str(entry["creator"])):
            raise _FaultError(entry, "creator takes the place in the list of authors, from 1")
        correction.creator = int(entry["creator"])
    drop = str(entry.get("drop", "false")).lower()
    if drop not in ("true", "yes", "false", "no"):
        raise _FaultError(entry, "drop takes true or false")
    correction.drop = drop in ("true", "yes")
    fields = CREATOR_FIELDS if correction.creator else WORK_FIELDS
    if not isinstance(entry.get("set", {}), dict):
        raise _FaultError(entry, 'set takes lines such as "year: 2020"')
    correction.sets = _changes(entry.get("set", {}), fields)
    removals = entry.get("remove", {})
    if not isinstance(removals, dict):
        removals = dict.fromkeys(_texts(removals))
    correction.removes = _changes(removals, fields, optional=True)
    if not (correction.sets or correction.removes or "drop" in entry):
        raise _FaultError(entry, 'the entry changes nothing; add "set:", "remove:" or "drop: true"')
    corrections.by_work.setdefault(correction.work, []).append(correction)


def _changes(
    written: dict[str, Any], fields: dict[str, Field], *, optional: bool = False
) -> list[tuple[Field, list[str]]]:
    changes = []
    for name, value in written.items():
        known = fields.get(str(name).removeprefix("dblp:"))
        if known is None:
            hint = did_you_mean(str(name), fields) or "; see docs/corrections.md"
            raise _FaultError(name, f'"{name}" cannot be corrected{hint}')
        texts = _texts(value)
        if not texts and not optional:
            raise _FaultError(name, f'{name} has no value; to take it away, use "remove: {name}"')
        if texts and optional and known.key == VENUE:
            raise _FaultError(name, f'{name} is removed whatever it is; write "remove: {name}"')
        if len(texts) > 1 and not known.many:
            raise _FaultError(name, f"{name} takes one value")
        changes.append((known, [_read(known.read, text) for text in texts]))
    return changes


def _texts(value: Any) -> list[str]:
    values = [] if value is None else value if isinstance(value, list) else [value]
    if not all(isinstance(each, str) for each in values):
        raise _FaultError(
            value, 'a text or a list of texts belongs here; quote a text that has ": "'
        )
    return values


def _read(reader: Any, text: str) -> Any:
    try:
        return reader(str(text))
    except ValueError as error:
        raise _FaultError(text, f'"{text}" is not {error}') from error
