"""Keeps users' text as text. Streamlit reads Markdown in most labels, and Plotly reads tags in every field."""

import html
import re


def literal(text: str) -> str:
    """For anything that Streamlit renders as Markdown."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)
    # Escaping does not stop addresses from becoming links or :names: from becoming emoji; a word joiner does.
    return re.sub(r"(\\[:@]|www)(?=\S)", "\\1\u2060", escaped)


def in_markup(text: str) -> str:
    """For HTML, SVG and Plotly."""
    return html.escape(text, quote=False).replace("%{", "%&#123;")


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def counted(count: int, one: str, several: str = "") -> str:
    return f"{count:,} {one if count == 1 else several or one + 's'}"


def listed(words: list[str]) -> str:
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)


def duration(seconds: float) -> str:
    """Rounded as coarsely as an estimate deserves."""
    if seconds < 55:
        return f"{max(1, round(seconds)) if seconds < 10 else round(seconds / 5) * 5} s"
    return f"{round(seconds / 60)} min" if seconds < 90 * 60 else f"{round(seconds / 3600)} h"


def setting_text(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value).lower().replace("_", " ")
