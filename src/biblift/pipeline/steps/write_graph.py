"""Link and write a partition's works; then describe, validate and write what they mention."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from zlib import crc32

from msgspec import msgpack

from biblift.completion.things import (
    Mention,
    Someone,
    combine,
    creator_types,
    describe_creator,
    describe_thing,
)
from biblift.linking.people import People
from biblift.linking.questions import Answers, link_citations
from biblift.linking.renames import Renames
from biblift.linking.venues import link_thing, link_venue
from biblift.pipeline.parts import PartWriter, part_writer
from biblift.pipeline.shuffle import Partition, slices
from biblift.pipeline.steps.findings import record_findings
from biblift.pipeline.steps.merge_works import Accepted, AcceptedSlice
from biblift.pipeline.task import Task
from biblift.rdf.terms import Node, key_of, term_of, text_of

_ANSWERS = msgpack.Decoder(list[tuple[int, Answers]])
_BATCH = msgpack.Decoder(list[Accepted])
_MENTIONS = msgpack.Decoder(list[tuple[int, str, Mention]])
_STREAM = [term_of("dblp:Stream")]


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
            task.spill("things").extend(
                [(crc32(term.encode()), term, mention) for term, mention in mentions.items()]
            )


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

    def mention(term: str, new: Mention) -> None:
        known = mentions.setdefault(term, new)
        if known is not new:
            mentions[term] = combine(known, new)

    for batch in accepted.batches:
        works = _BATCH.decode(batch)
        for work in works:
            subject, node = next(iter(work.description.items()))
            if "cito:cites" in node:
                link_citations(subject, node, answers)
            link_venue(node, base, renames, named_by_dblp=work.in_dblp)
            if work.creators:
                for term, someone in people.link(work.description, node, work.creators, work.year):
                    mention(term, someone)
        part.write([work.description for work in works])
    for term, thing in accepted.things:
        mention(link_thing(term, thing.node, base, renames), thing)
    return mentions


def write_things(task: Task, partition: Partition) -> None:
    kinds = creator_types()
    check = task.tools.checker.check
    counts: dict[str, int] = {}
    with part_writer(task) as part:
        for items in slices(partition, _MENTIONS):
            things: dict[tuple[int, str], Mention] = {}
            for hashed, term, new in items:
                known = things.setdefault((hashed, term), new)
                if known is not new:
                    things[hashed, term] = combine(known, new)
            descriptions = []
            for place in sorted(things):
                thing = things[place]
                if isinstance(thing, Someone):
                    node, types = describe_creator(thing, kinds), {}
                elif thing.node:
                    node = describe_thing(thing)
                    types = _types_pointed_to(node)
                else:
                    continue
                description = {place[1]: node}
                if findings := check(description, types):
                    record_findings(task, findings, None, rejecting=False)
                kind = node["rdf:type"][-1] if "rdf:type" in node else "<untyped>"
                counts[kind] = counts.get(kind, 0) + 1
                descriptions.append(description)
                if len(descriptions) >= 256:
                    part.write(descriptions)
                    descriptions.clear()
            part.write(descriptions)
    for kind, count in counts.items():
        task.tally.count("things", key_of(text_of(kind)), count)


def _types_pointed_to(node: Node) -> dict[str, list[str]]:
    return dict.fromkeys(node.get("dblp:publishedInStream", ()), _STREAM)


def check_graph(task: Task, files: list[Path]) -> None:
    """Run those of the user's shapes that look beyond one description."""
    record_findings(task, task.tools.checker.check_graph(files), None, rejecting=False)
