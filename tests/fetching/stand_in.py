"""Crossref's and OpenAlex's APIs as their documentation describes them, on a loopback port."""

import gzip
import json
from contextlib import contextmanager
from urllib.parse import unquote

from biblift.api.fetch import fetch
from tests.servers import Answer, scripted_server

ROR = "04ers2y35"
ORCID = "0000-0002-1825-0097"
ISSN = "1234-5679"
_KINDS = ("doi", "orcid", "ror", "issn")


def as_json(value, status=200, headers=None):
    headers = {"content-type": "application/json", **(headers or {})}
    return Answer(status, json.dumps(value).encode(), headers)


def fetched_records(folder):
    lines = (gzip.decompress(path.read_bytes()) for path in sorted(folder.glob("*.jsonl.gz")))
    return [json.loads(line) for text in lines for line in text.splitlines()]


class StandIn:
    """`script` maps the number of a request for works, from 1, to what alters its answer."""

    def __init__(self, works):
        self.works = list(works)
        self.requests = []
        self.script = {}
        self.headers = {}
        self.largest_page = 10

    @contextmanager
    def serving(self):
        with scripted_server(self._answer) as self.url:
            yield self

    def _answer(self, request):
        if unquote(request.path) == f"/institutions/ror:{ROR}":
            return as_json({"id": "https://openalex.org/I7"})
        self.requests.append(request)
        if request.path == "/works":
            filters = [each.split(":", 1) for each in request.parameters["filter"].split(",")]
            answer = self.page(filters, request.parameters)
        else:
            answer = self.single(unquote(request.path).removeprefix("/works/"))
        answer.headers |= self.headers
        change = self.script.get(len(self.requests))
        return change(answer) if change else answer


class Crossref(StandIn):
    """Its cursor stays the same while the server moves on, as Crossref's long did."""

    source = "crossref"

    def __init__(self, works):
        super().__init__(works)
        self.cursors = {}

    @staticmethod
    def work(number, title=None, day="2024-01-10"):
        author = {"given": "Ann", "family": f"Example {number}", "ORCID": ORCID}
        return {
            "DOI": f"10.5555/w{number}",
            "type": "journal-article",
            "title": [title or f"Work {number}"],
            "author": [{**author, "affiliation": [{"id": [{"id": f"https://ror.org/{ROR}"}]}]}],
            "ISSN": [ISSN],
            "issued": {"date-parts": [[2020]]},
            "indexed": {"date-time": f"{day}T10:00:00Z"},
        }

    def single(self, doi):
        for work in self.works:
            if work["DOI"].lower() == doi.lower():
                return as_json({"status": "ok", "message-type": "work", "message": work})
        return Answer(404, b"Resource not found.", {"content-type": "text/plain"})

    def page(self, filters, parameters):
        tests = {
            "doi": lambda work, value: work["DOI"].lower() == value,
            "from-index-date": lambda work, value: work["indexed"]["date-time"] >= value,
            "type": lambda work, value: work["type"] == value,
            **dict.fromkeys(["orcid", "ror-id", "issn"], lambda work, value: value in str(work)),
        }
        if unknown := [name for name, _ in filters if name not in tests]:
            return self._failure(400, f"Filter {unknown[0]} specified but there is no such filter")
        assert int(parameters["rows"]) <= 1000
        cursor = parameters["cursor"]
        if cursor == "*":
            # The same filter twice means either value.
            chosen = [
                work
                for work in self.works
                if all(
                    any(tests[name](work, value) for other, value in filters if other == name)
                    for name, _ in filters
                )
            ]
            cursor = f"a+b/{len(self.requests)}=="
            self.cursors[cursor] = (len(chosen), chosen)
        if cursor not in self.cursors:
            return self._failure(404, "Cursor specified but it is invalid")
        total, left = self.cursors[cursor]
        size = min(int(parameters["rows"]), self.largest_page)
        self.cursors[cursor] = (total, left[size:])
        items = [{**work, "score": len(self.requests)} for work in left[:size]]
        message = {"total-results": total, "next-cursor": cursor, "items": items}
        return as_json({"status": "ok", "message-type": "work-list", "message": message})

    @staticmethod
    def _failure(status, text):
        return as_json({"status": "failed", "message": [{"message": text}]}, status)


class OpenAlex(StandIn):
    source = "openalex"

    @staticmethod
    def work(number, title=None, day="2024-01-10", authors=1):
        institution = {"ror": f"https://ror.org/{ROR}", "display_name": "Example University"}
        authorships = [
            {
                "author": {"id": f"https://openalex.org/A{n + 1}", "display_name": f"Ann No{n}"},
                "institutions": [institution],
            }
            for n in range(authors)
        ]
        authorships[0]["author"]["orcid"] = f"https://orcid.org/{ORCID}"
        return {
            "id": f"https://openalex.org/W{1000 + number}",
            "doi": f"https://doi.org/10.5555/w{number}",
            "title": title or f"Work {number}",
            "type": "article",
            "publication_year": 2020,
            "authorships": authorships,
            "primary_location": {"source": {"issn": [ISSN], "display_name": "Examples"}},
            "updated_date": f"{day}T10:00:00",
        }

    def single(self, name):
        for work in self.works:
            if name.lower().replace("doi:", "https://doi.org/", 1) == (
                work["doi"] or ""
            ).lower() or work["id"].endswith(f"/{name}"):
                return as_json(work)
        return Answer(404, b"<h1>Not Found</h1>", {"content-type": "text/html"})

    def page(self, filters, parameters):
        names = "authorships.author.orcid authorships.institutions.ror primary_location.source.issn"
        tests = {
            "doi": lambda work, value: work["doi"] == f"https://doi.org/{value}",
            "type": lambda work, value: work["type"] == value,
            "authorships.institutions.lineage": lambda work, value: (
                value == "I7" and (ROR in str(work) or "/I7'" in str(work))
            ),
            **dict.fromkeys(names.split(), lambda work, value: value in str(work)),
        }
        if unknown := [name for name, _ in filters if name not in tests]:
            return as_json({"error": "Invalid filter", "message": f"Unknown {unknown[0]}"}, 400)
        assert int(parameters["per_page"]) <= 100
        assert all(values.count("|") < 100 for _, values in filters)
        chosen = [
            work
            for work in self.works
            if all(any(tests[name](work, v) for v in values.split("|")) for name, values in filters)
        ]
        start = int(parameters["cursor"].replace("*", "0").removeprefix("at+"))
        end = start + min(int(parameters["per_page"]), self.largest_page)
        results = [{**work, "authorships": work["authorships"][:100]} for work in chosen[start:end]]
        meta = {"count": len(chosen), "next_cursor": f"at+{end}" if results else None}
        return as_json({"meta": meta, "results": results})


def fetch_from(server, folder, **arguments):
    """Fetch from a stand-in; without identifiers, the works of the organisation."""
    identifiers = {kind: arguments.pop(kind) for kind in _KINDS if kind in arguments}
    if not identifiers and not arguments.keys() & {"filters", "doi_files"}:
        identifiers = {"ror": [ROR]}
    return fetch(server.source, folder, identifiers=identifiers, url=server.url, **arguments)


def titles(records):
    return sorted("".join(record["title"]) for record in records)
