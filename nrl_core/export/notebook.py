"""The linked view in a notebook: the stand-alone page in a frame, so that it stays in the saved file."""

import secrets
from html import escape
from typing import Any

from nrl_core.errors import InputError
from nrl_core.export.outcome import Outcome
from nrl_core.export.standalone import as_html

HEIGHT = 620
RELAY = """
export default {
  initialize({ model }) {
    function hear({ data }) {
      if (data?.nrlView !== model.get("token")) return;
      model.set("rows", data.rows);
      model.save_changes();
    }
    addEventListener("message", hear);
    return () => removeEventListener("message", hear);
  },
};
"""


def _relay(token: str) -> Any:
    """A widget that is never displayed, since a displayed one would be an error in a notebook without its kernel."""
    try:
        import anywidget
        import traitlets
    except ImportError:
        return None

    class Relay(anywidget.AnyWidget):
        _esm = RELAY
        token = traitlets.Unicode().tag(sync=True)
        rows = traitlets.List(traitlets.Int()).tag(sync=True)

    return Relay(token=token)


class NotebookView:
    def __init__(self, outcome: Outcome) -> None:
        token = secrets.token_hex(8)
        self._ids, self._title, self._relay = outcome.data.ids, outcome.title, _relay(token)
        self._page = as_html(outcome).decode().replace("<html ", f'<html data-view="{token}" ', 1)

    @property
    def selection(self) -> list[str]:
        """The ids that are selected in the view."""
        if self._relay is None:
            raise InputError("Reading the selection needs anywidget; install it, and show the run again.")
        return list(self._ids[self._relay.rows])

    def __repr__(self) -> str:
        return f"<The linked view of {self._title}>"

    def _repr_html_(self) -> str:
        look = f'title="{escape(self._title)}" style="width:100%;height:{HEIGHT}px;border:0"'
        return f'<iframe sandbox="allow-scripts" {look} srcdoc="{escape(self._page)}"></iframe>'
