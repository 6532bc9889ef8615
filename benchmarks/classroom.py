"""A class on one server, on loopback: thirty visitors training at once, then the server's memory over 200 runs."""

import argparse
import itertools
import json
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.support.servers import Server
from tests.support.visitors import Visitor, serving_a_class

_seeds = itertools.count(2000)


@dataclass(frozen=True)
class Student:
    seed: int
    stops: bool
    seconds: float
    saw_place: bool
    errors: list[str]
    saved: list[dict]
    """The facts of each run in the student's own store."""


def _study(server: Server, query: str, seed: int, stops: bool, bell: threading.Barrier) -> Student:
    visitor, places = Visitor(server), set()
    bell.wait()
    start = time.perf_counter()
    with visitor.tab(f"{query}&seed={seed}") as tab:
        if stops:
            tab.press("Stop")
        tab.until(lambda: places.add(tab.place) or tab.is_scored or (stops and "Stopped" in tab.status))
        saved = [json.loads(file.read_text())["facts"] for file in visitor.runs]
        return Student(seed, stops and not tab.is_scored, time.perf_counter() - start, any(places), tab.errors, saved)


def lesson(server: Server, query: str, size: int) -> list[Student]:
    """All open the address at once. Every third has the same seed, and every fifth presses Stop."""
    bell = threading.Barrier(size)
    with ThreadPoolExecutor(size) as threads:
        return list(threads.map(lambda n: _study(server, query, n if n % 3 else 1000, n % 5 == 0, bell), range(size)))


def lost(students: list[Student]) -> list[Student]:
    """Those who did not stop, and do not have exactly the run that they asked for."""
    return [each for each in students if not each.stops and [f["options"]["seed"] for f in each.saved] != [each.seed]]


def trainings(students: list[Student]) -> int:
    """Copies of one training agree on its time to the last digit."""
    return len({facts["training_seconds"] for each in students for facts in each.saved})


def memory_over(server: Server, query: str, runs: int, each: int) -> list[float]:
    """The server's resident megabytes after each run. Visitors come, train `each` times and close their tab."""
    process, sizes = psutil.Process(server.process.pid), []
    for _ in range(runs // each):
        visitor = Visitor(server)
        with visitor.tab(page="runs") as tab:
            for done in range(each):
                tab.open(f"{query}&seed={next(_seeds)}").finished()
                assert len(visitor.runs) == done + 1 and not tab.errors
                sizes.append(process.memory_info().rss / 1e6)
    return sizes


def _row(what: str, found: str) -> None:
    print(f"| {what} | {found} |", flush=True)


def _report_lesson(server: Server, size: int) -> None:
    process, query = psutil.Process(server.process.pid), "data=cora&algorithm=node2vec"
    with Visitor(server).tab(f"{query}&seed=999") as teacher:
        teacher.finished()
    before = sum(process.cpu_times()[:2])
    students = lesson(server, query, size)
    waits = [each.seconds for each in students if not each.stops]
    errors = sum(len(each.errors) for each in students) + server.log.count("Traceback")
    _row(f"{size} visitors train node2vec on Cora at once", f"{errors} errors, {len(lost(students))} lost jobs")
    _row("Finished, stopped, and trainings needed", f"{len(waits)}, {size - len(waits)}, {trainings(students)}")
    _row("Saw their place in the queue", str(sum(each.saw_place for each in students)))
    _row("Wait for the scored page: median, longest", f"{statistics.median(waits):.0f} s, {max(waits):.0f} s")
    _row("Processor time of the server's own process", f"{sum(process.cpu_times()[:2]) - before:.0f} s")
    everyone = sum(each.memory_info().rss for each in (process, *process.children()))
    _row(
        "Memory afterwards: server, with workers", f"{process.memory_info().rss / 1e6:.0f} MB, {everyone / 1e6:.0f} MB"
    )
    assert not errors and not lost(students), server.log


def _report_memory(server: Server, runs: int) -> None:
    query = "data=communities&data.size=1000&algorithm=node2vec&walks_per_node=2&epochs=1"
    # A closed tab is kept for a minute, so the second series is long enough for that to level out.
    for count, each, who in ((runs, runs, "in one tab"), (runs * 2, 5, "more, with a new visitor for every five")):
        sizes, marks = memory_over(server, query, count, each), [count * tenth // 10 for tenth in (1, 2, 4, 6, 8, 10)]
        what = f"Server's memory after {', '.join(map(str, marks))} runs {who} (1,000 nodes)"
        _row(what, ", ".join(f"{sizes[mark - 1]:.0f}" for mark in marks) + " MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--runs", type=int, default=200)
    arguments = parser.parse_args()
    for report, size in ((_report_lesson, arguments.visitors), (_report_memory, arguments.runs)):
        if size:
            with tempfile.TemporaryDirectory() as home, serving_a_class(Path(home)) as server:
                report(server, size)


if __name__ == "__main__":
    main()
