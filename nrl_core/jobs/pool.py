"""An executor of warm worker processes, any one of which can be killed without disturbing the others."""

import logging
import os
import signal
import sys
import threading
from abc import abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.shared_memory import SharedMemory
from typing import Any

import loky
import psutil
from tqdm import tqdm

from nrl_core.backends import prepare_process
from nrl_core.jobs import core_sharing
from nrl_core.jobs.fair_queue import Claim, FairQueue, Task
from nrl_core.jobs.hosting.limits import LimitError
from nrl_core.jobs.hosting.watchdog import Watchdog

IDLE_SECONDS = 0.4
"""How long a worker waits for real work before it takes up a warm-up task."""
COLD_IDLE_SECONDS = 0.1
GRACE_SECONDS, SHARED_GRACE_SECONDS = 0.6, 3
"""How long stopped work has to reach its next step. A class would all wait while a killed worker's successor warms."""
BACKGROUND, SPARE_TIME = 12, 19
"""Niceness. Beside ordinary work, a background worker gets about a sixteenth of a core."""


class Workers(Executor):
    """What jobs ask of an executor."""

    capacity: int
    """How many runs one batch should have on their way at a time."""

    @abstractmethod
    def kill(self, future: Future[Any], *, gently: bool = False) -> None: ...

    def submit_for(self, claim: Claim, fn: Callable[..., Any], /, *args: Any) -> Future[Any]:
        return self.submit(fn, *args)

    def place(self, claim: Claim) -> int:
        return 0

    def set_doubled(self, is_doubled: bool) -> None:
        """Have twice the workers, so that unattended work does not hold up the rest. A cluster has its own queue."""


@dataclass(frozen=True)
class WarmUpTask:
    """Something for a new worker to do while idle, so that the first real use of it is quick."""

    work: Callable[[], object]
    is_due: Callable[[], bool] = lambda: True


def _initialise(parent: int, niceness: int, active: SharedMemory) -> None:
    """Runs in each worker. Ctrl+C is for the parent to act on, and a killed parent leaves no orphan."""
    core_sharing.share_cores(active)
    prepare_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # UMAP's progress bar would make a named semaphore, which a killed worker leaves behind.
    tqdm.set_lock(threading.RLock())
    if niceness and sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    elif niceness:
        os.nice(niceness)

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def new_worker(niceness: int = 0) -> loky.ProcessPoolExecutor:
    # Threads that spin while they wait would take the core from the worker next door.
    environment = {"OMP_WAIT_POLICY": "passive"}
    # By default loky takes the growth from importing torch for a leak, and replaces the worker just as it is warm.
    environment["LOKY_MAX_MEMORY_LEAK_SIZE"] = "3e9"
    # A script's workers have loaded NumPy, and with it Apple's Accelerate, before `_initialise` could set this.
    environment["VECLIB_MAXIMUM_THREADS"] = os.environ.get("VECLIB_MAXIMUM_THREADS", "1")
    arguments = (os.getpid(), niceness, core_sharing.active_count())
    return loky.ProcessPoolExecutor(1, initializer=_initialise, initargs=arguments, env=environment)


def _pid_after(warm_up: Callable[[], object]) -> int:
    warm_up()
    return os.getpid()


def is_out_of_memory(error: BaseException) -> bool:
    # Torch has no exception class of its own for this.
    return isinstance(error, MemoryError) or (isinstance(error, RuntimeError) and "DefaultCPUAllocator" in str(error))


