"""Work in other processes and threads: what export, load, query and serve share.

Oxigraph ignores signals while it works, so it runs in a worker process, which can be killed.
Such a worker reads calls from standard input and writes replies to standard output, each a pickle
after its length. It ends when its input does, and when its parent dies.

Pools built on multiprocessing, such as pebble's, do not serve here. Their workers share one pipe,
so a worker that is killed while it replies stalls the others, and they import the caller's script.
"""

import os
import pickle
import struct
import subprocess
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from subprocess import DEVNULL, PIPE
from typing import IO, Any, Protocol, TypeVar

from biblift.errors import BibliftError, ServiceError, UsageError

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

LENGTH = struct.Struct("<Q")
POPEN: dict[str, Any] = {
    "stdin": PIPE,
    "stdout": PIPE,
    "stderr": DEVNULL,
    "start_new_session": True,
}
"""How to run `command()`. In a session of its own, a worker leaves Ctrl-C to its parent."""

_BOOT = "import sys; sys.path[:] = sys.argv[2:]; from biblift.workers import main; main()"


class TimedOutError(ServiceError):
    """A worker was stopped because its time was up."""

    @classmethod
    def after(cls, seconds: float) -> "TimedOutError":
        return cls(f"the query was stopped after {seconds:g} s, the limit that --timeout sets")


class WorkerDiedError(ServiceError):
    """A worker ended without a reply."""


@dataclass(frozen=True)
class Step:
    """What a task sends before its reply: progress, or a part of its output."""

    value: Any


class Pending(Protocol[T_co]):
    """A future, of the standard library or of Dask."""

    def result(self) -> T_co: ...


def check_timeout(seconds: float) -> None:
    if not 0 < seconds < 1e9:
        raise UsageError("--timeout takes a number of seconds above 0")


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_order(futures: Iterable[Pending[T]], at_once: int) -> Iterator[T]:
    """The results of futures that are submitted as they are drawn, at most `at_once` at a time."""
    pending: deque[Pending[T]] = deque()
    for future in futures:
        pending.append(future)
        if len(pending) == at_once:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def command() -> list[str]:
    """The command line that starts a worker."""
    return [sys.executable, "-c", _BOOT, str(os.getpid()), *sys.path]


def frame(message: object) -> bytes:
    """A call or a reply as it goes through the pipe."""
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(data)) + data


def call(
    task: Callable[[], T],
    *,
    timeout: float | None = None,
    on_step: Callable[[float], None] | None = None,
) -> T:
    """Run a picklable task in a worker of its own, and return or raise what it does."""
    process = subprocess.Popen(command(), **POPEN)
    assert process.stdin is not None
    assert process.stdout is not None
    late = threading.Event()

    def expire() -> None:
        late.set()
        process.kill()

    timer = threading.Timer(timeout or 0, expire)
    try:
        if timeout:
            timer.start()
        with suppress(BrokenPipeError):
            process.stdin.write(frame(task))
            process.stdin.flush()
        while isinstance(reply := _receive(process.stdout), Step):
            if on_step:
                on_step(reply.value)
    except EOFError:
        if timeout and late.is_set():
            raise TimedOutError.after(timeout) from None
        raise WorkerDiedError(f"a worker process ended with status {process.wait()}") from None
    finally:
        timer.cancel()
        process.kill()
        process.wait()
        process.stdout.close()
        with suppress(OSError):
            process.stdin.close()
    if isinstance(reply, BaseException):
        raise reply
    result: T = reply
    return result


def report_step(value: object) -> None:
    """From inside a task, send the caller a Step."""
    _send(Step(value))


@cache
def limit_memory(size: int) -> None:
    """From inside a task, let the worker allocate at most `size` bytes from now on."""
    if os.name != "posix":
        return
    import resource

    if sys.platform == "linux":  # macOS refuses this limit, or does not count what mmap gives.
        with suppress(ValueError, OSError):
            _, hard = resource.getrlimit(resource.RLIMIT_DATA)
            if hard == resource.RLIM_INFINITY or size < hard:
                resource.setrlimit(resource.RLIMIT_DATA, (size, hard))
            return
    threading.Thread(target=_end_above, args=(size,), daemon=True).start()


def _end_above(size: int) -> None:
    import resource

    def peak() -> int:
        unit = 1 if sys.platform == "darwin" else 1024
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit

    most = max(size, peak())  # A process may start with its parent's peak.
    while peak() <= most:
        time.sleep(0.05)
    os._exit(1)


def main() -> None:
    """The worker's side."""
    threading.Thread(target=_follow_parent, args=(int(sys.argv[1]),), daemon=True).start()
    if os.name == "posix":
        import resource

        # A query can overflow the stack, and should not leave a core file for that.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(EOFError, BrokenPipeError):
        while True:
            _send(_outcome(_receive(sys.stdin.buffer)))


def _outcome(task: Callable[[], object]) -> object:
    try:
        return task()
    except BibliftError as error:
        return error
    except MemoryError:
        return WorkerDiedError("a worker process ran out of memory")
    except Exception:
        return RuntimeError(f"a worker process failed:\n{traceback.format_exc()}")


def _send(message: object) -> None:
    sys.stdout.buffer.write(frame(message))
    sys.stdout.buffer.flush()


def _receive(stream: IO[bytes]) -> Any:
    header = stream.read(LENGTH.size)
    if len(header) == LENGTH.size:
        (size,) = LENGTH.unpack(header)
        if len(data := stream.read(size)) == size:
            return pickle.loads(data)
    raise EOFError


def _follow_parent(parent: int) -> None:
    # Elsewhere an orphan keeps its parent's id, and a launcher may stand between the two.
    if os.name == "posix":
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)
