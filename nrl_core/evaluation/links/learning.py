"""Learns a ranker from a graph, its vectors and validation edges, after Ghasemian et al.'s stacking (PNAS 2020).

The graph's own edges teach the structural weights: each is measured as if it were missing, so even a small graph has
enough examples. The vectors have seen those edges, and would only remember them. So everything that involves the
vectors is learned on validation edges, starting from a prior that holds where those are few.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nrl_core.base.graph import Graph
from nrl_core.evaluation.links import candidates
from nrl_core.evaluation.links.candidates import POOL, POOL_PER_NODE, Candidates
from nrl_core.evaluation.links.evidence import DEGREE_FEATURES, FEATURE_COUNT, SEARCHED, Evidence
from nrl_core.evaluation.links.path_search import Shortlist, first_side, shortlist, shortlist_of_each
from nrl_core.evaluation.links.ranker import Ranker, Similarity
from nrl_core.evaluation.links.vector_search import best_pairs, regions
from nrl_core.evaluation.splits import TEST_EDGES, VALIDATION_EDGES, pair_keys, sample_unlinked

SAMPLED_NODES, SAMPLED_EDGES, SAMPLED_UNLINKED = 100, 20_000, 1_000
STRUCTURE_PRIOR, STRUCTURE_PRECISION = 0.1, 5.0
"""The mean and the inverse variance of each standardised feature's weight."""
LEAST_SPREAD = 0.05
MIX_PRIOR, MIX_PRECISION = (1.0, 0.1, 0.0), 20.0
DEGREE_WEIGHTS = (0.0, 0.2, 0.4, 0.8, 1.6, 3.2)
USUAL_DEGREE_WEIGHT = 0.8
HITS_PER_STEP = 0.5
"""What a weight must gain, in validation edges at the top, for each step that it lies from the usual one."""
LEAST_JUDGED, MOST_JUDGED = 20, 300


def _logistic(
    features: np.ndarray,
    is_edge: np.ndarray,
    prior: np.ndarray,
    precision: float,
    is_rising: np.ndarray,
    counts: np.ndarray | float = 1.0,
    marked_share: float = 1.0,
) -> np.ndarray:
    """The weights of a logistic regression with a Gaussian prior, of which those in `is_rising` cannot be negative.

    Only `marked_share` of the true edges are marked as such; the rest hide among the other pairs.
    """
    from scipy.optimize import minimize

    if is_edge.all() or not is_edge.any():
        return prior
    design = np.vstack([(features - features.mean(axis=0)).T, np.ones(len(features))])
    centre, precisions = np.append(prior, 0), np.append(np.full(len(prior), precision), 0.01)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        true = 1 / (1 + np.exp(-np.clip(weights @ design, -30, 30)))
        marked, offset = marked_share * true, weights - centre
        surprise = -np.log(np.where(is_edge, marked, 1 - marked))
        slopes = counts * (marked - is_edge) * (1 - true) / (1 - marked)
        return np.sum(counts * surprise) + precisions @ offset**2 / 2, design @ slopes + precisions * offset

    bounds = [(0 if rises else None, None) for rises in (*is_rising, False)]
    return np.asarray(minimize(loss, centre, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-6).x[:-1])


def _distinct(graph: Graph, *lists: np.ndarray) -> np.ndarray:
    return np.column_stack(np.divmod(np.unique(pair_keys(np.concatenate(lists), graph.nodes)), graph.nodes))


def _sample(graph: Graph) -> np.ndarray:
    nodes = first_side(graph, np.flatnonzero(graph.degrees))
    return np.sort(np.random.default_rng(0).permutation(nodes)[:SAMPLED_NODES])


