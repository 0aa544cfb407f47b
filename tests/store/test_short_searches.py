"""What people type, as against what the records say."""

import pytest

from biblift.serving.graph import Resource
from biblift.store.snapshot import Snapshot
from tests.invented import author, crossref, issn
from tests.support import run, write_lines

PNAS = "Proceedings of the National Academy of Sciences of the United States of America"
LNCS = "Lecture Notes in Computer Science"
TUM = "Technical University of Munich"
CHI = "Conference on Human Factors in Computing Systems (CHI)"


def at(name, number):
    return {"affiliation": [{"name": name, "id": [{"id": ror(number), "id-type": "ROR"}]}]}


def ror(number):
    digits = int(f"{number:06}", 32)
    return f"https://ror.org/0{number:06}{98 - digits * 100 % 97:02}"


def records():
    def journal(name, number):
        return {"container_title": [name], "ISSN": [issn(number)]}

    yield crossref("a", author("Stefan Günnemann"), title=["COVID-19 in Bees"], **journal(PNAS, 1))
    yield crossref("b", author("Una O’Brien"), title=["GPT4 for Bees"], **journal(LNCS, 2))
    yield crossref("c", author("Jo Mueller") | at(TUM, 1), title=["Hives"], **journal("arXiv", 3))
    yield crossref("d", author("Al OHara") | at("Fernbridge", 2), title=["Wax"])
    yield crossref(
        "e", author("Al Ash") | at("York University", 4), type="proceedings-article",
        container_title=[f"Proceedings of the 2020 {CHI}"],
    )  # fmt: skip
    for number in range(5):
        places = at("University of Fernbridge", 3), at("New York University", 5)
        people = [author("Chi Wang") | places[0], author("Bo Bay") | places[1]]
        yield crossref(f"many{number}", *people[: 2 if number < 2 else 1])


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    folder = tmp_path_factory.mktemp("searched")
    done = run("load", write_lines(folder / "a.jsonl", records()), "--store", folder / "store")
    assert done.returncode == 0, done.stderr
    return Snapshot(folder / "store")


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Guennemann", "Stefan Günnemann"),
        ("Müller", "Jo Mueller"),
        ("OBrien", "Una O'Brien"),
        ("o'brien", "Una O'Brien"),
        ("O'Hara", "Al OHara"),
        ("covid19", "COVID-19 in Bees."),
        ("bees covid19 guennemann", "COVID-19 in Bees."),
        ("GPT-4", "GPT4 for Bees."),
        ("gpt 4", "GPT4 for Bees."),
        ("arXiv", "CoRR"),
        ("arxiv hives", "Hives."),
        ("PNAS", PNAS),
        ("pnas bees", "COVID-19 in Bees."),
        ("LNCS", LNCS),
        ("TUM", TUM),
        ("TU Munich", TUM),
        ("TU München", TUM),
        ("CHI", CHI),
        ("Chi W", "Chi Wang"),
        ("Fernbridge", "University of Fernbridge"),
        ("York University", "York University"),
    ],
)
def test_the_first_hit_is_what_was_meant(snapshot, text, first):
    catalogue = snapshot.catalogue
    hits = (catalogue.find(kind, text).read(0, 1) for kind in catalogue.kinds_in_order(text))
    assert next(Resource(snapshot, node).label for found in hits for node in found) == first


def test_an_exact_search_takes_no_other_spelling(snapshot):
    find = snapshot.catalogue.find
    assert find("people", "Jo Müller", exact=True).total == 0
    assert find("institutions", "TUM", exact=True).total == 0
    assert find("institutions", "Fernbridge", exact=True).total == 1
