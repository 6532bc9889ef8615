"""Two kinds of node, edge times and published splits."""

import io

import networkx as nx
import numpy as np
import pytest

from nrl_core.datasets import load
from nrl_core.datasets.advice import QuestionError

RATINGS = "userId,movieId,rating,timestamp\n1,1,4,964982703\n1,2,3,964981247\n2,1,5,964982224"


def lines(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def test_user_1_is_not_film_1(typed, links):
    data = typed(RATINGS)
    assert data.ids.tolist() == ["userId:1", "userId:2", "movieId:1", "movieId:2"]
    assert (data.source_ids.tolist(), data.graph.sides.tolist()) == (list("1212"), [False, False, True, True])
    assert (sorted(links(data).values()), data.edge_times.tolist()) == ([3, 4, 5], [964982703, 964981247, 964982224])
    assert typed(RATINGS, two_mode=False).graph.nodes == 2


@pytest.mark.parametrize("heading", ["movieId", "movie", "id"])
def test_a_node_table_may_describe_one_side(typed, heading):
    data = typed(RATINGS + "\n2,7,1,964982224", nodes=f"{heading},title\n7,Up\n1,Heat\n2,Jaws\n9,Unseen")
    assert data.names.tolist() == ["userId:1", "userId:2", "Up", "Heat", "Jaws", "Unseen"]
    assert (data.graph.degrees.tolist(), data.graph.sides.sum()) == ([2, 2, 1, 2, 1, 0], 4)
    part = load(data, largest_component=True)
    assert (part.source_ids.tolist(), len(part.graph.sides), len(part.edge_times)) == (list("12712"), 5, 4)


def test_movielens_needs_no_options(nrl_data):
    data = load(nrl_data / "MovieLens/ratings.csv", nodes=nrl_data / "MovieLens/movies.csv")
    assert (data.summary()["sides"], data.graph.edges) == ({"userId": 610, "movieId": 9742}, 100_836)
    assert data.names[data.ids == "movieId:1"] == "Toy Story (1995)"
    assert data.digest == load("movielens").digest


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("*Vertices 5 2\n*Matrix\n1 1 0\n0 1 1", [2, 3]),
        ("% bip unweighted\n1 1\n2 1", [2, 1]),
        (",x,y,z\na,1,0,0\nb,0,0,1", [2, 3]),
        ("woman,E1,E2,E3\nAna,1,0,1\nBo,0,1,1", [2, 3]),
        ("user,A,B,C\nAna,5,,\nBo,,3,\nCy,,1,4\nDi,2,,", [4, 3]),
        ("1 0 1 0\n0 1 1 1", [2, 4]),
        ("source,target\nu1,m1\nu1,m2\nu2,m1", [2, 2]),
        ("gene,disease\nTP53,cancer\nAPOE,dementia", [2, 2]),
        (lines("0,20", nx.bipartite.random_graph(20, 30, 0.3, seed=0).edges), [20, 30]),
    ],
)
def test_two_kinds_are_recognised(typed, text, sides):
    graph = typed(text).graph
    assert np.bincount(graph.sides).tolist() == sides
    assert np.not_equal(*graph.sides[graph.pairs.T]).all() and not graph.directed


def test_a_pajek_matrix_joins_rows_to_columns(typed, links):
    assert set(links(typed("*Vertices 5 2\n*Matrix\n1 1 0\n0 1 1"))) == {("1", "3"), ("1", "4"), ("2", "4"), ("2", "5")}


@pytest.mark.parametrize(
    ("header", "edges"),
    [
        ("citing,cited", [(new, 100 + (new * old) % 13) for new in range(20) for old in range(1, 5)]),
        ("paper_id,reference_id", nx.gn_graph(60, seed=0).edges),
        ("employee,manager", [(f"E{at}", f"M{at % 4}") for at in range(40)]),
        ("who,boss", [(f"E{at}", f"M{at % 4}") for at in range(40)]),
        ("child,parent", nx.balanced_tree(3, 3).edges),
        ("source,target", nx.star_graph(50).edges),
        ("a,b", np.random.default_rng(0).integers(0, 60, (400, 2))),
        ("user_id,friend_id", nx.karate_club_graph().edges),
    ],
)
def test_ordinary_graphs_have_one_kind(typed, header, edges):
    assert typed(lines(header, edges), header=True).graph.sides is None


@pytest.mark.parametrize("header", ["kundeId,wareId", "0,0"])
def test_two_numberings_under_unknown_headings_are_a_question(typed, header):
    text = lines(header, np.random.default_rng(0).integers(0, (40, 90), (900, 2)))
    with pytest.raises(QuestionError) as caught:
        typed(text)
    assert [typed(text, **answer.options).graph.nodes for answer in caught.value.answers] == [130, 90]


def test_the_sides_of_a_graph_file(typed, refusal):
    graph, stream = nx.davis_southern_women_graph(), io.BytesIO()
    graph.graph.clear()
    nx.write_graphml(graph, stream)
    data = typed(stream.getvalue())
    assert data.graph.sides.tolist() == [side == 1 for _, side in graph.nodes(data="bipartite")]
    assert data.graph.features is None and typed(stream.getvalue(), two_mode=False).graph.sides is None
    assert load(nx.path_graph(4), two_mode=True).graph.sides.tolist() == [False, True, False, True]
    assert load(np.triu(np.ones((3, 3))), two_mode=True).graph.nodes == 6
    assert "odd length" in refusal("*Vertices 3\n*Edges\n1 2\n2 3\n3 1", two_mode=True)


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        ("1970-01-09 1970-01-03T00:00:00Z 1970-01-05", [2, 4]),
        ("09/01/1970 03/01/1970 25/01/1970", [2, 24]),
        ("9-Jan-1970 3-Jan-1970 25-Jan-1970", [2, 24]),
        ("1/9/1970 1/3/1970 1/25/1970", [2, 24]),
    ],
)
def test_an_edge_has_the_time_of_its_first_row(typed, cells, days):
    data = typed("from,to,date\na,b,{}\nb,a,{}\nb,c,{}".format(*cells.split()))
    assert (data.edge_times / 86_400).tolist() == days


def test_a_slip_among_the_ratings_is_named(refusal):
    assert "row 5: the weight '#DIV/0!'" in refusal(RATINGS + "\n2,2,#DIV/0!,964982224")


def test_a_time_that_is_none_is_named(refusal):
    assert "row 3: 'soon' under on is not a time" in refusal("from,to,on\na,b,2024-01-05\nb,c,soon", time="on")


@pytest.mark.parametrize("stack", [np.stack, np.column_stack])
def test_the_first_published_split_is_used(typed, stack):
    parts, stream = np.array([[0, 0, 1, 2], [2, 1, 0, 0]]), io.BytesIO()
    masks = {f"{name}_masks": stack(parts == code) for code, name in enumerate(("train", "val", "test"))}
    np.savez(stream, edges=[[0, 1], [1, 2], [2, 3]], node_labels=[0, 0, 1, 1], **masks)
    data = typed(stream.getvalue())
    assert [part.tolist() for part in vars(data.split).values()] == [[0, 1], [2], [3]]
    assert data.homophily == pytest.approx((2 / 3, 1 / 2))
