"""Any RDF file, rewritten as N-Triples in one spelling."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from pyoxigraph import BlankNode, Quad, RdfFormat, Triple, parse, serialize

from biblift.reading import limits
from biblift.reading.compression import decompressed
from biblift.reading.rdf import quads
from biblift.reading.streams import Stream, UnreadableError, file_chunks

# Lines that are valid, and that Oxigraph would write back unchanged. Recognising them takes a
# third of the time of that round trip, which `push` and `load` would wait for.
_PATH = rb"%(plain)b(?>%%[0-9A-Fa-f]{2}%(plain)b)*+" % {
    b"plain": rb"[A-Za-z0-9._~!$&'()*+,;=:@/?-]*+"
}
_IRI = rb"<(?:https?://[a-z0-9.-]++(?::[0-9]++)?/|urn:)%b(?:#%b)?>" % (_PATH, _PATH)
_TEXT = rb'"%(plain)b(?>\\["\\n]%(plain)b)*+"' % {b"plain": rb'[^"\\\x00-\x1f\x7f]*+'}
_DATATYPE = rb"\^\^<http://www\.w3\.org/2001/XMLSchema#(?!string>)[A-Za-z]++>"
_LITERAL = rb"%b(?:@[a-z]{2}|%b)?" % (_TEXT, _DATATYPE)
_SETTLED = re.compile(rb"(?>%b %b (?:%b|%b) \.\n)*+" % (_IRI, _IRI, _IRI, _LITERAL))


def write_ntriples(path: Path, name: str, output: IO[bytes], label_prefix: str = "") -> None:
    """Write a file's triples, its blank nodes' labels prefixed. Errors begin with `name`."""
    if path.is_file():
        try:
            for block in _blocks_of_lines(path):
                if _is_settled(block):
                    output.write(block)
                else:
                    _write(parse(block, RdfFormat.N_TRIPLES), output, label_prefix)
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


def _blocks_of_lines(path: Path) -> Iterator[bytes]:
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


def _write(statements: Iterable[Quad], output: IO[bytes], label_prefix: str) -> None:
    triples = (quad.triple for quad in statements)
    labelled = _relabelled(triples, label_prefix) if label_prefix else triples
    serialize(labelled, output, RdfFormat.N_TRIPLES)


def _relabelled(triples: Iterable[Triple], prefix: str) -> Iterator[Triple]:
    def own(term: Any) -> Any:
        return BlankNode(prefix + term.value) if type(term) is BlankNode else term

    for triple in triples:
        subject, predicate, value = triple
        blank = type(subject) is BlankNode or type(value) is BlankNode
        yield Triple(own(subject), predicate, own(value)) if blank else triple
