"""What identifiers and corrections bring to matching: anchors that hold, and hard limits."""

from biblift.model.people import Creator, CreatorKind, Signature
from biblift.resolving.people.declared import Declarations, Place
from biblift.resolving.people.signers import Identity


def identity_of(
    creator: Creator,
    signature: Signature,
    place: Place,
    earlier: str | None,
    declared: Declarations,
) -> Identity | None:
    """None for a mere name. `earlier` is the signature's term in the identities file."""
    stated = signature.kind is CreatorKind.PERSON and not declared.is_made_up(signature.creator)
    if earlier and declared.mentions(earlier) and not stated and place not in declared.detached:
        # The user means an inferred person by its IRI, and so all signatures that it had.
        signature, stated = declared.applied(Signature(earlier, CreatorKind.PERSON)), True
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
    return Identity(term, stated, signature.orcids, ids, tuple(marks))
