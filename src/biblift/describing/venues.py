"""The statements on where a work appeared, and its account of the streams and the volume."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from biblift.describing.entities import Described, Editor, Mention
from biblift.describing.statements import label, number, with_stop, year_term
from biblift.iris import name_term, slug, toc_term, work_path
from biblift.mapping.functions.creators import NAME_SEPARATOR, is_organisation
from biblift.merging.venues.conferences import side_of
from biblift.model.people import CreatorKind, CreatorMention
from biblift.model.venues import Stream, StreamLink, VenueKey, VenueLinks, Volume
from biblift.model.works import DblpRecord, DblpStream, Work
from biblift.ontology import (
    ARTICLE,
    DATA,
    EDITORSHIP,
    INFORMAL,
    INPROCEEDINGS,
    PROCEEDINGS,
    add_superproperties,
    ontology,
    with_wider,
)
from biblift.rdf.terms import Node, encode_path, literal, text_of
from biblift.resolving.venues.claims import class_of

_FROM_DBLP, _OURS_IN_DBLP, _BY_NAME_ALONE, _UNTITLED = (-1, 0), (-1, 1), (999, 0), (1000, 0)
"""The ranks of mentions beside those by a source's precedence."""

_MADE_UP = 500
"""Added to the rank of an account of a volume that has no title of its own."""

_VOLUME_IN_DBLP = (
    *("dblp:bibtexType", "dblp:yearOfPublication", "dblp:publishedBy", "dblp:isbn"),
    *("dblp:publishedInBook", "dblp:publishedInSeries", "dblp:publishedInSeriesVolume"),
)


@dataclass(slots=True, eq=False)
class Placement:
    """Shared between the works of one venue, so nobody changes it once it is made."""

    statements: Node = field(default_factory=dict)
    types: dict[str, list[str]] = field(default_factory=dict)
    """Of the streams and the volume."""
    streams: dict[VenueKey, Mention] = field(default_factory=dict)
    volume: Mention | None = None

    def mentions(self) -> list[Mention]:
        return [*self.streams.values(), self.volume] if self.volume else [*self.streams.values()]


def placement_of(links: VenueLinks) -> Placement:
    venue, placement = links.venue, Placement()
    node = placement.statements
    if venue.volume and not links.volume:
        node |= _volume_statements(placement, venue.volume, links)
        add_superproperties(node)
    elif venue.volume and links.volume:
        title = links.volume.title or venue.volume.title
        name = _short_name(venue.stream, links.stream) if venue.stream and links.stream else title
        _name(node, "dblp:publishedInBook", name)
        volume = _volume_node(title, venue.event_year or venue.volume.year)
        if links.volume.same_as:
            volume["owl:sameAs"] = [links.volume.same_as]
        if venue.kind != INPROCEEDINGS:
            volume["dblp:bibtexType"] = ontology().bibtex[EDITORSHIP]
        if venue.volume.year:
            volume["dblp:yearOfPublication"] = [year_term(venue.volume.year)]
        volume |= _volume_statements(placement, venue.volume, links)
        if links.stream:
            node["dblp:publishedInStream"] = [links.stream.term]
        node["dblp:listedOnTocPage"] = volume["dblp:listedOnTocPage"] = [links.volume.toc]
        node["dblp:publishedAsPartOf"] = [links.volume.term]
        rank = (_MADE_UP if venue.volume.is_untitled else 0) + venue.rank, 0
        placement.volume = Mention(links.volume.term, rank, volume, placement.types.copy())
        placement.types[links.volume.term] = list(links.volume.types) or volume["rdf:type"]
    elif venue.stream and links.stream:
        in_journal = venue.stream.kind == "Journal" or venue.kind == INFORMAL
        name = _short_name(venue.stream, links.stream)
        _name(node, "dblp:publishedInJournal" if in_journal else "dblp:publishedIn", name)
        node["dblp:publishedInStream"] = [
            _mention(placement, venue.stream, links.stream, venue.rank)
        ]
    elif venue.series and links.series:
        _name(node, "dblp:publishedInSeries", _short_name(venue.series, links.series))
        node["dblp:publishedInStream"] = [
            _mention(placement, venue.series, links.series, venue.rank)
        ]
    return placement


