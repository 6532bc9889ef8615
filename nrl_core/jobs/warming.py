"""Pays for imports and compilation before anyone is waiting."""

import importlib
import json
import logging
import os
import re
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from itertools import takewhile
from pathlib import Path

import loky
import numpy as np
from filelock import FileLock

from nrl_core import catalog
from nrl_core.base.home import home
from nrl_core.datasets import load
from nrl_core.errors import NotApplicableError
from nrl_core.jobs.pool import WarmUpTask
from nrl_core.layouts import LIGHT_NODES, draw
from nrl_core.runs import experiment
from nrl_core.runs.request import Request, content_key

REHEARSAL_SECONDS = 0.02
OPENING = catalog.USUAL["node"]
"""The first page trains this, so it is compiled first, and by a trainer at full priority."""
TURN_SECONDS = 60
HAS_KERNELS = re.compile(rb"^from numba|^from nrl_core\.backends\.jit|^@\w*kernel", re.MULTILINE)

cores_wanted = threading.Event()
"""While a server sets this, to draw its first page, workers with nothing to do do not start."""
_compiling = threading.Event()
_log = logging.getLogger(__name__)


def import_scoring() -> None:
    for module in ("sklearn.linear_model", "sklearn.cluster", "sklearn.metrics"):
        importlib.import_module(module)


def import_libraries() -> None:
    import_scoring()
    for module in ("torch", "numba"):
        importlib.import_module(module)


@cache
def rehearse(algorithm: str) -> None:
    """The first steps reach every import and kernel, except in methods so quick that they can as well finish."""
    data = load("karate" if catalog.algorithms()[algorithm].info.level == "node" else "mutag")
    with suppress(NotApplicableError):
        steps = experiment.steps(Request.checked(data, algorithm))
        deque(zip(range(3), steps, strict=False), maxlen=0)
        deadline = time.process_time() + REHEARSAL_SECONDS
        deque(takewhile(lambda _: time.process_time() < deadline, steps), maxlen=0)


@cache
def _rehearse_links() -> None:
    from nrl_core.evaluation.links import paths

    paths.rehearse()


def _analyse() -> None:
    """What the tabs under the first picture ask for."""
    from nrl_core.analysis.centrality import centrality
    from nrl_core.analysis.communities import leiden

    graph = load("karate").graph
    centrality(graph)
    leiden(graph)
    _rehearse_links()


def prepare(algorithm: str, *, scoring: bool = True) -> None:
    """Before a training. A failure here is not the training's, which may well succeed."""
    try:
        if scoring:
            import_scoring()
            _rehearse_links()
        if algorithm in catalog.algorithms():
            rehearse(algorithm)
    except Exception:
        _log.warning("Could not warm up %s", algorithm, exc_info=True)


def _project(name: str, *sizes: int) -> None:
    for rows in sizes:
        vectors = np.random.default_rng(0).standard_normal((rows, 8), dtype=np.float32)
        deque(catalog.projection(name).steps(vectors, 0), maxlen=0)


def _draw() -> None:
    draw(load("communities", size=LIGHT_NODES + 100).graph, 0)


def _prepare_trainer(in_turn: bool) -> None:
    """In turn, one trainer compiles and the others load what it has cached."""
    with ExitStack() as turn:
        if in_turn:
            with suppress(OSError):
                turn.enter_context(FileLock(compiled_marker().with_suffix(".lock"), timeout=TURN_SECONDS))
        rehearse(OPENING)
        _rehearse_links()
    import_scoring()


def compiled_marker() -> Path:
    """Lists the files behind this installation's compiled kernels, a line for each."""
    return home() / "compiled" / content_key(sys.prefix, sys.version, __file__, os.environ.get("NUMBA_CACHE_DIR"))


def _stamp(path: Path) -> str:
    """Code must be unchanged. A cache file need only be there, since numba adds to it."""
    status = path.stat()
    return json.dumps([str(path), *([status.st_size, status.st_mtime_ns] if path.suffix == ".py" else [])])


def kernel_sources() -> set[Path]:
    """Every file of the package that has kernels, wherever it lies and whether or not the warm-up reached them."""
    sources = Path(__file__).parents[1].rglob("*.py")
    return {path for path in sources if HAS_KERNELS.search(path.read_bytes())}


def mark_compiled() -> None:
    """For the process that has just used every kernel. Raises an OSError if one of them could not be cached."""
    from nrl_core.backends.jit import files_in_use

    files = files_in_use() | kernel_sources()
    draft = compiled_marker().with_suffix(f".{os.getpid()}")
    draft.parent.mkdir(parents=True, exist_ok=True)
    draft.write_text("\n".join(map(_stamp, files)), encoding="utf-8")
    draft.replace(compiled_marker())


def is_compiled() -> bool:
    try:
        lines = compiled_marker().read_text(encoding="utf-8").splitlines()
        return all(_stamp(Path(json.loads(line)[0])) == line for line in lines)
    except (OSError, ValueError, LookupError, TypeError):
        return False


def delay() -> str:
    """Why work that has been sent shows no progress yet."""
    return "compiling, which is needed only after installing" if _compiling.is_set() else "getting ready"


class Compiler:
    """After an install, fills numba's disk cache from a spare low-priority process, so that no worker is tied up."""

    def __init__(self, worker: loky.ProcessPoolExecutor) -> None:
        self._worker = worker
        self._is_needed, self._is_stopped = not is_compiled(), False
        self._done = {name: threading.Event() for name in WARMED}

    def start(self) -> None:
        if self._is_needed:
            _compiling.set()
        threading.Thread(target=self._compile, daemon=True).start()

    def stop(self) -> None:
        self._is_stopped = True
        self._worker.shutdown(kill_workers=True)

    def warm_up_tasks(self, *names: str) -> list[WarmUpTask]:
        """For a new worker: the imports first, then each piece once it can be loaded from the cache."""
        if OPENING in names:
            # After an install it is the first page that waits for the trainers, not the other way round.
            work = partial(_prepare_trainer, self._is_needed)
            first = WarmUpTask(work, lambda: self._is_needed or not cores_wanted.is_set())
        else:
            first = WarmUpTask(import_scoring, lambda: not cores_wanted.is_set())
        return [first, *(WarmUpTask(WARMED[name], self._done[name].is_set) for name in names if name != OPENING)]

    def _compile(self) -> None:
        try:
            if self._is_needed:
                for name, work in WARMED.items():
                    self._worker.submit(work).result()
                    self._done[name].set()
                for algorithm in catalog.algorithms():
                    self._worker.submit(rehearse, algorithm).result()
                self._worker.submit(mark_compiled).result()
        except Exception as error:
            # The only harm is that the first real use compiles instead. A full disk needs no traceback.
            if not self._is_stopped:
                _log.warning("Could not compile ahead of need: %s", error, exc_info=not isinstance(error, OSError))
        _compiling.clear()
        for event in self._done.values():
            event.set()
        self._worker.shutdown()


WARMED: dict[str, Callable[[], object]] = {
    "analysis": _analyse,
    "layout": _draw,
    "tsne": partial(_project, "tsne", 1100),
    "gat": partial(rehearse, "gat"),
    "gcn": partial(rehearse, "gcn"),
    "umap": partial(_project, "umap", 300, 1100),
    "large maps": partial(_project, "tsne", 4100),
}
"""In the order in which a newcomer is likely to need them. Projections have other kernels at other sizes."""
