"""Who signed: each signature's creator, once the evidence of all works is in."""

from collections import Counter
from collections.abc import Callable, Iterator

from biblift.completion.iris import author_term, creator_term, orcid_term
from biblift.completion.publication import creator_kind
from biblift.completion.things import MOST_VALUES, PERSON, Someone
from biblift.linking.questions import Answers
from biblift.linking.renames import Rename
from biblift.merging.creators import one_person
from biblift.merging.model import Creator
from biblift.rdf.terms import Description, Node

Declared = list[list[tuple[str, Creator]]]
"""People whom the user declares the same, each with the name under which a match is counted."""

_ROLES = ("dblp:authoredBy", "dblp:editedBy", "dblp:createdBy")


def declared_questions(base: str, declared: Declared) -> Iterator[str]:
    """The terms of which every slice must know the ORCID, to follow the declarations."""
    return (creator_term(base, who) for people in declared for _, who in people if not who.orcid)


class People:
    def __init__(
        self,
        base: str,
        answers: Answers,
        learnt: Callable[[str], Rename | None] | None,
        declared: Declared,
        matched: set[str],
    ) -> None:
        self._base = base
        self._answers = answers
        self._learnt = learnt
        self._matched = matched
        self._entries: dict[str, list[str]] = {}
        self._same: dict[str, str] = {}
        for people in declared:
            self._declare(people)

    def _declare(self, people: list[tuple[str, Creator]]) -> None:
        terms = set()
        for entry, who in people:
            term = creator_term(self._base, who)
            orcid = self._answers.get(term)
            term = self._in_dblp(orcid_term(self._base, orcid) if orcid else term)
            self._entries.setdefault(term, []).append(entry)
            terms.add(term)
        leaders = {self._same[term] for term in terms if term in self._same}
        terms |= {term for term, leader in self._same.items() if leader in leaders}
        self._same |= dict.fromkeys(terms, min(terms, key=self._preference))

    def _preference(self, term: str) -> tuple[bool, bool, bool, str]:
        own = f"<{self._base}pid/"
        kind = term.removeprefix(own)
        return term.startswith(own), not kind.startswith("orcid/"), kind.startswith("name/"), term

    def _in_dblp(self, term: str) -> str:
        rename = self._learnt(term) if self._learnt else None
        return rename.target if rename else term

    def link(
        self, description: Description, node: Node, creators: list[Creator], year: int
    ) -> list[tuple[str, Someone]]:
        """Give the signatures their final creators, and say what they tell of each."""
        signatures = node["dblp:hasSignature"]
        mentions = mentions_of(description, node, creators, year)
        linked = self._joined(mentions, creators)
        if self._same:
            linked = [self._as_declared(term, someone) for term, someone in linked]
        terms = [term for term, _ in linked]
        before = [term for term, _ in mentions]
        if terms != before:
            for name, term in zip(signatures, terms, strict=False):
                description[name]["dblp:signatureCreator"] = [term]
            replaced = set(before)
            for key in _ROLES:
                if not replaced.isdisjoint(node.get(key, ())):
                    others = [term for term in node[key] if term not in replaced]
                    node[key] = list(dict.fromkeys(terms + others))
        return linked

    def _joined(
        self, mentions: list[tuple[str, Someone]], creators: list[Creator]
    ) -> list[tuple[str, Someone]]:
        found = [self._identify(*each) for each in zip(mentions, creators, strict=True)]
        counts = Counter(term for term, _ in found)
        sharers: dict[str, list[Creator]] = {}
        for (term, _), creator in zip(found, creators, strict=True):
            if counts[term] > 1:
                sharers.setdefault(term, []).append(creator)
        # Evidence from elsewhere does not make two names on one paper one person.
        doubtful = {term for term, sharing in sharers.items() if not one_person(sharing)}
        joined = []
        for (own, someone), (term, orcid) in zip(mentions, found, strict=True):
            if term in doubtful:
                term = own
            elif orcid:
                someone.orcids = (orcid,)
            joined.append((term, someone))
        return joined

    def _identify(self, mention: tuple[str, Someone], creator: Creator) -> tuple[str, str | None]:
        """The creator's term, and the ORCID that its author ids revealed."""
        term = mention[0]
        if creator.dblp or not (creator.orcid or creator.ids):
            return term, None
        orcid = None
        if not creator.orcid:
            terms = [author_term(self._base, author_id) for author_id in creator.ids]
            orcids = {self._answers[each] for each in terms if each in self._answers}
            if len(orcids) == 1:
                orcid = orcids.pop()
                term = orcid_term(self._base, orcid)
        return self._in_dblp(term), orcid

    def _as_declared(self, term: str, someone: Someone) -> tuple[str, Someone]:
        if term not in self._same:
            return term, someone
        self._matched.update(self._entries[term])
        leader = self._same[term]
        if not leader.startswith(f"<{self._base}pid/name/"):
            someone.kind = PERSON
        if leader.startswith(start := f"<{self._base}pid/orcid/"):
            someone.orcids = tuple(sorted({*someone.orcids, leader[len(start) : -1]}))
        return leader, someone


def mentions_of(
    description: Description, node: Node, creators: list[Creator], year: int
) -> list[tuple[str, Someone]]:
    """Each signature's creator as it stands, and what the signature tells of them."""
    mentions = []
    for signature, creator in zip(node["dblp:hasSignature"], creators, strict=False):
        someone = Someone(creator_kind(creator), creator.name)
        if creator.dblp:
            someone.named_by_dblp = True
        if someone.kind == PERSON:
            if creator.orcid:
                someone.orcids = (creator.orcid,)
            names = list(dict.fromkeys(name for name, _ in creator.affiliations))[:MOST_VALUES]
            someone.affiliations = tuple((-year, place, name) for place, name in enumerate(names))
        mentions.append((description[signature]["dblp:signatureCreator"][0], someone))
    return mentions
