"""What identifiers and corrections bring to matching: anchors that hold, and hard limits."""

from collections.abc import Iterator, Mapping

from biblift.model.people import Creator, CreatorKind, Signature
from biblift.model.works import Work
from biblift.resolving.people.declared import Declarations, Place
from biblift.resolving.people.names import parse
from biblift.resolving.people.signers import NO_PAPER, Identity, Signer, paper_of

_MOST_AFFILIATIONS = 3


def signers_of(
    work: Work, signatures: list[Signature], earlier: Mapping[Place, str], declared: Declarations
) -> Iterator[Signer]:
    """Groups and dblp's buckets aside. `earlier` has the last run's inferred and pinned terms."""
    paper, corrected = paper_of(work) if signatures else NO_PAPER, bool(declared)
    for ordinal, (creator, signature) in enumerate(zip(work.creators, signatures, strict=True), 1):
        in_dblps_bucket = creator.ambiguous and signature.creator == creator.dblp
        if signature.kind is CreatorKind.GROUP or in_dblps_bucket:
            continue
        place = work.key, ordinal
        signer = Signer(parse(creator.name).block, work.key, ordinal, creator.name, paper)
        if creator.affiliations:
            signer.affiliations = tuple([e.name for e in creator.affiliations[:_MOST_AFFILIATIONS]])
        if (term := earlier.get(place)) not in declared.pinned:
            signer.remembered = term
        if signature.kind is CreatorKind.PERSON or signature.in_dblp or corrected:
            signer.identity = _identity(creator, signature, place, term, declared)
        if place in declared.moved:
            # It moves alone, so its paper must not draw others after it.
            signer.paper, signer.affiliations = NO_PAPER, ()
        yield signer


def _identity(
    creator: Creator,
    signature: Signature,
    place: Place,
    earlier: str | None,
    declared: Declarations,
) -> Identity | None:
    """None for a mere name. `earlier` is the signature's term in the identities file."""
    stated = signature.kind is CreatorKind.PERSON and not declared.is_made_up(signature.creator)
    recalled = False
    if earlier and declared.mentions(earlier) and not stated and place not in declared.detached:
        # The user means an inferred person by its IRI, and so all signatures that it had.
        signature, recalled = declared.recalled(earlier), True
    term = signature.creator
    marks = [("ORCID", each) for each in signature.orcids] + declared.marks(term)
    in_dblp = signature.in_dblp or (term.startswith("<https://dblp.org/") and term)
    ids = () if place in declared.detached else creator.ids
    if in_dblp and place not in declared.detached:
        marks.append(("dblp", in_dblp))
        ids += (f"dblp/{in_dblp}",)
    if signature.kind is CreatorKind.AMBIGUOUS and not declared.joins(term):
        if not marks:
            return None
        term = in_dblp or f"{place[1]} {place[0]}"
    return Identity(term, stated or recalled, signature.orcids, ids, tuple(marks), recalled)
