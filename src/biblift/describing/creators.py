"""A work's signatures, and the creators whom the signatures of all works describe."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from msgspec.structs import replace

from biblift.describing.entities import MOST_VALUES, Described, Editor
from biblift.describing.institutions import affiliate
from biblift.describing.person_names import chosen_name
from biblift.describing.statements import label, number
from biblift.iris import name_term
from biblift.model.people import (
    Authority,
    Creator,
    CreatorKind,
    CreatorMention,
    Employment,
    Signature,
    Spelling,
)
from biblift.model.works import Links, Work
from biblift.ontology import ontology, with_wider
from biblift.rdf.terms import Description, Node, encode_path, literal
from biblift.resolving.people.stated import creator_kind

_CLASSES = ("dblp:Group", "dblp:Person", "dblp:AmbiguousCreator")


def sign(made: Described, work: Work, links: Links, stem: str, year: str | None, base: str) -> None:
    description, types, kinds = made.description, made.types, creator_types()
    keys, fragment, signature_types = _role(work.edited)
    publication = [made.subject]
    terms, names = [], []
    when = int(year) if year and len(year) < 6 and year.isdecimal() else 0
    for ordinal, (creator, signed) in enumerate(
        zip(work.creators, links.signatures, strict=True), 1
    ):
        term, name = signed.creator, f"{stem}{fragment}{ordinal}>"
        terms.append(term)
        names.append(name)
        types[term] = kinds[signed.kind]
        mention = CreatorMention(term, signed.kind, creator.name, signed.orcids)
        if signed.orcids or creator.ids:
            mention.year = when
        made.creators.append(mention)
        description[name] = signature = {
            "rdf:type": signature_types,
            "dblp:signatureOrdinal": number(ordinal),
            "dblp:signatureDblpName": [literal(creator.name)],
            "dblp:signatureCreator": [term],
            "dblp:signaturePublication": publication,
        }
        if creator.orcid and not signed.detached:
            signature["dblp:signatureOrcid"] = [f"<https://orcid.org/{encode_path(creator.orcid)}>"]
        if creator.affiliations:
            affiliate(made, signature, creator, links.institutions, base)
            if signed.inference or creator_kind(creator) is CreatorKind.PERSON:
                mention.affiliations = _employments(creator, when)
        if signed.inference or signed.name or creator.dblp or signed.in_dblp is not None:
            made.creators += _annotate(mention, creator, signed, base)
        if creator.statements:
            signature |= creator.statements | signature
    node = made.node
    distinct = list(dict.fromkeys(terms))
    for key in keys:
        node[key] = distinct
    node["dblp:hasSignature"] = names


def sign_volume(volume: str, node: Node, editors: Sequence[Editor]) -> Description:
    """Give its editors to a volume without a record, and describe their signatures."""
    keys, fragment, signature_types = _role(edited=True)
    signatures: Description = {
        f"{volume[:-1]}{fragment}{ordinal}>": {
            "rdf:type": signature_types,
            "dblp:signatureOrdinal": number(ordinal),
            "dblp:signatureDblpName": [literal(editor.name)],
            "dblp:signatureCreator": [editor.term],
            "dblp:signaturePublication": [volume],
        }
        for ordinal, editor in enumerate(editors, 1)
    }
    named = [Creator(each.name) for each in editors]
    node["rdfs:label"] = [label(named, node["rdfs:label"][0], None)]
    node["dblp:numberOfCreators"] = number(len(editors))
    node |= {key: list(dict.fromkeys(each.term for each in editors)) for key in keys}
    node["dblp:hasSignature"] = list(signatures)
    return signatures


def _annotate(
    mention: CreatorMention, creator: Creator, signed: Signature, base: str
) -> list[CreatorMention]:
    """Add what dblp, the user and matching say, and give a mention of each bucket concerned."""
    if signed.name or creator.dblp:
        authority = Authority.DBLP if creator.dblp else Authority.RECORD
        mention.spellings = (Spelling(authority, creator.name, 1, mention.year, mention.year),)
        if signed.name:
            mention.spellings += (Spelling(Authority.USER, signed.name, 1),)
    if signed.in_dblp is not None:
        mention.in_dblp = (signed.in_dblp,)
    if not signed.inference:
        return []
    mention.comment = signed.inference.comment
    people = (signed.creator,)
    return [
        CreatorMention(
            name_term(base, name), CreatorKind.AMBIGUOUS, name, uses=0, candidates=people
        )
        for name in signed.inference.buckets
    ]


@lru_cache
def _role(edited: bool) -> tuple[tuple[str, ...], str, list[str]]:
    """The properties that lead to the creators, and the fragment and types of a signature."""
    if edited:
        return with_wider("dblp:editedBy"), "#e", ontology().types_of("dblp:EditorSignature")
    return with_wider("dblp:authoredBy"), "#a", ontology().types_of("dblp:AuthorSignature")


def _employments(creator: Creator, when: int) -> tuple[Employment, ...]:
    named = [each.name for each in creator.affiliations if each.name != each.ror]
    names = list(dict.fromkeys(named))[:MOST_VALUES]
    return tuple([Employment(-when, place, name) for place, name in enumerate(names)])


@cache
def creator_types() -> list[list[str]]:
    """The types of each kind of creator."""
    return [ontology().types_of(name) for name in _CLASSES]


def combined_creators(mentions: Iterable[CreatorMention]) -> dict[str, CreatorMention]:
    """One mention for each creator: the same, and of a bounded size, in any order and grouping."""
    combined: dict[str, CreatorMention] = {}
    repeated: dict[str, list[CreatorMention]] = {}
    for mention in mentions:
        if (first := combined.setdefault(mention.key, mention)) is not mention:
            repeated.setdefault(mention.key, [first]).append(mention)
    for term, several in repeated.items():
        combined[term] = _one_creator(several)
    return combined


def _one_creator(mentions: list[CreatorMention]) -> CreatorMention:
    first = mentions[0]
    if not first.spellings and mentions.count(first) == len(mentions):
        return replace(first, uses=first.uses * len(mentions))
    used: dict[tuple[Authority, str], list[Spelling]] = {}
    for x in mentions:
        for each in x.spellings or [Spelling(Authority.RECORD, x.name, x.uses, x.year, x.year)]:
            used.setdefault((each.authority, each.name), []).append(each)
    latest: dict[str, Employment] = {}
    for affiliation in sorted([each for mention in mentions for each in mention.affiliations]):
        latest.setdefault(affiliation.name, affiliation)
    # Which spellings stay does not depend on their counts, so those that stay are counted exactly.
    spellings = tuple([_one_spelling(used[each]) for each in sorted(used)[:MOST_VALUES]])
    return CreatorMention(
        first.key,
        min([each.kind for each in mentions]),
        spellings[0].name,
        _united([each.orcids for each in mentions]),
        tuple(latest.values())[:MOST_VALUES],
        0,
        spellings,
        max([each.comment for each in mentions]),
        _united([each.in_dblp for each in mentions]),
        _united([each.candidates for each in mentions]),
    )


def _one_spelling(uses: list[Spelling]) -> Spelling:
    first = uses[0]
    if len(uses) == 1:
        return first
    since, until = min([x.since for x in uses if x.since], default=0), max([x.until for x in uses])
    return Spelling(first.authority, first.name, sum([each.uses for each in uses]), since, until)


def _united(values: list[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(sorted(set().union(*values))[:MOST_VALUES]) if any(values) else ()


def is_signed(mention: CreatorMention) -> bool:
    """Not so a bucket that only lists candidates, once its signatures have all been answered."""
    return bool(mention.uses) or any(each.uses for each in mention.spellings)


def describe_creator(mention: CreatorMention) -> Node:
    name = chosen_name(mention.spellings) if mention.spellings else mention.name
    names = [literal(name)]
    node = {"rdf:type": creator_types()[mention.kind], "rdfs:label": names}
    if len(mention.spellings) > 1:
        others = {each.name for each in mention.spellings} - {name}
        names = names + [literal(each) for each in sorted(others)]
    _state_primary(node, "dblp:primaryCreatorName", names)
    if mention.kind is CreatorKind.PERSON:
        if mention.orcids:
            node["dblp:orcid"] = [f"<https://orcid.org/{orcid}>" for orcid in mention.orcids]
        if mention.affiliations:
            affiliations = [literal(each.name) for each in mention.affiliations]
            _state_primary(node, "dblp:primaryAffiliation", affiliations)
        if mention.comment:
            node["rdfs:comment"] = [literal(mention.comment)]
    if mention.in_dblp or mention.candidates:
        _state_others(node, mention)
    return node


def _state_others(node: Node, mention: CreatorMention) -> None:
    """A bucket is dblp's creator only if dblp says so of all its signatures."""
    same, possible = [term for term in mention.in_dblp if term], list(mention.candidates)
    if mention.kind is CreatorKind.AMBIGUOUS:
        if len(mention.in_dblp) > 1:
            same, possible = [], possible + same
        if possible:
            node["dblp:possibleActualCreator"] = possible
    if same:
        node["owl:sameAs"] = same


def _state_primary(node: Node, primary: str, terms: list[str]) -> None:
    """The first term is the primary one, and the wider properties have them all."""
    for key in with_wider(primary):
        node[key] = terms
    if len(terms) > 1:
        node[primary] = terms[:1]
