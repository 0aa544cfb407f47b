"""Closing a run's accounts: its verdict, its rejects file and its report."""

from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from biblift.errors import UsageError, counted, did_you_mean
from biblift.files.drafts import AtOnce
from biblift.files.scratch import check_output, whole_file
from biblift.pipeline import rejects
from biblift.pipeline.options import Options, paths, rule_files
from biblift.pipeline.report import FATES, Report
from biblift.pipeline.run import Listed, Run
from biblift.running.tally import OTHER_CAUSES, shown
from biblift.writing.rejects_file import RejectsFile

_MOST_MESSAGES = 10


class Accounts:
    def __init__(
        self,
        inputs: Listed,
        options: Options,
        output: Path | None = None,
        more_outputs: Sequence[Path] = (),
    ) -> None:
        """Refuses files that cannot be written, or that the run reads."""
        self._options = options
        self._report = Path(options.report) if options.report else None
        asked = Path(options.rejects) if options.rejects else None
        self.read = [*(each for each in inputs if isinstance(each, Path)), *rule_files(options)]
        beside = [*paths(self._report), *paths(asked), *paths(options.identities)]
        self.outputs = [*paths(output), *more_outputs, *beside]
        for path in beside:
            if output and output.resolve() in path.resolve().parents:
                raise UsageError(f"{path}: {output} is for shards alone; put it beside that")
            check_output(path, self.read)
        # Most Macs and Windows ignore case.
        if len({str(path.resolve()).casefold() for path in self.outputs}) < len(self.outputs):
            raise UsageError(
                "the graph, --report, --rejects and --identities each need a file of their own"
            )
        if self._report and self._report.suffix.lower() not in (".json", ".html", ".htm"):
            raise UsageError(f"{self._report}: --report writes .json or .html")
        if self._report:
            self.outputs.append(_of_failed_run(self._report))
        if output and output.exists() and not (output.is_file() or output.is_dir()):
            output = None  # Nothing belongs beside a device or a pipe.
        self._rejects = RejectsFile(asked, output, self.read) if asked or output else None
        self._rejected_lines: list[Path] = []

    def failure(self, run: Run) -> str | None:
        """Why the data failed, if it did."""
        read, rejected = (run.tally.number("records", fate) for fate in ("read", "rejected"))
        if unreadable := _remarked(run, "unreadable"):
            return f"{counted(unreadable, 'file')} could not be read to the end"
        if rejected and self._options.strict:
            return f"--strict: {counted(rejected, 'record')} rejected"
        if (violations := _remarked(run, "violation")) and self._options.strict:
            return f"--strict: {counted(violations, 'violation')} outside the works"
        if rejected == read and (read or not run.rdf_files):
            return "every record was rejected" if read else "the input holds no records"
        if 2 * rejected > read:
            return f"more than half of the records were rejected ({rejected:,} of {read:,})"
        return None

    def is_usable(self, run: Run) -> bool:
        """Whether the graph of a run that failed is worth having, where it replaces nothing."""
        has_graph = run.tally.number("records", "exported") or run.rdf_files
        return bool(has_graph) and not self._options.strict

    def gather_rejects(self, run: Run) -> None:
        """Read the rejected records again. That can fail, so it comes before any writing."""
        if self._rejects and run.tally.number("records", "rejected"):
            shares = rejects.by_piece(run.rejects, run.planned)
            parts = run.over_each("Keeping rejects", rejects.write_rejects, shares)
            self._rejected_lines = rejects.in_order(parts.table(rejects.RejectedLines), run.planned)

    def close(
        self,
        run: Run,
        failure: str | None,
        *,
        replace: bool,
        files: AtOnce | None = None,
        changes: dict[str, Any] | None = None,
    ) -> Report:
        """Write the rejects and the report: if not to `replace` earlier ones, then beside them."""
        files, rejects = files or AtOnce(), self._rejects
        kept = rejects.keep(self._rejected_lines, files, replace=replace) if rejects else None
        report = self.report_on(run, failure, kept)
        report._changes = changes
        if path := self._report:
            if replace:
                files.remove(_of_failed_run(path))
            elif path.is_file() and path.stat().st_size:
                path = _of_failed_run(path)
                report.messages.append(f"{self._report} stays; this run's report is {path}")
            report._listed_by = str(path)
            with whole_file(files.of(path)) as file:
                file.write(_rendered(report, path, run.setup.corrections))
        return report

    def report_on(self, run: Run, failure: str | None, rejects_file: Path | None = None) -> Report:
        """The report, without writing it."""
        tally = run.tally
        unused = list(_unused_rules(run))
        for message in unused:
            tally.remark("idle rule", "matches nothing", ("", message, ""))
        fates = {fate: tally.number("records", fate) for fate in FATES}
        things = sum(tally.counts.get("things", {}).values())
        return Report(
            read=fates["read"],
            exported=fates["exported"],
            merged=fates["merged"],
            skipped=fates["skipped"],
            rejected=fates["rejected"],
            triples=tally.number("graph", "triples"),
            unparsable=tally.number("rejected", "nameless"),
            checked=fates["exported"] + tally.number("descriptions", "rejected") + things,
            violations=tally.number("findings", "violation"),
            failure=failure,
            messages=[
                *_reject_messages(run, rejects_file, can_keep=self._rejects is not None),
                *(_violation_messages(run) if self._options.strict else ()),
                *file_messages(run),
                *_first(unused, len(unused)),
            ],
            findings=tally.findings,
            _tally=tally,
            _review=run.review,
            _base=run.setup.base,
            _match=run.setup.match,
        )


