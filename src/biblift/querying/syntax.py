"""What Oxigraph's parser can tell about a query without running it: faults, and SERVICE."""

import re
from contextlib import suppress

from pyoxigraph import Store

from biblift.errors import UsageError, did_you_mean
from biblift.querying.tokens import PREDECLARED, RefusedError, Token, tokens

_SERVICE = re.compile(r"(servi)(c)(e)", re.IGNORECASE | re.ASCII)
_PLACE = re.compile(r"error at (\d+):(\d+)")
# Among the tokens that it expected, the parser lists its objections as sentences.
_OBJECTION = re.compile(r"(?:expected|one of|,) ([A-Z][A-Za-z]*(?: [\w*'-]+){2,})")
_PADDING = 40
_TOKENS_BACK = 24
_SHOWN = 100


def refuse_service(text: str, name: str, base: str) -> None:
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
            f"{name}: SERVICE would make this machine call another, so it is refused;"
            " --allow-service permits it"
        ) from None


def check_start(text: str, name: str, base: str) -> None:
    """Raise unless the text is a query, or the start of one."""
    if complaint := _complaint(text, base):
        raise syntax_error(text, name, base, complaint) from None


def syntax_error(text: str, name: str, base: str, complaint: str) -> UsageError:
    """The parser's complaint as `name:line:column: cause`, above the line with the place marked."""
    culprit = _culprit(text, base, complaint)
    start = culprit.start() if culprit else len(text.rstrip())
    line_start = text.rfind("\n", 0, start) + 1
    line = text[line_start:].partition("\n")[0].replace("\t", " ").rstrip()
    number, column = text.count("\n", 0, start) + 1, start - line_start
    skip = max(0, column - _SHOWN * 2 // 3) if len(line) > _SHOWN else 0
    return UsageError(
        f"{name}:{number}:{column + 1}: {_cause(text, culprit, complaint)}\n"
        f"  {line[skip : skip + _SHOWN]}\n  {' ' * (column - skip)}^"
    )


def _cause(text: str, culprit: Token | None, complaint: str) -> str:
    if culprit and culprit.lastgroup == "name":
        prefix = culprit[0].partition(":")[0]
        if prefix not in {"_", *PREDECLARED} and not re.search(
            rf"(?i:PREFIX)\s*{re.escape(prefix)}:", text
        ):
            return f'unknown prefix "{prefix}:"{did_you_mean(prefix, PREDECLARED)}'
    for objection in _OBJECTION.findall(complaint):
        if "variable that is unbound" in objection:
            return "a selected variable is neither in GROUP BY nor inside an aggregate"
        if objection != "Prefix not found":
            return f"syntax error: {objection}"
    if culprit is None:
        return "syntax error: the query ends too early" if text.strip() else "the query is empty"
    if culprit[0] in "\"'":
        return "syntax error: this string is not closed"
    return f'syntax error: unexpected "{culprit[0][:40]}"'


def _culprit(text: str, base: str, complaint: str) -> Token | None:
    """The first token that cannot continue the query; None if all can.

    The parser reports the furthest place that it looked at, often some tokens too late.
    """
    place = _PLACE.match(complaint)
    line, column = (int(place[1]), int(place[2])) if place else (1, 1)
    reach = sum(len(each) + 1 for each in text.split("\n")[: line - 1]) + column
    culprit = None
    for token in reversed([t for t in tokens(text) if t.start() < reach][-_TOKENS_BACK:]):
        if not _complaint(text[: token.end()], base):
            break
        culprit = token
    return culprit


def _complaint(start: str, base: str) -> str | None:
    """Why no query can begin so. The last character never parses, so nothing is run."""
    try:
        Store().query(start + "\n" * _PADDING + "\0", base_iri=base, prefixes=PREDECLARED)
    except SyntaxError as error:
        place = _PLACE.match(str(error))
        if not place or int(place[1]) <= start.count("\n") + _PADDING:
            return str(error)
    return None
