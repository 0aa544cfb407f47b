"""The site in real Chromium: on the invented library, and on a graph that has been matched."""

import csv
import io
import json
import re
import shutil
from contextlib import contextmanager

import pytest
import rdflib
from playwright.sync_api import expect, sync_playwright

from tests.invented import issn, orcid
from tests.serving.curated import INFERRED, LU_LUS, ROR
from tests.serving.running import serving
from tests.serving.society import AT_SOCIETY, COLLEGE, PAPERS, SOCIETY
from tests.store.library import ADA, BASE, NOTES, SCRIPT

HEDGES = "/rec/doi/10.5555/hedges"
PHONE = {"width": 340, "height": 640}
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on the PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@contextmanager
def _tab(browser, server):
    """A tab that must ask nothing of another host, and meet no script or policy error."""
    problems = []
    with browser.new_context(base_url=server.url) as context:
        tab = context.new_page()
        tab.on("request", lambda r: r.url.startswith(server.url) or problems.append(r.url))
        tab.on("pageerror", lambda error: problems.append(error))
        tab.on("console", lambda m: "Content Security" in m.text and problems.append(m.text))
        yield tab
    assert not problems


@pytest.fixture
def page(browser, server):
    with _tab(browser, server) as tab:
        yield tab


@pytest.fixture
def curated_page(browser, curated):
    with _tab(browser, curated) as tab:
        yield tab


def heading(page):
    return page.get_by_role("heading", level=1)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def saved(control):
    """The name and the text of the file that a click gives."""
    with control.page.expect_download() as download:
        control.click()
    return download.value.suggested_filename, download.value.path().read_text("utf-8-sig")


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def submit(control):
    with control.page.expect_navigation():
        control.click()


def search(page, text):
    page.get_by_role("searchbox").fill(text)
    submit(button(page, "Search"))


def embedded(page):
    return json.loads(page.locator("script[type='application/ld+json']").text_content())


def test_search_open_a_paper_and_follow_an_author(page):
    page.goto("/")
    page.keyboard.press("/")
    page.keyboard.type("leaves sca")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Leaves at Scale.").click()
    authors = page.get_by_role("list", name="Authors").get_by_role("link")
    expect(authors).to_have_text(["Łukasz Prøve", "Bo Sample", "Ada Example"])
    authors.last.press("Enter")
    expect(heading(page)).to_have_text("Ada Example")
    page.get_by_role("link", name="Next").first.click()
    expect(page.get_by_role("link", name="Roots of Database Gardens.")).to_be_visible()


def test_one_run_button_takes_the_parameter_just_typed_and_runs_again(page):
    page.goto("/query")
    page.get_by_role("link", name="What has a person published?").click()
    expect(page.locator("main form")).to_have_count(1)
    expect(page.locator("main button")).to_have_text(["Run"])
    submit(button(page, "Run"))
    expect(page.get_by_role("alert")).to_contain_text("fill in person")
    for name, count in (
        ("Łukasz Prøve", 2),
        ("Ada Example", NOTES + 3),
        ("Ada Example", NOTES + 3),
    ):
        page.get_by_label("Person").fill(name)
        page.evaluate("document.querySelector('#answer').replaceChildren()")
        submit(button(page, "Run"))
        expect(page.locator("tbody tr")).to_have_count(count)
    name, text = saved(button(page, "CSV"))
    assert (name, len(rows_of(text))) == ("papers-of.csv", NOTES + 3)
    name, text = saved(button(page, "BibTeX"))
    assert (name, text.count("\n@") + 1) == ("papers-of.bib", NOTES + 3)
    link(page, "Roots of Database Gardens.").click()
    expect(heading(page)).to_have_text("Roots of Database Gardens.")


def test_an_error_keeps_the_editor_in_view_and_names_no_flag(page):
    page.set_viewport_size(PHONE)
    page.goto("/query")
    editor = page.get_by_label("SPARQL query")
    editor.fill("SELECT ?name {\n?p dblp:creatorName }")
    editor.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("query:2:21: syntax error")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(editor).to_be_in_viewport()
    expect(page.locator(".lines")).to_have_text("1 2")
    editor.fill("ASK {\nSERVICE <urn:example:none> {}\n}")
    expect(page.locator(".lines")).to_have_text("1 2 3")
    submit(button(page, "Run"))
    expect(page.get_by_role("alert")).to_contain_text("SERVICE")
    expect(page.get_by_role("alert")).not_to_contain_text("--")


