"""What only other works can tell: whether a cited work is described, and an author id's ORCID.

Works state what they know and ask what they need, each under the term in question. All that
concerns one term meets in one place, where `answer` replies.
"""

from collections.abc import Iterable

from biblift.completion.iris import author_term, cited_terms, orcid_term
from biblift.linking.renames import Evidence
from biblift.merging.model import Work
from biblift.rdf.terms import Node

Entry = tuple[int, str, int | str | list[str]]
"""A term's hash, the term, and: who asks, or what it stands for, or dblp's term in a list."""

Answers = dict[str, str]
"""A cited term -> the publication's term; an author id's term -> the ORCID."""


class Questions:
    """The statements and questions of one slice of the works."""

    def __init__(self, base: str) -> None:
        self._base = base
        self.asked: set[str] = set()
        self.stated: set[tuple[str, str]] = set()
        self.in_dblp: set[tuple[str, str]] = set()

    def hear(self, work: Work, subject: str, node: Node, evidence: Evidence) -> None:
        if "lift:doi" in work.facts:
            self.stated.add((node["dblp:doi"][0], subject))
        if "lift:alias" in work.facts:
            self.stated.update((term, subject) for term in cited_terms(work.facts["lift:alias"]))
        if "cito:cites" in node:
            self.asked.update(node["cito:cites"])
        for creator in work.creators:
            if creator.ids or creator.dblp:
                terms = [author_term(self._base, author_id) for author_id in creator.ids]
                if creator.orcid:
                    self.stated.update((term, creator.orcid) for term in terms)
                elif not creator.dblp:
                    self.asked.update(terms)
                if creator.dblp and not creator.ambiguous:
                    self.in_dblp.update((term, creator.dblp) for term in terms)
                    if creator.orcid:
                        term = orcid_term(self._base, creator.orcid)
                        evidence.lessons.add((term, creator.dblp, None))
        if len(work.versions) > 1:
            self._hear_other_lists(work)

    def _hear_other_lists(self, work: Work) -> None:
        """A list that lost still shows with which ORCID its author ids occur."""
        placed = {author_id for creator in work.creators for author_id in creator.ids}
        for version in work.versions:
            for creator in version.creators:
                for author_id in creator.ids:
                    if creator.orcid and author_id not in placed and not work.corrected:
                        self.stated.add((author_term(self._base, author_id), creator.orcid))


def answer(entries: Iterable[Entry], base: str, evidence: Evidence) -> dict[int, Answers]:
    """The answers for each asker. A term that stands for two things stands for neither."""
    meanings: dict[str, str | None] = {}
    asked = []
    in_dblp = []
    for entry in entries:
        _, term, value = entry
        if isinstance(value, int):
            asked.append(entry)
        elif isinstance(value, list):
            in_dblp.append((term, value[0]))
        elif meanings.setdefault(term, value) != value:
            meanings[term] = None
    answers: dict[int, Answers] = {}
    for _, term, asker in asked:
        if term in meanings and (meaning := meanings[term]) and isinstance(asker, int):
            answers.setdefault(asker, {})[term] = meaning
    for term, target in in_dblp:
        if term not in meanings:
            evidence.lessons.add((term, target, None))
        elif orcid := meanings[term]:
            evidence.lessons.add((orcid_term(base, orcid), target, None))
    return answers


def link_citations(subject: str, node: Node, answers: Answers) -> None:
    """Point citations at the publications that the graph describes."""
    cited = node["cito:cites"]
    if answers.keys().isdisjoint(cited):
        return
    resolved = dict.fromkeys(answers.get(term, term) for term in cited)
    resolved.pop(subject, None)
    node["cito:cites"] = list(resolved)
    if not resolved:
        del node["cito:cites"]
