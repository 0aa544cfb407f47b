"""How rare names and words are. The table is bundled, since fifty papers cannot tell."""

from functools import cache

from biblift.files import MAPPINGS

TABLE = MAPPINGS / "frequencies.txt"

RAREST = 15
"""The rarity of whatever the table lacks. One in 2 ** n has the rarity n."""


@cache
def rarities(kind: str) -> dict[str, int]:
    """Of "given" and "family" names, and of the words of a "title" or an "affiliation"."""
    table: dict[str, int] = {}
    for line in TABLE.read_text(encoding="utf-8").splitlines():
        if line.startswith(kind):
            _, rarity, *words = line.split()
            table |= dict.fromkeys(words, int(rarity))
    return table
