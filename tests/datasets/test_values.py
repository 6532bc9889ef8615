"""Encodings, and values as other tools write them."""

import json

import networkx as nx
import numpy as np
import pytest

from nrl_core.datasets import File, read_vectors
from nrl_core.datasets.advice import QuestionError, for_shell
from nrl_core.errors import InputError


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Иван", "cp1251"), ("Łukasz", "cp1250"), ("王伟", "gbk"), ("佐藤", "shift_jis"), ("José", "cp1252")],
)
def test_text_that_is_not_unicode(typed, name, encoding):
    data = typed(f"source,target\n{name},Bo\n".encode(encoding))
    assert data.ids.tolist() == [name, "Bo"]
    assert f"gives “{name}”" in data.notes[0] and "--data-set encoding=" in for_shell(data.notes[0])


def test_the_encoding_can_be_named(typed, refusal, classes):
    edges, nodes = "from,to\nZoë,Bo".encode("mac_roman"), "id,club\nZoë,é\nBo,ü".encode("mac_roman")
    assert classes(typed(edges, nodes=nodes, encoding="mac_roman")) == {"Zoë": "é", "Bo": "ü"}
    assert "cannot be read as UTF-8 text" in refusal(edges, encoding="utf-8")
    assert "unknown encoding" in refusal(edges, encoding="runic")


def test_unicode_late_in_a_long_file(typed):
    assert typed("a,b\n" * 100_000 + "b,Zoë").ids[-1] == "Zoë"


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("employee,manager\n1,\n2,1.0\n3,1.0\n4,2.0", "1 2 3 4"),
        ("from,to\n1e+05,7\n7,100000\n8,1e+05", "7 8 100000"),
        ("employee,manager\n1,NA\n2,1\n3,1", "1 2 3"),
    ],
)
def test_whole_numbers_written_as_floats(typed, text, ids):
    data = typed(text)
    assert data.ids.tolist() == ids.split() and data.notes[0].startswith("Read ")


def test_versions_stay_as_typed(typed):
    assert typed("from,to\n1.0,2.0\n2.0,2.5").ids.tolist() == ["1.0", "2.0", "2.5"]


def test_float_ids_in_a_node_table(typed, classes):
    assert classes(typed("1,2", nodes="id,class\n1.0,x\n2.0,y")) == {"1": "x", "2": "y"}


@pytest.mark.parametrize(
    ("cells", "weights"), [("1.250 980 12.000", [1250, 980, 12000]), ("1.250 0.125 2", [1.25, 0.125, 2])]
)
def test_dots_between_thousands(typed, links, cells, weights):
    data = typed("source;target;weight\na;b;{}\nb;c;{}\nc;d;{}".format(*cells.split()))
    assert list(links(data).values()) == weights
    assert ("thousands separator" in " ".join(data.notes)) == (weights[0] > 2)


@pytest.mark.parametrize("gap", ["#N/A", "\\N", "NA"])
def test_marks_for_no_label(typed, classes, gap):
    data = typed("a,b\nb,c", nodes=f'"id","class"\n"a","NA"\n"b",{gap}\n"c","EU"')
    assert classes(data) == {"a": "NA", "c": "EU"} and "1 cell of nodes.csv marked as missing" in data.notes[0]


def test_a_missing_end_is_no_edge(typed):
    data = typed("source,target\na,b\nc,\\N")
    assert (data.ids.tolist(), data.graph.edges) == (["a", "b", "c"], 1) and "first row 3" in data.notes[1]


def test_labels_that_differ_only_in_case(typed):
    data = typed("a,b\nb,c", nodes="id,class\na,Red\nb,red\nc,RED\nd,Red\ne,AA\nf,aa")
    assert data.labels.names == ("AA", "Red", "aa") and "Merged 2 spellings" in " ".join(data.notes)


def test_labels_that_are_lists(typed):
    data = typed("a,b\nb,c", nodes="id,class\na,Comedy|Drama\nb,Drama\nc,Comedy\nd,")
    assert (data.labels.names, data.labels.values.sum(axis=1).tolist()) == (("Comedy", "Drama"), [2, 1, 1, 0])


def test_stray_quotes(typed):
    data = typed('"Heroes\tBo\nLow\tBo\n12" mix\tCy')
    assert (data.ids.tolist(), data.graph.edges) == (['"Heroes', "Bo", "Low", '12" mix', "Cy"], 3)


def test_a_direction_in_another_language_is_pointed_out(typed):
    assert "--directed" in for_shell(typed("Source,Target,Type\na,b,Orienté\nb,c,Orienté").notes[-1])


@pytest.mark.parametrize(
    "text", ["from,to,trust\na,b,-2\nb,c,4\nc,d,-1", ",a,b,c,d\na,0,-2,0,0\nb,-2,0,4,0\nc,0,4,0,-1\nd,0,0,-1,0"]
)
def test_negative_weights_are_a_choice(typed, links, text):
    with pytest.raises(QuestionError, match=r"is negative \((2 of the 3|4 of the 6) weights") as caught:
        typed(text)
    readings = [list(links(typed(text, **answer.options)).values()) for answer in caught.value.answers]
    assert readings == [[4], [2, 4, 1], [1, 1, 1]]
    assert list(links(typed(text, negative="ignore")).values()) == [1, 1, 1]


