"""A signature's affiliations."""

from functools import lru_cache

from biblift.describing.entities import Described, Mention
from biblift.iris import slug
from biblift.model.institutions import InstitutionLinks
from biblift.model.people import Creator
from biblift.rdf.terms import Node, encode_path, literal, term_of

_ORGANISATION = [term_of("schema:Organization")]


def affiliate(
    made: Described, signature: Node, creator: Creator, institutions: InstitutionLinks, base: str
) -> None:
    terms = []
    for affiliation in creator.affiliations:
        name, ror = affiliation.name, affiliation.ror
        term = f"<https://ror.org/{encode_path(ror)}>" if ror else f"<{base}org/{_slug(name)}>"
        if term not in made.types:
            made.types[term] = _ORGANISATION
            text = [literal(name)]
            node = {"rdf:type": _ORGANISATION, "rdfs:label": text, "schema:name": text}
            # Longer texts are addresses of departments; an id in place of a name is the worst.
            made.mentions.append(Mention(term, (int(name == ror), len(name)), node))
        terms.append(term)
    signature["schema:affiliation"] = terms if len(terms) == 1 else list(dict.fromkeys(terms))


_slug = lru_cache(64)(slug)
