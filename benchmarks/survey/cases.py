"""What is timed. Preparing a case, which is not timed, gives the work, which may yield its progress."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import nrl_core as nrl
from benchmarks.survey.analyses import ANALYSES, GRAPH_ANALYSES
from benchmarks.survey.inputs import COLLECTIONS, GRAPHS, WRITERS, dataset, finished_run, network_run
from nrl_core import catalog
from nrl_core.errors import NotApplicableError
from nrl_core.evaluation.classify import classify
from nrl_core.evaluation.cluster import cluster
from nrl_core.evaluation.links.held_out import score_links
from nrl_core.evaluation.links.suggestions import Suggester
from nrl_core.evaluation.outliers import outliers
from nrl_core.evaluation.reconstruct import reconstruct
from nrl_core.evaluation.splits import split_links
from nrl_core.export import Outcome, offered
from nrl_core.jobs.warming import WARMED, rehearse
from nrl_core.method import Step
from nrl_core.runs import comparison, experiment
from nrl_core.runs.request import Request
from nrl_core.runs.run import Run
from nrl_core.storage import archive

Work = Callable[[], object]
FILED = ("cora", "dblp")
"""The graphs that are read from each format and exported to each."""
ANALYSED = ("airports-europe", "movielens", "github", "star", "dd")
"""The data whose runs are questioned. Those that are in neither GRAPHS nor COLLECTIONS get nothing else."""

TASKS: dict[str, Callable[[Run], object]] = {
    "classify": lambda run: classify(Step(1, run.vectors), run.data.labels, run.split, refit=not run.data.split),
    "cluster": lambda run: cluster(run.data, run.vectors, run.record.facts["metric"], run.split, False),
    "compare": lambda run: comparison.neighbourhoods(run.vectors, run.record.facts["metric"]),
}
GRAPH_TASKS: dict[str, Callable[[Run], object]] = {
    "links": lambda run: score_links(split_links(run.data.graph, 0), run.vectors),
    "new-links": lambda run: Suggester.of(run.data.graph, run.vectors, "combined", run.record).overall(),
    "reconstruct": lambda run: reconstruct(run.data.graph, run.vectors),
    "outliers": lambda run: outliers(run.data.graph, run.vectors, "cosine"),
}
COMMANDS = {
    "cora": ("info", "run node2vec", "run gcn", "run svd --out results", "sweep svd --grid dimensions=8,16"),
    "mutag": ("run wl_kernel --folds 10", "run diffpool"),
    "github": ("run svd",),
    "routers": ("info",),
    "dd": ("run wl_kernel",),
    "airports-europe": ("run gatv2", "run graph_transformer --out results"),
    "movielens": ("run svd --hold-out latest",),
}


@dataclass(frozen=True)
class Case:
    kind: str
    name: str
    data: str

    def prepare(self, folder: Path) -> Work:
        return KINDS[self.kind](self.name, self.data, folder)


def _algorithm(name: str, data: str, folder: Path) -> Work:
    rehearse(name)
    return partial(experiment.steps, Request.checked(dataset(data), name, tasks=()))


def _projection(name: str, data: str, folder: Path) -> Work:
    _warm(name)
    return partial(catalog.projection(name).steps, finished_run(data).vectors, 0)


def _layout(name: str, data: str, folder: Path) -> Work:
    _warm("layout")
    return partial(nrl.layout, dataset(data))


def _warm(name: str) -> None:
    if warm := WARMED.pop(name, None):
        warm()


def _task(name: str, data: str, folder: Path) -> Work:
    task = (TASKS | GRAPH_TASKS)[name]
    task(nrl.run("karate", "svd"))
    return partial(task, finished_run(data))


def _analysis(name: str, data: str, folder: Path) -> Work:
    analysis, run = (ANALYSES | GRAPH_ANALYSES)[name], network_run(data)
    _warm("layout")
    analysis(network_run("karate" if run.data.level == "node" else "mutag"))
    shutil.rmtree(folder / "cache", ignore_errors=True)  # Or one analysis would find another's drawing.
    return partial(analysis, run)


def _reader(name: str, data: str, folder: Path) -> Work:
    path = Path(tempfile.mkdtemp(dir=folder), f"graph.{name}")
    WRITERS[name](dataset(data), path) if name in WRITERS else path.write_bytes(archive.pack(finished_run(data)))
    return partial(nrl.load, path)


def _export(name: str, data: str, folder: Path) -> Work:
    if name not in (files := offered(Outcome.of(finished_run(data)))):
        raise NotApplicableError(f"{name} is not offered for this data.")
    return files[name]


def _command(name: str, data: str, folder: Path) -> Work:
    verb, *rest = name.split()
    line = [str(Path(sys.executable).with_name("nrl")), verb, data, *rest]
    return partial(subprocess.run, line, cwd=folder, check=True, capture_output=True)


KINDS = {
    "algorithm": _algorithm,
    "projection": _projection,
    "layout": _layout,
    "task": _task,
    "analysis": _analysis,
    "reader": _reader,
    "export": _export,
    "command": _command,
}


def _surveyed(data: str, level: str, exports: list[str]) -> dict[str, list[str]]:
    return {
        "algorithm": [name for name, kind in catalog.algorithms().items() if kind.info.level == level],
        "projection": list(catalog.projections()),
        "layout": ["layout"] if data in GRAPHS else [],
        "task": list(TASKS | GRAPH_TASKS if data in GRAPHS else TASKS),
        "reader": [*WRITERS, "nrl"] if data in FILED else [],
        "export": exports if data in (*FILED, *COLLECTIONS) else [],
    }


def every_case() -> Iterator[Case]:
    """One data set after another, so that each is loaded once."""
    examples = {"node": nrl.run("karate", "svd"), "graph": nrl.run("mutag", "wl_kernel")}
    exports = {level: list(offered(Outcome.of(run))) for level, run in examples.items()}
    for data in dict.fromkeys((*GRAPHS, *COLLECTIONS, *ANALYSED)):
        level = "graph" if data in COLLECTIONS else "node"
        names = _surveyed(data, level, exports[level]) if data in (*GRAPHS, *COLLECTIONS) else {}
        if data in ANALYSED:
            names["analysis"] = list(ANALYSES | GRAPH_ANALYSES if level == "node" else ANALYSES)
        names["command"] = list(COMMANDS.get(data, ()))
        yield from (Case(kind, name, data) for kind, listed in names.items() for name in listed)
