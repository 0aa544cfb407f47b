"""Files that replace their predecessors together, and the lock that keeps other writers away."""

import os
import shutil
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from biblift.errors import ServiceError
from biblift.files.scratch import scratch_folder, try_lock


class AtOnce:
    """Each file is written or removed when its turn comes."""

    def of(self, path: Path) -> Path:
        """Where to write what is meant for `path`."""
        return path

    def remove(self, path: Path) -> None:
        path.unlink(missing_ok=True)


class Drafts(AtOnce):
    """Each file waits beside its place until `publish`. The rest go when `stack` ends."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._steps: list[Callable[[], object]] = []
        self._replaced: list[Path] = []

    def of(self, path: Path) -> Path:
        if path.exists() and not path.is_file():  # A device or a pipe cannot be replaced.
            return path
        target = path.resolve()
        draft = self._stack.enter_context(scratch_folder(target.parent)) / "new" / path.name
        draft.parent.mkdir()
        self._replaced.append(target)
        self._steps.append(partial(_replace, draft, target))
        return draft

    def remove(self, path: Path) -> None:
        self._steps.append(partial(path.unlink, missing_ok=True))

    def then(self, step: Callable[[], object]) -> None:
        """Add a quick step of another kind."""
        self._steps.append(step)

    def publish(self) -> None:
        """Do the steps in their order, once. They are renames, so a kill hardly meets them."""
        steps, self._steps = self._steps, []
        with ExitStack() as held, _undisturbed():
            # To free a large file takes long, and an open one is freed only when it is closed.
            for path in self._replaced if os.name == "posix" else ():
                with suppress(OSError):
                    held.enter_context(path.open("rb"))
            for step in steps:
                step()


def _replace(draft: Path, target: Path) -> None:
    with suppress(FileNotFoundError):
        shutil.copymode(target, draft)
    draft.replace(target)


@contextmanager
def _undisturbed() -> Iterator[None]:
    """Ctrl-C and SIGTERM wait until the block ends."""
    caught: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if is_main else ()
    handlers = {each: signal.signal(each, lambda n, _: caught.append(n)) for each in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if caught:
            signal.raise_signal(caught[0])


@contextmanager
def exclusively(path: Path, busy: str = "is in use by another run") -> Iterator[None]:
    """Keep other runs from `path`, by a lock beside it that ends with this process."""
    target = path.resolve()
    lock = target.with_name(f".biblift-{target.name}.lock")
    with ExitStack() as stack:
        try:
            held = stack.enter_context(lock.open("ab")).fileno()
            is_ours = try_lock(held) and is_still_there(held, lock)
        except OSError as error:
            raise ServiceError(f"{path}: cannot be written: {error.strerror}") from None
        if not is_ours:
            raise ServiceError(f"{path}: {busy}; wait for it to end")
        try:
            yield
        finally:
            with suppress(OSError):  # Windows keeps a file that is open.
                lock.unlink()


def is_still_there(descriptor: int, lock: Path) -> bool:
    """Whether an open file still has its name. The last holder of a lock removes it."""
    try:
        return os.path.samestat(os.fstat(descriptor), lock.stat())
    except FileNotFoundError:
        return False
