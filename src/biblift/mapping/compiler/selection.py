"""The code that follows a path. Whatever JSON it meets, it raises nothing."""

from typing import Any

from biblift.mapping import paths
from biblift.mapping.compiler.code import Code, Value
from biblift.mapping.compiler.nodes import Selection
from biblift.mapping.paths import ALL, ITEMS, JsonPath, Step, is_singular

_NO_KEYS: dict[str, Any] = {}


class Selector:
    def __init__(self, code: Code, *, strict: bool) -> None:
        self.code = code
        self.strict = strict

    def one(self, selection: Selection) -> str:
        """An expression for the value at a singular path, or None."""
        field, path = selection
        if selection in self.code.known:
            return self.code.known[selection].code
        parent = Selection(field, path[:-1])
        if path[-1].kind == "key" and not parent.path:
            return f"{self.keys(parent)}.get({path[-1].text!r})"
        return self._step(self.variable(parent), path[-1])

    def variable(self, selection: Selection) -> str:
        """The same as a variable, which later paths can start from."""
        if selection not in self.code.known:
            name = self.code.assign(hint_of(selection.path), self.one(selection))
            self.code.known[selection] = Value(name)
        return self.code.known[selection].code

    def each(self, selection: Selection) -> str:
        """Open the loops of any path, and give an expression for each value, which may be None."""
        field, path = selection
        fork = next((at for at in range(len(path)) if not is_singular(path[at : at + 1])), None)
        if fork is None:
            return self.one(selection)
        current = self.variable(Selection(field, path[:fork]))
        for at, step in enumerate(path[fork:], fork):
            current = self.code.assign(hint_of(path[:at]), current)
            if step.kind == "key":
                if path[at - 1].kind != "where":
                    self.code.open(f"if type({current}) is dict")
                current = f"{current}.get({step.text!r})"
            elif step.kind == "index":
                current = self._step(current, step)
            else:
                current = self._loop(current, step, "item")
        return current

    def sequence(self, selection: Selection) -> str | None:
        """If only a path's last step forks: open a test, and give an iterable of its values."""
        field, path = selection
        if path[-1:] not in ((ALL,), (ITEMS,)) or not is_singular(path[:-1]):
            return None
        value = self.variable(Selection(field, path[:-1]))
        return self._iterable(value, path[-1], f" and {value} != []")

    def keys(self, item: Selection) -> str:
        """An item as an object, so that its type is tested once for all its keys."""
        if (item, dict) not in self.code.known:
            value, empty = self.variable(item), self.code.refer(_NO_KEYS, "no_keys")
            keys = self.code.assign(
                f"{value}_keys", f"{value} if type({value}) is dict else {empty}"
            )
            self.code.known[item, dict] = Value(keys)
        return self.code.known[item, dict].code

    def _step(self, value: str, step: Step) -> str:
        if step.kind == "key":
            return f"{value}.get({step.text!r}) if type({value}) is dict else None"
        index = int(step.text)
        general = (
            f"{self.code.refer(paths.item if self.strict else paths.member)}({value}, {index})"
        )
        reaches = value if index in (0, -1) else f"len({value}) > {max(index, -index - 1)}"
        listed = f"({value}[{index}] if {reaches} else None) if type({value}) is list"
        return f"None if {value} is None else {listed} else {general}"

    def _iterable(self, value: str, step: Step, further_test: str = "") -> str:
        if step.kind == "query":
            return f"{self.code.refer(paths.query)}({step.text!r}, {value})"
        lenient = step == ALL and not self.strict
        general = paths.items if step == ITEMS else paths.members if lenient else paths.children
        self.code.open(f"if {value} is not None{further_test}")
        return f"{value} if type({value}) is list else {self.code.refer(general)}({value})"

    def _loop(self, value: str, step: Step, hint: str) -> str:
        item = self.code.fresh(hint)
        self.code.open(f"for {item} in {self._iterable(value, step)}")
        if step.kind == "where":
            self.code.open(f"if type({item}) is dict and {item}.get({step.key!r}) == {step.text!r}")
        return item


def hint_of(path: JsonPath) -> str:
    """A name for a variable that holds what a path selects."""
    return next((step.text for step in reversed(path) if step.kind == "key"), "item")
