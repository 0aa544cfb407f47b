"""Short names of journals, and the identity of conferences."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from biblift.errors import UsageError
from biblift.merging.venues import VenueNames
from biblift.merging.venues.publishers import SOCIETIES
from tests.invented import Exported as ExportedGraph
from tests.invented import crossref
from tests.sources.invented import SOURCES, Exported, Work

NAMES = VenueNames([])


@pytest.mark.parametrize(
    ("title", "short", "expected"),
    [
        ("The Journal of Supercomputing", "J Supercomput", "J. Supercomput."),
        ("IEEE/ACM Transactions on Networking", None, "IEEE/ACM Trans. Netw."),
        ("Journal of machine learning research (JMLR)", None, "J. Mach. Learn. Res."),
        ("IEEE/ACM Transactions on Soil Mechanics", None, "IEEE ACM Trans. Soil Mech."),
        ("Knowledge-Based Systems", None, "Knowl. Based Syst."),
        ("Physics Letters A", None, "Phys. Lett. A"),
        ("Frontiers in Robotics", None, "Frontiers Robotics"),
        ("Fern Research: An International Journal", None, "Fern Res."),
        ("Journal of Fern Research/The Journal of fern research", None, "J. Fern Res."),
        ("Journal of Applied Pteridology", "J. Appl. Pteridol.", "J. Appl. Pteridol."),
        ("Journal of Applied Pteridology", "JAP", "J. Appl. Pteridology"),
        ("IEEE transactions on computers", None, "IEEE Trans. Computers"),
        ("Proc. VLDB Endow.", None, "Proc. VLDB Endow."),
        ("Soil & Water", None, "Soil & Water"),
        ("npj Quantum Information", None, "npj Quantum Inf."),
        ("Science", None, "Science"),
        ("Revista de Informática Internacional", None, "Revista de Informática Internacional"),
    ],
)
def test_journal(title, short, expected):
    assert NAMES.journal(title, short) == expected


def conference(container=None, event=None, short=None, doi=None):
    return NAMES.conference(container, event, short, doi)


@pytest.mark.parametrize(
    ("given_names", "expected"),
    [
        ({"container": "2023 Forum on Ferns & Mosses (FFM)"}, ("FFM", "ffm", "2023")),
        ({"container": "Proceedings of the forum on Ferns - FoF '98"}, ("FoF", "fof", "1998")),
        ({"container": "IEEE FERN 2023 - IEEE Conference on Ferns"}, ("FERN", "fern", "2023")),
        ({"container": "Fern Drawing – FD 2018"}, ("FD", "fd", "2018")),
        ({"container": "Fernspeech 2018"}, ("Fernspeech", "fernspeech", "2018")),
        ({"container": "Forum on Ferns", "short": "FOF06"}, ("FOF", "fof", "2006")),
        ({"container": "Forum on Ferns", "event": "Fern Forum (FF 2012)"}, ("FF", "ff", "2012")),
        ({"doi": "10.1109/fern12345.2021.00001"}, ("FERN", "fern", "2021")),
        (
            {"container": "2021 Fern Conference Workshops (FERNW)"},
            ("FERN Workshops", "fern", "2021"),
        ),
        ({"container": "Ferns - CHI EA '19"}, ("CHI Extended Abstracts", "chi", "2019")),
        (
            {"container": "21st ACM International Conference on Functional Programming"},
            ("ICFP", "icfp", None),
        ),
        (
            {
                "container": "Symposium on Principles of Database Systems",
                "short": "SIGMOD/PODS '20",
            },
            ("PODS", "pods", "2020"),
        ),
        ({"short": "NIPS"}, ("NIPS", "neurips", None)),
    ],
)
def test_conference(given_names, expected):
    found = conference(**given_names)
    assert (found.published_in, found.key, found.year) == expected


@pytest.mark.parametrize(
    ("title", "name", "key"),
    [
        (
            "Formal Methods for (Damp and) Shaded Walls",
            "Formal Methods for (Damp and) Shaded Walls",
            None,
        ),
        ("Conference on Moss (Invited Talks)", "Conference on Moss (Invited Talks)", None),
        ("Conference on Moss (Bremen)", "Conference on Moss (Bremen)", "conference-moss"),
        ("MOSSCON '67 (Fall)", "MOSSCON", "mosscon"),
        ("2013 Allerton Conference on Moss (Allerton)", "Allerton", "allerton"),
        ("Moss Systems – MOSS 2011 and 2012 Workshops", "MOSS Workshops", "moss"),
        ("Moss Systems – MOSS 2011/2012 Workshops", "MOSS Workshops", "moss"),
        ("2021 Conference on Moss Workshop (COMW)", "COM Workshops", "com"),
        ("First Workshop on Moss Data, MODA@SIGMOD 2017, Chicago, IL, USA", "MODA@SIGMOD", "moda"),
        ("MODA@SIGMOD '22: Proceedings of the Workshop on Moss Data", "MODA@SIGMOD", "moda"),
        (
            "Workshop on Moss Data (MODA 2017) co-located with the 3rd Fern Conference (FERN 2017)",
            "MODA@FERN",
            "moda",
        ),
        (
            "Moss Data - 4th Workshop, MODA 2017, Held in Conjunction with FERN 2017",
            "MODA@FERN",
            "moda",
        ),
        (
            "Workshop on Moss Data in conjunction with the 6th ESEC/FSE meeting - MODA '07",
            "MODA",
            "moda",
        ),
        ("1st ACM SIGMOD Workshop on Moss Data - MODA '12", "MODA@SIGMOD", "moda"),
        ("1st ACM SIGPLAN 2012 Workshop on Moss Data - MODA '12", "MODA", "moda"),
        (
            "ICSE 2019 Workshop on Moss Data",
            "ICSE 2019 Workshop on Moss Data",
            "workshop-moss-data",
        ),
        ("Workshop on Moss - SIGMOD '14", "Workshop on Moss - SIGMOD '14", "workshop-moss"),
        ("VLDB 2016 PhD Workshop", "PhD@VLDB", "phd-vldb"),
        ("Third Conference on Learning @ Scale - L@S '16", "L@S", "ls"),
        (
            "Conference on Moss, Mossweek 2007, Suzhou, China, June 6-8, 2007",
            "Mossweek",
            "mossweek",
        ),
        (
            "Moss - 6th Workshop, MO 2017, and 2nd Workshop, SS 2017, Oslo, Norway, May 3, 2017",
            "MO/SS",
            "moss",
        ),
        (
            "Conference on Moss, COM 2017 - Short Papers, Oslo, Norway, May 3, 2017",
            "COM (Short Papers)",
            "com",
        ),
        ("Moss on Walls, 25.04. - 30.04.2004", "Moss on Walls", "moss-walls"),
    ],
)
def test_clauses_that_do_not_name_the_conference(title, name, key):
    found = conference(title)
    assert found.published_in == name
    assert key in (None, found.key)


def test_the_event_of_a_workshop_is_its_host():
    event = "FERN '20: Conference on Ferns"
    assert conference("Workshop on Moss Data (MODA)", event, "FERN '20").published_in == "MODA@FERN"


def test_a_title_without_a_subject_takes_the_conference_of_its_event():
    events = (
        "3rd Conference on Ferns, COF 2011, Oslo, Norway, May 3, 2011",
        "Conference on Mosses, Oslo, Norway, May 3, 2011",
    )
    found = [conference("Proceedings of the Conference", event).key for event in events]
    assert found == ["cof", "conference-mosses"]


def test_a_workshop_does_not_name_the_volume_of_its_host():
    found = conference("Conference on Ferns", "MODA@FERN", doi="10.1109/fern.2020.1")
    assert found.published_in == "FERN"


@pytest.mark.parametrize(
    ("title", "key"),
    [
        *((f"{society} Conference on Ferns", "conference-ferns") for society in SOCIETIES),
        ("ACM SIGPLAN Conference on Ferns", "conference-ferns"),
        ("Conference on Ferns (IFIP FERN 2020)", "fern"),
        ("Conference on Ferns, IEEE FERN 2020, Oslo, Norway, May 3, 2020", "fern"),
    ],
)
def test_a_society_is_no_part_of_a_conferences_key(title, key):
    assert conference(title).key == key


def test_no_iri_depends_on_a_spelling(tmp_path):
    mine = tmp_path / "mine.yml"
    mine.write_text("venues: {spellings: {FERN: Ferns Week}}")
    record = crossref("a", DOI="10.1109/fern.2020.1", type="proceedings-article")
    plain, spelt = ExportedGraph([record]), ExportedGraph([record], mappings=[mine])
    assert spelt[spelt.of_type("Inproceedings")[0]]["dblp:publishedIn"] == ["Ferns Week"]
    for kind in ("Stream", "Editorship"):
        assert spelt.of_type(kind) == plain.of_type(kind) != []


def test_nothing_names_no_conference():
    assert conference(doi="10.5555/fern.2020.1") is None


@pytest.mark.parametrize(
    "titles",
    [
        (
            "Proceedings of the Twenty-First Annual Symposium on Ferns",
            "2020 22nd International Symposium on Ferns (Volume 2: Short Papers)",
            "Proceedings. XXIII Symposium on Ferns, 2021. (IEEE Cat. No.21CH00000)",
        ),
        ("2019 Fern Design Conference (FERN-DC)", "Design of Ferns - FERNDC '20"),
    ],
)
def test_conference_has_one_key_across_its_years(titles):
    assert len({conference(title).key for title in titles}) == 1


def test_different_conferences_do_not_fuse():
    found = [
        conference("International Conference on Software Engineering"),
        conference("2020 International Conference on Semiconductor Electronics (ICSE)"),
        conference("Workshop on Ferns", "ICSE '20: Conference on Software Engineering", "ICSE '20"),
        conference("IEEE International Conference on Data Mining"),
        conference("SIAM International Conference on Data Mining"),
        conference("International Conference on Artificial Intelligence"),
        conference("International Joint Conference on Artificial Intelligence"),
        conference("Computer Vision and Pattern Recognition"),
        conference("Pattern Recognition and Computer Vision"),
        conference("Conference on Ferns (CDROM)"),
        conference("Conference on Mosses (CDROM)"),
    ]
    assert len({each.key for each in found}) == len(found)


pieces = st.sampled_from(
    [*"()'-:/ .,ß", " - ", "2020", "'20", "IEEE", "AB", "W", "Workshops", "of"]
)
clauses = st.sampled_from(["@", ", ", " Workshop ", "ICSE", ", May 3", " held at ", ", USA"])
texts = st.lists(pieces | clauses | st.characters(), min_size=1, max_size=8).map("".join)


@given(texts, st.none() | texts, st.none() | texts)
def test_any_text_gets_a_name(title, event, short):
    found = conference(title, event, short)
    assert found.published_in
    assert found.key
    assert NAMES.journal(title, short)


def test_user_extends_the_tables(tmp_path):
    mine = tmp_path / "mine.yml"
    mine.write_text(
        "venues:\n"
        "  journals: {The Fernology: Fern.}\n"
        "  words: {pteridolog-: Pteridol.}\n"
        "  conferences: {FoF: Forum on Ferns}\n"
        "  names: {FoF: Fern Forum}\n"
        "  dois: {'10.5555': '(?P<acronym>[a-z]+)-'}\n"
    )
    names = VenueNames([mine])
    assert names.journal("Journal of Pteridology", None) == "J. Pteridol."
    assert names.conference("2nd Forum on Ferns", None, None, None).published_in == "Fern Forum"
    assert names.conference(None, None, None, "10.5555/fof-1").key == "fof"
    Exported([SOURCES["crossref"](Work())], tmp_path, mappings=[mine]).check(
        {"publishedIn": "Fern."}
    )


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ("journal: {a: b}", 'no section "journal"; did you mean "journals"'),
        ("journals: [a]", "needs entries"),
        ("journals: {a: }", "needs a name on both sides"),
        ("dois: {'10.5555': '('}", "not a regular expression"),
        ("dois: {'10.5555': 'a{99999999999}'}", "not a regular expression"),
        ("dois: {'10.5555': a}", "needs a group"),
    ],
)
def test_fault_in_a_users_table_is_placed(section, message, tmp_path):
    (tmp_path / "mine.yml").write_text(f"venues:\n  {section}\n")
    with pytest.raises(UsageError, match=f"mine.yml:2: .*{message}"):
        VenueNames([tmp_path / "mine.yml"])


@pytest.mark.parametrize(("end", "year"), [("2019", "2019"), ("19", "2019"), ("123", None)])
def test_year_that_a_users_pattern_catches_is_whole_or_left_out(end, year, tmp_path):
    mine = tmp_path / "mine.yml"
    mine.write_text("venues: {dois: {'10.5555': '(?P<acronym>[a-z]+)(?P<year>[0-9]+)'}}")
    assert VenueNames([mine]).conference(None, None, None, f"10.5555/fof{end}").year == year


def test_newer_format_of_a_users_table_is_refused(tmp_path):
    mine = tmp_path / "mine.yml"
    mine.write_text("version: 1\nvenues: {journals: {Fernology: Fern.}}\n")
    record = SOURCES["crossref"](Work())
    Exported([record], tmp_path, mappings=[mine]).check({"publishedIn": "Fern."})
    mine.write_text("version: 2\nvenues: [a novelty]\n")
    with pytest.raises(UsageError, match=r"mine.yml:1: format version 2 is unknown"):
        VenueNames([mine])
