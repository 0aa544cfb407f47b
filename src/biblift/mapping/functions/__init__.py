"""The bundled functions, which register as this package is imported.

They know no source, take time in proportion to their input, and never raise on a record's value.
"""

from biblift.mapping.functions import (
    bibtex,
    control,
    creators,
    dates,
    identifiers,
    kinds,
    latex,
    links,
    listed,
    pagination,
    patterns,
    published,
    text,
    titles,
    volumes,
)

__all__ = [
    "bibtex",
    "control",
    "creators",
    "dates",
    "identifiers",
    "kinds",
    "latex",
    "links",
    "listed",
    "pagination",
    "patterns",
    "published",
    "text",
    "titles",
    "volumes",
]
