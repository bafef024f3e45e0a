"""Precision, recall and F1 (chapter 11), and their intervals, from labels or under a model.

    precision = hits / (hits + false alarms)        recall = hits / (hits + missed cases)

F1 is the same ratio with the mean of the false alarms and the missed cases. The intervals come
from `from_labels` and `under_model`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from shiftlib._display import NotedFrame, first_few, level_text, span
from shiftlib._input import arguments
from shiftlib._tables.models import MODELS
from shiftlib._tables.rates import ROUNDING, WITHIN_CELL, WITHIN_CLASS, leftover, ratio
from shiftlib._tables.small_counts import one_more_row, source_row_shares
from shiftlib.intervals import Estimate, added, fraction, wilson
from shiftlib.label import LabelShiftRisk
from shiftlib.labelling import Audit, Risk, audit, audited_mean
from shiftlib.problem import Problem, require_valid
from shiftlib.resampling import RESAMPLES, interval_from, middle, refits

METRICS = ("precision", "recall", "f1", "share")

# Given a class and some cells: the audited mean of "is this class" over those cells' target rows.
ClassShare = Callable[[int, np.ndarray], Risk]


def tallies(world: np.ndarray, says: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each class's hits, false alarms and missed cases. `says[x, y]`: does x predict y?"""
    hits = (world * says).sum(axis=WITHIN_CLASS)
    predicted = world.sum(axis=WITHIN_CELL) @ says
    actual = world.sum(axis=WITHIN_CLASS)
    return hits, predicted - hits, actual - hits


def ratios(
    hits: np.ndarray, false_alarms: np.ndarray, missed: np.ndarray, undefined: float = np.nan
) -> np.ndarray:
    """Each class's precision, recall and F1, and then its share of the target."""

    def hits_against(faults: np.ndarray) -> np.ndarray:
        return np.where(hits + faults > 0, ratio(hits, hits + faults), undefined)

    precision = hits_against(false_alarms)
    recall = hits_against(missed)
    f1 = hits_against((false_alarms + missed) / 2)
    return np.stack([precision, recall, f1, hits + missed], axis=-1).clip(0, 1)


def metrics(
    problem: Problem, model: str | Audit, *, level: float = 0.95, rng: arguments.Seed = None
) -> NotedFrame:
    """Each class's precision, recall and F1 in the target, with intervals.

    Parameters
    ----------
    problem : Problem
    model : {"covariate", "label"} or Audit
        Where the target's world comes from: an assumption, or the result of `audit`.
    level : float
    rng : int or numpy.random.Generator, optional
        For the resamples under an assumption.

    Returns
    -------
    DataFrame
        Columns `class`, `metric`, `value`, `low` and `high`. A metric has no row if it is
        undefined, or if over 5% of the rows that it depends on have no labels to stand for them.
        `.attrs["note"]`, which is displayed too, says why, and names the assumption.

    Raises
    ------
    NoSupport, NotIdentified
        If the model has no estimate.
    InvalidInput
        If `model` is unknown, or the table has over 10,000 cells times classes.

    Notes
    -----
    `from_labels` and `under_model`, in this file, say how the intervals are made.

    Examples
    --------
    >>> sl.metrics(sl.worked_example(), "covariate", rng=0).value.round(3).tolist()
    [0.4, 0.538, 0.459, 0.2, 0.125, 0.154]
    """
    require_valid(problem, level)
    if isinstance(model, Audit):
        found = from_labels(problem, shares_in(audit(problem, model.labelled, level=level)), level)
    else:
        found = under_model(problem, model, level, arguments.generator(rng))
    return as_frame(found, problem, level)


def from_labels(problem: Problem, class_share: ClassShare, level: float) -> Measures:
    """Two audits for each class: of the rows predicted to be it, and of all the others.

    The first is its precision, and gives its hits H. The second gives its missed cases M. They
    come from different rows, so they are independent. With s the share predicted to be the class,

        recall = H / (H + M)        F1 = 2 H / (s + H + M)        share = H + M
    """
    says, rows = predicts(problem), problem.target.sum()
    s = problem.target @ says / rows
    here = [class_share(y, cells) for y, cells in enumerate(says.T)]
    elsewhere = [class_share(y, ~cells) for y, cells in enumerate(says.T)]

    precision = Estimate(*np.transpose([audited.estimate for audited in here]))
    H = precision.times(s)
    M = Estimate(*np.transpose([audited.estimate for audited in elsewhere])).times(1 - s)
    f1 = fraction(H, added(M, Estimate(s, s, s, s))).times(2)
    found = Estimate(*np.stack([precision, fraction(H, M), f1, added(H, M)], axis=-1))

    # s is itself a sample's. Add how far each metric moves between the ends of its interval.
    p, m = (np.array([audited.value for audited in part]) for part in (here, elsewhere))
    at = [ratios(s * p, s * (1 - p), (1 - s) * m) for s in (s, *wilson(s, rows, level))]
    moves = np.nan_to_num(at - at[0])
    found = added(found, Estimate(moves.min(axis=0), 0, 0, moves.max(axis=0)))

    unlabelled = [[a.partial, *[a.partial or b.partial] * 3] for a, b in zip(here, elsewhere)]
    note = f"From {here[0].labels + elsewhere[0].labels:,} target labels."
    return Measures(at[0], found.low.clip(0, 1), found.high.clip(0, 1), np.array(unlabelled), note)


