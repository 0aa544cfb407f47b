import pytest
from hypothesis import given
from hypothesis import strategies as st

from biblift.store.snapshot import Snapshot
from tests.store.library import ADA, BASE, NOTES


@pytest.fixture(scope="module")
def index(library):
    return Snapshot(library).search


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
        ("organisations", "sample inst", "org/"),
    ],
)
def test_words_are_found_by_their_start_without_case_or_accents(index, kind, text, found):
    (iri,), total = index.find(kind, text, 0, 10)
    assert iri.startswith(BASE + found)
    assert total == 1


def test_every_word_must_match(index):
    assert index.find("publications", "roots leaves", 0, 10) == ([], 0)
    assert index.find("publications", "谱图", 0, 10) == ([], 0)


def test_a_whole_word_comes_first_and_slices_make_the_whole(index):
    assert index.find("publications", "note 1", 0, 1)[0] == [f"{BASE}rec/doi/10.5555/note1"]
    slices = [index.find("publications", "note", offset, 25) for offset in (0, 25, 50)]
    assert len({iri for iris, _ in slices for iri in iris}) == slices[0][1] == NOTES


@given(st.text() | st.text('"*^:-+() ANDORNEAT'))
def test_no_text_is_taken_for_search_syntax(index, text):
    iris, total = index.find("publications", text, 0, 5)
    assert len(iris) == min(total, 5)
