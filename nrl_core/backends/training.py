"""The one training loop of every torch method."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.adam import adam

from nrl_core.backends.blocks import one_torch_thread, torch_in_blocks
from nrl_core.backends.device import CPU, CUDA, choose, device, using
from nrl_core.base.graph import Graph
from nrl_core.errors import TrainingError
from nrl_core.method import MAX_STEPS, Examples, Inputs, Step

FEWER_STEPS_ABOVE = (25_000, 100_000)
"""A step costs a pass over every node, so above these numbers of nodes only every second or third is taken."""
LEAST_NODES_IN_BLOCKS = 10_000
"""Looking at each operation costs a smaller graph more than cutting the tall ones gains."""


@dataclass(frozen=True)
class Output:
    """What a model makes of the data, for every row."""

    vectors: Tensor
    class_scores: Tensor | None = None
    inside: dict[str, Tensor] = field(default_factory=dict)


class Learner(nn.Module):
    """A model together with its data, on `device()`."""

    def losses(self) -> Iterator[Tensor]:
        """One epoch: a loss for each optimiser step."""
        raise NotImplementedError

    def output(self, *, inside: bool = False) -> Output:
        """Every row's result. Called in evaluation mode; `inside` is asked for once, at the end."""
        raise NotImplementedError

    def class_scores(self, rows: np.ndarray) -> Tensor:
        """The logits of some rows. Override it where that is cheaper than `output`."""
        scores = self.output().class_scores
        assert scores is not None
        return scores[torch.from_numpy(rows).to(scores.device)]


def classification_loss(scores: Tensor, targets: np.ndarray) -> Tensor:
    """Cross-entropy, or the sum of a binary cross-entropy per class where a row can have several."""
    truth = torch.from_numpy(targets).to(scores.device)
    if truth.ndim == 2:
        return functional.binary_cross_entropy_with_logits(scores, truth.float()) * truth.shape[1]
    return functional.cross_entropy(scores, truth.long())


def fit(
    build: Callable[[], Learner],
    inputs: Inputs,
    seed: int,
    *,
    epochs: int,
    learning_rate: float,
    weight_decay: float = 0,
    warm_up: int = 0,
    smoothing: float = 0,
    keep_weights: bool = False,
) -> Iterator[Step]:
    """Train with Adam. Where there are validation labels, the result is the best epoch on them after `warm_up`.

    With `smoothing`, what is validated and shown is a running mean of the weights that keeps that share each epoch.
    """

    def steps_on(where: torch.device) -> Iterator[Step]:
        reproducible = partial(_reproducible, seed, where=where, graph=inputs.graph)
        with reproducible(0):
            learner = build().to(device())
            optimiser = _Adam(list(learner.parameters()), learning_rate, weight_decay)
            best, average = _BestEpoch(learner, inputs.validation), _Average(learner, smoothing)
        stops = np.unique(np.linspace(0, epochs, MAX_STEPS + 1).round().astype(int)).tolist()
        loss, stride = None, 1 + sum(inputs.graph.nodes > nodes for nodes in FEWER_STEPS_ABOVE)
        for stage, (done, stop) in enumerate(pairwise(stops)):
            if stage % stride == 0:
                with reproducible(stop):
                    step = _step(learner, done / epochs, loss)
                yield step
            with reproducible(stop):
                for epoch in range(done + 1, stop + 1):
                    with average.set_aside(epoch):
                        loss = _train_epoch(learner, optimiser)
                    if epoch > warm_up:
                        best.consider(epoch)
        with reproducible(epochs + 1):
            best.restore()
            notes = (
                (f"The result is epoch {best.epoch} of {epochs}, the best on validation labels.",) if best.epoch else ()
            )
            step = _step(learner, 1.0, loss, notes)
        if keep_weights:
            step = replace(step, weights={name: _copy(value) for name, value in learner.state_dict().items()})
        yield replace(step, kept=best.epoch / epochs) if best.epoch else step

    return _with_fallback(steps_on, inputs)


def _with_fallback(steps_on: Callable[[torch.device], Iterator[Step]], inputs: Inputs) -> Iterator[Step]:
    """A training that outgrows the GPU starts again on the CPU, and shows nothing until it has caught up."""
    (where, notes), reached = choose(inputs.graph), -1.0
    if where == CUDA:
        with suppress(torch.OutOfMemoryError):
            for step in steps_on(CUDA):
                reached = step.progress
                yield step
            return
        torch.cuda.empty_cache()
        notes = ("The GPU ran out of memory, so it trained on the CPU.",)
    for step in steps_on(CPU):
        if step.progress > reached:
            yield replace(step, notes=step.notes + notes)


def restored(build: Callable[[], Learner], weights: Mapping[str, np.ndarray]) -> Learner:
    """A learner with the weights that `fit` kept, in evaluation mode."""
    with _reproducible(0, 0):
        learner = build().to(device())
    try:
        learner.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
    except RuntimeError as error:
        raise TrainingError("The saved weights do not fit this method any more; train it again.") from error
    return learner.eval()


@contextmanager
def evaluating() -> Iterator[None]:
    with _reproducible(0, 0), torch.no_grad():
        yield


def trial_loss(
    build: Callable[[], Learner],
    inputs: Inputs,
    seed: int,
    epochs: int,
    learning_rate: float,
    weight_decay: float,
) -> float:
    """The lowest validation loss of a short training, looked at every fifth epoch."""
    lowest, validation = math.inf, inputs.validation
    assert validation
    with _reproducible(seed, 0, graph=inputs.graph):
        learner = build().to(device())
        optimiser = _Adam(list(learner.parameters()), learning_rate, weight_decay)
        for epoch in range(epochs):
            _train_epoch(learner, optimiser)
            if (epochs - 1 - epoch) % 5 == 0:
                with torch.no_grad():
                    scores = learner.eval().class_scores(validation.rows)
                    lowest = min(lowest, classification_loss(scores, validation.targets).item())
    return lowest


