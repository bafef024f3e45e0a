"""Draw target rows to label. A draw records the chance that each row had, and remembers its own."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from shiftlib._input import sameness
from shiftlib._solvers.allocation import whole_labels
from shiftlib._solvers.forecast import planning_cells
from shiftlib._tables.rates import conditional, ratio
from shiftlib.errors import InvalidInput
from shiftlib.labelling import guessed_sigma, neyman
from shiftlib.problem import Problem
from shiftlib.study.rows import Rows

USE_IDS = (
    "If the target was sorted and renumbered, put its index back. To label rows that may be "
    "edited, pass a column of IDs as id, to both studies."
)


@dataclass(frozen=True, eq=False)
class Draw:
    ids: pd.Index  # the rows to label, from the top
    chances: pd.Series  # by ID: the chance that each target row had of being listed
    aims: np.ndarray | None = None  # in a list of several aims: a code for which reach each row
    remembered: pd.DataFrame | None = None  # the listed rows, without prediction and score
    id_column: Hashable | None = None
    predicted: np.ndarray | None = None  # of every target row, then

    def __repr__(self) -> str:
        among = np.count_nonzero(self.chances)
        return f"A list of {len(self.ids):,} rows to label, drawn at random from {among:,}"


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


def together(draws: list[Draw], rng: np.random.Generator) -> Draw:
    """As one list, shuffled, so that stopping half way serves each draw's aim by half."""
    ids = pd.Index(rng.permutation(np.concatenate([draw.ids for draw in draws])))
    chances = [draw.chances for draw in draws]
    return Draw(ids, sum(chances), aims=2 ** np.arange(len(draws)) @ (np.array(chances) > 0))


def remembered(rows: Rows, chosen: np.ndarray) -> pd.DataFrame:
    return _without_outputs(rows.target.iloc[chosen], rows).set_axis(rows.ids[chosen])


def require_fitting(draw: Draw, places: np.ndarray, rows: Rows) -> None:
    """An `id` is the caller's word for the rows. An index is not, since pandas renumbers it."""
    if draw.remembered is None or (rows.id is not None and rows.id == draw.id_column):
        return
    then = _without_outputs(draw.remembered, rows)
    if draw.id_column not in rows.target:  # it may have become the index
        then = then.loc[:, [name != draw.id_column for name in then]]
    if changes := sameness.changes(then, rows.target, places):
        raise InvalidInput(f"The draw is for other rows: {sameness.described(changes)}.", USE_IDS)
    if then.columns.empty and draw.predicted is not None:
        # With no other column to go by, a shuffle shows as the same predictions in other places.
        before = draw.predicted[draw.chances.index.get_indexer(draw.ids)]
        same_counts = np.array_equal(np.sort(draw.predicted), np.sort(rows.predicted))
        if same_counts and (before != rows.predicted[places]).any():
            raise InvalidInput("The draw is for other rows: the predictions have moved.", USE_IDS)


def _without_outputs(table: pd.DataFrame, rows: Rows) -> pd.DataFrame:
    """A label outlives the classifier, and may itself be written into the target."""
    outputs = (rows.prediction, rows.score, rows.label)
    is_output = np.array([name in outputs for name in table], dtype=bool)
    return table.loc[:, ~is_output & ~table.columns.duplicated(keep=False)]
