"""A work's description: the publication, with the signatures and identifiers that it owns."""

import re
from functools import lru_cache
from typing import NamedTuple

from biblift.completion.iris import (
    cited_terms,
    creator_term,
    doi_term,
    slug,
    toc_term,
    web_term,
    work_stem,
)
from biblift.completion.ontology import add_superproperties, ontology
from biblift.completion.placement import (
    BOOK,
    DATA,
    EDITORSHIP,
    INFORMAL,
    INPROCEEDINGS,
    PROCEEDINGS,
    WHOLES,
    Placement,
    Placer,
)
from biblift.completion.statements import label, with_stop, year_term
from biblift.completion.things import AMBIGUOUS, GROUP, PERSON, Thing, creator_types
from biblift.completion.venues import VenueNames
from biblift.merging.model import OWN, SELF, Creator, Work
from biblift.rdf.terms import Description, Node, encode_path, literal, term_of, text_of

_WITHDRAWN = term_of("dblp:Withdrawn")
_INTEGER = term_of("xsd:integer")
_SMALL_NUMBERS = [[f'"{number}"^^{_INTEGER}'] for number in range(200)]
_IDENTIFIER = [term_of("datacite:ResourceIdentifier")]
_DOI_SCHEME = [term_of("datacite:doi")]
_ORGANISATION = [term_of("schema:Organization")]
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9-]*")
_SHOWN_FIRST = frozenset({"rdf:type", "dblp:title"})


class Completed(NamedTuple):
    description: Description
    types: dict[str, list[str]]
    """The types of the things that the description points to."""
    placement: Placement
    things: list[tuple[str, Thing]]
    """Organisations, and the shared nodes of the mapping."""
    year: str | None


def creator_kind(creator: Creator) -> int:
    if creator.group:
        return GROUP
    identified = creator.orcid or creator.ids or creator.dblp
    return PERSON if identified and not creator.ambiguous else AMBIGUOUS


