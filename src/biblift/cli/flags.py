"""The arguments and flags that several commands share."""

import functools
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from biblift.cli.console import progress_bar
from biblift.pipeline.options import DEFAULT_BASE, KINDS, Options

Command = Callable[..., None]

_FLAGS = (
    click.option(
        "--base", default=DEFAULT_BASE, metavar="IRI", help="The IRI under which things are named."
    ),
    click.option(
        "--mapping",
        "mappings",
        type=Path,
        multiple=True,
        metavar="FILE",
        help="Add or replace a source's mapping, or extend a table.",
    ),
    click.option(
        "--shapes", type=Path, multiple=True, metavar="FILE", help="SHACL shapes of your own."
    ),
    click.option(
        "--corrections", type=Path, multiple=True, metavar="FILE", help="YAML corrections."
    ),
    click.option(
        "--match",
        multiple=True,
        metavar="KINDS",
        help=f"Also join by similarity: all, or some of {','.join(KINDS)}.",
    ),
    click.option(
        "--identities", type=Path, metavar="FILE", help="Remember here which IRIs were published."
    ),
    click.option("--ror-data", type=Path, metavar="FILE", help="ROR's JSON dump of institutions."),
    click.option(
        "--link-dblp", metavar="FILE|URL", help="Take IRIs and values from dblp's RDF or endpoint."
    ),
    click.option(
        "--keep-iris", is_flag=True, help="With --link-dblp: keep ours, and add owl:sameAs."
    ),
    click.option(
        "--extras", is_flag=True, help="Add abstracts, topics, licences, funders and more."
    ),
    click.option(
        "--jobs",
        type=click.IntRange(1),
        metavar="N",
        help="Worker processes.  [default: one per core]",
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler."),
    click.option(
        "--work-dir", type=Path, metavar="DIR", help="Keep intermediate files here, and resume."
    ),
    click.option(
        "--rejects", type=Path, metavar="FILE", help="Keep rejected records here, as JSON Lines."
    ),
    click.option("--report", type=Path, metavar="FILE", help="Write a report, as .json or .html."),
    click.option(
        "--strict", is_flag=True, help="Fail, and write nothing, if anything breaks a shape."
    ),
)


def inputs_argument(*, required: bool) -> Callable[[Command], Command]:
    name = "INPUT..." if required else "[INPUT...]"
    return click.argument("inputs", nargs=-1, required=required, metavar=name)


def builds_graph(command: Command) -> Command:
    """Give a command the shared flags; it receives them as its argument `options`."""

    @functools.wraps(command)
    def with_flags(**arguments: Any) -> None:
        shared = {
            each.name: arguments.pop(each.name)
            for each in fields(Options)
            if each.name in arguments
        }
        with progress_bar() as progress:
            command(**arguments, options=Options(**shared, progress=progress))

    with_flags.__doc__ = (
        f"{(command.__doc__ or '').rstrip()}\n\n"
        "    Each INPUT is a file, a folder, an archive, or - for standard input."
    )
    return functools.reduce(lambda inner, flag: flag(inner), reversed(_FLAGS), with_flags)


retries_flag = click.option(
    "--retries",
    type=click.IntRange(0),
    default=6,
    metavar="N",
    help="How often to repeat a request that failed.",
)
