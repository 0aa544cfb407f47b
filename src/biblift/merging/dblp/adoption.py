"""A work that dblp has takes dblp's IRI, values, creators, stream and proceedings."""

from collections.abc import Iterator

from biblift.iris import doi_term
from biblift.mapping.functions.identifiers import orcid, ror
from biblift.merging.creators import enrich, tidy
from biblift.merging.dblp.index import PLACE_NAMES, DblpIndex, doi_of
from biblift.model.institutions import Affiliation
from biblift.model.people import Creator
from biblift.model.venues import Venue, VenueKey
from biblift.model.works import DblpRecord, DblpStream, Work
from biblift.ontology import (
    ARTICLE,
    INPROCEEDINGS,
    PROCEEDINGS,
    THESIS,
    WHOLES,
    WITHDRAWN,
    ontology,
)
from biblift.rdf.terms import Node, term_of, text_of
from biblift.spelling import comparable

_SAME_FACTS = tuple(
    f"dblp:{name}"
    for name in (
        *("title", "yearOfPublication", "monthOfPublication", "yearOfEvent", "pagination"),
        *("thesisAcceptedBySchool", "publicationNote", "publishersAddress"),
        *("publishedInBookChapter", "wikidata"),
    )
)
_CORE_FACTS = {
    "dblp:publishedInJournalVolume": "lift:volume",
    "dblp:publishedInSeriesVolume": "lift:volume",
    "dblp:publishedInJournalVolumeIssue": "lift:issue",
    "dblp:publishedBy": "lift:publisher",
}
_STATED = ("rdfs:label", "owl:sameAs", "dblp:bibtexType", "dblp:documentPage")
_VENUE = tuple(f"dblp:publishedIn{end}" for end in ("", "Journal", "Book", "Series"))
_PLACE = ("dblp:publishedInStream", "dblp:publishedAsPartOf", "dblp:listedOnTocPage")
_STREAMS = {"conf": "Conference", "series": "Series"}
_FINER_KINDS = {term_of("bibtex:Phdthesis"): THESIS, term_of("bibtex:Proceedings"): PROCEEDINGS}


def adopt_facts(work: Work, index: DblpIndex) -> None:
    """Put dblp's values in the place of ours, if dblp has the work."""
    records = {term: index.node(term) for term in index.records(work.key)}
    if len(records) > 1:
        titles = {comparable(text_of(title)) for title in work.facts.get("dblp:title", ())}
        records = {
            term: node
            for term, node in records.items()
            if any(comparable(text_of(title)) in titles for title in node.get("dblp:title", ()))
        }
        if not records:
            work.notes.append(("dblp has several records with the DOI, and none has the title", ""))
    if records:
        adopt_record(work, *next(iter(records.items())), index)


def adopt_record(work: Work, term: str, record: Node, index: DblpIndex) -> None:
    work.dblp = DblpRecord(term, {key: record[key] for key in _VENUE + _PLACE if key in record})
    work.skipped = None
    facts = work.facts = work.facts.copy()
    year = "dblp:yearOfPublication"
    if year in record and record[year] != facts.get(year):
        facts.pop("dblp:monthOfPublication", None)
    facts |= {key: record[key] for key in _SAME_FACTS if key in record}
    facts |= {fact: text_of(record[key][0]) for key, fact in _CORE_FACTS.items() if key in record}
    _adopt_kind(work, record)
    work.stated = {key: record[key] for key in _STATED if key in record}
    if "dblp:primaryDocumentPage" in record:
        work.stated["dblp:primaryDocumentPage"] = record["dblp:primaryDocumentPage"][:1]
    if any(key in record for key in _VENUE):
        work.stated |= {key: record.get(key, []) for key in _VENUE}
    _adopt_doi(work, record, work.stated)
    _adopt_creators(work, record, index)


def _adopt_doi(work: Work, record: Node, stated: Node) -> None:
    """Where only one of the two has a DOI."""
    ours, theirs = work.facts.get("lift:doi"), record.get("dblp:doi")
    if theirs and not ours:
        stated["dblp:doi"] = sorted({doi_term(doi_of(each)) for each in theirs})
    elif ours and not theirs and "owl:sameAs" in stated:
        stated["owl:sameAs"] = list(dict.fromkeys([*stated["owl:sameAs"], doi_term(ours)]))


