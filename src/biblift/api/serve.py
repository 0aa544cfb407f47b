"""Serve: a store, or records and RDF files, behind a web server."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from biblift.errors import UsageError
from biblift.files.scratch import scratch_folder
from biblift.pipeline.options import Options
from biblift.serving import Limits
from biblift.serving.access import checked
from biblift.serving.running import listen, run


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
    """Serve until a signal comes. Inputs are loaded first, into `store` or a temporary one."""
    if not inputs and store is None:
        raise UsageError("say what to serve: input files, or --store")
    if not 0 < limits.timeout < 1e9:
        raise UsageError("--timeout takes a number of seconds above 0")
    limits = checked(limits)
    with ExitStack() as stack:
        listener = stack.enter_context(listen(*address))  # A taken port shows before the load.
        store = store or stack.enter_context(scratch_folder()) / "store"
        if inputs:
            from biblift.api.load import load

            tell(load(inputs, store, options).summary())
        run(store, listener, limits, ours, tell)
