"""Which column is which."""

import pickle

import numpy as np
import pandas as pd
import pytest

from nrl_core.datasets import File, ReadOptions, graph_likeness, load, read
from nrl_core.datasets.advice import QuestionError, for_page, for_shell
from tests.datasets.test_edge_tables import workbook

TRIANGLE = [["who", "whom"], ["Ana", "Bo"], ["Bo", "Cy"], ["Cy", "Ana"]]


def pairs(data):
    return {"-".join(sorted(ends)) for ends in data.ids[data.graph.pairs].tolist()}


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


@pytest.fixture(scope="module")
def question(typed):
    def asked(*content, **options):
        with pytest.raises(QuestionError) as caught:
            typed(*content, **options)
        return caught.value

    return asked


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (",character,partner\n0,Ana,Bo\n1,Cy,Bo", "Ana-Bo Bo-Cy"),
        ('"","V1","V2"\n"1","Ana","Bo"\n"2","Cy","Bo"', "Ana-Bo Bo-Cy"),
        ("Unnamed: 0,person,friend\n0,Ana,Bo\n1,Cy,Bo", "Ana-Bo Bo-Cy"),
        (",a,b\n0,1,2\n1,2,3\n2,0,3", "1-2 2-3 0-3"),
        ('"from" "to"\n"2" "a" "b"\n"5" "b" "c"', "a-b b-c"),
        ('"from" "to"\n"2" 7 8\n"5" 8 9', "7-8 8-9"),
        ("source,target\na,b,1\nc,d,2", "a-b c-d"),
        ("0,1\nAna,Bo\nBo,Cy", "Ana-Bo Bo-Cy"),
        ("friendship_id,user_id,friend_id\n1,10,11\n2,11,12\n3,12,10", "10-11 11-12 10-12"),
        ("date,from_account,to_account,amount\n2024-01-05,A,B,5\n2024-01-06,C,D,7", "A-B C-D"),
        ("trip_id,start_station_id,end_station_id\n1,2,3\n2,3,1\n3,1,4", "2-3 1-3 1-4"),
        (":START_ID(Person),since:int,:END_ID(Person)\n1,2001,2\n2,2004,3", "1-2 2-3"),
        ("20 7 9\n20 7 8\n40 7 5\n60 8 5\n80 9 5", "7-9 7-8 5-7 5-8 5-9"),
        ("0 1 4\n1 2 3\n2 3 1", "0-1 1-2 2-3"),
        ("0 1 5\n7 8 1", "0-1 7-8"),
        ("1 101 5\n1 102 3\n2 101 2\n3 103 1", "1-101 1-102 101-2 103-3"),
        ("id,name,manager_id\n1,Ana,\n2,Bo,1\n3,Cy,1\n4,Di,2", "1-2 1-3 2-4"),
        ("from,to,one,other\n2001,2004,Ana,Bo\n2002,2009,Bo,Cy\n1999,2003,Cy,Ana", "Ana-Bo Bo-Cy Ana-Cy"),
        ("Name,Friend 1,Friend 2\nAna,Bo,Cy\nBo,Ana,\nCy,Di,Ed", "Ana-Bo Ana-Cy Cy-Di Cy-Ed"),
        ("Name,Year,Friend 1,Friend 2\nAna,1,Bo,Cy\nBo,2,Ana,\nCy,1,Di,Ed", "Ana-Bo Ana-Cy Cy-Di Cy-Ed"),
        ("ana;bo;cy;di\nbo;cy\ndi\ned;ana", "ana-bo ana-cy ana-di bo-cy ana-ed"),
        ("1 2 3 4\n2 3\n3 4 1\n4 1", "1-2 1-3 1-4 2-3 3-4"),
        ("Employee,Works with\nAna,Bo\nBo,Cy\nCy,Ana", None),
        ("user,item\nAna,Tea\nBo,Tea\nBo,Pen", "Ana-Tea Bo-Tea Bo-Pen"),
        ("wer,wen\nAna,Bo\nBo,Cy", "Ana-Bo Bo-Cy"),
        ("Ana,Bo\nCy,Di\nEd,Flo", "Ana-Bo Cy-Di Ed-Flo"),
        (
            "SUID,interaction,name,selected\n71,pp,A (pp) B,false\n72,pd,B (pd) C (x),false",
            "A-B B-C_(x)",
        ),
        ('paper,authors\nP1,"Ana; Bo"\nP2,"Ana; Di"', "Ana-P1 Bo-P1 Ana-P2 Di-P2"),
        ('paper,author\nP1,"Doe, J."\nP2,"Roe, J."', "Doe,_J.-P1 P2-Roe,_J."),
        ("Ana Li,Bo Chen\nBo Chen,Cy\nCy", "Ana_Li-Bo_Chen Bo_Chen-Cy"),
        ("Ana: Bo, Cy\nBo: Cy\nCy: Di, Ed", "Ana-Bo Ana-Cy Bo-Cy Cy-Di Cy-Ed"),
        ("name,friends\nAna,\"['Bo', 'Cy']\"\nBo,['Cy']\nCy,[]", "Ana-Bo Ana-Cy Bo-Cy"),
        ("1::7::5\n2::7::3", "1-7 2-7"),
        ("Ana Li - Bo Chen", "Ana_Li-Bo_Chen"),
        ("Ana Li -> Bo Chen\nBo Chen -> Cy", "Ana_Li-Bo_Chen Bo_Chen-Cy"),
    ],
)
def test_the_ends(typed, question, text, expected):
    if expected is None:
        readings = [pairs(typed(text, **answer.options)) for answer in question(text).answers]
        assert {"Ana-Bo", "Bo-Cy", "Ana-Cy"} in readings
        return
    data = typed(text)
    assert pairs(data) == {pair.replace("_", " ") for pair in expected.split()}
    assert data.graph.degrees.all()
    reading = read(File("edges.csv", text.encode()))
    assert read(File("edges.csv", text.encode()), None, reading.options).result().digest == data.digest


