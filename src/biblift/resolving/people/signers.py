"""What matching knows of a signature: its name, its identity if stated, and its paper in tokens.

A token is the hash of a co-author, word or work, with its rarity in the lowest four bits. So rows
stay small, and what two papers share is weighed without a look-up.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from zlib import crc32

from msgspec import Struct, msgpack

from biblift.model.people import Creator, Mark
from biblift.model.rows import Row, Value, WorkKey
from biblift.model.works import Work
from biblift.rdf.terms import text_of
from biblift.resolving.people.frequencies import RAREST, rarities
from biblift.resolving.people.names import other_blocks, parse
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
_COMMONEST_FAMILY = 5
_MOST_AFFILIATIONS = 3
_LONGEST_LINE = 120
_SHOWN_NAMES = 6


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


class NameTokens(Value, frozen=True):
    full: int
    """Of the first given name and the family name."""
    initialled: int


class Signer(Row, omit_defaults=True):
    """A signature, under its block."""

    work: WorkKey
    ordinal: int
    name: str
    tokens: NameTokens
    paper: bytes
    """A `Paper`, decoded only if the signature has another to be compared with."""
    other_blocks: tuple[str, ...] = ()
    """Where else the person may be found."""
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
    representative: bool = False
    """Whether a correction names the signature, and means the cluster that matching gives it."""

    def states(self, term: str) -> bool:
        """Whether the signature has this term without matching."""
        return self.lasting and self.anchor == term and not self.recalled


decode_paper = msgpack.Decoder(Paper).decode
_encode = msgpack.Encoder().encode

NO_PAPER = _encode(Paper(0, 0, [], [], [], [], ""))
"""For a signature that is to give no evidence."""


def signers_of(work: Work) -> list[Signer]:
    """One for each creator, as yet without an identity."""
    if not work.creators:
        return []
    names = [_filed(each.name) for each in work.creators]
    paper, signers = _paper_of(work, [tokens for _, tokens, _ in names]), []
    for ordinal, creator in enumerate(work.creators, 1):
        block, tokens, elsewhere = names[ordinal - 1]
        signer = Signer(block, work.key, ordinal, creator.name, tokens, paper, elsewhere)
        if creator.affiliations:
            signer.affiliations = tuple([e.name for e in creator.affiliations[:_MOST_AFFILIATIONS]])
        signers.append(signer)
    return signers


@lru_cache(maxsize=1 << 15)
def _filed(text: str) -> tuple[str, NameTokens, tuple[str, ...]]:
    """A name's block, its tokens and its other blocks."""
    name = parse(text)
    family = name.words[-1]
    full = min(max(name.rarity - _COMMONEST_NAME, 1), RAREST)
    short = max(rarities("family").get(family, RAREST) - _COMMONEST_FAMILY, 1)
    tokens = NameTokens(token(name.first + family, full), token(name.block, short))
    return name.block, tokens, other_blocks(name, text)


def _paper_of(work: Work, authors: list[NameTokens]) -> bytes:
    facts, stream = work.facts, work.venue.stream
    title = text_of(facts["dblp:title"][0]) if "dblp:title" in facts else ""
    year = facts.get("dblp:yearOfPublication", [""])[0][1:5]
    # A repository takes papers of all fields, so it tells nothing.
    venue = stream.keys[0] if stream and stream.keys and stream.kind != "Repository" else ""
    place = (stream and (stream.name or stream.title)) or ""
    appeared = f"{place[:40]} {year}".strip()
    return _encode(
        Paper(
            int(year) if year.isdecimal() else 0,
            token(venue) if venue else 0,
            _some([each.full for each in authors]),
            _some([each.initialled for each in authors]),
            word_tokens(title, "title"),
            _some(list(map(crc32, map(str.encode, facts.get("lift:cites", ()))))),
            f"{title[:_LONGEST_LINE]} ({appeared}), by {_byline(work.creators)}",
        )
    )


def _byline(creators: list[Creator]) -> str:
    names = ", ".join([each.name for each in creators[:_SHOWN_NAMES]])[:_LONGEST_LINE]
    return f"{names} …" if len(creators) > _SHOWN_NAMES else names


def _some(tokens: list[int]) -> list[int]:
    """Long lists keep their smallest tokens, so that two similar lists keep the same ones."""
    return tokens if len(tokens) <= _MOST_TOKENS else sorted(tokens)[:_MOST_TOKENS]


def token(text: str, rarity: int = 1) -> int:
    return crc32(text.encode()) & ~RARITY | rarity


def stems(text: str) -> list[str]:
    """
    >>> stems("On Clustering Graphs")
    ['cluster', 'graph']
    """
    return list(map(_stem, _WORD.findall(fold(text))))


def _stem(word: str) -> str:
    return word.removesuffix("s")[:_STEM]


def word_tokens(text: str, kind: str) -> list[int]:
    """Without stop words. `kind` is that of the table of rarities."""
    tokens = set(map(_tokeniser(kind), _WORD.findall(fold(text))))
    return _some([each for each in tokens if each & RARITY > STOP_WORD])


@cache
def _tokeniser(kind: str) -> Callable[[str], int]:
    known = rarities(kind)

    @lru_cache(maxsize=1 << 15)
    def token_of(word: str) -> int:
        stem = _stem(word)
        return token(stem, known.get(stem, RAREST))

    return token_of


class Circle(Row):
    """All co-authors of the name whose token is the key."""

    coauthors: list[int]


def circles(block: list[Signer], most: int) -> Iterator[Circle]:
    """For each name of a block that has several papers, and is rare enough to mean few people."""
    papers: dict[int, list[bytes]] = {}
    for signer in block:
        own = signer.tokens.full
        if own & RARITY >= TELLING_NAME:
            papers.setdefault(own, []).append(signer.paper)
    for own, signed in papers.items():
        if len(signed) > 1:
            coauthors = {each for paper in signed for each in decode_paper(paper).authors}
            yield Circle(str(own), sorted(coauthors - {own})[:most])
