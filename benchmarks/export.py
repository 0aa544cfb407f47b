"""An export of the real Crossref records, beside `orjson.loads` and pySHACL."""

import filecmp
import shlex
import sys
import time
from pathlib import Path
from statistics import median

import orjson
import pyoxigraph

import biblift
from benchmarks.measuring import Figure, cost, median_ratio, real_lines
from biblift.files import SHAPES
from tests.support import BIBLIFT, EXAMPLES

ROUNDS = 3
PEER_EVERY = 20
"""The peer gets every twentieth record; all of them would take it a quarter of an hour."""

_PEER = Path(__file__).with_name("peers") / "with_pyshacl.py"


def figures(folder):
    lines = real_lines("crossref")
    (folder / "works.jsonl").write_bytes(b"".join(lines))
    yield from _beside_the_floor(lines, folder)
    yield from _formats_and_jobs(lines, folder)
    yield _start_up(folder)


def _command(folder, output, jobs=1, match="none"):
    (folder / output).unlink(missing_ok=True)
    return [*BIBLIFT, "export", "works.jsonl", "-o", output, "--jobs", str(jobs), "--match", match]


def _export(folder, output, jobs=1, match="none"):
    return cost(_command(folder, output, jobs, match), cwd=folder)


def _beside_the_floor(lines, folder):
    names = {"all": "Export", "none": "Export with `--match none`"}
    seconds, floors = ({match: [] for match in names} for _ in range(2))
    for turn in range(ROUNDS):
        for match in sorted(names, reverse=bool(turn % 2)):
            before = _floor(lines)
            seconds[match].append(_export(folder, f"{match}.nt", match=match).cpu)
            floors[match].append((before + _floor(lines)) / 2)
    for match, name in names.items():
        with (folder / f"{match}.nt").open("rb") as triples:
            size = f"{len(lines):,} records, {sum(1 for _ in triples):,} triples"
        spent, floor = seconds[match], floors[match]
        detail = f"{size}: {median(spent):.2f} against {median(floor):.3f} CPU s"
        yield Figure(f"{name}, against `orjson.loads`", median_ratio(spent, floor), detail)
    matched, plain = seconds["all"], seconds["none"]
    detail = f"{median(matched):.2f} against {median(plain):.2f} CPU s"
    yield Figure("Export, against `--match none`", median_ratio(matched, plain), detail)


def _formats_and_jobs(lines, folder):
    def side_by_side():
        left, right = (shlex.join(_command(folder, name)) for name in ("left.nt", "right.nt"))
        return cost(["sh", "-c", f"{left} & {right} && wait $!"], cwd=folder)

    rounds = [
        (
            _export(folder, "one.nt"),
            _export(folder, "two.nt", jobs=2),
            _export(folder, "one.ttl"),
            side_by_side(),
        )
        for _ in range(ROUNDS)
    ]
    assert filecmp.cmp(folder / "one.nt", folder / "two.nt", shallow=False)
    ones, twos, turtles, pairs = zip(*rounds, strict=True)
    one, turtle = ([each.cpu for each in costs] for costs in (ones, turtles))
    alone, together, apart = ([each.wall for each in costs] for costs in (ones, twos, pairs))
    triples = len(_triples(folder / "one.nt"))
    assert _triples(folder / "one.ttl") == _triples(folder / "one.nt")
    ours, theirs = triples / median(one), _peer_speed(lines[::PEER_EVERY], folder)

    detail = f"{ours:,.0f} against {theirs:,.0f} triples a CPU second"
    yield Figure("Speed of `export`, against rdflib with pySHACL", ours / theirs, detail)
    detail = f"{median(turtle):.2f} against {median(one):.2f} CPU s"
    yield Figure("Turtle, against N-Triples", median_ratio(turtle, one), detail)
    detail = f"{median(together):.2f} against {median(alone):.2f} s"
    yield Figure("Speed of two jobs, against one", median_ratio(alone, together), detail)
    detail = f"both in {median(apart):.2f} s: the most that this machine's second core adds"
    yield Figure("Speed of two separate exports at once", 2 * median_ratio(alone, apart), detail)


def _floor(lines):
    began = time.process_time()
    for line in lines:
        orjson.loads(line)
    return time.process_time() - began


def _triples(file):
    return {hash(quad) for quad in pyoxigraph.parse(path=file)}


def _peer_speed(lines, folder):
    """The peer is handed the triples, so it pays for neither the JSON nor the mapping."""
    ours, theirs, spent = folder / "sample.nt", folder / "peer.nt", folder / "seconds"
    report = biblift.export(map(orjson.loads, lines), ours, options=biblift.Options(match="none"))
    cost([sys.executable, _PEER, ours, SHAPES, theirs, spent])
    assert _triples(theirs) == _triples(ours)
    return report.triples / float(spent.read_text())


def _start_up(folder):
    commands = (
        [*BIBLIFT, "export", EXAMPLES, "-o", folder / "examples.ttl"],
        [sys.executable, "-c", "import rdflib"],
    )
    rounds = [[cost(command).cpu for command in commands] for _ in range(3 * ROUNDS)]
    ours, theirs = map(median, zip(*rounds, strict=True))
    detail = f"{ours:.3f} against {theirs:.3f} CPU s"
    return Figure("Export of the examples, against `import rdflib`", ours / theirs, detail)
