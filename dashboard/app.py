"""The entry point, for `nrl-dashboard` and for `streamlit run dashboard/app.py`."""

import streamlit as st

from dashboard.server import http, startup

app = st.App(
    "navigation.py",
    routes=http.routes(),
    middleware=http.middleware(),
    lifespan=startup.lifespan,
    on_script_error=http.apologise,
)
