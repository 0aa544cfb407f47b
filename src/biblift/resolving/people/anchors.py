"""What identifiers and corrections bring to matching: anchors that hold, and hard limits."""

from collections.abc import Iterator, Mapping

from biblift.model.people import Creator, CreatorKind, Signature
from biblift.model.works import Work
from biblift.resolving.people.declared import Declarations, Place
from biblift.resolving.people.signers import NO_PAPER, Identity, Signer, signers_of

_GROUP, _PERSON = CreatorKind.GROUP, CreatorKind.PERSON


def anchored_signers(
    work: Work, signatures: list[Signature], earlier: Mapping[Place, str], declared: Declarations
) -> Iterator[Signer]:
    """Groups and dblp's buckets aside. `earlier` has the last run's inferred and pinned terms."""
    corrected = bool(declared)
    for signer, creator, signature in zip(signers_of(work), work.creators, signatures, strict=True):
        in_dblps_bucket = creator.ambiguous and signature.creator == creator.dblp
        if signature.kind is _GROUP or in_dblps_bucket:
            continue
        if signature.kind is _PERSON or signature.in_dblp or corrected or earlier:
            place = work.key, signer.ordinal
            if (term := earlier.get(place)) not in declared.pinned:
                signer.remembered = term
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
    detached, recalled = place in declared.detached, False
    if earlier and declared.mentions(earlier) and not (stated or detached):
        # The user means an inferred person by its IRI, and so all signatures that it had.
        signature, recalled = declared.recalled(earlier), True
    term = signature.creator
    marks = [("ORCID", each) for each in signature.orcids] + declared.marks(term)
    in_dblp = signature.in_dblp or (term.startswith("<https://dblp.org/") and term)
    ids = () if detached else creator.ids
    if in_dblp and not detached:
        marks.append(("dblp", in_dblp))
        ids += (f"dblp/{in_dblp}",)
    if signature.kind is CreatorKind.AMBIGUOUS and not declared.joins(term):
        if not marks:
            return None
        term = in_dblp or f"{place[1]} {place[0]}"
    lasting, representative = stated or recalled, detached and place not in declared.moved
    return Identity(term, lasting, signature.orcids, ids, tuple(marks), recalled, representative)
