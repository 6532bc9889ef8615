"""A browser tab without the browser: it speaks Streamlit's protocol, polling included, so thirty of them are cheap."""

import json
import re
import time
from contextlib import ExitStack, contextmanager
from urllib.parse import urljoin

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from dashboard.server.news import DUE_HEADER, SEPARATOR
from dashboard.server.visitor import COOKIE, owner_of
from nrl_core.jobs.warming import compiled_marker
from tests.support.servers import serving

PATIENCE_SECONDS = 300
PAGE_ENDED = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_WITH_COMPILE_ERROR)


@contextmanager
def serving_a_class(home, *arguments, **variables):
    """Shared, as behind a proxy, but listening on loopback only. It compiles no kernels that nobody asks for."""
    (home / "compiled").mkdir()
    (home / "compiled" / compiled_marker().name).touch()
    with serving(home, "--allow-host", "class.localhost", *arguments, **variables) as server:
        yield server


class Visitor:
    def __init__(self, server):
        self.server, self.http = server, requests.Session()
        self.http.get(server.url).raise_for_status()
        self.http.get(f"{server.url}/_stcore/health")
        self.cookie = self.http.cookies.get(COOKIE)
        self.folder = server.home / "owners" / (owner_of(self.cookie) if self.cookie else "local")

    @property
    def runs(self):
        return sorted(self.folder.glob("runs/[!.]*/record.json"))

    def tab(self, query="", page=""):
        return Tab(self).open(query, page)


