"""Split, train, score. A run has independent parts, which can go side by side and are then assembled."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from nrl_core import catalog
from nrl_core.base import cores
from nrl_core.base.dataset import Dataset, Split
from nrl_core.base.graph import Graph
from nrl_core.base.options import RunOptions
from nrl_core.base.record import Record
from nrl_core.errors import TrainingError
from nrl_core.evaluation.classify import classify
from nrl_core.evaluation.cluster import cluster
from nrl_core.evaluation.edge_classes import classify_edges
from nrl_core.evaluation.links.held_out import score_links
from nrl_core.evaluation.outliers import outliers
from nrl_core.evaluation.reconstruct import reconstruct
from nrl_core.evaluation.splits import LinkSplit, split_links
from nrl_core.method import Examples, Inputs, Step
from nrl_core.runs.replay import Camera, Report, Update, ignore
from nrl_core.runs.request import Request
from nrl_core.runs.untrained import before_training

Part = Callable[[Report], Record]
SCORING_SECONDS_PER_ROW = 7e-5


def inputs_of(request: Request, graph: Graph, split: Split | None) -> Inputs:
    labels = request.data.labels
    if not (request.method.supervised and labels and split):
        return Inputs(graph)
    train, validation = (Examples(rows, labels.values[rows]) for rows in (split.train, split.validation))
    return Inputs(graph, len(labels.names), train, validation)


def _first_split(request: Request) -> Split | None:
    return request.splits[0] if request.splits else None


def steps(request: Request, graph: Graph | None = None, split: Split | None = None) -> Iterator[Step]:
    """Train, by default on the whole graph and the first split's training labels."""
    inputs = inputs_of(request, graph or request.data.graph, split or _first_split(request))
    for step in request.method.steps(inputs, request.options.seed):
        if not np.isfinite(step.loss or 0) or (step.progress == 1 and not np.isfinite(step.vectors).all()):
            raise TrainingError("The numbers stopped being finite; lower the learning rate or rescale the weights.")
        yield step


def training_share(request: Request) -> float:
    """Of a part's progress. Scoring takes the rest, and takes no longer after a longer training."""
    training = request.method.seconds(request.data.graph)
    return float(np.clip(training / (training + SCORING_SECONDS_PER_ROW * request.data.graph.rows), 0.8, 0.999))


def train(request: Request, report: Report = ignore, graph: Graph | None = None, split: Split | None = None) -> Step:
    share = training_share(request)
    with cores.one_blas_thread():
        for step in steps(request, graph, split):
            report(Update(step.progress * share))
    return step


def _classify(request: Request, step: Step, split: Split) -> Record:
    assert request.data.labels
    # A published split fixes the number of training labels, so its validation labels only ever choose.
    return classify(step, request.data.labels, split, refit=split is not request.data.split)


def _fold_scores(fold: int, record: Record) -> Record:
    return Record(facts={f"fold_{fold}": record.scores})


def _score(request: Request, step: Step) -> Iterator[Record]:
    data, split, supervised = request.data, _first_split(request), request.method.supervised
    metric = request.metric(step.vectors.shape[1])
    yield Record(facts={"metric": metric, "supervised": supervised})
    if split:
        yield Record(arrays={f"split_{name}": rows for name, rows in vars(split).items()})
    if "classify" in request.tasks and split:
        yield (first := _classify(request, step, split))
        if len(request.splits) > 1:
            yield _fold_scores(0, first)
        # Without labels in training, one embedding serves every fold.
        for fold, other in enumerate([] if supervised else request.splits[1:], start=1):
            yield _fold_scores(fold, _classify(request, step, other))
    if "cluster" in request.tasks:
        yield cluster(data, step.vectors, metric, split, supervised)
    if "links" in request.tasks and data.edge_labels:
        yield classify_edges(data.graph, data.edge_labels, step.vectors, request.options.split_seed)
    if "reconstruct" in request.tasks:
        yield reconstruct(data.graph, step.vectors)
    if "outliers" in request.tasks:
        yield outliers(data.graph, step.vectors, metric)


