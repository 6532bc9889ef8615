"""The Graph U-Net."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nrl_core.algorithms.neural import base, costs, departures
from nrl_core.method import Departure, Info
from nrl_core.parameters import number

if TYPE_CHECKING:
    from nrl_core.algorithms.neural.shared.network import Network


class GraphUNet(base.MessagePassing):
    """Each level keeps the nodes that score highest on a learnt direction, and the way up adds their rows back.

    The coarse graphs are applied and never stored, so memory stays linear around hubs. The vectors are the last hidden
    layer after the final averaging. The skip setting applies to the first layer. Input and training are as for GCN.
    """

    info = Info(
        title="Graph U-Net",
        idea="A GCN that shrinks the graph to its most telling nodes and grows it back, to see far at little depth.",
        when="A node's class depends on parts of the graph that lie beyond the reach of a shallow GCN.",
        paper="Gao and Ji, Graph U-Nets, ICML 2019",
        equation=r"y = \frac{X p}{\|p\|}, \quad i = \operatorname{top}_k(y), \quad "
        r"X' = X_i \odot \operatorname{sigmoid}(y_i), "
        r"\quad \hat A' = \operatorname{normalise}\left((\hat A^2)_{i,i}\right)",
        uses=frozenset({"weights", "features"}),
        presets={"self_training": {"self_training": 1, "weight_decay": 0.002, "dimensions": 64, "epochs": 120}},
        departures=(
            Departure(
                "The kept nodes are joined by the square of the normalised adjacency. The paper squares the plain "
                "one, and counts each self-loop twice."
            ),
            Departure(
                "Each level keeps a share of the nodes, and edges are not dropped out. The paper keeps fixed numbers, "
                "over four levels."
            ),
            Departure("Its layers end in an ELU, where the paper's have no activation."),
            *departures.OF_CLASSIFIERS,
        ),
    )
    estimate = costs.UNetCost
    views = ()

    dimensions: int = base.dimensions(32)
    levels: int = number(2, 1, 4, "How many times the graph is shrunk.", main=True)
    ratio: float = number(0.5, 0.1, 0.9, "The share of nodes that each level keeps.", main=True)
    weight_decay: float = base.weight_decay(0.005)

    def network(self, features: int, classes: int) -> Network:
        from nrl_core.algorithms.neural.graph_unet.model import UNet

        return UNet(features, self.dimensions, classes, self.levels, self.ratio, self.stacking())