def _examples(graph: Graph, listed: Shortlist) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Shortlisted pairs, and edges that would have been shortlisted had they been missing.

    Returns their features, which are edges, and how many each stands for where the edges are a sample.
    """
    random, nodes = np.random.default_rng(0), _sample(graph)
    own_lists = shortlist_of_each(graph, nodes, POOL_PER_NODE)
    owners, neighbours = graph.simple[nodes].nonzero()
    own = random.permutation(len(owners))[:SAMPLED_EDGES]
    # Pairs drawn at random keep the weights sound far below the top, where the vectors may put a pair forward.
    strangers = sample_unlinked(graph, min(len(graph.pairs), SAMPLED_UNLINKED), random)
    unlinked = _distinct(graph, listed.pairs(clear=True), own_lists.pairs(clear=True), strangers)
    edges = graph.pairs[random.permutation(len(graph.pairs))[:SAMPLED_EDGES]]
    own_edges = np.column_stack([nodes[owners[own]], neighbours[own]])
    evidence = Evidence.of(graph, np.concatenate([unlinked, edges, own_edges]))

    sizes = [len(unlinked), len(edges), len(own_edges)]
    _, of_edges, of_own_edges = np.split(evidence.sums[:, :, : len(SEARCHED)], np.cumsum(sizes[:2]))
    makes_list = (of_edges > listed.cutoffs[edges]).any(axis=(1, 2))
    makes_own_list = (of_own_edges[:, 0] > own_lists.cutoffs[own_edges[:, 0]]).any(axis=1)
    is_kept = np.concatenate([np.ones(len(unlinked), bool), makes_list, makes_own_list])
    counts = np.repeat([1, len(graph.pairs) / len(edges), len(owners) / len(own)], sizes)
    is_edge = np.repeat([False, True, True], sizes)
    return evidence.features()[is_kept].astype(np.float64), is_edge[is_kept], counts[is_kept]


def _structure_weights(graph: Graph, listed: Shortlist) -> np.ndarray:
    features, is_edge, counts = _examples(graph, listed)
    spreads = features.std(axis=0) + LEAST_SPREAD if len(features) else 1
    is_rising, prior = np.arange(FEATURE_COUNT) >= DEGREE_FEATURES, np.full(FEATURE_COUNT, STRUCTURE_PRIOR)
    return _logistic(features / spreads, is_edge, prior, STRUCTURE_PRECISION, is_rising, counts) / spreads


def _mix(structure_weights: np.ndarray, pools: Sequence[Candidates], validation: np.ndarray) -> np.ndarray:
    ingredients = np.concatenate([pool.ingredients(structure_weights) for pool in pools])
    is_edge = np.concatenate([pool.among(validation) for pool in pools])
    share = VALIDATION_EDGES / (VALIDATION_EDGES + TEST_EDGES)
    is_rising = np.array([True, True, False])
    return _logistic(ingredients, is_edge, np.array(MIX_PRIOR), MIX_PRECISION, is_rising, marked_share=share)


def _merit(graph: Graph, ranked: np.ndarray, degree_weight: float, validation: np.ndarray) -> float:
    """The validation edges among the first k pairs, as a mean over k, less the price of an unusual weight."""
    judged = int(np.clip(2 * len(validation), LEAST_JUDGED, MOST_JUDGED))
    places = np.flatnonzero(np.isin(pair_keys(ranked[:judged], graph.nodes), pair_keys(validation, graph.nodes)))
    steps = abs(DEGREE_WEIGHTS.index(degree_weight) - DEGREE_WEIGHTS.index(USUAL_DEGREE_WEIGHT))
    return float(np.sum(1 - places / judged) - HITS_PER_STEP * steps)


@dataclass(frozen=True, eq=False)
class Learned:
    ranker: Ranker
    candidates: Candidates
    """For the list of the whole graph, which had to be found in order to learn."""


def learn(graph: Graph, vectors: np.ndarray, validation: np.ndarray, similarity_name: str = "cosine") -> Learned:
    """Neither the graph nor the vectors may have seen the validation edges, of which there may be none."""
    listed, groups = shortlist(graph, POOL), regions(graph, vectors)
    similarity = Similarity.of(similarity_name, graph, vectors)
    found = best_pairs(similarity.scorer, graph, groups, POOL, [each * similarity.spread for each in DEGREE_WEIGHTS])
    lists = {weight: pairs for weight, (pairs, _) in zip(DEGREE_WEIGHTS, found, strict=True)}
    degree_weight = max(lists, key=lambda weight: _merit(graph, lists[weight], weight, validation))
    overall = candidates.overall(graph, similarity, listed, lists[degree_weight], groups)
    per_node = candidates.of_each(graph, similarity, degree_weight, _sample(graph))
    structure_weights = _structure_weights(graph, listed)
    mix = _mix(structure_weights, [overall, per_node], validation)
    return Learned(Ranker(similarity_name, degree_weight, structure_weights, mix), overall)
