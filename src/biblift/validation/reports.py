"""Findings written out: as text for people, as JSON, and as the W3C validation report.

The verdict comes last, because `outcome` is complete only once the findings have run out.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

import orjson

from biblift.errors import counted
from biblift.rdf.terms import literal
from biblift.validation.findings import SEVERITIES, SH, Finding, Validation
from biblift.validation.loading import Shapes
from biblift.validation.messages import brief_path
from biblift.validation.paths import as_sparql, as_turtle
from biblift.validation.shape_graph import brief

JSON_VERSION = 1
_EXAMPLES = 20
_MOST_CAUSES = 1000
_WIDEST_VALUE = 160


def as_text(findings: Iterable[Finding]) -> Iterator[str]:
    """The findings by cause, the gravest and commonest first, with some examples of each."""
    counts: Counter[tuple[bool, str]] = Counter()
    examples: dict[tuple[bool, str], list[Finding]] = {}
    unlisted = 0
    for finding in findings:
        path = f"{brief_path(finding.path)}, " if finding.path else ""
        kind = brief(finding.component).removesuffix("ConstraintComponent")
        severity = finding.severity
        cause = (finding.is_violation, f"{severity}: {finding.message} ({path}{kind})")
        if cause not in counts and len(counts) >= _MOST_CAUSES:
            unlisted += 1
            continue
        counts[cause] += 1
        if counts[cause] <= _EXAMPLES:
            examples.setdefault(cause, []).append(finding)
    for cause in sorted(counts, key=lambda cause: (not cause[0], -counts[cause], cause[1])):
        yield f"{_printable(cause[1])}: {counted(counts[cause], 'time')}\n"
        for each in examples[cause]:
            value = "" if each.value in (None, each.focus) else f"  {_shortened(each.value or '')}"
            yield f"  {_printable(each.focus + value)}\n"
        if counts[cause] > _EXAMPLES:
            yield f"  and {counts[cause] - _EXAMPLES:,} more; --format json lists all\n"
    if unlisted:
        yield f"and {counted(unlisted, 'finding')} of other causes; --format json lists all\n"


def as_json(findings: Iterable[Finding], outcome: Validation) -> Iterator[str]:
    yield f'{{"version": {JSON_VERSION}, "findings": ['
    for number, finding in enumerate(findings):
        yield f"{',' if number else ''}\n{orjson.dumps(finding._asdict()).decode()}"
    names = ("conforms", "passed", "checked", "violations", "warnings", "failure", "notes")
    verdict = orjson.dumps({name: getattr(outcome, name) for name in names}).decode()
    yield f"\n], {verdict[1:]}\n"


def as_w3c(findings: Iterable[Finding], outcome: Validation, shapes: Shapes) -> Iterator[str]:
    paths = {as_sparql(s.path): as_turtle(s.path) for s in shapes.by_term.values() if s.path}
    yield f"@prefix sh: <{SH}> .\n\n[] a sh:ValidationReport ;\n"
    for finding in findings:
        shape = shapes.by_term.get(finding.shape)
        # The report has the shape's message in every language.
        is_own = shape is not None and shape.message == finding.message
        messages = shapes.graph.values(finding.shape, "sh:message") if is_own else ()
        severity = finding.severity
        statements = {
            "focusNode": finding.focus,
            "resultPath": finding.path and paths.get(finding.path, finding.path),
            "value": finding.value,
            "resultSeverity": f"sh:{severity}" if severity in SEVERITIES.values() else severity,
            "resultMessage": ", ".join(messages) or literal(finding.message),
            "sourceConstraintComponent": finding.component,
            "sourceConstraint": finding.constraint,
            "sourceShape": finding.shape,
        }
        lines = [f" ;\n        sh:{name} {term}" for name, term in statements.items() if term]
        yield f"    sh:result [\n        a sh:ValidationResult{''.join(lines)}\n    ] ;\n"
    yield f"    sh:conforms {'true' if outcome.conforms else 'false'} .\n"


def _shortened(term: str) -> str:
    shown = brief(term)
    return shown if len(shown) <= _WIDEST_VALUE else shown[:_WIDEST_VALUE] + "…"


def _printable(text: str) -> str:
    """Control characters in data or in a message must not steer a terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
