"""Short names of journals, word by word, in the manner of ISO 4 as dblp applies it."""

import re

from biblift.merging.venues.publishers import JOINT_JOURNALS, LOWER_CASE, SECOND_TITLES
from biblift.merging.venues.tables import Tables, comparable_title
from biblift.spelling import any_of

_SMALL = {"a", "an", "and", "at", "by", "for", "from", "in", "its", "of", "on", "the", "their"}
_SMALL |= {"to", "with"}
_NOT_ENGLISH = {"da", "de", "del", "der", "des", "di", "do", "du", "em", "en", "et", "für", "fur"}
_NOT_ENGLISH |= {"la", "und", "y"}
# What follows the title proper: an acronym in brackets, a description, or the title once more.
_AFTERTHOUGHT = re.compile(
    rf" \([^()]*\)$|(?: ?:| -| –|,) (?:[Aa]n?|[Tt]he|[Oo]fficial|{any_of(SECOND_TITLES)}) .*"
    r"| The International .*|(?<=\w{4}) ?[:-] ?Theory and Applications$"
)
_TOKEN = re.compile(r"[A-Z]{2,}(?:[/-][A-Z]{2,})+|\b[eEiI]-\w+|\w+(?:['’]\w+)?[.+]*")
_SOCIETIES = re.compile(rf"{any_of(JOINT_JOURNALS)}/[A-Z]+")
_NEVER_SHORTENED = 5


class Journals:
    """The rules, with the tables of words and of exceptions."""

    def __init__(self, tables: Tables) -> None:
        self._exceptions = tables.journals
        self._words = tables.words

    def short_name(self, title: str, short: str | None) -> str:
        """The table's name, else ours if every word is known, else the source's, else ours."""
        proper = title_proper(title)
        listed = self._exceptions.get(comparable_title(title)) or self._exceptions.get(
            comparable_title(proper)
        )
        if listed:
            return listed
        words = _significant_words(proper)
        known = [self._abbreviation(word) for word in words]
        if len(words) > 2 and _SOCIETIES.fullmatch(words[0]):
            known[0] = words[0].replace("/", " ")
        shortened = [new or word for new, word in zip(known, words, strict=True)]
        if None in known and short and _is_abbreviation(short, title):
            return short
        if not _NOT_ENGLISH.isdisjoint(proper.lower().split()):
            return title
        if len(words) < 2 or known.count(None) * 2 > len(words):
            return title
        if shortened == words and None in known:
            return title
        # "Frontiers in Robotics" loses its small word, but "Soil & Water" has nothing to gain.
        if shortened == words and not any(word.lower() in self._words for word in words):
            return title
        return " ".join(shortened)

    def _abbreviation(self, word: str) -> str | None:
        """The word as it stands in a short name; None if the table does not know it."""
        lower = word.lower()
        if word.endswith("."):
            return word
        if lower in self._words:
            return self._words[lower]
        for length in range(len(lower), 2, -1):
            if found := self._words.get(f"{lower[:length]}-"):
                return found
        plain = len(word) <= _NEVER_SHORTENED or not (word.istitle() or word.islower())
        return word if plain else None


def _is_abbreviation(short: str, title: str) -> bool:
    """Sources also give the title itself, a bare acronym, or a catalogue's lower-case form."""
    return "." in short and len(short) < len(title) and not any(map(str.islower, short.split()))


def title_proper(title: str) -> str:
    """A journal's title without a translation, an acronym or a description."""
    first, _, second = title.partition("/")
    if len(set(first.lower().split()).intersection(second.lower().split())) > 1:
        title = first
    return _AFTERTHOUGHT.sub("", title)


def _significant_words(title: str) -> list[str]:
    """Each with a capital, without articles, prepositions and conjunctions."""
    tokens = _TOKEN.findall(title)
    shouted = title.isupper()
    return [
        token.capitalize()
        if (token.islower() and token not in LOWER_CASE) or (shouted and len(token) > 4)
        else token
        for place, token in enumerate(tokens)
        # A capital A after the first word names a part.
        if token.lower() not in _SMALL or (token == "A" and place > 0)
    ]
