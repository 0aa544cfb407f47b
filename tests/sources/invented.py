"""One invented work, as each source would write it, and what the export makes of it."""

from dataclasses import dataclass, field
from urllib.parse import unquote

import pyoxigraph

import biblift

BASE = "https://example.org/biblift/"
ORCID = "0000-0002-1825-0097"
ORCID_X = "0000-0002-1694-233X"


@dataclass
class Person:
    given: str | None = None
    family: str | None = None
    suffix: str | None = None
    orcid: str | None = None
    id: str | None = None
    group: str | None = None

    @property
    def name(self):
        return self.group or " ".join(filter(None, (self.given, self.family, self.suffix))) or None


@dataclass
class Work:
    """An article. A source that has no place for a field leaves it out."""

    title: object = "On Ferns"
    subtitle: str | None = None
    doi: str = "10.5555/fern"
    authors: list = field(default_factory=lambda: [Person("Ada", "Example")])
    journal: str = "Fernology"
    year: object = 2020
    pages: str | None = None
    cites: list = field(default_factory=list)
    number: int = 1


def _csl_people(people, group_key):
    return [
        {group_key: person.group}
        if person.group
        else {
            "given": person.given,
            "family": person.family,
            "suffix": person.suffix,
            "ORCID": person.orcid,
        }
        for person in people
    ]


def _first_and_last(pages):
    return [*pages.split("-"), None][:2] if pages else (None, None)


def crossref(work):
    return {
        "DOI": work.doi,
        "type": "journal-article",
        "title": [work.title] if isinstance(work.title, str) else work.title,
        "subtitle": [work.subtitle] if work.subtitle else [],
        "author": _csl_people(work.authors, "name"),
        "container-title": [work.journal],
        "issued": {"date-parts": [[work.year]]},
        "page": work.pages,
        "reference": [{"DOI": doi} for doi in work.cites],
    }


def openalex(work):
    first, last = _first_and_last(work.pages)
    bare = work.doi.startswith("10.")
    return {
        "id": f"https://openalex.org/W{work.number}",
        "doi": f"https://doi.org/{work.doi}" if bare else work.doi,
        "type": "article",
        "title": work.title,
        "publication_year": work.year,
        "primary_location": {"source": {"display_name": work.journal, "type": "journal"}},
        "biblio": {"first_page": first, "last_page": last},
        "authorships": [
            {
                "raw_author_name": person.name,
                "author": {
                    "id": person.id and f"https://openalex.org/A{person.id}",
                    "orcid": person.orcid,
                },
            }
            for person in work.authors
        ],
    }


def datacite(work):
    first, last = _first_and_last(work.pages)
    titles = [{"title": work.title}, {"title": work.subtitle, "titleType": "Subtitle"}]
    attributes = {
        "doi": work.doi,
        "types": {"resourceTypeGeneral": "JournalArticle"},
        "titles": titles if work.subtitle else titles[:1],
        "publicationYear": work.year,
        "container": {"title": work.journal, "firstPage": first, "lastPage": last},
        "creators": [
            {
                "name": person.name,
                "nameType": "Organizational" if person.group else "Personal",
                "nameIdentifiers": [
                    {"nameIdentifier": person.orcid, "nameIdentifierScheme": "ORCID"}
                ],
            }
            for person in work.authors
        ],
        "relatedIdentifiers": [
            {"relatedIdentifier": doi, "relatedIdentifierType": "DOI", "relationType": "References"}
            for doi in work.cites
        ],
    }
    return {"id": work.doi, "type": "dois", "attributes": attributes}


def semanticscholar(work):
    return {
        "paperId": f"{work.number:040x}",
        "externalIds": {"DOI": work.doi},
        "publicationTypes": ["JournalArticle"],
        "title": work.title,
        "year": work.year,
        "journal": {"name": work.journal, "pages": work.pages},
        "authors": [
            {"name": person.name, "authorId": person.id, "externalIds": {"ORCID": person.orcid}}
            for person in work.authors
        ],
        "references": [{"externalIds": {"DOI": doi}} for doi in work.cites],
    }


def csl(work):
    return crossref(work) | {
        "id": f"fern{work.number}",
        "type": "article-journal",
        "title": work.title,
        "container-title": work.journal,
        "author": _csl_people(work.authors, "literal"),
    }


