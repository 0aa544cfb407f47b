"""The bundled ``fn:`` functions, which register as this package is imported.

They know no source, take time in proportion to their input, and never raise on a record's value.
"""

from biblift.mapping.functions import dates, identifiers, names, patterns, text, titles, volumes

__all__ = ["dates", "identifiers", "names", "patterns", "text", "titles", "volumes"]
