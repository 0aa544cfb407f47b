"""What each source's own fields and types come to."""

import pytest

from tests.sources.invented import ORCID, SOURCES, Exported, Work

LNCS = "Lecture Notes in Computer Science"
ADA = {"given": "Ada", "family": "Example"}
BO = {"given": "Bo", "family": "Sample"}
IN_CORR = {
    "iri": "rec/doi/10.48550/arxiv.2001.00001",
    "type": "Informal",
    "publishedIn": "CoRR",
    "publishedInJournalVolume": "abs/2001.00001",
}


def crossref(kind, **fields):
    renamed = {name.replace("_", "-"): value for name, value in fields.items()}
    return {"DOI": "10.5555/fern", "type": kind, "title": ["On Ferns"]} | renamed


def dated(*parts):
    return {"date-parts": [list(parts)]}


def openalex(kind, source=None, location=None, **fields):
    place = {"primary_location": {"source": source, **(location or {})}}
    return {"id": "https://openalex.org/W1", "type": kind, "title": "On Ferns"} | place | fields


def datacite(kind, **fields):
    titles = [{"title": "On Ferns"}]
    return {
        "doi": "10.5555/fern",
        "titles": titles,
        "types": {"resourceTypeGeneral": kind},
    } | fields


def semanticscholar(**fields):
    return {"paperId": "f1", "title": "On Ferns"} | fields


def csl(kind, **fields):
    renamed = {name.replace("_", "-"): value for name, value in fields.items()}
    return {"id": "example2020", "type": kind, "title": "On Ferns"} | renamed


def dblp(kind, key, **fields):
    return {"info": {"key": key, "type": kind, "title": "On Ferns.", "year": "2020"} | fields}


