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
    layers = context.choose("Layers", DEPTHS, DEPTHS[0])
    (record,) = context.ask(DEEPEN.question())
    training, place, arrays = recipe("gcn", layers), DEPTHS.index(layers), record.arrays
    context.explore = training.address
    assert training.dataset.labels
    classes = by_labels("Community", training.dataset.labels)
    accuracies = [
        (f"{title} accuracy", f"{arrays[f'{name}_accuracy'][place]:.2f}", "") for name, (title, _) in METHODS.items()
    ]
    left = arrays["differences"][place]
    context.figures(("Differences left", f"{left:.0%}" if left > 0.02 else f"{left:.1%}", "by averaging"), *accuracies)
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
            "Each layer averages over neighbours. A little averaging removes noise, but every round shrinks the "
            "differences between nodes, until all vectors point the same way: over-smoothing. There is no weight decay "
            "or dropout here to blame. JK-Net's classifier reads all its layers, so the early, sharp ones survive.",
            r"\text{GCN: } z_v = h_v^{(L)} \qquad \text{JK-Net: } z_v = \max\left(h_v^{(1)}, \dots, h_v^{(L)}\right)",
            "Step up to 16 layers, and watch the GCN's 200 nodes draw together.",
            steps=("Layers", DEPTHS),
        ),
    ),
)
