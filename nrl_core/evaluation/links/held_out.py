"""Tests every ranking on edges that were hidden from the graph, the vectors and the learning."""

import numpy as np

from nrl_core.base.record import Record
from nrl_core.evaluation import metrics
from nrl_core.evaluation.links import candidates
from nrl_core.evaluation.links.candidates import Candidates, places_within
from nrl_core.evaluation.links.learning import learn
from nrl_core.evaluation.links.names import MOST_SUGGESTIONS, PARTNERS, RANKINGS, baseline, rankings
from nrl_core.evaluation.links.path_search import affordable, first_side
from nrl_core.evaluation.links.ranker import Ranker
from nrl_core.evaluation.links.scorers import SCORERS, Scorer, adamic_adar, make_scorers, popularity_scorer
from nrl_core.evaluation.splits import LinkSplit, Pairs, pair_keys

TOP = 100
MOST_TESTED_NODES = 1_000
MOST_JUDGING_PAIRS = 50_000
LUCKY_EDGES = 2


def _against_unlinked(prefix: str, test: Pairs, values: np.ndarray) -> Record:
    roc = {f"{prefix}_roc": metrics.roc_points(test.truth, values)}
    return Record(metrics.prefixed(f"{prefix}_", metrics.ranking(test.truth, values)), arrays=roc)


def _auc(split: LinkSplit, vectors: np.ndarray, scorer_name: str) -> Record:
    """The vectors' own AUC and AP against sampled unlinked pairs, beside the baseline's."""
    judging = Pairs(split.validation.linked[:MOST_JUDGING_PAIRS], split.validation.unlinked[:MOST_JUDGING_PAIRS])
    # On a handful of edges the best scorer is mostly the luckiest, so a plainer one wins unless it is clearly behind.
    margin = LUCKY_EDGES / len(judging.linked)
    scorers: dict[str, Scorer] = {}
    validation: dict[str, dict[str, float]] = {}
    for names in (SCORERS[:1], SCORERS[1:]) if scorer_name == "auto" else ((scorer_name,),):
        scorers |= make_scorers(names, vectors, split.train)
        validation |= {name: metrics.ranking(judging.truth, scorers[name].pairs(judging.both)) for name in names}
        if validation[names[0]]["auc"] >= 1 - margin:  # no other could be clearly ahead
            break
    enough = max(scores["auc"] for scores in validation.values()) - margin
    chosen = next(name for name, scores in validation.items() if scores["auc"] >= enough)
    choice = Record(
        metrics.prefixed("validation_link_", validation[chosen]),
        {"link_scorer": chosen, "link_scorer_auc": {name: scores["auc"] for name, scores in validation.items()}},
    )
    graph, pairs = split.graph, split.test.both
    rival = adamic_adar(graph, pairs) if graph.sides is None else popularity_scorer(graph).pairs(pairs)
    ours = _against_unlinked("link", split.test, scorers[chosen].pairs(pairs))
    return Record.merge([ours, _against_unlinked(baseline(graph), split.test, rival), choice])


def _tested(split: LinkSplit) -> tuple[str, ...]:
    return (*rankings(split.graph), "structure")


def _overall(split: LinkSplit, ranker: Ranker, pool: Candidates) -> Record:
    """Hidden edges at the top of each list. Validation edges are struck from it, but test edges never from theirs."""
    hidden, validation = split.test.linked, split.validation.linked
    is_hidden, is_validation = pool.among(hidden), pool.among(validation)
    k, validation_k = min(TOP, len(hidden)), min(TOP, len(validation))
    scores, arrays = {}, {"held_out_pairs": hidden}
    for ranking in _tested(split):
        prefix, rows = RANKINGS[ranking].prefix, pool.ranked(ranking, ranker, MOST_SUGGESTIONS, is_validation)
        scores[f"{prefix}_precision_at_k"] = float(is_hidden[rows[:k]].sum() / k)
        arrays[f"{prefix}_precision"] = metrics.running_precision(is_hidden[rows])
        top = pair_keys(pool.pairs[rows[:k]], split.graph.nodes)
        arrays[f"{prefix}_at_top"] = np.isin(pair_keys(hidden, split.graph.nodes), top)
        if ranking in ("combined", "embedding"):
            hits = is_validation[pool.ranked(ranking, ranker, validation_k)].sum()
            scores[f"validation_{prefix}_precision_at_k"] = float(hits / validation_k)
    return Record(scores, {"link_k": k, "validation_link_k": validation_k, "link_by_time": split.by_time}, arrays)


def _per_node(split: LinkSplit, ranker: Ranker, overall: Candidates) -> Record:
    """The same among each node's best partners, for a seeded sample of the nodes that have a hidden edge."""
    nodes = np.random.default_rng(0).permutation(first_side(split.graph, np.unique(split.test.linked)))
    nodes = affordable(split.graph, nodes[:MOST_TESTED_NODES])
    pool = candidates.of_each(split.graph, overall.similarity, ranker.degree_weight, nodes)
    is_hidden, is_validation = pool.among(split.test.linked), pool.among(split.validation.linked)
    scores, arrays = {}, {}
    for ranking in _tested(split):
        prefix, rows = RANKINGS[ranking].prefix, pool.ranked(ranking, ranker, PARTNERS, is_validation)
        hits = np.bincount(places_within(pool.pairs[rows, 0]), is_hidden[rows], PARTNERS)
        arrays[f"{prefix}_node_precision"] = precision = metrics.running_precision(hits / len(nodes))
        scores[f"{prefix}_node_precision_at_k"] = float(precision[-1])
    return Record(scores, {"link_node_k": PARTNERS}, arrays)


def score_links(split: LinkSplit, vectors: np.ndarray, scorer_name: str = "auto") -> Record:
    """Learn and test the rankings with vectors that were trained on `split.graph`.

    "auto" gives the AUC of the scorer with the best validation AUC, and ranks the lists by cosine.
    """
    learned = learn(split.graph, vectors, split.validation.linked, "cosine" if scorer_name == "auto" else scorer_name)
    ranker, pool = learned.ranker, learned.candidates
    tests = [_auc(split, vectors, scorer_name), _overall(split, ranker, pool), _per_node(split, ranker, pool)]
    return Record.merge([*tests, ranker.record, Record(notes=pool.notes)])
