"""Suggested links as a table, with the evidence that a reader needs in order to trust each one."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from nrl_core.base.dataset import Dataset
from nrl_core.base.graph import Graph
from nrl_core.base.record import Record

MOST_NAMED, MOST_NAMED_IN_WORDS = 8, 3
PAIRS_AT_ONCE = 5_000


def _shared_neighbours(graph: Graph, pairs: np.ndarray, names: np.ndarray) -> Iterator[list[str]]:
    """Their names, for each pair. The least linked come first, since they say more about a pair than a hub does."""
    links, degrees = graph.simple, graph.degrees
    by_degree = np.take_along_axis(pairs, np.argsort(degrees[pairs], axis=1), axis=1)
    edges = np.repeat(np.arange(graph.nodes, dtype=np.int64) * graph.nodes, degrees) + links.indices
    for fewer, more in (block.T for block in np.array_split(by_degree, len(pairs) // PAIRS_AT_ONCE + 1)):
        rows, nodes = links[fewer].tocoo().coords
        wanted = more[rows].astype(np.int64) * graph.nodes + nodes
        is_shared = edges[np.searchsorted(edges, wanted).clip(max=len(edges) - 1)] == wanted
        rows, nodes = rows[is_shared], nodes[is_shared]
        listed = names[nodes[np.lexsort((degrees[nodes], rows))]].tolist()
        bounds = np.searchsorted(rows, np.arange(len(fewer) + 1)).tolist()
        yield from (listed[start:end] for start, end in pairwise(bounds))


def _some_names(names: list[str], most: int, separator: str) -> str:
    return separator.join([*names[:most], "…"] if len(names) > most else names)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _evidence(
    data: Dataset, found: Record, pairs: np.ndarray, target_ends: np.ndarray
) -> Iterator[tuple[int, str, str]]:
    """For each (source, target): how many neighbours they share, some of those, and all that joins them in words."""
    arrays, names, degrees = found.arrays, data.display_names, data.graph.degrees
    from_target = (arrays[name][np.arange(len(pairs)), target_ends] for name in ("closest", "closest_shared"))
    columns = (each.tolist() for each in (pairs, *from_target, arrays["paths"].astype(int), arrays["cosines"]))
    uses_vectors = found.facts["ranking"] in ("combined", "embedding")
    for shared, (source, target), closest, in_common, paths, cosine in zip(
        _shared_neighbours(data.graph, pairs, names), *columns, strict=True
    ):
        clauses = []
        if shared:
            named = _some_names(shared, MOST_NAMED_IN_WORDS, ", ")
            clauses.append(f"{_counted(len(shared), 'shared neighbour')} ({named})")
        elif closest >= 0:
            # Of the source's neighbours, the one most like the target: "because she has that film".
            likeness = f"Like {names[closest]} ({_counted(in_common, 'neighbour')} in common)"
            clauses.append(f"{likeness}, which {names[source]} is linked to")
        if paths:
            clauses.append(f"{_counted(paths, 'path')} of three edges")
        if not clauses:
            clauses.append(f"No short path joins them; degrees {degrees[source]:,} and {degrees[target]:,}")
        if uses_vectors:
            clauses.append(f"cosine {cosine:z.2f}")
        yield len(shared), _some_names(shared, MOST_NAMED, "; "), "; ".join(clauses) + "."


def link_table(data: Dataset, found: Record) -> dict[str, np.ndarray]:
    """A row for each pair that was found, in its order. In a two-mode graph the source is on the first side."""
    arrays, graph = found.arrays, data.graph
    pairs = arrays["pairs"]
    source_ends = np.zeros(len(pairs), int) if graph.sides is None else graph.sides[pairs[:, 0]].astype(int)
    pairs = np.where(source_ends[:, None], pairs[:, ::-1], pairs)
    sources, targets = pairs.T
    counts, via, evidence = np.array(list(_evidence(data, found, pairs, 1 - source_ends)), object).reshape(-1, 3).T
    columns = {"source": data.source_ids[sources], "target": data.source_ids[targets]}
    if data.names is not None:
        columns |= {"source_name": data.names[sources], "target_name": data.names[targets]}
    return columns | {
        "score": arrays["scores"],
        "shared_neighbours": counts.astype(int),
        "rank": arrays["ranks"],
        "adamic_adar": arrays["adamic_adar"],
        "via": via,
        "l3": arrays["l3"],
        "hit_rate": arrays["hit_rates"],
        "evidence": evidence,
    }
