"""Just enough of SPARQL's grammar to tell a query's keywords from its text, IRIs and comments."""

import re
from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode, RdfFormat, parse

from biblift.errors import UsageError
from biblift.rdf.terms import PREFIXES

Term = NamedNode | Literal
Token = re.Match[str]
"""Its `lastgroup` is its kind."""

PREDECLARED = {
    **PREFIXES,
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": PREFIXES["dct"],
    "foaf": "http://xmlns.com/foaf/0.1/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
}

FORMS = ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE")
GRAPH_FORMS = ("CONSTRUCT", "DESCRIBE")

_UPDATES = {"ADD", "CLEAR", "COPY", "CREATE", "DELETE", "DROP", "INSERT", "LOAD", "MOVE", "WITH"}
_TOKEN = re.compile(
    r"""
      (?P<comment> \#[^\r\n]* )
    | (?P<string> \"{3} (?> [^"\\] | \\. | "(?!"") )*+ \"{3}
                | '{3} (?> [^'\\] | \\. | '(?!'') )*+ '{3}
                | " (?> [^"\\\r\n] | \\. )*+ "
                | ' (?> [^'\\\r\n] | \\. )*+ ' )
    | (?P<iri> < [^<>"{}|^`\x00-\x20]*+ > )
    | (?P<variable> [?$] \w+ )
    | (?P<name> (?: [^\W\d] [\w.-]{0,200}+ )? : (?> [\w:%-] | \\. | \.(?=[\w:%-]) )*+ )
    | (?P<number> \d+ (?: \.\d+ )? (?: [eE][+-]?\d+ )? )
    | (?P<word> @? \w+ )
    | (?P<mark> \^\^ | && | \|\| | [<>!]= | \S )
    """,
    re.VERBOSE | re.DOTALL,
)


class RefusedError(UsageError):
    """A query asks for something that is not allowed."""


def tokens(text: str, start: int = 0) -> Iterator[Token]:
    """The tokens of a query, without its comments."""
    return (token for token in _TOKEN.finditer(text, start) if token.lastgroup != "comment")


def form_of(text: str) -> str | None:
    """Which of the four forms a query has. An update is refused.

    >>> form_of("PREFIX ask: <urn:a#> # select\\n describe ask:b")
    'DESCRIBE'
    """
    for token in tokens(text):
        word = token[0].upper()
        if word in FORMS:
            return word
        if word in _UPDATES:
            raise RefusedError(f"{word} starts an update, and only queries can be run here")
    return None


def prologue_of(text: str) -> str:
    """A query's declarations of prefixes and of its base."""
    return text[: next((t.start() for t in tokens(text) if t[0].upper() in FORMS), 0)]


def read_term(source: str, prologue: str = "", base: str | None = None) -> Term | None:
    """The IRI or literal that a piece of a query is, if it is one. Turtle spells them alike.

    >>> read_term("a:b", "PREFIX a: <urn:a:>").value, read_term("?b")
    ('urn:a:b', None)
    """
    statement = with_prefixes(f"{prologue}\n[] a {source} .")
    try:
        (triple,) = parse(statement, RdfFormat.TURTLE, base_iri=base)
    except (SyntaxError, ValueError):
        return None
    return triple.object if isinstance(triple.object, NamedNode | Literal) else None


def with_prefixes(text: str, separator: str = " ") -> str:
    """A query that declares the predeclared prefixes that it uses, for engines that lack them.

    >>> with_prefixes("ASK { ?s rdfs:label 'dblp:' }")
    "PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> ASK { ?s rdfs:label 'dblp:' }"
    """
    used: set[str] = set()
    declared: set[str] = set()
    previous = ""
    for token in tokens(text):
        if token.lastgroup == "name":
            (declared if previous.upper() == "PREFIX" else used).add(token[0].partition(":")[0])
        previous = token[0]
    missing = sorted(used.intersection(PREDECLARED) - declared)
    return "".join(f"PREFIX {name}: <{PREDECLARED[name]}>{separator}" for name in missing) + text
