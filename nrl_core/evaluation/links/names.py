"""The rankings of unlinked pairs, by name."""

from dataclasses import dataclass

from nrl_core.base.graph import Graph

MOST_SUGGESTIONS = 500
PARTNERS = 10
"""How many of one node's best partners are listed and tested."""


@dataclass(frozen=True)
class Ranking:
    title: str
    about: str
    prefix: str
    """Of its scores and arrays in a run's record."""

    @property
    def legend(self) -> str:
        return f"Predicted link ({self.title})"


RANKINGS = {
    "combined": Ranking("Combined", "Learned from the vectors and the paths between the two nodes.", "combined"),
    "structure": Ranking("Structure alone", "The combined ranking without the vectors.", "structure"),
    "embedding": Ranking("Embedding", "The similarity of the two vectors, with a bonus for high degrees.", "link"),
    "adamic_adar": Ranking("Adamic–Adar", "Shared neighbours, each counting 1 / log(its degree).", "adamic_adar"),
    "l3": Ranking("L3", "Paths of three edges, each divided by the root of its two inner nodes' degrees.", "l3"),
    "popularity": Ranking("Popularity", "The product of the two degrees.", "popularity"),
}
DEFAULT_RANKING = "combined"
INDICES = ("adamic_adar", "l3", "popularity")
"""The rankings that learn nothing."""


def baseline(graph: Graph) -> str:
    """Nodes on opposite sides share no neighbour, so Adamic–Adar has nothing to count there."""
    return "adamic_adar" if graph.sides is None else "popularity"


def rankings(graph: Graph) -> tuple[str, ...]:
    """Those to offer, the default first."""
    return tuple(name for name in RANKINGS if name in ("combined", "embedding", "l3", baseline(graph)))
