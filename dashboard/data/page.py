"""The Data page, top to bottom."""

from pathlib import Path

import streamlit as st

from dashboard.data import new_graph, uploads, vectors

TABS = {"New graph": new_graph.show, "Vectors trained elsewhere": vectors.show, "Saved graphs": uploads.show}


def show() -> None:
    st.html(Path(__file__).with_suffix(".css"))
    # Every tab is drawn, so that a dropped file is still there after a look at another.
    for tab, draw in zip(st.tabs(list(TABS)), TABS.values(), strict=True):
        with tab:
            draw()
