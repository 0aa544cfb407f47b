"""Records of every source, and ways to spoil one field at a time."""

import json

from tests.sources.invented import ORCID, SOURCES, Person, Work
from tests.support import EXAMPLES

_WORK = Work(
    subtitle="a survey",
    authors=[Person("Ada", "Example", "Jr.", ORCID, "7"), Person(group="Fern Consortium")],
    pages="3-9",
    cites=["10.5555/moss"],
)
_ZOTERO = {
    "key": "FERN0000",
    "itemType": "conferencePaper",
    "title": "Ferns",
    "creators": [
        {"creatorType": "author", "firstName": "Ada", "lastName": "Example"},
        {"creatorType": "editor", "name": "Fern Consortium"},
    ],
    "DOI": "10.5555/fern",
    "date": "March 2020",
    "dateModified": "2021-01-02T03:04:05Z",
    "proceedingsTitle": "Proceedings of the 3rd Workshop on Ferns (WF 2020)",
    "pages": "3-9",
    "ISBN": "978-0-306-40615-7",
    "extra": "arXiv: 2101.00001",
    "tags": [{"tag": "botany"}],
}
_ORCID = {
    "put-code": 7000007,
    "path": f"/{ORCID}/work/7000007",
    "type": "journal-article",
    "title": {"title": {"value": "Ferns"}},
    "journal-title": {"value": "Examples"},
    "publication-date": {"year": {"value": "2020"}, "month": {"value": "03"}},
    "last-modified-date": {"value": 1600000000000},
    "source": {"source-orcid": {"path": ORCID}, "source-name": {"value": "Ada Example"}},
    "contributors": {"contributor": [{"credit-name": {"value": "Example, Ada"}}]},
    "citation": {
        "citation-type": "bibtex",
        "citation-value": '@article{a, author = {Example, A. and M{\\"u}ller, B.}, pages = {3--9}}',
    },
    "external-ids": {
        "external-id": [
            {
                "external-id-type": "doi",
                "external-id-value": "10.5555/fern",
                "external-id-relationship": "self",
            }
        ]
    },
}


def _example(name):
    record = json.loads((EXAMPLES / name).read_bytes())
    return shortened(record.get("message", record))


def shortened(value):
    """The value with at most two elements in each list, and no long tables."""
    if isinstance(value, list):
        return [shortened(each) for each in value[:2]]
    if isinstance(value, dict):
        return {key: shortened(each) for key, each in list(value.items())[:60]}
    return value


def samples():
    """Name -> a record. Some are invented, some are real and have many more fields."""
    return {name: write(_WORK) for name, write in SOURCES.items()} | {
        "zotero": _ZOTERO,
        "orcid": _ORCID,
        "real crossref": _example("crossref-fdl-2023.json"),
        "real openalex": _example("openalex-supercomputing-2022.json"),
    }


def fields(value, path=()):
    """The path of every value inside, and that value."""
    children = value.items() if isinstance(value, dict) else enumerate(value)
    for key, child in children:
        yield (*path, key), child
        if isinstance(child, dict | list):
            yield from fields(child, (*path, key))


def replaced(value, path, new):
    """A copy with `new` at `path`."""
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = replaced(value[path[0]], path[1:], new)
    return copy


def numbered(record, number):
    """The record as one of a work of its own, so that it is not merged away."""
    text = json.dumps(record)
    for mark in ("10.5555/fern", "10.1109/fdl", "10.1007/s11227", "openalex.org/W", "/Example"):
        text = text.replace(mark, f"{mark}{number + 1}")
    text = text.replace("FERN0000", f"FERN{number:04}").replace("7000007", str(7000007 + number))
    return json.loads(text.replace("0" * 39, f"{number:039}"))
