"""RML's logical sources, and the logical views on them."""

from functools import partial
from pathlib import Path

from biblift.errors import UsageError, did_you_mean
from biblift.mapping.model import (
    Constant,
    Expression,
    Field,
    Join,
    JoinKey,
    Origin,
    Parsed,
    Position,
    Reference,
    Template,
    positional_call,
    reference,
)
from biblift.mapping.paths import Step, is_singular
from biblift.mapping.rml.expressions import Expressions
from biblift.mapping.rml.graph import Resource
from biblift.mapping.vocabulary import RDF_TYPE, local_name

_WEB_OF_THINGS = "https://www.w3.org/2019/wot/"


class View:
    """What a triples map can refer to: the paths of a source, or the fields of a view."""

    def __init__(self, root: Field, *, fielded: bool, conditions: tuple[Expression, ...] = ()):
        self.root = root
        self.conditions = conditions
        """What inner joins ask of a row."""
        self.values: dict[str, Field] = {}
        self.positions: dict[str, Field] = {"#": root}
        self.expressions = Expressions(self._resolve if fielded else partial(reference, root))

    def _resolve(self, name: str, place: str) -> Expression:
        if name in self.values:
            return Reference(self.values[name], (), place)
        if name in self.positions:
            return Position(self.positions[name])
        if f"{name}.#" in self.positions:
            raise UsageError(f'{place}: "{name}" is an iterable field; refer to one of its fields')
        hint = did_you_mean(name, [*self.values, *self.positions])
        raise UsageError(f'{place}: the view has no field "{name}"{hint}')

    def name(self, node: Resource, prefix: str) -> str:
        """The full name of a field that is being declared."""
        name = prefix + node.need("fieldName", "a field").text
        if f"{name}.#" in self.positions:
            raise node.error(f'the view has two fields named "{name}"', "fieldName")
        return name


class Views:
    """The sources and views of a mapping. Sources that are written alike are one."""

    def __init__(self) -> None:
        self._sources: dict[Origin, View] = {}
        self._views: dict[Resource, View | None] = {}

    def of(self, node: Resource) -> View:
        if node not in self._views:
            self._views[node] = None
            beneath = node.one("viewOn")
            self._views[node] = (
                self._view(node, self.of(beneath)) if beneath else self._source(node)
            )
        if (view := self._views[node]) is None:
            raise node.error("a logical view depends on itself")
        return view

    def _source(self, node: Resource) -> View:
        source = node.need("source", "a logical source")
        root = Field("item", node.place)
        stated, iterator = node.one("referenceFormulation"), node.one("iterator")
        access = _access(source)
        formulation = local_name(stated.text).lower() if stated else "jsonpath"
        if not stated and not iterator and not (access or ".json").endswith((".json", ".jsonl")):
            formulation = "csv"
        json = iterator and formulation == "jsonpath"
        path = reference(root, iterator.text, iterator.place).path if iterator and json else ()
        nulls = tuple(each.text for each in source.all("null"))
        root.origin = Origin(access, path, formulation, nulls)
        return self._sources.setdefault(root.origin, View(root, fielded=False))

    def _view(self, node: Resource, beneath: View) -> View:
        view = View(beneath.root, fielded=True, conditions=beneath.conditions)
        for each in node.all("field"):
            _declare(each, view, view.root, beneath.expressions, ())
        for kind in ("leftJoin", "innerJoin"):
            for each in node.all(kind):
                self._join(each, view, inner=kind == "innerJoin")
        return view

    def _join(self, node: Resource, view: View, *, inner: bool) -> None:
        other = self.of(node.need("parentLogicalView", "a join"))
        keys = view.expressions.keys(node, other.expressions)
        for condition in other.conditions:
            holds = positional_call("if", condition, Constant("true"), place=node.place)
            keys += (JoinKey(Constant("true"), holds),)
        values = tuple(other.expressions.need(each) for each in node.all("field"))
        rows = Field("match", node.place, parent=view.root, value=Join(other.root, keys, values))
        for at, each in enumerate(node.all("field")):
            name = view.name(each, "")
            value = Reference(rows, (Step("index", str(at)),), each.place)
            view.values[name] = Field(name, each.place, parent=rows, value=value, iterates=False)
            view.positions[f"{name}.#"] = rows
        if inner:
            view.conditions += (Join(other.root, keys, (Constant("true"),)),)


def _declare(
    node: Resource, view: View, parent: Field, outer: Expressions, above: tuple[Resource, ...]
) -> None:
    if node in above:
        raise node.error("a field is among its own fields")
    prefix = "".join(f"{each.need('fieldName', 'a field').text}." for each in above)
    name = view.name(node, prefix)
    field = Field(name.removeprefix(prefix), node.place, parent=parent)
    stated, iterator = node.one("referenceFormulation"), node.one("iterator")
    formulation = local_name(stated.text).lower() if stated else None
    if stated and formulation not in ("jsonpath", "csv"):
        cause = f'"{local_name(stated.text)}" is not supported, only JSONPath and CSV'
        raise node.error(cause, "referenceFormulation")
    is_cell = parent.parent is not None and parent.parent.has_rows
    if formulation == "csv":
        field.value = Parsed(Reference(parent, (), node.place), formulation)
    elif formulation and is_cell:
        parsed = Parsed(Reference(parent, (), node.place), formulation)
        field.parent = Field("document", node.place, parent=parent, value=parsed)
        field.value = reference(field.parent, iterator.text if iterator else "$", node.place)
    elif iterator or formulation:
        field.value = outer.resolve(iterator.text if iterator else "$", node.place)
    else:
        iterates = node.one("biblift:iterates")
        field.value = outer.need(node)
        unknown = False if _is_single(field.value) else None
        field.iterates = iterates.text == "true" if iterates else unknown
        view.values[name] = field
    view.positions[f"{name}.#"] = field
    inner = Expressions(partial(reference, field))
    for each in node.all("field"):
        _declare(each, view, field, inner, (*above, node))


def _is_single(value: Expression) -> bool:
    if isinstance(value, Template):
        return all(map(_is_single, value.parts))
    if isinstance(value, Reference):
        return is_singular(value.path)
    return isinstance(value, Constant | Position)


def _access(source: Resource) -> str | None:
    """The file or the address that a source names."""
    if source.is_literal:
        return source.text
    path, root = source.one("path"), source.one("root")
    if path and root and root.is_literal:
        return str(Path(root.text, path.text))
    if path and root and local_name(root.text) == "CurrentWorkingDirectory":
        return str(Path.cwd() / path.text)
    if path:
        return path.text
    for form in source.all(f"{_WEB_OF_THINGS}td#hasForm"):
        return form.need(f"{_WEB_OF_THINGS}hypermedia#hasTarget", "a form").text
    kinds = [each.text for each in source.all(RDF_TYPE) if local_name(each.text) != "Source"]
    if kinds:
        raise source.error(f"a source of the kind <{kinds[0]}> is not supported; give rml:path")
    return None
