from typing import Annotated

from typer import Option

from biblift.cli.building import InputArguments, builds_graph
from biblift.cli.console import say
from biblift.pipeline.options import Options


@builds_graph
def command(
    inputs: InputArguments,
    output: Annotated[
        str,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .ttl, .nt, .nq or .jsonld file, each also .gz; or FOLDER/ for shards.",
            show_default="standard output",
        ),
    ] = "-",
    format: Annotated[
        str | None,
        Option(metavar="turtle|ntriples|nquads|jsonld", help="Default: by extension, else turtle."),
    ] = None,
    graph: Annotated[
        str | None, Option(metavar="IRI", help="The named graph of N-Quads output.")
    ] = None,
    *,
    options: Options,
) -> None:
    """Write JSON records as validated RDF in the dblp schema."""
    from biblift.api.export import export

    say(export(inputs, output, format=format, graph=graph, options=options).summary())
