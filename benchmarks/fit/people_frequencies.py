"""Writes mappings/frequencies.txt: `python -m benchmarks.fit.people_frequencies`.

It counts distinct names, titles and affiliations in the real records, and uses no labels.
"""

from collections import Counter, defaultdict
from math import log2
from textwrap import wrap

from benchmarks.fit.works_of import works_of
from benchmarks.identity import SETS
from biblift.rdf.terms import text_of
from biblift.resolving.people.frequencies import RAREST, TABLE
from biblift.resolving.people.names import parse
from biblift.resolving.people.signers import stems
from tests.support import SHARED

HEADING = """\
# How rare names and the stems of words are, for --match people: the rarity n is one in 2 ** n.
# Made by `python -m benchmarks.fit.people_frequencies`.
"""
_FEWEST = 4
_COUNTED = ("arnetminer", "crossref", "dblp-faculty", "dblp-hard")
"""The other sets stay unseen, to show how the table serves for new names."""


def lines_of(kind, items):
    """Each item is the words of one name, title or affiliation."""
    by_rarity = defaultdict(list)
    for word, count in Counter(word for item in items for word in set(item)).items():
        if count >= _FEWEST and (rarity := round(log2(len(items) / count))) < RAREST:
            by_rarity[rarity].append(word)
    for rarity, words in sorted(by_rarity.items()):
        yield from (f"{kind} {rarity} {line}\n" for line in wrap(" ".join(sorted(words)), 84))


def main():
    inputs = [[SETS / f"people-{name}" / "records.jsonl.gz"] for name in _COUNTED]
    inputs.append([p for p in sorted(SHARED.glob("data/records/*.gz")) if "older" not in p.name])
    works = [work for files in inputs for work in works_of(files)]
    creators = [each for work in works for each in work.creators]
    parsed = (parse(each.name) for each in creators if not each.group)
    names = {(name.first, name.words[-1]) for name in parsed if len(name.first) > 1}
    titles = {text_of(work.facts["dblp:title"][0]) for work in works}
    places = {place.name for each in creators for place in each.affiliations}
    lines = [
        *lines_of("given", [name[:1] for name in names]),
        *lines_of("family", [name[1:] for name in names]),
        *lines_of("title", list(map(stems, titles))),
        *lines_of("affiliation", list(map(stems, places))),
    ]
    TABLE.write_text(HEADING + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
