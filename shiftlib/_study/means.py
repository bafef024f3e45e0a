"""The mean loss over some target rows, from labels that had unequal chances (chapter 10).

e_x = Σ w_i ℓ_i / Σ w_i within each cell, with w_i = 1 / chance        R̂ = Σ_x q_x e_x
"""

from typing import NamedTuple

import numpy as np

from shiftlib._study.results import Risk
from shiftlib._tables.rates import ratio
from shiftlib.labelling import audited_risk, interval, weighted_means

# Labels that are worth less than this stand for a corner of their cell, and not for the cell.
# One label is worth 1 if the cell's rows had equal chances, and Neyman's rule costs it far less.
LEAST_WORTH = 1 / 2


class Losses(NamedTuple):
    """One entry for each of the target rows in question."""

    loss: np.ndarray  # NaN where the row has no label
    least: np.ndarray  # the lowest loss that it could have
    most: np.ndarray
    chance: np.ndarray
    weight: np.ndarray  # 0 unless a list reached it

    def at(self, rows: np.ndarray) -> "Losses":
        return Losses(*(values[rows] for values in self))


def mean(rows: Losses, partitions: list[np.ndarray], level: float, costless: int = 0) -> Risk:
    """The audit of `labelling.py`, with weighted means as the cells' rates.

    `partitions` are the rows' cells, finest first. `costless` counts further rows whose loss is 0.
    """
    cell, n = filled_cells(rows.chance, rows.weight, partitions)
    answered = ~np.isnan(rows.loss)
    size = np.bincount(cell, minlength=len(n))
    least, most = loss_ranges(rows.least, rows.most, cell, len(n))
    # A cell with no labels counts at its rows' own ends.
    least = np.where(n > 0, least, weighted_means(rows.least, 1, cell, len(n)))
    most = np.where(n > 0, most, weighted_means(rows.most, 1, cell, len(n)))

    def ends(if_skipped: np.ndarray) -> tuple[float, float]:
        e = weighted_means(np.where(answered, rows.loss, if_skipped), rows.weight, cell, len(n))
        return interval(  # the costless rows are one more cell, whose loss is known to be 0
            rows=np.append(size, costless),
            e=np.append(e, 0),
            n=np.append(n, 1),
            least=np.append(least, 0),
            most=np.append(most, 0),
            level=level,
        )

    (low, _), (_, high) = ends(if_skipped=rows.least), ends(if_skipped=rows.most)

    e = weighted_means(np.nan_to_num(rows.loss), rows.weight * answered, cell, len(n))
    answered_share = np.where(n > 0, weighted_means(answered, rows.weight, cell, len(n)), 0)
    seen = answered_share > 0
    # The value needs some figure for a cell without answers: the others', or else the middle.
    stand_in = np.average(e[seen], weights=size[seen]) if seen.any() else (least + most) / 2
    e = np.where(seen, e, np.clip(stand_in, least, most))
    return Risk(
        value=float(np.clip(audited_risk(size / (size.sum() + costless), e), low, high)),
        low=low,
        high=high,
        labels=int(answered.sum()),
        skipped=int(np.count_nonzero(rows.weight[~answered])),
        unlabelled_share=float(ratio(size @ (1 - answered_share), size.sum())),
        level=level,
    )


def filled_cells(
    chance: np.ndarray, weight: np.ndarray, partitions: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's cell, and what each cell's labels are worth. Cell 0 is for rows with no chance.

    A cell without labels is merged with its neighbours in the next partition, and at last with all.
    """
    reachable = chance > 0
    coarser = [*partitions, np.zeros(len(chance), dtype=np.intp)]
    cell = np.where(reachable, 1 + coarser.pop(0), 0)
    n = worth(chance, weight, cell)
    for parent in coarser:
        lacking = reachable & (n[cell] == 0)
        if not lacking.any():
            break
        merged = reachable & np.isin(parent, parent[lacking])
        cell = np.where(merged, len(n) + parent, cell)
        n = worth(chance, weight, cell)
    return cell, n


def worth(chance: np.ndarray, weight: np.ndarray, cell: np.ndarray) -> np.ndarray:
    """The effective sample size of each cell's labels: (Σw)² / Σw², as in chapter 2.

    The weights can look even because no row of low chance happened to be labelled. So it is never
    taken to be above what the chances of all the cell's rows would lead one to expect.
    """

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(cell, values, minlength=1)

    observed = ratio(total(weight) ** 2, total(weight**2))
    size = np.bincount(cell, minlength=1)
    evenness = ratio(size**2, total(chance) * total(ratio(chance > 0, chance)))
    n = np.minimum(observed, total(weight > 0) * evenness)
    return np.where(n >= LEAST_WORTH, n, 0)


def loss_ranges(
    least: np.ndarray, most: np.ndarray, cell: np.ndarray, cells: int
) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and highest loss that any row of each cell could have."""
    lowest, highest = np.full(cells, most.max(initial=0)), np.full(cells, least.min(initial=0))
    np.minimum.at(lowest, cell, least)
    np.maximum.at(highest, cell, most)
    return lowest, highest
