"""The GREL and IDLab functions that published mappings commonly use.

Those that read files, call services or give random values are left out on purpose.
"""

import hashlib
import html
import re
import unicodedata
from urllib.parse import quote_plus, unquote_plus

from biblift.errors import UsageError
from biblift.mapping.functions.characters import excerpt
from biblift.mapping.functions.patterns import between_matches, compiled
from biblift.mapping.registry import function
from biblift.mapping.runtime import note
from biblift.mapping.vocabulary import GREL, IDLAB

PARAMETERS = {
    published: tuple(ours.split())
    for ours, names in {
        "value values": "valueParameter valueParam str p_test param_any_e any_e",
        "values": "p_array_a param_a list param_rep_b bool_array_b",
        "other": "valueParameter2 valueParam2 otherStr expectedStr string_sub",
        "condition": "bool_b param_b strBoolean",
        "then": "any_true param_true result",
        "otherwise": "any_false param_false",
        "separator": "p_string_sep param_string_sep delimiter",
        "find": "p_string_find param_find p_regex",
        "replacement": "p_string_replace param_replace",
        "start": "p_int_i_from param_int_i_from p_from",
        "end": "p_int_i_to p_int_i_opt_to param_int_i_opt_to p_to",
        "mode": "modeParameter modeParam",
    }.items()
    for published in names.split()
}
"""The local name of a parameter's IRI -> the names that it has here."""

OUTPUTS = re.compile(r"_?(string|bool|list)Out(put)?|(o|output)_(boolOut|bool|number|array|any)")
"""The local names of the outputs' IRIs. No function here has more than one."""

_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}
_JAVA_GROUP = re.compile(r"\\(.)|\$([0-9])")


@function(GREL + "toUpperCase")
def upper(value: str) -> str:
    """In upper case."""
    return value.upper()


@function(GREL + "toLowerCase")
def lower(value: str) -> str:
    """In lower case."""
    return value.lower()


@function(GREL + "toTitlecase")
@function(GREL + "string_toTitlecase")
def title(value: str) -> str:
    """With each word capitalised."""
    return re.sub(r"\S+", lambda word: word[0].capitalize(), value)


@function(GREL + "trim")
@function(GREL + "string_trim")
def trim(value: str) -> str:
    """Without white space at the ends."""
    return value.strip()


@function(GREL + "string_toString")
def to_string(value: str) -> str:
    """The value as text."""
    return value


@function(GREL + "string_length")
def length(value: str) -> int:
    """The number of characters."""
    return len(value)


@function(GREL + "string_substring")
def substring(value: str, start: int, end: int | None = None) -> str | None:
    """The characters from `start` up to `end`; nothing if `start` is past the end."""
    return value[start:end] if start <= len(value) else None


@function(GREL + "string_replace")
def replace(value: str, find: str, replacement: str | None) -> str:
    """With a text replaced, or each match of ``/a pattern/``, whose first group is ``$1``."""
    if len(find) < 2 or not find[0] == find[-1] == "/":
        return value.replace(find, replacement or "")

    def expanded(match: re.Match[str]) -> str:
        groups = dict(enumerate((match[0], *match.groups())))
        return _JAVA_GROUP.sub(lambda at: at[1] or groups.get(int(at[2])) or "", replacement or "")

    return compiled(find[1:-1]).sub(expanded, value)


@function(GREL + "string_split")
def split(value: str, separator: str) -> list[str]:
    """The pieces between the matches of a regular expression."""
    return between_matches(value, separator)


@function(GREL + "string_contains")
def contains(value: str, other: str) -> bool:
    """Whether `other` is in the text."""
    return other in value


@function(GREL + "string_startsWith")
def starts_with(value: str, other: str) -> bool:
    """Whether the text starts with `other`."""
    return value.startswith(other)


@function(GREL + "string_endsWith")
def ends_with(value: str, other: str) -> bool:
    """Whether the text ends with `other`."""
    return value.endswith(other)


@function(GREL + "string_md5")
def md5(value: str) -> str:
    """The MD5 digest, in hexadecimal."""
    return hashlib.md5(value.encode(errors="replace"), usedforsecurity=False).hexdigest()


@function(GREL + "string_sha1")
def sha1(value: str) -> str:
    """The SHA-1 digest, in hexadecimal."""
    return hashlib.sha1(value.encode(errors="replace"), usedforsecurity=False).hexdigest()


