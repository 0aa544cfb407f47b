"""Finding duplicates, beside bib-dedupe: `python -m benchmarks.duplicates`."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean

import biblift
from benchmarks.environments import peer_python
from benchmarks.identity import SETS, scored
from benchmarks.measuring import Figure, cost
from tests.support import ROOT, SHARED, write_lines

_PEER = "bib-dedupe==0.11.0"


def figures(folder):
    ours = theirs = 0
    for name in sorted(path.name for path in SETS.glob("works-*")):
        score, seconds = scored(name, folder, "--match", "works")
        peer, peer_seconds = _peer_scored(name, folder)
        ours, theirs = ours + seconds, theirs + peer_seconds
        detail = (
            f"precision {score['precision']:.3f}, {seconds:.1f} CPU s; bib-dedupe "
            f"{peer['f1']:.3f}, precision {peer['precision']:.3f}, {peer_seconds:.1f} CPU s"
        )
        yield Figure(f"F1 on `{name}`", score["f1"], detail, "")
    detail = f"{ours:.1f} against {theirs:.1f} CPU s, whole commands on all sets"
    yield Figure("Speed of `export --match works`, against bib-dedupe", theirs / ours, detail)
    yield editorials(folder)


def _peer_scored(name, folder):
    script, graph = ROOT / "benchmarks" / "peers" / "with_bib_dedupe.py", folder / "peer.nt"
    command = [peer_python(_PEER), "-I", script, SETS / name / "records.jsonl.gz", graph]
    spent = cost(command, cwd=folder)
    scorer = [sys.executable, SHARED / "tools" / "score_identity.py", SETS / name, graph]
    words = subprocess.check_output(scorer, text=True).split()[1:]
    return dict(zip(words[::2], map(float, words[1::2]), strict=True)), spent.cpu


def editorials(folder):
    """One title and one author put all records in the same blocks."""
    _export_editorials(folder, 2)
    fixed, few = (fmean(_export_editorials(folder, n) for _ in range(10)) for n in (2, 2_000))
    many = _export_editorials(folder, 20_000)
    detail = f"{many:.2f} against {few:.2f} CPU s, each less the {fixed:.2f} s of two records"
    ratio = (many - fixed) / (few - fixed)
    return Figure('Cost of 20,000 "Editorials", against 2,000', ratio, detail)


def _export_editorials(folder, count):
    records = (
        {
            "id": f"urn:editorial:{number}",
            "type": "article-journal",
            "title": "Editorial",
            "author": [{"given": "Ilka", "family": "Tarnow"}],
            "container-title": "Journal of Moss",
            "issued": {"date-parts": [[2020]]},
            "volume": str(1 + number // 12),
            "issue": str(1 + number % 12),
        }
        for number in range(count)
    )
    path = write_lines(folder / "editorials.jsonl", records)
    began = time.process_time()
    biblift.export(path, folder / "graph.nt", options=biblift.Options(match="works", jobs=1))
    return time.process_time() - began


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for figure in figures(Path(scratch)):
            print(figure.row(), flush=True)
