"""A work's signatures, and the creators whom the signatures of all works describe."""

from collections.abc import Iterable
from functools import cache, lru_cache

from biblift.describing.entities import MOST_VALUES, Described
from biblift.describing.institutions import affiliate
from biblift.describing.statements import number
from biblift.model.people import Creator, CreatorKind, CreatorMention, Employment
from biblift.model.works import Links, Work
from biblift.ontology import ontology, with_wider
from biblift.rdf.terms import Node, encode_path, literal
from biblift.resolving.people import creator_kind

_CLASSES = ("dblp:Group", "dblp:Person", "dblp:AmbiguousCreator")


def sign(made: Described, work: Work, links: Links, stem: str, year: str | None, base: str) -> None:
    description, types, kinds = made.description, made.types, creator_types()
    keys, fragment, signature_types = _role(work.edited)
    publication = [made.subject]
    terms, names = [], []
    for ordinal, (creator, signed) in enumerate(
        zip(work.creators, links.signatures, strict=True), 1
    ):
        term, name = signed.creator, f"{stem}{fragment}{ordinal}>"
        terms.append(term)
        names.append(name)
        types[term] = kinds[signed.kind]
        mention = CreatorMention(term, signed.kind, creator.name, signed.orcids)
        made.creators.append(mention)
        description[name] = signature = {
            "rdf:type": signature_types,
            "dblp:signatureOrdinal": number(ordinal),
            "dblp:signatureDblpName": [literal(creator.name)],
            "dblp:signatureCreator": [term],
            "dblp:signaturePublication": publication,
        }
        if creator.orcid:
            signature["dblp:signatureOrcid"] = [f"<https://orcid.org/{encode_path(creator.orcid)}>"]
        if creator.affiliations:
            affiliate(made, signature, creator, links.institutions, base)
            if creator_kind(creator) is CreatorKind.PERSON:
                mention.affiliations = _employments(creator, year)
        if creator.dblp:
            mention.named_by_dblp = True
        if creator.statements:
            signature |= creator.statements | signature
    node = made.node
    distinct = list(dict.fromkeys(terms))
    for key in keys:
        node[key] = distinct
    node["dblp:hasSignature"] = names


@lru_cache
def _role(edited: bool) -> tuple[tuple[str, ...], str, list[str]]:
    """The properties that lead to the creators, and the fragment and types of a signature."""
    if edited:
        return with_wider("dblp:editedBy"), "#e", ontology().types_of("dblp:EditorSignature")
    return with_wider("dblp:authoredBy"), "#a", ontology().types_of("dblp:AuthorSignature")


def _employments(creator: Creator, year: str | None) -> tuple[Employment, ...]:
    when = int(year) if year and len(year) < 6 and year.isdecimal() else 0
    names = list(dict.fromkeys([each.name for each in creator.affiliations]))[:MOST_VALUES]
    return tuple([Employment(-when, place, name) for place, name in enumerate(names)])


@cache
def creator_types() -> list[list[str]]:
    """The types of each kind of creator."""
    return [ontology().types_of(name) for name in _CLASSES]


def combined_creators(mentions: Iterable[CreatorMention]) -> dict[str, CreatorMention]:
    """One mention for each creator."""
    combined: dict[str, CreatorMention] = {}
    for mention in mentions:
        known = combined.setdefault(mention.key, mention)
        if known is not mention and known != mention:
            combined[mention.key] = _one_creator(known, mention)
    return combined


def _one_creator(one: CreatorMention, other: CreatorMention) -> CreatorMention:
    primary = min(one, other, key=_name_rank)
    names = {one.name, other.name, *one.other_names, *other.other_names}
    latest: dict[str, Employment] = {}
    for affiliation in sorted(one.affiliations + other.affiliations):
        latest.setdefault(affiliation.name, affiliation)
    return CreatorMention(
        one.key,
        min(one.kind, other.kind),
        primary.name,
        tuple(sorted({*one.orcids, *other.orcids})[:MOST_VALUES]),
        tuple(latest.values())[:MOST_VALUES],
        primary.named_by_dblp,
        tuple(sorted(names)[:MOST_VALUES]),
    )


def _name_rank(mention: CreatorMention) -> tuple[bool, bool, int, int, bool, str]:
    """dblp's name, else the one that is most written out, with its accents and not in capitals."""
    name = mention.name
    words = name.replace(".", " ").replace("-", " ").split()
    written_out = sum(len(word) for word in words if len(word) > 1)
    return (
        not mention.named_by_dblp,
        name.isupper(),
        -written_out,
        -len(words),
        name.isascii(),
        name,
    )


def describe_creator(mention: CreatorMention) -> Node:
    names = [literal(mention.name)]
    node = {"rdf:type": creator_types()[mention.kind], "rdfs:label": names}
    if mention.other_names:
        names = names + [literal(each) for each in mention.other_names if each != mention.name]
    _state_primary(node, "dblp:primaryCreatorName", names)
    if mention.kind is CreatorKind.PERSON:
        if mention.orcids:
            node["dblp:orcid"] = [f"<https://orcid.org/{orcid}>" for orcid in mention.orcids]
        if mention.affiliations:
            affiliations = [literal(each.name) for each in mention.affiliations]
            _state_primary(node, "dblp:primaryAffiliation", affiliations)
    return node


def _state_primary(node: Node, primary: str, terms: list[str]) -> None:
    """The first term is the primary one, and the wider properties have them all."""
    for key in with_wider(primary):
        node[key] = terms
    if len(terms) > 1:
        node[primary] = terms[:1]
