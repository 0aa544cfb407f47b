"""What ontology/ says follows from a class or a property."""

from functools import cache, lru_cache
from typing import NamedTuple

from pyoxigraph import RdfFormat, parse

from biblift.files import ONTOLOGY
from biblift.model.works import Work
from biblift.rdf.terms import LIFT, PREFIXES, Node, key_of, term_of

ARTICLE = term_of("dblp:Article")
BOOK = term_of("dblp:Book")
DATA = term_of("dblp:Data")
EDITORSHIP = term_of("dblp:Editorship")
INCOLLECTION = term_of("dblp:Incollection")
INFORMAL = term_of("dblp:Informal")
INPROCEEDINGS = term_of("dblp:Inproceedings")
PROCEEDINGS = term_of("lift:Proceedings")
REPORT = term_of("lift:Report")
THESIS = term_of("lift:Thesis")
MASTERS_THESIS = term_of("lift:MastersThesis")
WEB_PAGE = term_of("lift:WebPage")
WITHDRAWN = term_of("dblp:Withdrawn")
WHOLES = (BOOK, EDITORSHIP, PROCEEDINGS, THESIS, MASTERS_THESIS)
"""The kinds of work that are volumes themselves."""
PARTS = (INCOLLECTION, INPROCEEDINGS, term_of("dblp:Reference"))
"""The kinds of work that are in a volume."""
INFORMAL_KINDS = (INFORMAL, REPORT, WEB_PAGE)


class Ontology(NamedTuple):
    types: dict[str, list[str]]
    """A class's term -> the types that are written for it, the widest first."""
    wider: dict[str, list[str]]
    """A property's key -> the keys of the superproperties that are written with it."""
    bibtex: dict[str, list[str]]
    """The term of a kind of work -> its dblp:bibtexType."""
    ranges: dict[str, str]
    """A property's key -> the IRI of its range."""

    def types_of(self, name: str) -> list[str]:
        return self.types[term_of(name)]


@cache
def ontology() -> Ontology:
    stated: dict[str, dict[str, list[str]]] = {}
    for file in sorted(ONTOLOGY.glob("*.ttl")):
        for subject, predicate, value, _ in parse(path=file, format=RdfFormat.TURTLE):
            stated.setdefault(predicate.value, {}).setdefault(subject.value, []).append(value.value)
    rdfs = PREFIXES["rdfs"]
    implicit = stated[f"{LIFT}implicit"]

    def written(iri: str, parents: dict[str, list[str]]) -> list[str]:
        above = [each for parent in parents.get(iri, ()) for each in written(parent, parents)]
        return above if iri in implicit or iri.startswith(LIFT) else [*above, iri]

    classes, properties = stated[f"{rdfs}subClassOf"], stated[f"{rdfs}subPropertyOf"]
    wider = {
        key_of(iri): [key_of(each) for each in reversed(written(iri, properties)) if each != iri]
        for iri in properties
    }
    return Ontology(
        types={f"<{iri}>": [f"<{each}>" for each in written(iri, classes)] for iri in classes},
        wider={key: keys for key, keys in wider.items() if keys},
        bibtex={f"<{iri}>": [f"<{kind[0]}>"] for iri, kind in stated[f"{LIFT}bibtexType"].items()},
        ranges={key_of(iri): found[0] for iri, found in stated[f"{rdfs}range"].items()},
    )


@cache
def schema_keys() -> frozenset[str]:
    """The classes and properties of dblp's schema, such as "dblp:title"."""
    statements = parse(path=ONTOLOGY / "dblp.ttl", format=RdfFormat.TURTLE)
    return frozenset(key_of(statement.subject.value) for statement in statements)


class Kind(NamedTuple):
    term: str
    """The kind of work, which decides its statements."""
    types: list[str]
    """All the types that are written for it."""
    form: str
    """The same as `term`, but it tells a report and a web page from other informal works."""


def kind_of(work: Work) -> Kind:
    facts = work.facts
    return _kind(tuple(facts.get("rdf:type", ())), work.edited, "lift:retracted" in facts)


@lru_cache(1024)
def _kind(stated: tuple[str, ...], edited: bool, retracted: bool) -> Kind:
    known = ontology().bibtex
    kind = next((term for term in stated if term in known), INFORMAL)
    if kind == BOOK and edited:
        kind = EDITORSHIP
    types = ontology().types[WITHDRAWN if retracted else kind]
    others = [term for term in stated if term not in known]
    form = INFORMAL if kind == WITHDRAWN else kind
    term = INFORMAL if form in INFORMAL_KINDS else form
    return Kind(term, list(dict.fromkeys(types + others)), form)


@cache
def with_wider(key: str) -> tuple[str, ...]:
    """A property, then the superproperties that are written with it."""
    return (key, *ontology().wider.get(key, ()))


def add_superproperties(node: Node) -> None:
    """State each value under the wider properties too."""
    wider = ontology().wider
    for key in [key for key in node if key in wider]:
        terms = node[key]
        for wide in wider[key]:
            present = node.setdefault(wide, terms)
            if present is not terms:
                node[wide] = list(dict.fromkeys(present + terms))
