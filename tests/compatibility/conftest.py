import pytest

from tests.servers import oxigraph_server


@pytest.fixture
def oxigraph():
    with oxigraph_server(None) as url:
        yield url