def test_paging_and_downloading_keep_edits_and_a_long_query_says_so(page):
    names = "SELECT ?name { ?p dblp:creatorName ?name }"
    page.goto(f"/query?query={names}")
    editor, notice = page.get_by_label("SPARQL query"), page.get_by_text("too long to share")
    expect(notice).to_have_count(0)
    editor.fill(f"{names} LIMIT 7")
    assert len(rows_of(saved(button(page, "CSV"))[1])) == 7
    editor.fill(long := f"{names} LIMIT 150 {'#' * 25_000}")
    submit(button(page, "Next →"))
    expect(page.get_by_role("heading", name="Rows 1 to 100, and more follow")).to_be_visible()
    submit(button(page, "Next →"))
    expect(page.get_by_role("heading", name="Rows 101 to 150")).to_be_visible()
    expect(editor).to_have_value(long)
    expect(notice).to_be_visible()


def test_an_empty_answer_gives_its_reason(page):
    page.goto("/query?query=SELECT * { ?work dblp:titel ?title }")
    expect(page.locator("#answer .notice")).to_contain_text('did you mean "dblp:title"?')
    page.goto('/query?query=SELECT (COUNT(*) AS ?n) { ?work dblp:doi "10.5555/roots" }')
    expect(page.locator("#answer .notice")).to_contain_text("<https://doi.org/10.5555/ROOTS>?")
    page.goto("/query?name=papers-of&person=ada example")
    expect(page.locator("tbody tr")).to_have_count(NOTES + 3)
    expect(page.locator("#answer .notice")).to_contain_text("Ada Example")


@pytest.mark.parametrize("size", [PHONE, {"width": 1280, "height": 720}], ids=["phone", "desktop"])
def test_an_answer_opens_at_its_notes_and_its_first_row(page, size):
    page.set_viewport_size(size)
    page.goto("/query?name=papers-of&person=ada example")
    expect(page.locator("#answer .notice")).to_be_in_viewport(ratio=1)
    expect(page.locator("tbody td").first).to_be_in_viewport(ratio=1)
    page.keyboard.press("Tab")
    expect(button(page, "CSV")).to_be_focused()


def test_a_parameter_is_a_pages_address_or_an_iri_as_it_is_shown(curated):
    def answer(name, **values):
        return curated.client.get("/query", params={"name": name, "format": "csv", **values}).text

    host = curated.url.partition("//")[2]
    for person in (
        f"{curated.url}{INFERRED}/?year=2020#papers",
        host + INFERRED,
        INFERRED,
        INFERRED[1:],
        f"<{INFERRED[1:]}>",
        "pid/openalex/A9",
    ):
        assert "Lu Lu" in answer("coauthors", person=person), person
    assert "Lu Lu" not in answer("coauthors", person=f"https://elsewhere.example{INFERRED}")
    assert "Perth" in answer("papers-at", organisation=f"{curated.url}/describe?iri={ROR}")
    assert "=1+1" in answer("citing", work=HEDGES[1:])


def test_an_edited_query_loses_its_heading(page):
    page.goto("/query?name=papers-per-year")
    submit(button(page, "Run"))
    expect(heading(page)).to_have_text("How many publications appeared each year?")
    page.get_by_label("SPARQL query").fill("SELECT ?title { ?p dblp:title ?title }")
    submit(button(page, "Run"))
    expect(heading(page)).to_have_text("Query the graph")
    assert saved(button(page, "CSV"))[0] == "answer.csv"


def test_a_csv_download_keeps_a_formula_as_text_and_the_protocol_does_not(curated_page, curated):
    query = "SELECT ?t (-1 AS ?n) { <rec/doi/10.5555/formula> dblp:title ?t }"
    curated_page.goto(f"/query?query={query}")
    assert rows_of(saved(button(curated_page, "CSV"))[1]) == [{"t": "'=1+1 Hedges.", "n": "-1"}]
    assert curated.ask(query).text == "t,n\r\n=1+1 Hedges.,-1\r\n"


