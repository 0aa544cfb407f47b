"""Merge, complete and validate the works of a partition, and gather what linking needs."""

from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from zlib import crc32

from msgspec import Struct, msgpack

from biblift.completion.iris import toc_term, work_stem
from biblift.completion.placement import Placement
from biblift.completion.publication import Completed
from biblift.completion.things import OWN_RECORD, Thing
from biblift.linking.dblp.adoption import Lesson, adopt_facts, adopt_venue
from biblift.linking.dblp.index import DblpIndex
from biblift.linking.people import declared_questions
from biblift.linking.questions import Questions
from biblift.linking.renames import Evidence
from biblift.merging.model import Creator, Version, Work
from biblift.merging.works import conflicts, merge
from biblift.pipeline.rejects import reject
from biblift.pipeline.shuffle import Partition, slices
from biblift.pipeline.steps.findings import record_findings
from biblift.pipeline.steps.map_records import VERSIONS, grouped
from biblift.pipeline.task import Task
from biblift.pipeline.workfolder import new_file
from biblift.rdf.terms import Description, key_of, text_of

_BATCH = 64


class Accepted(Struct, array_like=True, gc=False):
    """A valid work whose links are not final yet."""

    description: Description
    creators: list[Creator]
    year: int
    in_dblp: bool


class AcceptedSlice(Struct, array_like=True):
    asker: int
    """The smallest hash in the slice, under which its answers come back."""
    batches: list[bytes]
    """Each a list of `Accepted`; small, so that they are decoded while the cache holds them."""
    things: list[tuple[str, Thing]]


def merge_works(task: Task, share: tuple[Partition, Path | None]) -> None:
    partition, dblp_file = share
    evidence = Evidence()
    with ExitStack() as stack:
        dblp = stack.enter_context(closing(DblpIndex(dblp_file))) if dblp_file else None
        accepted = stack.enter_context(new_file(task.path("accepted")))
        for items in slices(partition, VERSIONS):
            works = _Slice(task, min(item[0] for item in items), dblp, evidence)
            for key, versions in grouped(items):
                works.take(key, versions)
            frame = msgpack.encode(works.close())
            accepted.write(len(frame).to_bytes(8))
            accepted.write(frame)
    keep_evidence(task, evidence)


def keep_evidence(task: Task, evidence: Evidence) -> None:
    if evidence != Evidence():
        with new_file(task.path("evidence")) as file:
            file.write(msgpack.encode(evidence))


class _Slice:
    def __init__(self, task: Task, asker: int, dblp: DblpIndex | None, evidence: Evidence) -> None:
        self._task = task
        self._tools = task.tools
        self._dblp = dblp
        self._evidence = evidence
        self._questions = Questions(task.setup.base)
        self._result = AcceptedSlice(asker, [], [])
        self._batch: list[Accepted] = []
        self._placements: set[Placement] = set()
        self._profiles: list[tuple[str | None, str, tuple[str, ...]]] = []
        self._records = 0

    def take(self, key: str, versions: list[Version]) -> None:
        tools, tally = self._tools, self._task.tally
        work = merge(key, versions, tools.policy)
        preferred = work.versions[0]
        record = adopt_facts(work, self._dblp) if self._dblp else None
        if tools.corrections.by_work:
            tools.corrections.apply(work, tally.matched)
        if work.skipped:
            self._skip(work, work.skipped)
            return
        completed = tools.completer.complete(work, tools.policy.rank(preferred.source)[0])
        lessons = adopt_venue(completed, record, self._dblp) if record and self._dblp else []
        findings = tools.checker.check(completed.description, completed.types)
        if findings:
            record_findings(self._task, findings, key, _place(preferred), rejecting=True)
            if causes := sorted({each.message for each in findings if each.is_violation}):
                origins = [origin for version in work.versions for origin in version.origins]
                reject(self._task, origins, key, " and ".join(causes), f"{self._stem(work)}>")
                tally.count("descriptions", "rejected")
                return
        self._accept(work, completed, lessons)

    def _stem(self, work: Work) -> str:
        return work_stem(self._task.setup.base, work.key, has_doi="lift:doi" in work.facts)

    def _skip(self, work: Work, cause: str) -> None:
        count = sum(len(version.origins) for version in work.versions)
        self._task.tally.count("records", "skipped", count)
        self._task.tally.remark("skipped", cause, (work.key, "", _place(work.versions[0])), count)

    def _accept(self, work: Work, completed: Completed, lessons: list[Lesson]) -> None:
        description, _, placement, things, year = completed
        subject, node = next(iter(description.items()))
        self._questions.hear(work, subject, node, self._evidence)
        self._placements.add(placement)
        self._result.things += things
        if placement.own_names or work.term:
            self._result.things.append((subject, OWN_RECORD))
            self._evidence.lessons.update(lessons)
            own_toc = toc_term(self._task.setup.base, f"{self._stem(work)}>")
            toc = node.get("dblp:listedOnTocPage", [own_toc])[0]
            self._evidence.own.update((name, subject, toc) for name in placement.own_names)
            self._task.tally.count("works", "in dblp", bool(work.term))
        number = int(year) if year and len(year) < 6 and year.isdecimal() else 0
        self._batch.append(Accepted(description, work.creators, number, bool(work.term)))
        if len(self._batch) >= _BATCH:
            self._result.batches.append(msgpack.encode(self._batch))
            self._batch.clear()
        self._profiles.append((year, node.get("rdf:type", [""])[-1], tuple(node)))
        for version in work.versions:
            self._records += len(version.origins)
        if work.notes or len(work.versions) > 1 or "lift:creatorsCut" in work.facts:
            self._remark(work)

    def _remark(self, work: Work) -> None:
        tally, place = self._task.tally, _place(work.versions[0])
        if "lift:creatorsCut" in work.facts:
            work.notes.append(("the source cut the list of authors short", ""))
        for cause, detail in dict.fromkeys(work.notes):
            tally.remark("note", cause, (work.key, detail[:200], place))
        if len(work.versions) > 1:
            for name, values in conflicts(work, self._tools.policy):
                tally.remark("conflict", name, (work.key, values[:1000], place))

    def close(self) -> AcceptedSlice:
        result, questions = self._result, self._questions
        result.batches.append(msgpack.encode(self._batch))
        for placement in self._placements:
            result.things += placement.things
            for first, *others in placement.same:
                self._evidence.same.update((first, other) for other in others)
        questions.asked.update(
            declared_questions(self._task.setup.base, self._tools.corrections.same)
        )
        spill = self._task.spill("questions")
        spill.extend([(crc32(term.encode()), term, result.asker) for term in questions.asked])
        spill.extend([(crc32(term.encode()), term, value) for term, value in questions.stated])
        spill.extend([(crc32(term.encode()), term, [value]) for term, value in questions.in_dblp])
        self._count()
        return result

    def _count(self) -> None:
        tally = self._task.tally
        tally.count("records", "exported", len(self._profiles))
        tally.count("records", "merged", self._records - len(self._profiles))
        years, kinds, keys = zip(*self._profiles, strict=True) if self._profiles else ((), (), ())
        for year, count in Counter(years).items():
            tally.count("years", year or "none", count)
        for kind, count in Counter(kinds).items():
            tally.count("types", key_of(text_of(kind)).removeprefix("dblp:"), count)
        coverage = tally.counts.setdefault("coverage", {})
        for names, count in Counter(keys).items():
            for name in names:
                coverage[name] = coverage.get(name, 0) + count


def _place(version: Version) -> str:
    _, _, file, line = version.origins[0]
    return f"{file}:{line}"
