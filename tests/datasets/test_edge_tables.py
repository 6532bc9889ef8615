"""Edge tables as people type and save them."""

import bz2
import gzip
import io

import openpyxl
import pytest

CLEAN = "source,target,weight\nSeñor,Zoë,2\nZoë,Ana María,0.5\n"
CLEAN_LINKS = {("Señor", "Zoë"): 2, ("Ana María", "Zoë"): 0.5}
PATH = {("a", "b"): 1, ("b", "c"): 1}


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def test_a_first_row_of_names_is_an_edge(typed, links):
    assert links(typed("Ana,Bo\nBo,Cy")) == {("Ana", "Bo"): 1, ("Bo", "Cy"): 1}


@pytest.mark.parametrize("case", [str.lower, str.upper, str.title])
@pytest.mark.parametrize(
    "header", ["Source,Target", "from;to", "node1\tnode2", "id_1,id_2", "Gene A,Gene B", "src dst", "FromId|ToId"]
)
def test_known_names_make_a_header(typed, links, header, case):
    separator = next(mark for mark in ",;\t| " if mark in header)
    assert links(typed(f"{case(header)}\nAna{separator}Bo")) == {("Ana", "Bo"): 1}


def test_text_above_numbers_is_a_header(typed, links):
    assert links(typed("caller,callee\n1,2\n2,3")) == {("1", "2"): 1, ("2", "3"): 1}
    assert links(typed("who,whom,calls\na,b,3\nb,c,4")) == {("a", "b"): 3, ("b", "c"): 4}


@pytest.mark.parametrize(
    "text", ["node1,node2\nnode2,node3", "user1,user2\nuser3,user4", "u,v\nv,w", "a,b\nb,c", "from,to\nto,from\nfrom,a"]
)
def test_nodes_named_like_columns_stay_nodes(typed, text):
    assert typed(text).graph.edges == 2


@pytest.mark.parametrize("text", ["a -> b\nb -> c", "a likes b\nb likes c", "who,does,whom\n\na,x,b\nb,y,c"])
def test_a_relation_between_the_ends(typed, links, text):
    assert links(typed(text, header="," in text)) == PATH


def test_a_first_row_that_may_be_a_header_is_pointed_out(typed, refusal):
    assert "header=true" in refusal("Person,Knows\nAna,Bo\nBo,Cy")
    assert "header=true" in typed("Person,Knows\nAna,Bo\nCy,Di").notes[0]


def test_the_header_can_be_overridden(typed):
    assert typed("who,whom\nAna,Bo", header=True).graph.nodes == 2
    assert typed("from,to\nAna,Bo", header=False).graph.nodes == 4


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("0 1\n7 8", ["0", "1", "7", "8"]),
        ("10 9\n2 9", ["2", "9", "10"]),
        ("source,target\nNA,null\nNA,nan", ["NA", "null", "nan"]),
        ("source,target\n001,1\n1,1.0", ["001", "1", "1.0"]),
        ("<b>x</b>,![](x)\n%{x},=1+1", ["<b>x</b>", "![](x)", "%{x}", "=1+1"]),
        ("%{x},a\n#python,a", ["%{x}", "a", "#python"]),
        ('source,target\n"Doe, J.", "say ""hi"""', ["Doe, J.", 'say "hi"']),
    ],
)
def test_ids_are_kept_as_typed(typed, text, ids):
    assert typed(text).ids.tolist() == ids


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("source;target;weight\na;b;0,5\nb;c;2", [0.5, 2]),
        ("a;b;0,5\nb;c;2,5", [0.5, 2.5]),
        ("a;b;1,250\nb;c;2", [1.25, 2]),
        ("a;b;1.234,5\nb;c;2", [1234.5, 2]),
        ('a,b,"1,250"\nb,c,2', [1250, 2]),
        ("weight,target,source\n3,b,a\n2e0,c,b", [3, 2]),
        ("score,other,node2,node1\n3,0.5,b,a\n2,0.1,c,b", [3, 2]),
        (",source,target,weight\n0,a,b,3\n1,b,c,2", [3, 2]),
        ("a b {'weight': 3, 'colour': 'red'}\nb c {}", [3, 1]),
        ("a,b\nb,c,2", [1, 2]),
    ],
)
def test_weights(typed, links, text, weights):
    assert links(typed(text)) == dict(zip(PATH, weights, strict=True))


