"""Sets the drawings of a graph's components side by side: the largest alone, and the rest on shelves to its right."""

import numpy as np

ASPECT = 1.35
MARGIN = 1.4
"""Between two components, in short edges."""
AISLE = 0.05
"""Between the largest and the shelves, as a share of their height."""
DOMINANCE = 3
"""The largest stands alone if it has this many times the nodes of the next."""


def pack(drawings: list[np.ndarray]) -> np.ndarray:
    """All the drawings' points, in the given order, moved so that no two drawings overlap."""
    sizes = np.array([len(drawing) for drawing in drawings])
    firsts = np.cumsum(sizes) - sizes
    points = np.concatenate(drawings)
    low, high = np.minimum.reduceat(points, firsts), np.maximum.reduceat(points, firsts)
    points -= np.repeat((low + high) / 2, sizes, axis=0)
    if len(drawings) == 1:
        return points
    boxes, centres = high - low + MARGIN, np.zeros((len(drawings), 2))
    order = np.lexsort((-boxes[:, 1], -sizes))
    height = float(np.sqrt(boxes.prod(axis=1).sum() / ASPECT))
    if sizes[order[0]] < DOMINANCE * sizes[order[1]]:
        centres[order] = _shelved(boxes[order], max(height, boxes[:, 1].max()))
    else:
        largest, rest = boxes[order[0]], order[1:]
        height = max(largest[1], 0.8 * height)
        centres[rest] = _shelved(boxes[rest], height) + np.array([largest[0] / 2 + AISLE * height, 0])
    return points + np.repeat(centres, sizes, axis=0)


def _shelved(boxes: np.ndarray, height: float) -> np.ndarray:
    """The boxes' centres, in reading order, on the narrowest shelves that stack no higher than about `height`."""
    width = max(boxes[:, 0].max(), boxes.prod(axis=1).sum() / height)
    while True:
        shelves, lefts, shelf, left = [], [], 0, 0.0
        for across in boxes[:, 0].tolist():
            if left and left + across > width:
                shelf, left = shelf + 1, 0.0
            shelves.append(shelf)
            lefts.append(left)
            left += across
        depths = np.maximum.reduceat(boxes[:, 1], np.searchsorted(shelves, np.arange(shelf + 1)))
        if depths.sum() <= 1.05 * height or not shelf:
            middles = depths.sum() / 2 - np.cumsum(depths) + depths / 2
            return np.column_stack([np.array(lefts) + boxes[:, 0] / 2, middles[shelves]])
        width *= 1.06
