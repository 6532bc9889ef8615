"""The route that brings a page its live frames and wakes it."""

import asyncio
import threading

import numpy as np

from dashboard.explore.pictures import Steady
from dashboard.server import news
from nrl_core.runs.replay import Update, aligned


def test_a_watch_is_served_until_the_next_pass_and_only_to_its_token(monkeypatch):
    due = []
    watch = news.Watch(lambda: bool(due), lambda: [b"one", b"two"], 1)
    monkeypatch.setattr(news.st, "session_state", {"watch": watch})
    news._watches[watch.token] = watch
    answer = news._look(watch.token)
    assert answer.body.split(news.SEPARATOR) == [b"one", b"two"] and news.DUE_HEADER not in answer.headers
    due.append(True)
    assert news.DUE_HEADER in news._look(watch.token).headers
    assert news._look("another").status_code == 204
    news.stop_following()
    assert news._look(watch.token).status_code == 204


def test_an_alarm_ends_the_wait_whether_it_rings_before_or_during_it():
    alarm = news.Alarm()

    async def listen():
        threading.Timer(0.01, alarm.ring).start()
        for _ in range(2):
            await asyncio.wait_for(alarm.wait(600), 60)

    asyncio.run(listen())


def test_frames_turned_as_they_come_face_as_the_replay_does():
    random = np.random.default_rng(0)
    anchor, frames = random.normal(size=(20, 2)), list(random.normal(size=(7, 20, 3)))
    updates = [each for frame in frames for each in (Update(0.5, points=frame), Update(0.5))]
    steady, replay = Steady(), list(aligned(frames, 2, anchor))
    for count in (1, 2, 2, 6, 7):
        assert np.array_equal(steady.newest(updates[: 2 * count], 2, anchor), replay[count - 1])
