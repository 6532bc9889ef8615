"""The learned ranking: its evidence against brute force, what it may see, and how good its lists are."""

import io
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nrl_core as nrl
from nrl_core.base.graph import Graph, as_csr
from nrl_core.base.record import Record
from nrl_core.errors import InputError, NotApplicableError
from nrl_core.evaluation import splits
from nrl_core.evaluation.links import RANKINGS, path_search, rankings
from nrl_core.evaluation.links.evidence import Evidence
from nrl_core.evaluation.links.held_out import score_links
from nrl_core.evaluation.links.ranker import Ranker
from nrl_core.evaluation.links.suggestions import Suggester
from nrl_core.evaluation.links.table import link_table
from nrl_core.evaluation.links.trial import Trial, hit_rates
from nrl_core.export import Outcome, offered
from nrl_core.runs import questions
from nrl_core.runs.replay import ignore
from nrl_core.storage import archive

pytestmark = [pytest.mark.usefixtures("home"), pytest.mark.filterwarnings("error::RuntimeWarning")]


def graph_of(network, sides=None):
    return Graph(as_csr(nx.to_scipy_sparse_array(network, sorted(network))), sides=sides)


def noise(graph):
    return np.random.default_rng(0).standard_normal((graph.nodes, 8), dtype=np.float32)


def l3_matrix(adjacency):
    roots = np.maximum(adjacency.sum(axis=1), 1) ** -0.5
    return (adjacency * roots) @ (adjacency * roots) @ adjacency


def ratings(seed=0):
    """Users who mostly watch one of four genres, and of those the popular films. The two sides share their ids."""
    random = np.random.default_rng(seed)
    users, appeal = random.integers(120, size=1500), 1 / np.arange(1, 26) ** 0.5
    genres = np.where(random.random(1500) < 0.9, users % 4, random.integers(4, size=1500))
    films = genres * 25 + random.choice(25, 1500, p=appeal / appeal.sum())
    table = pd.DataFrame({"user": users, "film": films, "when": random.random(1500)})
    return nrl.load(table.drop_duplicates(["user", "film"]), two_mode=True, time="when")


def test_an_edge_is_measured_as_if_it_were_missing():
    graph = graph_of(nx.les_miserables_graph())
    edges = graph.pairs[::9]
    features = Evidence.of(graph, edges).features()
    for edge, row in zip(edges[:, None], features, strict=True):
        assert row == pytest.approx(Evidence.of(splits.without_pairs(graph, edge), edge).features()[0], abs=1e-4)


def test_the_indices_and_their_shortlists_equal_brute_force(monkeypatch):
    monkeypatch.setattr(path_search, "STEPS_PER_PIECE", 5_000)
    network = nx.powerlaw_cluster_graph(80, 3, 0.5, seed=0)
    graph, pairs = graph_of(network), np.array(list(nx.non_edges(network)))
    evidence, listed = Evidence.of(graph, pairs), path_search.shortlist(graph, 30)
    adjacency = graph.simple.toarray()
    expected = {
        "adamic_adar": [score for *_, score in nx.adamic_adar_index(network, pairs.tolist())],
        "allocation": [score for *_, score in nx.resource_allocation_index(network, pairs.tolist())],
        "l3": l3_matrix(adjacency)[tuple(pairs.T)],
    }
    for index, (name, scores) in enumerate(expected.items()):
        assert evidence.mutual(name) == pytest.approx(scores, abs=1e-4)
        assert listed.scores[0, index] == pytest.approx(np.sort(scores)[::-1][:30], abs=1e-4)
    assert evidence.mutual("paths") == pytest.approx(np.linalg.matrix_power(adjacency, 3)[tuple(pairs.T)])
    likeness = np.sort(evidence.from_each_end("likeness").ravel())[::-1]
    assert listed.scores[0, 3] == pytest.approx(likeness[:30], abs=1e-4)
    own = path_search.shortlist_of_each(graph, np.arange(80), 3).scores[:, 2]
    unlinked_l3 = l3_matrix(adjacency) * (1 - adjacency - np.eye(80))
    assert np.sort(own) == pytest.approx(np.sort(unlinked_l3)[:, -3:], abs=1e-4)


