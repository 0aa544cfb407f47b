"""What lies where in a project's folder, and the settings that go without saying."""

import os
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass, fields, replace
from pathlib import Path

from biblift.files.places import is_within
from biblift.pipeline.options import Options, paths
from biblift.project.settings import UPDATE_KEYS, Matched, Settings, read_settings
from biblift.reading.folders import own_file

RECORDS = "records"
OUTPUT = "graph.ttl"
REPORT = "report.html"
IDENTITIES = "identities.jsonl"
KEPT = ".biblift"


@dataclass(frozen=True)
class Project:
    file: Path
    settings: Settings
    """With those that go without saying."""
    unread: tuple[Path, ...] = ()
    """Files of records that a dry run does without."""

    @property
    def folder(self) -> Path:
        return self.file.parent

    @property
    def answers(self) -> Path:
        return self.folder / "answers.yml"

    @property
    def history(self) -> Path:
        return self.folder / "history"

    @property
    def state(self) -> Path:
        return self.folder / "state"

    @property
    def register(self) -> Path:
        """The works that the last update has published."""
        return self.state / "works.jsonl"

    @property
    def kept(self) -> Path:
        """Whatever saves time. It may be deleted at any moment."""
        return self.folder / KEPT

    @property
    def site(self) -> Path:
        """The store that is served."""
        return self.kept / "site"

    @property
    def inputs(self) -> list[Path]:
        return paths(self.settings.get("inputs"))

    @property
    def times(self) -> Path:
        return self.state / "times.json"

    @property
    def outputs(self) -> list[Path]:
        return paths(self.settings.get("outputs"))

    @property
    def report(self) -> Path:
        return Path(self.settings.get("report", self.folder / REPORT))

    @property
    def options(self) -> Options:
        names = {each.name for each in fields(Options)} & self.settings.keys()
        given = {name: self.settings[name] for name in names}
        return Options(jobs=given.pop("jobs", None), **given)

    @property
    def own_files(self) -> list[Path]:
        """Those that are no input, even if they lie among the inputs."""
        named = paths([self.settings.get(key, "") for key in ("identities", "report", "rejects")])
        kept = [*self.history.glob("*-*T*Z.json"), *self.state.glob("*.sqlite*")]
        updated = [self.report, self.register, self.times, *kept] if self.is_updated else []
        return [*named, *self.outputs, *updated]

    @property
    def is_updated(self) -> bool:
        """Whether it is meant for `biblift update`, and does not only hold flags."""
        return self.register.exists() or not self.settings.keys().isdisjoint(UPDATE_KEYS)


def read_project(file: Path, *, updating: bool = False) -> Project:
    project = Project(file, read_settings(file))
    folder, settings = project.folder, dict(project.settings)
    if updating or project.is_updated:
        settings.setdefault("outputs", (str(folder / OUTPUT),))
    if "outputs" in settings or (folder / IDENTITIES).exists():
        settings.setdefault("identities", str(folder / IDENTITIES))
    if (folder / "corrections.yml").exists():
        settings.setdefault("corrections", (str(folder / "corrections.yml"),))
    corrections = settings.get("corrections", ())
    if project.answers.exists() and not _covers(corrections, project.answers):
        settings["corrections"] = (*corrections, str(project.answers))
    if "fetch" in settings:
        settings["fetch"] = [{"output": str(folder / RECORDS)} | x for x in settings["fetch"]]
    if "push" in settings:
        settings["push"] = {"state": str(project.state)} | settings["push"]
    project = replace(project, settings=settings)
    inputs = _inputs(project)
    if updating:  # Nothing may have been fetched yet, and git keeps no empty folder.
        fetched = [each["output"] for each in settings.get("fetch", ())]
        inputs = [each for each in inputs if each not in fetched or os.path.exists(each)]
    settings["inputs"] = tuple(inputs)
    return project


def _inputs(project: Project) -> list[str]:
    records = project.folder / RECORDS
    usual = [str(records)] if project.is_updated and records.is_dir() else []
    inputs = list(project.settings.get("inputs", usual))
    if project.is_updated:  # A pattern such as *.jsonl also matches what an update has written.
        own = set(project.own_files)
        written = {x for x in inputs if isinstance(x, Matched) and (Path(x) in own or own_file(x))}
        inputs = [each for each in inputs if each not in written]
    for fetch in project.settings.get("fetch", ()):
        if not _covers(tuple(inputs), Path(fetch["output"])):
            inputs.append(fetch["output"])
    return inputs


def _covers(places: tuple[str, ...], path: Path) -> bool:
    return any(is_within(path, Path(each)) for each in places)


@contextmanager
def entered(file: Path, *, updating: bool = False) -> Iterator[Project]:
    """The project as seen from its folder, so that all it keeps is the same from anywhere."""
    with chdir(file.parent):
        yield read_project(Path(file.name), updating=updating)


def can_keep(project: Project) -> bool:
    return os.access(project.kept if project.kept.exists() else project.folder, os.W_OK)
