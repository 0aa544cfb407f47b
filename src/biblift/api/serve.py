"""Serve: a store, or records and RDF files, behind a web server."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from biblift.errors import UsageError
from biblift.files.scratch import scratch_folder
from biblift.pipeline.options import Options
from biblift.serving import Limits
from biblift.serving.access import checked, is_loopback
from biblift.serving.running import listen, run
from biblift.store.layout import read_manifest


def serve(
    inputs: list[str],
    store: Path | None,
    address: tuple[str, int],
    limits: Limits,
    *,
    options: Options | None = None,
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
        if read_manifest(store).format == 1:
            tell(f"Indexing {store}, which has an older format; `biblift load` saves this wait.")
        run(store, listener, limits, lambda: tell(_greeting(*listener.getsockname()[:2])))


def _greeting(host: str, port: int) -> str:
    url = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
    reach = "" if is_loopback(host) else " Other machines and web pages can read it all."
    return f"Serving at {url} with SPARQL at {url}sparql (Ctrl-C stops it).{reach}"
