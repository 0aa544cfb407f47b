"""Where the commands get a graph's build: from a project that has kept it, or from a new run."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from biblift.errors import ServiceError
from biblift.files.drafts import exclusively
from biblift.files.places import is_within
from biblift.files.scratch import whole_file
from biblift.files.seals import digest_of
from biblift.pipeline.build import Built, build
from biblift.pipeline.options import DECIDING, DECIDING_FILES, DEFAULT_BASE, Options, paths
from biblift.pipeline.run import Listed, Run, started
from biblift.pipeline.setup import kinds_of
from biblift.progress import Progress
from biblift.project.folder import Project, can_keep, entered, read_project
from biblift.project.kept import Kept, kept_build
from biblift.project.proposal import Proposal, propose
from biblift.project.storing import store_of
from biblift.rdf.ntriples import descriptions_in
from biblift.rdf.terms import Description
from biblift.reading.rdf import write_ntriples
from biblift.running.setup import Setup
from biblift.store.snapshot import Summary
from biblift.tables.workfolder import copy_files, new_file
from biblift.writing.packed import frames
from biblift.writing.parts import Target, part_writer


@dataclass
class Build:
    run: Run
    built: Built
    kept: Kept | None = None
    rdf_files: list[Path] = field(default_factory=list)
    """The RDF inputs as N-Triples, after `convert_rdf`."""

    def parts(self, target: Target) -> Iterator[Path]:
        """The graph of the records, in the form that was asked of the run, or any if it is kept."""
        if not self.kept:
            yield from self.built.parts
            return
        for packed in self.built.parts:
            yield self._part(target, (frame.descriptions() for frame in frames([packed])))

    def rdf_parts(self, target: Target) -> Iterator[Path]:
        """The statements of the RDF inputs, in any form."""
        return (self._part(target, descriptions_in(each)) for each in self.rdf_files)

    def _part(self, target: Target, batches: Iterable[list[Description]]) -> Path:
        path = self.run.setup.folder / f"part-{os.urandom(8).hex()}"
        with new_file(path) as file, part_writer(file, target) as write:
            for batch in batches:
                write(batch)
        return path

    def convert_rdf(self) -> None:
        for number, rdf in enumerate(self.run.rdf_files):
            self.rdf_files.append(self.run.setup.folder / f"rdf-{number}.nt")
            with new_file(self.rdf_files[-1]) as file:
                # The same label in two files names two blank nodes.
                write_ntriples(rdf.path, rdf.name, file, f"input-{number}-" if number else "")

    @cached_property
    def files(self) -> list[Path]:
        """The whole graph as N-Triples."""
        return [*self.parts(Target()), *self.rdf_files]

    def proposal(self, project: Project) -> Proposal:
        """What an update to this kept build would publish."""
        with entered(project.file) as inside:
            return propose(inside, self.run, self.built, self.rdf_files)

    def store(self, progress: Progress | None) -> Path:
        """Of a kept build."""
        assert self.kept is not None
        return store_of(self.kept, partial(self.load, changeable=True, progress=progress), progress)

    def load(self, store: Path, *, changeable: bool = False, progress: Progress | None) -> Summary:
        from biblift.store.building import build_store

        # RDF files were named under a base of their own, which need not be said again.
        base = self.run.setup.base
        guess = base == DEFAULT_BASE and not self.run.tally.number("records", "exported")
        return build_store(
            self.files, store, base, guess_base=guess, changeable=changeable, progress=progress
        )

    def draft_identities(self) -> None:
        """Of a kept build, for a caller who has the file to itself."""
        assert self.kept is not None
        if path := self.run.setup.identities:
            if (found := digest_of(path)) not in self.kept.contents.identities:
                raise ServiceError(f"{path}: was changed by another run just now; try again")
            if found != self.kept.contents.identities[1]:
                with whole_file(self.run.drafts.of(path)) as draft:
                    copy_files([self.kept.next_identities], draft.write)


def used_once(parts: Iterable[Path]) -> Iterator[Path]:
    """Without a run to resume, the disk need not hold the graph twice."""
    for part in parts:
        yield part
        part.unlink()


@contextmanager
def building(
    inputs: Listed,
    setup: Setup,
    options: Options,
    *,
    rdf: bool,
    outputs: Sequence[Path],
    keeps: bool = False,
) -> Iterator[Build]:
    """`rdf` tells whether RDF files are input, and `outputs` are those that the caller writes."""
    if not setup.keep_findings and kept_project(inputs, options, outputs, keeps=keeps):
        with ExitStack() as files:
            if made := _kept(setup, options, files, rdf=rdf):
                yield made
                return
    with started(inputs, setup, options, rdf=rdf, outputs=outputs) as run:
        yield Build(run, build(run))


def _kept(setup: Setup, options: Options, files: ExitStack, *, rdf: bool) -> Build | None:
    assert options.project is not None
    with entered(Path(options.project)) as project:
        kept = files.enter_context(kept_build(project, options))
        # The kept build takes RDF files for input, whole or damaged.
        if not rdf and (kept.contents.has_rdf or not kept.contents.is_whole):
            return None
        made = Build(*kept.restore(options, files), kept)
    identities = (
        made.run.setup.identities if setup.publishes and options.update_identities else None
    )
    if identities and digest_of(identities) != kept.contents.identities[1]:
        files.enter_context(exclusively(identities))
        made.draft_identities()
    return made


def kept_project(
    inputs: Listed, options: Options, outputs: Sequence[Path] = (), *, keeps: bool
) -> Project | None:
    """The project, if a run would build just what it does, and that can be kept.

    Settings that only hold flags may be those of a dump, which is too large to keep. So their
    build is first kept by a caller who `keeps` it.
    """
    if not options.project:
        return None
    project = read_project(Path(options.project))
    own = project.own_files
    foreign = [each for each in outputs if not any(is_within(each, file) for file in own)]
    is_the_same = (
        _resolved(map(str, inputs)) == _resolved(project.inputs)
        and _meaning(options) == _meaning(project.options)
        and not any(is_within(each, place) for each in foreign for place in project.inputs)
    )
    is_wanted = keeps or project.is_updated or project.kept.exists()
    return project if is_the_same and is_wanted and can_keep(project) else None


def _meaning(options: Options) -> dict[str, object]:
    """What decides the graph, however it is spelt."""
    plain = {name: getattr(options, name) for name in DECIDING}
    files = {name: _resolved(paths(plain[name])) for name in DECIDING_FILES}
    return plain | files | {"match": kinds_of(options.match)}


def _resolved(names: Iterable[str | Path]) -> list[str]:
    return [os.path.realpath(each) for each in names]
