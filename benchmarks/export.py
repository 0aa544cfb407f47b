"""An export of the real Crossref records, beside `orjson.loads` and pySHACL."""

import filecmp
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

    def export(output, *flags):
        (folder / output).unlink(missing_ok=True)
        return cost([*BIBLIFT, "export", "works.jsonl", "-o", output, *flags], cwd=folder)

    floors, ones, twos, plain = [], [], [], []
    for _ in range(ROUNDS):
        before = _floor(lines)
        ones.append(export("one.ttl", "--jobs=1"))
        floors.append((before + _floor(lines)) / 2)
        twos.append(export("two.ttl", "--jobs=2"))
        plain.append(export("plain.ttl", "--jobs=1", "--match=none").cpu)
    assert filecmp.cmp(folder / "one.ttl", folder / "two.ttl", shallow=False)

    spent = [each.cpu for each in ones]
    size = f"{len(lines):,} records, {_count(folder / 'one.ttl'):,} triples"
    detail = f"{size}: {median(spent):.2f} against {median(floors):.3f} CPU s"
    yield Figure("Export, against `orjson.loads`", median_ratio(spent, floors), detail)
    alone, together = ([each.wall for each in costs] for costs in (ones, twos))
    detail = f"{median(together):.2f} against {median(alone):.2f} s"
    yield Figure("Speed of two jobs, against one", median_ratio(alone, together), detail)
    detail = f"{median(spent):.2f} against {median(plain):.2f} CPU s"
    yield Figure("Export, against `--match none`", median_ratio(spent, plain), detail)
    ours = _count(folder / "plain.ttl") / median(plain)
    theirs = _peer_speed(lines[::PEER_EVERY], folder)
    detail = f"{ours:,.0f} against {theirs:,.0f} triples a CPU second, neither with matching"
    yield Figure("Speed of `export`, against rdflib with pySHACL", ours / theirs, detail)
    yield _start_up(folder)


def _count(file):
    return sum(1 for _ in pyoxigraph.parse(path=file))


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
