"""What matching knows of a signature: its name, its identity if stated, and its paper in tokens.

A token is the hash of a co-author, word or work, with its rarity in the lowest four bits. So rows
stay small, and what two papers share is weighed without a look-up.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from zlib import crc32

from msgspec import Struct, msgpack

from biblift.model.people import Creator, Mark
from biblift.model.rows import Row, Value, WorkKey
from biblift.model.works import Work
from biblift.rdf.terms import text_of
from biblift.resolving.people.frequencies import RAREST, rarities
from biblift.resolving.people.names import parse
from biblift.spelling import fold

RARITY = 15
"""Masks a token's rarity."""
STOP_WORD = 4
"""The rarity up to which a word counts for nothing."""
TELLING_NAME = 7
"""From this rarity on, the papers of a co-author's name are taken for one person's."""

_WORD = re.compile(r"[^\W\d_]{3,}")
_STEM = 7
_MOST_TOKENS = 40
_COMMONEST_NAME = 9
_LONGEST_LINE = 120


class Paper(Struct, array_like=True, gc=False):
    year: int
    """0 if it is unknown."""
    venue: int
    authors: list[int]
    initialled: list[int]
    """The authors again, by initial and family name."""
    words: list[int]
    cited: list[int]
    line: str
    """For a reviewer."""


class Signer(Row, omit_defaults=True):
    """A signature, under its block."""

    work: WorkKey
    ordinal: int
    name: str
    paper: bytes
    """A `Paper`, decoded only if the signature has another to be compared with."""
    affiliations: tuple[str, ...] = ()
    identity: "Identity | None" = None
    remembered: str | None = None
    """The term of the inferred person who had it in the last run."""


class Identity(Value, frozen=True):
    """What identifiers and corrections say of a signature."""

    anchor: str
    """The signatures of one anchor are one person."""
    lasting: bool
    """Whether the anchor is a term that the person keeps."""
    orcids: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    recalled: bool = False
    """Whether only the identities file ties the signature to the anchor."""

    def states(self, term: str) -> bool:
        """Whether the signature has this term without matching."""
        return self.lasting and self.anchor == term and not self.recalled


decode_paper = msgpack.Decoder(Paper).decode
_encode = msgpack.Encoder().encode

NO_PAPER = _encode(Paper(0, 0, [], [], [], [], ""))
"""For a signature that is to give no evidence."""


def paper_of(work: Work) -> bytes:
    facts, stream = work.facts, work.venue.stream
    title = text_of(facts["dblp:title"][0]) if "dblp:title" in facts else ""
    year = facts.get("dblp:yearOfPublication", [""])[0][1:5]
    # A repository takes papers of all fields, so it tells nothing.
    venue = stream.keys[0] if stream and stream.keys and stream.kind != "Repository" else ""
    place = (stream and (stream.name or stream.title)) or ""
    appeared = f"{place[:40]} {year}".strip()
    authors = [author_tokens(each.name) for each in work.creators]
    return _encode(
        Paper(
            int(year) if year.isdecimal() else 0,
            token(venue) if venue else 0,
            _some([each[0] for each in authors]),
            _some([each[1] for each in authors]),
            word_tokens(title, "title"),
            _some([crc32(each.encode()) for each in facts.get("lift:cites", ())]),
            f"{title[:_LONGEST_LINE]} ({appeared}), by {_byline(work.creators)}",
        )
    )


def _byline(creators: list[Creator]) -> str:
    return ", ".join([each.name for each in creators[:6]])[:_LONGEST_LINE] + " …" * (
        len(creators) > 6
    )


def _some(tokens: list[int]) -> list[int]:
    """Long lists keep their smallest tokens, so that two similar lists keep the same ones."""
    return tokens if len(tokens) <= _MOST_TOKENS else sorted(tokens)[:_MOST_TOKENS]


def token(text: str, rarity: int = 1) -> int:
    return crc32(text.encode()) & ~RARITY | rarity


@lru_cache(maxsize=1 << 15)
def author_tokens(text: str) -> tuple[int, int]:
    """By first and family name, and by initial and family name."""
    name = parse(text)
    full = min(max(name.rarity - _COMMONEST_NAME, 1), RAREST)
    short = max(rarities("family").get(name.words[-1], RAREST) - 5, 1)
    return token(name.first + name.words[-1], full), token(name.block, short)


def stems(text: str) -> list[str]:
    """
    >>> stems("On Clustering Graphs")
    ['cluster', 'graph']
    """
    return [word.removesuffix("s")[:_STEM] for word in _WORD.findall(fold(text))]


def word_tokens(text: str, kind: str) -> list[int]:
    """Without stop words. `kind` is that of the table of rarities."""
    known = _known_tokens(kind)
    tokens = {known.get(stem) or crc32(stem.encode()) | RARITY for stem in stems(text)}
    return _some([each for each in tokens if each & RARITY > STOP_WORD])


@cache
def _known_tokens(kind: str) -> dict[str, int]:
    return {stem: token(stem, rarity) for stem, rarity in rarities(kind).items()}


class Circle(Row):
    """All co-authors of the name whose token is the key."""

    coauthors: list[int]


def circles(block: list[Signer], most: int) -> Iterator[Circle]:
    """For each name of a block that has several papers, and is rare enough to mean few people."""
    papers: dict[int, list[bytes]] = {}
    for signer in block:
        own = author_tokens(signer.name)[0]
        if own & RARITY >= TELLING_NAME:
            papers.setdefault(own, []).append(signer.paper)
    for own, signed in papers.items():
        if len(signed) > 1:
            coauthors = {each for paper in signed for each in decode_paper(paper).authors}
            yield Circle(str(own), sorted(coauthors - {own})[:most])
