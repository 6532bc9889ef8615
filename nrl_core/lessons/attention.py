"""GAT on friends and rivals, where a person's class needs the two kinds of neighbour kept apart."""

from typing import cast

import numpy as np
from scipy import special

from nrl_core.algorithms.neural.gat import GAT
from nrl_core.base.dataset import Labels
from nrl_core.base.record import Record
from nrl_core.lessons.study import Recipe, Study

DEMO = GAT.info.demos["heads"]
RECIPE = Recipe(DEMO.data, "gat", DEMO.settings)
CORNERS = np.array([[-1.5, 1], [1.5, 1], [1.5, -1], [-1.5, -1]])
"""One for each class."""


def attend(heads: int, seed: int = 0) -> Record:
    """The people's places, the trained attention, and each head's mean share for each kind of node."""
    recipe = RECIPE.using(heads=heads, seed=seed)
    step, data = recipe.train(), recipe.dataset
    assert data.labels and step.class_scores is not None
    people, kinds = data.labels.known, cast(Labels, data.columns["kind"]).values
    (senders, receivers), attention = step.inside["attention_edges"], step.inside["attention_1"]
    of_people = np.isin(receivers, people)
    shares = np.array([np.bincount(kinds[senders[of_people]], head) for head in attention[of_people].T]) / len(people)
    arrays = {"senders": senders, "receivers": receivers, "attention": attention, "shares": shares}
    # Two principal components of the vectors miss the classes, so each person is pulled to the corners by its scores.
    scores = step.class_scores[people] - step.class_scores[people].mean(axis=1, keepdims=True)
    arrays["points"] = special.softmax(1.5 * scores / scores.std(), axis=1) @ CORNERS
    return Record({"accuracy": recipe.accuracy(step)}, {"explore": recipe.address}, arrays)


ATTEND = Study(attend, {"heads": (1, 2, 4)})
