"""The kept build: made by the one pipeline, and used for as long as nothing has changed.

    .biblift/shelf/BATCH/        what was read of some input files
    .biblift/builds/NAME/run/    the graph's descriptions, the decisions, the next identities file
    .biblift/builds/NAME/store/  the graph as a store, once a command has needed it

A folder counts only if it is sealed, and then it never changes. One run at a time makes folders.
Whoever uses them holds a lease on `.biblift`, and the last to leave removes the outdated ones.
"""

import os
import pickle
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import DecodeError, Struct, msgpack

from biblift.errors import ServiceError
from biblift.files.drafts import is_still_there
from biblift.files.scratch import scratch_folder, try_lock
from biblift.files.seals import digest_of, is_sealed, seal
from biblift.merging.dblp.harvest import is_endpoint
from biblift.pipeline.fingerprint import digest, marks, rules_of, rules_of_reading
from biblift.pipeline.options import Options
from biblift.pipeline.setup import setup_of
from biblift.progress import Progress
from biblift.project.folder import Project
from biblift.project.times import remembered_times
from biblift.running.setup import Reuse, Setup, tools_of
from biblift.running.task import rare_collections
from biblift.store.layout import LEASE, lease
from biblift.writing.packed import PACKED
from biblift.writing.parts import Target

if TYPE_CHECKING:
    from biblift.pipeline.build import Built
    from biblift.pipeline.run import Run

PUBLISHED = "published"
"""The file whose first line names the build of the last update."""

_BUILDERS = "builders.lock"
_POLL_SECONDS = 0.1
_RESTORED = ("planned", "rdf_files", "rejects", "left_out", "decisions", "tally")
"""What a run's accounts, its explanations and its changes need of it."""


class DeletedError(ServiceError):
    """`.biblift` was deleted under a run."""


class Contents(Struct):
    base: str
    reading: str
    """The digest of biblift and of the rules of reading."""
    identities: tuple[str, str]
    """The digests of the file that it was built with, and of the next. Both give this graph."""
    parts: list[str]
    batches: list[str]
    has_rdf: bool
    is_whole: bool
    """Whether every file could be read to its end."""


@dataclass
class Kept:
    folder: Path
    setup: Setup

    @cached_property
    def contents(self) -> Contents:
        return contents_of(self.folder)

    @property
    def next_identities(self) -> Path:
        """Its extension tells whether it is compressed."""
        return self.folder / "run" / f"identities{Path(self.setup.identities or '').suffix}"

    def restore(self, options: Options, files: ExitStack) -> "tuple[Run, Built]":
        """The run as its build left it. Call it in the project's folder."""
        from biblift.pipeline.review import Review
        from biblift.pipeline.run import Run

        tools_of(self.setup)
        setup = replace(
            self.setup,
            folder=files.enter_context(scratch_folder(self.folder)),
            identities=self.setup.identities and self.setup.identities.absolute(),
            corrections=tuple(path.absolute() for path in self.setup.corrections),
        )
        run, kept = Run(setup, [], options, files), self.folder / "run"
        built, values = pickle.loads((kept / "results").read_bytes())
        for name, value in values.items():
            setattr(run, name, value)
        review = (kept / ("review" if options.report else "doubts")).read_bytes()
        run.review = msgpack.decode(review, type=Review)
        return run, built


def contents_of(build: Path) -> Contents:
    return msgpack.decode((build / "run" / "contents").read_bytes(), type=Contents)


def parts_of(build: Path) -> list[Path]:
    return [build / "run" / name for name in contents_of(build).parts]


@contextmanager
def kept_build(project: Project, options: Options) -> Iterator[Kept]:
    """The build of the project as it is now; enter it in the project's folder.

    Of the `options`, only the progress and the number of jobs count.
    """
    options = replace(project.options, progress=options.progress, jobs=options.jobs)
    setup = replace(setup_of(options, Target(PACKED)), reports=True, explains=True)
    home = project.kept.resolve()
    with _leased(home):
        saved = remembered_times(project)
        key = _key(project, setup, saved)
        if not (folder := _found(home, key, setup)):
            with alone(home, options.progress):
                folder = _found(home, key, setup) or _built(project, key, setup, options, saved)
        os.utime(folder)
        yield Kept(folder, setup)


def _key(project: Project, setup: Setup, saved: dict[str, float]) -> str:
    # Nothing here tells whether dblp's endpoint would answer the same.
    asks_dblp = setup.refresh_dblp or (setup.link_dblp and is_endpoint(setup.link_dblp))
    return digest(
        rules_of(setup),
        str(project.kept.resolve()),
        (str(setup.identities), asks_dblp and os.urandom(16)),
        (marks(project.inputs, [*project.own_files, *project.unread]), saved),
    )


