"""The counts of a graph, taken once when it is loaded, for the home page and for VoID."""

from dataclasses import dataclass
from datetime import UTC, datetime

from pyoxigraph import QuerySolutions, Store

from biblift.rdf.terms import PREFIXES

BARE_VOLUME = (
    "?s a dblp:Editorship ; dblp:numberOfCreators 0 MINUS { ?s prov:wasDerivedFrom ?record }"
)
"""Proceedings that are known only from their papers. They do not count as publications."""

_TOP_VENUES = 10


@dataclass(frozen=True)
class Summary:
    loaded: str
    triples: int
    classes: dict[str, int]
    """Class IRI -> its instances."""
    bare_volumes: dict[str, int]
    """Class IRI -> how many of those instances are bare volumes."""
    years: dict[str, int]
    """Year -> publications."""
    venues: dict[str, int]
    """The IRIs of the largest streams -> their publications."""


def summarise(graph: Store) -> Summary:
    """Count what is in a graph."""
    not_bare = f"MINUS {{ {BARE_VOLUME} }}"
    return Summary(
        loaded=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        triples=len(graph),
        classes=_counts(graph, "?s a ?key", "isIRI(?key)"),
        bare_volumes=_counts(graph, f"{{ {BARE_VOLUME} }} ?s a ?key", "isIRI(?key)"),
        years=_counts(graph, f"?s dblp:yearOfPublication ?key {not_bare}", "isLiteral(?key)"),
        venues=_counts(
            graph, f"?s dblp:publishedInStream ?key {not_bare}", "isIRI(?key)", _TOP_VENUES
        ),
    )


def _counts(graph: Store, pattern: str, condition: str, limit: int = 10_000) -> dict[str, int]:
    rows = graph.query(
        f"SELECT ?key (COUNT(*) AS ?n) {{ {pattern} }} GROUP BY ?key HAVING ({condition})"
        f" ORDER BY DESC(?n) ?key LIMIT {limit}",
        prefixes=PREFIXES,
    )
    assert isinstance(rows, QuerySolutions)
    return {row["key"].value: int(row["n"].value) for row in rows}
