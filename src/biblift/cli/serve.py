"""biblift serve"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from biblift.cli.building import INPUT_HELP, builds_graph
from biblift.cli.console import say
from biblift.pipeline.options import Options
from biblift.serving.settings import DEFAULTS, Limits


@builds_graph
def command(
    inputs: Annotated[list[str] | None, Argument(metavar="[INPUT...]", help=INPUT_HELP)] = None,
    *,
    store: Annotated[
        Path | None, Option(metavar="DIR", help="Serve this store, after loading any INPUT.")
    ] = None,
    host: Annotated[
        str, Option("--host", metavar="HOST", help="The address to listen on.")
    ] = "127.0.0.1",
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="The port; 0 takes a free one.")
    ] = 8000,
    timeout: Annotated[
        float, Option(metavar="SECONDS", help="Stop a query after this long.")
    ] = DEFAULTS.timeout,
    allow_service: Annotated[
        bool, Option("--allow-service", help="Let SERVICE call other endpoints.")
    ] = False,
    workers: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Queries at once.  [default: one per core, at least 4]"),
    ] = None,
    max_result: Annotated[
        int, Option(metavar="MIB", min=1, help="The size of the largest answer.")
    ] = DEFAULTS.max_result,
    max_memory: Annotated[
        int, Option(metavar="MIB", min=256, max=2**30, help="The memory of one query.")
    ] = DEFAULTS.max_memory,
    options: Options,
) -> None:
    """Serve a SPARQL endpoint, linked data and web pages."""
    from biblift.api.serve import serve

    limits = Limits(
        timeout=timeout,
        allow_service=allow_service,
        workers=workers,
        max_result=max_result,
        max_memory=max_memory,
    )
    serve(inputs or [], store, (host, port), limits, options=options, tell=say)
