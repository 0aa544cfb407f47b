"""Institutions as records state them: by ROR id, or by an exact name."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from biblift.iris import slug
from biblift.matching.edges import Usage
from biblift.model.institutions import Affiliation, Institution
from biblift.model.rows import Row, WorkKey
from biblift.model.works import Work
from biblift.rdf.terms import encode_path, text_of
from biblift.resolving.institutions.vocabulary import vocabulary

ROR = "<https://ror.org/"
_MOST_NAMES = 20

name_slug = lru_cache(4096)(slug)


class InstitutionClaim(Row, omit_defaults=True):
    """What a record, ROR itself or matching says of the institution whose term is the key."""

    institution: Institution
    aliases: tuple[str, ...] = ()
    official: bool = False
    acronyms: tuple[str, ...] = ()
    inactive: bool = False
    withdrawn_names: tuple[str, ...] = ()
    """If ROR withdrew the key's record. The institution is then its successor."""


class AffiliationText(Row):
    """The key is the text of an affiliation without a ROR id."""

    country: str | None
    works: list[WorkKey]


class ExactName(Row):
    """The key is the slug of a name that an institution with a ROR id has."""

    term: str
    country: str | None
    primary: bool
    active: bool = True


class Placed(Row):
    """The institutions that a text in this work names, unless it stands for itself."""

    text: str
    country: str | None
    institutions: tuple[Institution, ...]
    """As far as the text describes them. There are none in "Independent Researcher"."""


def ror_term(ror: str) -> str:
    return f"{ROR}{encode_path(ror)}>"


def text_term(base: str, text: str) -> str:
    """The institution that a text is, as long as nothing more is known."""
    return f"<{base}inst/{name_slug(text)}>"


def own_term(base: str, affiliation: Affiliation) -> str:
    return ror_term(affiliation.ror) if affiliation.ror else text_term(base, affiliation.name)


def as_stated(affiliation: Affiliation, term: str) -> Institution:
    names = () if affiliation.name == affiliation.ror else (affiliation.name,)
    parents = tuple([f"<{p}>" if ":" in p else ror_term(p) for p in affiliation.parents])
    return Institution(
        term, names, affiliation.country, affiliation.state, affiliation.city, parents
    )


def institution_rows(works: list[Work]) -> Iterator[Row]:
    users: dict[Affiliation, list[WorkKey]] = {}
    funders: set[Institution] = set()
    for work in works:
        for affiliation in {each for creator in work.creators for each in creator.affiliations}:
            users.setdefault(affiliation, []).append(work.key)
        for term, node in work.nodes.items() if work.nodes else ():
            if term.startswith(ROR):
                funders.add(Institution(term, tuple(map(text_of, node.get("schema:name", ())))))
    for affiliation, keys in users.items():
        if affiliation.ror:
            term = ror_term(affiliation.ror)
            yield InstitutionClaim(term, as_stated(affiliation, term), affiliation.aliases)
            yield Usage(term, keys)
        else:
            yield AffiliationText(affiliation.name, affiliation.country, keys)
    yield from (InstitutionClaim(funder.term, funder) for funder in funders)


def one_claim(claims: list[InstitutionClaim]) -> InstitutionClaim:
    """ROR's own account; else the shortest name, as long ones are addresses, and a full place."""
    aliases = tuple(sorted({alias for claim in claims for alias in claim.aliases}))
    if official := [claim for claim in claims if claim.official]:
        return replace(official[0], aliases=aliases)
    accounts = {claim.institution for claim in claims}
    names = {name for each in accounts for name in each.names}
    ranked = sorted(names, key=lambda name: (len(name), name.isupper(), name))
    places = {(each.country or "", each.state or "", each.city or "") for each in accounts}
    country, state, city = min(places, key=lambda place: (place.count(""), place))
    parents = sorted({parent for each in accounts for parent in each.parents})
    term = claims[0].key
    place = country or None, state or None, city or None
    institution = Institution(term, tuple(ranked[:_MOST_NAMES]), *place, tuple(parents))
    return InstitutionClaim(term, institution, aliases)


def only_bearer(bearers: list[ExactName]) -> ExactName | None:
    """The one institution that has a name. Active ones go first, and then primary names."""
    first = max((each.active, each.primary) for each in bearers)
    rivals = [each for each in bearers if (each.active, each.primary) == first]
    return rivals[0] if len({each.term for each in rivals}) == 1 else None


def exact_names(claim: InstitutionClaim) -> Iterator[ExactName]:
    """Not "Department of Physics", whatever ROR id a record puts beside it."""
    institution, known = claim.institution, vocabulary()
    active = not claim.inactive and not claim.withdrawn_names
    for place, name in enumerate(claim.withdrawn_names or institution.names):
        words = known.words(name)
        if known.unit.isdisjoint(words) or not known.is_generic(words):
            yield ExactName(slug(name), institution.term, institution.country, place == 0, active)


def as_in_dblp(institution: Institution, dblp: str, *, keep_ours: bool) -> Institution:
    """
    >>> ours = Institution("<urn:ours>")
    >>> as_in_dblp(ours, "<urn:dblp>", keep_ours=False).term
    '<urn:dblp>'
    >>> as_in_dblp(ours, "<urn:dblp>", keep_ours=True).same_as
    ('<urn:dblp>',)
    """
    if keep_ours:
        return replace(institution, same_as=(*institution.same_as, dblp))
    rors = (institution.term,) if institution.term.startswith(ROR) else ()
    return replace(institution, term=dblp, same_as=(*rors, *institution.same_as))
