"""Whatever the state knows, a push leaves no old value and takes nobody else's triple."""

import shutil
from hashlib import sha256
from itertools import cycle, product

import pytest

import biblift
from biblift import Options, UsageError
from biblift.pushing.properties import INFERENCE, is_written, property_of
from biblift.resolving.people.review import comment
from tests.pushing.corpus import work, works
from tests.pushing.targets import content, graph_of
from tests.servers import needs_virtuoso
from tests.support import ROOT, write_lines

DBLP = "https://dblp.org/rdf/schema#"
BASE = "https://example.org/biblift/"
WORK = f"<{BASE}rec/doi/10.5555/w1>"
COMMENT = "<http://www.w3.org/2000/01/rdf-schema#comment>"
SAME_AS = "<http://www.w3.org/2002/07/owl#sameAs>"
THEIRS = {
    f'{WORK} <urn:test:note> "read it"',
    f'{WORK} {COMMENT} "good"',
    f'{WORK} <http://www.w3.org/2000/01/rdf-schema#label> "Farne"@de',
    f"{WORK} {SAME_AS} <http://www.wikidata.org/entity/Q1>",
    f"<http://www.wikidata.org/entity/Q1> {SAME_AS} {WORK}",
    f"{WORK} <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <urn:test:Favourite>",
    f'<urn:test:their-paper> <{DBLP}title> "Theirs."',
    f"<urn:test:their-paper> <http://purl.org/spar/cito/cites> {WORK}",
}


def retitled(title, count=6):
    return [{**each, "title": [f"{title} {each['DOI']}"]} for each in works(count)]


def push_unseen(target, state, inputs, **arguments):
    """Push, and then be left with a state that does not know of it."""
    own = target.state
    target.state = own.with_name("other")
    if state == "stale":
        shutil.copytree(own, target.state)
    target.push(inputs, **arguments)
    if state == "lost":
        shutil.rmtree(own)
    target.state = own


STATES = ["lost", "stale", "a colleague's"]


def on_servers(cases):
    """Every case with every state on Oxigraph, and each state once on Virtuoso."""
    main = zip(STATES, cycle(cases))
    return [
        *product(["oxigraph"], STATES, cases),
        *(pytest.param("virtuoso", *each, marks=needs_virtuoso) for each in main),
    ]


@pytest.mark.parametrize(
    ("target", "state", "title"), on_servers(["First", "Third"]), indirect=["target"]
)
def test_changed_values_are_replaced_whatever_the_state(target, tmp_path, state, title):
    target.push(retitled("First"))
    target.insert(*THEIRS)
    push_unseen(target, state, retitled("Second"))
    target.push(retitled(title))
    assert target.held() == graph_of(retitled(title), tmp_path) | THEIRS


UNSEEN = {
    "a work": lambda records: [*records, work(30)],
    "a value": lambda records: [{**records[0], "issue": "3"}, *records[1:]],
    "a reference": lambda records: [
        {**records[0], "reference": [*records[0]["reference"], {"DOI": "10.5555/x"}]},
        *records[1:],
    ],
}


@pytest.mark.parametrize(("target", "state", "more"), on_servers(UNSEEN), indirect=["target"])
def test_what_an_unseen_push_added_is_asked_about(target, tmp_path, state, more):
    target.push(works(6))
    target.insert(*THEIRS)
    push_unseen(target, state, UNSEEN[more](works(6)))
    for flags in ({}, {"allow_deletes": True}):
        with pytest.raises(UsageError, match="--unknown delete") as refusal:
            target.push(retitled("New"), **flags)
        assert "--replace" not in str(refusal.value)
        assert not target.updates
    target.push(retitled("New"), unknown="delete")
    assert target.held() == graph_of(retitled("New"), tmp_path) | THEIRS


def by_zelda(count, without_orcid):
    plain = {"given": "Zelda", "family": "Quillfeather"}
    known = plain | {"ORCID": "https://orcid.org/0000-0002-1825-0097"}
    return [
        each | {"author": [plain if number in without_orcid else known, *work(0)["author"]]}
        for number, each in enumerate(works(count))
    ]


def comments(triples):
    return {triple for triple in triples if COMMENT in triple}


@pytest.mark.parametrize("state", STATES)
def test_our_comment_on_a_person_is_replaced_and_a_strangers_stays(oxigraph, tmp_path, state):
    oxigraph.push(by_zelda(2, [1]))
    ours = comments(oxigraph.held())
    assert len(ours) == 4
    notes = {f'{triple.split()[0]} {COMMENT} "Met in Graz"' for triple in ours}
    oxigraph.insert(*notes)
    push_unseen(oxigraph, state, by_zelda(3, [1]))
    oxigraph.push(records := by_zelda(4, [1]))
    assert oxigraph.held() == graph_of(records, tmp_path) | notes
    assert ours.isdisjoint(oxigraph.held())


