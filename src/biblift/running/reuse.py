"""What a step gave for one slice of its tables, kept for the project's next build.

A few new records touch few slices, so most of a stage that looks at nothing else can be repeated
from its recordings. Each is a file, named by all that the step depends on.
"""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256

from msgspec import Struct, msgpack

from biblift.running.tally import Tally
from biblift.running.task import Task
from biblift.tables.table import Buckets
from biblift.tables.workfolder import new_file


class _Recording(Struct, array_like=True):
    tally: Tally
    rows: dict[str, Buckets]


def reusing(
    task: Task, name: str, inputs: Iterable[bytes | memoryview], step: Callable[[Task], None]
) -> None:
    """Do a step that depends only on the rules and its `inputs`, and only emits and tallies."""
    if (reuse := task.setup.reuse) is None:
        step(task)
        return
    digest = sha256(reuse.rules.encode())
    for each in inputs:
        digest.update(each)
    file = task.setup.folder / f"{name}-{digest.hexdigest()[:32]}"
    if reuse.earlier:
        with suppress(OSError):
            os.link(reuse.earlier / file.name, file)
    if file.exists():
        recording = msgpack.decode(file.read_bytes(), type=_Recording)
    else:
        step(own := Task(task.setup, None))
        recording = _Recording(own.tally, own.rows())
        with new_file(file) as stream:
            stream.write(msgpack.encode(recording))
    task.tally.add(recording.tally)
    task.add_rows(recording.rows)
