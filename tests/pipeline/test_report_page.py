"""The curator's report, in a real browser."""

import biblift
from tests.invented import crossref, openalex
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
    assert "<thing>" in page.inner_text("body")
    assert page.get_by_role("link", name="10.5555/b").get_attribute("href").endswith("/10.5555/B")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert (page.title(), len(requests)) == ("biblift report", 1)
