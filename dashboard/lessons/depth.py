"""Depth and over-smoothing."""

import numpy as np

from dashboard.lessons.frame.charts import lines
from dashboard.lessons.frame.context import LessonContext, LessonPanel, legend
from dashboard.lessons.frame.lesson import Lesson, Part
from dashboard.lessons.frame.sketch import Sketch, colours_of
from nrl_core.lessons.depth import DEEPEN, DEPTHS, recipe
from nrl_core.view.colouring import BLUE, VERMILION, by_labels

METHODS = {"gcn": ("GCN", VERMILION), "jknet": ("JK-Net", BLUE)}


def show(context: LessonContext) -> None:
    layers = context.choose("Layers", DEPTHS, 2)
    (record,) = context.ask(DEEPEN.question())
    training, place, arrays = recipe("gcn", layers), DEPTHS.index(layers), record.arrays
    context.explore = training.address
    assert training.dataset.labels
    classes = by_labels("Community", training.dataset.labels)
    context.figures(
        *((f"{title} accuracy", f"{arrays[f'{name}_accuracy'][place]:.2f}", "") for name, (title, _) in METHODS.items())
    )
    frame = np.concatenate([arrays[f"{name}_points"] for name in METHODS]).reshape(-1, 2)
    pictures = [
        LessonPanel(
            title,
            f"two nodes' vectors have a mean cosine of {arrays[f'{name}_likeness'][place]:.2f}",
            Sketch(arrays[f"{name}_points"][place], frame=frame, margin=10).nodes(colours_of(classes), 5).markup,
        )
        for name, (title, _) in METHODS.items()
    ]
    series = {title: (arrays[f"{name}_accuracy"], colour) for name, (title, colour) in METHODS.items()}
    chart = LessonPanel(
        "Accuracy", "on held-out nodes; guessing gives 0.25", lines(DEPTHS, series, "Layers", 1.03, place)
    )
    context.panels(
        *pictures, chart, key=legend(classes) + "<span>PCA of unit vectors, at one scale for all depths</span>"
    )


LESSON = Lesson(
    6,
    "Depth",
    "Why not simply add more layers?",
    (
        Part(
            show,
            "Each layer averages over neighbours. A little averaging removes noise, but after many rounds every node "
            "has heard from the whole graph and all vectors point the same way: over-smoothing. JK-Net has the same "
            "layers, but its classifier reads all of them, so the early, sharp ones survive.",
            r"\text{GCN: } z_v = h_v^{(L)} \qquad \text{JK-Net: } z_v = \max\left(h_v^{(1)}, \dots, h_v^{(L)}\right)",
            "Step from 2 layers to 16, and watch the GCN's 200 nodes shrink to a dot.",
            steps=("Layers", DEPTHS),
        ),
    ),
)
