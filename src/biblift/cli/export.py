"""biblift export"""

import click

from biblift.cli.building import builds_graph, inputs_argument
from biblift.cli.console import say
from biblift.pipeline.options import Options


@click.command()
@inputs_argument(required=True)
@click.option(
    "--output",
    "-o",
    metavar="FILE",
    default="-",
    help="A .ttl, .nt, .nq or .jsonld file, each also .gz; or FOLDER/ for shards.",
)
@click.option(
    "--format", metavar="turtle|ntriples|nquads|jsonld", help="[default: by extension, else turtle]"
)
@click.option("--graph", metavar="IRI", help="The named graph of N-Quads output.")
@builds_graph
def command(
    inputs: tuple[str, ...], output: str, format: str | None, graph: str | None, options: Options
) -> None:
    """Write JSON records as validated RDF in the dblp schema."""
    from biblift.api.export import export

    say(export(inputs, output, format=format, graph=graph, options=options).summary())
