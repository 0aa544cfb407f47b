"""Inputs that trip other tools, in every source that has a place for them."""

import pytest

import biblift
from tests.sources.invented import ORCID, ORCID_X, SOURCES, Exported, Person, Work
from tests.support import DATA

WITH_SUBTITLE = ("crossref", "datacite", "csl")
WITH_ORCID = ("crossref", "openalex", "datacite", "semanticscholar", "csl")
WITH_AUTHOR_ID = ("openalex", "semanticscholar", "dblp")
CITING_DOIS = ("crossref", "datacite", "semanticscholar", "csl")
ODD_DOI = "10.5555/(X)1:2<3::AB>4.0.CO;2-#+[?%"

ADA = Person("Ada", "Example")
BO = Person("Bo", "Sample")


def titled(title, expected, **more):
    return Work(title=title), {"title": expected, **more}


def by(*authors, **expected):
    return Work(authors=list(authors)), expected


CASES = {
    "MathML": titled(
        "Waves in<mml:math><mml:mi>K</mml:mi></mml:math>-layer Media", "Waves in K-layer Media."
    ),
    "faces": titled("<i>A</i> <scp>b</scp> <italic>c</italic> H<sub>2</sub>O", "A b c H2O."),
    "markup escaped once": titled("H&lt;sub&gt;2&lt;/sub&gt;O", "H2O."),
    "markup escaped twice": titled("H&amp;lt;sub&amp;gt;2&amp;lt;/sub&amp;gt;O", "H2O."),
    "words in angle brackets": titled("When is a <thing> a <site>?", "When is a <thing> a <site>?"),
    "inequalities": titled("0 < x and y > 1", "0 < x and y > 1."),
    "a script stays text": titled("<script>go()</script>", "<script>go()</script>."),
    "entity in a journal": (Work(journal="Soil &amp; Water"), {"publishedIn": "Soil & Water"}),
    "entity in a name": by(Person("Ren&eacute;", "O&apos;Fern"), names=["René O'Fern"]),
    "white space": titled("a\tb\nc\xa0d\u2028e  f ", "a b c d e f."),
    "decomposed accent": titled("Cafe\u0301", "Café."),
    "Unicode hyphen in a name": by(Person("Jo\u2010Ann", "Fern"), names=["Jo-Ann Fern"]),
    "NUL": titled("On Fe\x00rns", "On Ferns.", noted="control characters"),
    "lone surrogate": titled("On \ud83d Ferns", "On \ufffd Ferns.", noted="lost at the source"),
    "mojibake": by(Person("Ada", "Ã\x96stling"), names=["Ada Östling"], noted="wrong encoding"),
    "DOI characters": (
        Work(doi=ODD_DOI),
        {
            "iri": "rec/doi/10.5555/(x)1:2%3C3::ab%3E4.0.co;2-%23+%5B%3F%25",
            "doi": "https://doi.org/10.5555/(X)1:2%3C3::AB%3E4.0.CO;2-%23+%5B%3F%25",
        },
    ),
    "DOI that seems encoded": (Work(doi="10.5555/a%20b"), {"iri": "rec/doi/10.5555/a%2520b"}),
    **{
        f"DOI spelt {doi!r}": (Work(doi=doi), {"iri": "rec/doi/10.5555/fern"})
        for doi in ("10.5555/FERN", "doi:10.5555/fern", " http://dx.doi.org/10.5555/fern ")
    },
    "same name twice": by(ADA, ADA, names=["Ada Example"] * 2),
    "groups and half names": by(
        Person(group="Example Consortium"),
        Person(family="Sample"),
        Person(given="Cy"),
        Person("Ada", "Example", "Jr."),
        Person(family="Pal, Aditya"),
        names=["Example Consortium", "Sample", "Cy", "Ada Example Jr.", "Aditya Pal"],
        creatorKinds=["Group", *["AmbiguousCreator"] * 4],
    ),
    "placeholders": by(
        Person("&NA;", "&NA;"),
        ADA,
        Person(),
        Person(family="et al."),
        Person(group="NA"),
        Person("Na", "Li"),
        names=["Ada Example", "Na Li"],
        noted="without a name",
    ),
    "no year": (Work(year=None), {"yearOfPublication": None, "noted": "no year"}),
    "year as text": (Work(year="2020"), {"yearOfPublication": "2020"}),
    "ill-formed year": (Work(year="20x3"), {"yearOfPublication": None, "noted": "no year"}),
    "one page twice": (Work(pages="4-4"), {"pagination": "4"}),
    "en dash in pages": (Work(pages="4–9"), {"pagination": "4-9"}),
    "electronic page": (Work(pages="e4375"), {"pagination": "e4375"}),
}
SOME_SOURCES = {
    WITH_SUBTITLE: {
        f"{title!r} with its subtitle": (
            Work(title=title, subtitle="a small parser"),
            {"title": "FERN: a small parser."},
        )
        for title in ("FERN", "FERN:", "FERN: a small parser")
    }
    | {"subtitle is the title": (Work(subtitle="On ferns"), {"title": "On Ferns."})},
    CITING_DOIS: {
        "dirty references": (
            Work(cites=["10.5555/a. Epub 2020", "10.5555/b\u2010c", "10. 5555/d", "10.5555/A"]),
            {
                "cites": [f"https://doi.org/10.5555/{end}" for end in ("a", "b-c", "d")],
                "noted": "repaired the DOI",
            },
        ),
        "hopeless reference": (Work(cites=["in press"]), {"cites": [], "noted": "dropped a ref"}),
        "self-citation": (Work(cites=["10.5555/FERN"]), {"cites": []}),
    },
    WITH_ORCID: {
        **{
            f"ORCID spelt {orcid!r}": by(
                Person("Ada", "Example", orcid=orcid), creators=[f"pid/orcid/{ORCID_X}"]
            )
            for orcid in (f"http://orcid.org/{ORCID_X}", ORCID_X, "000000021694233x")
        },
        "wrong check digit": by(
            Person("Ada", "Example", orcid="0000-0002-1825-0098"),
            creatorKinds=["AmbiguousCreator"],
            noted="check digit",
        ),
        "one ORCID, two names": by(
            Person("Ada", "Example", orcid=ORCID),
            Person("Bo", "Sample", orcid=ORCID),
            creatorKinds=["AmbiguousCreator"] * 2,
        ),
        "one ORCID, one name twice": by(
            Person("Ada B.", "Example", orcid=ORCID),
            Person("A.", "Examplé", orcid=ORCID),
            BO,
            names=["Ada B. Example", "Bo Sample"],
        ),
        "only the first has an ORCID": by(
            Person("Ada", "Example", orcid=ORCID), BO, creatorKinds=["Person", "AmbiguousCreator"]
        ),
    },
    WITH_AUTHOR_ID: {
        "one author id, two names": by(
            Person("Ada", "Example", id="7"),
            Person("Bo", "Sample", id="7"),
            creatorKinds=["AmbiguousCreator"] * 2,
        ),
        "only the first has an id": by(
            Person("Ada", "Example", id="7"), BO, creatorKinds=["Person", "AmbiguousCreator"]
        ),
    },
}


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        pytest.param(SOURCES[source](work), expected, id=f"{source}: {name}")
        for sources, cases in {tuple(SOURCES): CASES, **SOME_SOURCES}.items()
        for name, (work, expected) in cases.items()
        for source in sources
    ],
)
def test_right_result(record, expected, tmp_path):
    Exported([record], tmp_path).check(expected)


