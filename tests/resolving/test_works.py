"""One node for each paper: stated joins, matched ones, and the limits on both."""

import json
import random

import pyoxigraph
import pytest
import yaml
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import biblift
from biblift.matching.edges import Fate, Ground
from biblift.matching.verdicts import Member
from biblift.matching.weights import load_weights
from biblift.ontology import ARTICLE
from biblift.rdf.terms import PREFIXES
from biblift.resolving.works.clustering import Pair, decide
from biblift.resolving.works.comparing import blocks, candidates, has_doi
from biblift.resolving.works.sketches import Sketch
from biblift.tables.table import by_key
from tests.invented import BASE, Exported, assert_closed, author, crossref, openalex, work
from tests.support import DATA, run, write_lines

CASES = [json.loads(line) for line in (DATA / "cases-works.jsonl").read_text().splitlines()]
WEIGHTS = load_weights([])["works"]
TITLE = "Growth of moss on shaded limestone walls"


def item(name, title=TITLE, year=2021, names=("Ilka Tarnow", "Oren Vale"), **fields):
    """A CSL item whose record is csl/urn:NAME."""
    return {
        "id": f"urn:{name}",
        "type": "article-journal",
        "title": title,
        "author": [dict(zip(("given", "family"), each.split(), strict=True)) for each in names],
        "issued": {"date-parts": [[year]]},
        "container-title": "Journal of Moss Research",
    } | {key.replace("_", "-"): value for key, value in fields.items()}


def article(suffix, title=TITLE, **fields):
    fields = {"year": 2021, "container_title": ["Journal of Moss Research"]} | fields
    return crossref(suffix, author("Ilka Tarnow"), author("Oren Vale"), title=[title], **fields)


def corrections(folder, *entries):
    path = folder / "corrections.yml"
    path.write_text(yaml.safe_dump({"version": 1, "corrections": list(entries)}))
    return [path]


def papers(graph):
    return [subject for subject, node in graph.items() if node["prov:wasDerivedFrom"]]


def joins(graph):
    return graph.report.to_json()["joins"]


def doubts(graph):
    groups = graph.report.to_json()["doubts"]
    return [[side["name"] for side in pair["sides"]] for each in groups for pair in each["pairs"]]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_what_records_state(case):
    store = pyoxigraph.Store()
    store.load(Exported(case["records"]).bytes, pyoxigraph.RdfFormat.N_TRIPLES)
    assert store.query(f"ASK {{ {case['ask']} }}", prefixes=dict(PREFIXES)), case["right"]


def test_a_joined_record_leaves_an_alias_and_its_citations_follow():
    copy = openalex(1, None, ids={"pmid": "7"})
    citing = openalex(2, "citing", referenced_works=["https://openalex.org/W1"])
    graph = Exported([copy, citing, item("a", DOI="10.5555/a", PMID="7")])
    assert sorted(papers(graph)) == [work("a"), work("citing")]
    assert f"{BASE}rec/openalex/W1" in graph[work("a")]["owl:sameAs"]
    assert graph[work("citing")]["cito:cites"] == [work("a")]
    assert joins(graph) == {"works by PMID": 1}
    assert (graph.report.exported, graph.report.merged) == (2, 1)


def test_without_a_doi_the_preferred_source_names_the_work():
    graph = Exported([item("a", PMCID="PMC7"), openalex(1, None, ids={"pmcid": "7"})])
    assert papers(graph) == [f"{BASE}rec/openalex/W1"]


def test_an_identifier_of_two_dois_joins_neither():
    records = [item(name, DOI=f"10.5555/{name}", PMID="7") for name in "ab"]
    graph = Exported([*records, item("c", PMID="7"), item("d", PMID="7")])
    assert len(papers(graph)) == 3
    assert all(len(graph[work(name)]["prov:wasDerivedFrom"]) == 1 for name in "ab")
    assert "works stay apart despite their PMID" in graph.causes("note")


def test_dropping_a_copy_keeps_the_work(tmp_path):
    records = [item("a", DOI="10.5555/a", PMID="7"), openalex(1, None, ids={"pmid": "7"})]
    files = corrections(tmp_path, {"work": "openalex:W1", "drop": True})
    assert papers(Exported(records, corrections=files)) == [work("a")]