def test_ends_far_apart_in_a_large_table(typed):
    rng = np.random.default_rng(0)
    ends = rng.integers(0, 20_000, (30_000, 2))
    frame = pd.DataFrame({"p": rng.integers(1, 9, len(ends)), "q": ends[:, 0], "r": ends[:, 1]})
    assert "from “q” to “r”" in typed(frame.to_csv()).how_read


def test_a_question_offers_each_reading_and_names_the_option_for_each_front(question):
    asked = question("p,q,r,s\nAna,Bo,Ox,Pig\nBo,Cy,Pig,Ox\nCy,Ana,Ox,Hen\nAna,Di,Hen,Pig", header=True, weight="none")
    assert {tuple(answer.options.values()) for answer in asked.answers} == {("p", "q"), ("r", "s")}
    assert "--data-set source_column=p --data-set target_column=q" in for_shell(str(asked))
    assert "“Source: p” “Target: q”" in for_page(str(asked))
    assert pickle.loads(pickle.dumps(asked)).answers == asked.answers


@pytest.mark.parametrize("text", ["id,age,team\n1,30,a\n2,41,b\n3,25,a", "name,age,height\nAna,30,170\nBo,41,180"])
def test_a_node_table_alone_is_not_read_as_edges(refusal, text):
    assert "looks like a table of nodes" in refusal(text)


def test_a_pasted_row_with_another_separator_is_named(refusal):
    assert "row 2: 'Bo Cy' is not split" in refusal("Ana, Bo\nBo Cy\nCy, Ana")


def test_row_names_are_not_the_ids_where_a_column_is(typed, classes):
    nodes = '"","student","team"\n"1",3,"blue"\n"2",4,"blue"\n"3",1,"red"\n"4",2,"red"'
    data = typed("from,to\n1,2\n2,3\n3,4", nodes=nodes)
    assert (classes(data), data.graph.features) == ({"1": "red", "2": "red", "3": "blue", "4": "blue"}, None)


def test_two_columns_that_could_each_be_the_ids(typed, question):
    nodes = "id,pupil,team\n1,3,blue\n2,4,blue\n3,1,red\n4,2,red"
    asked = question("from,to\n1,2\n2,3\n3,4", nodes=nodes)
    assert {answer.options["id_column"] for answer in asked.answers} == {"id", "pupil"}
    assert "matched by pupil" in typed("pupil_a,pupil_b\n1,2\n2,3\n3,4", nodes=nodes).how_read


