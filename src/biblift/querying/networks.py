"""Rows with a `?source` and a `?target` as GraphML, which Gephi reads."""

import re
from typing import IO, Any

from pyoxigraph import QuerySolutions

from biblift.errors import UsageError
from biblift.querying.formats import Answer, native, plain

_ENDS = ("source", "target")
_UNDIRECTED = re.compile(r"^#\s*undirected\s*$", re.MULTILINE)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_graphml(answer: Answer, query: str, out: IO[bytes]) -> None:
    """An edge for each row. `?source_x` and `?target_x` describe its nodes, other columns itself.

    The edges are directed unless the query has the comment `# undirected`.
    """
    try:
        import networkx
    except ImportError:
        raise UsageError("GraphML needs networkx: pip install 'biblift[networks]'") from None
    columns = [v.value for v in answer.variables] if isinstance(answer, QuerySolutions) else []
    if not isinstance(answer, QuerySolutions) or not set(_ENDS) <= set(columns):
        raise UsageError("GraphML needs a query that selects ?source and ?target")
    network: networkx.MultiGraph[str]
    network = networkx.MultiGraph() if _UNDIRECTED.search(query) else networkx.MultiDiGraph()
    for number, row in enumerate(answer):
        if any(row[end] is None for end in _ENDS):
            continue
        nodes = {end: _fit_for_xml(plain(row[end])) for end in _ENDS}
        network.add_edge(nodes["source"], nodes["target"], key=number)
        for column in columns:
            end, _, attribute = column.partition("_")
            if column in _ENDS or (value := _fit_for_xml(native(row[column]))) is None:
                continue
            if end in _ENDS:
                network.nodes[nodes[end]][attribute] = value
            else:
                network.get_edge_data(nodes["source"], nodes["target"], number)[column] = value
    networkx.write_graphml(network, out, infer_numeric_types=True)


def _fit_for_xml(value: Any) -> Any:
    return _NOT_IN_XML.sub("\ufffd", value) if isinstance(value, str) else value
