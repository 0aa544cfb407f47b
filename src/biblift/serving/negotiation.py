"""Choosing a format by the Accept header."""

from collections.abc import Sequence
from functools import lru_cache

from biblift.errors import UsageError
from biblift.querying.formats import ROW_FORMATS
from biblift.serving.messages import NotAcceptableError
from biblift.writing import formats
from biblift.writing.bibliography import FORMATS

MEDIA_TYPES = {
    "html": ("text/html", "application/xhtml+xml"),
    "json": ("application/sparql-results+json", "application/json"),
    "xml": ("application/sparql-results+xml", "application/xml", "text/xml"),
    "csv": ("text/csv",),
    "tsv": ("text/tab-separated-values",),
    "turtle": ("text/turtle", "application/x-turtle", "application/turtle", "text/n3"),
    "ntriples": ("application/n-triples", "text/plain"),
    "jsonld": ("application/ld+json", "application/json"),
    "rdfxml": ("application/rdf+xml", "application/xml", "text/xml"),
    **{name: (format.media_type,) for name, format in FORMATS.items()},
}
"""Format -> its media type, then others by which clients ask for it."""

EXTENSIONS = {**formats.EXTENSIONS, "rdfxml": ".rdf", **{name: f".{name}" for name in ROW_FORMATS}}


def choose(offered: Sequence[str], accept: str, asked: str | None = None) -> str:
    """The format that was asked for by name, else the most acceptable; a tie goes to the first.

    >>> choose(["turtle", "html"], "text/html, */*;q=0.8"), choose(["turtle", "html"], "*/*")
    ('html', 'turtle')
    """
    if asked and asked in offered:
        return asked
    if asked:
        raise UsageError(f"format={asked[:40]} is unknown here; choose from {', '.join(offered)}")
    best = _best(tuple(offered), accept[:2000].lower().strip() or "*/*")
    if best is None:
        types = ", ".join(MEDIA_TYPES[format][0] for format in offered)
        raise NotAcceptableError(f"this can be had only as {types}")
    return best


def wants_page(accept: str) -> bool:
    """Whether the client is a browser."""
    return _best(("turtle", "html"), accept[:2000].lower()) == "html"


@lru_cache(maxsize=256)
def _best(offered: tuple[str, ...], accept: str) -> str | None:
    weights = dict(map(_weighted, accept.split(",")))

    def rank(format: str) -> tuple[float, int]:
        own, *others = MEDIA_TYPES[format]
        if own in weights:
            return weights[own], 3
        if named := [weights[other] for other in others if other in weights]:
            return max(named), 2
        family = f"{own.partition('/')[0]}/*"
        return (weights[family], 1) if family in weights else (weights.get("*/*", 0), 0)

    best = max(offered, key=rank)
    return best if rank(best)[0] > 0 else None


def _weighted(media_range: str) -> tuple[str, float]:
    name, *parameters = (part.strip() for part in media_range.split(";"))
    try:
        return name, next((float(each[2:]) for each in parameters if each.startswith("q=")), 1.0)
    except ValueError:
        return name, 1.0
