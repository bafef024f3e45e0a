"""Exact weights for whatever acts as a code, such as a store's size that names the store.

Each store may have its own error rate and its own new share. Both fits smooth over such detail,
so both are wrong in the same rows, and their mistakes multiply (chapter 9). But a value that
repeats is a cell, and chapter 2 gives a cell's weight exactly.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from shiftlib._input.columns import Columns
from shiftlib._tables.rates import conditional, ratio

LEAST_SHARED = 0.8  # of the target must be in cells that the source has, for cells to stand for it
CLEAR_MOVE = 1.5  # standard errors: exact weights are noisier, so a smaller move is not worth it


def rebalanced(
    w: np.ndarray, residuals: np.ndarray, columns: Columns, covered: np.ndarray
) -> np.ndarray:
    """Weights that give each cell its share of the target, where that moves the correction."""
    used = np.append(np.ones(len(w), dtype=bool), covered)
    for cell in _cells(columns.values, used, len(w)):
        source, target = np.split(cell, [len(w)])
        has = np.bincount(source, weights=w, minlength=cell.max() + 1)
        needs = np.bincount(target, minlength=cell.max() + 1)
        exact = w * ratio(needs, has)[source]

        v = conditional(w)
        moves = (conditional(exact) - v) * (residuals - v @ residuals)
        if abs(moves.sum()) > CLEAR_MOVE * np.linalg.norm(moves):
            w = exact
    return w


def _cells(values: np.ndarray, used: np.ndarray, source_rows: int) -> Iterator[np.ndarray]:
    """Each row's cell: by each column that repeats, and then by as many as repeat together."""

    def repeats(cell: np.ndarray) -> bool:
        return np.isin(cell[source_rows:], cell[:source_rows]).mean() > LEAST_SHARED

    by_column = (pd.factorize(column[used], use_na_sentinel=False)[0] for column in values.T)
    repeating = sorted(filter(repeats, by_column), key=np.max)
    yield from repeating

    together = np.zeros(used.sum(), dtype=int)
    for cell in repeating:
        finer = pd.factorize(together * (cell.max() + 1) + cell)[0]
        if repeats(finer):
            together = finer
    yield together
