"""The laws of decisions and IRIs hold through any history of records, answers and matching."""

import copy
import random

import pytest

from tests.identities.laws import History
from tests.invented import author, authorship, crossref, isbn, issn, openalex

NAMES = ["Wei Wang", "W. Wang", "Ada Quirk", "A. Quirk", "Quirk Ada", "Bo Lund", "Hui Li"]
TEAMS = [["Ottilie Quandt", "Bartosz Wrzesniak"], ["Ingeborg Tveitan"], []]
PLACES = [
    "University of Bremen",
    "Dept. of Moss, University of Bremen, Germany",
    "University of Bremen Nordhaven, Germany",
    "Harvard University, USA",
    "Mossland University, Chile",
    "Mossland University, Norway",
]
TOPICS = ["moss on shaded limestone walls", "zeolite catalysis", "ergative syntax of old verbs"]
JOURNALS = [
    {"container-title": ["Moss Research"], "ISSN": [issn(1)]},
    {"container-title": ["Moss Research"], "ISSN": [issn(1), issn(2)]},
    {"container-title": ["Moss Research"]},
    {"container-title": ["Fern Letters"], "ISSN": [issn(3)]},
    {"container-title": ["Fern Letters"], "ISSN": [issn(4)]},
    {"container-title": ["Fern Letters"]},
]
MEETINGS = [
    {"container-title": [title], "type": "proceedings-article", "ISBN": numbers}
    for title in ("Conference on Wall Analysis (WAM)", "Workshop on Agile Methods (WAM)")
    for numbers in ([], [isbn(1)])
]


def signer(dice):
    name = dice.choice(NAMES)
    number = dice.choice([1, 2, None, None, None]) if "Wang" in name else None
    return author(name, number, *dice.sample(PLACES, dice.randint(0, 1)))


def library(dice):
    """Papers with namesakes, copies, preprints and references, sure ones and doubtful ones."""
    records = []
    for n in range(16):
        title = f"{dice.choice(['Growth', 'Limits', 'Origins', 'Models'])} of {TOPICS[n % 3]} {n}x"
        people = [signer(dice), *map(author, TEAMS[n % 3])]
        year, names = 2010 + n // 2, [f"{x['given']} {x['family']}" for x in people]
        venue = dice.choice(JOURNALS + MEETINGS)
        cited = [
            f"{x['author'][0]['family']}. {x['title'][0]}. {dice.choice([x['year'], 1990])}"
            for x in dice.sample([x for x in records if "year" in x], min(n, 1))
        ]
        references = [{"key": "1", "unstructured": text} for text in cited]
        paper = crossref(f"p{n}", *people, year=year, title=[title], reference=references)
        records.append(paper | venue | {"year": year})
        if n % 3 == 0:
            signed = [authorship(name, 7 if "Wang" in name else None) for name in names]
            later = year + dice.randint(0, 1)
            records.append(openalex(n + 1, None, *signed, title=title, publication_year=later))
        if n % 4 == 1:
            posted = {"type": "posted-content", "subtype": "preprint", "title": [title]}
            posted["institution"] = [{"name": "bioRxiv"}]
            records.append(crossref(f"e{n}", *people, year=year - 1) | posted)
    return records


def changed(record, dice):
    """Another author, affiliation or venue, an inserted author, or a DOI at last."""
    record = copy.deepcopy(record)
    if "authorships" in record:
        return record | {"doi": f"https://doi.org/10.5555/late{record['id'].rpartition('W')[2]}"}
    change = dice.choice(["author", "insert", "venue"])
    if change == "venue":
        record.pop("ISSN", None), record.pop("ISBN", None)
        return record | {"type": "journal-article"} | dice.choice(JOURNALS + MEETINGS)
    record["author"][: change == "author"] = [
        author("Cy Gamma") if change == "insert" else signer(dice)
    ]
    return record


@pytest.mark.parametrize("seed", range(2))
def test_the_laws_hold_through_a_history(seed, tmp_path):
    dice = random.Random(seed)
    history = History(library(dice), tmp_path, dice, changed)
    for _ in range(6):
        history.answer()
    for _ in range(10):
        history.step()
    assert len(history.answered_kinds) >= 5
