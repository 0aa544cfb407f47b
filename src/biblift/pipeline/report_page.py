"""The report as one self-contained page for a curator."""

from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import orjson
from jinja2 import Environment, StrictUndefined

from biblift.errors import counted
from biblift.pipeline.review import doi_link
from biblift.reading.yaml_file import load_yaml, plain

_PAGE = Path(__file__).with_name("page")
_SCRIPTS = (
    "listing.js",
    "answers.js",
    "cards.js",
    "changes.js",
    "review.js",
    "served.js",
    "start.js",
)
_STATE_TAG = b'<script type="application/json" id="state">'
_MOST_COLUMNS = 40

_FIELDS = {
    "dblp:doi": "DOI",
    "dblp:yearOfPublication": "Year",
    "dblp:hasSignature": "Authors or editors",
    "dblp:publishedIn": "Venue",
    "dblp:publishedInJournalVolume": "Volume",
    "dblp:publishedInJournalVolumeIssue": "Issue",
    "dblp:pagination": "Pages",
    "cito:cites": "References",
}
_THINGS = {
    "dblp:Person": "Identified people",
    "dblp:AmbiguousCreator": "Names without an id",
    "dblp:Group": "Groups",
    "dblp:Journal": "Journals",
    "dblp:Conference": "Conferences",
    "dblp:Series": "Series",
    "dblp:Repository": "Repositories",
    "dblp:Editorship": "Proceedings and books",
    "dblp:Institution": "Institutions",
    "schema:Organization": "Organisations",
}
_SECTIONS = {
    "unreadable": (
        "Unreadable files",
        "The records after the fault are missing.",
        "Download or save the file again, or repair the line that is named.",
    ),
    "rejected": (
        "Rejected records",
        "They are not in the graph.",
        'Supply the value in a corrections file, as in "- {work: DOI, set: {title: …}}", or edit '
        "the record in the rejects file and name that file as a further input.",
    ),
    "violation": (
        "Other violations",
        "They concern no single record, so they reject nothing, but they fail --strict.",
        "Correct the works that mention the node, or give the shape sh:severity sh:Warning.",
    ),
    "idle rule": (
        "Rules without effect",
        "Corrections and mapping paths that met nothing.",
        "Check the spelling at the line that is named, or delete the entry if its work is gone.",
    ),
    "conflict": (
        "Conflicts between sources",
        "The value marked as used is in the graph, unless dblp or a correction overrules it.",
        'Set the right value, as in "- {work: DOI, set: {year: 2020}}", or change the precedence '
        "in a merge policy. biblift explain DOI shows every value's origin.",
    ),
    "warning": (
        "Warnings",
        "These works are in the graph.",
        'Add what is missing, as in "- {work: DOI, set: {year: 2020}}", or add another source.',
    ),
    "note": (
        "Repairs and omissions",
        "These works are in the graph.",
        "Nothing is needed. If a repair is wrong, set the value in a corrections file.",
    ),
    "skipped": (
        "Skipped records",
        "They are of things that are no publications, or their source has deleted them.",
        'To export the former, give it a type: "- {work: DOI, set: {type: Informal}}".',
    ),
    "passed over": (
        "Files passed over",
        "They hold no records.",
        "If one should, download it again; name it as an input to see why it is not read.",
    ),
}


class Bar(NamedTuple):
    label: str
    number: int
    share: float
    """Of the full length, from 0 to 1."""


def render(report: dict[str, Any], corrections: Iterable[Path] = ()) -> str:
    """The page of a report's JSON form, and of the answers among the run's corrections files."""
    return _render(report, list(_earlier_answers(corrections)), None)


def render_served(report: dict[str, Any], entries: list[Any], build: int) -> str:
    """The page that saves to a server: of its build of this number, which read these answers."""
    return _render(report, entries, build)


def with_state(served: bytes, state: dict[str, Any]) -> bytes:
    """A served page that starts from the server's present state, and not from its build's."""
    return served.replace(_STATE_TAG, _STATE_TAG + _embedded(state), 1)


