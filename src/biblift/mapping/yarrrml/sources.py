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
from biblift.mapping.yarrrml.inline import Scope, expand
from biblift.mapping.yarrrml.values import Values

_FIELD_NAME = re.compile(r"[A-Za-z_][\w-]*")
_FORMULATIONS = {"json": "jsonpath", "csv": "csv", "tsv": "csv", "xml": "xpath"}
# What these say about a web service or a database cannot matter: such a source is refused as such.
_REMOTE_KEYS = "type contentType operationType security credentials query queryFormulation"


class SourceReader:
    """The sources of a mapping. Two that are written alike and have no fields are one."""

    def __init__(self, declared: Any, values: Values) -> None:
        self._plain: dict[Origin, Scope] = {}
        self.named: Mapping[str, Scope] = {
            str(name): self._read(source, str(name), values, name)
            for name, source in values.outline.named(declared, '"sources"').items()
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

    def _read(self, value: Any, name: str, values: Values, near: Any) -> Scope:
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
        file, stated, iterator, kind = (
            str(outline.text(block[key], f'"{key}"', value)) if key in block else None
            for key in ("access", "referenceFormulation", "iterator", "type")
        )
        guessed = _FORMULATIONS.get((file or "").rpartition(".")[2].lower(), "jsonpath")
        formulation = (stated or guessed).lower()
        if "query" in block or (kind not in (None, "localfile") and "://" not in (file or "")):
            formulation = kind or "query"
        field = Field(name, place)
        path = reference(field, iterator or "$", place).path if formulation == "jsonpath" else ()
        field.origin = Origin(file, path, formulation)
        if "fields" not in block:
            return self._plain.setdefault(field.origin, Scope(field))
        scope = Scope(field)
        _declare(block["fields"], scope, values)
        return scope


def _declare(fields: Any, scope: Scope, values: Values) -> None:
    outline = values.outline
    for name, value in outline.named(fields, '"fields"').items():
        if not _FIELD_NAME.fullmatch(name):
            raise outline.error(name, f'"{name}" cannot name a field; use letters, digits, _ and -')
        field = Field(str(name), outline.place(name), parent=scope.field)
        inner = Scope(field, scope)
        if isinstance(value, dict) and ("iterator" in value or "fields" in value):
            block = outline.block(value, "a field", "iterator fields")
            iterator = outline.text(block.get("iterator"), '"iterator"', value)
            field.value = _iterator(iterator, scope, values)
            _declare(block.get("fields"), inner, values)
        elif isinstance(value, dict) and ("datatype" in value or "language" in value):
            raise outline.error(value, "a field has no datatype or language; give it in the rule")
        else:
            field.iterates = False
            field.value = values.expression(value or outline.text(value, "a field", name), scope)
            if isinstance(field.value, Constant):
                field.value = Constant(expand(field.value.text, values.prefixes))
        scope.fields[name] = inner


def _iterator(text: str, scope: Scope, values: Values) -> Expression:
    place = values.outline.place(text)
    if "$(" not in text and text.partition(":")[0] not in FUNCTION_PREFIXES:
        return reference(scope.field, text, place)
    found = values.expression(text, scope)
    return positional_call("items", found, place=place) if isinstance(found, Reference) else found
