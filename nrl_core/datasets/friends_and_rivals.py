"""A generated graph on which one attention head is not enough."""

import numpy as np

from nrl_core.base.card import Card
from nrl_core.base.dataset import UNLABELLED, Dataset, Labels
from nrl_core.base.graph import Graph
from nrl_core.datasets.edges import simple_adjacency
from nrl_core.datasets.sliders import FriendsAndRivals
from nrl_core.datasets.table import numbered_ids

TASTES = ("Art", "Music", "Sport", "Travel")
KINDS = ("Person", "Friend", "Rival")
EACH = 2
"""How many friends, and how many rivals, a person has."""


def friends_and_rivals(card: Card, settings: FriendsAndRivals) -> Dataset:
    """People take up whatever their friends like most and their rivals least.

    Only friends and rivals have features: their tastes, and a flag that is 1 for a friend and -1 for a rival. A mean
    over both kinds loses the difference, and so does any one set of attention weights, which are all positive.
    """
    rng, people = np.random.default_rng(settings.data_seed), settings.people
    pool = people // 6
    kinds = np.repeat(np.arange(len(KINDS)), [people, pool, pool])
    features = np.zeros((len(kinds), 1 + len(TASTES)), np.float32)
    features[people:] = np.column_stack([np.repeat([1, -1], pool), rng.standard_normal((2 * pool, len(TASTES)))])
    friends, rivals = (first + rng.random((people, pool)).argsort()[:, :EACH] for first in (people, people + pool))
    liking = features[friends, 1:].mean(axis=1) - features[rivals, 1:].mean(axis=1)
    pairs = np.column_stack([np.repeat(np.arange(people), 2 * EACH), np.hstack([friends, rivals]).ravel()])
    names = [f"{name} {number + 1}" for kind, name in enumerate(KINDS) for number in range((kinds == kind).sum())]
    return Dataset(
        Graph(simple_adjacency(pairs, len(kinds)), features=features),
        numbered_ids(len(kinds)),
        card,
        Labels(TASTES, np.append(liking.argmax(axis=1), np.full(2 * pool, UNLABELLED))),
        names=np.array(names, dtype=object),
        columns={"kind": Labels(KINDS, kinds)},
        feature_names=("Friend or rival", *TASTES),
    )
