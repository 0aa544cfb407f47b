"""The commands that turn files into RDF and check it: export, validate, explain, map, mappings."""

from pathlib import Path

import click

from biblift.cli.console import harmless, say, write
from biblift.cli.flags import builds_graph, inputs_argument
from biblift.errors import DataError, UsageError
from biblift.pipeline.options import DEFAULT_BASE, Options, rule_files

_REPORT_FORMATS = {".json": "json", ".ttl": "turtle"}


@click.command("export")
@inputs_argument(required=True)
@click.option(
    "--output",
    "-o",
    metavar="FILE",
    default="-",
    help="A .ttl, .nt, .nq or .jsonld graph, or a .bib, .ris, .csl.json or .csv list, each also"
    " .gz; or FOLDER/ for shards.",
)
@click.option(
    "--format",
    metavar="FORMAT",
    help="turtle, ntriples, nquads, jsonld, bibtex, ris, csl-json or csv."
    "  [default: by extension, else turtle]",
)
@click.option("--graph", metavar="IRI", help="The named graph of N-Quads output.")
@click.option(
    "--allow-deletes", is_flag=True, help="Replace an earlier output even if the data failed."
)
@builds_graph
def export_command(
    inputs: tuple[str, ...],
    output: str,
    format: str | None,
    graph: str | None,
    allow_deletes: bool,
    options: Options,
) -> None:
    """Write records and lists as validated RDF in the dblp schema."""
    from biblift.api.export import export

    report = export(
        inputs, output, format=format, graph=graph, allow_deletes=allow_deletes, options=options
    )
    say(report.summary())


@click.command("validate")
@inputs_argument(required=True)
@click.option("--output", "-o", type=Path, metavar="FILE", help="Write the findings here.")
@click.option(
    "--format",
    type=click.Choice(["text", "json", "turtle"]),
    help="turtle is the W3C report.  [default: by the extension of -o, else text]",
)
@builds_graph
def validate_command(
    inputs: tuple[str, ...], output: Path | None, format: str | None, options: Options
) -> None:
    """Check records or RDF files against the bundled SHACL shapes, or against --shapes alone."""
    from biblift.api.validate import validating
    from biblift.files.scratch import check_output
    from biblift.validation import reports
    from biblift.writing.streams import output_stream

    if output is not None:
        check_output(output, [*map(Path, inputs), *rule_files(options)])
        format = format or _REPORT_FORMATS.get(Path(output.name.lower().removesuffix(".gz")).suffix)
    with (
        validating(inputs, options) as (findings, outcome, shapes),
        output_stream(output) as stream,
    ):
        if format == "json":
            lines = reports.as_json(findings, outcome)
        elif format == "turtle":
            lines = reports.as_w3c(findings, outcome, shapes)
        else:
            lines = reports.as_text(findings)
        for line in lines:
            stream(line.encode())
    say(outcome.summary())
    if not outcome.passed:
        raise click.exceptions.Exit(DataError.exit_code)


@click.command("explain")
@click.argument("doi")
@inputs_argument(required=True)
@builds_graph
def explain_command(doi: str, inputs: tuple[str, ...], options: Options) -> None:
    """Show where each value of one work came from, and which values lost.

    DOI may have any spelling; a record without one is named as "source:id".
    """
    from biblift.api.explain import explain

    text, broken = explain(doi, inputs, options)
    write(harmless(text) + "\n")
    if broken:
        raise DataError("\n".join(broken))


@click.command("map")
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
def map_command(
    mapping: Path,
    output: Path | None,
    base: str,
    format: str | None,
    to_rml: bool,
    show_python: bool,
) -> None:
    """Run a YARRRML or RML mapping on the JSON or CSV that it names."""
    from biblift.api.map import as_python, as_rml, run_mapping
    from biblift.files.scratch import check_output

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
    write(as_rml(mapping) if to_rml else as_python(mapping, base=base), output)


@click.command("mappings")
@click.argument("name", required=False)
def mappings_command(name: str | None) -> None:
    """Print a bundled mapping, such as openalex, or list them all."""
    from biblift.api.map import bundled_mapping, bundled_names

    write(bundled_mapping(name) if name else "\n".join(bundled_names()) + "\n")