def test_the_test_edges_cannot_reach_the_ranking_and_the_validation_edges_do():
    graph = graph_of(nx.powerlaw_cluster_graph(300, 5, 0.8, seed=0))
    split = splits.split_links(graph, 0)
    vectors = nrl.embed(split.graph.adjacency, "svd", dimensions=16).vectors

    def learned(split):
        record = score_links(split, vectors)
        ranker = Ranker.of(record)
        chosen = [score for name, score in record.scores.items() if name.startswith("validation_")]
        return [ranker.degree_weight, *ranker.structure_weights, *ranker.mix, *chosen]

    def swapped(part):
        return splits.Pairs(part.unlinked, part.linked)

    assert learned(replace(split, test=swapped(split.test))) == learned(split)
    assert learned(replace(split, validation=swapped(split.validation)))[14:17] != learned(split)[14:17]


def test_vectors_count_for_as_much_as_they_know():
    """In a sparse random graph the paths say nothing, so whatever is found comes from the vectors."""
    graph = graph_of(nx.gnm_random_graph(300, 1500, seed=0))
    split = splits.split_links(graph, 0)
    values, axes = np.linalg.eigh(graph.simple.toarray() + 60 * np.eye(300))
    knowing = score_links(split, (axes * np.sqrt(values)).astype(np.float32)).scores
    blind = score_links(split, noise(graph)).scores
    assert knowing["combined_precision_at_k"] > 0.9
    assert knowing["structure_precision_at_k"] == blind["structure_precision_at_k"] < 0.05
    assert blind["combined_precision_at_k"] < 0.05


def test_the_default_list_beats_the_simple_indices_on_a_small_real_graph():
    runs = [nrl.run("les-miserables", "spectral", tasks="links", split_seed=seed) for seed in range(8)]
    mean = pd.DataFrame(run.scores for run in runs).mean()
    assert mean["combined_precision_at_k"] > max(mean["adamic_adar_precision_at_k"], mean["l3_precision_at_k"]) + 0.03


@pytest.mark.parametrize("kind", ["isolated", "sparse", "two-mode"])
def test_a_random_graph_scores_as_guessing_does(kind):
    if kind == "two-mode":
        network = nx.bipartite.gnmk_random_graph(400, 600, 5000, seed=0)
        data = nrl.load(pd.DataFrame(network.edges, columns=["user", "item"]), two_mode=True)
    else:
        data = nx.gnm_random_graph(*{"isolated": (800, 5000), "sparse": (4000, 4000)}[kind], seed=0)
        data.add_nodes_from(range(len(data), len(data) + 500))
    scores = nrl.run(data, "svd", tasks="links", dimensions=16).scores
    assert 0.44 < scores["link_auc"] < 0.56 and scores["combined_precision_at_k"] < 0.04


@settings(max_examples=40)
@given(st.integers(2, 6), st.integers(2, 6), st.floats(0.1, 0.9), st.booleans(), st.integers(0, 99))
def test_any_tiny_graph_gets_valid_lists_or_a_reason(first, second, density, two_mode, seed):
    nodes = first + second
    network = (
        nx.bipartite.random_graph(first, second, density, seed)
        if two_mode
        else nx.gnp_random_graph(nodes, density, seed)
    )
    graph = graph_of(network, np.arange(nodes) >= first if two_mode else None)
    if splits.why_no_links(graph):
        return
    split = splits.split_links(graph, seed)
    record = score_links(split, noise(graph), "l2" if seed % 2 else "auto")
    assert np.isfinite(list(record.scores.values())).all()
    possible = {tuple(pair) for pair in splits.sample_unlinked(graph, 99, np.random.default_rng(0)).tolist()}
    assert possible == {
        (min(u, v), max(u, v))
        for u, v in nx.non_edges(network)
        if network.degree[u] and network.degree[v] and not (two_mode and (u < first) == (v < first))
    }
    for ranking in rankings(graph):
        suggester = Suggester.of(graph, noise(graph), ranking, record)
        pairs = [tuple(pair) for pair in suggester.overall().arrays["pairs"].tolist()]
        assert len(set(pairs)) == len(pairs) and set(pairs) <= possible
        assert ranking not in ("combined", "embedding") or set(pairs) == possible
        assert not any(network.has_edge(*pair) for pair in suggester.per_node().arrays["pairs"].tolist())


