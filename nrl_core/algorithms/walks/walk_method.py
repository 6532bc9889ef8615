"""What the methods that feed random walks to skip-gram have in common."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from nrl_core.algorithms.walks import costs
from nrl_core.method import Departure, InsideView, Method, Step
from nrl_core.parameters import Parameter, Value, number

if TYPE_CHECKING:
    from nrl_core.algorithms.walks.shared.corpus import Walks
    from nrl_core.base.graph import Graph

SHARED_NEGATIVES = Departure(
    "The nodes of one window share their negative samples, which is what makes training fast. In the paper each pair "
    "draws its own."
)
EXTRA_PASSES = Departure(
    "The walks are gone over several times on a graph of up to 100 nodes, and where dead ends cut them short, so that "
    "there is enough to learn from."
)
IN_PARTS = Departure(
    "From 2,048 nodes on, the nodes are dealt at random into 2 to 16 parts, so that several cores give the same result "
    "as one. Skip-gram then tells a node from the others of its part, not from all."
)


def window_setting(default: int) -> Any:
    return number(default, 1, 30, "Nodes up to this many steps apart in a walk are drawn together.", main=True)


def rate_setting(default: float) -> Any:
    return number(default, 0.001, 0.1, "The size of the first updates; it falls to zero by the end.", log=True)


class WalkMethod(Method):
    """The settings of the walks and of skip-gram. A subclass's `steps` can be `learn` on its own `walker`."""

    views: ClassVar[tuple[InsideView, ...]] = ("walks", "step", "visits", "window")

    dimensions: int = number(128, 2, 512, "How many numbers describe each node.", log=True)
    walk_length: int = number(80, 2, 200, "How many nodes a walk visits.", main=True)
    walks_per_node: int = number(10, 1, 100, "How many walks start at each node.", log=True)
    window: int = window_setting(10)
    negatives: int = number(5, 1, 20, "How many random nodes are pushed away for each pair drawn together.")
    epochs: int = number(1, 1, 20, "How many times the walks are gone over; a small graph gets extra passes.")
    learning_rate: float = rate_setting(0.025)

    @classmethod
    def declared(cls) -> dict[str, Parameter]:
        """A method's own settings come before the shared ones."""
        return dict(sorted(super().declared().items(), key=lambda item: item[0] in WalkMethod.model_fields))

    @classmethod
    def defaults_for(cls, graph: Graph) -> Mapping[str, Value]:
        return costs.lighter_walks(cls(), graph)

    def seconds(self, graph: Graph) -> float:
        return costs.walk_seconds(self, graph)

    def walker(self, graph: Graph, seed: int) -> Walks:
        """What makes the walks: by default, plain random ones."""
        from nrl_core.backends.random_walks import Walker

        return Walker(graph.adjacency)

    def learn(self, walker: Walks, seed: int, *, add_context: bool = False) -> Iterator[Step]:
        """Skip-gram with negative sampling on the walker's walks."""
        from nrl_core.algorithms.walks.shared.corpus import Corpus
        from nrl_core.algorithms.walks.shared.skip_gram import skip_gram
        from nrl_core.backends.skipgram.objectives import NegativeSampling

        walks = Corpus(walker, self.walks_per_node, self.walk_length, seed)
        return skip_gram(walks, partial(NegativeSampling, negatives=self.negatives), self, add_context=add_context)
