"""What runs while a record is mapped: the generated code's helpers, and the record's notes."""

import functools
import re
import threading
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode

from biblift.errors import BibliftError, DataError
from biblift.mapping.privacy import publishable
from biblift.mapping.signatures import Function
from biblift.mapping.vocabulary import LANG_STRING, function_name
from biblift.rdf.terms import XSD, literal, text_of

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
_UNRESERVED = re.compile(r"[A-Za-z0-9._~-]*")
_PLANES = "".join(f"{chr(plane << 16)}-{chr(plane << 16 | 0xFFFD)}" for plane in range(1, 14))
_NOT_IN_IRI = (
    f"[^A-Za-z0-9._~\xa0-\ud7ff\uf900-\ufdcf\ufdf0-\uffef{_PLANES}\U000e1000-\U000efffd-]+"
)
_NOT_IN_LABEL = re.compile(r"[^A-Za-z0-9-]")
_NOT_IN_TERM = re.compile(r'[\x00-\x1f<>"\\\ud800-\udfff]')
_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,18}")
_DATATYPES = {bool: f"{XSD}boolean", int: f"{XSD}integer", float: f"{XSD}double"}
_NOT_FINITE = {"inf": "INF", "-inf": "-INF", "nan": "NaN"}


class Note(NamedTuple):
    """How a function says that it repaired or dropped something."""

    cause: str
    """The same for every case of its kind."""
    detail: str


class _Pending(threading.local):
    notes: list[Note] | None = None


pending = _Pending()
"""Whoever maps a record puts a list here first; without one, notes go nowhere."""


def note(cause: str, detail: str = "") -> None:
    """Add a note to the record that is being mapped."""
    if pending.notes is not None:
        pending.notes.append(Note(cause, publishable(detail)))


class SeveralValuesError(Exception):
    """Code that expected one value met a list; the general code must map this record."""


def lexical(value: Any) -> str | None:
    """A JSON value as text. An object, a list and null have none.

    >>> lexical(True), lexical(7), lexical(2.5), lexical({})
    ('true', '7', '2.5', None)
    """
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        try:
            return int.__repr__(value)
        except ValueError:
            note("a number with thousands of digits was dropped")
            return None
    if isinstance(value, float):
        return _NOT_FINITE.get(text := float.__repr__(value), text)
    return None


def texts(value: Any, spell: Callable[[Any], str | None] = lexical) -> list[str]:
    """A value as text, or the values in a list, however deep; empty ones are left out."""
    if type(value) is str:
        return [value] if value else []
    return [text for each in _leaves(value) if (text := each if type(each) is str else spell(each))]


def _leaves(value: Any) -> Iterator[Any]:
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list | tuple):
            waiting += value[::-1]
        else:
            yield value


def text(value: Any) -> str | None:
    """The same, where one value is expected."""
    if type(value) is int and -1_000_000_000 < value < 1_000_000_000:
        return str(value)
    if type(value) is not list:
        return lexical(value)
    if len(value) == 1 and type(value[0]) is str:
        return value[0]
    found = texts(value)
    if len(found) > 1:
        raise SeveralValuesError
    return found[0] if found else None


def record_text(value: Any) -> str | None:
    """`text` for a source's record, where 12.0 is a 12 that has been through a data frame.

    >>> record_text(12.0), record_text(1.5), record_texts([[3.0, "4.0"], 1e300])
    ('12', '1.5', ['3', '4.0', '1e+300'])
    """
    if isinstance(value, float) and value.is_integer() and abs(value) <= 2**53:
        value = int(value)
    return text(record_texts(value) if type(value) is list else value)


def record_texts(value: Any) -> list[str]:
    return texts(value, record_text)


def scalar(value: Any, where: str) -> str | None:
    """A value as text by RML-Core's rules, under which a list or an object is an error."""
    if type(value) is list:
        raise DataError(f"{where} is a list; add [*] to map its items")
    if type(value) is dict:
        raise DataError(f"{where} is an object; name one of its keys")
    return lexical(value)


