"""What a program asks of a finished run, and the calls that serve a user's own model."""

from collections.abc import Callable

import numpy as np

import nrl_core as nrl
from nrl_core.analysis import questions
from nrl_core.result import Result
from nrl_core.runs.replay import ignore

WATCHED_EPOCHS = 50


def _one_class(run: Result) -> np.ndarray:
    return run.data.ids[run.data.labels.primary == run.data.labels.primary[0]]


def _explain(run: Result) -> object:
    """The best-linked row has the most edges to try."""
    return run.explain(run.data.ids[run.data.graph.degrees.argmax() if run.data.level == "node" else 0])


def _watch(run: Result) -> object:
    with nrl.watch(run.data) as watch:
        for epoch in range(WATCHED_EPOCHS):
            watch.log(run.vectors, loss=1 / (1 + epoch))
    return watch.run


ANALYSES: dict[str, Callable[[Result], object]] = {
    "node_table": lambda run: run.node_table(),
    "profile": lambda run: run.profile(_one_class(run)),
    "similar": lambda run: run.similar(_one_class(run)),
    "probes": lambda run: questions.probes(run).work(ignore),
    "explain": _explain,
    "show": lambda run: run.show(),
    "to_pyg": lambda run: run.data.to_pyg(),
    "watch": _watch,
}
GRAPH_ANALYSES: dict[str, Callable[[Result], object]] = {
    "predicted_links": lambda run: run.predicted_links(),
    "predicted_links by l3": lambda run: run.predicted_links(ranking="l3"),
    "predicted_links per node": lambda run: run.predicted_links(10, per_node=True),
    "what_if": lambda run: run.what_if(remove=[run.data.ids[run.data.graph.pairs[0]]]),
}
