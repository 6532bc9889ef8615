"""The Data page as Streamlit runs it, without a browser."""

import io
from unittest.mock import Mock

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import nrl_core as nrl
from dashboard.server import visitor
from dashboard.shared import sources
from nrl_core.datasets import File, ReadOptions
from nrl_core.storage.store import Store

TIES = b"from,to,weight\nAna,Bo,1\nBo,Cy,2\nCy,Ana,1\nCy,Di,3\n"
PEOPLE = b"id,team\nAna,A\nBo,A\nCy,A\nDi,B\n"
RATINGS = b"userId,movieId,rating,timestamp\n1,1,4,964982703\n1,2,3,964981247\n2,1,5,964982224\n"


@pytest.fixture(autouse=True)
def local_user(home, monkeypatch):
    monkeypatch.setattr(visitor, "is_shared", lambda: False)


def data_page():
    from dashboard.data import page

    page.show()


def opened(**query):
    page = AppTest.from_function(data_page, default_timeout=120)
    page.query_params.update(query)
    return page.run()


def dropped(**files):
    page = opened().file_uploader[0].set_value([(f"{name}.csv", content, "") for name, content in files.items()]).run()
    assert not page.exception
    return page


def labelled(widgets, label):
    (found,) = (each for each in widgets if each.label.replace("\\", "") == label)
    return found


def data_of(page):
    assert not page.exception
    return page.session_state["data-draft"].reading.dataset


def words(page):
    return " ".join([*(each.value for each in page.markdown), *(each.proto.body for each in page.get("html"))])


def workbook():
    with pd.ExcelWriter(buffer := io.BytesIO()) as writer:
        for year, ends in (("2023", ["Ana", "Bo", "Cy"]), ("2024", ["Ana", "Cy", "Di"])):
            pd.DataFrame({"from": ends[:2], "to": ends[1:]}).to_excel(writer, sheet_name=year, index=False)
    return buffer.getvalue()


def test_the_overview_says_how_the_files_were_read_with_homophily_and_sides():
    page = dropped(people=PEOPLE, ties=TIES)
    assert data_of(page).how_read and data_of(page).how_read in words(page).replace("\\", "")
    assert "<small>Homophily</small><b>0.75" in words(page)
    assert "2 userId + 2 movieId" in words(dropped(ratings=RATINGS))


def test_each_answer_to_a_question_is_a_button_and_can_be_changed_afterwards():
    page = dropped(ties=TIES.replace(b"Di,3", b"Di,-3"))
    assert data_of(page) is None and "negative" in page.warning[0].value and "=" not in page.warning[0].value
    labelled(page.button, "Drop those edges").click().run()
    assert data_of(page).graph.edges == 3
    labelled(page.selectbox, "Negative weights").select("Take their size").run()
    assert data_of(page).graph.adjacency.max() == 3


def test_sheets_can_be_read_together_or_singly():
    page = dropped(years=workbook())
    assert data_of(labelled(page.button, "All 2 together").click().run()).graph.edges == 4
    assert set(data_of(labelled(page.selectbox, "Sheet of edges").select("2024").run()).ids) == {"Ana", "Cy", "Di"}


def test_the_encoding_can_be_corrected():
    page = dropped(ties="from,to\nZoë,José\n".encode("mac_roman"))
    labelled(page.selectbox, "Encoding").select("Western, Mac (mac_roman)").run()
    assert data_of(page).ids.tolist() == ["Zoë", "José"]


def test_every_option_that_advice_can_name_has_a_control():
    pages = [dropped(ties=TIES.replace(b"Bo", b"Jos\xe9"), people=PEOPLE), dropped(years=workbook())]
    pages.append(labelled(dropped(ties=TIES.replace(b"3", b"-3")).button, "Take their size").click().run())
    pages.append(labelled(dropped(ties=TIES).selectbox, "The table holds").select("Vectors").run())
    kinds = ("selectbox", "multiselect", "toggle", "slider", "number_input")
    labels = " ".join(each.label for page in pages for kind in kinds for each in page.get(kind))
    assert [field.title for field in ReadOptions.model_fields.values() if field.title not in labels] == []


def test_a_reload_keeps_the_files_and_corrections_but_a_new_tab_starts_empty():
    page = labelled(dropped(ties=TIES, people=PEOPLE).selectbox, "Directed").select("Yes").run()
    again = data_of(opened(**page.query_params))
    assert again.graph.directed and again.labels.names == ("A", "B")
    assert not opened().session_state["data-draft"].files


def test_the_tick_for_deleting_runs_holds_while_more_are_saved(monkeypatch):
    monkeypatch.setattr(sources, "scheduler", scheduler := Mock())
    name = Store().save_data(
        nrl.load(File("ties.csv", TIES)), uploaded=True, source={"name": "ties.csv", "options": {}}
    )
    nrl.run(data := Store().open_data(name), "svd", tasks=[])
    page = opened()
    assert "from ties.csv" in words(page).replace("\\", "")
    page.button(key=f"delete-{name}").click().run().checkbox[0].check()
    nrl.run(data, "svd", seed=1, tasks=[])
    # AppTest runs the whole script where a browser runs the dialog alone, so the dialog is opened anew.
    page.button(key=f"delete-{name}").click()
    page.button(key="confirm-delete").click().run()
    assert not page.exception and not list(Store().folder.glob("*/*"))
    assert name in scheduler().stop_work_on.call_args.args


def renaming(run_id):
    from functools import partial

    from dashboard.shared import saved
    from nrl_core.storage.store import Store

    saved.ask_name("", partial(Store().rename_run, run_id))


def test_renaming_a_run_that_another_tab_deleted_gets_a_sentence(run):
    dialog = AppTest.from_function(renaming, args=(run.id,), default_timeout=120).run()
    Store().delete_run(run.id)
    dialog.button[0].click().run()
    assert not dialog.exception and "has been deleted" in dialog.error[0].value
