"""biblift map"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from biblift.cli.console import say
from biblift.errors import UsageError
from biblift.pipeline.options import DEFAULT_BASE


def command(
    mapping: Annotated[Path, Argument(metavar="MAPPING", help="A YARRRML or RML file.")],
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write here, not to standard output."),
    ] = None,
    base: Annotated[
        str, Option(metavar="IRI", help="The IRI that is put before relative ones.")
    ] = DEFAULT_BASE,
    format: Annotated[
        str | None,
        Option(metavar="NAME", help="turtle, ntriples, nquads or jsonld.  [default: by extension]"),
    ] = None,
    to_rml: Annotated[
        bool, Option("--to-rml", help="Write the mapping as standard RML instead.")
    ] = False,
    show_python: Annotated[
        bool, Option("--show-python", help="Write the Python that it compiles to instead.")
    ] = False,
) -> None:
    """Run a YARRRML or RML mapping on the JSON that it names."""
    from biblift.api.map import as_python, as_rml, run_mapping
    from biblift.files.output import check_output
    from biblift.writing.streams import output_stream

    if not (to_rml or show_python):
        for warning in run_mapping(mapping, output, base=base, format=format):
            say(warning)
        return
    if (to_rml and show_python) or format not in (None, "turtle" if to_rml else None):
        raise UsageError("give only one of --to-rml, --show-python and --format")
    if output is not None:
        check_output(output, [mapping])
    text = as_rml(mapping) if to_rml else as_python(mapping, base=base)
    with output_stream(output) as write:
        write(text.encode())
