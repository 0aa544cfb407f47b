import pytest

from biblift.web import session
from tests.fetching.stand_in import Crossref, OpenAlex


@pytest.fixture(autouse=True)
def _no_keys_and_no_pauses(monkeypatch):
    for name in ("CROSSREF_MAILTO", "CROSSREF_API_KEY", "OPENALEX_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(session, "FIRST_PAUSE", 0.001)


@pytest.fixture
def crossref():
    with Crossref(map(Crossref.work, range(35))).serving() as server:
        yield server


@pytest.fixture
def openalex():
    with OpenAlex(map(OpenAlex.work, range(35))).serving() as server:
        yield server


@pytest.fixture(params=["crossref", "openalex"])
def api(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "records"
