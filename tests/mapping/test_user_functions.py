"""Users' own functions, and the published ones."""

import os
import pickle
import re
from collections.abc import Mapping
from typing import Any

import pytest

import biblift
from biblift.mapping import registry
from biblift.mapping.loading import read_mapping
from biblift.mapping.running import Run
from biblift.mapping.vocabulary import function_name
from tests.mapping.helpers import BASE, lines_of, short, write, yarrrml
from tests.support import ROOT, run


def result(folder, call, record):
    lines = lines_of(yarrrml(folder, [{"id": 1} | record], f"- p: ex:p\n  o: >-\n    {call}"))
    return [line[5:-1] for line in short(lines)]


def test_annotations_say_what_a_function_takes(tmp_path):
    @biblift.function
    def show_all(a: str, b: str | None, c: list[str], d: Any, e: int, f: Mapping[str, str]) -> str:
        return repr((a, b, c, d, e, f["s"]))

    call = 'fn:showAll($(a), $(b), $(c), $(d), $(e), "sizes")'
    record = {"a": True, "b": "", "c": [1, None, "x"], "d": {"k": [None]}, "e": "7"}
    assert result(tmp_path, call, record) == [
        "('true', None, ['1', 'x'], {'k': [None]}, 7, 'small')"
    ]
    assert result(tmp_path, call, record | {"a": None}) == []
    assert len(result(tmp_path, call, record | {"a": ["p", "q"]})) == 2


def test_names_defaults_and_missing_annotations(tmp_path):
    @biblift.function("x:repeat")
    def anything(text, times: int = 2, *ends):
        return [text * times, *ends, None]

    assert result(tmp_path, "ex:repeat($(a))", {"a": "b"}) == ["bb"]
    assert result(tmp_path, "ex:repeat(text = $(a), ends = 'c')", {"a": "b"}) == ["bb", "c"]


def test_a_failure_costs_one_value_and_is_noted(tmp_path):
    @biblift.function
    def inverse(number: int) -> str:
        return 1 / number

    records = [{"id": 1, "n": 0}, {"id": 2, "n": 2}]
    running = Run(read_mapping(yarrrml(tmp_path, records, "- [ex:p, fn:inverse($(n))]")), BASE)
    assert short([line for lines in running.lines() for line in lines]) == ['2 p "0.5"']
    assert running.examples == {"fn:inverse failed": "ZeroDivisionError: division by zero"}


def test_what_a_mapping_could_not_call_is_refused():
    with pytest.raises(biblift.UsageError, match='cannot pass "option'):
        biblift.function("odd")(lambda *, option: None)
    with pytest.raises(biblift.UsageError, match="cannot name a function"):
        biblift.function(lambda text: text)


def test_a_worker_can_adopt_the_functions(tmp_path, monkeypatch):
    biblift.function("dirname")(os.path.dirname)
    sent = pickle.dumps(registry.user_functions())
    monkeypatch.setattr(registry, "_users", {})
    registry.adopt(pickle.loads(sent))
    assert result(tmp_path, "fn:dirname($(a))", {"a": "b/c"}) == ["b"]


def test_an_installed_package_adds_functions_by_an_entry_point(tmp_path):
    write(tmp_path, "shouting.py", "def shout(text: str) -> str:\n    return text + '!'\n")
    about = tmp_path / "shouting-1.dist-info"
    about.mkdir()
    write(about, "METADATA", "Metadata-Version: 2.1\nName: shouting\nVersion: 1\n")
    write(about, "entry_points.txt", "[biblift.functions]\nshout = shouting:shout\n")
    mapping = yarrrml(tmp_path, [{"id": 1}], "- [ex:p, fn:shout($(id))]")
    done = run("map", mapping, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert '"1!"' in done.stdout


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("grel:toLowerCase('A')", ["a"]),
        ("grel:string_toTitlecase('a bC')", ["A Bc"]),
        ("grel:string_trim(' a ')", ["a"]),
        ("grel:string_toString(7)", ["7"]),
        ("grel:string_substring('abcd', 1, -1)", ["bc"]),
        ("grel:string_replace('a.b', '.', '')", ["ab"]),
        ("grel:string_replace('ab', '/(a)(b)/', '$2$1')", ["ba"]),
        ("grel:string_split('a, b', ', *')", ["a", "b"]),
        ("grel:string_startsWith('ab', 'b')", ["false"]),
        ("grel:string_endsWith('ab', 'b')", ["true"]),
        ("grel:string_md5('a')", ["0cc175b9c0f1b6a831c399e269772661"]),
        ("grel:string_sha1('a')", ["86f7e437faa5a7fce15d1ddcb9eaeaea377667b8"]),
        ("grel:escape('a b&', 'url')", ["a+b%26"]),
        ("grel:string_unescape('&amp;', 'html')", ["&"]),
        ("grel:array_join(p_array_a = $(list), p_array_a = 'z', p_string_sep = '-')", ["x-y-z"]),
        ("grel:array_get($(list), -1)", ["y"]),
        ("grel:boolean_and(fn:all(true, false))", ["false"]),
        ("grel:boolean_or(fn:all(true, false))", ["true"]),
        ("grel:controls_if(grel:boolean_not(true), 'a', 'b')", ["b"]),
        ("idlab-fn:trueCondition(idlab-fn:isNull($(gone)), 'a')", ["a"]),
        ("idlab-fn:decide('a', 'a', 'b')", ["b"]),
        ("idlab-fn:stringContainsOtherString('ab,c', 'a', ',')", ["false"]),
        ("idlab-fn:listContainsElement(list = $(list), str = 'y')", ["true"]),
        ("idlab-fn:inRange(5, 5, 6)", ["true"]),
        ("idlab-fn:concat('a', 'b', '+')", ["a+b"]),
        ("idlab-fn:slugify('Café au lait!')", ["cafe-au-lait"]),
    ],
)
def test_published_functions(call, expected, tmp_path):
    assert result(tmp_path, call, {"list": ["x", "y"]}) == expected


def test_the_engines_functions_are_documented():
    pages = {"control": "functions.md", "published": "rml.md"}
    checked = 0
    for iri, entry in registry.bundled_functions().items():
        if page := pages.get(entry.python.__module__.rpartition(".")[2]):
            text = (ROOT / "docs" / page).read_text(encoding="utf-8")
            assert re.search(rf"`{function_name(iri)}[`(]", text), iri
            checked += 1
    assert checked > 40