CASES = {
    "crossref: article": (
        crossref(
            "journal-article",
            container_title=["The Journal of Supercomputing"],
            ISSN=["1234-5679"],
            volume="7",
            issue="2",
            published_online=dated(2019, 12),
            issued=dated(2019, 12),
            published_print=dated(2020, 3),
            article_number="004217",
        ),
        {
            "publishedInJournal": "J. Supercomput.",
            "publishedInStream": "streams/journals/1234-5679",
            "publishedInJournalVolume": "7",
            "publishedInJournalVolumeIssue": "2",
            "yearOfPublication": "2020",
            "monthOfPublication": "--03",
            "pagination": "004217",
        },
    ),
    "crossref: issue of the next year": (
        crossref(
            "journal-article",
            published_print=dated(2019, 11),
            journal_issue={"published-print": dated(2020, 1)},
        ),
        {"yearOfPublication": "2020", "monthOfPublication": "--01"},
    ),
    **{
        f"crossref: paper as a chapter, {titles[0]} first": (
            crossref("book-chapter", container_title=titles, issued=dated(2020)),
            {
                "type": "Inproceedings",
                "publishedIn": "Fern Drawing",
                "publishedInSeries": None,
                "volume.title": "Fern Drawing.",
                "volume.publishedInSeries": LNCS,
            },
        )
        for titles in ([LNCS, "Fern Drawing"], ["Fern Drawing", LNCS])
    },
    "crossref: chapter that names its conference": (
        crossref(
            "book-chapter",
            container_title=["Fern Drawing"],
            issued=dated(2021),
            assertion=[
                {"name": "conference_name", "value": "Symposium on Fern Drawing"},
                {"name": "conference_acronym", "value": "SFD"},
                {"name": "conference_year", "value": "2020"},
            ],
        ),
        {"publishedIn": "SFD", "yearOfEvent": "2020", "yearOfPublication": "2021"},
    ),
    "crossref: chapter": (
        crossref("book-chapter", container_title=["Studies in Botany", "Ferns"], editor=[BO]),
        {"type": "Incollection", "publishedInBook": "Ferns"},
    ),
    "crossref: chapter of a festschrift": (
        crossref("book-chapter", container_title=[LNCS, "Essays on Ferns"]),
        {"type": "Incollection"},
    ),
    "crossref: paper as a journal article": (
        crossref("journal-article", container_title=["Proceedings of the Conference on Ferns"]),
        {"type": "Inproceedings"},
    ),
    "crossref: edited book": (
        crossref("edited-book", editor=[ADA], ISBN=["0-306-40615-2"], publisher="Fern &amp; Co"),
        {
            "type": "Editorship",
            "editedBy": "pid/name/Ada_Example",
            "isbn": "urn:isbn:9780306406157",
            "publishedBy": "Fern & Co",
        },
    ),
    "crossref: handling editor": (
        crossref("journal-article", author=[ADA], editor=[BO]),
        {"names": ["Ada Example"], "editedBy": None},
    ),
    "crossref: proceedings": (crossref("proceedings"), {"bibtexType": "Proceedings"}),
    "crossref: thesis": (
        crossref("dissertation", institution={"name": "Fern University"}),
        {"type": "Book", "bibtexType": "Phdthesis", "thesisAcceptedBySchool": "Fern University"},
    ),
    "crossref: preprint": (
        crossref("posted-content", institution=[{"name": "fernRxiv"}], posted=dated(2020)),
        {"type": "Informal", "publishedIn": "fernRxiv", "yearOfPublication": "2020"},
    ),
    "crossref: dataset": (
        crossref("dataset", container_title=["Fern Bank"]),
        {"type": "Data", "publishedInStream": "streams/repo/fern-bank"},
    ),
    "crossref: entry": (crossref("reference-entry"), {"type": "Reference"}),
    **{
        f"crossref: {kind}": (crossref(kind), {"type": "Informal"})
        for kind in ("report", "standard", "other", "hologram")
    },
    "crossref: retracted": (
        crossref("journal-article", updated_by=[{"type": "correction"}, {"type": "retraction"}]),
        {"type": "Withdrawn"},
    ),
    "crossref: retraction notice": (
        crossref("journal-article", update_to=[{"type": "retraction"}]),
        {"type": "Article"},
    ),
    "crossref: original title": (
        crossref("journal-article", title=[], original_title=["Über Farne"]),
        {"title": "Über Farne."},
    ),
    "crossref: sentence case of old": (
        crossref("other", DOI="10.1145/0.0", title=["A study of ferns"], issued=dated(1995)),
        {"title": "A Study of Ferns."},
    ),
    "crossref: sentence case": (
        crossref("other", DOI="10.1145/0.0", title=["A study of ferns"], issued=dated(2005)),
        {"title": "A study of ferns."},
    ),
    "crossref: uneven": (
        crossref(
            "journal-article",
            title="On Ferns",
            container_title="Fernology",
            ISSN=None,
            reference=None,
            author=[
                ADA | {"ORCID": ORCID, "affiliation": [{"name": "Fern Institute"}]},
                BO | {"affiliation": []},
            ],
        ),
        {"publishedIn": "Fernology", "affiliations": [["Fern Institute"], []]},
    ),
    "crossref: names for objects": (
        crossref("book", author=[ADA | {"affiliation": "Fern Lab"}, "Sample, Bo"]),
        {"names": ["Ada Example", "Bo Sample"], "affiliations": [["Fern Lab"], []]},
    ),
    "crossref: partial": ({"DOI": "10.5555/fern", "title": ["On Ferns"]}, {"title": "On Ferns."}),
    "openalex: first era": (
        {
            "id": "https://openalex.org/W1",
            "type": "journal-article",
            "display_name": "On Ferns",
            "publication_date": "2020-01-01",
            "host_venue": {
                "display_name": "Fernology",
                "issn_l": "1234-5679",
                "url": "https://fern.example/1",
            },
            "authorships": [
                {"author": {"display_name": "Ada Example"}, "raw_affiliation_string": "Fern Lab"}
            ],
        },
        {
            "iri": "rec/openalex/W1",
            "type": "Article",
            "publishedInStream": "streams/journals/1234-5679",
            "documentPage": "https://fern.example/1",
            "yearOfPublication": "2020",
            "monthOfPublication": None,
            "affiliations": [["Fern Lab"]],
        },
    ),
    "openalex: paper as an article, named after another year": (
        openalex(
            "article",
            {"type": "conference", "display_name": "2022 Conference on Ferns (COF)"},
            type_crossref="proceedings-article",
            publication_year=2020,
        ),
        {"type": "Inproceedings", "publishedIn": "COF", "yearOfEvent": "2020"},
    ),
    "openalex: paper as a preprint": (
        openalex(
            "preprint", None, {"raw_type": "proceedings-article", "raw_source_name": "COF 2020"}
        ),
        {"type": "Inproceedings", "publishedIn": "COF"},
    ),
    "openalex: paper known by its DOI alone": (
        openalex(
            "article",
            type_crossref="proceedings-article",
            doi="https://doi.org/10.1109/fern.1999.0",
            publication_year=2003,
        ),
        {"publishedIn": "FERN", "yearOfPublication": "1999"},
    ),
    "openalex: paper as a chapter": (
        openalex(
            "book-chapter",
            {"type": "book series", "display_name": LNCS.capitalize()},
            {"raw_source_name": "Fern Drawing"},
        ),
        {"type": "Inproceedings", "publishedIn": "Fern Drawing", "volume.publishedInSeries": LNCS},
    ),
    "openalex: chapter": (
        openalex(
            "book-chapter",
            {"type": "ebook platform", "display_name": "Fern Press eBooks"},
            {"raw_source_name": "Ferns"},
        ),
        {"type": "Incollection", "publishedIn": "Ferns"},
    ),
    "openalex: arXiv without a DOI": (
        openalex("article", None, {"landing_page_url": "http://arxiv.org/abs/2001.00001v2"}),
        IN_CORR,
    ),
    "openalex: authors without ids": (
        openalex(
            "article",
            authorships=[
                {"raw_author_name": "Ada Example", "author": {}},
                {"raw_author_name": "Bo Sample", "author": {"id": None}},
                {
                    "raw_author_name": "Cy Fern",
                    "author": {"id": "https://openalex.org/A9999999999"},
                },
                {
                    "raw_author_name": "Di Fern",
                    "author": {"id": "https://openalex.org/A5317838346"},
                },
                {"raw_author_name": "Ed Fern", "author": None},
            ],
        ),
        {"creatorKinds": ["AmbiguousCreator"] * 5},
    ),
    "openalex: references": (
        openalex(
            "article",
            referenced_works=["https://openalex.org/W1", "https://openalex.org/W2", "see <above>"],
            ids={"pmid": "https://pubmed.ncbi.nlm.nih.gov/12"},
        ),
        {"cites": ["https://openalex.org/w2"], "identifiers": ["12", "W1"], "noted": "ill-formed"},
    ),
    "openalex: retracted": (openalex("article", is_retracted=True), {"type": "Withdrawn"}),
    "openalex: partial": (
        {"doi": "https://doi.org/10.5555/fern", "title": "On Ferns"},
        {"iri": "rec/doi/10.5555/fern"},
    ),
    "datacite: dataset": (
        datacite(
            "Dataset",
            publisher={"name": "Fern Bank"},
            creators=[
                {"name": "Example, Ada", "affiliation": ["Fern Lab"]},
                {"name": "Sample, Bo", "affiliation": [{"name": "Moss Lab"}]},
                {"name": "(:unav)"},
            ],
        ),
        {
            "type": "Data",
            "publishedIn": "Fern Bank",
            "names": ["Ada Example", "Bo Sample"],
            "affiliations": [["Fern Lab"], ["Moss Lab"]],
        },
    ),
    "datacite: software": (datacite("Software", publisher="Fern Bank"), {"type": "Data"}),
    "datacite: arXiv": (datacite("Text", doi="10.48550/ARXIV.2001.00001"), IN_CORR),
    "datacite: translated title first": (
        datacite(
            "Text", titles=[{"title": "Farne", "titleType": "TranslatedTitle"}, {"title": "F"}]
        ),
        {"title": "F."},
    ),
    "datacite: main title last": (
        datacite(
            "Book",
            titles=[
                {"title": "a guide", "titleType": "Subtitle"},
                {"title": "Farne", "titleType": "TranslatedTitle"},
                {"title": "On Ferns", "titleType": None},
            ],
        ),
        {"title": "On Ferns: a guide."},
    ),
    **{
        f"{source}: a group as editor": (record, {"names": [name], "creatorKinds": ["Group"]})
        for source, name, record in (
            ("crossref", "Fern Society", crossref("book", editor=[{"family": "Fern Society"}])),
            ("csl", "Fern Friends", csl("book", editor=[{"name": "Fern Friends"}])),
            (
                "datacite",
                "Fern Friends, Leeds",
                datacite(
                    "Book",
                    contributors=[
                        {
                            "name": "Fern Friends, Leeds",
                            "nameType": "Organizational",
                            "contributorType": "Editor",
                        }
                    ],
                ),
            ),
        )
    },
    **{
        f"{source}: an author who is only a name": (record, {"names": ["Ada Example"]})
        for source, record in (
            ("csl", csl("book", author=["Example, Ada"])),
            ("datacite", datacite("Book", creators=["Example, Ada"])),
            ("semanticscholar", semanticscholar(authors=["Ada Example"])),
        )
    },
    "datacite: edited book": (
        datacite("Book", contributors=[{"name": "Example, Ada", "contributorType": "Editor"}]),
        {"type": "Editorship", "names": ["Ada Example"]},
    ),
    "semanticscholar: arXiv": (semanticscholar(externalIds={"ArXiv": "2001.00001"}), IN_CORR),
    "semanticscholar: paper": (
        semanticscholar(
            venue="Conference on Ferns",
            publicationVenue={"type": "conference", "alternate_names": ["Conf Ferns", "COF"]},
            publicationTypes=["JournalArticle", "Conference"],
        ),
        {"iri": "rec/semanticscholar/f1", "type": "Inproceedings", "publishedIn": "COF"},
    ),
    "semanticscholar: another journal's ISSN": (
        semanticscholar(
            journal={"name": "Fernology", "volume": "17 3", "pages": "\n 418-25\n "},
            publicationVenue={"name": "Mossology", "issn": "1234-5679"},
        ),
        {
            "publishedInStream": "streams/journals/fernology",
            "publishedInJournalVolume": "17",
            "publishedInJournalVolumeIssue": "3",
            "pagination": "418-425",
        },
    ),
    "csl: arXiv": (csl("report", URL="https://arxiv.org/abs/2001.00001v3"), IN_CORR),
    "csl: paper": (
        csl(
            "paper-conference",
            container_title="Proceedings of the Conference on Ferns",
            collection_title="COF '20",
            issued={"raw": "2020-05-01"},
            author=[ADA | {"non-dropping-particle": "van"}, {"literal": "Bo Sample"}],
        ),
        {
            "iri": "rec/csl/example2020/on-ferns",
            "publishedIn": "COF",
            "yearOfPublication": "2020",
            "names": ["Ada van Example", "Bo Sample"],
        },
    ),
    "csl: edited book": (csl("book", editor=[ADA]), {"type": "Editorship"}),
    "csl: software": (csl("software"), {"type": "Data"}),
    "dblp: paper with one author": (
        dblp(
            "Conference and Workshop Papers",
            "conf/sigmod/Example20",
            venue="SIGMOD Conference",
            authors={"author": {"@pid": "00/0-1", "text": "Ada Example 0001"}},
        ),
        {
            "title": "On Ferns.",
            "publishedIn": "SIGMOD Conference",
            "publishedInStream": "streams/conf/sigmod",
            "names": ["Ada Example"],
            "creatorKinds": ["Person"],
        },
    ),
    "dblp: arXiv": (
        dblp(
            "Informal and Other Publications",
            "journals/corr/f",
            venue="CoRR",
            volume="abs/2001.00001",
        ),
        IN_CORR,
    ),
    "dblp: proceedings": (
        dblp(
            "Editorship", "conf/cof/2020", venue=["COF", LNCS], authors={"author": ["Ada Example"]}
        ),
        {
            "bibtexType": "Proceedings",
            "publishedInSeries": LNCS,
            "editedBy": "pid/name/Ada_Example",
        },
    ),
    "dblp: thesis": (dblp("Books and Theses", "phd/Example20"), {"bibtexType": "Phdthesis"}),
}


