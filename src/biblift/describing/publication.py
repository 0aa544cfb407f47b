"""A work's description: the publication, with the signatures and identifiers that it owns."""

import re
from functools import lru_cache

from msgspec import Struct

from biblift.describing.entities import (
    MOST_VALUES,
    CreatorMention,
    Employment,
    Mention,
    creator_types,
    own_record,
)
from biblift.describing.statements import label, number, with_stop, year_term
from biblift.describing.venues import place_as_in_dblp, placement_of
from biblift.iris import cited_terms, doi_term, slug, toc_term, web_term, work_path, work_stem
from biblift.model import OWN, SELF, Creator, CreatorKind, Links, Note, VenueLinks, Work
from biblift.ontology import (
    DATA,
    EDITORSHIP,
    INPROCEEDINGS,
    PROCEEDINGS,
    WHOLES,
    add_superproperties,
    kind_of,
    ontology,
    with_wider,
)
from biblift.rdf.terms import Description, Node, encode_path, literal, term_of, text_of
from biblift.resolving.people import creator_kind

_IDENTIFIER = [term_of("datacite:ResourceIdentifier")]
_DOI_SCHEME = [term_of("datacite:doi")]
_ORGANISATION = [term_of("schema:Organization")]
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9-]*")
_SHOWN_FIRST = frozenset({"rdf:type", "dblp:title"})
_VENUE = "dblp:publishedIn"
_placement_of = lru_cache(2048)(placement_of)


class Described(Struct, gc=False):
    subject: str
    year: str | None
    description: Description
    types: dict[str, list[str]]
    """The types of the entities that the description points to."""
    creators: list[CreatorMention]
    mentions: list[Mention]
    notes: list[Note]

    @property
    def node(self) -> Node:
        return self.description[self.subject]


def describe(work: Work, links: Links, base: str) -> Described:
    """dblp's statements about a work, and what it says of the entities that it mentions."""
    facts, kind = work.facts, work.venue.kind
    stem = work_stem(base, work)
    subject = work.dblp.term if work.dblp else f"{stem}>"
    year = (
        text_of(facts["dblp:yearOfPublication"][0]) if "dblp:yearOfPublication" in facts else None
    )
    event_year = None
    if kind in (INPROCEEDINGS, PROCEEDINGS):
        stated = facts.get("dblp:yearOfEvent")
        event_year = text_of(stated[0]) if stated else work.venue.event_year or year

    node: Node = {"rdf:type": kind_of(work).types}
    if titles := facts.get("dblp:title"):
        title = with_stop(titles[0])
        node["rdfs:label"] = [label(work.creators, title, event_year or year)]
        node["dblp:title"] = [title, *titles[1:]]
    else:
        # So that the shapes report the missing title alone.
        node["rdfs:label"] = [literal(work.key)]
    node["dblp:bibtexType"] = ontology().bibtex[kind]
    node["dblp:numberOfCreators"] = number(len(work.creators))

    placement = _placement_of(links.venue)
    made = Described(
        subject, year, {subject: node}, placement.types.copy(), [], placement.mentions(), []
    )
    if work.creators:
        _sign(made, work, links, stem, year, base)
    node |= placement.statements
    _locate(node, work, links.venue, year, base)
    if event_year and kind == INPROCEEDINGS:
        node["dblp:yearOfEvent"] = facts.get("dblp:yearOfEvent") or [year_term(event_year)]
    _identify(made, work, stem)
    if "lift:cites" in facts:
        _cite(made, work, links.cited)
    passed, widens = _passed_on(tuple(facts))
    for key in passed:
        node[key] = list(dict.fromkeys(node[key] + facts[key])) if key in node else facts[key]
    if work.nodes:
        _add_further_nodes(made, work.nodes, stem, base)
    _overrule(node, work, links.venue)
    if widens or work.stated:
        add_superproperties(node)
    if work.dblp:
        mentions = place_as_in_dblp(node, work.dblp, placement)
        made.types.update((each.key, each.node["rdf:type"]) for each in mentions)
        made.mentions += mentions
    if work.dblp or kind in WHOLES:
        made.mentions.append(own_record(subject))
    return made


def _sign(
    made: Described, work: Work, links: Links, stem: str, year: str | None, base: str
) -> None:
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
            signature["schema:affiliation"] = _affiliate(made, creator, base)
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


def _affiliate(made: Described, creator: Creator, base: str) -> list[str]:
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
    return terms if len(terms) == 1 else list(dict.fromkeys(terms))


_slug = lru_cache(64)(slug)


