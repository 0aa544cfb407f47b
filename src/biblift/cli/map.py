"""biblift map"""

from pathlib import Path

import click

from biblift.cli.console import say
from biblift.errors import UsageError
from biblift.pipeline.options import DEFAULT_BASE


@click.command()
@click.argument("mapping", type=Path)
@click.option(
    "--output", "-o", type=Path, metavar="FILE", help="Write here, not to standard output."
)
@click.option(
    "--base", default=DEFAULT_BASE, metavar="IRI", help="The IRI that is put before relative ones."
)
@click.option("--format", metavar="turtle|ntriples|nquads|jsonld", help="[default: by extension]")
@click.option("--to-rml", is_flag=True, help="Write the mapping as standard RML instead.")
@click.option("--show-python", is_flag=True, help="Write the Python that it compiles to instead.")
def command(
    mapping: Path,
    output: Path | None,
    base: str,
    format: str | None,
    to_rml: bool,
    show_python: bool,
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
    if to_rml and base != DEFAULT_BASE:
        raise UsageError("--base is not written into RML; give it when you run the mapping")
    if output is not None:
        check_output(output, [mapping])
    text = as_rml(mapping) if to_rml else as_python(mapping, base=base)
    with output_stream(output) as write:
        write(text.encode())
