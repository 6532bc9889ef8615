"""The drop zone, the paste box and the files in use. The draft holds the files, so that they outlast a reload."""

import secrets
from functools import partial

import streamlit as st
from streamlit.typing import UploadedFile

from dashboard.data.draft import PASTED, Draft
from dashboard.server import file_tasks, transfers, visitor
from dashboard.shared.text import counted, literal, shortened
from nrl_core.datasets import File, graph_likeness
from nrl_core.datasets.advice import for_page

DRAFT, TOKEN, DROPS = "data-draft", "data-draft-token", "data-drops"
KEPT_SECONDS, MOST_KEPT = 3600, 100
MOST_LISTED = 6


@st.cache_resource(ttl=KEPT_SECONDS, max_entries=MOST_KEPT, show_spinner=False)
def _latest(owner: str, _drafts: dict[str, Draft]) -> dict[str, Draft]:
    """An owner's latest draft, under the token in its page's address. It is held in memory only."""
    return _drafts


def current_draft() -> Draft:
    if DRAFT not in st.session_state:
        kept = _latest(visitor.store().owner, {}).get(st.query_params.get("draft", ""))
        judge = partial(file_tasks.perform, graph_likeness)
        st.session_state[DRAFT] = kept.unread() if kept else Draft(read=file_tasks.read, judge=judge)
    draft: Draft = st.session_state[DRAFT]
    return draft


def keep_for_reload(draft: Draft) -> None:
    owner, token = visitor.store().owner, st.session_state.setdefault(TOKEN, secrets.token_hex(4))
    if draft.files or token in _latest(owner, {}):
        _latest.clear(owner, {})
        _latest(owner, {token: draft.unread()})
    if draft.files and st.query_params.get("draft") != token:
        st.query_params["draft"] = token


def _in_use(draft: Draft) -> None:
    if len(draft.files) > MOST_LISTED:
        st.caption(counted(len(draft.files), "file"))
        return
    roles = ("Edges", "Nodes") if draft.has_node_file else ()
    for place, file in enumerate(draft.files):
        with st.container(horizontal=True, vertical_alignment="center", gap=None):
            role = f":gray[{roles[place]}]&ensp;" if roles else ""
            st.markdown(f":material/draft:&ensp;{role}{literal(shortened(file.name, 60))}", width="stretch")
            key = f"data{draft.edition}:remove{place}"
            st.button("Remove", key, on_click=draft.remove, args=(place,), type="tertiary")


def show(draft: Draft) -> None:
    # A new key empties the drop zone, so that it never shows a file that has been replaced.
    drop = f"data-drop-{st.session_state.setdefault(DROPS, 0)}"

    def take_files() -> None:
        # A busy browser may report the same drop again, when its files have been taken and forgotten.
        if uploads := [each for each in st.session_state[drop] or () if isinstance(each, UploadedFile)]:
            st.session_state[DROPS] += 1
            files = [file_tasks.take(upload) for upload in uploads]
            # A collection's files add up, drop by drop.
            if refusal := transfers.why_too_much(sum(len(file.content) for file in (*draft.files, *files))):
                draft.refusal = refusal
            else:
                draft.use(files)

    def take_text() -> None:
        if (text := st.session_state["data-paste"]).strip():
            draft.use([File(PASTED, text.encode(errors="replace"))])

    first, later = "your edges here, with a table of nodes if you have one", "a corrected file, or a table of nodes"
    with st.container(key="data-files" if draft.files else None, gap="xsmall"):
        st.file_uploader(f"Drop {later if draft.files else first}", None, True, drop, on_change=take_files)
        if draft.refusal:
            st.error(literal(for_page(draft.refusal)), icon=":material/error:")
        with st.container(gap=None):
            _in_use(draft)
    with st.expander("Or paste edges", type="compact"), st.form("paste", border=False):
        st.text_area("Edges", key="data-paste", placeholder="Ana, Bo\nBo, Cy\nCy, Ana", label_visibility="collapsed")
        st.form_submit_button("Read these edges", on_click=take_text)
