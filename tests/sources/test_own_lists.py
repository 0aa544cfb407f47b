"""Zotero's items and ORCID's works."""

import json
import re

import pyoxigraph as ox
import pytest

from tests.sources import invented
from tests.sources.invented import Exported, Person, Work
from tests.support import SHARED, needs_shared, run, write_lines

ROLES = ["software", "http://credit.niso.org/contributor-roles/methodology/"]
OWNER = "0000-0002-1825-0097"
ITEM = {"key": "AAAA1111", "itemType": "journalArticle", "title": "Moss", "DOI": "10.5555/a"}
ITEM |= {"creators": [{"creatorType": "author", "firstName": "Ilka", "lastName": "Tarnow"}]}
DOI = {"external-id-type": "doi", "external-id-value": "10.5555/A"}
SUMMARY = {"put-code": 7, "path": f"/{OWNER}/work/7", "title": {"title": {"value": "Moss"}}}
SUMMARY |= {"external-ids": {"external-id": [DOI | {"external-id-relationship": "self"}]}}
ANSWERS = SHARED / "data" / "more-sources"


def rows(files, pattern):
    store = ox.Store()
    store.load(run("export", *files).stdout, ox.RdfFormat.TURTLE)
    query = f"PREFIX : <https://dblp.org/rdf/schema#> SELECT ?a ?b {{ {pattern} }}"
    return sorted((a.value, b and b.value) for a, b in store.query(query))


def crossref(*names):
    authors = [{"given": name.split()[0], "family": name.split()[1]} for name in names]
    return {"DOI": "10.5555/a", "title": ["Moss on walls"], "author": authors}


@pytest.mark.parametrize("item", [ITEM, {"key": "AAAA1111", "data": ITEM}])
def test_a_zotero_item_merges_with_crossref_and_is_not_taken_for_it(item, tmp_path):
    file = write_lines(tmp_path / "in.jsonl", [item | {"pages": "5-9"}, crossref()])
    pattern = "[] :title ?a; :hasSignature/:signatureDblpName ?b"
    assert rows([file], pattern) == [("Moss on walls.", "Ilka Tarnow")]


@pytest.mark.parametrize(
    ("added_by", "authors", "signer"),
    [
        ("Ilka Tarnow", ["Odo Wend", "I. Tarnow"], "I. Tarnow"),
        ("Ilka Tarnow", [], "Ilka Tarnow"),
        ("I. Tarnow", ["Ilka Tarnow", "Ingo Tarnow"], None),
        ("Ilka Tarnow", ["Odo Wend"], None),
        (None, ["Ilka Tarnow"], "Ilka Tarnow"),
        (None, ["Odo Wend", "Ilka Tarnow"], None),
    ],
)
def test_the_owner_is_the_one_creator_who_fits(added_by, authors, signer, tmp_path):
    source = {"source-orcid": {"path": OWNER}, "source-name": {"value": added_by}}
    page = {"group": [{"work-summary": [SUMMARY | {"source": source}]}]}
    file = write_lines(tmp_path / "in.jsonl", [page, crossref(*authors)])
    found = rows([file], "[] :signatureDblpName ?a; :signatureOrcid ?b")
    assert found == ([(signer, f"https://orcid.org/{OWNER}")] if signer else [])


@needs_shared
def test_real_items_have_their_years_and_venues():
    file = ANSWERS / "zotero-items.json"
    items = [each["data"] for each in json.loads(file.read_text())]
    found = rows([file], "[] :yearOfPublication ?b; <http://www.w3.org/ns/prov#wasDerivedFrom> ?a")
    years = [re.search(r"\d{4}", each["date"])[0] for each in items if each.get("date")]
    assert sorted(year for _, year in found) == sorted(years)
    journals = rows([file], "?p a :Article; :title ?a; :publishedIn ?b")
    assert len(journals) == sum(each["itemType"] == "journalArticle" for each in items)


@needs_shared
def test_real_works_are_all_read_and_a_whole_one_has_its_authors():
    files = sorted(ANSWERS.glob("orcid-work*.json"))
    assert (
        "202 records read: 195 exported, 7 merged"
        in run("export", *files, "--match", "none").stderr
    )
    pattern = "[] a :Article; :publishedIn ?a; :numberOfCreators ?b"
    assert rows(files[:2], pattern) == [("Ancient TL", "4"), ("Ancient TL", "6")]


def test_contributors_of_one_name_are_two_unless_they_are_listed_by_role(tmp_path):
    twins = invented.orcid(Work(authors=[Person("Wei", "Wang")] * 2))
    Exported([twins], tmp_path).check({"names": ["Wei Wang", "Wei Wang"]})
    for contributor, role in zip(twins["contributors"]["contributor"], ROLES, strict=True):
        contributor["contributor-attributes"] = {"contributor-role": role}
    Exported([twins], tmp_path).check({"names": ["Wei Wang"]})


@pytest.mark.parametrize("listed", ["preprint", "journal-article"])
def test_a_version_of_identifier_links_a_preprint_and_its_paper(listed, tmp_path):
    dois = {"preprint": "10.21203/rs.1", "journal-article": "10.5555/paper"}
    records = {
        kind: invented.orcid(Work(title=kind, doi=doi, number=number)) | {"type": kind}
        for number, (kind, doi) in enumerate(dois.items())
    }
    (other,) = (doi for kind, doi in dois.items() if kind != listed)
    version = {"external-id-type": "doi", "external-id-relationship": "version-of"}
    records[listed]["external-ids"]["external-id"].append(version | {"external-id-value": other})
    works = Exported(list(records.values()), tmp_path).works
    assert works["rec/doi/10.21203/rs.1"]["isVersionOf"] == ["rec/doi/10.5555/paper"]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("count", [1, 400], ids=["small", "read as a page"])
def test_each_whole_record_names_its_own_owner_unless_the_name_is_hidden(indent, count, tmp_path):
    def whole(start, owner, given, visibility):
        works = [
            invented.orcid(Work(doi=f"10.5555/{number}", authors=[], number=number))
            | {"source": None, "path": f"/{owner}/work/{number}"}
            for number in range(start, start + count)
        ]
        name = {"given-names": {"value": given}, "family-name": {"value": "Tarnow"}}
        return {
            "person": {"name": name | {"visibility": visibility}},
            "activities-summary": {"works": {"group": [{"work-summary": [x]} for x in works]}},
        }

    records = [
        whole(1000, OWNER, "Ilka", "public"),
        whole(2000, invented.ORCID_X, "Odo", "PUBLIC"),
        whole(3000, "0000-0001-5109-3700", "Remi", "limited"),
    ]
    file = tmp_path / "records.json"
    file.write_text("\n".join(json.dumps(each, indent=indent) for each in records))
    works = Exported([file], tmp_path).works
    assert len(works) == 3 * count
    assert {(iri[-4], *work.get("createdBy", ())) for iri, work in works.items()} == {
        ("1", f"pid/orcid/{OWNER}"),
        ("2", f"pid/orcid/{invented.ORCID_X}"),
        ("3",),
    }
    assert "Remi" not in (tmp_path / "graph.nt").read_text()
