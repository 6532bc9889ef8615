"""Carries updates out of a worker, and a request to stop into it, as small files in a scratch folder."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nrl_core.runs.replay import Update


class StoppedError(Exception):
    """Raised inside work that has been asked to stop."""


@dataclass
class Channel:
    """The worker calls its copy with each update; the server reads from its own. Removing the folder means stop."""

    folder: Path
    name: str
    count: int = 0

    def _file(self) -> Path:
        return self.folder / f"{self.name}-{self.count}"

    def __call__(self, update: Update) -> None:
        draft = self._file().with_suffix(".draft")
        try:
            draft.write_bytes(pickle.dumps(update))
            draft.rename(self._file())
        except OSError:
            if not self.folder.exists():
                raise StoppedError from None
            return  # a full disk costs the live picture, not the work
        self.count += 1

    def read_new(self) -> Iterator[Update]:
        """Each file goes once it is read, since the folder may be in memory."""
        while True:
            try:
                update = pickle.loads(self._file().read_bytes())
                self._file().unlink()
            except OSError:
                return
            self.count += 1
            yield update
