"""How well matching agrees with the labelled sets: `python -m benchmarks.identity [SET...]`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.measuring import Figure, cost
from tests.support import BIBLIFT, SHARED

SETS = SHARED / "data" / "identity"
_SCORER = SHARED / "tools" / "score_identity.py"


def scored(name, folder, *flags):
    """The scorer's figures for an export of a set, and the export's CPU seconds."""
    graph = folder / "graph.nt"
    records = sorted((SETS / name).glob("*.jsonl.gz"))
    spent = cost([*BIBLIFT, "export", *records, "-o", graph, "--jobs", "1", *flags], cwd=folder)
    answer = subprocess.check_output([sys.executable, _SCORER, SETS / name, graph], text=True)
    words = answer.split()[1:]
    return dict(zip(words[::2], map(float, words[1::2]), strict=True)), spent.cpu


def figures(folder, names=()):
    for name in names or sorted(path.name for path in SETS.iterdir() if path.is_dir()):
        score, seconds = scored(name, folder, "--match", name.partition("-")[0])
        detail = f"precision {score['precision']:.3f}, recall {score['recall']:.3f}"
        if "at_a_person" in score:
            detail += f", {score['at_a_person']:.1%} at a person"
        yield Figure(f"F1 on `{name}`", score["f1"], f"{detail}; {seconds:.1f} CPU s", "")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for figure in figures(Path(scratch), sys.argv[1:]):
            print(f"{figure.name}: {figure.value:.3f} ({figure.detail})", flush=True)
