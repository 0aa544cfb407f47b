"""Files that were passed over, but may be what a failed download left of records or RDF."""

import re
from pathlib import PurePath

from biblift.pipeline.report import Report

_DAMAGE = re.compile(r"empty|HTML|XML$|plain text|binary data|holds no record")
_COMPRESSION = re.compile(r"(?i)\.(?:gz|zstd?|xz|bz2)$")
_DATA_SUFFIX = re.compile(r"(?i)|\.(?:(?:nd)?json(?:l|ld)?|txt|n[tq3]|ttl|trig|rdf|zip|tar|t[gx]z)")


def possible_ruins(report: Report) -> list[str]:
    """A sentence about each such file."""
    ruins = []
    for finding in report.to_json()["findings"]:
        cause = finding["cause"]
        if finding["kind"] == "passed over" and _DAMAGE.search(cause):
            files = [example["about"] for example in finding["examples"]]
            ruins += [f"{file} was passed over ({cause})" for file in files if _may_be_data(file)]
            if finding["count"] > len(files):
                ruins.append(f"{finding['count']:,} files were passed over ({cause})")
    return ruins


def _may_be_data(file: str) -> bool:
    """Whether records or RDF might have this name.

    >>> names = ["a.jsonl", "part_0.gz", "W12.json", "ids.csv.gz", "README.txt", ".gitkeep"]
    >>> list(filter(_may_be_data, names))
    ['a.jsonl', 'part_0.gz', 'W12.json']
    """
    path = PurePath(_COMPRESSION.sub("", file))
    is_note = path.name.startswith(".") or (path.stem.isupper() and path.suffix in ("", ".txt"))
    return not is_note and _DATA_SUFFIX.fullmatch(path.suffix) is not None
