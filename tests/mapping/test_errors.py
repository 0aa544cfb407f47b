"""A mistake in a mapping gets its file, its line and a way out; never a traceback."""

import random
import re
from contextlib import suppress

import pytest

from biblift.api.map import as_rml
from biblift.errors import BibliftError, UsageError
from tests.mapping.helpers import lines_of, write, yarrrml

FIELDS = 'name: $(n)\nupper: grel:toUpperCase($(n))\nitem: {iterator: "$.items[*]"}'


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("[ex:p, fn:clean($(a))]", 'unknown function "fn:clean"; did you mean "fn:cleanText"?'),
        ("[ex:p, os:system($(a))]", 'unknown prefix "os"'),
        ("[ex:p, fn:__import__($(a))]", 'unknown function "fn:__import__"'),
        ("[ex:p, grel:toUpperCase()]", 'grel:toUpperCase(value) lacks the argument "value"'),
        ('[ex:p, "fn:not($(a), $(b))"]', "fn:not(condition) has too many arguments"),
        ('[ex:p, "fn:not(when = $(a))"]', 'has the unknown parameter "when"'),
        ("[ex:p, fn:first($(a), $(b))]", "a comma ends a value; quote a call"),
        ("[ex:p, fn:first(a)]", 'write $(a) for a reference, or "a" for text'),
        ("[ex:p, fn:first($(a)) x]", '"x" follows the call'),
        ("[ex:p, 'fn:first(\"a)']", "a quote is not closed"),
        ("[ex:p, \"fn:lookup('size', $(a))\"]", 'unknown table "size"; did you mean "sizes"?'),
        ("[ex:p, \"grel:string_substring($(a), 'b')\"]", '"start" must be a whole number'),
        ("[ex:p, $(a]", 'a "$(" is not closed'),
        ('[ex:p, "$(a[?])"]', '"a[?]" is not a JSONPath'),
        ("[ex:p, $(a.#)]", '"a" has no position'),
        ("[ex:p, $(name.#)]", 'the field "name" has no position; give it an "iterator"'),
        ("[ex:p, $(upper.a)]", 'the field "upper" holds text'),
        ("[dbpl:title, $(a)]", 'unknown prefix "dbpl"; did you mean "dblp"?'),
        ("[ex:p, $(a), english language~lang]", "is not a language tag"),
        ("[ex:p, $(a)~iri, xsd:date]", "only a literal has a datatype"),
        ("[ex:a b, $(a)]", '"x:a b" is not a well-formed IRI'),
        ("[ex:p]", "needs a predicate and an object"),
        ("[ex:p, []]", "needs a predicate and an object"),
        ("[ex:p, null, '(']", "needs a predicate and an object"),
        ('[ex:p, grel:string_split("a", $(b))]', "a comma ends a value"),
        ("[ex:p, grel:toUpperCase($(a)) x]", '"x" follows the call'),
        ("[ex:p, ex:by/fn:slug($(a))~iri]", "fn:slug cannot be called inside text"),
        ("[ex:p, $(a), en]", '"en" is no datatype like xsd:date, nor a language'),
        ("[ex:p, $(a), rdf:langString]", "rdf:langString needs a language"),
        ("[ex:p, {mapping: thing}, xsd:date]", "only a literal has a datatype"),
        ("{p: ex:p, o: [$(a), en~lang]}", '"en~lang" is no object'),
        ("{p: ex:p, o: x, condition: x$(a) == 1}", "a condition is a reference or a call"),
        ("{p: ex:p, o: x, condition: a}", "a condition is a reference or a call"),
        ("{p: ex:p, o: {value: x, function: fn:slug($(a))}}", 'give either "value", or'),
        ("{p: ex:p, o: {value: x, parameters: [[a, b]]}}", 'give either "value", or'),
        ("{p: ex:p, o: {function: isNull, pms: [[str, $(a), parent]]}}", "only a join's side"),
        ("{p: ex:p, i: ex:q, o: {type: blank}}", "an inverse needs a value for each blank node"),
        ("[ex:p, \"fn:matches($(a), '(')\"]", '"(" is not a regular expression'),
        ("[ex:p, \"fn:wellFormed($(a), '(')\"]", '"(" is not a regular expression'),
        (r"""[ex:p, 'fn:replace($(a), "b", "\1")']""", "cannot replace a match"),
        ("[ex:p, \"grel:escape($(a), 'css')\"]", 'the escaping mode "css" is not supported'),
        (
            "{p: ex:p, objets: $(a)}",
            'unknown key "objets" in a predicate-object pair; did you mean',
        ),
        ("{p: ex:p, o: {mapping: thin}}", 'unknown mapping "thin"; did you mean "thing"?'),
        ("{p: ex:p, o: {mapping: thing, condition: $(a)}}", 'only "function: equal"'),
        ("{p: ex:p, o: {value: $(a), targets: t}}", '"targets" is not supported'),
        ("{p: ex:p, o: !!python/object/apply:os.getpid []}", "is not supported"),
    ],
)
def test_yarrrml(rule, message, tmp_path):
    mapping = yarrrml(tmp_path, [], f"- {rule}", FIELDS)
    with pytest.raises(UsageError, match=re.escape(f"{mapping}:9: ") + ".*" + re.escape(message)):
        lines_of(mapping)


