"""What the title of a proceedings volume, or the name of an event, tells.

Every new volume passes through here, so the rules work on words where they can: a search with a
regular expression that ignores case costs as much as all of them together.
"""

import re
from functools import lru_cache

from biblift.mapping.functions.text import slug
from biblift.merging.venues import publishers

_FULL_YEAR = r"(?:19[4-9]|20[0-9])[0-9](?![0-9])"
_YEAR = re.compile(r"(?:19(?<![0-9]..)[4-9]|20(?<![0-9]..)[0-9])[0-9](?![0-9])")
_SHORT_YEAR = re.compile(r"(?:' ?|(?<=[A-Za-z]))([0-36-9][0-9])(?!\w)")
_NUMBERING = re.compile(rf"\d+(?i:st|nd|rd|th)|{_FULL_YEAR}|'\d\d|[XVI]{{2,6}}(?:st|th)?")
_TENS = ("twen", "thir", "for", "fif", "six", "seven", "eigh", "nine")
_UNITS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_ORDINALS = {
    *_UNITS,
    *("tenth", "eleventh", "twelfth", "fourteenth"),
    *(f"{tens}{end}" for tens in _TENS for end in ("teenth", "tieth", "ty")),
    *(f"{tens}ty-{unit}" for tens in _TENS for unit in _UNITS),
}
# The words before a conference's name, as in "Companion Proceedings of the".
_LEADING = {"the", "of", "on", "from", "proceeding", "proc", "companion", "adjunct", "extended"}
_LEADING |= {"abstracts", "publication", "to", "anais", "actes", "do", "digest", "papers"}
_TRAILING = {"on", "of", "the", "", "-", "–", "/", *publishers.PLACEHOLDERS}
_ASIDE = re.compile(r"\([^()]*\)?|\[[^\]]*\]| (?:[Vv]ol(?:ume|\.) ?\d.*|Part [IVX\d]+$)")
_TRACK = re.compile(
    r"(?i)^workshops? (?:at|of) (?:the )?|(?:,? and|,| &)? ?\b(?:companion(?: volume| publication)?"
    r"|adjunct(?: publication)?|extended abstracts|(?:co-located )?workshops|wkshps)\b"
)
_WORD = re.compile(r"[^\W_]+")

_DATED = re.compile(
    rf"(?:[^ ]+ ){{0,2}}?[^ ]+?(?:[ ']+\d\d|[ '-]*{_FULL_YEAR})(?:[ /][\w/-]+){{0,3}}"
)
_BEFORE_YEAR = re.compile(
    rf"(?<![\w&+/-])(\w[\w&+/!-]{{1,24}}?(?: Asia| ASIA| Europe)?)"
    rf"(?: ?' ?\d\d|[ -]?{_FULL_YEAR})(?!\w| [Ww]orkshop on)"
)
_IN_BRACKETS = re.compile(r"\(([^ (),.:]{2,25}(?: [^ (),.:]+){0,2})\)")
_DATE_IN_ACRONYM = re.compile(
    rf"[ -]?(?:{_FULL_YEAR}|' ?\d+)|(?<=[^\W\d])[ -]?\d\d(?!\w)|(?:'|[ -][IVX]+|[ -]\d)$"
)

_INTEREST_GROUP = re.compile(
    "|".join(rf"{start}(?<!\w{start})[A-Z]+\b" for start in publishers.INTEREST_GROUPS)
)
_LONGEST_KEY = 120

_SPONSORS = set(map(str.lower, publishers.SOCIETIES))
_FILLERS = {"a", "an", "and", "at", "for", "in", "of", "on", "the", "to", "with", "annual"}
_FILLERS |= {"international", "intl", "int", "biennial", "companion", "adjunct", "publication"}
_FILLERS |= {
    "extended",
    "abstracts",
    "workshops",
    "papers",
    "posters",
    *_SPONSORS,
    *publishers.PLACEHOLDERS,
}
_NO_ACRONYMS = {"cdrom", "cd-rom", "cd", "usa", "uk", "ii", "iii", "online", "virtual"}
_NO_ACRONYMS |= {"volume", "vol", "part", "long", "short", "cat", "isbn", "issn", "companion"}
_NO_ACRONYMS |= {"proceedings", "conference", "workshop", "workshops", "symposium", "abstracts"}
_NO_ACRONYMS |= {"poster", "posters", "demo", "demonstrations", "industry", "student", "formerly"}

MEETINGS = frozenset(("conference", "symposium", "workshop", "congress", "meeting", "colloquium"))


def recurring_title(title: str) -> str:
    """The name of the conference, the same in every year.

    >>> recurring_title("Proceedings of the Twenty-Ninth Symposium on Graphs - SoG '20")
    'Symposium on Graphs'
    >>> recurring_title("GRAPH 2020 - 2020 IEEE 3rd Conference on Graphs (GRAPH)")
    'IEEE Conference on Graphs'
    """
    parts = _parts(_ASIDE.sub("", title))
    if len(parts) > 1:
        parts = [part for part in parts if not _is_tag(part)] or parts[:1]
    kept: list[str] = []
    for word in " ".join(parts).split():
        bare = word.strip(".,:;")
        lower = bare.lower()
        if lower in _ORDINALS or lower == "proceedings" or (not kept and lower in _LEADING):
            continue
        if (bare.isalpha() and bare[0] not in "XVI") or not _NUMBERING.fullmatch(bare):
            kept.append(word)
    while kept and (kept[-1].strip(".,:;").lower() in _TRAILING or kept[-1].isdigit()):
        kept.pop()
    return " ".join(kept).strip(".,:; ")


