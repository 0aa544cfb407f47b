"""Damaged or mistaken input must never become a deletion."""

import gzip
import json
from contextlib import suppress

import pytest

from biblift import DataError, Options, UsageError
from tests.pushing.corpus import work, works
from tests.pushing.targets import content, graph_of, with_held_back
from tests.support import write_lines


def terms(*numbers):
    return [f"<https://example.org/biblift/rec/doi/10.5555/w{number}>" for number in numbers]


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
    expected, rest = before, graph_of(works(8), tmp_path)
    for damaged in FAILED_DOWNLOADS:
        (folder / name).write_bytes(damaged)
        with suppress(DataError):
            assert oxigraph.push(folder).held_back, damaged
            expected = with_held_back(rest, before, terms(8, 9))
        with pytest.raises(DataError):
            oxigraph.push(folder, replace=True)
        assert oxigraph.held() == expected, damaged


def test_a_suspect_file_holds_deletions_back_only_if_it_may_have_held_works(oxigraph, tmp_path):
    (folder := tmp_path / "records").mkdir()

    def push(in_a, in_b):
        write_lines(folder / "a.jsonl", works(in_a))
        write_lines(folder / "b", map(work, range(50, 50 + in_b)))
        if not in_b:
            (folder / "b").write_text("Resource not found.")
        return oxigraph.push(folder)

    push(10, 0)
    (folder / "README").write_text("Our records.")
    assert push(9, 0).deleted
    push(9, 1)
    expected = with_held_back(graph_of(works(9), tmp_path), oxigraph.held(), terms(50))
    for _ in range(2):
        pushed = push(9, 0)
        assert oxigraph.held() == expected
        assert "b was passed over (" in pushed.messages[-1]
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
def test_the_work_of_a_damaged_line_stays(oxigraph, before, tmp_path, damaged):
    path = write_lines(tmp_path / "works.jsonl", [*works(9), work(50)])
    path.write_text(f"{path.read_text()}{damaged}\n")
    done = oxigraph.command(path)
    assert done.returncode == 0
    assert "works.jsonl:11" in done.stderr
    assert (
        "1 work that may be missing stayed; mend the input, or add --allow-deletes" in done.stderr
    )
    export = graph_of(path, tmp_path)
    assert oxigraph.held() == with_held_back(export, before, terms(9))

    assert oxigraph.push(path).held_back
    assert not oxigraph.updates
    with pytest.raises(DataError, match="nothing was changed"):
        oxigraph.push(path, replace=True)
    oxigraph.push(path, allow_deletes=True)
    assert oxigraph.held() == export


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
    assert "now rejected, so 1 work" in pushed.messages[-1]
    assert pushed.messages[-1].endswith("DROP ALL ; # é.")
    export = graph_of(works(9), tmp_path, link_dblp=options.link_dblp)
    held = ["<https://dblp.org/rec/journals/x/Y9>"] if linked else terms(9)
    assert oxigraph.held() == with_held_back(export, before, held) > export
    oxigraph.push(works(9), options=options)
    assert oxigraph.held() == export


def lines_of(records):
    return [json.dumps(record) for record in records]


def titled(triples):
    """The numbers of the works, once for each title."""
    titles = (triple.split()[0] for triple in triples if "schema#title> " in triple)
    return sorted(int(term.rpartition("/w")[2][:-1]) for term in titles)


