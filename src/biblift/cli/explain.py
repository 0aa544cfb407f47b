from typing import Annotated

from typer import Argument

from biblift.cli.building import InputArguments, builds_graph
from biblift.cli.console import harmless
from biblift.errors import DataError
from biblift.pipeline.options import Options


@builds_graph
def command(
    doi: Annotated[str, Argument(metavar="DOI", help='A DOI in any spelling, or "source:id".')],
    inputs: InputArguments,
    *,
    options: Options,
) -> None:
    """Show where each value of one work came from, and which values lost."""
    from biblift.api.explain import explain

    text, broken = explain(doi, inputs, options)
    print(harmless(text))
    if broken:
        raise DataError("\n".join(broken))