def shares_in(table: Audit) -> ClassShare:
    def class_share(y: int, cells: np.ndarray) -> Risk:
        is_y = np.zeros(table.labelled.shape)
        is_y[:, y] = 1
        rows, counts = table.problem.target * cells, table.labelled * cells[:, None]
        return audited_mean(rows, counts, is_y, table.level)

    return class_share


def under_model(problem: Problem, name: str, level: float, rng: np.random.Generator) -> Measures:
    """The ratios in the model's world, and their middle values over the bootstrap's worlds.

    Against each end go the rows that a resample cannot estimate and, where a count is small, one
    more row than was seen (see `_tables/small_counts.py`). A share's ends need `with_shares`.
    """
    arguments.require_entries(problem.source.size, "Metrics are")
    arguments.require_choice(name, MODELS, "Unless it is the result of audit, model")
    model = MODELS[name]
    table = model.view(problem).table
    estimate, says = model.estimate(table), predicts(table)

    one_row = source_row_shares(model, table).clip(0)
    right, wrong = one_row * says, one_row * ~says
    heaviest = np.max([right, wrong.max(axis=WITHIN_CELL)[:, None] * says, wrong], WITHIN_CLASS)
    lows, highs = [], []
    for worlds, _, q in refits(model, table, RESAMPLES, rng):
        unknown = leftover(q - worlds.sum(axis=WITHIN_CELL))
        # A class with a negative prevalence shrinks to almost nothing, and keeps its pattern.
        hits, alarms, missed = tallies(np.where(worlds < 0, -ROUNDING * worlds, worlds), says)
        one_hit, one_alarm, one_miss = heaviest[:, None] * one_more_row((3, len(q), 1), rng)
        # The share predicted is known, so one more false alarm takes its place from the hits.
        displaced = hits * ratio(one_alarm, hits + alarms + one_alarm)
        most_alarms = alarms + displaced + unknown @ says
        lows.append(ratios(hits - displaced, most_alarms, missed + one_miss + unknown @ ~says, 0))
        highs.append(ratios(hits + one_hit + unknown @ says, alarms, missed, 1))
    low, high = middle(np.concatenate(lows), np.concatenate(highs), level)

    note = f"If {estimate.assumption}."
    if isinstance(estimate, LabelShiftRisk) and estimate.constrained:
        note += " The fit is infeasible, so this uses the most likely valid prevalence."
    value = ratios(*tallies(estimate.world, says))
    return Measures(
        value, np.fmin(low, value), np.fmax(high, value), np.zeros_like(low, bool), note
    )


def with_shares(found: Measures, problem: Problem, model: str, level: float) -> Measures:
    """A class's share is a risk, with a loss of 1 on that class. So it has `bootstrap`'s ends."""
    shift, k = MODELS[model], len(problem.classes)
    table = shift.view(problem).table
    fits = refits(shift, table, RESAMPLES, np.random.default_rng(0))
    batches = [(worlds.sum(axis=WITHIN_CLASS), sizes) for worlds, sizes, _ in fits]
    shares, sizes = (np.concatenate(parts) for parts in zip(*batches))

    low, high = found.low.copy(), found.high.copy()
    for y, is_y in enumerate(np.eye(k)):
        costed = replace(table, loss=np.outer(is_y, np.ones(k)))
        same_luck = np.random.default_rng(1)  # so that two classes' ends mirror each other
        ends = interval_from(shares[:, y], sizes, shift, costed, level, same_luck)
        low[y, METRICS.index("share")], high[y, METRICS.index("share")] = ends.low, ends.high
    return found._replace(low=low, high=high)


def predicts(problem: Problem) -> np.ndarray:
    return problem.predicted[:, None] == np.arange(len(problem.classes))


class Measures(NamedTuple):
    """Each array is classes by METRICS."""

    value: np.ndarray  # NaN where it is undefined
    low: np.ndarray
    high: np.ndarray
    unlabelled: np.ndarray  # whether too many of its rows have no labels for `value` to be shown
    note: str


def as_frame(found: Measures, problem: Problem, level: float) -> NotedFrame:
    rows, undefined, ranges = [], [], []
    for y, label in enumerate(problem.classes):
        for m, metric in enumerate(METRICS[:-1]):
            value, low, high = found.value[y, m], found.low[y, m], found.high[y, m]
            if found.unlabelled[y, m]:
                ranges.append(f"{metric} of class {label!r} in {span(low, high)}")
            elif np.isnan(value):
                undefined.append(f"{metric} of class {label!r}")
            else:
                rows.append((label, metric, value, low, high))
    note = found.note
    if ranges:
        note += f" Unknown, since too many rows have no labels: {first_few(ranges, 9)}."
    if undefined:
        note += f" Undefined, for lack of rows: {first_few(undefined, 9)}."
    table = pd.DataFrame(rows, columns=["class", "metric", "value", "low", "high"])
    return NotedFrame.of(table, f"{note} The intervals are at {level_text(level)}.")
