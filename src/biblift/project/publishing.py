"""Drafting the project's own files for an update, and knowing that they are still as published."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from biblift.files.drafts import Drafts
from biblift.files.scratch import try_lock
from biblift.pipeline.fingerprint import digest, marks
from biblift.pipeline.options import paths
from biblift.project.folder import Project
from biblift.project.history import Update, updates
from biblift.project.kept import PUBLISHED, Kept
from biblift.project.register import Register
from biblift.store.changing import drafted_site
from biblift.store.layout import LEASE, MANIFEST, lease


def draft_site(
    project: Project,
    store: Path,
    register: Register,
    pending: list[Update],
    drafts: Drafts,
    files: ExitStack,
) -> None:
    """A work counts as added at the time of its update, which may be `pending`."""
    stamps = {each.number: each.stamp for each in (*updates(project), *pending)}
    works = register.works.values()
    added = {each.publication: stamps[each.since] for each in works if each.since in stamps}
    publish = files.enter_context(drafted_site(store, project.site.resolve(), added))
    # If `.biblift` has been deleted meanwhile, the site is made when it is next needed.
    drafts.then(partial(_unless_deleted, publish))


def _unless_deleted(step: Callable[[], None]) -> None:
    with suppress(FileNotFoundError):
        step()


def note_published(project: Project, kept: Kept, summary: str) -> None:
    note = "\n".join([kept.folder.name, _state_of(project), summary])
    (project.kept / PUBLISHED).write_text(note, "utf-8")


def published_summary(project: Project, kept: Kept) -> str | None:
    """That of the last update, if it published this build and none of its files has changed."""
    with suppress(OSError, ValueError):
        build, state, summary = (project.kept / PUBLISHED).read_text("utf-8").split("\n", 2)
        if (build, state) == (kept.folder.name, _state_of(project)):
            return summary
    return None


def _state_of(project: Project) -> str:
    named = paths([project.settings.get(key, "") for key in ("identities", "rejects")])
    rejects = sorted(x for each in project.outputs[:1] for x in each.parent.glob("*.rejects.jsonl"))
    files = [*project.outputs, project.report, project.register, project.site / MANIFEST]
    last = updates(project)[-1:]
    return digest(marks([*files, *named, *rejects]), last, project.settings.get("strict"))


@contextmanager
def serving(project: Project) -> Iterator[bool]:
    """Count as one of the site's servers; gives whether there is no other."""
    (folder := project.kept / "servers").mkdir(parents=True, exist_ok=True)
    with (folder / LEASE).open("ab") as lock:
        is_alone = try_lock(lock.fileno())
    with lease(folder):
        yield is_alone
