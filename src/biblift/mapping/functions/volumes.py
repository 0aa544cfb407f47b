"""The volume that a work is in, and its place there."""

import re
from functools import lru_cache

from biblift.mapping.functions.text import clean_text
from biblift.mapping.registry import function

_RANGE = re.compile(r"([0-9]+)-([0-9]+)").fullmatch
_DASH = r" ?[\u2010-\u2015\u2212-]+ ?"

# These patterns are for titles in lower case, as ignoring case makes a search several times slower.
# The starts of series whose volumes are proceedings, with few exceptions:
_PROCEEDINGS_SERIES = (
    r"lecture notes (?:in|on|of) (?:computer science|artificial intelligence|bioinformatics"
    r"|business information|networks and systems|electrical eng|mechanical eng|civil eng|data eng"
    r"|informatics|the institute for computer)|communications in computer and information"
    r"|ifip\b|advances in intelligent (?:systems|and soft)|smart innovation,? systems"
    r"|frontiers in artificial intelligence and app|studies in health technology and inf"
    r"|(?:springer|spie|aip conference|ceur workshop|ifmbe) proceedings|proceedings of spie"
    r"|leibniz international proc|lipics|oasics|workshops in computing|informatik aktuell"
)
_CONFERENCE_SERIES = r"conference (?:proceedings? )?series"
_SERIES_AS_SUBJECT = r"(?:time|power|fourier|workshop)[ -]series"
_SURE_SERIES = r"\b(?:lecture notes|series|springerbriefs|monographs|tracts|reihe)\b"
_LIKELY_SERIES_START = r"(?:advances|progress|trends|research) in\b|\w+ reviews? of\b"
_LIKELY_SERIES = (
    r"\b(?:(?:studies|texts|topics|library|lectures|schriften|methods) (?:in|of|on|zur)\b|studies$)"
)
_MEETING = r"(?:conference|symposium|workshops?|congress|colloquium)"
_ACRONYM_AND_YEAR = r"\b[A-Z][A-Za-z]?[A-Z][\w+-]{0,12} ?(?:19|20|['’])\d\d\b"
_PROCEEDINGS = rf"(?i:\b(?:proceedings|{_MEETING})\b|^advances in neural inf)|{_ACRONYM_AND_YEAR}"
_COLLECTION = r"(?i)\b(?:essays|festschrift|handbook|encyclopedia|tutorial lectures|dedicated to)\b"
_SERIAL_PROCEEDINGS = (
    rf"(?i)^proceedings of the .{{0,200}}\b{_MEETING}\b|^(?:annual|international) {_MEETING} on\b"
)


@function
def pages(text: str, last: str | None = None) -> str | None:
    """Pages as dblp writes them, from a range, or from a first and a last page.

    >>> pages("4-4"), pages("pp. 3 – 7"), pages("e4375", "e4375"), pages("n/a-n/a")
    ('4', '3-7', 'e4375', None)
    """
    match = _RANGE(text)
    if match:
        return match[1] if match[1] == match[2] else text
    if text.isalnum() and last is None:
        return _page(text) or None
    if not (text.isdigit() and (last is None or last.isdigit())):
        text = re.sub(r"^pp?\.? (?=\d)", "", re.sub(_DASH, "-", clean_text(text)))
        if "-" in text.rstrip("-"):
            text, _, last = text.partition("-")
        text, last = _page(text.rstrip("-")), _page(last or "")
    return f"{text}-{last}" if text and last and last != text else text or None


@function
def series_title(titles: list[str]) -> str | None:
    """Of the titles of a volume and its series, in either order, the series'.

    Where neither looks more like a series it is the first. A lone title is a series only if
    it plainly is one.

    >>> series_title(["Graph Drawing", "Lecture Notes in Computer Science"])
    'Lecture Notes in Computer Science'
    >>> series_title(["Advances in Cryptology"])
    """
    if not titles:
        return None
    if len(titles) == 1:
        return titles[0] if _series_likeness(titles[0]) > 1 else None
    return max(titles, key=_series_likeness)


@function
@lru_cache(maxsize=1024)
def is_proceedings(title: str | None, series: str | None = None) -> bool:
    """Whether a book is a conference's proceedings, by its title or else by its series.

    >>> is_proceedings("Graph Drawing", "Lecture Notes in Computer Science")
    True
    >>> is_proceedings("Computer Vision – ECCV 2018"), is_proceedings("Handbook of Graphs")
    (True, False)
    """
    if title and re.search(_COLLECTION, title):
        return False
    if title and re.search(_PROCEEDINGS, title):
        return True
    return series is not None and _is_proceedings_series(series.lower())


@function
def is_conference_journal(title: str) -> bool:
    """Whether what is registered as a journal is the proceedings of one conference.

    >>> is_conference_journal("Proceedings of the AAAI Conference on Artificial Intelligence")
    True
    >>> is_conference_journal("Proceedings of the IEEE")
    False
    """
    return title.startswith(("Proc", "proc", "Annual", "International Conf")) and bool(
        re.search(_SERIAL_PROCEEDINGS, title)
    )


def _page(text: str) -> str:
    """A page has a digit, or is a Roman numeral or a lone letter."""
    text = clean_text(text)
    return text if text[-1:].isdigit() or re.search(r"(?i)\d|^[ivxlc]+\b|^[a-z]$", text) else ""


def _is_proceedings_series(lower: str) -> bool:
    return bool(re.match(_PROCEEDINGS_SERIES, lower) or re.search(_CONFERENCE_SERIES, lower))


@lru_cache(maxsize=4096)
def _series_likeness(title: str) -> int:
    lower = title[:300].lower()
    if _is_proceedings_series(lower):
        return 3
    # A number belongs to one volume.
    if re.search(r"\d", lower) or ("series" in lower and re.search(_SERIES_AS_SUBJECT, lower)):
        return -1
    if re.search(_SURE_SERIES, lower):
        return 2
    return 1 if re.match(_LIKELY_SERIES_START, lower) or re.search(_LIKELY_SERIES, lower) else 0
