"""Between merging and writing: what the works learn from dblp and from each other."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import msgpack

from biblift.linking.dblp.harvest import harvest
from biblift.linking.questions import Entry, answer
from biblift.linking.renames import Evidence, build_renames
from biblift.pipeline.shuffle import Partition, slices
from biblift.pipeline.steps.merge_works import keep_evidence
from biblift.pipeline.task import Task
from biblift.pipeline.workfolder import draft_of

_ENTRIES = msgpack.Decoder(list[Entry])


def harvest_dblp(task: Task, doi_files: list[Path]) -> None:
    def dois() -> Iterator[str]:
        for file in doi_files:
            yield from msgpack.decode(file.read_bytes())

    with draft_of(task.path("dblp")) as draft:
        harvest(task.setup.link_dblp or "", dois(), draft)


def answer_questions(task: Task, partition: Partition) -> None:
    evidence = Evidence()
    for entries in slices(partition, _ENTRIES):
        task.spill("answers").extend(answer(entries, task.setup.base, evidence).items())
    keep_evidence(task, evidence)


def join_venues(task: Task, evidence_files: list[Path]) -> None:
    gathered = (msgpack.decode(file.read_bytes(), type=Evidence) for file in evidence_files)
    with draft_of(task.path("renames")) as draft:
        build_renames(draft, gathered)
