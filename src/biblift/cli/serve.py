"""biblift serve"""

from pathlib import Path

import click

from biblift.cli.building import builds_graph, inputs_argument
from biblift.cli.console import say
from biblift.cli.load import note_idle_flags
from biblift.pipeline.options import Options
from biblift.serving.settings import DEFAULTS, Limits


@click.command()
@inputs_argument(required=False)
@click.option(
    "--store", type=Path, metavar="DIR", help="Serve this store, after loading any INPUT."
)
@click.option("--host", default="127.0.0.1", metavar="HOST", help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="N",
    help="The port; 0 takes a free one.",
)
@click.option(
    "--timeout",
    type=float,
    default=DEFAULTS.timeout,
    metavar="SECONDS",
    help="Stop a query after this long.",
)
@click.option("--allow-service", is_flag=True, help="Let SERVICE call other endpoints.")
@click.option(
    "--workers",
    type=click.IntRange(1),
    metavar="N",
    help="Queries at once.  [default: one per core, at least 4]",
)
@click.option(
    "--max-result",
    type=click.IntRange(1),
    default=DEFAULTS.max_result,
    metavar="MIB",
    help="The size of the largest answer.",
)
@click.option(
    "--max-memory",
    type=click.IntRange(256, 2**30),
    default=DEFAULTS.max_memory,
    metavar="MIB",
    help="The memory of one query.",
)
@builds_graph
def command(
    inputs: tuple[str, ...],
    store: Path | None,
    host: str,
    port: int,
    timeout: float,
    allow_service: bool,
    workers: int | None,
    max_result: int,
    max_memory: int,
    options: Options,
) -> None:
    """Serve a SPARQL endpoint, linked data and web pages."""
    from biblift.api.serve import serve

    note_idle_flags(inputs, options)
    limits = Limits(
        timeout=timeout,
        allow_service=allow_service,
        workers=workers,
        max_result=max_result,
        max_memory=max_memory,
    )
    serve(list(inputs), store, (host, port), limits, options=options, tell=say)