@function(GREL + "escape")
def escape(value: str, mode: str) -> str:
    """Escaped for "html", "xml" or "url"."""
    if _mode(mode) == "url":
        return quote_plus(value, errors="replace")
    return html.escape(value, quote=False).replace('"', "&quot;")


@function(GREL + "string_unescape")
def unescape(value: str, mode: str) -> str:
    """The reverse of escaping."""
    return unquote_plus(value) if _mode(mode) == "url" else html.unescape(value)


def _mode(mode: str) -> str:
    if mode.lower() not in ("html", "xml", "url"):
        raise UsageError(f'the escaping mode "{mode}" is not supported; use html, xml or url')
    return mode.lower()


@function(GREL + "array_join")
def join(values: list[str], separator: str | None = None) -> str | None:
    """The values joined."""
    return (separator or "").join(values) if values else None


@function(GREL + "array_get")
def get(values: list[str], start: int, end: int | None = None) -> list[str]:
    """The value at `start`, or those from there up to `end`."""
    return values[start : (start + 1 or None) if end is None else end]


@function(GREL + "array_length")
def size(values: list[str]) -> int:
    """The number of values."""
    return len(values)


def _is_true(value: str) -> bool:
    """These functions take booleans, where our own conditions take any value."""
    truth = _BOOLEANS.get(value.strip().lower())
    if truth is None:
        note("took a condition that is neither true nor false as false", excerpt(value))
    return bool(truth)


def _holds(values: list[str]) -> bool:
    return any(map(_is_true, values))


@function(GREL + "boolean_and")
def every(*values: list[str]) -> bool:
    """Whether all the conditions hold. One that has no value does not."""
    return bool(values) and all(each and all(map(_is_true, each)) for each in values)


@function(GREL + "boolean_or")
def some(*values: list[str]) -> bool:
    """Whether one of the conditions holds."""
    return any(map(_holds, values))


@function(GREL + "boolean_not")
def negation(condition: list[str]) -> bool:
    """Whether the condition does not hold."""
    return not _holds(condition)


@function(GREL + "controls_if")
def either(condition: list[str], then: str | None, otherwise: str | None = None) -> str | None:
    """`then` if the condition holds, else `otherwise`."""
    return then if _holds(condition) else otherwise


@function(IDLAB + "trueCondition")
def true_condition(condition: list[str], value: str) -> str | None:
    """The value if the condition holds."""
    return value if _holds(condition) else None


@function(IDLAB + "equal")
def equal(value: str, other: str) -> bool:
    """Whether the two are equal."""
    return value == other


@function(IDLAB + "notEqual")
def not_equal(value: str | None, other: str | None) -> bool:
    """Whether the two differ."""
    return (value or "") != (other or "")


@function(IDLAB + "isNull")
def is_null(value: str | None) -> bool:
    """Whether there is no value."""
    return value is None


@function(IDLAB + "decide")
def decide(value: str, other: str, then: str) -> str | None:
    """`then` if the two are equal."""
    return then if value == other else None


@function(IDLAB + "stringContainsOtherString")
def has_piece(value: str, other: str, separator: str) -> bool:
    """Whether `other` is one of the pieces between the matches of a regular expression."""
    return other in split(value, separator)


@function(IDLAB + "listContainsElement")
def has_item(values: list[str], value: str) -> bool:
    """Whether the value is in the list."""
    return value in values


@function(IDLAB + "inRange")
def in_range(value: str, start: str | None = None, end: str | None = None) -> bool:
    """Whether a number is at least `start` and less than `end`."""
    try:
        return float(start or "-inf") <= float(value) < float(end or "inf")
    except ValueError:
        return False


@function(IDLAB + "concat")
def concat(value: str, other: str, separator: str | None = None) -> str:
    """The two joined."""
    return value + (separator or "") + other


@function(IDLAB + "slugify")
def slugify(value: str) -> str:
    """Lower-case ASCII words joined by hyphens."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", value) if not unicodedata.combining(c))
    return "-".join(re.findall(r"[a-z0-9_]+", plain.lower()))


@function(IDLAB + "toUpperCaseURL")
def upper_url(value: str) -> str:
    """In upper case, after "http://" unless it starts so."""
    return value.upper() if value.upper().startswith("HTTP://") else f"http://{value.upper()}"
