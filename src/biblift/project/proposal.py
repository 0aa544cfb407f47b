"""What an update would publish: the next register, the changes, and the guard's word on them."""

from dataclasses import dataclass
from pathlib import Path

from biblift.errors import BibliftError, DataError, UsageError, counted
from biblift.iris import key_term
from biblift.matching.edges import Decision, Side
from biblift.merging.correctable import DROPPED
from biblift.pipeline.build import Built
from biblift.pipeline.run import Run
from biblift.project.changes import Changes, Comparison, Doubt
from biblift.project.folder import Project
from biblift.project.history import Update, next_update
from biblift.project.register import (
    Doubted,
    Listed,
    Register,
    listed_works,
    read_register,
    works_in_rdf,
)
from biblift.pushing.works import Work, guard, listing
from biblift.rdf.terms import text_of
from biblift.running.tally import shown


@dataclass
class Proposal:
    update: Update
    earlier: Register
    register: Register
    changes: Changes
    objection: BibliftError | None
    """Why works may go only with `--allow-deletes`."""


def propose(project: Project, run: Run, built: Built, rdf_files: list[Path]) -> Proposal:
    """Call it in the project's folder. `rdf_files` are the RDF inputs as N-Triples."""
    earlier, base = read_register(project.register), run.setup.base
    update = next_update(project, earlier.update)
    listed = listed_works(built.works, built.parts, base, earlier)
    total = run.tally.number("records", "exported")
    works = {each.key: each for each in run.stepping("Comparing", listed, total)}
    described = {each.publication for each in works.values()}
    for file, given in zip(rdf_files, run.rdf_files, strict=True):
        found = works_in_rdf(file, Path(given.name).as_posix(), base)
        works |= {each.key: each for each in found if each.publication not in described}
    comparison = Comparison(earlier.works, works)
    comparison.date_works(update.number)
    causes = _Causes(run, comparison.gone)
    changes = comparison.changes(causes.why, lambda key: text_of(key_term(base, key)))
    doubts = {_doubted(each): each for each in run.review.doubts}
    changes.doubts = [_doubt(doubts[each]) for each in sorted(doubts.keys() - earlier.doubts)]
    register = Register(update.number if changes else earlier.update, base, works, set(doubts))
    objection = _lost_identities(run, earlier) or causes.objection(len(earlier.works))
    return Proposal(update, earlier, register, changes, objection)


def _lost_identities(run: Run, earlier: Register) -> BibliftError | None:
    file = run.setup.identities
    if not file or file.exists() or earlier.base != run.setup.base:
        return None
    return UsageError(
        f"{file.name} is missing, and with it the published IRIs. Restore it from a backup, or run"
        " `biblift update --allow-deletes` to start it anew."
    )


def _doubted(decision: Decision) -> Doubted:
    return Doubted(decision.kind, tuple(sorted((decision.edge.a.name, decision.edge.b.name))))


def _doubt(decision: Decision) -> Doubt:
    def heading(side: Side) -> str:
        return side.lines[0] if side.lines else side.name

    return Doubt(
        decision.kind, [heading(decision.edge.a), heading(decision.edge.b)], decision.reason
    )


class _Causes:
    """Why works are gone."""

    def __init__(self, run: Run, gone: list[Listed]) -> None:
        self._gone = gone
        self._left_out = {each.key: each.why for each in (run.left_out if gone else ())}
        passed = run.tally.remarks.get("passed over", {}).values()
        damaged = [file for group in passed for file, is_suspect, _ in shown(group) if is_suspect]
        damaged += [each.origin.file for each in (run.rejects if gone else ()) if not each.term]
        self._damaged = {Path(each).as_posix() for each in damaged}

    def _stated(self, work: Listed) -> str | None:
        return next(filter(None, map(self._left_out.get, work.names)), None)

    def why(self, work: Listed) -> str:
        if cause := self._stated(work):
            return cause
        if work.file in self._damaged:
            return f"its record in {work.file} can no longer be read"
        # The member of an archive is named as if that were a folder.
        if any(each.is_file() for each in (Path(work.file), *Path(work.file).parents)):
            return f"its record is no longer read from {work.file}"
        return f"its file {work.file} is missing"

    def objection(self, total: int) -> BibliftError | None:
        def named(works: list[Listed]) -> list[Work]:
            return [Work(f"<{each.publication}>", f"({self.why(each)})") for each in works]

        lost = [x for x in self._gone if x.file in self._damaged and not self._stated(x)]
        if lost:
            return DataError(
                f"{counted(len(lost), 'work')} would go because of damaged input:\n"
                f"{listing(named(lost))}\nMend the input, or run `biblift update --allow-deletes`."
            )
        if objection := guard(named([x for x in self._gone if self.why(x) != DROPPED]), total):
            return UsageError(
                f"{objection}\nIf that is right, run `biblift update --allow-deletes`."
            )
        return None
