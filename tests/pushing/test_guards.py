"""Damaged or mistaken input must never become a deletion."""

import gzip
from contextlib import suppress

import pytest

from biblift import DataError, Options, UsageError
from tests.pushing.corpus import work, works
from tests.pushing.targets import content
from tests.support import write_lines


@pytest.fixture
def before(oxigraph):
    oxigraph.push(works(10))
    return oxigraph.held()


def test_an_unreadable_file_changes_nothing(oxigraph, before, tmp_path):
    good = write_lines(tmp_path / "a.jsonl", [*works(7), work(50)])
    cut = tmp_path / "b.jsonl.gz"
    cut.write_bytes(gzip.compress(write_lines(cut, works(10)[7:]).read_bytes())[:-40])
    for flags in ([], ["--allow-deletes"], ["--replace"]):
        done = oxigraph.command(good, cut, *flags)
        assert (done.returncode, "b.jsonl.gz" in done.stderr) == (1, True)
        assert not oxigraph.updates
    assert oxigraph.held() == before


FAILED_DOWNLOADS = [
    b"",
    gzip.compress(b""),
    b"\0" * 3000,
    b"\x1f\x8b\x08",
    b"<html><h1>502</h1></html>",
    b"Resource not found.",
    b'{"message": "Too Many Requests"}',
    b"{}",
]


@pytest.mark.parametrize("name", ["b.json", "b.jsonl", "b.jsonl.gz", "b.ttl", "b"])
def test_a_failed_download_in_a_folder_deletes_nothing(oxigraph, before, tmp_path, name):
    (folder := tmp_path / "records").mkdir()
    write_lines(folder / "a.jsonl", works(8))
    for damaged in FAILED_DOWNLOADS:
        (folder / name).write_bytes(damaged)
        with suppress(DataError):
            assert oxigraph.push(folder).held_back, damaged
        with pytest.raises(DataError):
            oxigraph.push(folder, replace=True)
    assert oxigraph.held() == before


def test_an_empty_file_holds_deletions_back_only_if_it_may_have_held_works(oxigraph, tmp_path):
    (folder := tmp_path / "records").mkdir()

    def push(in_a, in_b):
        write_lines(folder / "a.jsonl", works(in_a))
        write_lines(folder / "b.jsonl", map(work, range(50, 50 + in_b)))
        return oxigraph.push(folder)

    push(10, 0)
    (folder / "README").write_text("Our records.")
    assert push(9, 0).deleted
    push(9, 1)
    for _ in range(2):
        pushed = push(9, 0)
        assert not pushed.deleted
        assert "b.jsonl was passed over (empty), so" in pushed.messages[-1]
    assert oxigraph.push(folder, allow_deletes=True).deleted
    assert push(8, 0).deleted


def test_damaged_rdf_or_a_missing_file_changes_nothing(oxigraph, graph_file, tmp_path):
    oxigraph.push(path := graph_file(range(100)))
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(DataError, match=r"graph-0\.nt:100"):
        oxigraph.push(path)
    with pytest.raises(UsageError, match="absent"):
        oxigraph.push([graph_file(range(90)), tmp_path / "absent"])
    assert len(oxigraph.held()) == 100


@pytest.mark.parametrize("damaged", ['{"DOI": "10.5555/w9", "tit', '{"title": ["Work 9"]}'])
def test_a_damaged_line_holds_deletions_back(oxigraph, before, tmp_path, damaged):
    path = write_lines(tmp_path / "works.jsonl", [*works(9), work(50)])
    path.write_text(f"{path.read_text()}{damaged}\n")
    done = oxigraph.command(path)
    assert done.returncode == 0
    assert "works.jsonl:11" in done.stderr
    assert "were not deleted; mend the input, or add --allow-deletes" in done.stderr
    assert oxigraph.held() > before

    assert oxigraph.push(path).held_back
    assert not oxigraph.updates
    with pytest.raises(DataError, match="nothing was changed"):
        oxigraph.push(path, replace=True)
    oxigraph.push(path, allow_deletes=True)
    assert not any("doi/10.5555/w9>" in triple.split()[0] for triple in oxigraph.held())


@pytest.mark.parametrize("linked", [False, True])
def test_a_pushed_work_that_is_now_rejected_stays(oxigraph, tmp_path, linked):
    dblp = tmp_path / "dblp.nt"
    dblp.write_text(
        "<https://dblp.org/rec/journals/x/Y9> <https://dblp.org/rdf/schema#doi>"
        " <https://doi.org/10.5555/W9> .\n"
    )
    options = Options(link_dblp=dblp if linked else None)
    oxigraph.push(works(10), options=options)
    before = oxigraph.held()
    assert any("dblp.org/rec/journals/x/Y9" in triple for triple in before) == linked

    pushed = oxigraph.push([*works(9), {**work(9), "title": []}], options=options)
    assert "10.5555/w9 was pushed before and is now rejected" in pushed.messages[-1]
    assert oxigraph.held() >= before
    assert oxigraph.push(works(9), options=options).deleted


def test_a_rejected_work_that_was_never_pushed_holds_nothing_back(oxigraph, before):
    pushed = oxigraph.push([*works(9), {**work(50), "title": []}])
    assert pushed.deleted
    assert not pushed.held_back


def test_strict_changes_nothing(oxigraph, before):
    with pytest.raises(DataError):
        oxigraph.push([*works(12), {**work(50), "title": []}], options=Options(strict=True))
    assert not oxigraph.updates


def test_deleting_most_of_the_graph_needs_a_flag(oxigraph, graph_file):
    oxigraph.push(graph_file(range(100)))
    few = graph_file(range(51, 200))
    done = oxigraph.command(few)
    assert done.returncode == 2
    assert "delete 51 of the 100 triples pushed before; if that is meant, add" in done.stderr
    assert not oxigraph.updates
    assert "--allow-deletes" in oxigraph.push(few, dry_run=True).messages[0]
    assert oxigraph.command(few, "--allow-deletes").returncode == 0
    assert oxigraph.held() == content(few)


@pytest.mark.parametrize("replace", [False, True])
def test_an_empty_input_empties_nothing(oxigraph, before, tmp_path, replace):
    (tmp_path / "empty").mkdir()
    with pytest.raises((DataError, UsageError)):
        oxigraph.push(tmp_path / "empty", replace=replace)
    assert oxigraph.held() == before
