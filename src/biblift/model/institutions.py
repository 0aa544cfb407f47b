"""Where creators work: as a signature says, and the institutions that this turns out to name."""

from biblift.model.rows import Value


class Affiliation(Value, frozen=True, omit_defaults=True):
    name: str
    """The ROR id, if the record gives no name."""
    ror: str | None
    country: str | None = None
    """Its code in ISO 3166."""
    state: str | None = None
    city: str | None = None
    parents: tuple[str, ...] = ()
    """ROR ids, or aliases of other institutions."""
    aliases: tuple[str, ...] = ()
    """The IRIs that the source has for it."""
    dblp: str | None = None
    """dblp's term for the institution."""


class Institution(Value, frozen=True, omit_defaults=True):
    term: str
    names: tuple[str, ...] = ()
    """The primary one first; none if only a ROR id is known."""
    country: str | None = None
    state: str | None = None
    city: str | None = None
    parents: tuple[str, ...] = ()
    same_as: tuple[str, ...] = ()
    above: tuple["Institution", ...] = ()
    """Its parents and theirs, from ROR's dump. No work need name them, so it describes them."""


InstitutionLinks = dict[Affiliation, tuple[Institution, ...]]
"""Has at least the affiliations of one work."""
