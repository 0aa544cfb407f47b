"""What holds for every bundled function; the doctests have each one's own cases."""

import inspect
import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import NamedNode

from biblift.errors import UsageError
from biblift.mapping.functions import (
    control,
    creators,
    identifiers,
    pagination,
    patterns,
    text,
    titles,
)
from biblift.mapping.registry import bundled_functions
from biblift.mapping.vocabulary import FN
from tests.support import ROOT

OURS = {
    iri.removeprefix(FN): entry.python
    for iri, entry in bundled_functions().items()
    if iri.startswith(FN) and entry.python.__module__ != control.__name__
}
PIECES = [
    *("<", ">", "</", "<i>", "</i>", "<sub>", "<sup>1</sup>", "<mml:math>", "</mml:math>", "$$"),
    *("<a b=", '"', "&", "&amp;", "&#", "&#x0;", "&lt;", ";", "\\", '\\"{', "%", "%3C", "#", "?"),
    *("10.", "10.5555/", "doi:", "https://doi.org/", "arXiv:", "0000-", "2020", "1", "-", "–"),
    *(" ", "\n", ",", ".", ":", "(", ")", "Ã", "\x96", "\x00", "\ud800", "\u0301", "İ", "²", "٣"),
    *("A", "a", "Ab ", "NA ", "OF ", "et al", "Jr", "Proceedings of the "),
]
awkward = st.lists(st.sampled_from(PIECES) | st.characters(), min_size=1, max_size=12).map("".join)
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | awkward,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(awkward, inner, max_size=3),
    max_leaves=6,
)


def call(function, value):
    """Call it with this value wherever a record's value can stand."""
    fixed = {"pattern": "[0-9]+", "replacement": "-", "position": 1, "table": {"10.5555": "A"}}
    return function(
        *(
            fixed.get(name) or ([value, value] if parameter.annotation == list[str] else value)
            for name, parameter in inspect.signature(function).parameters.items()
        )
    )


@settings(max_examples=300)
@given(awkward)
def test_no_text_makes_a_function_fail(value):
    for function in OURS.values():
        assert isinstance(call(function, value), str | bool | list | None)


@given(any_json)
def test_no_json_makes_a_function_fail(value):
    assert isinstance(OURS["fromInvertedIndex"](value), str | None)
    assert re.fullmatch(r"None|\d{4}(-\d\d)?", str(OURS["date"](value)))


@settings(max_examples=300)
@given(awkward)
def test_clean_text_is_one_line_of_valid_text(value):
    clean = text.clean_text(value)
    assert clean == " ".join(clean.split()) == unicodedata.normalize("NFC", clean)
    assert not {"Cc", "Cs"} & set(map(unicodedata.category, clean))


@given(awkward)
def test_addresses_are_well_formed(value):
    for iri in (identifiers.url(f"https://a.example/{value}"), identifiers.iri("urn:a:", value)):
        assert NamedNode(iri).value == iri


@given(st.text("0123456789", min_size=15, max_size=15))
def test_orcid_accepts_only_the_check_digit_of_iso_7064(digits):
    total = 0
    for digit in digits:
        total = (total + int(digit)) * 2
    accepted = [check for check in "0123456789X" if identifiers.orcid(digits + check)]
    assert accepted == ["0123456789X"[(12 - total % 11) % 11]]


@pytest.mark.parametrize(
    "value",
    [
        "<a b=" * 60_000,
        "a" * 200_000 + " " + "<sub>" * 20_000,
        "$a\\(\\documentclass{" * 20_000,
        "A. " * 100_000,
    ],
    ids=["open tags", "empty tags", "TeX", "initials"],
)
def test_long_hostile_text_is_cleaned(value):
    """A quadratic pass over any of these would take minutes."""
    for function in (titles.title, creators.person_name):
        assert len(function(value)) >= 200_000


@pytest.mark.parametrize(
    ("function", "value", "expected"),
    [
        (text.clean_text, "x<sub>1</sub> <b and c> <title>", "x1 <b and c> <title>"),
        (text.clean_text, "CO\n  <sub>2</sub>\n  -rich <i>k</i>th", "CO2-rich kth"),
        (text.clean_text, "of $$x$$<mml:math> <mml:mi>x</mml:mi> </mml:math>sets", "of x sets"),
        (text.clean_text, "R&D; AT&T &notation &NA;", "R&D; AT&T &notation &NA;"),
        (text.clean_text, "ein Spaß“ IRMÃ” Â", "ein Spaß“ IRMÃ” Â"),
        (text.clean_text, "HÃ¥vard UÄŸur ÄŒech", "Håvard Uğur Čech"),
        (text.clean_text, "itâ€™s GÃ¡rriz\x92s", "it’s Gárriz’s"),
        (text.clean_text, "\x1b[32mgreen\x1b[0m", "green"),
        (text.clean_text, "\x1b[38:5:2mgreen\x1b[K\x1b(B\x1b[m", "green"),
        (text.clean_text, "&#27;[32mgreen&#x1B;[0m&#10;fern", "green fern"),
        (text.clean_text, "soft\xadware e\ufb03cient", "software efficient"),
        (titles.title, "Ring Closure in Ferns<sup>1</sup>", "Ring Closure in Ferns"),
        (titles.title, "Ferns -- A Survey : Part 1", "Ferns - A Survey: Part 1"),
        (titles.title, "Ferns — a “Survey”—Part 1–2", 'Ferns - a "Survey" - Part 1-2'),
        (titles.title, "ACM SIGFERN 2020 REPORT", "ACM SIGFERN 2020 REPORT"),
        (creators.person_name, "ADA DE EXAMPLE", "Ada De Example"),
        (creators.person_name, "Example, Ada, Jr.", "Ada Example Jr."),
        (creators.person_name, "Ada B. Example, Bo Sample", "Ada B. Example; Bo Sample"),
        (creators.person_name, 'Ada W\\"{a}hl', "Ada Wähl"),
        (creators.person_name, "ANNA NAGY", "Anna Nagy"),
        (creators.person_name, "None Fern Society", "Fern Society"),
        (creators.person_name, "Unal", "Unal"),
        (identifiers.doi, "10.5555/a.", "10.5555/a."),
        (identifiers.doi, "10.5555/1&lt;i&gt;2", "10.5555/1<i>2"),
        (identifiers.doi, "https://doi.org/10.5555%2Fa", "10.5555/a"),
        (
            identifiers.cited_dois,
            ["(10.5555/a(1)).", "10.5555/b. 123456"],
            ["10.5555/a(1)", "10.5555/b.123456"],
        ),
        (pagination.pages, "I-XVI, 1-649", "I-XVI, 1-649"),
        (pagination.pages, "Korea", None),
    ],
)
def test_edge_case(function, value, expected):
    assert function(value) == expected


def test_wrong_pattern_is_the_mappings_fault():
    with pytest.raises(UsageError, match="not a regular expression"):
        patterns.matches("a", "(")


def test_every_function_is_documented():
    pages = {name: (ROOT / "docs" / name).read_text() for name in ("functions.md", "rml.md")}
    rows = set(re.findall(r"`fn:(\w+)\(", pages["functions.md"]))
    registered = {iri.removeprefix(FN) for iri in bundled_functions() if iri.startswith(FN)}
    assert rows == registered
    for iri in bundled_functions():
        if not iri.startswith(FN):
            name = re.split("[#/]", iri)[-1]
            assert re.search(rf"\b{name}\b", "".join(pages.values())), iri
