import pytest

from biblift.rdf.terms import XSD, typed
from biblift.validation.literals import compare, is_well_formed
from biblift.validation.patterns import compile_pattern


def term(written):
    text, _, datatype = written.rpartition(" ")
    return typed(text, XSD + datatype)


@pytest.mark.parametrize(
    ("datatype", "good", "bad"),
    [
        ("gYear", ["2023", "0999", "-0044", "12023", "2023Z"], ["20x3", "23", "02023", "2023\n"]),
        ("gMonth", ["--04"], ["04", "--13", "--4"]),
        ("date", ["2024-02-29", "2000-02-29+14:00"], ["2023-02-29", "1900-02-29", "2023-1-1"]),
        ("dateTime", ["2023-01-01T24:00:00", "2023-01-01T01:02:03.5Z"], ["2023-01-01"]),
        ("integer", ["007", "+1", "9" * 5000], ["", "1_0", " 1", "1.0", "١"]),
        ("byte", ["-128", "127"], ["128"]),
        ("unsignedLong", [str(2**64 - 1)], [str(2**64), "-1"]),
        ("decimal", [".5", "5."], ["1e3", "."]),
        ("double", ["1e3", "-INF", "NaN"], ["inf", "1e"]),
        ("boolean", ["true", "0"], ["True", "yes"]),
        ("duration", ["P1Y2M3DT4H5M6.5S", "-PT1S"], ["P", "P1YT", "1Y"]),
    ],
)
def test_lexical_forms(datatype, good, bad):
    assert [text for text in good + bad if is_well_formed(typed(text, XSD + datatype))] == good


@pytest.mark.parametrize(
    ("left", "right", "order"),
    [
        ("9 int", "10.0 decimal", -1),
        ("0.1 decimal", "0.1 double", 0),
        ("NaN double", "1 integer", None),
        ("9999 gYear", "10000 gYear", -1),
        ("2023 gYear", "2022 integer", None),
        ("20x3 gYear", "2022 gYear", None),
        ("2023-01-01T12:00:00-05:30 dateTime", "2023-01-01T17:30:00Z dateTime", 0),
        ("2023-01-01T12:00:00 dateTime", "2023-01-01T13:00:00Z dateTime", None),
        ("2023-01-03T12:00:00 dateTime", "2023-01-01T13:00:00Z dateTime", 1),
        ("PT90M duration", "PT1H duration", 1),
        ("P1M duration", "P30D duration", None),
        ("P1Y duration", "P367D dayTimeDuration", -1),
        ("P1Y yearMonthDuration", "P12M duration", 0),
        ("P99999999999Y duration", "P1D duration", None),
        ("24:00:00 time", "12:00:00 time", -1),
        ("12024-02-29 date", "12024-03-01 date", -1),
        ("00:00:00.0000001 time", "00:00:00.0000002 time", -1),
        ("b string", "a string", 1),
        ("false boolean", "1 boolean", -1),
    ],
)
def test_order(left, right, order):
    assert compare(term(left), term(right)) == order


@pytest.mark.parametrize(
    ("pattern", "flags", "matched", "missed"),
    [
        ("^a$", "", "a", "a\n"),
        ("^a$", "m", "b\na\nc", "ab"),
        (r"[$]\$", "", "$$", "$"),
        ("a.b", "si", "A\nB", "ab"),
        ("a b[ ]", "x", "ab ", "a b "),
        ("a.(", "q", "a.(", "ab("),
        (r"^[\p{Lu}-]\P{L}", "", "Ö1", "Öa"),
        (r"^[^\P{L}a]$", "", "b", "a"),
        ("^[a-z-[aeiou]]+$", "", "xyz", "xaz"),
        (r"^[\p{L}-[a-f-[e]]]$", "", "e", "f"),
        (r"^\p{IsGreek}[\p{IsCyrillic}1]$", "", "αж", "aж"),
        (r"^\i\c*$", "", "a-1", "1-a"),
        (r"^[^\S\n]$", "", " ", "a"),
        (r"\b(?!a)[\w.]+$", "", "b_c", "a_c"),
    ],
)
def test_patterns_are_xpaths(pattern, flags, matched, missed):
    compiled = compile_pattern(pattern, flags)
    assert compiled.search(matched)
    assert not compiled.search(missed)
