"""A researcher's own code: her Method, her PyG model, her training loop and her notebook."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import nrl_core as nrl
from nrl_core.jobs.watched import WatchedJob
from nrl_core.method import MAX_STEPS, Info, Method, Step
from nrl_core.parameters import number
from nrl_core.pyg import PygMethod
from nrl_core.runs.comparison import same_splits
from nrl_core.runs.imported import method_title
from nrl_core.storage.live import trainings
from nrl_core.storage.store import Store
from tests.support.servers import NRL, ROOT

pytestmark = pytest.mark.usefixtures("home")


def diffusion(scale=1.0):
    class Diffusion(Method):
        info = Info("Diffusion", "Noise, averaged over neighbours.")
        rounds: int = number(3, 0, 20, "How often.")

        def steps(self, inputs, seed):
            vectors = np.random.default_rng(seed).standard_normal((inputs.graph.nodes, 16), dtype=np.float32)
            for _ in range(self.rounds):
                vectors = (vectors + inputs.graph.simple @ vectors) / (1 + inputs.graph.degrees[:, None])
            yield Step(1, (scale * vectors).astype(np.float32))

    return Diffusion


def test_a_class_from_anywhere_runs_and_sweeps_and_its_run_opens_without_it():
    data = nrl.load("communities", size=120)
    run = nrl.run(data, diffusion(), rounds=5)
    assert np.array_equal(run.vectors, nrl.embed(data, diffusion(), rounds=5).vectors)
    assert run.what_if(remove=[tuple(data.ids[data.graph.pairs[0]])]).movement.any()
    saved = Store().open_run(run.id)
    assert not saved.is_repeatable and method_title(saved.algorithm) == "Diffusion (your own)"
    swept = nrl.sweep(data, diffusion(), {"rounds": [0, 5]}, tasks=["cluster"], workers=1)
    assert not swept.failures
    assert [each.scores["purity"] > 0.7 for each in swept] == [False, True]


def test_edited_code_never_gets_the_old_codes_run():
    assert nrl.run("karate", diffusion(2), tasks=[]).vectors == pytest.approx(
        2 * nrl.run("karate", diffusion(), tasks=[]).vectors
    )


@pytest.mark.parametrize("wrong", [dict, Method, diffusion()(), 3])
def test_anything_else_is_refused_in_a_sentence(wrong):
    with pytest.raises(nrl.NrlError, match="subclass of Method"):
        nrl.run("karate", wrong)


def test_an_installed_package_adds_a_method_and_a_broken_one_is_left_out(tmp_path):
    (tmp_path / "ones.py").write_text(
        "import numpy as np\nfrom nrl_core.method import *\n"
        "class Ones(Method):\n    info = Info('Ones', 'All alike.')\n"
        "    def steps(self, inputs, seed):\n        yield Step(1, np.ones((inputs.graph.nodes, 2), 'f4'))\n"
    )
    (info := tmp_path / "ones-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: ones\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[nrl_explorer.methods]\nall_ones = ones:Ones\nbroken = absent:X\ngcn = ones:Ones\n"
    )
    variables = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])}
    listed = subprocess.run([*NRL, "list", "algorithms"], env=variables, capture_output=True, text=True, check=True)
    titles = dict(line.split()[:2] for line in listed.stdout.splitlines())
    assert (
        titles["all_ones"] == "Ones" and titles["gcn"] == "GCN" and "broken" not in titles and "broken" in listed.stderr
    )
    subprocess.run([*NRL, "run", "karate", "all_ones", "--tasks", ""], env=variables, check=True)
    assert [record.facts["algorithm"] for record in Store().listing("runs").values()] == ["all_ones"]


def test_a_pyg_model_is_a_method_in_a_few_lines():
    class Sgc(PygMethod):
        info = Info("SGC", "Averaging first, one linear layer after.")

        def model(self, features):
            from torch_geometric.nn import SGConv

            return SGConv(features, self.dimensions, K=self.layers)

    run = nrl.run(nrl.load("communities", size=120), Sgc, epochs=40, skip=True, tasks=["classify"])
    assert run.scores["accuracy"] > 0.85 and len(run.record.arrays["frames"]) > 10
    assert len(run.explain(run.data.ids[0]).edges)


def test_to_pyg_has_the_graph_and_the_split_of_a_run():
    data = nrl.load("karate")
    graph, run = data.to_pyg(split_seed=3), nrl.run(data, "svd", split_seed=3, tasks=["classify"])
    assert graph.validate() and graph.is_undirected() and graph.num_edges == 2 * 78
    for mask, rows in zip((graph.train_mask, graph.val_mask, graph.test_mask), vars(run.split).values(), strict=True):
        assert mask.nonzero().flatten().tolist() == sorted(rows)
    assert graph.y.tolist() == data.labels.values.tolist()
    molecules = nrl.load("mutag").to_pyg()
    assert molecules.batch.max() + 1 == len(molecules.y) == len(molecules.test_mask) == 188


def test_a_watched_loop_is_live_then_an_ordinary_run_scored_by_her_predictions(monkeypatch):
    monkeypatch.setattr("nrl_core.watching.LIVE_SECONDS", 0)
    monkeypatch.setattr("nrl_core.watching.LIVE_SHARE", 1e9)
    data = nrl.load("karate")
    graph, vectors = data.to_pyg(), torch.randn(34, 8, requires_grad=True)
    wrong = torch.nn.functional.one_hot(1 - graph.y)
    with nrl.watch(data, name="Mine") as watch:
        job = WatchedJob(trainings()[0], Store())
        for epoch in range(500):
            with torch.no_grad():
                vectors += 0.01
            watch.log(vectors, loss=torch.tensor(1 / (1 + epoch)), class_scores=wrong)
        assert not job.wait(0) and job.status == "Mine, epoch 500" and job.updates[-1].points.shape == (34, 3)
    run = watch.run
    assert job.wait(0) and job.result.id == run.id and job.result.record.facts["name"] == "Mine"
    assert run.scores["accuracy"] == 0 and not any("link" in name for name in run.scores)
    assert MAX_STEPS / 2 <= len(run.record.arrays["frames"]) <= MAX_STEPS
    progress, losses = run.record.arrays["losses"].T
    assert losses == pytest.approx(1 / (500 * progress), rel=1e-4)
    assert same_splits(run, nrl.run(data, "svd", tasks=["classify"]))


def test_ctrl_c_and_divergence_keep_what_was_logged():
    vectors = np.random.default_rng(0).normal(size=(34, 4))
    with pytest.raises(KeyboardInterrupt), nrl.watch("karate") as watch:
        watch.log(vectors)
        with pytest.raises(nrl.NrlError, match="34 nodes"):
            watch.log(vectors[:5])
        watch.log(vectors * np.nan)
        raise KeyboardInterrupt
    assert Store().open_run(watch.run.id).vectors == pytest.approx(vectors, rel=1e-6)
    assert "KeyboardInterrupt" in " ".join(watch.run.notes) and "epoch 1 of 2" in " ".join(watch.run.notes)


def test_a_killed_loop_does_not_stay_live():
    code = "import os, nrl_core as nrl\nwith nrl.watch('karate'): os._exit(0)"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
    job = WatchedJob(trainings()[0], Store())
    assert job.wait(0) and "without leaving a run" in job.error


def test_the_example_notebook_runs_and_holds_its_views():
    import nbclient
    import nbformat

    notebook = nbformat.read(Path(ROOT, "examples", "own_model.ipynb"), 4)
    nbclient.execute(notebook, cwd=ROOT, timeout=600)
    results = [each["data"] for cell in notebook.cells for each in cell.get("outputs", ()) if "data" in each]
    assert sum('<iframe sandbox="allow-scripts"' in each.get("text/html", "") for each in results) == 2
    accuracies = eval(next(each["text/plain"] for each in results if each["text/plain"].startswith("{")))
    assert min(accuracies.values()) > 0.8 and "Nothing is selected" in results[-1]["text/plain"]
