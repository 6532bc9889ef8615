"""Link prediction: ranked lists of unlinked pairs, and their test on held-out edges.

`scorers` and `vector_search` read the vectors; `paths`, `evidence` and `path_search` read the graph. `learning` weighs
the two into a `ranker`, whose `lists` are tested in `held_out` and offered in `suggestions`. `trial` and `table` put
the results into words.
"""

from nrl_core.evaluation.links.names import DEFAULT_RANKING, MOST_SUGGESTIONS, RANKINGS, rankings
from nrl_core.evaluation.links.scorers import SCORERS

__all__ = ["DEFAULT_RANKING", "MOST_SUGGESTIONS", "RANKINGS", "SCORERS", "rankings"]
