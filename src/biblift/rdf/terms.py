r"""RDF terms as strings.

A *term* is its N-Triples spelling: ``<https://a.example/>``, ``"text"``, ``"text"@en``,
``"7"^^<…#integer>`` or ``_:b1``. A plain string never carries ``xsd:string``.

A *key* names a predicate: ``dblp:title`` where a prefix of ours fits, else ``<the IRI>``.
"""

import re
from collections.abc import Iterable
from itertools import chain
from urllib.parse import quote

Node = dict[str, list[str]]
"""Key -> the distinct terms that are its objects; never an empty list."""

Description = dict[str, Node]
"""Subject term -> its properties. The first subject owns the others."""

PREFIXES = {
    "bibtex": "http://purl.org/net/nknouf/ns/bibtex#",
    "cito": "http://purl.org/spar/cito/",
    "datacite": "http://purl.org/spar/datacite/",
    "dblp": "https://dblp.org/rdf/schema#",
    "dct": "http://purl.org/dc/terms/",
    "litre": "http://purl.org/spar/literal/",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "schema": "https://schema.org/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
"""The prefixes of the exported graph."""

LIFT = "urn:biblift:core:"
"""The namespace of the core facts (``lift:``), which are never exported."""

XSD = PREFIXES["xsd"]

_NAMESPACES = {**PREFIXES, "lift": LIFT}
_LOCAL_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
_ESCAPES = {code: f"\\u{code:04X}" for code in (*range(0x20), 0x7F, 0xFFFE, 0xFFFF)}
_ESCAPES |= {ord(char): f"\\{name}" for char, name in zip('\b\t\n\f\r"\\', 'btnfr"\\', strict=True)}
_ESCAPES |= dict.fromkeys(range(0xD800, 0xE000), "\ufffd")
_ESCAPED = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|U([0-9A-Fa-f]{8})|(.))")
_UNESCAPES = dict(zip("btnfr", "\b\t\n\f\r", strict=True))
_NOT_IN_PATH = re.compile(r"[^A-Za-z0-9._~!$&'()*+,;=:@/-]")


def count_triples(descriptions: Iterable[Description]) -> int:
    nodes = chain.from_iterable(map(dict.values, descriptions))
    return sum(map(len, chain.from_iterable(map(dict.values, nodes))))


def literal(text: str) -> str:
    r"""The term of a plain string.

    >>> print(literal('a "b"\n'))
    "a \"b\"\n"
    """
    if '"' in text or "\\" in text or not text.isprintable():
        text = text.translate(_ESCAPES)
    return f'"{text}"'


def typed(text: str, datatype: str) -> str:
    """The term of a literal with a datatype, given as a bare IRI."""
    return literal(text) if datatype == f"{XSD}string" else f"{literal(text)}^^<{datatype}>"


def text_of(term: str) -> str:
    r"""A literal's lexical form, a bare IRI, or a blank node's label.

    >>> text_of('"a\\tb"@en'), text_of("<urn:a>")
    ('a\tb', 'urn:a')
    """
    if term[0] == "<":
        return term[1:-1]
    if term[0] == "_":
        return term[2:]
    text = term[1 : term.rindex('"')]
    return _ESCAPED.sub(_unescape, text) if "\\" in text else text


def _unescape(match: re.Match[str]) -> str:
    code = match[1] or match[2]
    return chr(int(code, 16)) if code else _UNESCAPES.get(match[3], match[3])


def key_of(iri: str) -> str:
    """The key of a predicate's bare IRI.

    >>> key_of("https://dblp.org/rdf/schema#title"), key_of("urn:a")
    ('dblp:title', '<urn:a>')
    """
    for prefix, namespace in _NAMESPACES.items():
        if iri.startswith(namespace) and _LOCAL_NAME.fullmatch(iri, len(namespace)):
            return f"{prefix}:{iri[len(namespace) :]}"
    return f"<{iri}>"


def term_of(key: str) -> str:
    """The term of a key or of any other name with one of our prefixes.

    >>> term_of("dblp:Article")
    '<https://dblp.org/rdf/schema#Article>'
    """
    if key[0] == "<":
        return key
    prefix, _, name = key.partition(":")
    return f"<{_NAMESPACES[prefix]}{name}>"


def encode_path(text: str) -> str:
    """Percent-encode what may not stand in an IRI's path; slashes stay.

    >>> encode_path("10.5555/(x)1:2<3>;2-#")
    '10.5555/(x)1:2%3C3%3E;2-%23'
    """
    if _NOT_IN_PATH.search(text) is None:
        return text
    return quote(text, safe="!$&'()*+,;=:@/", errors="replace")
