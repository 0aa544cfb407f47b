"""Corrections files: read whole, or refused with all of their faults at once."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from pyoxigraph import NamedNode

from biblift.errors import UsageError, did_you_mean
from biblift.iris import VOLUME_FOLDERS
from biblift.mapping.functions.identifiers import doi, issn
from biblift.merging.correctable import (
    CREATOR_FIELDS,
    VENUE,
    WORK_FIELDS,
    Field,
    person_named,
    plain_text,
    work_named,
)
from biblift.merging.corrections import Correction, Corrections, Named, Naming, Verdict
from biblift.reading.yaml_file import check_format_version, line_of, load_yaml

FORMAT_VERSION = "1"

_KINDS = ("works", "preprints", "references", "people", "venues", "institutions")
_NAMED_KINDS = {"person": "people", "venue": "venues", "institution": "institutions"}
_FORMS = {
    "same": ("kind",),
    "different": ("kind",),
    "preprint": ("of",),
    **dict.fromkeys(_NAMED_KINDS, ("set",)),
    "work": ("creator", "set", "remove", "drop"),
}
"""The key that tells what an entry is -> its other keys."""
_ENTRY_KEYS = {*_FORMS, *(key for keys in _FORMS.values() for key in keys), "why"}
_ORDINAL = re.compile(r"[1-9][0-9]{0,8}")
_FOLDERS = {
    **dict.fromkeys(VOLUME_FOLDERS, "venues"),
    "streams/": "venues",
    "rec/": "works",
    "inst/": "institutions",
    "org/": "institutions",
}


def load_corrections(paths: Sequence[Path], base: str) -> Corrections:
    """The entries of all the files, in their order."""
    corrections = Corrections()
    faults = [
        fault for path in paths for fault in _read_file(load_yaml(path), path, base, corrections)
    ]
    if faults:
        raise UsageError("\n".join(faults))
    return corrections


def check_corrections(document: Any, path: Path, base: str) -> None:
    """Refuse a YAML document that would not load if it were the file at `path`."""
    if faults := _read_file(document, path, base, Corrections()):
        raise UsageError("\n".join(faults))


def _read_file(document: Any, path: Path, base: str, corrections: Corrections) -> list[str]:
    entries = document or []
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
    return faults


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
    form = next((key for key in _FORMS if key in entry), None)
    if form is None:
        raise _FaultError(entry, 'an entry needs "work:" with one DOI, or "same:"')
    if extra := min(entry.keys() - {form, "why", *_FORMS[form]}, default=None):
        raise _FaultError(entry, f'"{extra}" does not go with "{form}"; give each its own entry')
    if form == "work":
        _read_correction(entry, place, base, corrections)
    elif form == "preprint":
        if not all(isinstance(entry.get(key), str) for key in ("preprint", "of")):
            raise _FaultError(entry, 'preprint takes one work, and "of:" its published version')
        both = [_named("works", entry[key], place, base) for key in ("preprint", "of")]
        corrections.by_kind.setdefault("preprints", []).append(Verdict(True, both))
    elif form in _NAMED_KINDS:
        corrections.names.setdefault(_NAMED_KINDS[form], []).append(
            _naming(entry, form, place, base)
        )
    else:
        texts = _texts(entry[form])
        if len(texts) < 2:
            raise _FaultError(entry, f"{form} takes a list of two or more people, works or others")
        for kind in _kinds(entry.get("kind"), texts, base):
            verdict = Verdict(form == "same", [_named(kind, text, place, base) for text in texts])
            if kind == "references":
                verdict.members.sort(key=lambda each: not each.work)
                if [bool(each.work) for each in verdict.members] != [True, False]:
                    cause = 'takes a reference, as "WORK#words of its text", and a work'
                    raise _FaultError(entry, f"for references, {form} {cause}")
            elif kind == "preprints" and len(texts) > 2:
                raise _FaultError(entry, f"for preprints, {form} takes a preprint and a work")
            corrections.by_kind.setdefault(kind, []).append(verdict)
            if kind == "works" and not verdict.same:
                corrections.by_kind.setdefault("preprints", []).append(verdict)


def _kinds(stated: object, texts: list[str], base: str) -> list[str]:
    """What a list is about. Sources' ids alone may be those of records, or of authors."""
    if stated is not None:
        if stated not in _KINDS:
            raise _FaultError(stated, f"kind takes one of {', '.join(_KINDS)}")
        return [str(stated)]
    told = {kind for text in texts if (kind := _kind_of(text, base))}
    if len(told) > 1:
        mixed = " and ".join(sorted(told))
        raise _FaultError(texts[0], f'the list seems to mix {mixed}; if it does not, add "kind:"')
    if not told and all(_read(lambda text: person_named(base, text), each).ids for each in texts):
        return ["people", "works"]
    return list(told) or ["people"]


