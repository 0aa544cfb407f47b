"""What matching knows of a signature: its name, its identity if stated, and its paper in tokens.

A token is the hash of a co-author, word or work, with its rarity in the lowest four bits. So rows
stay small, and what two papers share is weighed without a look-up.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from operator import attrgetter
from zlib import crc32

from msgspec import Struct, msgpack

from biblift.matching.edges import Decision
from biblift.model.people import Creator, CreatorKind, Mark, Signature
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
_CLAMPED = {rarity: min(max(rarity, 1), RAREST) for rarity in range(-RAREST, 2 * RAREST)}


class Paper(Struct, array_like=True, gc=False):
    venue: int
    authors: list[int]
    initialled: list[int]
    """The authors again, by initial and family name."""
    words: list[int]
    cited: list[int]
    venue_words: list[int]


class NameTokens(Value, frozen=True):
    full: int
    """Of the first given name and the family name."""
    initialled: int


class Signer(Row, omit_defaults=True):
    """A signature, under its block."""

    work: WorkKey
    ordinal: int
    name: str
    year: int
    """0 if it is unknown."""
    stated: Signature
    """Who it is by its identifiers, or else by its name."""
    tokens: NameTokens
    paper: bytes
    """A `Paper`, decoded only if the signature has another to be compared with."""
    other_blocks: tuple[str, ...] = ()
    """Where else the person may be found."""
    affiliations: tuple[str, ...] = ()
    identity: "Identity | None" = None
    handles: tuple[str, ...] = ()
    """By which corrections name it."""
    doubt: Decision | None = None
    """Why an identifier that the record gives it is not believed."""

    @property
    def place(self) -> str:
        return f"{self.ordinal} {self.work}"

    @property
    def item(self) -> str:
        """What its edges end at."""
        return self.identity.anchor if self.identity else self.place


class Identity(Value, frozen=True):
    """What identifiers say of a signature."""

    anchor: str
    """The signatures of one anchor are one person."""
    ids: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()


decode_paper = msgpack.Decoder(Paper).decode
_encode = msgpack.Encoder().encode


def signers_of(work: Work, stated: list[Signature]) -> list[Signer]:
    """One for each creator."""
    if not work.creators:
        return []
    names = [_filed(each.name) for each in work.creators]
    paper, signers = _paper_of(work, [tokens for _, tokens, _ in names]), []
    written = work.facts.get("dblp:yearOfPublication", [""])[0][1:5]
    key, year = work.key, int(written) if written.isdecimal() else 0
    for ordinal, creator in enumerate(work.creators, 1):
        (block, tokens, elsewhere), signature = names[ordinal - 1], stated[ordinal - 1]
        signer = Signer(
            block, key, ordinal, creator.name, year, signature, tokens, paper, elsewhere
        )
        if creator.affiliations:
            signer.affiliations = tuple([e.name for e in creator.affiliations[:_MOST_AFFILIATIONS]])
        if signature.kind is CreatorKind.PERSON or signature.in_dblp:
            signer.identity = _identity(creator, signature)
        signers.append(signer)
    return signers


def _identity(creator: Creator, signature: Signature) -> Identity | None:
    if signature.kind is CreatorKind.GROUP:
        return None
    term, ids = signature.creator, creator.ids
    marks = [("ORCID", each) for each in signature.orcids]
    if in_dblp := signature.in_dblp or (term.startswith("<https://dblp.org/") and term):
        marks.append(("dblp", in_dblp))
        ids += (f"dblp/{in_dblp}",)
    is_person = signature.kind is CreatorKind.PERSON
    return Identity(term if is_person or not in_dblp else in_dblp, ids, tuple(marks))


def may_be_matched(creator: Creator, stated: Signature) -> bool:
    """Groups are not, nor signatures that dblp itself leaves ambiguous."""
    in_dblps_bucket = creator.ambiguous and stated.creator == creator.dblp
    return stated.kind is not CreatorKind.GROUP and not in_dblps_bucket


def in_order(signers: list[Signer]) -> list[Signer]:
    """The same, whatever the order of the rows."""
    return sorted(signers, key=attrgetter("work", "ordinal"))


def earliest_first(signer: Signer) -> tuple[bool, int, WorkKey, int]:
    return not signer.year, signer.year, signer.work, signer.ordinal


@lru_cache(maxsize=1 << 15)
def _filed(text: str) -> tuple[str, NameTokens, tuple[str, ...]]:
    """A name's block, its tokens and its other blocks."""
    name = parse(text)
    full, short = name.rarity - _COMMONEST_NAME, name.family_rarity - _COMMONEST_FAMILY
    hashed = crc32(name.block.encode())
    tokens = NameTokens(
        crc32(name.first.encode(), hashed) & ~RARITY | _CLAMPED[full],
        hashed & ~RARITY | _CLAMPED[short],
    )
    return name.block, tokens, other_blocks(name)


def _paper_of(work: Work, authors: list[NameTokens]) -> bytes:
    facts, stream = work.facts, work.venue.stream
    title = text_of(facts["dblp:title"][0]) if "dblp:title" in facts else ""
    # A repository takes papers of all fields, so it tells nothing.
    is_telling = stream and stream.keys and stream.kind != "Repository"
    venue, venue_words = _venue(stream.keys[0], stream.title) if stream and is_telling else (0, [])
    return _encode(
        Paper(
            venue,
            _some([each.full for each in authors]),
            _some([each.initialled for each in authors]),
            word_tokens(title, "title"),
            _some(list(map(crc32, map(str.encode, facts.get("lift:cites", ()))))),
            venue_words,
        )
    )


@lru_cache(maxsize=1 << 12)
def _venue(key: str, title: str | None) -> tuple[int, list[int]]:
    return token(key), word_tokens(title or "", "title")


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
    return _some(list(filter(None, set(map(_tokeniser(kind), _WORD.findall(fold(text)))))))


@cache
def _tokeniser(kind: str) -> Callable[[str], int]:
    known = rarities(kind)

    @lru_cache(maxsize=1 << 15)
    def token_of(word: str) -> int:
        stem = _stem(word)
        rarity = known.get(stem, RAREST)
        return token(stem, rarity) if rarity > STOP_WORD else 0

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
