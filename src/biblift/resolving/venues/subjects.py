"""What the titles of venues say they are about, and whether two say the same."""

import re
from functools import lru_cache
from typing import NamedTuple

from biblift.iris import slug
from biblift.merging.venues import wording

# Conferences on any subject have these.
_COMMON = {"compu", "syste", "infor", "techn", "engin", "scien", "appli", "advan", "resea", "manag"}
_COMMON |= {"commu", "intel", "analy", "inter", "new", "trend", "innov", "emerg", "joint", "world"}
_COMMON |= {"europ", "natio", "asia", "asian", "pacif", "desig", "proce", "its", "from", "forum"}
_STEM = 5
_SIGN = re.compile(r"[&+]")


class Subject(NamedTuple):
    key: str
    """That of a conference with this title and no acronym."""
    words: tuple[str, ...]
    """Without "conference" and its like."""
    sponsors: frozenset[str]
    is_workshop: bool
    explains: bool
    """Whether the title spells the acronym out, and is not the theme of one year."""
    signs: str
    """Those of the acronym, which its key lacks."""

    @property
    def stems(self) -> list[str]:
        return list(dict.fromkeys(word[:_STEM] for word in self.words))


@lru_cache(4096)
def subject_of(title: str, acronym: str | None) -> Subject:
    plain = (title.rpartition(" (")[0] if acronym and title.endswith(")") else "") or title
    words = wording.subject(plain)
    topic = tuple(wording.topic_of(words))
    own = slug(acronym or "")
    explains = (
        bool(topic)
        and not own.startswith("sig")
        and f"-{own}-" not in f"-{slug(plain)}-"
        and (len(topic) < len(words) or wording.has_initials(own, plain))
    )
    return Subject(
        wording.key_of_subject(words),
        topic,
        frozenset(wording.sponsors(plain)),
        "workshop" in words,
        explains,
        "".join(_SIGN.findall(acronym or "")),
    )


def are_related(one: Subject, other: Subject) -> bool:
    """Whether two conferences of one acronym may be one.

    >>> wall = subject_of("Conference on Wall Systems", "WS")
    >>> are_related(wall, subject_of("Symposium on Walls and Sheds", "WS"))
    True
    >>> are_related(wall, subject_of("Conference on Wireless Systems", "WS"))
    False
    """
    if are_alike(one.words, other.words):
        return True
    if one.signs != other.signs:
        return False
    shorter, longer = sorted((one.stems, other.stems), key=len)
    return longer[: len(shorter)] == shorter or any(
        _is_short_for(stem, each) for stem in shorter if stem not in _COMMON for each in longer
    )


def are_alike(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Whether two titles have most words in common, in full or shortened."""
    shared = sum(any(_is_short_for(a[:_STEM], b[:_STEM], 1) for b in other) for a in one)
    return shared * 2 > max(len(one), len(other))


def share_a_word(one: Subject, other: Subject) -> bool:
    """Whether two titles have anything in common, be it shortened or as initials."""
    return any(
        _is_short_for(ours, theirs, 3) for ours in one.stems for theirs in other.stems
    ) or any(
        len(short.words) == 1 and wording.has_initials(short.words[0], " ".join(full.words))
        for short, full in ((one, other), (other, one))
    )


def _is_short_for(one: str, other: str, least: int = 4) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return one == other or (len(shorter) >= least and longer.startswith(shorter))
