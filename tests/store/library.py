"""A small invented library, and what the tests of load, query and serve share."""

import time
from contextlib import suppress

import psutil
import pytest

from tests.support import run, write_lines

BASE = "https://example.org/biblift/"
ORCID = "0000-0002-1825-0097"
ADA = f"{BASE}pid/orcid/{ORCID}"
ODD_DOI = "10.5555/(x)1:2<3::ab>4.0.co;2-#?%+é"
NOTES = 60
"""How many short papers Ada Example has, besides the named ones: more than one page."""
SCRIPT = '<script>document.title = "ran"</script> & <img src=x onerror="document.title = 1">'

ADDED = {
    **{f"{BASE}rec/doi/10.5555/note{n}": "2026-11-30T06:00:00Z" for n in range(1, NOTES + 1)},
    f"{BASE}rec/doi/10.5555/crowd": "2027-01-02T06:00:00Z",
    f"{BASE}rec/test/script": "2027-01-02T06:00:00Z",
    f"{BASE}rec/doi/10.5555/roots": "2027-01-02T08:30:00Z",
    f"{BASE}rec/doi/10.5555/leaves": "2027-01-02T08:30:00Z",
    f"{BASE}rec/doi/10.5555/removed": "2027-02-01T08:30:00Z",
}

RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"

_UNIVERSITY = {
    "name": "Example University",
    "id": [{"id": "https://ror.org/05abcde12", "id-type": "ROR"}],
}
_ADA = {"given": "Ada", "family": "Example", "ORCID": ORCID, "affiliation": [_UNIVERSITY]}
_BO = {"given": "Bo", "family": "Sample", "affiliation": [{"name": "Sample Institute"}]}
_LUKASZ = {"given": "Łukasz", "family": "Prøve"}

_HOSTILE = f'''
@prefix dblp: <https://dblp.org/rdf/schema#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
<{BASE}rec/test/script> a dblp:Publication, dblp:Informal ;
    dblp:title """{SCRIPT}""" ;
    dblp:primaryDocumentPage <javascript:document.title=1> ;
    dblp:authoredBy <{BASE}pid/test/script> .
<{BASE}pid/test/script> a dblp:Creator, dblp:Group ;
    rdfs:label """{SCRIPT}""" ; dblp:creatorName """{SCRIPT}""" .
'''


def _work(suffix, title, year, authors, cites=(), **fields):
    return {
        "DOI": f"10.5555/{suffix}",
        "type": "journal-article",
        "title": [title],
        "author": authors,
        "issued": {"date-parts": [[year]]},
        "container-title": ["Exemplaria"],
        "ISSN": ["0000-0019"],
        "volume": str(year - 2018),
        "reference": [{"DOI": f"10.5555/{each}"} for each in cites],
        **fields,
    }


def records():
    conference = {
        "type": "proceedings-article",
        "container-title": ["2021 Conference on Invented Results (CIR)"],
        "ISSN": [],
        "volume": None,
    }
    crowd = [{"given": f"Member{number}", "family": "Crowd"} for number in range(1, 251)]
    return [
        _work("roots", "Roots of Database Gardens", 2019, [_ADA, _BO], page="1-9", issue="1"),
        _work("stems", "Stems and Their Joins", 2020, [_BO, _ADA], ["roots", "elsewhere"]),
        _work(
            "leaves",
            "Leaves at Scale",
            2021,
            [_LUKASZ, _BO, _ADA],
            ["roots", "stems", "elsewhere"],
            **conference,
        ),
        _work(ODD_DOI.removeprefix("10.5555/"), "知识图谱的种子", 2019, [_LUKASZ]),
        _work("crowd", "A Census of Weeds", 2020, crowd),
        *(_work(f"note{n}", f"Note {n}", 2022, [_ADA], page=str(n)) for n in range(1, NOTES + 1)),
        {
            "id": "https://openalex.org/W1",
            "doi": "https://doi.org/10.5555/seeds",
            "title": "Seeds in the Open",
            "type": "article",
            "publication_year": 2023,
            "language": "en",
            "cited_by_count": 1234,
            "abstract_inverted_index": {"Seeds": [0], "travel": [1], "far.": [2]},
            "open_access": {"is_oa": True, "oa_url": "https://example.org/seeds.pdf"},
            "keywords": [{"display_name": "Dispersal"}],
            "topics": [{"id": "https://openalex.org/T1", "display_name": "Invented Botany"}],
            "grants": [{"funder": "https://openalex.org/F1", "funder_display_name": "Seed Fund"}],
            "primary_location": {"license": "cc-by"},
            "authorships": [{"raw_author_name": "Bo Sample", "author": {}}],
        },
    ]


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """A store of the invented records, with extras and with some markup in an RDF file."""
    folder = tmp_path_factory.mktemp("library")
    (folder / "script.ttl").write_text(_HOSTILE, encoding="utf-8")
    inputs = write_lines(folder / "works.jsonl", records()), folder / "script.ttl"
    done = run("load", *inputs, "--store", folder / "store", "--extras", "--match", "none")
    assert done.returncode == 0, done.stderr
    return folder / "store"


def numbered(path, count, mark="a"):
    """An N-Triples file of `count` titles."""
    with path.open("w") as out:
        for n in range(count):
            out.write(f'<{BASE}rec/t/{n}> <https://dblp.org/rdf/schema#title> "{mark} {n}" .\n')
    return path


def eventually(condition, seconds=60):
    """Wait for a condition to hold, and give its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def cpu_seconds(parent):
    """Each child process of `parent` with the CPU time that it has used."""
    used = {}
    for child in psutil.Process(parent.pid).children():
        with suppress(psutil.NoSuchProcess):
            used[child] = sum(child.cpu_times()[:2])
    return used


def busy_child(parent, before=()):
    """Wait until a child has used more CPU than starting takes, and give it."""
    before = dict(before)
    return eventually(
        lambda: next(
            (c for c, used in cpu_seconds(parent).items() if used - before.get(c, 0) > 0.6), None
        )
    )
