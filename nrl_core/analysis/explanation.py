"""Why this prediction? Each effect is measured, by removing one thing and running the trained network again."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from nrl_core.analysis import models
from nrl_core.analysis.edits import edited
from nrl_core.backends.linalg import unit_rows
from nrl_core.base.cores import one_blas_thread
from nrl_core.base.dataset import Dataset
from nrl_core.base.graph import Graph, Matrix
from nrl_core.base.record import Record
from nrl_core.errors import NotApplicableError
from nrl_core.method import GraphModel, NodeModel, Step
from nrl_core.runs.run import Run

if TYPE_CHECKING:
    import pandas as pd

MOST_EDGES, MOST_FEATURES, MOST_NODES, LEAST_TRIED = 100, 40, 150, 12
WORK = 4_000_000
"""Each trial costs about a pass over the edges, so a large graph gets fewer."""
NEAREST = 8
STRUCTURE = "place in the graph"

Chance = Callable[[np.ndarray], float]
"""From class scores to the probability of the predicted class."""


def _reach(graph: Graph, node: int, hops: int) -> tuple[np.ndarray, np.ndarray]:
    """How often a walk of `hops` steps from the node crosses each of `graph.pairs`, and ends at each node."""
    links, degrees = graph.simple.sign(), np.maximum(graph.degrees, 1)
    at, leaving = np.eye(1, graph.nodes, node)[0], np.zeros(graph.nodes)
    for _ in range(hops):
        leaving += at / degrees
        at = (at + links @ (at / degrees)) / 2
    return leaving[graph.pairs].sum(axis=1), at


def _strongest_first(name: str, things: np.ndarray, effects: list[float]) -> dict[str, np.ndarray]:
    order = np.argsort(-np.abs(effects), kind="stable")[: np.count_nonzero(effects)]
    return {name: things[order], f"{name}_effects": np.array(effects, np.float32)[order]}


def _without_columns(features: Matrix, columns: slice) -> Matrix:
    """The input is centred, or sparse, so 0 is the average value or the absent word."""
    kept = np.ones(features.shape[1], np.float32)
    kept[columns] = 0
    if isinstance(features, np.ndarray):
        return features * kept
    return sparse.csr_array((features.data * kept[features.indices], features.indices, features.indptr), features.shape)


def _of_node(run: Run, model: NodeModel, node: int, chance: Chance) -> Record:
    graph, features = run.data.graph, model.features
    whole, affordable = (
        chance(model.class_scores(graph, features, node)),
        max(WORK // (graph.nodes + graph.edges), LEAST_TRIED),
    )
    crossings, visits = _reach(graph, node, model.hops)
    pairs = graph.pairs[
        np.argsort(-crossings, kind="stable")[: min(MOST_EDGES, affordable, np.count_nonzero(crossings))]
    ]
    cuts = [whole - chance(model.class_scores(edited(graph, pairs[:0], pair[None]), features, node)) for pair in pairs]
    presence = (visits @ abs(features))[: model.own_features]
    columns = np.argsort(-presence, kind="stable")[: min(MOST_FEATURES, affordable, np.count_nonzero(presence))]
    spans = [slice(each, each + 1) for each in columns]
    if model.own_features < features.shape[1]:
        columns, spans = np.append(columns, -1), [*spans, slice(model.own_features, None)]
    removals = [whole - chance(model.class_scores(graph, _without_columns(features, span), node)) for span in spans]
    arrays = _strongest_first("edges", pairs, cuts) | _strongest_first("features", columns, removals)
    return Record(facts={"edges_tried": len(pairs), "edges_in_reach": int(np.count_nonzero(crossings))}, arrays=arrays)


def _of_graph(run: Run, model: GraphModel, row: int, chance: Chance) -> Record:
    graph = run.data.graph
    nodes = np.arange(graph.offsets[row], graph.offsets[row + 1])
    whole = chance(model.class_scores_of(nodes))
    tried = np.argsort(-graph.degrees[nodes], kind="stable")[: MOST_NODES if len(nodes) > 1 else 0]
    effects = [whole - chance(model.class_scores_of(np.delete(nodes, each))) for each in tried]
    return Record(arrays=_strongest_first("nodes", tried, effects))


def _nearest_labelled(run: Run, row: int) -> Record:
    """Among the rows whose labels the classifier could learn from."""
    assert run.split
    known = np.setdiff1d(np.union1d(run.split.train, run.split.validation), [row])
    vectors = run.vectors[[row, *known]]
    if run.record.facts["metric"] == "cosine":
        closeness = (unit_rows(vectors) @ unit_rows(vectors[:1])[0])[1:]
    else:
        closeness = -np.linalg.norm(vectors[1:] - vectors[0], axis=1)
    order = np.argsort(-closeness, kind="stable")[:NEAREST]
    return Record(arrays={"nearest": known[order], "closeness": closeness[order]})


def why_no_explanation(run: Run) -> str | None:
    if run.split is None or "predicted_top" not in run.record.arrays:
        return "An explanation is of a predicted class, and this run predicted none."
    return None


def explain(run: Run, row: int) -> Record:
    """An effect is how far the predicted class's probability falls without the thing: positive if it pushed for it."""
    if reason := why_no_explanation(run):
        raise NotApplicableError(reason)
    labels, top = run.data.labels, int(run.record.arrays["predicted_top"][row])
    assert labels

    def chance(scores: np.ndarray) -> float:
        return float(models.as_probabilities(scores.astype(np.float64), labels)[top])

    with one_blas_thread():
        model = models.trained_model(run) if run.record.facts["supervised"] else None
        found = [Record(facts={"row": row, "predicted": top}), _nearest_labelled(run, row)]
        chances = None
        if isinstance(model, NodeModel):
            chances = models.as_probabilities(model.class_scores(run.data.graph, model.features, row), labels)
            found.append(_of_node(run, model, row, chance))
        elif isinstance(model, GraphModel):
            chances = models.as_probabilities(
                model.class_scores_of(np.arange(*run.data.graph.offsets[row : row + 2])), labels
            )
            found.append(_of_graph(run, model, row, chance))
        elif "class_scores" in run.record.arrays:
            chances = models.as_probabilities(run.record.arrays["class_scores"][row], labels)
        elif not run.record.facts["supervised"]:
            refitted = models.probabilities(run, Step(1, run.vectors))
            # A kernel's classes come from an SVM on its matrix, which a classifier of the vectors need not agree with.
            if refitted is not None and np.array_equal(refitted.argmax(axis=1), run.record.arrays["predicted_top"]):
                chances = refitted[row]
    return Record.merge([*found, Record(arrays={} if chances is None else {"probabilities": chances})])


