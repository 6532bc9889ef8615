"""The manual matches the product."""

import re
import shlex
import tomllib

import networkx as nx
import pandas as pd
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from nrl_core import cli
from nrl_core.commands import reference
from nrl_core.evaluation.cluster import cluster
from nrl_core.method import Inputs
from tests.support import graphs
from tests.support.servers import ROOT

PAGES = ["README.md", *(f"docs/{each.name}" for each in sorted(ROOT.glob("docs/*.md")))]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", read(page), re.S)


def commands(page):
    lines = (shlex.split(line, comments=True) for block in examples(page, "sh") for line in block.splitlines())
    return [words[1:] for words in lines if words[:1] == ["nrl"]]


@pytest.fixture
def users_files(tmp_path, monkeypatch):
    """The files that the examples name."""
    monkeypatch.chdir(tmp_path)
    graph = nx.karate_club_graph()
    edges = nx.to_pandas_edgelist(graph).rename(columns={"weight": "calls"})
    edges.to_csv("edges.csv", index=False)
    edges.rename(columns={"calls": "minutes"}).to_excel("calls.xlsx", index=False)
    pd.Series(dict(graph.nodes("club")), name="club").to_csv("nodes.csv", index_label="id")
    (tmp_path / "trained.txt").write_text("34 2\n" + "".join(f"{node} 0.5 {node}.5\n" for node in graph))


@pytest.mark.parametrize(
    "page", ["README.md", "docs/data.md", "docs/exports.md", "docs/compare.md", "docs/extending.md"]
)
def test_the_examples_run(page, users_files, nrl_data):
    local = [words for words in commands(page) if "--scheduler" not in words]
    assert local or examples(page, "python")
    for code in examples(page, "python"):
        exec(code, {})
    for words in local:
        assert cli.main(words) == 0, words


@pytest.mark.parametrize("page", PAGES)
def test_every_command_is_understood(page):
    """Including those that need a cluster, a download or minutes of compiling."""
    for words in commands(page):
        assert cli._parser().parse_args(list(cli._one_per_flag(words))).command


def test_the_algorithm_reference_is_current():
    assert read("docs/algorithms.md") == reference.markdown(), "run `make docs`"


def test_the_api_example_runs():
    names = {}
    exec(examples("docs/api.md", "python")[0], names)
    assert names["run"].scores["accuracy"] > 0.7 and "attention_1" in names["run"].inside
    exec(examples("docs/api.md", "python")[1], names)
    assert names["edited"].movement[0] > 0


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([\w./-]+)(?:#[\w-]*)?\)", read(page)):
        assert ((ROOT / page).parent / target).exists(), target


def test_every_dependency_has_a_tested_version_within_its_range():
    pins = dict(re.findall(r"^([\w-]+)==([\w.]+)", read("requirements.txt"), re.M))
    for requirement in map(Requirement, tomllib.loads(read("pyproject.toml"))["project"]["dependencies"]):
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier


def test_the_example_method_finds_communities():
    names = {}
    exec(examples("docs/extending.md", "python")[-1], names)
    data = graphs.communities([30, 30], 0.4, 0.02)
    *_, step = names["Diffusion"]().steps(Inputs(data.graph), 0)
    assert step.progress == 1 and step.vectors.dtype == "float32"
    assert cluster(data, step.vectors, "cosine", None, False).scores["purity"] > 0.95
