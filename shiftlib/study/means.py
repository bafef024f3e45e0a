"""The mean loss over some target rows, from labels that had unequal chances (chapter 10).

e_x = Σ w_i ℓ_i / Σ w_i within each cell, with w_i = 1 / chance        R̂ = Σ_x q_x e_x
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pandas as pd

from shiftlib._input.arguments import MAX_TESTED
from shiftlib._solvers.forecast import SoFar
from shiftlib._tables.rates import loss_ranges, ratio, weighted_means
from shiftlib.confusion import ClassShare
from shiftlib.labelling import Audit, Risk, audit, audited_risk, interval
from shiftlib.problem import Problem

# Labels that are worth less than this stand for a corner of their cell, and not for the cell.
# One label is worth 1 if the cell's rows had equal chances, and Neyman's rule costs it far less.
LEAST_WORTH = 1 / 2

NO_LABEL = -1  # in place of a class


def mean(
    rows: Sample, losses: Losses, partitions: list[np.ndarray], level: float, costless: int = 0
) -> Risk:
    """The audit of `labelling.py`, with weighted means as the cells' rates.

    `partitions` are the rows' cells, finest first. `costless` counts further rows whose loss is 0.
    """
    cell, n = filled_cells(rows, partitions)
    size, answered = np.bincount(cell, rows.size, len(n)), rows.label != NO_LABEL
    q = ratio(size, size.sum() + costless)
    w = rows.size * rows.weight
    e = weighted_means(losses.seen, w * answered, cell, len(n))

    # A cell with no labels counts at its rows' own ends, and so does a row that was skipped.
    least, most = loss_ranges(losses.least, losses.most, cell, len(n))
    least = np.where(n > 0, least, weighted_means(losses.least, rows.size, cell, len(n)))
    most = np.where(n > 0, most, weighted_means(losses.most, rows.size, cell, len(n)))
    at_least, at_most = (
        np.where(n > 0, weighted_means(values, w, cell, len(n)), own_end)
        for values, own_end in zip(losses.ends(rows), (least, most))
    )
    (low, _), (_, high) = (
        interval(  # the costless rows are one more cell, whose loss is known to be 0
            rows=np.append(size, costless),
            e=np.append(rates, 0),
            n=np.append(n, 1),
            least=np.append(least, 0),
            most=np.append(most, 0),
            level=level,
        )
        for rates in (at_least, at_most)
    )

    answered_share = np.where(n > 0, weighted_means(answered, w, cell, len(n)), 0)
    seen = answered_share > 0
    # The value needs some figure for a cell without answers: the others', or else the middle.
    stand_in = np.average(e[seen], weights=size[seen]) if seen.any() else (least + most) / 2
    e = np.where(seen, e, np.clip(stand_in, least, most))
    return Risk(
        value=float(np.clip(audited_risk(q, e), low, high)),
        low=low,
        high=high,
        least=audited_risk(q, at_least),
        most=audited_risk(q, at_most),
        labels=int(rows.size @ answered),
        skipped=int(rows.size @ (~answered & (rows.weight > 0))),
        unlabelled_share=float(ratio(size @ (1 - answered_share), size.sum())),
        level=level,
    )


def filled_cells(rows: Sample, partitions: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Each row's cell, and what each cell's labels are worth.

    A cell without labels is merged with its neighbours in the next partition, and at last with all.
    But rows that different lists could reach never share a cell. Otherwise a few disputed rows,
    which are mostly errors, would stand for all the rest whenever those had no label.
    """
    kinds = rows.reach.max(initial=0) + 1
    cell, *coarser = [*(kinds * cells + rows.reach for cells in partitions), rows.reach]
    n = worth(rows, cell)
    for parent in coarser:
        lacking = (n[cell] == 0) & (rows.chance > 0)
        if not lacking.any():
            break
        cell = np.where(np.isin(parent, parent[lacking]), len(n) + parent, cell)
        n = worth(rows, cell)
    return cell, n


