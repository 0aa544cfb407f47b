"""Whether two works are one, by title, creators, year, venue and pages."""

from collections.abc import Iterator
from math import log

from rapidfuzz.distance import Indel

from biblift.matching.weights import Features, Weights
from biblift.model.rows import Row
from biblift.ontology import ARTICLE, DATA, INFORMAL, WHOLES
from biblift.resolving.works.places import (
    number_in,
    online_first,
    other_issue,
    page_range,
    same_journal,
    same_number,
    same_pages,
    same_venue,
    years_between,
)
from biblift.resolving.works.sketches import (
    PREPRINT,
    Profile,
    Sketch,
    pairs,
    plain_title,
    short_name,
    words_of,
)
from biblift.resolving.works.titles import one_is_presentation, told_apart
from biblift.resolving.works.vocabulary import vocabulary

_SAME_TITLE = "="
"""Starts the key of a block whose works have one title."""
_TITLE_END = 24
_SHORT_TITLE = 4
_UNLIKE_TITLES = 0.6
_TITLE_START = 4
_MANY_CREATORS = 5
_FORMS = {**dict.fromkeys(WHOLES, "whole"), DATA: "data", PREPRINT: "preprint"}


class Blocked(Row):
    """A work, under the key of a block in which it may meet its like."""

    sketch: Sketch
    title: str
    """As `plain_title` gives it."""


def blocks(sketch: Sketch) -> list[Blocked]:
    title = plain_title(sketch.title)
    return [Blocked(key, sketch, title) for key in block_keys(sketch, title)]


def block_keys(sketch: Sketch, title: str) -> set[str]:
    """Two records of one work share the title or an end of it, or a creator and the place.

    No key has the year, which a citation may lack or take from the first day online.
    """
    if not (letters := title.replace(" ", "")):
        return set()
    keys = {_SAME_TITLE + letters}
    if len(letters) >= _TITLE_END:
        keys |= {f"<{letters[:_TITLE_END]}", f">{letters[-_TITLE_END:]}"}
    if sketch.names:
        # The last in the alphabet is the same in whatever order a source lists them.
        names = list(map(short_name, sketch.names))
        small = vocabulary().small
        start = next((word for word in title.split(maxsplit=3) if word not in small), "")
        keys.update([f"@{name} {start[:_TITLE_START]}" for name in (names[0], max(names))])
    if sketch.volume and (pages := page_range(sketch.pages)):
        family = short_name(sketch.names[0]).partition(" ")[2] if sketch.names else sketch.year
        keys.add(f"#{number_in(sketch.volume)} {pages[0]} {family}")
    return keys


def has_doi(key: str) -> bool:
    return key.startswith("10.")


def candidates(
    block: list[Blocked], weights: Weights
) -> Iterator[tuple[Profile, Profile, Features]]:
    """The pairs of a block that are worth a score."""
    if all(has_doi(row.sketch.key) for row in block):
        return
    key = block[0].key
    # Works with one title are left to its block, which knows whether the title recurs.
    if not (titled := key.startswith(_SAME_TITLE)) and len({row.title for row in block}) == 1:
        return
    profiles = [Profile(row.sketch, row.title) for row in block]
    if len(block) > (2 if titled else weights.limits["block"]):
        profiles.sort(key=_neighbourhood)
    recurring = titled and len(block) > 2 and _recurs(profiles)
    for one, other in pairs(profiles, weights.limits["block"], weights.limits["neighbours"]):
        if (titled or _may_be_alike(one, other, key)) and not (
            has_doi(one.sketch.key) and has_doi(other.sketch.key)
        ):
            left, right = (one, other) if one.sketch.key < other.sketch.key else (other, one)
            yield left, right, features(left, right, recurring=recurring)


def _neighbourhood(profile: Profile) -> tuple[str, int, int, int, list[str], Sketch]:
    sketch = profile.sketch
    place = number_in(sketch.volume), page_range(sketch.pages).start
    return profile.title, sketch.year, *place, profile.names[:1], sketch


def _same_title(one: Profile, other: Profile) -> bool:
    return one.title.replace(" ", "") == other.title.replace(" ", "")


def _may_be_alike(one: Profile, other: Profile, block: str) -> bool:
    alike = _likeness(one.title, other.title) > 0 or _extends(one.title, other.title)
    if alike or (block.startswith("#") and one.shared_names(other)):
        return not _same_title(one, other)
    return False


def _likeness(title: str, other: str) -> float:
    """From 0, for titles no more alike than those of one field, to 1."""
    share = Indel.normalized_similarity(title, other, score_cutoff=_UNLIKE_TITLES)
    return max(share - _UNLIKE_TITLES, 0) / (1 - _UNLIKE_TITLES)


def _extends(title: str, other: str) -> bool:
    """Whether one is the other with a subtitle, a heading or a remark."""
    short, long = (title, other) if len(title) < len(other) else (other, title)
    return long.startswith(short) or long.endswith(short)


def _recurs(profiles: list[Profile]) -> bool:
    """Whether a venue has the title from the same hand in several years or volumes."""
    first: dict[tuple[str, ...], Sketch] = {}
    for profile in profiles:
        each = profile.sketch
        seen = first.setdefault((*each.venues[:1], *profile.names[:1]), each)
        if same_number(seen.volume, each.volume) is False or (
            years_between(seen, each) and not online_first(seen, each)
        ):
            return True
    return False


