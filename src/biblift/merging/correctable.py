"""What a correction can name and change, and how its text becomes a fact."""

import re
from collections.abc import Callable
from typing import NamedTuple

from pyoxigraph import NamedNode

from biblift.iris import creator_named
from biblift.mapping.functions.identifiers import doi, isbn, issn, orcid
from biblift.mapping.functions.text import clean_text
from biblift.model.institutions import Affiliation
from biblift.model.people import Creator
from biblift.model.works import Work
from biblift.rdf.terms import XSD, literal, term_of, typed

DROPPED = "dropped by a correction"
VENUE = "dblp:publishedIn"
"""It is derived from other facts later, so a correction is kept in `stated` and wins then."""

_KINDS = {
    name.partition(":")[2].lower(): term_of(name)
    for name in (
        *("dblp:Article", "dblp:Inproceedings", "dblp:Incollection", "dblp:Book"),
        *("dblp:Editorship", "dblp:Reference", "dblp:Data", "dblp:Informal"),
        *("lift:Proceedings", "lift:Thesis", "lift:MastersThesis", "lift:Report", "lift:WebPage"),
    )
}
_SOURCE_ID = re.compile(
    r"https?://(dblp)\.org/rec/([\w/-]+)(?:\.html)?|"  # Its keys have slashes.
    r"https?://(?:www\.)?([a-z0-9]+)\.\S*/([^/\s]+)|([a-z][\w-]*)[:/](\S+)"
)
_LIKE_ORCID = re.compile(r"\borcid\b|^\d{4}-?\d{4}-?\d{4}", re.IGNORECASE)
_VENUE_NAMES = (VENUE, "dblp:publishedInJournal", "dblp:publishedInBook")


class Field(NamedTuple):
    key: str
    read: Callable[[str], str]
    """Raises ValueError with what it expected."""
    many: bool = False
    outdates: tuple[str, ...] = ()
    """Facts, and statements from dblp, that no longer hold once this is corrected."""


