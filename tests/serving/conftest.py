import pytest

from tests.serving.running import serving
from tests.store.library import library  # noqa: F401


@pytest.fixture(scope="session")
def server(library):  # noqa: F811
    with serving("--store", library) as running:
        yield running
