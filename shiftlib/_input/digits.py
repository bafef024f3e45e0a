"""Bring a column of two samples to one precision, before their values are compared.

A score of 1/7 comes back from a file as 0.1429, and must not look like a new value. So the sample
with more digits is rounded as the other one was saved.
"""

from decimal import Decimal

import numpy as np
from numpy.typing import ArrayLike

from shiftlib._input.sameness import ARITHMETIC_NOISE, DIGITS, half_a_digit

FLOAT32_DIGITS = 9  # the most that a float32 needs as text
VALUES_READ = 1000  # enough to show a sample's format, however long the sample is

# A few short values, such as 0 and 1, are no sign of rounding, and 0.5 between them is news.
# So they count as having two decimals or more, and as exact to a tenth of the gap between them.
FEW_VALUES, LEAST_DECIMALS, SHARE_OF_GAP = 20, 2, 0.1


def at_one_precision(first: ArrayLike, second: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Both samples as floats.

    No two numbers change their order. Missing and infinite values stay as they are, and so do
    two samples of whole numbers, which may be codes.

    Examples
    --------
    >>> at_one_precision([1 / 7, 2 / 7, 3 / 7], [0.143, 0.286])[0].round(5)
    array([0.143  , 0.286  , 0.42857])
    """
    first, second = np.array(first, dtype=float), np.array(second, dtype=float)
    samples = [np.unique(sample[np.isfinite(sample)]) for sample in (first, second)]
    values = np.union1d(*samples)
    if not all(len(sample) for sample in samples) or not (values % 1).any():
        return first, second

    same = _as_saved(values, [sample[_is_new(sample)] for sample in samples])
    is_new = _is_new(same)
    same = same[is_new][np.cumsum(is_new) - 1]
    for sample in (first, second):
        finite = np.isfinite(sample)
        sample[finite] = same[np.searchsorted(values, sample[finite])]
    return first, second


def _is_new(ordered: np.ndarray) -> np.ndarray:
    """Which values differ from the one before by more than noise."""
    return np.append(True, np.diff(ordered) > ARITHMETIC_NOISE * np.abs(ordered[1:]))


def _as_saved(values: np.ndarray, samples: list[np.ndarray]) -> np.ndarray:
    """Each value moved to the nearest in the coarser sample, if saving could have put it there."""
    errors = [_rounding_error(sample) for sample in samples]
    coarser = np.argmax([np.log(error).mean() for error in errors])
    saved, error = samples[coarser], errors[coarser]
    nearest = np.searchsorted(saved[:-1] / 2 + saved[1:] / 2, values)
    return np.where(np.abs(values - saved[nearest]) <= error[nearest], saved[nearest], values)


def _rounding_error(values: np.ndarray) -> np.ndarray:
    """The most by which saving can have moved each of a sample's distinct values."""
    with np.errstate(over="ignore"):
        is_float32 = bool((values.astype(np.float32) == values).all())
    decimals, digits = _format(values, is_float32)
    few = len(values) <= FEW_VALUES
    if few:
        decimals = max(decimals, LEAST_DECIMALS)

    size = np.abs(values)
    error = np.maximum(10.0**-decimals / 2, half_a_digit(size, max(digits, DIGITS)))
    error += size * (np.finfo(np.float32).eps if digits <= FLOAT32_DIGITS else ARITHMETIC_NOISE)
    if few:
        gaps = np.diff(values, prepend=-np.inf, append=np.inf)
        error = np.minimum(error, SHARE_OF_GAP * np.minimum(gaps[:-1], gaps[1:]))
    return error


def _format(values: np.ndarray, is_float32: bool) -> tuple[int, int]:
    """How many decimals, and how many significant digits, it takes to write these values."""
    some = values[:: 1 + len(values) // VALUES_READ]
    texts = [str(np.float32(value)) if is_float32 else f"{value:.14g}" for value in some]
    written = [Decimal(text).normalize().as_tuple() for text in texts]
    decimals = max(-int(number.exponent) for number in written)
    return max(decimals, 0), max(len(number.digits) for number in written)
