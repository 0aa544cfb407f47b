"""biblift query"""

import shutil
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from biblift.cli.building import INPUT_HELP, builds_graph
from biblift.cli.console import say
from biblift.errors import UsageError
from biblift.pipeline.options import Options


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    TSV = "tsv"
    JSON = "json"
    TURTLE = "turtle"


def _list(asked: bool) -> None:
    if asked:
        from biblift.querying.catalog import bundled

        for query in bundled().values():
            print(f"{query.name:<18}{query.question}")
            for each in query.parameters.values():
                flag = f"--param {each.name}=..."
                print(f"{'':<20}{flag if each.required else f'[{flag}]'}  {each.kind.takes}")
        raise Exit


@builds_graph
def command(
    query: Annotated[
        str, Argument(metavar="QUERY", help="A query's text, a file, or a bundled query's name.")
    ],
    inputs: Annotated[list[str] | None, Argument(metavar="[INPUT...]", help=INPUT_HELP)] = None,
    *,
    store: Annotated[Path | None, Option(metavar="DIR", help="Query this store.")] = None,
    endpoint: Annotated[str | None, Option(metavar="URL", help="Query this endpoint.")] = None,
    format: Annotated[
        Format | None,
        Option(help="[default: a table on a terminal, else csv; turtle for a graph]"),
    ] = None,
    param: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="Bind a variable; repeat it for several values."),
    ] = None,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="Stop the query after this long.")
    ] = None,
    allow_service: Annotated[
        bool, Option("--allow-service", help="Let SERVICE call other endpoints.")
    ] = False,
    show: Annotated[
        bool, Option("--show", help="Print the query with its parameters bound; do not run it.")
    ] = False,
    list_bundled: Annotated[
        bool, Option("--list", callback=_list, is_eager=True, help="List the bundled queries.")
    ] = False,
    options: Options,
) -> None:
    """Answer a SPARQL query over records, RDF files, a store or an endpoint."""
    from biblift.api.query import Target, answered, prepare
    from biblift.files.output import whole_file
    from biblift.querying.hints import hints
    from biblift.querying.tokens import GRAPH_FORMS, form_of, with_prefixes

    text, name = prepare(query, _values(param or []))
    if show:
        print(with_prefixes(text, "\n").rstrip())
        return
    is_graph = form_of(text) in GRAPH_FORMS
    format = format or _default_format(is_graph)
    if format == Format.TURTLE and not is_graph:
        raise UsageError("--format turtle is for CONSTRUCT and DESCRIBE; try csv, tsv or json")
    target = Target(
        inputs=inputs or None,
        store=store,
        endpoint=endpoint,
        timeout=timeout,
        allow_service=allow_service,
        options=options,
    )
    written = {"table": "tsv", "json": "jsonld" if is_graph else "json"}.get(format, format.value)
    with answered(text, name, written, target, say) as answer:
        if format == Format.TABLE:
            from biblift.querying.table import print_table

            print_table(answer, sys.stdout)
        else:
            with answer.open("rb") as source, whole_file(None) as out:
                shutil.copyfileobj(source, out)
                if format == Format.JSON or form_of(text) == "ASK":
                    out.write(b"\n")
    for hint in hints(text) if endpoint is None else ():
        say(f"{name}: note: {hint}")


def _default_format(is_graph: bool) -> Format:
    if is_graph:
        return Format.TURTLE
    return Format.TABLE if sys.stdout.isatty() else Format.CSV


def _values(pairs: list[str]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise UsageError(f"--param {pair}: write it as NAME=VALUE")
        values.setdefault(name.lstrip("?$"), []).append(value)
    return values
