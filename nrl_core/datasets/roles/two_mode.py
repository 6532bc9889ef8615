"""Whether the two ends of an edge table are two kinds of node. Judged on every row, since one edge can refute it."""

import numpy as np
import pandas as pd

from nrl_core.datasets import vocabulary as known
from nrl_core.datasets.advice import Answer, QuestionError, advice
from nrl_core.datasets.edges import Ends
from nrl_core.datasets.notes import Notes
from nrl_core.datasets.roles.evidence import Column, columns_of
from nrl_core.datasets.table import Table

LEAST_TELLING_EDGES = 30
"""With fewer edges, the two columns of an ordinary graph can miss each other by chance."""
MOST_NAMESAKES = 0.02
"""A few films are named after people."""


def is_two_mode(table: Table, source: str, target: str, ends: Ends, notes: Notes) -> bool:
    first, second = columns_of(table, (source, target))
    codes = ends.codes[:, (ends.codes >= 0).all(axis=0)]
    if not codes.size:
        return False
    degrees = [np.bincount(side, minlength=len(ends.ids)) for side in codes]
    sizes = [np.count_nonzero(each) for each in degrees]
    shared = np.count_nonzero(degrees[0] * degrees[1])
    alike = _headings_alike(first.heading, second.heading)
    if alike:
        return False
    are_numbers = first.form == second.form == "whole"
    if alike is False:
        return bool(are_numbers or shared <= MOST_NAMESAKES * min(sizes))
    if not shared:
        # Stars and two-level hierarchies have ends that never meet too, but one of their columns never repeats.
        has_cycles = codes.shape[1] >= sum(sizes) and min(sizes) > 1
        look_different = first.shapes.isdisjoint(second.shapes) and codes.shape[1] > max(sizes)
        return bool(min(sizes) > 1 and (look_different or (has_cycles and codes.shape[1] >= LEAST_TELLING_EDGES)))
    if are_numbers:
        _doubt_numbers(table, first, second, ends.ids, codes, degrees, notes)
    return False


def _headings_alike(source: str, target: str) -> bool | None:
    """Whether the headings name one kind of thing, or None where they do not say."""
    kinds = known.kind(source), known.kind(target)
    if None not in kinds:
        return kinds[0] == kinds[1]
    is_neutral = known.find_ends([source, target], known.SURE_ENDS) or known.stem(source) in ("", "v", "x", "col")
    return True if not is_neutral and known.are_ends(source, target) else None


def _doubt_numbers(
    table: Table,
    first: Column,
    second: Column,
    ids: pd.Index,
    codes: np.ndarray,
    degrees: list[np.ndarray],
    notes: Notes,
) -> None:
    """Two kinds that are each numbered from 1 look like one kind whose loops are as common as chance predicts."""
    headings = (first.heading, second.heading)
    are_two_ids = all(map(known.is_id, headings)) and not known.find_ends(headings)
    rows, loops = codes.shape[1], np.count_nonzero(codes[0] == codes[1])
    by_chance = float(degrees[0] @ degrees[1]) / rows
    sizes = sorted(np.count_nonzero(each) for each in degrees)
    fewer = min(degrees, key=np.count_nonzero)
    # Ids are in numerical order, so a side numbered on its own fills the start of them.
    is_own_range = rows >= 100 and sizes[1] > 1.3 * sizes[0] > 5 and fewer[: sizes[0]].astype(bool).mean() > 0.95
    if loops and by_chance / 4 <= loops <= 4 * by_chance + 2 and (are_two_ids or is_own_range):
        example = ids[codes[0][codes[0] == codes[1]][0]]
        raise QuestionError(
            f"In {table.name}, is {example} under {first.name} the same thing as {example} under {second.name}?",
            (Answer("Two kinds of node", {"two_mode": True}), Answer("One kind of node", {"two_mode": False})),
        )
    if are_two_ids and not loops and by_chance < 5:
        notes.append(f"Took {first.name} and {second.name} for one kind of node; if not, {advice(two_mode=True)}.")
