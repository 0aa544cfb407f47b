"""How publications are named and ordered, wherever they are shown."""

import re
from dataclasses import dataclass

from pyoxigraph import NamedNode

from biblift.serving.graph import Resource

KINDS = {
    "Withdrawn": "Withdrawn",
    "Article": "Journal article",
    "Inproceedings": "Conference paper",
    "Incollection": "Book chapter",
    "Book": "Book or thesis",
    "Editorship": "Edited volume",
    "Reference": "Reference entry",
    "Data": "Data or software",
    "Informal": "Preprint or other",
}
"""dblp's classes of publications, and what a reader calls them."""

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
    found = (each for each in KINDS.items() if publication.is_a(f"dblp:{each[0]}"))
    return next(found, ("Publication", "Publication"))


def creators(publication: Resource, limit: int | None = None) -> Creators:
    """A publication's first creators, in their order."""
    are_editors = publication.has("dblp:editedBy") and not publication.has("dblp:authoredBy")
    count = number_order(publication.text("dblp:numberOfCreators"))[0]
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
    return number_order(signature.text("dblp:signatureOrdinal"))[0]


def number_order(text: str) -> tuple[int, str]:
    """A key that sorts volumes, issues and pages by their first number.

    >>> sorted(["10", "9-12", "e11", ""], key=number_order)
    ['', '9-12', '10', 'e11']
    """
    number = re.search("[0-9]{1,18}", text)
    return int(number[0]) if number else 0, text


@dataclass(frozen=True)
class References:
    """What a work cites. A work outside the graph may be there by its DOI and by another id."""

    described: list[Resource]
    by_doi: list[Resource]
    by_other_id: list[Resource]

    @property
    def may_overlap(self) -> bool:
        return bool(self.by_doi and self.by_other_id)

    @property
    def least(self) -> int:
        """How many different works these are, or at least are if they may overlap."""
        return len(self.described) + max(len(self.by_doi), len(self.by_other_id))


def references(publication: Resource) -> References:
    cited = sorted(publication.objects("cito:cites"), key=lambda each: each.iri)
    described = {each: each.published_version or each for each in cited if each.has("dblp:title")}
    outside = [each for each in cited if each not in described]
    return References(
        sorted(dict.fromkeys(described.values()), key=lambda each: -number_order(each.year)[0]),
        [each for each in outside if each.iri.startswith(_DOI)],
        [each for each in outside if not each.iri.startswith(_DOI)],
    )
