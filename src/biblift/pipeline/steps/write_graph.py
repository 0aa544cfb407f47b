"""Link and write a partition's works; then describe, validate and write what they mention."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import repeat
from operator import itemgetter
from pathlib import Path

from msgspec import msgpack
from zstandard import ZstdDecompressor

from biblift.completion.things import (
    Mention,
    Someone,
    creator_types,
    describe_creator,
    describe_thing,
    gather,
)
from biblift.linking.people import People
from biblift.linking.questions import Answers, link_citations
from biblift.linking.renames import Renames
from biblift.linking.venues import link_thing, link_venue
from biblift.pipeline.parts import PartWriter, part_writer
from biblift.pipeline.shuffle import Partition, slices, spill_by_term
from biblift.pipeline.steps.findings import record_findings
from biblift.pipeline.steps.merge_works import Accepted, AcceptedSlice
from biblift.pipeline.task import Task
from biblift.rdf.terms import Description, key_of, term_of, text_of

_ANSWERS = msgpack.Decoder(list[tuple[int, Answers]])
_BATCH = msgpack.Decoder(list[Accepted])
_MENTIONS = msgpack.Decoder(list[tuple[int, str, Mention]])
_STREAM, _UNTYPED = [term_of("dblp:Stream")], [term_of("rdfs:Resource")]
_TERM_AND_MENTION, _TERM_AND_HASH = itemgetter(1, 2), itemgetter(1, 0)
_THINGS_AT_ONCE = 128


def write_works(task: Task, share: tuple[Path, Partition, Path]) -> None:
    accepted_file, answer_partition, renames_file = share
    replies = (reply for items in slices(answer_partition, _ANSWERS) for reply in _by_asker(items))
    reply = next(replies, None)
    with closing(Renames(renames_file)) as renames, part_writer(task) as part:
        for accepted in _slices(accepted_file):
            answers: Answers = {}
            if reply and reply[0] == accepted.asker:
                answers, reply = reply[1], next(replies, None)
            mentions = _link_and_write(task, accepted, answers, renames, part)
            spill_by_term(task.spill("things"), mentions.items())


def _by_asker(items: list[tuple[int, Answers]]) -> list[tuple[int, Answers]]:
    gathered: dict[int, Answers] = {}
    for asker, answers in items:
        gathered.setdefault(asker, {}).update(answers)
    return sorted(gathered.items())


def _slices(path: Path) -> Iterator[AcceptedSlice]:
    with path.open("rb") as file:
        while size := int.from_bytes(file.read(8)):
            yield msgpack.decode(file.read(size), type=AcceptedSlice)


def _link_and_write(
    task: Task, accepted: AcceptedSlice, answers: Answers, renames: Renames, part: PartWriter
) -> dict[str, Mention]:
    base = task.setup.base
    learnt = renames.get if task.setup.link_dblp else None
    people = People(base, answers, learnt, task.tools.corrections.same, task.tally.matched)
    mentions: dict[str, Mention] = {}

    for batch in map(ZstdDecompressor().decompress, accepted.batches):
        works = _BATCH.decode(batch)
        for work in works:
            subject = next(iter(work.description))
            node = work.description[subject]
            if "cito:cites" in node:
                link_citations(subject, node, answers)
            link_venue(node, base, renames, keep_name=work.venue_is_stated)
            if work.creators:
                gather(mentions, people.link(work.description, node, work.creators, work.year))
        part.write([work.description for work in works])
    gather(
        mentions, ((link_thing(t, each.node, base, renames), each) for t, each in accepted.things)
    )
    return mentions


def write_things(task: Task, partition: Partition) -> None:
    kinds = creator_types()
    with part_writer(task) as part:
        for items in slices(partition, _MENTIONS):
            things: dict[str, Mention] = {}
            gather(things, map(_TERM_AND_MENTION, items))
            terms = sorted(sorted(things), key=dict(map(_TERM_AND_HASH, items)).__getitem__)
            for start in range(0, len(terms), _THINGS_AT_ONCE):
                batch = terms[start : start + _THINGS_AT_ONCE]
                part.write(_checked(task, {term: things[term] for term in batch}, kinds))


def _checked(task: Task, things: dict[str, Mention], kinds: list[list[str]]) -> list[Description]:
    """The descriptions of things. A violation here is about no one record, so it rejects none."""
    nodes: Description = {}
    streams: dict[str, list[str]] = {}
    for term, thing in things.items():
        if isinstance(thing, Someone):
            nodes[term] = describe_creator(thing, kinds)
        elif thing.node:
            nodes[term] = describe_thing(thing)
            streams |= dict.fromkeys(thing.node.get("dblp:publishedInStream", ()), _STREAM)
    descriptions = [{term: node} for term, node in nodes.items()]
    check = task.tools.checker.check
    for findings in filter(None, map(check, descriptions, repeat(streams))):
        record_findings(task, findings)
    counts = Counter([node.get("rdf:type", _UNTYPED)[-1] for node in nodes.values()])
    for kind, count in counts.items():
        task.tally.count("things", key_of(text_of(kind)), count)
    return descriptions


def check_graph(task: Task, files: list[Path]) -> None:
    """Run those of the user's shapes that look beyond one description."""
    record_findings(task, task.tools.checker.check_graph(files))
