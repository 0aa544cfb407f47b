import pytest
from hypothesis import given
from hypothesis import strategies as st

from biblift.store.search import indexed
from biblift.store.snapshot import Snapshot
from tests.store.library import ADA, BASE, NOTES


@pytest.fixture(scope="module")
def index(library):
    return Snapshot(library).catalogue


def hits(index, kind, text):
    rows = index.find(kind, text)
    return [each.value.removeprefix(BASE) for each in rows.read(0, rows.total)]


@pytest.mark.parametrize(
    ("kind", "text", "found"),
    [
        ("publications", "GARDENS roo", "rec/doi/10.5555/roots"),
        ("publications", '"leaves" -at* (scale', "rec/doi/10.5555/leaves"),
        ("publications", "图谱", "rec/doi/10.5555/(x)"),
        ("people", "lukasz prove", "pid/name/"),
        ("people", "Prøve, Ł.", "pid/name/"),
        ("people", "example ada", ADA.removeprefix(BASE)),
        ("venues", "exempl", "streams/journals/0000-0019"),
        ("venues", "cir", "streams/conf/cir"),
        ("affiliations", "sample inst", "org/"),
        ("institutions", "example univ", "https://ror.org/"),
    ],
)
def test_words_are_found_by_their_start_without_case_or_accents(index, kind, text, found):
    (iri,) = hits(index, kind, text)
    assert iri.startswith(found)


def test_an_apostrophe_parts_words_and_every_accent_goes():
    assert indexed("L’Été d'Ada") == "l ete d ada"
    assert indexed("a" + "\u0301\u05b0" * 50_000) == "a"


def test_every_word_must_match(index):
    assert hits(index, "publications", "roots leaves") == []
    assert hits(index, "publications", "谱图") == []


def test_a_whole_title_comes_first_and_slices_make_the_whole(index):
    assert hits(index, "publications", "note 1")[0] == "rec/doi/10.5555/note1"
    rows = index.find("publications", "note")
    assert len({iri for at in (0, 25, 50) for iri in rows.read(at, at + 25)}) == rows.total == NOTES


@given(st.text() | st.text('"*^:-+() ANDORNEAT,\ue000'))
def test_no_text_is_taken_for_search_syntax(index, text):
    found = hits(index, "publications", text)
    assert len(found) == len(set(found))
