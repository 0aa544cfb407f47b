"""`biblift review` in real Chromium."""

import json

import pytest
from playwright.sync_api import expect

from biblift.reading.yaml_file import load_yaml
from tests.invented import work
from tests.pipeline.test_report_page import page  # noqa: F401
from tests.reviewing.running import TOPICS, folder, review, reviewing  # noqa: F401
from tests.servers import Answer, scripted_server
from tests.serving.test_browser import PHONE, browser, pytestmark  # noqa: F401
from tests.support import run

SAVED = "Saved; rebuild to see its effect"


def card(tab, topic):
    return tab.locator(".card", has_text=f"{topic} on")


def press(tab, topic, button, state=SAVED):
    tab.locator("#review").get_by_label("Filter").fill(topic)
    card(tab, topic).get_by_role("button", name=button, exact=True).click()
    expect(card(tab, topic).locator(".row span")).to_have_text(state)


def saved(folder):  # noqa: F811
    """The topic of each answer in the file, with its verdict."""
    entries = load_yaml(folder / "answers.yml")["corrections"] or []
    return {entry["why"].split()[0]: next(iter(entry)) for entry in entries}


def rebuild(tab):
    with tab.expect_navigation(timeout=90_000):
        tab.get_by_role("button", name="Rebuild").dispatch_event("click")


def published(folder):  # noqa: F811
    files = (path for path in folder.rglob("*") if path.is_file() and ".biblift" not in path.parts)
    return {path: path.read_bytes() for path in files if path.name != "answers.yml"}


def test_answers_are_saved_at_once_previewed_on_request_and_published_by_update(page, folder):  # noqa: F811
    assert run("update", cwd=folder).returncode == 0
    before = published(folder)
    with reviewing(folder) as running:
        page.goto(running.url)
        assert page.inner_text("#result") == "Preview: no changes"
        press(page, "Hornwort", "Same")
        assert saved(folder) == {"Hornwort": "same"}
        press(page, "Sundew", "Same")
        press(page, "Sundew", "Different")
        press(page, "Bogmoss", "Same")
        page.reload()
        assert card(page, "Bogmoss").locator("[aria-pressed=true]").inner_text() == "Same"
        press(page, "Bogmoss", "Take back", "")
        assert saved(folder) == {"Hornwort": "same", "Sundew": "different"}

        page.locator("#review").get_by_label("Filter").fill("")
        rebuild(page)
        expect(page.get_by_role("button", name=f"Works ({len(TOPICS) - 2})")).to_be_visible()
        assert "1 work joined" in page.inner_text("#result")
        page.locator("#changes").get_by_role("button", name="Joined (1)").click()
        assert 'Hornwort on "northern" walls: survey #1 of <old>' in page.inner_text(".change")
        assert "only biblift update publishes" in page.inner_text("#changes")
    assert published(folder) == before

    assert run("update", cwd=folder).returncode == 0
    changes = json.loads(run("changes", "--format", "json", cwd=folder).stdout)
    assert [each["publication"] for each in changes["joined"]] == [work("hornwort").strip("<>")]

    with reviewing(folder) as running:
        page.goto(running.url)
        page.get_by_role("button", name="All (2)").click()
        press(page, "Hornwort", "Take back", "Taken back; rebuild to see the effect")
        assert saved(folder) == {"Sundew": "different"}
        rebuild(page)
        assert "1 work split" in page.inner_text("#result")


@pytest.mark.parametrize("window", [{"width": 1100, "height": 700}, PHONE])
def test_quick_keys_are_all_saved_and_a_rebuild_keeps_the_place(page, folder, review, window):  # noqa: F811
    page.set_viewport_size(window)
    page.goto(review.url)
    page.keyboard.type("jj" + "d" * 26)
    place = page.locator(".current").get_attribute("aria-label")
    rebuild(page)
    assert list(saved(folder).values()) == ["different"] * 26
    expect(page.locator(".card:focus")).to_have_attribute("aria-label", place)
    expect(page.locator(".current h3").first).to_be_in_viewport()
    assert page.locator(".card").count() == len(TOPICS) - 26
    assert page.evaluate("document.documentElement.scrollWidth") <= window["width"]


def test_tabs_follow_the_file_and_failures_show_until_they_are_mended(page, folder):  # noqa: F811
    answers, trouble = folder / "answers.yml", page.locator("#trouble")
    with reviewing(folder) as running:
        other = page.context.new_page()
        for tab in (other, page):
            tab.goto(running.url)
        press(page, "Hornwort", "Same")
        expect(other.locator("#answered")).to_have_text("1 answer; 1 to preview")
        other.close()

        by_hand = answers.read_text() + "  # From a letter\n  - {same: [A, B], why: Letter}\n"
        answers.write_text(f"{by_hand}<<<<<<< HEAD\n")
        press(page, "Sundew", "Different", "Not saved")
        expect(trouble).to_contain_text("1 answer not saved")
        expect(trouble).to_contain_text("is not valid YAML")
        answers.write_text(by_hand)
        page.get_by_role("button", name="Try again").click()
        expect(trouble).to_be_hidden()
        assert answers.read_text().startswith(by_hand)
        assert saved(folder) == {"Hornwort": "same", "Letter": "same", "Sundew": "different"}

        (folder / "strict.yml").rename(folder / "away.yml")
        page.get_by_role("button", name="Rebuild").click()
        expect(trouble).to_contain_text("The rebuild failed: ")
        expect(trouble).to_contain_text("strict.yml")
        (folder / "away.yml").rename(folder / "strict.yml")
        rebuild(page)
        expect(trouble).to_be_hidden()
    press(page, "Bogmoss", "Same", "Not saved")
    expect(trouble).to_contain_text("biblift review does not answer")


def test_another_site_can_neither_answer_nor_read_nor_frame(browser, folder, review):  # noqa: F811
    answer = {"kind": "people", "names": ["A", "B"], "entry": "- {same: [A, B], kind: people}\n"}
    post = """([url, body, mode]) => fetch(url + "answer", {method: "POST", body, mode})
        .then((reply) => reply.status, () => "blocked")"""
    asked, statuses = [], []

    def site(request):
        asked.append(request.headers)
        html = f'<iframe src="{review.url}"></iframe>'
        return Answer(status=200, headers={"content-type": "text/html"}, body=html.encode())

    with scripted_server(site) as other, browser.new_page() as tab:
        tab.on("response", lambda r: r.url.endswith("/answer") and statuses.append(r.status))
        # The site even knows the token.
        for address in (other, other.replace("127.0.0.1", "localhost")):
            tab.goto(address)
            assert tab.frames[1].locator("#review").count() == 0
            assert tab.evaluate(post, [review.url, json.dumps(answer), "cors"]) == "blocked"
            tab.evaluate(post, [review.url, json.dumps(answer), "no-cors"])
        assert set(statuses) == {403}
        assert not (folder / "answers.yml").exists()

        policy = tab.goto(review.url).headers["content-security-policy"]
        assert policy == "frame-ancestors 'none'"
        assert tab.evaluate(post, [review.url, json.dumps(answer), "cors"]) == 200
        asked.clear()
        with tab.expect_navigation():
            tab.evaluate("url => location.assign(url)", other)
    assert "referer" not in asked[0]