@pytest.mark.parametrize(
    ("first", "ids"), [("3 2", "abc"), ("9 2", "abc"), ("3 5", "abc"), ("3 2", ["New York", "Doe, J.", "Apollo 13"])]
)
def test_word2vec_text(typed, first, ids):
    text = f"{first}\n" + "".join(f"{name} {at}.5 -0.25\n" for at, name in enumerate(ids))
    data = typed(text, neighbours=1)
    assert (data.ids.tolist(), data.graph.features.tolist()) == (list(ids), [[0.5, -0.25], [1.5, -0.25], [2.5, -0.25]])
    assert np.array_equal(read_vectors(File("v", text.encode()), data).vectors, data.graph.features)
    assert ("though its first line says" in data.notes[0]) == (first != "3 2")


def test_word2vec_text_with_a_short_row(typed):
    with pytest.raises(InputError, match="row 3: it needs an id and 3 numbers"):
        typed("3 3\na 0.5 0.1 0.2\nb 0.5 0.1\nc 0.1 0.2 0.3")


def test_gml_weights_with_exponents(typed, links):
    nodes = "".join(f'node [ id {at} label "1e5" ]' for at in range(3))
    data = typed(f"graph [ {nodes} edge [ source 0 target 1 weight 1e-05 ] edge [ source 1 target 2 weight 2e+06 ] ]")
    assert list(links(data).values()) == pytest.approx([1e-5, 2e6]) and data.columns["label"][0] == 1e5


def graphml(body):
    return f'<graphml><graph edgedefault="undirected"><node id="a"/><node id="b"/>{body}</graph></graphml>'


def test_xml_declares_its_encoding(typed):
    text = '<?xml version="1.0" encoding="ISO-8859-2"?>' + graphml('<edge source="a" target="Śląsk"/>')
    assert typed(text.encode("iso8859-2")).ids[-1] == "Śląsk"


def test_what_graphml_can_hold(typed, links):
    hyperedge = '<hyperedge><endpoint node="a"/><endpoint node="b"/></hyperedge>'
    second = '</graph><graph edgedefault="undirected"><node id="z"/><edge source="z" target="z"/>'
    data = typed(graphml(f'<edge source="b" target="a" directed="1"/>{hyperedge}{second}'))
    assert (links(data), data.graph.nodes) == ({("b", "a"): 1}, 2)
    assert "left out 1 further graph" in data.notes[0] and "Left out 1 hyperedge" in data.notes[1]


def test_a_gexf_weight_that_changes(typed, links):
    values = '<attvalue for="weight" value="7" start="10"/><attvalue for="weight" value="3" start="9" end="10"/>'
    edge = f'<edge source="a" target="b" weight="1"><attvalues>{values}</attvalues></edge>'
    data = typed(f"<gexf><graph><edges>{edge}</edges></graph></gexf>")
    assert links(data) == {("a", "b"): 7} and "Kept the latest of 1 value" in data.notes[0]


@pytest.mark.parametrize("write", [nx.adjacency_data, nx.node_link_data])
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_json_with_tuples_for_ids(typed, write, kind):
    graph = kind([((0, 1), (0, 0), {"weight": 2}), ((0, 1), (1, 1), {"weight": 3})], name="grid")
    data = typed(json.dumps(write(graph)))
    assert data.ids.tolist() == list(map(str, graph)) and data.graph.features is None
    assert np.array_equal(data.graph.adjacency.toarray(), nx.to_numpy_array(graph))


@pytest.mark.parametrize("said", [{}, {"directed": False}])
def test_the_json_graph_format(typed, said):
    graph = {"nodes": {"a": {}, "b": {}}, "edges": [{"source": "b", "target": "a"}]} | said
    for document in ({"graph": graph}, {"graphs": [graph]}):
        found = typed(json.dumps(document)).graph
        assert (found.edges, found.directed) == (1, not said)


def test_pajek_relations_and_partitions(typed, classes):
    network = '*Network n\n*Vertices 4\n*Arcs :1 "likes"\n*Arcs\n1: 1 2 1\n2: 2 3 1\n'
    data = typed(network + "*Partition year\n*Vertices 4\n1\n1\n2\n2\n*Vector age\n*Vertices 4\n7\n8\n9\n7.5")
    assert [data.edge_labels.names[code] for code in data.edge_labels.values] == ["likes", "2"]
    assert (classes(data), data.feature_names) == ({"1": "1", "2": "1", "3": "2", "4": "2"}, ("age",))


@pytest.mark.parametrize(
    "text",
    [
        '<gexf><graph><node id="1"><position x="1" y="2"/></node><node id="2"><position x="3" y="4"/></node>'
        "</graph></gexf>",
        "graph [ node [ id 1 graphics [ x 1 y 2 w 9 ] ] node [ id 2 graphics [ x 3 y 4 ] ] ]",
        '*Vertices 2\n1 "1" 1 2\n2 "2" 3 4 ellipse',
    ],
)
@pytest.mark.parametrize("nodes", [None, "id,class\n1,p\n2,q"])
def test_a_drawing_gives_columns_but_no_features(typed, text, nodes):
    data = typed(text, nodes=nodes)
    assert (data.columns["x"].tolist(), data.columns["y"].tolist(), data.graph.features) == ([1, 3], [2, 4], None)
