"""Rivals (chapter 11): other classifiers, or other thresholds, each measured against ours.

R_rival - R_ours = s · mean(ℓ_rival - ℓ_ours), over the share s of rows on which the two differ
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from shiftlib._display import NotedFrame, percent, signed
from shiftlib._tables.rates import ratio
from shiftlib.labelling import Risk
from shiftlib.problem import Problem
from shiftlib.reporting.findings import Verdict
from shiftlib.study.means import Losses, Sample, mean

THRESHOLDS = 10  # enough to show the curve's shape, and few enough to read as a table
ROUNDED_AWAY = 0.02  # of the rows: a fifth of the usual step between two thresholds

Candidates = Mapping[Hashable, np.ndarray]  # by name: each target row's prediction, as a position


def compared(problem: Problem, sample: Sample, rival: np.ndarray, level: float) -> Comparison:
    """An audit of the difference in loss, whose cells are the kinds of dispute."""
    loss, ours = problem.loss, problem.predicted[sample.cell]
    differ = rival != ours
    dispute, pairs = pd.factorize(np.ravel_multi_index((ours[differ], rival[differ]), loss.shape))
    we_say, rival_says = np.unravel_index(pairs, loss.shape)
    gaps = loss.T[rival_says] - loss.T[we_say]  # ℓ_rival - ℓ_ours, disputes by true labels

    rows = sample.at(differ)
    gap = mean(
        rows, Losses.of(rows, gaps, dispute), [dispute], level, costless=int(np.sum(~differ))
    )
    return Comparison(**asdict(gap), share=float(differ.mean()))


def each_compared(
    problem: Problem, sample: Sample, candidates: Candidates, level: float
) -> dict[Hashable, Comparison]:
    return {name: compared(problem, sample, rival, level) for name, rival in candidates.items()}


def verdict(
    problem: Problem, sample: Sample, candidates: Candidates, tried: int, level: float
) -> Verdict:
    """Which candidate to switch to, if any.

    The best of several looks better than it is. So a gain is proven only if it holds when the
    chance of a false alarm is shared among all that were `tried`: rivals and thresholds together.
    """
    strict = 1 - (1 - level) / tried
    gaps = each_compared(problem, sample, candidates, level)
    hopeful = [name for name in best_first(gaps) if gaps[name].labels and gaps[name].value < 0]
    for name in hopeful:
        if compared(problem, sample, candidates[name], strict).high < 0:
            return Verdict(gaps, name, tried, is_proven=True)
    return Verdict(gaps, hopeful[0] if hopeful else None, tried, is_proven=False)


def best_first(gaps: Mapping[Hashable, Risk]) -> list[Hashable]:
    """Those that no label bears on come last."""
    return sorted(gaps, key=lambda name: (gaps[name].unlabelled_share == 1, gaps[name].value))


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


@dataclass(frozen=True, repr=False)
class Comparison(Risk):
    share: float  # of the target rows: those on which the two classifiers differ

    def __repr__(self) -> str:
        differ = f"They differ on {percent(self.share)} of the target, and only those rows count."
        return f"{differ}\n" + self._stated("Rival's risk minus ours", signed(self.value))


class Sweep(NotedFrame):
    """The table of `Study.thresholds`, which a notebook shows with its curve."""

    def _ipython_display_(self) -> None:
        from IPython.display import display

        from shiftlib.reporting.charts import sweep_chart  # matplotlib is slow to load

        display(self.round(dict.fromkeys(["value", "low", "high"], 3)), sweep_chart(self))
