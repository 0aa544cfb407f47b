"""The page of the latest build, and building it again."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NamedTuple, NoReturn

from biblift import workers
from biblift.errors import BibliftError
from biblift.pipeline.report_page import render_served
from biblift.progress import Progress
from biblift.reviewing.answers import entries_in, text_of

Rebuild = Callable[[Progress], dict[str, Any]]
"""Gives a report's JSON form with its changes. It is pickled, and runs in a process of its own."""


class BuiltPage(NamedTuple):
    number: int
    base: str
    page: bytes


class Status(NamedTuple):
    """Replaced as a whole, since the server's thread reads it."""

    build: BuiltPage
    step: str = ""
    """What a running rebuild is doing."""
    failure: str = ""
    """Why the last rebuild failed."""


class Builds:
    def __init__(self, answers: Path, rebuild: Rebuild, progress: Progress | None = None) -> None:
        """Makes the first build, and raises if it fails."""
        self.answers = answers
        self._task = partial(_build, answers, rebuild)
        self._requests: SimpleQueue[None] = SimpleQueue()
        self.status = Status(self._built(1, progress))

    def request(self) -> None:
        """Ask for a rebuild, from any thread. One that is running will do."""
        if not self.status.step:
            self.status = Status(self.status.build, step="Starting")
            self._requests.put(None)

    def follow_requests(self) -> NoReturn:
        """For the main thread: a signal then unwinds the build, which ends its worker."""
        while True:
            self._requests.get()
            last = self.status.build
            try:
                self.status = Status(self._built(last.number + 1, self._note))
            except (BibliftError, RuntimeError) as error:
                self.status = Status(last, failure=str(error))

    def _note(self, step: str, _done: float, _total: float | None) -> None:
        self.status = self.status._replace(step=step)

    def _built(self, number: int, progress: Progress | None) -> BuiltPage:
        def on_step(step: Any) -> None:
            if progress:
                progress(*step)

        return workers.call(partial(self._task, number), on_step=on_step)


def _build(answers: Path, rebuild: Rebuild, number: int) -> BuiltPage:
    # Read first, so that no answer that is given meanwhile passes for a part of this build.
    text = text_of(answers)
    report = rebuild(lambda *step: workers.report_step(step))
    page = render_served(report, entries_in(text, answers, report["base"]), number)
    return BuiltPage(number, report["base"], page.encode())
