"""How many labels would narrow an audit's interval to a given margin (chapter 10)."""

from bisect import bisect_left
from numbers import Real
from typing import NamedTuple

import numpy as np

from shiftlib._display import rounded
from shiftlib._tables.rates import (
    WITHIN_CELL,
    conditional,
    loss_ranges,
    mean_loss,
    ratio,
    weighted_means,
)
from shiftlib.errors import InvalidInput
from shiftlib.labelling import Audit, Risk, guessed_sigma, interval, neyman
from shiftlib.problem import Problem

SOURCE_WORTH = 8  # in target labels: enough to steady a first few, and soon outweighed
MOST_LABELS = 10**12
# Every cell is owed a label, so many small cells would starve the large ones. At this many labels
# a cell, they can take a quarter of the budget at most.
LABELS_A_CELL = 4


class SoFar(NamedTuple):
    """What the labels in hand have shown."""

    risk: Risk
    e: np.ndarray  # two rows: each cell's rate with skipped rows at their lowest loss, and highest
    n: np.ndarray  # what each cell's labels are worth

    @classmethod
    def of(cls, audit: Audit) -> "SoFar":
        e = mean_loss(audit.labelled, audit.problem.losses, WITHIN_CELL)
        return cls(audit, np.array([e, e]), audit.labelled.sum(axis=WITHIN_CELL))


def labels_needed(problem: Problem, margin: float, so_far: SoFar | None, level: float) -> int:
    """The fewest labels in all at which the interval would be 2 · `margin` wide."""
    if not (isinstance(margin, Real) and margin > 0):
        raise InvalidInput(f"margin must be a number above 0, such as 0.02, not {margin!r}.")
    q = conditional(problem.target)
    # One made-up row, so that a cell which the source lacks has a rate too.
    guess = mean_loss(problem.source + 1 / len(problem.classes), problem.losses, WITHIN_CELL)
    e, n, spent, fewest = np.array([guess, guess]), np.zeros(len(q)), 0, 1
    if so_far is not None:
        n, spent = so_far.n, so_far.risk.labels
        e = ratio(n * so_far.e + SOURCE_WORTH * q * guess, n + SOURCE_WORTH * q)
        if so_far.risk.high - so_far.risk.low > 2 * margin:
            fewest = spent + 1
    plan = neyman(q, guessed_sigma(problem))
    least, most = problem.losses.min(axis=WITHIN_CELL), problem.losses.max(axis=WITHIN_CELL)

    def margin_at(total: int) -> float:
        labels = n * total / spent if total < spent else n + (total - spent) * plan
        cell = planning_cells(problem, total)
        cells = cell.max() + 1
        rows = np.bincount(cell, q) * max(problem.target.sum(), total)  # or a larger batch
        worth, ranges = np.bincount(cell, labels).clip(1), loss_ranges(least, most, cell, cells)
        (low, _), (_, high) = (
            interval(rows, weighted_means(rates, q, cell, cells), worth, *ranges, level)
            for rates in e
        )
        return (high - low) / 2

    if (floor := q @ (e[1] - e[0]) / 2) >= margin:
        raise InvalidInput(
            f"While rows are skipped at this rate, the margin stays above {rounded(floor)}.",
            "Label the rows that were skipped, or ask for a wider margin.",
        )
    if margin_at(MOST_LABELS) > margin:
        raise InvalidInput(f"A margin of {margin:g} needs over {MOST_LABELS:,} labels. Widen it.")
    enough = fewest
    while margin_at(enough) > margin:
        enough *= 4
    return bisect_left(range(enough), True, lo=fewest, key=lambda n: margin_at(n) <= margin)


def planning_cells(problem: Problem, budget: int) -> np.ndarray:
    """The finest that the budget can fill: the problem's cells, its predictions, or one cell."""
    for cells in (np.arange(len(problem.cells)), problem.predicted):
        if len(np.unique(cells[problem.target > 0])) * LABELS_A_CELL <= budget:
            return cells
    return np.zeros_like(problem.predicted)