def test_same_joins_even_two_dois_under_the_first(tmp_path):
    citing = crossref("citing", reference=[{"DOI": "10.5555/a"}])
    files = corrections(tmp_path, {"same": ["10.5555/b", "10.5555/a"]})
    graph = Exported([crossref("a"), crossref("b"), citing], corrections=files)
    assert sorted(papers(graph)) == [work("b"), work("citing")]
    assert graph[work("b")]["dblp:title"] == ["Paper b."]
    assert graph[work("b")]["dblp:doi"] == ["https://doi.org/10.5555/B"]
    assert work("a") in graph[work("b")]["owl:sameAs"]
    assert graph[work("citing")]["cito:cites"] == [work("b")]
    assert not graph.report.messages


@pytest.mark.parametrize("suffix", [None, "a"])
def test_different_beats_an_identifier_a_score_and_a_doi(tmp_path, suffix):
    copy = openalex(1, suffix, title=TITLE, publication_year=2021, ids={"pmid": "7"})
    files = corrections(tmp_path, {"different": ["openalex:W1", "10.5555/a"]})
    graph = Exported([item("a", DOI="10.5555/a", PMID="7"), copy], corrections=files, match="works")
    assert sorted(papers(graph)) == [work("a"), f"{BASE}rec/openalex/W1"]
    assert not doubts(graph)
    assert not graph.report.messages


PLACE = {"volume": "4", "issue": "6", "page": "742-749"}
COPIES = {
    "typing error": item("x", "Growth of moss on shaded limestome walls"),
    "initials, in another order": item("x", names=["O. Vale", "I. Tarnow"]),
    "abbreviated journal": item("x", container_title="J Moss Res"),
    "subtitle": item("x", f"{TITLE}: a survey in 3 towns"),
    "database's remark": item("x", f"[{TITLE}].[Erratum appears in J Moss Res. 2022;5:9]"),
    "year online": item("x", year=2020, volume="4", page="742-9"),
    "translation": item("x", "Moss growing on walls of shaded limestone", **PLACE),
}
OTHERS = {
    "conference version": item("x", type="paper-conference", container_title="Proc. of Walls"),
    "erratum": item("x", f"Erratum: {TITLE}"),
    "unmarked erratum": item("x", volume="4", issue="9", page="1203"),
    "reply": item("x", f"{TITLE} - Reply"),
    "second part": item("x", f"{TITLE} (Part II)"),
    "talk": item("x", f"{TITLE} (Slides)", type="speech", container_title=""),
    "book": item("x", type="book"),
    "preprint": item("x", type="article", container_title="bioRxiv"),
    "other authors": item("x", names=["Pia Lund"], container_title="Wall Letters"),
    "abstract in another volume": item("x", volume="3", page="S12"),
    "second DOI": item("x", DOI="10.5555/x", **PLACE),
}


@pytest.mark.parametrize("name", [*COPIES, *OTHERS])
def test_matching_joins_copies_and_no_others(name):
    graph = Exported([article("a", **PLACE), (COPIES | OTHERS)[name]], match="works")
    assert len(papers(graph)) == (1 if name in COPIES else 2)


def test_matching_is_the_default_and_none_turns_it_off(tmp_path):
    records = [article("a"), item("x")]
    assert biblift.export(records, tmp_path / "graph.nt").exported == 1
    write_lines(tmp_path / "works.jsonl", records)
    assert "1 exported" in run("export", "works.jsonl", cwd=tmp_path).stderr
    assert "2 exported" in run("export", "works.jsonl", "--match", "none", cwd=tmp_path).stderr
    (tmp_path / "biblift.toml").write_text('match = "none"')
    assert "2 exported" in run("export", "works.jsonl", cwd=tmp_path).stderr
    assert run("export", "works.jsonl", "--match", "none,works", cwd=tmp_path).returncode == 2


