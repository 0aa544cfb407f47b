"""What records and corrections state about the identity of works."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from biblift.merging.corrections import Corrections
from biblift.merging.policy import Policy
from biblift.model.rows import Row
from biblift.model.works import Version, Work
from biblift.resolving.works.clustering import SCHEMES, Ground, Pair
from biblift.resolving.works.comparing import has_doi
from biblift.resolving.works.sketches import Sketch, pairs, sketch_of

_PREFIXES = tuple(f"{scheme}:" for scheme in SCHEMES)
_VERDICT = "same:"
_LARGEST_BLOCK = 20
_NEIGHBOURS = 3


class Identified(Row):
    """A work under an identifier, or under the number of a `same` verdict."""

    sketch: Sketch


def names_of(work: Work) -> list[str]:
    """All that a correction may call it."""
    return [work.key, *work.former_keys, *work.records]


class Verdicts:
    """The user's `same` and `different`, by the works that they name."""

    def __init__(self, corrections: Corrections, matched: set[str]) -> None:
        self._verdicts = corrections.verdicts("works")
        self._matched = matched
        self._places: dict[str, list[tuple[int, int]]] = {}
        for number, verdict in enumerate(self._verdicts):
            for place, member in enumerate(verdict.members):
                self._places.setdefault(member.text, []).append((number, place))

    def naming(self, work: Work, *, same: bool) -> list[tuple[int, int]]:
        """Each verdict's number, with the work's place among its members."""
        found = []
        for name in set(names_of(work)) if self._places else ():
            for number, place in self._places.get(name, ()):
                if self._verdicts[number].same == same:
                    self._matched.add(self._verdicts[number].members[place].unmatched)
                    found.append((number, place))
        return sorted(found)

    def different(self, work: Work) -> tuple[int, ...]:
        return tuple([number for number, _ in self.naming(work, same=False)])

    def strays(self, versions: list[Version]) -> Iterator[Version]:
        """The records that have a DOI by mistake: a verdict tells them from another that has it.

        The first named stays, unless the verdict names the DOI itself.
        """
        records = {version.record for version in versions}
        places = [(*each, name) for name in records for each in self._places.get(name, ())]
        kept = {number for number, _ in self._places.get(versions[0].key, ())}
        for number, _, record in sorted(places) if len(records) > 1 else ():
            if number in kept and not self._verdicts[number].same:
                yield from (version for version in versions if version.record == record)
            kept.add(number)


def identifiers_of(work: Work) -> tuple[str, ...]:
    stated = work.facts.get("lift:identifier")
    return tuple(sorted({each for each in stated if each.startswith(_PREFIXES)})) if stated else ()


def identified(work: Work, verdicts: Verdicts, policy: Policy) -> tuple[Sketch, list[Identified]]:
    """A work's full sketch, and that under each thing that names it."""
    same = verdicts.naming(work, same=True)
    if has_doi(work.key):
        # Only a verdict joins two DOIs, and then the one that it names first stays.
        precedence = (0, max((place for _, place in same), default=0), "")
    else:
        precedence = (1, *policy.rank(work.records[0].partition("/")[0]))
    sketch = sketch_of(work, verdicts.different(work))
    sketch = replace(sketch, identifiers=identifiers_of(work), precedence=precedence)
    # A preprint, a conference paper and a journal article may all have one arXiv id.
    keys = [f"{x} {sketch.kind}" if x.startswith("arxiv:") else x for x in sketch.identifiers]
    keys += [f"{_VERDICT}{number}" for number, _ in same]
    return sketch, [Identified(key, sketch) for key in keys]


def stated_pairs(block: list[Identified], *, two_dois: bool) -> Iterator[Pair]:
    """Those among the works of one identifier or verdict."""
    key = block[0].key
    sketches = sorted({row.sketch for row in block})
    if key.startswith(_VERDICT):
        for one, other in pairwise(sketches):
            yield Pair(one.key, one, other, Ground.CORRECTION)
        return
    for one, other in pairs(sketches, _LARGEST_BLOCK, _NEIGHBOURS):
        if two_dois or not (has_doi(one.key) and has_doi(other.key)):
            yield Pair(one.key, one, other, Ground.IDENTIFIER, key.partition(" ")[0])
