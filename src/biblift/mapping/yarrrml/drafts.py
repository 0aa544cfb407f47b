"""Mappings and fields as they are written, before `use` and `extends` have put them together.

Each piece keeps the reader of the file that it stands in, for its prefixes and its line.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from biblift.errors import did_you_mean
from biblift.mapping.outline import several
from biblift.mapping.yarrrml.values import CONDITION_KEY, TARGETS, Values
from biblift.reading.yaml_file import Items, line_of

GRAPHS_KEY = "graphs|graph|g"
PAIR_KEYS = (
    "predicates|predicate|p objects|object|o inversepredicates|inversepredicate|i"
    f" {GRAPHS_KEY} {CONDITION_KEY}"
)
_OWN_KEYS = "use for with needs takes fields mappings"
_KEYS = (
    "sources|source subjects|subject|s predicateobjects|predicateobject|po"
    f" {GRAPHS_KEY} {CONDITION_KEY} extras references {_OWN_KEYS}"
)
_PAIR_WORDS = frozenset(PAIR_KEYS.replace("|", " ").split())


class Written(NamedTuple):
    """A key and its value, with the reader of their file."""

    name: Any
    value: Any
    values: Values


@dataclass(repr=False)
class Draft:
    """One entry of ``mappings:`` or ``shared:``."""

    written: Written
    parts: dict[str, Written] = field(default_factory=dict)
    """Each of the keys that have one value, such as ``s`` and ``for``."""
    conditions: list[Written] = field(default_factory=list)
    pairs: list[Written] = field(default_factory=list)
    """Named by their predicate, if that is one text."""
    arguments: list[Written] = field(default_factory=list)
    fields: list[Written] = field(default_factory=list)
    inner: "dict[str, Draft]" = field(default_factory=dict)


def entries(block: Any, what: str, values: Values) -> list[Written]:
    named = values.outline.named(block, what)
    return [Written(name, value, values) for name, value in named.items()]


def read_drafts(block: Any, what: str, values: Values) -> dict[str, Draft]:
    return {each.name: _draft(each) for each in entries(block, what, values)}


def _draft(written: Written) -> Draft:
    values = written.values
    what = f'the mapping "{written.name}"'
    block = values.outline.block(written.value, what, _KEYS, f"{TARGETS} changeDetection")
    if _is_pair_block(block.get("predicateobjects")) or block.keys() & _OWN_KEYS.split():
        values = values.with_operators()
        written = written._replace(values=values)
    conditions = several(block.pop("condition", None))
    draft = Draft(
        written,
        conditions=[Written("condition", each, values) for each in conditions],
        pairs=_pairs(block.pop("predicateobjects", None), values),
        arguments=entries(block.pop("with", None), '"with"', values),
        fields=entries(block.pop("fields", None), '"fields"', values),
        inner=read_drafts(block.pop("mappings", None), '"mappings"', values),
    )
    draft.parts = {key: Written(key, value, values) for key, value in block.items()}
    return draft


def _is_pair_block(block: Any) -> bool:
    """Whether "po" is written as lines of "predicate: object"."""
    return isinstance(block, dict) and bool(block) and _PAIR_WORDS.isdisjoint(block)


def _pairs(block: Any, values: Values) -> list[Written]:
    if _is_pair_block(block):
        return [
            Written(key, None if each is None else _placed([key, each], key), values)
            for key, each in block.items()
        ]
    return [
        Written(_predicate_of(each), each or _placed([], block), values) for each in several(block)
    ]


def _placed(items: list[Any], near: Any) -> Items:
    pair = Items(items)
    pair.line = line_of(near)
    return pair


def _predicate_of(pair: Any) -> str | None:
    if isinstance(pair, dict):
        pair = [pair.get("p") or pair.get("predicate") or pair.get("predicates")]
    return pair[0] if isinstance(pair, list) and pair and isinstance(pair[0], str) else None


def overlaid(old: Mapping[str, Draft], new: Mapping[str, Draft]) -> dict[str, Draft]:
    """The old mappings as the new ones change them. One that is left empty is removed."""
    found = dict(old)
    for name, draft in new.items():
        if name in old and draft.written.value is None:
            del found[name]
        else:
            found[name] = _changed(old[name], draft) if name in old else draft
    return found


def _changed(old: Draft, new: Draft) -> Draft:
    replaced = {each.name for each in new.pairs} - {None}
    return Draft(
        new.written,
        parts=old.parts | new.parts,
        conditions=new.conditions or old.conditions,
        pairs=[*(each for each in old.pairs if each.name not in replaced), *new.pairs],
        arguments=overlaid_fields(old.arguments, new.arguments),
        fields=overlaid_fields(old.fields, new.fields),
        inner=overlaid(old.inner, new.inner),
    )


def overlaid_fields(old: list[Written], new: list[Written]) -> list[Written]:
    """Fields in an order in which each can refer to those that it was written after.

    A field that replaces another comes right after it, and so can refer to it.
    """
    found, waiting = list(old), []
    for each in new:
        waiting.append(each)
        names = [other.name for other in found]
        if each.name in names:
            after = len(names) - names[::-1].index(each.name)
            found[after:after], waiting = waiting, []
    return found + waiting


def completed(draft: Draft, known: Mapping[str, Draft], using: tuple[str, ...] = ()) -> Draft:
    """A mapping with all that it uses written into it."""
    if "use" in draft.parts:
        _, name, values = draft.parts["use"]
        name = values.outline.text(name, '"use"', draft.written.name)
        if name not in known:
            hint = did_you_mean(name, known) or '; declare it under "shared"'
            raise values.outline.error(name, f'unknown shared rule "{name}"{hint}')
        if name in using:
            raise values.outline.error(name, f'"{name}" uses itself')
        used = completed(known[name], known, (*using, name))
        draft = replace(_changed(used, draft), conditions=draft.conditions + used.conditions)
        del draft.parts["use"]
    inner = {name: completed(each, known, using) for name, each in draft.inner.items()}
    return replace(draft, inner=inner)