def test_two_sides_are_only_ever_joined_to_each_other():
    run = nrl.run(data := ratings(), "svd", tasks="links", dimensions=8)
    sides, trial = data.graph.sides, Trial.of(data, run.record)
    assert "adamic_adar" not in trial.hits and "Popularity found" in trial.words
    assert run.scores["combined_node_precision_at_k"] > 1.5 * run.scores["popularity_node_precision_at_k"]
    for ranking in rankings(data.graph):
        assert (sides[questions.new_links(run, ranking).work(ignore).arrays["pairs"]].sum(axis=1) == 1).all()
    each = run.predicted_links(10, per_node=True)
    assert each.groupby("source").size().to_dict() == dict.fromkeys(data.source_ids[~sides], 10)
    assert set(each["target"]) <= set(data.source_ids[sides])
    found = questions.partners(run, user := int(np.flatnonzero(~sides)[0])).work(ignore)
    table, alike = pd.DataFrame(link_table(data, found)), found.arrays["alike"]
    assert table.equals(each[each["source"] == data.source_ids[user]].reset_index(drop=True))
    assert user not in alike and not sides[alike].any()
    assert np.mean([(int(other) - int(data.source_ids[user])) % 4 == 0 for other in data.source_ids[alike]]) > 0.8
    seen, film = found.arrays["closest"][0, 1], found.arrays["pairs"][0, 1]
    both = len(np.intersect1d(data.graph.neighbours(seen), data.graph.neighbours(film)))
    assert seen in data.graph.neighbours(user)
    assert f"Like {data.ids[seen]} ({both} neighbours in common), which {data.ids[user]} is" in table["evidence"][0]
    with pytest.raises(InputError, match="popularity"):
        run.predicted_links(ranking="adamic_adar")


def test_the_latest_edges_can_be_held_out():
    run = nrl.run(data := ratings(), "svd", tasks="links", dimensions=8, hold_out="latest")
    hidden = run.record.arrays["held_out_pairs"]
    assert sorted(hidden.tolist()) == sorted(data.graph.pairs[np.argsort(data.edge_times)[-len(hidden) :]].tolist())
    assert "latest edges" in Trial.of(data, run.record).words
    assert "link_auc" in questions.link_scores(run, "dot").work(ignore).scores
    with pytest.raises(NotApplicableError, match="times"):
        nrl.run("karate", "svd", hold_out="latest")


def test_the_api_the_page_and_the_file_give_one_list():
    run = nrl.run("les-miserables", "svd", tasks="links")
    listed = run.predicted_links(40)
    assert listed.equals(pd.DataFrame(link_table(run.data, questions.new_links(run).work(ignore))).head(40))
    exported = pd.read_csv(io.BytesIO(offered(Outcome.of(run, drawn=False))["predicted_links.csv"]()), dtype=str)
    assert exported.columns.tolist() == listed.columns.tolist()
    texts = ["source", "target", "evidence"]
    assert exported[texts][:40].to_numpy().tolist() == listed[texts].to_numpy().tolist()
    assert listed["hit_rate"][:10].tolist() == pytest.approx([run.record.arrays["combined_precision"][9]] * 10)
    assert len(run.predicted_links(10**9)) == splits.unlinked_count(run.data.graph)
    for k in (0, 2.5, "ten"):
        with pytest.raises(InputError, match="whole number"):
            run.predicted_links(k)


def test_a_hit_rate_is_that_of_its_stretch_of_the_tested_list():
    hits = np.arange(50) % np.repeat([1, 2, 5], [10, 20, 20]) == 0
    rates = hit_rates(np.cumsum(hits) / np.arange(1, 51), np.array([0, 9, 10, 29, 30, 49, 50]), per_node=False)
    assert rates == pytest.approx([1, 1, 0.5, 0.5, 0.2, 0.2, np.nan], nan_ok=True)


def test_a_run_from_before_rankers_keeps_its_scores_and_still_suggests():
    run = archive.unpack(Path(__file__).parents[1] / "exchange" / "format_1" / "run.nrl")
    trial = Trial.of(run.data, run.record)
    assert trial.ranking == "embedding" and "earlier release" in trial.words and not trial.vectors_words
    assert trial.hits["embedding"] == round(run.scores["link_precision_at_k"] * trial.top)
    assert len(trial.found("combined")) == trial.hidden
    assert list(trial.curves("precision")) == [RANKINGS["embedding"].title, RANKINGS["adamic_adar"].title]
    for ranking in rankings(run.data.graph):
        rates = run.predicted_links(3, ranking=ranking)["hit_rate"]
        assert len(rates) == 3 and rates.isna().all() == (ranking != "adamic_adar")
    moved = Record.merge([run.record, Record(arrays={"held_out_pairs": run.data.graph.pairs[: trial.hidden]})])
    with pytest.raises(NotApplicableError, match="hid other edges"):
        questions.link_scores(replace(run, record=moved), "dot").work(ignore)
