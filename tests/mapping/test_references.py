"""Nested and uneven JSON, where other engines lose or corrupt statements."""

import pytest

from biblift.api.map import as_rml
from biblift.mapping.vocabulary import LANG_STRING
from biblift.rdf.terms import XSD
from tests.mapping.helpers import lines_of, short, write, yarrrml

AUTHORS = """
author:
  iterator: $.authors[*]
  fields:
    node: fn:part("x:$(key)", "a", $(#))
    place: {iterator: "$.places[*]"}
"""

CASES = {
    "an unmapped empty list": (
        [{"id": 1, "name": "A", "tags": []}],
        "- [ex:name, $(name)]",
        ['1 name "A"'],
    ),
    "records of differing shape": (
        [{"id": 1, "a": {"b": "x"}}, {"id": 2, "c": "y"}, {"id": 3, "a": "z", "c": {}}, [], 7],
        "- [ex:b, $(a.b)]\n- [ex:c, $(c)]",
        ['1 b "x"', '2 c "y"'],
    ),
    "null for an array": (
        [{"id": 1, "name": "A", "tags": None}],
        '- [ex:tag, "$(tags[*])"]\n- [ex:name, $(name)]',
        ['1 name "A"'],
    ),
    "a string for an array": (
        [{"id": 1, "tags": "one"}],
        '- [ex:all, "$(tags[*])"]\n- [ex:first, "$(tags[0])"]\n- [ex:second, "$(tags[1])"]',
        ['1 all "one"', '1 first "one"'],
    ),
    "an array for a string": (
        [{"id": 1, "tag": "a"}, {"id": 2, "tag": ["b", ["c"], None]}, {"id": 3, "tag": "d"}],
        "- [ex:tag, ex:t$(tag)~iri]",
        ["1 tag ta", "2 tag tb", "2 tag tc", "3 tag td"],
    ),
    "a wildcard in a reference": (
        [{"id": 1, "refs": [{"to": "a"}, {}, {"to": "b"}, None]}],
        '- [ex:cites, "ex:$(refs[*].to)~iri"]',
        ["1 cites a", "1 cites b"],
    ),
    "a key with a dot or a space": (
        [{"id": 1, "a.b": "dot", "a": {"b": "nested"}, "first name": "space", "@c-d": "odd"}],
        "- p: ex:p\n  o:\n    - $(['a.b'])\n    - $(first name)\n    - $(@c-d)",
        ['1 p "dot"', '1 p "odd"', '1 p "space"'],
    ),
    "a filter with spaces": (
        [{"id": 1, "ids": [{"kind": "in print", "n": 5}, {"kind": "web", "n": 7}, "text"]}],
        "- p: ex:print\n  o: $(ids[?(@.kind == 'in print')].n)\n"
        "- p: ex:late\n  o: $(ids[?@.n > 5 && @.kind != 'a) b'].kind)",
        ['1 late "web"', '1 print "5"'],
    ),
    "descendants and slices": (
        [{"id": 1, "a": [{"n": 1}, {"b": {"n": 2}}], "k": [3, 4, 5]}],
        '- [ex:n, $($..n)]\n- [ex:k, "$(k[1:])"]\n- [ex:last, "$(k[-1])"]',
        ['1 k "4"', '1 k "5"', '1 last "5"', '1 n "1"', '1 n "2"'],
    ),
    "an array of scalars": (
        [{"id": 1, "tags": ["a", 0, False, 2.5, "", None]}],
        '- [ex:tag, "$(tags[*])"]',
        ['1 tag "0"', '1 tag "2.5"', '1 tag "a"', '1 tag "false"'],
    ),
    "an apostrophe in a value": (
        [{"id": "d'a b", "it's": "O'Neil \"\\\n"}],
        "- [ex:name, $(it's)]\n- p: ex:says\n  o: it's {$(id)}",
        ['d%27a%20b name "O\'Neil \\"\\\\\\n"', "d%27a%20b says \"it's {d'a b}\""],
    ),
    "datatypes and languages": (
        [{"id": 1, "n": 7, "t": "Hund", "l": "de"}, {"id": 2, "t": "dog", "l": "no tag"}],
        "- [ex:n, $(n), xsd:gYear]\n- [ex:t, $(t), $(l)~lang]\n- [ex:s, $(n), xsd:string]",
        ['1 n "7"^^gYear', '1 s "7"', '1 t "Hund"@de'],
    ),
    "a datatype from the record": (
        [{"id": 1, "d": f"{XSD}string"}, {"id": 2, "d": f"{XSD}int"}, {"id": 3, "d": LANG_STRING}],
        "- [ex:a, $(id), $(d)]\n- [ex:b, 0, $(d)]",
        ['1 a "1"', '1 b "0"', '2 a "2"^^int', '2 b "0"^^int'],
    ),
    "the default graph by name": (
        [{"id": 1, "g": "http://w3id.org/rml/defaultGraph"}],
        "- {p: [ex:a, ex:b], o: x, g: $(g)}\n- {p: ex:c, o: x, g: [rr:defaultGraph, ex:g]}",
        ['1 a "x"', '1 b "x"', '1 c "x"', '1 c "x" g'],
    ),
    "a missing condition among GREL's": (
        [{"id": 1, "a": True}, {"id": 2, "a": True, "b": True}, {"id": 3, "a": False}],
        "- p: ex:and\n  o: x\n  condition:\n    function: grel:boolean_and\n"
        "    parameters: [[grel:param_rep_b, $(a)], [grel:param_rep_b, $(b)]]\n"
        "- p: ex:or\n  o: x\n  condition: grel:boolean_or($(b), $(a))",
        ['1 or "x"', '2 and "x"', '2 or "x"'],
    ),
    "a separator with a group": (
        [{"id": 1, "a": "x and y"}],
        "- p: ex:p\n  o: grel:string_split($(a), ' (and|or) ')",
        ['1 p "x"', '1 p "y"'],
    ),
    "conditions": (
        [{"id": 1, "ok": True, "t": "s"}, {"id": 2, "ok": False, "t": "l"}],
        "- {p: ex:ok, o: 'yes', condition: $(ok)}\n"
        '- p: ex:size\n  o: fn:lookup("sizes", $(t))\n  condition: fn:equal($(t), "l", "m")',
        ['1 ok "yes"', '2 size "x:Large"'],
    ),
    "an inverse": (
        [{"id": 1, "to": 2}],
        "- {p: ex:cites, i: ex:citedBy, o: ex:$(to)~iri}",
        ["1 cites 2", "2 citedBy 1"],
    ),
    "a join": (
        [{"id": 1, "boss": 2}, {"id": 2, "boss": 9}, {"id": 3, "boss": [1, 2]}],
        "- p: ex:boss\n  o:\n    mapping: thing\n    condition:\n      function: equal\n"
        "      parameters: [[str1, $(id), o], [str2, $(boss), s]]",
        ["1 boss 2", "3 boss 1", "3 boss 2"],
    ),
}


