"""A work's description: the publication, with the signatures and identifiers that it owns."""

import re
from functools import lru_cache

from biblift.describing.creators import sign
from biblift.describing.entities import Described, Mention, add_aliases, own_record
from biblift.describing.statements import label, number, with_stop, year_term
from biblift.describing.venues import locate, name_editors, place_as_in_dblp, placement_of
from biblift.iris import (
    cited_terms,
    doi_term,
    is_made_up,
    key_term,
    web_term,
    work_stem,
    work_term,
)
from biblift.model.venues import VenueLinks
from biblift.model.works import OWN, SELF, VOLUME_EDITORS, Links, Work
from biblift.ontology import (
    INPROCEEDINGS,
    PROCEEDINGS,
    WHOLES,
    add_superproperties,
    kind_of,
    ontology,
    with_wider,
)
from biblift.rdf.terms import Description, Node, literal, term_of, text_of

_IDENTIFIER = [term_of("datacite:ResourceIdentifier")]
_DOI_SCHEME = [term_of("datacite:doi")]
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9-]*")
_SHOWN_FIRST = frozenset({"rdf:type", "dblp:title"})
_VENUE = "dblp:publishedIn"
_placement_of = lru_cache(128)(placement_of)


def describe(work: Work, links: Links, base: str) -> Described:
    """dblp's statements about a work, and what it says of the entities that it mentions."""
    facts, kind = work.facts, work.venue.kind
    stem = work_stem(base, work)
    subject = work_term(base, work) if work.dblp else f"{stem}>"
    year = (
        text_of(facts["dblp:yearOfPublication"][0]) if "dblp:yearOfPublication" in facts else None
    )
    event_year = None
    if kind in (INPROCEEDINGS, PROCEEDINGS):
        stated = facts.get("dblp:yearOfEvent")
        event_year = text_of(stated[0]) if stated else work.venue.event_year or year

    _, types, form = kind_of(work)
    node: Node = {"rdf:type": types}
    if titles := facts.get("dblp:title"):
        title = with_stop(titles[0])
        node["rdfs:label"] = [label(work.creators, title, event_year or year)]
        node["dblp:title"] = [title, *titles[1:]]
    else:
        # So that the shapes report the missing title alone.
        node["rdfs:label"] = [literal(work.key)]
    node["dblp:bibtexType"] = ontology().bibtex[form]
    node["dblp:numberOfCreators"] = number(len(work.creators))

    placement = _placement_of(links.venue)
    made = Described(
        subject, year, {subject: node}, placement.types.copy(), [], placement.mentions(), []
    )
    if work.creators:
        sign(made, work, links, stem, year, base)
    node |= placement.statements
    if VOLUME_EDITORS in facts and placement.volume and not work.dblp:
        volume = links.venue.volume
        if volume and not volume.types and is_made_up(base, volume.term):
            name_editors(made, placement.volume, facts[VOLUME_EDITORS], base)
    locate(node, work, links.venue, year, base)
    if event_year and kind == INPROCEEDINGS:
        node["dblp:yearOfEvent"] = facts.get("dblp:yearOfEvent") or [year_term(event_year)]
    _identify(made, work, stem)
    if "lift:cites" in facts or links.matched:
        _cite(made, work, links)
    node |= links.related
    passed, widens = _passed_on(tuple(facts))
    for key in passed:
        node[key] = list(dict.fromkeys(node[key] + facts[key])) if key in node else facts[key]
    if work.nodes:
        _add_further_nodes(made, work.nodes, stem, base)
    _overrule(node, work, links.venue)
    if widens or work.stated:
        add_superproperties(node)
    if work.dblp:
        if work.dblp.keep_iris:
            add_aliases(node, [work.dblp.term])
        mentions = place_as_in_dblp(node, work.dblp, placement)
        made.types.update((each.key, each.node["rdf:type"]) for each in mentions)
        made.mentions += mentions
    if work.former_keys or links.aliases:
        add_aliases(node, [*(key_term(base, key) for key in work.former_keys), *links.aliases])
    if work.dblp or kind in WHOLES:
        made.mentions.append(own_record(subject))
    return made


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


def _cite(made: Described, work: Work, links: Links) -> None:
    listed = work.facts.get("lift:cites", ())
    references = dict.fromkeys(listed)
    if len(references) < len(listed):
        made.notes.append(("a reference that is listed twice counts once", ""))
    for own in (work.key, *work.facts.get("lift:alias", ())):
        if own in references:
            del references[own]
            made.notes.append(("a work's citation of itself was left out", ""))
    for repeated in _repeated(work, list(references), links):
        references.pop(repeated, None)
    terms = cited_terms(references) if references else []
    if links.cited or links.matched:
        resolved = dict.fromkeys([*map(links.cited.get, references, terms), *links.matched])
        terms = [term for term in resolved if term and term != made.subject]
    if terms:
        made.node["cito:cites"] = terms


def _repeated(work: Work, references: list[str], links: Links) -> list[str]:
    """The references that lead out of the graph, and probably to a work that another names too."""
    if not (work.spare_cites or links.matched):
        return []
    spare, cited = set(work.spare_cites), links.cited
    main = [each for each in references if each not in spare]
    repeated = [each for each in work.spare_cites if each not in cited]
    if not any(each.startswith("10.") for each in main):
        # A work of the graph that lacks this source's id hides behind one of the unknown ids.
        found = {*links.matched, *(cited[each] for each in spare if each in cited)}
        hidden = found.difference(map(cited.get, main))
        repeated += sorted(each for each in main if each not in cited)[: len(hidden)]
    return repeated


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
