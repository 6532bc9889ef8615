"""Walks as sentences."""

import numpy as np
import streamlit as st

from dashboard.lessons.frame.context import PICKED, PLAYING, LessonContext
from dashboard.lessons.frame.lesson import Lesson, Part
from dashboard.shared.linked_view import feed, mount
from nrl_core.inside.walk_statistics import window_pairs
from nrl_core.lessons.sentences import LEARN, RECIPE, SAMPLE_WALKS, WALK_LENGTH
from nrl_core.lessons.study import drawing
from nrl_core.runs.run import Run
from nrl_core.view import messages
from nrl_core.view.colouring import Colouring, by_labels
from nrl_core.view.messages import LinkSet
from nrl_core.view.playback import run_frames, run_replay


def _sentence(walk: np.ndarray, centre: int, near: range, sides: Colouring) -> str:
    words = [
        f'<button data-pick="{place}" class="{"near" if place in near else ""} {"centre" if place == centre else ""}"'
        f' style="background:{sides.colour(node)}">{node}</button>'
        for place, node in enumerate(walk)
    ]
    pairs = [f"<code>{walk[centre]}→{walk[place]}</code>" for place in near if place != centre]
    return f'<div class="nrl-sentence"><b>A walk</b>{"".join(words)}<b>Pairs</b>{"".join(pairs)}</div>'


def _linked_view(run: Run, sides: Colouring, links: list[LinkSet], is_playing: bool) -> None:
    data = run.data
    frames = run_frames(run, 2, drawing(data))
    mount(lambda scene, rows: None)
    with st.container(key="feeds"):
        feed("scene", messages.scene(data))
        feed("layout", messages.picture(data, drawing(data)))
        feed("picture", messages.picture(data, frames[-1], "PCA of 16 dimensions"))
        feed("replay", run_replay(run, frames))
        feed("style", messages.style(data, sides, None))
        feed("links", messages.links(data, links))
        feed("selection", messages.selection(data, np.empty(0), "lesson"))
        for channel in ("live", "inside"):  # Explore may have left its own there.
            feed(channel, None)
        feed("cue", {"turn": 1} if is_playing else None)


def show(context: LessonContext) -> None:
    data = RECIPE.dataset
    assert data.labels
    window = context.choose("Window", LEARN.stops["window"], 2, help="How many steps away a companion may be.")
    number = context.another("Another walk", SAMPLE_WALKS)
    (record,) = context.ask(LEARN.question(window=window))
    walk, centre, window = record.arrays["walks"][number], context.picked(0), record.facts["window"]
    near, sides = range(max(centre - window, 0), min(centre + window + 1, len(walk))), by_labels("Side", data.labels)
    right = round(record.scores["clustering_accuracy"] * data.graph.nodes)
    context.figures(
        ("Pairs from one walk", f"{2 * len(window_pairs(walk[None], window))}", ""),
        ("Put on the right side by k-means", f"{right}", f"of {data.graph.nodes}"),
    )
    links = [
        LinkSet("The walk", np.unique(np.sort(window_pairs(walk[None], 1)), axis=0)),
        LinkSet("Inside the window", window_pairs(walk[None, near], 1), dashed=False),
    ]
    with context.stage:
        context.draw("sentence", _sentence(walk, centre, near, sides))
        _linked_view(Run("", data, record), sides, links, bool(context.memory.get(PLAYING)))


LESSON = Lesson(
    2,
    "Walks",
    "What if a graph were a text?",
    (
        Part(
            show,
            "Wander along the edges at random and write down the nodes: that is a sentence. Skip-gram slides a window "
            "over it and trains each node's vector to predict its companions. Nodes that keep the same company end "
            "up close, so DeepWalk finds the club's two sides without being told of them.",
            r"\max_z \sum\nolimits_i \sum\nolimits_{0 < |j| \le w} \log P\left(v_{i+j} \mid z_{v_i}\right)",
            "Click along the walk to slide the window. Then press play under the embedding.",
            steps=(PICKED, range(WALK_LENGTH)),
            then=[{PLAYING: True}],
        ),
    ),
)
