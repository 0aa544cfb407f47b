"""Names of people and organisations."""

import re

from biblift.mapping.functions.characters import excerpt
from biblift.mapping.functions.tex import without_tex
from biblift.mapping.functions.text import clean_text, slug
from biblift.mapping.registry import function
from biblift.mapping.runtime import note

NAME_SEPARATOR = "; "
"""Stands between the names of a field that has several. They part after the merge."""

# Nearly every name: words with one capital each, and initials before the last.
_PLAIN = re.compile(
    r"(?!None |Dr\b|Prof\b)(?>(?![JS]r\b)(?:[A-Z][a-zß-öø-ÿ]*+|van|von|de|der)(?:\.[ -]?|[ '-]))++"
    r"(?![JS]r$)(?:Mc)?[A-Z][a-zß-öø-ÿ]++"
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
_SUFFIX_OF_GIVEN = r"(?<=[\w.])(?:,? (?:[JS]r|J[Rr]\.|II|III)|, (?i:jr|sr|iv))\.?$"
_TITLES = r"^(?:(?:Prof|Dr)(?:\. ?| ))+(?=\S+ \S)"
_DEGREES = r"(?:, ?(?:Ph\.? ?D|M\.?D|M\.?Sc|MPH|MBA|RN)\.?){1,5}$"
# dblp's number for a namesake, an account's number, and the years of a life.
_NUMBERS = r" ?\b0[0-9]{3}\b| \([0-9]+\)$|,? \(?1[0-9]{3}-(?:[12][0-9]{3})?\)?(?= |,|$)"
_ELIDED = r"(?<!\S)(?!de')([a-z]{1,5}'|[DLO]'|[AaEe][a-z]-) (?=\w)"
# Too short to be told from initials, were it not in the field for the family name.
_SHORT_FAMILY = r"[B-DF-HJ-NP-TV-Z]{1,2}[AEIOU]|[B-DF-HJ-NP-TV-Z][AEIOU][A-Z]|NG"
# "Tarnow IK" and "Tarnow I.K.", as PubMed has them. In "Wei XU" the capitals mark the family name.
_INITIALS_LAST = (
    r"((?:(?i:van|von|de|der|den|del|da|di|le|la) )*[^\s.,]+) "
    r"(?!(?:[XWHLYSFDGM]U|[LQYJNX]I|[HYKGL]E|[HLKD]O|MA|NG|OH|VU|II|IV)$)"
    r"(?:[A-Z]{1,2}|[B-DF-HJ-NP-TV-XZ]{3}|(?:[A-Z]\.[ -]?){1,3})"
)
_CJK = r"\u3005\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003134f"
_KANA = r"\u3041-\u30ff"
_FAMILY_FIRST = f"[{_CJK}][{_CJK}{_KANA}]* [{_CJK}{_KANA}]+"
_TURKISH_LOWER = str.maketrans("Iİ", "ıi")
_AFFILIATION = r" ?\([^()]*\)$"
_LINKING_WORDS = frozenset({"and", "&", "of", "for", "the", "on", "und", "für", "et", "pour"})
_ORGANISATION = frozenset(
    re.findall(
        r"\S+",
        "academy agency alliance association authors board center centre collaboration "
        "collaborative collaborators commission committee community company consortium "
        "contributors corporation council department developers foundation gmbh group inc inc. "
        "initiative institut institute investigators laboratory library llc ltd ltd. ministry "
        "museum network observatory office organisation organization program programme project "
        "bureau college directorate federation hospital laboratories partnership "
        "aquarium archive archives collections conservatory division faculty gardens herbarium "
        "institutes institution instituto istituto libraries ministerio museo museums school "
        "services universiteit universitat universitet università zoo "
        "akademie bibliothek bundesamt gesellschaft hochschule ministerium stiftung zentrum "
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
    >>> person_name("Ada B., Jr.", "d' Example"), person_name("Example, Ada and Sample 0001, Bo")
    ("Ada B. d'Example Jr.", 'Ada Example; Bo Sample')
    >>> person_name("Dr. Example, Ada"), person_name("Example, Dr. Ada")
    ('Ada Example', 'Ada Example')
    >>> person_name("岚溪", "林"), person_name("林, 岚溪")
    ('林 岚溪', '林 岚溪')
    """
    name = f"{given} {family}" if given and family else given or family or ""
    if not _PLAIN(name) or name in _PLAIN_NOBODY:
        if given and family and is_family_first(f"{family} {given}"):
            given, family = family, given
        if given and family and (late := re.search(_SUFFIX_OF_GIVEN, given)):
            given, suffix = given[: late.start()], suffix or late[0]
        name = _tidy(given, family)
        if _is_nobody(name):
            note("left out a creator without a name", excerpt(name))
            return None
    if suffix and not _is_nobody(suffix := clean_text(suffix).strip(", ")):
        suffix = f"{suffix[:2].title()}." if suffix.lower().rstrip(".") in ("jr", "sr") else suffix
        return name if name.endswith(f" {suffix}") else f"{name} {suffix}"
    return name


@function
def family_name(name: str, family: str | None) -> str | None:
    """The family name as the clean name spells it, or nothing if it is just the last word.

    Without `family`, it is found only before initials.

    >>> family_name("Ada García Example", "GARCÍA EXAMPLE"), family_name("Ada Example", "Example")
    ('García Example', None)
    >>> family_name("Ada Example Jr.", "Example")
    'Example'
    >>> family_name("Example AB", None), family_name("林 岚溪", "林"), family_name("Wei XU", None)
    ('Example', '林', None)
    """
    if not family:
        found = name[-1:] < "a" and re.fullmatch(_INITIALS_LAST, name)
        return found[1] if found and found[1][1:] != found[1][1:].upper() else None
    if " " not in family and name.endswith(family):
        return None
    if name.startswith(f"{family} ") and is_family_first(name):
        return family
    words = name.split()
    end = len(words) - bool(words and re.fullmatch(_SUFFIX, words[-1]))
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
    if _ORGANISATION.isdisjoint(name.lower().replace(",", " ").split()):
        return False
    return " " in name and not re.fullmatch(r"(?:\w+ )?(?:\w\. )+\w+", name)


@function
def is_personal_name(text: str) -> bool:
    """Whether a field for an organisation's name holds the names of people after all.

    >>> [is_personal_name(each) for each in ("Ada Example", "Example, A.", "MOSS USA", "Mossbank")]
    [True, True, False, False]
    >>> is_personal_name("Food, Moss and Water Canada")
    False
    """
    return _is_personal(text) or (";" in text and len(_several(clean_text(text))) > 1)


def is_family_first(name: str) -> bool:
    """Whether a name has two parts in Chinese, Japanese or Korean script.

    One that starts in katakana is a foreigner's, and keeps its order.

    >>> is_family_first("山田 さくら"), is_family_first("ジョン スミス")
    (True, False)
    """
    return name[-1:] > "\u3000" and re.fullmatch(_FAMILY_FIRST, name) is not None


def _is_personal(name: str) -> bool:
    words = re.sub(_NUMBERS, "", name[:200]).replace(",", " ").split()
    return (
        1 < len(words) < 6
        and name.count(",") < 2 + bool(re.search(r"\b[JS]r\b|\bII", name))
        and not name.isupper()
        and not re.search(r"[0-9:/@(]|[A-Z]{4}", " ".join(words))
        and _LINKING_WORDS.isdisjoint(words)
        and not is_organisation(name)
    )


def _several(text: str) -> list[str]:
    """The names in a list of people; any other text is one name."""
    names = [re.sub(_AFFILIATION, "", each) for each in re.split("; ?|,? (?:and|&) ", text) if each]
    if names and names[-1] in ("others", "et al."):
        names.pop()
    # "Ada B. Example, Bo Sample" is two people, and "García Example, Ada Bo" is one.
    if names and ";" not in text:
        parts = names[0].split(", ")
        if all(" " in part for part in parts) and (
            len(parts) + len(names) > 3 or re.search(r"\b\w\. \w\w", parts[0])
        ):
            names[:1] = parts
        if len({"," in name for name in names}) > 1:
            return [text]
    return names if len(names) > 1 and all(map(_is_personal, names)) else [text]


def _tidy(given: str | None, family: str | None) -> str:
    parts = [part for part in map(clean_text, (given or "", family or "")) if part]
    if len(parts) == 2 and not all(map(_is_nobody, parts)):
        parts = [part.strip(", ") for part in parts if not _is_filler(part)]
    # A missing given name that some program has printed.
    name = " ".join(parts).removeprefix("None ").lstrip(", ")
    is_list = ";" in name or "," in name or " and " in name or " & " in name
    names = _several(name) if is_list and len(name) < 100_000 else [name]
    if len(names) > 1:
        return NAME_SEPARATOR.join(_one_name(each, None) for each in names)
    if is_organisation(name):
        return name
    return _one_name(name, parts[1] if len(parts) == 2 else None).replace(NAME_SEPARATOR, ", ")


def _one_name(name: str, family: str | None) -> str:
    """`family` is the end of the name, if the record tells it apart."""
    if "\\" in name or "{" in name:
        name = re.sub("[{}]", "", without_tex(name))
    if family and family.isupper() and not name.isupper() and re.fullmatch(_SHORT_FAMILY, family):
        name = name.removesuffix(family) + family.capitalize()
    # Marks for footnotes go too.
    name = re.sub(_NUMBERS, "", name).replace("’", "'").strip("*†‡,; ") or name
    if name.startswith(("Dr", "Prof")):
        name = re.sub(_TITLES, "", name)
    if "," in name:
        bare = re.sub(_DEGREES, "", name)
        name = _given_first(bare if " " in bare else name, whole=family is None)
    if "' " in name or "- " in name:
        name = re.sub(_ELIDED, r"\1", name)
    if name.startswith(("Dr", "Prof")):
        name = re.sub(_TITLES, "", name)
    if " " in name and not name.istitle() and not _is_nobody(name):
        name = _without_shouting(name)
    return f"{name}." if name.endswith((" Jr", " Sr")) else name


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
    if len(parts) == 2 and (late := re.search(_SUFFIX_OF_GIVEN, parts[1])):
        parts[1], suffixes = parts[1][: late.start()], [late[0].strip()]
    if (
        whole
        and len(parts) == 2
        and parts[0].count(" ") < 4
        and not re.search(r"\b\w\. ", parts[0])
        and _LINKING_WORDS.isdisjoint(parts[1].split())
    ):
        ordered = parts if is_family_first(" ".join(parts)) else parts[::-1]
        return " ".join([*ordered, *suffixes])
    return " ".join([", ".join(parts), *suffixes])


def _without_shouting(name: str) -> str:
    """Words in capitals get one capital, unless they can be initials, as in "JAE Example"."""
    shortest = 2 if name.isupper() else 4
    is_turkish = re.search("[İıĞğ]", name)

    def calm(match: re.Match[str]) -> str:
        word = match[0]
        initials = len(word) == 2 and match.start() == 0 and word[1] not in "AEIOU"
        if len(word) < shortest or initials or not word.isupper() or re.fullmatch(_SUFFIX, word):
            return word
        if is_turkish:
            return word[0] + word[1:].translate(_TURKISH_LOWER).lower()
        # Turkish or Romanian: nothing tells whether its I has a dot in lower case.
        if "Ş" in word and "I" in word[1:]:
            return word
        if word.startswith("MC") and len(word) > 4:
            return f"Mc{word[2:].capitalize()}"
        return word.capitalize() if re.search("[AEIOUY]|[^A-Z]", word) or word == "NG" else word

    return re.sub(r"[^\W\d_]{2,}", calm, name)
