"""Where a work appeared: as the work knows it, and as all works together decide."""

from typing import Literal, NewType

from msgspec import Struct

from biblift.model.rows import Value

VenueKey = NewType("VenueKey", str)
"""Names a stream or volume as one record knows it: "journals/1234-5678", "conf/isbn/978…"."""


class Stream(Value, frozen=True, omit_defaults=True):
    """A journal, conference, series or repository, as one work knows it."""

    kind: Literal["Journal", "Conference", "Series", "Repository"]
    keys: tuple[VenueKey, ...]
    """One for each ISSN, else one by its name."""
    title: str | None
    name: str | None
    """What dblp has in publishedIn."""
    issns: tuple[str, ...] = ()
    year: int = 0
    """Of a conference, whose latest year gives the stream its title."""
    short: str | None = None
    """The source's own abbreviation of a journal."""
    dblp_key: str | None = None
    """Where the source says that dblp files the work: "conf/cvpr"."""
    acronym: str | None = None
    """Of a conference: the start of its name, without track or host."""
    settled: bool = False
    """Whether a table gives that conference's name, so that no other spelling replaces it."""


class Volume(Value, frozen=True):
    """The book or proceedings that a work is, or is in."""

    keys: tuple[VenueKey, ...]
    """One for each ISBN."""
    title_key: VenueKey | None
    """By year and title, if those tell it from other volumes."""
    title: str
    year: str | None
    isbns: tuple[str, ...]
    publisher: str | None
    series_volume: str | None
    is_untitled: bool = False
    """Whether the title is made up of the conference's name and year."""

    @property
    def key(self) -> VenueKey:
        """The one under which a part mentions it."""
        return self.keys[0] if self.keys else VenueKey(self.title_key or "")


class Venue(Value, frozen=True):
    """Where a work appeared, by dblp's conventions. It is equal for the works of one place."""

    kind: str = ""
    """The term of the kind of work that appeared there."""
    rank: int = 0
    """Of the work's source in the precedence: the best source's account of a venue wins."""
    stream: Stream | None = None
    volume: Volume | None = None
    series: Stream | None = None
    """That of the volume; without one, that of the work itself."""
    event_year: str | None = None


class StreamLink(Value, frozen=True):
    """The one stream that an account stands for."""

    term: str
    key: VenueKey
    """Ours for it, whoever names it: its tables of contents are named after this."""
    dblp_name: str | None = None
    name: str | None = None
    """A journal's short name or a conference's acronym, if not that of the work's own account."""
    title: str | None = None
    dblp_kind: str | None = None
    """Its class, if the term is dblp's."""
    same_as: str | None = None
    """dblp's term, if ours is kept."""
    is_corrected: bool = False
    """Whether the user gave the name."""
    strays: tuple[VenueKey, ...] = ()
    """The keys of other journals' ISSNs, which some of its works give by mistake."""


class VolumeLink(Value, frozen=True):
    """The one book or proceedings that an account stands for."""

    term: str
    toc: str
    types: tuple[str, ...] = ()
    """Of its own record, if the graph has that."""
    title: str | None = None
    """The user's."""
    same_as: str | None = None


class VenueLinks(Struct, eq=False):
    """One object serves all works of a venue."""

    venue: Venue
    stream: StreamLink | None
    volume: VolumeLink | None
    series: StreamLink | None
