"""Feeds the linked view its points: the drawing, the finished embedding, the replay and the live frames."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np

from dashboard.explore import arranging, edits
from dashboard.explore.session import Session
from dashboard.shared.linked_view import Post, feed
from dashboard.shared.text import duration
from nrl_core import catalog
from nrl_core.base.dataset import Dataset
from nrl_core.base.record import Record
from nrl_core.jobs.job import Job
from nrl_core.jobs.warming import delay
from nrl_core.jobs.watched import WatchedJob
from nrl_core.method import Projection
from nrl_core.runs import questions
from nrl_core.runs.replay import Update, aligned
from nrl_core.runs.run import Run
from nrl_core.view import messages
from nrl_core.view.look import Placing
from nrl_core.view.messages import Message
from nrl_core.view.playback import facing, run_frames, run_replay

LONG_SECONDS = 4
"""A wait of this long is announced."""
BY_DIRECTION = "The picture shows the vectors at length 1, since their lengths mostly follow degree."
FORMED = 0.6
"""Until this share of a retraining is done the last picture stays, so that points re-sort instead of collapsing."""
HELD_ROWS = 1_000
"""With more rows than this, another algorithm is watched from its start."""


@dataclass(frozen=True, eq=False)
class Shown:
    """A finished picture."""

    run: str
    algorithm: str
    projection: str
    points: np.ndarray
    message: Message


@dataclass
class Memory:
    """Kept for as long as the data is on show."""

    data: Dataset
    shown: Shown | None = None


@dataclass
class Steady:
    """Turns a training's frames as they come, each only once."""

    source: np.ndarray | None = None
    turned: np.ndarray | None = None

    def newest(self, updates: Sequence[Update], dimensions: int, anchor: np.ndarray | None) -> np.ndarray:
        frames = (update.points for update in reversed(updates) if update.points is not None)
        if fresh := list(takewhile(lambda frame: frame is not self.source, frames)):
            *_, self.turned = aligned(reversed(fresh), dimensions, anchor, self.turned)
            self.source = fresh[0]
        assert self.turned is not None
        return self.turned


def shown(session: Session, data: Dataset) -> Shown | None:
    return session.kept("pictures", Memory, data).shown


def _following(before: Shown | None) -> Message:
    """The view glides slowly to points that come after another run's."""
    return {"after": before and before.run}


def _frames_so_far(updates: Sequence[Update], dimensions: int, anchor: np.ndarray | None) -> list[np.ndarray]:
    return list(aligned([update.points for update in updates if update.points is not None], dimensions, anchor))


def _newest_frame(updates: Sequence[Update]) -> np.ndarray | None:
    return next((update.points for update in reversed(updates) if update.points is not None), None)


def _losses(updates: Sequence[Update]) -> list[tuple[float, float | None]]:
    return [(update.progress, update.loss) for update in updates]


def _faithfulness(title: str, record: Record | None) -> str:
    scores = record.scores if record else {}
    parts = [f"{scores['explained_variance']:.0%} of variance"] if "explained_variance" in scores else []
    parts += [f"trustworthiness {scores['trustworthiness']:.2f}"] if "trustworthiness" in scores else []
    return ", ".join(parts) or title


def _status(job: Job[Any], doing: str, expected: float = 0) -> str:
    """`expected` is the estimate of the whole wait, which serves until the work's own pace is known."""
    if isinstance(job, WatchedJob):
        return job.status
    if not job.has_started and job.place:
        return "Waiting for a worker…"
    is_long = expected >= LONG_SECONDS
    if not (progress := job.progress):
        return f"{doing}: {delay()}" + (f", about {duration(expected)} in all" if is_long else "") + "…"
    left = job.seconds_left or (is_long and expected * (1 - progress))
    return f"{doing} {progress:.0%}" + (f", {duration(left)} left" if left else "")


def ask_early(session: Session, data: Dataset) -> None:
    """A long drawing joins the queue before the training, whose parts would otherwise hold every worker."""
    if data.level == "node" and not (question := questions.layout(data)).quick:
        session.asker.job("layout", question)


