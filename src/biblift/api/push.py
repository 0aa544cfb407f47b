"""Keep a graph on a SPARQL endpoint in step with the records."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path

from platformdirs import user_state_path

from biblift.api.graph import Assembled, assembled
from biblift.errors import DataError, UsageError
from biblift.files.places import is_within
from biblift.files.scratch import scratch_folder
from biblift.pipeline.options import DEFAULT_BASE, FilePath, Inputs, Options
from biblift.progress import untold
from biblift.project.folder import Project, read_project
from biblift.project.history import removed_works
from biblift.pushing.bases import bases_in
from biblift.pushing.blank_nodes import without_blank_nodes
from biblift.pushing.damage import Omissions
from biblift.pushing.endpoint import Addresses, Endpoint, addresses
from biblift.pushing.remote import RemoteGraph
from biblift.pushing.state import States
from biblift.pushing.sync import Pushed, PushOptions, Unknown, Wanted, sync
from biblift.pushing.triples import batches_of
from biblift.rdf.nodes import graph_named


def push(
    inputs: Inputs,
    to: str,
    *,
    graph: str | None = None,
    state: FilePath | None = None,
    replace: bool = False,
    dry_run: bool = False,
    allow_deletes: bool = False,
    unknown: Unknown | None = None,
    verify: bool = False,
    query_url: str | None = None,
    store_url: str | None = None,
    retries: int = 6,
    on_change: Callable[[str], None] | None = None,
    options: Options | None = None,
) -> Pushed:
    """Send the endpoint with the update URL `to` what has changed since the last push.

    The arguments are the flags of ``biblift push``. `on_change` is called, before anything is
    sent, with each line of the difference: "+ " or "- " and a triple.
    """
    options = options or Options()
    if unknown not in (None, "keep", "delete"):
        raise UsageError(f'--unknown takes "keep" or "delete", not "{unknown}"')
    push_options = PushOptions(
        replace=replace,
        dry_run=dry_run,
        allow_deletes=allow_deletes,
        unknown=unknown,
        verify=verify,
        on_change=on_change,
        progress=options.progress or untold,
    )
    project = read_project(Path(options.project)) if options.project else None
    if not (project and state and is_within(Path(state), project.state)):
        _check_outside_inputs(Path(state or _usual_state()), inputs)
    with (
        destination(
            to, graph, state, query_url, store_url, retries, project, dry_run=dry_run
        ) as place,
        assembled(inputs, options, publishes=not dry_run) as built,
    ):
        pushed = place.send(built, push_options, work_dir=options.work_dir)
        if built.report.read:
            pushed.messages.insert(0, built.report.summary())
        return pushed


@dataclass
class Destination:
    """A graph of an endpoint, which no other push with this state can use meanwhile."""

    graph: RemoteGraph
    states: States
    removed: set[str]
    """The publications that a project's updates have removed, which its guard has passed."""

    def send(
        self, built: Assembled, options: PushOptions, work_dir: FilePath | None = None
    ) -> Pushed:
        endpoint, rdf_files = self.graph.endpoint, built.build.rdf_files
        endpoint.connect(insist=True)
        if self.graph.iri is None and "Virtuoso" in (endpoint.software or ""):
            raise UsageError("Virtuoso has no default graph to write to; name one with --graph")
        base, all_bases = _bases(built)
        with (
            scratch_folder(Path(work_dir) if work_dir else None) as scratch,
            self.states.of(base, all_bases) as sent,
        ):
            wanted = Wanted(
                files=[path for path in built.files if path not in rdf_files]
                + without_blank_nodes(rdf_files, built.base, scratch),
                base=base,
                omissions=Omissions(
                    rejected=built.rejected_records,
                    dropped=built.dropped_works() | {f"<{each}>" for each in self.removed},
                    skipped=built.skipped_works(),
                    suspect_files=built.suspect_files,
                ),
            )
            try:
                pushed = sync(wanted, self.graph, sent, options, scratch)
            except (DataError, UsageError) as refusal:
                raise type(refusal)("\n".join([*built.report.messages, str(refusal)])) from None
        pushed.bytes_sent = endpoint.bytes_sent
        return pushed


@contextmanager
def destination(
    to: str,
    graph: str | None = None,
    state: FilePath | None = None,
    query_url: str | None = None,
    store_url: str | None = None,
    retries: int = 6,
    project: Project | None = None,
    *,
    dry_run: bool = False,
) -> Iterator[Destination]:
    urls = checked_addresses(to, graph, query_url, store_url)
    earlier = _usual_state() if project and "push" in project.settings else None
    states = States(Path(state or _usual_state()), urls.update, graph, earlier, create=not dry_run)
    with states.locked(), closing(Endpoint(urls, retries)) as endpoint:
        # A wrong URL or login should show before a long build, not after it.
        endpoint.connect(insist=False)
        removed = removed_works(project) if project else set()
        yield Destination(RemoteGraph(endpoint, graph), states, removed)


def _usual_state() -> Path:
    return user_state_path("biblift") / "push"


def checked_addresses(
    to: str, graph: str | None, query_url: str | None, store_url: str | None
) -> Addresses:
    if graph is not None:
        graph_named(graph)
    return addresses(to, query_url, store_url)


def _check_outside_inputs(folder: Path, inputs: Inputs) -> None:
    """Reading the state as input would fail, and on POSIX would also release its lock."""
    given = inputs if isinstance(inputs, list | tuple) else [inputs]
    for each in given:
        if isinstance(each, str | PathLike) and folder.resolve().is_relative_to(
            Path(each).resolve()
        ):
            way = folder.resolve().relative_to(Path(each).resolve()).parts
            if not any(name.startswith(".") for name in way):
                raise UsageError(
                    f"{folder}: the state lies in the input {each}; move it with --state"
                )


def _bases(built: Assembled) -> tuple[str, list[str]]:
    """The project's base, and all those of its works. An export that is pushed brings its own."""
    found = bases_in(
        lines for path in built.build.rdf_files for lines in islice(batches_of(path), 1)
    )
    bases = [base for base, _ in found.most_common()]
    if built.build.run.tally.number("records", "read"):
        return built.base, [built.base, *bases]
    return bases[0] if bases and built.base == DEFAULT_BASE else built.base, bases
