"""Weights for continuous features (chapter 7), from a classifier that tells the samples apart.

    w(x) ∝ d(x) / (1 - d(x))        R̂_T = Σ w_i ℓ_i / Σ w_i

Here d(x) is the chance that a row at x came from the target. (The weights of labelled target rows
are in `study/labels.py`.)
"""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from shiftlib._display import MOST_LEFT_OUT, level_text, percent, rounded, span
from shiftlib._input import arguments
from shiftlib._input.columns import encode, one_loss_a_row
from shiftlib._learning.cover import blamed
from shiftlib._tables.rates import conditional, ratio
from shiftlib.covariate import effective_sample_size
from shiftlib.errors import InvalidInput
from shiftlib.intervals import limit_ends, normal_quantile

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

CERTAIN = 1e9  # odds that no sample is large enough to justify


def odds(d: np.ndarray) -> np.ndarray:
    """The weight of a row is the odds that it came from the target."""
    return d / (1 - d)


def weighted_mean(w: np.ndarray, losses: np.ndarray) -> float:
    return float(w @ losses / w.sum())  # R̂_T = Σ w_i ℓ_i / Σ w_i


def variance_of_mean(v: np.ndarray, z: np.ndarray) -> float:
    """Chapter 9's Σ v² z², for rows with shares v of the weight, at distances z from the mean.

    A heavy row pulls the mean towards itself, and so hides its own distance. Dividing by 1 - v
    gives its distance from the mean of the other rows. With thousands of rows that changes little.
    """
    return float(np.sum(v**2 * ratio(z, 1 - v) ** 2))


def weighted_risk(losses: ArrayLike, weights: ArrayLike) -> WeightedRisk:
    """Σ w ℓ / Σ w over held-out source rows, with a 95% interval for weights that are known.

    For estimated weights the interval is too narrow. `risk_from_features` gives one that is not.

    Parameters
    ----------
    losses, weights : array_like
        One of each for every source row.

    Returns
    -------
    WeightedRisk
        `value`, `effective_sample_size`, `low` and `high`.

    Raises
    ------
    InvalidInput
        If the lengths differ, a value is missing, or the weights are negative or all zero.

    Notes
    -----
    The interval is the estimate ± 1.96 standard errors, widened towards the far end of the losses
    as Wilson's is (chapter 4), so that a sample with few errors gets no false certainty.

    Examples
    --------
    >>> sl.weighted_risk([1, 0, 0], [2, 1, 1]).value
    0.5
    """
    w = arguments.numbers(weights, "weights", 1)
    losses = one_loss_a_row(losses, len(w), "weights")
    if not w.any():
        raise InvalidInput("Every weight is zero, so no source row stands for the target.")

    w = w / w.max()  # so that the sum cannot overflow
    risk = weighted_mean(w, losses)

    v, z = conditional(w), losses - risk
    standard_error = np.sqrt(variance_of_mean(v, z))
    spread = v @ z**2  # the variance of one target row, which a report adds once it knows how many
    return WeightedRisk.of(risk, standard_error, losses, v, centre=risk, uncounted_spread=spread)


def density_ratio(
    *,
    source: ArrayLike,
    target: ArrayLike,
    categorical: Iterable[Hashable] = (),
    classifier: BaseEstimator | None = None,
    rng: arguments.Seed = None,
) -> np.ndarray:
    """One weight a source row, with mean 1, that estimates p_T(x) / p_S(x).

    The weight is the odds that the row came from the target, according to a domain classifier that
    was fitted without it. The default is the best, by held-out likelihood, of a constant, four
    penalised logistic regressions and small boosted trees.

    Parameters
    ----------
    source, target : array_like or DataFrame
        The same features of each sample, matched by name if both have names. A missing value is
        one more value.
    categorical : list, optional
        The columns of numbers that are codes. Text, booleans and categories need no naming.
    classifier : scikit-learn classifier, optional
        A domain classifier of your own. It gets standardised columns, one for each category.
    rng : int or numpy.random.Generator, optional

    Returns
    -------
    ndarray

    Raises
    ------
    NoSupport
        If more than 5% of the target rows have no source rows like them.
    InvalidInput
        If the columns differ, one has over 200 categories, or a sample has under 5 rows.

    Notes
    -----
    Chapter 7 fits one domain classifier to the whole pool. Here a sample of over 30,000 rows is
    dealt into batches, each with its own fits, so that memory stays small. Target rows with no
    source rows like them are found first, since no weight can stand for them. The fits are in
    `shiftlib/_learning/`. The chapter's factor n_S / n_T is the same for every row, so dividing by
    the mean weight takes its place.

    Examples
    --------
    >>> weights = sl.density_ratio(source=["a", "b"] * 500, target=["a"] * 700 + ["b"] * 300, rng=0)
    >>> weights[:2].round(1)
    array([1.4, 0.6])
    """
    from shiftlib._learning.fits import domain_chances  # here, because scikit-learn loads slowly

    columns = encode(source, target, categorical)
    d, cover = domain_chances(columns, arguments.generator(rng), classifier)
    if cover.uncovered_share > MOST_LEFT_OUT:
        raise cover.refusal("Label some such rows, or use risk_from_features for a range.")

    w = odds(d)
    if w.max() > CERTAIN:
        warnings.warn(
            "The classifier is certain that a source row is a target row, so its weight swamps "
            "the rest. Smooth or calibrate it.",
            RuntimeWarning,
            stacklevel=2,
        )
    return w / w.mean()  # r(x) has mean 1 in the source