def _adopt_kind(work: Work, record: Node) -> None:
    kinds = [term for term in record.get("rdf:type", ()) if term in ontology().bibtex]
    if WITHDRAWN in kinds:
        work.facts["lift:retracted"] = "true"
    elif kinds:
        kind = _FINER_KINDS.get(record.get("dblp:bibtexType", [""])[0], kinds[0])
        if {kind, *work.facts.get("rdf:type", ())} == {ARTICLE, INPROCEEDINGS}:
            # Our record names a journal where dblp has a conference, or the reverse.
            for key in ("lift:container", "lift:containerShort", "lift:event"):
                work.facts.pop(key, None)
        work.facts["rdf:type"] = [kind]


def _adopt_creators(work: Work, record: Node, index: DblpIndex) -> None:
    signed = {}
    for signature in map(index.node, record.get("dblp:hasSignature", ())):
        ordinal = text_of(signature.get("dblp:signatureOrdinal", ['""'])[0])
        if ordinal.isdecimal() and (creator := _creator(signature, index)):
            edits = term_of("dblp:EditorSignature") in signature.get("rdf:type", ())
            signed[edits, int(ordinal)] = creator
    if signed:
        work.edited = all(edits for edits, _ in signed)
        listed = [signed[key] for key in sorted(signed) if key[0] == work.edited]
        work.creators = enrich(tidy(listed, work.notes), [work.creators], work.notes)
        work.facts.pop("lift:creatorsCut", None)
    elif "dblp:authoredBy" in record or "dblp:editedBy" in record:
        work.notes.append(("dblp's record has no signatures, so the creators are ours", ""))


def _creator(signature: Node, index: DblpIndex) -> Creator | None:
    term = signature.get("dblp:signatureCreator", ["_"])[0]
    person = index.node(term)
    names = signature.get("dblp:signatureDblpName") or person.get("dblp:primaryCreatorName")
    if not names:
        return None
    types = person.get("rdf:type", ())
    ambiguous = term_of("dblp:AmbiguousCreator") in types
    orcids = signature.get("dblp:signatureOrcid") or ([] if ambiguous else person.get("dblp:orcid"))
    return Creator(
        text_of(names[0]),
        orcid=orcid(text_of(orcids[0])) if orcids and len(orcids) == 1 else None,
        affiliations=tuple(_affiliations(signature, index)),
        group=term_of("dblp:Group") in types,
        dblp=term if term[0] == "<" else None,
        ambiguous=ambiguous,
    )


def _affiliations(signature: Node, index: DblpIndex) -> Iterator[Affiliation]:
    for term in signature.get("dblp:signatureInstitution", ()):
        institution = index.node(term)
        names = institution.get("dblp:primaryInstitutionName") or institution.get(
            "dblp:institutionName"
        )
        if not names or term[0] != "<":
            continue
        places = [index.node(each) for each in institution.get("dblp:hasLocation", ())]
        # Of several locations, nothing tells at which one the creator worked.
        place = places[0] if len(places) == 1 else {}
        country, state, city = (
            text_of(place[key][0]) if key in place else None for key in PLACE_NAMES
        )
        ids = (
            ror(text_of(each)) for each in institution.get("owl:sameAs", ()) if "//ror.org/" in each
        )
        code = country and _country_code(country)
        yield Affiliation(text_of(names[0]), next(ids, None), code, state, city, dblp=term)


def _country_code(name: str) -> str | None:
    import pycountry  # Slow to load.

    try:
        return str(pycountry.countries.lookup(name).alpha_2)
    except LookupError:
        return None


def adopt_venue(record: DblpRecord, venue: Venue, index: DblpIndex) -> None:
    """Fetch the streams and the volume that dblp names, and find which of ours they are."""
    terms = record.statements.get("dblp:publishedInStream", [])
    kinds = [_stream_kind(term) for term in terms]
    own = [venue.stream, venue.series if venue.kind in WHOLES else None]
    # dblp files its repositories among the journals.
    ours: dict[str, VenueKey] = {
        "Journal" if s.kind == "Repository" else s.kind: s.keys[0] for s in own if s
    }
    record.streams = [
        DblpStream(term, kind, index.node(term), ours.get(kind) if kinds.count(kind) == 1 else None)
        for term, kind in zip(terms, kinds, strict=True)
    ]
    if volumes := record.statements.get("dblp:publishedAsPartOf"):
        record.volume = index.node(volumes[0])


def _stream_kind(term: str) -> str:
    """Most of dblp's files do not describe a stream, so only its folder tells its kind."""
    return _STREAMS.get(term.rpartition("/streams/")[2].partition("/")[0], "Journal")
