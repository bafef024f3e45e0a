"""Guess, then correct (chapter 9): covariate shift on features, by both of chapter 2's routes.

    R̂ = mean over the target of m(x)  +  Σ w_i (ℓ_i - m(x_i)) / Σ w_i

    standard error = √( variance of the m(x_j) / n_T  +  Σ v_i² z_i² )

The guess m of the loss and the weights w are both learnt. R̂ is right if either of them is.
"""

from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from shiftlib._input import arguments
from shiftlib._input.columns import encode, one_loss_a_row
from shiftlib._learning.balance import rebalanced
from shiftlib.weights import WeightedRisk, odds, variance_of_mean

TYPICAL_CORRECTION = 1 / 20  # of the losses' standard deviation: 0.02 for an error rate of 0.2


def guess_and_correction(
    guesses: np.ndarray, residuals: np.ndarray, w: np.ndarray
) -> tuple[float, float]:
    """The two terms of R̂, from the target's m(x_j), and the source's ℓ_i - m(x_i) and w_i."""
    guess = guesses.mean()
    correction = np.average(residuals, weights=w)
    return guess, correction


def variances(guesses: np.ndarray, residuals: np.ndarray, w: np.ndarray) -> tuple[float, float]:
    """The variance of each term. They come from different samples, so the two add."""
    v = w / w.sum()
    z = residuals - v @ residuals  # ℓ_i - m(x_i) - correction
    from_target = guesses.var(ddof=1) / len(guesses)  # variance of the m(x_j), over n_T
    from_source = variance_of_mean(v, z)  # Σ v_i² z_i²
    return from_target, from_source


def trust(correction: float, from_source: float, losses: np.ndarray) -> float:
    """How much of the correction to keep, from 0 to 1. With poor overlap it is mostly noise.

    `signal` estimates the square of the true correction. Noise adds `from_source` to that square
    on average, so we take it off. But we never expect less than a typical correction.
    """
    signal = max(correction**2 - from_source, (TYPICAL_CORRECTION * losses.std()) ** 2)
    return signal / (signal + from_source) if from_source else 1


def risk_from_features(
    losses: ArrayLike,
    *,
    source: ArrayLike,
    target: ArrayLike,
    categorical: Iterable[Hashable] = (),
    level: float = 0.95,
    rng: arguments.Seed = None,
) -> WeightedRisk:
    """The target risk if P(Y given features) transfers, with an interval for both samples.

    The guess and the weights are each cross-fitted, and chosen as in `density_ratio`.

    Parameters
    ----------
    losses : array_like
        The loss of each held-out source row.
    source, target : array_like or DataFrame
        The same features of each sample, as for `density_ratio`. Include the classifier's score
        or prediction as a column, because the loss is much easier to guess with it.
    categorical : list, optional
        The columns of numbers that are codes.
    level : float
    rng : int or numpy.random.Generator, optional

    Returns
    -------
    WeightedRisk
        `value`, `low`, `high`, `effective_sample_size`, and `uncovered_share`: the target rows
        with no source rows like them. `value` leaves those out. They count at the lowest loss in
        `losses` for `low`, and at the highest for `high`. `uncovered_by` names the columns at
        fault. Above 5%, `partial` is true, and `value` is not shown as the target's risk.

    Raises
    ------
    NoSupport
        If the source covers less than 5% of the target, or fewer than 5 rows of it.
    InvalidInput
        As for `density_ratio`, or if there is not one loss for each source row.

    Notes
    -----
    These things depart from the formulas at the top of this file.

    - `value` keeps only the share of the correction that `trust` gives. That moves it by one
      standard error at most, and the share tends to 1 as the source grows.
    - The interval is built around the whole correction, as in `weighted_risk`, so it does not
      rely on the guess being good. It always contains `value`.
    - `value` and the interval are kept within the range of the losses.
    - Each z_i is divided by 1 - v_i, for the reason given in `variance_of_mean`.
    - Values that repeat may act as codes, as a store's size names the store. Where it clearly moves
      the correction, the weights are rescaled to give each value its exact share of the target.

    Examples
    --------
    >>> source, target = np.random.default_rng(0).normal([[0], [1]], size=(2, 2000))
    >>> risk = sl.risk_from_features(source > 1, source=source, target=target, rng=0)
    >>> risk.low < 0.5 < risk.high  # half of the target is above 1
    True
    """
    from shiftlib._learning import fits  # here, because scikit-learn loads slowly

    arguments.require_level(level)
    columns, rng = encode(source, target, categorical), arguments.generator(rng)
    losses = one_loss_a_row(losses, int(np.sum(~columns.in_target)), "rows of source features")

    d, cover = fits.domain_chances(columns, rng)
    m_source, m_target = fits.guessed_losses(losses, columns, rng)
    guesses, residuals = m_target[cover.covered], losses - m_source
    w = rebalanced(odds(d), residuals, columns, cover.covered)

    guess, correction = guess_and_correction(guesses, residuals, w)
    from_target, from_source = variances(guesses, residuals, w)
    standard_error = np.sqrt(from_target + from_source)
    return WeightedRisk.of(
        guess + trust(correction, from_source, losses) * correction,
        standard_error,
        losses,
        w / w.sum(),
        centre=guess + correction,
        target_rows=len(guesses),
        uncovered_share=cover.uncovered_share,
        uncovered_by=cover.uncovered_by,
        level=level,
    )
