"""Profiles, similar nodes and probes: they find what was planted, and claim nothing in noise."""

import io
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import nrl_core as nrl
from nrl_core.analysis.probes import probes
from nrl_core.analysis.profile import Profiler
from nrl_core.analysis.similar import likeness, similar
from nrl_core.base.dataset import Labels
from nrl_core.export import Outcome, offered
from nrl_core.storage.selections import Selections
from nrl_core.storage.store import Store

pytestmark = pytest.mark.usefixtures("home")
GROUP = np.arange(120) // 30


@pytest.fixture(scope="module")
def staff():
    rng = np.random.default_rng(0)
    data = nrl.load(nx.to_scipy_sparse_array(nx.planted_partition_graph(4, 30, 0.3, 0.01, seed=0), range(120)))
    age = np.round(rng.normal(40, 5, 120) + 15 * (GROUP == 0))
    age[7] = np.nan
    columns = {
        "age": age,
        "office": Labels(("Oslo", "Lima", "Pune", "Cork"), np.where(rng.random(120) < 0.9, GROUP, 0)),
        "shoe": rng.normal(size=120),
        "degree": rng.normal(size=120),
        "popularity": np.minimum(data.graph.degrees, 9.0),
        '=a, "b" <c>': Labels(("=1+1", "x"), rng.integers(-1, 2, 120)),
    }
    return replace(data, columns=columns, labels=None)


def test_a_profile_leads_with_what_was_planted_and_its_figures_are_scipys(staff):
    profile = nrl.run(staff, "spectral", tasks=[]).profile(range(30))
    found = {each.column: each for each in profile.differences}
    assert [each.headline for each in profile.differences if not each.could_be_chance] == ["office: Oslo", "high age"]
    age, member = staff.columns["age"], GROUP == 0
    known = np.isfinite(age)
    assert found["age"].strength == pytest.approx(stats.spearmanr(age[known], member[known]).statistic)
    assert found["age"].inside == np.nanmedian(age[member])
    tests = 7
    rank_sum = stats.mannwhitneyu(age[known & member], age[known & ~member], use_continuity=False)
    assert found["age"].p_value == pytest.approx(tests * rank_sum.pvalue, rel=1e-6, abs=0)
    table = pd.crosstab(member, staff.columns["office"].values == 0)
    assert found["office"].p_value == pytest.approx(
        tests * 4 * 2 * stats.fisher_exact(table, "greater").pvalue, abs=0, rel=1e-6
    )
    inner = nx.from_scipy_sparse_array(staff.graph.simple).subgraph(range(30)).degree
    assert inner[int(profile.central[0])] == max(degree for _, degree in inner)
    assert set(profile.typical) < set(staff.ids[:30]) and len(profile.to_frame()) == 7


def test_random_groups_are_called_chance_even_among_a_thousand_features(staff):
    rng = np.random.default_rng(1)
    words = sparse.csr_array((rng.random((120, 1000)) < 0.02).astype(np.float32))
    profiler = Profiler(replace(staff, graph=replace(staff.graph, features=words)))
    alarms = [not profiler.differences(rng.permutation(120)[:10])[0].could_be_chance for _ in range(200)]
    assert np.mean(alarms) <= 0.05


def test_groups_are_named_by_a_trait_or_else_by_a_member(staff):
    assert Profiler(staff).group_names(GROUP) == ["Oslo", "Lima", "Pune", "Cork"]
    assert all(name.startswith("around ") for name in Profiler(replace(staff, columns={})).group_names(GROUP))


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
@pytest.mark.parametrize("count", [2, 3, 9])
def test_leaving_a_seed_out_equals_asking_without_it(metric, count):
    vectors, seeds = np.random.default_rng(0).normal(size=(50, 5)).astype(np.float32), np.arange(count)
    scores = likeness(vectors, metric, seeds, count)
    for left in seeds:
        assert scores[:, 1 + left] == pytest.approx(
            likeness(vectors, metric, np.delete(seeds, left), 0)[:, 0], abs=2e-3
        )


