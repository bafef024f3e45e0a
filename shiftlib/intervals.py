"""Intervals for a share, from a count of rows (chapters 4 and 6)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, ndtri

from shiftlib._input import arguments
from shiftlib._tables.rates import ROUNDING
from shiftlib.errors import InvalidInput

INTERVALS = {"wald": "Wald", "wilson": "Wilson", "clopper-pearson": "Clopper-Pearson"}

Ends = tuple[np.ndarray, np.ndarray]


def share_interval(
    count: ArrayLike, total: ArrayLike, *, interval: str, level: float = 0.95
) -> Ends:
    """The ends of a two-sided interval for the chance behind `count` rows out of `total`.

    Parameters
    ----------
    count, total : int or array_like
    interval : {"wald", "wilson", "clopper-pearson"}
    level : float

    Returns
    -------
    low, high : ndarray
        Wald's ends stop at 0 and 1. With no rows, every method gives [0, 1].

    Raises
    ------
    InvalidInput
        If the counts are not whole, `count` exceeds `total`, or an option is unknown.

    Examples
    --------
    >>> np.round(sl.share_interval(70, 100, interval="wald"), 3)
    array([0.61, 0.79])
    """
    arguments.require_choice(interval, INTERVALS, "interval")
    arguments.require_level(level)
    k, rows = arguments.counts(count, "count"), arguments.counts(total, "total")
    try:
        too_large = (k > rows).any()
    except ValueError:
        raise InvalidInput(f"count has shape {k.shape} and total has {rows.shape}.") from None
    if too_large:
        raise InvalidInput("count is larger than total. Pass the part first, then the whole.")
    n = np.maximum(rows, 1).astype(float)
    tail, share = (1 - level) / 2, k / n
    if interval == "wald":
        margin = -ndtri(tail) * np.sqrt(share * (1 - share) / n)
        low, high = share - margin, share + margin
    elif interval == "wilson":
        low, high = wilson(share, n, level)
    else:
        low, high = betaincinv(k, n - k + 1, tail), 1 - betaincinv(n - k, k + 1, tail)
    low, high = np.where(k == 0, 0, low), np.where(k == rows, 1, high)
    return low.clip(0, 1), high.clip(0, 1)


def intervals_needed(outcomes: int) -> int:
    """How many intervals confine a distribution. With two outcomes, one settles the other."""
    return 1 if outcomes <= 2 else outcomes


def wilson(share: np.ndarray | float, n: np.ndarray | float, level: float) -> Ends:
    """The chances p that are within z of their own standard errors of `share`, out of `n` rows."""
    # At p = share + d, the variance p (1 - p) / n is a quadratic in d.
    slope = (1 - 2 * share) / n
    down, up = score_margin(share * (1 - share) / n, np.array([slope, slope]), level, bend=1 / n)
    return share + down, share + up


def score_margin(
    variance: np.ndarray | float, steps: np.ndarray, level: float, bend: np.ndarray | float = 0
) -> np.ndarray:
    """How far the truth may be from an estimate: the d below it, and the d above it, at which

    d² = z² (variance + step · d - bend · d²).

    A truth that lies further out would have another variance, so even a sample with no errors
    gets a margin. `steps` says how fast the variance changes downwards, and upwards.
    """
    z = ndtri((1 + level) / 2)
    scale, half = 1 + z**2 * bend, z**2 * steps / 2
    reach = np.sqrt(half**2 + scale * z**2 * variance)
    return np.array([half[0] - reach[0], half[1] + reach[1]]) / scale


def limit_ends(low: float, high: float, losses: np.ndarray) -> tuple[float, float, bool]:
    """An interval's ends within the range of the losses, and whether that moved one."""
    ends = np.clip([low, high], losses.min(), losses.max())
    return float(ends[0]), float(ends[1]), bool(np.abs(ends - [low, high]).max() > ROUNDING)


def margins_of_gap(
    first: tuple[float, float, float], second: tuple[float, float, float]
) -> tuple[float, float]:
    """How far below and above its estimate first - second may be, from each (low, value, high).

    For independent estimates, the margins that push the same way add in squares.
    """
    (low, value, high), (other_low, other, other_high) = first, second
    down = np.hypot(value - low, other_high - other)
    up = np.hypot(high - value, other - other_low)
    return float(down), float(up)