def _kind_of(text: str, base: str) -> str | None:
    if _signature(text):
        return "people"
    if text.startswith(base):
        folders = (kind for folder, kind in _FOLDERS.items() if text.startswith(folder, len(base)))
        return next(folders, "people")
    if doi(text):
        return "works"
    if "ror.org/" in text:
        return "institutions"
    return "venues" if len(text) == 9 and issn(text) else None


def _signature(text: str) -> tuple[str, int | str] | None:
    """The work and the creator of a text such as "10.5555/a#Ada Alpha"."""
    work, _, signer = text.rpartition("#")
    try:
        return (work_named(work), _signer(signer)) if work else None
    except ValueError:
        return None


def _signer(text: str) -> int | str:
    if _ORDINAL.fullmatch(text):
        return int(text)
    if not any(map(str.isalpha, text)):
        raise ValueError("a creator's name, or place in the list of authors, from 1")
    return plain_text(text)


def _named(kind: str, text: str, place: str, base: str) -> Named:
    unmatched = f"{place}: {text} matches nobody"
    if kind in ("people", "references") and (part := _signature(text)):
        unmatched = unmatched if kind == "people" else f"{place}: {text} matches no reference"
        return Named(str(text), unmatched, work=part[0], signer=part[1])
    if kind == "people":
        return Named(str(text), unmatched, _read(lambda text: person_named(base, text), text))
    if kind in ("venues", "institutions"):
        return Named(_read(plain_text, text), f"{place}: {text} matches nothing")
    if text.startswith(f"{base}rec/"):
        key = unquote(text.removeprefix(f"{base}rec/").removeprefix("doi/"))
        return Named(key, f"{place}: {text} matches nothing")
    key = _read(work_named, text)
    # A source's id may be an author's too, and either may meet the entry.
    return Named(key, f"{place}: {text} matches nothing" if doi(text) else unmatched)


def _naming(entry: dict[str, Any], form: str, place: str, base: str) -> Naming:
    values = entry.get("set")
    known = ("name", "iri") if form == "person" else ("name",)
    if not (
        isinstance(entry[form], str)
        and isinstance(values, dict)
        and values
        and all(key in known and isinstance(value, str) for key, value in values.items())
    ):
        raise _FaultError(entry, f'{form} takes one {form}, and "set:" its {" or ".join(known)}')
    return Naming(
        _named(_NAMED_KINDS[form], entry[form], place, base),
        _read(plain_text, values["name"]) if "name" in values else None,
        _read(_iri, values["iri"]) if "iri" in values else None,
    )


def _iri(text: str) -> str:
    try:
        return str(NamedNode(text))
    except ValueError:
        raise ValueError("an absolute IRI") from None


def _read_correction(
    entry: dict[str, Any], place: str, base: str, corrections: Corrections
) -> None:
    if not isinstance(entry["work"], str):
        raise _FaultError(entry, 'an entry needs "work:" with one DOI, or "same:"')
    correction = Correction(place, _named("works", entry["work"], place, base).text)
    if "creator" in entry:
        if not isinstance(entry["creator"], str):
            raise _FaultError(entry, "creator takes one name, or place in the list of authors")
        correction.creator = _read(_signer, entry["creator"])
    drop = str(entry.get("drop", "false")).lower()
    if drop not in ("true", "yes", "false", "no"):
        raise _FaultError(entry, "drop takes true or false")
    correction.drop = drop in ("true", "yes")
    fields = CREATOR_FIELDS if correction.creator else WORK_FIELDS
    if not isinstance(entry.get("set", {}), dict):
        raise _FaultError(entry, 'set takes lines such as "year: 2020"')
    sets = dict(entry.get("set", {}))
    if correction.creator and isinstance(sets.get("person"), str):
        signature = Named("", correction.unmatched, work=correction.work, signer=correction.creator)
        verdict = Verdict(
            True, [signature, _named("people", sets.pop("person"), place, base)], moves=True
        )
        corrections.by_kind.setdefault("people", []).append(verdict)
        if not sets and not entry.keys() & {"remove", "drop"}:
            return
    correction.sets = _changes(sets, fields)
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