@pytest.mark.parametrize(
    "content",
    [
        "Who knows whom\n" + CLEAN,
        "Calls from A to B, 2024\n,,\n" + CLEAN,
        "\n\n" + CLEAN.replace("\n", "\n\n,,\n"),
        "# exported by hand\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        f"```csv\n{CLEAN}```\n",
        CLEAN + "Total,,2.5",
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("2\n", "2\nsource,target,weight\n"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        gzip.compress(CLEAN.encode(), mtime=0),
        bz2.compress(CLEAN.encode()),
    ],
    ids=range(17),
)
def test_the_same_table_saved_another_way(typed, links, content):
    assert links(typed(content)) == CLEAN_LINKS


def test_a_workbook_with_a_title_and_a_sheet_of_nodes(typed, links, classes):
    edges = [["Our club"], [], [None, "Source", "Target", "Weight"], [None, 1, "NA", 0.5], [None, "NA", "007", 2]]
    data = typed(workbook(Nodes=[["id", "team"], [1, "red"], ["NA", "red"], ["007", "blue"]], Ties=edges), "a.xlsx")
    assert links(data) == {("1", "NA"): 0.5, ("007", "NA"): 2}
    assert classes(data) == {"1": "red", "NA": "red", "007": "blue"}


@pytest.mark.parametrize(
    ("text", "weight", "note"),
    [
        ("a,b,2\nb,a,2", 2, "1 edge listed in both directions"),
        ("a,b,2\na,b,3", 5, "Merged 1 repeated edge"),
        ("a,b,2\nb,a,3", 5, "may be directed"),
        ("a,b\na,b", 1, "Merged 1 repeated edge"),
        ("source,target,weight\na,b,", 1, None),
    ],
)
def test_repeats_and_mirrors(typed, links, text, weight, note):
    data = typed(text)
    assert links(data) == {("a", "b"): weight}
    assert note is None or note in " ".join(data.notes)


def test_zero_and_empty_weights(typed, links):
    data = typed("source,target,weight\na,b,0\nc,d,\nd,e,3")
    assert (data.ids.tolist(), links(data)) == (list("abcde"), {("c", "d"): 1, ("d", "e"): 3})
    assert data.notes == (
        "Gave weight 1 to 1 edge whose weight was empty.",
        "Dropped 1 edge of weight 0 and kept the nodes.",
    )


@pytest.mark.parametrize("weight", ["-1", "−1", "inf", "heavy", "1e300"])
@pytest.mark.parametrize("above", ["source,target,weight\n\na,b,2\n", "# no header\n\na,b,2\n"])
def test_a_bad_weight_names_its_row_and_can_be_ignored(typed, refusal, links, above, weight):
    message = refusal(f"{above}b,c,{weight}")
    assert message.startswith(f"edges.csv, row 4: the weight {weight!r}")
    assert "Ignore the weights: `weight=none`" in message
    assert links(typed(f"{above}b,c,{weight}", weight="none")) == PATH


@pytest.mark.parametrize("header", ["source,target,timestamp\n", "source,target,Year\n", ""])
def test_a_time_is_not_a_weight(typed, links, header):
    times = (1999, 2004) if header else (1082040961, 1082155839)
    assert links(typed(f"{header}a,b,{times[0]}\nb,c,{times[1]}")) == PATH


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Directed graph: x.txt\n# FromNodeId\tToNodeId\n2\t1", {("2", "1"): 1}),
        ("% asym posweighted\n% 1 2 2\n2 1  0.5", {("2", "1"): 0.5}),
        ("% sym unweighted\n2 1 1 1082040961\n2 1 1 1082040999", {("1", "2"): 1}),
        ("% bip unweighted\n1 1\n2 1", {("L1", "R1"): 1, ("L2", "R1"): 1}),
        ("Source,Target,Type\nb,a,Directed\nb,c,Undirected", {("b", "a"): 1, ("b", "c"): 1, ("c", "b"): 1}),
        ("# source, target, weight\n2,1,4", {("1", "2"): 4}),
    ],
)
def test_what_a_file_says_of_itself(typed, links, text, expected):
    assert links(typed(text)) == expected


