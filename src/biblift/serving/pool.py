"""Worker processes that stay for many requests, and are killed when one takes too long."""

import asyncio
import pickle
from asyncio.subprocess import Process
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from biblift import workers
from biblift.errors import BibliftError
from biblift.querying.local import CRASH_CAUSES
from biblift.serving.messages import Reply, TooLargeError, UnavailableError

Disconnected = Callable[[], Awaitable[None]]
"""Returns when the client has left."""

_WATCH_AFTER_SECONDS = 0.25
# A worker keeps the memory of its largest task, so it is replaced after a heavy one.
_HEAVY_SECONDS = 5
_HEAVY_BYTES = 16 * 2**20


class Worker:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._cause: BibliftError | None = None
        self.reusable = True
        self.is_new = True

    def send(self, task: Callable[[], object]) -> None:
        assert self._process.stdin is not None
        with suppress(OSError, RuntimeError):  # If it has died, the next read tells.
            self._process.stdin.write(workers.frame(task))

    async def receive(self) -> Any:
        """The task's next Step, or its reply."""
        assert self._process.stdout is not None
        try:
            header = await self._process.stdout.readexactly(workers.LENGTH.size)
            (size,) = workers.LENGTH.unpack(header)
            reply = pickle.loads(await self._process.stdout.readexactly(size))
        except (EOFError, OSError):
            reply = self._cause or workers.WorkerDiedError()
            self.stop()
        if isinstance(reply, workers.WorkerDiedError):
            self.stop()
            raise TooLargeError(f"the worker process ended: {CRASH_CAUSES}")
        if isinstance(reply, BaseException):
            raise reply
        return reply

    def stop(self, cause: BibliftError | None = None) -> None:
        """Kill it. Whoever awaits its reply gets `cause`."""
        self._cause = self._cause or cause
        self.reusable = False
        with suppress(ProcessLookupError):
            self._process.kill()

    @property
    def alive(self) -> bool:
        return self._process.returncode is None

    async def close(self) -> None:
        self.stop()
        await self._process.communicate()


class Pool:
    """Up to `size` workers, started when needed, and a queue of up to `waiting` requests."""

    def __init__(self, size: int, waiting: int, timeout: float) -> None:
        self._capacity = size + waiting
        self._timeout = timeout
        self._slots = asyncio.Semaphore(size)
        self._admitted = 0
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._closed = False

    async def run(self, task: Callable[[], Reply], disconnected: Disconnected) -> Reply:
        """A task's reply. It is stopped at the timeout, or when the client leaves."""
        loop = asyncio.get_running_loop()
        async with self.acquire(disconnected) as worker:

            async def watch() -> None:
                await disconnected()
                worker.stop(UnavailableError("the client has left"))

            def expire() -> None:
                limit = f"{self._timeout:g} s, this server's limit"
                worker.stop(workers.TimedOutError(f"the query was stopped after {limit}"))

            if worker.is_new:  # Starting Python and importing the task do not count as its time.
                worker.is_new = False
                worker.send(partial(callable, task))  # Unpickles the task, but does not run it.
                await worker.receive()
            started = loop.time()
            pending: list[asyncio.TimerHandle | asyncio.Task[None]] = [
                loop.call_later(self._timeout, expire),
                loop.call_later(
                    _WATCH_AFTER_SECONDS, lambda: pending.append(loop.create_task(watch()))
                ),
            ]
            try:
                worker.send(task)
                reply: Reply = await worker.receive()
            finally:
                for each in pending:
                    each.cancel()
                worker.reusable &= loop.time() - started < _HEAVY_SECONDS
            worker.reusable &= reply.size < _HEAVY_BYTES
            return reply

    @asynccontextmanager
    async def acquire(self, disconnected: Disconnected | None = None) -> AsyncIterator[Worker]:
        """A worker for one task."""
        if self._admitted >= self._capacity:
            raise UnavailableError("too many requests are waiting; try again shortly")
        self._admitted += 1
        try:
            await self._take_slot(disconnected)
            try:
                worker = await self._take_worker()
                try:
                    yield worker
                except BaseException as error:
                    # After anything but an error reply, its pipe may hold half a message.
                    worker.reusable &= isinstance(error, BibliftError)
                    raise
                finally:
                    await self._release(worker)
            finally:
                self._slots.release()
        finally:
            self._admitted -= 1

    async def renew(self) -> None:
        """Let go of the present workers, and so of the snapshot that they hold open."""
        for each in self._busy:
            each.reusable = False
        idle, self._idle = self._idle, []
        for each in idle:
            await each.close()

    async def close(self) -> None:
        """Stop all work, and take no more."""
        self._closed = True
        for each in self._busy:
            each.stop(UnavailableError("the server is stopping"))
        await self.renew()

    async def _take_slot(self, disconnected: Disconnected | None) -> None:
        if not self._slots.locked():
            await self._slots.acquire()
            return
        deadline = asyncio.timeout(self._timeout)

        async def give_up_with_the_client() -> None:
            if disconnected:
                await disconnected()
                if not deadline.expired():
                    deadline.reschedule(0)

        watching = asyncio.create_task(give_up_with_the_client())
        try:
            async with deadline:
                await self._slots.acquire()
        except TimeoutError:
            raise UnavailableError("every worker is busy; try again shortly") from None
        finally:
            watching.cancel()

    async def _take_worker(self) -> Worker:
        while self._idle and not self._idle[-1].alive:
            self._idle.pop()
        taken = self._idle.pop() if self._idle else await self._start()
        if self._closed:
            await taken.close()
            raise UnavailableError("the server is stopping")
        self._busy.add(taken)
        return taken

    async def _start(self) -> Worker:
        try:
            process = await asyncio.create_subprocess_exec(*workers.command(), **workers.POPEN)
        except OSError as error:
            raise UnavailableError(f"no worker process can be started: {error}") from error
        return Worker(process)

    async def _release(self, worker: Worker) -> None:
        self._busy.remove(worker)
        if worker.reusable:
            self._idle.append(worker)
        else:
            await worker.close()
