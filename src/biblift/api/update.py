"""Update a project: fetch, build once, check the guard, write outputs and history, and push."""

import gc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec import to_builtins

from biblift.api.building import Build, used_once
from biblift.errors import BibliftError, DataError, ServiceError, UsageError
from biblift.files.drafts import exclusively
from biblift.files.places import make_folder
from biblift.files.scratch import check_output, scratch_folder
from biblift.pipeline.accounts import Accounts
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
from biblift.project.times import draft_times
from biblift.running.task import rare_collections
from biblift.writing.output import Output


@dataclass
class Updater:
    """What the user asks for, and after `run` what has come of it."""

    fetch: bool = True
    dry_run: bool = False
    allow_deletes: bool = False
    jobs: int | None = None
    progress: Progress | None = None
    tell: Callable[[str], None] = lambda _message: None

    changes: Changes = field(default_factory=Changes, init=False)
    failures: list[BibliftError] = field(default_factory=list, init=False)
    """Those of fetches and of the push, which stop nothing else; in a dry run, the guard's."""

    def run(self, file: Path) -> None:
        """If it raises, the outputs, the identities, the history and the site are as they were."""
        with entered(file, updating=True) as project, ExitStack() as files:
            if not self.dry_run:
                files.enter_context(exclusively(project.file, "is being updated by another run"))
                files.enter_context(exclusively(Path(project.settings["identities"])))
            _check_push(project)
            if self.fetch and project.settings.get("fetch"):
                project = self._fetched(project, files)
            try:
                self._attempt(project)
            except DeletedError:
                self._attempt(project)

    def _fetched(self, project: Project, files: ExitStack) -> Project:
        from biblift.api.fetch import fetch_section

        check_fetches(project)
        trial = (
            with_copied_records(project, files.enter_context(scratch_folder()))
            if self.dry_run
            else None
        )
        for section in (trial or project).settings["fetch"]:
            source = section["source"]
            make_folder(Path(section["output"]))
            try:
                fetched = fetch_section(
                    section, allow_deletes=self.allow_deletes, progress=self.progress
                )
                self.tell("\n".join(f"{source}: {line}" for line in fetched.summary()))
                fetched.check(source)
            except BibliftError as error:
                self.tell(f"The fetch from {source} failed: {error}")
                self.failures.append(type(error)(f"the fetch from {source} failed"))
        return with_fetched(project, trial) if trial else read_project(project.file, updating=True)

    def _attempt(self, project: Project) -> None:
        with ExitStack() as files:
            with rare_collections():
                edition = _Edition(project, self, files)
                if self.dry_run:
                    edition.try_out()
                    return
                edition.prepare()
                gc.freeze()  # What is in memory by now stays until the command ends.
            if "push" in project.settings:
                edition.push()
            edition.publish()


def preview(file: Path, progress: Progress | None = None) -> dict[str, Any]:
    """The report that the next update would write, and why the guard would stop it."""
    with entered(file, updating=True) as project, ExitStack() as files, rare_collections():
        edition = _Edition(project, Updater(progress=progress), files)
        changes, objection = edition.proposal.changes, edition.proposal.objection
        report = edition.accounts.report_on(
            edition.build.run, str(objection) if objection else None
        )
        return report.to_json() | {"changes": {"date": None, **to_builtins(changes)}}


def _check_push(project: Project) -> None:
    if push := project.settings.get("push"):
        from biblift.api.push import checked_addresses

        try:
            checked_addresses(*map(push.get, ("to", "graph", "query_url", "store_url")))
        except UsageError as error:
            raise UsageError(f"{project.file}: in [push], {str(error).lstrip('-')}") from None


class _Edition:
    """All that an update publishes. Each part is made when it is first needed."""

    def __init__(self, project: Project, updater: Updater, files: ExitStack) -> None:
        if not project.inputs and project.settings.get("fetch"):
            raise DataError("no records have been fetched yet")
        if not project.inputs:
            raise UsageError(f'{project.file}: names no inputs; add a line inputs = ["FOLDER"]')
        self._project, self._updater, self._files = project, updater, files
        jobs = updater.jobs or project.options.jobs
        self._options = replace(
            project.options, report=project.report, jobs=jobs, progress=updater.progress
        )
        self._outputs = [Output.named(str(path)) for path in project.outputs]
        first, others = next(iter(project.outputs), None), project.outputs[1:]
        self.accounts = Accounts([*project.inputs], self._options, first, others)
        for path in project.outputs:
            check_output(path, [*self.accounts.read, project.file])
        self._kept = files.enter_context(kept_build(project, self._options))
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

    def try_out(self) -> None:
        self._updater.changes = self.proposal.changes
        report = self.accounts.report_on(self.build.run, None)
        self._updater.tell(replace(report, _listed_by="`biblift review`").summary())
        if self.proposal.objection and not self._updater.allow_deletes:
            self._updater.tell(str(self.proposal.objection))
            self._updater.failures.append(
                type(self.proposal.objection)("the guard would stop the update")
            )

    def prepare(self) -> None:
        """Draft all files, unless they are as this build would have them."""
        if (summary := published_summary(self._project, self._kept)) is None:
            if (objection := self.proposal.objection) and not self._updater.allow_deletes:
                raise type(objection)(f"{objection} Nothing was changed.")
            self._updater.changes = self.proposal.changes
            summary = self._drafted = self._draft()
        self._updater.tell(summary)

    def publish(self) -> None:
        summary, self._drafted = self._drafted, None
        if summary is not None:
            self.build.run.drafts.publish()
        with suppress(FileNotFoundError):  # `.biblift` may be deleted at any moment.
            history.note_last_update(self._project, changed=bool(self._updater.changes))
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

    def push(self) -> None:
        """It may object too, so the files are published between its checks and its sending."""
        from biblift.api.graph import Assembled
        from biblift.api.push import destination
        from biblift.pushing.sync import PushOptions

        settings = dict(self._project.settings["push"])
        options = PushOptions(
            allow_deletes=self._updater.allow_deletes,
            verify=settings.pop("verify", False),
            before_sending=self.publish,
            progress=self._options.progress or untold,
        )
        try:
            with destination(**settings, project=self._project) as endpoint:
                endpoint.removed.update(each.publication for each in self._updater.changes.removed)
                pushed = endpoint.send(Assembled(self.build, Report()), options)
            self._updater.tell("\n".join([*pushed.messages, pushed.summary()]))
        except ServiceError as error:
            self._updater.tell(f"The push failed: {error}")
            self._updater.failures.append(
                ServiceError("the push failed; the next update finishes it")
            )
        except UsageError as error:
            raise UsageError(
                f"{error}\n`biblift push` takes these flags; then update again."
            ) from None