def _name(node: Node, key: str, name: str | None) -> None:
    if name:
        terms = [literal(name)]
        node.update(dict.fromkeys(reversed(with_wider(key)), terms))


def _short_name(stream: Stream, link: StreamLink) -> str | None:
    """The stream's one name. A conference's keeps the track or the host of the work's volume."""
    if not link.name or (stream.settled and not link.is_corrected):
        return stream.name or link.name
    return link.name + side_of(stream.name or "") if stream.acronym else link.name


def _mention(placement: Placement, stream: Stream, link: StreamLink, rank: int) -> str:
    title = link.title or stream.title
    kind = link.dblp_kind or f"dblp:{stream.kind}"
    node = _stream_node(kind, [literal(title or f"ISSN {stream.issns[0]}")])
    if not title:
        # An ISSN stands in for the title, and is not collected among the titles of other works.
        del node["dblp:streamTitle"]
    elif stream.title and stream.title != title:
        node["dblp:streamTitle"] = [literal(title), literal(stream.title)]
    if link.same_as:
        node["owl:sameAs"] = [link.same_as]
    if stream.issns:
        keyed = zip(stream.keys, stream.issns, strict=True)
        node["dblp:issn"] = [f"<urn:issn:{issn}>" for key, issn in keyed if key not in link.strays]
    placement.types[link.term] = node["rdf:type"]
    order = (rank, -stream.year) if stream.title else _UNTITLED
    placement.streams[stream.keys[0]] = Mention(link.term, order, node)
    return link.term


def _stream_node(kind: str, title: list[str]) -> Node:
    node = {"rdf:type": ontology().types_of(kind), "rdfs:label": title}
    return node | dict.fromkeys(with_wider("dblp:primaryStreamTitle"), title)


def _volume_node(title: str, year: str | None) -> Node:
    term = with_stop(literal(title))
    return {
        "rdf:type": ontology().types[EDITORSHIP],
        "rdfs:label": [label([], term, year)],
        "dblp:title": [term],
        "dblp:bibtexType": ontology().bibtex[PROCEEDINGS],
        "dblp:numberOfCreators": number(0),
    }


def _volume_statements(placement: Placement, volume: Volume, links: VenueLinks) -> Node:
    venue = links.venue
    node: Node = {}
    streams = []
    if venue.stream and links.stream:
        node["dblp:publishedInBook"] = [literal(_short_name(venue.stream, links.stream) or "")]
        streams.append(_mention(placement, venue.stream, links.stream, venue.rank))
    if venue.series and links.series:
        node["dblp:publishedInSeries"] = [literal(_short_name(venue.series, links.series) or "")]
        if volume.series_volume:
            node["dblp:publishedInSeriesVolume"] = [literal(volume.series_volume)]
        streams.append(_mention(placement, venue.series, links.series, venue.rank))
    if streams:
        node["dblp:publishedInStream"] = list(dict.fromkeys(streams))
    if volume.publisher:
        node["dblp:publishedBy"] = [literal(volume.publisher)]
    if volume.isbns:
        node["dblp:isbn"] = [f"<urn:isbn:{encode_path(isbn)}>" for isbn in volume.isbns]
    return node


def locate(node: Node, work: Work, links: VenueLinks, year: str | None, base: str) -> None:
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
    if not (venue.stream or venue.volume):
        _without_volume(node, work)
    elif venue.kind == DATA and (publisher := get("lift:publisher")):
        node["dblp:publishedBy"] = [literal(publisher)]
    if venue.kind in (EDITORSHIP, PROCEEDINGS):
        node["dblp:listedOnTocPage"] = [toc_term(base, work_path(work))]


