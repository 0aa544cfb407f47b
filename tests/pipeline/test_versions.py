"""Which of a record's undated versions wins, and records that their source has deleted."""

import gzip
import json
import os
import subprocess
import tarfile
import time
import zipfile
from pathlib import Path

import pytest

import biblift
from biblift.reading import limits
from tests.invented import BASE, Exported, crossref, openalex, work
from tests.reading.notes import fill, lines, tar
from tests.support import BIBLIFT, run

OLD = {
    "id": "ferns",
    "DOI": "10.5555/a",
    "type": "article-journal",
    "title": "On Frens",
    "page": "1-999",
    "author": [{"family": "Alpha", "given": "Ada"}, {"family": "Stray", "given": "Sam"}],
}
NEW = {key: OLD[key] for key in ("id", "DOI", "type")} | {
    "title": "On Ferns",
    "author": OLD["author"][:1],
}
MAY, JUNE = 1_715_000_000, 1_718_000_000
CAUSE = "undated versions of a record"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, record, when):
    data = json.dumps([record]).encode()
    fill(Path(), {name: gzip.compress(data) if name.endswith(".gz") else data})
    os.utime(name, (when, when))
    return name


def title(inputs):
    return Exported(inputs)[work("a")]["dblp:title"]


@pytest.mark.parametrize(("old", "new"), [("a.json", "b.json"), ("b.json.gz", "a.json")])
def test_the_newer_file_wins_and_the_conflict_is_reported(old, new):
    inputs = [saved(old, OLD, MAY), saved(new, NEW, JUNE)]
    for graph in map(Exported, (inputs, inputs[::-1], ".")):
        assert graph.bytes == Exported([NEW]).bytes
        assert (graph.report.merged, graph.causes("conflict")) == (1, {CAUSE: 1})
    [conflict] = (each for each in graph.report.to_json()["findings"] if each["cause"] == CAUSE)
    used, lost = conflict["examples"][0]["outcome"].splitlines()
    assert used.startswith("used: title: On Ferns")
    assert used.endswith(f"(csl, {new}:1)")
    assert "1-999" in lost
    assert "Sam Stray" in lost
    assert lost.endswith(f"(csl, {old}:1)")
    assert f"{new}:1: csl 10.5555/a, undated, used" in run("explain", "10.5555/a", ".").stdout


def test_a_record_without_a_doi_and_one_of_another_source():
    paper = {"paperId": "a" * 40, "title": "On Ferns", "year": 2021, "authors": []}
    saved("z.json", paper | {"year": 2012, "authors": [{"name": "Sam Stray"}]}, MAY)
    saved("a.json", paper, JUNE)
    assert Exported(".").bytes == Exported([paper]).bytes


@pytest.mark.parametrize(
    ("old", "new", "later"),
    [
        ("list-2024-05.json", "list-2024-06.json", 500),
        ("z_20240531.json", "a_20240601.json", 500),
        ("2024-05-02/list.json", "2024-05-03/list.json", 500),
        ("list-2024-05.json", "a.json", 500),
        ("list.json", "list (1).json", 0.2),
        ("v9.json", "v10.json", 0.2),
    ],
)
def test_names_decide_in_a_copy_that_wrote_the_old_file_last(old, new, later):
    saved(new, NEW, now := time.time())
    saved(old, OLD, now + later)
    assert title(".") == ["On Ferns."]


def test_a_number_in_a_name_is_no_date():
    saved("10.1016_j.x.2031.12.004 papers-2031.json", OLD, MAY)
    saved("10.1016_j.x.2011.12.004 papers-2011.json", NEW, JUNE)
    assert title(".") == ["On Ferns."]


@pytest.mark.parametrize("kind", ["tar", "zip"])
def test_in_an_archive_the_members_own_times_count(kind):
    names = saved("z.json", OLD, MAY), saved("a.json", NEW, JUNE)
    with (tarfile.open if kind == "tar" else zipfile.ZipFile)("all", "w") as archive:
        for name in names:
            (archive.add if kind == "tar" else archive.write)(name)
    assert title("all") == ["On Ferns."]
    assert title(["all", saved("b.json", OLD, JUNE - 86_400 * 2)]) == ["On Ferns."]


