"""The words that tell titles apart: mappings/title-words.yml."""

import re
from functools import cache
from typing import NamedTuple

from biblift.files import MAPPINGS
from biblift.reading.yaml_file import load_yaml
from biblift.spelling import any_of


class Vocabulary(NamedTuple):
    """A pattern is for plain words with single spaces, unless it is for a title as written."""

    small: frozenset[str]
    generic: frozenset[str]
    owner: frozenset[str]
    journal: frozenset[str]
    venue: frozenset[str]
    numerals: dict[str, str]
    numbers: dict[str, str]
    """Each with its digits, the numerals too."""
    notice: re.Pattern[str]
    companion: re.Pattern[str]
    presentation: re.Pattern[str]
    """As written."""
    label: re.Pattern[str]
    """As written."""
    part: re.Pattern[str]
    """Its one group that matches is the part's number."""


@cache
def vocabulary() -> Vocabulary:
    table = load_yaml(MAPPINGS / "title-words.yml")
    numerals = {word: str(n) for n, word in enumerate(_listed(table["numerals"]), 1)}
    spelt = {word: str(n) for n, words in enumerate(table["numbers"], 1) for word in _listed(words)}
    notice = {name: _any_of(words) for name, words in table["notice"].items()}
    form, part = _any_of(table["presentation"]), _any_of(table["part"])
    label = _any_of(f"{table['presentation']}, {table['label']}")
    after = "|".join(["[0-9]{1,2}", *numerals, *spelt])
    # "A part" and "a book" have no number.
    before = "|".join(["[0-9]{1,2}", *numerals, *(word for word in spelt if len(word) > 1)])
    return Vocabulary(
        frozenset(_listed(table["small"])),
        frozenset(_listed(table["generic"])),
        frozenset(_listed(table["owner"])),
        frozenset(_listed(table["journal"])),
        frozenset(_listed(table["venue"])),
        numerals,
        numerals | spelt,
        re.compile(
            rf"\b{notice['anywhere']}\b(?! {notice['unless before']}\b)"
            rf"|^(?:{notice['at the start']}|(?:\w+ )?{notice['near the start']})\b"
            rf"|\b{notice['at the end']}$"
            r"|\bvol [0-9]+ pg [0-9]"  # Web of Science's mark of an erratum.
        ),
        re.compile(rf"\b{_any_of(table['companion'])}\b"),
        re.compile(
            rf"(?i:\b{form}[])]|^{form}\b[^:]{{0,12}}:)|^Demonstrating\b"
            r"|^[A-Z]{2,5}-[0-9]{2,3}\. "  # The number of an abstract in a meeting's programme.
        ),
        re.compile(rf"(?i) \({label}(?: \w+)?\)|(?: -|[.:]) {_any_of(table['label'])}\.?$"),
        re.compile(rf"\b{part} ({after})\b|\b({before}) {part}\b(?! [0-9])"),
    )


def _listed(text: str) -> list[str]:
    return [each.strip() for each in text.split(",")]


def _any_of(text: str) -> str:
    return any_of(_listed(text))
