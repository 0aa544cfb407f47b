"""Where each value of one work came from, and which values lost."""

from collections.abc import Iterator
from contextlib import closing, nullcontext
from copy import deepcopy
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from biblift.describing.entities import Described
from biblift.describing.publication import describe
from biblift.identities.naming import Namer
from biblift.mapping.lifting import Source
from biblift.merging.conventions import Conventions
from biblift.merging.correctable import VENUE
from biblift.merging.corrections import Correction
from biblift.merging.dblp.index import DblpIndex
from biblift.merging.versions import newest, shown, version_of
from biblift.merging.works import creator_lists, winners
from biblift.model.people import Creator
from biblift.model.works import DblpRecord, Facts, Origin, Version, Work
from biblift.pipeline.build import Built
from biblift.pipeline.review import sentences_on
from biblift.pipeline.run import Run
from biblift.rdf.terms import text_of
from biblift.reading.items import PassedOver, Problem
from biblift.reading.records import records
from biblift.resolving.people.persons import Attribution
from biblift.resolving.resolve import Linker, unlinked
from biblift.resolving.venues.claims import accounts_of
from biblift.resolving.works.clustering import TWO_DOIS
from biblift.resolving.works.comparing import has_doi
from biblift.running.setup import Tools
from biblift.running.task import Task
from biblift.spelling import comparable
from biblift.tables.table import Table, slice_with

_MOST_NAMESAKES = 10
_CREATOR_KEYS = ("lift:authorOf", "lift:editorOf")
_DERIVED = (
    *("rdf:type", "rdfs:label", "dblp:bibtexType", "dblp:numberOfCreators", "dblp:yearOfEvent"),
    *("dblp:publishedIn", "dblp:publishedInSeries", "dblp:doi"),
)


@dataclass
class Traced:
    """A record's version as the mapping gave it, and the rules that gave its values."""

    version: Version
    rules: dict[str, list[str]]
    """A key of the work, or "creators" -> the places of its rules."""

    def place(self, key: str | None = None) -> str:
        rules = ", ".join(self.rules.get(key or "", ()))
        return str(self.version.origins[0]) + (f", rule {rules}" if rules else "")


class _Change(NamedTuple):
    """The work as dblp or a correction left it."""

    place: str
    facts: Facts
    creators: list[Creator]


def explanation(name: str, run: Run, built: Built) -> list[str]:
    """The lines that explain a work, named by its key or a record's; none if it is unknown."""
    everything = built.records.versions
    key = next((each.key for each in everything if name in (each.key, each.record)), None)
    if key is None:
        return []
    key = next((each.into for each in built.records.moves if each.key == key), key)
    versions = slice_with(key, everything).among(Version, {key})
    traced = _traced(
        [origin for each in newest(deepcopy(versions)) for origin in each.origins], run
    )
    changes: list[_Change] = []

    def watch(work: Work, cause: Conventions | DblpRecord | Correction | None) -> None:
        place = cause.place if isinstance(cause, Correction | Conventions) else ""
        if isinstance(cause, DblpRecord):
            place = f"dblp's record {text_of(cause.term)}"
        venue = {VENUE: work.stated[VENUE]} if work.stated and VENUE in work.stated else {}
        changes.append(_Change(place, deepcopy(work.facts | venue), deepcopy(work.creators)))

    with closing(DblpIndex(built.dblp)) if built.dblp else nullcontext() as dblp:
        work = run.tools.merger.work_of(versions, dblp, watch)
    task, part = (
        Task(run.setup, "explain"),
        slice_with(key, *built.resolved.tables, built.names.recalled),
    )
    with (
        closing(Linker(built.resolved, task)) as linker,
        closing(Namer(built.names, task)) as namer,
    ):
        is_linked = key in part.keys(Attribution) or built.resolved.on_people.attributions is None
        [links] = linker.links([work], part) if is_linked else [unlinked(work, run.setup.base)]
        namer.rename([work], [links], part)
    made = describe(work, links, run.setup.base)
    lines = [_fate(work, made, run), *_details_of(work, made, traced, changes, run.tools)]
    keys = {key, *work.former_keys, *accounts_of(work.venue)}
    if decisions := sentences_on(keys, run.decisions) + list(_namesakes(work, everything)):
        lines += ["\nidentity", *(f"  {text}" for text in decisions)]
    return lines


def _namesakes(work: Work, versions: Table[Version]) -> Iterator[str]:
    """Works with two DOIs are never compared, so there is no decision on them."""
    if has_doi(work.key) and (title := work.facts.get("dblp:title")):
        ours = comparable(title[0])
        others = (x for x in versions if has_doi(x.key) and x.key not in work.names)
        keys = {x.key for x in others if comparable(x.facts.get("dblp:title", " ")[0]) == ours}
        for key in sorted(keys)[:_MOST_NAMESAKES]:
            yield f"{work.key} and {key} stay apart with their title: {TWO_DOIS}"


def _traced(origins: list[Origin], run: Run) -> list[Traced]:
    """Read and map the records at these origins again, and give them in that order."""
    traced, places = [], {origin: place for place, origin in enumerate(origins)}
    for number in sorted({origin.piece for origin in origins}):
        for ordinal, item in enumerate(records(run.planned[number], run.tools.sources)):
            if not isinstance(item, Problem | PassedOver):
                source, record, file, line = item
                origin = Origin(number, ordinal, file, line)
                if origin in places and (v := version_of(source.name, source.lift(record), origin)):
                    traced.append(Traced(v, _rules(source, record)))
    return sorted(traced, key=lambda each: places[each.version.origins[0]])


