import pytest

from biblift.querying.hints import hints, notes_on
from biblift.querying.names import respelt
from biblift.querying.preparing import bind, bundled
from biblift.store.snapshot import Snapshot
from tests.querying.answers import answer
from tests.querying.identified import identified
from tests.store.library import ADA, BASE, ORCID
from tests.support import run

ROOTS, DOI = f"<{BASE}rec/doi/10.5555/roots>", "<https://doi.org/10.5555/ROOTS>"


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
            'dblp:titel is not in dblp\'s schema; did you mean "dblp:title"',
        ),
        ("SELECT * { ?p a dblp:Book }", "no statement of this graph has dblp:Book"),
        ('SELECT * { ?p dblp:title ?t FILTER (?title = "") }', "gives ?title a value"),
    ],
)
def test_an_empty_answer_has_one_reason(graph, query, reason):
    assert respelt(query, graph) == (query, [])
    assert answer(query, graph) == []
    (note,) = notes_on(query, graph, BASE, empty=True)
    assert reason in note
    assert "--" not in note


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [
        ("?p cito:cite ?q", "has cito:cite; did you mean cito:cites?"),
        ("?p <http://schema.org/affiliation> ?q", "did you mean schema:affiliation?"),
        ("?p dblp:hasSignature/schema:afiliation/schema:name ?q", "mean schema:affiliation?"),
        ('?p dblp:doi "10.5555/roots"', f'dblp:doi "10.5555/roots"; did you mean {DOI}?'),
        ("?p dblp:doi <http://dx.doi.org/10.5555/roots>", f"did you mean {DOI}?"),
        ('?p dblp:doi ?d FILTER (?d = "doi:10.5555/Roots")', f"did you mean {DOI}?"),
        ('?p dblp:doi ?d FILTER CONTAINS(STR(?d), "10.5555/roots")', f"dblp:doi is {DOI}"),
        (f"?p cito:cites {DOI}", f"did you mean {ROOTS}?"),
        (f"{DOI} dblp:title ?t", f"as the work {ROOTS}"),
        ("<rec/doi/10.5555/ROOTS> dblp:title ?t", f"as the work {ROOTS}"),
        (f'?p dblp:orcid "{ORCID}"', f"did you mean <https://orcid.org/{ORCID}>?"),
        ('?p dblp:title "Leaves at Scale"', 'did you mean "Leaves at Scale."?'),
        ('?p dblp:creatorName "ada example"', 'did you mean "Ada Example"?'),
        (
            '?p dblp:authoredBy "Ada Example"',
            'mean dblp:authoredBy/dblp:creatorName "Ada Example"?',
        ),
        ('VALUES ?a { "Nobody" } ?p dblp:authoredBy ?a', 'not to a text such as "Nobody"'),
    ],
)
def test_a_count_of_0_says_what_the_graph_has_instead(graph, pattern, reason):
    query = f"SELECT (COUNT(*) AS ?n) {{ {pattern} }}"
    assert answer(query, graph) == [("0",)]
    (note,) = notes_on(query, graph, BASE, empty=True)
    assert note.endswith(reason) or reason in note.partition(", whose")[0]


@pytest.mark.parametrize(
    "pattern",
    [
        "OPTIONAL { ?p dblp:isbn ?i } MINUS { ?p a dblp:Book }",
        'FILTER NOT EXISTS { ?p dblp:title "None" }',
        "?p dblp:isbn|dblp:doi ?i ; dct:isVersionOf? ?v",
        '?p dblp:yearOfPublication "2019" ; dblp:numberOfCreators 2',
        f"?p dblp:doi {DOI} . {ROOTS} dblp:authoredBy <{ADA}>",
        "?p owl:sameAs <http://dx.doi.org/10.5555/ROOTS>",
    ],
)
def test_nothing_is_blamed_that_did_not_empty_the_answer(graph, pattern):
    query = f"SELECT * {{ ?p dblp:title ?t . {pattern} FILTER (false) }}"
    assert answer(query.replace("false", "true"), graph)
    assert notes_on(query, graph, BASE, empty=True) == []


def test_a_variable_in_a_list_has_a_value_and_one_that_is_only_selected_has_none():
    assert hints("SELECT ?a { ?s <urn:p> (?a ?b) FILTER isIRI(?b) }") == []
    assert hints("SELECT * { { SELECT ?z { ?s ?p ?o } } }") == [
        "nothing in the query gives ?z a value"
    ]


def test_a_misspelt_term_is_noted_beside_rows_too(graph):
    query = "SELECT * { ?p dblp:title ?t OPTIONAL { ?p dblp:dio ?doi } }"
    (note,) = notes_on(query, graph, BASE, empty=False)
    assert note.endswith('did you mean "dblp:doi"?')


def test_a_thing_of_another_kind_is_named_as_such(graph):
    notes = notes_on(bound("papers-in", venue=ADA), graph, BASE, empty=True)
    assert notes == [f"the person <{ADA}> is no venue"]


def test_the_network_says_how_many_papers_it_leaves_out(library, graph):
    done = run("query", "coauthor-network", "--store", library)
    assert len(done.stdout.splitlines()) == 1 + 3
    assert "left out 1 publication with more than 100 authors" in done.stderr
    (note,) = notes_on(bound("coauthor-network", most_authors="2"), graph, BASE, empty=False)
    assert note.startswith("left out 2 publications with more than 2 authors")
    assert notes_on(bound("coauthor-network", most_authors="250"), graph, BASE, empty=False) == []


def test_not_in_dblp_says_when_nothing_was_linked():
    graph, query = identified(), bound("not-in-dblp")
    assert "no publication of this graph is linked" in notes_on(query, graph, BASE, empty=False)[0]
    graph.update(
        "INSERT DATA { <urn:first> <http://www.w3.org/2002/07/owl#sameAs> <https://dblp.org/rec/a>;"
        " <http://www.w3.org/ns/prov#wasDerivedFrom> <urn:record> }"
    )
    assert notes_on(query, graph, BASE, empty=False) == []
    assert answer(query, graph) == []


def test_the_command_gives_reasons_only_for_an_answer_of_none(library):
    count = "SELECT (COUNT(*) AS ?n) { ?p a dblp:CLASS }"
    none = run("query", count.replace("CLASS", "Book"), "--store", library)
    assert (none.returncode, none.stdout) == (0, "n\r\n0\r\n")
    assert none.stderr == "query: note: no statement of this graph has dblp:Book\n"
    assert run("query", count.replace("CLASS", "Article"), "--store", library).stderr == ""
