"""The pipeline: which stage follows which."""

from pathlib import Path
from typing import NamedTuple

from biblift.model.works import Version
from biblift.pipeline.run import Run
from biblift.pipeline.stages.describe import describe_entities, describe_works, withdraw
from biblift.pipeline.stages.identities import read_memory, recall
from biblift.pipeline.stages.map import read_and_map
from biblift.pipeline.stages.merge import harvest_dblp, merge
from biblift.pipeline.stages.resolve import Resolved, resolve
from biblift.pipeline.stages.works import same_works
from biblift.pipeline.tables import Table


class Built(NamedTuple):
    parts: list[Path]
    """The graph's text, validated and in order."""
    versions: Table[Version]
    dblp: Path | None
    resolved: Resolved


def build(run: Run) -> Built:
    """read -> map -> merge -> resolve -> describe -> validate -> write"""
    memory = read_memory(run)
    versions = same_works(run, read_and_map(run))
    dblp = harvest_dblp(run, versions)
    admitted = merge(run, versions, dblp)
    while True:
        recall(run, admitted, memory)
        resolved = resolve(run, admitted)
        described = describe_works(run, admitted.works, resolved)
        if not described.invalid:
            break
        # A rejected work is no evidence, so the others are resolved again without it.
        admitted = withdraw(run, admitted.works, described)
    run.discard(admitted.works)
    return Built(describe_entities(run, described, memory), versions, dblp, resolved)
