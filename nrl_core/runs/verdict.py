"""Plain sentences on what a node network has really learnt, and what to try where that is nothing."""

from functools import partial

from nrl_core import catalog
from nrl_core.algorithms.neural.base import MessagePassing, Neural
from nrl_core.algorithms.neural.defaults import FEW_LAYERS, feature_kind
from nrl_core.algorithms.neural.mlp import MLP
from nrl_core.base.record import Record
from nrl_core.runs import experiment
from nrl_core.runs.questions import Question
from nrl_core.runs.replay import Report
from nrl_core.runs.request import Request, content_key
from nrl_core.runs.run import Run

MARGIN = 0.01
"""A gain of less than this counts as none."""
LONGEST_WAIT = 30
"""In seconds. The MLP is not trained unasked where it would take longer."""
LOW_HOMOPHILY = 0.3
"""Of adjusted homophily, which is 0 by chance and about 0.7 in citation graphs."""
FEW_EPOCHS = 50


def _network(run: Run) -> Neural | None:
    method = catalog.algorithm(run.algorithm, run.parameters) if run.is_repeatable else None
    return method if isinstance(method, Neural) else None


def mlp_baseline(run: Run) -> Question | None:
    """The MLP's scores on the same labels, for a network that could have read both features and edges."""
    method, data = _network(run), run.data
    is_comparable = isinstance(method, MessagePassing) and not isinstance(method, MLP) and "accuracy" in run.scores
    if not is_comparable or feature_kind(data.graph) == "none" or catalog.why_defaults_unfit("mlp", data):
        return None
    request = Request.checked(data, "mlp", options=run.options, tasks=["classify"])
    if (seconds := experiment.seconds(request)) > LONGEST_WAIT:
        return None
    return Question(content_key(request.id, "scores"), partial(_scores, request), quick=False, seconds=seconds)


def _scores(request: Request, report: Report) -> Record:
    return Record(experiment.perform(request, report).scores)


def shortfall(run: Run, mlp: Record | None = None) -> str | None:
    """Says that a network does no better than the majority class or than the MLP, if so, and what to try."""
    method, labels = _network(run), run.data.labels
    name = "micro_f1" if labels and labels.several else "accuracy"
    if method is None or name not in run.scores:
        return None
    rivals = {"always naming the commonest class": run.scores[f"majority_{name}"]}
    if mlp:
        rivals["an MLP that ignores the edges"] = mlp.scores[name]
    for rival, score in rivals.items():
        if run.scores[name] < score + MARGIN:
            figures = f"{run.scores[name]:.2f} against {score:.2f}"
            return f"{method.info.title} does no better than {rival} ({figures}). {_advice(run, method, score)}"
    return None


def _advice(run: Run, method: Neural, rival_score: float) -> str:
    settings = method.model_dump()
    if rival_score > 1 - 2 * MARGIN:
        return "There is little left for the edges to add."
    if method.epochs < FEW_EPOCHS:
        return "Try more epochs."
    if isinstance(method, MLP):
        return "The features alone say little here; try GraphSAGE, which reads the edges too."
    can_skip = method.supervised and settings.get("skip") is False
    if can_skip and settings.get("layers", 0) > FEW_LAYERS:
        return "So many layers blur the nodes together; try fewer, or Skip connections under More settings."
    within, by_chance = run.data.homophily or (1, 0)
    if within - by_chance < LOW_HOMOPHILY * (1 - by_chance):
        why = f"Linked nodes share a class {within:.0%} of the time, against {by_chance:.0%} by chance"
        if can_skip and settings.get("aggregator") in (None, "gcn"):
            return f"{why}, so averaging blurs them; try GraphSAGE, or Skip connections under More settings."
        if not method.supervised:
            return f"{why}, so the edges are a poor guide; try GraphSAGE, which learns from the labels."
        return f"{why}, so the edges may say little; " + ("try Skip connections." if can_skip else "try the MLP.")
    return "Try less dropout and weight decay, or Start from both features and structure, under More settings."


def spectral_credit(run: Run) -> str | None:
    """Where the input was a spectral embedding, says so, with the scores before training beside those after."""
    scores, labels = run.scores, run.data.labels
    clustering = "purity" if "purity" in scores else "modularity"
    classifying = "micro_f1" if labels and labels.several else "accuracy"
    pairs = [
        f"{name.replace('_f', '-F')} {scores[f'untrained_{name}']:.2f} before training and {scores[name]:.2f} after"
        for name in (clustering, classifying)
        if f"untrained_{name}" in scores
    ]
    return f"The input is already a spectral embedding of the graph: {'; '.join(pairs)}." if pairs else None
