"""The code of `biblift map`: it gives a JSON value's statements as N-Quads lines."""

from collections.abc import Sequence
from typing import NamedTuple

from biblift.mapping.compiler.binding import Binder
from biblift.mapping.compiler.code import Code, Program
from biblift.mapping.compiler.loops import Action, Loops, action
from biblift.mapping.compiler.terms import Quad, TermCompiler
from biblift.mapping.compiler.usage import Usage
from biblift.mapping.model import DEFAULT_GRAPHS, Document, Field, json_origin
from biblift.mapping.runtime import unsafe_iri


class Pass(NamedTuple):
    """One reading of one file, to fill an index or to make statements."""

    source: Field
    program: Program
    usage: Usage


class Plan(NamedTuple):
    passes: list[Pass]
    needs_quads: bool
    """There may be named graphs."""
    unsafe: bool
    """There may be ill-formed IRIs."""
    constants: list[str]


def plan(document: Document, base: str, *, general: bool) -> Plan:
    """The passes that run a mapping: one for each join's index, then one for each file."""
    binder = Binder(document, strict=document.strict, general=general)
    terms = TermCompiler(binder, base)
    by_file: dict[tuple[str | None, bool], list[Quad]] = {}
    needs_quads = False
    for rule in document.rules:
        for quad in terms.quads(rule):
            file = json_origin(rule.source).access, rule.source.has_rows
            by_file.setdefault(file, []).append(quad)
            needs_quads |= any(graph.detail not in DEFAULT_GRAPHS for graph in quad.graphs)
    nodes = list(binder.made.values())
    # Indexes and positions last from value to value, so their code cannot be changed midway.
    counts = any(node.operation == "position" and node.detail.origin for node in nodes)
    if not general and not binder.strict and (binder.indexes or counts):
        return plan(document, base, general=True)
    passes = []
    for index in binder.indexes.values():
        compiler = QuadsCompiler(binder)
        json_origin(index.source)
        passes.append(Pass(index.source, *compiler.program([compiler.indexing(index)])))
    for quads in by_file.values():
        compiler = QuadsCompiler(binder)
        actions = [compiler.stating(quad) for quad in quads]
        passes.append(Pass(quads[0].rule.source, *compiler.program(actions)))
    unsafe = any(node.operation == "call" and node.detail.python is unsafe_iri for node in nodes)
    constants = [str(node.detail) for node in nodes if node.operation == "constant" and node.detail]
    return Plan(passes, needs_quads, unsafe, constants)


def line_end(graph: str) -> str:
    """What follows the object. It is never empty, which would count as no value."""
    return " .\n" if graph in DEFAULT_GRAPHS else f" <{graph}> .\n"


class QuadsCompiler(Loops):
    """Makes ``map_record(record, emit)``, which gives `emit` each line."""

    def __init__(self, binder: Binder) -> None:
        super().__init__(Code("map_record", "record", "emit"), binder, streaming=True)

    def program(self, actions: Sequence[Action]) -> tuple[Program, Usage]:
        self.write(actions)
        return self.code.finish(self.binder.document.name), Usage(self.binder, actions)

    def stating(self, quad: Quad) -> Action:
        binder = self.binder
        graphs = quad.graphs or (binder.constant(DEFAULT_GRAPHS[0]),)
        ends = [binder.helper(line_end, each, certain=True) for each in graphs]
        end = ends[0] if len(ends) == 1 else binder.make("all", *ends, many=True)
        rest = binder.concat(" <", quad.predicate, "> ", quad.object, end)

        def write() -> None:
            self.code.line(f"emit({self.evaluator.joined(rest, self.subject)})")

        return action(quad.rule.source, quad.subject, [rest], write)
