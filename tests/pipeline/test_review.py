"""Rounds of review in a real browser: export, answer, save, and export again."""

from tests.invented import Exported, author, authorship, crossref, issn, openalex, work
from tests.pipeline.test_report_page import page, saved  # noqa: F401
from tests.serving.test_browser import browser, pytestmark  # noqa: F401

KINDS = ("works", "preprints", "references", "people", "venues", "institutions")
BUTTONS = {
    "preprints": ("Its preprint", "Not its preprint"),
    "references": ("Cites it", "Does not cite it"),
}
# Each word marks one pair of every kind: one to affirm, one to deny, and a join to undo.
WORDS = AFFIRMED, DENIED, UNDONE = "Hornwort", "Bracken", "Sundew"
SIGNERS = {AFFIRMED: "Ilka O'Tarnow", DENIED: "Remi Quirkhaven", UNDONE: "Zebulon Orvalde"}
RIVALS = {AFFIRMED: "Hybrid Agile Methods", DENIED: "Big Agile Methods"}
RORS = {AFFIRMED: "00000a196", DENIED: "00000a293", UNDONE: "00000a390"}


def records(word):
    number = WORDS.index(word) + 1

    def paper(name, title, *authors, **fields):
        return crossref(f"{word.lower()}-{name}", *authors, title=[title], **fields)

    def team(first):
        return [author(f"{name} {first}{word.lower()}") for name in ("Ada", "Bo")]

    copied = f'{word} on "northern" walls: survey #{number} of <old> towns'
    posted = f"Why {word} spreads along slow rivers"
    cited = f"Counting the spores of {word} by hand"
    signers = [author(SIGNERS[word])]
    place = {"container_title": ["Spore Letters"], "ISSN": [issn(9)], "volume": str(number)}
    reference = f"A. C{word.lower()}. {cited}. Spore Letters {number}, 11-19 (2020)."
    venues = [{"container_title": [f"{word} Studies"], "ISSN": [issn(number)]}]
    venues.append({"container_title": [f"{word} Studies"]})
    if word != UNDONE:
        acronym = f"{word[0]}AM"
        titles = (f"Conference on {word} Analysis", f"Workshop on {RIVALS[word]}")
        venues = [
            {"type": "proceedings-article", "container_title": [f"{title} ({acronym})"]}
            for title in titles
        ]
    server = {"name": "bioRxiv"}
    university = (f"{word} University", RORS[word])
    return [
        paper("original", copied, *team("W")),
        openalex(number, None, authorship(f"Ada W{word.lower()}"), title=copied),
        paper("preprint", posted, *team("P"), type="posted-content", institution=[server]),
        paper("published", posted, *team("P")),
        paper("cited", cited, *team("C"), page="11-19", **place),
        paper("citing", f"Notes {number}", reference=[{"key": "1", "unstructured": reference}]),
        paper("signed", f"Drying {word} leaves", *signers),
        paper("signed-too", f"Pressing {word} leaves", *signers),
        paper("venue", f"Shade {number}", **venues[0]),
        paper("venue-too", f"Light {number}", **venues[1]),
        openalex(number + 10, f"{word.lower()}-ror", authorship(f"Cy I{word}", 0, 0, university)),
        paper("text", f"Soil {number}", author(f"Di J{word}", 0, f"Dept. of Soil, {word} Univ.")),
    ]


RECORDS = [record for word in WORDS for record in records(word)]


def joined_kinds(graph, word):
    """The kinds whose pair the graph joins or links."""

    def iri(name):
        return work(f"{word.lower()}-{name}")

    def same(first, second):
        assert all([*first, *second, first, second])
        return first == second

    def streams(name):
        return graph[iri(name)]["dblp:publishedInStream"]

    def institutions(name):
        return graph.signed(iri(name), "dblp:signatureInstitution")

    signer = graph.signed(iri("signed"))
    facts = {
        "works": len(graph[iri("original")]["prov:wasDerivedFrom"]) == 2,
        "preprints": graph[iri("preprint")]["dct:isVersionOf"] == [iri("published")],
        "references": graph[iri("citing")]["cito:cites"] == [iri("cited")],
        "people": signer == graph.signed(iri("signed-too"))
        and signer[0] in graph.of_type("Person"),
        "venues": same(streams("venue"), streams("venue-too")),
        "institutions": same(institutions("ror"), institutions("text")),
    }
    return {kind for kind, holds in facts.items() if holds}


def listed(graph):
    report = graph.report.to_json()
    return [
        (group["kind"], frozenset(side["name"] for side in pair["sides"]))
        for group in (*report["doubts"], *report["joined"])
        for pair in group["pairs"]
    ]


def answer(tab, group, kind, word, button):
    """Find the one pair as a reviewer would, and press its button."""
    tab.locator("#review").get_by_label("Filter").fill(SIGNERS[word] if kind == "people" else word)
    tab.get_by_role("group", name=group).get_by_role("button", name=kind).click()
    tab.locator(".card").get_by_role("button", name=button, exact=True).click()


def test_every_answer_holds_and_no_answered_pair_returns(page, tmp_path):  # noqa: F811
    report, answers, strict = (tmp_path / name for name in ("report.html", "answers.yml", "s.yml"))
    # No score is enough, so that each answer can be seen to overrule the matcher.
    strict.write_text(
        "match:\n" + "".join(f"  {k}: {{same: 99}}\n" for k in KINDS if k != "venues")
    )
    entries = []

    def exported(*mappings):
        files = [answers] if entries else []
        graph = Exported(RECORDS, match="all", mappings=mappings, corrections=files, report=report)
        assert graph.report.messages == []
        pairs = listed(graph)
        assert len(set(pairs)) == len(pairs)
        for entry in entries:
            names = entry.get("same") or entry.get("different") or (entry["preprint"], entry["of"])
            assert (entry.get("kind", "preprints"), frozenset(names)) not in pairs
        page.goto(report.as_uri())
        return graph, [joined_kinds(graph, word) for word in WORDS]

    every, none = set(KINDS), set()
    assert exported()[1] == [every - {"venues"}, every - {"venues"}, every]
    assert exported(strict)[1] == [none, none, {"venues"}]
    for kind in KINDS:
        affirm, deny = BUTTONS.get(kind, ("Same", "Different"))
        answer(page, "Doubtful pairs", kind, AFFIRMED, affirm)
        answer(page, "Doubtful pairs", kind, DENIED, deny)
    page.reload()
    entries = saved(page, answers)
    assert len(entries) == 12
    assert exported(strict)[1] == [every, none, {"venues"}]

    before, joined = exported()
    assert joined == [every, none, every]
    page.evaluate("localStorage.clear()")  # The second round is a colleague's.
    page.reload()
    for kind in KINDS:
        answer(page, "Joins", kind, UNDONE, "Wrong")
    page.reload()
    entries = saved(page, answers)
    assert len(entries) == 18
    assert exported()[1] == [every, none, none]

    page.get_by_role("group", name="Your answers").get_by_role("button").click()
    page.locator("#review").get_by_label("Filter").fill(UNDONE)
    for card in page.locator(".card").all():
        card.get_by_role("button", name="Take back").click()
    entries = saved(page, answers)
    assert len(entries) == 12
    assert exported()[0].bytes == before.bytes
