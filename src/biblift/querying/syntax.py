"""What Oxigraph's parser can tell about a query without running it: faults, and SERVICE."""

import re
from bisect import bisect_left
from contextlib import suppress

from pyoxigraph import Store

from biblift.errors import UsageError, did_you_mean
from biblift.querying.projection import select_fault
from biblift.querying.tokens import PREDECLARED, RefusedError, Token, tokens

_SERVICE = re.compile(r"(servi)(c)(e)", re.IGNORECASE | re.ASCII)
_PADDING = 40
_TOKENS_BACK = 24
_SHOWN = 100


def refuse_service(text: str, name: str, base: str, flags: bool = True) -> None:
    """Raise if the query has a SERVICE clause, which Oxigraph cannot be told to refuse.

    The keyword needs no space around it, so no pattern finds it for sure. But misspelling every
    "service" harms no string, name or comment: if that copy parses, none was the keyword.
    """
    if _SERVICE.search(text) is None:
        return
    filler = "q"
    while f"servi{filler}e" in text.lower():  # Two different names must stay different.
        filler += "q"
    copy = _SERVICE.sub(lambda m: m[1] + (filler if m[2] == "c" else filler.upper()) + m[3], text)
    try:
        with suppress(RuntimeError):
            Store().query(copy, base_iri=base, prefixes=PREDECLARED)
    except SyntaxError:
        check_start(text, name, base)
        raise RefusedError(
            f"{name}: SERVICE would make this machine call another, so it is refused"
            + ("; --allow-service permits it" if flags else "")
        ) from None


def fails_on_any_graph(text: str, base: str) -> bool:
    """Whether a query that failed is itself at fault, and not the store or another server."""
    local = text
    for token in reversed(list(tokens(text))):
        if token[0].upper() == "SERVICE":
            rest = tokens(text[token.end() :])
            name = next(each for each in rest if each[0].upper() != "SILENT")
            if name.lastgroup == "variable":  # Oxigraph binds it only in rare cases.
                return True
            local = f"{local[: token.start()]}GRAPH {local[token.end() + name.start() :]}"
    try:
        with suppress(OSError, SyntaxError):
            Store().query(local, base_iri=base, prefixes=PREDECLARED)
    except RuntimeError:  # Such as a function that Oxigraph does not have.
        return True
    return False


def check_start(text: str, name: str, base: str) -> None:
    """Raise unless the text is a query, or the start of one."""
    if not _can_continue(text, base):
        raise syntax_error(text, name, base) from None


def syntax_error(text: str, name: str, base: str) -> UsageError:
    """`name:line:column: cause`, above the line with the place marked.

    Oxigraph's error has no fields, so the place is found by having it parse starts of the text.
    """
    culprit = _culprit(text, base)
    start = culprit.start() if culprit else len(text.rstrip())
    line_start = text.rfind("\n", 0, start) + 1
    line = text[line_start:].partition("\n")[0].replace("\t", " ").rstrip()
    number, column = text.count("\n", 0, start) + 1, start - line_start
    skip = max(0, column - _SHOWN * 2 // 3) if len(line) > _SHOWN else 0
    return UsageError(
        f"{name}:{number}:{column + 1}: {_cause(text, culprit)}\n"
        f"  {line[skip : skip + _SHOWN]}\n  {' ' * (column - skip)}^"
    )


def _cause(text: str, culprit: Token | None) -> str:
    if culprit and culprit.lastgroup == "name":
        prefix = culprit[0].partition(":")[0]
        if prefix not in {"_", *PREDECLARED} and not re.search(
            rf"(?i:PREFIX)\s*{re.escape(prefix)}:", text
        ):
            return f'unknown prefix "{prefix}:"{did_you_mean(prefix, PREDECLARED)}'
    # The parser checks a SELECT clause only at the end of its query or subquery.
    if culprit is None and (fault := select_fault(text)):
        return fault
    if culprit and culprit[0] == "}" and (fault := select_fault(text[: culprit.start()])):
        return fault
    if culprit is None:
        return "syntax error: the query ends too early" if text.strip() else "the query is empty"
    if culprit[0] in "\"'":
        return "syntax error: this string is not closed"
    return f'syntax error: unexpected "{culprit[0][:40]}"'


def _culprit(text: str, base: str) -> Token | None:
    """The first token that cannot continue the query; None if all can."""
    every = list(tokens(text))
    if not every or _can_continue(text, base):
        return None
    # A start of the text fails as the whole does once it holds all that the parser looked at,
    # which is often some tokens too many.
    whole = _parser_message(text, base)
    last = bisect_left(every, True, key=lambda t: _parser_message(text[: t.end()], base) == whole)
    culprit = None
    for token in reversed(every[: last + 1][-_TOKENS_BACK:]):
        if _can_continue(text[: token.end()], base):
            break
        culprit = token
    return culprit


def _can_continue(start: str, base: str) -> bool:
    """Whether a query can begin so: then the parser's error moves when the end does."""
    return _parser_message(start, base) != _parser_message(f"{start}\n", base)


def _parser_message(start: str, base: str) -> str:
    """The error for a text that ends, some lines on, in a character that no query has."""
    try:
        Store().query(start + "\n" * _PADDING + "\0", base_iri=base, prefixes=PREDECLARED)
    except SyntaxError as error:
        return str(error)
    return ""
