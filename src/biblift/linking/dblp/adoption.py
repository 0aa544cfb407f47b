"""A work that dblp has takes dblp's IRI, values, creators, stream and proceedings."""

from collections.abc import Iterator

from biblift.completion.ontology import ontology
from biblift.completion.placement import ARTICLE, EDITORSHIP, INPROCEEDINGS, PROCEEDINGS, THESIS
from biblift.completion.publication import Completed
from biblift.completion.statements import label, with_stop
from biblift.completion.things import Thing
from biblift.linking.dblp.index import DblpIndex
from biblift.mapping.functions.identifiers import orcid
from biblift.merging.creators import enrich, tidy
from biblift.merging.model import Creator, Work
from biblift.merging.works import comparable
from biblift.rdf.terms import Node, literal, term_of, text_of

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
_VOLUME = (
    *("dblp:bibtexType", "dblp:yearOfPublication", "dblp:publishedBy", "dblp:isbn"),
    *("dblp:publishedInBook", "dblp:publishedInSeries", "dblp:publishedInSeriesVolume"),
)
_STREAMS = {"conf": "dblp:Conference", "series": "dblp:Series", "journals": "dblp:Journal"}
_FINER_KINDS = {term_of("bibtex:Phdthesis"): THESIS, term_of("bibtex:Proceedings"): PROCEEDINGS}
_WITHDRAWN = term_of("dblp:Withdrawn")
_FROM_DBLP, _BY_NAME_ALONE = (-1, 0), (999, 0)

Lesson = tuple[str, str, str | None]
"""Our term, dblp's term for it, and the journal's name or the volume's table of contents."""


def adopt_facts(work: Work, index: DblpIndex) -> Node | None:
    """Put dblp's values in the place of ours, and give its record; None if dblp lacks the work."""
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
    if not records:
        return None
    work.term, record = next(iter(records.items()))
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
    _adopt_creators(work, record, index)
    return record


def _adopt_kind(work: Work, record: Node) -> None:
    kinds = [term for term in record.get("rdf:type", ()) if term in ontology().bibtex]
    if _WITHDRAWN in kinds:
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
        group=term_of("dblp:Group") in types,
        dblp=term if term[0] == "<" else None,
        ambiguous=ambiguous,
    )


def adopt_venue(completed: Completed, record: Node, index: DblpIndex) -> list[Lesson]:
    """Point the publication to dblp's streams, volume and table of contents, and describe them."""
    node = next(iter(completed.description.values()))
    ours = dict(completed.placement.things)
    names = record.get("dblp:publishedIn") or node.get("dblp:publishedIn") or []
    lessons = list(_adopt_streams(completed, node, record, index, ours, names))
    if tocs := record.get("dblp:listedOnTocPage"):
        node["dblp:listedOnTocPage"] = tocs
    if volumes := record.get("dblp:publishedAsPartOf"):
        own = node.get("dblp:publishedAsPartOf", [""])[0]
        volume = _volume(index.node(volumes[0]), ours.get(own), node, names)
        completed.things.append((volumes[0], volume))
        completed.types[volumes[0]] = volume.node["rdf:type"]
        node["dblp:publishedAsPartOf"] = volumes[:1]
        if own:
            lessons.append((own, volumes[0], tocs[0] if tocs else None))
    elif "dblp:publishedInJournal" in record:
        node.pop("dblp:publishedAsPartOf", None)
    return lessons


def _adopt_streams(
    completed: Completed,
    node: Node,
    record: Node,
    index: DblpIndex,
    ours: dict[str, Thing],
    names: list[str],
) -> Iterator[Lesson]:
    theirs = record.get("dblp:publishedInStream", [])
    for stream in theirs:
        kind = _stream_kind(stream)
        alike = [t for t in node.get("dblp:publishedInStream", ()) if _stream_kind(t) == kind]
        matched = len(alike) == 1 and [_stream_kind(term) for term in theirs].count(kind) == 1
        thing = _stream(stream, index.node(stream), ours.get(alike[0]) if matched else None, names)
        completed.things.append((stream, thing))
        completed.types[stream] = thing.node["rdf:type"]
        if matched:
            yield alike[0], stream, record.get("dblp:publishedInJournal", [None])[0]
    if theirs:
        node["dblp:publishedInStream"] = theirs
    elif "dblp:publishedInJournal" in record:
        # Older data of dblp has no streams, and still tells the journal's name.
        for stream in node.get("dblp:publishedInStream", ()):
            yield stream, "", record["dblp:publishedInJournal"][0]


def _stream_kind(term: str) -> str:
    return _STREAMS.get(term.rpartition("/streams/")[2].partition("/")[0], "dblp:Journal")


def _stream(term: str, stated: Node, ours: Thing | None, names: list[str]) -> Thing:
    titles = stated.get("dblp:primaryStreamTitle") or stated.get("rdfs:label")
    if ours and not titles:
        return ours
    title = (titles or names or [literal(text_of(term))])[:1]
    kinds = [kind for kind in stated.get("rdf:type", ()) if len(ontology().types.get(kind, ())) > 1]
    node = {
        "rdf:type": ontology().types[kinds[0] if kinds else term_of(_stream_kind(term))],
        "rdfs:label": title,
        "dblp:primaryStreamTitle": title,
        "dblp:streamTitle": title,
    }
    if "dblp:iso4" in stated:
        node["dblp:iso4"] = stated["dblp:iso4"]
    if issns := [issn for issn in stated.get("dblp:issn", ()) if issn.startswith("<urn:issn:")]:
        node["dblp:issn"] = issns
    return Thing(_FROM_DBLP if titles else _BY_NAME_ALONE, node)


def _volume(stated: Node, ours: Thing | None, part: Node, names: list[str]) -> Thing:
    """dblp's proceedings, without its editors; our account of it where dblp's is not at hand."""
    if "dblp:title" in stated or not ours:
        years = stated.get("dblp:yearOfPublication") or part.get("dblp:yearOfEvent")
        year = text_of(years[0]) if years else None
        title = with_stop((stated.get("dblp:title") or names or [literal("Proceedings")])[0])
        node = {
            "rdf:type": ontology().types[EDITORSHIP],
            "rdfs:label": [label([], title, year)],
            "dblp:title": [title],
            "dblp:bibtexType": ontology().bibtex[PROCEEDINGS],
            "dblp:numberOfCreators": [f'"0"^^{term_of("xsd:integer")}'],
        }
        node |= {key: stated[key] for key in _VOLUME if key in stated}
        standing = _FROM_DBLP if "dblp:title" in stated else _BY_NAME_ALONE
    else:
        node, standing = ours.node.copy(), (_FROM_DBLP[0], 1)
    for key in ("dblp:publishedInBook", "dblp:publishedInStream", "dblp:listedOnTocPage"):
        if key in part:
            node[key] = part[key]
    return Thing(standing, node)
