"""Validate: records and RDF files are checked against SHACL shapes."""

import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from biblift.api.graph import Assembled, assembled
from biblift.errors import counted
from biblift.files.scratch import scratch_folder
from biblift.pipeline.options import FilePath, Inputs, Options
from biblift.rdf.terms import term_of
from biblift.validation.checker import GraphCheck
from biblift.validation.findings import Finding, Validation, tallied
from biblift.validation.loading import Shapes

if TYPE_CHECKING:
    from rdflib import Graph


def validate(
    inputs: "Inputs | Graph",
    *,
    shapes: FilePath | Sequence[FilePath] = (),
    options: Options | None = None,
) -> Validation:
    """Check records, RDF files or an rdflib graph against the given shapes, else the bundled ones.

    Faulty records and statements are reported in the result. An RDF file that does not parse raises
    `DataError`, and a faulty call or shape `UsageError`.
    """
    options = options or Options()
    files = [shapes] if isinstance(shapes, str | PathLike) else shapes
    options = replace(options, shapes=(*options.shapes, *files))
    with _readable(inputs) as readable, validating(readable, options) as (findings, outcome, _):
        outcome.findings = list(findings)
    return outcome


@contextmanager
def _readable(inputs: Any) -> Iterator[Inputs]:
    rdflib = sys.modules.get("rdflib")
    if rdflib is None or not isinstance(inputs, rdflib.Graph):
        yield inputs
        return
    with scratch_folder() as folder:
        file = folder / "graph.nt"
        inputs.serialize(file, format="nquads" if inputs.context_aware else "nt", encoding="utf-8")
        yield file


@contextmanager
def validating(
    inputs: Inputs, options: Options
) -> Iterator[tuple[Iterator[Finding], Validation, Shapes]]:
    """The findings as a stream, an outcome that is complete at its end, and the shapes."""
    bundled = not options.shapes
    shapes = Shapes([Path(file) for file in options.shapes], bundled=bundled)
    outcome = Validation()
    with (
        assembled(
            inputs,
            options,
            publishes=False,
            tolerant=True,
            keep_findings=True,
            bundled_shapes=bundled,
        ) as graph,
        closing(_batches(graph, shapes, outcome, options)) as batches,
    ):
        yield tallied(batches, outcome), outcome, shapes


def _batches(
    graph: Assembled, shapes: Shapes, outcome: Validation, options: Options
) -> Generator[list[Finding], None, None]:
    report = graph.report
    outcome.notes += report.summary().splitlines() if report.read else report.messages
    outcome.notes += [note for note in shapes.notes if note not in outcome.notes]
    outcome.failure = report.failure
    if report.rejected and not outcome.failure:
        outcome.failure = f"{counted(report.rejected, 'record')} rejected"

    # What was rejected is not in the graph, so its findings come from the build.
    faulty = {each.focus for each in report.findings if each.is_violation and report.rejected}
    check = GraphCheck(shapes, shapes.targeted, graph.files)
    in_graph: set[Finding] = set()
    for batch in check.batches():
        in_graph.update(finding for finding in batch if finding.focus in faulty)
        yield batch
        if options.progress:
            options.progress("Checking", check.done, 1)
    if options.progress:
        options.progress("Checking", 1, 1)
    left_out = [each for each in report.findings if each.focus in faulty and each not in in_graph]
    yield left_out
    outcome.checked = check.checked + len({finding.focus for finding in left_out})
    if not outcome.checked:
        outcome.notes.append(_why_nothing(shapes, graph))
        if options.strict and not outcome.failure:
            outcome.failure = "--strict does not accept that"


def _why_nothing(shapes: Shapes, graph: Assembled) -> str:
    if not shapes.targeted:
        return "No active shape has a target; give one an sh:targetClass, for example."
    if not any(file.stat().st_size for file in graph.files):
        return "The data has no statements."
    wanted = [
        term_of(target)
        for shape in shapes.targeted
        if not shape.is_vocabulary_check
        for kind, targets in shape.targets.items()
        if kind != "SPARQL"
        for target in targets
    ]
    example = f", such as {wanted[0]}" if wanted else ""
    return f"The data has nothing that the shapes target{example}. Is a namespace mistyped?"