def test_the_direction_can_be_overridden(typed, links):
    assert links(typed("b,a", directed=True)) == {("b", "a"): 1}
    assert links(typed("% asym unweighted\n2 1", directed=False)) == {("1", "2"): 1}


def test_an_edge_class_follows_the_order_of_the_pairs(typed):
    data = typed("source,target,relation\n3,2,foe\n1,1,self\n1,3,kin\n2,1,\n3,1,foe")
    found = [data.edge_labels.names[code] if code >= 0 else None for code in data.edge_labels.values]
    assert (data.graph.pairs.tolist(), found) == ([[0, 1], [0, 2], [1, 2]], [None, "kin", "foe"])
    assert "Kept the first class of 1 pair listed with several." in data.notes


def test_a_row_with_one_end_keeps_its_node(typed):
    data = typed("source,target\na,b\nc,")
    assert (data.ids.tolist(), data.graph.edges) == (["a", "b", "c"], 1)
    assert "1 row without a source or a target" in data.notes[0]


@pytest.mark.parametrize("units", [",,minutes", "-,-,min", "(id),(id),[min]", "name,name,min"])
def test_a_row_of_units_under_the_header_is_skipped(typed, links, units):
    data = typed(f"source,target,value\n{units}\na,b,2\nb,c,3")
    assert links(data) == {("a", "b"): 2, ("b", "c"): 3} and data.graph.nodes == 3
    assert "row of units" in " ".join(data.notes)


@pytest.mark.parametrize("twin", ["JOSÉ", "Jose\u0301", "\uff2aosé"])
def test_ids_that_look_alike_stay_apart_and_are_reported(typed, twin):
    data = typed(f"from,to\nJosé,Bo\nBo,{twin}")
    assert data.graph.nodes == 3 and f"as {twin} from José" in " ".join(data.notes)


def test_units_do_not_cost_a_node_table_its_features(typed):
    data = typed("a,b\nb,c", nodes="id,age,height\n,years,cm\na,30,170\nb,40,180\nc,50,160")
    assert data.graph.features.shape == (3, 2) and data.labels is None
    assert "row of units" in " ".join(data.notes)


@pytest.mark.parametrize(
    ("text", "edges"), [("from,to\nAna,Bo\n1,2\n2,3", 3), ("from,to,weight\ntext,name,\na,b,2\nb,c,1", 3)]
)
def test_a_first_edge_is_not_mistaken_for_units(typed, text, edges):
    assert typed(text).graph.edges == edges


@pytest.mark.parametrize(
    ("text", "row"), [("a,b,heavy", 1), ("a,b,heavy\nb,c,light", 1), ("a,b,2\nb,c,heavy\nc,d,heavy", 2)]
)
def test_words_in_an_unnamed_third_column_are_refused_as_weights(typed, refusal, text, row):
    assert f"row {row}: the weight 'heavy'" in refusal(text) and "weight=none" in refusal(text)
    assert typed(text, weight="none").graph.edges == len(text.splitlines())


@pytest.mark.parametrize("third", [("kin", "kin", "pal"), ("kin",) * 3, ("2024-01-05", "2024-02-01", "2024-03-09")])
def test_kinds_and_dates_in_an_unnamed_third_column_are_not_weights(typed, links, third):
    assert set(links(typed("a,b,{}\nb,c,{}\nc,d,{}".format(*third))).values()) == {1}


@pytest.mark.parametrize(
    "text",
    [
        "A,B,C,name\n0,2,0,A\n2,0,0.5,B\n0,0.5,0,C",
        "A,B,C,\n0,2,0,A\n2,0,0.5,B\n0,0.5,0,C",
        "0,2,0,A\n2,0,0.5,B\n0,0.5,0,C",
        "A,0,2,0\nB,2,0,0.5\nC,0,0.5,0",
        "name,A,B,C\n,-,-,-\nA,0,2,0\nB,2,0,0.5\nC,0,0.5,0",
    ],
)
def test_a_matrix_may_name_its_rows_on_either_side(typed, links, text):
    assert links(typed(text)) == {("A", "B"): 2, ("B", "C"): 0.5}
