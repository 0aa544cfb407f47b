import random

from msgspec import msgpack

from biblift.completion.things import MOST_VALUES, PERSON, Someone, combine
from biblift.pipeline import shuffle


def test_an_overfull_bucket_is_read_in_slices_that_fit(tmp_path, monkeypatch):
    monkeypatch.setattr(shuffle, "SLICE_BYTES", 2000)
    monkeypatch.setattr(shuffle, "_BUFFER_BYTES", 20_000)
    seeded = random.Random(1)
    items = [(7 << 24 | seeded.getrandbits(seeded.choice([12, 24])), n) for n in range(5000)]
    spill, whole = shuffle.Spill(tmp_path / "items"), shuffle.Shuffle()
    spill.extend(items)
    whole.add(spill.close())
    decoder = msgpack.Decoder(list[tuple[int, int]])
    slices = [each for part in whole.partitions() for each in shuffle.slices(part, decoder)]
    assert [item for each in slices for item in sorted(each)] == sorted(items)
    assert max(len(msgpack.encode(each)) for each in slices) <= 2005
    assert sorted(map(str, tmp_path.iterdir())) == sorted(whole.files)


def test_any_number_of_mentions_combine_to_one_small_one_in_any_order():
    mentions = [
        Someone(PERSON, f"Name {n % 150}", affiliations=((-n % 7, 0, f"Place {n % 300}"),))
        for n in range(600)
    ]
    results = []
    for seed in range(3):
        pending = random.Random(seed).sample(mentions, len(mentions))
        while len(pending) > 1:
            pending.insert(-seed * 50, combine(pending.pop(), pending.pop()))
        results += pending
    assert results[0] == results[1] == results[2]
    assert len(results[0].affiliations) == len(results[0].other_names) == MOST_VALUES
