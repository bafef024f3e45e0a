"""Precision, recall and F1 (chapter 11). Each is a ratio of entries of the target's world.

    precision = hits / (hits + false alarms)        recall = hits / (hits + missed cases)

F1 is the same ratio with the mean of the false alarms and the missed cases.
"""

import numpy as np

from shiftlib import _evidence
from shiftlib._audit import Audit
from shiftlib._display import NotedFrame
from shiftlib._evidence import Evidence
from shiftlib._input import arguments
from shiftlib._measures import SHARE, Measure, Tallies, as_frame, records, worst_and_best
from shiftlib._tables.rates import WITHIN_CELL, WITHIN_CLASS, ratio
from shiftlib.problem import Problem, require_valid


def tallies(world: np.ndarray, says: np.ndarray) -> Tallies:
    """Each class's hits, false alarms and missed cases. `says[x, y]`: does x predict y?"""
    hits = (world * says).sum(axis=WITHIN_CLASS)
    predicted = world.sum(axis=WITHIN_CELL) @ says
    actual = world.sum(axis=WITHIN_CLASS)
    return Tallies(hits, false_alarms=predicted - hits, missed=actual - hits)


def ratios(
    hits: np.ndarray, false_alarms: np.ndarray, missed: np.ndarray, undefined: float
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
    Under a model, the intervals come from resamples as in `bootstrap`. For an audit the labels are
    reweighted at random within each prediction, which for equal weights gives Clopper and
    Pearson's interval for a precision. Each end allows for one row more than was seen, as
    `_small_counts.py` explains, and gives rows without labels their least favourable class.

    Examples
    --------
    >>> sl.metrics(sl.worked_example(), "covariate", rng=0).value.round(3).tolist()
    [0.4, 0.538, 0.459, 0.2, 0.125, 0.154]
    """
    require_valid(problem, level)
    generator = arguments.generator(rng)
    if isinstance(model, Audit):
        evidence = _evidence.of_audit(problem, model, generator)
    else:
        evidence = _evidence.of_model(problem, model, generator)
    return as_frame(measures(evidence, level, generator), evidence.note, level)


def measures(evidence: Evidence, level: float, rng: np.random.Generator) -> list[Measure]:
    """Every ratio in the estimated world, and its middle values over the resampled worlds."""
    values = ratios(*tallies(evidence.world, evidence.says), undefined=np.nan)
    lows, highs = [], []
    for batch in evidence.resamples:
        worst, best = worst_and_best(
            tallies(batch.worlds, evidence.says), batch, evidence.says, rng
        )
        lows.append(ratios(*worst, undefined=0))
        highs.append(ratios(*best, undefined=1))
        # Missed cases lower the three ratios, but raise the class's share.
        lows[-1][..., SHARE] = worst.hits + best.missed
        highs[-1][..., SHARE] = np.minimum(best.hits + worst.missed, 1)
    tail = (1 - level) / 2
    low = np.quantile(np.concatenate(lows), tail, axis=0)
    high = np.quantile(np.concatenate(highs), 1 - tail, axis=0)
    return records(evidence, values, low, high)
