"""Merge, complete and validate the works of a partition, and gather what linking needs."""

from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack, closing
from itertools import islice, repeat
from operator import attrgetter
from pathlib import Path

from msgspec import Struct, msgpack
from zstandard import ZstdCompressor

from biblift.completion.iris import toc_term, work_stem
from biblift.completion.placement import Placement
from biblift.completion.publication import Completed
from biblift.completion.things import OWN_RECORD, Mention, Thing, gather
from biblift.linking.dblp.adoption import Lesson, adopt_facts, adopt_venue
from biblift.linking.dblp.index import DblpIndex
from biblift.linking.people import declared_questions, mentions_of
from biblift.linking.questions import Questions
from biblift.linking.renames import Evidence
from biblift.merging.model import Creator, Version, Work
from biblift.merging.works import conflicts, merge
from biblift.pipeline.rejects import reject
from biblift.pipeline.shuffle import Partition, slices, spill_by_term
from biblift.pipeline.steps.findings import record_findings
from biblift.pipeline.steps.map_records import VERSIONS, grouped
from biblift.pipeline.task import Task
from biblift.pipeline.workfolder import new_file
from biblift.rdf.terms import Description, key_of, text_of
from biblift.validation.findings import Finding

_BATCH = 32
_IDS = attrgetter("ids")


class Accepted(Struct, array_like=True, gc=False):
    """A valid work whose links are not final yet."""

    description: Description
    creators: list[Creator]
    """Empty if their terms are settled."""
    year: int
    venue_is_stated: bool
    """Whether dblp or a correction named the venue, so that no lesson may rename it."""


class AcceptedSlice(Struct, array_like=True):
    asker: int
    """The smallest hash in the slice, under which its answers come back."""
    batches: list[bytes]
    """Each a compressed list of `Accepted`: descriptions would be most of a run's disk."""
    things: list[tuple[str, Thing]]


def merge_works(task: Task, share: tuple[Partition, Path | None]) -> None:
    partition, dblp_file = share
    evidence = Evidence()
    with ExitStack() as stack:
        dblp = stack.enter_context(closing(DblpIndex(dblp_file))) if dblp_file else None
        accepted = stack.enter_context(new_file(task.path("accepted")))
        for items in slices(partition, VERSIONS):
            works = _Slice(task, min(item[0] for item in items), dblp, evidence)
            groups = grouped(items)
            while batch := list(islice(groups, _BATCH)):
                works.take(batch)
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
        self._anyone_may_change = bool(dblp or task.tools.corrections.same)
        self._settled: dict[str, Mention] = {}
        """The things whose terms no other work can change."""
        self._placements: set[Placement] = set()
        self._profiles: list[tuple[str | None, str, tuple[str, ...]]] = []
        self._records = 0
        self._compress = ZstdCompressor(level=-1).compress

    def take(self, groups: list[tuple[str, list[Version]]]) -> None:
        """Each step runs over the whole batch, which keeps its code in the processor's caches."""
        tools = self._tools
        works = [merge(key, versions, tools.policy) for key, versions in groups]
        records = {work.key: adopt_facts(work, self._dblp) for work in works if self._dblp}
        for work in works if tools.corrections.by_work else ():
            tools.corrections.apply(work, self._task.tally.matched)
        for work in works:
            if work.skipped:
                self._skip(work, work.skipped)
        works = [work for work in works if not work.skipped]
        complete, rank = tools.completer.complete, tools.policy.rank
        completed = [complete(work, rank(work.versions[0].source)[0]) for work in works]
        lessons = {
            work.key: adopt_venue(each, record, self._dblp)
            for work, each in zip(works, completed, strict=True)
            if self._dblp and (record := records[work.key])
        }
        findings = [tools.checker.check(each.description, each.types) for each in completed]
        accepted = [
            self._accept(work, each, lessons.get(work.key, ()))
            for work, each, found in zip(works, completed, findings, strict=True)
            if not found or self._survives(work, found)
        ]
        self._result.batches.append(self._compress(msgpack.encode(accepted)))

    def _survives(self, work: Work, findings: list[Finding]) -> bool:
        causes = sorted({each.message for each in findings if each.is_violation})
        place = _place(work.versions[0])
        record_findings(self._task, findings, work.key, place, rejected=bool(causes))
        if causes:
            origins = [origin for version in work.versions for origin in version.origins]
            reject(self._task, origins, work.key, " and ".join(causes), f"{self._stem(work)}>")
            self._task.tally.count("descriptions", "rejected")
        return not causes

    def _stem(self, work: Work) -> str:
        return work_stem(self._task.setup.base, work.key, has_doi="lift:doi" in work.facts)

    def _skip(self, work: Work, cause: str) -> None:
        count = sum(len(version.origins) for version in work.versions)
        self._task.tally.count("records", "skipped", count)
        self._task.tally.remark("skipped", cause, (work.key, "", _place(work.versions[0])), count)

    def _accept(self, work: Work, completed: Completed, lessons: Iterable[Lesson]) -> Accepted:
        description, _, placement, things, year = completed
        subject = next(iter(description))
        node = description[subject]
        self._questions.hear(work, subject, node, self._evidence)
        self._placements.add(placement)
        if work.term:
            self._result.things += things
            self._evidence.lessons.update(lessons)
            self._task.tally.count("works", "in dblp")
        elif things:
            gather(self._settled, things)
        if placement.own_names or work.term:
            gather(self._settled, [(subject, OWN_RECORD)])
            own_toc = toc_term(self._task.setup.base, f"{self._stem(work)}>")
            toc = node.get("dblp:listedOnTocPage", [own_toc])[0]
            self._evidence.own.update((name, subject, toc) for name in placement.own_names)
        self._profiles.append((year, node["rdf:type"][-1], tuple(node)))
        for version in work.versions:
            self._records += len(version.origins)
        if work.notes or len(work.versions) > 1 or "lift:creatorsCut" in work.facts:
            self._remark(work)

        number = int(year) if year and len(year) < 6 and year.isdecimal() else 0
        creators = work.creators
        if creators and not (self._anyone_may_change or any(map(_IDS, creators))):
            gather(self._settled, mentions_of(description, node, creators, number))
            creators = []
        return Accepted(description, creators, number, "dblp:publishedIn" in (work.stated or ()))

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
        spill_by_term(self._task.spill("things"), self._settled.items())
        for placement in self._placements:
            result.things += placement.things
            for first, *others in placement.same:
                self._evidence.same.update((first, other) for other in others)
        questions.asked.update(
            declared_questions(self._task.setup.base, self._tools.corrections.same)
        )
        spill = self._task.spill("questions")
        spill_by_term(spill, zip(questions.asked, repeat(result.asker)))
        spill_by_term(spill, questions.stated)
        spill_by_term(spill, ((term, [value]) for term, value in questions.in_dblp))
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
