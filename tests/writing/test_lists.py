import csv
import gzip
import json

import pybtex.database
import pytest
import rispy
from hypothesis import given
from hypothesis import strategies as st

import biblift
from benchmarks.bibtex import read_back
from biblift.spelling import comparable
from biblift.writing.bibtex import as_bibtex
from biblift.writing.entries import citation_key, entry_of
from tests.store.library import records
from tests.support import needs_shared, shared_records

TITLE = "=5% of {Gödel & XGBoost_2 in #P"
ODD = {
    "DOI": "10.5555/a{b_c",
    "type": "journal-article",
    "title": [TITLE],
    "author": [
        {"given": "Łukasz", "family": "van der Berg", "suffix": "Jr"},
        {"name": "Food and Drug Consortium"},
    ],
    "issued": {"date-parts": [[2024, 3]]},
    "container-title": ["Exemplaria"],
    "page": "3-9",
}


@pytest.fixture(scope="module")
def listed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")

    def export(name):
        biblift.export([*records()[:4], ODD], folder / name)
        return folder / name

    return export


def test_bibtex_has_each_work_once_and_newest_first(listed):
    entries = list(pybtex.database.parse_file(listed("a.bib")).entries.values())
    assert [each.fields["year"] for each in entries] == ["2024", "2021", "2020", "2019", "2019"]
    odd, paper = entries[:2]
    assert odd.fields["title"] == (
        r"=5{\%} of {\textbraceleft}G{\"o}del {\&} {XGBoost{\_}2} in {{\#}P}"
    )
    assert list(map(str, odd.persons["author"])) == [
        r"van der Berg, Jr., {\L}ukasz",
        "{Food and Drug Consortium}",
    ]
    assert (odd.fields["pages"], odd.fields["journal"]) == ("3--9", "Exemplaria")
    assert (paper.key, paper.type) == ("doi/10.5555/leaves", "inproceedings")
    assert paper.fields["booktitle"] == "2021 Conference on Invented Results {(CIR)}"


def test_ris_csl_and_csv_say_the_same(listed):
    ris = rispy.load(listed("a.ris"), encoding="utf-8")
    items = json.loads(gzip.decompress(listed("a.csl.json.gz").read_bytes()))
    with listed("a.csv").open(encoding="utf-8-sig", newline="") as lines:
        rows = list(csv.DictReader(lines))
    keys = [row["key"] for row in rows]
    assert len(keys) == 5
    assert [each["id"] for each in ris] == [each["id"] for each in items] == keys
    assert (ris[0]["title"], items[0]["title"], rows[0]["title"]) == (TITLE, TITLE, f"'{TITLE}")
    assert ris[0]["authors"] == ["van der Berg, Łukasz, Jr.", "Food and Drug Consortium,"]
    assert items[0]["author"] == [
        {"family": "van der Berg", "given": "Łukasz", "suffix": "Jr."},
        {"literal": "Food and Drug Consortium"},
    ]
    assert items[0]["issued"] == {"date-parts": [[2024, 3]]}


def test_a_failed_export_leaves_the_old_list(tmp_path):
    (old := tmp_path / "a.bib").write_text("old")
    with pytest.raises(biblift.DataError):
        biblift.export(
            [ODD, ODD | {"DOI": "10.5555/b", "title": []}],
            old,
            options=biblift.Options(strict=True),
        )
    assert old.read_text() == "old"
    with pytest.raises(biblift.UsageError, match="one file"):
        biblift.export([ODD], f"{tmp_path}/shards/", format="ris")


def parsed(text, name, family=None):
    graph = {
        "urn:w": {"dblp:title": [text], "dblp:doi": [f"https://doi.org/{text}"]},
        "urn:s": {"dblp:signatureDblpName": [name], "schema:familyName": [family or ""]},
    }
    graph["urn:w"]["dblp:hasSignature"] = ["urn:s"]
    bibtex = as_bibtex(entry_of("urn:w", graph.get, "urn:"))
    (entry,) = pybtex.database.parse_string(bibtex, "bibtex").entries.values()
    return entry


@pytest.mark.parametrize(
    ("name", "family", "parts"),
    [
        ("Ada Ruiz Paz", "Ruiz Paz", (["Ada"], ["Ruiz", "Paz"])),
        ("Wang Xiaoming", "Wang", (["Xiaoming"], ["Wang"])),
        ("Maria da Luz Silva", "Silva", (["Maria"], ["Silva"])),
        ("Bo Jiang 0003", None, (["Bo"], ["Jiang"])),
    ],
)
def test_bibtex_finds_the_family_name(name, family, parts):
    (person,) = parsed("T", name, family).persons["author"]
    assert (person.first_names, person.last_names) == parts


HOSTILE = st.lists(st.sampled_from([*'{}\\%@",\n~éЖ A', " and ", "Jr.", "a"]), max_size=12).map(
    "".join
)


@given(HOSTILE | st.text(), HOSTILE)
def test_any_text_stays_in_its_field(text, name):
    entry = parsed(text, f"N{name}")
    assert set(entry.fields) <= {"title", "doi", "url"}
    assert len(entry.persons["author"]) == 1


def test_keys_differ_whatever_bibtex_ignores():
    paths = ["csl/a-b", "csl/A-b", "csl/a(b", "csl/a,b", "csl/a%20b"]
    assert len({citation_key(f"urn:rec/{path}", "urn:").lower() for path in paths}) == len(paths)


@needs_shared
def test_real_records_parse_and_read_back(tmp_path):
    sample = shared_records("overlap/crossref.jsonl.gz")
    report = biblift.export(sample, tmp_path / "a.bib")
    assert len(pybtex.database.parse_file(tmp_path / "a.bib").entries) == report.exported
    works, changes = read_back(sample, tmp_path)
    assert works > 30
    # A mapping tidies what it reads, such as "Jr" to "Jr.".
    assert [each for each in changes if comparable(each[1]) != comparable(each[2] or "")] == []
