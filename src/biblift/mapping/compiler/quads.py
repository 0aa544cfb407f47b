"""The sink of `biblift map`: a JSON value's statements, as N-Quads lines."""

from collections.abc import Sequence

from biblift.mapping.compiler.binding import Binder
from biblift.mapping.compiler.code import Code, Program
from biblift.mapping.compiler.loops import Action, Loops, action
from biblift.mapping.compiler.nodes import Node
from biblift.mapping.compiler.terms import Quad
from biblift.mapping.compiler.usage import Usage
from biblift.mapping.model import DEFAULT_GRAPH


def graph_suffix(graph: str) -> str:
    return "" if graph == DEFAULT_GRAPH else f" <{graph}>"


class QuadsCompiler(Loops):
    """Makes ``map_record(record, emit)``, which gives `emit` each line."""

    def __init__(self, binder: Binder) -> None:
        super().__init__(Code("map_record", "record", "emit"), binder, streaming=True)

    def program(self, actions: Sequence[Action]) -> tuple[Program, Usage]:
        self.write(actions)
        return self.code.finish(self.binder.document.name), Usage(self.binder, actions)

    def stating(self, quad: Quad) -> Action:
        binder = self.binder
        suffixes = [binder.helper(graph_suffix, each, certain=True) for each in quad.graphs]
        graph: Node | str = ""
        if len(suffixes) == 1:
            graph = suffixes[0]
        elif suffixes:
            graph = binder.make("all", *suffixes, many=True)
        rest = binder.concat(" <", quad.predicate, "> ", quad.object, graph, " .\n")

        def write() -> None:
            self.code.line(f"emit({self.evaluator.joined(rest, self.subject)})")

        return action(quad.rule.source, quad.subject, [rest], write)
