"""What records and corrections state about the identity of works."""

from collections.abc import Iterator

from msgspec.structs import replace

from biblift.matching.edges import Ground
from biblift.matching.verdicts import Member, Verdicts
from biblift.merging.policy import Policy
from biblift.model.rows import Row
from biblift.model.works import Version, Work
from biblift.resolving.works.clustering import Pair
from biblift.resolving.works.comparing import has_doi
from biblift.resolving.works.schemes import scheme_of, schemes
from biblift.resolving.works.sketches import Sketch, pairs, particulars, sketch_of

_LARGEST_BLOCK = 20
_NEIGHBOURS = 3


class Identified(Row):
    """A work under an identifier."""

    sketch: Sketch


def strays(versions: list[Version], verdicts: Verdicts) -> Iterator[Version]:
    """The records that have a DOI by mistake: a verdict tells them from another that has it.

    The first named stays, unless the verdict names the DOI itself.
    """
    records = {version.record for version in versions}
    named = [(each, name) for name in records for each in verdicts.members.get(name, ())]
    kept = {each.verdict for each in verdicts.members.get(versions[0].key, ())}
    for member, record in sorted(named) if len(records) > 1 else ():
        if member.verdict in kept and not member.same:
            yield from (version for version in versions if version.record == record)
        kept.add(member.verdict)


def identifiers_of(work: Work) -> tuple[str, ...]:
    stated = work.facts.get("lift:identifier")
    return tuple(sorted(set(filter(scheme_of, stated)))) if stated else ()


def full_sketch(
    work: Work, named: tuple[Member, ...], verdicts: Verdicts, policy: Policy
) -> Sketch:
    """With all that clustering needs beyond the comparison."""
    if has_doi(work.key):
        # Only a verdict joins two DOIs. The one that it names first stays, and one that a named
        # record has gained since comes last.
        places = [
            each.place if verdicts.named(each).text == work.key else len(verdicts.members)
            for each in named
            if each.same
        ]
        precedence = (0, max(places, default=0), "")
    else:
        precedence = (1, *policy.rank(work.records[0].partition("/")[0]))
    further = particulars(work) | {"identifiers": identifiers_of(work), "precedence": precedence}
    return replace(sketch_of(work, named), **further)


def stated_rows(sketch: Sketch) -> Iterator[Row]:
    for each in sketch.identifiers:
        is_shared = schemes()[each.partition(":")[0]].of_preprint
        yield Identified(f"{each} {sketch.kind}" if is_shared else each, sketch)
    if sketch.named:
        yield Pair(sketch.key, sketch, sketch, Ground.CORRECTION)


def stated_pairs(block: list[Identified]) -> Iterator[Pair]:
    """Those among the works of one identifier."""
    cause = schemes()[block[0].key.partition(":")[0]].name
    for one, other in pairs(sorted({row.sketch for row in block}), _LARGEST_BLOCK, _NEIGHBOURS):
        if not (has_doi(one.key) and has_doi(other.key)):
            yield Pair(one.key, one, other, Ground.IDENTIFIER, cause)
