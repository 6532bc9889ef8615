"""What the Data page makes of dropped files, and vectors trained elsewhere."""

import io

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


def test_a_stray_file_loses_no_correction():
    draft, picture = draft_of(TIES), File("photo.csv", b"\x89PNG" + bytes(999))
    draft.correct("largest_component", True)
    for files, cause in (([picture, TIES], "is a picture"), ([picture, PEOPLE, TIES], "3 files")):
        draft.use(files)
        assert cause in str(draft.reading.error)
    draft.use([PEOPLE, TIES])
    assert draft.reading.result().ids.tolist() == ["Ana", "Bo", "Cy", "Di"]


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
