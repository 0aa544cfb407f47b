"""A publication's class, creators and references, wherever it is shown."""

import re
from dataclasses import dataclass

from pyoxigraph import NamedNode

from biblift.serving.graph import Resource
from biblift.store.groups import WORK_CLASSES

_DOI = "https://doi.org/"


@dataclass(frozen=True)
class Creator:
    name: str
    resource: Resource | None
    signature: Resource | None


@dataclass(frozen=True)
class Creators:
    shown: list[Creator]
    more: int
    are_editors: bool


def kind(publication: Resource) -> tuple[str, str]:
    """A publication's class in dblp, and its name for readers."""
    found = (each for each in WORK_CLASSES.items() if publication.is_a(f"dblp:{each[0]}"))
    return max(found, default=("Publication", "Publication"))


def venue_name(publication: Resource) -> str:
    """Where it appeared, else who accepted or published it."""
    keys = ("dblp:publishedIn", "dblp:thesisAcceptedBySchool", "dblp:publishedBy")
    return next(filter(None, map(publication.text, keys)), "")


def creators(publication: Resource, limit: int | None = None) -> Creators:
    """A publication's first creators, in their order."""
    are_editors = publication.has("dblp:editedBy") and not publication.has("dblp:authoredBy")
    count = _number(publication, "dblp:numberOfCreators")
    if limit and count == limit + 1:  # The last name is no longer than "and 1 more".
        limit = count
    first = _numbered(publication, limit) if limit and count > limit else None
    signatures = first or sorted(publication.objects("dblp:hasSignature"), key=_ordinal)
    if not signatures:
        people = publication.objects("dblp:editedBy" if are_editors else "dblp:authoredBy")
        shown = [Creator(person.label or person.iri, person, None) for person in people[:limit]]
        return Creators(shown, len(people) - len(shown), are_editors)
    shown = [
        Creator(
            each.text("dblp:signatureDblpName"), each.first_object("dblp:signatureCreator"), each
        )
        for each in signatures[:limit]
    ]
    return Creators(shown, (count if first else len(signatures)) - len(shown), are_editors)


def _numbered(publication: Resource, limit: int) -> list[Resource] | None:
    """The first signatures, found by their IRIs: a paper can have thousands to sort otherwise."""
    some = next(publication.statements("dblp:hasSignature"), None)
    match = some and re.fullmatch(r"<(.*#[ae])[0-9]+>", str(some.object))
    if not match:
        return None
    ordinals = range(1, limit + 1)
    signatures = [publication.other(NamedNode(f"{match[1]}{number}")) for number in ordinals]
    return signatures if [*map(_ordinal, signatures)] == [*ordinals] else None


def _ordinal(signature: Resource) -> int:
    return _number(signature, "dblp:signatureOrdinal")


def _number(resource: Resource, key: str) -> int:
    digits = re.search("[0-9]{1,18}", resource.text(key))
    return int(digits[0]) if digits else 0


@dataclass(frozen=True)
class References:
    """What a work cites. A work outside the graph may be there by its DOI and by another id."""

    described: int
    by_doi: list[Resource]
    by_other_id: list[Resource]

    @property
    def may_overlap(self) -> bool:
        return bool(self.by_doi and self.by_other_id)

    @property
    def least(self) -> int:
        """How many different works these are, or at least are if they may overlap."""
        return self.described + max(len(self.by_doi), len(self.by_other_id))


def references(publication: Resource) -> References:
    cited = sorted(publication.objects("cito:cites"), key=lambda each: each.iri)
    outside = [each for each in cited if not each.has("dblp:title")]
    return References(
        publication.count("references"),
        [each for each in outside if each.iri.startswith(_DOI)],
        [each for each in outside if not each.iri.startswith(_DOI)],
    )
