"""What a text is that holds no JSON records: RDF, an API's error, a web page."""

import html
import re

BINARY = "binary data"
PLAIN_TEXT = "plain text"

_LEAD = re.compile(rb"(?>\xef\xbb\xbf|\s++|#[^\n]*+)*+")
_IRI = rb"<[^<>\s]*+>"
_NAME = rb"(?:%b|_:\S++)" % _IRI
_XML_PROLOG = rb"(?s)(?>\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+"
_RDF_SYNTAXES = {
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
_HTML = re.compile(
    r"(?is)\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)?<(?:!doctype html|html|head|body|h1)[\s>]"
)
_HEADING = re.compile(r"(?is)<(title|h1)\b[^<>]*>([^<]+)")
_RDF_NAME = re.compile(r"(?i)\.(?:n[tq3]|ttl|trig|rdf|jsonld)(?:\.(?:gz|zstd?|xz|bz2))?$")
_ERROR_KEY = re.compile(r"(?i)errors?(?:[-_]?(?:code|message))?|exception|fault")
_STATUS_KEY = re.compile(r"(?i)(?:(?:http|status|response)[-_]?)?(?:status|code)")
_BAD_STATUS = re.compile(r"(?i)[45]\d\d|error|fail(?:ed)?")
_MESSAGE_KEYS = frozenset(("message", "detail", "code"))


def is_api_error(value: object) -> bool:
    """Whether a JSON value has one of the forms in which web APIs answer with an error.

    >>> [is_api_error(each) for each in ({"status": 503}, {"detail": "Busy"}, {"errors": []})]
    [True, True, False]
    """
    if not isinstance(value, dict) or not value:
        return False
    only_message = value.keys() <= _MESSAGE_KEYS and str in map(type, value.values())
    return only_message or any(
        (_ERROR_KEY.fullmatch(key) and each)
        or (_STATUS_KEY.fullmatch(key) and _BAD_STATUS.fullmatch(str(each)))
        for key, each in value.items()
    )


def is_rdf_name(file: str) -> bool:
    """Whether a file is named as RDF is."""
    return _RDF_NAME.search(file) is not None


def rdf_syntax(head: bytes) -> str | None:
    """The syntax of a file that plainly starts as RDF. Quads count as their triple syntax.

    >>> rdf_syntax(b"# notes\\n@prefix a: <urn:a> ."), rdf_syntax(b"<html><body>")
    ('Turtle', None)
    """
    start = without_comments(head)
    return next((name for name, form in _RDF_SYNTAXES.items() if form.match(start)), None)


def without_comments(head: bytes) -> bytes:
    """The start of a file from its first token on, past any blank lines and "#" comments."""
    return _LEAD.sub(b"", head, count=1)


def is_html(head: bytes) -> bool:
    """Whether a text starts as an HTML page."""
    return _HTML.match(head[:1000].decode("utf-8-sig", "replace")) is not None


def describe(text: str) -> str:
    """What a text is that is no JSON.

    >>> describe("<html><title>504 Gateway Time-out</title>")
    'an HTML page ("504 Gateway Time-out")'
    """
    if _HTML.match(text):
        heading = _HEADING.search(text)
        return f'an HTML page ("{short(html.unescape(heading[2]))}")' if heading else "an HTML page"
    if text.lstrip().startswith("<?xml"):
        return "XML"
    if "\0" in text:
        return BINARY
    first = short(text.strip().partition("\n")[0])
    return f'{PLAIN_TEXT} ("{first}")'


def short(text: str, size: int = 60) -> str:
    """A text as a message quotes it."""
    text = "".join(char if char.isprintable() else " " for char in text[: size * 4])
    text = " ".join(text.split())
    return text if len(text) <= size else f"{text[:size]}…"