def worth(rows: Sample, cell: np.ndarray) -> np.ndarray:
    """The effective sample size of each cell's labels: (Σw)² / Σw², as in chapter 2.

    The weights can look even because no row of low chance happened to be labelled. So it is never
    taken to be above what the chances of all the cell's rows would lead one to expect.
    """

    def total(values: np.ndarray | int) -> np.ndarray:
        return np.bincount(cell, rows.size * values, minlength=1)

    observed = ratio(total(rows.weight) ** 2, total(rows.weight**2))
    evenness = ratio(total(1) ** 2, total(rows.chance) * total(ratio(rows.chance > 0, rows.chance)))
    n = np.minimum(observed, total(rows.weight > 0) * evenness)
    return np.where(n >= LEAST_WORTH, n, 0)


def risk(problem: Problem, rows: Sample, level: float) -> Risk:
    losses = Losses.of(rows, problem.losses, rows.cell)
    return mean(rows, losses, [rows.cell, problem.predicted[rows.cell]], level)


def class_shares(rows: Sample, level: float) -> ClassShare:
    """In the cells of the draw. Finer ones only cost width, since few rows are of a class."""
    rows = rows.gathered()
    drawn_alike, _ = pd.factorize(rows.chance)

    def class_share(y: int, cells: np.ndarray) -> Risk:
        among = cells[rows.cell]
        is_y = Losses(rows.label[among] == y, np.zeros(among.sum()), np.ones(among.sum()))
        return mean(rows.at(among), is_y, [drawn_alike[among]], level)

    return class_share


def so_far(problem: Problem, rows: Sample, level: float) -> SoFar:
    """For a forecast, a cell's labels are worth nothing if some of its rows had no chance."""
    losses, cells = Losses.of(rows, problem.losses, rows.cell), len(problem.cells)
    e = [weighted_means(values, rows.weight, rows.cell, cells) for values in losses.ends(rows)]
    n = np.zeros(cells)
    n[: rows.cell.max() + 1] = worth(rows, rows.cell)
    n[rows.cell[rows.chance == 0]] = 0
    return SoFar(risk(problem, rows, level), np.array(e), n)


def as_counts(problem: Problem, rows: Sample, level: float) -> Audit | None:
    """The labels as a table, if they are a plain random sample of each cell."""
    known = rows.label != NO_LABEL
    is_even = pd.Series(rows.chance).groupby(rows.cell).nunique().max() == 1
    if not is_even or rows.weight[~known].any() or problem.source.size > MAX_TESTED:
        return None
    counts = np.zeros_like(problem.source)
    np.add.at(counts, (rows.cell[known], rows.label[known]), 1)
    return audit(problem, counts, level=level)


class Sample(NamedTuple):
    """Target rows and their labels. Each entry stands for `size` rows that are alike."""

    size: np.ndarray
    cell: np.ndarray  # in the study's problem
    label: np.ndarray  # a class, or NO_LABEL
    chance: np.ndarray
    weight: np.ndarray  # 0 unless a list reached the row
    reach: np.ndarray  # a code for which lists could have reached it

    def at(self, rows: np.ndarray) -> Sample:
        return Sample(*(values[rows] for values in self))

    def gathered(self) -> Sample:
        """The same rows in few entries, for a question that takes many means."""
        alike = pd.DataFrame(self._asdict()).groupby(list(self._fields[1:]), as_index=False).sum()
        return Sample(*(alike[name].to_numpy() for name in self._fields))


class Losses(NamedTuple):
    """For each entry of a sample."""

    seen: np.ndarray  # at its label, if it has one
    least: np.ndarray  # the lowest loss that it could have
    most: np.ndarray

    @classmethod
    def of(cls, rows: Sample, table: np.ndarray, line: np.ndarray) -> Losses:
        """`table` has a column for each class, and `line` is each entry's row in it."""
        return cls(table[line, rows.label], table.min(axis=1)[line], table.max(axis=1)[line])

    def ends(self, rows: Sample) -> list[np.ndarray]:
        """Each entry's loss if one without a label has its lowest, and if it has its highest."""
        return [np.where(rows.label != NO_LABEL, self.seen, end) for end in (self.least, self.most)]