def both_ways(mapping):
    """The mapping's triples, which its RML form must give too."""
    triples = short(lines_of(mapping))
    assert short(lines_of(write(mapping.parent, "mapping.ttl", as_rml(mapping)))) == triples
    return triples


@pytest.mark.parametrize(("records", "rules", "expected"), CASES.values(), ids=CASES)
def test_case(records, rules, expected, tmp_path):
    assert both_ways(yarrrml(tmp_path, records, rules)) == sorted(expected)


def test_a_child_knows_its_parent_and_its_position(tmp_path):
    authors = [{"name": "A", "places": ["p", "q"]}, None, {"name": "B", "places": []}]
    rules = """
        - [ex:of, ex:$(id)~iri]
        - [ex:at, $(author.#)]
        - [ex:name, $(author.name)]
        - [ex:place, $(author.place.#) $(author.place)]
    """
    mapping = yarrrml(
        tmp_path, [{"id": 1, "authors": authors}], rules, "key: $(id)" + AUTHORS, "$(author.node)"
    )
    assert both_ways(mapping) == [
        '1#a-0 at "0"',
        '1#a-0 name "A"',
        "1#a-0 of 1",
        '1#a-0 place "0 p"',
        '1#a-0 place "1 q"',
        '1#a-1 at "1"',
        "1#a-1 of 1",
        '1#a-2 at "2"',
        '1#a-2 name "B"',
        "1#a-2 of 1",
    ]


def test_an_empty_list_does_not_hide_its_siblings(tmp_path):
    fields = 'a: {iterator: "$.a[*]"}\nb: {iterator: "$.b[*]"}'
    records = [{"id": 1, "a": [], "b": ["x", "y"]}]
    mapping = yarrrml(tmp_path, records, "- [ex:a, $(a)]\n- [ex:b, $(b)]", fields)
    assert both_ways(mapping) == ['1 b "x"', '1 b "y"']


def test_a_lone_object_and_a_call_can_be_iterated(tmp_path):
    fields = "who: {iterator: $(who)}\nword:\n  iterator: grel:string_split($(text), ' ')"
    records = [{"id": 1, "who": {"n": "A"}, "text": "x y"}, {"id": 2, "who": [{"n": "B"}]}]
    rules = "- [ex:who, $(who.#)$(who.n)]\n- [ex:word, $(word.#)$(word)]"
    assert both_ways(yarrrml(tmp_path, records, rules, fields)) == [
        '1 who "0A"',
        '1 word "0x"',
        '1 word "1y"',
        '2 who "0B"',
    ]


