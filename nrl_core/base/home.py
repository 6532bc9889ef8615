"""Where the product keeps its files."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The folder for runs, uploads, downloads and caches."""
    return Path(os.environ.get("NRL_HOME") or platformdirs.user_data_dir("nrl-explorer", appauthor=False)).expanduser()
