import pytest

from biblift.store.changing import drafted_site
from tests.serving import society as fern_society
from tests.serving.curated import write_inputs
from tests.serving.running import serving
from tests.store.library import ADDED, library  # noqa: F401


@pytest.fixture(scope="session")
def server(library):  # noqa: F811
    with serving("--store", library) as running:
        yield running


@pytest.fixture(scope="session")
def curated(tmp_path_factory):
    inputs = write_inputs(tmp_path_factory.mktemp("curated"))
    with serving(*inputs, "--jobs", 1, "--match", "none") as running:
        yield running


@pytest.fixture(scope="session")
def society(tmp_path_factory):
    fern_society.write_inputs(folder := tmp_path_factory.mktemp("society"))
    with serving("--jobs", 1, cwd=folder) as running:
        yield running


@pytest.fixture(scope="session")
def dated(library, tmp_path_factory):  # noqa: F811
    """The library as a project's site, which knows when works were added."""
    with drafted_site(library, site := tmp_path_factory.mktemp("dated"), ADDED) as publish:
        publish()
    with serving("--store", site) as running:
        yield running
