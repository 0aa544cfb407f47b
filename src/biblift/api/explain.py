"""Explain: find the records of one work among the inputs, and trace its values."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from biblift.errors import DataError, UsageError
from biblift.mapping.lifting import Source
from biblift.merging.correctable import work_named
from biblift.merging.model import Version
from biblift.merging.versions import standing, version_of
from biblift.pipeline.explanation import Traced, explanation
from biblift.pipeline.options import Inputs, Options
from biblift.pipeline.run import Run, listed, started
from biblift.pipeline.setup import Target, setup_of
from biblift.reading.items import PassedOver, Problem
from biblift.reading.records import records

_CREATOR_KEYS = ("lift:authorOf", "lift:editorOf")


def explain(work: str, inputs: Inputs, options: Options) -> tuple[str, list[str]]:
    """The explanation of a work, named by DOI or "source:id", and the files that broke off."""
    try:
        key = work_named(work)
    except ValueError as error:
        raise UsageError(f'"{work}" is not {error}') from None
    options = replace(options, jobs=1, scheduler=None, work_dir=None)
    with started(
        listed(inputs), setup_of(options, Target()), options, rdf=False, outputs=()
    ) as run:
        for _ in run.pieces():
            pass
        broken: list[str] = []
        traced = _records_of(key, run, broken)
        if not traced:
            missing = f"{key} is in none of the inputs, or only in versions that newer ones replace"
            raise DataError("\n".join([*dict.fromkeys(broken), missing]))
        return "\n".join(explanation(traced, run.setup, run.tools)), list(dict.fromkeys(broken))


def _records_of(key: str, run: Run, broken: list[str]) -> list[Traced]:
    """All versions of the records whose newest version is of the work."""
    named = {
        (version.source, version.id): version.work_key
        for version, _, _ in _versions(run, broken)
        if key in (version.work_key, f"{version.source}/{version.id}")
    }
    # A version without the DOI, or a record with the DOI of the named id, shows only now.
    keys = {key, *named.values()}
    by_record: dict[tuple[str, str], list[Traced]] = {}
    for version, source, record in _versions(run, broken) if named else ():
        if (version.source, version.id) in named or version.work_key in keys:
            traced = Traced(version, _rules(source, record))
            by_record.setdefault((version.source, version.id), []).append(traced)
    for versions in by_record.values():
        versions.sort(key=lambda each: standing(each.version), reverse=True)
    for (source_name, identity), versions in by_record.items():
        if key == f"{source_name}/{identity}":
            key = versions[0].version.work_key
    current = (versions for versions in by_record.values() if versions[0].version.work_key == key)
    return [each for versions in current for each in versions]


def _versions(run: Run, broken: list[str]) -> Iterator[tuple[Version, Source, dict[str, Any]]]:
    for piece in run.planned:
        for item in records(piece, run.tools.sources):
            if isinstance(item, Problem):
                if item.fatal:
                    broken.append(f"{item.file}:{item.line}: {item.reason}")
            elif not isinstance(item, PassedOver):
                source, record, file, line = item
                if version := version_of(source.name, source.lift(record), (0, 0, file, line)):
                    yield version, source, record


def _rules(source: Source, record: dict[str, Any]) -> dict[str, list[str]]:
    trace = source.trace(record)
    work = next(subject for subject, key, _, _ in trace if key == "lift:id")
    rules: dict[str, list[str]] = {}
    for subject, key, _, rule in trace:
        if subject == work or key in _CREATOR_KEYS:
            places = rules.setdefault(key if subject == work else "creators", [])
            if rule not in places:
                places.append(rule)
    return rules