def dblp(work):
    info = {
        "key": f"journals/fern/Example{work.number}",
        "doi": work.doi,
        "type": "Journal Articles",
        "title": work.title,
        "venue": work.journal,
        "year": work.year,
        "pages": work.pages,
        "authors": {"author": [{"text": each.name, "@pid": each.id} for each in work.authors]},
    }
    return {"info": info}


def zotero(work, **more):
    data = {
        "key": f"KEY{work.number}",
        "itemType": "journalArticle",
        "title": work.title,
        "DOI": work.doi,
        "creators": [
            {"creatorType": "author", "firstName": each.given, "lastName": each.family}
            for each in work.authors
        ],
        "publicationTitle": work.journal,
        "date": str(work.year),
        "pages": work.pages,
        "dateAdded": "2020-01-01T00:00:00Z",
        "dateModified": "2020-01-01T00:00:00Z",
    }
    return {"data": data | more}


def orcid(work):
    doi = {"external-id-type": "doi", "external-id-value": work.doi}
    return {
        "put-code": work.number,
        "path": f"/{ORCID}/work/{work.number}",
        "last-modified-date": {"value": 1500000000000},
        "source": {"source-orcid": {"path": ORCID}, "source-name": {"value": "Ada Example"}},
        "visibility": "public",
        "type": "journal-article",
        "title": {"title": {"value": work.title}},
        "journal-title": {"value": work.journal},
        "publication-date": {"year": {"value": str(work.year)}},
        "external-ids": {"external-id": [doi | {"external-id-relationship": "self"}]},
        "contributors": {
            "contributor": [{"credit-name": {"value": each.name}} for each in work.authors]
        },
    }


SOURCES = {
    each.__name__: each for each in (crossref, openalex, datacite, semanticscholar, csl, dblp)
}


class Exported:
    """The graph of some records, with properties and classes by their local names."""

    def __init__(self, records, folder, **options):
        options.setdefault("match", "none")  # These tests are about what a record states.
        output = folder / "graph.nt"
        self.report = biblift.export(records, output, options=biblift.Options(**options))
        self.nodes = {}
        for triple in pyoxigraph.parse(path=output):
            name = _local(triple.predicate.value)
            value = triple.object.value.removeprefix(BASE)
            node = self.nodes.setdefault(triple.subject.value.removeprefix(BASE), {})
            node.setdefault(name, []).append(_local(value) if name.endswith("ype") else value)
        self.works = {key: node for key, node in self.nodes.items() if "wasDerivedFrom" in node}

    def findings(self, kind):
        found = self.report.to_json()["findings"]
        return [finding["cause"] for finding in found if finding["kind"] == kind]

    def summary(self):
        """The one work, with what it points to spelt out."""
        ((key, work),) = self.works.items()
        signatures = [self.nodes[each] for each in work.get("hasSignature", ())]
        signatures.sort(key=lambda signature: int(signature["signatureOrdinal"][0]))
        creators = [signature["signatureCreator"][0] for signature in signatures]
        volume = self.nodes[work["publishedAsPartOf"][0]] if "publishedAsPartOf" in work else {}
        assert work["numberOfCreators"] == [str(len(signatures))]
        assert [int(each["signatureOrdinal"][0]) for each in signatures] == [
            place + 1 for place in range(len(signatures))
        ]
        return {
            **{name: values[0] for name, values in work.items()},
            **{f"volume.{name}": values[0] for name, values in volume.items()},
            "iri": key,
            "type": " ".join(name for name in work["type"] if name != "Publication"),
            "names": [signature["signatureDblpName"][0] for signature in signatures],
            "creators": creators,
            "creatorKinds": [_kind(self.nodes[creator]) for creator in creators],
            "affiliations": [
                sorted(self.nodes[each]["name"][0] for each in signature.get("affiliation", ()))
                for signature in signatures
            ],
            "cites": sorted(unquote(iri).lower() for iri in work.get("cites", ())),
            "identifiers": sorted(
                self.nodes[each]["hasLiteralValue"][0] for each in work.get("hasIdentifier", ())
            ),
        }

    def check(self, expected):
        """`expected` has values of the summary, and under "noted" some words of a cause."""
        expected, summary = dict(expected), self.summary()
        if noted := expected.pop("noted", None):
            causes = self.findings("note") + self.findings("warning")
            assert any(noted in cause for cause in causes), causes
        assert {name: summary.get(name) for name in expected} == expected


def _local(iri):
    return iri.replace("#", "/").rpartition("/")[2]


def _kind(creator):
    return next(name for name in creator["type"] if name != "Creator")
