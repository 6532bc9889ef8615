"""When the page starts a training, and when it waits for Train."""

from dataclasses import replace

from dashboard.explore.session import Session, same_picture
from dashboard.server import visitor
from nrl_core.base.dataset import Dataset
from nrl_core.errors import NotApplicableError
from nrl_core.runs.request import STANDARD_FOLDS, Request

SMALL_NODES, SMALL_EDGES = 1_000, 10_000
"""Up to this size, a change of setting retrains by itself."""
INSTANT_NODES, INSTANT_SECONDS = 300, 0.4
"""Up to this size the result is waited for a moment, and another if it is half done, which is quicker than polling."""
PRESS_TRAIN = "Press Train to watch the embedding form."
DELETED = "This run was deleted. Press Train to make it again."


def _request(session: Session, data: Dataset) -> Request:
    """Cross-validation is asked for one picture at a time, and stays with that picture once it is saved."""
    choices = session.choices
    if session.arrival is None and not session.train_now and not same_picture(session.training, choices.training):
        choices.options["folds"] = 1
    request = choices.request(data)
    if data.level == "graph" and request.options.folds == 1 and "classify" in request.tasks and not session.opened_run:
        options = request.options.model_copy(update={"folds": STANDARD_FOLDS})
        if visitor.store().has_run(validated := replace(request, options=options)):
            choices.options["folds"], request = STANDARD_FOLDS, validated
    return request


def _follows_settings(session: Session, data: Dataset, request: Request) -> bool:
    is_small = data.graph.nodes <= SMALL_NODES and data.graph.edges <= SMALL_EDGES
    return is_small or bool(session.choices.demo) or visitor.store().has_run(request)


def _is_due(session: Session, data: Dataset, request: Request) -> bool:
    arrival, store = session.arrival, visitor.store()
    if session.train_now:
        return True
    if arrival is None:
        return session.choices.training != session.training and _follows_settings(session, data, request)
    if session.opened_run and "run" in arrival:
        return False
    if arrival and (store.was_deleted(request.id) or store.was_deleted(arrival.get("run", request.id))):
        session.hold(DELETED)
        return False
    # Back never starts a long training: the entry may be from one that she stopped.
    is_under_way = session.job is not None and session.job.state == "running" and session.job_id == request.id
    is_long = "back" in arrival and not (is_under_way or _follows_settings(session, data, request))
    if (arrival.get("trained") == "no" or is_long) and not store.has_run(request):
        session.hold(PRESS_TRAIN)
        return False
    return True


def train_if_due(session: Session, data: Dataset) -> str:
    """Start a training where one is called for. Returns why none can start, if so."""
    if session.run and not session.is_training and visitor.store().was_deleted(session.run.id):
        session.hold(DELETED)
    try:
        request = _request(session, data)
        if _is_due(session, data, request):
            session.train(request, session.choices.training, by_hand=session.train_now)
            if (job := session.job) and data.graph.nodes <= INSTANT_NODES and not job.wait(INSTANT_SECONDS):
                job.wait(INSTANT_SECONDS if job.progress > 0.5 else 0)
    except NotApplicableError as error:
        if session.arrival is not None and not session.opened_run:
            session.clear_picture()
        return str(error)
    finally:
        session.train_now = False
    return ""


def write_address(session: Session) -> None:
    """Where no picture is on show or forming, the address says so, or a reload would start one."""
    if session.opened_run:
        session.write_address(run=session.opened_run)
    elif session.run or session.is_training:
        session.write_address()
    else:
        session.write_address(trained="no")
