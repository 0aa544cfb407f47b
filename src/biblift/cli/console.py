"""What the commands say on standard error: messages and a progress bar."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from biblift.progress import Progress

if TYPE_CHECKING:
    import rich.progress

_QUIET_SECONDS = 0.3
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class _Bar:
    """Appears only once a step has lasted long enough to be worth importing Rich for."""

    def __init__(self) -> None:
        self.started = time.monotonic()
        self.display: rich.progress.Progress | None = None

    def update(self, step: str, done: float, total: float | None) -> None:
        if total is not None and done >= total:
            self.hide()
        elif time.monotonic() - self.started >= _QUIET_SECONDS:
            display = self.display or self._show()
            if display.tasks and display.tasks[0].description != step:
                display.remove_task(display.task_ids[0])
            if not display.tasks:
                display.add_task(step, total=total)
            display.update(display.task_ids[0], completed=done, total=total)

    def _show(self) -> "rich.progress.Progress":
        import rich.console
        import rich.progress

        self.display = rich.progress.Progress(
            console=rich.console.Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self.display.start()
        return self.display

    def hide(self) -> None:
        if self.display is not None:
            self.display.stop()
            self.display = None


_bar = _Bar()


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """A callback that draws a bar on a terminal; None elsewhere."""
    try:
        yield _bar.update if sys.stderr.isatty() else None
    finally:
        _bar.hide()


def harmless(text: str) -> str:
    """Text from users' data, without the control characters that would steer a terminal."""
    return _CONTROLS.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def say(message: str) -> None:
    """Print to standard error."""
    _bar.hide()
    print(harmless(message), file=sys.stderr)


def write(text: str, output: Path | None = None) -> None:
    """To a file or to standard output, in UTF-8 whatever the locale."""
    from biblift.writing.streams import output_stream

    with output_stream(output) as stream:
        stream(text.encode())
