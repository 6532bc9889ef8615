"""What the Data page makes of dropped files, and vectors trained elsewhere."""

import io
import re

import numpy as np
import pytest

import nrl_core as nrl
from dashboard.data.draft import Draft
from nrl_core.datasets import File
from nrl_core.errors import InputError
from nrl_core.export import Outcome, offered
from nrl_core.runs import experiment
from nrl_core.runs.imported import import_request
from nrl_core.storage import archive
from nrl_core.storage.store import Store

pytestmark = pytest.mark.usefixtures("home")

TIES = File("ties.csv", b"from,to,weight\nAna,Bo,1\nBo,Cy,2\nCy,Ana,1\nCy,Di,3\nEd,Flo,1\n")
PEOPLE = File("people.csv", b"person,team,age\nAna,A,41\nBo,A,29\nCy,B,35\nDi,B,52\nEd,A,23\nFlo,B,60\n")
PICTURE = File("photo.csv", b"\x89PNG" + bytes(999))


def draft_of(*files):
    draft = Draft()
    draft.use(files)
    return draft


def npy(array):
    np.save(buffer := io.BytesIO(), array)
    return File("theirs.npy", buffer.getvalue())


@pytest.mark.parametrize("files", [(TIES, PEOPLE), (PEOPLE, TIES)])
def test_two_files_come_in_any_order_whatever_their_names(files):
    data = draft_of(*files).reading.result()
    assert (data.graph.nodes, data.graph.edges, data.labels.names) == (6, 5, ("A", "B"))


def test_a_bad_weight_does_not_turn_the_files_round():
    draft = draft_of(PEOPLE, File("ties.csv", TIES.content.replace(b"Di,3", b"Di,heavy")))
    assert "row 5" in str(draft.reading.error)
    draft.correct("weight", "")
    assert draft.reading.result().graph.edges == 5


def test_a_stray_file_loses_nothing():
    draft = draft_of(TIES, PEOPLE)
    draft.correct("largest_component", True)
    draft.use([PICTURE])
    assert "is a picture" in draft.refusal
    assert draft.reading.result().ids.tolist() == ["Ana", "Bo", "Cy", "Di"]


def test_a_third_file_is_refused_until_it_is_removed():
    draft = draft_of(TIES, PEOPLE, PICTURE)
    assert "3 files" in str(draft.reading.error)
    draft.remove(2)
    assert draft.reading.result().labels.names == ("A", "B")


@pytest.mark.parametrize("files", [(TIES, PEOPLE), (PEOPLE, TIES), (PICTURE, TIES, PEOPLE)])
def test_files_may_come_one_at_a_time(files):
    draft = Draft()
    for file in files:
        draft.use([file])
    assert draft.files == [TIES, PEOPLE]


@pytest.mark.parametrize("prefix", ["", "fixed "])
@pytest.mark.parametrize("fixed", ["edges", "nodes", "both"])
def test_a_corrected_file_takes_the_place_of_the_old_and_keeps_the_corrections(fixed, prefix):
    draft = draft_of(TIES, PEOPLE)
    draft.answer({"directed": True, "features": ()})
    draft.title = "Office"
    ties = File(prefix + TIES.name, TIES.content + b"Di,Ed,1\n")
    people = File(prefix + PEOPLE.name, PEOPLE.content.replace(b"Flo,B", b"Flo,C"))
    draft.use({"edges": [ties], "nodes": [people], "both": [people, ties]}[fixed])
    data = draft.reading.result()
    assert (data.graph.edges, len(data.labels.names)) == {"edges": (6, 2), "nodes": (5, 3), "both": (6, 3)}[fixed]
    assert data.graph.directed and data.graph.features is None and draft.title == "Office"


def test_a_correction_goes_when_its_column_does():
    draft = draft_of(TIES, PEOPLE)
    draft.answer({"directed": True, "weight": "weight", "label": "team"})
    draft.use([File(each.name, re.sub(b"weight|team", b"strength", each.content)) for each in (TIES, PEOPLE)])
    assert draft.corrections == {"directed": True} and draft.reading.result().graph.edges == 5


def test_another_graph_starts_afresh():
    draft = draft_of(TIES, PEOPLE)
    draft.correct("directed", True)
    draft.use([other := File("calls.csv", b"from,to\nAna,Cy\nAna,Ed\nEd,Cy\n")])
    assert (draft.files, draft.corrections) == ([other], {})


def test_a_collection_may_come_in_parts_and_be_replaced():
    parts = {"A": b"1,2\n2,1\n3,4\n4,3\n", "graph_indicator": b"1\n1\n2\n2\n", "graph_labels": b"0\n1\n"}
    draft = draft_of(TIES)
    for name, content in parts.items():
        draft.use([File(f"TOY_{name}.txt", content)])
    assert draft.reading.result().labels.names == ("Class 0", "Class 1")
    draft.use([TIES])
    assert draft.files == [TIES]


def test_choosing_the_target_as_the_source_turns_the_edges_round():
    draft = draft_of(TIES)
    draft.correct("directed", True)
    for source, expected in (("to", 3), ("from", 0)):
        draft.correct("source_column", source)
        data = draft.reading.result()
        assert data.graph.adjacency[data.ids.tolist().index("Di")].sum() == expected


def test_the_label_is_never_also_a_feature():
    draft = draft_of(TIES, PEOPLE)
    draft.correct("features", ("age", "team"))
    draft.correct("label", "")
    assert draft.reading.result().graph.features.shape[1] == 3
    draft.correct("label", "team")
    assert draft.reading.result().graph.features.shape[1] == 1


def test_imported_vectors_score_as_they_did_but_hold_out_no_links(run):
    lines = offered(Outcome(run))["vectors.w2v.txt"]().splitlines()
    request = import_request(run.data, File("theirs.txt", b"\n".join([lines[0], *lines[:0:-1]])))
    imported = Store().save_run(request, experiment.perform(request), 0.1)
    assert np.array_equal(imported.vectors, run.vectors)
    assert {"accuracy", "purity"} <= imported.scores.keys()
    assert imported.scores.items() <= run.scores.items()
    assert not any("link" in name or "adamic" in name for name in imported.scores)
    assert "imported from theirs.txt" in imported.notes[0]
    assert not imported.is_repeatable
    files = offered(Outcome.of(imported))
    assert "predicted_links.csv" in files and "repeat.py" not in files
    assert archive.unpack(File("run.nrl", files["run.nrl"]())).scores == imported.scores


def test_other_vectors_under_the_same_name_are_another_run():
    data, vectors = nrl.load("mutag"), np.random.default_rng(0).random((188, 5))
    assert import_request(data, npy(vectors)).id == import_request(data, npy(vectors.copy())).id
    assert import_request(data, npy(vectors)).id != import_request(data, npy(vectors + 1)).id
    assert import_request(data, npy(vectors)).metric(5) == "euclidean"
    with pytest.raises(InputError, match="scale the vectors down"):
        import_request(data, npy(vectors * 1e30))
