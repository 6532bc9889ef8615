"""A training loop of the user's own, replayed as a method so that it is scored and saved like any other."""

from collections.abc import Iterator
from typing import Any

from pydantic import ConfigDict, Field

from nrl_core.method import Info, Inputs, Method, Step

ALGORITHM = "watched"


class Watched(Method):
    """It is in no catalog, since nobody can repeat it."""

    model_config = ConfigDict(arbitrary_types_allowed=True)
    info = Info("Your own model", "A model that was trained in Python, under nrl.watch.")

    epochs: int
    logged: tuple[Any, ...] = Field(exclude=True)
    """Steps, whose annotations pydantic cannot resolve."""

    @property
    def supervised(self) -> bool:
        return self.logged[-1].class_scores is not None

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        yield from self.logged
