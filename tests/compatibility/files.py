"""Where the files of the release are, and what their maker and the tests must agree on."""

import shutil
from hashlib import sha256
from pathlib import Path

WRITTEN = Path(__file__).with_name("written")
"""Rule files as a user of the release wrote them."""
MADE = Path(__file__).with_name("made")
"""What `make.py` had the release make, its mappings, and the records that it was given."""
RECORDS = MADE / "records.jsonl"
STORES = ("store", "store-99227d8")
"""Of formats 1 and 2. Each has its triples beside it, as Turtle."""

MAPPINGS = ("crossref", "csl", "datacite", "dblp-search", "openalex", "semanticscholar")
BASE = "https://example.org/biblift/"
STORE_BASE = "https://library.example/graph/"
GRAPH = "https://example.org/papers"
FETCHED_WORKS = 25


def unpacked(name, folder):
    """A copy of a folder that the release made."""
    shutil.unpack_archive(MADE / f"{name}.zip", folder / name)
    return folder / name


def state_name(update_url):
    """What the release calls its state of GRAPH at this endpoint."""
    return sha256(f"{update_url} {GRAPH}".encode()).hexdigest()[:16] + ".sqlite"
