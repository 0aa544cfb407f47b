"""Give a node's streams, volume and table of contents their final terms."""

from biblift.completion.iris import toc_term
from biblift.completion.placement import volumes_of
from biblift.linking.renames import Renames
from biblift.rdf.terms import Node


def link_venue(node: Node, base: str, renames: Renames, *, keep_name: bool = False) -> None:
    """`keep_name` keeps the journal's name as it stands."""
    streams = node.get("dblp:publishedInStream", ())
    for stream in streams:
        if rename := renames.get(stream):
            current = node["dblp:publishedInStream"]
            renamed = (rename.target if term == stream else term for term in current)
            node["dblp:publishedInStream"] = list(dict.fromkeys(renamed))
            _move_toc(node, volumes_of(base, stream), volumes_of(base, rename.root))
            if rename.detail and not keep_name and "dblp:publishedInJournal" in node:
                node["dblp:publishedIn"] = node["dblp:publishedInJournal"] = [rename.detail]
    if (volumes := node.get("dblp:publishedAsPartOf")) and (rename := renames.get(volumes[0])):
        node["dblp:publishedAsPartOf"] = list(dict.fromkeys([rename.target, *volumes[1:]]))
        _move_toc(node, toc_term(base, volumes[0]), rename.detail or toc_term(base, rename.root))


def link_thing(term: str, node: Node, base: str, renames: Renames) -> str:
    """The final term of a stream or volume, whose node is brought in line."""
    link_venue(node, base, renames)
    rename = renames.get(term)
    if rename is None:
        return term
    _move_toc(node, toc_term(base, term), rename.detail or toc_term(base, rename.root))
    return rename.target


def _move_toc(node: Node, start: str, new_start: str) -> None:
    tocs = node.get("dblp:listedOnTocPage")
    if tocs and tocs[0].startswith(start):
        moved = new_start + tocs[0][len(start) :]
        node["dblp:listedOnTocPage"] = list(dict.fromkeys([moved, *tocs[1:]]))
