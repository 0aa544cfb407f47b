"""Rows with a `?source` and a `?target` as GraphML, which Gephi reads."""

import re
from collections import defaultdict
from functools import cache
from typing import IO

from pyoxigraph import QuerySolutions

from biblift.errors import UsageError
from biblift.querying.formats import Answer, native, plain

_ENDS = ("source", "target")
_UNDIRECTED = re.compile(r"^#\s*undirected\s*$", re.MULTILINE)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_RESERVED = re.compile(r'[&<>"\t\n\r]')
_TYPES: dict[type, str] = {bool: "boolean", int: "long", float: "double", str: "string"}
_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
"""


def write_graphml(answer: Answer, query: str, out: IO[bytes]) -> None:
    """An edge for each row. `?source_x` and `?target_x` describe its nodes, other columns itself.

    The edges are directed unless the query has the comment `# undirected`.
    """
    columns = [v.value for v in answer.variables] if isinstance(answer, QuerySolutions) else []
    if not isinstance(answer, QuerySolutions) or not set(_ENDS) <= set(columns):
        raise UsageError("GraphML needs a query that selects ?source and ?target")
    ends = [columns.index(end) for end in _ENDS]
    further = [(at, *_owner(name)) for at, name in enumerate(columns) if at not in ends]
    keys, node_id = _Keys(), cache(lambda term: f'"{_escaped(plain(term))}"')
    data = cache(keys.data)
    nodes: dict[str, dict[str, str]] = defaultdict(dict)
    edges = []
    for number, row in enumerate(map(tuple, answer)):
        if any(row[at] is None for at in ends):
            continue
        source, target = (node_id(row[at]) for at in ends)
        edge: dict[str, str] = {}
        owners = {"source": nodes[source], "target": nodes[target], "edge": edge}
        for at, owner, name in further:
            if row[at] is not None:
                owners[owner][name] = data("edge" if owner == "edge" else "node", name, row[at])
        place = f'id="{number}" source={source} target={target}'
        edges.append(f"<edge {place}>{''.join(edge.values())}</edge>\n".encode())

    direction = "undirected" if _UNDIRECTED.search(query) else "directed"
    out.write(f'{_HEAD}{keys.declarations()}<graph edgedefault="{direction}">\n'.encode())
    for name, own in nodes.items():
        out.write(f"<node id={name}>{''.join(own.values())}</node>\n".encode())
    out.writelines(edges)
    out.write(b"</graph>\n</graphml>\n")


def _owner(column: str) -> tuple[str, str]:
    """What a column describes, and the name of the attribute."""
    end, _, attribute = column.partition("_")
    return (end, attribute) if end in _ENDS else ("edge", column)


class _Keys:
    """The attributes of nodes and of edges, with the types that their values have had."""

    def __init__(self) -> None:
        self._types: dict[tuple[str, str], set[str]] = defaultdict(set)

    def data(self, domain: str, name: str, term: object) -> str:
        value = native(term)
        self._types[domain, name].add(_TYPES[type(value)])
        text = str(value).lower() if isinstance(value, bool) else _escaped(str(value))
        return f'<data key="{domain}_{name}">{text}</data>'

    def declarations(self) -> str:
        return "".join(
            f'<key id="{domain}_{name}" for="{domain}" attr.name="{name}"'
            f' attr.type="{_common(types)}"/>\n'
            for (domain, name), types in self._types.items()
        )


def _common(types: set[str]) -> str:
    return min(types) if len(types) == 1 or types == {"double", "long"} else "string"


def _escaped(text: str) -> str:
    return _RESERVED.sub(lambda found: f"&#{ord(found[0])};", _NOT_IN_XML.sub("\ufffd", text))
