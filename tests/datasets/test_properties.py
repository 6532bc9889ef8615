"""What must hold for any graph and any file."""

import csv
import io
import json

import networkx as nx
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from nrl_core.datasets import File, load, read
from nrl_core.datasets.arrays import from_arrays, to_arrays

NAMES = st.text("abñé€01.,;|'\"<=%{ ", min_size=1, max_size=5).filter(
    lambda name: name == name.strip() and name.lstrip("%")[:1] not in ("", " ")
)
EDGES = st.lists(st.tuples(NAMES, NAMES, st.integers(1, 40).map(lambda n: n / 4)), min_size=1, max_size=8)
STYLES = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(",;\t|"),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
        "case": st.sampled_from([str.lower, str.upper, str.title]),
        "titles": st.sampled_from([[], [["Our network"]], [["Exported", "today"], []]]),
        "line_end": st.sampled_from(["\n", "\r\n", "\r"]),
    }
)


def saved(header, rows, separator, encoding, case, titles, line_end):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows([*titles, map(case, header), *rows])
    return File("table.csv", text.getvalue().encode(encoding))


@settings(max_examples=80)
@given(EDGES, STYLES, STYLES)
def test_two_tables_give_their_graph_however_they_are_saved(links, classes, edges, edge_style, node_style):
    clubs = {name: "xy"[len(name) % 2] for edge in edges for name in edge[:2]}
    expected = {}
    for u, v, weight in edges:
        expected[u, v] = expected.get((u, v), 0) + weight
    nodes = saved(["id", "club"], clubs.items(), **node_style)
    data = load(saved(["source", "target", "weight"], edges, **edge_style), nodes=nodes, label="club", directed=True)
    assert (links(data), classes(data)) == (expected, clubs)


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.integers(1, 3)), min_size=1))
def test_undirected_merging_follows_the_rule(links, edges):
    sums = np.zeros((5, 5))
    for u, v, weight in edges:
        sums[u, v] += weight
    merged = np.triu(np.where(sums == sums.T, sums, sums + sums.T))
    assert links(load(edges)) == {(str(u), str(v)): merged[u, v] for u, v in np.argwhere(merged)}


@given(st.integers(0, 99), st.integers(1, 3))
def test_the_core_is_that_of_networkx(seed, k):
    graph = nx.disjoint_union(nx.gnm_random_graph(25, 40, seed), nx.complete_graph(4))
    assert set(load(graph, core=k).ids) == set(map(str, nx.k_core(graph, k)))


SAMPLES = [
    b"# x\nsource,target,weight,type\na,b,1,p\nb,c,2.5,q\nc,a,,p\n",
    b",a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0\n",
    b"id,u,v,class\na,0.5,1,x\nb,1.5,2,y\nc,2.5,0,x\n",
    b'*Vertices 2\n1 "a"\n2 "b"\n*Arcs\n1 2 3\n',
    b'graph [ node [ id 0 value 1 ] node [ id 1 label "b" ] edge [ source 0 target 1 weight 2 ] ]',
    b'{"nodes": [{"id": "a", "group": 1}, {"id": "b"}], "links": [{"source": "a", "target": "b"}]}',
    b'<graphml><key id="k" for="node"/><graph><node id="a"><data key="k">1</data></node>'
    b'<edge source="a" target="b"/></graph></graphml>',
    b"%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 1\n3 2 4\n",
]
SPLICES = st.tuples(st.integers(0, 150), st.integers(0, 12), st.text('ab01,;\t \n"#%-.[]{}<>/\0é', max_size=3))


@settings(max_examples=250)
@given(st.sampled_from(SAMPLES), st.lists(SPLICES, max_size=3), st.booleans())
def test_a_damaged_file_gives_a_sound_graph_or_a_sentence(content, splices, as_nodes):
    for at, length, text in splices:
        at %= len(content) + 1
        content = content[:at] + text.encode() + content[at + length :]
    files = (File("e", b"a,b\nb,c"), File("n", content)) if as_nodes else (File("e", content), None)
    reading = read(*files)
    if reading.error:
        assert "\n" not in str(reading.error)
        return
    data, adjacency = reading.dataset, reading.dataset.graph.adjacency
    assert len(set(data.ids)) == data.graph.nodes > 0
    assert np.isfinite(adjacency.data).all() and (adjacency.data > 0).all()
    assert data.graph.directed or not (adjacency != adjacency.T).nnz
    assert read(*files, reading.options).result().digest == data.digest
    meta, arrays = to_arrays(data)
    assert from_arrays(json.loads(json.dumps(meta)), arrays).digest == data.digest