def test_a_column_stays_one_work_for_each_issue():
    issues = [
        item(f"{volume}.{issue}", "Editorial", volume=volume, issue=issue, page="5-8")
        for volume in "12"
        for issue in "12"
    ]
    graph = Exported([*issues, issues[0] | {"id": "urn:copy"}], match="works")
    assert len(papers(graph)) == 4


def test_a_record_that_fits_two_dois_goes_to_the_review():
    graph = Exported([article("a"), article("b"), item("x")], match="works")
    assert len(papers(graph)) == 3
    assert doubts(graph) == [["10.5555/a", "csl/urn:x"], ["10.5555/b", "csl/urn:x"]]


def test_explain_gives_the_reasons(tmp_path):
    path = write_lines(
        tmp_path / "a.jsonl", [article("a"), item("x"), OTHERS["book"] | {"id": "urn:y"}]
    )
    text = run("explain", "10.5555/a", path, "--match", "works").stdout
    assert "10.5555/a and csl/urn:x are one work, by a score of" in text
    assert "same title +" in text
    assert "they are different kinds of work" in text


ITEMS = st.fixed_dictionaries(
    {"title": st.sampled_from([TITLE, f"{TITLE}: a survey", "Editorial"])},
    optional={
        "year": st.sampled_from([2020, 2021]),
        "DOI": st.sampled_from(["10.5555/a", "10.5555/b"]),
        "PMID": st.sampled_from("12"),
        "type": st.sampled_from(["paper-conference", "article"]),
        "page": st.just("5-9"),
    },
)


@settings(max_examples=10, phases=[Phase.generate])
@given(st.lists(ITEMS, min_size=4, max_size=9), st.randoms(use_true_random=True))
def test_the_order_changes_nothing_and_the_counts_add_up(fields, shuffler):
    records = [item(number, **each) for number, each in enumerate(fields)]
    graph = Exported(records, match="works,preprints")
    other = Exported(shuffler.sample(records, len(records)), match="works,preprints")
    assert (graph.bytes, joins(graph), doubts(graph)) == (other.bytes, joins(other), doubts(other))
    assert_closed(graph.bytes)
    alone = len({each.get("DOI", each["id"]) for each in records})
    joined = sum(count for cause, count in joins(graph).items() if cause.startswith("works"))
    assert alone - joined == len(papers(graph)) == graph.report.exported
    assert graph.report.exported + graph.report.merged == len(records)


@given(st.integers(0, 10**6))
def test_no_chain_joins_two_dois_or_a_different_pair(seed):
    dice = random.Random(seed)
    keys = [f"{dice.choice(['10.5555', 'csl', 'csl'])}/{number}" for number in range(8)]
    apart = [dice.sample(keys, 2) for _ in range(3)]
    sketches = [
        Sketch(key, ARTICLE, TITLE, ("Ilka Tarnow",), 2021, named=tuple(named))
        for key in keys
        for named in [[Member(n, x.index(key), False) for n, x in enumerate(apart) if key in x]]
    ]
    grounds = [(Ground.IDENTIFIER, "PMID", 0), *((Ground.SIMILARITY, "x", s) for s in (-1, 1, 9))]
    ends = [sorted(dice.sample(sketches, 2)) for _ in range(14)]
    pairs = [Pair(one.key, one, other, *dice.choice(grounds)) for one, other in ends]
    decisions, moves = decide(pairs, WEIGHTS)
    assert moves == decide(pairs[::-1], WEIGHTS)[1]
    assert len(moves) == sum(each.fate is Fate.JOINED for each in decisions)
    dois = [moves.get(key, key) for key in keys if has_doi(key)]
    assert len(set(dois)) == len(dois)
    assert all(moves.get(one, one) != moves.get(other, other) for one, other in apart)


def test_ten_times_the_editorials_take_ten_times_the_comparisons():
    def comparisons(count):
        editorials = (
            Sketch(f"csl/{n}", ARTICLE, "Editorial", ("Ilka Tarnow",), 2021, volume=str(n))
            for n in range(count)
        )
        rows = by_key(row for each in editorials for row in blocks(each))
        return sum(1 for block in rows.values() for _ in candidates(block, WEIGHTS))

    assert comparisons(2000) / comparisons(200) == pytest.approx(10, rel=0.05)
