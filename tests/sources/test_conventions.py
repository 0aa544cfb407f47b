"""dblp's conventions apply after the merge, to every source, and users can add to them."""

import pytest

from biblift.errors import UsageError
from tests.sources.invented import SOURCES, Exported, Work
from tests.sources.test_kinds_of_work import LNCS, crossref, csl, semanticscholar

IN_PROCEEDINGS = "Proceedings of the Fern Conference on Spores"


@pytest.mark.parametrize("source", sorted(SOURCES.keys() - {"dblp"}))
@pytest.mark.parametrize(
    ("work", "expected"),
    [
        (Work("On old ferns", doi="10.1145/1", year=1999), {"title": "On Old Ferns."}),
        (Work(journal=IN_PROCEEDINGS), {"type": "Inproceedings"}),
        (Work(journal="SSRN Electronic Journal"), {"type": "Informal", "publishedIn": "SSRN"}),
    ],
    ids=["headline case", "conference journal", "preprint server"],
)
def test_convention(source, work, expected, tmp_path):
    Exported([SOURCES[source](work)], tmp_path).check(expected)


@pytest.mark.parametrize(("source", "year"), [("dblp", 1999), ("crossref", 2000)])
def test_title_that_stays(source, year, tmp_path):
    record = SOURCES[source](Work("On old ferns", doi="10.1145/1", year=year))
    Exported([record], tmp_path).check({"title": "On old ferns."})


def test_a_kind_that_the_conventions_settle_is_no_conflict(tmp_path):
    paper = semanticscholar(externalIds={"DOI": "10.5555/fern"}, publicationTypes=["Conference"])
    chapter = crossref("book-chapter", container_title=[LNCS, "Spores"])
    exported = Exported([chapter, paper], tmp_path)
    exported.check({"type": "Inproceedings"})
    assert not exported.findings("conflict")
    chapter["container-title"] = ["Spores"]
    assert Exported([chapter, paper], tmp_path).findings("conflict")


def with_conventions(text, record, folder):
    file = folder / "mine.yml"
    file.write_text(f"version: 1\nconventions:\n  {text}\n")
    return Exported([record], folder, mappings=[file])


def test_users_add_to_a_table(tmp_path):
    record = csl("chapter", container_title="Spores", collection_title="Notes on Ferns")
    Exported([record], tmp_path).check({"type": "Incollection"})
    added = with_conventions("proceedingsSeries: [notes in/on ferns *]", record, tmp_path)
    added.check({"type": "Inproceedings"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("proceedingSeries: [a]", 'did you mean "proceedingsSeries"'),
        ("proceedings: a", "takes a list of texts"),
        ("headlineCase: {10.5555: soon}", "takes a year"),
    ],
)
def test_mistake_is_named_with_its_line(text, message, tmp_path):
    with pytest.raises(UsageError, match=f"mine.yml:3: .*{message}"):
        with_conventions(text, csl("book"), tmp_path)