def _without_volume(node: Node, work: Work) -> None:
    """What a journal or a volume would say, for a report, a web page or part of an unknown book."""
    get, venue = work.facts.get, work.venue
    if not venue.series:
        _name(node, "dblp:publishedIn", get("lift:container"))
    elif volume := get("lift:volume"):
        node["dblp:publishedInSeriesVolume"] = [literal(volume)]
    if venue.kind != ARTICLE and (publisher := get("lift:publisher")):
        node["dblp:publishedBy"] = [literal(publisher)]


def name_editors(made: Described, volume: Mention, names: list[str], base: str) -> None:
    """Mention the editors of a volume that has no record of its own. They are known by name."""
    editors = []
    for name in (each for listed in names for each in listed.split(NAME_SEPARATOR)):
        kind = CreatorKind.GROUP if is_organisation(name) else CreatorKind.AMBIGUOUS
        editors.append(Editor(name, name_term(base, name), kind))
        made.creators.append(CreatorMention(editors[-1].term, kind, name))
    made.mentions.append(replace(volume, editors=tuple(editors)))


def place_as_in_dblp(node: Node, record: DblpRecord, ours: Placement) -> list[Mention]:
    """Give a work's node dblp's streams, table of contents and volume, and mention them."""
    if record.keep_iris:
        return []
    stated = record.statements
    names = stated.get("dblp:publishedIn") or node.get("dblp:publishedIn") or []
    mentions = [_dblp_stream(stream, ours, names) for stream in record.streams]
    for key in ("dblp:publishedInStream", "dblp:listedOnTocPage"):
        if key in stated:
            node[key] = stated[key]
    if volumes := stated.get("dblp:publishedAsPartOf"):
        volume = _dblp_volume(volumes[0], record.volume, ours.volume, node, names)
        volume.types = ours.types | {each.key: each.node["rdf:type"] for each in mentions}
        mentions.append(volume)
        node["dblp:publishedAsPartOf"] = volumes[:1]
    elif "dblp:publishedInJournal" in stated:
        node.pop("dblp:publishedAsPartOf", None)
    return mentions


def _dblp_stream(stream: DblpStream, ours: Placement, names: list[str]) -> Mention:
    stated = stream.statements
    titles = stated.get("dblp:primaryStreamTitle") or stated.get("rdfs:label")
    if stream.ours and not titles:
        account = ours.streams[stream.ours]
        node = account.node | {"rdf:type": ontology().types_of(class_of(stream))}
        return Mention(stream.term, account.rank, node)
    title = (titles or names or [literal(text_of(stream.term))])[:1]
    node = _stream_node(class_of(stream), title)
    if "dblp:iso4" in stated:
        node["dblp:iso4"] = stated["dblp:iso4"]
    if issns := [issn for issn in stated.get("dblp:issn", ()) if issn.startswith("<urn:issn:")]:
        node["dblp:issn"] = issns
    return Mention(stream.term, _FROM_DBLP if titles else _BY_NAME_ALONE, node)


def _dblp_volume(
    term: str, stated: Node, ours: Mention | None, part: Node, names: list[str]
) -> Mention:
    """dblp's proceedings, without its editors; our account of it where dblp's is not at hand."""
    if "dblp:title" in stated or not ours:
        years = stated.get("dblp:yearOfPublication") or part.get("dblp:yearOfEvent")
        titles = stated.get("dblp:title") or names
        node = _volume_node(
            text_of(titles[0]) if titles else "Proceedings", text_of(years[0]) if years else None
        )
        node |= {key: stated[key] for key in _VOLUME_IN_DBLP if key in stated}
        rank = _FROM_DBLP if "dblp:title" in stated else _BY_NAME_ALONE
    else:
        node, rank = ours.node.copy(), _OURS_IN_DBLP
    for key in ("dblp:publishedInBook", "dblp:publishedInStream", "dblp:listedOnTocPage"):
        if key in part:
            node[key] = part[key]
    return Mention(term, rank, node)
