"""Which works to fetch: the user's identifiers, checked and turned into the API's filters."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from biblift.errors import UsageError
from biblift.fetching.description import Api
from biblift.fetching.doi_list import BETWEEN_DOIS, read_dois
from biblift.mapping.functions.identifiers import doi, issn, orcid, ror

_TWO_IDS = re.compile(r"[,;|]|[0-9].{7,}\s\S{8}")
_KINDS: dict[str, tuple[Callable[[str], str | None], str]] = {
    "doi": (doi, "a DOI like 10.5555/abc (for a file of them, use --doi-file)"),
    "orcid": (orcid, "an ORCID iD like 0000-0002-1825-0097, with a right check digit"),
    "ror": (ror, "a ROR id like https://ror.org/04ers2y35"),
    "issn": (issn, "an ISSN like 1234-5679"),
}


@dataclass(frozen=True)
class Selection:
    dois: list[str]
    queries: list[str]
    """Values of the API's filter parameter."""
    messages: list[str]
    institutions: dict[str, str]
    """The ROR id of each query that is for one."""


def select(
    api: Api,
    identifiers: Mapping[str, Sequence[str]],
    doi_files: Sequence[Path],
    filters: Sequence[str],
) -> Selection:
    """Each identifier, by its kind, adds works. Filters narrow them, or select by themselves."""
    normal = {
        kind: list(
            dict.fromkeys(checked_identifier(kind, text) for text in identifiers.get(kind, ()))
        )
        for kind in _KINDS
    }
    dois, messages = normal.pop("doi"), []
    for path in doi_files:
        found, problems = read_dois(path)
        dois += found
        messages += problems
    narrowing = [text.strip() for text in filters]
    for text in narrowing:
        if ":" not in text or not text.isprintable():
            raise UsageError(f"--filter: {text!r} is not of the form NAME:VALUE")

    def query_for(kind: str, value: str) -> str:
        return ",".join([api.filters[kind].format(value), *narrowing])

    queries = [query_for(kind, value) for kind, values in normal.items() for value in values]
    if narrowing and not queries:
        if dois:
            raise UsageError("--filter does not narrow a list of DOIs; fetch the two apart")
        queries = [",".join(narrowing)]
    if not dois and not queries:
        raise UsageError(
            "say what to fetch, with --doi, --doi-file, --orcid, --ror, --issn or --filter"
        )
    institutions = {query_for("ror", value): value for value in normal["ror"]}
    return Selection(list(dict.fromkeys(dois)), queries, messages, institutions)


def checked_identifier(kind: str, text: str) -> str:
    normalise, expected = _KINDS[kind]
    # Two identifiers in one value would be read as only one of them.
    several = BETWEEN_DOIS.search(text.strip()) if kind == "doi" else _TWO_IDS.search(text)
    value = None if several else normalise(text.strip())
    if value is None or value.split() != [value]:
        raise UsageError(f"--{kind}: {text!r} is not {expected}; repeat the flag for several")
    return value
