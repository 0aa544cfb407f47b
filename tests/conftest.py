import gc
import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from biblift.mapping import registry

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure():
    """A shell starts background jobs deaf to Ctrl-C; the commands under test would inherit that."""
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    """By default, searching the tests' graphs for cycles takes a seventh of the time."""
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True, scope="session")
def _cache_of_the_session(tmp_path_factory):
    os.environ["BIBLIFT_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def _cache_of_the_test(monkeypatch):
    """Tests share neither the user's cache nor each other's, since ports come round again."""
    monkeypatch.setenv("BIBLIFT_CACHE", f"{os.environ['BIBLIFT_CACHE']}/{os.urandom(8).hex()}")


def pytest_sessionfinish(session):
    """CI has every part that a test can need, so there a skip is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("BIBLIFT_FAIL_ON_SKIP") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def _own_functions(monkeypatch):
    """A function that one test registers would be sent to the workers of every later export."""
    monkeypatch.setattr(registry, "_users", {})
