r"""The regular expressions of sh:pattern, which are XPath's, as Python's.

elementpath translates what Python lacks. It is not given whole patterns: it refuses `\b` and
`(?!...)`, which shapes in use have, and it misreads `[^\S\n]`.
"""

import re
import warnings

_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL, "x": 0, "q": 0}
_MEMBERS = r"(?:\\.|[^\\\[\]])+"
_TOKEN = re.compile(
    rf"(?P<xpath>\[(?:{_MEMBERS}-\[)+{_MEMBERS}\]+|\\[pP]\{{[^}}]*\}}|\\[iIcC])|\\.|.", re.DOTALL
)


def compile_pattern(pattern: str, flags: str) -> re.Pattern[str]:
    r"""A ValueError if the pattern is wrong.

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
    for match in _TOKEN.finditer(pattern):
        token = match[0]
        if match["xpath"]:
            token = _characters(token, in_class)
        elif in_class:
            in_class = token != "]"
        elif token == "[":
            in_class = True
        elif token == "$" and "m" not in flags:
            token = r"\Z"  # Python's $ also matches before a final line break.
        elif token in " \t\r\n" and "x" in flags:
            continue
        pieces.append(token)
    return "".join(pieces)


def _characters(token: str, in_class: bool) -> str:
    """A category, a block, XML's name characters or a difference of classes, as Python has it."""
    from elementpath import regex  # Slow to import, and the bundled shapes do not need it.

    try:
        if not in_class:
            return regex.translate_pattern(token)
        if token[:2] not in ("\\p", "\\P"):
            raise ValueError(f"has {token} inside a character class, which is not supported")
        subset = regex.unicode_subset(token[3:-1])
    except regex.RegexError as error:
        raise ValueError(f"is not a regular expression: {error}") from error
    parts = subset.codepoints if token[1] == "p" else subset.complement()
    spans = ((each, each + 1) if isinstance(each, int) else each for each in parts)
    return "".join(f"\\U{start:08x}-\\U{end - 1:08x}" for start, end in spans)
