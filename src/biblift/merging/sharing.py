"""Records that have one DOI or id and yet are not one work, as chapters with their book's DOI."""

import re
from typing import NamedTuple

from rapidfuzz.fuzz import partial_ratio, token_set_ratio

from biblift.iris import doi_term, slug
from biblift.merging.policy import Policy
from biblift.merging.versions import newest
from biblift.model.works import Version, first_text
from biblift.ontology import PARTS, WHOLES
from biblift.rdf.terms import text_of
from biblift.spelling import fold, spelt_out

_ALIKE = 85
"""Per cent of the shorter title that the longer must have, as letters or as words."""
_LONGEST_TITLE = 200
_MOST_COMPARED = 50
"""Works, and outlines of each, that a record is compared with, beside those of its own title."""


class _Outline(NamedTuple):
    """What tells works apart. Each is empty if the record does not say."""

    title: str
    names: frozenset[str]
    pages: tuple[str, ...]
    kind: str


def told_apart(versions: list[Version]) -> list[Version]:
    """Records with one made-up id get their suffixes, if one file has it with two of those."""
    suffixes = [each.facts.pop("lift:idSuffix", None) for each in versions]
    suffixed = [(x, suffix) for x, suffix in zip(versions, suffixes, strict=True) if suffix]
    seen = {(version.origins[0].file, suffix) for version, suffix in suffixed}
    if len(seen) > len({file for file, _ in seen}):
        for version, suffix in suffixed:
            version.id = f"{version.id}/{suffix}"
            version.key = version.record
    return versions


def works_among(versions: list[Version], policy: Policy) -> list[list[Version]]:
    """The newest versions of the records of one key, by work. At most one work keeps the key."""
    if len(versions) == 1 or "lift:doi" not in versions[0].facts:
        return [newest(versions)]
    works, skipped = [], []
    for group in map(newest, _grouped(versions, policy)):
        skipped += [each for each in group if each.skipped]
        if kept := [each for each in group if not each.skipped]:
            works.append(policy.ordered(sorted(kept, key=lambda each: each.id)))
    if not works:
        return [skipped]
    claims = [(min(_claim(each, policy) for each in work), -len(work)) for work in works]
    owner = claims.index(min(claims)) if claims.count(min(claims)) == 1 else None
    for work in (work for place, work in enumerate(works) if place != owner):
        _take_doi_from(work)
    for version in skipped:
        version.key = version.record
        del version.facts["lift:doi"]
    return [*works, *([each] for each in skipped)]


def _grouped(versions: list[Version], policy: Policy) -> list[list[Version]]:
    # A source that dates its versions vouches that they are of one thing.
    dated = newest([each for each in versions if each.stamp])
    outlined = [(_outline(each), each) for each in (*dated, *(x for x in versions if not x.stamp))]
    outlined.sort(key=lambda each: _turn(each[0], each[1], policy))
    groups: list[dict[_Outline, list[Version]]] = []
    by_title: dict[str, list[dict[_Outline, list[Version]]]] = {}
    for outline, version in outlined:
        titled = by_title.setdefault(outline.title, [])
        for group in (*titled[-_MOST_COMPARED:], *groups[:_MOST_COMPARED]):
            members = zip(group, range(_MOST_COMPARED), strict=False)
            if not any(_are_two(outline, other) for other, _ in members):
                break
        else:
            groups.append(group := {})
        if outline not in group:
            titled.append(group)
        group.setdefault(outline, []).append(version)
    return [[each for alike in group.values() for each in alike] for group in groups]


def _turn(outline: _Outline, version: Version, policy: Policy) -> tuple[object, ...]:
    """Whatever the order of the input; the records that say most found the groups."""
    title, names, pages, kind = outline
    return -sum(map(bool, outline)), policy.rank(version.source), title, sorted(names), pages, kind


def _outline(version: Version) -> _Outline:
    title, pages = (first_text(version.facts, key) for key in ("dblp:title", "dblp:pagination"))
    names = " ".join(each.name for each in version.creators if not each.group)
    # Names in other scripts are left out, since another record may have them in Latin letters.
    words = re.findall(r"\b[a-z]{2,}\b", fold(f"{names} {spelt_out(names)}"))
    kind = version.facts.get("rdf:type", [""])[0]
    # An article has the pages from 1 until it gets its issue.
    is_paged = re.fullmatch(r"[0-9]+(-[0-9]+)?", pages) and (kind in PARTS or pages[:2] != "1-")
    return _Outline(
        " ".join(re.findall(r"\w+", fold(title[:_LONGEST_TITLE]))),
        frozenset(words),
        tuple(pages.split("-")) if is_paged else (),
        kind,
    )


def _are_two(one: _Outline, other: _Outline) -> bool:
    """It takes two signs, as sources translate titles, garble names and miscount pages."""
    if not (one.title and other.title) or (len(one.pages) > 1 and one.pages == other.pages):
        return False
    other_title = all(x(one.title, other.title) < _ALIKE for x in (partial_ratio, token_set_ratio))
    other_names = bool(one.names and other.names) and one.names.isdisjoint(other.names)
    other_pages = bool(one.pages and other.pages) and one.pages[0] != other.pages[0]
    kinds = one.kind, other.kind
    part_and_whole = any(x in WHOLES for x in kinds) and any(x in PARTS for x in kinds)
    # A chapter's title can be within its book's, and a book's pages are a count.
    if part_and_whole:
        return other_title or (other_names and one.title != other.title)
    return other_title + other_names + other_pages > 1


def _claim(version: Version, policy: Policy) -> tuple[bool, bool, tuple[int, str]]:
    """Smaller is stronger: the DOI's own record at its registry, a book, the preferred source."""
    registered = version.id == version.key and bool(version.stamp)
    is_whole = version.facts.get("rdf:type", [""])[0] in WHOLES
    return not registered, not is_whole, policy.rank(version.source)


def _take_doi_from(work: list[Version]) -> None:
    """The work is named after its first record, and the DOI stays as its link."""
    first = work[0]
    doi = first.key
    names = [each.name for each in first.creators[:1]]
    title, pages = (first_text(first.facts, key) for key in ("dblp:title", "dblp:pagination"))
    own = slug(" ".join([title, *names, pages]))
    for version in work:
        if version.id == doi:
            version.id = f"{doi}/{own}"
        version.key = first.record
        del version.facts["lift:doi"]
        version.facts.setdefault("lift:landingPage", text_of(doi_term(doi)))
    first.notes += (("different works have one DOI, so this one is exported without it", doi),)
