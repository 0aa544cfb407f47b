"""Which works are preprints or versions of others."""

from typing import Any

from biblift.model.works import Work
from biblift.pipeline.run import Run
from biblift.pipeline.stages.admitted import Admitted
from biblift.pipeline.tables import Slice, Table
from biblift.pipeline.task import Task
from biblift.rdf.terms import Node


def give_rows(task: Task, works: list[Work]) -> None:
    pass


def resolve_preprints(run: Run, admitted: Admitted) -> list[Table[Any]]:
    return []


def related_works(decisions: Slice) -> dict[str, Node]:
    """By the key of a work: its statements on the works that it is a version of."""
    return {}
