"""What the title of a proceedings volume, or the name of an event, tells."""

import re

_ORDINAL = (
    r"\d+ ?(?:st|nd|rd|th)|(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty[ -]?)?"
    r"(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf)th"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teenth|(?:twen|thir|for|fif|six|seven|eigh|nine)tieth)"
)
_FULL_YEAR = r"(?<![0-9])(?:19[4-9]|20[0-9])[0-9](?![0-9])"
_COUNTING = re.compile(rf"(?i:\b(?:{_ORDINAL})\b)|{_FULL_YEAR}|['’] ?\d\d\b|\b[XVI]{{2,6}}\b(?= )")
_VOLUME_OF = re.compile(
    r"(?i)^\W*(?:(?:companion|adjunct|extended abstracts|conference record|digest)\b[\w ]{0,25}? )?"
    r"(?:proceedings?|proc\.|anais|actes|(?<= )of)\b[ .,:]*(?:(?:of|on|from|do|de)\b )?(?:the\b)?"
    r"|^\W*the\b|\bproceedings\b"
)
_ASIDE = re.compile(r"\([^()]*\)?|\[[^\]]*\]|(?i:,? \bvol(?:ume|\.) ?\w+.*|,? \bpart [ivx\d]+$)")
_LOOSE_END = re.compile(r"(?:\b(?:on|of|ZZZ)\b|[ .,:;/–-])+$")
_WORD = re.compile(r"[^\W_]+")

_ACRONYM = r"\b(?=[\w&+/-]*?[A-Z][\w&+/-]*?[A-Z])\w[\w&+/!-]{1,24}?"
_WITH_YEAR = re.compile(
    rf"({_ACRONYM}(?: Asia| ASIA| Europe)?)(?: ?['’] ?\d\d|[ -]?{_FULL_YEAR})(?!\w)"
)
_AFTER_DASH = re.compile(r" [-–] ((?:[^ ]+ ){0,2}?[^ ]+?[ '’]+(?:\d\d){1,2}(?:[ /][\w/-]+){0,2})$")
_LAST_WORD = re.compile(rf" [-–] ({_ACRONYM})$")
_IN_BRACKETS = re.compile(r"\(([^ (),.:]{2,25}(?: [^ (),.:]+){0,2})\)")
_WHOLE = re.compile(rf"([^\W\d][\w&+/-]{{1,24}}) {_FULL_YEAR}")
_DATE_IN_ACRONYM = re.compile(
    rf"[ -]?(?:{_FULL_YEAR}|['’] ?\d+)|(?<=[^\W\d])[ -]?\d\d(?!\w)|['’]$| [IVX]+$| \d+$"
)
_SHORT_YEAR = re.compile(r"(?:['’] ?|(?<=[A-Za-z]))([0-36-9][0-9])(?!\w)")

_SPONSORS = {"acm", "ieee", "cvf", "siam", "ifip", "usenix", "iapr", "rsj", "eai", "asme", "aiaa"}
_SPONSORS |= {"iet", "iee", "spie", "wic", "cs"}
_FILLERS = {"a", "an", "and", "at", "for", "in", "of", "on", "the", "to", "with", "zzz", "annual"}
_FILLERS |= {"international", "intl", "biennial", "companion", "adjunct", "publication"}
_FILLERS |= {"extended", "abstracts", "workshops", "technical", "papers", "posters"}
_NO_ACRONYMS = {"cdrom", "cd-rom", "cd", "usa", "uk", "ii", "iii", "iv", "online", "virtual"}
_NO_ACRONYMS |= {"volume", "vol", "part", "long", "short", "cat", "isbn", "issn", "companion"}
_NO_ACRONYMS |= {"proceedings", "conference", "workshop", "workshops", "symposium", "abstracts"}
_NO_ACRONYMS |= {"poster", "posters", "demo", "demonstrations", "industry", "student", "formerly"}

MEETINGS = frozenset(("conference", "symposium", "workshop", "congress", "meeting", "colloquium"))


