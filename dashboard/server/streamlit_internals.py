"""All that relies on parts of Streamlit that it does not document. tests/dashboard/test_internals.py guards each."""

import re
from pathlib import Path

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import config, runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import RerunData, get_script_run_ctx

UPLOAD_PATH = re.compile(r"/_stcore/upload_file/([^/]+)/([^/]+)")
"""Its groups are the tab and the file."""
METRICS_PATH = "/_stcore/metrics"
HEAD = b"".join(Path(__file__).with_name(name).read_bytes() for name in ("history.js", "batching.js"))
SCRIPT = b"<script>%s</script></head>" % HEAD
NOT_PLAIN = (b"accept-encoding", b"if-none-match", b"if-modified-since", b"range")
"""Without these, the answer is the whole page, unpacked."""


_start_script = AppSession._create_scriptrunner


def this_tab() -> str:
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context else ""


def is_open(tab: str) -> bool:
    """A session-scoped resource cannot tell: it is not made again when an idle tab's connection comes back."""
    return not runtime.exists() or runtime.get_instance().is_active_session(tab)


def forget_tab(tab: str) -> None:
    """Streamlit keeps a closed tab's session, with its data and run, until some other tab closes minutes later."""
    if not is_open(tab):
        runtime.get_instance().close_session(tab)


def forget_old_widgets() -> None:
    """Streamlit drops the value of a widget that has left the page, but not its callbacks, options and `format_func`.

    Any of those can refer to a run, so callbacks that held only ids would not be enough.
    """
    if context := get_script_run_ctx():
        state = context.session_state._state
        widgets = state._new_widget_state
        in_use = {*context.shared.widget_ids_this_run.snapshot(), *widgets.states, *state._old_state}
        for name in widgets.widget_metadata.keys() - in_use:
            del widgets.widget_metadata[name]


def forget_upload(file_id: str) -> None:
    """Streamlit keeps every dropped file until its tab closes, even once the drop zone has been emptied."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]


def limit_uploads(megabytes: int) -> None:
    """`st.set_option` refuses the server's options, and a widget's own limit is checked only in the browser."""
    config.set_option("server.maxUploadSize", megabytes)


def _start_unless_sending(session: AppSession, request: RerunData) -> None:
    if not (request.is_auto_rerun and request.fragment_id and session._scriptrunner):
        _start_script(session, request)


def skip_early_polls() -> None:
    """Keeps a poll from cutting off the page before it.

    If a poll arrives after a script has ended but before its messages are sent, Streamlit discards those messages, and
    the page stays half drawn with no timer to wake it. A busy server makes that likely. Such a poll is skipped instead.
    """
    AppSession._create_scriptrunner = _start_unless_sending  # type: ignore[method-assign, assignment]


class HeadScripts:
    """Puts our scripts at the head of the page. As elements, they would come after the socket and the first address."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or "text/html" not in Headers(scope=scope).get("accept", ""):
            return await self.app(scope, receive, send)
        held: list[Message] = []

        async def send_with_script(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = Headers(raw=message["headers"])
                is_held = "text/html" in headers.get("content-type", "") and "content-disposition" not in headers
            else:
                is_held = bool(held)
            if not is_held:
                return await send(message)
            held.append(message)
            if len(held) > 1 and not message.get("more_body"):
                page = b"".join(each.get("body", b"") for each in held).replace(b"</head>", SCRIPT, 1)
                MutableHeaders(scope=held[0])["content-length"] = str(len(page))
                await send(held[0])
                await send({"type": "http.response.body", "body": page})

        plain = [pair for pair in scope["headers"] if pair[0] not in NOT_PLAIN]
        await self.app({**scope, "headers": plain}, receive, send_with_script)
