"""The structure-blind baseline: one layer on each node alone, then the readout."""

from torch import nn

from nrl_core.algorithms.pooling.shared.batch import GraphBatch
from nrl_core.algorithms.pooling.shared.layers import Encoded, GraphEncoder


class GraphMLPEncoder(GraphEncoder):
    def __init__(self, inputs: int, width: int, readout: str) -> None:
        super().__init__()
        self.layer, self.width, self.readout = nn.Linear(inputs, width), width, readout

    def forward(self, batch: GraphBatch) -> Encoded:
        return Encoded(batch.readout(self.layer(batch.features).relu(), self.readout))