class Completer:
    def __init__(self, base: str, venue_names: VenueNames) -> None:
        self._base = base
        self._placer = Placer(base, venue_names)
        self._ontology = ontology()
        self._creator_types = creator_types()
        self._roles = {
            False: ("dblp:authoredBy", "#a", ontology().types_of("dblp:AuthorSignature")),
            True: ("dblp:editedBy", "#e", ontology().types_of("dblp:EditorSignature")),
        }

    def complete(self, work: Work, rank: int) -> Completed:
        """Derive dblp's statements. `rank` is the place of the work's source in the precedence."""
        facts = work.facts
        stem = work_stem(self._base, work.key, has_doi="lift:doi" in facts)
        subject = work.term or f"{stem}>"
        kind, types = self._kind(work)
        titles = facts.get("dblp:title")
        years = facts.get("dblp:yearOfPublication")
        year = text_of(years[0]) if years else None
        whole_title = text_of(titles[0]) if titles and kind in WHOLES else ""
        placement = self._placer.place(kind, facts, whole_title, year, rank)
        event_year = None
        if kind in (INPROCEEDINGS, PROCEEDINGS):
            stated = facts.get("dblp:yearOfEvent")
            event_year = text_of(stated[0]) if stated else placement.event_year or year

        node: Node = {"rdf:type": types}
        if titles:
            title = with_stop(titles[0])
            node["rdfs:label"] = [label(work.creators, title, event_year or year)]
            node["dblp:title"] = [title, *titles[1:]]
        else:
            # So that the shapes report the missing title alone.
            node["rdfs:label"] = [literal(work.key)]
        node["dblp:bibtexType"] = self._ontology.bibtex[kind]
        completed = Completed({subject: node}, placement.types.copy(), placement, [], year)
        self._sign(work, stem, subject, completed)
        self._state_venue(work, kind, node, placement, year)
        if kind in (EDITORSHIP, PROCEEDINGS):
            node["dblp:listedOnTocPage"] = [toc_term(self._base, f"{stem}>")]
        elif event_year:
            node["dblp:yearOfEvent"] = facts.get("dblp:yearOfEvent") or [year_term(event_year)]
        self._identify(work, stem, node, completed.description)
        if "lift:cites" in facts:
            _cite(work, node)
        passed, widens = _passed_on(tuple(facts))
        for key in passed:
            node[key] = list(dict.fromkeys(node[key] + facts[key])) if key in node else facts[key]
        if work.nodes:
            _add_further_nodes(self._without_other_works(work), stem, subject, completed)
        if work.stated:
            _overrule(node, work.stated)
        if widens or work.stated:
            add_superproperties(node)
        return completed

    def _state(self, node: Node, key: str, terms: list[str]) -> None:
        node[key] = terms
        for wider in self._ontology.wider[key]:
            node[wider] = terms

    def _without_other_works(self, work: Work) -> Description:
        """A work is described by its own records alone, or it would be described twice."""
        nodes = dict(work.nodes or {})
        for term in [term for term in nodes if term.startswith(f"<{self._base}rec/")]:
            del nodes[term]
            work.notes.append(("statements about another work were left out", text_of(term)))
        return nodes

    def _kind(self, work: Work) -> tuple[str, list[str]]:
        """The kind of work that decides its statements, and all the types that are written."""
        known = self._ontology.bibtex
        stated = work.facts.get("rdf:type", ())
        if len(stated) == 1 and stated[0] in known:
            kind, others = stated[0], []
        else:
            kind = next((term for term in stated if term in known), INFORMAL)
            others = [term for term in stated if term not in known]
        if kind == BOOK and work.edited:
            kind = EDITORSHIP
        types = self._ontology.types[_WITHDRAWN if "lift:retracted" in work.facts else kind]
        if others:
            types = list(dict.fromkeys(types + others))
        return INFORMAL if kind == _WITHDRAWN else kind, types

    def _sign(self, work: Work, stem: str, subject: str, completed: Completed) -> None:
        description, types = completed.description, completed.types
        node = description[subject]
        node["dblp:numberOfCreators"] = _number(len(work.creators))
        if not work.creators:
            return
        key, fragment, signature_types = self._roles[work.edited]
        publication = [subject]
        terms, signatures = [], []
        for ordinal, creator in enumerate(work.creators, 1):
            term = creator_term(self._base, creator)
            types[term] = self._creator_types[creator_kind(creator)]
            name = f"{stem}{fragment}{ordinal}>"
            description[name] = signature = {
                "rdf:type": signature_types,
                "dblp:signatureOrdinal": _number(ordinal),
                "dblp:signatureDblpName": [literal(creator.name)],
                "dblp:signatureCreator": [term],
                "dblp:signaturePublication": publication,
            }
            if creator.orcid:
                orcid = f"<https://orcid.org/{encode_path(creator.orcid)}>"
                signature["dblp:signatureOrcid"] = [orcid]
            if creator.affiliations:
                signature["schema:affiliation"] = self._affiliate(creator, completed)
            if creator.statements:
                signature |= creator.statements | signature
            terms.append(term)
            signatures.append(name)
        self._state(node, key, terms if len(terms) == 1 else list(dict.fromkeys(terms)))
        node["dblp:hasSignature"] = signatures

    def _affiliate(self, creator: Creator, completed: Completed) -> list[str]:
        terms = []
        for name, ror in creator.affiliations:
            term = f"<https://ror.org/{encode_path(ror)}>" if ror else self._organisation(name)
            if term not in completed.types:
                completed.types[term] = _ORGANISATION
                text = [literal(name)]
                node = {"rdf:type": _ORGANISATION, "rdfs:label": text, "schema:name": text}
                # Longer texts are addresses of departments; an id in place of a name is the worst.
                completed.things.append((term, Thing((int(name == ror), len(name)), node)))
            terms.append(term)
        return terms if len(terms) == 1 else list(dict.fromkeys(terms))

    def _organisation(self, name: str) -> str:
        return f"<{self._base}org/{slug(name)}>"

    def _state_venue(
        self, work: Work, kind: str, node: Node, placement: Placement, year: str | None
    ) -> None:
        node |= placement.statements
        get = work.facts.get
        if placement.volumes or "dblp:publishedInJournal" in node:
            volume, issue = get("lift:volume"), get("lift:issue")
            if volume:
                node["dblp:publishedInJournalVolume"] = [literal(volume)]
            if issue:
                node["dblp:publishedInJournalVolumeIssue"] = [literal(issue)]
            if placement.volumes and (page := volume or year):
                page = page if page.isdecimal() and page.isascii() else slug(page)
                node["dblp:listedOnTocPage"] = [f"{placement.volumes}{page}>"]
        if kind == DATA and (publisher := get("lift:publisher")):
            node["dblp:publishedBy"] = [literal(publisher)]

    def _identify(self, work: Work, stem: str, node: Node, description: Description) -> None:
        facts = work.facts
        names = []
        if doi := facts.get("lift:doi"):
            iri = doi_term(doi)
            node["dblp:doi"] = [iri]
            self._state(node, "dblp:primaryDocumentPage", node["dblp:doi"])
            node["owl:sameAs"] = [iri, f"<http://dx.{iri[9:]}"]
            names.append(f"{stem}#doi>")
            upper = doi.upper() if doi.isascii() else doi.encode().upper().decode()
            description[names[0]] = _identifier(_DOI_SCHEME, upper)
        elif page := facts.get("lift:landingPage"):
            self._state(node, "dblp:primaryDocumentPage", [web_term(page)])
        seen = {"doi": len(names)}
        for identifier in (
            sorted(set(facts["lift:identifier"])) if "lift:identifier" in facts else ()
        ):
            scheme, _, value = identifier.partition(":")
            if not value or not _SCHEME.fullmatch(scheme):
                work.notes.append(("an identifier without a scheme was left out", identifier))
            elif (scheme, value.lower()) != ("doi", doi):
                seen[scheme] = count = seen.get(scheme, 0) + 1
                names.append(f"{stem}#{scheme}{f'.{count}' if count > 1 else ''}>")
                description[names[-1]] = _identifier([term_of(f"datacite:{scheme}")], value)
        if names:
            node["datacite:hasIdentifier"] = names


