"""From a bundled name, a file or a text, with parameters, to the query that is run.

A parameter's value becomes one RDF term, which a VALUES block binds to a variable.
"""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pyoxigraph import Literal, NamedNode

from biblift.errors import UsageError, did_you_mean
from biblift.querying.placing import with_values
from biblift.querying.tokens import Term, form_of, read_term, tokens
from biblift.rdf.terms import text_of

Value = str | int | float | Term
"""Text is read by the parameter's kind; the others are taken as they are."""

_DECLARATION = re.compile(r"^#\s*\?(\w+): (\w+)\s*$", re.MULTILINE)
_IRI = re.compile(r"<(\S+)>|((?:https?://|urn:)\S+)")


@dataclass(frozen=True)
class Kind:
    takes: str
    read: Callable[[str], Term | None]
    names_a_thing: bool = False


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    required: bool


def _iri(text: str) -> NamedNode | None:
    if match := _IRI.fullmatch(text):
        with suppress(ValueError):
            return NamedNode(match[1] or match[2])
    return None


def _person(text: str) -> Term:
    from biblift.mapping.functions.identifiers import orcid

    found = orcid(text) if "/pid/" not in text else None
    return NamedNode(f"https://orcid.org/{found}") if found else _iri(text) or Literal(text)


def _work(text: str) -> Term | None:
    from biblift.iris import doi_term
    from biblift.mapping.functions.identifiers import arxiv, doi

    preprint = arxiv(text)
    spelt = f"10.48550/arxiv.{preprint}" if preprint else text
    found = doi(spelt) if "/rec/" not in text else None
    return NamedNode(text_of(doi_term(found))) if found else _iri(text)


def _venue(text: str) -> Term:
    if re.fullmatch(r"[0-9]{4}-[0-9]{3}[0-9Xx]", text):
        return NamedNode(f"urn:issn:{text.upper()}")
    return _iri(text) or Literal(text)


def _organisation(text: str) -> Term:
    if match := re.fullmatch(r"(?:(?:https?://)?ror\.org/)?(0[a-z0-9]{6}[0-9]{2})", text):
        return NamedNode(f"https://ror.org/{match[1]}")
    return _iri(text) or Literal(text)


def _year(text: str) -> Term | None:
    return Literal(int(text)) if re.fullmatch(r"[0-9]{1,4}", text) else None


def _number(text: str) -> Term | None:
    return Literal(int(text)) if re.fullmatch(r"[0-9]{1,18}", text) else None


def _term(text: str) -> Term:
    if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", text):
        return Literal(int(text))
    if text.startswith('"') and (term := read_term(text)) is not None:
        return term
    return _iri(text) or Literal(text)


KINDS = {
    "person": Kind("a name, an ORCID iD or an IRI", _person, names_a_thing=True),
    "work": Kind("a DOI or an IRI", _work, names_a_thing=True),
    "venue": Kind("a name, an ISSN or an IRI", _venue, names_a_thing=True),
    "organisation": Kind("a name, a ROR id or an IRI", _organisation, names_a_thing=True),
    "year": Kind("a year", _year),
    "number": Kind("a whole number", _number),
    "text": Kind("any text", Literal),
}
_UNDECLARED = Kind("an IRI, an integer or text", _term)


def declared(text: str) -> dict[str, Parameter]:
    """The parameters that a query declares in comments such as `# ?author: person`.

    One is required if its VALUES block holds UNDEF, or if it has none.
    """
    found = [(name, KINDS[kind]) for name, kind in _DECLARATION.findall(text) if kind in KINDS]
    defaults = {name for name, start, end in slots_of(text) if text[start:end].strip() != "UNDEF"}
    return {name: Parameter(name, kind, name not in defaults) for name, kind in found}


def bind(text: str, name: str, values: Mapping[str, Sequence[Value]]) -> str:
    """The query with the values in its variables' VALUES blocks, which are added if missing."""
    parameters = declared(text)
    for parameter in parameters.values():
        if parameter.required and parameter.name not in values:
            raise UsageError(f"{name}: needs --param {parameter.name}=..., {parameter.kind.takes}")
    known = set(parameters) or {t[0][1:] for t in tokens(text) if t.lastgroup == "variable"}
    for variable, given in values.items():
        if variable not in known:
            raise UsageError(
                f'{name}: has no parameter "{variable}"{did_you_mean(variable, known)}'
            )
        kind = parameters[variable].kind if parameters else _UNDECLARED
        terms = [str(_read(value, kind, f"{name}: {variable}")) for value in given]
        slots = [(start, end) for each, start, end in slots_of(text) if each == variable]
        for start, end in reversed(slots):
            text = f"{text[:start]} {' '.join(terms)} {text[end:]}"
        if not slots:
            text = with_values(text, name, variable, terms)
    return text


def _read(value: Value, kind: Kind, place: str) -> Term:
    if isinstance(value, NamedNode | Literal):
        return value
    if not isinstance(value, str):
        return Literal(value)
    term = None
    with suppress(UnicodeError):
        value.encode()
        term = kind.read(value if kind in (KINDS["text"], _UNDECLARED) else value.strip())
    if term is None:
        raise UsageError(f"{place} takes {kind.takes}, not {value!a}")
    return term


def slots_of(text: str) -> list[tuple[str, int, int]]:
    """Each `VALUES ?name { ... }`: the name, and the span between the braces."""
    slots, rest = [], tokens(text)
    for token in rest:
        if token[0].upper() == "VALUES":
            variable = next(rest, None)
            if variable and variable.lastgroup == "variable" and (opening := next(rest, None)):
                closing = next((each for each in rest if each[0] == "}"), None)
                if opening[0] == "{" and closing:
                    slots.append((variable[0][1:], opening.end(), closing.start()))
    return slots


@dataclass(frozen=True)
class Bundled:
    name: str
    question: str
    parameters: dict[str, Parameter]
    text: str


@cache
def bundled() -> dict[str, Bundled]:
    """The bundled queries by name. The first line of each file is the question that it answers."""
    queries = {}
    for file in sorted((Path(__file__).parent / "bundled").glob("*.rq"), key=lambda f: f.stem):
        text = file.read_text(encoding="utf-8")
        question = text.partition("\n")[0].removeprefix("# ")
        queries[file.stem] = Bundled(file.stem, question, declared(text), text)
    return queries


def resolve(query: str | os.PathLike[str]) -> tuple[str, str]:
    """The text and the name of a query that is given as a bundled name, a file or its text."""
    if isinstance(query, str) and query in bundled():
        return bundled()[query].text, query
    if not isinstance(query, str) or (os.path.exists(query) and not os.path.isdir(query)):
        from biblift.reading.text import read_text

        return read_text(Path(query)), os.fspath(query)
    # DESCRIBE is the one form that needs no braces.
    if "{" in query or (not query.endswith((".rq", ".sparql")) and " " in query and form_of(query)):
        try:
            query.encode()
        except UnicodeError:
            raise UsageError("query: is not UTF-8 text; put it in a file") from None
        return query, "query"
    raise UsageError(
        f"{query}: is not a query, a file or the name of a bundled query"
        + (did_you_mean(query, bundled()) or "; `biblift query --list` shows those")
    )
