"""Values with operators between their operands, which are read as the calls that they stand for.

From the loosest to the tightest: ``if`` and ``else``, ``or``, ``and``, ``not``, comparisons.
"""

import re
from collections.abc import Callable

from biblift.errors import UsageError
from biblift.mapping.model import Call, Expression, positional_call
from biblift.mapping.vocabulary import FN
from biblift.mapping.yarrrml.inline import MAX_DEPTH, Inline

_COMPARISON = r"==|!=|<=|>=|<|>|(?:(?:not\s+)?in|matches|starts\s+with)(?![\w:-])"
_NEXT_COMPARISON = re.compile(rf"\s*({_COMPARISON})")
_NEXT_WORD = re.compile(r"\s*(if|else|or|and|not)(?![\w:-])")
_NEXT_OPERATOR = re.compile(rf"\s+(?:{_COMPARISON}|(?:if|else|or|and)\s)|[=!]=")
_OPERAND = r"[(\s]*(?:not\s[(\s]*)*(?:\$\(|[\w-]+:\w+\()"
_OPENING = re.compile(rf"(?=\s*(?:\(|not\s)){_OPERAND}")
_STEERED = re.compile(rf"\s(?:if|else)\s{_OPERAND}")
_AS_TEXT = "to mean it all as text, put it in double quotes inside single ones"


class Operators(Inline):
    """A parser of one value that may have operators."""

    word = re.compile(r"[^][\s,()\"']+")

    def is_expression(self) -> bool:
        """Whether the text is more than a constant, a reference or a template."""
        if self.is_call() or _STEERED.search(self.text):
            return True
        if "$(" not in self.text:
            return False
        probe = Inline(self.text, self.place, self.prefixes, self.resolve)
        try:
            if opening := _OPENING.match(self.text):
                # "($(year))" and "($(a)) $(b)" are templates.
                return "not" in opening[0] or bool(_NEXT_OPERATOR.search(self.text))
            probe.operand(0)
        except UsageError:
            return False
        is_quoted = self.text.startswith('"') and probe.at == len(self.text)
        return is_quoted or bool(_NEXT_OPERATOR.match(self.text, probe.at))

    def expression(self) -> Expression:
        """The whole text."""
        found = self.argument(0)
        if rest := self.text[self.at :].strip():
            hint = 'write "=="' if rest.startswith("=") else "to join texts use fn:concat"
            raise self.error(f'an operator such as "and" or "==" should come at "{rest}"; {hint}')
        return found

    def argument(self, depth: int) -> Expression:
        if depth > MAX_DEPTH:
            raise self.error("is nested too deeply; give some part of it a field")
        value = self._logic(depth)
        if self._word("if"):
            test = self._logic(depth)
            otherwise = [self.argument(depth + 1)] if self._word("else") else []
            return self._fn("if", self.checked_condition(test), value, *otherwise)
        if self._word("else"):
            return self._fn("first", value, *_arguments_of("first", self.argument(depth + 1)))
        return value

    def operand(self, depth: int) -> Expression:
        if self.take("("):
            inner = self.argument(depth + 1)
            if not self.take(")"):
                raise self.error(f'a ")" should come at "{self.text[self.at :]}"')
            return inner
        if self.take("["):
            return self._fn("all", *self._items(depth))
        return super().operand(depth)

    def _items(self, depth: int) -> list[Expression]:
        items = [self.argument(depth + 1)]
        while not self.take("]"):
            if not self.take(","):
                raise self.error(f'"," or "]" should come at "{self.text[self.at :]}"')
            items.append(self.argument(depth + 1))
        return items

    def _logic(self, depth: int) -> Expression:
        return self._joined("or", lambda: self._joined("and", lambda: self._negated(depth)))

    def _joined(self, word: str, read: Callable[[], Expression]) -> Expression:
        operands = [read()]
        while self._word(word):
            operands.append(read())
        if len(operands) == 1:
            return operands[0]
        return self._fn(word, *map(self.checked_condition, operands))

    def _negated(self, depth: int) -> Expression:
        if self._word("not"):
            return self._fn("not", self.checked_condition(self._negated(depth + 1)))
        left = self.operand(depth)
        found = _NEXT_COMPARISON.match(self.text, self.at)
        if found is None:
            return left
        self.at, operator = found.end(), " ".join(found[1].split())
        if operator.endswith("in"):
            if not self.take("["):
                raise self.error(f'"{operator}" needs a list, like ["a", "b"]; {_AS_TEXT}')
            right = self._items(depth)
        else:
            right = [self.operand(depth)]
        match operator:
            case "==" | "in":
                return self._fn("equal", left, *right)
            case "!=" | "not in":
                return self._fn("not", self._fn("equal", left, *right))
            case "<" | "<=":
                return self._fn("less" if operator == "<" else "atMost", left, *right)
            case ">" | ">=":
                return self._fn("less" if operator == ">" else "atMost", *right, left)
        return self._fn("matches" if operator == "matches" else "startsWith", left, *right)

    def _word(self, word: str) -> bool:
        found = _NEXT_WORD.match(self.text, self.at)
        if found is None or found[1] != word:
            return False
        self.at = found.end()
        return True

    def _fn(self, name: str, *arguments: Expression) -> Call:
        return positional_call(name, *arguments, place=self.place)


def _arguments_of(name: str, expression: Expression) -> list[Expression]:
    """So that a chain of one operator makes one call."""
    if isinstance(expression, Call) and expression.function == FN + name:
        return [each.value for each in expression.arguments]
    return [expression]