def test_search_puts_an_exact_name_first_and_knows_short_names(curated_page):
    page = curated_page
    page.goto("/search?q=Lu Lu")
    expect(page.locator("#people .count")).to_have_text(str(LU_LUS + 1))
    expect(page.locator(".cards li").first).to_have_text("Lu Lu Name only 1 publication")
    search(page, "KDD")
    expect(page.locator(".cards li")).to_have_text([re.compile(r"Conference\s+10 publications")])
    expect(page.locator(".entries .title")).to_have_text([re.compile("Paper kelp")] * 10)
    search(page, "Ida Thorn")
    expect(page.locator("main section h2").first).to_contain_text("People")
    search(page, "Hedges of Perth")
    expect(page.locator("main section h2").first).to_contain_text("Publications")
    search(page, "aoh")
    expect(page.locator(".cards li")).to_contain_text("Annals of Hedging")
    search(page, "thorn 2021 perth")
    expect(page.locator(".entries .title")).to_have_text(["Hedges of Perth."])


def test_search_follows_what_is_pasted(curated_page, curated):
    page = curated_page
    page.goto("/")
    for text, title in (
        ("10.5555/HEDGES.", "Hedges of Perth."),
        ("05abcde12", "Thistle University"),
        ("arXiv:2101.00001v2", "Hedges of Perth."),
        ("https://arxiv.org/pdf/2101.00001.pdf", "Hedges of Perth."),
        (curated.url + INFERRED, "Grace Hedge"),
        (ROR, "Thistle University"),
        (f"{BASE}rec/openalex/W9", "Hedges of Perth."),
        (f"{curated.url}/describe?iri={ROR}", "Thistle University"),
    ):
        search(page, text)
        expect(heading(page)).to_have_text(title)


def test_an_institution_comes_before_its_funder_and_counts_as_its_card_does(curated_page):
    page = curated_page
    page.goto("/search?q=thistle university")
    expect(page.locator(".cards .meta")).to_have_text(
        ["Institution 1 publication", "Funder 1 funded publication"]
    )
    link(page, "Thistle University").first.click()
    expect(page.locator("header .meta").first).to_contain_text("Institution 1 publication")
    expect(page.get_by_text("Perth, Scotland")).to_be_visible()
    expect(page.locator("#funded")).to_have_text("Funded publications 1")
    page.goto(HEDGES)
    link(page, "Moor College").click()
    expect(page.locator(".entries .title")).to_have_text(["Hedges of Perth."])


def test_a_preprint_is_shown_under_its_published_version_and_counted_once(curated_page):
    page = curated_page
    page.goto("/")
    expect(page.locator(".totals")).to_contain_text("12 publications")
    search(page, "early hedging")
    expect(page.locator(".entries .title")).to_have_text(["Hedges of Perth."])
    link(page, "Ida Thorn").click()
    expect(page.locator("#papers")).to_have_text("Publications 1")
    expect(page.locator(".entries .version")).to_contain_text("Preprint: Early Hedging.")
    link(page, "Early Hedging.").click()
    page.locator(".version").get_by_role("link", name="Hedges of Perth.").click()
    expect(page.locator("#citing")).to_have_text("Cited by 1")
    expect(link(page, "At least 3 references")).to_be_visible()


def test_a_person_has_evidence_namesakes_and_a_linked_affiliation(curated_page):
    page = curated_page
    page.goto("/pid/openalex/A9")
    expect(page).to_have_url(re.compile(f"{INFERRED}$"))
    expect(page.locator("#evidence")).to_contain_text("2 signatures that share a co-author")
    page.locator("aside .cards").get_by_role("link", name="Grace Hedge").click()
    expect(page.locator("#evidence")).to_contain_text("only this name")
    page.locator("aside").get_by_role("link", name="Ida Thorn").click()
    expect(page.locator("aside .ranking")).to_have_text("Grace Hedge name only1")
    page.locator("header .lead").get_by_role("link").click()
    expect(heading(page)).to_have_text("Thistle University")


def test_downloads_have_names_and_hold_the_whole_list(page):
    page.goto(ADA.removeprefix(BASE))
    name, text = saved(link(page, "RIS"))
    assert (name, text.count("TY  - ")) == ("ada-example.ris", NOTES + 3)
    name, text = saved(link(page, "Turtle"))
    titles = rdflib.Graph().parse(data=text).query("SELECT ?title { ?work dblp:title ?title }")
    assert (name, len(titles)) == ("ada-example.ttl", NOTES + 3)
    page.goto("/rec/doi/10.5555/roots")
    name, text = saved(link(page, "BibTeX").first)
    assert (name, text.count("@")) == ("roots-of-database-gardens.bib", 1)
    name, text = saved(link(page, "CSL-JSON").last)
    assert name == "roots-of-database-gardens-citing.csl.json"
    assert [each["DOI"].lower() for each in json.loads(text)] == ["10.5555/leaves", "10.5555/stems"]
    for path, count in (("/browse?year=2019", 2), ("/search?q=note", NOTES)):
        page.goto(path)
        assert len(rows_of(saved(link(page, "CSV"))[1])) == count


