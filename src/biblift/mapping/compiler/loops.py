"""Nested loops around the statements, each over only the fields that a statement uses."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import count, groupby
from typing import NamedTuple

from biblift.mapping.compiler.binding import Binder, Index
from biblift.mapping.compiler.code import Code, Value
from biblift.mapping.compiler.evaluation import Evaluator
from biblift.mapping.compiler.nodes import Node, Selection
from biblift.mapping.model import Field

RECORD = Selection(None, ())
"""The generated function's first parameter."""

Step = Field | Node
"""A loop over a field, or the making of a subject."""


class Action(NamedTuple):
    """Something to do inside some steps. Neighbouring actions share the steps that they can."""

    steps: tuple[Step, ...]
    nodes: tuple[Node, ...]
    write: Callable[[], None]


def action(
    source: Field, subject: Node | None, nodes: Sequence[Node], write: Callable[[], None]
) -> Action:
    around: list[Step] = [*subject.scopes, subject] if subject else []
    inner = [scope for node in nodes for scope in node.scopes]
    return Action(tuple(dict.fromkeys([source, *around, *inner])), tuple(nodes), write)


class Loops:
    """Writes actions into a function. A sink says what happens as a subject begins and ends."""

    def __init__(self, code: Code, binder: Binder, *, streaming: bool) -> None:
        self.code = code
        self.binder = binder
        self.streaming = streaming
        """A source's positions count on from record to record."""
        self.evaluator = Evaluator(code, strict=binder.strict)
        self.subject = ""
        """The variable that holds the current subject."""
        code.known[RECORD] = Value("record")

    def begin_subject(self, actions: Sequence[Action]) -> None:
        """Write what precedes the statements about one subject."""

    def end_subject(self, actions: Sequence[Action]) -> None:
        """Write what follows them."""

    def indexing(self, index: Index) -> Action:
        """The action that fills an index."""

        def write() -> None:
            key, entry = self.evaluator.key(index.keys), self.evaluator.each(index.entry)
            table = self.evaluator.value(index.table).code
            self.code.line(f"{table}.setdefault({key}, []).append({entry})")

        return action(index.source, None, [*index.keys, index.entry], write)

    def write(self, actions: Sequence[Action], depth: int = 0) -> None:
        """Write actions whose first `depth` steps are open.

        Neighbours with the same next step form a group. A node that a later group needs too is
        computed before the first of them, unless it is costly and a condition may spare it.
        """
        if depth == 0:
            self._name_functions(actions)
        groups: list[list[Action]] = []
        for step, run in groupby(actions, lambda each: each.steps[depth : depth + 1]):
            alike = list(run)
            groups += [alike] if step else [[each] for each in alike]
        inside = set(actions[0].steps[:depth]) if actions else set()
        needs = [self._needs(group, depth) for group in groups]
        shared = self._shared(root for roots in needs for root in roots)
        last_use = {node: at for at, roots in enumerate(needs) for r in roots for node in r.below}
        for at, group in enumerate(groups):
            step = group[0].steps[depth] if depth < len(group[0].steps) else None
            guarded = isinstance(step, Node) and step.operation == "if"
            ready = [
                (node, always and (root is step or not guarded))
                for root in needs[at]
                for node, always in root.below.items()
                if (node in shared or isinstance(step, Field)) and inside.issuperset(node.scopes)
            ]
            for node, always in ready:
                worth = always or node.name or node.operation in ("path", "text")
                if node in shared and worth and (last_use[node] > at or step is None):
                    self.evaluator.value(node)
            self._write_group(step, group, depth, ready)

    def _name_functions(self, actions: Sequence[Action]) -> None:
        """Let functions have their own names, before variables take them."""
        for root in self._needs(actions, 0):
            for node in root.below:
                if node.operation == "call":
                    self.code.refer(node.detail.python)

    def _write_group(
        self, step: Step | None, group: list[Action], depth: int, ready: list[tuple[Node, bool]]
    ) -> None:
        code = self.code
        if isinstance(step, Field) and step.origin and not step.origin.iterator:
            if (RECORD, dict) in code.known:
                code.known[Selection(step, ()), dict] = code.known[RECORD, dict]
            self._bind(step, code.known[RECORD].code, self._counted(step, "0"))
            self.write(group, depth + 1)
            return
        with code.block():
            if step is None:
                group[0].write()
            elif isinstance(step, Field):
                self._loop(step, [node for node, always in ready if always or node.name])
                self.write(group, depth + 1)
            else:
                self.subject = code.assign("subject", self.evaluator.each(step))
                self.begin_subject(group)
                self.write(group, depth + 1)
                self.end_subject(group)

    def _needs(self, group: Sequence[Action], depth: int) -> list[Node]:
        steps = dict.fromkeys(step for each in group for step in each.steps[depth:])
        of_steps = [step if isinstance(step, Node) else self.binder.field(step) for step in steps]
        # A loop follows its path by itself, with no list in between.
        of_steps = [node for node in of_steps if node.operation != "path"]
        return [*of_steps, *(node for each in group for node in each.nodes)]

    def _shared(self, roots: Iterable[Node]) -> set[Node]:
        """The nodes that would be computed twice."""
        uses: Counter[Node] = Counter()
        waiting = list(roots)
        while waiting:
            node = waiting.pop()
            uses[node] += 1
            if uses[node] == 1 and node not in self.code.known:
                waiting += node.inputs
        return {node for node, times in uses.items() if times > 1}

    def _loop(self, field: Field, invariant: list[Node]) -> None:
        code, over = self.code, self.binder.field(field)
        sequence = (
            self.evaluator.selector.sequence(over.detail) if over.operation == "path" else None
        )
        if sequence is None:
            sequence = code.assign(f"{field.name}_items", self.evaluator.listed(over))
            code.open(f"if {sequence}")
        # Only what the loop itself uses is computed before it, so that the rest stays lazy.
        inner = {part for node in invariant for part in node.inputs}
        for node in invariant:
            if node not in inner and node not in over.below:
                self.evaluator.value(node)
        item, position = code.fresh(field.name), code.fresh(f"{field.name}_position")
        if self.binder.uses_position(field):
            code.open(f"for {position}, {item} in enumerate({sequence})")
        else:
            code.open(f"for {item} in {sequence}")
        self._bind(field, item, self._counted(field, position))

    def _counted(self, field: Field, position: str) -> str:
        if not (self.streaming and field.origin and self.binder.uses_position(field)):
            return position
        counter = self.code.refer(count(), f"{field.name}_counter")
        return self.code.assign("position", f"{counter}.__next__()")

    def _bind(self, field: Field, item: str, position: str) -> None:
        self.code.known[Selection(field, ())] = Value(item)
        self.code.known[field, "position"] = Value(position, certain=True)
        selections = (node.detail for node in self.binder.places)
        if any(each is field and path and path[0].kind == "key" for each, path in selections):
            self.evaluator.selector.keys(Selection(field, ()))
