"""Short names of journals, and the identity of conferences."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from biblift.errors import UsageError
from biblift.merging.venues import VenueNames
from tests.sources.invented import SOURCES, Exported, Work

NAMES = VenueNames([])


@pytest.mark.parametrize(
    ("title", "short", "expected"),
    [
        ("The Journal of Supercomputing", "J Supercomput", "J. Supercomput."),
        ("IEEE/ACM Transactions on Networking", None, "IEEE/ACM Trans. Netw."),
        ("Journal of machine learning research (JMLR)", None, "J. Mach. Learn. Res."),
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
    assert (found.name, found.key, found.year) == expected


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
texts = st.lists(pieces | st.characters(), min_size=1, max_size=8).map("".join)


@given(texts, st.none() | texts, st.none() | texts)
def test_any_text_gets_a_name(title, event, short):
    found = conference(title, event, short)
    assert found.name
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
    assert names.conference("2nd Forum on Ferns", None, None, None).name == "Fern Forum"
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
