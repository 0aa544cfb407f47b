"""The bundled queries, and telling which query a user means."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from biblift.errors import UsageError, did_you_mean
from biblift.querying.parameters import Parameter, declared
from biblift.querying.tokens import form_of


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