def test_a_strangers_comment_is_no_old_value_of_a_first_one(oxigraph, tmp_path):
    oxigraph.push(by_zelda(2, []))
    (zelda,) = {
        each.split()[0] for each in oxigraph.held() if f"<{DBLP}orcid> <" in each and "pid/" in each
    }
    oxigraph.insert(note := f'{zelda} {COMMENT} "Met in Graz"')
    shutil.rmtree(oxigraph.state)
    oxigraph.push(records := by_zelda(3, [2]))
    assert oxigraph.held() == graph_of(records, tmp_path) | {note}
    assert sum(each.startswith(zelda) for each in comments(oxigraph.held())) == 2


@pytest.mark.parametrize(
    "left",
    [
        f'<{BASE}pid/orcid/0000-0002-1825-0097> {COMMENT} "{comment(3, 2, ())}"',
        f"<{BASE}db/journals/new/1> {SAME_AS} <{BASE}db/journals/old/1>",
        f"<https://dblp.org/db/journals/x/x1> {SAME_AS} <{BASE}db/journals/old/1>",
    ],
    ids=["a comment", "an alias", "an alias of dblp's contents"],
)
def test_a_lone_comment_or_alias_from_an_unseen_push_is_asked_about(oxigraph, tmp_path, left):
    records, options = by_zelda(2, []), Options(match="none")
    oxigraph.push(records, options=options)
    oxigraph.insert(left, *THEIRS)
    with pytest.raises(UsageError, match="1 triple like this project's") as refusal:
        oxigraph.push(records, options=options)
    assert left in str(refusal.value)
    oxigraph.push(records, options=options, unknown="delete")
    assert oxigraph.held() == graph_of(records, tmp_path, match="none") | THEIRS


def test_comments_in_the_input_are_the_projects_own(oxigraph, graph_file, tmp_path):
    export = graph_of(works(2), tmp_path)
    for text in ("old", "new"):
        oxigraph.push(path := graph_file([*export, f'{WORK} {COMMENT} "{text}"']))
        assert oxigraph.held() == content(path)
        shutil.rmtree(oxigraph.state)


def test_every_wording_of_our_comment_is_recognised():
    texts = {comment(*each) for each in product([1, 2, 1200], [0, 1], [(), ("rare name",)])} - {""}
    for text in texts:
        assert property_of(f'<{BASE}pid/match/a> {COMMENT} "{text}" .\n'.encode()) == INFERENCE
        assert property_of(f'{WORK} {COMMENT} "{text}" .\n'.encode()) == COMMENT.encode()
    assert len(texts) > 4


def test_an_addition_by_hand_is_kept_for_good(oxigraph, tmp_path):
    records = write_lines(tmp_path / "works.jsonl", works(6))
    oxigraph.push(records)
    oxigraph.insert(added := f'{WORK} <{DBLP}publishedInJournalVolumeIssue> "7"')
    done = oxigraph.command(records)
    assert (done.returncode, added in done.stderr) == (2, True)
    listed = oxigraph.command(records, "--dry-run", "--unknown", "delete")
    assert listed.stdout == f"- {added} .\n"
    assert oxigraph.command(records, "--unknown", "keep").returncode == 0
    oxigraph.push(works(1), unknown="delete")
    assert oxigraph.held() == graph_of(works(1), tmp_path) | {added}


def test_the_guard_needs_no_state(oxigraph):
    oxigraph.push(works(20))
    shutil.rmtree(oxigraph.state)
    with pytest.raises(UsageError, match="10 of the 20 works would go"):
        oxigraph.push(works(10), unknown="delete")


def test_rdf_of_any_kind_is_asked_about_without_its_state(oxigraph, graph_file):
    oxigraph.push(graph_file(range(10)))
    shutil.rmtree(oxigraph.state)
    with pytest.raises(UsageError, match="5 triples like this project's"):
        oxigraph.push(path := graph_file(range(5, 15)))
    oxigraph.push(path, unknown="delete")
    assert oxigraph.held() == content(path)