def test_a_cut_author_list_says_so_below_the_doi_and_the_downloads(page):
    page.set_viewport_size(PHONE)
    page.goto("/rec/doi/10.5555/crowd")
    expect(page.get_by_text("These are authors 1 to 200 of 250.")).to_be_visible()
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    for name in ("10.5555/CROWD", "BibTeX"):
        page.keyboard.press("Tab")
        expect(link(page, name).first).to_be_focused()
        expect(link(page, name).first).to_be_in_viewport()
    assert page.evaluate("scrollY") < PHONE["height"] / 2


@pytest.mark.parametrize("size", [{"width": 1280, "height": 800}, PHONE], ids=["desktop", "phone"])
def test_from_the_home_page_to_an_institutions_articles_of_one_year(browser, society, size):
    def downloaded():
        name, text = saved(link(page, "CSV"))
        return name, {row["doi"].lower() for row in rows_of(text)}

    wanted = [p for p in PAPERS if (p.year, p.kind) == (2021, "Article") and p.at != COLLEGE]
    with _tab(browser, society) as page:
        page.set_viewport_size(size)
        page.goto("/")
        expect(link(page, "Fern Society").first).to_be_in_viewport()
        submit(link(page, "Fern Society").first)
        page.get_by_label("Type").select_option(label="Journal article (24)")
        submit(button(page, "Show"))
        submit(page.locator(".chart a", has_text="2021: 6 publications"))
        expect(page.locator(".entries .title")).to_have_count(len(wanted))
        expect(link(page, "CSV")).to_be_in_viewport()
        assert downloaded() == ("fern-society-2021-journal-article.csv", {p.doi for p in wanted})

        page.get_by_label("Without its units").check()
        page.get_by_label("Genre").select_option("none")
        page.get_by_label("Up to").select_option("2023")
        submit(button(page, "Show"))
        own = [p for p in PAPERS if (p.kind, p.genre, p.at) == ("Article", "none", SOCIETY)]
        assert downloaded()[1] == {paper.doi for paper in own if paper.year >= 2021}
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


def test_the_pager_the_venue_and_the_orcid_id_are_near_the_top(browser, society):
    with _tab(browser, society) as page:
        page.set_viewport_size(PHONE)
        for path, name, most_keys in (
            (f"/pid/orcid/{orcid(1)}", orcid(1), 3),
            (f"/pid/orcid/{orcid(1)}", "Next →", 5),
            ("/browse", "Next →", 1),
            (f"/db/journals/{issn(1)}/7", "Fern Letters", 1),
            ("/rec/doi/10.5555/p0", "Fern Lett.", 1),
            (AT_SOCIETY, "with 2 units", 1),
        ):
            page.goto(path)
            target = link(page, name).first
            assert target.bounding_box()["y"] < PHONE["height"], path
            page.keyboard.press("Tab")
            page.keyboard.press("Enter")
            for _ in range(most_keys):
                if not target.evaluate("link => link == document.activeElement"):
                    page.keyboard.press("Tab")
            expect(target).to_be_focused()


