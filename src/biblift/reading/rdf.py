"""RDF files of any syntax, as quads or as N-Triples. The syntax is decided by content."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from biblift.errors import DataError
from biblift.reading import limits
from biblift.reading.contexts import shallow_contexts
from biblift.reading.streams import (
    ChunkFile,
    Extent,
    Stream,
    UnreadableError,
    decompressed,
    file_chunks,
)
from biblift.reading.syntax import describe, is_html, nesting
from biblift.reading.text import decode, opened, require_file

if TYPE_CHECKING:
    from pyoxigraph import Quad, Triple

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
_REMOTE_CONTEXT = re.compile(rb'"@(?:context|import)"\s*:\s*(?:\[\s*(?:\{[^{}]*\}\s*,\s*)*)?"')

_TOO_DEEP = f"is nested more than {limits.RDF_NESTING} levels deep, the limit for RDF"
# What opens and closes a triple term, beside what may hide the like: IRIs, strings and comments.
_TURTLE_TERMS = re.compile(
    rb"""(?P<open><<\()|(?P<close>\)>>)|<[^<>\s]*+>|#.*|\\."""
    rb"""|"(?>[^"\\\n]++|\\.)*+"|'(?>[^'\\\n]++|\\.)*+'"""
)
_XML_TERMS = re.compile(rb"""(?P<open>parseType\s*=\s*["']Triple)|(?P<close></)""")

# Lines that are valid, and that Oxigraph would write back unchanged. Recognising them takes a
# third of the time of that round trip, which `push` and `load` would wait for.
_PATH = rb"%(plain)b(?>%%[0-9A-Fa-f]{2}%(plain)b)*+" % {
    b"plain": rb"[A-Za-z0-9._~!$&'()*+,;=:@/?-]*+"
}
_PLAIN_IRI = rb"<(?:https?://[a-z0-9.-]++(?::[0-9]++)?/|urn:)%b(?:#%b)?>" % (_PATH, _PATH)
_TEXT = rb'"%(plain)b(?>\\["\\n]%(plain)b)*+"' % {b"plain": rb'[^"\\\x00-\x1f\x7f]*+'}
_DATATYPE = rb"\^\^<http://www\.w3\.org/2001/XMLSchema#(?!string>)[A-Za-z]++>"
_LITERAL = rb"%b(?:@[a-z]{2}|%b)?" % (_TEXT, _DATATYPE)
_SETTLED = re.compile(
    rb"(?>%b %b (?:%b|%b) \.\n)*+" % (_PLAIN_IRI, _PLAIN_IRI, _PLAIN_IRI, _LITERAL)
)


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
    first_seen, stream = Extent.of(path), _opened(path)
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
        text = _as_utf8(_opened(path) if errors else stream)
        first_seen.check_unchanged()
        is_json, is_xml = format == RdfFormat.JSON_LD, format == RdfFormat.RDF_XML
        source: Any = ChunkFile(
            shallow_contexts(_shallow_json(text)) if is_json else _shallow_terms(text, xml=is_xml)
        )
        try:
            parsed = parse(source, format, base_iri=path.absolute().as_uri())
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
    cause = furthest.msg[:300]
    if formats == [RdfFormat.JSON_LD] and _REMOTE_CONTEXT.search(start):
        cause = "its @context is remote, and none is fetched; put the context into the file"
    raise DataError(f"{place}: is not valid RDF: {cause}") from furthest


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


def _shallow_json(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same chunks, up to one in which objects and arrays are nested past the limit."""
    for chunk, levels in nesting(chunks):
        if max(levels, default=0) > limits.RDF_NESTING:
            raise UnreadableError(_TOO_DEEP)
        yield chunk


def _shallow_terms(chunks: Iterable[bytes], *, xml: bool = False) -> Iterator[bytes]:
    """The same for triple terms. One nests only in another's object, so all close together."""
    tokens, mark = (_XML_TERMS, b"Triple") if xml else (_TURTLE_TERMS, b"<<(")
    depth = 0
    for chunk in chunks:
        for token in tokens.finditer(chunk) if depth or mark in chunk else ():
            if token.lastgroup:
                depth = depth + 1 if token.lastgroup == "open" else 0
            if depth > limits.RDF_NESTING:
                raise UnreadableError(_TOO_DEEP)
        yield chunk


def write_ntriples(path: Path, name: str, output: IO[bytes], label_prefix: str = "") -> None:
    """Write a file's triples, its blank nodes' labels prefixed. Errors begin with `name`."""
    from pyoxigraph import RdfFormat, parse

    if path.is_file():
        try:
            for block in blocks_of_lines(path):
                if _is_settled(block):
                    output.write(block)
                else:
                    _write(
                        parse(next(_shallow_terms([block])), RdfFormat.N_TRIPLES),
                        output,
                        label_prefix,
                    )
            return
        except (SyntaxError, UnicodeDecodeError, UnreadableError, MemoryError):
            # It is another syntax or encoding, or it is damaged; the general reader tells which.
            output.seek(0)
            output.truncate()
    _write(quads(path, name), output, label_prefix)


def _is_settled(block: bytes) -> bool:
    if not _SETTLED.fullmatch(block):
        return False
    text = block.decode()
    return "\ufffe" not in text and "\uffff" not in text


def blocks_of_lines(path: Path) -> Iterator[bytes]:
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
        return BlankNode(prefix + term.value) if type(term) is BlankNode else term

    for triple in triples:
        subject, predicate, value = triple
        blank = type(subject) is BlankNode or type(value) is BlankNode
        yield Triple(own(subject), predicate, own(value)) if blank else triple
