import numpy as np
from scipy import sparse

from nrl_core.analysis.centrality import DAMPING, walk_with_restart


def test_the_walk_ends_where_rounding_in_a_hubs_sum_exceeds_the_tolerance():
    leaves = 20_000
    spokes = sparse.csr_array((np.ones(leaves, np.float32), (np.zeros(leaves, int), np.arange(1, leaves + 1))))
    spokes.resize(leaves + 1, leaves + 1)
    restart = np.zeros((leaves + 1, 2), np.float32)
    restart[1, 0] = restart[2, 1] = 1
    visits = walk_with_restart(spokes + spokes.T, restart, 1e-6)
    np.testing.assert_allclose(visits[0], DAMPING / (1 + DAMPING), rtol=1e-2)
