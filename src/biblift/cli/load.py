"""biblift load"""

from pathlib import Path
from typing import Annotated

from typer import Option

from biblift.cli.building import InputArguments, builds_graph
from biblift.cli.console import say
from biblift.pipeline.options import Options


@builds_graph
def command(
    inputs: InputArguments,
    store: Annotated[Path, Option(metavar="DIR", help="The store to build or replace.")],
    options: Options,
) -> None:
    """Build a store on disk from records or RDF files, to query and serve."""
    from biblift.api.load import load

    say(load(inputs, store, options).summary())
