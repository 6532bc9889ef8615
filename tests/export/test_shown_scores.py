"""Exports follow the k and the link scorer on show."""

import json

import pytest

import nrl_core as nrl
from nrl_core.export import Outcome, Source, offered
from nrl_core.runs import questions
from nrl_core.runs.replay import ignore

pytestmark = pytest.mark.usefixtures("home")


def test_scores_and_the_recipe_follow_another_scorer_and_k():
    run = nrl.run("karate", "svd")
    links, clusters = questions.link_scores(run, "average").work(ignore), questions.clusters(run, 5).work(ignore)
    files = offered(Outcome(run, Source("karate"), clusters=clusters, link_scores=links))
    exported, names = json.loads(files["scores.json"]()), {}
    assert (exported["k"], exported["link_scorer"]) == (5, "average")
    assert exported["scores"]["nmi"] == clusters.scores["nmi"] != run.scores["nmi"]
    exec(files["repeat.py"]().decode(), names)
    assert names["run"].scores["link_ap"] == exported["scores"]["link_ap"] != run.scores["link_ap"]
