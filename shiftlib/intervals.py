"""Intervals for a share, from n rows (chapters 4 and 6), and for two estimates together (10)."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, ndtri

from shiftlib._input import arguments
from shiftlib._tables.rates import ROUNDING, ratio
from shiftlib.errors import InvalidInput

INTERVALS = {"wald": "Wald", "wilson": "Wilson", "clopper-pearson": "Clopper-Pearson"}

Ends = tuple[np.ndarray, np.ndarray]
Number = Any  # one float, or an array with one for each class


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


class Estimate(NamedTuple):
    """An interval, and the estimate inside it. That is itself a range if some rows are unknown."""

    low: Number
    least: Number
    most: Number
    high: Number

    def times(self, factor: Number) -> "Estimate":
        return Estimate(*(factor * number for number in self))


def added(first: Estimate, second: Estimate) -> Estimate:
    """The sum of independent estimates. On each side, their margins add in squares (Newcombe)."""
    least, most = first.least + second.least, first.most + second.most
    down = np.hypot(first.least - first.low, second.least - second.low)
    up = np.hypot(first.high - first.most, second.high - second.most)
    return Estimate(least - down, least, most, most + up)


def difference(first: Estimate, second: Estimate) -> Estimate:
    return added(first, Estimate(-second.high, -second.most, -second.least, -second.low))


def fraction(part: Estimate, rest: Estimate) -> Estimate:
    """part / (part + rest), for independent estimates that cannot be negative (Donner and Zou).

    It holds every f at which the `difference` of (1 - f) · part and f · rest could be 0.
    """

    def lowest(part: Estimate, rest: Estimate) -> tuple[Number, Number]:
        a, b = part.least, rest.most
        # The odds t = f / (1 - f) solve (a - t b)² = (a - low)² + t² (high - b)², a quadratic.
        constant, square = part.low * (2 * a - part.low), rest.high * (2 * b - rest.high)
        root = a * b + np.sqrt(np.maximum((a * b) ** 2 - constant * square, 0))
        return ratio(constant, constant + root), ratio(a, a + b)

    (low, least), (rest_low, rest_least) = lowest(part, rest), lowest(rest, part)
    return Estimate(low, least, 1 - rest_least, 1 - rest_low)
