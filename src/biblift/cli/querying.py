"""The commands that answer SPARQL: load, query and serve."""

import shutil
import sys
from pathlib import Path

import click

from biblift.cli.console import say
from biblift.cli.flags import builds_graph, inputs_argument
from biblift.errors import UsageError
from biblift.pipeline.options import Options
from biblift.serving import DEFAULTS, Limits

_FORMATS = (
    *("table", "csv", "tsv", "json", "turtle", "spreadsheet", "graphml"),
    *("bibtex", "ris", "csl-json", "works-csv"),
)


@click.command("load")
@inputs_argument(required=True)
@click.option(
    "--store", type=Path, required=True, metavar="DIR", help="The store to build or replace."
)
@click.option("--allow-deletes", is_flag=True, help="Load what was read even if the data failed.")
@builds_graph
def load_command(
    inputs: tuple[str, ...], store: Path, allow_deletes: bool, options: Options
) -> None:
    """Build a store on disk from records or RDF files, to query and serve."""
    from biblift.api.load import load

    say(load(list(inputs), store, options, allow_deletes=allow_deletes).summary())


def _note_unused_flags(inputs: tuple[str, ...], options: Options) -> None:
    """Say so if flags for building a graph were given, but no input to build one from."""
    from biblift.api.load import are_default

    if not inputs and not are_default(options):
        say("note: flags such as --base and --extras have no effect without INPUT")


def _list(context: click.Context, _flag: click.Parameter, asked: bool) -> None:
    if asked:
        from biblift.querying.preparing import bundled

        for query in bundled().values():
            print(f"{query.name:<20}{query.question}")
            for each in query.parameters.values():
                flag = f"--param {each.name}=..."
                print(f"{'':<22}{flag if each.required else f'[{flag}]'}  {each.kind.takes}")
        context.exit()


@click.command("query")
@click.argument("query")
@inputs_argument(required=False)
@click.option("--store", type=Path, metavar="DIR", help="Query this store.")
@click.option("--endpoint", metavar="URL", help="Query this endpoint.")
@click.option("--graph", metavar="IRI", help="Query this named graph of the endpoint.")
@click.option(
    "--format",
    type=click.Choice(_FORMATS),
    help="[default: a table on a terminal, else csv; turtle for a graph]",
)
@click.option(
    "--param",
    multiple=True,
    metavar="NAME=VALUE",
    help="Bind a variable; repeat it for several values.",
)
@click.option("--timeout", type=float, metavar="SECONDS", help="Stop the query after this long.")
@click.option("--allow-service", is_flag=True, help="Let SERVICE call other endpoints.")
@click.option(
    "--show", is_flag=True, help="Print the query with its parameters bound; do not run it."
)
@click.option(
    "--list",
    is_flag=True,
    callback=_list,
    is_eager=True,
    expose_value=False,
    help="List the bundled queries.",
)
@builds_graph
def query_command(
    query: str,
    inputs: tuple[str, ...],
    store: Path | None,
    endpoint: str | None,
    graph: str | None,
    format: str | None,
    param: tuple[str, ...],
    timeout: float | None,
    allow_service: bool,
    show: bool,
    options: Options,
) -> None:
    """Answer a SPARQL query over records, RDF files, a store or an endpoint.

    QUERY is a query's text, a file, or the name of a bundled query.
    """
    from biblift.api.query import Target, answered, prepare
    from biblift.files.scratch import whole_file
    from biblift.querying.tokens import GRAPH_FORMS, form_of, with_prefixes

    text, name = prepare(query, _values(param))
    if show:
        print(with_prefixes(text, "\n").rstrip())
        return
    is_graph = form_of(text) in GRAPH_FORMS
    format = format or _default_format(is_graph)
    if format == "turtle" and not is_graph:
        raise UsageError("--format turtle is for CONSTRUCT and DESCRIBE; try csv, tsv or json")
    target = Target(
        inputs=inputs or None,
        store=store,
        endpoint=endpoint,
        graph=graph,
        timeout=timeout,
        allow_service=allow_service,
        options=options,
    )
    _note_unused_flags(inputs, options)
    written = {"table": "tsv", "json": "jsonld" if is_graph else "json"}.get(format, format)
    with answered(text, name, written, target, say) as answer:
        if format == "table":
            from biblift.querying.terminal import print_table

            print_table(answer, sys.stdout)
        else:
            with answer.open("rb") as source, whole_file(None) as out:
                shutil.copyfileobj(source, out)
                if format == "json" or (form_of(text) == "ASK" and format != "spreadsheet"):
                    out.write(b"\n")


def _default_format(is_graph: bool) -> str:
    if is_graph:
        return "turtle"
    return "table" if sys.stdout.isatty() else "csv"


def _values(pairs: tuple[str, ...]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise UsageError(f"--param {pair}: write it as NAME=VALUE")
        values.setdefault(name.lstrip("?$"), []).append(value)
    return values


@click.command("serve")
@inputs_argument(required=False)
@click.option(
    "--store", type=Path, metavar="DIR", help="Serve this store, after loading any INPUT."
)
@click.option(
    "--ours",
    multiple=True,
    metavar="ID",
    help="Lead the home page with this ORCID iD, ROR id or IRI.",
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
    "--allow-host",
    "allow_hosts",
    multiple=True,
    metavar="NAME",
    help="On loopback, also answer under this name; * is any.",
)
@click.option(
    "--allow-origin",
    "allow_origins",
    multiple=True,
    metavar="URL",
    help="On loopback, let this site's pages read the graph; * is any.",
)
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
def serve_command(
    inputs: tuple[str, ...],
    store: Path | None,
    ours: tuple[str, ...],
    host: str,
    port: int,
    timeout: float,
    allow_service: bool,
    allow_hosts: tuple[str, ...],
    allow_origins: tuple[str, ...],
    workers: int | None,
    max_result: int,
    max_memory: int,
    options: Options,
) -> None:
    """Serve a SPARQL endpoint, linked data and web pages."""
    from biblift.api.serve import serve

    _note_unused_flags(inputs, options)
    limits = Limits(
        timeout=timeout,
        allow_service=allow_service,
        workers=workers,
        max_result=max_result,
        max_memory=max_memory,
        allow_hosts=allow_hosts,
        allow_origins=allow_origins,
    )
    serve(list(inputs), store, (host, port), limits, options=options, ours=ours, tell=say)
