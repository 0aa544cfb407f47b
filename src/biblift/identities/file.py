"""The identities file: JSON Lines between a header and an end mark."""

import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from msgspec import DecodeError, Struct, json

from biblift.errors import UsageError
from biblift.identities.terms import is_made_of_a_name
from biblift.iris import key_term
from biblift.mapping.privacy import publishable
from biblift.tables.workfolder import copy_files
from biblift.writing.streams import output_stream

FORMAT = "biblift-identities"
FORMAT_VERSION = 2

Term = str
_TERMS = re.compile(r'(?:<[a-zA-Z][\w+.-]*:[^\x00-\x20<>"{}|\\^`]*>\n)*').fullmatch
_MAY_BE_PRIVATE = re.compile(b"[@=]|%40").search


class Borne(Struct, array_like=True, omit_defaults=True, frozen=True, order=True, gc=False):
    """A signature has had a term that no identifier gives: an inferred person's, or a name's."""

    ordinal: int
    name: str
    term: Term
    since: int = 0
    """Counts the runs that have added such terms. The older of two terms is kept in a join."""
    is_weak: bool = False
    """Whether it came to the term in doubt, as when two people had been joined by then."""


class Published(Struct, omit_defaults=True, tag="work", tag_field="is", gc=False):
    """What a work was published with. It has a line for each id by which it is known."""

    id: str
    work: Term
    """That of the work which it last was a record of, corrections aside."""
    own: bool = False
    """Whether the term of this very id was published."""
    signers: list[Borne] = []
    things: list[Term] = []
    """Its tables of contents, and the venues and institutions whose terms are made of names."""
    outline: str = ""
    """Without a DOI, what finds the work if its record gets a new id; see `renamed`."""


class Moved(Struct, tag="alias", tag_field="is"):
    """An alias that outlasts the works that made it."""

    former: Term
    current: Term


class Held(Struct, tag="holder", tag_field="is"):
    """See `model.rows.Holder`."""

    term: Term
    by: str


class _End(Struct, tag="end", tag_field="is"):
    """Shows that no line is missing."""


class _Header(Struct):
    format: str
    version: int
    base: str = ""


class _Signer1(Struct, array_like=True):
    name: str
    creator: Term
    institutions: list[Term] = []
    affiliations: list[Term] = []


class _Published1(Struct, tag="work", tag_field="is"):
    """Version 1 had the terms of the last run alone."""

    id: str
    work: Term
    former: list[Term] = []
    signers: list[_Signer1] = []
    streams: list[Term] = []
    volumes: list[Term] = []

    def migrated(self, base: str) -> Published:
        signers = [
            Borne(ordinal, each.name, each.creator)
            for ordinal, each in enumerate(self.signers, 1)
            if is_made_of_a_name(base, each.creator)
        ]
        things = {*self.streams, *self.volumes}
        things.update(term for x in self.signers for term in x.institutions + x.affiliations)
        named = {term for term in things if is_made_of_a_name(base, term)}
        named.update(each.replace(f"<{base}rec/", f"<{base}db/", 1) for each in self.volumes)
        own = key_term(base, self.id) in (self.work, *self.former)
        return Published(self.id, self.work, own, signers, sorted(named))


Line = Published | Moved | Held


def read_identities(path: Path, base: str) -> Iterator[Line]:
    """The file's lines. A missing file has none; any fault in it stops the run."""
    if not path.exists():
        return
    if not path.stat().st_size:
        raise UsageError(
            f"{path}: is empty; restore it from a backup, or delete it to start with new IRIs"
        )
    number = 1
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as lines:
            header = json.decode(lines.readline(4096).decode("utf-8-sig"), type=_Header)
            _check(header, path, base)
            is_whole = is_first = header.version == 1
            decode = json.Decoder(_Published1 | Moved if is_first else Line | _End).decode
            for number, text in enumerate(lines, 2):  # noqa: B007
                line = decode(text) if text.strip() else None
                if isinstance(line, _End):
                    is_whole = True
                elif is_first and line:
                    yield from map(_checked, _migrated(line, base, bool(_MAY_BE_PRIVATE(text))))
                elif line:
                    yield _checked(line)
    except (DecodeError, UnicodeError, OSError, EOFError, zlib.error) as error:
        cause = "is damaged; restore it from a backup" if number > 1 else "is no identities file"
        raise UsageError(f"{path}:{number}: {cause} ({error})") from None
    if not is_whole:
        raise UsageError(f"{path}:{number}: is cut short; restore it from a backup")


def _checked(line: Line) -> Line:
    """What is read from the file goes into the graph, so each term must be an IRI."""
    if isinstance(line, Published):
        terms = [line.work, *[each.term for each in line.signers], *line.things]
    else:
        terms = [line.term] if isinstance(line, Held) else [line.former, line.current]
    text = "\n".join(terms) + "\n"
    if text.count("\n") > len(terms) or not _TERMS(text):
        raise DecodeError("a term is no IRI")
    return line


def _migrated(line: _Published1 | Moved, base: str, may_be_private: bool) -> Iterator[Line]:
    """Version 1 has aliases that nothing bears out, and terms made of e-mail addresses."""

    def is_private(text: str) -> bool:
        plain = unquote(text)
        return may_be_private and not text.startswith("10.") and publishable(plain) != plain

    if isinstance(line, Moved):
        if is_made_of_a_name(base, line.former) and not is_private(line.former):
            yield line
    elif not is_private(line.id):
        published = line.migrated(base)
        published.signers = [each for each in published.signers if not is_private(each.name)]
        yield published


def _check(header: _Header, path: Path, base: str) -> None:
    if header.format != FORMAT:
        raise UsageError(f"{path}:1: is no identities file")
    if header.version > FORMAT_VERSION:
        raise UsageError.newer(path, header.version, FORMAT_VERSION)
    if header.base != base:
        raise UsageError(f"{path}: was made with --base {header.base}; give that, or another file")


def write_identities(path: Path, base: str, parts: Iterable[Path]) -> None:
    with output_stream(path) as write:
        write(json.encode(_Header(FORMAT, FORMAT_VERSION, base)) + b"\n")
        copy_files(parts, write)
        write(json.encode(_End()) + b"\n")
