"""The inner functions of umap-learn that we call. It does not document them, so tests/projections checks them.

A plain `import umap` compiles kernels that we never run, which takes about a minute after installing.
"""

import locale

from nrl_core.backends.jit import lazy_kernels

__all__ = ["find_ab_params", "fuzzy_simplicial_set", "make_epochs_per_sample", "optimize_layout_euclidean"]

_numeric_locale = locale.setlocale(locale.LC_NUMERIC)
with lazy_kernels("umap", "pynndescent"):
    from umap.layouts import optimize_layout_euclidean
    from umap.umap_ import find_ab_params, fuzzy_simplicial_set, make_epochs_per_sample
locale.setlocale(locale.LC_NUMERIC, _numeric_locale)  # Importing umap sets it for the whole process.
