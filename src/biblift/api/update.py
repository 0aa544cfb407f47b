"""Update a project: fetch, build once, check the guard, write outputs and history, and push."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import to_builtins

from biblift.api.building import Build, used_once
from biblift.errors import BibliftError, DataError, ServiceError, UsageError
from biblift.files.drafts import exclusively
from biblift.files.places import make_folder
from biblift.files.scratch import check_output, scratch_folder
from biblift.pipeline.accounts import Accounts
from biblift.pipeline.options import Options
from biblift.pipeline.report import Report
from biblift.progress import Progress, untold
from biblift.project import history
from biblift.project.changes import Changes
from biblift.project.folder import Project, entered, read_project
from biblift.project.harvesting import check_fetches, with_copied_records, with_fetched
from biblift.project.kept import DeletedError, kept_build
from biblift.project.proposal import Proposal
from biblift.project.publishing import draft_site, note_published, published_summary
from biblift.project.register import write_register
from biblift.project.settings import Settings
from biblift.project.times import draft_times
from biblift.running.task import rare_collections
from biblift.writing.output import Output

if TYPE_CHECKING:
    from biblift.fetching.harvest import Fetched

Tell = Callable[[str], None]


@dataclass
class Updated:
    changes: Changes = field(default_factory=Changes)
    failures: list[BibliftError] = field(default_factory=list)
    """Those of fetches and of the push, which stop nothing else; in a dry run, the guard's."""


def update(
    file: Path,
    *,
    fetch: bool = True,
    dry_run: bool = False,
    allow_deletes: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
    tell: Tell,
) -> Updated:
    """If it raises, the outputs, the identities, the history and the site are as they were."""
    with entered(file, updating=True) as project, ExitStack() as files:
        options = replace(project.options, progress=progress, jobs=jobs or project.options.jobs)
        if not dry_run:
            files.enter_context(exclusively(project.file, "is being updated by another run"))
            files.enter_context(exclusively(Path(project.settings["identities"])))
        updated = Updated()
        _check_push(project)
        if fetch and project.settings.get("fetch"):
            from biblift.api.fetch import fetch_section

            check_fetches(project)
            scratch = files.enter_context(scratch_folder()) if dry_run else None
            fetch_one = partial(fetch_section, allow_deletes=allow_deletes, progress=progress)
            project = _fetched(project, scratch, fetch_one, tell, updated.failures)

        def attempt() -> None:
            with ExitStack() as own:
                job = _Update(project, options, own, tell)
                (job.try_out if dry_run else job.carry_out)(updated, allow_deletes=allow_deletes)

        try:
            attempt()
        except DeletedError:
            attempt()
        return updated


def preview(file: Path, progress: Progress | None = None) -> dict[str, Any]:
    """The report that the next update would write, and why the guard would stop it."""
    with entered(file, updating=True) as project, ExitStack() as files:
        job = _Update(project, replace(project.options, progress=progress), files, lambda _: None)
        changes, objection = job.proposal.changes, job.proposal.objection
        report = job.accounts.report_on(job.build.run, str(objection) if objection else None)
        return report.to_json() | {"changes": {"date": None, **to_builtins(changes)}}


def _check_push(project: Project) -> None:
    if push := project.settings.get("push"):
        from biblift.api.push import checked_addresses

        try:
            checked_addresses(*map(push.get, ("to", "graph", "query_url", "store_url")))
        except UsageError as error:
            raise UsageError(f"{project.file}: in [push], {str(error).lstrip('-')}") from None


def _fetched(
    project: Project,
    scratch: Path | None,
    fetch: "Callable[[Settings], Fetched]",
    tell: Tell,
    failures: list[BibliftError],
) -> Project:
    """With `scratch`, the records go there, and the project's own stay as they are."""
    trial = with_copied_records(project, scratch) if scratch else project
    for section in trial.settings["fetch"]:
        make_folder(Path(section["output"]))
        try:
            fetched = fetch(section)
            tell("\n".join(f"{section['source']}: {line}" for line in fetched.summary()))
            fetched.check(section["source"])
        except BibliftError as error:
            tell(f"The fetch from {section['source']} failed: {error}")
            failures.append(type(error)(f"the fetch from {section['source']} failed"))
    return with_fetched(project, trial) if scratch else read_project(project.file, updating=True)