def test_any_call_can_be_iterated(tmp_path):
    fields = "has:\n  iterator: fn:present($(a))\nword:\n  iterator: grel:string_split('x y', ' ')"
    mapping = yarrrml(tmp_path, [{"id": 1, "a": "A"}], "- [ex:p, [$(has), $(word)]]", fields)
    assert both_ways(mapping) == ['1 p "true"', '1 p "x"', '1 p "y"']


def test_a_field_hides_a_key_only_after_it_is_declared(tmp_path):
    fields = "name: grel:toUpperCase($(name))\nplace: $(address)\npage: ex:$(name)~iri"
    records = [{"id": 1, "name": "a b", "address": {"town": "T"}}]
    rules = "- [ex:p, [$(name), $($.name), $(place.town), $(page)~iri]]"
    assert both_ways(yarrrml(tmp_path, records, rules, fields)) == [
        '1 p "A B"',
        '1 p "T"',
        '1 p "a b"',
        "1 p A%20B",
    ]


def test_positions_and_new_blank_nodes_count_across_lines(tmp_path):
    records = [{"n": "a"}, {"n": ["b", "c"]}, {"n": "d"}]
    mapping = yarrrml(tmp_path, records, "- [ex:n, $(#)$(n)]", subject="")
    triples = [line.split() for line in both_ways(mapping)]
    assert [each[2] for each in triples] == ['"0a"', '"1b"', '"1c"', '"2d"']
    assert len({each[0] for each in triples}) == 3


def test_a_new_blank_object_is_no_other_node(tmp_path):
    rules = "- [ex:p, {type: blank}]\n- [ex:q, {type: blank}]"
    triples = [line.split() for line in both_ways(yarrrml(tmp_path, [{}, {}], rules, subject=""))]
    assert len({each[0] for each in triples}) == 2
    assert len({node for each in triples for node in each[::2]}) == 6


@pytest.mark.parametrize(
    ("values", "about"),
    [
        ('5 true "x" "-" -1', ""),
        ('[5] [[true],"x","-"] -1', '<> biblift:header "{}" ; biblift:lenient true .'),
    ],
)
def test_rml_types_numbers_beside_nulls_and_lists(values, about, tmp_path):
    write(tmp_path, "data.jsonl", "".join(f'{{"v": {each}}}\n' for each in values.split()))
    text = f"""@prefix rml: <http://w3id.org/rml/> . @prefix biblift: <urn:biblift:mapping:> .
        <#map> rml:logicalSource [ rml:source [ rml:path "data.jsonl" ; rml:null "-", "-1" ] ] ;
            rml:subject <x:s> ;
            rml:predicateObjectMap [ rml:predicate <x:p> ; rml:objectMap [ rml:reference "v" ] ] .
        {about}"""
    expected = ['s p "5"^^integer', 's p "true"^^boolean', 's p "x"']
    assert both_ways(write(tmp_path, "typed.ttl", text)) == expected


def test_a_joined_view_keeps_its_sources_nulls(tmp_path):
    write(tmp_path, "data.json", '{"ours": [1], "theirs": [{"k": 1, "v": 7}, {"k": 1, "v": "-"}]}')
    text = """@prefix rml: <http://w3id.org/rml/> .
        <#theirs> rml:viewOn [
                rml:source [ rml:path "data.json" ; rml:null "-" ] ; rml:iterator "$.theirs[*]" ] ;
            rml:field [ rml:fieldName "k" ; rml:reference "k" ],
                [ rml:fieldName "v" ; rml:reference "v" ] .
        <#ours> rml:viewOn [ rml:source [ rml:path "data.json" ] ; rml:iterator "$.ours[*]" ] ;
            rml:field [ rml:fieldName "k" ; rml:reference "$" ] ;
            rml:leftJoin [ rml:parentLogicalView <#theirs> ;
                rml:joinCondition [ rml:child "k" ; rml:parent "k" ] ;
                rml:field [ rml:fieldName "v" ; rml:reference "v" ] ] .
        <#map> rml:logicalSource <#ours> ; rml:subject <x:s> ;
            rml:predicateObjectMap [ rml:predicate <x:p> ; rml:objectMap [ rml:reference "v" ] ] .
    """
    assert short(lines_of(write(tmp_path, "joined.ttl", text))) == ['s p "7"^^integer']
