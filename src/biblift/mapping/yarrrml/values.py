"""YARRRML's short and long forms of values, terms and conditions."""

import re
from collections.abc import Mapping
from copy import copy
from typing import Any, NamedTuple

from biblift.errors import did_you_mean
from biblift.mapping.model import (
    Argument,
    Call,
    Constant,
    Expression,
    Term,
    TermKind,
    positional_call,
    template_of,
)
from biblift.mapping.outline import Outline, several
from biblift.mapping.vocabulary import GREL, IDLAB, LANG_STRING
from biblift.mapping.yarrrml.inline import Inline, Scope, expand, expand_name
from biblift.mapping.yarrrml.operators import Operators
from biblift.reading.yaml_file import Text, line_of

TARGETS = "targets target"
CALL_KEYS = "function|fn|f parameters|pms"
CONDITION_KEY = "condition|conditions|c"

_KINDS: dict[str, TermKind] = {
    "iri": "iri",
    "literal": "literal",
    "blank": "blank",
    "blanknode": "blank",
    "lang": "literal",
}
_SUFFIX = re.compile(rf"~({'|'.join(_KINDS)})\s*$")
_OTHER_SUFFIX = re.compile(r"\)(?:\S*[^\s/])?(~[A-Za-z]+(?::\w+)?)\s*$")
_QUALIFIER = re.compile(
    r"(?:(?<=\))|(?<=true)|(?<=false))~(iri|[a-z][\w-]*:\w+|[\w-]+~lang)(?=\s+if\s|\s*$)"
)
_PREFIXED = re.compile(r"([A-Za-z][\w-]*):(?!//)")
_BRACED = re.compile(r"\{([^{}]+)\}")
_OF_EQUAL = {"str1": f"{GREL}valueParameter", "str2": f"{GREL}valueParameter2"}
_SIDES = (None, "s", "subject", "o", "object")
_SCHEMES = {"ark", "data", "did", "doi", "file", "geo", "info", "mailto", "tag", "tel", "urn"}


class WrittenParameter(NamedTuple):
    name: str
    value: Any
    side: str | None
    """In a join, "s" or "o" for the source that it reads."""


def is_cases(value: Any) -> bool:
    """Whether a value is a list of ``when`` and ``then``."""
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and not first.keys().isdisjoint(("when", "then", "else"))


def _at_line_of(written: str, text: str) -> Text:
    placed = Text(text)
    placed.line = line_of(written)
    return placed


