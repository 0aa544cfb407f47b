"""Mappings as the pipeline uses them: recognising records and lifting them to facts."""

import copy
import gzip
import json
import random

import msgspec
import pytest

from biblift.api.map import as_rml
from biblift.errors import UsageError
from biblift.files import MAPPINGS
from biblift.mapping.sources import Sources
from tests.mapping.helpers import BASE, write
from tests.reading.notes import read
from tests.support import EXAMPLES, SHARED, needs_shared

SHELF = """
biblift:
  source: shelf
  recognise:
    - has: [mark]
      lacks: [withheld.reason]
  envelopes: [answer.holdings]
  version: $(changed)
  type: $(form)
  skip: [map]
  diagnose:
    - match: {status: ^failed$}
      say: "an error from the shelf: $(faults[*].text)"
  tables:
    shelfKinds: {paper: dblp:Article}
sources:
  work:
    fields:
      pub: fn:concat("shelf/", $(mark))
      author:
        iterator: $.writers[*]
mappings:
  work:
    sources: work
    s: $(pub)
    po:
      - [lift:id, $(mark)]
      - [lift:volume, [$(volume), $(tome)]]
      - [lift:cites, "$(cites[*])"]
      - [dblp:title, [$(title), $(heading)]]
      - [lift:landingPage, $(page)~iri]
      - p: a
        o: fn:lookup("shelfKinds", $(form))
  authors:
    sources: work
    s: fn:part($(pub), $(author.#))
    po:
      - [lift:name, $(author.name)]
  more:
    extras: true
    sources: work
    s: $(pub)
    po:
      - [schema:keywords, $(keyword)]
"""
WORK = f"<{BASE}shelf/1>"
BUNDLED = Sources([], base=BASE, extras=True)


def sources(folder, *texts, extras=False):
    files = [write(folder, f"mine{at}.yml", text) for at, text in enumerate(texts or [SHELF])]
    return Sources(files, base=BASE, extras=extras)


def test_facts_have_the_agreed_form(tmp_path):
    record = {
        "mark": 1,
        "volume": 4,
        "tome": "5",
        "cites": ["b", "a", "b"],
        "title": "T",
        "heading": "T",
        "form": "paper",
        "changed": "2024",
        "keyword": "k",
        "page": "https://shelf.example/a b",
        "writers": [{}, {"name": 'A "B"'}],
    }
    facts, version, skipped, notes = sources(tmp_path)["shelf"].lift(record)
    assert facts == {
        WORK: {
            "lift:id": "1",
            "lift:volume": "4",
            "lift:cites": ["b", "a", "b"],
            "dblp:title": ['"T"'],
            "rdf:type": ["<https://dblp.org/rdf/schema#Article>"],
        },
        f"<{BASE}shelf/1#1>": {"lift:name": 'A "B"'},
    }
    assert (version, skipped) == ("2024", None)
    assert notes == [("an ill-formed IRI was dropped", "https://shelf.example/a b")]


def test_rules_that_meet_in_one_subject_share_its_node(tmp_path):
    again = """
  again:
    sources: work
    s: fn:concat("shelf/", $(alias))
    po:
      - [lift:volume, $(tome)]
      - [lift:issue, $(issue)]
      - [lift:cites, $(cites)]
      - [dblp:title, [$(heading), $(subtitle)]]
"""
    record = {"mark": 1, "alias": 1, "volume": "4", "tome": "5", "issue": "6", "cites": ["a"]}
    record |= {"title": "T", "heading": "T", "subtitle": "U"}
    assert sources(tmp_path, SHELF + again)["shelf"].lift(record).facts == {
        WORK: {
            "lift:id": "1",
            "lift:volume": "4",
            "lift:issue": "6",
            "lift:cites": ["a", "a"],
            "dblp:title": ['"T"', '"U"'],
        }
    }


def test_extras_and_skipped_types(tmp_path):
    record = {"mark": 1, "keyword": ["k", "l"], "form": "map"}
    facts, version, skipped, _ = sources(tmp_path, extras=True)["shelf"].lift(record)
    assert facts[WORK]["schema:keywords"] == ['"k"', '"l"']
    assert (version, skipped) == ("", "map")


def test_a_trace_names_the_rule_of_each_fact_that_was_kept(tmp_path):
    trace = sources(tmp_path)["shelf"].trace({"mark": 1, "volume": "4", "tome": "5"})
    file = tmp_path / "mine0.yml"
    assert trace == [(WORK, "lift:id", "1", f"{file}:26"), (WORK, "lift:volume", "4", f"{file}:27")]


def test_paths_tell_what_matched(tmp_path):
    shelf = sources(tmp_path)["shelf"]
    record = {"mark": 1, "writers": [{"nom": "A"}], "title": None, "tome": {"no": 1}}
    assert shelf.matched(record, shelf.paths) == {"$.mark", "$.writers[*]"}
    assert shelf.place_of("$.writers[*].name").endswith("mine0.yml:37")


