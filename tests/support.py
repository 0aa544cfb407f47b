"""What tests of every stage share."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
DATA = ROOT / "tests" / "data"
SHARED = Path(os.environ.get("BIBLIFT_SHARED", ROOT.parent / "shared"))
BIBLIFT = [sys.executable, "-m", "biblift"]

needs_shared = pytest.mark.skipif(
    not (SHARED / "data").is_dir(), reason="needs the real records and suites in ../shared"
)


def run(*arguments, stdin=b"", **keywords):
    """Run the command line as a user does; its output comes back as text."""
    done = subprocess.run(
        [*BIBLIFT, *map(str, arguments)], input=stdin, capture_output=True, check=False, **keywords
    )
    done.stdout, done.stderr = done.stdout.decode(errors="replace"), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def shared_records(name):
    """The records of a gzipped JSON Lines file under the shared data."""
    with gzip.open(SHARED / "data" / name) as lines:
        return [json.loads(line) for line in lines]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path
