"""The flags shared by every command that builds a graph from JSON."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from biblift.cli.console import progress_bar
from biblift.pipeline.options import DEFAULT_BASE, Options

INPUT_HELP = "Files, folders or archives; - is standard input."
InputArguments = Annotated[list[str], Argument(metavar="INPUT...", help=INPUT_HELP)]


def _options(
    base: Annotated[
        str, Option(metavar="IRI", help="The IRI under which things are named.")
    ] = DEFAULT_BASE,
    mapping: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Add or replace a source's mapping, or extend a table."),
    ] = None,
    shapes: Annotated[
        list[Path] | None, Option(metavar="FILE", help="SHACL shapes of your own.")
    ] = None,
    corrections: Annotated[
        Path | None, Option(metavar="FILE", help="A YAML file of corrections.")
    ] = None,
    link_dblp: Annotated[
        str | None,
        Option(metavar="FILE|URL", help="Take IRIs and values from dblp's RDF or endpoint."),
    ] = None,
    extras: Annotated[
        bool, Option("--extras", help="Add abstracts, topics, licences, funders and more.")
    ] = False,
    jobs: Annotated[
        int | None, Option(metavar="N", min=1, help="Worker processes.  [default: one per core]")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")
    ] = None,
    work_dir: Annotated[
        Path | None, Option(metavar="DIR", help="Keep intermediate files here, and resume.")
    ] = None,
    rejects: Annotated[
        Path | None, Option(metavar="FILE", help="Keep rejected records here, as JSON Lines.")
    ] = None,
    report: Annotated[
        Path | None, Option(metavar="FILE", help="Write a report, as .json or .html.")
    ] = None,
    strict: Annotated[
        bool, Option("--strict", help="Fail, and write nothing, if a record is rejected.")
    ] = False,
) -> Callable[..., Options]:
    return functools.partial(
        Options,
        base=base,
        mappings=tuple(mapping or ()),
        shapes=tuple(shapes or ()),
        corrections=corrections,
        link_dblp=link_dblp,
        extras=extras,
        jobs=jobs,
        scheduler=scheduler,
        work_dir=work_dir,
        rejects=rejects,
        report=report,
        strict=strict,
    )


def builds_graph(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the shared flags; it receives them as its keyword argument `options`."""
    shared = inspect.signature(_options).parameters
    own = inspect.signature(command).parameters

    @functools.wraps(command)
    def with_flags(**arguments: Any) -> None:
        make_options = _options(**{name: arguments.pop(name) for name in shared})
        with progress_bar() as progress:
            command(**arguments, options=make_options(progress=progress))

    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for parameter in (*own.values(), *shared.values())
        if parameter.name != "options"
    ]
    with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_flags.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_flags
