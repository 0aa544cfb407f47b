"""RDF files of any syntax, as quads or as N-Triples. The syntax is decided by content."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from biblift.errors import DataError
from biblift.reading import limits
from biblift.reading.diagnosis import describe, is_html, rdf_syntax, without_comments
from biblift.reading.rdf_guards import check_entities, guarded_json_ld, guarded_turtle, guarded_xml
from biblift.reading.streams import (
    ChunkFile,
    Extent,
    Stream,
    UnreadableError,
    decompressed,
    file_chunks,
)
from biblift.reading.text import decode, opened, require_file

if TYPE_CHECKING:
    from pyoxigraph import Quad, RdfFormat, Triple

_JSON = re.compile(rb'\{\s*"|\[\s*[{\]]\s*(?:["}]|\Z)')
_JSON_LD = re.compile(rb'"@\w+"\s*:|\A\[\s*\]')
_XML = re.compile(rb"<\?xml|<!|<[\w:]+\s+[\w:]+\s*=")
_XML_ENCODING = re.compile(rb"\A(<\?xml[^>]*?)\sencoding\s*=\s*[\"']([^\"']*)[\"']")
# These are told from each other by the bytes, since editors leave the declaration as it was.
_TOLD_BY_CONTENT = re.compile(rb"(?i)utf.*|ucs.*|(?:us-)?ascii|iso-8859-1|latin-?1|\w+-?1252")
_REMOTE_CONTEXT = re.compile(rb'"@(?:context|import)"\s*:\s*(?:\[\s*(?:\{[^{}]*\}\s*,\s*)*)?"')

# Lines that are valid, and that Oxigraph would write back unchanged. Recognising them takes a
# third of the time of that round trip, which `push` and `load` would wait for.
_PATH = rb"%(plain)b(?>%%[0-9A-Fa-f]{2}%(plain)b)*+" % {
    b"plain": rb"[A-Za-z0-9._~!$&'()*+,;=:@/?-]*+"
}
_PLAIN_IRI = rb"<(?:https?://[a-z0-9.-]++(?::[0-9]++)?/|urn:)%b(?:#%b)?>" % (_PATH, _PATH)
_TEXT = rb'"%(plain)b(?>\\["\\n]%(plain)b)*+"' % {b"plain": rb'[^"\\\x00-\x1f\x7f]*+'}
_DATATYPE = rb"\^\^<http://www\.w3\.org/2001/XMLSchema#(?!string>)[A-Za-z]++>"
_LITERAL = rb"%b(?:@[a-z]{2}|%b)?" % (_TEXT, _DATATYPE)
_CANONICAL = re.compile(
    rb"(?>%b %b (?:%b|%b) \.\n)*+" % (_PLAIN_IRI, _PLAIN_IRI, _PLAIN_IRI, _LITERAL)
)


def quads(path: Path, name: str | None = None) -> Iterator["Quad"]:
    """The statements in a file. Relative IRIs resolve against it; errors begin with `name`."""
    require_file(path)
    name = name or str(path)
    try:
        yield from _quads(path)
    except SyntaxError as error:
        place = f"{name}:{error.lineno}" if error.lineno else name
        raise DataError(f"{place}: is not valid RDF: {error.msg[:300]}") from error
    except (UnreadableError, MemoryError) as error:
        raise DataError(f"{name}: {error}") from error


def _quads(path: Path) -> Iterator["Quad"]:
    from pyoxigraph import RdfFormat, parse

    guards = {RdfFormat.JSON_LD: guarded_json_ld, RdfFormat.RDF_XML: guarded_xml}
    first_seen, stream = Extent.of(path), _opened(path)
    formats = _formats(stream)
    given = 0
    errors: list[SyntaxError] = []
    for format in formats if path.is_file() else formats[:1]:
        text = _as_utf8(_opened(path) if errors else stream)
        first_seen.check_unchanged()
        source: Any = ChunkFile(guards.get(format, guarded_turtle)(text))
        try:
            parsed = parse(source, format, base_iri=path.absolute().as_uri())
            for quad in islice(parsed, given, None):
                given += 1
                yield quad
            return
        except SyntaxError as error:
            errors.append(error)
    furthest = max(errors, key=lambda error: (error.lineno or 0, error.offset or 0))
    if formats == [RdfFormat.JSON_LD] and _REMOTE_CONTEXT.search(stream.head):
        furthest.msg = "its @context is remote, and none is fetched; put the context into the file"
    raise furthest


def _formats(stream: Stream) -> list["RdfFormat"]:
    """The formats to read a text in, the next one wherever one fails."""
    from pyoxigraph import RdfFormat

    start = without_comments(stream.head)
    if is_html(start):
        raise UnreadableError(f"is not RDF but {describe(decode(start))}")
    if _JSON.match(start):
        if not _JSON_LD.search(start):
            raise UnreadableError("is JSON, but not JSON-LD")
        return [RdfFormat.JSON_LD]
    if _XML.match(start):
        check_entities(stream.peek(limits.PIECE_BYTES))
        return [RdfFormat.RDF_XML]
    # Turtle may start like N-Triples and show what it is only later.
    is_lines = rdf_syntax(start) == "N-Triples"
    return [RdfFormat.N_QUADS, RdfFormat.TRIG] if is_lines else [RdfFormat.TRIG]


def _opened(path: Path) -> Stream:
    stream = opened(Stream(file_chunks(path)))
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


def write_ntriples(path: Path, name: str, output: IO[bytes], label_prefix: str = "") -> None:
    """Write a file's triples, its blank nodes' labels prefixed. Errors begin with `name`."""
    from pyoxigraph import RdfFormat, parse

    if path.is_file():
        try:
            for block in blocks_of_lines(path):
                if _is_canonical(block):
                    output.write(block)
                else:
                    [guarded] = guarded_turtle([block])
                    _write(parse(guarded, RdfFormat.N_TRIPLES), output, label_prefix)
            return
        except (SyntaxError, UnicodeDecodeError, UnreadableError, MemoryError):
            # It is another syntax or encoding, or it is damaged; the general reader tells which.
            output.seek(0)
            output.truncate()
    _write(quads(path, name), output, label_prefix)


def _is_canonical(block: bytes) -> bool:
    if not _CANONICAL.fullmatch(block):
        return False
    text = block.decode()
    return "\ufffe" not in text and "\uffff" not in text


def blocks_of_lines(path: Path) -> Iterator[bytes]:
    """The content of a file, which may be compressed, cut at the ends of lines."""
    held = b""
    for chunk in decompressed(Stream(file_chunks(path))):
        lines, newline, rest = chunk.rpartition(b"\n")
        if not newline and len(held) > limits.CHUNK_BYTES:
            raise UnreadableError("is not made of lines")
        if newline:
            yield held + lines + newline
            held = b""
        held += rest
    yield held


def _write(statements: Iterable["Quad"], output: IO[bytes], label_prefix: str) -> None:
    from pyoxigraph import RdfFormat, serialize

    triples = (quad.triple for quad in statements)
    labelled = _relabelled(triples, label_prefix) if label_prefix else triples
    serialize(labelled, output, RdfFormat.N_TRIPLES)


def _relabelled(triples: Iterable["Triple"], prefix: str) -> Iterator["Triple"]:
    from pyoxigraph import BlankNode, Triple

    def own(term: Any) -> Any:
        if type(term) is Triple:
            return Triple(own(term.subject), term.predicate, own(term.object))
        return BlankNode(prefix + term.value) if type(term) is BlankNode else term

    for triple in triples:
        subject, _, value = triple
        may_be_blank = type(subject) is BlankNode or type(value) in (BlankNode, Triple)
        yield own(triple) if may_be_blank else triple