def _rules(source: Source, record: dict[str, Any]) -> dict[str, list[str]]:
    trace = source.trace(record)
    work = next(subject for subject, key, _, _ in trace if key == "lift:id")
    rules: dict[str, list[str]] = {}
    for subject, key, _, rule in trace:
        if subject == work or key in _CREATOR_KEYS:
            places = rules.setdefault(key if subject == work else "creators", [])
            if rule not in places:
                places.append(rule)
    return rules


def _fate(work: Work, made: Described, run: Run) -> str:
    if work.skipped:
        return f"{work.key} is skipped: {work.skipped}"
    cause = next((each.cause for each in run.rejects if each.origin == work.origins[0]), None)
    return f"{work.key} is {f'rejected: it {cause}' if cause else f'exported as {made.subject}'}"


def _details_of(
    work: Work, made: Described, traced: list[Traced], changes: list[_Change], tools: Tools
) -> Iterator[str]:
    chosen = [next(each for each in traced if each.version.record == name) for name in work.records]
    node, findings = made.node, tools.checker.check(made.description, made.types)
    yield "\nrecords"
    for each in chosen + [each for each in traced if not _among(each, chosen)]:
        version = each.version
        state = "used" if _among(each, chosen) else "replaced by a newer or fuller version"
        dated = f"of {version.stamp}" if version.stamp else "undated"
        yield f"  {each.place()}: {version.source} {version.id}, {dated}, {state}"
    everything = [*(each.version.facts for each in traced), *(each.facts for each in changes)]
    for key in dict.fromkeys(key for facts in everything for key in facts):
        yield f"\n{key}"
        yield from _values(key, work, chosen, traced, changes, tools)
    yield from _creators(work, chosen, traced, changes, tools)
    yield "\nderived from these by dblp's conventions" + (", or stated" if work.stated else "")
    yield from (f"  {key}: {shown(key, node[key])}" for key in _DERIVED if key in node)
    remarks = [
        f"{cause}{f': {detail}' if detail else ''}" for cause, detail in work.notes + made.notes
    ]
    if remarks := remarks + [each.message for each in findings if not each.is_violation]:
        yield "\nnotes"
        yield from (f"  {remark}" for remark in dict.fromkeys(remarks))


def _among(traced: Traced, others: list[Traced]) -> bool:
    return any(traced is other for other in others)


def _values(
    key: str,
    work: Work,
    chosen: list[Traced],
    traced: list[Traced],
    changes: list[_Change],
    tools: Tools,
) -> Iterator[str]:
    later = [
        (change.facts.get(key), change.place)
        for before, change in pairwise(changes)
        if before.facts.get(key) != change.facts.get(key)
    ][::-1]
    for number, (value, place) in enumerate(later):
        yield _line(
            "lost" if number else "used", shown(key, value) if value else "(removed)", place
        )
    won = winners(key, [each.version for each in chosen], tools.policy)
    having = [each for each in traced if key in each.version.facts]
    for each in sorted(having, key=lambda t: not any(t.version is version for version in won)):
        value = each.version.facts[key]
        used = not later and any(each.version is version for version in won)
        verdict = "used" if used else "same" if value == work.facts.get(key) else "lost"
        yield _line(verdict, shown(key, value), each.place(key))


def _creators(
    work: Work, chosen: list[Traced], traced: list[Traced], changes: list[_Change], tools: Tools
) -> Iterator[str]:
    listed = [each for each in traced if each.version.creators]
    later = [now.place for before, now in pairwise(changes) if before.creators != now.creators]
    if not listed and not later:
        return
    lister = creator_lists([each.version for each in chosen], tools.policy)[0]
    listed.sort(key=lambda each: each.version is not lister)
    yield "\neditors" if work.edited else "\nauthors"
    for place in reversed(later):
        yield _line("used", "(changes to the list)", place)
    for each in listed:
        names = "; ".join(creator.name for creator in each.version.creators)
        same = names == "; ".join(creator.name for creator in work.creators)
        verdict = "used" if each.version is lister else "same" if same else "lost"
        yield _line(verdict, names, each.place("creators"))
    for ordinal, creator in enumerate(work.creators, 1):
        yield f"  {ordinal}. {creator.name}" + (f" is {creator.dblp}" if creator.dblp else "")
        for detail in _details(creator):
            givers = (
                each.place("creators")
                for each in listed
                if _among(each, chosen)
                and any(detail in _details(twin) for twin in _near(each.version, ordinal))
            )
            yield f"       {detail}  <- {next(givers, later[-1] if later else listed[0].place())}"


def _near(version: Version, ordinal: int) -> list[Creator]:
    return version.creators[ordinal - 1 : ordinal]


def _details(creator: Creator) -> list[str]:
    orcid = [f"ORCID {creator.orcid}"] if creator.orcid else []
    affiliations = [
        f"at {each.name}" + (f" (ROR {each.ror})" if each.ror else "")
        for each in creator.affiliations
    ]
    return [*orcid, *(f"id {each}" for each in creator.ids), *affiliations]


def _line(verdict: str, value: str, place: str) -> str:
    return f"  {verdict}  {value}\n        <- {place}"
