import pytest

from tests.project.keeping import Folder, paper


@pytest.fixture(autouse=True)
def _own_state_and_no_keys(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "home-state"))
    for name in ("CROSSREF_MAILTO", "CROSSREF_API_KEY", "OPENALEX_API_KEY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def project(tmp_path):
    """Twenty works in two files, updated once."""
    folder = Folder(tmp_path / "project").init()
    folder.save("a.jsonl", map(paper, range(10)))
    folder.save("b.jsonl", map(paper, range(10, 20)))
    folder.update()
    return folder