def test_bookkeeping_and_copies_of_the_label_are_only_for_colour(typed):
    rng = np.random.default_rng(0)
    red = rng.random(12) < 0.5
    columns = {"SUID": rng.choice(9999, 12), "root_index": -np.arange(12), "student_id": rng.choice(9999, 12)}
    columns |= {"Unnamed: 0": np.arange(12), "selected": np.arange(12) < 3, "q": rng.permutation(12) + 50}
    columns |= {"is_red": red, "red": red * 1, "blue": 1 - red}
    frame = pd.DataFrame({"name": list("abcdefghijkl"), **columns, "team": np.where(red, "red", "blue"), "age": 20})
    data = typed("a,b\nb,c", nodes=frame.assign(age=rng.integers(20, 30, 12)).to_csv(index=False))
    assert (data.card.labels, data.feature_names) == ("team", ("age",))
    assert set(columns) <= set(data.columns)


@pytest.mark.parametrize(("heading", "nodes", "values"), [("value", 110, 37), ("area", 12_000, 5000)])
def test_a_column_of_many_values_is_not_the_label(typed, heading, nodes, values):
    rows = [(node, f"{'' if heading == 'value' else 'AB '}{node % values}") for node in range(nodes)]
    data = typed("0,1", nodes=table(f"id,{heading}", rows))
    assert data.labels is None and heading in data.columns


@pytest.mark.parametrize("titles", [("Sheet1", "Sheet2"), ("Ties", "LinkedIn profiles")])
@pytest.mark.parametrize("edges_first", [True, False])
@pytest.mark.parametrize("loners", [0, 6])
def test_sheets_are_told_apart_by_their_content(typed, classes, titles, edges_first, loners):
    teams = {"Ana": "red", "Bo": "red", "Cy": "blue"} | {f"N{at}": "blue" for at in range(loners)}
    sheets = list(
        zip(titles, ([*TRIANGLE, ["Bo", "Ana"]], [["person", "team"], *map(list, teams.items())]), strict=True)
    )
    data = typed(workbook(**dict(sheets if edges_first else sheets[::-1]), Notes=[["Asked in May"]]), "a.xlsx")
    assert (data.graph.edges, classes(data), data.card.title) == (3, teams, "a")
    assert all(f"a.xlsx ({title})" in data.how_read for title in titles)
    assert "Left 1 sheet of a.xlsx unread: Notes" in " ".join(data.notes)


def test_edges_on_two_sheets_are_a_choice(typed, question):
    content = workbook(**{"2023": TRIANGLE, "2024": [["who", "whom"], ["Cy", "Di"], ["Di", "Ed"]]})
    answers = question(content, "a.xlsx").answers
    assert [typed(content, "a.xlsx", **answer.options).graph.edges for answer in answers] == [5, 3, 2]
    assert read(File("a.xlsx", content)).sheets == ("2023", "2024")
    short = workbook(**{"2023": TRIANGLE[:3], "2024": [["who", "whom"], ["Ana", "Cy"], ["Cy", "Di"]]})
    assert typed(short, "a.xlsx", sheet=2024).ids.tolist() == ["Ana", "Cy", "Di"]
    assert typed(content, "a.xlsx", sheet=2024, node_sheet="none").graph.edges == 2


def test_two_files_are_told_apart_by_their_content(classes):
    people, ties = File("b.csv", b"who,team\nAna,x\nBo,x\nCy,y"), File("LinkedIn.csv", b"Ana,Bo\nBo,Cy\nAna,Cy")
    assert graph_likeness(ties) > 1 > graph_likeness(people)
    assert classes(load([people, ties])) == {"Ana": "x", "Bo": "x", "Cy": "y"}


def test_the_sentence_names_every_role():
    edges = File("calls.csv", b"when,from,to,minutes\n2024-01-05,Ana,Bo,3\n2024-01-06,Bo,Cy,9")
    nodes = File("people.csv", "who,team,age\nAna,Süd,30\nBo,Süd,41\nCy,Nord,25".encode("utf-16"))
    assert read(edges, nodes, ReadOptions(directed=True)).result().how_read == (
        "Read calls.csv (UTF-8) as directed edges from “from” to “to”, weighted by minutes, timed by when; "
        "people.csv (UTF-16), matched by who, gives the label team and the feature age."
    )