def test_recognising(tmp_path):
    known = sources(tmp_path)
    crossref = {"DOI": "10.5555/a", "title": ["T"]}
    assert known.recognise(crossref).name == "crossref"
    assert known.recognise(crossref | {"mark": 0}).name == "shelf"
    for other in ({"mark": None}, {"mark": 1, "withheld": {"reason": "x"}}, [{"mark": 1}], "mark"):
        assert known.recognise(other) is None
    assert ("answer", "holdings") in known.envelopes
    fault = {"status": "failed", "faults": [{"text": "too\nbusy"}, {"text": "closed"}]}
    assert known.diagnose(fault) == "an error from the shelf: too busy; closed"
    assert known.diagnose({"status": "fine"}) is None


def test_quick_keeps_only_what_is_used_and_takes_only_one_record(tmp_path):
    known = sources(tmp_path)
    line = b'{"mark": 1, "unused": [1], "writers": [{"name": "A", "age": 9}]}\n'
    assert known.quick(line) == (known["shelf"], {"mark": 1, "writers": [{"name": "A"}]})
    deep = b'{"mark": 1, "title": ' + b"[" * 100_000
    for other in (b"{", b"", b"[]", b'{"a": 1}', line + line, b'{"mark": "\xff"}', deep):
        assert known.quick(other) is None


def test_a_users_mapping_replaces_the_bundled_source_of_its_name(tmp_path):
    known = sources(tmp_path, SHELF.replace("source: shelf", "source: crossref"))
    assert known.names == BUNDLED.names
    assert not known["crossref"].bundled
    assert known.recognise({"mark": 1}) is known["crossref"]


def test_tables_can_be_extended_and_rules_shared(tmp_path):
    write(tmp_path, "house.yml", "mappings: {own: {s: $(pub), po: [[lift:issue, $(no)]]}}")
    including = SHELF.replace("  skip:", "  include: [house.yml]\n  skip:")
    addition = "biblift: {tables: {shelfKinds: {tome: dblp:Book}}}"
    shelf = sources(tmp_path, including, addition, "venues: {}")["shelf"]
    assert shelf.lift({"mark": 1, "form": "tome", "no": 2})[0][WORK] == {
        "lift:id": "1",
        "lift:issue": "2",
        "rdf:type": ["<https://dblp.org/rdf/schema#Book>"],
    }


def test_standard_joins_and_computed_predicates_work_within_a_record(tmp_path):
    text = """
        biblift: {source: shelf, recognise: {has: mark}}
        mappings:
          work:
            sources: [[any.json~jsonpath, $]]
            s: urn:w
            po: [[lift:id, $(mark)], [lift:$(key), $(mark)]]
          author:
            sources: [[any.json~jsonpath, "$.writers[*]"]]
            s: urn:a:$(n)
            po:
              - p: lift:authorOf
                o: {mapping: work}
    """
    record = {"mark": "m", "key": "issue", "writers": [{"n": 1}]}
    shelf = sources(tmp_path, text)["shelf"]
    expected = {
        "<urn:w>": {"lift:id": "m", "lift:issue": "m"},
        "<urn:a:1>": {"lift:authorOf": "urn:w"},
    }
    assert [shelf.lift(record)[0], shelf.lift(record)[0]] == [expected, expected]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("lift:volume", "lift:volum", ':27: unknown core fact "lift:volum"; did you mean'),
        ("lift:id", "lift:doi", "no rule states lift:id"),
        ("    s: fn:part($(pub), $(author.#))\n", "", "makes no blank nodes"),
        ("    extras: true\n", "    graphs: urn:g\n", "makes no named graphs"),
        ("  source: shelf\n", "", 'needs a "biblift:" header with "source:"'),
        ("source: shelf", "source: My Shelf", ':2: the source name "My Shelf" must be like'),
        ("- has: [mark]", "- priority: 1", ':4: a test needs "has"'),
        ("[withheld.reason]", '["a[*]"]', ":5: .* can have only keys and indexes"),
        ("^failed$", "(", r':11: "\(" is not a regular expression'),
        pytest.param("^failed$", "(" * 900, ":11: .* is not a regular expression", id="deep"),
        ("skip:", "include:", ':9: the included file "map" does not exist'),
        ("$(faults[*].text)", "$(faults", r':11: a "\$\(" is not closed'),
    ],
)
def test_mistakes_in_a_source_are_refused_at_once(old, new, message, tmp_path):
    with pytest.raises(UsageError, match=message):
        sources(tmp_path, SHELF.replace(old, new))


