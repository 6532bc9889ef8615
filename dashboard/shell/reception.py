"""What every page does for its visitor: lets the tab in, and tells of the work that it waits behind."""

import streamlit as st

from dashboard.server import transfers, visitor
from dashboard.server.jobs import scheduler
from dashboard.shared.text import literal, shortened
from nrl_core.jobs.batch import Batch
from nrl_core.jobs.hosting.limits import LimitError

PLACE_SECONDS = 1
NOTICE = """<style>
div:has(> .st-key-queue) { position: absolute; }
.nrl-queue { position: fixed; z-index: 1000000; left: 50%; bottom: 1.2rem; translate: -50%; margin: 0;
  padding: 0.45rem 1.1rem; border-radius: 2rem; background: #1c2430; color: #fff; border: 1px solid #a2a8b1;
  white-space: nowrap; pointer-events: none; }
</style>"""
UNATTENDED = """<style>
div:has(> .st-key-unattended) { position: absolute; }
.st-key-unattended { position: fixed; z-index: 1000000; right: 1.2rem; bottom: 1.2rem; width: auto; padding: 0 1.1rem;
  border-radius: 1.3rem; background: #1c2430; box-shadow: 0 0 0 1px #a2a8b1; }
.st-key-unattended:not(:has(.stButton)) { display: none; }
.st-key-unattended span, .st-key-unattended .stText { color: #fff; }
.st-key-unattended button :is(p, span) { color: #9cc2ff; text-decoration: underline; }
</style>"""


def admit() -> None:
    owner, presence = visitor.store().owner, scheduler().presence
    # A browser that comes back with another cookie is given its old session by Streamlit.
    if st.session_state.setdefault("owner", owner) != owner:
        st.session_state.clear()
        st.rerun()
    tab = presence.tab(owner)
    if not visitor.is_shared():
        return
    most = visitor.limits().tabs
    if sum(presence.is_open(each) and each.opened < tab.opened for each in presence.tabs_of(owner)) >= most:
        raise LimitError(f"You have too many tabs open here. This server allows {most}; close one, and reload.")
    if refusal := transfers.uploads.refusals.pop(tab.name, ""):
        st.toast(literal(refusal), icon=":material/error:", duration="long")


def in_words(place: int) -> str:
    return "You are next in the queue" if place == 1 else f"You are number {place} in the queue"


def _show_unattended() -> None:
    """The local user's trainings go on after their tabs have closed, so any other tab lets her stop them."""

    @st.fragment(run_every=PLACE_SECONDS if scheduler().unattended() else None)
    def notice() -> None:
        for request, job in scheduler().unattended():
            what = f"{request.method.info.title} on {shortened(request.data.card.title, 30)}"
            with st.container(horizontal=True, vertical_alignment="center", wrap=False, width="content"):
                st.text(f"Still training from a closed tab: {what}, {job.progress:.0%}")
                st.button("Stop it", f"unattended-{request.id}", on_click=job.stop, type="tertiary")

    with st.container(key="unattended", gap=None):
        st.html(UNATTENDED)
        notice()


def show_place() -> None:
    """It is looked up again only while this tab has work that waits, or a sweep, whose runs wait one by one."""
    if not visitor.is_shared():
        return _show_unattended()
    owner, is_first_pass = visitor.store().owner, [True]
    may_wait = any(each.place or isinstance(each, Batch) for each in scheduler().pending(owner))

    @st.fragment(run_every=PLACE_SECONDS if may_wait else None)
    def notice() -> None:
        place = min((each.place for each in scheduler().pending(owner) if each.place), default=0)
        # Work that has only just been sent is next in the queue even of an idle server.
        is_shown = place > bool(is_first_pass)
        is_first_pass.clear()
        st.html(NOTICE + f'<p class="nrl-queue" role="status" {"hidden" if not is_shown else ""}>{in_words(place)}</p>')

    with st.container(key="queue"):
        notice()
