"""Spoilt BibTeX, RIS and tables: nothing is raised, and a missing entry is reported."""

from functools import cache
from pathlib import Path
from random import Random

from biblift.mapping.sources import Sources
from fuzz.edits import edited
from tests.reading.notes import read
from tests.sources.test_lists import EMBASE, NAMES, SCOPUS, TITLES, WOS, WOS_BIBTEX, entry, table

COUNT = 12
_ENTRIES = [entry(title=each) for each in TITLES] + [entry(author=each) for each in NAMES]
_JOINED = '@string{a = "b"}\n% why\n@inbook{c, title = a # {d}, crossref = {key}, month = jan}\n'
TEXTS = [
    "".join(_ENTRIES[: COUNT - 2]) + WOS_BIBTEX + _JOINED,
    EMBASE * COUNT,
    table(*[SCOPUS] * COUNT),
    table(*[SCOPUS] * COUNT, delimiter=";"),
    table(*[WOS] * COUNT, delimiter="\t").replace('"', ""),
]
WORDS = [bytes([byte]) for byte in b'{}",;#%@=$\\()[]~.'] + [b'\\"', b"@a{", b"\\acute"]
WORDS += [b"\n", b"\r", b"\t", b"\0", b"\xff", b" and ", b"\nER  - \n", b"\nTY  - ", b"{" * 2000]


@cache
def _sources() -> Sources:
    return Sources([], base="urn:x:", extras=True, references=True)


def attempt(chance: Random, folder: Path) -> None:
    (folder / "input").write_bytes(edited(chance, chance.choice(TEXTS).encode(), WORDS))
    result = read(folder / "input", sources=_sources())
    for source, record, _, _ in result.records:
        source.lift(record)
    # An edit that takes the "@" or the end of an entry leaves a sound file with one fewer.
    if not (result.problems or result.passed):
        assert len(result.records) >= COUNT - 3, f"only {len(result.records)} entries are left"
