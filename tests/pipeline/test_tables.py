import random

from msgspec import msgpack

from biblift.describing.creators import combined_creators
from biblift.describing.entities import MOST_VALUES
from biblift.model.people import CreatorKind, CreatorMention, Employment
from biblift.resolving.references.citations import Citable, Citation
from biblift.tables import table as tables
from biblift.tables.components import connected


def table_of(rows, folder):
    spill, table = tables.Spill(folder / type(rows[0]).__name__), tables.Table(type(rows[0]))
    for start in range(0, len(rows), 100):
        batch = rows[start : start + 100]
        spill.extend(batch, [row.key for row in batch])
    table.add(spill.close())
    return table


def test_overfull_buckets_are_read_side_by_side_in_slices_that_fit(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "SLICE_BYTES", 2000)
    monkeypatch.setattr(tables, "_BUFFER_BYTES", 20_000)
    keys = [key for key in map(str, range(300_000)) if tables.hash_of(key) >> 24 == 7]
    known = table_of([Citable(key, "term") for key in keys], tmp_path)
    asked = table_of([Citation(key, "work") for key in keys[::3] * 2], tmp_path)
    seen = []
    for partition in tables.partitions(known, asked):
        for part in partition.slices():
            here, wanted = part.rows(Citable), part.rows(Citation)
            assert len(msgpack.encode(here + wanted)) <= 2005
            assert {row.key for row in wanted} <= {row.key for row in here}
            seen += [key for key, _ in tables.grouped(here)]
    assert seen == tables.ordered(keys)
    assert {str(path) for path in tmp_path.iterdir()} == {
        c.path for c in known.chunks + asked.chunks
    }


def test_a_chain_of_shared_keys_makes_one_cluster(tmp_path):
    chain = [(f"k{n}", f"k{n + 1}") for n in range(200)]
    items = random.Random(1).sample([*chain, *chain[:5], ("x", "y"), ("z", "z")], 207)
    clusters = list(connected(items, tuple[str, str], tuple, tmp_path))
    assert sorted(map(sorted, clusters)) == [sorted(chain), [("x", "y")], [("z", "z")]]


def test_any_number_of_mentions_combine_to_one_small_one_in_any_order():
    mentions = [
        CreatorMention(
            "<urn:a>",
            CreatorKind.PERSON,
            f"Name {n % 150}",
            affiliations=(Employment(-n % 7, 0, f"Place {n % 300}"),),
        )
        for n in range(600)
    ]
    results = []
    for seed in range(3):
        pending = random.Random(seed).sample(mentions, len(mentions))
        while len(pending) > 1:
            pending.insert(-seed * 50, *combined_creators([pending.pop(), pending.pop()]).values())
        results += pending
    assert results[0] == results[1] == results[2]
    assert len(results[0].affiliations) == len(results[0].spellings) == MOST_VALUES