class WorkerPool(Workers):
    """Each slot is a thread that feeds one single-process loky executor from the shared queue."""

    def __init__(
        self, size: int, warm_up: Sequence[WarmUpTask] = (), niceness: int = 0, watchdog: Watchdog | None = None
    ) -> None:
        """With a `watchdog` the pool is shared between visitors, and none of them gets more than half of it."""
        self.capacity = size + 1
        self._warm_up, self._niceness, self._watchdog = warm_up, niceness, watchdog
        self._queue = FairQueue(max(1, size // 2) if watchdog else size)
        self._size = self._wanted = size
        self._slots: set[int] = set()
        self._workers: dict[int, loky.ProcessPoolExecutor] = {}
        self._running: dict[Future[Any], int] = {}
        self._lock = threading.Lock()
        self._closed = False
        # One worker warms up at a time, so that another is free when real work comes.
        self._warming = threading.Lock()
        self.set_doubled(False)

    def set_doubled(self, is_doubled: bool) -> None:
        with self._lock:
            self._wanted = 2 * self._size if is_doubled else self._size
            for slot in set(range(self._wanted)) - self._slots:
                self._slots.add(slot)
                threading.Thread(target=self._serve, args=(slot,), daemon=True).start()

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self.submit_for(Claim(), partial(fn, *args, **kwargs))

    def submit_for(self, claim: Claim, fn: Callable[..., Any], /, *args: Any) -> Future[Any]:
        self._queue.put(task := Task(partial(fn, *args), claim))
        return task.future

    def place(self, claim: Claim) -> int:
        return self._queue.place(claim)

    def kill(self, future: Future[Any], *, gently: bool = False) -> None:
        """End the worker that is running this future, if one is. A fresh worker takes its place.

        Work that has been asked to stop is killed `gently`: only if it has not done so in a moment.
        """
        if gently:
            timer = threading.Timer(SHARED_GRACE_SECONDS if self._watchdog else GRACE_SECONDS, self.kill, [future])
            timer.daemon = True
            return timer.start()
        with self._lock:
            if future in self._running:
                self._retire(self._running[future])

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        with self._lock:
            self._closed = True
            for slot in list(self._workers):
                self._retire(slot, wait)

    def _retire(self, slot: int, wait: bool = False) -> None:
        if worker := self._workers.pop(slot, None):
            worker.shutdown(wait=wait, kill_workers=True)

    def _serve(self, slot: int) -> None:
        pending: list[WarmUpTask] = []
        while True:
            with self._lock:
                if self._closed or slot >= self._wanted:
                    self._slots.remove(slot)
                    return self._retire(slot)
                if slot not in self._workers:
                    self._workers[slot], pending = new_worker(self._niceness), list(self._warm_up)
            is_cold = 0 < len(pending) == len(self._warm_up)
            if is_cold and pending[0].is_due():
                self._warm(slot, pending.pop(0))
            elif self._take_turn(slot, COLD_IDLE_SECONDS if is_cold else IDLE_SECONDS):
                continue
            elif pending and pending[0].is_due() and self._warming.acquire(blocking=False):
                self._warm(slot, pending.pop(0))
                self._warming.release()

    def _warm(self, slot: int, step: WarmUpTask) -> None:
        self._perform(slot, task := Task(step.work))
        if (error := task.future.exception()) and not self._closed:
            logging.getLogger(__name__).warning("A worker could not warm up", exc_info=error)

    def _take_turn(self, slot: int, seconds: float) -> bool:
        if task := self._queue.take(seconds):
            self._perform(slot, task, self._watchdog)
            self._queue.release(task)
        return task is not None

    def _perform(self, slot: int, task: Task, watchdog: Watchdog | None = None) -> None:
        future = task.future
        if not future.set_running_or_notify_cancel():
            return
        try:
            with core_sharing.counted():
                # Asked each time, since loky may have replaced the process.
                pid = self._start(slot, future, partial(_pid_after, task.claim.warm_up)).result() if watchdog else 0
                outcome = self._start(slot, future, task.work)
                if watchdog:
                    watchdog.enforce(pid, task.claim, outcome)
                result = outcome.result()
        except Exception as error:
            with self._lock:
                self._running.pop(future, None)
                if isinstance(error, loky.BrokenProcessPool | LimitError) or is_out_of_memory(error):
                    self._retire(slot)
            future.set_exception(error)
        else:
            with self._lock:
                del self._running[future]
            future.set_result(result)

    def _start(self, slot: int, future: Future[Any], work: Callable[[], Any]) -> Future[Any]:
        with self._lock:
            if self._closed:
                raise RuntimeError("The pool is shut down.")
            self._running[future] = slot
            with suppress(KeyError, loky.BrokenProcessPool):
                return self._workers[slot].submit(work)
            # The worker died while idle, which is no fault of this work.
            self._retire(slot)
            self._workers[slot] = new_worker(self._niceness)
            return self._workers[slot].submit(work)