def feature_names(data: Dataset, columns: np.ndarray) -> list[str]:
    names = data.feature_names
    return [STRUCTURE if each < 0 else names[each] if names else f"feature {each + 1}" for each in columns.tolist()]


@dataclass(frozen=True, eq=False)
class Explanation:
    """Each table has the strongest effect first, and is empty where the method has no such thing to remove."""

    predicted: str
    probabilities: pd.Series
    """By class; empty where the classifier gives none."""
    edges: pd.DataFrame
    features: pd.DataFrame
    nodes: pd.DataFrame
    """Of a graph in a collection, by their position in it."""
    nearest: pd.DataFrame
    """The nearest rows that had a label in training."""

    @classmethod
    def of(cls, data: Dataset, found: Record) -> Explanation:
        import pandas as pd

        from nrl_core.analysis.node_table import class_names

        assert data.labels
        labels, none = data.labels, np.empty(0, int)

        def table(name: str, **columns: object) -> pd.DataFrame:
            return pd.DataFrame(columns | {"effect": found.arrays.get(f"{name}_effects", np.empty(0))})

        chances, near = found.arrays.get("probabilities", np.empty(0)), found.arrays["nearest"]
        ends = data.ids[found.arrays.get("edges", none.reshape(0, 2))]
        return cls(
            labels.names[found.facts["predicted"]],
            pd.Series(chances, labels.names[: len(chances)], name="probability"),
            table("edges", source=ends[:, 0], target=ends[:, 1]),
            table("features", feature=feature_names(data, found.arrays.get("features", none))),
            table("nodes", node=found.arrays.get("nodes", none)),
            pd.DataFrame(
                {
                    "id": data.ids[near],
                    "label": class_names(labels, labels.values[near]),
                    "score": found.arrays["closeness"],
                }
            ),
        )
