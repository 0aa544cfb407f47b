"""The works that references can lead to, and the blocks in which a reference meets them."""

import re
from collections.abc import Iterable

from msgspec import Raw, Struct, msgpack

from biblift.iris import work_term
from biblift.model.rows import Row, WorkKey
from biblift.model.works import Reference, Work, first_text
from biblift.ontology import ARTICLE, INFORMAL, WHOLES
from biblift.resolving.references.texts import (
    Place,
    first_number,
    phrases_of,
    places_of,
    plain,
)

WORD = re.compile(r"[^\W\d_]+")

_START, _END = 20, 32
"""In letters. Many titles of a field end alike."""
_MOST_NAMES = 6


class Target(Row):
    """What a reference may say of a work, in lower case and unaccented. The key is its title."""

    work: WorkKey
    term: str
    families: list[str]
    year: int
    containers: list[str]
    """The full name and the short one."""
    volume: str
    page: str
    kind: str
    """Of `_KINDS`, or empty."""


_KINDS = {ARTICLE: "article", INFORMAL: "preprint", **dict.fromkeys(WHOLES, "whole")}


class IndexEntry(Struct, array_like=True, gc=False):
    """The targets that share title and place, and so are compared with a reference as one."""

    title: str
    phrases: list[str]
    """The first and the last of the title."""
    families: list[str]
    """The first of each target."""
    year: int
    volume: str
    page: str
    kind: str
    targets: Raw
    """Decoded only if the reference has the title or the place."""

    def places(self) -> list[Place]:
        """A source may give the year in which a work came online, and its volume is the next's."""
        if self.page and self.year and (self.volume or self.kind == "article"):
            return [(self.volume, self.page, str(self.year + later)) for later in (0, 1)]
        return []


decode_targets = msgpack.Decoder(list[Target]).decode
_encode = msgpack.Encoder().encode


def target_of(work: Work, base: str) -> Target:
    get = work.facts.get
    title, year, pages = (
        first_text(work.facts, key)
        for key in ("dblp:title", "dblp:yearOfPublication", "dblp:pagination")
    )
    names = plain("\n".join([each.name.rpartition(" ")[2] for each in work.creators[:_MOST_NAMES]]))
    return Target(
        plain(title),
        work.key,
        work_term(base, work),
        [words[-1] for name in names.split("\n") if (words := WORD.findall(name))],
        int(year) if len(year) == 4 and year.isdecimal() else 0,
        [name for name in (get("lift:container"), get("lift:containerShort")) if name],
        first_number(get("lift:volume")),
        first_number(pages),
        _KINDS.get(work.venue.kind, ""),
    )


def lookalikes(targets: Iterable[Target]) -> Iterable[list[Target]]:
    """The groups that each make an entry."""
    groups: dict[object, list[Target]] = {}
    for each in targets:
        groups.setdefault((each.key, each.year, each.volume, each.page, each.kind), []).append(each)
    return groups.values()


def entry_of(group: list[Target]) -> IndexEntry:
    one = group[0]
    phrases = phrases_of(one.key)
    del phrases[1:-1]
    families = [name for each in group for name in each.families[:1]]
    return IndexEntry(
        one.key, phrases, families, one.year, one.volume, one.page, one.kind, Raw(_encode(group))
    )


def blocks_of_entry(entry: IndexEntry) -> set[str]:
    """The start and the end of the title, the end of a main title, and the place in a volume."""
    blocks = set(map(" ".join, entry.places()))
    for phrase in entry.phrases:
        blocks.update((phrase[:_START], phrase[-_END:]))
    return blocks


def blocks_of_reference(reference: Reference) -> list[str]:
    # A title in a field of its own may be that of the proceedings.
    title, text = reference.title, reference.text
    blocks: list[str] = []
    if text := f"{title}.{text}" if title and text else title or text or "":
        text = plain(text)
        for phrase in phrases_of(text):
            if len(phrase) > _START:
                blocks += phrase[:_START], phrase[-_END:]
            else:
                blocks.append(phrase)
    for place in places_of(reference, text):
        blocks.append(" ".join(place))
    return blocks
