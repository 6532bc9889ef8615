"""The suite that every method inherits by being in the catalog."""

import subprocess
import sys

import networkx as nx
import numpy as np
import pytest

import nrl_core as nrl
from nrl_core import catalog
from nrl_core.base.options import TASKS, RunOptions
from nrl_core.errors import NotApplicableError
from nrl_core.method import MAX_STEPS
from nrl_core.runs import experiment
from nrl_core.runs.request import Request, why_not
from tests.support import graphs

ALL = list(catalog.algorithms())
# Importing PyTorch Geometric warns of its own use of torch.jit.
STRICT = pytest.mark.filterwarnings("error", "ignore:`torch.jit.script` is deprecated")
NODE_LEVEL = [name for name in ALL if catalog.algorithms()[name].info.level == "node"]
BRIEF = {"epochs": 2, "walks_per_node": 2, "dimensions": 8, "iterations": 3}
REPEATS = {"epochs", "iterations", "walks_per_node"}


def brief(name):
    declared = catalog.algorithms()[name].declared()
    return {
        key: int(np.clip(value, declared[key].low, declared[key].high))
        for key, value in BRIEF.items()
        if key in declared
    }


def ordinary(name):
    if name in NODE_LEVEL:
        data = graphs.communities([8, 8], 0.7, 0.1)
        features = np.random.default_rng(0).random((16, 5), dtype=np.float32)
        return graphs.dataset(nx.from_scipy_sparse_array(data.graph.adjacency), data.labels.values, features)
    return graphs.collection(
        [make(size) for size in range(4, 10) for make in (nx.cycle_graph, nx.star_graph)], [0, 1] * 6
    )


@pytest.mark.parametrize("name", ALL)
def test_declaration_is_complete(name):
    kind = catalog.algorithms()[name]
    assert kind.info.title and kind.info.idea.endswith(".") and kind.__doc__
    assert kind.info.when.endswith(".") and kind.info.equation and kind.info.paper
    assert not kind.declared().keys() & {*RunOptions.declared(), "data", "algorithm", "view", "run", "preset"}
    assert all(each.help.endswith(".") for each in kind.declared().values())
    assert 1 <= sum(each.main for each in kind.declared().values()) <= 4
    for preset in kind.info.presets:
        assert catalog.algorithm(name, {"preset": preset}) != kind()


def test_declarations_import_nothing_heavy():
    script = "import sys; from nrl_core import cli; cli.main(['list', 'algorithms']); cli.main(['list', 'datasets']); "
    script += "assert not {'numpy', 'torch', 'numba', 'pandas', 'sklearn'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


@pytest.mark.parametrize("name", ALL)
def test_steps_advance_own_their_arrays_and_repeat(name):
    request = Request.checked(ordinary(name), name, brief(name))
    other = experiment.steps(Request.checked(ordinary(name), name, brief(name), RunOptions(seed=1)))
    steps, copies = [], []
    for step in experiment.steps(request):
        steps.append(step)
        copies.append(step.vectors.copy())
        next(other, None)  # another training in between must change nothing
    progress = [step.progress for step in steps]
    assert progress == sorted(progress) and progress[-1] == 1 and progress.count(1) == 1
    assert len(steps) <= MAX_STEPS + 10
    assert all(np.array_equal(step.vectors, copy) for step, copy in zip(steps, copies, strict=True))
    assert steps[-1].vectors.dtype == np.float32
    assert np.array_equal(steps[-1].vectors, list(experiment.steps(request))[-1].vectors)


@STRICT
@pytest.mark.parametrize("name", ALL)
def test_awkward_graphs_give_finite_results_or_a_reason(name):
    cases = graphs.AWKWARD if name in NODE_LEVEL else graphs.AWKWARD_COLLECTIONS
    refused = []
    for case, data in cases.items():
        settings = {key: value for key, value in brief(name).items() if key != "dimensions"}
        try:
            request = Request.checked(data, name, settings, tasks=[task for task in TASKS if not why_not(task, data)])
            record = experiment.perform(request)
        except NotApplicableError:
            refused.append(case)
            continue
        assert len(record.arrays["vectors"]) == data.graph.rows, case
        assert np.isfinite(record.arrays["vectors"]).all() and np.isfinite(record.arrays["frames"]).all(), case
        assert np.isfinite(list(record.scores.values())).all(), (case, record.scores)
    assert set(refused) <= {"no labels", "no edges"}


