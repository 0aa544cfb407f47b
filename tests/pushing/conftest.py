import pytest

from biblift.web import session
from tests.pushing.targets import Target
from tests.servers import VIRTUOSO_LOGIN, needs_virtuoso, oxigraph_server, virtuoso_server


@pytest.fixture(autouse=True)
def _own_home_and_no_pauses(monkeypatch, tmp_path):
    for name in ("BIBLIFT_USER", "BIBLIFT_PASSWORD", "BIBLIFT_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setattr(session, "FIRST_PAUSE", 0.001)


@pytest.fixture(scope="session")
def virtuoso_url(tmp_path_factory):
    with virtuoso_server(tmp_path_factory.mktemp("virtuoso")) as url:
        yield url


@pytest.fixture
def oxigraph(tmp_path):
    with oxigraph_server(None) as url, Target(url, "oxigraph", tmp_path).proxied() as target:
        yield target


@pytest.fixture
def virtuoso(virtuoso_url, tmp_path, monkeypatch):
    monkeypatch.setenv("BIBLIFT_USER", VIRTUOSO_LOGIN[0])
    monkeypatch.setenv("BIBLIFT_PASSWORD", VIRTUOSO_LOGIN[1])
    with Target(virtuoso_url, "virtuoso", tmp_path).proxied() as target:
        yield target
        target.update(f"DROP SILENT GRAPH <{target.graph}>")


@pytest.fixture(params=["oxigraph", pytest.param("virtuoso", marks=needs_virtuoso)])
def target(request):
    """An empty graph on each of the real servers."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def graph_file(tmp_path):
    """Writes triples, or for a range that many numbered ones, and gives the file."""

    def write(content):
        if isinstance(content, range):
            content = [f'<urn:s:{n // 4}> <urn:p:{n % 4}> "välue {n}"' for n in content]
        path = tmp_path / f"graph-{len(list(tmp_path.glob('graph-*')))}.nt"
        path.write_text("".join(f"{triple} .\n" for triple in content), encoding="utf-8")
        return path

    return write