def _checked(normalise: Callable[[str], str | None], expected: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if value := normalise(text):
            return value
        raise ValueError(expected)

    return read


def _year(text: str) -> str | None:
    return typed(text, f"{XSD}gYear") if re.fullmatch("[0-9]{4}", text) else None


def _month(text: str) -> str | None:
    known = re.fullmatch("0?[1-9]|1[012]", text)
    return typed(f"--{int(text):02}", f"{XSD}gMonth") if known else None


def _source_id(text: str) -> str | None:
    match = _SOURCE_ID.fullmatch(text.strip())
    return "/".join(filter(None, match.groups())) if match else None


def _reference(text: str) -> str | None:
    return doi(text) or (text if re.fullmatch(r"https?://\S+", text) else None)


plain_text = _checked(clean_text, "a text")
_orcid = _checked(orcid, "an ORCID iD with a right check digit")
work_named = _checked(
    lambda text: doi(text) or _source_id(text), 'a DOI, nor a source and its id as "source:id"'
)


def _literal(text: str) -> str:
    return literal(plain_text(text))


def person_named(base: str, text: str) -> Creator:
    """Whom a text names: by ORCID, by a source's author id, by an IRI of the graph, or by name."""
    if "/pid/" in text or ":pid/" in text:
        try:
            return creator_named(base, NamedNode(text).value)
        except ValueError:
            raise ValueError("a person's whole IRI") from None
    if _LIKE_ORCID.search(text):
        return Creator("", orcid=_orcid(text))
    author_id = _source_id(text)
    return Creator("", ids=(author_id,)) if author_id else Creator(plain_text(text))


def _with_aliases(fields: dict[str, Field]) -> dict[str, Field]:
    return {name: field for names, field in fields.items() for name in names.split()}


WORK_FIELDS = _with_aliases(
    {
        "title": Field("dblp:title", _literal),
        "type": Field(
            "rdf:type",
            _checked(
                lambda text: _KINDS.get(text.lower().removeprefix("dblp:")),
                f"one of {', '.join(map(str.capitalize, _KINDS))}",
            ),
            outdates=("dblp:bibtexType", *_VENUE_NAMES[1:]),
        ),
        "genre": Field("schema:genre", lambda text: _literal(text.lower())),
        "year yearOfPublication": Field("dblp:yearOfPublication", _checked(_year, "a year")),
        "month monthOfPublication": Field(
            "dblp:monthOfPublication", _checked(_month, "a month from 1 to 12")
        ),
        "yearOfEvent": Field("dblp:yearOfEvent", _checked(_year, "a year")),
        "pages pagination": Field("dblp:pagination", _literal),
        "authors": Field("authors", plain_text, many=True),
        "editors": Field("editors", plain_text, many=True),
        "venue publishedIn": Field(VENUE, _literal, outdates=_VENUE_NAMES[1:]),
        "container": Field(
            "lift:container",
            plain_text,
            outdates=("lift:containerShort", "lift:event", *_VENUE_NAMES),
        ),
        "series": Field("lift:series", plain_text, outdates=("dblp:publishedInSeries",)),
        "volume publishedInJournalVolume": Field("lift:volume", plain_text),
        "issue publishedInJournalVolumeIssue": Field("lift:issue", plain_text),
        "publisher publishedBy": Field("lift:publisher", plain_text),
        "edition": Field("schema:bookEdition", _literal),
        "number": Field("schema:reportNumber", _literal),
        "issn": Field("lift:issn", _checked(issn, "an ISSN"), many=True),
        "isbn": Field("lift:isbn", _checked(isbn, "an ISBN"), many=True),
        "cites": Field("lift:cites", _checked(_reference, "a DOI or an IRI"), many=True),
        "retracted": Field(
            "lift:retracted",
            _checked(
                lambda text: text if text.lower() in ("true", "yes") else None,
                'true; to undo a retraction, use "remove: retracted"',
            ),
        ),
        "school thesisAcceptedBySchool": Field("dblp:thesisAcceptedBySchool", _literal),
        "note publicationNote": Field("dblp:publicationNote", _literal, many=True),
    }
)
CREATOR_FIELDS = {
    "name": Field("name", plain_text),
    "orcid": Field("orcid", _orcid),
    "id": Field("ids", _checked(_source_id, 'an author id as "source:id"'), many=True),
    "affiliation": Field("affiliations", plain_text, many=True),
}


def correct_work(work: Work, field: Field, values: list[str], *, remove: bool) -> bool:
    """Set or remove values; false if there was nothing to remove."""
    key = field.key
    if key in ("authors", "editors"):
        return _correct_list(work, values, edited=key == "editors", remove=remove)
    held = work.facts.get(key, [])
    held = [held] if isinstance(held, str) else held
    kept = [each for each in held if values and each not in values] if remove else values
    if remove and kept == held and key != VENUE:
        return False
    stated = work.stated = work.stated or {}
    for outdated in field.outdates:
        work.facts.pop(outdated, None)
        stated.pop(outdated, None)
    if key == VENUE:
        stated[key] = kept
    elif not kept:
        del work.facts[key]
    else:
        single = key.startswith("lift:") and not field.many
        work.facts[key] = kept[0] if single else list(dict.fromkeys(kept))
    if key == "rdf:type" and not remove and work.skipped != DROPPED:
        work.skipped = None
    return True


def _correct_list(work: Work, names: list[str], *, edited: bool, remove: bool) -> bool:
    listed = work.creators
    if remove:
        if work.edited == edited:
            work.creators = [each for each in listed if names and each.name not in names]
        return work.creators != listed
    # Whoever keeps their name keeps their ids and affiliations.
    by_name: dict[str, list[Creator]] = {}
    for creator in reversed(listed):
        by_name.setdefault(creator.name, []).append(creator)
    work.creators = [by_name[name].pop() if by_name.get(name) else Creator(name) for name in names]
    work.edited = edited
    work.facts.pop("lift:creatorsCut", None)
    return True


def correct_creator(creator: Creator, field: Field, values: list[str], *, remove: bool) -> bool:
    """Set or remove values of one signature; false if there was nothing to remove."""
    before = (creator.orcid, creator.ids, creator.affiliations)
    if field.key == "name":
        creator.name = creator.name if remove else values[0]
    elif field.key == "orcid":
        if not remove or values in ([], [creator.orcid]):
            creator.orcid = None if remove else values[0]
    elif field.key == "ids":
        kept = (each for each in creator.ids if values and each not in values)
        creator.ids = tuple(kept if remove else values)
    elif remove:
        creator.affiliations = tuple(
            each for each in creator.affiliations if values and each.name not in values
        )
    else:
        creator.affiliations = tuple(Affiliation(name, None) for name in values)
    return not remove or before != (creator.orcid, creator.ids, creator.affiliations)
