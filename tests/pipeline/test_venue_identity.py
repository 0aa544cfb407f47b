"""Which venues are one, which are not, and where their earlier IRIs lead."""

import pytest

from biblift import Options
from biblift.api.explain import explain
from tests.invented import BASE, Exported, crossref, isbn, issn, openalex, work

STREAMS = f"{BASE}streams/"


def article(suffix, title, *numbers, **fields):
    return crossref(suffix, container_title=[title], ISSN=list(map(issn, numbers)), **fields)


def paper(suffix, title, year=2019, **fields):
    return crossref(
        suffix, year=year, type="proceedings-article", container_title=[title], **fields
    )


def scholar(suffix, name, key=None, year=2019):
    """A Semantic Scholar record."""
    return {
        "paperId": suffix.encode().hex().ljust(40, "0"),
        "title": f"Paper {suffix}",
        "year": year,
        "externalIds": {"DOI": f"10.5555/{suffix}"} | ({"DBLP": f"{key}/{suffix}"} if key else {}),
        "journal": {"name": name},
        "publicationTypes": ["JournalArticle"],
    }


def values(graph, key, suffixes):
    return [graph[work(suffix)][f"dblp:{key}"][0] for suffix in suffixes]


def streams(graph, suffixes="ab"):
    return [term.removeprefix(STREAMS) for term in values(graph, "publishedInStream", suffixes)]


def doubts(graph):
    kinds = graph.report.to_json()["doubts"]
    return [[side["name"] for side in pair["sides"]] for kind in kinds for pair in kind["pairs"]]


def corrected(records, entries, tmp_path):
    (tmp_path / "mine.yml").write_text(entries)
    return Exported(records, corrections=[tmp_path / "mine.yml"])


@pytest.mark.parametrize(
    "spelling",
    [
        "Communications of The ACM",
        "COMMUNICATIONS OF THE ACM (CACM)",
        "Commun. ACM",
        "Commun ACM",
        "Comm. of the ACM",
    ],
)
def test_a_journal_without_an_issn_joins_the_one_with_its_title_or_short_name(spelling):
    full = article("a", "Communications of the ACM", 1, short_container_title=["Comm. of the ACM"])
    graph = Exported([full | {"volume": "3"}, article("b", spelling, volume="3")])
    stream = f"{STREAMS}journals/{issn(1)}"
    assert graph.of_type("Stream") == [stream]
    assert graph[stream]["dblp:primaryStreamTitle"] == ["Communications of the ACM"]
    assert values(graph, "publishedIn", "ab") == ["Commun. ACM"] * 2
    assert len(set(values(graph, "listedOnTocPage", "ab"))) == 1
    [alone] = Exported([article("b", spelling)]).of_type("Stream")
    assert graph[stream]["owl:sameAs"] == [alone]
    assert sum(graph.report.to_json()["joins"].values()) == 1


def test_a_title_that_two_journals_have_joins_neither():
    graph = Exported([article("a", "Moss", 1), article("b", "Moss", 2), article("c", "Moss")])
    assert len(set(streams(graph, "abc"))) == 3
    loose = "streams/journals/moss"
    assert sorted(doubts(graph)) == [[issn(1), issn(2)], [loose, issn(1)], [loose, issn(2)]]


def test_a_record_with_another_journals_issn_does_not_fuse_the_two():
    graph = Exported(
        [article("a", "Moss", 2), article("b", "Moss", 1, 2), article("c", "Walls", 1)]
    )
    assert streams(graph, "abc") == [f"journals/{issn(number)}" for number in (2, 2, 1)]
    assert graph[f"{STREAMS}journals/{issn(2)}"]["dblp:issn"] == [f"urn:issn:{issn(2)}"]
    assert doubts(graph) == [[issn(2), issn(1)]]


@pytest.mark.parametrize("others", [[], [article("b", "Moss", 1)]])
def test_a_journal_that_gains_a_smaller_issn_keeps_its_iri_as_an_alias(others):
    [before] = Exported([article("a", "Moss", 2)]).of_type("Stream")
    graph = Exported([article("a", "Moss", 1, 2), *others])
    assert graph[f"{STREAMS}journals/{issn(1)}"]["owl:sameAs"] == [before]


def test_a_preprint_server_that_a_record_calls_a_journal_is_a_repository():
    graph = Exported([article("a", "SSRN Electronic Journal", 1)])
    assert values(graph, "publishedIn", "a") == ["SSRN"]
    assert graph.of_type("Stream") == [f"{STREAMS}repo/ssrn"]


