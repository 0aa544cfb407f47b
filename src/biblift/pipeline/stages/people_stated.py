"""The creators that identifiers and corrections state, before anything is inferred."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from biblift.model.people import Creator, Signature
from biblift.model.works import Work
from biblift.pipeline.tables import Slice, Table
from biblift.pipeline.task import Task
from biblift.resolving.clusters import Lookup
from biblift.resolving.people.declared import Declarations, NamedSignature
from biblift.resolving.people.stated import People, RevealedOrcid, without_dblp


@dataclass
class Decisions:
    tables: list[Table[Any]] = field(default_factory=list)
    groups: Path | None = None
    in_dblp: Path | None = None
    declared_orcids: dict[str, str] = field(default_factory=dict)
    named: list[NamedSignature] = field(default_factory=list)


class Stated:
    def __init__(self, decided: Decisions, task: Task) -> None:
        base, self._keep_iris = task.setup.base, task.setup.keep_iris
        self._in_dblp, self._groups = Lookup(decided.in_dblp, str), Lookup(decided.groups, bool)
        parted: set[str] = set()
        self.people = People(base, self._in_dblp, parted)

        def stated(creator: Creator) -> Signature:
            # A correction may name a person by dblp's IRI, but a signature keeps our term.
            ours = without_dblp(creator) if self._keep_iris and creator.name else creator
            return self.people.signatures([ours], decided.declared_orcids, {})[0]

        self.declared = Declarations(task.tools.corrections, base, decided.named, stated, parted)

    def signatures(self, works: list[Work], decisions: Slice) -> list[list[Signature]]:
        orcids: dict[str, dict[str, str]] = {}
        for row in decisions.rows(RevealedOrcid):
            orcids.setdefault(row.key, {})[row.author_id] = row.orcid
        groups = self._groups.among([each.name for work in works for each in work.creators])
        linked = []
        for work in works:
            creators = list(map(without_dblp, work.creators)) if self._keep_iris else work.creators
            signatures = self.people.signatures(creators, orcids.get(work.key, {}), groups)
            if self.declared:
                places = enumerate(signatures, 1)
                signatures = [self.declared.applied(each, (work.key, n)) for n, each in places]
            if self._keep_iris:
                for signature, creator in zip(signatures, work.creators, strict=True):
                    known = not creator.ambiguous
                    signature.in_dblp = (known and creator.dblp) or ""
            linked.append(signatures)
        return linked

    def close(self) -> None:
        self._in_dblp.close()
        self._groups.close()
