"""Small random changes to a text."""

import re
from collections.abc import Sequence
from random import Random

_VALUES = ["", "~", "[]", "{}", "[[]]", "[~]", "{a: b}", "[a, [b]]", "x", "$(x)", "''", "0", "a:b"]
_BLOCK = re.compile(r"(?m)^( *(?:- )?)([\w@-]+:)?.*(?:\n(?= )\1 .*)*")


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


def reshaped(chance: Random, data: bytes) -> bytes:
    """Give a key or an element a value of another shape; the YAML stays valid."""
    text = data.decode()
    starts = [match.start() for match in re.finditer(r"(?m)^ *[^\s#]", text)]
    block = _BLOCK.match(text, chance.choice(starts))
    new = f"{block[1]}{block[2] or ''} {chance.choice(_VALUES)}" if chance.random() < 0.8 else ""
    return (text[: block.start()] + new + text[block.end() :]).encode()


def swapped(chance: Random, data: bytes) -> bytes:
    """Put one of the file's own words in the place of another."""
    words = list(re.finditer(rb'"[^"\n]*"|\$\([^()]*\)|[\w:-]*\w', data))
    old, new = chance.choice(words), chance.choice(words)
    return data[: old.start()] + new[0] + data[old.end() :]
