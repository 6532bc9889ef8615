"""Suggested links as a table, with the evidence that a reader needs in order to trust each one."""

import numpy as np

from nrl_core.base.dataset import Dataset
from nrl_core.base.graph import Graph
from nrl_core.base.record import Record

MOST_NAMED, MOST_NAMED_IN_WORDS = 8, 3


def _shared_neighbours(graph: Graph, u: int, v: int) -> np.ndarray:
    """The least linked first, since they say more about a pair than a hub does."""
    fewer, more = sorted((graph.neighbours(u), graph.neighbours(v)), key=len)
    shared = fewer[more[np.searchsorted(more, fewer).clip(max=len(more) - 1)] == fewer]
    return np.asarray(shared[np.argsort(graph.degrees[shared], kind="stable")])


def _some_names(names: np.ndarray, most: int, separator: str) -> str:
    return separator.join([*names[:most], "…"] if len(names) > most else names)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _evidence(data: Dataset, found: Record, row: int, shared: np.ndarray, source_end: int) -> str:
    arrays, names = found.arrays, data.display_names
    source, target = arrays["pairs"][row, [source_end, 1 - source_end]]
    paths, clauses = int(arrays["paths"][row]), []
    if len(shared):
        named = _some_names(names[shared], MOST_NAMED_IN_WORDS, ", ")
        clauses.append(f"{_counted(len(shared), 'shared neighbour')} ({named})")
    elif (closest := arrays["closest"][row, 1 - source_end]) >= 0:
        # Of the source's neighbours, the one most like the target: "because she has that film".
        in_common = _counted(int(arrays["closest_shared"][row, 1 - source_end]), "neighbour")
        clauses.append(f"Like {names[closest]} ({in_common} in common), which {names[source]} is linked to")
    if paths:
        clauses.append(f"{_counted(paths, 'path')} of three edges")
    if not clauses:
        degrees = data.graph.degrees
        clauses.append(f"No short path joins them; degrees {degrees[source]:,} and {degrees[target]:,}")
    if found.facts["ranking"] in ("combined", "embedding"):
        clauses.append(f"cosine {arrays['cosines'][row]:z.2f}")
    return "; ".join(clauses) + "."


def link_table(data: Dataset, found: Record) -> dict[str, np.ndarray]:
    """A row for each pair that was found, in its order. In a two-mode graph the source is on the first side."""
    arrays, graph, names = found.arrays, data.graph, data.display_names
    pairs = arrays["pairs"]
    source_ends = np.zeros(len(pairs), int) if graph.sides is None else graph.sides[pairs[:, 0]].astype(int)
    rows = np.arange(len(pairs))
    sources, targets = pairs[rows, source_ends], pairs[rows, 1 - source_ends]
    shared = [_shared_neighbours(graph, u, v) for u, v in pairs.tolist()]
    evidence = [_evidence(data, found, row, shared[row], end) for row, end in enumerate(source_ends.tolist())]
    columns = {"source": data.source_ids[sources], "target": data.source_ids[targets]}
    if data.names is not None:
        columns |= {"source_name": data.names[sources], "target_name": data.names[targets]}
    return columns | {
        "score": arrays["scores"],
        "shared_neighbours": np.array([len(each) for each in shared], int),
        "rank": arrays["ranks"],
        "adamic_adar": arrays["adamic_adar"],
        "via": np.array([_some_names(names[each], MOST_NAMED, "; ") for each in shared], object),
        "l3": arrays["l3"],
        "hit_rate": arrays["hit_rates"],
        "evidence": np.array(evidence, object),
    }
