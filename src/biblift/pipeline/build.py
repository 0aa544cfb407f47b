"""The pipeline: which stage follows which."""

from pathlib import Path
from typing import NamedTuple

from biblift.identities.memory import read_memory, recall
from biblift.identities.naming import Names
from biblift.identities.people import name_people
from biblift.merging.dblp.index import DblpFiles
from biblift.pipeline.fates import Exported
from biblift.pipeline.run import Run
from biblift.pipeline.stages.describe import describe_entities, describe_works, withdraw
from biblift.pipeline.stages.map import read_and_map
from biblift.pipeline.stages.merge import merge
from biblift.resolving.dblp.stage import find_in_dblp
from biblift.resolving.resolve import Resolved, resolve
from biblift.resolving.works.stage import Records, same_works
from biblift.running.task import rare_collections
from biblift.tables.table import Table


class Built(NamedTuple):
    parts: list[Path]
    """The graph's text, validated and in order."""
    works: Table[Exported]
    records: Records
    dblp: DblpFiles | None
    resolved: Resolved
    names: Names


@rare_collections()
def build(run: Run) -> Built:
    """read -> map -> merge -> resolve -> name -> describe -> validate -> write"""
    memory = read_memory(run)
    records = same_works(run, read_and_map(run))
    dblp = find_in_dblp(run, records)
    admitted = merge(run, records, dblp)
    while True:
        recalled = recall(run, admitted, memory)
        resolved = resolve(run, admitted, memory.meanings)
        people = name_people(run, memory, recalled, resolved.on_people.attributions)
        names = Names(recalled, people, memory.generation)
        described = describe_works(run, admitted.works, resolved, names)
        if not described.invalid:
            break
        # A rejected work is no evidence, so the others are resolved again without it.
        admitted = withdraw(run, admitted.works, described)
    run.review_decisions(admitted)
    parts = describe_entities(run, described, memory)
    return Built(parts, described.results.table(Exported), records, dblp, resolved, names)
