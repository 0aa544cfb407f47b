"""The order in which a work gets its values."""

from collections.abc import Callable
from dataclasses import dataclass

from biblift.merging.conventions import Conventions
from biblift.merging.corrections import Correction, Corrections
from biblift.merging.dblp.adoption import adopt_facts, adopt_venue
from biblift.merging.dblp.index import DblpIndex
from biblift.merging.policy import Policy
from biblift.merging.venues import VenueNames, venue_of
from biblift.merging.works import merge, preferred
from biblift.model.works import DblpRecord, Version, Work

Watcher = Callable[[Work, Conventions | DblpRecord | Correction | None], None]
"""Shown a work after each step: the merge, conventions, dblp's record, each correction."""


@dataclass
class Merger:
    policy: Policy
    corrections: Corrections
    venue_names: VenueNames
    keep_iris: bool
    conventions: Conventions

    def work_of(self, versions: list[Version], dblp: DblpIndex | None, watch: Watcher) -> Work:
        """dblp overrules the records, and a correction overrules dblp."""
        versions = preferred(versions, self.policy)
        work = merge(versions, self.policy)
        work.conflicts += tuple(each.conflict for each in versions if each.conflict)
        watch(work, None)
        self.conventions.apply(work, versions)
        watch(work, self.conventions)
        if dblp:
            adopt_facts(work, dblp)
            if work.dblp:
                work.dblp.keep_iris = self.keep_iris
                watch(work, work.dblp)
        for correction in self.corrections.apply(work) if self.corrections.by_work else ():
            watch(work, correction)
        rank, _ = self.policy.rank(versions[0].source)
        work.venue = venue_of(work, rank, self.venue_names)
        if dblp and work.dblp:
            adopt_venue(work.dblp, work.venue, dblp)
        return work
