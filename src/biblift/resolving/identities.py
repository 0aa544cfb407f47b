"""The identities file: which IRIs were published, so that none dies while its thing exists.

A person, venue or institution has no id that lasts, but the works that mention it have. So the file
keeps each work's IRIs, and an IRI that is gone leads to whatever most often took its place.
"""

import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated
from urllib.parse import unquote

from msgspec import DecodeError, Meta, Struct, json

from biblift.errors import UsageError
from biblift.mapping.privacy import publishable
from biblift.model.people import Creator
from biblift.model.works import Work
from biblift.spelling import compatible

FORMAT = "biblift-identities"
FORMAT_VERSION = 1

_MAY_BE_PRIVATE = re.compile(b"[@=]|%40").search

Term = Annotated[str, Meta(pattern=r'^<[a-zA-Z][\w+.-]*:[^\x00-\x20<>"{}|\\^`]*>\Z')]
"""What is read from the file goes into the graph, so it must be an IRI."""


class Header(Struct):
    format: str
    version: int
    base: str = ""


class Signer(Struct, array_like=True):
    name: str
    creator: Term
    institutions: list[Term] = []
    affiliations: list[Term] = []


class Published(Struct, omit_defaults=True, tag="work", tag_field="is"):
    """The terms that a work was published with. It has a line for each id by which it is known."""

    id: str
    work: Term
    former: list[Term] = []
    signers: list[Signer] = []
    streams: list[Term] = []
    volumes: list[Term] = []


class Moved(Struct, tag="alias", tag_field="is"):
    """An alias of a creator, venue or institution."""

    former: Term
    current: Term


def ids_of(work: Work) -> list[str]:
    """A later run may know the work from another source, or with a DOI that it lacked."""
    records = (each for each in work.records if each.partition("/")[2] != work.key)
    return list(dict.fromkeys([work.key, *work.former_keys, *records]))


def places(signers: list[Signer], creators: list[Creator]) -> Iterator[tuple[Signer, int]]:
    """Where earlier signers stand now, from 0: a newer record may have inserted an author."""
    by_name = {creator.name: place for place, creator in enumerate(creators)}
    for place, signer in enumerate(signers):
        if place < len(creators) and creators[place].name == signer.name:
            yield signer, place
        elif signer.name in by_name:
            yield signer, by_name[signer.name]
        else:
            nearby = sorted(
                range(len(creators))[max(place - 5, 0) : place + 6], key=lambda at: abs(at - place)
            )
            alike = [at for at in nearby if compatible(creators[at].name, signer.name)]
            if alike or len(signers) == len(creators):
                yield signer, alike[0] if alike else place


def replaced(
    before: Published, now: Published, creators: list[Creator]
) -> Iterator[tuple[str, str]]:
    """Each term that a work no longer mentions, with the one in its place."""
    pairs = [(before.streams, now.streams), (before.volumes, now.volumes)]
    for signer, place in places(before.signers, creators):
        successor = now.signers[place]
        pairs += [
            ([signer.creator], [successor.creator]),
            (signer.institutions, successor.institutions),
            (signer.affiliations, successor.affiliations),
        ]
    for old, new in pairs:
        if old != new and new:
            came = [term for term in new if term not in old] or new
            gone = (term for term in old if term not in new)
            yield from ((term, came[min(at, len(came) - 1)]) for at, term in enumerate(gone))


def header_of(base: str) -> bytes:
    return json.encode(Header(FORMAT, FORMAT_VERSION, base)) + b"\n"


def read_identities(path: Path, base: str) -> Iterator[Published | Moved]:
    """The file's entries. A missing or empty file has none; any fault in it stops the run."""
    if not path.exists() or not path.stat().st_size:
        return
    decode = json.Decoder(Published | Moved).decode
    number = 1
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as lines:
            _check(json.decode(lines.readline(4096).decode("utf-8-sig"), type=Header), path, base)
            for line in lines:
                number += 1
                if _MAY_BE_PRIVATE(line):
                    yield from _publishable(decode(line))
                elif line.strip():
                    yield decode(line)
    except (DecodeError, UnicodeError, OSError, EOFError, zlib.error) as error:
        cause = "is damaged; restore it from a backup" if number > 1 else "is no identities file"
        raise UsageError(f"{path}:{number}: {cause} ({error})") from None


def _publishable(line: Published | Moved) -> Iterator[Published | Moved]:
    """Earlier releases made IRIs of e-mail addresses and secrets, which must not become aliases."""

    def is_private(text: str) -> bool:
        plain = unquote(text)
        return not text.startswith("10.") and publishable(plain) != plain

    if isinstance(line, Moved):
        yield from () if is_private(line.former) else [line]
    elif not is_private(line.id):
        line.former = [term for term in line.former if not is_private(term)]
        line.signers = [each for each in line.signers if not is_private(each.name)]
        yield line


def _check(header: Header, path: Path, base: str) -> None:
    if header.format != FORMAT:
        raise UsageError(f"{path}:1: is no identities file")
    if header.version > FORMAT_VERSION:
        raise UsageError(
            f"{path}: has format version {header.version}, and this biblift knows only "
            f"{FORMAT_VERSION}; upgrade biblift"
        )
    if header.base != base:
        raise UsageError(f"{path}: was made with --base {header.base}; give that, or another file")