def plain_title(title: str) -> str:
    """The name of the conference, the same in every year.

    >>> plain_title("Proceedings of the Twenty-Ninth Symposium on Graphs - SoG '20")
    'Symposium on Graphs'
    >>> plain_title("GRAPH 2020 - 2020 IEEE 3rd Conference on Graphs (GRAPH)")
    'IEEE Conference on Graphs'
    """
    text = _ASIDE.sub(" ", _LAST_WORD.sub("", _AFTER_DASH.sub("", title)))
    parts = [part for part in re.split(r" [-–] |: |[.,] (?=\S+ ?['’\d]{3,4}\W*$)", text) if part]
    named = [part for part in parts if not _is_acronym_and_year(part)] or parts
    text = _VOLUME_OF.sub(" ", _COUNTING.sub(" ", ": ".join(named)).strip())
    return _LOOSE_END.sub("", " ".join(text.split())).lstrip(" .,:;-").replace(" ,", ",")


def subject(title: str) -> tuple[str, ...]:
    """The words of a plain title that tell the conference from others.

    >>> subject("Annual ACM SIGACT Symposium on the Theory of Computing")
    ('symposium', 'theory', 'computing')
    """
    return tuple(
        word
        for word in map(str.lower, _WORD.findall(re.sub(r"\bSIG[A-Z]+\b", "", title)))
        if word not in _FILLERS and word not in _SPONSORS
    )


def sponsors(title: str) -> set[str]:
    """Those of the large societies that a title names; they hold like-named conferences."""
    return {name for name in ("ACM", "IEEE", "SIAM") if name in title}


def acronym_in(title: str) -> str | None:
    """The acronym that a title gives, without its year.

    >>> acronym_in("2023 Forum on Specification & Design Languages (FDL)")
    'FDL'
    >>> acronym_in("Computer Vision – ECCV 2018"), acronym_in("IEEE 2019 Forum (Volume 1)")
    ('ECCV', None)
    """
    shouted = title.isupper() and title.count(" ") > 3
    candidates = _AFTER_DASH.findall(title)
    candidates += [text for text in _IN_BRACKETS.findall(title)[::-1] if not text.islower()]
    if not shouted:
        # A workshop's title may name the conference that hosts it.
        candidates += [
            match[1]
            for match in _WITH_YEAR.finditer(title)
            if not re.match(r"(?i) workshop on", title[match.end() :])
        ]
        candidates += _LAST_WORD.findall(title)
    if whole := _WHOLE.fullmatch(title):
        candidates.append(whole[1])
    return next(filter(None, map(bare_acronym, candidates)), None)


def bare_acronym(text: str) -> str | None:
    """An acronym without its year and its sponsor; None if nothing is left.

    >>> bare_acronym("CHI '06"), bare_acronym("ASE-03"), bare_acronym("IEEE S3 2019")
    ('CHI', 'ASE', 'S3')
    """
    words = _DATE_IN_ACRONYM.sub("", text).strip(" -:,").split()
    while words and _SPONSORS.issuperset(re.split("[/-]", words[0].lower())):
        del words[0]
    if not words or words[0].lower() in _NO_ACRONYMS or len(words) > 4:
        return None
    acronym = " ".join(words)
    return acronym if len(acronym) > 1 and re.search(r"[^\W\d_]", acronym) else None


def year_in(text: str) -> str | None:
    """The year in a title or an acronym.

    >>> year_in("2023 Forum"), year_in("CHI '98"), year_in("MICRO '52")
    ('2023', '1998', None)
    """
    if full := re.search(_FULL_YEAR, re.sub(r"\([^()]*Cat\b[^()]*", "", text)):
        return full[0]
    short = _SHORT_YEAR.search(text)
    return f"{19 if short[1] > '5' else 20}{short[1]}" if short else None


def _is_acronym_and_year(text: str) -> bool:
    return text.count(" ") < 3 and (_WITH_YEAR.search(text) or _WHOLE.fullmatch(text)) is not None
