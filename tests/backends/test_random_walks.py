"""The walk engine against the p/q formula."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

from nrl_core.algorithms.walks.line.edge_sampling import sampled_edges
from nrl_core.algorithms.walks.shared.corpus import BATCH_TOKENS, Corpus
from nrl_core.backends.random_walks import END, Walker
from nrl_core.backends.sampling import alias_table
from nrl_core.base.graph import as_csr
from tests.support.walks import formula


def random_digraph(weighted):
    """Seven nodes, with loops, one-way and two-way edges, a sink (5) and a node that nothing leads to (6)."""
    random = np.random.default_rng(3)
    weights = (random.random((7, 7)) < 0.65) * (random.uniform(0.5, 4, (7, 7)) if weighted else 1)
    weights[5] = weights[:, 6] = 0
    return weights.astype(np.float32)


def fits(nodes, chances):
    counts = np.bincount(nodes, minlength=len(chances))
    assert not counts[chances == 0].any()
    expected = chances[chances > 0] / chances.sum() * len(nodes)
    return stats.chi2.sf(((counts[chances > 0] - expected) ** 2 / expected).sum(), max(len(expected) - 1, 1)) > 1e-5


@pytest.mark.parametrize("weighted", [True, False])
@pytest.mark.parametrize(("p", "q"), [(1, 1), (0.5, 2), (4, 0.25), (1 / 16, 16), (16, 1 / 16), (16, 16), (1 / 16, 1)])
def test_step_frequencies_follow_the_formula(weighted, p, q):
    weights = random_digraph(weighted)
    walker = Walker(as_csr(weights), p, q)
    walks = walker.walks(np.repeat(np.arange(7), 20_000), 4, seed=0)
    triples = np.vstack([walks[:, :3], walks[:, 1:]])
    for previous, current in np.argwhere(weights):
        assert fits(walks[walks[:, 0] == previous, 1], weights[previous] / weights[previous].sum())
        if weights[current].any():
            chances = formula(weights, previous, current, p, q)
            assert fits(triples[(triples[:, 0] == previous) & (triples[:, 1] == current), 2], chances)


def test_a_walk_follows_edges_and_ends_only_at_a_sink():
    weights = random_digraph(weighted=True)
    walker = Walker(as_csr(weights), 2, 0.5)
    walks = walker.walks(np.repeat(np.arange(7), 100), 12, seed=1)
    here, there = walks[:, :-1].ravel(), walks[:, 1:].ravel()
    assert weights[here[there != END], there[there != END]].all()
    assert set(here[there == END]) == {5, END}
    assert (there[here == END] == END).all()


@pytest.mark.parametrize(("p", "q"), [(1 / 16, 16), (16, 16), (1 / 16, 1 / 16)])
def test_the_hub_of_a_huge_star_sends_walks_back_at_the_right_rate(p, q):
    leaves, count = 50_000, 400_000
    spokes = sparse.coo_array((np.ones(leaves), (np.zeros(leaves, int), np.arange(1, leaves + 1))), (leaves + 1,) * 2)
    walks = Walker(as_csr(spokes + spokes.T), p, q).walks(np.arange(count) % leaves + 1, 3, seed=0)
    chance = (1 / p) / (1 / p + (leaves - 1) / q)
    assert stats.binomtest(int((walks[:, 0] == walks[:, 2]).sum()), count, chance).pvalue > 1e-4


def test_weights_of_very_different_sizes_keep_their_proportions():
    weights = np.array([[0, 1, 1, 1], [1e30, 0, 1e-30, 3e-30], [0, 1e-30, 0, 3e-30], [1, 0, 0, 0]], np.float32)
    walks = Walker(as_csr(weights), 16, 16).walks(np.zeros(30_000, int), 3, seed=0)
    for current in (1, 2):
        assert fits(walks[walks[:, 1] == current, 2], formula(weights.astype(float), 0, current, 16, 16))


def test_a_corpus_starts_equally_from_every_node_in_small_batches_and_repeats_itself():
    corpus = Corpus(Walker(as_csr(nx.to_scipy_sparse_array(nx.cycle_graph(20_000)))), 2, 80, seed=0)
    batches = list(corpus)
    assert max(batch.size for batch in batches) <= BATCH_TOKENS
    assert (np.bincount(np.vstack(batches)[:, 0]) == 2).all()
    np.testing.assert_array_equal(np.vstack(batches), np.vstack(list(corpus)))


def test_edges_are_sampled_by_weight():
    weights = random_digraph(weighted=True)
    edges = np.vstack(list(sampled_edges(as_csr(weights), 100_001, seed=0)))
    assert len(edges) == 100_001
    assert fits(edges[:, 0] * 7 + edges[:, 1], weights.ravel() / weights.sum())


@given(st.lists(st.one_of(st.just(0.0), st.floats(1e-3, 1e3)), min_size=1, max_size=30).filter(any))
def test_an_alias_table_holds_exactly_the_weights(weights):
    weights = np.array(weights)
    keep, alias = alias_table(weights)
    keep = np.minimum(keep, 1)
    held = keep + np.bincount(alias, 1 - keep, len(weights))
    np.testing.assert_allclose(held / len(weights), weights / weights.sum(), atol=1e-12)
