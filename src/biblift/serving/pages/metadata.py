"""What a page tells programs: `citation_*` tags for reference managers, and schema.org's terms."""

from functools import partial

from biblift.serving.graph import DEFAULT_TITLE, Resource, about, bare
from biblift.serving.pages.cards import card
from biblift.serving.pages.publications import Creator, kind
from biblift.serving.pages.rendering import Links
from biblift.writing.bibliography import statements_in
from biblift.writing.entries import Entry, entry_of

Json = dict[str, object]

_WORK_TYPES = {
    "Book": "Book",
    "Editorship": "Book",
    "Incollection": "Chapter",
    "Reference": "Chapter",
    "Data": "Dataset",
}
_OTHER_TYPES = {"created": "Person", "stream": "Periodical", "about": "Thing"}
_CONTAINER_TAGS = {
    "Article": "journal_title",
    "Inproceedings": "conference_title",
    "Incollection": "inbook_title",
    "Reference": "inbook_title",
}


def entry_for(work: Resource) -> Entry | None:
    return entry_of(work.iri, partial(statements_in, work.snapshot.graph), work.snapshot.base)


def citation_tags(entry: Entry) -> list[tuple[str, str]]:
    """Each tag's name without `citation_`, and its text."""
    first_page, last_page = entry.page_range
    tags = [
        ("title", entry.title),
        *(("author", str(name)) for name in entry.authors),
        *(("editor", str(name)) for name in entry.editors),
        ("publication_date", entry.year),
        (_CONTAINER_TAGS.get(entry.kind, ""), entry.container),
        ("volume", entry.volume),
        ("issue", entry.issue),
        ("firstpage", first_page),
        ("lastpage", last_page),
        ("dissertation_institution" if entry.kind == "Thesis" else "publisher", entry.publisher),
        *(("issn", issn) for issn in entry.issns),
        *(("isbn", isbn) for isbn in entry.isbns),
        ("doi", entry.doi),
    ]
    return [(name, text) for name, text in tags if name and text]


def of_work(work: Resource, entry: Entry, creators: list[Creator], links: Links) -> Json:
    people = [
        _thing("Person", each.name) | (_named(each.resource, links) if each.resource else {})
        for each in creators
    ]
    container = "Periodical" if entry.kind == "Article" else "CreativeWork"
    return _document(
        _thing(_WORK_TYPES.get(kind(work)[0], "ScholarlyArticle"), entry.title),
        _named(work, links),
        {
            "author" if entry.authors else "editor": people,
            "datePublished": entry.year,
            "isPartOf": entry.container and _thing(container, entry.container),
            "sameAs": work.texts("dblp:doi"),
            "abstract": entry.abstract,
            "license": work.texts("dct:license"),
        },
    )


def of_other(resource: Resource, links: Links) -> Json:
    schema_type = _OTHER_TYPES.get(card(resource).works, "Organization")
    if resource.is_a("dblp:AmbiguousCreator"):  # It may be several people.
        schema_type = "Thing"
    elif resource.is_a("dblp:Group"):
        schema_type = "Organization"
    issns = [bare(each) for each in resource.texts("dblp:issn")]
    return _document(
        _thing(schema_type, resource.label),
        _named(resource, links),
        {"sameAs": resource.texts("dblp:orcid"), "issn": issns},
    )


def of_dataset(links: Links) -> Json:
    stated, home = about(links.snapshot), f"{links.request.origin}{links.request.root}/"
    download = {"encodingFormat": "text/turtle", "contentUrl": f"{home}graph.ttl"}
    return _document(
        _thing("Dataset", stated.title or DEFAULT_TITLE),
        {
            "url": home,
            "description": stated.description,
            "publisher": stated.publisher and _thing("Organization", stated.publisher),
            "license": stated.licence,
            "dateModified": links.snapshot.summary.loaded,
            "distribution": {"@type": "DataDownload", **download},
        },
    )


def _thing(schema_type: str, name: str) -> Json:
    return {"@type": schema_type, "name": name}


def _named(resource: Resource, links: Links) -> Json:
    return {"@id": resource.iri, "url": links.absolute(resource)}


def _document(*parts: Json) -> Json:
    stated = {key: value for part in parts for key, value in part.items() if value}
    return {"@context": "https://schema.org", **stated}
