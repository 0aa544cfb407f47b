"""The curator's report, in a real browser."""

import pytest
from playwright.sync_api import expect

import biblift
from biblift.pipeline.report_page import render
from biblift.reading.yaml_file import load_yaml
from tests.invented import crossref, openalex
from tests.serving.test_browser import (  # noqa: F401
    CHROMIUM,
    OFFLINE,
    PHONE,
    browser,
    pytestmark,
)

MARKUP = '<script>document.title="run"</script> <thing>'


@pytest.fixture
def page(browser):  # noqa: F811
    """A tab with a storage of its own, in which no script fails and no policy is broken."""
    problems = []
    with browser.new_context() as context:
        context.on("weberror", lambda error: problems.append(error.error))
        context.on("console", lambda m: "Content Security" in m.text and problems.append(m.text))
        yield context.new_page()
    assert not problems


def pair(left, right, **side):
    sides = [
        {"name": name, "lines": [name], "links": [], "papers": [], "paper_count": 0} | side
        for name in (left, right)
    ]
    evidence = {"any pair": -2.0, "co-authors": 3.0, "years apart": -0.8}
    verdict = {"ground": "similarity", "cause": "co-authors", "certainty": "likely", "reason": ""}
    return {"sides": sides, "score": 0.2, "evidence": evidence} | verdict


def pairs(count):
    return [pair(f"Left {number}", f"Right {number}") for number in range(count)]


def written(path, doubts=(), joined=(), corrections=(), **keys):
    """The address of a report with these pairs of people."""
    groups = {
        fate: [{"kind": "people", "count": len(listed), "pairs": listed}] if listed else []
        for fate, listed in (("doubts", doubts), ("joined", joined))
    }
    report = biblift.Report().to_json() | {"base": "https://one.example/"} | groups | keys
    path.parent.mkdir(exist_ok=True)
    path.write_text(render(report, corrections), "utf-8")
    return path.as_uri()


def press(page, left, button):
    card = page.get_by_role("group", name=f"{left} and ")
    card.get_by_role("button", name=button, exact=True).click()