def test_full_titles_do_not_join_by_their_short_names():
    records = [article("a", "Journal of Computing"), article("b", "Journal of Computers", 1)]
    assert len(set(streams(Exported(records)))) == 2
    assert len(set(streams(Exported([*records, article("c", "J. Comput.")]), "ab"))) == 2


def test_dblps_key_joins_titles_that_are_alike_and_no_others():
    names = {"a": "Moss Research Letters", "b": "Moss Res. Lett. Ser.", "c": "Walls Today"}
    graph = Exported([scholar(suffix, name, "journals/mrl") for suffix, name in names.items()])
    assert streams(graph, "abc") == ["journals/moss-research-letters"] * 2 + [
        "journals/walls-today"
    ]


def test_dblps_key_tells_a_conference_and_its_stream_but_not_a_workshops():
    graph = Exported(
        [
            scholar("a", "29th Annual Conference on Moss (MOSS'05)", "conf/moss"),
            scholar("b", "Annual Conference on Moss", "conf/moss"),
            scholar("c", "Workshop on Moss", "conf/moss"),
        ]
    )
    assert graph.of_type("Inproceedings") == [work(suffix) for suffix in "abc"]
    assert streams(graph, "abc") == ["conf/moss", "conf/moss", "conf/workshop-moss"]


def test_a_conference_has_one_acronym_and_the_title_of_its_main_volumes():
    graph = Exported(
        [
            paper("a", "2019 Conference on Wall Moss (WaMo)"),
            paper("b", "2018 Conference on Wall Moss (WAMO)", 2018),
            paper("c", "2020 Conference on Wall Moss and Lichen Workshops (WAMOW)", 2020),
            paper("d", "3rd International Conference on Wall Moss", 2017),
        ]
    )
    assert values(graph, "publishedIn", "abcd") == ["WaMo", "WaMo", "WaMo Workshops", "WaMo"]
    stream = graph[f"{STREAMS}conf/wamo"]
    assert stream["dblp:primaryStreamTitle"] == ["Conference on Wall Moss (WaMo)"]
    assert stream["owl:sameAs"] == [f"{STREAMS}conf/conference-wall-moss"]


@pytest.mark.parametrize(
    "title", ["2020 Conference on Moss Workshops (COMW)", "Conference Companion on Moss - COM '20"]
)
def test_a_stream_is_not_titled_after_the_one_side_volume_that_is_known(title):
    graph = Exported([paper("a", title)])
    assert graph[f"{STREAMS}conf/com"]["rdfs:label"] == ["Conference on Moss (COM)"]


@pytest.mark.parametrize(
    "titles",
    [
        ("Conference on Wall Analysis and Measurement (WAM)", "Workshop on Agile Methods (WAM)"),
        ("Conference on Autonomic Computing (ICAC)", "Conference on Applied Computing (ICAC)"),
        ("8th Conference on Wall Lichen - WL 2019", "Proceedings of Work and Leisure - W&L '19"),
        ("Conference on Wall Lichen (WL)", "Conference on Wall and Leisure (W&L)"),
        ("Wall Analysis Methods – WAM 2019", "Wireless Antenna Models – WAM 2019"),
    ],
)
def test_an_acronym_does_not_join_conferences_on_different_subjects(titles):
    graph = Exported([paper(suffix, title) for suffix, title in zip("ab", titles, strict=True)])
    kept, other = sorted(streams(graph))
    assert other.startswith(f"{kept}-")
    assert len(graph.of_type("Editorship")) == 2
    assert len(doubts(graph)) == 1
    assert "share the acronym but not the subject" in str(graph.report.to_json())


@pytest.mark.parametrize(
    "titles",
    [
        ("Conference on Wall Moss (WAM)", "Symposium on Walls and Masonry (WAM)"),
        ("Conference on Wall Moss (WAM)", "WAM 2019"),
        (
            "Workshop on Multimedia and Security - MM&Sec '07",
            "Workshop on Multimedia Security (MMSec)",
        ),
    ],
)
def test_a_conference_may_change_its_title(titles):
    graph = Exported([paper(suffix, title) for suffix, title in zip("ab", titles, strict=True)])
    assert len(graph.of_type("Stream")) == 1


def test_a_workshop_is_not_its_host():
    hosted = paper("a", "Workshop on Moss Data, MODA@SIGMOD 2017, Chicago, IL, USA")
    graph = Exported([hosted, paper("b", "Conference on Management of Data - SIGMOD '17")])
    assert values(graph, "publishedIn", "ab") == ["MODA@SIGMOD", "SIGMOD Conference"]
    assert streams(graph) == ["conf/moda", "conf/sigmod"]
    assert Exported([hosted])[f"{STREAMS}conf/moda"]["owl:sameAs"] == []