def test_a_field_has_no_language(tmp_path):
    mapping = yarrrml(tmp_path, [], "- [ex:p, $(f)]", "f: {value: $(a), language: en}")
    with pytest.raises(UsageError, match=":14: a field has no datatype or language"):
        lines_of(mapping)


def test_types_to_skip_need_a_type(tmp_path):
    mapping = yarrrml(tmp_path, [], "- [ex:p, $(a)]")
    mapping.write_text(mapping.read_text().replace("{tables:", "{skip: [map], tables:"))
    with pytest.raises(UsageError, match='"skip" needs "type"'):
        lines_of(mapping)


RML = """
@prefix rml: <http://w3id.org/rml/> .
<#map>
    rml:logicalSource [
        rml:source [ rml:path "data.json" ] ;
        rml:referenceFormulation rml:JSONPath ;
        rml:iterator "$[*]" ] ;
    rml:subjectMap [ rml:template "x:{$.id}" ] ;
    rml:predicateObjectMap [
        rml:predicate <x:p> ;
        rml:objectMap [ rml:reference "$.a" ] ] .
"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rml:iterator", "rml:iterater", ":6: rml:iterater is not supported here; did you mean"),
        (
            "rml:reference ",
            "rml:referense ",
            ":10: .*rml:referense is not supported here; did you mean .rml:reference",
        ),
        ("rml:reference ", "rml:gather ", ":10: .*rml:gather"),
        ("rml:reference ", "rml:quotedTriplesMap ", ":10: .*rml:quotedTriplesMap"),
        ("rml:JSONPath", "rml:XPath", ':4: "xpath" is not supported, only JSONPath'),
        ('"data.json"', '"gone.json"', ':4: "gone.json" is neither beside the mapping nor here'),
        ('"data.json"', '"https://a.example/d"', "the web source https://a.example/d is not"),
        ("{$.id}", "{$.id", ':7: the template .* has a "{" that is not closed'),
        ('{$.id}"', '{$.id}" ; rml:class "x:C"', ":7: a class must be an IRI"),
        ("<#map>", '<#map> rml:baseIRI "here" ;', ':2: "here" is not an absolute IRI'),
        ("<x:p> ;", "<x:p>", ":10: is not valid Turtle"),
        ("w3id.org/rml/", "w3id.org/rml#", "has no triples map; check the namespace"),
        ('"$.a"', '"$.list"', r":10: \$.list is a list; add \[\*\].*value 1 of .*data.json"),
    ],
)
def test_rml(old, new, message, tmp_path):
    write(tmp_path, "data.json", '[{"id": 1, "list": [1]}]')
    with pytest.raises(BibliftError, match=message):
        lines_of(write(tmp_path, "mapping.ttl", RML.replace(old, new)))


@pytest.mark.parametrize("link", ["fn:first($(f{0}), $(a))", "fn:concat($(f{0}), $(a[*]))"])
def test_an_endless_chain_of_fields_is_refused(link, tmp_path):
    fields = "\n".join(f"f{at + 1}: {link.format(at)}" for at in range(600))
    with pytest.raises(UsageError, match="nested too deeply"):
        lines_of(yarrrml(tmp_path, [], "- [ex:p, $(f600)]", fields))


@pytest.mark.parametrize("use", [lines_of, as_rml])
@pytest.mark.parametrize("text", ["", "biblift: {source: a, version: b}"])
def test_a_file_without_rules_is_refused(use, text, tmp_path):
    with pytest.raises(UsageError, match="has no rule"):
        use(write(tmp_path, "mapping.yml", text))


def test_a_mappings_text_stays_text(tmp_path):
    texts = ["'+str(1/0)+'", '"""\n1/0\n', "{1/0}", "\\", "class"]
    quoted = [text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") for text in texts]
    rules = "\n".join(f'- [ex:p, "{text} $(id)"]' for text in quoted)
    rules += "\n- [ex:q, $(class)]\n- p: ex:r\n  o: $(['\"+{1/0}'])"
    record = {"id": 1, "type": "t", '"+{1/0}': "odd"}
    lines = lines_of(yarrrml(tmp_path, [record], rules, "class: $(type)"))
    assert [line.split(" ", 2)[2][:-3] for line in lines] == [
        *(f'"{text} 1"' for text in quoted),
        '"t"',
        '"odd"',
    ]


@pytest.mark.parametrize("language", ["yarrrml", "rml"])
def test_a_damaged_mapping_raises_only_our_errors(language, tmp_path):
    rules = """
        - [a, [ex:A, ex:B]]
        - [ex:p, $(name), en~lang]
        - p: ex:q
          o: {value: "fn:first($(item.a), 'x')", datatype: xsd:date}
          condition: {function: equal, parameters: [[str1, $(upper)], [str2, N]]}
          g: ex:g
        - p: ex:r
          o: {mapping: thing, condition: {function: equal, pms: [[str1, $(n)], [str2, $(item.#)]]}}
    """
    mapping = yarrrml(tmp_path, [{"id": 1, "n": "n", "items": [{"a": 1}]}], rules, FIELDS)
    tokens = re.findall(
        r"\w+|\W", mapping.read_text() if language == "yarrrml" else as_rml(mapping)
    )
    if language == "rml":
        tokens = re.findall(r'"[^"\n]*"|\S+|\s', "".join(tokens))
    chance, survived = random.Random(2), 0
    words = [token for token in tokens if not token.isspace()] + ["", "[]", "{}", "~"] * 10
    for _ in range(400):
        changed = list(tokens)
        at = chance.choice([at for at, token in enumerate(tokens) if not token.isspace()])
        changed[at] = chance.choice(words)
        mapping.write_text("".join(changed))
        with suppress(BibliftError):
            lines_of(mapping)
            as_rml(mapping)
            survived += 1
    assert 0 < survived < 400


@pytest.mark.parametrize(
    ("top", "message"),
    [
        ("version: 3\nnovelty: a", "format version 3 is unknown .* upgrade biblift"),
        ("version: $(changed)", "that of the file's format, and must be 2"),
    ],
)
def test_unknown_format_version(top, message, tmp_path):
    with pytest.raises(UsageError, match=f"new.yml:1: .*{message}"):
        lines_of(write(tmp_path, "new.yml", top))


def test_format_version_goes_into_rml_and_is_checked_there(tmp_path):
    mapping = yarrrml(tmp_path, [{"id": "a"}], "- [ex:p, $(id)]")
    mapping.write_text(f"version: 1\n{mapping.read_text()}")
    rml = as_rml(mapping)
    assert lines_of(write(tmp_path, "same.ttl", rml)) == lines_of(mapping) != []
    newer = write(tmp_path, "new.ttl", rml.replace('"version": "1"', '"version": "2"'))
    with pytest.raises(UsageError, match=r"new.ttl:\d+: format version 2 is unknown"):
        lines_of(newer)
