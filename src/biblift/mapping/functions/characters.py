"""Repair of characters that were damaged on their way into a record."""

import re
import unicodedata
from itertools import groupby, islice

from biblift.mapping.privacy import publishable
from biblift.mapping.runtime import note

# What bytes 0x80 to 0x9F become when they are read as Windows-1252.
_WINDOWS = {
    code: char
    for code, char in enumerate(bytes(range(0x80, 0xA0)).decode("cp1252", "replace"), 0x80)
    if char != "\ufffd"
}
_TO_BYTE = {ord(char): code for code, char in _WINDOWS.items()}
_TAIL = f"[\x80-\xbf{''.join(_WINDOWS.values())}]"
_MISREAD = f"(?:[Â-ß]{_TAIL}|[à-ï]{_TAIL}{{2}}|[ð-ô]{_TAIL}{{3}})+"
_C1 = "[\x80-\x9f]"
_CONTROL = "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ufffe\uffff]"
_TERMINAL_CODE = r"\x1b(?:\[[0-9;:?]*+[A-Za-z]|\(B)"
_SURROGATE = "[\ud800-\udfff]"
_MISREAD_START = "[Â-ô][^ -~À-ÿ]"
_LONG = 300
# The limit of Unicode's stream-safe text format. Two half-width letters decompose into marks.
_MOST_MARKS = 30
_NO_LETTERS = rf"(?:[^\w\x00-\xff]|[\uff9e\uff9f]){{{_MOST_MARKS + 1},}}+"
_PLAINER = {
    **dict.fromkeys("\xad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff", ""),
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict(zip("ﬀﬁﬂﬃﬄ", ("ff", "fi", "fl", "ffi", "ffl"), strict=True)),
}


def repair_characters(text: str) -> str:
    r"""The text in NFC, without control and invisible characters; white space is left alone.

    >>> repair_characters("Ã\x96stling"), repair_characters("AÇÃO\x00")
    ('Östling', 'AÇÃO')
    """
    if re.search(_MISREAD_START, text):
        repaired = re.sub(_MISREAD, _decode_again, text)
        if repaired != text:
            note("repaired text that was in the wrong encoding", excerpt(text))
            text = repaired
    for odd in filter(text.__contains__, _PLAINER):
        text = text.replace(odd, _PLAINER[odd])
    if not text.isprintable():
        text = _without_controls(text)
    if "\ufffd" in text:
        note("text has characters that were lost at the source", excerpt(text))
    return composed(text)


def composed(text: str) -> str:
    """The text in NFC. Ordering a run of accents is quadratic, so an endless one is cut short."""
    if len(text) > _LONG:
        text = re.sub(_NO_LETTERS, _with_fewer_marks, text)
    return unicodedata.normalize("NFC", text)


def _with_fewer_marks(run: re.Match[str]) -> str:
    groups = groupby(run[0], lambda char: unicodedata.category(char) in ("Mn", "Mc", "Me", "Lm"))
    kept = "".join(
        "".join(islice(chars, _MOST_MARKS if marks else None)) for marks, chars in groups
    )
    if kept != run[0]:
        note(f"left out accents beyond {_MOST_MARKS} on one letter", excerpt(run.string))
    return kept


def excerpt(text: str) -> str:
    """The start of a value, fit to be shown in a report."""
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text[:2000])
    return publishable(shown)[:120]


def _without_controls(text: str) -> str:
    if re.search(_CONTROL, text):
        note("removed control characters from text", excerpt(text))
        text = re.sub(_CONTROL, _instead_of_control, re.sub(_TERMINAL_CODE, "", text))
    return re.sub(_SURROGATE, "\ufffd", text)


def _instead_of_control(match: re.Match[str]) -> str:
    """Windows' quotes and dashes turn up as controls; any other means nothing."""
    return _WINDOWS[ord(match[0])] if "\x91" <= match[0] <= "\x97" else ""


def _decode_again(match: re.Match[str]) -> str:
    """UTF-8 that was read as Latin-1 or Windows-1252, unless it can as well be honest text.

    ftfy judges short names differently: it leaves "HÃ¥vard" as it is, and spoils "IRMÃ”".
    """
    run, text = match[0], match.string
    try:
        decoded = run.translate(_TO_BYTE).encode("latin-1").decode()
    except UnicodeError:
        return run
    beside = text[max(match.start() - 1, 0) : match.start()] + text[match.end() : match.end() + 1]
    certain = (
        re.search(_C1, run)
        or run.startswith("â€")
        or (run[0] in "ÂÃÄÅÎÏÐÑ" and (len(decoded) > 1 or any(map(str.islower, beside))))
    )
    return decoded if certain else run
