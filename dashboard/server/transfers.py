"""Files on their way into a shared server, which Streamlit holds in memory however many there are."""

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from dashboard.server import visitor
from dashboard.server.streamlit_internals import METRICS_PATH, UPLOAD_PATH, is_open

MB = 2**20
"""As Streamlit counts uploads."""
HELD_TIMES = 5
"""How many of the largest uploads a visitor's open tabs may hold."""


def why_too_much(size: int) -> str:
    most = HELD_TIMES * visitor.limits().upload_mb
    if size <= most * MB or not visitor.is_shared():
        return ""
    return f"This server holds {most:,} MB of dropped files for each visitor; remove some, or reload."


class Uploads:
    """Streamlit keeps every file that a tab has sent until the tab closes, however many there are."""

    def __init__(self) -> None:
        self._held: dict[tuple[str, str], tuple[str, int]] = {}
        self.refusals: dict[str, str] = {}
        """By tab, a sentence that the page has yet to show."""

    def refusal(self, owner: str, tab: str, file: str, size: int) -> str:
        """Counts the file unless it is refused."""
        self._held = {key: each for key, each in self._held.items() if is_open(key[0])}
        self.refusals = {name: sentence for name, sentence in self.refusals.copy().items() if is_open(name)}
        if refusal := why_too_much(size + sum(held for whose, held in self._held.values() if whose == owner)):
            self.refusals[tab] = refusal
        else:
            self._held[tab, file] = owner, size
        return refusal

    def forget(self, tab: str, file: str) -> None:
        self._held.pop((tab, file), None)


uploads = Uploads()


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(HTTPConnection(scope)) if scope["type"] == "http" and visitor.is_shared() else None
        await (refusal or self.app)(scope, receive, send)

    def _refusal(self, request: HTTPConnection) -> PlainTextResponse | None:
        path, method = request.scope["path"], request.scope["method"]
        owner = visitor.owner_of(request.cookies.get(visitor.COOKIE, ""))
        # The metrics tell of other visitors, and take the server seconds to add up.
        if METRICS_PATH in path:
            return PlainTextResponse("File not found", 404)
        if upload := UPLOAD_PATH.search(path):
            length = request.headers.get("content-length", "")
            size = int(length) if length.isdecimal() else visitor.limits().upload_mb * MB
            if method == "DELETE":
                uploads.forget(upload[1], upload[2])
            elif method == "PUT" and (sentence := uploads.refusal(owner, upload[1], upload[2], size)):
                return PlainTextResponse(sentence, 413)
        return None
