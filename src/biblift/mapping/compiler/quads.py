"""The sink of `biblift map`: a JSON value's statements, as N-Quads lines."""

from collections.abc import Sequence

from biblift.mapping.compiler.binding import Binder
from biblift.mapping.compiler.code import Code, Program
from biblift.mapping.compiler.loops import Action, Loops, action
from biblift.mapping.compiler.terms import Quad
from biblift.mapping.compiler.usage import Usage
from biblift.mapping.model import DEFAULT_GRAPHS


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
