"""Shares and error rates of a table of counts, cells by classes.

Axes count from the end, so the bootstrap can run the same formulas on a stack of tables.
"""

import numpy as np

WITHIN_CELL, WITHIN_CLASS = -1, -2  # as in source.sum(axis=WITHIN_CELL): one total for each cell
ROUNDING = 1e-9  # a share smaller than this is an error of arithmetic


def leftover(share: np.ndarray) -> np.ndarray:
    """What a subtraction left of a share, or 0 where that is only an error of arithmetic."""
    return np.where(np.abs(share) > ROUNDING, share, 0)


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """top / bottom, for arrays in which the top is zero wherever the bottom is."""
    return top / np.where(bottom == 0, 1, bottom)


def conditional(counts: np.ndarray, within: int = WITHIN_CELL) -> np.ndarray:
    """Counts as shares of their cell or class; zero where that has no rows."""
    return ratio(counts, counts.sum(axis=within, keepdims=True))


def mean_loss(source: np.ndarray, losses: np.ndarray, within: int) -> np.ndarray:
    """The error rate e_x of each cell, or r_y of each class."""
    return (conditional(source, within) * losses).sum(axis=within)


def resized(source: np.ndarray, sizes: np.ndarray, within: int) -> np.ndarray:
    """The world in which each cell or class has a new size, and the source's proportions."""
    return conditional(source, within) * np.expand_dims(sizes, within)


def weighted_means(
    values: np.ndarray, w: np.ndarray | float, cell: np.ndarray, cells: int
) -> np.ndarray:
    """Σ w_i ℓ_i / Σ w_i over the rows i of each cell."""
    w = np.broadcast_to(w, cell.shape)
    return ratio(np.bincount(cell, w * values, cells), np.bincount(cell, w, cells))


def loss_ranges(
    least: np.ndarray, most: np.ndarray, cell: np.ndarray, cells: int
) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and highest loss that any row of each cell could have."""
    lowest, highest = np.full(cells, most.max(initial=0)), np.full(cells, least.min(initial=0))
    np.minimum.at(lowest, cell, least)
    np.maximum.at(highest, cell, most)
    return lowest, highest
