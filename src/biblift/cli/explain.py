"""biblift explain"""

import click

from biblift.cli.building import builds_graph, inputs_argument
from biblift.cli.console import harmless
from biblift.errors import DataError
from biblift.pipeline.options import Options


@click.command()
@click.argument("doi")
@inputs_argument(required=True)
@builds_graph
def command(doi: str, inputs: tuple[str, ...], options: Options) -> None:
    """Show where each value of one work came from, and which values lost.

    DOI may have any spelling; a record without one is named as "source:id".
    """
    from biblift.api.explain import explain

    text, broken = explain(doi, inputs, options)
    print(harmless(text))
    if broken:
        raise DataError("\n".join(broken))