def test_useless_and_conflicting_files_are_refused(tmp_path):
    with pytest.raises(UsageError, match='needs a "biblift:" header'):
        sources(tmp_path, "# nothing")
    with pytest.raises(UsageError, match='the source "shelf" is also that of'):
        sources(tmp_path, SHELF, SHELF)
    with pytest.raises(UsageError, match='no source has a table "shelfKind"; did you mean'):
        sources(tmp_path, SHELF, "biblift: {tables: {shelfKind: {a: b}}}")


SAMPLED = [name for name in BUNDLED.names if name not in ("orcid", "zotero", "works-csv")]
LISTS = {"bibtex": "*.bib", "ris": "*.ris", "scopus": "*scopus*.csv", "wos": "*-utf8.txt"}
LISTS |= {"zotero-csv": "*zotero.csv"}


def sample(name, step, most=1200):
    """Every `step`th line of the real records that are a source's."""
    if name == "europepmc":
        answers = [file.read_bytes() for file in sorted(SHARED.glob("data/lists/europepmc-*"))]
        results = [json.loads(each)["resultList"]["result"] for each in answers]
        return [json.dumps(record).encode() for each in results for record in each]
    if name in LISTS:
        files = sorted(SHARED.glob(f"data/lists/{LISTS[name]}"))
        entries = [json.dumps(each).encode() for each in read(*files, sources=BUNDLED).values]
        return entries[:: 1 + len(entries) // 150][:most]
    files = sorted((SHARED / "data" / "records").glob(f"{name}*.jsonl.gz"))
    with gzip.open(min(files, key=lambda file: len(file.name))) as lines:
        return [unwrapped(line) for line in list(lines)[::step][:most]]


def unwrapped(line):
    value = json.loads(line)
    inner = [value[path[0]] for path in BUNDLED.envelopes if len(path) == 1 and path[0] in value]
    return json.dumps(inner[0]).encode() if inner and not BUNDLED.recognise(value) else line


@needs_shared
@pytest.mark.parametrize("name", SAMPLED)
def test_a_bundled_mapping_gives_the_same_facts_as_rml_and_from_a_quick_parse(name, tmp_path):
    file = next(f for f in MAPPINGS.glob("*.yml") if f"\n  source: {name}\n" in f.read_text())
    from_rml = Sources([write(tmp_path, "again.ttl", as_rml(file))], base=BASE, extras=True)
    assert from_rml.envelopes == BUNDLED.envelopes
    lifted = 0
    for line in sample(name, {"crossref": 20, "csl": 2, "datacite": 2}.get(name, 8)):
        record = json.loads(line)
        if (source := BUNDLED.recognise(record)) is None:
            continue
        lifted += source.name == name
        quick_source, part = BUNDLED.quick(line)
        assert (quick_source, source.lift(part)) == (source, source.lift(record))
        assert from_rml.recognise(record).name == source.name
        assert from_rml[source.name].lift(record)[:3] == source.lift(record)[:3]
    assert lifted > (20 if name in LISTS else 100)


ODD = [None, "", "text", 0, -1, 2.5, 10**40, True, [], {}, [[]], [None], ["a", "b"], {"a": [1]}]


def damaged(record, chance):
    """A copy with some values replaced, or put in a list, or taken out of one."""
    record = copy.deepcopy(record)
    waiting = [record]
    while waiting:
        parent = waiting.pop()
        for key in list(parent) if isinstance(parent, dict) else range(len(parent)):
            value = parent[key]
            if chance.random() < 0.06:
                inner = value[:1] if isinstance(value, list) else []
                parent[key] = chance.choice([*ODD, [value], [value, value], *inner * 3])
            elif isinstance(value, dict | list):
                waiting.append(value)
    return record


def check_damage(records, rounds):
    chance, lifted = random.Random(1), 0
    for record in records * rounds:
        record = damaged(record, chance)
        if source := BUNDLED.recognise(record):
            whole = source.lift(record)
            assert source.lift(BUNDLED.quick(json.dumps(record).encode())[1]) == whole
            assert msgspec.msgpack.decode(msgspec.msgpack.encode(whole[0])) == whole[0]
            assert len(source.trace(record)) == sum(
                1 if isinstance(value, str) else len(value)
                for node in whole[0].values()
                for value in node.values()
            )
            lifted += 1
    assert lifted > len(records) * rounds / 2


def test_any_json_in_any_field_of_the_examples_is_survived():
    documents = [json.loads(file.read_bytes()) for file in sorted(EXAMPLES.glob("*-20??.json"))]
    check_damage([each.get("message", each) for each in documents], 30)


@needs_shared
@pytest.mark.parametrize("name", SAMPLED)
def test_any_json_in_any_field_of_real_records_is_survived(name):
    check_damage([json.loads(line) for line in sample(name, 3, most=80)], 1)
