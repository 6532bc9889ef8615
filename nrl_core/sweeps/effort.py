"""The order in which to try methods, so that a leaderboard starts to fill at once."""

from nrl_core import catalog
from nrl_core.base.dataset import Dataset


def quickest_first(data: Dataset) -> list[str]:
    """Every method whose defaults fit the data, by its own estimate of its time."""
    fitting = [name for name in catalog.algorithms() if not catalog.why_defaults_unfit(name, data)]
    return sorted(fitting, key=lambda name: catalog.algorithm(name, data=data).seconds(data.graph))
