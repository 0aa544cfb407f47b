"""Names of people and organisations."""

import re

from biblift.mapping.functions.characters import composed, excerpt
from biblift.mapping.functions.text import clean_text, slug
from biblift.mapping.registry import function
from biblift.mapping.runtime import note

# Nearly every name: words with one capital each, and initials before the last.
_PLAIN = re.compile(
    r"(?!None )(?>(?:[A-Z][a-zß-öø-ÿ]*+|van|von|de|der)(?:\.[ -]?|[ '-]))++"
    r"(?:Mc)?[A-Z][a-zß-öø-ÿ]++"
).fullmatch
_NOBODY = (
    r"\W*+(?>(?:n/a|n\.a\b|et\.? ?al|and others|others|unknown|anonymous|anon|null|undefined"
    r"|none|not available|no authors?|authors?|(?<=[:(])(?:un[a-z]{2}|tba))(?!\w)\W*+)*+"
)
_PLAIN_NOBODY = {
    "Et Al",
    "Et. Al",
    "Et.Al",
    "Not Available",
    "No Author",
    "Unknown Author",
    "And Others",
}
_PLAIN_NOBODY |= {"Unknown Unknown", "Anonymous Anonymous", "Anonymous Author"}
_SUFFIX = r"(?i)(?:jr|sr|ii|iii|iv)\.?"
_ACCENTS = dict(
    zip(
        "`'^~=.\"uvHc",
        "\u0300\u0301\u0302\u0303\u0304\u0307\u0308\u0306\u030c\u030b\u0327",
        strict=True,
    )
)
_TEX_ACCENT = r"""\\([`'^~=."]|[uvHc](?=[{ ])) ?\{?\\?([A-Za-z])\}?"""
_ORGANISATION = frozenset(
    re.findall(
        r"\S+",
        "academy agency alliance association authors board center centre collaboration "
        "collaborative collaborators commission committee community company consortium "
        "contributors corporation council department developers foundation gmbh group inc inc. "
        "initiative institut institute investigators laboratory library llc ltd ltd. ministry "
        "museum network observatory office organisation organization program programme project "
        "society study survey team universidad universidade university universität université",
    )
)


@function
def person_name(
    given: str | None, family: str | None = None, suffix: str | None = None
) -> str | None:
    """A clean name, given name first, from its parts or from one text.

    A placeholder, or no name at all, gives nothing and is noted.

    >>> person_name("Ada", "EXAMPLE", "Jr"), person_name("Pal, Aditya"), person_name("et al.")
    ('Ada Example Jr.', 'Aditya Pal', None)
    """
    name = f"{given} {family}" if given and family else given or family or ""
    if not _PLAIN(name) or name in _PLAIN_NOBODY:
        name = _tidy(given, family)
        if _is_nobody(name):
            note("left out a creator without a name", excerpt(name))
            return None
    if suffix and not _is_nobody(suffix := clean_text(suffix).strip(", ")):
        suffix = f"{suffix.title()}." if suffix.lower() in ("jr", "sr") else suffix
        return name if name.endswith(f" {suffix}") else f"{name} {suffix}"
    return name


@function
def family_name(name: str, family: str) -> str | None:
    """The family name as the clean name spells it, or nothing if it is just the last word.

    >>> family_name("Ada García Example", "GARCÍA EXAMPLE"), family_name("Ada Example", "Example")
    ('García Example', None)
    >>> family_name("Ada Example Jr.", "Example")
    'Example'
    """
    if " " not in family and name.endswith(family):
        return None
    words = name.split()
    end = len(words) - bool(re.fullmatch(_SUFFIX, words[-1]))
    parts = clean_text(family).replace(",", " ").split()
    start = end - sum(not re.fullmatch(_SUFFIX, part) for part in parts)
    if not 0 < start < end or start == len(words) - 1 or slug(words[start]) != slug(parts[0]):
        return None
    return " ".join(words[start:end])


@function
def group_name(text: str) -> str | None:
    """An organisation's clean name. A placeholder gives nothing.

    >>> group_name("on behalf of the Example Consortium"), group_name("&NA;")
    ('the Example Consortium', None)
    """
    name = re.sub(r"^(?:(?:[Oo]n )?behalf of|for(?= the )|and(?= the )) ", "", clean_text(text))
    return None if _is_nobody(name) else name


@function
def is_organisation(name: str) -> bool:
    """Whether a name has a word that marks an organisation, for sources that do not say.

    >>> is_organisation("The Example Collaboration"), is_organisation("Ada B. Center")
    (True, False)
    """
    if _ORGANISATION.isdisjoint(name.lower().split()):
        return False
    return " " in name and not re.fullmatch(r"(?:\w+ )?(?:\w\. )+\w+", name)


def _tidy(given: str | None, family: str | None) -> str:
    parts = [part for part in map(clean_text, (given or "", family or "")) if part]
    if len(parts) == 2 and not all(map(_is_nobody, parts)):
        parts = [part.strip(", ") for part in parts if not _is_filler(part)]
    # A missing given name that some program has printed.
    name = " ".join(parts).removeprefix("None ").lstrip(", ")
    if is_organisation(name):
        return name
    if "\\" in name:
        name = re.sub(_TEX_ACCENT, lambda match: match[2] + _ACCENTS[match[1]], name)
        name = composed(re.sub("[{}]", "", name))
    if "," in name:
        name = _given_first(name, whole=len(parts) == 1)
    # Marks for footnotes, and the account numbers that some repositories add.
    name = re.sub(r" \([0-9]+\)$", "", name).replace("’", "'").strip("*†‡,; ")
    if " " in name and not name.istitle() and not _is_nobody(name):
        name = _without_shouting(name)
    return name


def _is_nobody(name: str) -> bool:
    """Na is a name, and NA is not."""
    return re.fullmatch(_NOBODY, name.replace("NA", "N/A").lower()) is not None


def _is_filler(part: str) -> bool:
    """Whether half of a name only fills a form's field; NA can be initials, and Anon a name."""
    return part.lower() in ("&na;", "n/a", "et al.", "et al", "null", "-", ".", "_", "?", ",")


def _given_first(name: str, *, whole: bool) -> str:
    parts = [part.strip() for part in name.split(",") if part.strip()]
    suffixes = [part for part in parts[1:] if re.fullmatch(_SUFFIX, part)]
    parts = parts[:1] + [part for part in parts[1:] if not re.fullmatch(_SUFFIX, part)]
    # "Ada B. Example, Bo Sample" is two people in one field, not a family name and a given name.
    if (
        whole
        and len(parts) == 2
        and parts[0].count(" ") < 4
        and not re.search(r"\b\w\. ", parts[0])
    ):
        return " ".join([parts[1], parts[0], *suffixes])
    return " ".join([", ".join(parts), *suffixes])


def _without_shouting(name: str) -> str:
    """Words in capitals get one capital, unless they can be initials, as in "JAE Example"."""
    shortest = 2 if name.isupper() else 4

    def calm(match: re.Match[str]) -> str:
        word = match[0]
        initials = len(word) == 2 and match.start() == 0 and word[1] not in "AEIOU"
        if len(word) < shortest or initials or not word.isupper() or re.fullmatch(_SUFFIX, word):
            return word
        return word.capitalize() if re.search("[AEIOUY]|[^A-Z]", word) or word == "NG" else word

    return re.sub(r"[^\W\d_]{2,}", calm, name)
