"""The generated code against plain definitions, on random expressions and random JSON."""

import itertools
import json

import jsonpath_rfc9535
import pyoxigraph as ox
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biblift.api.map import as_rml
from biblift.mapping import runtime
from biblift.mapping.functions import control, published
from biblift.mapping.paths import parse_path, select, spell
from biblift.rdf.terms import text_of
from tests.mapping.helpers import lines_of, write, yarrrml

KEYS = st.sampled_from("abc")
SCALARS = st.sampled_from([None, "", "s", "l", "x y", "false", 0, 7, 2.5, True, False, 10**30])
JSON = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
RECORDS = st.lists(st.fixed_dictionaries(dict.fromkeys("abc", JSON)), min_size=1, max_size=6)
STEPS = st.sampled_from([".a", ".b", "[0]", "[1]", "[-1]", "[*]", "[?@.a == 's']", "[1:]", "..c"])
PATHS = st.builds(lambda key, steps: key + "".join(steps), KEYS, st.lists(STEPS, max_size=2))

SIZES = {"s": "small", "l": "x:Large"}
LISTS = {
    "fn:first": (control.first, 1, 3),
    "fn:head": (control.head, 1, 1),
    "fn:all": (control.all_, 1, 3),
    "fn:if": (control.if_, 2, 3),
    "fn:present": (control.present, 1, 1),
    "fn:equal": (control.equal, 2, 3),
    "fn:not": (control.not_, 1, 1),
    "fn:and": (control.and_, 1, 3),
    "fn:or": (control.or_, 1, 3),
    "grel:array_length": (published.size, 1, 1),
}
SINGLES = {
    "fn:concat": (control.concat, 1, 2),
    "fn:part": (control.part, 2, 2),
    "fn:iriSafe": (control.iri_safe, 1, 1),
    "fn:lookup": (lambda key: control.lookup(SIZES, key), 1, 1),
    "grel:toUpperCase": (published.upper, 1, 1),
    "grel:string_contains": (published.contains, 2, 2),
    "idlab-fn:notEqual": (published.not_equal, 2, 2),
}


def calls(inner):
    return st.one_of(
        st.tuples(st.just(name), st.lists(inner, min_size=least, max_size=most))
        for name, (_, least, most) in (LISTS | SINGLES).items()
    )


LEAVES = st.tuples(st.just("path"), PATHS) | st.tuples(st.just("text"), st.sampled_from("sl7"))
EXPRESSIONS = st.recursive(LEAVES, calls, max_leaves=6)


def written(expression):
    name, arguments = expression
    if name in ("path", "text"):
        return f"$({arguments})" if name == "path" else f'"{arguments}"'
    table = '"sizes", ' if name == "fn:lookup" else ""
    return f"{name}({table}{', '.join(map(written, arguments))})"


def evaluated(expression, record):
    name, arguments = expression
    if name in ("path", "text"):
        return runtime.texts(select(parse_path(arguments), record) if name == "path" else arguments)
    values = [evaluated(each, record) for each in arguments]
    if name in LISTS:
        return runtime.texts(LISTS[name][0](*values))
    if name == "idlab-fn:notEqual":
        values = [each or [None] for each in values]
    return runtime.texts([SINGLES[name][0](*each) for each in itertools.product(*values)])


@settings(max_examples=250)
@given(shared=EXPRESSIONS, other=EXPRESSIONS, outer=st.sampled_from(list(LISTS)), records=RECORDS)
def test_compiled_expressions_mean_what_their_definitions_do(
    shared, other, outer, records, tmp_path_factory
):
    pair = (outer, [other, shared][-LISTS[outer][2] :])
    expressions = [("fn:first", [shared]), pair, ("fn:all", [other, shared])]
    texts = [written(each).replace(written(shared), "$(shared)") for each in expressions]
    rules = "\n".join(f"- [ex:{at}, {json.dumps(text)}]" for at, text in enumerate(texts))
    fields = f"shared: {json.dumps(written(expressions[0]))}"
    records = [record | {"id": at} for at, record in enumerate(records)]
    mapping = yarrrml(tmp_path_factory.mktemp("case"), records, rules, fields)
    expected = {
        (f"<x:{record['id']}>", f"<x:{at}>", value)
        for record in records
        for at, expression in enumerate(expressions)
        for value in evaluated(expression, record)
    }
    for file in (mapping, write(mapping.parent, "mapping.ttl", as_rml(mapping))):
        triples = (line.removesuffix(" .\n").split(" ", 2) for line in lines_of(file))
        assert {(s, p, text_of(o)) for s, p, o in triples} == expected


@settings(max_examples=150)
@given(paths=st.lists(PATHS, min_size=1, max_size=4), records=RECORDS)
def test_paths_in_rml_are_those_of_rfc_9535(paths, records, tmp_path_factory):
    folder = tmp_path_factory.mktemp("case")
    records = [record | {"id": at} for at, record in enumerate(records)]
    write(folder, "data.jsonl", "\n".join(map(json.dumps, records)))
    # A function takes any JSON, where a term would refuse a list.
    pairs = ", ".join(
        f"[ rml:predicate <x:{at}> ; rml:objectMap [ rml:functionExecution [ rml:function"
        " <urn:biblift:function:all> ; rml:input [ rml:parameter <x:lists> ;"
        f' rml:inputValueMap [ rml:reference "$.{path}" ] ] ] ] ]'
        for at, path in enumerate(paths)
    )
    text = f"""@prefix rml: <http://w3id.org/rml/> .
        <#map> rml:logicalSource [ rml:source [ rml:path "data.jsonl" ] ] ;
            rml:subjectMap [ rml:template "x:{{$.id}}" ] ; rml:predicateObjectMap {pairs} ."""
    assert set(lines_of(write(folder, "mapping.ttl", text))) == {
        f'<x:{record["id"]}> <x:{at}> "{value}" .\n'
        for record in records
        for at, path in enumerate(paths)
        for value in runtime.texts(jsonpath_rfc9535.find(f"$.{path}", record).values())
    }


@given(st.text(st.characters(exclude_categories=["Cs"])))
def test_any_key_can_be_spelled_and_read_back(key):
    spelled = spell(parse_path(f"$[{json.dumps(key, ensure_ascii=False)}]"))
    assert select(parse_path(spelled), {key: 1}) == [1]
    assert jsonpath_rfc9535.find(spelled, {key: 1}).values() == [1]


@pytest.mark.parametrize(
    "term",
    [
        "$(v)",
        "$(v)~iri",
        "$(v)~blanknode",
        "http://a.example/$(v)#$(v)~iri",
        "http://$(v)/~iri",
        "http://a.example/%$(v)~iri",
        "fn:part($(v), $(v))~iri",
        "fn:concat('http://a.example/', $(v))~iri",
    ],
)
@settings(max_examples=15)
@given(values=st.lists(st.text() | st.text(':/#%[]<>" \\h1\ue000'), min_size=20, max_size=40))
def test_any_text_gives_lines_that_parse(term, values, tmp_path_factory):
    records = [{"id": 1, "v": value} for value in [*values, "20"]]
    rules = f"- [ex:p, {json.dumps(term)}]\n- [ex:q, $(v), $(v)]\n- [ex:r, $(v), $(v)~lang]"
    lines = lines_of(yarrrml(tmp_path_factory.mktemp("case"), records, rules))
    assert len(list(ox.parse("".join(lines), ox.RdfFormat.N_TRIPLES))) == len(lines) >= 2
