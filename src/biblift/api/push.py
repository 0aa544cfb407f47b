"""Keep a graph on a SPARQL endpoint in step with the records."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from itertools import islice
from os import PathLike
from pathlib import Path

from platformdirs import user_state_path
from pyoxigraph import NamedNode

from biblift.api.graph import Assembled, assembled
from biblift.errors import DataError, UsageError
from biblift.files.scratch import scratch_folder
from biblift.pipeline.options import DEFAULT_BASE, FilePath, Inputs, Options
from biblift.pushing.bases import bases_in
from biblift.pushing.blank_nodes import without_blank_nodes
from biblift.pushing.damage import Omissions
from biblift.pushing.endpoint import Endpoint, addresses
from biblift.pushing.remote import RemoteGraph
from biblift.pushing.state import States
from biblift.pushing.sync import Pushed, PushOptions, Unknown, Wanted, sync
from biblift.pushing.triples import batches_of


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
    urls = addresses(to, query_url, store_url)
    _check_graph_name(graph)
    if unknown not in (None, "keep", "delete"):
        raise UsageError(f'--unknown takes "keep" or "delete", not "{unknown}"')
    folder = user_state_path("biblift") / "push" if state is None else Path(state)
    _check_outside_inputs(folder, inputs)
    push_options = PushOptions(
        replace=replace,
        dry_run=dry_run,
        allow_deletes=allow_deletes,
        unknown=unknown,
        verify=verify,
        on_change=on_change,
        progress=options.progress or PushOptions.progress,
    )
    states = States(folder, urls.update, graph, create=not dry_run)
    with (
        states.locked(),
        closing(Endpoint(urls, retries)) as endpoint,
        ExitStack() as stack,
    ):
        # A wrong URL or login should show before a long build, not after it.
        endpoint.connect(insist=False)
        built = stack.enter_context(assembled(inputs, options, publishes=not dry_run))
        work_dir = Path(options.work_dir) if options.work_dir else None
        scratch = stack.enter_context(scratch_folder(work_dir))
        endpoint.connect(insist=True)
        if graph is None and "Virtuoso" in (endpoint.software or ""):
            raise UsageError("Virtuoso has no default graph to write to; name one with --graph")
        base, all_bases = _bases(built)
        sent = stack.enter_context(states.of(base, all_bases))
        wanted = Wanted(
            files=[path for path in built.files if path not in built.rdf_files]
            + without_blank_nodes(built.rdf_files, built.base, scratch),
            base=base,
            omissions=Omissions(
                rejected=built.rejected_records,
                dropped=built.dropped_works(),
                skipped=built.skipped_works(),
                suspect_files=built.suspect_files,
            ),
        )
        try:
            pushed = sync(wanted, RemoteGraph(endpoint, graph), sent, push_options, scratch)
        except (DataError, UsageError) as refusal:
            raise type(refusal)("\n".join([*built.report.messages, str(refusal)])) from None
        if built.report.read:
            pushed.messages.insert(0, built.report.summary())
        pushed.bytes_sent = endpoint.bytes_sent
        return pushed


def _check_graph_name(graph: str | None) -> None:
    try:
        if graph is not None:
            NamedNode(graph)
    except ValueError as error:
        raise UsageError(f'--graph: "{graph}" is not an IRI: {error}') from None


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
    found = bases_in(lines for path in built.rdf_files for lines in islice(batches_of(path), 1))
    bases = [base for base, _ in found.most_common()]
    if built.report.read:
        return built.base, [built.base, *bases]
    return bases[0] if bases and built.base == DEFAULT_BASE else built.base, bases
