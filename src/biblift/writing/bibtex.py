"""An entry in BibTeX, laid out as dblp does."""

import re
import unicodedata
from functools import cache

from biblift.writing.entries import Entry, Name

_NAME_BREAK = re.compile(r",|(?:^| )and(?: |$)|^others$", re.IGNORECASE)
_IN_VERBATIM = str.maketrans({"{": "%7B", "}": "%7D", "\\": "%5C"})
_NOT_PLAIN = re.compile(r"[^A-Za-z0-9 .,:;()/?!'-]")
_LETTERS = re.compile(r"[^\W_]+")
# BibTeX counts a brace even after a backslash, and TeX's default font has a dash in place of "|".
_OWN_ESCAPES = {"{": r"{\textbraceleft}", "}": r"{\textbraceright}", "|": r"{\textbar}"}
_OWN_ESCAPES |= {"“": "{``}", "”": "{''}", "‘": "{`}"}
_ISSUERS = {"Thesis": "school", "Report": "institution"}
# TeX prints a plain quotation mark as a closing one. An apostrophe, as in '19, has no partner.
_OPENING_QUOTE = re.compile(r"""(?<![^ (\[/-])(?:"(?=\S)|'(?=[^\W\d][^']{0,200}'(?!\w)))""")
_ENGLISH = re.compile(r"\b(?:the|of|and|for|with|on|to|from|by|using|at|is|are)\b", re.IGNORECASE)
_GERMAN = re.compile(
    r"(?<![\w-])(?<![Vv]an )(?:der|die|das|des|dem|den|eine?[mnrs]?|und|oder|für|zu[mr]?|vom|im"
    r"|mit|auf|aus|bei|über|unter|durch|nach|als|Der|Das|Die(?= [A-Z])|Eine?[mnrs]?|Über|Zu[mr]"
    r"|Vom)(?= )|[a-zäöü]{3}(?:ung|heit|keit|schaft)(?:en)?\b|[a-z]ische[mnrs]?\b"
)


def as_bibtex(entry: Entry) -> str:
    # A style warns of an article without a journal.
    kind = "misc" if entry.kind == "Informal" and not entry.venue else entry.bibtex_type
    kind = kind if re.fullmatch("[a-z]+", kind) else "misc"
    names = f" and\n{'':18}"
    fields = {
        "author": names.join(map(_name, entry.authors)),
        "editor": names.join(map(_name, entry.editors)),
        "title": _keeping_case(entry.title, all_capitals=_is_foreign(entry)),
        "journal": _keeping_case(entry.venue) if kind == "article" else "",
        "booktitle": _keeping_case(entry.container) if entry.is_part else "",
        "series": _keeping_case(entry.series),
        "volume": tex(entry.volume),
        "number": tex(entry.number or entry.issue),
        "edition": tex(entry.edition),
        "pages": "--".join(tex(page) for page in entry.page_range if page),
        _ISSUERS.get(entry.kind, "publisher"): _keeping_case(entry.publisher),
        "howpublished": tex(entry.venue) if kind == "misc" else "",
        "year": tex(entry.year),
        "url": entry.url.translate(_IN_VERBATIM),
        "doi": entry.doi.translate(_IN_VERBATIM),
        "isbn": tex(entry.isbns[0]) if entry.isbns and not entry.is_part else "",
        # With dblp's key and layout, nothing else would tell the entry from dblp's own.
        "bibsource": "biblift" if entry.key.startswith("DBLP:") else "",
    }
    lines = [f"  {name:<12} = {{{value}}}" for name, value in fields.items() if value]
    return f"@{kind}{{{entry.key},\n" + ",\n".join(lines) + "\n}\n\n"


def tex(text: str) -> str:
    r"""Text that TeX prints as it reads.

    >>> print(tex("Gödel & 5% of {x"))
    G{\"o}del {\&} 5{\%} of {\textbraceleft}x
    """
    return _NOT_PLAIN.sub(lambda match: _escape(match[0]), unicodedata.normalize("NFC", text))


@cache
def _escape(character: str) -> str:
    from pylatexenc.latexencode import unicode_to_latex  # type: ignore[import-untyped]

    # The macros for Cyrillic need a font encoding of their own; as UTF-8 it stays readable.
    if unicodedata.name(character, "").startswith("CYRILLIC"):
        return character
    return _OWN_ESCAPES.get(character) or str(
        unicode_to_latex(
            character, replacement_latex_protection="braces-all", unknown_char_warning=False
        )
    )


def _is_foreign(entry: Entry) -> bool:
    """Whether a title's capitals are spelling, as in German, and not English headline case."""
    if _ENGLISH.search(entry.title):
        return False
    return bool(_GERMAN.search(entry.title)) or entry.language[:2] not in ("", "en")


def _keeping_case(text: str, *, all_capitals: bool = False) -> str:
    """With braces around the words that a style must not put in lower case.

    >>> _keeping_case("A Study of XGBoost: A Large-Scale C Test")
    'A Study of {XGBoost:} {A} Large-Scale {C} Test'
    >>> print(_keeping_case('Das "Moos" der Mauern', all_capitals=True))
    Das {{``}Moos{''}} der {Mauern}
    """
    if '"' in text or "'" in text:
        text = _OPENING_QUOTE.sub(lambda mark: "“" if mark[0] == '"' else "‘", text)
    words = []
    for place, word in enumerate(text.split(" ")):
        inner_capital = any(part[1:] != part[1:].lower() for part in _LETTERS.findall(word))
        kept = inner_capital or (word.isupper() and (place > 0 or len(word) > 1))
        kept = kept or (all_capitals and place > 0 and word != word.lower())
        words.append(f"{{{tex(word)}}}" if kept else tex(word))
    return " ".join(words)


def _name(name: Name) -> str:
    """Given name first, as in dblp, unless BibTeX would then split the name wrongly."""
    family, given = _name_part(name.family), _name_part(name.given)
    if name.is_group or (not given and " " in name.family):
        return f"{{{tex(str(name))}}}"
    if name.suffix:
        return f"{family}, {name.suffix}, {given}" if given else f"{{{family} {name.suffix}}}"
    is_plain = name.family[:1].islower() or " " not in name.family
    if not given or (is_plain and not any(word[0].islower() for word in name.given.split())):
        return f"{given} {family}".lstrip()
    return f"{family}, {given}"


def _name_part(text: str) -> str:
    if _NAME_BREAK.search(text):
        return f"{{{tex(text)}}}"
    # BibTeX would take the "tau" of "Wen-tau Yih" for a particle.
    return "{-}".join(map(tex, text.split("-")))
