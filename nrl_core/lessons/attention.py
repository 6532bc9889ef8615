"""GAT on planted communities in which some nodes' features mislead, and a flag says which."""

from dataclasses import replace

import numpy as np

from nrl_core.base.dataset import Dataset
from nrl_core.base.record import Record
from nrl_core.lessons.study import Recipe, Study
from nrl_core.runs import experiment

HEADS = 4
SETTINGS = {"heads": HEADS, "dimensions": 16, "layers": 1, "epochs": 300, "dropout": 0.3, "weight_decay": 0.0001}
RECIPE = Recipe(
    "communities",
    "gat",
    {**SETTINGS, "learning_rate": 0.05, "labelled_share": 0.7, "self_training": 0},
    {"size": 240, "communities": 3, "mixing": 0.05, "degree": 6, "signal": 1},
)


def with_liars(data: Dataset, share: float) -> tuple[Dataset, np.ndarray]:
    """Some nodes take the features of a node drawn at random, and gain a flag as one more feature."""
    random, features = np.random.default_rng(0), np.asarray(data.graph.features)
    is_liar = random.permutation(len(features)) < share * len(features)
    told = np.where(is_liar[:, None], random.permutation(features), features)
    return replace(data, graph=replace(data.graph, features=np.column_stack([told, is_liar]))), is_liar


def attend(share: float, seed: int = 0) -> Record:
    recipe = RECIPE.using(seed=seed)
    data, is_liar = with_liars(recipe.dataset, share)
    step = experiment.train(replace(recipe.request, data=data))
    (senders, receivers), attention = step.inside["attention_edges"], step.inside["attention_1"]
    heard, from_liar = np.bincount(receivers), is_liar[senders]
    entropies = [np.bincount(receivers, -head * np.log(head.clip(min=1e-12))) / np.log(heard) for head in attention.T]
    scores = {
        "accuracy": recipe.accuracy(step),
        "evenness": float(np.mean(entropies)),
        "on_liars": float(attention[from_liar].sum() / HEADS / len(heard)),
        "evenly_on_liars": float((1 / heard[receivers])[from_liar].sum() / len(heard)),
    }
    arrays = {"senders": senders, "receivers": receivers, "attention": attention, "is_liar": is_liar}
    return Record(scores, {"explore": recipe.address}, arrays | {"evenness": np.array(entropies).T})


ATTEND = Study(attend, {"share": (0, 0.25, 0.5)})
