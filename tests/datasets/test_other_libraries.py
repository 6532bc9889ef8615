"""Files that igraph and gensim wrote, and our own exports opened by them and by the reader."""

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nrl_core as nrl
from nrl_core.datasets import load, read_vectors
from nrl_core.export import write_folder


def weights(data):
    entries, names = data.graph.adjacency.tocoo(), data.display_names
    return dict(zip(zip(names[entries.row], names[entries.col], strict=True), entries.data.tolist(), strict=True))


@pytest.mark.parametrize("kind", ["graphml", "gml", "pajek", "ncol"])
def test_what_igraph_writes(tmp_path, kind):
    novel = nx.les_miserables_graph()
    novel["Napoleon"]["Myriel"]["weight"] = 1e-5
    igraph.Graph.from_networkx(novel, vertex_attr_hashable="name").write(str(tmp_path / "g"), format=kind)
    data = load(tmp_path / "g")
    if kind == "pajek":  # igraph writes the vertices' names only if they are called id.
        assert data.graph.adjacency.toarray() == pytest.approx(nx.to_numpy_array(novel))
    else:
        assert weights(data) == pytest.approx(weights(load(novel)))


@pytest.mark.parametrize("kind", ["graphml", "gml", "pajek"])
def test_two_kinds_of_node_from_igraph(tmp_path, kind):
    igraph.Graph.Full_Bipartite(2, 3).write(str(tmp_path / "g"), format=kind)
    assert load(tmp_path / "g").graph.sides.tolist() == [False, False, True, True, True]


def test_what_gensim_writes(tmp_path):
    gensim = pytest.importorskip("gensim", reason="gensim has no build for the newest Python")
    data = load(nx.relabel_nodes(nx.path_graph(3), dict(enumerate(["New York", "Doe, J.", "Apollo 13"]))))
    keyed = gensim.models.KeyedVectors(4)
    keyed.add_vectors(data.ids.tolist(), np.random.default_rng(0).normal(size=(3, 4)))
    keyed.save_word2vec_format(str(tmp_path / "v"))
    assert np.array_equal(read_vectors(tmp_path / "v", data).vectors, keyed.vectors)


def test_our_exports_open_elsewhere_and_bring_back_no_result_as_an_input(tmp_path, classes):
    karate = nx.karate_club_graph()
    people = pd.DataFrame({"id": list(karate), "club": [club for _, club in karate.nodes(data="club")]})
    edges = nx.to_pandas_edgelist(karate)
    data = load(edges, nodes=people.assign(age=np.random.default_rng(0).integers(18, 30, 34)))
    run = nrl.run(data, "svd", dimensions=4, tasks=["cluster", "classify"])
    write_folder(run, tmp_path / "out")
    path = (tmp_path / "out").joinpath
    tables = [load(edges, nodes=path(f"node_table.{kind}")) for kind in ("csv", "xlsx")]
    for again in (*tables, load(path("network.graphml")), load(path("network.gexf"))):
        assert (again.feature_names, classes(again), weights(again)) == (("age",), classes(data), weights(data))
        assert "cluster" in again.columns
    assert sum(igraph.Graph.Read_GraphML(str(path("network.graphml"))).es["weight"]) == karate.size("weight")
    for name in ("vectors.csv", "vectors.parquet", "vectors.w2v.txt"):
        assert np.array_equal(read_vectors(path(name), data).vectors, run.vectors)
    gensim = pytest.importorskip("gensim", reason="gensim has no build for the newest Python")
    keyed = gensim.models.KeyedVectors.load_word2vec_format(str(path("vectors.w2v.txt")))
    assert np.array_equal(keyed[data.ids.tolist()], run.vectors)
