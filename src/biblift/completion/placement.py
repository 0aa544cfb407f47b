"""Where a work appeared: its venue's statements, and the streams and volumes that they name."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from biblift.completion.iris import slug, toc_term
from biblift.completion.ontology import add_superproperties, ontology
from biblift.completion.statements import label, with_stop, year_term
from biblift.completion.things import Thing
from biblift.completion.venues import Conference, VenueNames
from biblift.merging.model import Facts
from biblift.rdf.terms import Node, encode_path, literal, term_of

ARTICLE, BOOK, DATA, EDITORSHIP, INCOLLECTION, INFORMAL, INPROCEEDINGS, REFERENCE = (
    term_of(f"dblp:{name}")
    for name in (
        *("Article", "Book", "Data", "Editorship"),
        *("Incollection", "Informal", "Inproceedings", "Reference"),
    )
)
PROCEEDINGS, THESIS = term_of("lift:Proceedings"), term_of("lift:Thesis")
WHOLES = (BOOK, EDITORSHIP, PROCEEDINGS, THESIS)

# Records of one volume have its title with and without these.
_ORNAMENTS = re.compile(r"^Proceedings(?: of| on)?(?: the)? (?=\w)| - \S{2,20} ?['’]\d\d$", re.I)
_REMEMBERED = 2048
_UNTITLED = 1000
"""The rank of a mention that knows a journal by its ISSN alone: any title beats it."""


@dataclass(slots=True, eq=False)
class Placement:
    """Shared between the works of one venue, so nobody changes it once it is made."""

    statements: Node = field(default_factory=dict)
    types: dict[str, list[str]] = field(default_factory=dict)
    things: list[tuple[str, Thing]] = field(default_factory=list)
    same: list[list[str]] = field(default_factory=list)
    """Terms that name one thing, such as the streams of a journal's two ISSNs."""
    own_names: list[str] = field(default_factory=list)
    """The terms under which its parts would mention this book or proceedings."""
    volumes: str | None = None
    """In a journal: the start of the terms of its tables of contents."""
    event_year: str | None = None


class _Volume(NamedTuple):
    """A book or proceedings, as a part or its own record knows it."""

    rank: int
    title: str | None
    year: str | None
    isbns: tuple[str, ...]
    publisher: str | None
    series: str | None
    series_volume: str | None
    issns: tuple[str, ...]