@contextmanager
def _reproducible(seed: int, stage: int, where: torch.device = CPU, graph: Graph | None = None) -> Iterator[None]:
    """Fix the random stream and the order of sums, and give both back, so that no state spans a yield."""
    cards = [torch.cuda.current_device()] if where == CUDA else []  # asking for any opens a CUDA context
    is_tall = where == CPU and graph is not None and not graph.is_collection and graph.nodes >= LEAST_NODES_IN_BLOCKS
    with one_torch_thread(), using(where), torch.random.fork_rng(cards), torch.enable_grad():
        # torch.manual_seed would also format a stack trace for each kind of device that is not in use.
        for generator in (torch.default_generator, *(torch.cuda.default_generators[card] for card in cards)):
            generator.manual_seed(int(np.random.SeedSequence([seed, stage]).generate_state(1)[0]))
        with torch_in_blocks() if is_tall else nullcontext():
            yield


class _Adam:
    """Torch's fused Adam without its Optimizer class, whose first use imports the compiler and takes seconds."""

    def __init__(self, weights: list[nn.Parameter], learning_rate: float, weight_decay: float) -> None:
        self.learning_rate, self.weight_decay = learning_rate, weight_decay
        self.states = [
            (weight, torch.zeros_like(weight), torch.zeros_like(weight), weight.new_zeros(()))
            for weight in weights
            if weight.requires_grad
        ]

    def descend(self, loss: Tensor) -> None:
        loss.backward()
        reached = [(*state, state[0].grad) for state in self.states if state[0].grad is not None]
        weights, means, squares, counts, gradients = map(list, zip(*reached, strict=True))
        with torch.no_grad():
            adam(
                weights, gradients, means, squares, [], counts, fused=True, amsgrad=False, maximize=False,
                beta1=0.9, beta2=0.999, eps=1e-8, lr=self.learning_rate, weight_decay=self.weight_decay,
            )  # fmt: skip
        for weight in weights:
            weight.grad = None


@torch.no_grad()
def average_into(means: Iterable[Tensor], weights: Iterable[Tensor], epoch: int, memory: float, span: int) -> None:
    """Update a running mean of weights that keeps the share `memory` each epoch.

    Early on the weights move fast, so it keeps less: it then covers about the last 1/`span` of the epochs so far.
    """
    for mean, weight in zip(means, weights, strict=True):
        mean.lerp_(weight, max(1 - memory, span / (epoch + span - 1)))


class _Average:
    """Between epochs the learner holds a running average of its weights, and the trained ones wait here."""

    def __init__(self, learner: Learner, smoothing: float) -> None:
        self.smoothing = smoothing
        self.held = [weight.detach() for weight in learner.parameters()] if smoothing else []
        self.trained = [weight.clone() for weight in self.held]
        self.means = [weight.clone() for weight in self.held]

    @contextmanager
    def set_aside(self, epoch: int) -> Iterator[None]:
        for held, trained in zip(self.held, self.trained, strict=True):
            held.copy_(trained)
        yield
        average_into(self.means, self.held, epoch, self.smoothing, span=3)
        for held, trained, mean in zip(self.held, self.trained, self.means, strict=True):
            trained.copy_(held)
            held.copy_(mean)


def _train_epoch(learner: Learner, optimiser: _Adam) -> float:
    learner.train()
    losses = []
    for loss in learner.losses():
        optimiser.descend(loss)
        losses.append(loss.item())
    mean = sum(losses) / max(len(losses), 1)
    if not math.isfinite(mean):
        raise TrainingError("The loss stopped being finite; lower the learning rate or rescale the features.")
    return mean


def _step(learner: Learner, progress: float, loss: float | None, notes: tuple[str, ...] = ()) -> Step:
    learner.eval()
    with torch.no_grad():
        output = learner.output(inside=progress == 1)
    return Step(
        progress,
        _copy(output.vectors),
        loss,
        class_scores=None if output.class_scores is None else _copy(output.class_scores),
        inside={name: _copy(value) for name, value in output.inside.items()},
        notes=notes,
    )


def _copy(tensor: Tensor) -> np.ndarray:
    return tensor.detach().cpu().numpy().copy()


class _BestEpoch:
    """Keeps the weights with the highest validation accuracy, and of those the lowest validation loss."""

    def __init__(self, learner: Learner, validation: Examples | None) -> None:
        self.learner, self.validation = learner, validation
        self.epoch = 0
        self.merit = (-math.inf, -math.inf)
        self.weights: dict[str, Tensor] = {}

    def consider(self, epoch: int) -> None:
        if self.validation is None or not len(self.validation.rows):
            return
        self.learner.eval()
        targets = self.validation.targets
        with torch.no_grad():
            scores = self.learner.class_scores(self.validation.rows)
            accuracy = (scores.argmax(dim=1).cpu().numpy() == targets).mean() if targets.ndim == 1 else 0.0
            merit = (float(accuracy), -classification_loss(scores, targets).item())
        if merit > self.merit:
            self.epoch, self.merit = epoch, merit
            self.weights = {name: value.clone() for name, value in self.learner.state_dict().items()}

    def restore(self) -> None:
        if self.weights:
            self.learner.load_state_dict(self.weights)
