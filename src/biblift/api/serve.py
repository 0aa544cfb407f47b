"""Serve: a store, or records and RDF files, behind a web server."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from biblift.api.building import Build, kept_project
from biblift.api.graph import assembled
from biblift.api.load import load
from biblift.errors import BibliftError, UsageError
from biblift.files.scratch import scratch_folder
from biblift.pipeline.options import Options
from biblift.pipeline.run import listed
from biblift.project.folder import Project, entered, read_project
from biblift.project.publishing import draft_site, published_summary, serving
from biblift.project.register import Register
from biblift.serving import Limits
from biblift.serving.access import checked
from biblift.serving.running import listen, run
from biblift.store.layout import version_of
from biblift.workers import call, check_timeout
from biblift.writing.output import Output


def serve(
    inputs: list[str],
    store: Path | None,
    address: tuple[str, int],
    limits: Limits,
    *,
    options: Options | None = None,
    ours: Sequence[str] = (),
    tell: Callable[[str], None],
) -> None:
    """Serve until a signal comes. Inputs are loaded first, into `store` or a temporary one.

    A project has a store of its own, which each update replaces.
    """
    if not inputs and store is None:
        raise UsageError("say what to serve: input files, or --store")
    check_timeout(limits.timeout)
    limits, options = checked(limits), options or Options()
    with ExitStack() as stack:
        listener = stack.enter_context(listen(*address))  # A taken port shows before the load.
        restore = None
        if inputs and not store and (project := kept_project(listed(inputs), options, keeps=True)):
            # Another server's visitors must not get what no update has published.
            is_alone = stack.enter_context(serving(project))
            tell(_prepare_site(project, options, may_be_ahead=is_alone))
            store, restore = project.site, partial(_restore_site, project.file, options)
        else:
            store = store or stack.enter_context(scratch_folder()) / "store"
            if inputs:
                tell(load(inputs, store, options).summary())
        run(store, listener, limits, ours, tell, restore)


def _prepare_site(project: Project, options: Options, *, may_be_ahead: bool) -> str:
    """The site shows the project as it is now, or else as the last update left it."""
    try:
        with assembled(project.inputs, options, keeps=True) as graph:
            _show(project, graph.build, options, may_be_ahead=may_be_ahead)
            return graph.report.summary()
    except BibliftError as error:
        graphs = [each for each in project.outputs if not Output.named(str(each)).listing]
        if not (project.register.exists() and (version_of(project.site) or graphs)):
            raise
        if not version_of(project.site):
            project.kept.mkdir(exist_ok=True)
            load([str(graphs[0])], project.site, Options(base=options.base))
        return f"{error}\nThe site stays as it was."


def _show(project: Project, build: Build, options: Options, *, may_be_ahead: bool) -> None:
    assert build.kept is not None
    with entered(project.file) as inside, ExitStack() as files:
        if published_summary(inside, build.kept) is not None:
            return
        proposal = build.proposal(inside) if inside.register.exists() else None
        register, drafts = proposal.earlier if proposal else Register(), build.run.drafts
        if proposal and register.works:
            if proposal.objection:
                raise proposal.objection
            if proposal.changes and not may_be_ahead:
                raise UsageError("There are changes, which `biblift update` will show.")
        draft_site(inside, build.store(options.progress), register, [], drafts, files)
        drafts.publish()


def _restore_site(file: Path, options: Options) -> None:
    """In a worker, since a build changes the current folder."""
    project = read_project(file)
    plain = replace(project.options, jobs=options.jobs, project=file, update_identities=False)
    plain = replace(plain, report=None, rejects=None)
    call(partial(_prepare_site, project, plain, may_be_ahead=False))
