"""A base stands for a project: which subjects were minted under one, and which a graph has."""

import re
from collections import Counter
from collections.abc import Iterable

from biblift.pushing.triples import Line

_FOLDERS = rb"(?:rec|pid|streams|db|inst|org|loc|funder)/"
_UNDER_A_BASE = re.compile(rb"<(?!https://dblp\.org/)([^> ]+?[/:])rec/")


def minted_under(base: str) -> re.Pattern[bytes]:
    """Matches the terms that biblift makes under a base, but not those of a base within it.

    >>> terms = [b"<urn:a/pid/name/Ann>", b"<urn:a/about>", b"<urn:a/db/pid/name/Ann>"]
    >>> [bool(minted_under("urn:a/").match(term)) for term in terms]
    [True, False, False]
    """
    start = re.escape(base.encode())
    return re.compile(rb"<%b(?:%b(?!%b)|dataset(?:/publisher)?>)" % (start, _FOLDERS, _FOLDERS))


def base_of(term: bytes) -> str | None:
    """The base of a work's term, or of that of one of its parts.

    >>> base_of(b"<urn:a/rec/doi/10.5555/rec/1#a1>"), base_of(b"<https://dblp.org/rec/conf/a/B>")
    ('urn:a/', None)
    """
    found = _UNDER_A_BASE.match(term)
    return found[1].decode() if found else None


def bases_in(batches: Iterable[list[Line]]) -> Counter[str]:
    """How many triples are about works under each base."""
    return Counter(base for lines in batches for line in lines if (base := base_of(line)))
