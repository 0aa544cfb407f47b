"""Measure biblift beside its peers, and write the table and the plot for the docs."""

import argparse
import re
import tempfile
import time
from importlib import import_module
from pathlib import Path

from tests.support import ROOT

TOPICS = (
    "export",
    "project",
    "lists",
    "map_peers",
    "scaling",
    "lasting",
    "linking",
    "limits",
    "validation",
    "serving",
    "pushing",
)
PAGE = ROOT / "docs" / "performance.md"
PLOT = ROOT / "docs" / "images" / "performance.png"

_HEAD = "| Figure | Measured | From |\n|---|--:|---|"


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"some of: {', '.join(TOPICS)}")
    parser.add_argument("--write", action="store_true", help="put the results in the docs")
    arguments = parser.parse_args()
    if unknown := set(arguments.topics) - set(TOPICS):
        parser.error(f"unknown topic {min(unknown)}")
    for topic in arguments.topics or TOPICS:
        print(f"\n{topic}\n{_HEAD}", flush=True)
        rows, began = [_HEAD], time.monotonic()
        with tempfile.TemporaryDirectory() as folder:
            for figure in import_module(f"benchmarks.{topic}").figures(Path(folder)):
                rows.append(figure.row())
                print(rows[-1], flush=True)
        print(f"{topic} took {time.monotonic() - began:.0f} s", flush=True)
        if arguments.write:
            _write_table(topic, "\n".join(rows))
    if arguments.write:
        _plot()


def _write_table(topic, table):
    start, end = f"<!-- {topic} -->\n", "<!-- end -->"
    before, found, rest = PAGE.read_text(encoding="utf-8").partition(start)
    assert found, f"{PAGE} lacks {start}"
    PAGE.write_text(f"{before}{start}{table}\n{rest[rest.index(end) :]}", encoding="utf-8")


def _plot():
    """Drawn from the page's tables, so that one topic can be measured again alone."""
    from matplotlib.figure import Figure

    page = PAGE.read_text(encoding="utf-8")
    rows = re.findall(r"^\| Speed of `(\w+)`, against (.+?) \| ([\d.]+)×", page, re.MULTILINE)
    figure = Figure(figsize=(7, 0.9 + 0.38 * len(rows)), layout="constrained")
    axes = figure.subplots()
    labels = [f"{command} against {peer}" for command, peer, _ in rows]
    bars = axes.barh(labels, [float(ratio) for _, _, ratio in rows], color="#2f62b5")
    axes.bar_label(bars, [f"{ratio}×" for _, _, ratio in rows], padding=3)
    axes.set_xlabel("biblift's speed as a multiple of the peer's, by CPU time")
    axes.invert_yaxis()
    axes.margins(x=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(PLOT, dpi=110, metadata={"Software": None})


if __name__ == "__main__":
    main()