def test_a_pipe_or_dict_is_newest_and_a_redirected_file_keeps_its_time():
    old, new = saved("old.json", OLD, MAY), saved("new.json", NEW, JUNE)
    assert title([NEW, old]) == ["On Ferns."]
    assert "On Ferns" in run("export", "-", old, stdin=Path(new).read_bytes()).stdout
    with open(old) as stdin:
        assert b"On Ferns" in subprocess.check_output([*BIBLIFT, "export", "-", new], stdin=stdin)


def test_a_files_time_decides_nothing_else():
    assert (
        Exported([saved("a.json", NEW, MAY), saved("b.json", NEW, JUNE)]).causes("conflict") == {}
    )
    assert title(["a.json", saved("b.json", NEW | {"title": ""}, JUNE)]) == ["On Ferns."]
    saved("a.json", crossref("a", indexed="2024-02-02", title=["Later"]), MAY)
    saved("b.json", crossref("a", indexed="2024-01-01"), JUNE)
    assert title(".") == ["Later."]


def deleted(*numbers):
    rows = "".join(f"https://openalex.org/W{number},2026-08-14\n" for number in numbers)
    return f"work_id,deleted_date\n{rows}"


SNAPSHOT = lines(
    [
        openalex(1, "kept"),
        openalex(2, "gone", updated="2026-08-14T09:00:00"),
        openalex(2, "gone"),
        openalex(3, None),
        openalex(4, "kept", title="A duplicate", updated="2025-01-01"),
        openalex(5, "crossref"),
        crossref("crossref"),
        openalex(6, "restored", updated="2026-08-15"),
    ]
)
DELETED = deleted(2, 3, 4, 5, 6, 77, 2)
LISTS = {
    "deleted_ids.csv": DELETED,
    "deleted_ids.csv.gz": gzip.compress(DELETED.encode()),
    "from a spreadsheet.csv": "\ufeff" + DELETED.replace("\n", "\r\n").strip(),
    "bare ids.csv": DELETED.replace("https://openalex.org/", ""),
    "quoted.csv": '"' + DELETED.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "all.tar": tar({"works/deleted_ids.csv": DELETED.encode()}),
}


@pytest.mark.parametrize("name", LISTS)
def test_deleted_records_are_skipped_and_take_no_other_with_them(name):
    fill(Path("works"), {"updated_date=2024-01-01/part_000": SNAPSHOT, name: LISTS[name]})
    graph = Exported("works")
    assert graph.of_type("Publication") == [work("crossref"), work("kept"), work("restored")]
    assert graph[work("kept")]["dblp:title"] == ["Paper kept."]
    assert graph.causes("skipped") == {"deleted by openalex": 5}
    report = graph.report
    assert (report.read, report.exported, report.merged, report.skipped) == (8, 3, 0, 5)


def test_a_long_list_is_read_in_pieces(monkeypatch):
    monkeypatch.setattr(limits, "PIECE_BYTES", 1000)
    monkeypatch.setattr(limits, "CHUNK_BYTES", 300)
    Path("ids.csv").write_text(deleted(*range(2, 300)))
    graph = Exported([*(openalex(number, None) for number in range(1, 301)), "ids.csv"])
    assert graph.of_type("Publication") == [f"{BASE}rec/openalex/W{n}" for n in (1, 300)]


@pytest.mark.parametrize(
    "data", [deleted(7, 12)[:-13], gzip.compress(deleted(7, 12).encode())[:-9]], ids=["row", "gzip"]
)
def test_a_list_that_is_cut_off_fails_and_removes_no_other_work(data):
    fill(Path(), {"ids.csv": data})
    with pytest.raises(biblift.DataError, match=r"ids\.csv:\d: is "):
        biblift.export([openalex(1, "a"), "ids.csv"], "graph.nt")
    assert work("a") in Path("graph.nt").read_text()


def test_a_users_source_names_its_own_list():
    mapping = """
        extends: crossref
        biblift:
          deleted: {id: doi, date: withdrawn}
    """
    fill(Path(), {"mine.yml": mapping, "gone.csv": "withdrawn,doi\n2025-01-01,10.5555/b\n"})
    graph = Exported([crossref("a"), crossref("b"), "gone.csv"], mappings=["mine.yml"])
    assert graph.of_type("Publication") == [work("a")]
