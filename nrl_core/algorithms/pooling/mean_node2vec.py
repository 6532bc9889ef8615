"""The mean of a graph's node2vec vectors."""

from collections.abc import Iterator
from dataclasses import replace

from nrl_core.algorithms.pooling import base
from nrl_core.algorithms.walks.node2vec import Node2Vec
from nrl_core.method import Departure, Info, Inputs, Step
from nrl_core.parameters import number


class MeanNode2Vec(Node2Vec):
    """node2vec on all the graphs at once, then a readout of each graph's nodes.

    No walk joins two graphs, so nothing lines their vectors up: two copies of one graph get different vectors, and
    little but size and density carries over. It is here as the baseline that shows why whole graphs need methods of
    their own.
    """

    info = Info(
        title="Mean node2vec",
        idea="Embed every node with node2vec and average each graph's nodes: simple, and a weak baseline.",
        when="You want to see why averaging node vectors is not enough to compare whole graphs.",
        paper=Node2Vec.info.paper,
        equation=r"h_G = \frac{1}{|G|} \sum_{v \in G} \mathrm{node2vec}(v)",
        level="graph",
        uses=Node2Vec.info.uses,
        departures=(
            Departure(
                "The node2vec paper embeds the nodes of one graph. Here one model is trained on all the graphs side "
                "by side, and each graph's nodes are averaged."
            ),
            Departure(
                "Walks visit 20 nodes, the window is 5 and a vector has 32 numbers, since the graphs are small. The "
                "paper has 80, 10 and 128.",
                off={"walk_length": 80, "window": 10, "dimensions": 128},
            ),
            *Node2Vec.info.departures,
        ),
    )

    dimensions: int = number(32, 2, 256, "How many numbers describe each node, and so each graph.", log=True)
    walk_length: int = number(20, 2, 100, "How many nodes a walk visits.")
    walks_per_node: int = number(10, 1, 50, "How many walks start at each node.", log=True)
    window: int = number(5, 1, 20, "Nodes up to this many steps apart in a walk are drawn together.")
    readout: base.Readout = base.readout("mean", main=True)

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        import numpy as np

        offsets = inputs.graph.offsets
        divisor = np.diff(offsets)[:, None].astype(np.float32) if self.readout == "mean" else 1
        combine = np.maximum if self.readout == "max" else np.add
        for step in super().steps(inputs, seed):
            yield replace(step, vectors=combine.reduceat(step.vectors, offsets[:-1]) / divisor, inside={})
