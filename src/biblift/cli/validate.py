"""biblift validate"""

from pathlib import Path

import click

from biblift.cli.building import builds_graph, inputs_argument
from biblift.cli.console import say
from biblift.errors import DataError
from biblift.pipeline.options import Options

_BY_EXTENSION = {".json": "json", ".ttl": "turtle"}


@click.command()
@inputs_argument(required=True)
@click.option("--output", "-o", type=Path, metavar="FILE", help="Write the findings here.")
@click.option(
    "--format",
    type=click.Choice(["text", "json", "turtle"]),
    help="turtle is the W3C report.  [default: by the extension of -o, else text]",
)
@builds_graph
def command(
    inputs: tuple[str, ...], output: Path | None, format: str | None, options: Options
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
        if format == "json":
            lines = reports.as_json(findings, outcome)
        elif format == "turtle":
            lines = reports.as_w3c(findings, outcome, shapes)
        else:
            lines = reports.as_text(findings)
        out.writelines(line.encode() for line in lines)
    say(outcome.summary())
    if not outcome.passed:
        raise click.exceptions.Exit(DataError.exit_code)
