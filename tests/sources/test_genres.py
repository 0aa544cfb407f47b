"""A work keeps the genre that its source states."""

import pytest

from tests.sources.invented import Exported, Work, orcid, zotero
from tests.sources.test_kinds_of_work import crossref, csl, datacite, openalex, semanticscholar


def notice(kind, doi="10.5555/moss", **fields):
    return crossref("journal-article", update_to=[{"type": kind, "DOI": doi}], **fields)


def typed(*types, **fields):
    return semanticscholar(publicationTypes=list(types), **fields)


@pytest.mark.parametrize(
    ("record", "genre"),
    [
        (crossref("journal-article"), None),
        (notice("corrigendum"), "erratum"),
        (notice("expression_of_concern"), "expression of concern"),
        (notice("retraction"), "retraction"),
        (notice("new_version"), None),
        (notice("correction", doi="10.5555/FERN"), None),
        (notice("retraction", title=["RETRACTED: On Ferns"]), None),
        (openalex("article"), None),
        (openalex("editorial"), "editorial"),
        (openalex("conference-abstract"), "abstract"),
        (datacite("Poster"), "poster"),
        (datacite("Text", types={"resourceType": "Book Review"}), "book review"),
        (csl("review-book"), "book review"),
        (csl("article-journal", genre="Editorial"), "editorial"),
        (csl("thesis", genre="PhD thesis"), None),
        (typed("JournalArticle", "Review"), None),
        (typed("JournalArticle", "Review", externalIds={"PubMed": "1"}), "review"),
        (typed("LettersAndComments", "Editorial"), "letter"),
        (zotero(Work(), extra="PMID: 1\nGenre: Editorial"), "editorial"),
        (orcid(Work()) | {"type": "CONFERENCE_ABSTRACT"}, "abstract"),
    ],
)
def test_genre(record, genre, tmp_path):
    (work,) = Exported([record], tmp_path).works.values()
    assert work.get("genre") == (genre and [genre])


def test_the_best_source_that_states_a_genre_wins(tmp_path):
    review = openalex("review", doi="https://doi.org/10.5555/fern")
    Exported([crossref("journal-article"), review], tmp_path).check({"genre": "review"})
    Exported([notice("erratum"), review], tmp_path).check({"genre": "erratum"})


@pytest.mark.parametrize(
    ("change", "genre"), [("set: {genre: Editorial}", "editorial"), ("remove: [genre]", None)]
)
def test_a_correction_changes_the_genre(change, genre, tmp_path):
    (fix := tmp_path / "fix.yml").write_text(f"- work: 10.5555/fern\n  {change}\n")
    Exported([notice("erratum")], tmp_path, corrections=fix).check({"genre": genre})