class _Update:
    """Each part is made when it is first needed, so an unchanged project needs few."""

    def __init__(self, project: Project, options: Options, files: ExitStack, tell: Tell) -> None:
        if not project.inputs and project.settings.get("fetch"):
            raise DataError("no records have been fetched yet")
        if not project.inputs:
            raise UsageError(f'{project.file}: names no inputs; add a line inputs = ["FOLDER"]')
        self._project, self._files, self._tell = project, files, tell
        self._options = replace(options, report=project.report)
        self._outputs = [Output.named(str(path)) for path in project.outputs]
        first, others = next(iter(project.outputs), None), project.outputs[1:]
        self.accounts = Accounts([*project.inputs], self._options, first, others)
        for path in project.outputs:
            check_output(path, [*self.accounts.read, project.file])
        self._kept = files.enter_context(kept_build(project, options))
        self._drafted: str | None = None
        """The summary of an update whose files wait to be published."""

    @cached_property
    def build(self) -> Build:
        build = Build(*self._kept.restore(self._options, self._files), self._kept)
        if failure := self.accounts.failure(build.run):
            report = self.accounts.report_on(build.run, failure)
            raise DataError("\n".join([*report.messages, f"{failure}; nothing was changed"]))
        build.convert_rdf()
        return build

    @cached_property
    def proposal(self) -> Proposal:
        return self.build.proposal(self._project)

    def try_out(self, updated: Updated, *, allow_deletes: bool) -> None:
        updated.changes = self.proposal.changes
        report = self.accounts.report_on(self.build.run, None)
        self._tell(replace(report, _listed_by="`biblift review`").summary())
        if self.proposal.objection and not allow_deletes:
            self._tell(str(self.proposal.objection))
            updated.failures.append(
                type(self.proposal.objection)("the guard would stop the update")
            )

    def carry_out(self, updated: Updated, *, allow_deletes: bool) -> None:
        with rare_collections():
            if (summary := published_summary(self._project, self._kept)) is None:
                if (objection := self.proposal.objection) and not allow_deletes:
                    raise type(objection)(f"{objection} Nothing was changed.")
                updated.changes = self.proposal.changes
                summary = self._drafted = self._draft()
        self._tell(summary)
        if "push" in self._project.settings:
            self._push(updated, allow_deletes=allow_deletes)
        self._publish(updated)

    def _publish(self, updated: Updated) -> None:
        summary, self._drafted = self._drafted, None
        if summary is not None:
            self.build.run.drafts.publish()
        with suppress(FileNotFoundError):  # `.biblift` may be deleted at any moment.
            history.note_last_update(self._project, changed=bool(updated.changes))
            if summary is not None:
                note_published(self._project, self._kept, summary)

    def _draft(self) -> str:
        """In the order in which a later update can best mend a kill between two renames."""
        project, build, proposal = self._project, self.build, self.proposal
        run, drafts = build.run, build.run.drafts
        for folder in (project.history, project.state):
            make_folder(folder)
        build.draft_identities()
        self.accounts.gather_rejects(run)
        progress = self._options.progress or untold
        with ThreadPoolExecutor(1) as beside:  # Another process makes the store.
            writing = beside.submit(self._draft_outputs)
            store = build.store(progress)
            progress("Writing", 0, None)
        summary, pending = writing.result(), [proposal.update] if proposal.changes else []
        for update in pending:
            history.draft_update(project, update, proposal.changes, drafts)
        draft_times(project, run.tally.counts.get("undated", {}), drafts)
        write_register(drafts.of(project.register), proposal.register)
        draft_site(project, store, proposal.register, pending, drafts, self._files)
        return summary

    def _draft_outputs(self) -> str:
        """Also the rejects and the report, whose summary it gives."""
        build, run = self.build, self.build.run
        for output in self._outputs:
            assert output.path is not None
            parts = build.parts(output.target)
            if not output.listing:
                parts = chain(parts, build.rdf_parts(output.target))
            draft = replace(output, path=run.drafts.of(output.path))
            draft.write(used_once(parts), run.setup.base, self._options.jobs, run.setup.folder)
        changes = self._last_changes()
        return self.accounts.close(
            run, None, replace=True, files=run.drafts, changes=changes
        ).summary()

    def _last_changes(self) -> dict[str, Any] | None:
        """The report has those of the last update that had any."""
        update, changes = self.proposal.update, self.proposal.changes
        if not changes and (earlier := history.updates(self._project)):
            update, changes = earlier[-1], earlier[-1].changes()
        return {"date": f"{update.time:%Y-%m-%d}", **to_builtins(changes)} if changes else None

    def _push(self, updated: Updated, *, allow_deletes: bool) -> None:
        """It may object too, so the files are published between its checks and its sending."""
        from biblift.api.graph import Assembled
        from biblift.api.push import destination
        from biblift.pushing.sync import PushOptions

        settings = dict(self._project.settings["push"])
        options = PushOptions(
            allow_deletes=allow_deletes,
            verify=settings.pop("verify", False),
            before_sending=partial(self._publish, updated),
            progress=self._options.progress or untold,
        )
        try:
            with destination(**settings, project=self._project) as endpoint:
                endpoint.removed.update(each.publication for each in updated.changes.removed)
                pushed = endpoint.send(Assembled(self.build, Report()), options)
            self._tell("\n".join([*pushed.messages, pushed.summary()]))
        except ServiceError as error:
            self._tell(f"The push failed: {error}")
            updated.failures.append(ServiceError("the push failed; the next update finishes it"))
        except UsageError as error:
            raise UsageError(
                f"{error}\n`biblift push` takes these flags; then update again."
            ) from None