def _locate(node: Node, work: Work, links: VenueLinks, year: str | None, base: str) -> None:
    """What is particular to the work within its venue."""
    get, venue = work.facts.get, work.venue
    journal = links.stream if venue.stream and venue.stream.kind == "Journal" else None
    if journal or "dblp:publishedInJournal" in node:
        volume, issue = get("lift:volume"), get("lift:issue")
        if volume:
            node["dblp:publishedInJournalVolume"] = [literal(volume)]
        if issue:
            node["dblp:publishedInJournalVolumeIssue"] = [literal(issue)]
        if journal and (page := volume or year):
            page = page if page.isdecimal() and page.isascii() else slug(page)
            node["dblp:listedOnTocPage"] = [toc_term(base, f"{journal.key}/{page}")]
    if venue.kind == DATA and (publisher := get("lift:publisher")):
        node["dblp:publishedBy"] = [literal(publisher)]
    if venue.kind in (EDITORSHIP, PROCEEDINGS):
        node["dblp:listedOnTocPage"] = [toc_term(base, work_path(work))]


def _identify(made: Described, work: Work, stem: str) -> None:
    facts, node = work.facts, made.node
    names = []
    if doi := facts.get("lift:doi"):
        iri = doi_term(doi)
        node["dblp:doi"] = pages = [iri]
        for key in with_wider("dblp:primaryDocumentPage"):
            node[key] = pages
        node["owl:sameAs"] = [iri, f"<http://dx.{iri.removeprefix('<https://')}"]
        names.append(f"{stem}#doi>")
        upper = doi.upper() if doi.isascii() else doi.encode().upper().decode()
        made.description[names[0]] = _identifier(_DOI_SCHEME, upper)
    elif page := facts.get("lift:landingPage"):
        for key in with_wider("dblp:primaryDocumentPage"):
            node[key] = [web_term(page)]
    seen = {"doi": len(names)}
    for identifier in sorted(set(facts["lift:identifier"])) if "lift:identifier" in facts else ():
        scheme, _, value = identifier.partition(":")
        if not value or not _SCHEME.fullmatch(scheme):
            made.notes.append(("an identifier without a scheme was left out", identifier))
        elif (scheme, value.lower()) != ("doi", doi):
            seen[scheme] = count = seen.get(scheme, 0) + 1
            names.append(f"{stem}#{scheme}{f'.{count}' if count > 1 else ''}>")
            made.description[names[-1]] = _identifier([term_of(f"datacite:{scheme}")], value)
    if names:
        node["datacite:hasIdentifier"] = names


def _identifier(scheme: list[str], value: str) -> Node:
    return {
        "rdf:type": _IDENTIFIER,
        "datacite:usesIdentifierScheme": scheme,
        "litre:hasLiteralValue": [literal(value)],
    }


def _cite(made: Described, work: Work, described: dict[str, str]) -> None:
    listed = work.facts["lift:cites"]
    references = dict.fromkeys(listed)
    if len(references) < len(listed):
        made.notes.append(("a reference that is listed twice counts once", ""))
    for own in (work.key, *work.facts.get("lift:alias", ())):
        if own in references:
            del references[own]
            made.notes.append(("a work's citation of itself was left out", ""))
    terms = cited_terms(references) if references else []
    if described:
        resolved = dict.fromkeys(map(described.get, references, terms))
        terms = [term for term in resolved if term and term != made.subject]
    if terms:
        made.node["cito:cites"] = terms


@lru_cache(1024)
def _passed_on(keys: tuple[str, ...]) -> tuple[list[str], bool]:
    """The facts that are exported as they are, and whether any of them has a superproperty."""
    passed = [key for key in keys if not key.startswith("lift:") and key not in _SHOWN_FIRST]
    return passed, any(key in ontology().wider for key in passed)


def _overrule(node: Node, work: Work, links: VenueLinks) -> None:
    """What dblp or the user states beats what is derived."""
    stated = work.stated or {}
    if _VENUE in stated:
        names = [key for key in ("dblp:publishedInJournal", "dblp:publishedInBook") if key in node]
        stated = dict.fromkeys(names, stated[_VENUE]) | stated
    elif links.stream and links.stream.dblp_name and "dblp:publishedInJournal" in node:
        name = [links.stream.dblp_name]
        stated = stated | dict.fromkeys(with_wider("dblp:publishedInJournal"), name)
    for key, terms in stated.items():
        node[key] = terms
        if not terms:
            del node[key]


def _add_further_nodes(made: Described, nodes: Description, stem: str, base: str) -> None:
    """The other subjects of a mapping: those that the work owns, and shared ones."""

    def named(term: str) -> str:
        return (
            f"{stem}{term[1:]}" if term.startswith(OWN) else made.subject if term == SELF else term
        )

    def with_names(node: Node) -> Node:
        return {key: [named(term) for term in terms] for key, terms in node.items()}

    description = made.description
    made.node.update(with_names(made.node))
    for term, node in nodes.items():
        if term.startswith(OWN):
            description[named(term)] = with_names(node) | description.get(named(term), {})
        elif term.startswith(f"<{base}rec/"):
            # A work is described by its own records alone, or it would be described twice.
            made.notes.append(("statements about another work were left out", text_of(term)))
        elif term not in made.types:
            made.types[term] = node.get("rdf:type", [])
            made.mentions.append(Mention(term, (2, 0), with_names(node)))
