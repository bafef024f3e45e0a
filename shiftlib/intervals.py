"""Intervals for a share, from n rows (chapters 4 and 6)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, ndtri

from shiftlib._input import arguments
from shiftlib._tables.rates import ROUNDING
from shiftlib.errors import InvalidInput

INTERVALS = {"wald": "Wald", "wilson": "Wilson", "clopper-pearson": "Clopper-Pearson"}

Ends = tuple[np.ndarray, np.ndarray]


def wald(share: np.ndarray, n: np.ndarray, level: float) -> Ends:
    """The share, give or take z of its standard errors."""
    margin = normal_quantile(level) * np.sqrt(share * (1 - share) / n)
    return share - margin, share + margin


def wilson(share: np.ndarray, n: np.ndarray, level: float) -> Ends:
    """Every chance p that is within z of its own standard errors of the share.

    The ends are the two roots of (p - share)² = z² p (1 - p) / n.
    """
    z = normal_quantile(level)
    centre = (share + z**2 / (2 * n)) / (1 + z**2 / n)
    margin = z * np.sqrt(share * (1 - share) / n + z**2 / (4 * n**2)) / (1 + z**2 / n)
    return centre - margin, centre + margin


def clopper_pearson(count: np.ndarray, n: np.ndarray, level: float) -> Ends:
    """Every chance p under which the count lies in neither tail of the binomial."""
    tail = (1 - level) / 2
    return betaincinv(count, n - count + 1, tail), 1 - betaincinv(n - count, count + 1, tail)


def normal_quantile(level: float) -> float:
    """z, which is 1.96 at the level 0.95."""
    return -ndtri((1 - level) / 2)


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
    if interval == "wald":
        low, high = wald(k / n, n, level)
    elif interval == "wilson":
        low, high = wilson(k / n, n, level)
    else:
        low, high = clopper_pearson(k, n, level)
    low, high = np.where(k == 0, 0, low), np.where(k == rows, 1, high)
    return low.clip(0, 1), high.clip(0, 1)


def intervals_needed(outcomes: int) -> int:
    """How many intervals confine a distribution. With two outcomes, one settles the other."""
    return 1 if outcomes <= 2 else outcomes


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
