"""No IRI that was published dies while its thing exists."""

import gzip
import json

import pytest

import biblift
from tests.invented import (
    BASE,
    Exported,
    author,
    authorship,
    crossref,
    issn,
    openalex,
    person,
    work,
)


@pytest.fixture(params=["identities.jsonl", "identities.jsonl.gz"])
def file(request, tmp_path):
    return tmp_path / request.param


def aliases(graph):
    pairs = ((former, term) for term, node in graph.items() for former in node["owl:sameAs"])
    return {former: term for former, term in pairs if former.startswith(BASE)}


def name(text):
    return f"{BASE}pid/name/{text.replace(' ', '_')}"


def test_a_name_leads_to_the_person_even_after_an_author_is_inserted(file):
    Exported([crossref("a", author("Ada Alpha"), author("B. Beta"))], identities=file)
    newer = [crossref("a", author("Cy Gamma"), author("Ada Alpha", 1), author("Bo Beta", 2))]
    graph = Exported(newer, identities=file)
    assert aliases(graph) == {name("Ada Alpha"): person(1), name("B. Beta"): person(2)}
    stored = file.read_bytes()
    assert Exported(newer, identities=file).bytes == graph.bytes
    assert file.read_bytes() == stored


def test_an_alias_follows_its_person_when_the_work_that_made_it_is_gone(file):
    Exported([openalex(1, "a", authorship("Ada Alpha"))], identities=file)
    both = [openalex(n, s, authorship("Ada Alpha", 7)) for n, s in ((1, "a"), (2, "b"))]
    Exported(both, identities=file)
    graph = Exported([openalex(2, "b", authorship("Ada Alpha", 7, 1))], identities=file)
    assert aliases(graph) == {name("Ada Alpha"): person(1), f"{BASE}pid/openalex/A7": person(1)}


def test_a_work_that_gains_a_doi_and_a_journal_that_gains_an_issn_leave_aliases(file):
    def record(suffix, **source):
        place = {"source": {"display_name": "Knot Letters", "type": "journal", **source}}
        return openalex(1, suffix, primary_location=place)

    first = Exported([record(None)], identities=file)
    graph = Exported([record("a", issn=[issn(1)])], identities=file)
    assert aliases(graph) == {
        f"{BASE}rec/openalex/W1": work("a"),
        first.of_type("Journal")[0]: f"{BASE}streams/journals/{issn(1)}",
        f"{BASE}db/journals/knot-letters/2020": f"{BASE}db/journals/{issn(1)}/2020",
    }
    assert aliases(Exported([crossref("a")], identities=file)) == {
        f"{BASE}rec/openalex/W1": work("a")
    }


def test_a_work_that_is_missing_for_a_run_is_remembered(file):
    Exported([crossref("a", author("Ada Alpha"))], identities=file)
    assert aliases(Exported([crossref("b")], identities=file)) == {}
    graph = Exported([crossref("a", author("Ada Alpha", 1))], identities=file)
    assert aliases(graph) == {name("Ada Alpha"): person(1)}


def test_an_iri_that_is_still_in_use_is_no_alias(file):
    other = crossref("b", author("Ada Alpha"))
    Exported([crossref("a", author("Ada Alpha")), other], identities=file)
    assert aliases(Exported([crossref("a", author("Ada Alpha", 1)), other], identities=file)) == {}


def test_a_run_that_fails_or_publishes_nothing_leaves_the_file_alone(file, tmp_path):
    Exported([crossref("a")], identities=file)
    stored = file.read_bytes()
    options = biblift.Options(identities=file)
    with pytest.raises(biblift.DataError):
        Exported([crossref("b"), crossref("c", title=[])], identities=file, strict=True)
    with pytest.raises(biblift.ServiceError):
        biblift.export([crossref("b")], "/dev/full", options=options)
    assert biblift.validate([crossref("b")], options=options).conforms
    assert biblift.query("ASK { ?s ?p ?o }", [crossref("b")], options=options)
    assert file.read_bytes() == stored


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace(b'"version":2', b'"version":3'), "upgrade biblift"),
        (lambda text: text.replace(b"example.org", b"other.example", 1), "was made with --base"),
        (lambda text: text.replace(b'a>"', b'a> <b"'), r":2: is damaged"),
        (lambda text: text[:-20], r":2: is damaged"),
        (lambda text: text.rpartition(b'{"is":"end"}')[0], ":2: is cut short"),
        (lambda _: json.dumps(crossref("a")).encode(), ":1: is no identities file"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_and_kept(file, change, message):
    Exported([crossref("a")], identities=file)
    unpack, pack = (gzip.decompress, gzip.compress) if file.suffix == ".gz" else (bytes, bytes)
    file.write_bytes(stored := pack(change(unpack(file.read_bytes()))))
    with pytest.raises(biblift.UsageError, match=message):
        Exported([crossref("a")], identities=file)
    assert file.read_bytes() == stored


def test_an_affiliation_that_gains_a_ror_id_leaves_aliases(file):
    Exported([crossref("a", author("Ada Alpha", 1, "Univ. of Mossland"))], identities=file)
    signed = authorship("Ada Alpha", None, 1, ("Mossland University", "04ers2y35"))
    graph = Exported([openalex(1, "a", signed)], identities=file)
    former = [f"{BASE}{folder}/univ-of-mossland" for folder in ("inst", "org")]
    assert aliases(graph) == dict.fromkeys(former, "https://ror.org/04ers2y35")
