"""An ORCID or author id on a stranger's signature identifies nobody.

Publishers put an iD on the wrong co-author, and indexes file a paper under the wrong author. The
owner of an identifier is the name that most of its signatures agree with.
"""

from itertools import product

from rapidfuzz.distance import Indel

from biblift.iris import author_term, name_term
from biblift.matching.edges import Edge, Fate, Ground, decided
from biblift.model.people import CreatorKind, Signature
from biblift.resolving.people import review
from biblift.resolving.people.likeness import likeness
from biblift.resolving.people.names import Name, parse
from biblift.resolving.people.signers import Identity, Signer, decode_paper, earliest_first
from biblift.resolving.people.variants import formal_names, is_latin, sound

_MOST_NAMES = 32
"""Of one identifier, among which its owner is sought."""
_SIMILAR_WORDS = 0.75
_SHORTEST_PART = 4


def detach_strangers(signers: list[Signer], base: str) -> None:
    """Take the anchor that these have from those whom it cannot mean. dblp's are left alone."""
    bearers: dict[Name, list[Signer]] = {}
    for signer in sorted(signers, key=earliest_first):
        bearers.setdefault(parse(signer.name), []).append(signer)
    if len(bearers) == 1 or any(map(_is_in_dblp, signers)):
        return
    usual = sorted(bearers, key=lambda name: -len(bearers[name]))[:_MOST_NAMES]
    kin = ([x for name in usual if likeness(name, each) for x in bearers[name]] for each in usual)
    groups = list(kin)
    # Of two names that are used as often, a slip has put the owner's iD on a co-author.
    owner = max(groups, key=lambda own: (len(own), sum(_signs(own[0], x[0]) for x in groups)))
    spellings = list({each.name: each for each in owner}.values())[:_MOST_NAMES]
    ids = {each for signer in owner if signer.identity for each in signer.identity.ids}
    for name, own in bearers.items():
        if any(likeness(name, parse(each.name)) for each in spellings):
            continue
        is_foreign = not (
            any(_resemble(own[0].name, each.name) for each in spellings) or _succeed(owner, own)
        )
        for signer in own:
            if any(_signs(each, signer) for each in spellings):
                _detach(signer, owner, "its owner is another author of the paper", ids, base)
            elif is_foreign:
                _detach(signer, owner, "the names share nothing", ids, base)


def _is_in_dblp(signer: Signer) -> bool:
    return bool(signer.identity and any(limit == "dblp" for limit, _ in signer.identity.marks))


def _signs(who: Signer, beside: Signer) -> bool:
    """Whether another author of the second one's paper has the first one's name."""
    paper = decode_paper(beside.paper)
    return who.tokens.full != beside.tokens.full and who.tokens.full in paper.authors


def _resemble(one: str, other: str) -> bool:
    """Whether something of a name is left in another, as after a marriage or a typing error.

    >>> _resemble("Ada Lund", "A. Berg"), _resemble("Ada Lund", "Bo Lunde")
    (True, True)
    >>> _resemble("Ada Lund", "Alf Berg")
    False
    """
    if not (is_latin(one) and is_latin(other)):
        return True  # no library reads all scripts as their writers romanise them
    a, b = parse(one), parse(other)
    if min(len(a.first), len(b.first)) == 1 and a.first[:1] == b.first[:1]:
        return True
    if formal_names(a.first) & formal_names(b.first):
        return True
    ours, theirs = ({sound(x) for x in (name.first, *name.words) if len(x) > 1} for name in (a, b))
    return any(
        Indel.normalized_similarity(x, y) >= _SIMILAR_WORDS
        or (min(len(x), len(y)) >= _SHORTEST_PART and (x in y or y in x))
        for x, y in product(ours, theirs)
    )


def _succeed(one: list[Signer], other: list[Signer]) -> bool:
    """Whether an ORCID has several papers under one name, and later several under another."""
    earlier, later = sorted([each.year for each in own] for own in (one, other))
    is_orcid = all(each.stated.orcids for each in other)
    return is_orcid and min(len(one), len(other)) > 1 and 0 < max(earlier) < min(later)


def _detach(signer: Signer, owner: list[Signer], reason: str, ids: set[str], base: str) -> None:
    """The signature keeps an author id that is not among the owner's `ids`."""
    term, cause = signer.stated.creator, "ORCID" if signer.stated.orcids else "author id"
    own = tuple(x for x in (signer.identity.ids if signer.identity else ()) if x not in ids)
    if own:
        signer.stated = Signature(author_term(base, own[0]), CreatorKind.PERSON, detached=True)
        signer.identity = Identity(signer.stated.creator, own)
    else:
        signer.stated = Signature(
            name_term(base, signer.name), CreatorKind.AMBIGUOUS, detached=True
        )
        signer.identity = None
    signer.handles = tuple(each for each in signer.handles if each != term)
    sides = review.side(owner[0], owner), review.side_of_signature(signer, signer.item)
    signer.doubt = decided("people", Edge(*sides, Ground.IDENTIFIER, cause), Fate.DOUBTFUL, reason)
