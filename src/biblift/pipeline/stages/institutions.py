"""Which institutions an affiliation names."""

from dataclasses import dataclass, field
from typing import Any

from biblift.model.institutions import InstitutionLinks
from biblift.model.works import Work
from biblift.pipeline.run import Run
from biblift.pipeline.stages.admitted import Admitted
from biblift.pipeline.tables import Slice, Table
from biblift.pipeline.task import Task


@dataclass
class Decisions:
    tables: list[Table[Any]] = field(default_factory=list)


def give_rows(task: Task, works: list[Work]) -> None:
    pass


def resolve_institutions(run: Run, admitted: Admitted) -> Decisions:
    return Decisions()


class Linker:
    def __init__(self, decided: Decisions, task: Task) -> None:
        pass

    def links(self, works: list[Work], decisions: Slice) -> list[InstitutionLinks]:
        return [{} for _ in works]

    def close(self) -> None:
        pass
