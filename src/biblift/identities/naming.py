"""Giving a work the terms that it was published with, and noting those that it has now."""

from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from biblift.describing.entities import Described
from biblift.identities.aliases import ContentsAlias
from biblift.identities.file import Borne, Published
from biblift.identities.memory import bearer_of, ids_of
from biblift.identities.people import Name
from biblift.identities.renamed import outline_of
from biblift.identities.rows import Recalled, next_line
from biblift.identities.terms import fits, is_made_of_a_name, owner_of
from biblift.iris import key_term
from biblift.mapping.privacy import LEFT_OUT
from biblift.model.people import Signature
from biblift.model.rows import Alias, Basis, Row, WorkKey
from biblift.model.works import Links, Work
from biblift.resolving.works.comparing import has_doi
from biblift.running.task import Task
from biblift.tables.lookup import Lookup
from biblift.tables.table import Slice, Table, by_key

_CONTENTS = "dblp:listedOnTocPage"


class Names(NamedTuple):
    """What the memory has for this run's works."""

    recalled: Table[Recalled]
    people: Path | None
    generation: int


class Namer:
    """Serves one slice of the works at a time: first `rename`, and then `note` for each."""

    def __init__(self, names: Names, task: Task) -> None:
        base = self._base = task.setup.base
        self._inferred, self._bucket = f"<{base}pid/match/", f"<{base}pid/name/"
        self._contents = f"<{base}db/"
        self._generation, self._verdicts = names.generation, task.tools.verdicts("works")
        self._people = Lookup(names.people, Name)
        self._is_named = lru_cache(1 << 12)(partial(is_made_of_a_name, base))
        self._lines: dict[WorkKey, list[Published]] = {}
        self._names: dict[str, Name] = {}

    def rename(self, works: list[Work], linked: list[Links], part: Slice) -> None:
        """Give the inferred people their terms, and the works those that they have given up."""
        self._lines = {
            key: [each.line for each in rows] for key, rows in by_key(part.rows(Recalled)).items()
        }
        signatures = [each for links in linked for each in links.signatures]
        names = self._people.among([each.creator for each in signatures])
        self._names = {name.term: name for name in names.values()}
        for signature in signatures if names else ():
            if signature.creator in names:
                signature.creator = names[signature.creator].term
        for work, links in zip(works, linked, strict=True):
            for line in self._lines.get(work.key, ()):
                if line.own and (line.id != work.key or (work.dblp and not work.dblp.keep_iris)):
                    links.aliases += (key_term(self._base, line.id),)

    def note(self, work: Work, links: Links, made: Described) -> list[Row]:
        """The work's lines in the next file, and offers for the terms that it no longer has."""
        lines = self._lines.get(work.key, [])
        borne = lines[0].signers if len(lines) == 1 else [x for y in lines for x in y.signers]
        earlier = lines[0].things if len(lines) == 1 else [x for y in lines for x in y.things]
        things = {each.key for each in made.mentions if self._is_named(each.key)}
        things.update(x for x in made.node.get(_CONTENTS, ()) if x.startswith(self._contents))
        rows: list[Row] = []
        added = self._signed(work, links.signatures, borne, rows, is_known=bool(lines))
        if gone := set(earlier) - things:
            rows += self._succeeded(gone, links, made)
            # An institution's term of an earlier release may spell an e-mail address.
            if any(cause == LEFT_OUT for cause, _ in work.notes):
                lines = [replace(x, things=sorted(set(x.things) - gone)) for x in lines]

        known, term = {each.id: each for each in lines}, key_term(self._base, work.key)
        outline = "" if has_doi(work.key) else outline_of(work)
        is_corrected = bool(self._verdicts) and any(
            each.same for each in self._verdicts.naming(work.names, set())
        )
        for name in ids_of(work):
            line = known.get(name)
            if line is None:
                inherited = sorted({replace(each, is_weak=True) for each in borne})
                line = Published(name, key_term(self._base, name), False, inherited)
            line.work = line.work if is_corrected else term
            line.own = (
                line.own or name in work.former_keys or (name == work.key and made.subject == term)
            )
            line.outline = outline
            line.signers = line.signers + added
            line.things = sorted(things.union(line.things))
            rows.append(next_line(name, line))
        return rows

    def _signed(
        self,
        work: Work,
        signatures: list[Signature],
        borne: list[Borne],
        offers: list[Row],
        *,
        is_known: bool,
    ) -> list[Borne]:
        """What the signatures add to the memory. A bucket that one has left is offered to it."""
        names = [each.name for each in work.creators]
        had: dict[int, list[str]] = {}
        for each in borne:
            if ordinal := bearer_of(each, names, borne):
                had.setdefault(ordinal, []).append(each.term)
                now = signatures[ordinal - 1]
                if now.creator != each.term and each.term.startswith(self._bucket):
                    basis = Basis.CORRECTION if now.corrected else Basis.MEMORY
                    offers.append(Alias(each.term, now.creator, basis))
        added = []
        for ordinal, signature in enumerate(signatures, 1):
            term, terms = signature.creator, had.get(ordinal, ())
            if term in terms or not term.startswith((self._inferred, self._bucket)):
                continue
            is_weak, name = False, self._names.get(term)
            if term.startswith(self._inferred) and not (name and name.is_new):
                # Only what no earlier run could have placed otherwise may count for an old term.
                if any(each.startswith(self._inferred) for each in terms):
                    continue
                is_weak = is_known or bool(name and name.is_joined)
            added.append(Borne(ordinal, names[ordinal - 1], term, self._generation, is_weak))
        return added

    def _succeeded(self, gone: set[str], links: Links, made: Described) -> Iterator[Row]:
        """Each term goes to what the work has in its place, if that has its name."""
        base, node = self._base, made.node
        for former in gone:
            if not former.startswith(self._contents):
                fitting = (x.key for x in made.mentions if fits(base, former, x.key, x.node))
                yield from (Alias(former, term, Basis.MEMORY) for term in fitting)
                continue
            owner, page = owner_of(base, former), former.rpartition("/")[2]
            is_journal = owner.startswith(f"<{base}streams/")
            owners = node.get("dblp:publishedInStream" if is_journal else "dblp:publishedAsPartOf")
            for current in node.get(_CONTENTS, ()):
                if (
                    is_journal
                    and current.startswith(self._contents)
                    and not current.endswith(f"/{page}")
                ):
                    continue
                if owner in node.get("owl:sameAs", ()):
                    yield Alias(former, current)
                yield from (ContentsAlias(owner, each, former, current) for each in owners or ())

    def close(self) -> None:
        self._people.close()
