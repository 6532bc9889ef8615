"""An upload is itself whatever its name, and what was deleted stays gone."""

import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as some
from streamlit.testing.v1 import AppTest

import nrl_core as nrl
from dashboard.runs import table
from dashboard.server import visitor
from dashboard.shared import sources
from dashboard.shared.choosing import distinct
from nrl_core.base.record import Record
from nrl_core.datasets import File
from nrl_core.errors import StoreError
from nrl_core.export import Outcome, write_folder
from nrl_core.runs import questions
from nrl_core.runs.request import Request, is_about
from nrl_core.storage import archive, store
from nrl_core.storage.store import Store
from tests.support.servers import ROOT

pytestmark = pytest.mark.usefixtures("home")


@pytest.fixture(autouse=True)
def local_user(monkeypatch):
    monkeypatch.setattr(visitor, "is_shared", lambda: False)


TIES = File("ties.csv", b"from,to\na,b\nb,c\nc,a\nc,d\nd,e\ne,f\nf,d\n")


def upload(first_name="Ana"):
    people = f"id,name,team\na,{first_name},A\nb,Bo,A\nc,Cy,A\nd,Di,B\ne,Ed,B\nf,Flo,B\n"
    return Store().save_data(nrl.load(TIES, nodes=File("people.csv", people.encode())), uploaded=True)


def trained(data, seed=0):
    return nrl.run(Store().open_data(data) if isinstance(data, str) else data, "svd", dimensions=2, seed=seed, tasks=[])


def test_uploads_that_differ_in_a_name_alone_have_their_own_runs():
    old, new = upload("Anna"), upload("Ana")
    first, second = trained(old), trained(new)
    assert first.data.digest == second.data.digest and first.id != second.id
    Store().delete_data(old, with_runs=True)
    assert list(Store().listing("runs")) == [second.id]
    assert Store().open_run(second.id).data.names[0] == "Ana"


def test_a_renamed_upload_keeps_its_runs_and_they_take_the_name():
    name = upload()
    held = Store().open_data(name)
    run = trained(held)
    Store().rename_data(name, " Office\n2024 ")
    assert not sources.is_current(held) and sources.open_data(name, {}).card.title == "Office 2024"
    assert trained(name).id == run.id
    trained(held, seed=1)
    assert table.frame(Store().listing("runs"))["data"].tolist() == ["Office 2024"] * 2
    assert list(Store().listing("data")) == [name]


def test_a_changed_copy_of_saved_data_is_other_data():
    name = upload()
    run = trained(replace(Store().open_data(name), labels=None))
    assert run.record.facts["data"] != name and Store().open_run(run.id).data.labels is None
    (shuffled := Store().open_data(name)).labels.values[:] = [0, 1] * 3
    assert trained(shuffled).record.facts["data"] != name
    assert trained(name).data.labels.values.tolist() == [0, 0, 0, 1, 1, 1]


def test_sides_ids_times_and_the_reading_are_kept():
    rows = b"userId,movieId,rating,timestamp\n1,1,4,10\n1,2,3,20\n2,1,5,30\n3,2,1,40\n"
    data = nrl.load(File("ratings.csv", rows), two_mode=True, time="timestamp")
    run = trained(Store().save_data(replace(data, how_read="As typed."), uploaded=True))
    for kept in (Store().open_run(run.id).data, archive.unpack(File("run.nrl", archive.pack(run))).data):
        assert (kept.digest, kept.how_read, kept.side_names) == (data.digest, "As typed.", ("userId", "movieId"))
        assert sorted(kept.source_ids[kept.graph.sides]) == ["1", "2"] and "movieId:2" in kept.ids
        assert sorted(kept.edge_times) == [10, 20, 30, 40]


@given(some.lists(some.sampled_from(["a", "b", "a (2)", "a (3)", "a (2) (2)"])))
def test_no_two_options_share_a_label_and_the_first_keeps_its_own(labels):
    shown = list(distinct(dict(enumerate(labels))).values())
    assert len(set(shown)) == len(labels)
    assert all(shown[labels.index(label)] == label for label in labels)


def data_box():
    import streamlit as st

    from dashboard.shared import choosing, sources

    st.session_state["chosen"] = choosing.choose("Data", sources.titles(), st.session_state["chosen"], "data")


def test_the_data_box_tells_uploads_of_one_name_apart():
    page = AppTest.from_function(data_box, default_timeout=60)
    page.session_state["chosen"] = old = upload("Anna")
    page.run()
    new = upload("Ana")
    assert page.run().run().session_state["chosen"] == old
    assert page.selectbox[0].select(new).run().run().session_state["chosen"] == new


def test_a_page_that_still_holds_a_deleted_upload_cannot_bring_it_back():
    name = upload()
    run = trained(held := Store().open_data(name))
    Store().delete_data(name, with_runs=True)
    with pytest.raises(StoreError, match="deleted"):
        trained(held, seed=1)
    late = Store().save_if_possible(Request.checked(held, "svd", tasks=[]), run.record, 1)
    assert "deleted" in late.unsaved and not sources.is_current(held)
    assert not list(Store().folder.glob("*/*"))
    assert upload() == name and not Store().was_deleted(run.id)


def test_a_deleted_run_is_known_as_such_until_it_is_made_again(run):
    assert not Store().was_deleted(run.id)
    Store().delete_run(run.id)
    assert Store().was_deleted(run.id) and not Store("visitor-1").was_deleted(run.id)
    with pytest.raises(StoreError, match="has been deleted"):
        Store().rename_run(run.id, "Too late")
    assert not Store().was_deleted(nrl.run("karate", "svd", dimensions=4).id)


def test_deleting_takes_drawings_and_projections_but_not_those_of_others(run, home):
    def cached():
        return {path.name for path in home.glob("cache/*")}

    Outcome.of(run)
    karate = cached()
    name, twin = upload("Anna"), upload("Ana")
    Outcome.of(own := trained(name))
    Record().write(selections := Store().folder / "selections" / own.data.digest / "key")
    drawn, karate_drawn = ({key for key in cached() if is_about(key, each.data.digest)} for each in (own, run))
    assert questions.layout(own.data).key in drawn and cached() - karate - drawn
    store.keep_in_cache("0123456789abcdef", Record())  # as 0.2.0 named them
    Store().delete_data(name, with_runs=True)
    assert cached() == karate | drawn and selections.exists()
    Store().delete_data(twin)
    assert cached() == karate and not selections.exists()
    Store().delete_run(run.id)
    assert cached() == karate_drawn and questions.layout(run.data).key in karate_drawn


KILLED = """
import os, pathlib, sys
from nrl_core.export import folder
from nrl_core.storage.store import Store

folder.Outcome.of = lambda *arguments, **options: None
folder.offered = lambda outcome: {"vectors.csv": lambda: b"half", "scores.json": lambda: b"done"}
move = pathlib.Path.replace
pathlib.Path.replace = lambda draft, target: move(draft, target) and os._exit(9)
folder.write_folder(Store().open_run(sys.argv[1]), sys.argv[2])
"""


def test_the_next_export_clears_up_after_a_killed_one(run, tmp_path):
    out = tmp_path / "out"
    assert subprocess.run([sys.executable, "-c", KILLED, run.id, out], cwd=ROOT, check=False).returncode == 9
    assert list(out.glob(".writing-*")) and (out / "vectors.csv").read_bytes() == b"half"
    (out / ".writing-tips.md").write_text("her own")
    write_folder(run, out)
    assert [path.name for path in out.glob(".writing-*")] == [".writing-tips.md"]
    assert (out / "vectors.csv").read_bytes() != b"half"