@pytest.mark.parametrize("size", [{"width": 1280, "height": 800}, PHONE], ids=["desktop", "phone"])
def test_from_the_home_page_to_what_was_added_and_a_persons_feed(browser, dated, size):
    def feed_title():
        address = link(page, "Atom feed").evaluate("link => link.href")
        assert page.locator("link[type='application/atom+xml']").evaluate("l => l.href") == address
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        return re.search("<title>(.*)</title>", dated.client.get(address).text)[1]

    newest = ["Leaves at Scale.", "Roots of Database Gardens.", "A Census of Weeds."]
    with _tab(browser, dated) as page:
        page.set_viewport_size(size)
        page.goto("/biblift/")
        expect(page.locator(".recent .title")).to_have_text(newest)
        assert feed_title() == "Recently added"
        submit(link(page, "All additions"))
        expect(page.locator("main h2")).to_have_text(["2 January 2027", "30 November 2026"])
        expect(page.locator("main section").first.locator(".title")).to_have_text([*newest, SCRIPT])
        assert len(rows_of(saved(link(page, "CSV"))[1])) == NOTES + 4
        submit(link(page, "Next →").first)
        expect(page.locator("main h2")).to_have_text(["30 November 2026"])
        expect(page.locator(".title")).to_have_count(NOTES + 4 - 50)
        assert feed_title() == "Recently added"
        submit(link(page, "Ada Example").first)
        expect(link(page, "Atom feed")).to_be_in_viewport()
        assert feed_title() == "Ada Example: recently added"


def test_many_values_of_a_fact_are_folded_and_none_is_lost(browser, tmp_path):
    names = [f"Name {n}" for n in range(9)]
    (tmp_path / "names.ttl").write_text(
        f"PREFIX dblp: <https://dblp.org/rdf/schema#> <{ROR}> a dblp:Institution ;"
        f" dblp:institutionName {', '.join(map(repr, names))} ."
    )
    with serving(tmp_path / "names.ttl") as server, _tab(browser, server) as page:
        page.goto(f"/describe?iri={ROR}")
        facts = page.locator(".facts")
        assert re.findall(r"Name \d", facts.inner_text()) == names[:5]
        facts.get_by_text("and 4 more").click()
        assert re.findall(r"Name \d", facts.inner_text()) == names


def test_a_long_list_is_sorted_and_has_a_first_and_a_last_page(page):
    page.goto("/browse?type=dblp:Creator")
    expect(page.locator(".cards strong").first).to_have_text("Ada Example")
    link(page, "Last").first.click()
    expect(page.get_by_text("Page 6 of 6").first).to_be_visible()
    link(page, "First").last.click()
    expect(page.get_by_text("Page 1 of 6").first).to_be_visible()


def test_the_dataset_and_a_work_describe_themselves(curated_page):
    page = curated_page
    page.goto("/")
    expect(heading(page)).to_have_text("Hedgerow Papers")
    expect(page.locator("main")).to_contain_text("All about hedges.")
    expect(page.get_by_role("contentinfo")).to_contain_text("Published by Thistle Library")
    expect(link(page, "Licence")).to_have_attribute("href", "https://example.org/licence")
    assert embedded(page)["publisher"] == {"@type": "Organization", "name": "Thistle Library"}
    page.goto(HEDGES)
    expect(page).to_have_title("Hedges of Perth. · Hedgerow Papers")
    tags = page.locator("meta[name^=citation_]").evaluate_all(
        "tags => tags.map(tag => `${tag.name.slice(9)}: ${tag.content}`)"
    )
    assert tags[:5] == [
        *("title: Hedges of Perth", "author: Ida Thorn", "author: Grace Hedge"),
        *("publication_date: 2021", "journal_title: Annals of Hedging"),
    ]
    assert [each["name"] for each in embedded(page)["author"]] == ["Ida Thorn", "Grace Hedge"]


def test_markup_in_the_data_stays_text(page):
    for path in (
        "/search?q=script",
        "/rec/test/script",
        "/pid/test/script",
        "/query?query=SELECT * { <rec/test/script> ?p ?o }",
        f"/query?query=</textarea>{SCRIPT.replace('&', '%26')}",
        f"/search?q={SCRIPT.replace('&', '%26')}",
    ):
        page.goto(path)
        expect(page.locator("main")).to_contain_text(SCRIPT[:40])
        assert page.locator("body script, main img, a[href^=javascript]").count() == 0
        assert page.title().endswith("biblift")


def test_no_page_is_wider_than_a_phone(page):
    page.set_viewport_size(PHONE)
    for path in (
        "/",
        "/rec/doi/10.5555/leaves",
        ADA.removeprefix(BASE),
        "/streams/journals/0000-0019",
        "/search?q=ex",
        "/query?name=not-in-dblp",
    ):
        assert page.goto(path).ok
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, path


def test_the_first_key_skips_to_the_content_and_dark_is_dark(page):
    page.emulate_media(color_scheme="dark")
    page.goto("/search?q=roots")
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    expect(link(page, "BibTeX")).to_be_focused()
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 25, 27)")
