"""Which works of the graph a work cites."""

from typing import Any

from biblift.model.works import Work
from biblift.pipeline.run import Run
from biblift.pipeline.stages.admitted import Admitted
from biblift.pipeline.tables import Partition, Slice, Table
from biblift.pipeline.task import Task
from biblift.resolving import citations
from biblift.resolving.citations import Citable, Citation, CitedWork


def give_rows(task: Task, works: list[Work]) -> None:
    task.emit(citations.citables(works, task.setup.base))
    task.emit(citations.citations(works))


def resolve_citations(run: Run, admitted: Admitted) -> list[Table[Any]]:
    rows = admitted.rows.table(Citable), admitted.rows.table(Citation)
    cited = run.over("Resolving citations", _resolve_citations, *rows)
    run.discard(*rows)
    return [cited.table(CitedWork)]


def _resolve_citations(task: Task, partition: Partition) -> None:
    for part in partition.slices():
        task.emit(citations.cited_works(part.rows(Citable), part.rows(Citation)))


def cited_works(decisions: Slice) -> dict[str, dict[str, str]]:
    """By the key of a work: its references, each with the term of the work that it leads to."""
    cited: dict[str, dict[str, str]] = {}
    for row in decisions.rows(CitedWork):
        cited.setdefault(row.key, {})[row.reference] = row.term
    return cited
