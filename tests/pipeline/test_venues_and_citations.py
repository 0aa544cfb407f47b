from tests.invented import BASE, Exported, author, crossref, isbn, issn, openalex, work


def article(suffix, *numbers, **fields):
    named = {"container_title": ["Journal of Examples"], "volume": "3"} | fields
    return crossref(suffix, ISSN=[issn(number) for number in numbers], **named)


def paper(suffix, year, **fields):
    title = f"{year} International Conference on Examples (ICEX)"
    named = {"type": "proceedings-article", "container_title": [title]} | fields
    return crossref(suffix, year=year, **named)


def test_journals_join_by_any_shared_issn_along_a_chain():
    chain = [article(f"n{number}", number, number + 1) for number in range(1, 40)]
    graph = Exported([*chain, article("last", 40), article("apart", 99)])
    stream = f"{BASE}streams/journals/{issn(1)}"
    assert graph.of_type("Journal") == [stream, f"{BASE}streams/journals/{issn(99)}"]
    assert len(graph[stream]["dblp:issn"]) == 40
    assert graph[work("last")]["dblp:publishedInStream"] == [stream]
    assert graph[work("last")]["dblp:listedOnTocPage"] == [f"{BASE}db/journals/{issn(1)}/3"]


def test_a_conference_is_one_stream_across_years_and_volumes():
    papers = [paper("a", 2020), paper("b", 2021, ISBN=[isbn(1)]), paper("c", 2021, ISBN=[isbn(2)])]
    graph = Exported(papers)
    assert graph.of_type("Stream") == [f"{BASE}streams/conf/icex"]
    volumes = [graph[work(suffix)]["dblp:publishedAsPartOf"][0] for suffix in "abc"]
    assert sorted(volumes) == graph.of_type("Editorship")
    assert len(volumes) == 3


def test_a_volumes_title_may_have_its_ornaments_or_not():
    titles = ["Proceedings of the 3rd Workshop on Examples - WEX '21", "3rd Workshop on Examples"]
    graph = Exported([paper(f"n{n}", 2021, container_title=[t]) for n, t in enumerate(titles)])
    assert len(graph.of_type("Editorship")) == 1


def test_volumes_join_by_any_shared_isbn():
    graph = Exported([paper("a", 2021, ISBN=[isbn(1), isbn(2)]), paper("b", 2021, ISBN=[isbn(2)])])
    [volume] = graph.of_type("Editorship")
    assert graph[volume]["dblp:isbn"] == [f"urn:isbn:{isbn(1)}", f"urn:isbn:{isbn(2)}"]
    for key in ("dblp:listedOnTocPage", "dblp:publishedAsPartOf"):
        assert graph[work("a")][key] == graph[work("b")][key]


def test_a_volumes_own_record_is_what_its_papers_are_part_of():
    by_title, by_isbn = paper("a", 2021), paper("b", 2021, ISBN=[isbn(1)])
    own = crossref(
        "whole", year=2021, type="proceedings", title=by_title["container-title"], ISBN=[isbn(1)]
    )
    graph = Exported([by_title, by_isbn, own | {"editor": [author("Ed Itor")]}])
    assert graph.of_type("Editorship") == [work("whole")]
    assert graph[work("whole")]["dblp:editedBy"] == [f"{BASE}pid/name/Ed_Itor"]
    for suffix in "ab":
        node = graph[work(suffix)]
        assert node["dblp:publishedAsPartOf"] == [work("whole")]
        assert node["dblp:listedOnTocPage"] == graph[work("whole")]["dblp:listedOnTocPage"]


def test_a_series_is_stated_on_the_volume_and_not_on_its_parts():
    titles = ["Lecture Notes in Computer Science", "Advances in Examples"]
    graph = Exported([crossref("a", type="book-chapter", container_title=titles, ISSN=[issn(5)])])
    node = graph[work("a")]
    volume = graph[node["dblp:publishedAsPartOf"][0]]
    assert node["dblp:publishedInSeries"] == []
    assert volume["dblp:publishedInSeries"] == ["Lecture Notes in Computer Science"]
    assert graph.of_type("Series")[0] in volume["dblp:publishedInStream"]


def test_citations_resolve_by_doi_and_by_id_across_sources():
    cited = [f"https://openalex.org/W{number}" for number in (1, 3, 4, 99)]
    graph = Exported(
        [
            crossref("a"),
            openalex(1, "a"),
            openalex(2, "b", referenced_works=cited),
            crossref("b", reference=[{"DOI": "10.5555/A"}, {"DOI": "10.5555/gone"}]),
            openalex(3, None),
            openalex(4, "untitled", title=None),
        ]
    )
    assert sorted(graph[work("b")]["cito:cites"]) == [
        work("a"),
        f"{BASE}rec/openalex/W3",
        "https://openalex.org/W4",
        "https://openalex.org/W99",
    ]


def test_a_work_does_not_cite_itself_under_any_of_its_names():
    graph = Exported(
        [
            crossref("a", reference=[{"DOI": "10.5555/a"}]),
            openalex(1, "a", referenced_works=["https://openalex.org/W2"]),
            openalex(2, "a"),
        ]
    )
    assert graph[work("a")]["cito:cites"] == []
