"""Puts history.js at the head of the page. Sent as an element, it would arrive after the first address is written."""

from pathlib import Path

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

SCRIPT = b"<script>%s</script></head>" % Path(__file__).with_suffix(".js").read_bytes()
NOT_PLAIN = (b"accept-encoding", b"if-none-match", b"if-modified-since", b"range")
"""Without these, the answer is the whole page, unpacked."""


class HistoryScript:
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