@pytest.mark.parametrize(("record", "expected"), CASES.values(), ids=CASES)
def test_kind_of_work(record, expected, tmp_path):
    Exported([record], tmp_path).check(expected)


def test_what_is_no_publication_is_skipped(tmp_path):
    others = [
        crossref("journal-issue", DOI="10.5555/issue"),
        crossref("component", DOI="10.5555/figure", title=[]),
        openalex("paratext", id="https://openalex.org/W2"),
        openalex("journal-article", id="https://openalex.org/W3", is_paratext=True),
        datacite("PeerReview", doi="10.5555/review"),
        csl("periodical"),
    ]
    report = Exported([SOURCES["crossref"](Work()), *others], tmp_path).report
    assert (report.exported, report.skipped) == (1, len(others))


@pytest.mark.parametrize(
    ("key", "works"), [("ITEM-1", 2), ("example2020", 2), ("https://library.example/items/1", 1)]
)
def test_csl_items_with_one_local_key_are_told_apart_by_title(key, works, tmp_path):
    items = [csl("book", id=key, title=title) for title in ("On Ferns", "On ferns.", "On Mosses")]
    assert len(Exported(items, tmp_path).works) == works


FUNDER = {"name": "Fern Trust", "DOI": "10.13039/5555"}
LICENCE = "https://licence.example/1"
EXTRAS = {
    "crossref": (
        crossref(
            "book",
            abstract="<jats:title>Abstract</jats:title><jats:p>Ferns grow.</jats:p>",
            subject=["Botany"],
            language="en",
            license=[{"URL": LICENCE}],
            funder=[FUNDER],
            is_referenced_by_count=3,
        ),
        {"inLanguage": "en", "license": LICENCE, "funder": "https://doi.org/10.13039/5555"},
    ),
    "openalex": (
        openalex(
            "book",
            location={"license": "cc-by"},
            abstract_inverted_index={"grow.": [1], "Ferns": [0]},
            keywords=[{"display_name": "Botany"}],
            topics=[{"id": "https://openalex.org/T1", "display_name": "Ferns"}],
            open_access={"is_oa": True, "oa_url": "https://fern.example/a b.pdf"},
            grants=[{"funder_display_name": "Fern Trust"}],
            cited_by_count=3,
        ),
        {
            "about": "https://openalex.org/T1",
            "license": "https://openalex.org/licenses/cc-by",
            "url": "https://fern.example/a%20b.pdf",
            "isAccessibleForFree": "true",
            "funder": "funder/fern-trust",
        },
    ),
    "datacite": (
        datacite(
            "Book",
            descriptions=[{"descriptionType": "Abstract", "description": "Ferns grow."}],
            subjects=[{"subject": "Botany"}],
            language="eng",
            rightsList=[{"rightsUri": "info:eu-repo/semantics/openAccess"}, {"rightsUri": LICENCE}],
            fundingReferences=[{"funderName": "Fern Trust"}],
            citationCount=3,
        ),
        {"inLanguage": "en", "license": LICENCE, "funder": "funder/fern-trust"},
    ),
    "semanticscholar": (
        semanticscholar(
            abstract="Ferns grow.", fieldsOfStudy=["Botany"], isOpenAccess=False, citationCount=3
        ),
        {"isAccessibleForFree": "false"},
    ),
    "csl": (csl("book", abstract="Ferns grow.", keyword="Botany;", is_referenced_by_count=3), {}),
}


@pytest.mark.parametrize(("record", "own"), EXTRAS.values(), ids=EXTRAS)
def test_extras_come_only_when_asked_for(record, own, tmp_path):
    expected = {"abstract": "Ferns grow.", "keywords": "Botany"} | own
    Exported([record], tmp_path).check(dict.fromkeys([*expected, "interactionStatistic"]))
    exported = Exported([record], tmp_path, extras=True)
    exported.check(expected)
    work = exported.summary()
    assert exported.nodes[work["interactionStatistic"]]["userInteractionCount"] == ["3"]
    for name, label in (("funder", "Fern Trust"), ("about", "Ferns")):
        assert name not in own or exported.nodes[own[name]]["name"] == [label]


def test_dblp_says_what_is_open(tmp_path):
    record = dblp("Journal Articles", "journals/f/F20", access="open", ee="https://fern.example/")
    expected = {"isAccessibleForFree": "true", "url": "https://fern.example/"}
    Exported([record], tmp_path, extras=True).check(expected)
