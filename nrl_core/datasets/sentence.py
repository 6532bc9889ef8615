"""The one sentence on how the files were read."""

from collections.abc import Sequence

from nrl_core.base.dataset import Dataset
from nrl_core.datasets.content import Content
from nrl_core.datasets.options import ReadOptions

MOST_NAMED_FEATURES = 6


def named(name: str, encoding: str) -> str:
    return f"{name} ({encoding})" if encoding else name


def how_read(content: Content, options: ReadOptions, data: Dataset, node_file: str) -> str:
    """`node_file` names a node table that came apart from the edges."""
    direction = "directed" if data.graph.directed else "undirected"
    if content.edges is None:
        graph = [f"vectors, with {direction} edges to each row's {options.neighbours} nearest"]
    else:
        graph = [_edges(content, options, direction)]
        if data.side_names:
            graph.append(f"between two kinds of node ({' and '.join(data.side_names)})")
        graph.append(_weight(content, options, data))
        if options.time:
            graph.append(f"timed by {options.time}")
        if options.edge_label:
            graph.append(f"classed by {options.edge_label}")
    nodes = [f"names from {options.name_column}"] if options.name_column else []
    nodes += [_label(options, data), _features(options, data)]
    source = f"{node_file}, matched by {options.id_column}, gives" if node_file else "the nodes have"
    return f"Read {named(content.name, content.encoding)} as {', '.join(graph)}; {source} {_listed(nodes)}."


def _edges(content: Content, options: ReadOptions, direction: str) -> str:
    if content.is_matrix:
        return f"a matrix of {direction} edges"
    if content.nodes is not None:
        return f"{direction} edges"
    target = "each node listed beside it" if options.read_as == "lists" else f"“{options.target_column}”"
    return f"{direction} edges from “{options.source_column}” to {target}"


def _weight(content: Content, options: ReadOptions, data: Dataset) -> str:
    if not options.weight or options.negative == "ignore" or (content.is_matrix and not data.graph.weighted):
        return "unweighted"
    return "weighted by its entries" if content.is_matrix else f"weighted by {options.weight}"


def _label(options: ReadOptions, data: Dataset) -> str:
    if data.labels is None:
        return "no label"
    return f"the label {options.label}" if options.label else "the file's labels"


def _features(options: ReadOptions, data: Dataset) -> str:
    if data.graph.features is None:
        return "no features"
    names, count = options.features or (), data.graph.features.shape[1]
    if len(names) == 1:
        return f"the feature {names[0]}"
    return f"the features {', '.join(names)}" if 0 < len(names) <= MOST_NAMED_FEATURES else f"{count:,} features"


def _listed(parts: Sequence[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}"
