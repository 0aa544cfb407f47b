"""The text of a YARRRML value: references, templates and inline calls."""

import re
from collections.abc import Callable, Mapping

from biblift.errors import UsageError, did_you_mean
from biblift.mapping.model import (
    Argument,
    Call,
    Constant,
    Expression,
    Field,
    Position,
    Reference,
    Template,
    reference,
    template_of,
)
from biblift.mapping.vocabulary import FN, FUNCTION_PREFIXES

_CALL = re.compile(r"\s*([A-Za-z][\w-]*):([A-Za-z_][\w.-]*)\(")
_CALL_IN_TEXT = re.compile(rf"\b({'|'.join(FUNCTION_PREFIXES)}):\w+(?=\()")
_LABEL = re.compile(r"\s*([A-Za-z][\w:-]*)\s*=(?!=)")
_PLAIN_WORD = re.compile(r"true|false|[+-]?[0-9][0-9.]*|[A-Za-z][\w+.-]*:.*")
_VERBATIM = re.compile(r"'((?:[^']|'')*)'")
_SPACE = re.compile(r"\s*")
_IN_TEXT = re.compile(r'\$\(|\\[$():"]|"')
_IN_REFERENCE = re.compile(r"""\\[()]|[][()]|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
_OUTSIDE_BRACKETS = re.compile(r"\\[()]|[][()]")
_NAME = re.compile(r"[^.[]*")
_PREFIXED_NAME = re.compile(r"[\w-]+:\S+")
_TRUTHS = (Constant("true"), Constant("false"))
MAX_DEPTH = 40


def expand(text: str, prefixes: Mapping[str, str]) -> str:
    """Text with its leading prefix, if it has a known one, replaced by the namespace.

    >>> expand("ex:a", {"ex": "urn:x:"}), expand("ex: a", {"ex": "urn:x:"})
    ('urn:x:a', 'ex: a')
    """
    prefix, colon, rest = text.partition(":")
    if colon and prefix in prefixes and not rest.startswith((" ", "//")):
        return prefixes[prefix] + rest
    return str(text)


def expand_name(text: str, prefixes: Mapping[str, str]) -> str:
    """The same for a text that is one prefixed name and nothing else."""
    return expand(text, prefixes) if _PREFIXED_NAME.fullmatch(text) else text


class Inline:
    """A parser of one value."""

    word = re.compile(r"[^\s,()\"']+")

    def __init__(
        self,
        text: str,
        place: str,
        prefixes: Mapping[str, str],
        resolve: Callable[[str, str], Expression],
    ) -> None:
        self.text = text
        self.place = place
        self.prefixes = prefixes
        self.resolve = resolve
        self.at = 0

    def is_call(self) -> bool:
        start = _CALL.match(self.text)
        if start is None or start[1] in FUNCTION_PREFIXES:
            return start is not None
        return self.text.rstrip().endswith(")") and (start[1] in self.prefixes or "$(" in self.text)

    def call(self) -> Call:
        """The whole text as a call."""
        call = self._call(0)
        if rest := self.text[self.at :].strip():
            raise self.error(f'"{rest}" follows the call; to join texts use fn:concat')
        return call

    def parts(self, *, quoted: bool = False) -> list[Expression]:
        """The constants and references up to the end, or up to the closing quote."""
        parts: list[Expression] = []
        while token := _IN_TEXT.search(self.text, self.at):
            parts.append(self._constant(token.start()))
            self.at = token.end()
            if token[0] == "$(":
                parts.append(self._reference())
            elif quoted and token[0] == '"':
                return parts
            else:
                # In an argument, "\(" is more likely meant for a regular expression.
                escapes = token[0] == '\\"' if quoted else token[0] != '\\"'
                dollar = token[0] == "\\$" and self.text.startswith("(", self.at)
                parts.append(Constant(token[0][-1] if escapes or dollar else token[0]))
        if quoted:
            raise self.error("a quote is not closed")
        return [*parts, self._constant(len(self.text))]

    def _constant(self, end: int) -> Constant:
        if call := _CALL_IN_TEXT.search(self.text, self.at, end):
            raise self.error(f"{call[0]} cannot be called inside text; join them with fn:concat")
        return Constant(self.text[self.at : end])

    def _reference(self) -> Expression:
        start, parentheses, brackets = self.at, 1, 0
        while token := (_IN_REFERENCE if brackets else _OUTSIDE_BRACKETS).search(
            self.text, self.at
        ):
            self.at = token.end()
            parentheses += {"(": 1, ")": -1, "\\)": -(parentheses > 1)}.get(token[0], 0)
            brackets += {"[": 1, "]": -1}.get(token[0], 0)
            if parentheses == 0:
                name = self.text[start : token.start()].strip()
                if "[" not in name:
                    name = name.replace("\\(", "(").replace("\\)", ")")
                return self.resolve(name, self.place)
        raise self.error('a "$(" is not closed')

    def _call(self, depth: int) -> Call:
        start = _CALL.match(self.text, self.at)
        assert start is not None
        if start[1] not in self.prefixes:
            raise self.error(f'unknown prefix "{start[1]}"{did_you_mean(start[1], self.prefixes)}')
        if depth > MAX_DEPTH:
            raise self.error("calls are nested too deeply; give some of them a field")
        self.at = start.end()
        arguments: list[Argument] = []
        while not self.take(")"):
            if self.at == len(self.text):
                raise self.error(
                    f'the call of {start[1]}:{start[2]} is not closed; inside "[...]" quote it'
                )
            if arguments and not self.take(","):
                raise self.error(f'"," or ")" should come at "{self.text[self.at :]}"')
            label = _LABEL.match(self.text, self.at)
            self.at = label.end() if label else self.at
            name = expand(label[1], self.prefixes) if label else None
            if name and ":" not in name and start[1] != "fn":
                name = self.prefixes[start[1]] + name
            arguments.append(Argument(name, self.argument(depth)))
        return Call(self.prefixes[start[1]] + start[2], tuple(arguments), self.place)

    def argument(self, depth: int) -> Expression:
        return self.operand(depth)

    def checked_condition(self, found: Expression) -> Expression:
        # Text such as "$(a) is 1" is never "false", so it would hold whatever it seems to ask.
        if isinstance(found, Constant | Template) and found not in _TRUTHS:
            raise self.error(
                'a condition is a reference or a call, like fn:equal($(type), "book");'
                ' under "version: 2" it can be like $(type) == "book"'
            )
        return found

    def operand(self, depth: int) -> Expression:
        if self.take("$("):
            return self._reference()
        if self.take('"'):
            return template_of(self.parts(quoted=True))
        if _CALL.match(self.text, self.at):
            return self._call(depth + 1)
        if verbatim := _VERBATIM.match(self.text, self.at):
            self.at = verbatim.end()
            return Constant(verbatim[1].replace("''", "'"))
        word = self.word.match(self.text, self.at)
        if word is None:
            raise self.error(f'an argument should come at "{self.text[self.at :]}"')
        if not _PLAIN_WORD.fullmatch(word[0]):
            raise self.error(f'write $({word[0]}) for a reference, or "{word[0]}" for text')
        prefix, colon, rest = word[0].partition(":")
        if colon and prefix not in self.prefixes and not rest.startswith("//"):
            raise self.error(f'unknown prefix "{prefix}"{did_you_mean(prefix, self.prefixes)}')
        self.at = word.end()
        return Constant(expand(word[0], self.prefixes))

    def take(self, token: str) -> bool:
        self.at = _SPACE.match(self.text, self.at).end()  # type: ignore[union-attr]
        found = self.text.startswith(token, self.at)
        self.at += len(token) * found
        return found

    def error(self, cause: str) -> UsageError:
        return UsageError(f"{self.place}: {cause}")


class LeftOutError(Exception):
    """A reference names a parameter that was not given, so what holds it is left out."""


class Scope:
    """A source or field, with the fields declared in it so far, which references can name."""

    def __init__(self, field: Field, around: "Scope | None" = None) -> None:
        self.field = field
        self.around = around
        self.fields: dict[str, Scope] = {}
        self.left_out = False
        self.used = False

    def holder(self, name: str) -> "Scope | None":
        """The nearest level that has a field of this name."""
        level: Scope | None = self
        while level is not None and name not in level.fields:
            level = level.around
        return level

    def resolve(self, text: str, place: str) -> Expression:
        level = self.holder(_first_name(text))
        if level is None:
            return self._from_own_item(text, place)
        rest = text
        while (name := _first_name(rest)) in level.fields:
            level = level.fields[name]
            level.used = True
            if level.left_out:
                raise LeftOutError
            rest = rest[len(name) :]
            if not rest.startswith(".") or rest.startswith(".."):
                return level._from_item(f"${rest}", place)
            rest = rest[1:]
        return level._from_item(rest if rest == "#" else f"$.{rest}", place)

    def _from_own_item(self, text: str, place: str) -> Expression:
        """An item that is a text has no keys, so a path starts at what is around it."""
        found = self._from_item(text, place)
        field = self.field
        while isinstance(found, Reference) and found.path and field.parent and _has_texts(field):
            field = field.parent
            found = Reference(field, found.path, place)
        return found

    def _from_item(self, text: str, place: str) -> Expression:
        if text == "#":
            if not self.field.iterates:
                raise UsageError(
                    f'{place}: the field "{self.field.name}" has no position; give it an "iterator"'
                )
            return Position(self.field)
        if text.endswith(".#"):
            raise UsageError(
                f'{place}: "{text[:-2]}" has no position here; only a field with an "iterator"'
                " has one, and among its own fields that is $(#)"
            )
        return reference(self.field, text, place)


def _has_texts(field: Field) -> bool:
    """Whether a field's values are computed, and so are not the record's own JSON."""
    value = field.value
    while isinstance(value, Call) and value.function == f"{FN}items" and value.arguments:
        value = value.arguments[0].value
    if isinstance(value, Reference):
        return not value.path and _has_texts(value.field)
    return isinstance(value, Call | Template | Constant)


def _first_name(text: str) -> str:
    return text[: _NAME.match(text).end()]  # type: ignore[union-attr]