def ends(parameter):
    return parameter.choices or ((False, True) if parameter.kind is bool else (parameter.low, parameter.high))


def corners(kind):
    """Every number at its lowest, and at its highest: under each choice, since some numbers matter only under one."""
    declared = kind.declared().values()
    numbers = [each for each in declared if each.kind in (int, float)]
    choices = [{each.name: value} for each in declared if each not in numbers for value in ends(each)]
    for choice in [{}, *(each for each in choices if kind.parse(each) != kind())]:
        yield from ({each.name: ends(each)[end] for each in numbers} | choice for end in (0, 1))


@STRICT
@pytest.mark.parametrize("name", ALL)
def test_both_ends_of_every_range_run(name):
    data = ordinary(name)
    for parameter in catalog.algorithms()[name].declared().values():
        for value in ends(parameter):
            vectors = nrl.embed(data, name, **brief(name) | {parameter.name: value}).vectors
            assert np.isfinite(vectors).all(), (parameter.name, value)


@STRICT
@pytest.mark.parametrize("name", ALL)
def test_all_the_ends_together_give_scores(name):
    data = ordinary(name)
    for settings in corners(catalog.algorithms()[name]):
        settings |= {key: min(settings[key], 2) for key in settings.keys() & REPEATS}
        record = experiment.perform(Request.checked(data, name, settings, tasks=["cluster"]))
        assert np.isfinite(record.arrays["frames"]).all() and np.isfinite(list(record.scores.values())).all(), settings


@STRICT
@pytest.mark.parametrize("name", ["svd", "mlp", "wl_kernel"])
def test_both_ends_of_every_run_option_give_scores_or_a_reason(name):
    refused = []
    for option in RunOptions.declared().values():
        for value in ends(option):
            try:
                scores = nrl.run(ordinary(name), name, **brief(name), **{option.name: value}).scores
                assert "accuracy" in scores and np.isfinite(list(scores.values())).all(), (option.name, value)
            except NotApplicableError as error:
                refused.append(str(error))
    too_few = f"20 folds need at least 20 labelled rows, and there are {ordinary(name).graph.rows}."
    no_times = ["These edges have no times, so the latest ones cannot be held out."] if name in NODE_LEVEL else []
    assert refused == [too_few, *no_times]


@pytest.mark.parametrize("name", catalog.projections())
def test_the_ends_of_a_projection_give_points_alone_and_together(name):
    kind, vectors = catalog.projections()[name], np.random.default_rng(0).standard_normal((30, 6))
    alone = [{each.name: value} for each in kind.declared().values() for value in ends(each)]
    for settings in (*alone, *corners(kind)):
        points = nrl.project(vectors, name, **settings)
        assert points.shape == (30, settings.get("dimensions", 2)) and np.isfinite(points).all(), settings


@pytest.mark.parametrize("name", [name for name in NODE_LEVEL if name not in ("struc2vec", "mlp")])
def test_defaults_find_planted_communities_without_features(name):
    scores = nrl.run(graphs.communities([70, 50, 40], 0.15, 0.015, seed=4), name, tasks=["classify"]).scores
    assert scores["accuracy"] > scores["majority_accuracy"] + 0.25


@pytest.mark.parametrize("name", NODE_LEVEL)
def test_links_in_a_random_graph_cannot_be_predicted(name):
    data = graphs.alternating(nx.gnm_random_graph(500, 5000, seed=1))
    request = Request.checked(data, name, brief(name) | ({"epochs": 20} if name in ("gae", "adjacency") else {}))
    assert 0.44 < experiment.links_part(request, lambda update: None).scores["link_auc"] < 0.56


@pytest.mark.parametrize("name", NODE_LEVEL)
def test_a_star_with_many_leaves_runs_or_is_refused_by_name(name):
    try:
        request = Request.checked(
            STAR,
            name,
            brief(name) | ({"walk_length": 5} if "walk_length" in catalog.algorithms()[name].declared() else {}),
        )
    except NotApplicableError as error:
        assert "try node2vec" in str(error)
    else:
        assert np.isfinite(experiment.train(request).vectors).all()


STAR = graphs.alternating(nx.star_graph(50_000))