class Placer:
    def __init__(self, base: str, names: VenueNames) -> None:
        self._base = base
        self._names = names
        self._nowhere = Placement()
        self._journal = lru_cache(_REMEMBERED)(self._in_journal)
        self._repository = lru_cache(_REMEMBERED)(self._in_repository)
        self._part = lru_cache(_REMEMBERED)(self._in_volume)

    def place(self, kind: str, facts: Facts, title: str, year: str | None, rank: int) -> Placement:
        """`rank` is that of the work's preferred source, whose account of the venue wins."""
        get = facts.get
        container, short = get("lift:container"), get("lift:containerShort")
        issns = tuple(get("lift:issn", ()))
        if kind in (INFORMAL, DATA) and "lift:repository" in facts:
            return self._repository(facts["lift:repository"], kind)
        if kind in (ARTICLE, INFORMAL, DATA):
            named = container or short
            return self._journal(named, short, issns, rank) if named or issns else self._nowhere

        whole = kind in WHOLES
        conference = None
        if kind in (INPROCEEDINGS, PROCEEDINGS):
            named = title if whole else container
            conference = self._names.conference(named, get("lift:event"), short, get("lift:doi"))
        volume = _Volume(
            rank,
            title if whole else container or get("lift:event"),
            year,
            tuple(sorted(set(get("lift:isbn", ())))),
            get("lift:publisher"),
            get("lift:series"),
            get("lift:volume"),
            issns,
        )
        if whole:
            return self._as_volume(volume, conference)
        return self._part(volume, conference, kind == INPROCEEDINGS)

    def _in_journal(
        self, title: str | None, short: str | None, issns: tuple[str, ...], rank: int
    ) -> Placement:
        placement = Placement()
        if title:
            name = [literal(self._names.journal(title, short))]
            placement.statements = {"dblp:publishedIn": name, "dblp:publishedInJournal": name}
        stream = self._serial(placement, "journals", "dblp:Journal", title, issns, rank)
        placement.statements["dblp:publishedInStream"] = [stream]
        placement.volumes = volumes_of(self._base, stream)
        return placement

    def _in_repository(self, name: str, kind: str) -> Placement:
        placement = Placement({"dblp:publishedIn": [literal(name)]})
        if kind == INFORMAL:
            placement.statements["dblp:publishedInJournal"] = [literal(name)]
        stream = f"<{self._base}streams/repo/{slug(name)}>"
        _add_stream(placement, stream, "dblp:Repository", name, (0, 0))
        placement.statements["dblp:publishedInStream"] = [stream]
        return placement

    def _serial(
        self,
        placement: Placement,
        folder: str,
        kind: str,
        title: str | None,
        issns: tuple[str, ...],
        rank: int,
    ) -> str:
        """Mention a journal or series, which any of its ISSNs names, and give its term."""
        keys = sorted({encode_path(issn) for issn in issns})
        terms = [f"<{self._base}streams/{folder}/{key}>" for key in keys or [slug(title or "")]]
        standing = (rank, 0) if title else (_UNTITLED, 0)
        node = _add_stream(placement, terms[0], kind, title or f"ISSN {keys[0]}", standing)
        if not title:
            del node["dblp:streamTitle"]
        if keys:
            node["dblp:issn"] = [f"<urn:issn:{key}>" for key in keys]
        if len(terms) > 1:
            placement.same.append(terms)
        return terms[0]

    def _in_volume(self, volume: _Volume, conference: Conference | None, paper: bool) -> Placement:
        placement = Placement(event_year=conference.year if conference else None)
        if name := conference.name if conference else volume.title:
            placement.statements["dblp:publishedIn"] = [literal(name)]
            placement.statements["dblp:publishedInBook"] = [literal(name)]
        if conference:
            placement.statements["dblp:publishedInStream"] = [
                self._conference(placement, conference, volume)
            ]
        if not name:
            return placement
        if not volume.title:
            year = placement.event_year or volume.year
            volume = volume._replace(title=f"{name} {year}" if year else name)
        terms = self._volume_terms("conf" if paper else "books", volume)
        if len(volume.isbns) > 1:
            placement.same.append(terms[:-1])
        title = volume.title or name
        year = placement.event_year or volume.year
        node = {
            "rdf:type": ontology().types[EDITORSHIP],
            "rdfs:label": [label([], with_stop(literal(title)), year)],
            "dblp:title": [with_stop(literal(title))],
            "dblp:bibtexType": ontology().bibtex[PROCEEDINGS if paper else EDITORSHIP],
            "dblp:numberOfCreators": [f'"0"^^{term_of("xsd:integer")}'],
        }
        if volume.year:
            node["dblp:yearOfPublication"] = [year_term(volume.year)]
        node |= self._volume_statements(placement, volume, conference)
        toc = [toc_term(self._base, terms[0])]
        node["dblp:listedOnTocPage"] = placement.statements["dblp:listedOnTocPage"] = toc
        placement.statements["dblp:publishedAsPartOf"] = [terms[0]]
        placement.types[terms[0]] = node["rdf:type"]
        placement.things.append((terms[0], Thing((volume.rank, 0), node)))
        return placement

    def _as_volume(self, volume: _Volume, conference: Conference | None) -> Placement:
        placement = Placement(event_year=conference.year if conference else None)
        placement.statements = self._volume_statements(placement, volume, conference)
        add_superproperties(placement.statements)
        for folder in ("conf", "books"):
            terms = self._volume_terms(folder, volume)
            # Only proceedings have titles that tell them from every other book of the year.
            placement.own_names += terms if conference and folder == "conf" else terms[:-1]
        return placement

    def _volume_statements(
        self, placement: Placement, volume: _Volume, conference: Conference | None
    ) -> Node:
        node: Node = {}
        streams = []
        if conference:
            node["dblp:publishedInBook"] = [literal(conference.name)]
            streams.append(self._conference(placement, conference, volume))
        if volume.series:
            node["dblp:publishedInSeries"] = [literal(self._names.series(volume.series))]
            if volume.series_volume:
                node["dblp:publishedInSeriesVolume"] = [literal(volume.series_volume)]
            streams.append(
                self._serial(
                    placement, "series", "dblp:Series", volume.series, volume.issns, volume.rank
                )
            )
        if streams:
            node["dblp:publishedInStream"] = streams
        if volume.publisher:
            node["dblp:publishedBy"] = [literal(volume.publisher)]
        if volume.isbns:
            node["dblp:isbn"] = [f"<urn:isbn:{encode_path(isbn)}>" for isbn in volume.isbns]
        return node

    def _conference(self, placement: Placement, conference: Conference, volume: _Volume) -> str:
        stream = f"<{self._base}streams/conf/{encode_path(conference.key)}>"
        if stream not in placement.types:
            title, name = conference.title, conference.name
            year = conference.year or volume.year or ""
            standing = (volume.rank, -int(year) if year.isdecimal() and len(year) < 5 else 0)
            titled = title if name in title else f"{title} ({name})"
            _add_stream(placement, stream, "dblp:Conference", titled, standing)
        return stream

    def _volume_terms(self, folder: str, volume: _Volume) -> list[str]:
        """One term for each ISBN, and last the one by year and title."""
        start = f"<{self._base}rec/{folder}/"
        title = _ORNAMENTS.sub("", volume.title or "")
        by_title = f"{start}{slug(volume.year or 'undated')}/{slug(title)}>"
        return [*(f"{start}isbn/{encode_path(isbn)}>" for isbn in volume.isbns), by_title]


def volumes_of(base: str, stream: str) -> str:
    """The start of the terms of the tables of contents of a journal under the base."""
    return f"<{base}db/{stream.removeprefix(f'<{base}streams/')[:-1]}/"


def _add_stream(
    placement: Placement, term: str, kind: str, title: str, standing: tuple[int, int]
) -> Node:
    name = [literal(title)]
    node = {
        "rdf:type": ontology().types_of(kind),
        "rdfs:label": name,
        "dblp:primaryStreamTitle": name,
        "dblp:streamTitle": name,
    }
    placement.types[term] = node["rdf:type"]
    placement.things.append((term, Thing(standing, node)))
    return node
