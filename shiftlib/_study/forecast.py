"""How many labels would narrow an audit's interval to a given margin (chapter 10)."""

from bisect import bisect_left
from numbers import Real

import numpy as np

from shiftlib._study.draws import planning_cells
from shiftlib._study.means import loss_ranges
from shiftlib._tables.rates import WITHIN_CELL, conditional, mean_loss, ratio
from shiftlib.errors import InvalidInput
from shiftlib.labelling import guessed_sigma, interval, neyman, weighted_means
from shiftlib.problem import Problem

SOURCE_WORTH = 8  # in target labels: enough to steady a first few, and soon outweighed
MOST_LABELS = 10**12


def labels_needed(
    problem: Problem, margin: float, e: np.ndarray, n: np.ndarray, spent: int, level: float
) -> int:
    """The fewest labels in all at which the interval would be 2 · `margin` wide.

    So far `spent` labels have been worth `n` in each cell, and have shown the rates `e`.
    """
    if not (isinstance(margin, Real) and margin > 0):
        raise InvalidInput(f"margin must be a number above 0, such as 0.02, not {margin!r}.")
    q = conditional(problem.target)
    # One made-up row, so that a cell which the source lacks has a rate too.
    guess = mean_loss(problem.source + 1 / len(problem.classes), problem.losses, WITHIN_CELL)
    e = ratio(n * e + SOURCE_WORTH * q * guess, n + SOURCE_WORTH * q)
    plan = neyman(q, guessed_sigma(problem))
    least, most = problem.losses.min(axis=WITHIN_CELL), problem.losses.max(axis=WITHIN_CELL)

    def is_enough(total: int) -> bool:
        labels = n * total / spent if total < spent else n + (total - spent) * plan
        cell = planning_cells(problem, total)
        cells = cell.max() + 1
        low, high = interval(
            np.bincount(cell, q) * max(problem.target.sum(), total),  # or a larger batch
            weighted_means(e, q, cell, cells),
            np.maximum(np.bincount(cell, labels), 1),
            *loss_ranges(least, most, cell, cells),
            level,
        )
        return high - low <= 2 * margin

    needed = bisect_left(range(MOST_LABELS), True, lo=1, key=is_enough)
    if needed == MOST_LABELS:
        raise InvalidInput(f"A margin of {margin:g} needs over {MOST_LABELS:,} labels. Widen it.")
    return needed
