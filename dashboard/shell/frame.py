"""The frame around every page."""

from pathlib import Path

import streamlit as st

from dashboard.server import news, streamlit_internals
from dashboard.shared.text import literal
from dashboard.shell import presentation, reception
from nrl_core.errors import NrlError

HERE = Path(__file__).parent


def show() -> None:
    news.stop_following()
    st.set_page_config("NRL Explorer", HERE / "icon.svg", layout="wide", initial_sidebar_state=290)
    st.logo(HERE / "logo.svg", icon_image=HERE / "icon.svg")
    st.html(HERE / "page.css")
    st.html(HERE / "disconnected.css")
    pages = [st.Page("views/explore.py", title="Explore", default=True)]
    pages += [st.Page("views/compare.py", title="Compare")]
    pages += [st.Page("views/data.py", title="Data"), st.Page("views/runs.py", title="Runs")]
    pages += [st.Page("views/learn.py", title="Learn")]
    page = st.navigation(pages, position="top")
    presentation.frame()
    try:
        reception.admit()
        page.run()
    except NrlError as error:
        st.error(literal(str(error)))
    reception.show_place()
    presentation.keep_in_address()
    streamlit_internals.forget_old_widgets()
