"""Names, pages and titles as people really write them, in every source."""

import pytest

from biblift.mapping.functions import creators, identifiers, pagination, text, titles
from tests.sources.invented import SOURCES, Exported, Person, Work
from tests.sources.test_kinds_of_work import crossref, csl, datacite, dated, dblp

PREAMBLE = (
    r"\documentclass[12pt]{minimal} \usepackage{amsmath} \begin{document}$$n^2$$\end{document}"
)
ACCENTS = "a" + "\u0301\u0323" * 50_000


@pytest.mark.parametrize(
    ("parts", "name"),
    [
        (("Remi", "d' Orval"), "Remi d'Orval"),
        (("Samir", "al- Qarni"), "Samir al-Qarni"),
        (("Ada", "de' Example"), "Ada de' Example"),
        (("Ada", "van 't Example"), "Ada van 't Example"),
        (("Abel W., Jr.", "Tarnow"), "Abel W. Tarnow Jr."),
        (("Abel Sr", "Tarnow"), "Abel Tarnow Sr."),
        (("Abel III", "Tarnow"), "Abel Tarnow III"),
        (("Tarnow, Abel W. Jr.",), "Abel W. Tarnow Jr."),
        (("Tarnow Jr., Abel",), "Abel Tarnow Jr."),
        (("JR", "PLAS"), "JR Plas"),
        (("ILKA", "MCTARNOW"), "Ilka McTarnow"),
        (("JEAN-ODO", "O'BRELOW"), "Jean-Odo O'Brelow"),
        (("Wei", "XU"), "Wei Xu"),
        (("Ilka", "KM"), "Ilka KM"),
        (("Prof. Dr. Ilka Tarnow",), "Ilka Tarnow"),
        (("Ilka Tarnow, PhD",), "Ilka Tarnow"),
        (("Tarnow, MD",), "MD Tarnow"),
        (("Wei", "Wang 0001"), "Wei Wang"),
        (("Wei Wang", "0012"), "Wei Wang"),
        (("0001, Wei Wang",), "Wei Wang"),
        (("Tarnow, Ilka, 1925-2006",), "Ilka Tarnow"),
        ((r"Bj{\o}rn", r"M{\"u}ller"), "Bjørn Müller"),
        (("García Tarnow, Ilka Maria",), "Ilka Maria García Tarnow"),
        (("Food, Moss and Water Canada",), "Food, Moss and Water Canada"),
        (("Moss University, Department of Walls",), "Moss University, Department of Walls"),
        (("Tarnow, I.; Brelow, O. (Moss University)",), "I. Tarnow; O. Brelow"),
        (("Ilka Tarnow and Odo Brelow and others",), "Ilka Tarnow; Odo Brelow"),
        (("Ilka Tarnow, Odo Brelow & Remi Orval",), "Ilka Tarnow; Odo Brelow; Remi Orval"),
    ],
)
def test_name(parts, name):
    assert creators.person_name(*parts) == name


@pytest.mark.parametrize(
    ("written", "title"),
    [
        (r"Moss in $$\mathbb {R}^3$$ and $\alpha $-stable noise", "Moss in ℝ3 and α-stable noise"),
        (r"Top-$k$ Moss in \(H_{2}O\)", "Top-k Moss in H2O"),
        (r"Moss in $$\sqrt{n}$$ Time", r"Moss in $\sqrt{n}$ Time"),
        (f"Moss in n2{PREAMBLE} Time", "Moss in n2 Time"),
        (f"Moss in {PREAMBLE} Time", "Moss in n2 Time"),
        (r"{DNA} of \textit{Bryum} \& {\em Mnium}", "DNA of Bryum & Mnium"),
        ("Moss for $5 and $10, or $2.50", "Moss for $5 and $10, or $2.50"),
        ("Moss on {111} Faces and {0,1}-Walls", "Moss on {111} Faces and {0,1}-Walls"),
        (r"Moss in C:\walls\new", r"Moss in C:\walls\new"),
        ('<p>Moss <span class="x">on <!-- a -->Walls<?Pub x?>', "Moss on Walls"),
        ("The <p> Element", "The <p> Element"),
        ("THE WALL GARDENER", "The Wall Gardener"),
        ("WALL GARDENING", "Wall Gardening"),
        ("EDITORIAL", "Editorial"),
        ("OPTICS", "OPTICS"),
        ("INTRODUCTION DE LA MOUSSE", "INTRODUCTION DE LA MOUSSE"),
    ],
)
def test_title(written, title):
    assert titles.title(written) == title


def test_abstract_loses_its_tex():
    assert text.abstract(f"<para>We need {PREAMBLE} steps.") == "We need n2 steps."


@pytest.mark.parametrize(
    ("written", "pages"),
    [
        ("1187-98", "1187-1198"),
        ("E131-137", "E131-E137"),
        ("512-2", "512"),
        ("1007-989", "1007-989"),
        ("519-2", "519-2"),
        ("041101-5", "041101-5"),
        ("12:1-12:20", "12:1-12:20"),
    ],
)
def test_short_range(written, pages):
    assert pagination.pages(written) == pages


def test_qualified_numbers():
    assert identifiers.issns("print: 1234-5679; e-ISSN 2434-561x") == ["1234-5679", "2434-561X"]
    assert identifiers.isbns("978-0-306-40615-7 0306406152") == ["9780306406157"] * 2


