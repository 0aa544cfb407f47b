"""Limits on RDF that must hold before Oxigraph sees the text, as it would end the process.

Each guard hands on the chunks that it is given, and raises `UnreadableError` in the place of one
that is past a limit. Where a guard cannot tell how the parser reads a text, it counts too much.
"""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

from biblift.reading import limits
from biblift.reading.streams import UnreadableError

_TOO_DEEP = f"is nested more than {limits.RDF_NESTING} levels deep, the limit for RDF"
_NO_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_STEPS = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}

# JSON may spell any letter of the key as an escape. Its value may start in the next chunk.
_CONTEXT_KEY = "".join(rf"(?:{letter}|\\u(?i:{ord(letter):04x}))" for letter in "@context")
_CONTEXT = re.compile(rf'"{_CONTEXT_KEY}"[\s:]*+(?=[{{\[]|\Z)')
_LONGEST_KEY = len(r'"\u0000"') * len("@context")
_KEYWORD = re.compile("@[A-Za-z]+")
_DECODER = json.JSONDecoder(strict=False, parse_int=float)

# A triple term nests only as another's object, so only comments stand between their ends.
_END = b")>>"
_ENDS_IN_A_ROW = re.compile(rb"\)>>(?>\s++|\)>>|#[^\r\n]*+)*+")
_OPEN_COMMENT = re.compile(rb"#[^\r\n#]*+\Z")

_XML_TOKEN = re.compile(
    rb"""(?s)(?P<start>parseType\s*+=\s*+["'](?:Triple|[Triple]*+&))|(?P<end></)"""
    rb"|<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)"
)
_ENTITY = re.compile(rb"(?s)<!ENTITY\s++%?\s*+(\S++)\s++([\"'])(.*?)\2")
_REFERENCE = re.compile(rb"&([^&;\s]++);")


def guarded_json_ld(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Limits the nesting of objects and arrays, and the size and depth of contexts."""
    unread = ""
    for chunk, levels in _nesting(chunks):
        if max(levels, default=0) > limits.RDF_NESTING:
            raise UnreadableError(_TOO_DEEP)
        unread = _check_contexts(unread + chunk.decode(errors="replace"))
        if len(unread) > limits.CONTEXT_BYTES:
            size = limits.CONTEXT_BYTES // limits.MIB
            raise UnreadableError(f"has a @context of more than {size} MiB, the limit")
        yield chunk


def _nesting(chunks: Iterable[bytes]) -> Iterator[tuple[bytes, list[int]]]:
    """Each chunk of a JSON text, with the depth after each bracket but the innermost."""
    depth, in_string, escape = 0, False, b""
    for chunk in chunks:
        text = escape + chunk
        if b"\\" in text:
            text = text.replace(b"\\\\", b"").replace(b'\\"', b"")
        escape = b"\\" if text.endswith(b"\\") else b""
        parts = text.translate(None, _NO_STRUCTURE).replace(b'""', b"").split(b'"')
        brackets = b"".join(parts[in_string::2]).replace(b"{}", b"").replace(b"[]", b"")
        levels = list(accumulate(map(_STEPS.__getitem__, brackets), initial=depth))
        depth, in_string = levels[-1], in_string != (len(parts) % 2 == 0)
        yield chunk, levels[1:]


def _check_contexts(text: str) -> str:
    """Check the whole contexts in a text, and give its end from where another may start."""
    end = 0
    while found := _CONTEXT.search(text, end):
        try:
            context, end = _DECODER.raw_decode(text, found.end())
        except ValueError:
            return text[found.start() :]
        has_many_terms = text.count(":", found.end(), end) > limits.RDF_NESTING
        if has_many_terms and _depth(context) > limits.RDF_NESTING:
            raise UnreadableError(
                f"has a @context with a chain of more than {limits.RDF_NESTING} terms,"
                " each defined by the next; that is the limit"
            )
    return text[max(end, len(text) - _LONGEST_KEY) :]


def _depth(context: Any) -> int:
    """How many definitions may wait for each other. A chain goes on in a term's own context."""
    if isinstance(context, dict):
        return _longest_chain(context) + _depth(list(context.values()))
    return max(map(_depth, context), default=0) if isinstance(context, list) else 0


def _longest_chain(context: dict[str, Any]) -> int:
    terms = (term for term in context if not _KEYWORD.fullmatch(term))
    needs = {term: _mentioned(term, context[term]) for term in terms}
    length = 0
    while needs and length <= limits.RDF_NESTING:
        needs = {term: used for term, used in needs.items() if not needs.keys().isdisjoint(used)}
        length += 1
    return length


def _mentioned(term: str, definition: Any) -> set[str]:
    values = definition.values() if isinstance(definition, dict) else [definition]
    names = [term, *(value for value in values if isinstance(value, str))]
    return {*names, *(name.partition(":")[0] for name in names)} - {term}


def guarded_turtle(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Limits the nesting of triple terms, in Turtle and in the syntaxes of its family."""
    carried = b""
    for chunk in chunks:
        text, carried = carried + chunk, b""
        end = 0
        for row in _ENDS_IN_A_ROW.finditer(text):
            depth, end = row[0].count(_END), row.end()
            if depth > limits.RDF_NESTING:
                raise UnreadableError(_TOO_DEEP)
            if len(text) - end < len(_END):
                carried = _END * depth + (b"#" if _OPEN_COMMENT.search(row[0]) else b" ")
        carried += text[max(end, len(text) - len(_END) + 1) :]
        yield chunk


def guarded_xml(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Limits the nesting of triple terms in RDF/XML, where none ends before all have started."""
    depth = 0
    for chunk in chunks:
        for token in _XML_TOKEN.finditer(chunk) if depth or b"parseType" in chunk else ():
            if token.lastgroup:
                depth = depth + 1 if token.lastgroup == "start" else 0
            if depth > limits.RDF_NESTING:
                raise UnreadableError(_TOO_DEEP)
        yield chunk


def check_entities(head: bytes) -> None:
    """Limits the entities of an XML document, which the parser expands without bound."""
    sizes: dict[bytes, int] = {}
    for entity, _, text in _ENTITY.findall(head):
        sizes[entity] = len(text) + sum(sizes.get(each, 0) for each in _REFERENCE.findall(text))
        if sizes[entity] > limits.XML_ENTITY_BYTES:
            limit = limits.XML_ENTITY_BYTES
            raise UnreadableError(f"has an XML entity of more than {limit:,} bytes, the limit")
