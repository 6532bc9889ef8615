"""The contracts of embedding methods and projections. Importing this loads neither NumPy nor SciPy."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol, runtime_checkable

from nrl_core.parameters import Parameters, Value, number

if TYPE_CHECKING:
    import numpy as np

    from nrl_core.base.dataset import Level
    from nrl_core.base.graph import Graph, Matrix

MAX_STEPS = 60
"""A method yields about this many steps at most: enough for a smooth replay, few enough to cost little."""
SECONDS_PER_ELEMENT = 5e-5
"""What a node or an edge costs a method that has no estimate of its own."""

InsideView = Literal[
    "matrices", "memberships", "walks", "step", "second_order_step", "visits", "window", "receptive_field",
    "sampled_neighbours",
]  # fmt: skip
"""The views of the Inside tab that call on the method. One that draws an array of `Step.inside` comes with it."""


@dataclass(frozen=True)
class Departure:
    """One way in which the defaults differ from the paper."""

    text: str
    """A sentence or two for a student: what we do, and what the paper does."""
    off: Mapping[str, Value] = field(default_factory=dict)
    """The settings that do it the paper's way. Empty where no setting does."""

    def is_off(self, settings: Mapping[str, Value]) -> bool:
        return bool(self.off) and all(settings.get(name) == value for name, value in self.off.items())


@dataclass(frozen=True)
class Demo:
    """Bundled or generated data, and settings, on which one parameter visibly matters."""

    data: str
    why: str
    """One sentence on why it matters there."""
    values: tuple[Value, Value] = field(kw_only=True)
    """Two values of the parameter between which the picture changes. The demo opens on the first."""
    settings: Mapping[str, Value] = field(default_factory=dict)
    data_settings: Mapping[str, Value] = field(default_factory=dict)
    colour: str = ""
    """The entry of the page's "Colour by" box, where that is not the class."""


@dataclass(frozen=True)
class Info:
    """What front ends say about a method, and what it can be used on."""

    title: str
    idea: str
    """One sentence for someone who has not met the method."""
    when: str = ""
    """One sentence on the situation that it suits. It follows the words "When to use it"."""
    paper: str = ""
    equation: str = ""
    """Its central equation, in LaTeX."""
    level: Level = "node"
    uses: frozenset[Literal["weights", "direction", "features"]] = frozenset()
    """What it takes into account where the data has it. Front ends tell the user what it ignores."""
    euclidean: bool = False
    """Set where a node vector's length carries meaning, so that clusters and neighbours do not go by angle alone."""
    lengths_follow_degree: bool = False
    """Set where a few hubs would fill a picture of the vectors, so that it shows their directions."""
    max_nodes: int | None = None
    max_graphs: int | None = None
    presets: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)
    """Named settings, chosen on validation data. `paper` is added, and turns off every departure that can be."""
    departures: tuple[Departure, ...] = ()
    demos: Mapping[str, Demo] = field(default_factory=dict)
    """By the name of the parameter that each shows."""

    def __post_init__(self) -> None:
        if paper := {name: value for each in self.departures for name, value in each.off.items()}:
            object.__setattr__(self, "presets", {**self.presets, "paper": paper})


@dataclass(frozen=True, eq=False)
class Examples:
    """Labelled rows."""

    rows: np.ndarray
    targets: np.ndarray
    """A class per row, or a bool matrix of rows × classes where a row can have several."""


@dataclass(frozen=True, eq=False)
class Inputs:
    """All that a method may see. Test labels are not here, and an unsupervised method gets no labels at all."""

    graph: Graph
    classes: int = 0
    train: Examples | None = None
    validation: Examples | None = None
    """For choosing the epoch. On a tiny graph it may have no rows."""


@dataclass(frozen=True, eq=False)
class Step:
    """A moment of training. It owns its arrays. The last one has progress 1 and is the result."""

    progress: float
    vectors: np.ndarray
    """Float32, a row per node or graph."""
    loss: float | None = None
    class_scores: np.ndarray | None = None
    """A supervised method's logits, rows × classes. Without them, a classifier is fitted to the vectors."""
    gram: np.ndarray | None = None
    """A kernel's matrix, rows × rows, on the last step. It is classified by an SVM in place of the vectors."""
    inside: Mapping[str, np.ndarray] = field(default_factory=dict)
    """What the method has to show of its workings, such as attention. The last step's is saved with the run."""
    notes: tuple[str, ...] = ()
    """What the user should be told, such as a setting that was lowered. The last step's are shown."""
    weights: Mapping[str, np.ndarray] = field(default_factory=dict)
    """On the last step: what `Method.restored` needs. They are saved with the run."""
    kept: float | None = None
    """On the last step: the progress at which the result was reached, where validation chose an earlier epoch."""


