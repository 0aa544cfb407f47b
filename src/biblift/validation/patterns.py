"""The regular expressions of sh:pattern, which are XPath's, as Python's."""

import re
import sys
import unicodedata
import warnings
from functools import cache
from itertools import groupby

_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL, "x": 0, "q": 0}
_TOKEN = re.compile(r"\\[pP]\{[^}]*\}|\\.|.", re.DOTALL)


def compile_pattern(pattern: str, flags: str) -> re.Pattern[str]:
    r"""A ValueError if the pattern is wrong, or has something that Python would misread.

    >>> bool(compile_pattern(r"^\p{Lu}\d$", "").search("É1\n"))
    False
    """
    if unknown := set(flags) - set(_FLAGS):
        raise ValueError(f'has the unknown flag "{min(unknown)}" in sh:flags')
    translated = re.escape(pattern) if "q" in flags else _translate(pattern, flags)
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile(translated, sum(_FLAGS[flag] for flag in set(flags)))
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"is not a regular expression: {error}") from error


def _translate(pattern: str, flags: str) -> str:
    pieces: list[str] = []
    in_class = False
    for token in _TOKEN.findall(pattern):
        if token.startswith(("\\p{", "\\P{")):
            ranges = _category(token[3:-1], token[1] == "p")
            token = ranges if in_class else f"[{ranges}]"
        elif in_class:
            if token == "[" and pieces[-1] == "-":
                raise ValueError("subtracts a character class, which is not supported")
            in_class = token != "]"
        elif token == "[":
            in_class = True
        elif token == "$" and "m" not in flags:
            token = r"\Z"  # Python's $ also matches before a final line break.
        elif token in " \t\r\n" and "x" in flags:
            continue
        pieces.append(token)
    return "".join(pieces)


@cache
def _category(name: str, inside: bool) -> str:
    """The ranges of characters that are inside, or outside, a Unicode category."""
    ranges: dict[bool, str] = {True: "", False: ""}
    codes = range(sys.maxunicode + 1)
    for member, run in groupby(codes, lambda c: unicodedata.category(chr(c)).startswith(name)):
        members = list(run)
        ranges[member] += f"\\U{members[0]:08x}-\\U{members[-1]:08x}"
    if not all(ranges.values()):
        raise ValueError(f"uses \\p{{{name}}}; only Unicode categories such as Lu are supported")
    return ranges[inside]
