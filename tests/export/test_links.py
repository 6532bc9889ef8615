"""The suggested links, and what comes with them to judge them by."""

import io
from dataclasses import replace

import networkx as nx
import pandas as pd
import pytest

import nrl_core as nrl
from nrl_core.evaluation.links.trial import Trial
from nrl_core.evaluation.splits import split_links
from nrl_core.export import Outcome, offered
from nrl_core.runs import questions
from nrl_core.runs.replay import ignore

pytestmark = pytest.mark.usefixtures("home")

GRAPH = nx.relabel_nodes(nx.Graph(nx.karate_club_graph().edges), "SEPT{}".format)


@pytest.fixture
def outcome():
    run = nrl.run(GRAPH, "svd", dimensions=4)
    return Outcome.of(run, drawn=False)


def sheets(outcome):
    return pd.read_excel(io.BytesIO(offered(outcome)["predicted_links.xlsx"]()), None, keep_default_na=False)


def test_each_link_comes_with_its_shared_neighbours_and_the_baselines_score(outcome):
    table = pd.read_csv(io.BytesIO(offered(outcome)["predicted_links.csv"]()), keep_default_na=False)
    assert table.columns.tolist()[:4] == ["source", "target", "score", "shared_neighbours"]
    assert table["rank"].tolist() == list(range(1, len(table) + 1))
    pairs = list(zip(table["source"], table["target"], strict=True))
    assert table["adamic_adar"].tolist() == pytest.approx([each for *_, each in nx.adamic_adar_index(GRAPH, pairs)])
    for pair, via in zip(pairs, table["via"], strict=True):
        assert set(filter(None, via.split("; "))) == set(nx.common_neighbors(GRAPH, *pair))
    assert sheets(outcome)["Links"]["source"].tolist() == table["source"].tolist()


def test_the_workbook_says_who_ranked_the_links(outcome):
    run = outcome.run
    found = sheets(replace(outcome, new_links=questions.new_links(run, "adamic_adar").work(ignore)))
    about = dict(found["About"].to_numpy())
    assert "Adamic–Adar" in about["Ranked by"] and run.id in about["Run"] and "8 known edges" in about["Test"]
    assert found["Links"]["score"][0] == pytest.approx(max(each for *_, each in nx.adamic_adar_index(GRAPH)))
    assert dict(sheets(outcome)["About"].to_numpy())["Ranked by"].startswith("Combined")


def test_the_trial_counts_the_hidden_edges_at_the_top_of_the_list(outcome):
    data, trial = outcome.data, Trial.of(outcome.data, outcome.run.record)
    split = split_links(data.graph, 0)
    hidden, known = ({tuple(pair) for pair in part.linked.tolist()} for part in (split.test, split.validation))
    scored = nx.adamic_adar_index(nx.Graph(split.graph.simple))
    ranked = sorted((-round(score, 5), min(pair), max(pair)) for *pair, score in scored)
    top = [(u, v) for _, u, v in ranked if (u, v) not in known][: trial.top]
    assert trial.hits["adamic_adar"] == len(hidden.intersection(top)) == trial.found("adamic_adar").sum()
    assert trial.chance_hits == pytest.approx(8 * 8 / (34 * 33 / 2 - 78 + 8))
