"""Load: records and RDF files become a store."""

from dataclasses import dataclass
from pathlib import Path

from biblift.api.graph import assembled
from biblift.files.output import check_output
from biblift.pipeline.options import DEFAULT_BASE, FilePath, Options
from biblift.pipeline.report import Report
from biblift.store.building import build_store
from biblift.store.layout import check_target


@dataclass(frozen=True)
class Loaded:
    report: Report
    triples: int

    def summary(self) -> str:
        """What became of the records, if there were any, and what the store holds."""
        records = f"{self.report.summary()}\n" if self.report.read else ""
        return f"{records}Loaded {self.triples:,} triples."


def load(inputs: list[str], store: FilePath, options: Options | None = None) -> Loaded:
    """Replace the store by the graph of the inputs. If that fails, the store stays as it was."""
    options = options or Options()
    folder = Path(store)
    check_target(folder)
    check_output(folder, map(Path, inputs), folder=True)
    with assembled(inputs, options) as graph:
        # RDF files were named under a base of their own, which need not be said again.
        guess = options.base == DEFAULT_BASE and not graph.report.exported
        summary = build_store(
            graph.files, folder, graph.base, guess_base=guess, progress=options.progress
        )
        return Loaded(graph.report, summary.triples)
