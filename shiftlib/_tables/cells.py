"""Which cells an estimate can use: those that are merged, and those the source never saw."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from shiftlib._display import listed, percent
from shiftlib._tables.rates import WITHIN_CELL
from shiftlib.errors import NoSupport
from shiftlib.problem import Problem


class View(NamedTuple):
    """A problem as one model sees it."""

    table: Problem
    members: np.ndarray | None = None  # its cells by the original cells, 1 where one holds another

    def merge(self, counts: np.ndarray) -> np.ndarray:
        """Counts over the original cells, by class, added up into the view's cells."""
        return counts if self.members is None else self.members @ counts


def only_cells(problem: Problem, kept: np.ndarray) -> View:
    if kept.all():
        return View(problem)
    cells = tuple(cell for cell, keep in zip(problem.cells, kept) if keep)
    members = np.flatnonzero(kept)[:, None] == np.arange(len(kept))
    return _merged(replace(problem, cells=cells, predicted=problem.predicted[kept]), members)


def by_prediction(problem: Problem, predicted: np.ndarray) -> View:
    """One cell for each of these predictions, which are positions in `problem.classes`."""
    cells = tuple(problem.classes[position] for position in predicted)
    renamed = replace(problem, cells=cells, predicted=predicted, cells_from="predictions")
    return _merged(renamed, predicted[:, None] == problem.predicted)


def _merged(problem: Problem, members: np.ndarray) -> View:
    ones = members.astype(float)  # NumPy multiplies matrices of integers many times more slowly
    source, target = ((ones @ rows).astype(np.int64) for rows in (problem.source, problem.target))
    return View(replace(problem, source=source, target=target), ones)


def unseen_share(problem: Problem) -> float:
    """The share of target rows in cells with no source rows."""
    unseen = ~problem.source.any(axis=WITHIN_CELL)
    return float(problem.target[unseen].sum() / problem.target.sum())


def absorbed_note(share: float, lead: str = "\n") -> str:
    note = (
        f"{lead}Merging absorbed {percent(share)} of target rows from cells the source never saw."
    )
    return note if share else ""


def require_support(problem: Problem) -> None:
    unseen = np.flatnonzero((problem.target > 0) & ~problem.source.any(axis=WITHIN_CELL))
    if unseen.size == 0:
        return
    advice = "Label some such rows, or use sensitivity_bound for a range."
    if problem.cells_from == "features" and np.median(problem.source.sum(axis=WITHIN_CELL)) <= 1:
        advice = "Most cells hold a row or two, so x looks continuous: bin it or use density_ratio."
    names = listed((problem.cells[cell] for cell in unseen), 3)
    raise NoSupport(
        f"{percent(unseen_share(problem))} of the target rows have no source rows to stand for "
        f"them ({problem.cell_word} {names}).",
        advice,
    )
