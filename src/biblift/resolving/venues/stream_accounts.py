"""One account of a stream, with all that the rules ask of it."""

from dataclasses import dataclass
from functools import cached_property

from biblift.iris import slug
from biblift.matching.edges import Side
from biblift.merging.venues.conferences import side_of
from biblift.merging.venues.journals import title_proper
from biblift.merging.venues.tables import comparable_title
from biblift.merging.venues.wording import key_of_acronym
from biblift.model.venues import Stream, VenueKey
from biblift.resolving.venues.claims import StreamClaim
from biblift.resolving.venues.subjects import Subject, subject_of

_LONGEST_SUFFIX = 80
_PLURALS = {
    "Journal": "journals",
    "Conference": "conferences",
    "Series": "series",
    "Repository": "repositories",
}


@dataclass
class Account:
    """The claims that no rule tells apart."""

    claims: list[StreamClaim]
    stream: Stream
    rank: int
    strays: tuple[VenueKey, ...] = ()
    """The keys of the ISSNs that it gives and that are another journal's."""

    @property
    def keys(self) -> list[VenueKey]:
        return [key for key in self.stream.keys if key not in self.strays]

    @property
    def is_conference(self) -> bool:
        return self.stream.kind == "Conference"

    @cached_property
    def subject(self) -> Subject:
        return subject_of(self.stream.title or "", self.stream.acronym)

    @cached_property
    def titles(self) -> list[str]:
        """Of a journal or series, as keys."""
        title = self.stream.title or ""
        return self._as_keys(title, title_proper(title))

    @cached_property
    def short_names(self) -> list[str]:
        return self._as_keys(self.stream.name, self.stream.short)

    def _as_keys(self, *texts: str | None) -> list[str]:
        kind = self.stream.kind
        found = map(comparable_title, filter(None, dict.fromkeys(texts)))
        return [f"{kind} {text}" for text in found if text]

    @property
    def is_shortened(self) -> bool:
        return not self.is_conference and "." in (self.stream.title or "")

    @property
    def is_described(self) -> bool:
        """Whether its title is more than an acronym."""
        return self.stream.title != self.stream.acronym

    @property
    def dblp_keys(self) -> list[str]:
        """A conference's own key counts, since dblp's is most often the acronym too."""
        given = self.stream.dblp_key
        if not self.is_conference:
            return [given] if given else []
        stated = [f"conf/{key_of_acronym(given.partition('/')[2])}"] if given else []
        return [*stated, self.stream.keys[0]]

    @property
    def key_of_namesake(self) -> str:
        words = "-".join(self.subject.words) if self.is_conference else self.stream.title or ""
        return f"{self.stream.keys[0]}-{slug(words)[:_LONGEST_SUFFIX].rstrip('-') or 'other'}"

    def handles(self) -> list[str]:
        stream = self.stream
        texts = (stream.title, (stream.title or "").rpartition(" (")[0], stream.name)
        paths = (self.key_of_namesake, *self.keys)
        named = [comparable_title(text) for text in texts if text]
        issns = [key.partition("/")[2] for key in self.keys] if stream.issns else []
        return [*named, *issns, *(f"streams/{path}" for path in paths)]

    @property
    def noun(self) -> str:
        return _PLURALS[self.stream.kind]

    def side(self) -> Side:
        """Named by what no other venue has, since a title may be that of several."""
        stream, account = self.stream, self.claims[0].key
        path = self.key_of_namesake if self.is_conference else self.keys[0]
        name = path.partition("/")[2] if stream.issns else f"streams/{path}"
        lines = [stream.title or name, *(f"ISSN {issn}" for issn in stream.issns)]
        lines += [f"{stream.name}, {stream.year}"] if stream.year else []
        lines += [f"dblp: {stream.dblp_key}"] if stream.dblp_key else []
        links = [f"https://portal.issn.org/resource/ISSN/{issn}" for issn in stream.issns]
        return Side(account, name, tuple(lines), (account,), links=tuple(links))

    def order(self) -> tuple[object, ...]:
        """The best account first: a main volume's, from the best source, of the latest year."""
        stream = self.stream
        unnamed = self.is_conference and not stream.acronym
        aside = self.is_conference and side_of(stream.name or "")[:1] == " "
        return not stream.title, unnamed, aside, self.rank, -stream.year, self.claims[0].key


def seniority(account: Account) -> tuple[object, ...]:
    """Of the groups that share a key, the one with the best source's latest account keeps it."""
    stream = account.stream
    return account.rank, -stream.year, stream.title or ""
