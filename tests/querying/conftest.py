from tests.store.library import library  # noqa: F401
