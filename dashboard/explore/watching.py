"""Shows a training that runs in the user's own Python process, under `nrl.watch`."""

from collections.abc import Callable
from contextlib import suppress

from dashboard.explore.session import Session
from dashboard.server import visitor
from dashboard.shared import sources
from nrl_core.errors import StoreError
from nrl_core.jobs.watched import WatchedJob
from nrl_core.storage.live import LiveTraining, trainings


def _news(session: Session) -> LiveTraining | None:
    """A training that this tab has not shown. The page's own training is not interrupted for one."""
    if visitor.is_shared() or (session.job and session.job.state == "running"):
        return None
    return next((each for each in trainings() if each not in session.watched and each.is_running), None)


def begin(session: Session) -> None:
    """Turn to a new training's data. `follow` then puts it on show."""
    session.to_watch = None
    if session.train_now or (training := _news(session)) is None:
        return
    session.watched.add(training)
    with suppress(StoreError, KeyError):
        name = training.facts()["data"]
        session.choices.data = sources.catalog_name(visitor.store().open_data(name)) or name
        session.edition += 1
        session.to_watch, session.arrival = training, None


def follow(session: Session) -> None:
    if training := session.to_watch:
        session.stop()
        session.job, session.job_id = WatchedJob(training, visitor.store()), ""
        session.training, session.opened_run, session.hint = session.choices.training, "", ""
    if isinstance(job := session.job, WatchedJob) and job.wait(0) and job.result:
        session.opened_run = job.result.id


def look_out(session: Session) -> Callable[[], bool] | None:
    """Tells whether there is a new training to turn to. A shared server shows none."""
    return None if visitor.is_shared() else lambda: _news(session) is not None
