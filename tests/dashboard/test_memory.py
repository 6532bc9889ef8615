"""What a tab has shown is let go. `benchmarks.classroom` follows a real server's memory over 200 runs."""

import gc

import pytest
from streamlit.testing.v1 import AppTest


def page(forgets):
    import weakref

    import numpy as np
    import streamlit as st

    from dashboard.server import streamlit_internals

    run, shown = np.zeros(3), st.session_state.setdefault("shown", [])
    shown.append(weakref.ref(run))
    clicks = st.session_state.setdefault("clicks", [])
    st.button("Next", key=f"run {len(shown)}", on_click=lambda: clicks.append(run.sum()))
    if forgets:
        streamlit_internals.forget_old_widgets()


@pytest.mark.parametrize(("forgets", "held"), [(True, 2), (False, 9)])
def test_a_widget_that_has_left_the_page_does_not_keep_its_run(forgets, held):
    """The second case fails once Streamlit does this itself, and the function can then go."""
    app = AppTest.from_function(page, args=(forgets,), default_timeout=60).run()
    for _ in range(8):
        app.button[0].click().run()
    gc.collect()
    assert len(app.session_state["clicks"]) == 8 and not app.exception
    assert sum(run() is not None for run in app.session_state["shown"]) == held


def page_that_sets_its_control():
    import streamlit as st

    from dashboard.server import streamlit_internals

    st.session_state["size"] = st.session_state.setdefault("kept", 1)
    st.radio("Size", [1, 2], key="size", on_change=lambda: st.session_state.update(kept=st.session_state["size"]))
    streamlit_internals.forget_old_widgets()


def test_a_control_that_the_page_sets_keeps_its_callback():
    """Streamlit holds no value under such a control's id, so it looks like one that has left."""
    app = AppTest.from_function(page_that_sets_its_control, default_timeout=60).run()
    assert app.radio[0].set_value(2).run().session_state["kept"] == 2


def page_with_only_ids_in_its_callbacks():
    import weakref

    import numpy as np
    import streamlit as st

    run, shown = np.zeros(3), st.session_state.setdefault("shown", [])
    shown.append(weakref.ref(run))
    st.selectbox("Node", range(3), format_func=lambda row: f"{row}: {run[row]}", key=f"run {len(shown)}")


def test_callbacks_that_hold_only_ids_would_not_be_enough():
    app = AppTest.from_function(page_with_only_ids_in_its_callbacks, default_timeout=60)
    for _ in range(6):
        app.run()
    gc.collect()
    assert all(run() is not None for run in app.session_state["shown"])
