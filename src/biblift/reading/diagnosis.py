"""What a text is that holds no JSON records: RDF, an API's error, or a reference list."""

import re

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
_REFERENCE_LISTS = {
    re.compile(r"(?m)^[ \t]*+@[A-Za-z]++ ?[{(][^\s,{}]*+,\s*+[\w-]++\s*+="): (
        'BibTeX (convert it with "pandoc FILE -f biblatex -t csljson", or export it from Zotero'
        " as CSL JSON)"
    ),
    re.compile(r"(?m)^TY {1,2}- +[A-Z]+ *\r?$"): (
        'RIS (convert it with "pandoc FILE -f ris -t csljson", or export it from Zotero'
        " as CSL JSON)"
    ),
}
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


def reference_list(text: str) -> str | None:
    r"""The name of a text's format, with how to convert it in brackets.

    >>> reference_list("% mine\n@article{a,\n  title = {Moss}}")[:6]
    'BibTeX'
    >>> reference_list("TY  - JOUR\r\nER  -")[:3], reference_list("Write to me@example.org")
    ('RIS', None)
    """
    return next((what for form, what in _REFERENCE_LISTS.items() if form.search(text)), None)
