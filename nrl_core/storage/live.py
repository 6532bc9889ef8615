"""Trainings in other processes, as a dashboard with the same NRL_HOME follows them: a small folder each."""

import json
import secrets
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from filelock import FileLock, Timeout

from nrl_core.base.home import home

FACTS, FRAME, LOCK = "facts.json", "frame.npz", "lock"
KEPT_SECONDS = 600
"""An ended training's folder stays this long, so that a slow tab still finds its run."""


def _root() -> Path:
    return home() / "live"


@dataclass(frozen=True)
class LiveTraining:
    folder: Path

    def facts(self) -> dict[str, Any]:
        """`name` and `data`; and `run`, once it is saved."""
        with suppress(OSError, ValueError):
            return dict(json.loads((self.folder / FACTS).read_bytes()))
        return {}

    def frame(self) -> dict[str, np.ndarray] | None:
        """The newest `points`, their `epoch`, and rows of epoch and loss in `losses`."""
        with suppress(OSError, ValueError, BadZipFile), np.load(self.folder / FRAME) as arrays:
            return dict(arrays)
        return None

    @property
    def is_running(self) -> bool:
        """The system frees the lock of a process that was killed."""
        with suppress(OSError):
            try:
                if self.folder.exists():
                    with FileLock(self.folder / LOCK, timeout=0):
                        return False
            except Timeout:
                return True
        return False


def trainings() -> list[LiveTraining]:
    """The newest first."""
    return [LiveTraining(path.parent) for path in sorted(_root().glob(f"*/{FACTS}"), reverse=True)]


class LiveWriter:
    """The training's side. Showing it live is a courtesy, so a failure to write never reaches her loop."""

    def __init__(self, **facts: Any) -> None:
        self._facts, self._folder = facts, _root() / f"{time.time_ns()}-{secrets.token_hex(4)}"
        self._lock = FileLock(self._folder / LOCK, thread_local=False)
        with suppress(OSError):
            for old in trainings():
                if time.time() - (old.folder / FACTS).stat().st_mtime > KEPT_SECONDS and not old.is_running:
                    shutil.rmtree(old.folder, ignore_errors=True)
        with suppress(OSError):
            self._folder.mkdir(parents=True)
            self._lock.acquire()
            self._write_facts()

    def _write_facts(self) -> None:
        (draft := self._folder / f".{FACTS}").write_text(json.dumps(self._facts), encoding="utf-8")
        draft.replace(self._folder / FACTS)

    def show(self, epoch: int, points: np.ndarray, losses: np.ndarray) -> None:
        with suppress(OSError):
            np.savez(draft := self._folder / f".{FRAME}", epoch=epoch, points=points, losses=losses)
            draft.replace(self._folder / FRAME)

    def close(self, run_id: str | None) -> None:
        self._facts |= {"run": run_id}
        with suppress(OSError):
            self._write_facts()
            (self._folder / FRAME).unlink(missing_ok=True)
        self._lock.release()