@dataclass(frozen=True, eq=False)
class WeightedRisk:
    value: float  # for the covered target rows
    centre: float  # of the interval: the estimate with all of its correction
    standard_error: float
    effective_sample_size: float
    heavy_row: float  # the share of the weight that one of the heavier source rows carries
    rows: int
    losses_seen: np.ndarray
    source_risk: float
    target_rows: float = np.inf  # known weights have no target sample behind them
    uncounted_spread: float = 0  # the variance of one target row, if the standard error lacks it
    uncovered_share: float = 0
    uncovered_by: tuple[Hashable, ...] = ()
    level: float = 0.95

    @classmethod
    def of(
        cls,
        value: float,
        standard_error: float,
        losses: np.ndarray,
        v: np.ndarray,
        *,
        centre: float,
        target_rows: float = np.inf,
        uncounted_spread: float = 0,
        uncovered_share: float = 0,
        uncovered_by: tuple[Hashable, ...] = (),
        level: float = 0.95,
    ) -> WeightedRisk:
        """Keep what the interval needs of the source's losses, and of their shares `v`."""
        return cls(
            value=float(np.clip(value, losses.min(), losses.max())),
            centre=float(np.clip(centre, losses.min(), losses.max())),
            standard_error=float(standard_error),
            effective_sample_size=effective_sample_size(v),
            heavy_row=float(np.average(v, weights=v**2)),
            rows=len(losses),
            losses_seen=np.unique(losses),
            source_risk=float(losses.mean()),
            target_rows=target_rows,
            uncounted_spread=uncounted_spread,
            uncovered_share=uncovered_share,
            uncovered_by=uncovered_by,
            level=level,
        )

    def ends(self, losses: ArrayLike = ()) -> tuple[float, float, bool]:
        """The interval if these `losses` can occur too, and whether their range limited an end."""
        possible = np.append(self.losses_seen, losses)
        if np.ptp(possible) == 0:  # no errors seen is not no risk
            possible = np.append(possible, (0, 1))
        extremes = np.array([possible.min(), possible.max()])

        variance = self.standard_error**2 + self.uncounted_spread / self.target_rows
        steps = max(self.heavy_row, 1 / self.target_rows) * (extremes - self.centre)
        low, high = self.centre + _margins(variance, steps, self.level)
        low, high, limited = limit_ends(min(low, self.value), max(high, self.value), extremes)

        covered = 1 - self.uncovered_share
        low, high = covered * np.array([low, high]) + self.uncovered_share * extremes
        return float(low), float(high), limited

    @property
    def low(self) -> float:
        return self.ends()[0]

    @property
    def high(self) -> float:
        return self.ends()[1]

    @property
    def limited(self) -> bool:
        return self.ends()[2]

    @property
    def partial(self) -> bool:
        """Whether `value` leaves out too many rows to be called the target's risk."""
        return self.uncovered_share > MOST_LEFT_OUT

    @property
    def caveat(self) -> str:
        if not self.uncovered_share:
            return ""
        return (
            f"{percent(self.uncovered_share)} of target rows are unlike any source row "
            f"({blamed(self.uncovered_by)}). The estimate is for the others alone, and the "
            "interval allows those rows any loss."
        )

    def __repr__(self) -> str:
        assumption = "if P(Y given features) transfers"
        effective = f"(effective sample size {self.effective_sample_size:,.0f} of {self.rows:,})"
        interval = f"{level_text(self.level)} interval {span(self.low, self.high)}"
        if self.partial:
            return (
                f"Target risk between {rounded(self.low)} and {rounded(self.high)} {assumption} "
                f"({level_text(self.level)} interval)\n"
                f"No single estimate: {percent(self.uncovered_share)} of target rows are unlike "
                f"any source row ({blamed(self.uncovered_by)}), and may have any loss.\n"
                f"For the others alone, the estimate is {rounded(self.value)} {effective}."
            )
        counts = "for known weights" if self.target_rows == np.inf else "counting both samples"
        return (
            f"Target risk {rounded(self.value)} {assumption} {effective}\n"
            f"{interval}, {counts}\n{self.caveat}"
        ).strip()


def _margins(variance: float, steps: np.ndarray, level: float) -> np.ndarray:
    """How far the truth may be from an estimate: the d below it, and the d above it, at which

    d² = z² (variance + step · d).

    A truth that lies further out would have another variance, so even a sample with no errors
    gets a margin. `steps` says how fast the variance changes downwards, and upwards.
    """
    z = normal_quantile(level)
    half = z**2 * steps / 2
    return half + np.array([-1, 1]) * np.sqrt(half**2 + z**2 * variance)
