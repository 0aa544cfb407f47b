"""What a person, venue or organisation is, in a few words: the same on its card and on its page."""

from typing import NamedTuple

from biblift.serving.graph import ROR, Resource

_STREAMS = ("Journal", "Conference", "Series", "Repository")


class Card(NamedTuple):
    kind: str
    works: str
    """The name of its main list in the catalogue."""
    detail: str = ""


def card(resource: Resource) -> Card:
    if resource.is_a("dblp:Creator") or resource.count("created"):
        return Card(_creator_kind(resource), "created", resource.text("dblp:primaryAffiliation"))
    if resource.is_a("dblp:Stream") or resource.count("stream"):
        kind = next((each for each in _STREAMS if resource.is_a(f"dblp:{each}")), "Venue")
        return Card(kind, "stream", resource.text("dblp:primaryStreamTitle"))
    if resource.count("funded") and not resource.count("affiliated"):
        return Card("Funder", "funded", _place(resource))
    if resource.is_a("dblp:Institution") or resource.iri.startswith(ROR):
        return Card("Institution", "affiliated", _place(resource))
    if resource.is_a("schema:Organization") or resource.count("affiliated"):
        return Card("Affiliation", "affiliated")
    return Card("Topic" if resource.is_a("schema:DefinedTerm") else "Resource", "about")


def _creator_kind(creator: Resource) -> str:
    if creator.is_a("dblp:AmbiguousCreator"):
        return "Name only"
    if creator.is_a("dblp:Group"):
        return "Group"
    return "Person with ORCID iD" if creator.has("dblp:orcid") else "Person"


def _place(institution: Resource) -> str:
    keys = ("dblp:cityName", "dblp:stateName", "dblp:countryName")
    places = (
        ", ".join(dict.fromkeys(filter(None, map(location.text, keys))))
        for location in institution.objects("dblp:hasLocation")
    )
    return "; ".join(sorted(places))
