import pytest

from biblift.querying.hints import notes_on, respelt
from biblift.querying.preparing import bind, bundled
from biblift.store.snapshot import Snapshot
from tests.querying.answers import answer
from tests.querying.identified import identified
from tests.support import run


@pytest.fixture(scope="module")
def graph(library):
    snapshot = Snapshot(library)
    yield snapshot.graph  # noqa: PT022 (the snapshot must outlive the tests)


def bound(name, **values):
    return bind(bundled()[name].text, name, {key: [value] for key, value in values.items()})


@pytest.mark.parametrize(
    ("query", "note"),
    [
        (bound("papers-of", person="lukasz PROVE"), '"lukasz PROVE" was read as "Łukasz Prøve"'),
        (bound("papers-in", venue="cir"), '"cir" was read as "CIR"'),
        (bound("partners", organisation="sample institute"), 'read as "Sample Institute"'),
    ],
)
def test_a_name_in_another_case_is_resolved(graph, query, note):
    text, notes = respelt(query, graph)
    assert answer(text, graph)
    assert [note in each for each in notes] == [True]


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        (bound("papers-of", person="Sample"), 'no person "Sample"; did you mean "Bo Sample"?'),
        (bound("papers-of", person="Ada Exampel"), 'did you mean "Ada Example"?'),
        (bound("papers-in", venue="Exempl"), 'did you mean "Exemplaria"?'),
        (bound("citing", work="10.5555/none"), "no work <https://doi.org/10.5555/NONE>"),
        (
            "SELECT * { ?p dblp:titel ?t }",
            'dblp:titel is not in dblp\'s schema; did you mean "title"',
        ),
        ("SELECT * { ?p a dblp:Book }", "no statement of this graph has dblp:Book"),
        ('SELECT * { ?p dblp:title ?t FILTER (?title = "") }', "gives ?title a value"),
    ],
)
def test_an_empty_answer_has_one_reason(graph, query, reason):
    assert respelt(query, graph) == (query, [])
    assert answer(query, graph) == []
    (note,) = notes_on(query, graph, empty=True)
    assert reason in note
    assert "--" not in note


def test_not_in_dblp_says_when_nothing_was_linked():
    graph, query = identified(), bound("not-in-dblp")
    assert "no publication of this graph is linked" in notes_on(query, graph, empty=False)[0]
    graph.update(
        "INSERT DATA { <urn:first> <http://www.w3.org/2002/07/owl#sameAs> <https://dblp.org/rec/a>;"
        " <http://www.w3.org/ns/prov#wasDerivedFrom> <urn:record> }"
    )
    assert notes_on(query, graph, empty=False) == []
    assert answer(query, graph) == []


def test_the_command_gives_reasons_only_for_an_answer_of_none(library):
    count = "SELECT (COUNT(*) AS ?n) { ?p a dblp:CLASS }"
    none = run("query", count.replace("CLASS", "Book"), "--store", library)
    assert (none.returncode, none.stdout) == (0, "n\r\n0\r\n")
    assert none.stderr == "query: note: no statement of this graph has dblp:Book\n"
    assert run("query", count.replace("CLASS", "Article"), "--store", library).stderr == ""
