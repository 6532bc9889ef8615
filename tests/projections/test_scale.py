"""What takes over when the points are many: the mesh, approximate neighbours, threads and limits."""

import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from nrl_core import catalog
from nrl_core.backends.neighbours import nearest
from nrl_core.base import cores
from nrl_core.base.cores import one_blas_thread
from nrl_core.evaluation.trustworthiness import trustworthiness
from nrl_core.layouts import draw
from nrl_core.projections.shared import costs
from nrl_core.projections.shared.affinity import gaussian_affinities
from nrl_core.projections.tsne import interpolation, model
from nrl_core.runs import questions
from nrl_core.view import messages
from tests.support.graphs import dataset

RANDOM = np.random.default_rng(0)
GROUPS = RANDOM.integers(12, size=costs.EXACT_ROWS + 500)
VECTORS = (4 * RANDOM.standard_normal((12, 10))[GROUPS] + RANDOM.standard_normal((len(GROUPS), 10))).astype(np.float32)


def on_threads(threads, work):
    cores.allow(lambda: threads)
    try:
        with one_blas_thread():
            return work()
    finally:
        cores.allow(cores.on_machine)


def last_step(name, vectors, **settings):
    return list(catalog.projection(name, settings).steps(vectors, 0))[-1]


@pytest.mark.parametrize(("spread", "tolerance"), [(0.03, 0.005), (2, 0.01), (10, 0.05)])
def test_the_mesh_gives_the_exact_repulsion(spread, tolerance):
    points = spread * np.random.default_rng(0).standard_normal((2000, 2)) * [1, 0.5] + 7 * spread
    w = 1 / (1 + cdist(points, points, "sqeuclidean")) - np.eye(len(points))
    expected = np.square(w).sum(axis=1)[:, None] * points - np.square(w) @ points
    found = np.empty((2, len(points)), np.float32)
    assert interpolation.repel_on_grid(points.T.astype(np.float32, order="C"), found) == pytest.approx(
        w.sum(), rel=0.005
    )
    assert np.linalg.norm(found.T - expected) < tolerance * np.linalg.norm(expected)


def test_a_stray_point_does_not_ask_for_a_vast_mesh():
    points = VECTORS[:, :2].T.copy()
    assert interpolation.is_faster(points)
    points[:, 0] = 1e4
    assert not interpolation.is_faster(points)


def test_storing_linked_points_together_changes_no_force(monkeypatch):
    conditional, start = gaussian_affinities(VECTORS[:300], 5, 15), VECTORS[:300, :2]
    plain = model.Descent(conditional, start)
    monkeypatch.setattr(model, "CACHED_POINTS", 0)
    moved = model.Descent(conditional, start)
    assert not np.array_equal(moved.positions, plain.positions) and np.array_equal(moved.points, start)
    for each in (plain, moved):
        each.advance(1)
    np.testing.assert_allclose(moved.points, plain.points, atol=1e-4)


def test_tsne_of_many_points_is_faithful_says_what_changed_and_ignores_the_thread_count():
    one, three = (on_threads(threads, lambda: last_step("tsne", VECTORS)) for threads in (1, 3))
    assert np.array_equal(one.vectors, three.vectors)
    assert trustworthiness(VECTORS, one.vectors) > 0.98
    assert (GROUPS[nearest(one.vectors, 1)[0][:, 0]] == GROUPS).mean() > 0.99
    assert "45 neighbours, found approximately" in one.notes[0]


def test_the_tree_and_the_drawing_ignore_the_thread_count():
    conditional = gaussian_affinities(VECTORS, 5, 15)
    graph = dataset(nx.barabasi_albert_graph(11_000, 2, seed=0)).graph
    for work in (lambda: model.Descent(conditional, VECTORS[:, :3]).gradient(1), lambda: draw(graph)):
        assert np.array_equal(on_threads(1, work), on_threads(3, work))


def test_umap_ignores_the_thread_count(monkeypatch):
    monkeypatch.setattr("nrl_core.projections.umap.model.POINTS_PER_THREAD", 1)
    monkeypatch.setattr("nrl_core.projections.umap.model.EPOCHS", 60)
    one, three = (on_threads(threads, lambda: last_step("umap", VECTORS[:2500])) for threads in (1, 3))
    assert np.array_equal(one.vectors, three.vectors)


def test_a_large_star_is_one_disc_and_its_drawing_reports_progress():
    shares = []
    radii = np.hypot(*draw(dataset(nx.star_graph(5000)).graph, 0, shares.append).T)
    assert radii.max() < 2 * np.median(radii)
    assert len(shares) > 5 and shares == sorted(shares) and shares[0] > 0 and shares[-1] < 1


def test_neighbours_are_lowered_to_fit_in_memory(monkeypatch):
    monkeypatch.setattr(costs, "MOST_PAIRS", 30 * 200)
    assert "Perplexity was lowered to 10," in last_step("tsne", VECTORS[:200]).notes[0]


def test_a_projection_of_many_points_sends_fewer_frames(monkeypatch):
    monkeypatch.setattr(questions, "MOST_LIVE_POINTS", 500)
    updates = []
    questions._project(catalog.projection("tsne"), VECTORS[:100], False, 0, updates.append)
    assert len(updates) > 50 and 5 <= sum(update.points is not None for update in updates) <= 6


@pytest.mark.parametrize(("limit", "told"), [("MOST_ROWS", "9 nodes, and this data has 10"), ("MOST_EDGES", "9 edges")])
def test_data_beyond_the_views_limits_is_refused(limit, told, monkeypatch):
    data = dataset(nx.cycle_graph(10))
    assert messages.why_too_large(data) is None
    monkeypatch.setattr(messages, limit, 9)
    assert told in messages.why_too_large(data)


def test_a_deferred_kernel_compiles_at_its_first_call_to_its_declared_types():
    import numba

    from nrl_core.backends.jit import lazy_kernels

    with lazy_kernels(__name__.partition(".")[0]):
        called, inner = (numba.njit("i4(i8)")(lambda value: value + 1) for _ in range(2))
    with lazy_kernels("umap"):
        assert numba.njit("i8(i8)")(lambda value: value).signatures
    assert not called.signatures and numba.njit("i8(i8)")(lambda value: value).signatures
    assert called(2**32) == numba.njit(lambda value: inner(value))(2**32) == 1


def test_importing_umap_compiles_none_of_its_optimisers():
    script = """
import nrl_core.projections.umap.model
from umap import layouts
print(sum(len(getattr(each, "signatures", ())) for each in vars(layouts).values()))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "0"
