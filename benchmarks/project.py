"""A project's commands against its first update: unchanged, and with a hundred new records."""

import gzip

from benchmarks.measuring import Figure, cost, real_lines
from tests.support import BIBLIFT

NEW = 100


def figures(folder, lines=None):
    lines = lines or real_lines("crossref")
    step = len(lines) // NEW
    new = set(range(0, step * NEW, step))

    def biblift(*arguments):
        return cost([*BIBLIFT, *arguments], cwd=folder)

    def save(name, places):
        text = b"".join(lines[place] for place in sorted(places))
        (folder / "records" / name).write_bytes(gzip.compress(text, 1))

    biblift("init", "--base", "https://library.example/graph/")
    save("crossref.jsonl.gz", set(range(len(lines))) - new)
    first = biblift("update")
    doi = next(line for line in (folder / "graph.ttl").open() if "/rec/doi/" in line)
    doi = doi.strip("<>\n").partition("/rec/doi/")[2]

    def against_first(name, spent):
        detail = f"{spent.cpu:.2f} against {first.cpu:.1f} CPU s; {spent.wall:.2f} against"
        return Figure(name, spent.cpu / first.cpu, f"{detail} {first.wall:.1f} s by the clock")

    yield against_first("Unchanged: `update`", biblift("update"))
    yield against_first("Unchanged: `query papers-per-year`", biblift("query", "papers-per-year"))
    yield against_first("Unchanged: `explain`", biblift("explain", doi))
    yield against_first("Unchanged: `export`", biblift("export"))
    save("added.jsonl.gz", new)
    added = biblift("update")
    assert "works added" in added.message, added.message
    yield against_first(f"`update` with {NEW} new records", added)
    detail = f"{added.mebibytes:.0f} against {first.mebibytes:.0f} MiB"
    yield Figure("Memory of that update", added.mebibytes / first.mebibytes, detail)
