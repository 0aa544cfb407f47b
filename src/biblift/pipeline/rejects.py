"""Rejected records: noted by their place, then read again whole for the rejects file."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from msgspec import json, msgpack

from biblift.merging.model import Origin
from biblift.pipeline.shuffle import Shuffle, slices
from biblift.pipeline.task import Task
from biblift.pipeline.workfolder import new_file
from biblift.reading.pieces import Piece
from biblift.reading.rereading import whole_records

Reject = tuple[int, Origin, str, str]
"""A number that keeps the input's order, the record's place, the reason, and its work's term."""

_REJECTS = msgpack.Decoder(list[Reject])
_PARTICULARS = re.compile(r' \(.*|"[^"]*"|\b10\.\d{4,}/\S+|\d+')


def reject(task: Task, origins: list[Origin], name: str, cause: str, term: str = "") -> None:
    """Leave out the records of a work. Without a name, the cause is a sentence of its own."""
    reason = f"{name} {cause}, so it was left out" if name else cause
    task.spill("rejects").extend((origin[0] << 8, origin, reason, term) for origin in origins)
    task.tally.count("records", "rejected", len(origins))
    for _, _, file, line in origins:
        if name:
            task.tally.remark("rejected", cause, (name, "", f"{file}:{line}"))
        else:
            general = _PARTICULARS.sub("…", cause)[:80]
            task.tally.remark("rejected", general, ("", cause, f"{file}:{line}"))


def in_order(rejects: Shuffle) -> Iterator[Reject]:
    for items in slices(rejects.between(), _REJECTS):
        yield from sorted(items)


def by_piece(rejects: Shuffle, pieces: list[Piece]) -> Iterator[tuple[Piece, list[Reject]]]:
    for number, group in groupby(in_order(rejects), key=itemgetter(0)):
        yield pieces[number >> 8], list(group)


def write_rejects(task: Task, share: tuple[Piece, Iterable[Reject]]) -> None:
    """Mapping reads only some fields, and keeping every record whole would double the disk."""
    piece, rejects = share
    places = {origin[1]: origin[2:] for _, origin, _, _ in rejects}
    whole = whole_records(piece, task.tools.sources, places)
    with new_file(task.path("rejected")) as lines:
        for _, (_, ordinal, file, line), reason, _ in rejects:
            entry = {"file": file, "line": line, "reason": reason, "record": whole[ordinal]}
            lines.write(json.encode(entry) + b"\n")
