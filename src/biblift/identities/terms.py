"""What a term is made of, and whether it still fits a thing."""

import re
from functools import lru_cache
from urllib.parse import unquote

from biblift.iris import slug
from biblift.merging.venues import wording
from biblift.rdf.terms import Node, term_of, text_of
from biblift.resolving.institutions.vocabulary import vocabulary
from biblift.spelling import compatible

_OF_A_NAME = re.compile(
    r"(?:pid/(?:name|match)|inst|org|funder|rec/(?:conf|books)(?!/isbn/)|streams/(?:conf|repo)"
    r"|streams/(?:journals|series)(?!/[0-9]{4}-[0-9]{3}[0-9X]>))/"
)
_FAMILIES = {
    "pid": ("dblp:Creator", "dblp:creatorName"),
    "inst": ("dblp:Institution", "dblp:institutionName"),
    "org": ("schema:Organization", "dblp:institutionName"),
    "funder": ("schema:Organization", "dblp:institutionName"),
    "streams": ("dblp:Stream", "dblp:streamTitle"),
    "rec": ("dblp:Editorship", "dblp:title"),
}
"""By a term's folder: the class of what may succeed it, and where that has its other names."""
_SMALL_WORDS = {"the", "and"}


def is_made_of_a_name(base: str, term: str) -> bool:
    """Only such a term can pass to another thing without a decision.

    >>> [is_made_of_a_name("urn:", f"<urn:streams/journals/{x}>") for x in ("moss", "1234-567X")]
    [True, False]
    """
    return term.startswith(base, 1) and _OF_A_NAME.match(term, len(base) + 1) is not None


def fits(base: str, former: str, current: str, node: Node) -> bool:
    """Whether a thing still has the name that a term was made of."""
    family, *path = unquote(former[len(base) + 1 : -1]).split("/")
    kind, key = _FAMILIES[family]
    if term_of(kind) not in node.get("rdf:type", ()):
        return False
    names = [*node.get(key, ()), *node.get("schema:name", ()), *node.get("rdfs:label", ())]
    return any(_agrees(family, tuple(path), text_of(name), current) for name in names)


@lru_cache(4096)
def _agrees(family: str, path: tuple[str, ...], name: str, current: str) -> bool:
    last = path[-1]
    if family == "pid":
        written = last.rpartition("-")[0].replace("-", " ") if path[0] == "match" else last
        return compatible(written.replace("_", " "), name)
    words, ours = last.split("-"), unquote(slug(name)).split("-")
    if family not in ("streams", "rec"):
        return words == ours or _names_institution(words, name, in_address=family == "inst")
    if set(words) - _SMALL_WORDS == set(ours) - _SMALL_WORDS:
        return True
    if family == "rec":
        return set(words) - {"proceedings", "of", "the"} == set(ours) - {"proceedings", "of", "the"}
    # A conference's term is made of its acronym, of its subject, or of both.
    acronym = current[:-1].rpartition("/")[2].split("-")[0]
    subject = wording.subject(name.rpartition(" (")[0] or name)
    is_named = words[0] == acronym and set(words[1:]) <= set(ours)
    return path[0] == "conf" and (is_named or words == unquote(slug(" ".join(subject))).split("-"))


def _names_institution(words: list[str], name: str, *, in_address: bool) -> bool:
    """The same words in any order; or the name between a department and an address."""
    known = vocabulary()
    text, own = known.words(" ".join(words)), known.words(name)
    if known.key(text) == known.key(own):
        return True
    for start in range(len(text) - len(own) + 1) if in_address and len(own) > 1 else ():
        before, after = text[:start], text[start + len(own) :]
        if text[start : start + len(own)] == own and known.whole.isdisjoint(before + after):
            is_unit = not before or before[0] in known.units
            return is_unit and not (after and after[0] in known.generic)
    return False


def owner_of(base: str, contents: str) -> str:
    """The journal or volume of a table of contents.

    >>> owner_of("urn:", "<urn:db/journals/moss/4>"), owner_of("urn:", "<urn:db/conf/isbn/1>")
    ('<urn:streams/journals/moss>', '<urn:rec/conf/isbn/1>')
    """
    path = contents[len(base) + 4 : -1]
    if path.startswith("journals/"):
        return f"<{base}streams/{path.rpartition('/')[0]}>"
    return f"<{base}rec/{path}>"