class Pictures:
    def __init__(self, session: Session, data: Dataset) -> None:
        self.session, self.data, self.dimensions = session, data, session.choices.dimensions
        self.anchor: np.ndarray | None = None
        self.frames: np.ndarray | None = None
        self.drawing: tuple[Job[Record], float] | None = None
        self.projecting: tuple[Job[Record], float] | None = None
        """Like `drawing`, a job that has given no result yet, and the seconds that it is expected to take."""
        self.picture_of: Callable[[Record | None, str], Shown] | None = None
        """From the projection's result or error, the picture. None where edits decide it."""
        self.notes: tuple[str, ...] = ()
        self.memory = session.kept("pictures", Memory, data)
        self.before: Shown | None = None
        """The last picture of the run before the one that is on show, or forming."""

    def feed_graph(self) -> None:
        session, data = self.session, self.data
        feed("scene", session.kept("scene", messages.scene, data))
        arranging.serve(session, data)
        if data.level == "graph":
            return feed("layout", None)
        question = questions.layout(data)
        job = session.asker.job("layout", question)
        layout = job.result
        placed = arranging.placed(session, data)
        self.drawing = None if layout or placed else (job, question.seconds)
        self.anchor = session.kept("anchor", lambda found: found and next(aligned([found.arrays["points"]], 2)), layout)

        def message(anchor: np.ndarray | None, other: Placing | None) -> Message:
            return messages.placed(data, other) if other else messages.picture(data, anchor)

        feed("layout", session.kept("layout", message, self.anchor, placed))

    def feed_embedding(self, hint: str) -> None:
        session, memory = self.session, self.memory
        replay: Message | None = None
        if session.is_training:
            session.asker.drop("projection")
            self.before = memory.shown
            picture = memory.shown.message if memory.shown else messages.picture(self.data, None)
        elif (run := session.run) is None:
            session.asker.drop("projection")
            picture, replay = self._unfinished(hint)
            memory.shown = None
        else:
            self.before = session.kept("before", lambda _run: memory.shown, run)
            self.frames = frames = session.kept("frames", self._frames, run, self.dimensions, self.anchor)
            replay = session.kept("replay", run_replay, run, frames)
            memory.shown = self._projected(run, frames)
            if edited := self._edited(memory.shown):
                self.picture_of = None
            picture = edited or memory.shown.message
        feed("picture", picture)
        feed("replay", replay)
        feed("cue", {"turn": session.replay_turn} if session.replay_turn else None)

    def _edited(self, shown: Shown) -> Message | None:
        if (moved := edits.moved(self.session, shown.points, is_linear=shown.projection == "pca")) is None:
            return None
        return messages.picture(self.data, moved[0], "with your edits", trails_from=moved[1])

    def _frames(self, run: Run, dimensions: int, anchor: np.ndarray | None) -> np.ndarray:
        return facing(run_frames(run, dimensions, anchor), self.before.points if self.before else None)

    def _unfinished(self, hint: str) -> tuple[Message, Message | None]:
        job = self.session.job
        if job is None or job.state != "stopped":
            return messages.picture(self.data, None, message=(job and job.error) or hint), None
        updates = job.updates
        if not (frames := _frames_so_far(updates, self.dimensions, self.anchor)):
            return messages.picture(self.data, None, message="Stopped. Press Train to start again."), None
        moments = [update.progress for update in updates if update.points is not None]
        caption = f"Stopped at {moments[-1]:.0%}; PCA only, not scored"
        replay = messages.replay(self.data, np.stack(frames), moments, _losses(updates))
        return messages.picture(self.data, frames[-1], caption), replay

    def _method(self, name: str) -> Projection:
        return catalog.projection(
            name, {**self.session.choices.projection_settings[name], "dimensions": self.dimensions}
        )

    def _waits(self) -> tuple[str, ...]:
        """Said beside the PCA, before another projection is asked for."""
        rows = self.data.graph.rows
        seconds = {kind.info.title: self._method(name).seconds(rows) for name, kind in catalog.projections().items()}
        long = [f"{title} takes about {duration(each)}" for title, each in seconds.items() if each >= LONG_SECONDS]
        return (f"With {rows:,} points, {' and '.join(long)}.",) if long else ()

    def _projected(self, run: Run, frames: np.ndarray) -> Shown:
        name = self.session.choices.projection
        method = self._method(name)
        question = questions.projection(run, method)
        job = self.session.asker.job("projection", question, patience=0.05)
        result, error, title = job.result, job.error, method.info.title
        self.notes = result.notes if result else ((error,) if error else ())
        self.notes += (BY_DIRECTION,) if run.picture_metric == "cosine" else ()
        if name == "pca":
            self.notes += self._waits()
        elif not result and not error:
            self.projecting = (job, question.seconds)

        def picture(_frames: np.ndarray, _job: Job[Record], result: Record | None, error: str) -> Shown:
            if name == "pca" or result:
                points = self._turned(result.arrays["points"]) if result and name != "pca" else frames[-1]
                kind, caption = name, _faithfulness(title, result)
            else:
                kind, points, caption = "pca", frames[-1], "PCA" + ("" if error else f", until {title} is ready")
            message = messages.picture(self.data, points, caption) | _following(self.before)
            return Shown(run.id, run.algorithm, kind, points, message)

        self.picture_of = partial(self.session.kept, "projected", picture, frames, job)
        if self.projecting and self.before and self._holds_projection():
            return self.before
        return self.picture_of(result, error)

    def _holds_projection(self) -> bool:
        """Whether the last run's t-SNE or UMAP is still on show, waiting for this run's."""
        before = self.before
        return (
            before is not None and before is self.memory.shown and before.projection == self.session.choices.projection
        )

    def _turned(self, points: np.ndarray) -> np.ndarray:
        """Towards the last run's picture of the same kind, or else towards this run's PCA."""
        assert self.frames is not None
        before = self.before
        target = before.points if before and before.projection == self.session.choices.projection else self.frames[-1]
        return facing(next(aligned([points], self.dimensions))[None], target)[0]

    def _first_shown_training(self) -> float:
        """How far a training must have come before its frames replace the picture on show."""
        before, choices = self.before, self.session.choices
        if before is None or (before.algorithm != choices.algorithm and self.data.graph.rows > HELD_ROWS):
            return 0
        # A training's frames are PCA, and would come between one t-SNE and the next.
        return FORMED if "pca" in (before.projection, choices.projection) else np.inf

    def _live(self) -> tuple[Message | None, Message | None]:
        """The newest frame, made again only when there is another, and the progress."""
        if (training := self.session.job) and self.session.is_training:
            job: Job[Any] = training
            caption, status, first = "PCA, live", _status(job, "Training"), self._first_shown_training()
        elif self.projecting:
            (job, seconds), title = self.projecting, catalog.projections()[self.session.choices.projection].info.title
            caption, status = f"{title}, live", _status(job, title, seconds)
            first = FORMED if self._holds_projection() else 0
        else:
            return None, None
        updates = job.updates
        progress = messages.progress(self.data, job.progress, status, _losses(updates))

        def message(_job: Job[Any], frame: np.ndarray | None) -> Message:
            if frame is None:
                held = self.before and self.before is self.memory.shown
                return (
                    messages.picture(self.data, None, "The last run, until the next has formed" if held else "")
                    | progress
                )
            if job is not training:
                frame = self._turned(frame)
            else:
                steady = self.session.kept("steady", lambda *_: Steady(), job, self.dimensions, self.anchor)
                frame = steady.newest(updates, self.dimensions, self.anchor)
                frame = facing(frame[None], self.before.points if self.before else None)[0]
            return messages.picture(self.data, frame, caption) | progress | _following(self.before)

        newest = _newest_frame([update for update in updates if update.progress >= first])
        return self.session.kept("live", message, job, newest), progress

    def _drawing(self) -> Message | None:
        if self.drawing is None:
            return None
        job, seconds = self.drawing
        status = _status(job, "Drawing the graph", seconds) if seconds >= LONG_SECONDS else "Drawing the graph…"
        return messages.picture(self.data, None, message=job.error or status)

    def _under_way(self) -> dict[str, Message | None]:
        live, progress = self._live()
        return {"live": live, "progress": progress, "drawing": self._drawing()}

    def follow_jobs(self, is_due: Callable[[], bool] | None) -> None:
        for channel, message in self._under_way().items():
            feed(channel, message)
        session, post = self.session, Post()
        if session.job and session.is_training:
            method = self._method(session.choices.projection)
            session.asker.ask_next("projection", session.job, partial(questions.projection, method=method))

        def letters() -> list[bytes]:
            if self.projecting and self.picture_of and (result := self.projecting[0].result):
                return post.changed({"picture": self.picture_of(result, "").message, "live": None, "progress": None})
            return post.changed(self._under_way())

        session.asker.follow(is_due, letters)
