"""biblift validate"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from biblift.cli.building import InputArguments, builds_graph
from biblift.cli.console import say
from biblift.errors import DataError
from biblift.pipeline.options import Options


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    TURTLE = "turtle"


_BY_EXTENSION = {".json": Format.JSON, ".ttl": Format.TURTLE}


@builds_graph
def command(
    inputs: InputArguments,
    *,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write the findings here."),
    ] = None,
    format: Annotated[
        Format | None,
        Option(help="turtle is the W3C report.  [default: by the extension of -o, else text]"),
    ] = None,
    options: Options,
) -> None:
    """Check records or RDF files against the bundled SHACL shapes, or against --shapes alone."""
    from biblift.api.validate import validating
    from biblift.files.output import check_output, whole_file
    from biblift.validation import reports

    if output is not None:
        read = (*inputs, *options.shapes, *options.mappings, options.corrections)
        check_output(output, [Path(each) for each in read if each])
        format = format or _BY_EXTENSION.get(output.suffix.lower())
    with validating(inputs, options) as (findings, outcome, shapes), whole_file(output) as out:
        if format == Format.JSON:
            lines = reports.as_json(findings, outcome)
        elif format == Format.TURTLE:
            lines = reports.as_w3c(findings, outcome, shapes)
        else:
            lines = reports.as_text(findings)
        out.writelines(line.encode() for line in lines)
    say(outcome.summary())
    if not outcome.passed:
        raise Exit(DataError.exit_code)