def test_more_like_these_finds_the_group_and_its_check_tells_noise(staff):
    run = nrl.run(staff, "node2vec", tasks=[])
    found = run.similar(range(10), k=20)
    assert found["id"].astype(int).between(10, 29).mean() >= 0.9 and found["score"].is_monotonic_decreasing
    assert found.attrs["vectors_place"] < 20 and found.attrs["walk_place"] < 20
    noise = np.random.default_rng(0).normal(size=(120, 16)).astype(np.float32)
    scores = similar(staff.graph, noise, "cosine", np.arange(25)).scores
    assert scores["vectors_place"] > 30 > 10 > scores["walk_place"]
    with pytest.raises(nrl.NrlError, match="No node has the id 'Zed'"):
        run.similar(["1", "Zed"])


def test_probes_tell_community_from_degree_from_noise(staff):
    vectors = np.column_stack([np.eye(4)[GROUP], staff.graph.degrees / 5]).astype(np.float32)
    found = {each["column"]: each for each in probes(staff, vectors, "euclidean", None, False).facts["probes"]}
    assert [found[name]["knows"] for name in ("office", "age", "popularity", "shoe")] == [
        "more",
        "more",
        "no more",
        "nothing",
    ]
    assert found["office"]["vectors"] > 0.85 > 0.45 > found["office"]["degree"]


def test_probes_do_not_credit_a_network_with_labels_that_it_memorised(staff):
    labels = Labels(("a", "b"), np.random.default_rng(0).integers(2, size=120))
    data = replace(staff, labels=labels, columns={})
    split = nrl.run(data, "svd", tasks=["classify"], labelled_share=0.7).split
    vectors = np.random.default_rng(1).normal(0, 0.1, (120, 2)).astype(np.float32)
    vectors[split.train, 0] += 2 * labels.values[split.train] - 1
    assert probes(data, vectors, "euclidean", split, False).facts["probes"][0]["knows"] == "more"
    assert probes(data, vectors, "euclidean", split, True).facts["probes"][0]["knows"] == "nothing"


def test_tables_and_gephi_files_keep_her_columns_and_selections(staff):
    Selections(Store(), staff).keep(" Old  hands ", np.array([0, 119]))
    run = nrl.run(staff, "spectral", tasks=["cluster"])
    files, table = offered(Outcome.of(run)), run.node_table()
    assert table["degree"].tolist() == staff.graph.degrees.tolist()
    assert table["degree (own)"].tolist() == staff.columns["degree"].tolist()
    assert table.index[table["selection: Old hands"] == 1].tolist() == [0, 119]
    written = pd.read_csv(io.BytesIO(files["node_table.csv"]()))
    assert [name.removeprefix("'") for name in written] == list(table) and '\'=a, "b" <c>' in written
    sheet = pd.read_excel(io.BytesIO(files["node_table.xlsx"]()))
    assert list(sheet) == list(table)
    for frame in (written, sheet):
        np.testing.assert_array_equal(frame["age"], staff.columns["age"])
    for name, read in {"network.graphml": nx.read_graphml, "network.gexf": nx.read_gexf}.items():
        nodes = read(io.BytesIO(files[name]())).nodes
        assert nodes["0"]["age"] == staff.columns["age"][0] and "age" not in nodes["7"]
        assert nodes["40"]["office"] == table["office"][40]
        assert {each.get('=a, "b" <c>') for each in nodes.values()} == {"=1+1", "x", None}


def test_a_kept_selection_is_never_overwritten_and_belongs_to_its_owner(staff):
    kept = Selections(Store(), staff)
    kept.keep("a", np.array([3]))
    with pytest.raises(nrl.NrlError, match="already"):
        kept.keep("a", np.array([4]))
    assert {name: rows.tolist() for name, rows in kept.all().items()} == {"a": [3]}
    assert not Selections(Store("other"), staff).all()
    kept.delete("a")
    assert not kept.all()
