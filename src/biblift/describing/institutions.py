"""A signature's affiliations as the record words them, and the institutions that they name."""

from functools import cache, lru_cache
from typing import NamedTuple

from biblift.describing.entities import Described, Mention
from biblift.model.institutions import Institution, InstitutionLinks
from biblift.model.people import Creator
from biblift.rdf.terms import Node, literal, term_of
from biblift.resolving.institutions.stated import ROR, name_slug, ror_term
from biblift.resolving.institutions.vocabulary import vocabulary

_ORGANISATION = [term_of("schema:Organization")]
_INSTITUTION = [term_of("dblp:Institution")]
_PLACE = [term_of("schema:Place")]


def affiliate(
    made: Described, signature: Node, creator: Creator, institutions: InstitutionLinks, base: str
) -> None:
    organisations, named = [], []
    for affiliation in creator.affiliations:
        for institution in institutions[affiliation]:
            if made.types.get(institution.term, _ORGANISATION) is _ORGANISATION:
                described = _described(institution, base)
                made.types[institution.term] = described.types
                made.mentions += described.mentions
            named.append(institution.term)
        name, ror = affiliation.name, affiliation.ror
        term = ror_term(ror) if ror else f"<{base}org/{name_slug(name)}>"
        if term not in made.types:
            made.types[term] = _ORGANISATION
            made.mentions.append(_organisation(term, None if name == ror else name))
        organisations.append(term)
    signature["schema:affiliation"] = _distinct(organisations)
    if named:
        signature["dblp:signatureInstitution"] = _distinct(named)


def _distinct(terms: list[str]) -> list[str]:
    return terms if len(terms) == 1 else list(dict.fromkeys(terms))


def _organisation(term: str, name: str | None) -> Mention:
    if not name:
        return Mention(term, (3, 0), {"rdf:type": _ORGANISATION})
    text = [literal(name)]
    # Longer texts are addresses of departments.
    return Mention(
        term, (0, len(name)), {"rdf:type": _ORGANISATION, "rdfs:label": text, "schema:name": text}
    )


class _Described(NamedTuple):
    types: list[str]
    mentions: list[Mention]


@lru_cache(128)
def _described(institution: Institution, base: str) -> _Described:
    """One with a ROR id is also the organisation that affiliations and funders point to."""
    registered = institution.term.startswith(ROR)
    node = {"rdf:type": _INSTITUTION + _ORGANISATION if registered else _INSTITUTION}
    mentions = []
    if names := [literal(name) for name in institution.names]:
        node["rdfs:label"] = node["dblp:primaryInstitutionName"] = names[:1]
        node["dblp:institutionName"] = names
        if registered:
            node["schema:name"] = names[:1]
    if institution.country or institution.state or institution.city:
        mentions.append(_location(institution.country, institution.state, institution.city, base))
        node["dblp:hasLocation"] = [mentions[0].key]
    if institution.parents:
        node["schema:parentOrganization"] = list(institution.parents)
        mentions += [_organisation(parent, None) for parent in institution.parents]
        mentions += [each for one in institution.above for each in _described(one, base).mentions]
    if institution.same_as:
        node["owl:sameAs"] = list(institution.same_as)
    # The fullest account wins, and then one that is not in capitals.
    rank = -1, -2 * len(node) + (not names or names[0].isupper())
    return _Described(node["rdf:type"], [*mentions, Mention(institution.term, rank, node)])


@lru_cache(1024)
def _location(code: str | None, state: str | None, city: str | None, base: str) -> Mention:
    names = {
        "dblp:cityName": city,
        "dblp:stateName": state,
        "dblp:countryName": code and _country_name(code),
    }
    node = {"rdf:type": _PLACE, "rdfs:label": [literal(", ".join(filter(None, names.values())))]}
    node |= {key: [literal(name)] for key, name in names.items() if name}
    path = "/".join(name_slug(part) if part else "-" for part in (code, state, city))
    return Mention(f"<{base}loc/{path.removesuffix('/-').removesuffix('/-')}>", (0, 0), node)


@cache
def _country_name(code: str) -> str:
    """A code that ISO 3166 lacks stands for itself.

    >>> _country_name("DE"), _country_name("KR"), _country_name("RU"), _country_name("ZZ")
    ('Germany', 'South Korea', 'Russia', 'ZZ')
    """
    if usual := vocabulary().country_names.get(code):
        return usual
    import pycountry  # Slow to load, and many inputs name no country.

    country = pycountry.countries.get(alpha_2=code)
    return str(getattr(country, "common_name", country.name)) if country else code