def test_a_years_volume_is_one_whichever_sources_describe_it():
    title = "2016 IEEE Conference on Computer Vision and Pattern Recognition (CVPR)"
    untitled = openalex(1, "x", doi="https://doi.org/10.1109/cvpr.2016.1", publication_year=2016)
    untitled["primary_location"] = {"raw_type": "proceedings-article"}
    records = [
        paper("a", title, 2016, ISBN=[isbn(1)]),
        scholar("b", title, "conf/cvpr", 2015),
        scholar("c", "Computer Vision and Pattern Recognition", "conf/cvpr", 2016),
        untitled,
    ]
    graph = Exported(records)
    [volume] = graph.of_type("Editorship")
    assert graph[volume]["dblp:title"] == [f"{title}."]
    assert (
        len({graph[each]["dblp:listedOnTocPage"][0] for each in graph.of_type("Inproceedings")})
        == 1
    )
    alone = [Exported([record]).of_type("Editorship")[0] for record in records]
    assert sorted([volume, *graph[volume]["owl:sameAs"]]) == sorted(alone)


def test_a_years_parts_and_tracks_are_volumes_of_their_own():
    ends = ["(Volume 1: Long Papers)", "(Volume 2: Long Papers)", "Workshops", "Posters"]
    papers = [paper(f"n{n}", f"2019 Conference on Moss (COM) {end}") for n, end in enumerate(ends)]
    assert len(Exported(papers).of_type("Editorship")) == len(ends)


def test_a_volumes_own_record_takes_the_aliases_of_its_parts():
    part = paper("a", "2019 Conference on Moss (COM)")
    whole = crossref("w", year=2019, type="proceedings", title=["3rd Conference on Moss - COM '19"])
    graph = Exported([part, whole])
    assert values(graph, "publishedAsPartOf", "a") == [work("w")]
    assert graph[work("w")]["owl:sameAs"][-1:] == Exported([part]).of_type("Editorship")


MOSS_05 = paper("a", "Proceedings of the 2nd Conference on Moss - MOSS '05", 2005, ISBN=[isbn(1)])


@pytest.mark.parametrize(
    ("title", "year", "volumes"),
    [
        ("Proceedings of the 4th Symposium on Lichen - LICHEN '08", 2008, 2),
        ("Proceedings of the 3rd Conference on Moss - MOSS '06", 2006, 2),
        ("Conference on Moss", 2006, 1),
        ("Mosses of 2005", 2005, 1),
    ],
)
def test_an_isbn_joins_volumes_unless_titles_and_years_differ(title, year, volumes):
    graph = Exported([MOSS_05, paper("b", title, year, ISBN=[isbn(1)])])
    assert len(set(values(graph, "listedOnTocPage", "ab"))) == volumes
    assert graph.of_type("Editorship")[0] == f"{BASE}rec/conf/isbn/{isbn(1)}"
    assert ("share the ISBN but not" in str(graph.report.to_json())) == (volumes == 2)


@pytest.mark.parametrize(
    "fields",
    [
        {"DOI": "10.1101/2021.01.01.999001", "publisher": "Cold Spring Harbor Laboratory"},
        {"publisher": "Cold Spring Harbor Laboratory"},
    ],
)
def test_a_preprints_venue_is_its_server(fields):
    graph = Exported([{"id": "a", "type": "manuscript", "title": "Moss", "issued": {}} | fields])
    assert graph[graph.of_type("Informal")[0]]["dblp:publishedIn"] == ["bioRxiv"]
    assert graph.of_type("Stream") == [f"{STREAMS}repo/biorxiv"]


NAMESAKES = [
    paper("a", "Conference on Wall Analysis (WAM)", 2020),
    paper("b", "Workshop on Agile Methods (WAM)"),
]


def test_the_answer_to_a_doubt_ends_it(tmp_path):
    [pair] = doubts(Exported(NAMESAKES))
    for answer, expected in (("same", 1), ("different", 2)):
        graph = corrected(NAMESAKES, f"- {{{answer}: {pair}, kind: venues}}", tmp_path)
        assert len(graph.of_type("Stream")) == expected
        assert not doubts(graph)
        assert "matches nothing" not in str(graph.report.to_json())


