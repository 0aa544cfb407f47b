"""Where tasks run: in this process, in a pool of processes, or on a Dask cluster."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from biblift.errors import ServiceError, UsageError
from biblift.running.setup import Setup
from biblift.running.task import Outcome, Step, recorded, run_task
from biblift.workers import in_order

Call = tuple[Step, str, object]
"""A step, the task's name, and its share of the input."""

Executor = Callable[[Iterable[Call]], Iterator[Outcome]]
"""Gives the outcomes in the order of the calls, and takes calls only as it needs them."""


_TASKS_PER_WORKER = 3
_SECONDS_FOR_A_WORKER = 120


def inline(setup: Setup) -> Executor:
    return lambda calls: (run_task(setup, *call) for call in calls)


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
            futures = (pool.submit(_run_in_worker, *call) for call in calls)
            for name, resumed in in_order(futures, _TASKS_PER_WORKER * jobs + 1):
                if not (outcome := recorded(setup, name)):
                    raise ServiceError(f"{setup.folder}: intermediate files were removed")
                outcome.resumed = resumed
                yield outcome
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


def _run_in_worker(step: Step, name: str, share: object) -> tuple[str, bool]:
    """The outcome goes by file: the pool hangs if a worker is killed during a long reply."""
    return name, run_task(_worker_setup[0], step, name, share).resumed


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
            threads = max(sum(client.nthreads().values()), 2)
            yield from in_order(map(submit, calls), _TASKS_PER_WORKER * threads + 1)
        except (dask.KilledWorker, dask.comm.CommClosedError, CancelledError) as error:
            raise ServiceError(f"{address}: the cluster failed: {error}") from None

    with client:
        try:
            client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
        except TimeoutError:
            raise ServiceError(f"{address}: the scheduler has no worker") from None
        yield run


class _Remote:
    def __init__(self, setup: Setup, call: Call) -> None:
        self._setup, self._call = setup, call

    def __call__(self) -> Outcome:
        if not self._setup.folder.is_dir():
            raise UsageError(f"{self._setup.folder}: a worker cannot see --work-dir at this path")
        return run_task(self._setup, *self._call)
