import pytest

from biblift.reading import limits


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(limits, "PIECE_BYTES", 2048)
    monkeypatch.setattr(limits, "CHUNK_BYTES", 509)


@pytest.fixture(params=["one-piece", "many-pieces"])
def any_piece_size(request):
    """The same must be read whether a file is left whole or cut up."""
    if request.param == "many-pieces":
        request.getfixturevalue("small_pieces")
