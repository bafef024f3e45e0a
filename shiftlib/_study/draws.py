"""Draw target rows to label, and record the chance that each row had."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from shiftlib._solvers.allocation import whole_labels
from shiftlib._tables.rates import conditional, ratio
from shiftlib.labelling import guessed_sigma, neyman
from shiftlib.problem import Problem

# Every cell is owed a label, so many small cells would starve the large ones. At this many labels
# a cell, they can take a quarter of the budget at most.
LABELS_A_CELL = 4


@dataclass(frozen=True, eq=False)
class Draw:
    ids: pd.Index  # the rows to label, from the top
    chances: pd.Series  # by ID: the chance that each target row had of being listed

    def __repr__(self) -> str:
        among = np.count_nonzero(self.chances)
        return f"A list of {len(self.ids):,} rows to label, drawn at random from {among:,}"


def planning_cells(problem: Problem, budget: int) -> np.ndarray:
    """The finest that the budget can fill: the problem's cells, its predictions, or one cell."""
    for cells in (np.arange(len(problem.cells)), problem.predicted):
        if len(np.unique(cells[problem.target > 0])) * LABELS_A_CELL <= budget:
            return cells
    return np.zeros_like(problem.predicted)


def planned(
    problem: Problem, cell: np.ndarray, free: np.ndarray, budget: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's cell in the plan, and each such cell's labels, by Neyman's rule."""
    merged = planning_cells(problem, budget)
    rows = np.bincount(cell, free, len(problem.cells))
    need = neyman(conditional(rows), guessed_sigma(problem))
    plan = whole_labels(
        budget, np.bincount(merged, need), np.bincount(merged, rows).astype(np.int64)
    )
    return merged[cell], plan


def drawn(
    cell: np.ndarray, plan: np.ndarray, free: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Free rows as the plan says, and the chance n_x / N_x that a free row has in each place."""
    order = rng.permutation(np.flatnonzero(free))
    rank = pd.Series(order).groupby(cell[order]).cumcount().to_numpy()
    # Shuffled again, so that someone who stops half way has still labelled at random.
    chosen = rng.permutation(order[rank < plan[cell[order]]])
    return chosen, ratio(plan, np.bincount(cell, free, len(plan)))[cell]