def _found(home: Path, key: str, setup: Setup) -> Path | None:
    for folder in (home / "builds").glob(f"{key}-*"):
        if is_sealed(folder / "run"):
            contents = contents_of(folder)
            is_current = digest_of(setup.identities) in contents.identities
            if is_current and all(is_sealed(home / "shelf" / x) for x in contents.batches):
                return folder
    return None


@rare_collections()
def _built(
    project: Project, key: str, setup: Setup, options: Options, saved: dict[str, float]
) -> Path:
    from biblift.pipeline.build import build
    from biblift.pipeline.review import Review
    from biblift.pipeline.run import Run, listed
    from biblift.reading.shelf import Shelf

    home, tools = project.kept.resolve(), tools_of(setup)
    kept = Kept(home / "builds" / f"{key}-{os.urandom(4).hex()}", setup)
    (folder := kept.folder / "run").mkdir(parents=True)
    reading, before = rules_of_reading(setup), digest_of(setup.identities)
    # The references are all that the corrections and the matching change about reading.
    rules = digest(str(home), reading, tools.reads_references)
    shelf = Shelf(home / "shelf", rules, saved, project.unread)
    with ExitStack() as files:
        inputs = listed(project.inputs, absolute=bool(options.scheduler))
        earlier = next((each / "run" for each in sealed_builds(home)), None)
        reuse = Reuse(digest(rules_of(setup), bool(setup.identities)), earlier)
        run = Run(replace(setup, folder=folder, reuse=reuse), inputs, options, files)
        run.next_identities = kept.next_identities if setup.identities else None
        run.start(rdf=True, ignore=project.own_files, shelf=shelf)
        built = build(run)
    run.tally.counts.pop("tasks", None)
    contents = Contents(
        base=setup.base,
        reading=reading,
        identities=(before, digest_of(run.next_identities)),
        parts=[each.name for each in built.parts],
        batches=[each.name for each in shelf.batches],
        has_rdf=bool(run.rdf_files),
        is_whole="unreadable" not in run.tally.remarks,
    )
    values = {name: getattr(run, name) for name in _RESTORED}
    (folder / "results").write_bytes(pickle.dumps((built, values)))
    (folder / "review").write_bytes(msgpack.encode(run.review))
    # The joins are many, and only a report needs them.
    doubts = Review(doubts=run.review.doubts, counts=run.review.counts)
    (folder / "doubts").write_bytes(msgpack.encode(doubts))
    (folder / "contents").write_bytes(msgpack.encode(contents))
    # A disk that failed may work the next time, with no file changed.
    if contents.is_whole:
        shelf.keep()
        seal(folder)
    return kept.folder


@contextmanager
def alone(home: Path, progress: Progress | None) -> Iterator[None]:
    """Wait until no other run makes folders in `.biblift`."""
    with (home / _BUILDERS).open("ab") as lock:
        while not try_lock(lock.fileno()):
            if progress:
                progress("Waiting for another run", 0, None)
            time.sleep(_POLL_SECONDS)
        yield


@contextmanager
def _leased(home: Path) -> Iterator[None]:
    try:
        (home / "builds").mkdir(parents=True, exist_ok=True)
        for name in (LEASE, _BUILDERS):
            (home / name).touch()
        if not (home / ".gitignore").exists():
            (home / ".gitignore").write_text("*\n")
    except OSError as error:
        raise ServiceError(f"{home}: cannot write here: {error.strerror}") from None
    try:
        with lease(home) as held:
            try:
                yield
            except Exception:
                if is_still_there(held.fileno(), home / LEASE) and (home / "builds").exists():
                    raise
                raise DeletedError(f"{home}: was deleted while in use; try again") from None
    finally:
        with suppress(OSError), (home / LEASE).open("r+b") as lock:
            if try_lock(lock.fileno()):
                _prune(home)


def sealed_builds(home: Path) -> list[Path]:
    """The one that was used last comes first."""
    folders = [each for each in (home / "builds").iterdir() if is_sealed(each / "run")]
    return sorted(folders, key=lambda each: -each.stat().st_mtime_ns)


def _prune(home: Path) -> None:
    """Keep the last build that was used, the last with a store, and the published one."""
    builds, published = sealed_builds(home), []
    with suppress(FileNotFoundError):
        published = (home / PUBLISHED).read_text("utf-8").split("\n")[:1]
    stay = {*builds[:1], *[each for each in builds if is_sealed(each / "store")][:1]}
    stay.update(each for each in builds if each.name in published)
    batches: set[Path] = set()
    for build in stay:
        with suppress(DecodeError):  # Another version of biblift may have made it.
            batches.update(home / "shelf" / each for each in contents_of(build).batches)
    for folder in {*home.glob("builds/*"), *home.glob("shelf/*")} - stay - batches:
        shutil.rmtree(folder, ignore_errors=True)
