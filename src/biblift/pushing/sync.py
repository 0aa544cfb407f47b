"""A push from start to end: read, compare, decide, send, verify, record."""

from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Literal
from uuid import NAMESPACE_URL, uuid5

from biblift.errors import DataError, ServiceError, UsageError, counted
from biblift.progress import Progress, untold
from biblift.pushing.damage import Omissions, perhaps_missing
from biblift.pushing.difference import Difference, compare
from biblift.pushing.properties import is_written, property_of
from biblift.pushing.remote import RemoteGraph
from biblift.pushing.sending import Sender
from biblift.pushing.state import State
from biblift.pushing.surplus import Claim, Surplus
from biblift.pushing.triples import Counts, Spool, all_batches, batches_of
from biblift.pushing.works import Work, guard, listing, without_successor, work_terms

Unknown = Literal["keep", "delete"]

_OURS = (Claim.OURS, Claim.HELD, Claim.SHARED)


@dataclass(kw_only=True)
class Pushed:
    """The result of a push; of a dry run, what a push would do. Counts are of triples."""

    triples: int = 0
    """The size of the graph that was built from the input."""
    added: int = 0
    deleted: int = 0
    held_back: int = 0
    """Those of works that may be missing by accident, which stay until `allow_deletes`."""
    bytes_sent: int = 0
    messages: list[str] = field(default_factory=list)
    """What else the user should know, such as why deletions were held back."""

    def summary(self) -> str:
        """Of a push that was no dry run."""
        if not (self.added or self.deleted):
            return f"Nothing to send: the endpoint has all {self.triples:,} triples."
        held = f", and held {self.held_back:,} back" if self.held_back else ""
        return f"Added {self.added:,} triples and deleted {self.deleted:,}{held}; verified."


@dataclass(frozen=True, kw_only=True)
class Wanted:
    """The graph to push, and what was left out of it."""

    files: list[Path]
    """N-Triples without blank nodes."""
    base: str
    omissions: Omissions


@dataclass(frozen=True, kw_only=True)
class PushOptions:
    replace: bool = False
    dry_run: bool = False
    allow_deletes: bool = False
    unknown: Unknown | None = None
    verify: bool = False
    on_change: Callable[[str], None] | None = None
    before_sending: Callable[[], None] = lambda: None
    """Called once nothing speaks against the push."""
    progress: Progress = untold


def sync(
    wanted: Wanted, graph: RemoteGraph, state: State, options: PushOptions, scratch: Path
) -> Pushed:
    """Bring the graph in step with what is wanted."""
    with closing(Surplus(scratch / "surplus", wanted.base)) as surplus:
        sender = Sender(graph, state, scratch, options.progress)
        push = _Push(wanted, Difference(surplus, scratch), sender, state, options)
        push.compare()
        push.decide()
        options.before_sending()
        if options.replace and not options.dry_run:
            push.replace(scratch)
        else:
            push.send()
        return push.pushed


