"""A record is read as its source's only on evidence; what is not read is named."""

from tests.support import run, write_lines

WORK = {"id": "https://openalex.org/W900001", "title": "Moss on walls", "publication_year": 2021}
LOST = "would lose the keys"
REFUSED = [
    ({"title": "Moss", "authors": ["Ilka Tarnow"], "year": 2021, "type": "article"}, LOST),
    ({"DOI": "10.5555/a", "Title": "Moss", "Journal": "Mossologia"}, LOST),
    ({"DOI": "10.5555/a", "type": "journal-article", "title": "Moss", "venue": "M"}, LOST),
    (WORK | {"authors": ["Ilka Tarnow"], "venue": "Mossologia"}, f'{LOST} "authors", "venue"'),
    ({"doi": "https://doi.org/10.5555/a", "title": "Moss", "journal": "Mossologia"}, LOST),
    ({"openapi": "3.0.0", "info": {"title": "Moss API"}}, LOST),
    (WORK | {"authorships": [{"author": {}}], "biblio.volume": "17"}, "flattened"),
    (WORK | {"primary_location": None, "biblio_first_page": "5"}, "flattened"),
    ({"DOI": "10.5555/a", "title": ["Moss"], "issued.date-parts": [[2021]]}, "flattened"),
    ({"paperId": "a1", "title": "Moss", "journal.name": "Mossologia"}, "flattened"),
    ({"doi": "10.5281/zenodo.1", "metadata": {"resource_type": {}}}, "api.datacite.org"),
    ({"doi": "10.5281/zenodo.1", "creators": [], "resource_type": {}}, "api.datacite.org"),
    ({"corpusid": 1, "externalids": {}, "title": "Moss"}, "Graph API"),
]


def test_what_is_not_read_whole_is_rejected_with_the_cause(tmp_path):
    file = write_lines(tmp_path / "in.jsonl", [WORK, *(record for record, _ in REFUSED)])
    done = run("export", file, "-o", tmp_path / "out.ttl")
    assert f"1 exported, {len(REFUSED)} rejected" in done.stderr
    reasons = (tmp_path / "out.rejects.jsonl").read_text().replace('\\"', '"').splitlines()
    for (_, cause), reason in zip(REFUSED, reasons, strict=True):
        assert cause in reason


def test_a_type_that_the_table_lacks_is_noted(tmp_path):
    file = write_lines(tmp_path / "in.jsonl", [WORK | {"type": "hologram"}])
    run("export", file, "--report", tmp_path / "report.json")
    assert "hologram" in (tmp_path / "report.json").read_text()
