"""Whatever the ids and numbers, other programs read back from each export what went in."""

import csv
import io
import json
import re
from dataclasses import replace
from urllib.parse import unquote
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from nrl_core.base import escaping
from nrl_core.base.dataset import Labels
from nrl_core.base.record import Record
from nrl_core.datasets import File, read_vectors
from nrl_core.export import Outcome, offered, vectors
from nrl_core.runs.run import Embedding, Run
from nrl_core.storage import archive
from tests.support.graphs import dataset

pytestmark = pytest.mark.usefixtures("home")

AWKWARD = ["=1+1", "'=1+1", "@ana", "-1", "001", "1.0", "NA", "a b", "a%20b", 'say "hi", x', "<b>x</b>", "Señor", "$x$"]
AWKWARD += ["</script><!--", "a\tb", "a\nb"]
# A run of XML's forbidden characters is tested on its own, below.
TEXT = st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"]), min_size=1, max_size=8) | st.sampled_from(AWKWARD)
IDS = st.lists(TEXT, min_size=3, max_size=8, unique=True)
NUMBERS = st.floats(width=32, allow_nan=False, allow_infinity=False)
FACTS = {"algorithm": "elsewhere", "parameters": {}, "options": {}, "tasks": [], "metric": "cosine", "version": "1"}
FACTS |= {"supervised": False, "seconds": 1.0, "created": "2027-01-01T00:00:00+00:00"}


@st.composite
def embeddings(draw):
    ids = draw(IDS)
    return Embedding(ids, draw(arrays(np.float32, (len(ids), draw(st.integers(1, 4))), elements=NUMBERS)))


def outcome_of(ids, directed=False):
    """A weighted ring with a loop, in which each id is also a class."""
    network = nx.cycle_graph(len(ids), nx.DiGraph if directed else nx.Graph)
    network.add_weighted_edges_from([(0, 1, 2.5), (2, 2, 0.125)])
    labels = Labels(tuple(ids), np.arange(len(ids)))
    data = replace(dataset(network), ids=np.array(ids, dtype=object), labels=labels)
    points = np.random.default_rng(0).standard_normal((len(ids), 3), dtype=np.float32)
    saved = {"vectors": points, "losses": np.array([[1.0, 0.5]]), "frame_progress": np.ones(1)}
    return Outcome(Run("test", data, Record({}, FACTS, saved)), layout=Record(arrays={"points": points[:, :2]}))


def csv_rows(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def unguarded(cell):
    """The rule that docs/exports.md gives."""
    return cell[1:] if re.match(r"'+\s*[=+\-@\t\r]", cell) else cell


@given(embeddings())
def test_parquet_is_exact(embedding):
    frame = pd.read_parquet(io.BytesIO(vectors.as_parquet(embedding)))
    assert frame["id"].tolist() == embedding.ids
    assert frame.iloc[:, 1:].to_numpy().tobytes() == embedding.vectors.tobytes()


@given(embeddings())
@example(Embedding(AWKWARD, np.ones((len(AWKWARD), 1), dtype=np.float32)))
def test_csv_holds_no_formula_and_gives_everything_back(embedding):
    _, *rows = csv_rows(vectors.as_csv(embedding))
    assert [unguarded(row[0]) for row in rows] == embedding.ids
    assert np.array_equal(np.array([row[1:] for row in rows], dtype=np.float32), embedding.vectors)
    for (cell, *_), given_id in zip(rows, embedding.ids, strict=True):
        assert cell[0] not in "=+-@" or np.isfinite(float(cell))
        assert cell == given_id or not given_id[0].isalnum()


@given(embeddings())
def test_word2vec_text_has_one_word_per_id(embedding):
    head, *lines = (line.split() for line in vectors.as_word2vec(embedding).decode().splitlines())
    assert tuple(map(int, head)) == embedding.vectors.shape
    assert np.array_equal(np.array([line[1:] for line in lines], dtype=np.float32), embedding.vectors)
    has_spaces = any(letter.isspace() for letter in "".join(embedding.ids))
    assert [unquote(line[0]) if has_spaces else line[0] for line in lines] == embedding.ids


@given(st.lists(st.text("'=-1a% \t\n\r\x01\uffff", min_size=1, max_size=4), unique=True, max_size=40))
def test_respelling_keeps_ids_apart(ids):
    for respell in (escaping.not_formulas, escaping.as_words, escaping.as_cells, escaping.as_xml):
        assert len(set(respell(ids))) == len(ids)
    assert not re.search("[\x01\uffff]", "".join(escaping.as_xml(ids)))


@given(IDS, st.booleans())
@example(AWKWARD, True)
def test_gephi_files_hold_the_same_graph(ids, directed):
    outcome = outcome_of(ids, directed)
    for name, parse in (("network.graphml", nx.read_graphml), ("network.gexf", nx.read_gexf)):
        network = parse(io.BytesIO(offered(outcome)[name]()))
        assert list(network) == ids
        assert network.is_directed() == directed
        assert np.array_equal(nx.to_numpy_array(network), outcome.data.graph.adjacency.toarray())
        assert [label for _, label in network.nodes("class")] == ids
        assert np.allclose([x for _, x in network.nodes("map_x")], outcome.points[:, 0])


@settings(max_examples=10)
@given(IDS)
@example(AWKWARD)
def test_tables_and_the_web_page_keep_text_as_text(ids):
    files = offered(outcome_of(ids))
    cells = [row[0] for row in openpyxl.load_workbook(io.BytesIO(files["node_table.xlsx"]())).active.iter_rows(2)]
    assert [(cell.value, cell.data_type) for cell in cells] == [(each, "s") for each in ids]
    head, *rows = csv_rows(files["node_table.csv"]())
    assert [unguarded(row[head.index("label")]) for row in rows] == ids
    lines = files["projector_metadata.tsv"]().decode().split("\n")[:-1]
    assert len(lines) - 1 == len(files["projector_vectors.tsv"]().splitlines()) == len(ids)
    assert len({line.count("\t") for line in lines}) == 1
    content = files["explore.html"]().decode().partition('id="content">')[2].partition("</script")[0]
    assert json.loads(content)["channels"]["scene"]["names"] == ids


@given(IDS, st.booleans())
def test_a_run_file_holds_the_run(ids, directed):
    run = outcome_of(ids, directed).run
    opened = archive.unpack(File("run.nrl", archive.pack(run)))
    assert opened.data.digest == run.data.digest
    assert np.array_equal(opened.vectors, run.vectors)


def test_exported_vectors_can_be_imported_again():
    outcome = outcome_of(AWKWARD[:-2])
    for name in ("vectors.csv", "vectors.parquet", "vectors.w2v.txt"):
        found, _ = read_vectors(File(name, offered(outcome)[name]()), outcome.data)
        assert np.array_equal(found, outcome.run.vectors), name


def test_a_figure_shows_names_as_typed_in_the_colours_of_the_page():
    outcome = outcome_of(["$x$", "<b>x</b>", "=1+1", "_a", "東京"], directed=True)
    svg = offered(outcome)["pictures.svg"]()
    texts = [text.text for text in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]
    assert all(texts.count(name) == 3 for name in outcome.data.ids)  # in both pictures and the legend
    assert all(mark.colour.encode() in svg for mark in outcome.colourings[0].marks[:5])
