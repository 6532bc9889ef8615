"""What a tab has shown is let go. `benchmarks.classroom` follows a real server's memory over 200 runs."""

import gc

import pytest
from streamlit.testing.v1 import AppTest


def page(forgets):
    import weakref

    import numpy as np
    import streamlit as st

    from dashboard import memory

    run, shown = np.zeros(3), st.session_state.setdefault("shown", [])
    shown.append(weakref.ref(run))
    clicks = st.session_state.setdefault("clicks", [])
    st.button("Next", key=f"run {len(shown)}", on_click=lambda: clicks.append(run.sum()))
    if forgets:
        memory.forget_old_widgets()


@pytest.mark.parametrize(("forgets", "held"), [(True, 2), (False, 9)])
def test_a_widget_that_has_left_the_page_does_not_keep_its_run(forgets, held):
    """The second case fails once Streamlit does this itself, and the function can then go."""
    app = AppTest.from_function(page, args=(forgets,), default_timeout=60).run()
    for _ in range(8):
        app.button[0].click().run()
    gc.collect()
    assert len(app.session_state["clicks"]) == 8 and not app.exception
    assert sum(run() is not None for run in app.session_state["shown"]) == held