@pytest.mark.parametrize("source", sorted(SOURCES.keys() - {"dblp"}))
def test_every_source_mends_its_values(source, tmp_path):
    authors = [Person(family="Ilka Tarnow; Odo Brelow"), Person("Wei", "Wang 0001")]
    work = Work(title="THE $K$ MOSSES", authors=authors, pages="512-8")
    names = ["Ilka Tarnow", "Odo Brelow", "Wei Wang"]
    expected = {"title": "The K Mosses.", "names": names, "pagination": "512-518"}
    Exported([SOURCES[source](work)], tmp_path).check(expected)


def test_endless_accents_are_cut(tmp_path):
    """Normalising them whole takes time that grows with the square of their number."""
    author = {"family": "Example", "affiliation": [{"name": ACCENTS}]}
    exported = Exported([crossref("journal-article", author=[author])], tmp_path)
    exported.check({"noted": "accents beyond 30"})
    assert len(exported.summary()["affiliations"][0][0]) <= 31
    exported = Exported([crossref("journal-article", volume=ACCENTS)], tmp_path)
    exported.check({"noted": "accents beyond 30"})


PUBLISHED_IN = {"relationType": "IsPublishedIn", "titles": [{"title": "Fernology"}], "volume": "7"}
RECORDS = {
    "particles": (
        csl("book", author=[{"given": "Remi", "non-dropping-particle": "d'", "family": "Orval"}]),
        {"names": ["Remi d'Orval"]},
    ),
    "literal names": (
        csl("book", author=[{"literal": each} for each in ("MOSS USA", "Food, Moss and Water")]),
        {"names": ["MOSS USA", "Food, Moss and Water"], "creatorKinds": ["Group", "Group"]},
    ),
    "a person as a literal": (
        csl("book", author=[{"literal": "Tarnow, I."}]),
        {"names": ["I. Tarnow"], "creatorKinds": ["AmbiguousCreator"]},
    ),
    "article number": (
        crossref("journal-article", page="1-11", article_number="36"),
        {"pagination": "36:1-36:11"},
    ),
    "first page and event date": (
        csl("paper-conference", page_first="5", event_date={"raw": "May 2019"}),
        {"pagination": "5", "yearOfEvent": "2019", "yearOfPublication": "2019"},
    ),
    "subtitle's language": (
        datacite(
            "Text",
            titles=[
                {"title": "Farne", "lang": "de"},
                {"title": "A Survey", "lang": "en", "titleType": "Subtitle"},
                {"title": "Ein Überblick", "lang": "de", "titleType": "Subtitle"},
            ],
        ),
        {"title": "Farne: Ein Überblick."},
    ),
    "related items": (
        datacite(
            "JournalArticle",
            relatedItems=[{"relationType": "Cites", "titles": [{"title": "Moss"}]}, PUBLISHED_IN],
        ),
        {"publishedIn": "Fernology", "publishedInJournalVolume": "7"},
    ),
    "retraction of itself": (
        crossref("journal-article", update_to=[{"DOI": "10.5555/FERN", "type": "withdrawal"}]),
        {"type": "Withdrawn"},
    ),
    "retraction of another": (
        crossref("journal-article", update_to=[{"DOI": "10.5555/moss", "type": "retraction"}]),
        {"type": "Article"},
    ),
    "master's thesis": (
        csl("thesis", genre="M.Sc. thesis", issued=dated(2020)),
        {"type": "Book", "bibtexType": "Mastersthesis"},
    ),
    "master's degree": (
        crossref("dissertation", degree=["Mestrado em Botânica"]),
        {"bibtexType": "Mastersthesis"},
    ),
    "dblp's master's thesis": (dblp("Books and Theses", "ms/E20"), {"bibtexType": "Mastersthesis"}),
    "doctoral thesis": (csl("thesis", genre="Doctor of Mathematics"), {"bibtexType": "Phdthesis"}),
}


@pytest.mark.parametrize("name", RECORDS)
def test_record(name, tmp_path):
    record, expected = RECORDS[name]
    Exported([record], tmp_path).check(expected)


@pytest.mark.parametrize(
    ("parts", "name", "family"),
    [
        (("さくら", "山田"), "山田 さくら", "山田"),
        (("영주", "이"), "이 영주", "이"),
        (("ジョン", "スミス"), "ジョン スミス", None),
        (("Tarnow I.K.", None), "Tarnow I.K.", "Tarnow"),
        (("van der Brelow OP", None), "van der Brelow OP", "van der Brelow"),
        (("Wei XU", None), "Wei XU", None),
        (("Ilka Maria Tarnow C.", None), "Ilka Maria Tarnow C.", None),
        (("Ilka", "KM"), "Ilka KM", None),
        (("İLKAY", "YILDIRIMOĞLU"), "İlkay Yıldırımoğlu", None),
        (("AYSEL", "IŞIKLI"), "Aysel IŞIKLI", None),
    ],
)
def test_the_family_name_is_not_always_last(parts, name, family):
    assert creators.person_name(*parts) == name
    assert creators.family_name(name, parts[1]) == family


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("Tides<subtitle>A log</subtitle>", "Tides: A log"),
        ("Tides? <subtitle>A log</subtitle>", "Tides? A log"),
        ("On <genus-species>Bryum</genus-species> walls", "On Bryum walls"),
        ("The <moss> element", "The <moss> element"),
        ("Why <script>x</script> is unsafe", "Why <script>x</script> is unsafe"),
        ("Der „nasse“ und der ‚kalte‘ Stein", "Der \"nasse\" und der 'kalte' Stein"),
        ("THE WALLS OF İSTANBUL", "The Walls of İSTANBUL"),
    ],
)
def test_marks_in_a_title(written, title):
    assert titles.title(written) == title
