"""Review: a project's doubtful pairs in the browser, with a preview of what the answers change."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from biblift.progress import Progress
from biblift.project.folder import Project
from biblift.reviewing.running import run


def review(
    project: Project, port: int, *, tell: Callable[[str], None], progress: Progress | None = None
) -> None:
    """Serve the review until a signal comes. Nothing is published."""
    rebuild = partial(_previewed, project.file.absolute())
    run(project.answers, rebuild, port, tell=tell, progress=progress)


def _previewed(file: Path, progress: Progress) -> dict[str, Any]:
    from biblift.api.update import preview  # Only the worker builds.

    return preview(file, progress)
