import csv
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.store.library import ADA, BASE, NOTES, SCRIPT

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


@pytest.fixture
def page(browser, server):
    """A tab that must ask nothing of another host, and meet no script or policy error."""
    problems = []
    with browser.new_context(base_url=server.url) as context:
        tab = context.new_page()
        tab.on("request", lambda r: r.url.startswith(server.url) or problems.append(r.url))
        tab.on("pageerror", lambda error: problems.append(error))
        tab.on("console", lambda m: "Content Security" in m.text and problems.append(m.text))
        yield tab
    assert not problems


def test_search_open_a_paper_and_follow_an_author(page):
    page.goto("/")
    page.keyboard.press("/")
    page.keyboard.type("leaves sca")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Leaves at Scale.").click()
    authors = page.get_by_role("list", name="Authors").get_by_role("link")
    expect(authors).to_have_text(["Łukasz Prøve", "Bo Sample", "Ada Example"])
    authors.last.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Ada Example")
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_role("link", name="Roots of Database Gardens.")).to_be_visible()


def test_a_bundled_query_with_linked_results_and_csv(page):
    page.goto("/query")
    page.get_by_role("link", name="What has a person published?").click()
    page.get_by_label("Person").fill("Ada Example")
    page.get_by_role("button", name="Ask").click()
    expect(page.locator("tbody tr")).to_have_count(NOTES + 3)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    with open(download.value.path(), encoding="utf-8", newline="") as saved:
        assert len(list(csv.DictReader(saved))) == NOTES + 3
    page.get_by_role("link", name="rec/doi/10.5555/roots").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Roots of Database Gardens.")


def test_a_typed_query_is_corrected_run_and_paged(page):
    page.goto("/query")
    editor = page.get_by_label("SPARQL query")
    editor.fill("SELECT ?name {\n?p dblp:creatorName }")
    editor.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("query:2:21: syntax error")
    too_long_for_an_address = "#" * 25_000
    editor.fill("SELECT ?name { ?p dblp:creatorName ?name }\n" + too_long_for_an_address)
    editor.press("Control+Enter")
    expect(page.get_by_role("heading", name="Rows 1 to 100, and more follow")).to_be_visible()
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("heading", name="Rows 101 to 200")).to_be_visible()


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
    page.set_viewport_size({"width": 340, "height": 640})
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
    expect(page.get_by_role("link", name="Roots of Database Gardens.")).to_be_focused()
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 25, 27)")
