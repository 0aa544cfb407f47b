"""Terms that a server respells, misreads or cannot name."""

import re
import shutil
from dataclasses import replace

import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import Graph

from biblift import ServiceError
from biblift.pushing.remote import _as_sparql
from biblift.rdf.terms import XSD, literal
from tests.pushing.targets import changes_data, content

TEXTS = [
    "Ünï 漢 😀",
    'a "q" \\ \n\t\r z',
    "\\u0022 } } ; DROP ALL # \\U00000022 \\\\u0041",
    '" . } } ; DROP ALL ; INSERT DATA { <urn:a> <urn:b> "',
    "é \x01 \x7f \x85 \u2028",
    "_:b1 <urn:x> ?o $o",
    "",
    "123",
    "lång " * 3000,
]
AS_GIVEN = [
    *map(literal, TEXTS),
    '"é"@de',
    f'"2020"^^<{XSD}gYear>',
    f'"0987"^^<{XSD}gYear>',
    f'"--04"^^<{XSD}gMonth>',
    f'"a"^^<{XSD}string>',
    "<http://a.example/é漢/%3Cx%3E>",
]
RESPELLED = [
    '"x"@en-GB',
    f'"007"^^<{XSD}integer>',
    f'"7"^^<{XSD}int>',
    f'"1.50"^^<{XSD}decimal>',
    f'"1.23456789012e0"^^<{XSD}double>',
    f'"1"^^<{XSD}boolean>',
    f'"2020-01-02T03:04:05.000+00:00"^^<{XSD}dateTime>',
]
STAYING = [f"<urn:stays> <urn:p> <urn:o:{n}>" for n in range(30)]


def about(objects):
    return [f"<urn:s:{n}> <urn:p> {term}" for n, term in enumerate(objects)]


@pytest.mark.parametrize("store_url", [None, "none"])
def test_any_term_is_added_verified_and_deleted(target, graph_file, store_url):
    exact = graph_file(STAYING + about(AS_GIVEN))
    target.push(exact, store_url=store_url)
    assert target.held() == content(exact)

    everything = graph_file(STAYING + about(AS_GIVEN + RESPELLED))
    target.push(everything, store_url=store_url)
    assert len(target.held()) == len(content(everything))
    target.push(everything, verify=True)
    assert not target.updates

    target.push(graph_file(STAYING))
    assert target.held() == set(STAYING)


def test_deleting_one_spelling_of_a_value_keeps_the_other(target, graph_file):
    seven, padded = (f'<urn:s> <urn:p> "{text}"^^<{XSD}integer>' for text in ("7", "007"))
    foreign = "<urn:theirs> <urn:p> <urn:o>"
    target.update(f"INSERT DATA {{ {target.within(foreign)} }}")
    for spellings in ([seven, padded], [seven], [padded]):
        target.push(graph_file(STAYING + spellings))
        assert target.held() == {*STAYING, seven, foreign}


def test_respelled_values_are_recognised_without_a_state(target, graph_file):
    target.push(path := graph_file(STAYING + about(RESPELLED)))
    shutil.rmtree(target.state)
    assert (target.push(path).messages, target.updates) == ([], [])
    shutil.rmtree(target.state)
    target.push(graph_file(STAYING + about(RESPELLED[:5])), unknown="delete")
    assert len(target.held()) == len(STAYING) + 5


@given(st.text(alphabet='\\uU"0241 é\n}\x01'))
def test_text_means_the_same_whenever_a_server_decodes_its_escapes(text):
    update = _as_sparql(f"INSERT DATA {{ <urn:s> <urn:p> {literal(text)} }}".encode()).decode()
    decodes_late, decodes_first = ox.Store(), Graph()
    decodes_late.update(update)
    assert [quad.object.value for quad in decodes_late] == [text]
    # rdflib would take digits after a short escape for part of it.
    if "\x01" not in text:
        decodes_first.update(update)
        assert [str(value) for value in decodes_first.objects()] == [text]


def test_blank_nodes_get_iris_that_last(target, tmp_path):
    def turtle(name, *bodies):
        path = tmp_path / name
        path.write_text("".join(f"<urn:s> <urn:has> [ <urn:says> {each} ] .\n" for each in bodies))
        return path

    other = turtle("other.ttl", '"a"')
    target.push([turtle("one.ttl", '"a"', '"a"', '"_:b"', "[ <urn:deep> 1 ]"), other])
    held = target.held()
    assert len(held) == 11
    assert len(set(re.findall(r"biblift/\.well-known/genid/[^>]+", " ".join(held)))) == 6
    assert any(triple.endswith('"_:b"') for triple in held)

    pushed = target.push([turtle("one.ttl", '"new"', '"a"', '"a"', "[ <urn:deep> 1 ]"), other])
    assert (pushed.added, pushed.deleted, len(target.held())) == (2, 2, 11)


def test_a_server_that_garbles_text_fails_the_verification(oxigraph, graph_file):
    def garble(request, forward):
        if changes_data(request):
            request = replace(request, body=request.body.decode("latin-1").encode())
        return forward(request)

    oxigraph.meddle = garble
    with pytest.raises(ServiceError, match=r"lacks 40 of the triples, such as: .*välue"):
        oxigraph.push(graph_file(range(40)))
