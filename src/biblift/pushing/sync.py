"""A push from start to end: compare, look, decide, send, verify, record."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

from biblift.errors import DataError, ServiceError, UsageError
from biblift.pushing.difference import Difference, compare
from biblift.pushing.remote import RemoteGraph
from biblift.pushing.sending import Progress, Sender
from biblift.pushing.state import State
from biblift.pushing.triples import Counts, Spool, all_batches


@dataclass(kw_only=True)
class Pushed:
    """The result of a push; of a dry run, what a push would do. Counts are of triples."""

    triples: int = 0
    """The size of the graph that was built from the input."""
    added: int = 0
    deleted: int = 0
    held_back: int = 0
    """Deletions that wait for `allow_deletes`."""
    bytes_sent: int = 0
    messages: list[str] = field(default_factory=list)
    """What else the user should know, such as why deletions were held back."""


@dataclass(frozen=True, kw_only=True)
class Wanted:
    """The graph to push, and the reasons to think that something is missing from it."""

    files: list[Path]
    """N-Triples without blank nodes."""
    unparsable: int = 0
    suspect_files: Collection[str] = ()
    """A sentence about each file that was passed over, but may be a failed download.

    The state keeps these sentences, so a change of wording makes an old file suspect again.
    """
    rejected: Iterable[str] = ()
    """Subject terms of the works that were rejected."""


@dataclass(frozen=True, kw_only=True)
class PushOptions:
    replace: bool = False
    dry_run: bool = False
    allow_deletes: bool = False
    verify: bool = False
    on_change: Callable[[str], None] | None = None
    progress: Progress = lambda _step, _done, _total: None


def sync(
    wanted: Wanted, graph: RemoteGraph, state: State, options: PushOptions, scratch: Path
) -> Pushed:
    """Bring the graph in step with what is wanted."""
    options.progress("Comparing", 0, None)
    difference = compare(wanted.files, state, wanted.rejected, scratch)
    sender = Sender(graph, state, scratch, options.progress)
    pushed = Pushed(triples=sum(map(len, difference.wanted)))
    reason = None if options.allow_deletes else _reason_not_to_delete(wanted, difference, state)
    if options.replace and not options.allow_deletes and (reason or not pushed.triples):
        raise DataError(
            f"{reason or 'the input gives no triples'}, so nothing was changed;"
            " to replace the graph all the same, add --allow-deletes"
        )
    if options.replace and not options.dry_run:
        pushed.added, pushed.deleted = pushed.triples, sender.counts.total()
        _replace(difference, sender, state, options, scratch)
        state.note_harmless_files(wanted.suspect_files)
        return pushed

    additions, deletions = _plan_changes(difference, sender, state, options, pushed)
    held = []
    if reason and any(deletions):
        held, deletions = deletions, []
        pushed.held_back = sum(map(len, held))
        pushed.messages.append(
            f"{reason}, so {pushed.held_back:,} old triples were not deleted;"
            " mend the input, or add --allow-deletes"
        )
    elif not (options.allow_deletes or options.replace):
        _refuse_to_delete_most(difference, state, options, pushed)
    pushed.added, pushed.deleted = sum(map(len, additions)), sum(map(len, deletions))
    if options.on_change:
        for sign, spools in (("-", deletions), ("+", additions)):
            for lines in all_batches(spools):
                for line in lines:
                    options.on_change(f"{sign} {line.decode()[:-1]}")
    if not options.dry_run:
        state.note_harmless_files(
            state.harmless_files.intersection(wanted.suspect_files)
            if held
            else wanted.suspect_files
        )
        _drop_staging_graph(graph, state)
        _apply(difference, deletions, additions, sender)
        ours = all_batches([*difference.wanted, *held])
        state.finish(ours, pushed.triples + pushed.held_back, sender.counts)
    return pushed


def _reason_not_to_delete(wanted: Wanted, difference: Difference, state: State) -> str | None:
    if wanted.unparsable:
        return f"{wanted.unparsable:,} of the input's records could not be read"
    if suspects := set(wanted.suspect_files) - state.harmless_files:
        return min(suspects)
    if difference.protected_subject:
        work = difference.protected_subject[1:-1].partition("#")[0]
        return f"{work} was pushed before and is now rejected"
    return None


def _plan_changes(
    difference: Difference, sender: Sender, state: State, options: PushOptions, pushed: Pushed
) -> tuple[list[Spool], list[Spool]]:
    """What to add and what to delete, once the server has told what the state cannot know."""
    kept = difference.kept
    at_least = state.counts | kept.counts
    lost = sender.spool(
        sender.absent(kept.batches()) if options.verify else sender.lost(kept, at_least)
    )
    if lost:
        pushed.messages.append(
            f"{len(lost):,} triples that were pushed before were missing from the endpoint"
            + ("" if sender.counts else ", whose graph was emptied")
        )
    if options.replace:
        pushed.messages.append(f"all {sender.counts.total():,} triples there would be replaced")
    elif state.is_new and sender.counts:
        pushed.messages.append(
            f"the graph already held {sender.counts.total():,} triples, which stay;"
            " to be rid of them, push with --replace"
        )
    unsent = sender.spool(sender.absent(difference.wanted_in_doubt.batches()))
    strays = sender.spool(sender.present(difference.gone_in_doubt.batches()))
    return [difference.new, unsent, lost], [difference.gone, strays]


def _refuse_to_delete_most(
    difference: Difference, state: State, options: PushOptions, pushed: Pushed
) -> None:
    if 2 * difference.settled_and_gone > state.size:
        message = (
            f"this push would delete {difference.settled_and_gone:,} of the {state.size:,} triples"
            " pushed before; if that is meant, add --allow-deletes"
        )
        if not options.dry_run:
            raise UsageError(f"{message}. Nothing was changed")
        pushed.messages.append(message)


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
    wanted: Counts = sum((spool.counts for spool in difference.wanted), Counter())
    for spool in difference.wanted:
        sender.add(sender.spool(sender.absent(spool.having(wanted - sender.counts))))


def _replace(
    difference: Difference, sender: Sender, state: State, options: PushOptions, scratch: Path
) -> None:
    graph = sender.graph
    _drop_staging_graph(graph, state)
    # A new name each time, so that late requests of a killed push cannot land in it.
    name = f"urn:biblift:staging:{uuid4()}"
    state.note_staging_graph(name)
    staging = Sender(RemoteGraph(graph.endpoint, name), None, scratch, options.progress)
    _apply(difference, [], list(difference.wanted), staging)
    state.doubt(all_batches([*difference.wanted, difference.gone, difference.gone_in_doubt]))
    if staging.counts:
        graph.replace_by(staging.graph)
    else:
        graph.drop()
    _drop_staging_graph(graph, state)
    counts = graph.counts()
    if staging.counts - counts:
        raise ServiceError(
            f"the server swapped the graph, but it holds {counts.total():,} triples instead of"
            f" {staging.counts.total():,}; push again"
        )
    state.finish(all_batches(difference.wanted), sum(map(len, difference.wanted)), counts)


def _drop_staging_graph(graph: RemoteGraph, state: State) -> None:
    if state.staging_graph:
        RemoteGraph(graph.endpoint, state.staging_graph).drop()
        state.note_staging_graph(None)
