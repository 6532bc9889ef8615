"""`PygMethod`, which makes a method of a PyTorch Geometric model. docs/extending.md shows how."""

from nrl_core.algorithms.neural.pyg import PygMethod

__all__ = ["PygMethod"]
