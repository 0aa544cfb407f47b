"""Whatever stands in a field, the export ends well, parses, and accounts for every record."""

import json
import random
import tempfile
from pathlib import Path

import pyoxigraph
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import biblift
from biblift.mapping.functions.text import clean_text
from biblift.mapping.functions.titles import title
from tests.reading.mutations import fields, numbered, replaced, samples
from tests.support import write_lines

SAMPLES = samples()
DBLP = "https://dblp.org/rdf/schema#"

TRICKY = ['"', "\\", "'''", "\n", "\r", "\0", "<", ">", "&amp;", "<i>", "{", "}", "#", "%", " ."]
TRICKY += ["\ud800", "\ufffe", "\u2028", "\u202e", "\x85", "\\u0022", "$(x)", "^^", "@en", "_:b"]
TEXTS = st.lists(st.sampled_from(TRICKY) | st.text(max_size=5), max_size=5).map("".join)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=5,
)
ONE_OF_EACH = [None, True, -1, 10**30, 1.5, "", "x", [], [None], [[]], ["x", 1], [{}], {}, {"a": 1}]
# Each example is a whole export of many records, which is too slow to shrink.
BATCHES = settings(max_examples=2, phases=[Phase.generate])


def exported(records, *, may_split=False):
    """Export from a file; gives the triples, after checking the accounts.

    A record `may_split` if the object in its envelope has become a list, of none or of several.
    """
    with tempfile.TemporaryDirectory() as folder:
        output, rejects = Path(folder, "graph.ttl"), Path(folder, "rejects")
        file = write_lines(Path(folder, "records"), records)
        report = biblift.export(file, output, options=biblift.Options(extras=True, rejects=rejects))
        triples = list(pyoxigraph.parse(path=output))
        kept = [json.loads(line) for line in rejects.read_bytes().split(b"\n") if line]
    assert report.read == report.exported + report.merged + report.skipped + report.rejected
    assert abs(report.read - len(records)) <= (len(records) // 50 if may_split else 0)
    assert report.triples == len(triples) == len(set(triples))
    assert report.rejected == len(kept)
    assert report.exported > len(records) / 3
    return triples


def spoilt(record, changes):
    """A work for each change, after an unchanged one."""
    works = (numbered(record, number) for number in range(len(changes) + 1))
    return [next(works), *(replaced(next(works), path, new) for path, new in changes)]


@pytest.mark.parametrize("name", SAMPLES)
def test_every_field_replaced_by_a_value_of_every_type(name):
    changes = [(path, new) for path, _ in fields(SAMPLES[name]) for new in ONE_OF_EACH]
    exported(spoilt(SAMPLES[name], random.Random(0).sample(changes, min(len(changes), 550))))


@pytest.mark.parametrize("name", SAMPLES)
@BATCHES
@given(values=st.lists(VALUES, min_size=30, max_size=30))
def test_any_field_replaced_by_any_value(name, values):
    paths = [path for path, _ in fields(SAMPLES[name])]
    chance = random.Random(repr(values))
    exported(spoilt(SAMPLES[name], [(chance.choice(paths), new) for new in values * 3]))


@pytest.mark.parametrize("name", SAMPLES)
@BATCHES
@given(texts=st.lists(TEXTS, min_size=20, max_size=20))
def test_any_text_in_any_field_comes_back_cleaned(name, texts):
    record = SAMPLES[name]
    texts = [f"Qq {text} zz" for text in texts]
    paths = [path for path, value in fields(record) if isinstance(value, str)]
    title_path = next(path for path in paths if "title" in path)
    chance = random.Random(repr(texts))
    changes = [(title_path, text) for text in texts] + [
        (path, chance.choice(texts)) for path in paths
    ]
    triples = exported(spoilt(record, changes))

    # The reader has already replaced what UTF-8 cannot hold.
    read = [text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for text in texts]
    cleaned = set(map(clean_text, read))
    titles = {each.object.value for each in triples if each.predicate.value == f"{DBLP}title"}
    titles = {text.removesuffix(".").removesuffix(": a survey") for text in titles}
    # dblp's own titles have its conventions already.
    assert (cleaned if name == "dblp" else {title(text, None) for text in read}) <= titles
    verbatim = ("publishedBy", "publishedInJournalVolume", "primaryStreamTitle", "/name")
    for triple in triples:
        if triple.predicate.value.endswith(verbatim) and "Qq" in triple.object.value:
            assert triple.object.value in cleaned
