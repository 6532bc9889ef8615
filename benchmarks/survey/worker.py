"""Runs one case at a time in a worker process, watching its time and memory from outside."""

import multiprocessing
import os
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

from benchmarks.survey.cases import Case, Work
from nrl_core.base.cores import one_blas_thread
from nrl_core.errors import NrlError

POLL_SECONDS = 0.02
MOST_BYTES = 8e9
_prepared: list[Work] = []


@dataclass(frozen=True)
class Result:
    status: Literal["timed", "projected", "stopped", "refused", "failed"]
    seconds: float = 0
    peak_bytes: int = 0
    """Of the whole process with its libraries and data, or of the command."""
    reason: str = ""


def _now(process: psutil.Process, cpu: bool) -> float:
    """The wall clock, or the processor time of a process and of the children that it has waited for."""
    return sum(process.cpu_times()[:4]) if cpu else time.perf_counter()


def _prepare(case: Case, folder: Path) -> None:
    _prepared[:] = [case.prepare(folder)]


def _time(cap: float, cpu: bool) -> tuple[float, bool]:
    """The seconds taken, and whether they are projected from the pace of the steps before the cap."""
    process, first = psutil.Process(), None
    start = _now(process, cpu)
    with one_blas_thread():
        outcome = _prepared.pop()()
        for step in outcome if isinstance(outcome, Iterator) else ():
            seconds = _now(process, cpu) - start
            if first and seconds > cap and first[0] < step.progress < 1:
                return seconds + (seconds - first[1]) * (1 - step.progress) / (step.progress - first[0]), True
            # The first real step also pays for setting up, so the pace is measured from its end.
            first = first or ((step.progress, seconds) if step.progress else None)
    return _now(process, cpu) - start, False


class Worker:
    def __init__(self, folder: Path, cap: float, limit: float, cpu: bool) -> None:
        self.folder, self.cap, self.limit, self.cpu = folder, cap, limit, cpu
        self._start()

    def _start(self) -> None:
        # Not loky's, which replaces a worker whose memory has grown, and with it the prepared work.
        self.executor = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        self.process = psutil.Process(self.executor.submit(os.getpid).result())

    def stop(self) -> None:
        with suppress(psutil.NoSuchProcess):
            for process in (*self.process.children(recursive=True), self.process):
                process.kill()
        self.executor.shutdown()

    def renew(self) -> None:
        self.stop()
        self._start()

    def measure(self, case: Case) -> Result:
        try:
            self.executor.submit(_prepare, case, self.folder).result()
            return self._watch(case)
        except NrlError as error:
            return Result("refused", reason=str(error))
        except Exception as error:  # One broken case should not end the survey.
            self.renew()
            return Result("failed", reason=repr(error))

    def _watch(self, case: Case) -> Result:
        process = self.process
        start, peak = _now(process, self.cpu), 0
        future = self.executor.submit(_time, self.cap, self.cpu)
        while True:
            with suppress(psutil.NoSuchProcess):
                watched = process.children(recursive=True) if case.kind == "command" else [process]
                peak = max(peak, sum(each.memory_info().rss for each in watched))
            if wait([future], POLL_SECONDS).done:
                seconds, projected = future.result()
                return Result("projected" if projected else "timed", seconds, peak)
            if (seconds := _now(process, self.cpu) - start) > self.limit or peak > MOST_BYTES:
                self.renew()
                return Result("stopped", seconds, peak)
