"""The register: the works and the doubtful pairs of the last update, as JSON Lines.

It lies outside `.biblift`, so that a copy of the project can tell what has changed, and guard it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import chain
from pathlib import Path

from msgspec import DecodeError, Raw, Struct, json
from msgspec.structs import replace

from biblift.errors import UsageError
from biblift.pipeline.fates import Exported
from biblift.project.fields import Worded, in_words
from biblift.rdf.ntriples import triples
from biblift.rdf.terms import Description, key_of, term_of, text_of
from biblift.tables.table import Partition, Table, in_order
from biblift.writing.packed import frames
from biblift.writing.streams import output_stream

FORMAT = "biblift-works"
FORMAT_VERSION = 1

_IF_DAMAGED = "restore it from a backup, or delete it to have every work count as added"
_IS_PUBLICATION = term_of("rdf:type"), term_of("dblp:Publication")
_encode = json.Encoder().encode


class _Signature(Struct, gc=False):
    person: str = ""


class _People(Struct, gc=False):
    """The part of `Worded` that says who has signed; it is much quicker to read."""

    creators: dict[str, _Signature]


_decode_people = json.Decoder(_People).decode


class Listed(Struct, omit_defaults=True, tag="work", tag_field="is", gc=False):
    key: str
    publication: str
    title: str
    since: int
    """The number of the update that added it."""
    former_keys: tuple[str, ...]
    records: list[str]
    file: str
    digest: str
    """Of its description."""
    words: Raw
    aliases: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return [self.key, *self.former_keys, *self.records]

    def worded(self) -> Worded:
        return json.decode(self.words, type=Worded)

    def people(self) -> list[str]:
        return [each.person for each in _decode_people(self.words).creators.values()]


class Doubted(Struct, tag="doubt", tag_field="is", frozen=True, order=True):
    kind: str
    names: tuple[str, ...]


class _Header(Struct):
    format: str
    version: int
    update: int = 0
    base: str = ""


class _End(Struct, tag="end", tag_field="is"):
    """Shows that no line is missing."""


@dataclass
class Register:
    update: int = 0
    """The number of the last update that changed something."""
    base: str = ""
    works: dict[str, Listed] = field(default_factory=dict)
    """By key, in the order of the graph."""
    doubts: set[Doubted] = field(default_factory=set)


def read_register(path: Path) -> Register:
    if not path.exists():
        return Register()
    number, decode = 1, json.Decoder(Listed | Doubted | _End).decode
    try:
        with path.open("rb") as lines:
            header = json.decode(lines.readline().decode("utf-8-sig"), type=_Header)
            if header.version > FORMAT_VERSION:
                raise UsageError.newer(path, header.version, FORMAT_VERSION)
            register = Register(header.update, header.base)
            for number, text in enumerate(lines, 2):  # noqa: B007
                match decode(text):
                    case Listed() as work:
                        register.works[work.key] = work
                    case Doubted() as pair:
                        register.doubts.add(pair)
                    case _:
                        return register
    except (DecodeError, UnicodeError) as error:
        raise UsageError(f"{path}:{number}: is damaged ({error}); {_IF_DAMAGED}") from None
    raise UsageError(f"{path}:{number}: is cut short; {_IF_DAMAGED}")


def write_register(path: Path, register: Register) -> None:
    header = _Header(FORMAT, FORMAT_VERSION, register.update, register.base)
    with output_stream(path) as write:
        for line in chain([header], register.works.values(), sorted(register.doubts), [_End()]):
            write(_encode(line) + b"\n")


def listed_works(
    works: Table[Exported], parts: Iterable[Path], base: str, earlier: Register
) -> Iterator[Listed]:
    """Those of a kept build. Only a description that the register lacks is put into words."""
    rows = (row for part in Partition([works]).slices() for row in in_order(part.rows(Exported)))
    places = ((frame, place) for frame in frames(parts) for place in range(len(frame.subjects)))
    for row, (frame, place) in zip(rows, places, strict=False):  # The works come first.
        digest, known = frame.digests[place].hex(), earlier.works.get(row.key)
        file = Path(row.file).as_posix() if "\\" in row.file else row.file
        if known and known.digest == digest:
            yield replace(known, former_keys=row.former_keys, records=row.records, file=file)
            continue
        worded = in_words(frame.descriptions([place])[0], base)
        yield Listed(
            key=row.key,
            publication=text_of(frame.subjects[place]),
            title=worded.title,
            since=0,
            former_keys=row.former_keys,
            records=row.records,
            file=file,
            digest=digest,
            words=Raw(_encode(worded)),
            aliases=tuple(sorted(map(text_of, row.aliases))),
        )


def works_in_rdf(file: Path, name: str, base: str) -> Iterator[Listed]:
    """The publications of an RDF input, given as N-Triples."""
    nodes: Description = {s: {} for s, p, o in triples([file]) if (p, o) == _IS_PUBLICATION}
    for subject, predicate, value in triples([file]):
        if subject in nodes:
            nodes[subject].setdefault(key_of(predicate[1:-1]), []).append(value)
    for subject in sorted(filter(lambda term: term[0] == "<", nodes)):
        worded = in_words({subject: nodes[subject]}, base)
        words, iri = _encode(worded), text_of(subject)
        digest = sha256(words).hexdigest()[:16]
        yield Listed(iri, iri, worded.title, 0, (), [], name, digest, Raw(words))
