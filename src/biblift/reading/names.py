"""What a file's name lets one expect of it.

A name never makes a file readable. It only keeps a ruined file from going unnoticed.
"""

import re
from pathlib import PurePosixPath

_JSON = re.compile(r"(?i)\.(?:nd)?jsonl?(?:\.\w{2,4})?$")
_JSON_LINES = re.compile(r"(?i)\.(?:ndjson|jsonl)$")
_PACKED = re.compile(r"(?i)\.(?:t?gz|zstd?|t?xz|bz2|zip|tar)$")
_COMPRESSION = re.compile(r"(?i)\.(?:gz|zstd?|xz|bz2)$")
_DATA_SUFFIX = re.compile(r"(?i)|\.(?:(?:nd)?json(?:l|ld)?|txt|n[tq3]|ttl|trig|rdf|zip|tar|t[gx]z)")
_MANIFEST = re.compile(r"(?i)manifest(?![a-z])")


def promises_records(name: str, packed: bool) -> bool:
    """Whether a file must be JSON, or must be compressed though it is not `packed`."""
    if name.startswith("."):
        return False
    return bool(_JSON.search(name) or (not packed and _PACKED.search(name)))


def may_be_empty(name: str) -> bool:
    """Whether an empty file of this name is a sound list of no records."""
    return _JSON_LINES.search(name) is not None


def is_manifest(name: str) -> bool:
    """Whether a dump's list of its own files would have this name."""
    return _MANIFEST.match(name) is not None


def may_be_data(file: str) -> bool:
    """Whether records or RDF might have this name.

    >>> names = ["a.jsonl", "part_0.gz", "W12.json", "ids.csv.gz", "README.txt", ".gitkeep"]
    >>> list(filter(may_be_data, names))
    ['a.jsonl', 'part_0.gz', 'W12.json']
    """
    path = PurePosixPath(_COMPRESSION.sub("", file))
    is_note = path.name.startswith(".") or (path.stem.isupper() and path.suffix in ("", ".txt"))
    return not is_note and _DATA_SUFFIX.fullmatch(path.suffix) is not None