def whole_graph_part(request: Request, report: Report) -> Record:
    """The picture, the vectors, and every score that holds out no edges."""
    share = training_share(request)
    camera, losses, start = Camera(request.data.graph.rows), list[tuple[float, float]](), time.perf_counter()
    with cores.one_blas_thread():
        for step in steps(request):
            if not losses:
                untrained = before_training(request, step)
            losses.append((step.progress, np.nan if step.loss is None else step.loss))
            metric = request.picture_metric(step.vectors.shape[1])
            frame = camera.take(step.progress, step.vectors, metric)
            report(Update(step.progress * share, step.loss, frame))
        arrays = {
            "vectors": step.vectors.astype(np.float32, copy=False),
            "losses": np.array(losses, dtype=np.float32),
            "frames": np.stack(camera.frames),
            "frame_progress": np.array(camera.moments, dtype=np.float32),
            **{f"inside_{name}": array for name, array in step.inside.items()},
        }
        facts = {"training_seconds": time.perf_counter() - start, "picture_metric": metric}
        if step.weights:
            facts["weights"] = list(step.weights)
            arrays |= {f"weights_{place}": array for place, array in enumerate(step.weights.values())}
        elif step.class_scores is not None:
            arrays["class_scores"] = step.class_scores  # with no model to ask, an explanation reads these
        if step.kept is not None:
            facts["kept_progress"] = step.kept
        return Record.merge([Record({}, facts, arrays, step.notes), untrained, *_score(request, step)])


def link_split(data: Dataset, options: RunOptions) -> LinkSplit:
    return split_links(data.graph, options.split_seed, data.edge_times if options.hold_out == "latest" else None)


def links_part(request: Request, report: Report) -> Record:
    """A second training, on a fresh graph without the held-out pairs. It is the only source of link scores."""
    split = link_split(request.data, request.options)
    vectors = train(request, report, graph=split.graph).vectors
    with cores.one_blas_thread():
        scored = score_links(split, vectors, request.options.link_scorer)
    return Record.merge([scored, Record(arrays={"held_out_vectors": vectors})])


def fold_part(request: Request, fold: int, report: Report) -> Record:
    split = request.splits[fold]
    step = train(request, report, split=split)
    with cores.one_blas_thread():
        return _fold_scores(fold, _classify(request, step, split))


def parts(request: Request) -> list[Part]:
    """The run's independent pieces of work. The first is the one to watch."""
    found: list[Part] = [partial(whole_graph_part, request)]
    if "links" in request.tasks:
        found.append(partial(links_part, request))
    if request.method.supervised:
        found += [partial(fold_part, request, fold) for fold in range(1, len(request.splits))]
    return found


def seconds(request: Request) -> float:
    """A rough wait for the whole run, with its parts side by side."""
    one_part = request.method.seconds(request.data.graph) + SCORING_SECONDS_PER_ROW * request.data.graph.rows
    return one_part * max(1, len(parts(request)) / cores.on_machine())


def assemble(request: Request, results: list[Record]) -> Record:
    """One record from the parts' results. With folds, each classification score becomes the mean over them."""
    description = dict(request.description)
    if (name := description["algorithm"]) in catalog.algorithms():
        description["given"] = catalog.given_settings(name, description["parameters"], request.data)
    record = Record.merge([Record(facts=description, notes=request.notes), *results])
    if len(request.splits) < 2:
        return record
    facts = dict(record.facts)
    folds = [facts.pop(f"fold_{fold}") for fold in range(len(request.splits))]
    means = {name: float(np.mean([fold[name] for fold in folds if name in fold])) for name in folds[0]}
    accuracies = [fold["accuracy"] for fold in folds]
    scores = record.scores | means | {"accuracy_deviation": float(np.std(accuracies))}
    return replace(record, scores=scores, facts=facts | {"fold_accuracies": accuracies})


def perform(request: Request, report: Report = ignore) -> Record:
    """Every part in turn, in this process."""
    work = parts(request)

    def overall(done: int, update: Update) -> None:
        report(Update((done + update.progress) / len(work), update.loss))

    return assemble(request, [part(partial(overall, done)) for done, part in enumerate(work)])
