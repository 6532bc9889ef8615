"""The two forces of t-SNE. Points are the float32 columns of a 2 × n or 3 × n array."""

import numpy as np

from nrl_core.base.cores import side_by_side
from nrl_core.projections.tsne.kernel_options import ONE, ZERO, kernel

LEAF = 32
THETA = 0.7
"""Barnes-Hut's θ: a cell stands for its points at distances beyond its diagonal divided by this."""
PIECE_CELLS = 400


@kernel
def attract(
    points: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
    out: np.ndarray,
    first: int,
    end: int,
) -> None:
    """out_i = Σ_j p_ij w_ij (y_i - y_j) over rows of a CSR matrix with unsigned indices; w = 1 / (1 + distance²)."""
    xs, ys, zs, is_3d = points[0], points[1], points[-1], len(points) == 3
    for i in range(first, end):
        x, y, z = xs[i], ys[i], zs[i]
        fx = fy = fz = ZERO
        for entry in range(indptr[i], indptr[i + 1]):
            j = indices[entry]
            dx, dy, dz = x - xs[j], y - ys[j], z - zs[j] if is_3d else ZERO
            attraction = weights[entry] / (ONE + dx * dx + dy * dy + dz * dz)
            fx += attraction * dx
            fy += attraction * dy
            fz += attraction * dz
        out[-1, i] = fz
        out[0, i], out[1, i] = fx, fy


def repel(points: np.ndarray, order: np.ndarray, out: np.ndarray) -> float:
    """out_i = Σ_j w_ij² (y_i - y_j); returns Σ w_ij over all pairs i ≠ j.

    This is Barnes-Hut with one walk of the tree per leaf instead of per point, so that the sums run over plain arrays
    in vector registers. `order` is any permutation; kept between calls, it leaves little to sort.
    """
    dimensions, count = points.shape
    arranged = np.zeros((3, count), np.float32)
    points.take(order, axis=1, out=arranged[:dimensions], mode="clip")
    spans, boxes = np.empty((2 * count, 3), np.int32), np.empty((2 * count, 10), np.float32)
    cells = _build_tree(arranged, order, spans, boxes)

    def over_leaves(first: int) -> float:
        sources, pending = np.empty((4, count), np.float32), np.empty(cells + 1, np.int32)
        end = min(first + PIECE_CELLS, cells)
        return _sum_over_tree(arranged, order, spans, boxes, sources, pending, out, first, end)

    return sum(side_by_side(over_leaves, range(0, cells, PIECE_CELLS))) - count


@kernel
def _build_tree(points: np.ndarray, order: np.ndarray, spans: np.ndarray, boxes: np.ndarray) -> int:
    """Halve cells across their longest side, moving the points so that each cell's are together.

    A cell's span is its first point, its end and its first child (0 in a leaf). Its box is the lowest corner, the
    highest corner, the centre of mass and the squared diagonal.
    """
    spans[0, 0], spans[0, 1] = 0, len(order)
    cell, cells = 0, 1
    while cell < cells:
        first, end, box = spans[cell, 0], spans[cell, 1], boxes[cell]
        longest, box[9] = 0, 0
        for axis in range(3):
            values = points[axis, first:end]
            low, high, total = values[0], values[0], ZERO
            for i in range(len(values)):
                low, high, total = min(low, values[i]), max(high, values[i]), total + values[i]
            box[axis], box[3 + axis], box[6 + axis] = low, high, total / len(values)
            box[9] += (high - low) ** 2
            if high - low > box[3 + longest] - box[longest]:
                longest = axis
        spans[cell, 2] = 0
        if end - first > LEAF:
            along, middle = points[longest], (box[longest] + box[3 + longest]) / 2
            left, right = first, end - 1
            while left <= right:
                if along[left] < middle:
                    left += 1
                elif along[right] >= middle:
                    right -= 1
                else:
                    order[left], order[right] = order[right], order[left]
                    for axis in range(3):
                        points[axis, left], points[axis, right] = points[axis, right], points[axis, left]
                    left, right = left + 1, right - 1
            if not first < left < end:  # The points coincide.
                left = (first + end) // 2
            spans[cell, 2] = cells
            spans[cells, 0], spans[cells, 1], spans[cells + 1, 0], spans[cells + 1, 1] = first, left, left, end
            cells += 2
        cell += 1
    return cells


@kernel
def _sum_over_tree(
    points: np.ndarray,
    order: np.ndarray,
    spans: np.ndarray,
    boxes: np.ndarray,
    sources: np.ndarray,
    pending: np.ndarray,
    out: np.ndarray,
    first_cell: int,
    end_cell: int,
) -> float:
    xs, ys, zs, masses = sources[0], sources[1], sources[2], sources[3]
    total = 0.0
    for leaf in range(first_cell, end_cell):
        if spans[leaf, 2]:
            continue
        listed, waiting, pending[0] = 0, 1, 0
        while waiting:
            waiting -= 1
            cell = pending[waiting]
            first, end, child = spans[cell, 0], spans[cell, 1], spans[cell, 2]
            gap = np.float32(0.05)  # The kernel is nearly flat up close, so a tiny cell is summarised even there.
            for axis in range(3):
                centre = boxes[cell, 6 + axis]
                gap += max(boxes[leaf, axis] - centre, centre - boxes[leaf, 3 + axis], ZERO) ** 2
            if boxes[cell, 9] < THETA**2 * gap:
                xs[listed], ys[listed], zs[listed] = boxes[cell, 6], boxes[cell, 7], boxes[cell, 8]
                masses[listed] = end - first
                listed += 1
            elif child:
                pending[waiting], pending[waiting + 1] = child, child + 1
                waiting += 2
            else:
                for j in range(first, end):
                    xs[listed], ys[listed], zs[listed], masses[listed] = points[0, j], points[1, j], points[2, j], ONE
                    listed += 1
        for i in range(spans[leaf, 0], spans[leaf, 1]):
            x, y, z = points[0, i], points[1, i], points[2, i]
            fx = fy = fz = kernel_sum = ZERO
            for j in range(listed):
                dx, dy, dz = x - xs[j], y - ys[j], z - zs[j]
                w = ONE / (ONE + dx * dx + dy * dy + dz * dz)
                kernel_sum += masses[j] * w
                repulsion = masses[j] * w * w
                fx += repulsion * dx
                fy += repulsion * dy
                fz += repulsion * dz
            out[-1, order[i]] = fz
            out[0, order[i]], out[1, order[i]] = fx, fy
            total += np.float64(kernel_sum)
    return total
