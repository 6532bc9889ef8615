"""What a shared server refuses before it starts. Each refusal says what would be let in."""

from nrl_core.jobs.hosting.limits import LimitError, Limits, too_long
from nrl_core.runs import experiment
from nrl_core.runs.request import Request

ESTIMATE_ERROR = 3
"""A training is refused unstarted only if it is estimated at this many times the limit."""


def require_brief(request: Request, limits: Limits) -> None:
    seconds = request.method.seconds(request.data.graph) * len(experiment.parts(request))
    if seconds > ESTIMATE_ERROR * 60 * limits.minutes:
        raise too_long("would take", limits.minutes)


def require_room(trainings: int, limits: Limits) -> None:
    """`trainings` is how many the visitor has under way."""
    if trainings >= limits.trainings:
        allowed = f"This server allows each visitor {limits.trainings} at a time"
        raise LimitError(f"You have too many trainings under way. {allowed}; stop one, or let it finish.")


def require_small_sweep(runs: int, limits: Limits) -> None:
    """`runs` is how many are still to be trained."""
    if runs > limits.sweep_runs:
        raise LimitError(f"That is {runs:,} runs to train, and this server allows {limits.sweep_runs:,} at a time.")