@pytest.mark.parametrize(
    ("records", "entry", "kind", "expected"),
    [
        (
            [article("a", "Moss", 1), article("b", "Ferns", 2)],
            f"same: [{issn(1)}, {issn(2)}]",
            "Stream",
            1,
        ),
        (
            [article("a", "Moss", 1), article("b", "Moss", 1, 2), article("c", "Moss B", 2)],
            f"different: [{issn(1)}, {issn(2)}]",
            "Stream",
            2,
        ),
        (
            [article("a", "Moss", 1), article("b", "Moss")],
            f"different: ['{STREAMS}journals/{issn(1)}', '{STREAMS}journals/moss']",
            "Stream",
            2,
        ),
        (
            [
                paper("a", "Conference on Wall Moss (WAM)"),
                paper("b", "Wall Masonry Workshop (WAM)"),
            ],
            "different: [Conference on Wall Moss, Wall Masonry Workshop], kind: venues",
            "Stream",
            2,
        ),
        (
            [MOSS_05, paper("b", "Ferns", ISBN=[isbn(2)])],
            f"same: ['{isbn(1)}', '{BASE}rec/conf/isbn/{isbn(2)}']",
            "Editorship",
            1,
        ),
        (
            [MOSS_05, paper("b", "Ferns", 2005, ISBN=[isbn(1)])],
            f"different: ['{isbn(1)}', '{BASE}rec/conf/2005/ferns']",
            "Editorship",
            2,
        ),
    ],
)
def test_corrections_join_and_part_venues(records, entry, kind, expected, tmp_path):
    assert len(Exported(records).of_type(kind)) == 3 - expected
    assert len(corrected(records, f"- {{{entry}}}", tmp_path).of_type(kind)) == expected


def test_a_correction_names_one_stream_and_not_its_namesake(tmp_path):
    entries = f"- {{venue: '{STREAMS}conf/wam', set: {{name: Walls}}}}\n"
    graph = corrected(NAMESAKES, entries + "- {venue: Nowhere, set: {name: N}}", tmp_path)
    assert values(graph, "publishedIn", "ab") == ["Walls", "WAM"]
    assert graph[f"{STREAMS}conf/wam"]["rdfs:label"] == ["Walls"]
    assert ["Nowhere" in each for each in graph.report.messages if "matches" in each] == [True]


def test_explain_tells_what_was_joined_and_what_was_kept_apart():
    records = [*NAMESAKES, article("c", "Moss Research", 1), article("d", "Moss Res.")]
    assert "share the acronym but not the subject" in explain("10.5555/b", records, Options())[0]
    assert "are one venue, by their short name" in explain("10.5555/d", records, Options())[0]


DBLP = """
@prefix dblp: <https://dblp.org/rdf/schema#> .
<https://dblp.org/rec/{0}/{1}> a dblp:Publication, dblp:{2} ; dblp:title "Paper {1}." ;
    dblp:doi <https://doi.org/10.5555/{1}> ;
    dblp:publishedInStream <https://dblp.org/streams/{0}> {3} .
"""


def test_kept_iris_get_dblps_as_the_same(tmp_path):
    volume = "https://dblp.org/rec/conf/moss/2005"
    stated = DBLP.format("conf/moss", "A", "Inproceedings", f"; dblp:publishedAsPartOf <{volume}>")
    (tmp_path / "dblp.ttl").write_text(stated)
    plain = Exported([MOSS_05])
    graph = Exported([MOSS_05], link_dblp=tmp_path / "dblp.ttl", keep_iris=True)
    for key, theirs in (("InStream", "https://dblp.org/streams/conf/moss"), ("AsPartOf", volume)):
        [ours] = values(graph, f"published{key}", "a")
        assert [ours] == values(plain, f"published{key}", "a")
        assert graph[ours]["owl:sameAs"] == [theirs]
    assert not [subject for subject in graph if "dblp.org" in subject]


def test_an_undescribed_stream_of_dblp_has_one_class_whatever_our_works_say(tmp_path):
    stated = [DBLP.format("journals/moss", each, "Informal", "") for each in "AB"]
    (tmp_path / "dblp.ttl").write_text("".join(stated))
    posted = crossref("a", type="posted-content", institution=[{"name": "MossRxiv"}])
    for records in ([posted], [posted, article("b", "Moss", 1), article("c", "Moss", 1)]):
        graph = Exported(records, link_dblp=tmp_path / "dblp.ttl")
        assert graph.of_type("Journal") == ["https://dblp.org/streams/journals/moss"]
        assert graph.of_type("Repository") == []
