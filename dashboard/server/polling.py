"""Keeps a poll from cutting off the page before it.

If a poll arrives after a script has ended but before its messages are sent, Streamlit discards those messages, and
the page stays half drawn with no timer to wake it. A busy server makes that likely. Such a poll is skipped instead.
"""

from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import RerunData

_start_script = AppSession._create_scriptrunner


def _start_unless_sending(session: AppSession, request: RerunData) -> None:
    if not (request.is_auto_rerun and request.fragment_id and session._scriptrunner):
        _start_script(session, request)


def skip_early_polls() -> None:
    AppSession._create_scriptrunner = _start_unless_sending  # type: ignore[method-assign, assignment]
