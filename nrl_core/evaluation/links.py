"""Link prediction: scores on held-out edges, and new links to suggest."""

import numpy as np
from scipy import sparse

from nrl_core.base.graph import Graph
from nrl_core.base.record import Record
from nrl_core.evaluation import metrics
from nrl_core.evaluation.link_scorers import (
    MOST_TRAINING_PAIRS,
    SCORERS,
    AdamicAdar,
    Scorer,
    make_scorer,
    make_scorers,
    shared_neighbours,
)
from nrl_core.evaluation.pair_search import REGION_NOTE, best_pairs, regions, target_ranks
from nrl_core.evaluation.splits import LinkSplit, Pairs, pair_keys, sample_unlinked

OVERALL_K, PER_NODE_K = 100, 10
MOST_RANKED_PAIRS = 1_000
MOST_RANKED_NODES = 1_000
MOST_SUGGESTIONS = 500
MOST_JUDGING_PAIRS = 50_000
LUCKY_EDGES = 2
BASELINE = "adamic_adar"


def _matrix(pairs: np.ndarray, nodes: int) -> sparse.csr_array:
    upper = sparse.csr_array((np.ones(len(pairs), dtype=np.float32), tuple(pairs.T)), shape=(nodes, nodes))
    return upper + upper.T


def _test(name: str, scorer: Scorer, split: LinkSplit, groups: list[np.ndarray]) -> Record:
    """AUC and AP against sampled unlinked pairs; precision against every pair that the scorer could not know."""
    nodes, test = split.graph.nodes, split.test
    values = scorer.pairs(test.both)
    known = split.graph.simple + _matrix(split.validation.linked, nodes)
    top, _ = best_pairs(scorer, split.graph, groups, MOST_RANKED_PAIRS, known)
    overall = metrics.running_precision(np.isin(pair_keys(top, nodes), pair_keys(test.linked, nodes)))
    ranks = target_ranks(scorer, _matrix(test.linked, nodes), MOST_RANKED_NODES, known)
    cutoffs = np.arange(1, PER_NODE_K + 1)
    per_node = np.mean([np.searchsorted(each, cutoffs, "right") / cutoffs for each in ranks], axis=0)
    k = min(OVERALL_K, len(test.linked), len(overall))
    scores = metrics.ranking(test.truth, values)
    scores |= {"precision_at_k": float(overall[k - 1]), "node_precision_at_k": float(per_node[-1])}
    arrays = {"roc": metrics.roc_points(test.truth, values), "precision": overall, "node_precision": per_node}
    # Found: among the better-scoring half of the test pairs, which is where a perfect scorer puts every edge.
    arrays["found"] = values[test.truth] > np.sort(values)[len(test.unlinked) - 1]
    return Record(
        metrics.prefixed(f"{name}_", scores),
        {"link_k": k, "link_node_k": PER_NODE_K},
        {f"{name}_{key}": array for key, array in arrays.items()},
    )


def score_links(split: LinkSplit, vectors: np.ndarray, scorer_name: str = "auto") -> Record:
    """Score vectors that were trained on `split.graph`. "auto" chooses the scorer by validation AUC."""
    names = SCORERS if scorer_name == "auto" else (scorer_name,)
    scorers = make_scorers(names, vectors, split.train)
    judging = Pairs(split.validation.linked[:MOST_JUDGING_PAIRS], split.validation.unlinked[:MOST_JUDGING_PAIRS])
    validation = {name: metrics.ranking(judging.truth, scorer.pairs(judging.both)) for name, scorer in scorers.items()}
    # On a handful of edges the best scorer is mostly the luckiest, so a plainer one wins unless it is clearly behind.
    enough = max(scores["auc"] for scores in validation.values()) - LUCKY_EDGES / len(judging.linked)
    chosen = next(name for name in names if validation[name]["auc"] >= enough)
    groups = regions(vectors)
    choice = Record(
        metrics.prefixed("validation_link_", validation[chosen]),
        {"link_scorer": chosen, "link_scorer_auc": {name: scores["auc"] for name, scores in validation.items()}},
        {"held_out_pairs": split.test.linked},
        (REGION_NOTE,) if len(groups) > 1 else (),
    )
    baseline = _test(BASELINE, AdamicAdar(split.graph), split, groups)
    return Record.merge([_test("link", scorers[chosen], split, groups), baseline, choice])


def example_pairs(graph: Graph) -> Pairs:
    """Some of the graph's edges and as many unlinked pairs."""
    random = np.random.default_rng(0)
    linked = graph.pairs[random.permutation(len(graph.pairs))[:MOST_TRAINING_PAIRS]]
    return Pairs(linked, sample_unlinked(graph, len(linked), random))


def suggest_links(graph: Graph, vectors: np.ndarray, scorer_name: str, count: int = MOST_SUGGESTIONS) -> Record:
    """The unlinked pairs that vectors of the whole graph, or the baseline, find likeliest."""
    groups = regions(vectors)
    scorer = AdamicAdar(graph) if scorer_name == BASELINE else make_scorer(scorer_name, vectors, example_pairs(graph))
    pairs, scores = best_pairs(scorer, graph, groups, count, graph.simple)
    arrays = {"pairs": pairs, "scores": scores, "shared_neighbours": shared_neighbours(graph, pairs)}
    return Record({}, {"scorer": scorer_name}, arrays, notes=(REGION_NOTE,) if len(groups) > 1 else ())
