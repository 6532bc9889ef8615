"""A method that no other file has heard of gets its Inside views and its target matrix from its declaration."""

from dataclasses import replace

import numpy as np

from dashboard.explore.inside import tab
from nrl_core.algorithms.walks.walk_method import WalkMethod
from nrl_core.inside import matrices
from nrl_core.method import Info, Inputs, Method, Step, TargetMatrix
from nrl_core.runs.replay import ignore
from tests.inside.test_inside_views import no_browser, subject_of  # noqa: F401


class TwoHops(Method):
    info = Info("Two hops", "Keep the strongest patterns of A².")
    views = ("matrices", "step")

    def steps(self, inputs, seed):
        values, vectors = np.linalg.eigh((inputs.graph.simple @ inputs.graph.simple).toarray())
        yield Step(1.0, vectors * np.sqrt(values.clip(0)))

    def target(self, trained, part=0):
        links, z = trained.graph.simple, trained.vectors
        return TargetMatrix("Paths of two edges", links @ links, "Dot products", z, z.T)


class PlainWalks(WalkMethod):
    info = Info("Plain walks", "Learn from plain walks.")

    def steps(self, inputs, seed):
        return self.learn(self.walker(inputs.graph, seed), seed)


def run_of(method, other):
    *_, last = method.steps(Inputs(other.data.graph), 0)
    return replace(other, record=replace(other.record, arrays={**other.record.arrays, "vectors": last.vectors}))


def test_its_views_are_offered_and_its_matrix_is_rebuilt(trained):
    run = run_of(TwoHops(), trained("spectral"))
    views = tab.views(run, TwoHops())
    assert list(views) == ["Matrices", "One step"]
    assert views["Matrices"](replace(subject_of(run, 3), method=TwoHops())).sheets

    found = matrices.side_by_side(run, TwoHops(), np.zeros(36, int), 3, is_local=False).work(ignore)
    links = run.data.graph.simple.toarray()
    assert found.facts["names"] == ["Paths of two edges", "Dot products"]
    np.testing.assert_allclose(found.arrays["target"], links @ links)
    np.testing.assert_allclose(found.arrays["rebuilt"], links @ links, atol=1e-3)


def test_a_walk_method_inherits_the_views_of_walks(trained):
    method = PlainWalks(dimensions=8, walk_length=10)
    assert list(tab.views(run_of(method, trained("spectral")), method)) == ["Walks", "One step", "Visits", "Window"]
