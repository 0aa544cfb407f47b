"""A project's commands against its first update: unchanged, and with a hundred new records."""

import gzip
import json
import shutil
from statistics import median

from benchmarks.measuring import Figure, cost, median_ratio, real_lines
from tests.support import BIBLIFT

NEW = 100
ROUNDS = 3


def figures(folder, lines=None):
    rounds = [
        dict(_costs(folder / "project", lines or real_lines("crossref"))) for _ in range(ROUNDS)
    ]
    (_, first), *others = [(name, [each[name] for each in rounds]) for name in rounds[0]]
    for name, spent in others:
        (cpu, wall), (first_cpu, first_wall) = (_seconds(each) for each in (spent, first))
        detail = (
            f"{median(cpu):.2f} against {median(first_cpu):.1f} CPU s;"
            f" {median_ratio(wall, first_wall):.2f}× by the clock;"
            f" {spent[0].mebibytes:.0f} against {first[0].mebibytes:.0f} MiB"
        )
        yield Figure(name, median_ratio(cpu, first_cpu), detail)


def _seconds(costs):
    return [each.cpu for each in costs], [each.wall for each in costs]


def _costs(folder, lines):
    new = set(range(0, len(lines) // NEW * NEW, len(lines) // NEW))

    def biblift(*arguments):
        return cost([*BIBLIFT, *arguments], cwd=folder)

    def save(name, places):
        text = b"".join(lines[place] for place in sorted(places))
        (folder / "records" / name).write_bytes(gzip.compress(text, 1))

    folder.mkdir()
    biblift("init", "--base", "https://library.example/graph/")
    save("crossref.jsonl.gz", set(range(len(lines))) - new)
    yield "first", biblift("update")
    yield "Unchanged: `update`", biblift("update")
    yield "Unchanged: `query papers-per-year`", biblift("query", "papers-per-year")
    yield "Unchanged: `explain`", biblift("explain", json.loads(lines[1])["DOI"])
    yield "Unchanged: `export`", biblift("export")
    save("added.jsonl.gz", new)
    yield f"`update` with {NEW} new records", (added := biblift("update"))
    assert "works added" in added.message, added.message
    shutil.rmtree(folder)
