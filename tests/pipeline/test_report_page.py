"""The curator's report, in a real browser."""

import biblift
from tests.invented import Exported, author, authorship, crossref, openalex, work
from tests.serving.test_browser import browser, pytestmark  # noqa: F401

MARKUP = '<script>document.title="run"</script> <thing>'


def test_the_page_needs_nothing_else_and_shows_findings_as_text(browser, tmp_path):  # noqa: F811
    records = [crossref("a"), openalex(1, "a", title=MARKUP), crossref("b", title=[])]
    records += [crossref(f"n{year}", year=year) for year in (1890, 2001, 2002)]
    options = biblift.Options(report=tmp_path / "report.html")
    biblift.export(records, tmp_path / "graph.ttl", options=options)
    page, requests = browser.new_page(viewport={"width": 360, "height": 700}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())

    assert page.locator(".counts dd").all_inner_texts()[:5] == ["6", "4", "1", "0", "1"]
    assert page.get_by_title("≤1981: 1").count() == 1
    for summary in page.locator("summary").all():
        summary.click()
    used, lost = page.inner_text(".outcome").splitlines()
    assert used == "used: Paper a (crossref, <records>:1)"
    assert lost.startswith("lost: ")
    assert lost.endswith("<thing> (openalex, <records>:2)")
    assert page.get_by_role("link", name="10.5555/b").get_attribute("href").endswith("/10.5555/B")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert (page.title(), len(requests)) == ("biblift report", 1)


def test_answers_to_doubtful_pairs_are_saved_and_hold(browser, tmp_path):  # noqa: F811
    def paper(suffix, title, *names, **fields):
        return crossref(suffix, *map(author, names), title=[title], **fields)

    knots = 'Untying "knots": a #1 survey <thing>'
    records = [
        paper("a", knots, "Ilka O'Tarnow"),
        openalex(1, None, authorship("Remi Orval"), title="Mosses of the northern walls"),
        paper("b", "Mosses of the northern walls", "Remi Orval"),
        paper("c", "Tying ropes", "Ilka O'Tarnow"),
    ]
    # Nothing is sure enough, so every candidate pair is put to the reviewer.
    doubtful = tmp_path / "doubtful.yml"
    doubtful.write_text("match: {works: {same: 999}, people: {same: 999, doubt: -999}}")
    options = {"match": "works,people", "mappings": [doubtful], "report": tmp_path / "report.html"}
    assert Exported(records, **options).report.exported == 4

    page = browser.new_page()
    page.goto((tmp_path / "report.html").as_uri())
    save = page.get_by_role("button", name="Save the answers")
    assert save.is_disabled()
    page.locator("[data-kind=works]").get_by_label("Same").click()
    tarnow = page.locator("[data-kind=people]", has_text="O'Tarnow")
    tarnow.focus()
    page.keyboard.press("s")
    with page.expect_download() as download:
        save.press("Enter")
    download.value.save_as(same := tmp_path / "answers.yml")
    graph = Exported(records, corrections=same, **options)
    assert (graph.report.exported, graph.report.messages) == (3, [])
    assert graph.signed(work("a")) == graph.signed(work("c"))
    assert graph.signed(work("a"))[0] in graph.of_type("Person")

    page.locator("[data-kind=works]").focus()
    page.keyboard.press("d")
    tarnow.get_by_label("Different").click()
    with page.expect_download() as download:
        save.click()
    download.value.save_as(different := tmp_path / "answers-2.yml")
    doubtful.write_text("match: {people: {same: -999}}")
    assert Exported(records, **options).report.exported == 3
    graph = Exported(records, corrections=[different], **options)
    assert graph.report.exported == 4
    assert graph.signed(work("a")) != graph.signed(work("c"))
