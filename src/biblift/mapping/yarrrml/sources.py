"""YARRRML's sources, and the fields on them."""

import re
from collections.abc import Mapping
from typing import Any

from biblift.errors import did_you_mean
from biblift.mapping.model import (
    Constant,
    Expression,
    Field,
    Origin,
    Reference,
    positional_call,
    reference,
)
from biblift.mapping.outline import several
from biblift.mapping.vocabulary import FUNCTION_PREFIXES
from biblift.mapping.yarrrml.drafts import Written, entries
from biblift.mapping.yarrrml.inline import LeftOutError, Scope, expand
from biblift.mapping.yarrrml.values import Values

_FIELD_NAME = re.compile(r"[A-Za-z_][\w-]*")
_FORMULATIONS = {"json": "jsonpath", "csv": "csv", "tsv": "csv", "xml": "xpath"}
# What these say about a web service or a database cannot matter: such a source is refused as such.
_REMOTE_KEYS = "type contentType operationType security credentials query queryFormulation"


class SourceReader:
    """The sources of a mapping. Two that are written alike and have no fields are one."""

    def __init__(self, declared: list[Written], fields: Mapping[str, list[Written]]) -> None:
        """`fields` are those of each source, by its name."""
        self._plain: dict[Origin, Scope] = {}
        self.named: Mapping[str, Scope] = {
            str(name): self._read(source, str(name), values, name, fields.get(name))
            for name, source, values in declared
        }

    def of_rule(self, value: Any, values: Values, near: Any) -> list[Scope]:
        if isinstance(value, list) and value and isinstance(value[0], str) and "~" in value[0]:
            value = [value]
        if value is None and len(self.named) == 1:
            return list(self.named.values())
        if value is None:
            raise values.outline.error(near, f'the mapping "{near}" needs "sources"')
        return [self._one(each, values, near) for each in several(value)]

    def whole_record(self, near: Any, values: Values) -> Scope:
        """The source that the header's expressions refer to."""
        for scope in self.named.values():
            if scope.field.origin and not scope.field.origin.iterator:
                return scope
        return self._read({}, "record", values, near)

    def _one(self, value: Any, values: Values, near: Any) -> Scope:
        if isinstance(value, str) and value in self.named:
            return self.named[value]
        if isinstance(value, str) and "." not in value and "~" not in value:
            hint = did_you_mean(value, self.named) or '; declare it under "sources"'
            raise values.outline.error(value, f'unknown source "{value}"{hint}')
        return self._read(value, "item", values, near)

    def _read(
        self, value: Any, name: str, values: Values, near: Any, fields: list[Written] | None = None
    ) -> Scope:
        outline = values.outline
        place = outline.place(value or near)
        block: dict[str, Any]
        if isinstance(value, list | str):
            short = outline.texts(value, "a source's parts")
            if len(short) not in (1, 2):
                raise outline.error(value, 'a source must be like [file.json~jsonpath, "$[*]"]')
            access, tilde, formulation = short[0].rpartition("~")
            block = {"access": access, "referenceFormulation": formulation}
            block = block if tilde else {"access": short[0]}
            block["iterator"] = short[1] if len(short) == 2 else "$"
        else:
            keys = f"access referenceFormulation iterator fields delimiter encoding {_REMOTE_KEYS}"
            block = outline.block(value, "a source", keys, "table")
        file, stated, iterator, kind, delimiter = (
            str(outline.text(block[key], f'"{key}"', value)) if key in block else None
            for key in ("access", "referenceFormulation", "iterator", "type", "delimiter")
        )
        delimiter = delimiter and delimiter.replace("\\t", "\t")
        if delimiter and (len(delimiter) > 1 or delimiter in '"\r\n '):
            raise outline.error(block["delimiter"], '"delimiter" must be one character, like ";"')
        guessed = _FORMULATIONS.get((file or "").rpartition(".")[2].lower(), "jsonpath")
        formulation = (stated or guessed).lower()
        if "query" in block or (kind not in (None, "localfile") and "://" not in (file or "")):
            formulation = kind or "query"
        field = Field(name, place)
        path = reference(field, iterator or "$", place).path if formulation == "jsonpath" else ()
        field.origin = Origin(file, path, formulation, delimiter=delimiter)
        if fields is None and "fields" not in block:
            return self._plain.setdefault(field.origin, Scope(field))
        scope = Scope(field)
        declare(
            entries(block.get("fields"), '"fields"', values) if fields is None else fields, scope
        )
        return scope


def declare(fields: list[Written], scope: Scope) -> None:
    """Add fields to a scope."""
    for name, value, values in fields:
        if not _FIELD_NAME.fullmatch(name):
            cause = f'"{name}" cannot name a field; use letters, digits, _ and -'
            raise values.outline.error(name, cause)
        try:
            scope.fields[name] = _field(name, value, values, scope)
        except LeftOutError:
            leave_out(name, scope)


def leave_out(name: str, scope: Scope) -> None:
    scope.fields[name] = Scope(scope.field)
    scope.fields[name].left_out = True


def _field(name: str, value: Any, values: Values, scope: Scope) -> Scope:
    outline = values.outline
    if isinstance(value, dict) and ("iterator" in value or "fields" in value):
        block = outline.block(value, "a field", "iterator fields")
        inner = iterating(
            name, outline.text(block.get("iterator"), '"iterator"', value), values, scope
        )
        declare(entries(block.get("fields"), '"fields"', values), inner)
        return inner
    if isinstance(value, dict) and ("datatype" in value or "language" in value):
        raise outline.error(value, "a field has no datatype or language; give it in the rule")
    found = values.expression(value or outline.text(value, "a field", name), scope)
    if isinstance(found, Constant):
        found = Constant(expand(found.text, values.prefixes))
    return Scope(Field(str(name), outline.place(name), None, scope.field, found, False), scope)


def iterating(name: str, iterator: str, values: Values, scope: Scope) -> Scope:
    """The scope of each item of an iterator."""
    field = Field(str(name), values.outline.place(name), parent=scope.field)
    field.value = _iterator(iterator, scope, values)
    return Scope(field, scope)


def _iterator(text: str, scope: Scope, values: Values) -> Expression:
    place = values.outline.place(text)
    if "$(" not in text and text.partition(":")[0] not in FUNCTION_PREFIXES:
        return reference(scope.field, text, place)
    found = values.expression(text, scope)
    return positional_call("items", found, place=place) if isinstance(found, Reference) else found
