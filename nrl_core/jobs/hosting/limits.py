"""What one visitor may take of a shared server. docs/hosting.md lists these."""

import os
from typing import Self

from nrl_core.errors import InputError
from nrl_core.parameters import Parameters, number

MB = 1_000_000


class LimitError(InputError):
    """A visitor has asked for more than their share."""


def too_long(verb: str, minutes: float) -> LimitError:
    allowed = f"{minutes * 60:g} s" if minutes < 1 else f"{minutes:g} min"
    advice = "try fewer epochs, walks or folds, or a smaller graph"
    return LimitError(f"This {verb} more than the {allowed} of computing that this server allows; {advice}.")


class Limits(Parameters):
    trainings: int = number(6, 1, 100, "Trainings that one visitor may have running or waiting.")
    minutes: float = number(10, 0.01, 10_000, "Processor time for one training, projection or run of a sweep.")
    memory_mb: int = number(2_000, 50, 1_000_000, "Memory that one piece of work may take in its worker.")
    sweep_runs: int = number(100, 1, 2_000, "Runs that one sweep has still to train.")
    upload_mb: int = number(20, 1, 1_000, "The size of an uploaded file.")
    nodes: int = number(100_000, 10, 5_000_000, "Nodes in an uploaded graph.")
    edges: int = number(1_000_000, 10, 50_000_000, "Edges in an uploaded graph.")
    disk_mb: int = number(500, 1, 1_000_000, "One visitor's saved runs and graphs.")
    tabs: int = number(8, 1, 100, "Tabs that one visitor may have open.")
    absence_seconds: float = number(60, 1, 86_400, "How long work goes on after its tab has closed.")

    @classmethod
    def from_environment(cls) -> Self:
        """NRL_LIMITS holds those that differ, as in "minutes=30,disk_mb=2000"."""
        given = (each.partition("=") for each in os.environ.get("NRL_LIMITS", "").split(",") if each.strip())
        return cls.parse({name.strip(): value.strip() for name, _, value in given})
