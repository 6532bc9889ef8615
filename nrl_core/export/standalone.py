"""One HTML file with the linked view and the replay, which opens with no server and no network."""

import base64
import json
import posixpath
import re
from html import escape
from string import Template

import numpy as np

from nrl_core.base.dataset import Dataset
from nrl_core.export.outcome import Outcome
from nrl_core.view import WEB, cards, messages
from nrl_core.view import colouring as paint
from nrl_core.view.messages import Message
from nrl_core.view.playback import facing, run_replay

MOST_CARD_NODES = 12_000
"""The graphs of a collection are drawn beforehand, until they hold this many nodes."""


def _for_script(value: object) -> str:
    """JSON that no text inside it can break out of."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _modules() -> dict[str, str]:
    """The view's own modules as data addresses, which a page may import even from file://."""
    addresses, wanted = {}, ["standalone.js"]
    while wanted:
        name = wanted.pop()
        if f"nrl/{name}" not in addresses:
            # Every odd piece is the path of an import. A data address has no folder for it to be relative to.
            pieces = re.split(r'(?<=from ")(\.[^"]+)', (WEB / name).read_text(encoding="utf-8"))
            imported = [posixpath.normpath(f"{name}/../{path}") for path in pieces[1::2]]
            pieces[1::2] = [f"nrl/{each}" for each in imported]
            code = base64.b64encode("".join(pieces).encode()).decode()
            addresses[f"nrl/{name}"] = f"data:text/javascript;base64,{code}"
            wanted += imported
    return addresses


def _gallery(data: Dataset) -> Message:
    """More cards than are shown at once: the page picks those of the selection."""
    sample, classes = cards.sample(data), paint.by_labels("Class", data.labels) if data.labels else None
    rows = np.concatenate([sample, np.random.default_rng(0).permutation(np.setdiff1d(range(data.graph.rows), sample))])
    count = max(len(sample), np.searchsorted(np.cumsum(np.diff(data.graph.offsets)[rows]), MOST_CARD_NODES))
    drawn = [cards.card(data, int(row), classes) for row in rows[:count]]
    return messages.gallery(data, drawn, "", single=False) | {"sampled": len(sample)}


def as_html(outcome: Outcome) -> bytes:
    data, look = outcome.data, outcome.look
    missing = "The graph had not been drawn yet." if data.level == "node" else ""
    layout = messages.picture(data, outcome.drawing, message=missing)
    points = outcome.points if look.points is None else look.points
    content = {
        "channels": {
            "scene": messages.scene(data),
            "layout": messages.placed(data, look.placing) if look.placing else layout,
            "picture": messages.picture(data, points, outcome.projection),
            "replay": run_replay(outcome.run, facing(outcome.frames, look.points)),
            "links": messages.links(data, outcome.link_sets),
            "selection": messages.selection(data, outcome.selection, "saved"),
        },
        "styles": [messages.style(data, each, outcome.marking, look.sizing) for each in outcome.colourings],
        "viewpoints": {pane: vars(viewpoint) for pane, viewpoint in look.viewpoints.items()},
        "gallery": _gallery(data) if data.level == "graph" else None,
    }
    page = Template((WEB / "standalone.html").read_text(encoding="utf-8")).substitute(
        title=escape(outcome.title),
        scores="".join(
            f"<div><small>{name}</small><b>{value:.2f}</b></div>" for name, value in outcome.headline.items()
        ),
        credit=escape(" ".join([*outcome.run.notes, *([f"Data: {data.card.credit}."] if data.card.credit else [])])),
        css="".join((WEB / name).read_text(encoding="utf-8") for name in ("view.css", "standalone.css")),
        modules=_for_script({"imports": _modules()}),
        content=_for_script(content),
    )
    return page.encode(errors="replace")
