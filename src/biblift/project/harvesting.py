"""The `[[fetch]]` sections of a project."""

import shutil
from dataclasses import replace
from pathlib import Path

from biblift.errors import UsageError
from biblift.fetching.folder import files_of, ledger_of
from biblift.project.folder import Project
from biblift.reading.streams import stamp_of


def check_fetches(project: Project) -> None:
    sections = project.settings.get("fetch", ())
    places = [(each["source"].lower(), Path(each["output"]).resolve()) for each in sections]
    for section, place in zip(sections, places, strict=True):
        if section.get("prune") and places.count(place) > 1:
            raise UsageError(
                f"{project.file}: prune would drop what another [[fetch]] from {place[0]}"
                " selects; join the two, or give each an output of its own"
            )


def with_copied_records(project: Project, scratch: Path) -> Project:
    """For a dry run: the project with each fetch going to a copy of its folder."""
    sections = project.settings.get("fetch", ())
    copies = {name: scratch / str(n) for n, name in enumerate(_folders(project))}
    for section in sections:
        folder, copy = Path(section["output"]), copies[section["output"]]
        source = section["source"].lower()
        for file in filter(
            Path.exists, [*files_of(folder, source).values(), ledger_of(folder, source)]
        ):
            (target := copy / file.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file, target)
    moved = [each | {"output": str(copies[each["output"]])} for each in sections]
    return replace(project, settings=project.settings | {"fetch": moved})


def with_fetched(project: Project, trial: Project) -> Project:
    """The project as it would be, had the fetches of the `trial` gone to its own folders."""
    inputs = list(project.settings["inputs"])
    unread: list[Path] = []
    for own, copied in zip(project.settings["fetch"], trial.settings["fetch"], strict=True):
        before, after = (_records(each["output"], each["source"]) for each in (own, copied))
        unread += [before[each] for each in before.keys() - after.keys()]
        inputs += sorted(str(after[each]) for each in after.keys() - before.keys())
    settings = project.settings | {"inputs": tuple(dict.fromkeys(inputs))}
    return replace(project, settings=settings, unread=tuple(sorted(unread)))


def _folders(project: Project) -> list[str]:
    return list(dict.fromkeys(each["output"] for each in project.settings.get("fetch", ())))


def _records(folder: str, source: str) -> dict[object, Path]:
    """By name, size and time."""
    files = files_of(Path(folder), source.lower()).values()
    return {(each.name, stamp_of(each)[:2]): each for each in files}