@lru_cache(1024)
def _passed_on(keys: tuple[str, ...]) -> tuple[list[str], bool]:
    """The facts that are exported as they are, and whether any of them has a superproperty."""
    passed = [key for key in keys if not key.startswith("lift:") and key not in _SHOWN_FIRST]
    return passed, any(key in ontology().wider for key in passed)


def _number(number: int) -> list[str]:
    return _SMALL_NUMBERS[number] if number < 200 else [f'"{number}"^^{_INTEGER}']


def _identifier(scheme: list[str], value: str) -> Node:
    return {
        "rdf:type": _IDENTIFIER,
        "datacite:usesIdentifierScheme": scheme,
        "litre:hasLiteralValue": [literal(value)],
    }


def _cite(work: Work, node: Node) -> None:
    listed = work.facts["lift:cites"]
    references = dict.fromkeys(listed)
    if len(references) < len(listed):
        work.notes.append(("a reference that is listed twice counts once", ""))
    for own in (work.key, *work.facts.get("lift:alias", ())):
        if own in references:
            del references[own]
            work.notes.append(("a work's citation of itself was left out", ""))
    if references:
        node["cito:cites"] = cited_terms(references)


def _overrule(node: Node, stated: Node) -> None:
    if "dblp:publishedIn" in stated:
        narrower = [
            key for key in ("dblp:publishedInJournal", "dblp:publishedInBook") if key in node
        ]
        stated = dict.fromkeys(narrower, stated["dblp:publishedIn"]) | stated
    for key, terms in stated.items():
        node[key] = terms
        if not terms:
            del node[key]


def _add_further_nodes(nodes: Description, stem: str, subject: str, completed: Completed) -> None:
    def named(term: str) -> str:
        return f"{stem}{term[1:]}" if term.startswith(OWN) else subject if term == SELF else term

    def with_names(node: Node) -> Node:
        return {key: [named(term) for term in terms] for key, terms in node.items()}

    description = completed.description
    description[subject].update(with_names(description[subject]))
    for term, node in nodes.items():
        if term.startswith(OWN):
            description[named(term)] = with_names(node) | description.get(named(term), {})
        elif term not in completed.types:
            completed.types[term] = node.get("rdf:type", [])
            completed.things.append((term, Thing((2, 0), with_names(node))))