@dataclass(frozen=True, eq=False)
class Trained:
    """What a training left behind."""

    graph: Graph
    vectors: np.ndarray
    inside: Mapping[str, np.ndarray]
    """Of the last step. `target` gets only the arrays whose names end in `_factor`."""
    seed: int


@dataclass(frozen=True, eq=False)
class TargetMatrix:
    """A matrix with a row per node that a method tries to rebuild, and the factors whose product rebuilds it."""

    name: str
    matrix: Matrix | Callable[[np.ndarray], np.ndarray]
    """One that is too large to hold is a function from row numbers to those rows, dense."""
    rebuilt_name: str
    left: np.ndarray
    right: np.ndarray | None = None
    """Without it, the least-squares fit of a held matrix to `left`."""
    logistic: bool = False
    """Whether the product goes through the logistic function."""
    columns: Literal["nodes", "features"] = "nodes"


@runtime_checkable
class ForwardModel(Protocol):
    """A trained model that answers for the same nodes with other edges."""

    def forward(self, graph: Graph) -> Step: ...


@runtime_checkable
class NodeModel(Protocol):
    """A trained classifier of nodes, from which edges and features can be withheld."""

    features: Matrix
    """The first layer's input: `own_features` columns of the data's, and then any that were made from the edges."""
    own_features: int
    hops: int

    def class_scores(self, graph: Graph, features: Matrix, node: int) -> np.ndarray: ...


@runtime_checkable
class GraphModel(Protocol):
    """A trained classifier of whole graphs."""

    def class_scores_of(self, nodes: np.ndarray) -> np.ndarray: ...


class Method(Parameters):
    """An embedding method: its fields are its parameters, and its file's name is its id."""

    info: ClassVar[Info]
    views: ClassVar[tuple[InsideView, ...]] = ()
    """What the Inside tab offers, in order. With nothing else to show, it offers `matrices`."""

    @property
    def supervised(self) -> bool:
        """Whether these settings train on labels."""
        return False

    def unfit(self, graph: Graph) -> str | None:
        """Why these settings cannot run on the graph, beyond the level and limits in `info`, as a sentence."""
        return None

    @classmethod
    def defaults_for(cls, graph: Graph) -> Mapping[str, Value]:
        """Lighter defaults for a large graph. They never replace a setting that was given, and users are told."""
        return {}

    @classmethod
    def restated(cls, parameters: Mapping[str, Any], training_labels: int) -> dict[str, Any]:
        """A saved run's parameters as today's would be set to do the same."""
        return dict(parameters)

    def seconds(self, graph: Graph) -> float:
        """About how long one training takes on one core, to within a factor of two or three."""
        return SECONDS_PER_ELEMENT * (graph.nodes + graph.edges)

    def target(self, trained: Trained, part: int = 0) -> TargetMatrix | None:
        """What the `matrices` view shows. Without one, it sets the edges beside the cosines of the vectors."""
        return None

    def target_parts(self, dimensions: int) -> tuple[str, ...]:
        """Short names to choose from, where parts of a vector this long rebuild different matrices."""
        return ()

    def restored(self, inputs: Inputs, trained: Trained, weights: Mapping[str, np.ndarray]) -> object | None:
        """The trained model, as any of the protocols above. Without one, "what if?" trains again."""
        return None

    @abstractmethod
    def steps(self, inputs: Inputs, seed: int) -> Iterator[Step]: ...


class Projection(Parameters):
    """A map from vectors to points to draw."""

    info: ClassVar[Info]

    dimensions: int = number(2, 2, 3, "Draw in the plane or in space.")

    def seconds(self, rows: int) -> float:
        """About how long so many vectors take on one core, to within a factor of two or three."""
        return SECONDS_PER_ELEMENT * rows

    @abstractmethod
    def steps(self, vectors: np.ndarray, seed: int) -> Iterator[Step]: ...
