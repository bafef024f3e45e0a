"""Share out a budget of labels in whole numbers, within each cell's limits."""

import numpy as np

from shiftlib._tables.rates import ROUNDING, conditional


def whole_labels(budget: int, need: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Labels in proportion to `need`: one a cell if there are enough, and no more than its rows."""
    one_each = np.minimum(rows, 1)
    if budget >= one_each.sum():
        least, most = one_each, rows
    else:
        least, most = np.zeros_like(rows), one_each
    # A cell whose loss cannot vary needs nothing, but must take what the others cannot hold.
    ideal = _within_limits(budget, conditional(need) + ROUNDING, least, most)
    plan = ideal.astype(np.int64)
    largest_remainders = np.argsort(plan - ideal, kind="stable")[: budget - plan.sum()]
    plan[largest_remainders] += 1
    return plan


def _within_limits(
    budget: int, need: np.ndarray, least: np.ndarray, most: np.ndarray
) -> np.ndarray:
    """Settle the cells that pass a limit at that limit, and share the rest again."""
    ideal, free = np.zeros(len(need)), np.ones(len(need), dtype=bool)
    while True:
        wanted = (budget - ideal[~free].sum()) * conditional(need * free)
        ideal[free] = np.clip(wanted, least, most)[free]
        overspent = (ideal - wanted)[free].sum() > 0
        settled = free & (wanted < least if overspent else wanted > most)
        if not settled.any():
            return ideal
        free &= ~settled
