"""Where each value of one work came from, and which values lost."""

from collections.abc import Iterator
from contextlib import closing
from copy import deepcopy
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from biblift.linking.dblp.adoption import adopt_facts, adopt_venue
from biblift.linking.dblp.harvest import harvest
from biblift.linking.dblp.index import DblpIndex
from biblift.merging.correctable import VENUE
from biblift.merging.model import Creator, Facts, Version, Work
from biblift.merging.works import creator_lists, merge, shown, winners
from biblift.pipeline.setup import Setup, Tools
from biblift.rdf.terms import Node, text_of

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
        _, _, file, line = self.version.origins[0]
        rules = ", ".join(self.rules.get(key or "", ()))
        return f"{file}:{line}" + (f", rule {rules}" if rules else "")


class _Change(NamedTuple):
    """The work as dblp or a correction left it."""

    place: str
    facts: Facts
    creators: list[Creator]


def _change(place: str, work: Work) -> _Change:
    venue = {VENUE: work.stated[VENUE]} if work.stated and VENUE in work.stated else {}
    return _Change(place, deepcopy(work.facts | venue), deepcopy(work.creators))


def explanation(traced: list[Traced], setup: Setup, tools: Tools) -> Iterator[str]:
    """The lines that explain the work of these records, which are all the versions of each."""
    copies = [deepcopy(each.version) for each in traced]
    work = merge(copies[0].work_key, copies, tools.policy)
    chosen = [next(t for t, c in zip(traced, copies, strict=True) if c is v) for v in work.versions]
    changes = [_change("", work)]
    record = _change_by_dblp(work, setup, changes)
    changes += (_change(entry.place, work) for entry in tools.corrections.steps(work))

    completed = tools.completer.complete(work, 0)
    if record:
        with closing(DblpIndex(_dblp_file(setup))) as index:
            adopt_venue(completed, record, index)
    subject, node = next(iter(completed.description.items()))
    findings = tools.checker.check(completed.description, completed.types)
    causes = " and ".join(sorted({each.message for each in findings if each.is_violation}))
    fate = f"rejected: it {causes}" if causes else f"exported as {subject}"
    yield f"{work.key} is {f'skipped: {work.skipped}' if work.skipped else fate}"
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
    remarks = [f"{cause}{f': {detail}' if detail else ''}" for cause, detail in work.notes]
    if remarks := remarks + [each.message for each in findings if not each.is_violation]:
        yield "\nnotes"
        yield from (f"  {remark}" for remark in dict.fromkeys(remarks))


def _among(traced: Traced, others: list[Traced]) -> bool:
    return any(traced is other for other in others)


def _dblp_file(setup: Setup) -> Path:
    return setup.folder / "explained.dblp"


def _change_by_dblp(work: Work, setup: Setup, changes: list[_Change]) -> Node | None:
    if not setup.link_dblp:
        return None
    harvest(setup.link_dblp, [work.key], _dblp_file(setup))
    with closing(DblpIndex(_dblp_file(setup))) as index:
        record = adopt_facts(work, index)
    if work.term:
        changes.append(_change(f"dblp's record {text_of(work.term)}", work))
    return record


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
        f"at {name}" + (f" (ROR {ror})" if ror else "") for name, ror in creator.affiliations
    ]
    return [*orcid, *(f"id {each}" for each in creator.ids), *affiliations]


def _line(verdict: str, value: str, place: str) -> str:
    return f"  {verdict}  {value}\n        <- {place}"
