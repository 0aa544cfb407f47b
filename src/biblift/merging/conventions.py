"""dblp's conventions, from mappings/conventions.yml and users' additions, applied to a work."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from biblift.errors import UsageError, did_you_mean
from biblift.mapping.functions.creators import NAME_SEPARATOR
from biblift.mapping.functions.text import slug
from biblift.mapping.functions.titles import headline_case
from biblift.mapping.functions.volumes import Phrases, VolumeTitles, bundled_conventions
from biblift.model.people import Creator
from biblift.model.works import Facts, Version, Work
from biblift.ontology import (
    ARTICLE,
    INCOLLECTION,
    INFORMAL,
    INFORMAL_KINDS,
    INPROCEEDINGS,
    MASTERS_THESIS,
    THESIS,
)
from biblift.rdf.terms import literal, text_of
from biblift.reading.yaml_file import check_format_version, line_of, load_yaml, plain

FORMAT_VERSION = "1"

_CACHED = 8192
_FOR_MAPPINGS = ("series", "likelySeries", "notSeries")
_OF_JOURNALS = ("dblp:monthOfPublication", "lift:containerShort")
_OF_CONFERENCES = ("lift:containerShort", "lift:event", "lift:series")


class Conventions:
    place = "mappings/conventions.yml"
    """Where `explain` says that their changes come from."""

    def __init__(self, user_files: Sequence[Path]) -> None:
        tables = dict(bundled_conventions())
        for path in user_files:
            _add(tables, path)
        self._followed_by = frozenset(tables["followedBy"])
        self._headline_until: dict[str, str] = tables["headlineCase"]
        self._servers = {slug(key): name for key, name in tables["preprintServers"].items()}
        self._server_starts = {_start(key) for key in tables["preprintServers"]}
        self._masters_degrees = Phrases(tables["mastersDegrees"])
        self._titles = VolumeTitles(tables)
        self._placed = lru_cache(_CACHED)(self._kind_and_server)

    def apply(self, work: Work, versions: list[Version]) -> None:
        """`versions` are those that the work was merged from, the preferred one first."""
        if versions[0].source in self._followed_by:
            return
        facts = work.facts
        prefix = facts.get("lift:doi", "").partition("/")[0]
        if prefix in self._headline_until and "dblp:title" in facts:
            _to_headline_case(facts, self._headline_until[prefix])
        for creator in work.creators:
            if NAME_SEPARATOR in creator.name:
                work.creators = [each for listed in work.creators for each in _people_in(listed)]
                break
        kind = facts["rdf:type"][0] if "rdf:type" in facts else INFORMAL
        get = facts.get
        host = get("lift:container") or get("lift:repository")
        new, server = self._placed(kind, prefix, host, get("lift:series"))
        if server:
            facts["lift:repository"] = server
        elif kind == THESIS and get("lift:degree", "") in self._masters_degrees:
            new = MASTERS_THESIS
        if new != kind:
            _change_kind(work, versions, kind, new)

    def _kind_and_server(
        self, kind: str, prefix: str, host: str | None, series: str | None
    ) -> tuple[str, str | None]:
        """What the place of a work makes of it. `host` is its journal, book or repository."""
        may_be_preprint = kind == ARTICLE or kind in INFORMAL_KINDS
        if may_be_preprint and (server := self._server(prefix) or self._server(host)):
            return INFORMAL, server
        if kind == ARTICLE and host and host in self._titles.conference_journals:
            return INPROCEEDINGS, None
        if kind == INCOLLECTION and self._titles.is_proceedings(host, series or host):
            return INPROCEEDINGS, None
        return kind, None

    def _server(self, name: str | None) -> str | None:
        # Most names are told by their start, which is much quicker than making a slug.
        if name is None or _start(name) not in self._server_starts:
            return None
        return self._servers.get(slug(name))


def _start(name: str) -> str:
    return name[:4].lower()


def _to_headline_case(facts: Facts, last_year: str) -> None:
    years = facts.get("dblp:yearOfPublication")
    if (text_of(years[0]) if years else "9999") <= last_year:
        title, *others = facts["dblp:title"]
        # A title with a language or a datatype keeps it.
        ending = title[title.rindex('"') + 1 :] if title[0] == '"' else None
        if ending is not None:
            facts["dblp:title"] = [literal(headline_case(text_of(title))) + ending, *others]


def _people_in(listed: Creator) -> list[Creator]:
    """An id or an affiliation that several names share is nobody's."""
    if listed.group or NAME_SEPARATOR not in listed.name:
        return [listed]
    return [Creator(name) for name in listed.name.split(NAME_SEPARATOR) if name]


def _change_kind(work: Work, versions: list[Version], old: str, new: str) -> None:
    facts = work.facts
    facts["rdf:type"] = [new, *facts["rdf:type"][1:]]
    for key in _OF_JOURNALS if old == ARTICLE else ():
        facts.pop(key, None)
    if new == INFORMAL:
        for key in ("lift:container", "lift:issn", "lift:issue"):
            facts.pop(key, None)
    # The merge took these from no source that had the new kind, and reported a conflict.
    kinds = [version.facts.get("rdf:type", [new])[0] for version in versions]
    for version, kind in zip(versions, kinds, strict=True):
        for key in _OF_CONFERENCES if kind == new else ():
            if key in version.facts:
                facts.setdefault(key, version.facts[key])
    if {old, new}.issuperset(kinds):
        work.conflicts = tuple(each for each in work.conflicts if each.about != "type")


def _add(tables: dict[str, Any], path: Path) -> None:
    document = load_yaml(path)
    check_format_version(document, path, FORMAT_VERSION)
    names = [name for name in tables if name not in _FOR_MAPPINGS]
    if not isinstance(document["conventions"], dict):
        raise UsageError(f"{path}: conventions holds some of: {', '.join(names)}")
    for name, written in document["conventions"].items():
        place, entries = f"{path}:{line_of(name)}", plain(written)
        if name not in names:
            hint = did_you_mean(name, names) or f"; you can add to {', '.join(names)}"
            raise UsageError(f'{place}: unknown table "{name}"{hint}')
        is_list = isinstance(tables[name], list)
        values = entries.values() if isinstance(entries, dict) else entries
        if type(entries) is not type(tables[name]) or not all(type(v) is str for v in values):
            form = "a list of texts" if is_list else 'a block of "key: text" lines'
            raise UsageError(f"{place}: {name} takes {form}")
        if name == "headlineCase" and not all(len(v) == 4 and v.isdecimal() for v in values):
            raise UsageError(f"{place}: {name} takes a year for each DOI prefix")
        tables[name] = tables[name] + entries if is_list else tables[name] | entries
