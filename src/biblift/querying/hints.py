"""Warnings about queries that run without an error here, yet do not do what their author meant."""

import re

from biblift.querying.tokens import tokens

_COMPARISONS = {"<", ">", "<=", ">=", "=", "!="}
_YEARS = ("yearOfPublication", "yearOfEvent")
_OPEN_CITATIONS = ("omid", "Citation", "hasCitedEntity", "hasCitingEntity")
_NUMERIC = ("YEAR", "XSD:INTEGER", "XSD:INT")


def hints(text: str) -> list[str]:
    """What is probably wrong with a query that is meant for our own graph.

    >>> hints("ASK { ?p dblp:yearOfPublication ?y FILTER(?y > 2015) }")
    ['?y is an xsd:gYear, which never compares with a number or a string; write YEAR(?y)']
    >>> hints('ASK { ?p dblp:yearOfPublication ?y FILTER(?y > "2015"^^xsd:gYear) }')
    []
    """
    words = [token[0] for token in tokens(text)] + ["", ""]
    names = [re.split("[:#/]", word.rstrip(">"))[-1] for word in words]
    years = {words[i + 1] for i, name in enumerate(names) if name in _YEARS}
    misused = {
        words[i + side]
        for i, word in enumerate(words)
        if word in _COMPARISONS
        for side in (-1, 1)
        if words[i + side] in years and _is_no_year(words[i - side], words[i - side + 1])
    }
    found = [
        f"{year} is an xsd:gYear, which never compares with a number or a string;"
        f" write YEAR({year})"
        for year in sorted(misused)
    ]
    if any(name in _OPEN_CITATIONS for name in names):
        found.append("citations here are `?citing cito:cites ?cited`, without OpenCitations' ids")
    return found


def _is_no_year(word: str, following: str) -> bool:
    is_string = word.startswith(('"', "'")) and following != "^^"
    return is_string or word.isdigit() or word.upper() in _NUMERIC
