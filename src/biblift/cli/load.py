"""biblift load"""

from pathlib import Path

import click

from biblift.cli.building import builds_graph, inputs_argument
from biblift.cli.console import say
from biblift.pipeline.options import Options


@click.command()
@inputs_argument(required=True)
@click.option(
    "--store", type=Path, required=True, metavar="DIR", help="The store to build or replace."
)
@builds_graph
def command(inputs: tuple[str, ...], store: Path, options: Options) -> None:
    """Build a store on disk from records or RDF files, to query and serve."""
    from biblift.api.load import load

    say(load(list(inputs), store, options).summary())


def note_idle_flags(inputs: tuple[str, ...], options: Options) -> None:
    """Say so if flags for building a graph were given, but no input to build one from."""
    from biblift.api.load import are_default

    if not inputs and not are_default(options):
        say("note: flags such as --base and --extras have no effect without INPUT")
