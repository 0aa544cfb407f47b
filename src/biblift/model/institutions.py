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
    """ROR ids."""


InstitutionLinks = dict[str, tuple[str, ...]]
"""The name of one of a work's affiliations -> the terms of its institutions."""
