"""The output formats, and how one is chosen."""

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from biblift.errors import UsageError, did_you_mean
from biblift.rdf.terms import PREFIXES, Description

EXTENSIONS = {"turtle": ".ttl", "ntriples": ".nt", "nquads": ".nq", "jsonld": ".jsonld"}
FORMATS = tuple(EXTENSIONS)

_NOT_WRITTEN = (".rdf", ".xml", ".trig", ".owl", ".zst", ".xz", ".bz2", ".zip")


class Syntax(Protocol):
    """A document is the head, the blocks and the foot; the first block loses its separator."""

    head: str
    separator: str
    foot: str

    def block(self, description: Description) -> str:
        """The text of a description, starting with the separator."""


def choose_format(output: Path | None, asked: str | None) -> str:
    """The format that was asked for, else the one that the extension names, else Turtle."""
    if asked is not None:
        if asked not in FORMATS:
            hint = did_you_mean(asked, FORMATS) or f"; choose one of {', '.join(FORMATS)}"
            raise UsageError(f'unknown format "{asked}"{hint}')
        return asked
    name = output.name.lower().removesuffix(".gz") if output else ""
    if name.endswith(_NOT_WRITTEN):
        known = ", ".join(EXTENSIONS.values())
        raise UsageError(f"{output}: biblift writes {known}, each also with .gz; or give --format")
    return next((each for each, end in EXTENSIONS.items() if name.endswith(end)), "turtle")


def syntax_of(
    name: str, prefixes: Mapping[str, str] = PREFIXES, graph: str | None = None
) -> Syntax:
    """The writer of a format. `graph` is the term that N-Quads puts every triple in."""
    if name == "turtle":
        from biblift.writing.turtle import Turtle

        return Turtle(prefixes)
    if name == "jsonld":
        from biblift.writing.jsonld import JsonLd

        return JsonLd(prefixes)
    from biblift.writing.lines import Lines

    return Lines(graph)
