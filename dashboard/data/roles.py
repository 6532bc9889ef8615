"""Which of the dropped files holds the edges, which the nodes, and which earlier file a new one replaces."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from nrl_core.datasets import File
from nrl_core.datasets.files import open_file
from nrl_core.datasets.formats.tu import tu_prefixes
from nrl_core.errors import InputError

Judge = Callable[[File], float]
"""`graph_likeness`, wherever it may run."""
NODE_TABLE_BELOW, UNREADABLE = 1, -math.inf
COMPARED_BYTES = 1_000_000


def collections(files: Sequence[File]) -> tuple[str, ...]:
    """How the names begin of the files of each collection in TU layout."""
    return tuple(f"{prefix}_" for prefix in tu_prefixes({file.name: partial(open_file, file) for file in files}))


def revises(new: File, old: File) -> bool:
    """Whether it is a corrected copy: it has the same name, or most of the same lines."""
    ours, theirs = (set(file.content[:COMPARED_BYTES].splitlines()) for file in (new, old))
    return new.name == old.name or 2 * len(ours & theirs) > max(len(ours), len(theirs))


def _collection(held: Sequence[File], dropped: Sequence[File]) -> list[File]:
    """A collection's files may come a few at a time. Empty if the dropped ones belong to none."""
    names = {file.name for file in dropped}
    prefixes = collections(dropped) or collections(held)
    if not any(name.startswith(prefixes) for name in names):
        return []
    return [*(old for old in held if old.name.startswith(prefixes) and old.name not in names), *dropped]


def _likeness(judge: Judge, file: File) -> float:
    try:
        return judge(file)
    except InputError:
        return UNREADABLE


def arranged(held: Sequence[File], dropped: Sequence[File], judge: Judge) -> list[File]:
    """The files in use after a drop: the graph first, and then its node table. A stray file raises its InputError."""
    if files := _collection(held, dropped):
        return files
    held = [] if collections(held) or len(held) > 2 else held
    if len(dropped) > 2 or len(held) + len(dropped) == 1:
        return list(dropped)
    revised = {place: new for place, old in enumerate(held) for new in dropped if revises(new, old)}
    if len(revised) == len(set(map(id, revised.values()))) == len(dropped):
        return [revised.get(place, old) for place, old in enumerate(held)]
    if len(dropped) == 2:
        return sorted(dropped, key=partial(_likeness, judge), reverse=True)
    (new,) = dropped
    alone = _likeness(judge, held[0]) if len(held) == 1 else math.inf
    if alone == UNREADABLE:
        return [new]
    is_waiting = alone < NODE_TABLE_BELOW  # a node table, whose edges are still to come
    if judge(new) < NODE_TABLE_BELOW:
        return [new] if is_waiting else [held[0], new]
    # Other edges are another graph, to which the node table of the last does not belong.
    return [new, *held] if is_waiting else [new]