def features(one: Profile, other: Profile, *, recurring: bool = False) -> Features:
    """What speaks for and against. A field that either work lacks does neither."""
    a, b = one.sketch, other.sketch
    likeness = _likeness(one.title, other.title)
    found = {"any pair": 1.0, "alike titles": likeness}
    if _same_title(one, other):
        found["same title"] = found["alike titles"] = 1
    elif _extends(one.title, other.title):
        found["one title extends the other"] = 1 - likeness
    else:
        lacking = min(_lacking(one, other), _lacking(other, one))
        found["replaced title words"] = min(lacking, 2) / 2
        found["shared title words"] = _overlap(one.words, other.words) * (1 - likeness)
    if a.names and b.names:
        shared = one.shared_names(other)
        found["shared creators"] = shared / min(len(a.names), len(b.names))
        # Citations and old deposits name only the first.
        is_cut = min(len(a.names), len(b.names)) == 1 and one.names[0] == other.names[0]
        found["further creators"] = 0 if is_cut else 1 - shared / max(len(a.names), len(b.names))
        found["no shared creator"] = not shared
        found["many shared creators"] = log(min(shared or 1, _MANY_CREATORS), _MANY_CREATORS)
    if (a.address and a.address == b.address) or not set(a.isbns).isdisjoint(b.isbns):
        found["same address or ISBN"] = not (a.venues and b.venues)
    volume, issue = same_number(a.volume, b.volume), same_number(a.issue, b.issue)
    short = min(len(one.words), len(other.words)) < _SHORT_TITLE
    if a.year and b.year:
        years = ("same year", "a year apart", "years apart")[min(years_between(a, b), 2)]
        found["online first" if not recurring and online_first(a, b) else years] = 1
    # A column tends to fill the same pages of each issue.
    column = found["other issue of a column"] = (recurring or short) and False in (volume, issue)
    pages = None if column else same_pages(a, b)
    journals = a.kind == b.kind == ARTICLE
    noun, venue = ("journal", same_journal(a, b)) if journals else ("venue", same_venue(a, b))
    if volume and pages:  # Then another name is a translation, or garbled.
        venue = venue or None
    for name, same in ((noun, venue), ("volume", volume), ("pages", pages)):
        if same is not None:
            found[f"{'same' if same else 'other'} {name}"] = 1
    if pages:
        span = page_range(a.pages)
        found["same range of pages"] = len(span) > 2 and span == page_range(b.pages)
    else:
        # Within one venue, databases differ in whether they note the form.
        if not (a.venues and b.venues):
            found["one is an abstract or a talk"] = one_is_presentation(a.title, b.title)
        found["short title"] = short
        found["recurring title"] = recurring and not issue
        found["other issue"] = issue is False
    return found


def _lacking(one: Profile, other: Profile) -> int:
    """How many words of one title the other lacks, typing errors and hyphens aside."""
    letters = other.title.replace(" ", "")
    return sum(
        word not in letters and all(Indel.distance(word, each) > 2 for each in other.words)
        for word in one.words - other.words
    )


def _overlap(words: frozenset[str], others: frozenset[str]) -> float:
    return len(words & others) / (min(len(words), len(others)) or 1)


def obstacle(one: Sketch, other: Sketch) -> str | None:
    """Why two works are not one, whatever their score."""
    if one.kind != other.kind and INFORMAL not in (one.kind, other.kind):
        if _FORMS.get(one.kind) != _FORMS.get(other.kind):
            return "they are different kinds of work"
        # Sources often take a conference for a journal, so the kinds alone do not tell.
        if one.kind not in _FORMS and not _one_place(one, other):
            return "they appeared in different kinds of venue"
    if reason := _other_publication(one, other):
        return reason
    pages = same_pages(one, other)
    # An erratum or a meeting's abstract often has the article's title, and nothing to mark it.
    if pages is False and other_issue(one, other):
        return "they are on other pages of another issue"
    if one.title.lower() == other.title.lower():
        return None
    # A database may add to a title, but two works by one author do not fill the same pages.
    reworded = bool(pages) and Profile(one).shared_names(Profile(other)) > 0
    return told_apart(one.title, other.title, reworded=reworded)


def _other_publication(one: Sketch, other: Sketch) -> str | None:
    if same_number(one.edition, other.edition) is False:
        return "they are different editions"
    if one.number and other.number:
        # One source says "TR-7", another "7".
        short, long = sorted(("".join(words_of(x.number)) for x in (one, other)), key=len)
        if not long.endswith(short):
            return "they have different numbers"
    if one.kind in WHOLES and other.kind in WHOLES:
        if years_between(one, other) > 1:
            return "they are editions of different years"
        if same_number(one.volume, other.volume) is False:
            return "they are different volumes"
    return None


def _one_place(one: Sketch, other: Sketch) -> bool:
    if (pages := same_pages(one, other)) is not None:
        return pages
    if years_between(one, other):
        return False
    # A conference and a journal that are not known to be one are two.
    return bool(same_venue(one, other)) if one.venues and other.venues else True
