"""How the cost of `same` entries grows: `python -m benchmarks.corrections`."""

import json
import tempfile
from pathlib import Path

from benchmarks.measuring import Figure, cost
from tests.invented import author, crossref
from tests.support import BIBLIFT, write_lines

SIZES = (1_000, 10_000)


def _word(number):
    return "".join("bcdfghklmn"[int(digit)] + "a" for digit in f"{number:05}").title()


def figures(folder):
    seconds = []
    for size in SIZES:
        pairs = [(f"{_word(n)} University", f"{_word(n)} Works Inc.") for n in range(size)]
        records = [crossref(n, author("Ada Quirk", 1, *names)) for n, names in enumerate(pairs)]
        entries = [{"same": names, "kind": "institutions"} for names in pairs]
        (folder / "same.yml").write_text(json.dumps(entries, indent=1))
        flags = ["--corrections", "same.yml", "--match", "all", "--jobs", "1", "-o", "graph.nt"]
        works = write_lines(folder / "works.jsonl", records)
        seconds.append(cost([*BIBLIFT, "export", works, *flags], cwd=folder).cpu)
    detail = f"{seconds[1]:.1f} against {seconds[0]:.1f} CPU s, with as many works as entries"
    yield Figure("10,000 entries on institutions, against 1,000", seconds[1] / seconds[0], detail)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(*(figure.row() for figure in figures(Path(scratch))), sep="\n")
