"""Reconstruction: how much of the graph that it was trained on an embedding gives back."""

import numpy as np

from nrl_core.base.graph import Graph
from nrl_core.base.record import Record
from nrl_core.errors import NotApplicableError
from nrl_core.evaluation import metrics
from nrl_core.evaluation.links import MOST_SUGGESTIONS
from nrl_core.evaluation.links.scorers import distance_scorer, example_pairs, make_scorers
from nrl_core.evaluation.links.vector_search import REGION_NOTE, best_pairs, neighbour_ranks, regions
from nrl_core.evaluation.splits import pair_keys, unlinked_count

MOST_RANKED_PAIRS = 10_000
MOST_RANKED_NODES = 1_000


def why_no_reconstruction(graph: Graph) -> str | None:
    if graph.is_collection:
        return "Reconstruction works on one graph, and this is a collection."
    if not len(graph.pairs) or not unlinked_count(graph):
        return "Reconstruction needs both linked and unlinked pairs."
    return None


def reconstruct(graph: Graph, vectors: np.ndarray) -> Record:
    """Rank all pairs by whichever plain similarity best tells edges from other pairs; k is the number of edges."""
    if reason := why_no_reconstruction(graph):
        raise NotApplicableError(reason)
    examples = example_pairs(graph)
    scorers = make_scorers(("cosine", "dot"), vectors, examples)
    scorers["distance"] = distance_scorer(vectors)
    name = max(scorers, key=lambda name: metrics.ranking(examples.truth, scorers[name].pairs(examples.both))["ap"])
    scorer, groups = scorers[name], regions(graph, vectors)
    [(top, _)] = best_pairs(scorer, graph, groups, min(len(graph.pairs), MOST_RANKED_PAIRS), with_edges=True)
    precision = metrics.running_precision(np.isin(pair_keys(top, graph.nodes), pair_keys(graph.pairs, graph.nodes)))
    ranks = neighbour_ranks(scorer, graph, MOST_RANKED_NODES)
    mean_ap = np.mean([np.mean(np.arange(1, len(each) + 1) / each) for each in ranks])
    edge_scores = scorer.pairs(graph.pairs)
    weakest = np.argsort(edge_scores, kind="stable")[:MOST_SUGGESTIONS]
    return Record(
        {"reconstruction_precision_at_k": float(precision[-1]), "reconstruction_map": float(mean_ap)},
        {"reconstruction_scorer": name, "reconstruction_k": len(precision)},
        {
            "reconstruction_precision": precision.astype(np.float32),
            "unlikely_pairs": graph.pairs[weakest],
            "unlikely_scores": edge_scores[weakest],
        },
        (REGION_NOTE,) if len(groups) > 1 else (),
    )
