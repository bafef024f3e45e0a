"""Each target row's loss, in the forms that a study's questions need."""

import numpy as np
import pandas as pd

from shiftlib._evidence import WeightedLabels
from shiftlib._input.rows import Rows
from shiftlib._study.labels import Labels
from shiftlib._study.means import Losses, filled_cells, worth
from shiftlib._tables.rates import ratio
from shiftlib.labelling import weighted_means

THRESHOLDS = 10  # enough to show the curve's shape, and few enough to read as a table
ROUNDED_AWAY = 0.02  # of the rows: a fifth of the usual step between two thresholds


def of_classifier(rows: Rows, labels: Labels) -> Losses:
    loss, predicted = rows.problem.loss, rows.predicted
    return Losses(
        loss=np.where(labels.known, loss[labels.label, predicted], np.nan),
        least=loss.min(axis=0)[predicted],
        most=loss.max(axis=0)[predicted],
        chance=labels.chance,
        weight=labels.weight,
    )


def of_difference(rows: Rows, labels: Labels, rival: np.ndarray) -> tuple[Losses, np.ndarray]:
    """The rival's loss minus ours on the rows where they differ, and each row's kind of dispute."""
    loss, ours = rows.problem.loss, rows.predicted
    differ = rival != ours
    dispute, pairs = pd.factorize(np.ravel_multi_index((ours[differ], rival[differ]), loss.shape))
    we_say, rival_says = np.unravel_index(pairs, loss.shape)
    gaps = loss[:, rival_says] - loss[:, we_say]  # ℓ_rival - ℓ_ours, true labels by disputes
    losses = Losses(
        loss=np.where(labels.known[differ], gaps[labels.label[differ], dispute], np.nan),
        least=gaps.min(axis=0)[dispute],
        most=gaps.max(axis=0)[dispute],
        chance=labels.chance[differ],
        weight=labels.weight[differ],
    )
    return losses, dispute


def by_cell(rows: Rows, labels: Labels) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's rate so far, and its labels' worth: none, if some of its rows had no chance."""
    cells, weight = len(rows.problem.cells), labels.weight * labels.known
    e = weighted_means(np.nan_to_num(of_classifier(rows, labels).loss), weight, rows.cell, cells)
    n = np.zeros(cells)
    n[: rows.cell.max() + 1] = worth(labels.chance, weight, rows.cell)
    n[rows.cell[labels.chance == 0]] = 0
    return e, n


def by_prediction(rows: Rows, labels: Labels) -> WeightedLabels:
    """The labels, weighted so that those of each cell stand for exactly its rows."""
    predicted, k = rows.predicted, len(rows.problem.classes)
    cell, n = filled_cells(labels.chance, labels.weight, [rows.cell, predicted])
    reached = n[cell] > 0
    scale = reached * ratio(np.bincount(cell), np.bincount(cell, labels.weight))[cell]
    heaviest = np.zeros(k)
    np.maximum.at(heaviest, predicted, ratio(scale, labels.chance))

    table = pd.DataFrame({"says": predicted, "is": labels.label, "weight": labels.weight * scale})
    groups = table[table.weight > 0].value_counts(sort=False).reset_index()
    return WeightedLabels(
        prediction=groups["says"].to_numpy(),
        label=groups["is"].to_numpy(),
        size=groups["count"].to_numpy(),
        weight=groups["weight"].to_numpy(),
        heaviest=heaviest,
        reached=np.bincount(predicted, reached, k),
    )


def spread_over(scores: np.ndarray) -> np.ndarray:
    """Thresholds at even steps, half by rank and half by size, to serve a thin tail as well."""
    values, counts = np.unique(scores, return_counts=True)
    by_rank = counts.cumsum() / counts.sum()
    by_size = ratio(values - values[0], np.ptp(values))
    steps = np.arange(1, THRESHOLDS + 1) / (THRESHOLDS + 1)
    chosen = np.searchsorted((by_rank + by_size) / 2, steps).clip(max=len(values) - 1)
    return np.unique([_shortened(value, scores) for value in values[chosen]])


def _shortened(threshold: float, scores: np.ndarray) -> float:
    """It will be typed into a rule, so it has the fewest digits that hardly change that rule."""
    flagged = np.mean(scores >= threshold)
    for digits in range(2, np.finfo(float).precision):
        short = float(f"{threshold:.{digits}g}")
        if abs(np.mean(scores >= short) - flagged) <= ROUNDED_AWAY:
            return short
    return threshold
