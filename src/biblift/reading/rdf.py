"""RDF files of any syntax, streamed. The syntax is decided by content."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from biblift.errors import DataError
from biblift.reading import limits
from biblift.reading.compression import decompressed
from biblift.reading.diagnosis import describe, is_html
from biblift.reading.encoding import decode, narrowed
from biblift.reading.streams import ChunkFile, Stream, UnreadableError, file_chunks
from biblift.reading.text import require_file

if TYPE_CHECKING:
    from pyoxigraph import Quad

_LEAD = re.compile(rb"(?>\xef\xbb\xbf|\s++|#[^\n]*+)*+")
_IRI = rb"<[^<>\s]*+>"
_NAME = rb"(?:%b|_:\S++)" % _IRI
_XML_PROLOG = rb"(?s)(?>\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+"
_SYNTAXES = {
    "RDF/XML": re.compile(_XML_PROLOG + rb"<(?:\w+:)?RDF\s"),
    "JSON-LD": re.compile(
        rb'\[?\s*\{\s*(?:"@(?:graph|id|type)"|(?>"\w+"\s*:\s*"[^"]*+"\s*,\s*)*+"@context")'
    ),
    "N-Triples": re.compile(rb"%b[ \t]*<\w[^<>\s:]*+:[^<>\s]*+>[ \t]*[<_\"]" % _NAME),
    "Turtle": re.compile(
        rb"(?i:@?prefix\s+\S*:\s*<|@?base\s*<|@?version\s*[\"']1\.|graph\s*<)"
        rb"|(?:%b|\[\s*\]?|\{\s*%b)\s*(?:a\s+[<\w:]|<\w[^<>\s:]*+:)|%b\s*\{\s*[<_]"
        % (_NAME, _NAME, _IRI)
    ),
}
_JSON = re.compile(rb'\{\s*"|\[\s*[{\]]\s*(?:["}]|\Z)')
_JSON_LD = re.compile(rb'"@\w+"\s*:|\A\[\s*\]')
_XML = re.compile(rb"<\?xml|<!|<[\w:]+\s+[\w:]+\s*=")
_XML_ENCODING = re.compile(rb"\A(<\?xml[^>]*?)\sencoding\s*=\s*[\"']([^\"']*)[\"']")
# These are told from each other by the bytes, since editors leave the declaration as it was.
_TOLD_BY_CONTENT = re.compile(rb"(?i)utf.*|ucs.*|(?:us-)?ascii|iso-8859-1|latin-?1|\w+-?1252")
_ENTITY = re.compile(rb"(?s)<!ENTITY\s++%?\s*+(\S++)\s++([\"'])(.*?)\2")
_REFERENCE = re.compile(rb"&([^&;\s]++);")
_PLACE = re.compile(r"^Parser error (?:at|between) line[^:]*: ")


def rdf_syntax(head: bytes) -> str | None:
    """The syntax of a file that plainly starts as RDF. Quads count as their triple syntax.

    >>> rdf_syntax(b"# notes\\n@prefix a: <urn:a> ."), rdf_syntax(b"<html><body>")
    ('Turtle', None)
    """
    start = _start(head)
    return next((name for name, form in _SYNTAXES.items() if form.match(start)), None)


def quads(path: Path, name: str | None = None) -> Iterator["Quad"]:
    """The statements in a file. Relative IRIs resolve against it; errors begin with `name`."""
    from pyoxigraph import RdfFormat, parse

    require_file(path)
    name = name or str(path)
    stream = _opened(path)
    start = _start(stream.head)
    if is_html(start):
        raise DataError(f"{name}: is not RDF but {describe(decode(start))}")
    if _JSON.match(start):
        if not _JSON_LD.search(start):
            raise DataError(f"{name}: is JSON, but not JSON-LD")
        formats = [RdfFormat.JSON_LD]
    elif _XML.match(start):
        _check_entities(stream.peek(limits.PIECE_BYTES), name)
        formats = [RdfFormat.RDF_XML]
    elif rdf_syntax(start) != "N-Triples":
        formats = [RdfFormat.TRIG]
    else:
        # Turtle may start like N-Triples and show what it is only later.
        formats = [RdfFormat.N_QUADS, RdfFormat.TRIG]
    given = 0
    errors: list[SyntaxError] = []
    for format in formats:
        if errors and not path.is_file():
            break
        source = ChunkFile(_as_utf8(_opened(path) if errors else stream))
        try:
            parsed = parse(source, format, base_iri=path.absolute().as_uri())  # type: ignore[arg-type]
            for quad in islice(parsed, given, None):
                given += 1
                yield quad
            return
        except SyntaxError as error:
            errors.append(error)
        except (UnreadableError, MemoryError) as error:
            raise DataError(f"{name}: {error}") from error
    furthest = max(errors, key=lambda error: (error.lineno or 0, error.offset or 0))
    place = f"{name}:{furthest.lineno}" if furthest.lineno else name
    raise DataError(f"{place}: is not valid RDF: {_cause(furthest)}") from furthest


def _check_entities(head: bytes, name: str) -> None:
    """The parser expands entities without bound, and ends the process if memory runs out."""
    sizes: dict[bytes, int] = {}
    for entity, _, text in _ENTITY.findall(head):
        sizes[entity] = len(text) + sum(sizes.get(each, 0) for each in _REFERENCE.findall(text))
        if sizes[entity] > limits.XML_ENTITY_BYTES:
            limit = limits.XML_ENTITY_BYTES
            raise DataError(f"{name}: has an XML entity of more than {limit:,} bytes, the limit")


def _start(head: bytes) -> bytes:
    return _LEAD.sub(b"", head, count=1)


def _opened(path: Path) -> Stream:
    stream = narrowed(decompressed(Stream(file_chunks(path))))
    declared = _XML_ENCODING.match(stream.head)
    if declared and not _TOLD_BY_CONTENT.fullmatch(declared[2]):
        return Stream(_from_encoding(stream, declared[2].decode("latin-1")))
    return stream


def _from_encoding(chunks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    try:
        b"<".decode(encoding, "ignore")  # This refuses codecs that are not for text.
        yield from (text.encode() for text in codecs.iterdecode(chunks, encoding))
    except (LookupError, ValueError) as error:
        raise UnreadableError(f'cannot be read in its declared encoding "{encoding}"') from error


def _cause(error: SyntaxError) -> str:
    cause = _PLACE.sub("", error.msg)
    if "LoadDocumentCallback" in cause:
        return "its @context is remote, and none is fetched; put the context into the file"
    return cause[:300]


def _as_utf8(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The parsers take only UTF-8, without a byte-order mark or another declared encoding."""
    held = b""
    for number, chunk in enumerate(chunks):
        if number == 0:
            chunk = _XML_ENCODING.sub(rb"\1", chunk.removeprefix(b"\xef\xbb\xbf"))
        chunk = held + chunk
        # A character may straddle two chunks.
        whole = chunk.rstrip(bytes(range(0x80, 0x100)))
        if len(chunk) - len(whole) > limits.RECORD_BYTES:
            raise UnreadableError("is not text")
        held = chunk[len(whole) :]
        yield whole if whole.isascii() else decode(whole).encode()
    yield decode(held).encode()