class Values:
    """A reader of the values in one file."""

    def __init__(
        self,
        outline: Outline,
        prefixes: Mapping[str, str],
        *,
        expand_literals: bool,
        operators: bool,
    ) -> None:
        self.outline = outline
        self.prefixes = prefixes
        self.expand_literals = expand_literals
        self.operators = operators
        """False where text may be plain YARRRML, in which ``$(a) or $(b)`` is a template."""
        self.external: Mapping[str, str] = {}
        self.mistakes: list[str] = []

    def with_operators(self) -> "Values":
        """The reader for a part of the file that cannot be plain YARRRML."""
        reader = copy(self)
        reader.operators = True
        return reader

    def term(self, value: Any, scope: Scope, kind: TermKind, near: Any = None) -> Term:
        """A term, of the given kind unless it says otherwise."""
        if is_cases(value):
            return Term(kind, self.with_operators()._cases(value, scope, kind))
        if not isinstance(value, dict):
            text = self.outline.text(value, "a value", near)
            is_plain = not self.operators and ("$(" not in text or _SUFFIX.search(text))
            if not is_plain and (suffix := _QUALIFIER.search(text)):
                return self._suffixed(text, suffix, scope, kind)
            if suffix := _SUFFIX.search(text):
                kind = _KINDS[suffix[1]]
            elif "$(" in text and (suffix := _OTHER_SUFFIX.match(text, max(text.rfind(")"), 0))):
                cause = f'the suffix "{suffix[1]}" is not supported, only ~iri, ~blank and ~literal'
                raise self.outline.error(text, f"{cause}; to mean it as text, use fn:concat")
            return Term(kind, self._parse(text, scope, kind))
        keys = f"value|v {CALL_KEYS} type datatype language {CONDITION_KEY}"
        block = self.outline.block(value, "a value", keys, TARGETS)
        if "type" in block:
            name = self.outline.text(block["type"], '"type"', value).lower()
            if name not in _KINDS:
                raise self.outline.error(value, '"type" must be iri, literal or blank')
            kind = _KINDS[name]
        if ("value" if "function" in block else "parameters") in block:
            raise self.outline.error(value, 'give either "value", or "function" and its parameters')
        if "function" in block:
            term = Term(kind, self._call(block, scope, value))
        elif kind == "blank" and "value" not in block:
            term = Term(kind, None)
        else:
            term = self.term(block.get("value"), scope, kind, value)
        term = self.qualified(term, block.get("datatype"), block.get("language"), scope)
        conditions = term.conditions + self.conditions(block.get("condition"), scope)
        return Term(term.kind, term.value, term.datatype, term.language, conditions)

    def _suffixed(self, text: str, suffix: re.Match[str], scope: Scope, kind: TermKind) -> Term:
        """A value with ``~iri``, a datatype or a language after it, and maybe ``if`` after that."""
        bare = _at_line_of(text, text[: suffix.start()] + text[suffix.end() :])
        if suffix[1] == "iri":
            return Term("iri", self._parse(bare, scope, "iri"))
        term, qualifier = self.term(bare, scope, kind), _at_line_of(text, suffix[1])
        if qualifier.endswith("~lang"):
            return self.qualified(term, None, qualifier, scope)
        return self.qualified(term, qualifier, None, scope)

    def _cases(self, cases: list[Any], scope: Scope, kind: TermKind) -> Expression:
        """The `then` of the first case that holds."""
        otherwise: list[Expression] = []
        for case in reversed(cases):
            block = self.outline.block(case, "a case", "when then else")
            if block.keys() == {"else"} and case is cases[-1]:
                otherwise = [self._outcome(block["else"], scope, kind, case)]
            elif block.keys() == {"when", "then"}:
                when = self._condition(self.outline.text(block["when"], '"when"', case), scope)
                then = self._outcome(block["then"], scope, kind, case)
                place = self.outline.place(case)
                otherwise = [positional_call("if", when, then, *otherwise, place=place)]
            else:
                cause = 'a case has "when" and "then"; only the last can be "- else: ..." instead'
                raise self.outline.error(case or cases, cause)
        return otherwise[0]

    def _outcome(self, value: Any, scope: Scope, kind: TermKind, case: Any) -> Expression:
        if isinstance(value, str) and (_SUFFIX.search(value) or _QUALIFIER.search(value)):
            cause = 'all cases are of one kind; put them under "value:", beside "type:" or'
            raise self.outline.error(value, f'{cause} "datatype:"')
        found = self.expression(value or self.outline.text(value, '"then"', case), scope, kind)
        if isinstance(found, Constant):
            return Constant(expand_name(found.text, self.prefixes))
        return found

    def qualified(self, term: Term, datatype: Any, language: Any, scope: Scope) -> Term:
        """A literal with its datatype or language."""
        if datatype is None and language is None:
            return term
        if term.kind != "literal":
            raise self.outline.error(
                datatype or language, "only a literal has a datatype or language"
            )
        typed = None if datatype is None else self.expression(datatype, scope, "iri")
        if isinstance(typed, Constant) and ":" not in typed.text:
            cause = f'"{typed.text}" is no datatype like xsd:date, nor a language like en~lang'
            raise self.outline.error(datatype, cause)
        if language is None:
            return Term("literal", term.value, typed, None, term.conditions)
        if typed not in (None, Constant(LANG_STRING)):
            raise self.outline.error(language, "a literal has a datatype or a language, not both")
        return Term("literal", term.value, None, self.expression(language, scope), term.conditions)

    def expression(self, value: Any, scope: Scope, kind: TermKind = "literal") -> Expression:
        term = self.term(value, scope, kind)
        if term.value is None:
            raise self.outline.error(value, "a value is missing")
        found = term.value
        for condition in term.conditions:
            found = positional_call("if", condition, found, place=self.outline.place(value))
        return found

    def conditions(self, value: Any, scope: Scope) -> tuple[Expression, ...]:
        return tuple(self._condition(each, scope) for each in several(value))

    def _condition(self, value: Any, scope: Scope) -> Expression:
        parser = Inline("", self.outline.place(value), self.prefixes, scope.resolve)
        reader = self.with_operators() if str(value).startswith(("$(", "(", "not ")) else self
        return parser.checked_condition(reader.expression(value, scope))

    def parameters(self, value: Any) -> list[WrittenParameter]:
        """Those of a long-form call."""
        found = []
        for each in several(value):
            if isinstance(each, list) and len(each) in (2, 3):
                name, argument, side = [*each, None][:3]
            elif isinstance(each, dict):
                keys = "parameter|p value|v from type datatype language"
                block = self.outline.block(each, "a parameter", keys)
                name, side = block.pop("parameter", None), block.pop("from", None)
                argument = block.get("value") if "type" not in block else block
            else:
                raise self.outline.error(each or value, "a parameter must be like [name, value]")
            name = expand(self.outline.text(name, "a parameter's name", each), self.prefixes)
            if side not in _SIDES:
                cause = 'only a join\'s side, "s" or "o", can follow the value of a parameter'
                raise self.outline.error(each, cause)
            found.append(WrittenParameter(name, argument, side and side[0]))
        return found

    def _call(self, block: dict[str, Any], scope: Scope, near: Any) -> Expression:
        name = self.outline.text(block["function"], '"function"', near)
        if "(" in name and "parameters" not in block:
            if not Inline(name, "", self.prefixes, scope.resolve).is_call():
                called = name.partition("(")[0].strip()
                hint = 'write a join with "mapping:" and "condition:"'
                hint = hint if called == "join" else "give it its prefix, like idlab-fn:equal(...)"
                raise self.outline.error(name, f'the inline "{called}" is not supported; {hint}')
            return self._parse(name, scope, "literal")
        arguments = tuple(
            Argument(_OF_EQUAL.get(label, label), self.expression(each, scope))
            for label, value, _ in self.parameters(block.get("parameters"))
            for each in several(value)
        )
        iri = IDLAB + name if ":" not in name else expand(name, self.prefixes)
        return Call(iri, arguments, self.outline.place(name))

    def _parse(self, written: str, scope: Scope, kind: TermKind) -> Expression:
        def resolve(name: str, place: str) -> Expression:
            if name.startswith("_") and name[1:] in self.external:
                return Constant(self.external[name[1:]])
            return scope.resolve(name.removeprefix("\\"), place)

        place = self.outline.place(written)
        text = _SUFFIX.sub("", written)
        parser = Inline(text, place, self.prefixes, resolve)
        if self.operators:
            operators = Operators(text, place, self.prefixes, resolve)
            if operators.is_expression():
                return operators.expression()
        elif parser.is_call():
            return parser.call()
        if kind == "iri":
            self._note_unknown_prefix(text, place)
            if "$(" not in text:
                # No IRI has braces, so these are references in RML's own spelling.
                text = _BRACED.sub(r"$(\1)", text)
        if kind == "iri" or self.expand_literals:
            text = expand(text, self.prefixes)
        parts = Inline(text, place, self.prefixes, resolve).parts()
        whole = template_of(parts, "iri" if kind == "iri" else None)
        return whole if isinstance(whole, Constant) or len(whole.parts) > 1 else whole.parts[0]

    def _note_unknown_prefix(self, text: str, place: str) -> None:
        start = _PREFIXED.match(text)
        if start and start[1] not in self.prefixes and start[1] not in _SCHEMES:
            hint = did_you_mean(start[1], self.prefixes) or '; declare it under "prefixes"'
            self.mistakes.append(f'{place}: unknown prefix "{start[1]}"{hint}')
