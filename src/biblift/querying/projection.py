"""The rules of a SELECT clause, for which Oxigraph's parser gives no cause."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise, takewhile

from biblift.querying.tokens import tokens

_AGGREGATES = {"AVG", "COUNT", "GROUP_CONCAT", "MAX", "MIN", "SAMPLE", "SUM"}


def select_fault(text: str) -> str | None:
    """If a text ends where a SELECT or a subquery does, the rule that its projection breaks.

    >>> select_fault("SELECT ?a (1 AS ?a) {}")
    'syntax error: ?a is selected twice'
    """
    words = [f"?{t[0][1:]}" if t.lastgroup == "variable" else t[0].upper() for t in tokens(text)]
    if (select := _last_select(words)) is None:
        return None
    projection, where, modifiers = select
    nested = _with_depth(projection, "(", ")")
    plain = [word for word, depth in nested if not depth and word[0] in "?*"]
    computed = [word for before, word in pairwise(projection) if before == "AS"]
    keys = list(takewhile(lambda word: word not in ("HAVING", "ORDER"), modifiers))
    if twice := [word for word, count in Counter(plain + computed).items() if count > 1]:
        return f"syntax error: {twice[0]} is selected twice"
    if "GROUP" in keys or _AGGREGATES.intersection(projection + modifiers):
        if "*" in plain:
            return "syntax error: SELECT * cannot go with GROUP BY"
        if set(_outside_aggregates(projection)).difference(keys, computed):
            return "a selected variable is neither in GROUP BY nor inside an aggregate"
        where = keys
    if taken := [word for word in computed if word in where]:
        return f"syntax error: {taken[0]} already has a value, so AS cannot give it one"
    return None


def _outside_aggregates(projection: list[str]) -> Iterator[str]:
    inside = None  # The depth of the aggregate that is open.
    for word, depth in _with_depth(projection, "(", ")"):
        if inside is None and word in _AGGREGATES:
            inside = depth
        elif depth == inside:
            inside = None
        elif inside is None and word[0] == "?":
            yield word


def _last_select(words: list[str]) -> tuple[list[str], list[str], list[str]] | None:
    """The projection, WHERE clause and modifiers of the SELECT that lasts to the end."""
    for start in reversed([n + 1 for n, word in enumerate(words) if word == "SELECT"]):
        rest = words[start:]
        depths = [depth for _, depth in _with_depth(rest, "{", "}")]
        if 1 in depths and min(depths) == depths[-1] == 0 and not rest[-1].isalpha():
            opening = depths.index(1)
            closing = depths.index(0, opening)
            return rest[:opening], rest[opening:closing], rest[closing:]
    return None


def _with_depth(words: list[str], opening: str, closing: str) -> Iterator[tuple[str, int]]:
    depths = accumulate((word == opening) - (word == closing) for word in words)
    return zip(words, depths, strict=True)
