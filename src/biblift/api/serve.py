"""Serve: a store, or records and RDF files, behind a web server."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from biblift.api.building import kept_project
from biblift.api.graph import assembled
from biblift.api.load import load
from biblift.errors import BibliftError, UsageError
from biblift.files.scratch import scratch_folder
from biblift.pipeline.options import Options
from biblift.pipeline.run import listed
from biblift.project.folder import Project, entered, read_project
from biblift.project.proposal import propose
from biblift.project.publishing import draft_site, published_summary
from biblift.project.register import read_register
from biblift.serving import Limits
from biblift.serving.access import checked
from biblift.serving.running import listen, run
from biblift.store.layout import version_of
from biblift.workers import call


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
    if not 0 < limits.timeout < 1e9:
        raise UsageError("--timeout takes a number of seconds above 0")
    limits, options = checked(limits), options or Options()
    with ExitStack() as stack:
        listener = stack.enter_context(listen(*address))  # A taken port shows before the load.
        restore = None
        if inputs and not store and (project := kept_project(listed(inputs), options, keeps=True)):
            tell(_prepare_site(project, options))
            store = project.site
            restore = partial(_restore_site, project.file, options)
        else:
            store = store or stack.enter_context(scratch_folder()) / "store"
            if inputs:
                tell(load(inputs, store, options).summary())
        run(store, listener, limits, ours, tell, restore)


def _prepare_site(project: Project, options: Options) -> str:
    """The site shows the project as it is now, or else as the last update left it."""
    try:
        with assembled(project.inputs, options, keeps=True) as graph, ExitStack() as files:
            build = graph.build
            assert build.kept is not None
            with entered(project.file) as inside:
                if published_summary(inside, build.kept) is None:
                    register = read_register(inside.register)
                    if register.works and (
                        fault := propose(inside, build.run, build.built).objection
                    ):
                        raise fault
                    draft_site(
                        inside, build.store(options.progress), register, [], build.run.drafts, files
                    )
                    build.run.drafts.publish()
            return graph.report.summary()
    except BibliftError as error:
        if not (project.register.exists() and version_of(project.site)):
            raise
        return f"{error}\nThe site stays as it was."


def _restore_site(file: Path, options: Options) -> None:
    """In a worker, since a build changes the current folder."""
    project = read_project(file)
    plain = replace(project.options, jobs=options.jobs, project=file, report=None, rejects=None)
    call(partial(_prepare_site, project, plain))