def _render(report: dict[str, Any], entries: list[Any], build: int | None) -> str:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["number"] = "{:,}".format
    environment.filters["link"] = _link
    works = report["records"]["exported"]
    coverage = {name: report["coverage"].get(key, 0) for key, name in _FIELDS.items()}
    things = {
        name: report["things"][key] for key, name in _THINGS.items() if key in report["things"]
    }
    sections = [
        (kind, *texts, groups)
        for kind, texts in _SECTIONS.items()
        if (groups := [group for group in report["findings"] if group["kind"] == kind])
    ]
    page, style, *scripts = (
        (_PAGE / name).read_text("utf-8") for name in ("report.html", "report.css", *_SCRIPTS)
    )
    script = "\n".join(['"use strict";', *scripts])
    changes = report.get("changes")
    return environment.from_string(page).render(
        changes=changes,
        changed=changes and _changed(changes),
        reviewed=bool(report["doubts"] or report["joined"] or entries),
        served=build is not None,
        data=_data(report, entries, build),
        style=style,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        joins=_bars(dict(Counter(report["joins"]).most_common())),
        report=report,
        types=_bars(dict(Counter(report["types"]).most_common())),
        sources=_bars(dict(Counter(report["sources"]).most_common())),
        things=_bars(things),
        coverage=_bars(coverage, works) if works else [],
        years=_bars(_by_year(report["years"])),
        sections=sections,
    )


def _changed(changes: dict[str, Any]) -> str:
    """As in "2 works added, 1 work changed, 3 new doubtful pairs"; empty if nothing changed."""
    parts = [
        f"{counted(len({each['publication'] for each in changes[how]}), 'work')} {how}"
        for how in ("added", "removed", "changed", "joined", "split")
        if changes[how]
    ]
    doubts = [counted(len(changes["doubts"]), "new doubtful pair")] if changes["doubts"] else []
    return ", ".join(parts + doubts)


def _earlier_answers(corrections: Iterable[Path]) -> Iterator[Any]:
    """The entries that the next answers.yml must repeat, in whichever browser it is saved."""
    for path in corrections:
        if path.name.lower().startswith("answers"):
            content = plain(load_yaml(path))
            yield from (content["corrections"] if isinstance(content, dict) else content) or ()


def _data(report: dict[str, Any], entries: list[Any], build: int | None) -> str:
    """What the script lists.

    Pairs have much in common, so each is a row of numbers; `unpacked` in cards.js reads it.
    """
    sides, papers, features, verdicts = (_numbering() for _ in range(4))

    def side(card: dict[str, Any]) -> int:
        shown = tuple([papers[paper["text"], paper["link"]] for paper in card["papers"]])
        return sides[card["name"], (*card["lines"],), (*card["links"],), shown, card["paper_count"]]

    def row(pair: dict[str, Any]) -> tuple[object, ...]:
        (a, b), evidence = pair["sides"], pair["evidence"]
        verdict = verdicts[pair["cause"], pair["certainty"], pair["reason"]]
        return side(a), side(b), verdict, pair["score"], features[*evidence,], *evidence.values()

    data = {
        fate: {group["kind"]: list(map(row, group["pairs"])) for group in report[fate]}
        for fate in ("doubts", "joined")
    }
    conflicts = {
        group["cause"]: [
            {"about": case["about"], "link": _link(case), "outcome": case["outcome"]}
            for case in group["examples"]
        ]
        for group in report["findings"]
        if group["kind"] == "conflict"
    }
    whole = data | {
        "sides": list(sides),
        "papers": list(papers),
        "features": list(features),
        "verdicts": list(verdicts),
        "conflicts": conflicts,
        "entries": entries,
        "build": build,
        "base": report["base"],
        "changes": report.get("changes"),
    }
    return _embedded(whole).decode()


def _embedded(value: object) -> bytes:
    """JSON that cannot end its element."""
    return orjson.dumps(value).replace(b"<", b"\\u003c")


def _numbering() -> dict[tuple[object, ...], int]:
    """Gives each new key the next number."""
    return defaultdict(count().__next__)


def _link(case: dict[str, str]) -> str:
    return doi_link(case["about"]) if case["place"] else ""


def _bars(counts: dict[str, int], full: int = 0) -> list[Bar]:
    full = full or max(counts.values(), default=1)
    return [Bar(label, number, number / full) for label, number in counts.items()]


def _by_year(counts: dict[str, int]) -> dict[str, int]:
    """A column for every year, without gaps. The oldest share one if there are too many."""
    years = {int(year): number for year, number in counts.items() if year.isdecimal()}
    if not years:
        return {}
    # A few mistyped years far in the future must not push all the real ones out.
    last = max(years)
    while last > min(years) and sum(n for y, n in years.items() if y > last - 5) * 500 < sum(
        years.values()
    ):
        last = max(year for year in years if year < last)
    first = max(min(years), last - _MOST_COLUMNS + 1)
    columns = dict.fromkeys(range(first, last + 1), 0)
    for year, number in years.items():
        columns[min(max(year, first), last)] += number
    marks = {first: "≤" * (min(years) < first), last: "≥" * (max(years) > last)}
    return {f"{marks.get(year, '')}{year}": number for year, number in columns.items()}
