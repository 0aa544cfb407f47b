"""Small random changes to a text."""

from collections.abc import Sequence
from random import Random


def edited(chance: Random, data: bytes, words: Sequence[bytes], reach: int = 12) -> bytes:
    """`data` after one to three edits, each of at most `reach` bytes or one of the `words`."""
    for _ in range(chance.choice((1, 1, 2, 3))):
        # The ends of a file hold its headers, trailers and envelopes.
        near = chance.choice((len(data), len(data), len(data), min(len(data), 80)))
        start = chance.randint(0, near)
        start = chance.choice((start, len(data) - start))
        end = start + chance.choice((0, 1, 1, chance.randint(1, reach)))
        other = chance.randint(0, len(data))
        new = chance.choice(
            (b"", chance.choice(words), chance.randbytes(1), data[other : other + reach])
        )
        data = data[:start] + new + data[end:]
    return data
