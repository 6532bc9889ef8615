"""GAT on friends and rivals, where a person's class needs the two kinds of neighbour kept apart."""

import numpy as np

from nrl_core.algorithms.neural.gat import GAT
from nrl_core.base.record import Record
from nrl_core.lessons.study import Recipe, Study, flat

DEMO = GAT.info.demos["heads"]
RECIPE = Recipe(DEMO.data, "gat", DEMO.settings)


def attend(heads: int, seed: int = 0) -> Record:
    """The people's vectors, the trained attention, and each head's mean share for each kind of node."""
    recipe = RECIPE.using(heads=heads, seed=seed)
    step, data = recipe.train(), recipe.dataset
    assert data.labels
    people, kinds = data.labels.known, np.asarray(data.columns["kind"].values)
    (senders, receivers), attention = step.inside["attention_edges"], step.inside["attention_1"]
    of_people = np.isin(receivers, people)
    shares = np.array([np.bincount(kinds[senders[of_people]], head) for head in attention[of_people].T]) / len(people)
    arrays = {"senders": senders, "receivers": receivers, "attention": attention, "shares": shares}
    arrays["points"] = flat(step.vectors[people])
    return Record({"accuracy": recipe.accuracy(step)}, {"explore": recipe.address}, arrays)


ATTEND = Study(attend, {"heads": (1, 2, 4)})