def subject(title: str) -> list[str]:
    """The words of a plain title that tell the conference from others.

    >>> subject("Annual ACM SIGACT Symposium on the Theory of Computing")
    ['symposium', 'theory', 'computing']
    """
    words = _WORD.findall(_INTEREST_GROUP.sub("", title).lower())
    return [word for word in words if word not in _FILLERS]


def topic_of(subject: list[str]) -> list[str]:
    return [word for word in subject if word not in MEETINGS]


def key_of(text: str) -> str:
    return slug(text)[:_LONGEST_KEY].rstrip("-") or "unnamed"


def key_of_subject(subject: list[str]) -> str:
    return key_of(" ".join(subject))


@lru_cache(4096)
def key_of_acronym(acronym: str) -> str:
    """ASP-DAC is also written ASPDAC and ASP DAC."""
    return key_of(acronym).replace("-", "") if len(acronym) < 16 else key_of(acronym)


def sponsors(title: str) -> set[str]:
    """Those of the large societies that a title names; they hold like-named conferences."""
    return {name for name in publishers.RIVALS if name in title}


def acronym_in(title: str) -> str | None:
    """The acronym that a title gives, without its year.

    >>> acronym_in("2023 Forum on Specification & Design Languages (FDL)")
    'FDL'
    >>> acronym_in("Computer Vision – ECCV 2018"), acronym_in("IEEE 2019 Forum (Volume 1)")
    ('ECCV', None)
    """
    *rest, last = _parts(title)
    if (rest or last.count(" ") == 1) and _is_tag(last) and (acronym := bare_acronym(last)):
        return acronym
    candidates = [text for text in _IN_BRACKETS.findall(title)[::-1] if not text.islower()]
    if acronym := next(filter(None, map(bare_acronym, candidates)), None):
        return acronym
    if title.isupper() and title.count(" ") > 3:
        return None
    candidates = [text for text in _BEFORE_YEAR.findall(title) if _has_two_capitals(text)]
    return next(filter(None, map(bare_acronym, candidates)), None)


def bare_acronym(text: str) -> str | None:
    """An acronym without its year and its sponsor; None if nothing is left.

    >>> bare_acronym("CHI '06"), bare_acronym("ASE-03"), bare_acronym("IEEE S3 2019")
    ('CHI', 'ASE', 'S3')
    """
    words = _DATE_IN_ACRONYM.sub("", text).strip(" -:,").split()
    while words and _SPONSORS.issuperset(words[0].lower().replace("-", "/").split("/")):
        del words[0]
    if len(words) > 1 and re.fullmatch(r"[IVX]+|\d+(?:st|nd|rd|th)", words[0]):
        del words[0]
    if not words or words[0].lower() in _NO_ACRONYMS or len(words) > 4:
        return None
    acronym = " ".join(words)
    return acronym if len(acronym) > 1 and acronym.lower() != acronym.upper() else None


def is_name(words: list[str]) -> bool:
    """Whether some words in lower case can be a conference's acronym."""
    return not any(
        word in _FILLERS or word in _NO_ACRONYMS or word in _ORDINALS or _NUMBERING.fullmatch(word)
        for word in words
    )


def is_spelled_by(acronym: str, title: str) -> bool:
    """Whether a title has an acronym's letters in their order, from the start of a word.

    >>> is_spelled_by("Mobihoc", "Mobile Ad Hoc Networks"), is_spelled_by("Fall", "Mobile Calls")
    (True, False)
    """
    letters = [letter for letter in acronym.lower() if letter.isalpha()]
    rest = iter(f" {title.lower()}".replace("-", " ").partition(f" {''.join(letters[:1])}")[2])
    return all(letter in rest for letter in letters[1:])


def has_initials(acronym: str, title: str) -> bool:
    """Whether an acronym is made of the first letters of some of a title's words."""
    initials = iter([word[0] for word in _WORD.findall(title.lower())])
    return all(letter in initials for letter in acronym.lower() if letter.isalnum())


def without_track(title: str) -> str:
    """A conference's title, from that of a volume beside its main one.

    >>> without_track("Conference Companion on Ferns"), without_track("Fern Conference Workshops")
    ('Conference on Ferns', 'Fern Conference')
    """
    return _TRACK.sub("", title).strip(" ,:-&")


def year_in(text: str) -> str | None:
    """The year in a title or an acronym.

    >>> year_in("2023 Forum"), year_in("CHI '98"), year_in("MICRO '52")
    ('2023', '1998', None)
    """
    for label in publishers.CATALOGUE_NUMBERS:
        text = text.partition(label)[0]
    if full := _YEAR.search(text):
        return full[0]
    short = _SHORT_YEAR.search(text)
    return f"{19 if short[1] > '5' else 20}{short[1]}" if short else None


def _parts(title: str) -> list[str]:
    """The title cut at its dashes and colons, without a last part that numbers the volume."""
    parts = title.replace(" – ", " - ").replace(": ", " - ").split(" - ")
    return parts[:-1] if len(parts) > 1 and parts[-1].startswith(("Vol", "Part ")) else parts


def _is_tag(part: str) -> bool:
    """Whether a part of a title is only an acronym, as a rule with a year."""
    part = part.strip()
    if " " not in part and _has_two_capitals(part):
        return True
    if part.count(" ") > 4 or not _DATED.fullmatch(part):
        return False
    return part.count(" ") < 2 or "'" in part or _has_two_capitals(part.split()[0])


def _has_two_capitals(word: str) -> bool:
    return sum(map(str.isupper, word)) > 1