def _of_failed_run(report: Path) -> Path:
    return report.with_suffix(f".failed{report.suffix}")


def _reject_messages(run: Run, rejects_file: Path | None, *, can_keep: bool) -> Iterator[str]:
    rejected = run.tally.number("records", "rejected")
    kept = f" (kept in {rejects_file})" if rejects_file else ""
    places = {number: place for place, number in enumerate(run.planned)}
    first = nsmallest(_MOST_MESSAGES, run.rejects, key=lambda x: (places[x.origin.piece], x.origin))
    yield from _first([f"{each.origin}: {each.reason}{kept}" for each in first], rejected)
    if rejected and not can_keep:
        yield "--rejects FILE keeps the rejected records, to be corrected and read again"


def _remarked(run: Run, kind: str) -> int:
    return sum(group.count for group in run.tally.remarks.get(kind, {}).values())


def _first(messages: Iterator[str] | list[str], total: int) -> Iterator[str]:
    yield from islice(messages, _MOST_MESSAGES)
    if total > _MOST_MESSAGES:
        yield f"… and {total - _MOST_MESSAGES:,} more"


def _violation_messages(run: Run) -> Iterator[str]:
    groups = run.tally.remarks.get("violation", {}).items()
    messages = [f"{node} {cause}" for cause, group in groups for node, _, _ in shown(group)]
    return _first(messages, _remarked(run, "violation"))


def suspect_files(run: Run) -> Iterator[str]:
    """A sentence about each file that may be what a failed download left of records or RDF."""
    for cause in sorted(run.tally.suspect):
        passed = run.tally.remarks["passed over"]
        group = passed.get(cause) or passed[OTHER_CAUSES]
        files = [file for file, is_suspect, _ in shown(group) if is_suspect]
        # A push state remembers these sentences, so their wording is part of its format.
        yield from (f"{file} was passed over ({cause})" for file in files)
        if group.count > len(shown(group)):
            yield f"{group.count:,} files were passed over ({cause})"


def file_messages(run: Run) -> Iterator[str]:
    remarks = run.tally.remarks
    for group in remarks.get("unreadable", {}).values():
        yield from _first([f"{place}: {cause}" for place, cause, _ in shown(group)], group.count)
    if not run.tally.number("records", "read") and not run.rdf_files:
        passed = remarks.get("passed over", {}).items()
        messages = [f"{file}: {cause}" for cause, group in passed for file, _, _ in shown(group)]
        yield from _first(messages, _remarked(run, "passed over"))


def _unused_rules(run: Run) -> Iterator[str]:
    """Users' shapes, corrections, merged sources and mapped paths that have no effect."""
    yield from run.tools.checker.notes
    matched = run.tally.matched
    if run.tally.number("graph", "triples"):
        yield from run.tools.corrections.unmatched(matched)
    names = run.tools.sources.names
    for name in sorted(run.tools.policy.sources().difference(names)):
        yield f'the merge policy names the unknown source "{name}"{did_you_mean(name, names)}'
    for source in map(run.tools.sources.__getitem__, names):
        if source.bundled:
            continue
        if not run.tally.number("sources", source.name):
            yield f"no record was recognised as {source.name}"
            continue
        for path in sorted(source.paths):
            if f"{source.name} {path}" not in matched:
                yield f'{source.place_of(path)}: the path "{path}" matched nothing in any record'


def _rendered(report: Report, path: Path, corrections: tuple[Path, ...]) -> bytes:
    if path.suffix.lower() == ".json":
        return orjson.dumps(
            report.to_json(), option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
        )
    from biblift.pipeline.report_page import render

    return render(report.to_json(), corrections).encode()