def test_works_with_dblps_iris_are_found_without_a_state(oxigraph, tmp_path):
    dblp = tmp_path / "dblp.nt"
    link = (
        f"<https://dblp.org/rec/journals/x/Y{{0}}> <{DBLP}doi> <https://doi.org/10.5555/W{{0}}> .\n"
    )
    dblp.write_text("".join(map(link.format, range(6))))
    oxigraph.push(works(6), options=Options(link_dblp=dblp))
    oxigraph.insert(theirs := f'<https://dblp.org/rec/journals/x/Z> <{DBLP}title> "Theirs."')
    shutil.rmtree(oxigraph.state)
    with pytest.raises(UsageError, match="among them 2 works"):
        oxigraph.push(retitled("New", 4), options=Options(link_dblp=dblp))
    oxigraph.push(retitled("New", 4), options=Options(link_dblp=dblp), unknown="delete")
    assert oxigraph.held() == graph_of(retitled("New", 4), tmp_path, link_dblp=dblp) | {theirs}


def test_localhost_is_the_same_endpoint(oxigraph, tmp_path):
    oxigraph.push(works(6))
    oxigraph.to = oxigraph.to.replace("127.0.0.1", "localhost")
    oxigraph.push(retitled("New", 5))
    assert oxigraph.held() == graph_of(retitled("New", 5), tmp_path)


def at_one_institute(numbers):
    institute = {"name": "Fern Institute", "id": [{"id": "https://ror.org/0530pts50"}]}
    institute["id"][0]["id-type"] = "ROR"
    author = {"given": "Ann", "family": "Example", "affiliation": [institute]}
    return [{**work(number), "author": [author]} for number in numbers]


@pytest.mark.parametrize("second", ["https://b.example/", f"{BASE}b/", f"{BASE}db/"])
@pytest.mark.parametrize("as_export", [False, True])
def test_two_projects_share_a_graph(oxigraph, tmp_path, second, as_export):
    graphs = {}

    def push(base, records):
        graphs[base] = graph_of(records, tmp_path, base=base)
        if as_export:
            oxigraph.push(tmp_path / "expected.nt")
        else:
            oxigraph.push(records, options=Options(base=base))
        assert oxigraph.held() == set().union(*graphs.values())

    push(BASE, [*works(8), *at_one_institute([20])])
    push(second, [*works(3), *at_one_institute([21])])
    assert any(each.startswith("<https://ror.org/") for each in graphs[BASE] & graphs[second])
    push(BASE, works(7))
    push(second, works(3))


def test_a_state_that_two_projects_shared_is_divided(oxigraph, tmp_path):
    """Earlier releases named a state without the base, and by the host as it was typed."""
    other = "https://b.example/"
    both = graph_of(works(8), tmp_path) | graph_of(works(7), tmp_path, base=other)
    (path := tmp_path / "both.nt").write_text("".join(f"{triple} .\n" for triple in both))
    oxigraph.push(path)
    name = sha256(f"{oxigraph.to} {oxigraph.graph}".encode()).hexdigest()[:16]
    next(oxigraph.state.glob("*.sqlite")).rename(oxigraph.state / f"{name}.sqlite")
    oxigraph.to = oxigraph.to.replace("127.0.0.1", "localhost")

    oxigraph.push(works(2), options=Options(base="https://c.example/"))
    oxigraph.push(works(6), options=Options(base=other))
    oxigraph.push(works(7))
    parts = {"https://c.example/": 2, other: 6, BASE: 7}
    expected = [graph_of(works(count), tmp_path, base=base) for base, count in parts.items()]
    assert oxigraph.held() == set().union(*expected)


def test_a_second_project_with_the_same_base_takes_nothing(oxigraph, tmp_path):
    oxigraph.push(works(3))
    oxigraph.state = tmp_path / "second"
    with pytest.raises(UsageError, match="among them 3 works"):
        oxigraph.push(works(12)[3:])
    oxigraph.push(works(12)[3:], unknown="keep")
    assert oxigraph.held() == graph_of(works(12)[3:], tmp_path) | graph_of(works(3), tmp_path)


def test_others_blank_nodes_are_passed_by(target, tmp_path):
    target.push(works(3))
    where = target.within(f"{WORK} <{DBLP}title> ?t")
    target.update(
        f"INSERT {{ {target.within(f'{WORK} <{DBLP}authoredBy> []')} }} WHERE {{ {where} }}"
    )
    target.push(retitled("New", 3))
    pattern = target.within("?s ?p ?o FILTER(isBlank(?o))")
    assert len(target.select(f"SELECT ?o {{ {pattern} }}")) == 1


def test_every_property_of_an_export_is_recognised(tmp_path):
    biblift.export(ROOT / "examples", tmp_path / "graph.nt", options=Options(extras=True))
    predicates = {triple.split()[1] for triple in content(tmp_path / "graph.nt")}
    assert len(predicates) > 50
    assert [term for term in predicates if not is_written(term.encode())] == []
