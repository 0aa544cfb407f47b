"""Notes on a query that is meant for our graph: common mistakes, and what its answer leaves out.

A site's visitors read these too, so none names a flag.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

from pyoxigraph import QuerySolutions, Store

from biblift.errors import counted, did_you_mean
from biblift.querying.formats import Answer, native
from biblift.querying.preparing import declared, slots_of
from biblift.querying.reasons import foreign_terms, reasons
from biblift.querying.tokens import read_term, tokens
from biblift.rdf.terms import PREFIXES

_IN_DBLP = '"https://dblp.org/rec/"'
_MOST_AUTHORS = "most_authors"


def says_none(rows: Iterable[Iterable[object]]) -> bool:
    """Whether there are no rows, or just one that counts nothing."""
    first = list(islice(rows, 2))
    return len(first) < 2 and not any(native(term) for row in first for term in row)


def notes_on(text: str, graph: Store, base: str, *, empty: bool) -> list[str]:
    """What a user should know about an answer. It is `empty` if it says "none"."""
    notes = [*hints(text), *dict.fromkeys(foreign_terms(text, base, graph))]
    if _IN_DBLP in text and not _is_linked(graph):
        notes.append("no publication of this graph is linked to dblp, so none counts as found")
    if empty and not notes:
        notes += reasons(text, base, graph)
    return [*notes, *left_out(text, partial(graph.query, prefixes=PREFIXES))]


def hints(text: str) -> list[str]:
    """What is probably wrong with a query, whatever the graph.

    >>> hints("SELECT ?titel { ?p dblp:title ?title }")
    ['nothing in the query gives ?titel a value; did you mean "?title"?']
    """
    used, bound = _variables(text)
    return [
        f"nothing in the query gives {variable} a value{did_you_mean(variable, bound)}"
        for variable in sorted(used - bound)
    ]


def left_out(text: str, ask: Callable[[str], Answer]) -> Iterator[str]:
    """How many publications a query's parameter `most_authors` keeps out of its answer."""
    slots = slots_of(text) if _MOST_AUTHORS in declared(text) else []
    given = [text[start:end].split() for name, start, end in slots if name == _MOST_AUTHORS]
    numbers = (native(read_term(each)) for values in given for each in values)
    if limits := [number for number in numbers if isinstance(number, int)]:
        pattern = f"?p dblp:numberOfCreators ?n FILTER (?n > {max(limits)})"
        rows = ask(f"SELECT (COUNT(*) AS ?count) {{ {pattern} }}")
        row = next(rows, None) if isinstance(rows, QuerySolutions) else None
        if row is not None and isinstance(count := native(row[0]), int) and count:
            yield (
                f"left out {counted(count, 'publication')} with more than"
                f" {counted(max(limits), 'author')}; the parameter {_MOST_AUTHORS} sets that limit"
            )


def _variables(text: str) -> tuple[set[str], set[str]]:
    """All variables, and those that stand in a pattern, in VALUES or after AS."""
    used, bound = set(), set()
    in_pattern = [False]  # For each open bracket.
    before = previous = ""
    for token in tokens(text):
        word = token[0].upper()
        if word == "{":
            in_pattern.append(True)
        elif word == "(":  # In a pattern it starts a list or a path, unless these lead up to it.
            is_expression = previous == "BIND" or "FILTER" in (before, previous)
            in_pattern.append(previous == "VALUES" or (in_pattern[-1] and not is_expression))
        elif word in ("}", ")") and in_pattern[1:]:
            in_pattern.pop()
        elif word == "SELECT":
            in_pattern[-1] = False
        elif token.lastgroup == "variable":
            used.add(variable := f"?{token[0][1:]}")
            if previous in ("AS", "VALUES") or in_pattern[-1]:
                bound.add(variable)
        before, previous = previous, word
    return used, bound


def _is_linked(graph: Store) -> bool:
    iris = "{ ?same dblp:title [] } UNION { [] owl:sameAs ?same }"
    pattern = f"{iris} FILTER STRSTARTS(STR(?same), {_IN_DBLP})"
    return bool(graph.query(f"ASK {{ {pattern} }}", prefixes=PREFIXES))
