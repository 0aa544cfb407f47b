"""What a mapping's statements have in common: the fields in scope, the subject, the conditions."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from biblift.errors import did_you_mean
from biblift.mapping.model import Expression, Term
from biblift.mapping.outline import several
from biblift.mapping.yarrrml.drafts import Draft
from biblift.mapping.yarrrml.inline import LeftOutError, Scope
from biblift.mapping.yarrrml.sources import SourceReader, declare, iterating, leave_out


@dataclass(repr=False)
class Head:
    """One rule of a mapping, which has one for each of its sources and subjects."""

    name: str
    draft: Draft
    scope: Scope
    subject: Term
    conditions: tuple[Expression, ...] = ()
    graphs: tuple[Term, ...] = ()
    extras: bool = False
    references: bool = False

    def check_arguments(self) -> None:
        """Refuse what is given under ``with`` and never read, as it is likely misspelt."""
        known = [*_names(self.draft, "needs"), *_names(self.draft, "takes")]
        known += [each.name for each in self.draft.fields]
        for name, _, values in self.draft.arguments:
            if name not in known and not self.scope.fields[name].used:
                hint = did_you_mean(name, known) or (f"; it has {', '.join(known)}" * bool(known))
                raise values.outline.error(name, f'the rule has no use for "{name}"{hint}')


def read_heads(mappings: Mapping[str, Draft], sources: SourceReader) -> dict[str, list[Head]]:
    """By the mappings' names. One inside another is named like ``authors.affiliations``."""
    heads: dict[str, list[Head]] = {}
    for name, draft in mappings.items():
        heads[str(name)] = []
        _, source, values = draft.parts.get("sources") or draft.written._replace(value=None)
        for scope in sources.of_rule(source, values, name):
            for head in _heads(Head(str(name), draft, scope, Term("blank", None))):
                alike = heads.setdefault(head.name, [])
                alike.append(replace(head, name=f"{head.name}~{len(alike)}") if alike else head)
    return heads


def _heads(around: Head) -> Iterator[Head]:
    """A mapping's rules and those of the mappings in it, given what it inherits."""
    draft = around.draft
    with suppress(LeftOutError):
        head = replace(around, scope=_scope(draft, around.scope))
        for _, condition, values in draft.conditions:
            head.conditions += values.conditions(condition, head.scope)
        head.graphs = tuple(_terms(head, "graphs")) or head.graphs
        head.extras |= _flag(draft, "extras")
        head.references |= _flag(draft, "references")
        for subject in _terms(head, "subjects") or [head.subject]:
            yield replace(head, subject=subject)
            for name, inner in draft.inner.items():
                if "sources" in inner.parts:
                    cause = 'a mapping inside another has no "sources" of its own'
                    raise inner.written.values.outline.error(name, cause)
                label = f"{head.name}.{name}"
                yield from _heads(replace(head, name=label, draft=inner, subject=subject))


def _scope(draft: Draft, around: Scope) -> Scope:
    """The fields that a mapping can refer to: those around it, its arguments and its own."""
    name, _, values = draft.written
    if "for" in draft.parts:
        _, iterator, values = draft.parts["for"]
        scope = iterating(name, values.outline.text(iterator, '"for"', name), values, around)
    else:
        scope = Scope(around.field, around)
    declare(draft.arguments, scope)
    for parameter in _names(draft, "needs"):
        if scope.holder(parameter) is None:
            cause = f'"{name}" lacks "{parameter}"; give it under "with"'
            raise draft.written.values.outline.error(name, cause)
    for parameter in _names(draft, "takes"):
        if scope.holder(parameter) is None:
            leave_out(parameter, scope)
    given = {each.name for each in draft.arguments}
    declare([each for each in draft.fields if each.name not in given], scope)
    return scope


def _names(draft: Draft, key: str) -> list[str]:
    if key not in draft.parts:
        return []
    _, names, values = draft.parts[key]
    return values.outline.texts(names, f'"{key}"')


def _terms(head: Head, key: str) -> list[Term]:
    if key not in head.draft.parts:
        return []
    _, written, values = head.draft.parts[key]
    return [values.term(each, head.scope, "iri", written) for each in several(written)]


def _flag(draft: Draft, key: str) -> bool:
    part = draft.parts.get(key)
    return part is not None and part.values.outline.flag(part.value, f'"{key}"')