def saved(page, path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the answers").click()
    assert download.value.suggested_filename == "answers.yml"
    download.value.save_as(path)
    return load_yaml(path)["corrections"]


def answered(page):
    """The first heading of each answered card on the page, with its answer."""
    cards = page.locator(".card:has([aria-pressed=true])").all()
    return {
        card.locator("h3").first.inner_text(): card.locator("[aria-pressed=true]").inner_text()
        for card in cards
    }


def test_the_page_needs_nothing_else_and_shows_findings_as_text(page, tmp_path):
    records = [crossref("a"), openalex(1, "a", title=MARKUP), crossref("b", title=[])]
    records += [crossref(f"n{year}", year=year) for year in (1890, 2001, 2002)]
    options = biblift.Options(report=tmp_path / "report.html")
    biblift.export(records, tmp_path / "graph.ttl", options=options)
    page.set_viewport_size({"width": 360, "height": 700})
    requests = []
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


def test_a_card_has_what_one_needs_to_decide_even_on_a_phone(page, tmp_path):
    papers = [{"text": "On Moss (Walls 2020), by Ada Alpha", "link": "https://doi.org/10.5555/a"}]
    links = [f"https://ror.org/{'0' * 80}"]
    doubt = pair("A", "B", papers=papers, paper_count=7, links=links) | {"reason": "two fit"}
    page.set_viewport_size(PHONE)
    page.goto(written(tmp_path / "report.html", [doubt], pairs(30)))

    card = page.locator(".card")
    for text in ("On Moss", "and 6 more", "Likely. Kept apart: two fit.", "For: co-authors."):
        assert text in card.inner_text()
    targets = [each.get_attribute("href") for each in card.get_by_role("link").all()]
    assert targets == [links[0], papers[0]["link"]] * 2
    card.get_by_text("Against: years apart.").click()
    assert "Score +0.2: co-authors +3.0, any pair -2.0, years apart -0.8" in card.inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.get_by_role("button", name="People (30)").click()
    assert "Joined by co-authors." in card.first.inner_text()
    assert card.first.get_by_role("button").all_inner_texts() == ["Wrong"]
    card.first.evaluate("card => card.scrollIntoView()")
    page.keyboard.type("sd")
    assert answered(page) == {"Left 1": "Wrong"}
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_names_stay_text_in_the_page_and_in_the_saved_file(page, tmp_path):
    names = [f"</script><!--{MARKUP}", 'O\'Tarnow: "#1" \\ \x85\x9f\u2028\n- 🌿']
    doubt = pair(*names, links=["javascript:document.title='run'"])
    page.goto(written(tmp_path / "report.html", [doubt]))
    assert page.locator(".card h3").all_text_contents() == names
    assert page.locator(".card a").count() == 0

    page.get_by_role("button", name="Same", exact=True).click()
    entries = saved(page, answers := tmp_path / "answers.yml")
    assert entries == [{"same": names, "kind": "people", "why": " / ".join(names)}]
    page.evaluate("localStorage.clear()")
    page.goto(written(tmp_path / "next.html", corrections=[answers]))
    assert saved(page, answers) == entries
    assert page.title() == "biblift report"


def test_every_join_and_conflict_can_be_reached(page, tmp_path):
    cases = [{"about": f"10.5555/{n}", "place": "a:1", "outcome": f"used: {n}"} for n in range(310)]
    findings = [{"kind": "conflict", "cause": "year", "count": 310, "examples": cases}]
    joined = [*pairs(1009), pair("Zoë Müller", "Z. Müller")]
    page.goto(written(tmp_path / "report.html", pairs(2), joined, findings=findings))
    review, conflicts = page.locator("#review"), page.locator("#conflicts")

    seen = conflicts.locator(".conflict a").all_inner_texts()
    while (further := conflicts.get_by_role("button", name="Next")).is_enabled():
        further.click()
        seen += conflicts.locator(".conflict a").all_inner_texts()
    assert seen == [case["about"] for case in cases]
    conflicts.get_by_label("Filter").fill("5555/207")
    assert conflicts.locator(".outcome").all_inner_texts() == ["used: 207"]

    review.get_by_role("button", name="People (1,010)").click()
    assert review.locator(".card").count() == 25
    review.get_by_label("Page").fill("99")
    review.get_by_label("Page").press("Enter")
    assert review.locator(".shown").inner_text().startswith("1,001 to 1,010 of 1,010.")
    page.reload()
    assert review.locator("h3").last.inner_text() == "Z. Müller"
    review.get_by_label("Filter").press_sequentially("muller ZOE")
    assert review.locator("h3").all_inner_texts() == ["Zoë Müller", "Z. Müller"]
    assert review.get_by_role("button", name="People").all_inner_texts() == [
        "People (0)",
        "People (1)",
    ]


def test_a_joined_institution_is_called_as_its_larger_side(page, tmp_path):
    doubt = pair("Region and Academy", "Academy")
    doubt["sides"][1]["paper_count"] = 32
    doubts = [{"kind": "institutions", "count": 1, "pairs": [doubt]}]
    report = biblift.Report().to_json() | {"doubts": doubts}
    (tmp_path / "report.html").write_text(render(report), "utf-8")
    page.goto((tmp_path / "report.html").as_uri())
    press(page, "Region and Academy", "Same")
    [entry] = saved(page, tmp_path / "answers.yml")
    assert entry["same"] == ["Academy", "Region and Academy"]


def test_answers_survive_a_reload_back_and_closing_the_browser(browser, tmp_path):  # noqa: F811
    def started():
        return browser.browser_type.launch_persistent_context(
            tmp_path / "profile", executable_path=CHROMIUM, args=OFFLINE
        )

    address = written(tmp_path / "report.html", pairs(3))
    with started() as context:
        page = context.new_page()
        page.goto(address)
        press(page, "Left 0", "Same")
        page.reload()
        press(page, "Left 1", "Different")
        page.goto(written(tmp_path / "elsewhere" / "report.html"))
        page.go_back()
        press(page, "Left 2", "Same")
        # The browser stores it a moment later; another tab sees it once that has happened.
        other = context.new_page()
        other.goto(address)
        other.get_by_text("3 answers, with changes").wait_for()
    with started() as context:
        page = context.new_page()
        page.goto(address)
        assert answered(page) == {"Left 0": "Same", "Left 1": "Different", "Left 2": "Same"}
        assert page.inner_text("#answered") == "3 answers, with changes to save"
        assert len(saved(page, tmp_path / "answers.yml")) == 3
        assert page.inner_text("#answered") == "3 answers"


def test_answers_stay_with_their_project_and_outlast_its_report(page, tmp_path):
    page.goto(written(tmp_path / "report.html", pairs(2)))
    press(page, "Left 0", "Same")
    press(page, "Left 1", "Different")
    for other in (
        written(tmp_path / "other.html", pairs(2), base="https://two.example/"),
        written(tmp_path / "other" / "report.html", pairs(2)),
    ):
        page.goto(other)
        assert (answered(page), page.is_disabled("#save")) == ({}, True)

    page.goto(written(tmp_path / "report.html", [pair("Right 1", "Left 1"), pair("New", "Newer")]))
    assert answered(page) == {"Right 1": "Different"}
    page.get_by_label("Only unanswered").check()
    assert page.locator(".card h3").all_inner_texts() == ["New", "Newer"]
    press(page, "New", "Same")
    assert len(saved(page, tmp_path / "answers.yml")) == 3


def test_two_tabs_share_their_answers(page, tmp_path):
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(written(tmp_path / "report.html", pairs(2)))
    press(page, "Left 0", "Same")
    press(other, "Left 1", "Same")
    expect(page.locator(".card [aria-pressed=true]")).to_have_count(2)
    assert len(saved(page, tmp_path / "answers.yml")) == 2


def test_another_browser_repeats_the_answers_file_and_can_take_an_answer_back(page, tmp_path):
    answers, others = tmp_path / "answers.yml", tmp_path / "corrections.yml"
    answers.write_text(
        "- {same: [A, B], kind: people, why: she told us}\n"
        "- {preprint: 10.5555/p, of: 10.5555/a}\n"
        "- {work: 10.5555/a, set: {year: 2020}, remove: [pages]}\n"
    )
    others.write_text("- {different: [C, D], kind: people}")
    mistake, *earlier = load_yaml(answers)
    page.goto(written(tmp_path / "report.html", pairs(1), corrections=[others, answers]))
    press(page, "Left 0", "Different")
    new = {"different": ["Left 0", "Right 0"], "kind": "people", "why": "Left 0 / Right 0"}
    assert saved(page, answers) == [mistake, *earlier, new]

    page.get_by_role("button", name="All (3)").click()
    assert answered(page) == {"A": "Same", "10.5555/p": "Its preprint", "Left 0": "Different"}
    press(page, "A", "Take back")
    press(page, "Left 0", "Take back")
    page.reload()
    states = page.locator(".card .row span").all_inner_texts()
    assert states == ["Taken back for the next export", "In effect"]
    assert saved(page, answers) == earlier


def test_a_browser_that_cannot_keep_answers_says_so_and_still_saves_them(page, tmp_path):
    page.goto(written(tmp_path / "report.html", pairs(1)))
    page.evaluate("""() => {
        for (let size = 2 ** 23; size >= 1; size /= 2)
            try { localStorage.setItem(size, "x".repeat(size)); } catch {}
    }""")
    press(page, "Left 0", "Same")
    assert "save before you leave" in page.inner_text("#answered")
    assert len(saved(page, tmp_path / "answers.yml")) == 1


@pytest.mark.parametrize("window", [{"width": 1100, "height": 700}, PHONE])
def test_keys_act_on_the_pair_in_view_and_never_on_another(page, tmp_path, window):
    page.set_viewport_size(window)
    cases = [{"about": "a", "place": "", "outcome": "\n" * 9}] * 9
    findings = [{"kind": "conflict", "cause": "year", "count": 9, "examples": cases}]
    page.goto(written(tmp_path / "report.html", pairs(27), findings=findings))
    page.keyboard.type("sd")
    assert answered(page) == {}

    page.keyboard.type("jsdjskku")
    assert answered(page) == {"Left 0": "Same", "Left 1": "Different", "Left 3": "Same"}
    page.keyboard.type("ku")
    given = {"Left 0": "Same", "Left 3": "Same"}
    assert answered(page) == given

    page.locator(".card").first.get_by_role("button", name="Different").focus()
    page.locator(".card").nth(20).evaluate("card => card.scrollIntoView()")
    page.keyboard.press("Enter")
    for _ in range(3):
        page.keyboard.down("d")
    page.keyboard.up("d")
    assert answered(page) == given | {"Left 20": "Different"}

    page.keyboard.type("jjjjs")
    assert answered(page) == {"Left 25": "Same"}
    expect(page.locator(".card.current")).to_contain_text("Left 26")
    expect(page.locator(".card.current")).to_be_in_viewport(ratio=0.9)
    page.locator("#review").get_by_label("Filter").press_sequentially("sd")
    assert page.inner_text("#answered").startswith("4 answers")


def work(name, title=None):
    return {"publication": f"https://one.example/rec/doi/10.5555/{name}", "title": title or name}


def changes(date="2031-04-05", **lists):
    names = ("added", "removed", "changed", "joined", "split", "doubts")
    return {"date": date} | {name: lists.get(name, []) for name in names}


def test_every_change_of_an_update_is_told_in_words(page, tmp_path):
    many = [f"Author {number}" for number in range(40)]
    fields = {
        "year": ("2019", "2020"),
        "pages": (None, MARKUP),
        "editors": (["Ada", "Bo"], None),
        "authors": (many, [*many[1:], "Author 7", "Zoë"]),
        "references": (many, many[::-1]),
    }
    update = changes(
        added=[work(f"N{number}") for number in range(1030)],
        removed=[work("R", MARKUP) | {"why": "no record has it"}],
        changed=[work("C") | {"field": f, "old": a, "new": b} for f, (a, b) in fields.items()],
        joined=[work("J") | {"from": [work("K", "Moss")]}],
        split=[work("S") | {"into": [work("S"), work("T")]}],
        doubts=[{"kind": "people", "sides": ["A. Alpha", "Ada Alpha"], "reason": "two fit"}],
    )
    page.set_viewport_size(PHONE)
    page.goto(written(tmp_path / "report.html", pairs(1), changes=update))
    section = page.locator("#changes")

    def told(label):
        section.get_by_role("button", name=label).click()
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        return section.locator(".change > div").all_inner_texts()

    assert section.locator("h2").inner_text() == "What the update of 2031-04-05 changed"
    assert "1,030 works added, 1 work removed, 1 work changed," in section.inner_text()
    assert len(told("Added (1,030)")) == 25
    assert told("Removed") == [f"{MARKUP} 10.5555/R", "Why: no record has it"]
    assert told("Changed (1)")[1:] == [
        "Year: was “2019”; now “2020”",
        f"Pages: was empty; now “{MARKUP}”",
        "Editors: was “Ada”, “Bo”; now empty",
        "Authors: lost “Author 0”; gained “Author 7”, “Zoë”",
        "References: the same 40 in another order",
    ]
    assert told("Joined")[1:] == ["Joined from “Moss” (10.5555/K)"]
    assert told("Split")[1:] == ["Split into “S” (10.5555/S)", "Split into “T” (10.5555/T)"]
    assert told("New doubtful")[1:] == ["People, kept apart: two fit"]
    section.get_by_label("Filter").fill("n1029")
    assert told("Added (1)") == ["N1029 10.5555/N1029"]
    assert section.get_by_role("link").get_attribute("href") == "https://doi.org/10.5555/N1029"

    press(page, "Left 0", "Same")
    advice = page.inner_text("#review")
    assert all(text in advice for text in ("biblift review", "biblift update", "the next update"))
    assert "--corrections" not in advice


def test_a_preview_without_changes_says_so(page, tmp_path):
    page.goto(written(tmp_path / "report.html", changes=changes(None)))
    assert page.inner_text("#changes").startswith("What the next update would change\n\nNothing.")