class Tab:
    def __init__(self, visitor):
        self.visitor, self.session, self.query, self.page, self._page_hash = visitor, "", "", "", ""
        self.elements, self.states, self.errors = {}, {}, []
        self._polls, self._cache, self._answers, self._is_drawn = {}, {}, {}, False
        self._next_look = 0
        self.connect()

    def connect(self):
        """After `close`, this resumes the same session, as a browser does when its network comes back."""
        url, self._open = self.visitor.server.url, ExitStack()
        address = url.replace("http", "ws", 1) + "/_stcore/stream"
        headers = {"Cookie": f"{COOKIE}={self.visitor.cookie}"} if self.visitor.cookie else {}
        protocols = ["streamlit", "none", *filter(None, [self.session])]
        limits = {"max_size": None, "max_queue": None, "open_timeout": PATIENCE_SECONDS, "ping_interval": None}
        self._socket = self._open.enter_context(
            connect(address, origin=url, additional_headers=headers, subprotocols=protocols, **limits)
        )

    def close(self):
        self._open.close()

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.close()

    def open(self, query="", page=""):
        self.query, self.page, self._page_hash = query, page, ""
        return self.redraw()

    def redraw(self, clicked=None):
        self._is_drawn = False
        self._rerun(clicked=clicked)
        return self.until(lambda: self._is_drawn)

    def press(self, label):
        return self.redraw(self.find("button", label).id)

    def find(self, kind, label=""):
        found = [getattr(each, kind) for each in self.elements.values() if each.WhichOneof("type") == kind]
        return next(each for each in found if label in each.label)

    def set(self, kind, label, **value):
        widget = self.find(kind, label)
        self.states[widget.id] = {"id": widget.id, **value}
        return self.redraw()

    @property
    def text(self):
        """All that the page says, with the linked view's messages and without Markdown's escapes."""
        said = []
        for element in self.elements.values():
            part = getattr(element, element.WhichOneof("type"))
            said += [getattr(part, name, "") for name in ("body", "json", "label")]
            said += [*getattr(part, "options", []), getattr(part, "bytes", b"").decode(errors="replace")]
        return " ".join(each for each in said if isinstance(each, str)).replace("\\", "").replace("\u2060", "")

    @property
    def status(self):
        """The linked view's status line and messages, and any alerts."""
        said = re.findall(r'"(?:status|message|caption)": ?"([^"]+)"', self.text)
        return " ".join([*said, *(each.alert.body for each in self.elements.values() if each.alert.body)])

    @property
    def is_scored(self):
        bodies = (each.html.body for each in self.elements.values())
        return any("data-headline" in body and "nrl-stale" not in body for body in bodies)

    @property
    def place(self):
        """The notice of the place in the queue, if one shows."""
        bodies = (each.html.body.rpartition("<p ")[2] for each in self.elements.values())
        return next(
            (body.partition(">")[2][:-4] for body in bodies if "nrl-queue" in body and "hidden" not in body), ""
        )

    def until(self, condition, seconds=PATIENCE_SECONDS):
        """Follow the server until the condition holds between two of its scripts."""
        deadline, is_between = time.monotonic() + seconds, True
        while not (is_between and condition()):
            assert time.monotonic() < deadline, f"waited in vain; the page says: {self.status} {self.place}"
            for fragment, (interval, due) in self._polls.items():
                if self._is_drawn and due < time.monotonic():
                    self._polls[fragment] = interval, time.monotonic() + interval
                    self._rerun(fragment)
            try:
                kind = self._take(ForwardMsg.FromString(self._socket.recv(0.02)))
                is_between = self._is_drawn and kind not in ("new_session", "delta")
            except TimeoutError:
                self._ask_for_news()
                is_between = is_between and self._is_drawn
        return self

    def _ask_for_news(self):
        """As news.js does. The view's letters replace the elements that brought the last ones."""
        parts = [each.bidi_component for each in self.elements.values()]
        listener = next((each for each in parts if each.component_name == "nrl_news"), None)
        if not (self._is_drawn and listener) or time.monotonic() < self._next_look:
            return
        watch = json.loads(listener.json)
        answer = self.visitor.http.get(urljoin(self.visitor.server.url, watch["address"]))
        self._next_look = time.monotonic() + watch["pause"]
        if DUE_HEADER in answer.headers:
            self._is_drawn = False
            self._rerun()
        for letter in filter(None, answer.content.split(SEPARATOR)):
            channel = letter.partition(b",")[0]
            next(each for each in parts if each.bytes.startswith(channel)).bytes = letter

    def finished(self):
        return self.until(lambda: self.is_scored)

    def says(self, words):
        return self.until(lambda: words in self.text)

    def download_address(self, label):
        return urljoin(self.visitor.server.url, self.find("link_button", label).url)

    def upload(self, name, content, announced=True):
        """Drop a file on the page's drop zone. Returns the HTTP status."""
        (urls,) = self._ask("file_urls_request", file_names=[name]).file_urls
        http = self.visitor.http
        token = {"X-Xsrftoken": http.cookies["_streamlit_xsrf"]}
        sent = http.put(self.visitor.server.url + urls.upload_url, files={"file": (name, content)}, headers=token)
        files = [{"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}] * sent.ok
        if announced:
            self.set("file_uploader", "", file_uploader_state_value={"uploaded_file_info": files})
        return sent.status_code

    def _ask(self, kind, **request):
        name = str(len(self._answers))
        self._socket.send(
            BackMsg(**{kind: {"request_id": name, "session_id": self.session, **request}}).SerializeToString()
        )
        return self.until(lambda: name in self._answers)._answers[name]

    def _rerun(self, fragment="", clicked=None):
        widgets = [*self.states.values(), *([{"id": clicked, "trigger_value": True}] if clicked else [])]
        state = {"query_string": self.query, "page_name": self.page, "widget_states": {"widgets": widgets}}
        state |= {"fragment_id": fragment, "is_auto_rerun": bool(fragment), "cached_message_hashes": list(self._cache)}
        state |= {"page_script_hash": self._page_hash}
        self._socket.send(BackMsg(rerun_script=state).SerializeToString())

    def _take(self, message):
        path, fragments = tuple(message.metadata.delta_path), message.metadata.run.fragment_ids
        if message.metadata.cacheable:
            self._cache[message.hash] = message
        message = self._cache[message.ref_hash] if message.ref_hash else message
        kind = message.WhichOneof("type")
        part = getattr(message, kind)
        if kind == "new_session" and not fragments:
            self.session, self.elements, self._polls, self._is_drawn = part.initialize.session_id, {}, {}, False
        elif kind == "delta" and part.HasField("new_element"):
            element = self.elements[path] = part.new_element
            if element.HasField("exception") or "Something went wrong" in element.alert.body:
                self.errors.append(str(element))
        elif kind == "auto_rerun":
            self._polls.setdefault(part.fragment_id, (part.interval, time.monotonic() + part.interval))
        elif kind == "page_info_changed":
            self.query = part.query_string
        elif kind == "navigation":
            self._page_hash = part.page_script_hash
        elif kind == "script_finished":
            self._is_drawn |= part in PAGE_ENDED
        elif kind == "file_urls_response":
            self._answers[part.response_id] = part
        return kind