def natural(value: Any, spelled: str) -> str:
    """The literal of a JSON value, with the datatype that its kind implies."""
    if type(value) is list:
        return naturals(value)[0]
    datatype = _DATATYPES.get(type(value))
    return f'"{spelled}"^^<{datatype}>' if datatype else literal(spelled)


def naturals(value: Any) -> list[str]:
    """The same for each value that `texts` finds."""
    return [natural(each, spelled) for each in _leaves(value) if (spelled := lexical(each))]


def integer(spelled: str) -> int | None:
    return int(spelled) if _WHOLE_NUMBER.fullmatch(spelled) else None


def unless(value: Any, *nulls: str) -> Any:
    return None if lexical(value) in nulls else value


def unless_literal(term: str, *nulls: str) -> str | None:
    return None if text_of(term) in nulls else term


def row(*values: Any) -> list[Any]:
    return list(values)


def iri_safe(spelled: str) -> str:
    """Text percent-encoded for an IRI template.

    >>> iri_safe("Zoë K/2")
    'Zoë%20K%2F2'
    """
    if _UNRESERVED.fullmatch(spelled):
        return spelled
    return re.sub(_NOT_IN_IRI, lambda match: uri_safe(match[0]), spelled)


def uri_safe(spelled: str) -> str:
    return quote(spelled, safe="", errors="replace")


def is_iri(spelled: str) -> bool:
    try:
        NamedNode(spelled)
    except ValueError:
        return False
    return True


def iri(spelled: str, base: str, where: str | None) -> str | None:
    """An absolute, well-formed IRI. A bad one is noted, or is an error at `where`."""
    if not spelled.startswith("https:") and not _SCHEME.match(spelled):
        spelled = base + spelled
    try:
        NamedNode(spelled)
    except ValueError:
        _refuse("IRI", spelled, where)
        return None
    return spelled


def stem(spelled: str) -> str:
    return spelled.partition("#")[0]


def unsafe_iri(spelled: str, base: str) -> str:
    """An unchecked IRI. It still cannot break out of its angle brackets."""
    spelled = spelled if _SCHEME.match(spelled) else base + spelled
    return _NOT_IN_TERM.sub(lambda match: uri_safe(match[0]), spelled)


def label(spelled: str) -> str:
    """The blank node of a text; different texts give different nodes.

    >>> label("a b")
    '_:ba_20_b'
    """
    return "_:b" + _NOT_IN_LABEL.sub(lambda match: f"_{ord(match[0]):x}_", spelled)


@functools.lru_cache(maxsize=1024)
def is_language(tag: str) -> bool:
    try:
        Literal("", language=tag)
    except ValueError:
        return False
    return True


def language(tag: str, where: str | None) -> str | None:
    if is_language(tag):
        return tag
    _refuse("language tag", tag, where)
    return None


def typed(quoted: str, datatype: str, where: str | None) -> str | None:
    """A plain literal with a datatype. rdf:langString is none without a language."""
    if datatype == LANG_STRING:
        _refuse("datatype", datatype, where)
        return None
    return quoted if datatype == f"{XSD}string" else f"{quoted}^^<{datatype}>"


def _refuse(what: str, spelled: str, where: str | None) -> None:
    if where is not None:
        raise DataError(f'{where} makes "{spelled}", which is not a well-formed {what}')
    note(f"an ill-formed {what} was dropped", spelled)


def guarded(function: Function) -> Callable[..., Any]:
    """A user's function, held to its annotation. Its failure costs one value, and is noted."""

    @functools.wraps(function.python)
    def call(*arguments: Any) -> Any:
        try:
            result = function.python(*arguments)
        except BibliftError:
            raise
        except Exception as error:
            note(f"{function_name(function.iri)} failed", f"{type(error).__name__}: {error}")
            result = None
        if function.gives in ("list", "anything"):
            return texts(result)
        if function.gives == "text":
            return lexical(result)
        return result if isinstance(result, int) else None

    return call
