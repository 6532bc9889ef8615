"""Anonymous walk embeddings: describe a graph by how its random walks revisit nodes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from nrl_core.algorithms.kernels import costs
from nrl_core.algorithms.kernels.base import KernelMethod, gaussian_field, normalise_field
from nrl_core.method import Departure, Info, Inputs, Step
from nrl_core.parameters import choice, number

if TYPE_CHECKING:
    from nrl_core.algorithms.kernels.shared.kernel_pca import Stage
    from nrl_core.base.graph import Graph


class AnonymousWalks(KernelMethod):
    """Both of the paper's embeddings, from sampled walks. Node labels are ignored.

    The feature-based one is each graph's distribution over the patterns. The data-driven one learns a vector per graph
    that predicts the graph's patterns. Either then goes to an SVM, by default through a Gaussian.

    Sampling noise limits the accuracy, so the presets draw more walks. On validation graphs, `precise` and `learned`
    did best for IMDB-BINARY, and `precise-sharp` and `learned-slowly` for IMDB-MULTI.
    """

    info = Info(
        title="Anonymous walk embedding",
        idea="Random walks forget their nodes' names and keep only when they return; the patterns describe the graph.",
        when="The graphs have no node labels, and their shape alone should tell them apart.",
        paper="Ivanov and Burnaev, Anonymous Walk Embeddings, ICML 2018",
        equation=r"(a, b, c, b, d) \mapsto (1, 2, 3, 2, 4), \quad"
        r" f_G[w] = \sqrt{\Pr(\text{a walk in } G \text{ maps to } w)}",
        level="graph",
        uses=frozenset({"weights"}),
        presets={
            "precise": {"walk_length": 5, "walks_per_graph": 100_000},
            "precise-sharp": {"walk_length": 6, "walks_per_graph": 100_000, "sharpness": 16},
            "learned": {"variant": "data-driven", "walks_per_graph": 20_000},
            "learned-slowly": {"variant": "data-driven", "walks_per_graph": 20_000, "learning_rate": 0.005},
        },
        departures=(
            Departure(
                "The feature-based embedding is the square root of each pattern's share, so that graphs are compared "
                "by the Hellinger distance, and the vectors shown are its principal components. The paper uses the "
                "shares themselves."
            ),
            Departure(
                "The data-driven variant predicts a walk from the graph's vector alone, by negative sampling. The "
                "paper also gives the predictor other walks from the same node."
            ),
            Departure(
                "The number of walks is a setting, and their length counts nodes. The paper derives the number from a "
                "bound on the error, and counts edges."
            ),
        ),
    )

    variant: Literal["feature-based", "data-driven"] = choice(
        "feature-based", "Use the patterns' frequencies as they are, or learn a vector that predicts them.", main=True
    )
    walk_length: int = number(7, 3, 9, "How many nodes a walk visits.", main=True)
    walks_per_graph: int = number(10_000, 10, 100_000, "More walks give a less noisy description.", main=True, log=True)
    learning_rate: float = number(0.025, 0.001, 0.1, "The size of the data-driven variant's first updates.", log=True)
    normalise: bool = normalise_field(False)
    gaussian: bool = gaussian_field(True)

    def stages(self, graph: Graph, seed: int) -> Iterator[Stage]:
        from nrl_core.algorithms.kernels.awe.model import PatternSampler, distributions

        return distributions(PatternSampler(graph, self.walk_length, seed), self.walks_per_graph)

    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]:
        return super().steps(inputs, seed) if self.variant == "feature-based" else self._learn(inputs.graph, seed)

    def _learn(self, graph: Graph, seed: int) -> Iterator[Step]:
        from nrl_core.algorithms.kernels.awe.model import PatternSampler, learn

        sampler = PatternSampler(graph, self.walk_length, seed)
        for step in learn(sampler, self.walks_per_graph, self.dimensions, self.learning_rate, seed):
            if step.progress == 1:
                step = replace(step, gram=self.similarity.gram(self.similarity.rescale(step.vectors)))
            yield step

    def counting(self, graph: Graph) -> costs.Counting:
        return costs.anonymous_walks(
            graph, self.walk_length, self.walks_per_graph, learnt=self.variant == "data-driven"
        )
