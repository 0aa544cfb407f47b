"""Where tasks run: in this process, in a pool of processes, or on a Dask cluster."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from biblift.errors import ServiceError, UsageError
from biblift.pipeline.setup import Setup
from biblift.pipeline.task import Outcome, Step, run_task

Call = tuple[Step, str, object]
"""A step, the task's name, and its share of the input."""

Executor = Callable[[Iterable[Call]], Iterator[Outcome]]
"""Gives the outcomes in the order of the calls, and takes calls only as it needs them."""


class _Pending(Protocol):
    def result(self) -> Any: ...


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def inline(setup: Setup) -> Executor:
    return lambda calls: (run_task(setup, *call) for call in calls)


def _in_order(
    submit: Callable[[Call], _Pending], calls: Iterable[Call], ahead: int
) -> Iterator[Outcome]:
    pending: deque[_Pending] = deque()
    for call in calls:
        pending.append(submit(call))
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


@contextmanager
def process_pool(setup: Setup, jobs: int) -> Iterator[Executor]:
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    # A forked worker starts at once and has the rules compiled, but threads do not survive it.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    if not can_fork:
        _check_importable(setup)
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, context, _start_worker, (setup,))

    def run(calls: Iterable[Call]) -> Iterator[Outcome]:
        try:
            yield from _in_order(lambda call: pool.submit(_run_in_worker, *call), calls, 3 * jobs)
        except BrokenExecutor:
            raise ServiceError(
                "a worker process was killed, perhaps for lack of memory; try fewer --jobs"
            ) from None

    try:
        yield run
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _check_importable(setup: Setup) -> None:
    """A worker that is not forked finds the user's functions by importing them."""
    for function in setup.functions.values():
        module = sys.modules.get(function.__module__)
        if "<" in function.__qualname__ or not hasattr(module, "__file__"):
            raise UsageError(
                f"worker processes cannot import the function {function.__name__}; "
                "move it to the top level of a module, or use one job"
            )


_worker_setup: list[Setup] = []


def _start_worker(setup: Setup) -> None:
    _worker_setup.append(setup)
    # Ctrl-C reaches the whole process group; the parent decides what follows.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_in_worker(step: Step, name: str, share: object) -> Outcome:
    return run_task(_worker_setup[0], step, name, share)


@contextmanager
def cluster(setup: Setup, address: str) -> Iterator[Executor]:
    try:
        import distributed
    except ImportError:
        raise UsageError("--scheduler needs Dask: install biblift with its dask extra") from None
    from concurrent.futures import CancelledError

    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=10, set_as_default=False)
    except ValueError as error:
        raise UsageError(f"{address}: is not the address of a Dask scheduler: {error}") from None
    except OSError:
        raise ServiceError(f"{address}: no Dask scheduler answers there") from None

    def submit(call: Call) -> Any:
        # One opaque argument, or Dask would search every list in it for futures.
        return client.submit(_Remote(setup, call), key=f"{call[1]}-{setup.run}", pure=False)

    def run(calls: Iterable[Call]) -> Iterator[Outcome]:
        try:
            yield from _in_order(submit, calls, 3 * max(sum(client.nthreads().values()), 2))
        except (dask.KilledWorker, dask.comm.CommClosedError, CancelledError) as error:
            raise ServiceError(f"{address}: the cluster failed: {error}") from None

    with client:
        try:
            client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
        except TimeoutError:
            raise ServiceError(f"{address}: the scheduler has no worker") from None
        yield run


_SECONDS_FOR_A_WORKER = 120


class _Remote:
    def __init__(self, setup: Setup, call: Call) -> None:
        self._setup, self._call = setup, call

    def __call__(self) -> Outcome:
        if not self._setup.folder.is_dir():
            raise UsageError(f"{self._setup.folder}: a worker cannot see --work-dir at this path")
        return run_task(self._setup, *self._call)
