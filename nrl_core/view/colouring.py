"""Which colour each row gets. A class has the same colour wherever it is shown."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np
from plotly.colors import convert_colors_to_same_type, sample_colorscale

from nrl_core.base.dataset import UNLABELLED, Dataset, Labels
from nrl_core.base.record import Record

# Okabe and Ito's set for colour-blind viewers, with the yellow darkened to show on white, and three more.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#cfc426", "#8659d6", "#96683a", "#8fd6b4")
BLUE, ORANGE, GREEN, VERMILION = PALETTE[0], PALETTE[1], PALETTE[2], PALETTE[5]
GREY, PALE_GREY = "#8d96a3", "#b9c0ca"
LINK = "#6431c9"
"""Predicted links on white. The view's style sheet has the same, and a lighter one for the dark theme."""
MOST_COLOURED = 2 * len(PALETTE)
"""The second ten are diamonds. Smaller classes beyond them are grey."""
RAMP = tuple(sample_colorscale("Viridis", np.linspace(0.12, 0.95, 24).tolist()))


@dataclass(frozen=True)
class Mark:
    label: str
    colour: str
    diamond: bool = False

    @property
    def faint(self) -> bool:
        """Such marks lie beneath the others, and the view keeps them close to the background in either theme."""
        return self.colour == PALE_GREY


@dataclass(frozen=True, eq=False)
class Colouring:
    title: str
    marks: Sequence[Mark]
    codes: np.ndarray
    """Each row's index into `marks`."""
    labels: Sequence[str] = ()
    classes: np.ndarray | None = None
    """Each row's index into `labels`, for the tooltip: grey rows have names too."""
    values: np.ndarray | None = None
    ramp: tuple[str, str] | None = None
    regions: Sequence[str] = ()
    """What to write on the embedding where each of `classes` gathers. An empty name is not shown."""

    def colour(self, row: int) -> str:
        return self.marks[self.codes[row]].colour

    @property
    def rgb(self) -> np.ndarray:
        """Red, green and blue from 0 to 1, a row per mark."""
        return np.array(convert_colors_to_same_type([mark.colour for mark in self.marks], "tuple")[0])


def _mark(label: str, slot: int) -> Mark:
    return Mark(label, PALETTE[slot % len(PALETTE)], slot // len(PALETTE) % 2 == 1)


def class_slots(labels: Labels) -> np.ndarray:
    """Each class's place in the palette: its own number or, where there are too many, its rank by size."""
    if len(labels.names) <= MOST_COLOURED:
        return np.arange(len(labels.names))
    sizes = np.bincount(labels.primary[labels.known], minlength=len(labels.names))
    return np.argsort(np.argsort(-sizes, kind="stable"))


def by_category(title: str, names: Sequence[str], classes: np.ndarray, slots: np.ndarray | None = None) -> Colouring:
    slots = np.arange(len(names)) if slots is None else slots
    coloured = np.flatnonzero(slots < MOST_COLOURED)
    marks = [_mark(names[each], int(slots[each])) for each in coloured.tolist()]
    marks += [Mark(f"{len(names) - len(coloured)} others", GREY), Mark("No label", PALE_GREY)]
    codes = np.full(len(names) + 1, len(coloured))
    codes[coloured], codes[UNLABELLED] = np.arange(len(coloured)), len(coloured) + 1
    return Colouring(title, marks, codes[classes], [*names, "No label"], classes % (len(names) + 1))


def by_labels(title: str, labels: Labels, classes: np.ndarray | None = None) -> Colouring:
    found = by_category(title, labels.names, labels.primary if classes is None else classes, class_slots(labels))
    return replace(found, regions=labels.names)


def by_cluster(
    data: Dataset, clusters: Record | None, names: Sequence[str] = (), title: str = "Cluster"
) -> Colouring | None:
    """A cluster takes the colour of the class that it matches, so that switching shows only the disagreements."""
    if clusters is None:
        return None
    slots = clusters.arrays.get("cluster_matches")
    if slots is not None and data.labels and max(len(slots), len(data.labels.names)) > MOST_COLOURED:
        slots = None
    named = zip_longest(range(1, clusters.facts["k"] + 1), names)
    labels = [f"{number}. {name}" if name else f"{title} {number}" for number, name in named]
    return replace(by_category(title, labels, clusters.arrays["clusters"], slots), regions=names)


def by_marks(title: str, marks: Sequence[Mark], codes: np.ndarray) -> Colouring:
    return Colouring(title, marks, codes, [mark.label for mark in marks], codes)


def plain(data: Dataset) -> Colouring:
    return by_marks("", [Mark("", BLUE)], np.zeros(data.graph.rows, dtype=int))


def by_value(title: str, values: np.ndarray, *, log: bool = False) -> Colouring:
    known = np.isfinite(values)
    low, high = (values[known].min(), values[known].max()) if known.any() else (0, 0)
    scale = np.log1p if log else np.positive
    shares = (scale(np.where(known, values, low)) - scale(low)) / (scale(high) - scale(low) or 1)
    codes = np.where(known, np.round(shares * (len(RAMP) - 1)), len(RAMP)).astype(int)
    marks = [*(Mark("", colour) for colour in RAMP), Mark("", PALE_GREY)]
    return Colouring(title, marks, codes, values=values, ramp=(f"{title} {low:.4g}", f"{high:.4g}"))
