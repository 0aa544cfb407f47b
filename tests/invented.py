"""Invented records, and a plain view of what they export to."""

import tempfile
from collections import defaultdict
from pathlib import Path

import pyoxigraph

import biblift
from biblift.rdf.terms import key_of

BASE = "https://example.org/biblift/"


def orcid(number):
    """A made-up iD with a right check digit, outside the ranges that ORCID gives out."""
    digits = f"0001{number:011}"
    total = 0
    for digit in digits:
        total = (total + int(digit)) * 2
    digits += "0123456789X"[(12 - total % 11) % 11]
    return "-".join(digits[start : start + 4] for start in range(0, 16, 4))


def issn(number):
    digits = f"{number:07}"
    check = -sum(int(digit) * (8 - place) for place, digit in enumerate(digits)) % 11
    return f"{digits[:4]}-{digits[4:]}{'0123456789X'[check]}"


def isbn(number):
    digits = f"9780{number:08}"
    return digits + str(-sum(int(d) * (1, 3)[place % 2] for place, d in enumerate(digits)) % 10)


def author(name, number=None, *affiliations):
    """A Crossref author; `number` gives an ORCID."""
    given, _, family = name.rpartition(" ")
    person = {"given": given, "family": family, "affiliation": [{"name": a} for a in affiliations]}
    return person | ({"ORCID": f"https://orcid.org/{orcid(number)}"} if number else {})


def authorship(name, author_id=None, number=None, *institutions):
    """An OpenAlex authorship; each institution is a name and a ROR id."""
    return {
        "author": {
            "id": f"https://openalex.org/A{author_id}" if author_id else None,
            "display_name": name,
            "orcid": f"https://orcid.org/{orcid(number)}" if number else None,
        },
        "raw_author_name": name,
        "institutions": [
            {"display_name": name, "ror": f"https://ror.org/{ror}"} for name, ror in institutions
        ],
    }


def crossref(suffix, *authors, year=2020, indexed="2024-01-01", **fields):
    """A Crossref work. An underscore in a field's name stands for a hyphen."""
    return {
        "DOI": f"10.5555/{suffix}",
        "type": "journal-article",
        "title": [f"Paper {suffix}"],
        "issued": {"date-parts": [[year]]},
        "indexed": {"date-time": f"{indexed}T00:00:00Z"} if indexed else {},
        "author": list(authors),
    } | {name.replace("_", "-"): value for name, value in fields.items()}


def openalex(number, suffix, *authorships, updated="2024-01-01", **fields):
    """An OpenAlex work, without a DOI if `suffix` is None."""
    return {
        "id": f"https://openalex.org/W{number}",
        "doi": suffix and f"https://doi.org/10.5555/{suffix}",
        "type": "article",
        "title": f"Paper {suffix or number}",
        "publication_year": 2020,
        "updated_date": updated,
        "authorships": list(authorships),
    } | fields


def work(suffix):
    return f"{BASE}rec/doi/10.5555/{suffix}"


def person(number):
    return f"{BASE}pid/orcid/{orcid(number)}"


class Exported(dict):
    """Subject -> key -> the values as plain text, in the order of the output.

    Invented records are all alike, so they are matched only if a test asks for it.
    """

    def __init__(self, inputs, **options):
        options.setdefault("match", "none")
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder, "graph.nt")
            self.report = biblift.export(inputs, output, options=biblift.Options(**options))
            self.bytes = output.read_bytes()
        for subject, predicate, value, _ in pyoxigraph.parse(
            self.bytes, pyoxigraph.RdfFormat.N_TRIPLES
        ):
            node = self.setdefault(subject.value, defaultdict(list))
            node[key_of(predicate.value)].append(value.value)

    def of_type(self, name):
        wanted = f"https://dblp.org/rdf/schema#{name}"
        return sorted(subject for subject, node in self.items() if wanted in node["rdf:type"])

    def signed(self, subject, key="dblp:signatureCreator"):
        """One value of each of a work's signatures, in order."""
        signatures = self[subject]["dblp:hasSignature"]
        return [next(iter(self[signature][key]), None) for signature in signatures]

    def causes(self, kind):
        findings = self.report.to_json()["findings"]
        return {each["cause"]: each["count"] for each in findings if each["kind"] == kind}


def assert_closed(ntriples):
    """Whatever is mentioned under the base is described, once, and no triple comes twice."""
    lines = ntriples.split(b"\n")[:-1]
    assert len(set(lines)) == len(lines)
    described, previous = set(), None
    mentioned = set()
    things = tuple(f"<{BASE}{folder}/".encode() for folder in ("rec", "pid", "streams", "org"))
    for line in lines:
        subject, predicate, value = line[:-2].split(b" ", 2)
        assert subject == previous or subject not in described
        described.add(previous := subject)
        ours = value.startswith(things) or value.startswith(b"<https://ror.org/")
        ours = ours and not predicate.endswith(b"#sameAs>")  # An alias is not described.
        if ours or (predicate.endswith((b"By>", b"Stream>", b"PartOf>")) and value[:1] == b"<"):
            mentioned.add(value)
    assert mentioned <= described
