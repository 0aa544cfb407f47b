"""Europe PMC's core and lite results."""

import json

import pytest

from tests.sources.invented import ORCID, Exported
from tests.support import SHARED, needs_shared

LITE = {
    "id": "1234",
    "source": "MED",
    "pmid": "1234",
    "title": "On ferns.",
    "authorString": "Tarnow IK, van der Brelow O Jr, ORVAL R, Tseng H-, Moss Study Group.",
    "journalTitle": "Fernology",
    "journalIssn": "1234-5679; 2049-363x; ",
    "journalVolume": "7",
    "pageInfo": "512-8",
    "pubType": "published erratum; correction",
    "firstPublicationDate": "2020-03-01",
}
CORE = {
    "id": "1234",
    "source": "MED",
    "title": "On ferns.",
    "authorString": "Tarnow IK, Brelow OP, Moss Trial.",
    "authorList": {
        "author": [
            {
                "firstName": "Ilka K",
                "lastName": "Tarnow",
                "authorId": {"type": "ORCID", "value": ORCID},
                "authorAffiliationDetailsList": {
                    "authorAffiliation": [{"affiliation": "Moss University"}]
                },
            },
            {"lastName": "Brelow", "initials": "OP"},
            {"collectiveName": "Moss Trial"},
        ]
    },
    "journalInfo": {
        "yearOfPublication": 2020,
        "monthOfPublication": 3,
        "journal": {"title": "Fernology (London, England)"},
    },
    "pubYear": "2020",
    "pubTypeList": {"pubType": ["Journal Article", "Retracted Publication"]},
    "dateOfRevision": "2020-04-01",
}
OF_CORE = {
    "type": "Withdrawn",
    "names": ["Ilka K. Tarnow", "O. P. Brelow", "Moss Trial"],
    "creatorKinds": ["Person", "AmbiguousCreator", "Group"],
    "affiliations": [["Moss University"], [], []],
    "publishedIn": "Fernology",
    "monthOfPublication": "--03",
}
OF_LITE = {
    "iri": "rec/europepmc/MED/1234",
    "type": "Article",
    "genre": "erratum",
    "names": ["I. K. Tarnow", "O. van der Brelow Jr.", "R. Orval", "H. Tseng", "Moss Study Group"],
    "yearOfPublication": "2020",
    "pagination": "512-518",
    "publishedInStream": "streams/journals/1234-5679",
    "identifiers": ["1234"],
}
PREPRINT = {
    "id": "PPR1",
    "source": "PPR",
    "title": "On ferns",
    "pubYear": "2020",
    "bookOrReportDetails": {"publisher": "bioRxiv"},
}


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ([LITE], OF_LITE),
        ([CORE], OF_CORE),
        ([CORE, LITE], OF_CORE),
        ([PREPRINT], {"type": "Informal", "publishedIn": "bioRxiv"}),
    ],
)
def test_an_answer(results, expected, tmp_path):
    answer = tmp_path / "answer.json"
    answer.write_text(json.dumps({"hitCount": 9, "resultList": {"result": results}}))
    Exported([answer], tmp_path).check(expected)


@needs_shared
@pytest.mark.parametrize("form", ["core", "lite"])
def test_a_real_answer_is_read_whole(form, tmp_path):
    file = SHARED / "data" / "lists" / f"europepmc-{form}.json"
    results = json.loads(file.read_bytes())["resultList"]["result"]
    works = Exported([file], tmp_path).works.values()
    listed = [each.get("authorString", "") for each in results]
    assert sorted(int(work["numberOfCreators"][0]) for work in works) == sorted(
        names.count(",") + bool(names) for names in listed
    )
    assert all("yearOfPublication" in work and "publishedIn" in work for work in works)
