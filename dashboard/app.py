"""The entry point, for `nrl-dashboard` and for `streamlit run dashboard/app.py`."""

import streamlit as st

from dashboard import server, startup

app = st.App(
    "navigation.py",
    routes=server.routes(),
    middleware=server.middleware(),
    lifespan=startup.lifespan,
    on_script_error=server.apologise,
)