class _Push:
    def __init__(
        self,
        wanted: Wanted,
        difference: Difference,
        sender: Sender,
        state: State,
        options: PushOptions,
    ) -> None:
        self.pushed = Pushed()
        self._wanted, self._state, self._options = wanted, state, options
        self._difference, self._surplus, self._sender = difference, difference.surplus, sender

    def compare(self) -> None:
        """The endpoint tells what is there, and the state only whose it is."""
        difference, sender, files = self._difference, self._sender, self._wanted.files
        in_use: set[bytes] = set()
        if sender.counts:
            lines = (line for path in files for lines in batches_of(path) for line in lines)
            in_use = self._state.properties.union(map(property_of, lines))
        there = sender.read(term for term in sender.counts if term in in_use or is_written(term))
        self._options.progress("Comparing", 0, None)
        compare(files, there, sender.graph, self._state, difference)
        self._surplus.sort_out(in_use, in_step=difference.in_step, has_base=difference.has_base)
        self.pushed.triples = sum(map(len, difference.wanted))
        if difference.lost:
            self.pushed.messages.append(
                f"{difference.lost:,} triples that were pushed before were missing from the"
                f" endpoint{'' if sender.counts else ', whose graph was emptied'}"
            )

    def decide(self) -> None:
        """Settle which triples go, or refuse."""
        options, omissions = self._options, self._wanted.omissions
        self._settle_unknown_triples()
        if options.allow_deletes:
            return
        if options.replace and not self.pushed.triples:
            raise DataError("the input gives no triples, so nothing was changed")
        vanished = self._surplus.works(Claim.OURS)
        absent = without_successor(vanished, all_batches(self._difference.wanted))
        absent = [work for work in absent if work.names.isdisjoint(omissions.dropped)]
        held = self._hold_back(
            [work for work in absent if work.names.isdisjoint(omissions.skipped)]
        )
        self._guard([work for work in absent if work.term not in held], len(vanished))

    def _settle_unknown_triples(self) -> None:
        surplus, choice = self._surplus, self._options.unknown
        if choice == "delete" or self._options.replace:
            surplus.change(Claim.UNKNOWN, Claim.OURS)
        elif choice == "keep":
            surplus.change(Claim.UNKNOWN, Claim.THEIRS)
        elif count := surplus.count(Claim.UNKNOWN):
            works = surplus.works(Claim.UNKNOWN)
            lines = islice(chain.from_iterable(surplus.batches(Claim.UNKNOWN)), 20)
            triples = (line[:300].decode(errors="ignore") for line in lines)
            among = f", among them {counted(len(works), 'work')}" if works else ""
            self._refuse(
                f"the graph has {counted(count, 'triple')} like this project's that neither the"
                f" input nor the state has{among}:\n"
                f"{listing(works) if works else listing(triples, count)}\n"
                "The state is lost or out of date, or somebody else has added them;"
                " --dry-run --unknown delete lists them all. To leave them for good, add"
                " --unknown keep. If they all came from this project, add --unknown delete"
            )

    def _hold_back(self, absent: list[Work]) -> set[str]:
        """Keep those of the works that may be missing by accident, and give their terms."""
        omissions = self._wanted.omissions
        if suspects := set(omissions.suspect_files) - self._state.harmless_files:
            held, reason = absent, min(suspects)
        else:
            held, reason = perhaps_missing(absent, omissions)
        self._surplus.hold(None if suspects and not self._difference.has_base else held)
        self.pushed.held_back = self._surplus.count(Claim.HELD)
        if self.pushed.held_back:
            what = counted(len(held), "work") if held else counted(self.pushed.held_back, "triple")
            named = f":\n{listing(held)}" if held else ""
            if self._options.replace:
                raise DataError(
                    f"{reason}, so nothing was changed; mend the input, or push without --replace."
                    f" {what} may be missing{named}"
                )
            self.pushed.messages.append(
                f"{reason}, so {what} that may be missing stayed;"
                f" mend the input, or add --allow-deletes{named}"
            )
        return {work.term for work in held}

    def _guard(self, going: list[Work], vanished: int) -> None:
        difference, objection = self._difference, None
        gone = difference.settled_and_gone - self._surplus.count(Claim.HELD, Claim.SHARED)
        most_triples_go = 2 * gone > self._state.size and not self._options.replace
        if going or most_triples_go:
            total = vanished + len(work_terms(chain.from_iterable(difference.kept.batches())))
            if total:
                objection = guard(going, total)
            else:
                objection = f"{gone:,} of the {self._state.size:,} triples pushed before would go."
        if objection:
            self._refuse(
                f"{objection}\nIf they are another project's, give this one a --base or --graph of"
                " its own. If they are yours and meant to go, add --allow-deletes"
            )

    def _refuse(self, message: str) -> None:
        if not self._options.dry_run:
            raise UsageError(f"{message}. Nothing was changed")
        self.pushed.messages.append(message)

    def send(self) -> None:
        difference, surplus, state = self._difference, self._surplus, self._state
        sender, options, pushed = self._sender, self._options, self.pushed
        deletions = sender.spool(surplus.batches(Claim.OURS))
        pushed.added, pushed.deleted = len(difference.new), len(deletions)
        others = sender.counts.total() - len(difference.kept) - surplus.count(*_OURS)
        if options.replace:
            pushed.messages.append(f"all {sender.counts.total():,} triples there would be replaced")
        elif state.is_new and others > 0:
            pushed.messages.append(f"the graph holds {counted(others, 'other triple')}, left alone")
        if options.on_change:
            for sign, spool in (("-", deletions), ("+", difference.new)):
                for line in chain.from_iterable(spool.batches()):
                    options.on_change(f"{sign} {line.decode()[:-1]}")
        if options.dry_run:
            return
        self._drop_staging_graphs()
        suspects = set(self._wanted.omissions.suspect_files)
        state.note_harmless_files(suspects & state.harmless_files if pushed.held_back else suspects)
        state.note_theirs(surplus.batches(Claim.THEIRS))
        _apply(difference, [deletions], [difference.new], sender)
        if options.verify:
            sender.add(sender.spool(sender.absent(all_batches(difference.wanted))))
        staying = (Claim.HELD, Claim.SHARED)
        ours = chain(all_batches(difference.wanted), surplus.batches(*staying))
        size = pushed.triples + surplus.count(*staying)
        state.finish(ours, size, rewrite=size > pushed.triples or not difference.state_is_right)

    def replace(self, scratch: Path) -> None:
        difference, state, graph = self._difference, self._state, self._sender.graph
        self.pushed.added, self.pushed.deleted = self.pushed.triples, self._sender.counts.total()
        self._drop_staging_graphs()
        staging = Sender(_staging_graph(graph), None, scratch, self._options.progress)
        try:
            _apply(difference, [], list(difference.wanted), staging)
            if staging.counts - _total(difference.wanted):
                raise ServiceError("another push writes to the staging graph too; push again")
            state.doubt(chain(all_batches(difference.wanted), self._surplus.batches(*_OURS)))
            if staging.counts:
                graph.replace_by(staging.graph)
            else:
                graph.drop()
        except BaseException:
            with suppress(ServiceError):
                staging.graph.drop()
            raise
        staging.graph.drop()
        counts = graph.counts()
        if staging.counts - counts:
            raise ServiceError(
                f"the server swapped the graph, but it holds {counts.total():,} triples instead of"
                f" {staging.counts.total():,}; push again"
            )
        state.note_harmless_files(self._wanted.omissions.suspect_files)
        state.note_theirs([])
        state.finish(all_batches(difference.wanted), self.pushed.triples, rewrite=True)

    def _drop_staging_graphs(self) -> None:
        """Those that a killed push has left."""
        graph = self._sender.graph
        if name := self._state.staging_graph:
            RemoteGraph(graph.endpoint, name).drop()
            self._state.note({"staging graph": None})
        # A login that may not use the staging graph cannot have filled it.
        with suppress(*(() if self._options.replace else [ServiceError])):
            if (staging := _staging_graph(graph)).counts():
                staging.drop()


def _staging_graph(graph: RemoteGraph) -> RemoteGraph:
    """Its name follows from the graph's, so that a push finds it without a state."""
    name = uuid5(NAMESPACE_URL, graph.iri or "")
    return RemoteGraph(graph.endpoint, f"urn:biblift:staging:{name}")


def _total(spools: tuple[Spool, ...]) -> Counts:
    return sum((spool.counts for spool in spools), Counter())


def _apply(
    difference: Difference, deletions: list[Spool], additions: list[Spool], sender: Sender
) -> None:
    if not any(deletions) and not any(additions):
        return
    # Deletions go first: to the server, an old and a new spelling may be the same triple.
    sender.delete(*deletions)
    sender.add(*additions)
    if any(deletions):
        sender.add(sender.spool(sender.absent(difference.neighbours.batches())))
    # Somebody may have deleted from the graph while we were sending.
    wanted = _total(difference.wanted)
    for spool in difference.wanted:
        sender.add(sender.spool(sender.absent(spool.having(wanted - sender.counts))))
