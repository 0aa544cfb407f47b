"""Titles as dblp writes them."""

import re

from biblift.mapping.functions.tex import without_tex
from biblift.mapping.functions.text import clean_text
from biblift.mapping.registry import function

_FOOTNOTE = r"(?<=[a-z.)]{4})<sup>(?:1[a-z]?(?:,\w){0,4}|[*†‡,]{1,5})</sup>(?=\s*+$)"
_TYPOGRAPHY = {
    "‘": "'",
    "’": "'",
    "“": '"',
    "”": '"',
    "„": '"',
    "‟": '"',
    "‚": "'",
    "–": "-",
    "—": " - ",
}
_WORD = r"[^\W_]+(?:'[^\W_]+)?"
_RETRACTED = ("RETRACTED:", "RETRACTED ARTICLE:", "WITHDRAWN:", "[Retracted] ", "REMOVED:")
_ROMAN = r"X{0,3}(?:IX|IV|V?I{0,3})"

_SMALL = frozenset(
    re.findall(
        r"\w+",
        "a an the and but or nor as at by for from in into of on onto over per through to via vs "
        "with without within between among about under versus",
    )
)
_ENGLISH = {"THE", "OF", "AND", "FOR", "WITH", "ON", "TO", "FROM", "IN", "BY"}
_HEADING = (
    r"INTRODUCTION|EDITORIAL|PREFACE|FOREWORD|INDEX|CONTENTS|CONTRIBUTORS|ERRAT(?:A|UM)|NOTES?"
    r"|CORRESPONDENCE|DISCUSSION|OBITUARY|NEWS|BOOKS?|REVIEWS?|LETTERS?|PAPERS?"
)
_ENGLISH_ENDING = (
    r"[A-Z]{3,9}ING|[A-Z]{3,30}(?:TIONS?|MENTS?|NESS|SHIPS?|OGY|ORY|ARY|ICS|ITY|IOUS|[AI]TED|TORS)"
)
_FOREIGN = frozenset(
    re.findall(r"\w+", "DA DAN DE DEL DER DES DI DU E EL EN ET LA LE LES PADA UND UNTUK VAN Y YANG")
)
# Those with a vowel; a word without one is taken for an abbreviation anyway.
_ACRONYMS = frozenset(
    re.findall(
        r"\w+",
        "ACM AI AIDS API CAD COVID CPU DNA ECG EEG EU FPGA GIS GPU HIV ICT IEEE IOT IP ISO MRI "
        "NASA RNA SARS UK UML USA USSR VLSI",
    )
)


@function
def title(main: str, subtitle: str | None = None) -> str:
    """A clean title, with its subtitle after a colon unless that repeats it.

    As in dblp, quotes and dashes are plain ones, and an English title in capitals gets
    headline case.

    >>> title("FERN:", "a small parser"), title("FERN: a small parser", "A Small Parser")
    ('FERN: a small parser', 'FERN: a small parser')
    >>> title("THE ROLE OF DNA IN PANDORA’S BOX, PART II")
    "The Role of DNA in Pandora's Box, Part II"
    """
    main = _tidy(main)
    if not subtitle or not main or not (subtitle := _tidy(subtitle).lstrip(": ")):
        return main
    whole, part = main.lower().rstrip("."), subtitle.lower().rstrip(".")
    if part in ("", whole) or _has_part(whole, part):
        return main
    if _has_part(part, whole):
        return subtitle
    if main[-1] == "." and "." not in main[-4:-1]:
        main = main[:-1]
    return f"{main}: {subtitle}"


@function
def headline_case(text: str) -> str:
    """Every word but the small ones with a capital; a word that has a capital stays as it is.

    >>> headline_case("iOS: a delta-based view of the UDF-centric web")
    'iOS: A Delta-Based View of the UDF-centric Web'
    """
    return re.sub(_WORD, _headline_word, text)


@function
def is_retracted_title(text: str) -> bool:
    """Whether the publisher has marked the title as that of a retracted or withdrawn work.

    >>> is_retracted_title("RETRACTED: A"), is_retracted_title("Retracted articles in physics")
    (True, False)
    """
    return text.startswith(_RETRACTED)


def _headline_word(match: re.Match[str]) -> str:
    word, start = match[0], match.start()
    before = match.string[max(start - 3, 0) : start]
    opens = not before or before.endswith((": ", "? ", "! ", ". ", " - "))
    after_acronym = before.endswith("-") and before.isupper()
    if not word.islower() or word[0] > "ž" or after_acronym or (word in _SMALL and not opens):
        return word
    return word[0].upper() + word[1:]


def _tidy(text: str) -> str:
    if "</sup>" in text:
        text = re.sub(_FOOTNOTE, "", text)
    text = without_tex(clean_text(text))
    if not text.isascii():
        for mark, plain in _TYPOGRAPHY.items():
            text = text.replace(mark, plain)
    if "--" in text:
        text = re.sub(r"(?<=\w)---(?=\w)| ---? ", " - ", text)
    if " - " in text:
        text = " ".join(text.split())
    if " : " in text:
        text = text.replace(" : ", ": ")
    if text.isupper() and _is_english(text):
        text = headline_case(re.sub(_WORD, _lower_unless_acronym, text))
    return text.rstrip(": ")


def _is_english(capitals: str) -> bool:
    """Other languages have other rules for capitals, and a lone word may be an acronym."""
    words = re.findall(_WORD, capitals)
    if len(words) == 1:
        return re.fullmatch(_HEADING, words[0]) is not None
    if not _ENGLISH.isdisjoint(words):
        return True
    has_english_word = any(re.fullmatch(f"{_HEADING}|{_ENGLISH_ENDING}", word) for word in words)
    return has_english_word and capitals.isascii() and _FOREIGN.isdisjoint(words)


def _lower_unless_acronym(match: re.Match[str]) -> str:
    word = match[0]
    if word in _ACRONYMS or re.fullmatch(_ROMAN, word) or not re.search("[AEIOUYÀ-Ý]", word):
        return word
    # A Turkish word needs other rules for I and İ.
    return word if re.search(r"[\dİ]", word) else word.lower()


def _has_part(whole: str, part: str) -> bool:
    """Whether the part is the start or the end of the whole, set off by punctuation."""
    if whole.startswith(part):
        return whole.startswith((":", ".", "?", "!", " -", " ("), len(part))
    return whole.endswith(part) and whole[: -len(part)].endswith((": ", ". ", "? ", "! ", "- "))