LINE_9 = json.dumps(work(9))
DAMAGE = {
    "cut": (LINE_9[:-30], [9]),
    "no title": (json.dumps({**work(9), "title": []}), [9]),
    "cut in the DOI": (LINE_9[:17], [7, 9]),
    "start lost": (LINE_9[30:], [7, 9]),
    "two run together": (LINE_9[:25] + json.dumps(work(7))[40:], [7, 9]),
    "no id": ('{"title": ["Work 9"]}', [7, 9]),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_only_works_that_may_be_missing_are_held_back(oxigraph, tmp_path, damage):
    """Work 0 changes, 7 leaves the input, a correction drops 8, and the line of 9 is damaged."""
    target, (line, held) = oxigraph, DAMAGE[damage]
    target.push(records := works(10))
    before = target.held()
    records[0]["title"] = ["A new title"]
    records[0]["author"].pop()
    path = tmp_path / "works.jsonl"
    path.write_text("\n".join([*lines_of(records[:7]), line, *lines_of(records[8:9]), ""]))
    drop = tmp_path / "drop.yml"
    drop.write_text("corrections: [{work: 10.5555/w8, drop: true}]")

    pushed = target.push(path, options=Options(corrections=drop))
    after, expected = target.held(), graph_of(path, tmp_path, corrections=drop)
    assert titled(after) == [*range(7), *held]
    assert after == with_held_back(expected, before, terms(*held))
    assert pushed.held_back == len(after - expected)

    target.push(records[:7])
    assert target.held() == graph_of(records[:7], tmp_path)


def values(triples, name):
    """The subject and value of each triple with this property."""
    parts = (triple.split(" ", 2) for triple in triples)
    return [(subject, value) for subject, key, value in parts if key.endswith(f"#{name}>")]


@pytest.mark.parametrize("remembers", [False, True])
def test_the_people_of_a_held_back_work_stay_described(oxigraph, tmp_path, remembers):
    """Work 0 gives its authors their IRIs and one her full name, and 1 has a journal of its own."""
    records = [each | {"author": work(0)["author"]} for each in works(5)]
    for record, given in zip(records, ["Zelda M.", *["Zelda"] * 4], strict=True):
        record["author"] = [{"given": given, "family": "Quillfeather"}, *record["author"]]
    records[1] |= {"container-title": ["Fern Letters"], "ISSN": ["2049-3630"]}
    options = {"identities": tmp_path / "identities.tsv"} if remembers else {}
    oxigraph.push(records, options=Options(**options))
    assert len(values(oxigraph.held(), "comment")) == 4

    for rejected in ([0], [0, 1], [1, 2], []):
        before = oxigraph.held()
        damaged = [
            each | {"title": []} if n in rejected else each for n, each in enumerate(records)
        ]
        oxigraph.push(damaged, options=Options(**options))
        after, export = oxigraph.held(), graph_of(damaged, tmp_path, **options)
        assert after == with_held_back(export, before, terms(*rejected))
        assert titled(after) == [*range(5)]
        for link in ("authoredBy", "signatureCreator", "publishedInStream"):
            assert {value for _, value in values(after, link)} <= dict(
                values(after, "label")
            ).keys()
        for name in ("comment", "label", "primaryCreatorName", "signatureCreator"):
            assert len(values(after, name)) == len(dict(values(after, name)))
    assert after == export


@pytest.mark.parametrize("has_ids", [False, True])
def test_works_that_matching_joins_need_no_flag(oxigraph, tmp_path, has_ids):
    plants = ["ferns", "mosses", "lichens", "orchids", "sedges", "willows", "algae", "cycads"]
    titles = [f"Seasonal growth of {plant} in shaded alpine valleys" for plant in plants]
    originals = [work(n) | {"title": [title]} for n, title in enumerate(titles)]
    copies = tmp_path / "copies.bib"
    with copies.open("w", encoding="utf-8") as file:
        for n, record in enumerate(originals):
            authors = " and ".join("{family}, {given}".format(**each) for each in record["author"])
            file.write(
                f"@article{{w{n}, title={{{titles[n]}}}, author={{{authors}}}, year={2000 + n},"
                f" journal={{Journal of Examples}}, pages={{{record['page']}}}"
                f"{f', pmid={n + 100}' * has_ids}}}\n"
            )
    both = [copies, write_lines(tmp_path / "originals.jsonl", originals)]
    oxigraph.push(both, options=Options(match="none"))
    assert len(values(oxigraph.held(), "title")) == 16
    for inputs in (both, copies, both):
        oxigraph.push(inputs)
        assert len(values(oxigraph.held(), "title")) == 8
        assert oxigraph.held() == graph_of(inputs, tmp_path)


def test_a_work_that_gains_a_doi_and_is_rejected_stays(oxigraph):
    record = {"id": "https://openalex.org/W1", "title": "Ferns", "type": "article"}
    record |= {"publication_year": 2020, "authorships": []}
    oxigraph.push([*works(3), record])
    before = oxigraph.held()
    oxigraph.push([*works(3), record | {"doi": "https://doi.org/10.5555/ferns", "title": None}])
    assert oxigraph.held() == before


@pytest.mark.parametrize(
    ("total", "going", "stops"), [(8, 5, False), (20, 6, True), (60, 6, False), (69, 7, True)]
)
def test_many_works_go_only_with_a_flag(oxigraph, tmp_path, total, going, stops):
    oxigraph.push(works(total))
    rest = works(total)[going:]
    for flags in ({}, {"replace": True}) if stops else ():
        with pytest.raises(UsageError, match=f"{going} of the {total} works would go") as refusal:
            oxigraph.push(rest, **flags)
        assert all(f"rec/doi/10.5555/w{number} " in str(refusal.value) for number in range(going))
        assert "Plain work 0." in str(refusal.value)
        assert not oxigraph.updates
    oxigraph.push(rest, allow_deletes=stops)
    assert oxigraph.held() == graph_of(rest, tmp_path)


def test_new_works_do_not_make_up_for_those_that_go(oxigraph):
    oxigraph.push(works(20))
    with pytest.raises(UsageError, match="6 of the 20 works"):
        oxigraph.push(works(70)[6:])


@pytest.mark.parametrize(
    "entry", ["{{work: 10.5555/w{0}, drop: true}}", "{{same: [10.5555/w11, 10.5555/w{0}]}}"]
)
def test_corrections_and_joins_need_no_flag(oxigraph, tmp_path, entry):
    oxigraph.push(works(12))
    file = tmp_path / "corrections.yml"
    file.write_text(f"corrections: [{', '.join(map(entry.format, range(9)))}]")
    oxigraph.push(works(12), options=Options(corrections=file))
    assert len(titled(oxigraph.held())) == 3
    assert oxigraph.held() == graph_of(works(12), tmp_path, corrections=file)


def test_works_that_get_another_iri_need_no_flag(oxigraph, tmp_path):
    plain = {"type": "article", "publication_year": 2020, "authorships": []}
    records = [{"id": f"https://openalex.org/W{n}", "title": f"On {n}"} | plain for n in range(8)]
    oxigraph.push(records)
    records = [each | {"doi": f"https://doi.org/10.5555/w{n}"} for n, each in enumerate(records)]
    oxigraph.push(records)
    assert oxigraph.held() == graph_of(records, tmp_path)


def test_a_rejected_work_that_was_never_pushed_holds_nothing_back(oxigraph, before):
    pushed = oxigraph.push([*works(9), {**work(50), "title": []}])
    assert pushed.deleted
    assert not pushed.held_back


def test_a_run_with_most_records_rejected_changes_nothing(oxigraph, before):
    records = [each | {"title": []} for each in works(6)] + works(12)[8:]
    for flags in ({}, {"allow_deletes": True}):
        with pytest.raises(DataError, match="nothing was changed"):
            oxigraph.push(records, **flags)
        assert not oxigraph.updates


def test_strict_changes_nothing(oxigraph, before):
    with pytest.raises(DataError):
        oxigraph.push([*works(12), {**work(50), "title": []}], options=Options(strict=True))
    assert not oxigraph.updates


def test_deleting_most_of_the_graph_needs_a_flag(oxigraph, graph_file):
    oxigraph.push(graph_file(range(100)))
    few = graph_file(range(51, 200))
    done = oxigraph.command(few)
    assert done.returncode == 2
    assert "51 of the 100 triples pushed before would go" in done.stderr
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
