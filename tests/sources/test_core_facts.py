"""What the mappings state for the later stages: identifiers, relations, references and places."""

import re

import pytest

from biblift.mapping.functions import links
from biblift.mapping.sources import Sources
from tests.sources.invented import BASE
from tests.sources.test_kinds_of_work import crossref, csl, datacite, openalex, semanticscholar
from tests.support import ROOT

SOURCES = Sources([], base=BASE, extras=True, references=True)
ARXIV = "https://arxiv.org/abs/2001.00001v2"
ROR = "https://ror.org/04ers2y35"
INPROCEEDINGS, INFORMAL, ARTICLE = (
    [f"<https://dblp.org/rdf/schema#{name}>"] for name in ("Inproceedings", "Informal", "Article")
)


def related(kind, doi):
    return {"relationType": kind, "relatedIdentifierType": "DOI", "relatedIdentifier": doi}


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        ("https://dx.doi.org.proxy.example.edu:2443/10.5555/A", "10.5555/a"),
        ("https://proxy.example.edu/login?qurl=https%3A%2F%2Fdoi.org%2F10.5555%2Fa", "10.5555/a"),
        ("https://press-example.proxy.example.edu/doi/abs/10.5555/a#top", "10.5555/a"),
        ("https://press.example/content/pdf/10.5555/a.pdf", "10.5555/a"),
        ("https://press.example/articles/10.5555/a/full", "10.5555/a"),
        (
            "https://www.biorxiv.org/content/10.1101/2021.01.01.999v2.full.pdf",
            "10.1101/2021.01.01.999",
        ),
        ("Publisher: Fern Press\ndoi: 10.5555/a.", "10.5555/a"),
        ("{:DOI: 10.5555/a}", "10.5555/a"),
        ("https://press.example/book/10.5555/a", None),
        ("Corrects DOI: 10.5555/a", None),
    ],
)
def test_doi_where_users_keep_it(text, doi):
    assert links.doi_in(text) == doi


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("https://pubmed-ncbi-nlm-nih-gov.proxy.example.edu/123/", ["pmid:123"]),
        ("https://www.ncbi.nlm.nih.gov/pubmed/123?dopt=Abstract", ["pmid:123"]),
        ("https://www.ncbi.nlm.nih.gov/pmc/articles/PMC45/pdf/a.pdf", ["pmcid:PMC45"]),
        ("standard_id: pmid:123", ["pmid:123"]),
        ("DBLP:conf/moss/Tarnow21", ["dblp-record:conf/moss/Tarnow21"]),
        ("123", []),
        ("PMID: 0", []),
    ],
)
def test_other_identifiers(text, found):
    assert links.identifiers_in(text) == found


CASES = {
    "a conference paper with an arXiv link": (
        csl("paper-conference", container_title="FERN", URL=ARXIV),
        {"rdf:type": INPROCEEDINGS, "lift:doi": None, "lift:identifier": ["arxiv:2001.00001"]},
    ),
    "arXiv as a journal": (
        csl("article-journal", container_title="arXiv:2001.00001 [cs]"),
        {"rdf:type": INFORMAL, "lift:doi": "10.48550/arxiv.2001.00001", "lift:container": None},
    ),
    "OpenAlex's conference paper on arXiv": (
        openalex("article", {"type": "conference"}, {"landing_page_url": ARXIV}),
        {"rdf:type": INPROCEEDINGS, "lift:identifier": ["openalex:W1", "arxiv:2001.00001"]},
    ),
    "a dblp key beats an arXiv id": (
        semanticscholar(externalIds={"ArXiv": "2001.00001", "DBLP": "conf/fern/Example20"}),
        {"rdf:type": INPROCEEDINGS, "lift:doi": None, "lift:dblpStream": "conf/fern"},
    ),
    "a publisher's DOI beats a preprint's venue": (
        semanticscholar(externalIds={"DOI": "10.5555/a"}, venue="bioRxiv", journal={"name": "F"}),
        {"rdf:type": ARTICLE, "lift:container": "F"},
    ),
    "a server that shares its prefix": (
        crossref("posted-content", DOI="10.1101/2021.01.01.21999001", publisher="The Owner"),
        {"lift:repository": "medRxiv"},
    ),
    "Crossref's relation": (
        crossref(
            "posted-content", relation={"is-preprint-of": [{"id-type": "doi", "id": "10.5555/A"}]}
        ),
        {"lift:preprintOf": ["10.5555/a"]},
    ),
    "a preprint's concept and its article": (
        datacite(
            "Preprint",
            relatedIdentifiers=[related("IsVersionOf", doi) for doi in ("10.5555/a", "10.5556/b")],
        ),
        {"lift:versionOf": ["10.5555/a"], "lift:preprintOf": ["10.5556/b"]},
    ),
    "a funder known by its ROR id": (
        crossref("book", funder=[{"id": [{"id-type": "ROR", "id": ROR}]}]),
        {"schema:funder": [f"<{ROR}>"]},
    ),
    "open access": (
        openalex("article", open_access={"oa_status": "gold"}),
        {"schema:conditionsOfAccess": ['"gold"']},
    ),
}


def subjects(record, key):
    """The facts of the record's subjects that have this key."""
    facts = SOURCES.recognise(record).lift(record).facts
    return [each for each in facts.values() if key in each]


@pytest.mark.parametrize("name", CASES)
def test_work(name):
    record, expected = CASES[name]
    (work,) = subjects(record, "lift:id")
    assert {key: work.get(key) for key in expected} == expected


def test_only_references_without_a_doi_are_described():
    in_fields = {"article-title": "Moss", "volume-title": "Walls", "year": "2019a", "author": "Bo"}
    record = crossref("book", reference=[{"DOI": "10.5555/a"}, in_fields, {"unstructured": "Bo."}])
    first, second = subjects(record, "lift:referenceOf")
    names = ("position", "title", "container", "year", "name")
    assert [first[f"lift:{name}"] for name in names] == ["1", "Moss", "Walls", "2019", "Bo"]
    assert second["lift:text"] == "Bo."


def test_authorship():
    own, parent = "https://openalex.org/I1", "https://openalex.org/I2"
    institution = {"id": own, "ror": ROR, "country_code": "DE", "lineage": [own, parent]}
    authorship = {"raw_author_name": "van der Plas, Joke", "is_corresponding": True}
    record = openalex("article", authorships=[authorship | {"institutions": [institution]}])
    (author,), (place,) = subjects(record, "lift:authorOf"), subjects(record, "lift:affiliationOf")
    assert author["schema:familyName"] == ['"van der Plas"']
    assert author["schema:roleName"] == ['"corresponding author"']
    assert (place["lift:country"], place["lift:parent"]) == ("DE", [parent])


def depth(text):
    """How deep the calls in a mapping's text are nested."""
    code = re.sub(r"""(?m)(?<!\S)# .*$|'(?:[^'\n]|'')*'|"[^"\n]*\"""", "", text)
    open_brackets, deepest = [], 0
    for bracket in re.findall(r"fn:\w+\(|[()]", code):
        if bracket == ")":
            open_brackets.pop()
        else:
            open_brackets.append(bracket != "(")
            deepest = max(deepest, sum(open_brackets))
    return deepest


def test_no_call_is_nested_more_than_three_deep():
    assert depth("a: fn:a(fn:b((fn:c(fn:d($(x), ')')))))") == 4
    texts = {file.name: file.read_text() for file in (ROOT / "mappings").glob("*.yml")}
    depths = {name: depth(text) for name, text in texts.items() if "\nversion: 2" in text}
    assert len(depths) > 6
    assert max(depths.values()) <= 3, depths