@pytest.mark.parametrize("source", SOURCES)
def test_work_without_title_is_rejected_by_name_unless_another_record_has_one(source, tmp_path):
    untitled = [
        SOURCES[source](Work(title=title, doi=f"10.5555/none{number}", number=number))
        for number, title in enumerate(([], [""], None, " ", "<i></i>"))
    ]
    other = "crossref" if source == "openalex" else "openalex"
    exported = Exported([*untitled, *[SOURCES[other](Work(doi="10.5555/none0"))] * 3], tmp_path)
    assert list(exported.works) == ["rec/doi/10.5555/none0"]
    assert (exported.report.merged, exported.report.rejected) == (3, 4)
    assert "10.5555/none3 has no title" in exported.report.summary()


@pytest.mark.parametrize(
    ("date", "month", "notes"),
    [
        *(
            (date, "--03", 0)
            for date in ("2020.03.17", "2020 Mar 17", "20200317", "2020年3月17日", "03/2020")
        ),
        *((date, None, 1) for date in ("03/04/2020", "3/17/20", "2020-13-01", "17 mrt 2020")),
        *((date, None, 0) for date in ("2020", "Spring 2020", "2020/2021", "2020-00-00")),
    ],
)
def test_month_is_read_or_its_loss_is_noted(date, month, notes, tmp_path):
    exported = Exported([SOURCES["openalex"](Work()) | {"publication_date": date}], tmp_path)
    exported.check({"yearOfPublication": "2020", "monthOfPublication": month})
    assert len(exported.findings("note")) == notes


def test_every_source_names_the_same_publication(tmp_path):
    exported = Exported([write(Work(doi=ODD_DOI)) for write in SOURCES.values()], tmp_path)
    (work,) = exported.works.values()
    assert len(work["wasDerivedFrom"]) == len(SOURCES)


def test_full_author_list_wins_over_a_cut_one(tmp_path):
    people = [Person("Ada", f"Example{chr(97 + n // 26)}{chr(97 + n % 26)}") for n in range(120)]
    cut = SOURCES["openalex"](Work(authors=people[:100]))
    flagged = cut | {"is_authors_truncated": True}
    Exported([flagged], tmp_path).check({"numberOfCreators": "100", "noted": "cut"})
    cut["authorships"][-1]["author_position"] = "middle"
    Exported([cut], tmp_path).check({"noted": "cut"})
    whole = SOURCES["semanticscholar"](Work(authors=people))
    Exported([flagged, whole], tmp_path).check({"numberOfCreators": "120"})


def test_translated_record_is_not_guessed_at(tmp_path):
    with pytest.raises(biblift.DataError, match=r"(?s)full-width.*10\.1145/3337821\.3337883"):
        biblift.export(DATA / "crossref-machine-translated.txt", tmp_path / "graph.nt")
