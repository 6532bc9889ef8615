"""What the encoders of whole graphs are made of."""

from dataclasses import dataclass, field

from torch import Tensor, nn
from torch.nn import functional

from nrl_core.algorithms.pooling.shared.batch import GraphBatch


@dataclass(frozen=True)
class Encoded:
    """What an encoder makes of a batch."""

    summaries: Tensor
    """A row per graph."""
    penalty: Tensor | float = 0
    """The encoder's own loss, added to the classifier's."""
    inside: dict[str, Tensor] = field(default_factory=dict)
    """Each has a row per node or per graph of the batch."""


class GraphEncoder(nn.Module):
    width: int
    """The length of a summary."""

    def forward(self, batch: GraphBatch) -> Encoded:
        raise NotImplementedError


def readout_width(width: int, readout: str) -> int:
    return 2 * width if readout == "mean_and_max" else width


class BatchNorm(nn.BatchNorm1d):
    """Batch normalisation over all but the last axis, which keeps the statistics of the last batch it trained on.

    Running statistics lag behind the weights where an epoch has few batches, so learners instead end each epoch by
    passing a large sample through. A lone row has no spread, and is not measured.
    """

    def forward(self, states: Tensor) -> Tensor:
        rows = states.reshape(-1, self.num_features)
        measure = self.training and len(rows) > 1
        result = functional.batch_norm(
            rows, self.running_mean, self.running_var, self.weight, self.bias, measure, 1.0, self.eps
        )
        if measure and self.running_var is not None:
            # Torch normalises by the biased variance but keeps the unbiased one, which misleads on a few rows.
            self.running_var.data.mul_(1 - 1 / len(rows))
        return result.view_as(states)
