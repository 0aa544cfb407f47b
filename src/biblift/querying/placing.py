"""Where a parameter's values go in a query that has no VALUES block for them.

A block's values are seen only in its own group, so inner groups and subqueries may need their own.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from biblift.errors import UsageError
from biblift.querying.tokens import Token, form_of, tokens


@dataclass(eq=False)
class _Group:
    start: int
    """Just after its brace."""
    is_subquery: bool = False
    parentheses: int = 0
    clause: str = ""


class _Use(NamedTuple):
    token: Token
    groups: list[_Group]
    """Those around it, from the query itself inwards."""
    in_expression: bool
    in_having: bool
    is_assigned: bool


def with_values(text: str, name: str, variable: str, terms: list[str]) -> str:
    """The query in which every use of a variable sees the terms as its values."""
    uses = list(_uses(text, variable))
    if uses and all(use.in_having for use in uses):  # No block's values survive the grouping.
        if len(terms) != 1:
            raise UsageError(f"{name}: {variable} stands in HAVING, so it takes one value")
        for use in reversed(uses):
            text = f"{text[: use.token.start()]} {terms[0]} {text[use.token.end() :]}"
        return text
    block = f"VALUES ?{variable} {{ {' '.join(terms)} }}"
    only_in_subqueries = all(any(each.is_subquery for each in use.groups[:-1]) for use in uses)
    starts = _out_of_reach(uses, only_in_subqueries)
    for start in sorted(starts, reverse=True):
        text = f"{text[:start]} {block} {text[start:]}"
    # An outer block that nothing uses would repeat each row for each value.
    return text if starts and only_in_subqueries else _with_block(text, block)


def _uses(text: str, variable: str) -> Iterator[_Use]:
    groups, previous = [_Group(0)], ""
    for token in tokens(text):
        word, group = token[0].upper(), groups[-1]
        group.parentheses += (word == "(") - (word == ")")
        if word == "{":
            groups.append(_Group(token.end()))
        elif word == "}" and groups[1:]:
            groups.pop()
        elif word in ("SELECT", "HAVING", "ORDER"):
            group.is_subquery, group.clause = bool(groups[1:]), word
        elif token.lastgroup == "variable" and token[0][1:] == variable:
            in_having = group.clause == "HAVING"
            yield _Use(token, [*groups], group.parentheses > 0, in_having, previous == "AS")
        previous = word


def _out_of_reach(uses: list[_Use], only_in_subqueries: bool) -> set[int]:
    """The starts of the inner groups that use the variable, and that the outer block misses."""
    if any(use.is_assigned for use in uses):
        return set()
    bound = {group for use in uses if not use.in_expression for group in use.groups}
    inner = (use.groups[-1] for use in uses if len(use.groups) > 2)
    return {
        group.start
        for group in inner
        if not group.is_subquery and (only_in_subqueries or group not in bound)
    }


def _with_block(text: str, block: str) -> str:
    """Put a VALUES block first in the WHERE clause, so that its filters see the values too."""
    group = _where(text)
    if group is None:  # DESCRIBE needs no WHERE, and CONSTRUCT WHERE admits only triples.
        return f"{text}\n{block}"
    opening, closing = group
    inside = text[opening.end() : closing.start()]
    if next((token[0].upper() for token in tokens(inside)), None) == "SELECT":
        inside = f"{{{inside}}}"
    return f"{text[: opening.end()]} {block} {inside}{text[closing.start() :]}"


def _where(text: str) -> tuple[Token, Token] | None:
    """The braces of the outermost WHERE clause."""
    openings: list[Token] = []
    groups = []
    parentheses = 0
    for token in tokens(text):
        parentheses += (token[0] == "(") - (token[0] == ")")
        if token[0] == "{":
            openings.append(token)
        elif token[0] == "}" and openings:
            opening = openings.pop()
            if not openings and not parentheses:
                groups.append((opening, token))
    if form_of(text) == "CONSTRUCT":
        del groups[:1]
    return groups[0] if groups else None
