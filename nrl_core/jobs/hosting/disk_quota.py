"""A visitor's store on a shared server, which holds only so much."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from nrl_core.base.dataset import Dataset
from nrl_core.base.home import home
from nrl_core.errors import StoreError
from nrl_core.jobs.hosting.limits import MB
from nrl_core.runs.run import Run
from nrl_core.storage.store import Store

SPARE_MB = 500
"""Visitors leave this much of the disk free. Anyone can become a new visitor, so quotas alone would not."""


@dataclass(frozen=True)
class VisitorStore(Store):
    disk_mb: int = 0

    def save_data(self, data: Dataset, *, uploaded: bool = False, source: Mapping[str, Any] | None = None) -> str:
        if uploaded:
            self._require_room(0)
        return super().save_data(data, uploaded=uploaded, source=source)

    def keep(self, run: Run) -> Run:
        self._require_room(sum(array.nbytes for array in run.record.arrays.values()))
        return super().keep(run)

    def _require_room(self, wanted: int) -> None:
        used = 0
        for file in self.folder.glob("*/[!.]*/*"):
            with suppress(OSError):  # it was deleted meanwhile
                used += file.stat().st_size
        if used + wanted > self.disk_mb * MB:
            raise StoreError(f"This server keeps {self.disk_mb:,} MB for each visitor; delete some runs or graphs.")
        if home().exists() and shutil.disk_usage(home()).free - wanted < SPARE_MB * MB:
            raise StoreError("This server's disk is nearly full; tell whoever runs it.")
