"""The peak of a mixture's log-likelihood, Σ_x q_x log Σ_y π_y ratios[y, x].

How EM reaches it quickly, and whether it is the only one.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

from shiftlib.errors import NotIdentified

FLAT = 1e-12  # a curvature this small, beside the largest, is rounding error
LEVEL = 1e-6  # a slope this near 0 is level, so its class may have a share at the peak
MOST_FALL = 2 / 3  # a step under which every row keeps a third of its likelihood cannot go downhill
TWIN_GAP = 0.02  # how far two decimals can part the ratios of two equal classes of half the source
SCREENED_ROWS = 8  # tell most pairs of classes apart, so that few are compared on every row

LOOK_ALIKE = (
    "The classes look alike in the target rows: many prevalences are equally likely.",
    "Use a classifier that tells the classes apart, or robust_bound for a range.",
)


class Quadratic(NamedTuple):
    """The shape of (log-likelihood − Σπ) near some π.

    Subtracting Σπ stands in for the constraint Σπ = 1, which then holds at the peak.
    """

    slope: np.ndarray
    curvature: np.ndarray


def newton_step(
    pi: np.ndarray, ratios: np.ndarray, q: np.ndarray | float
) -> tuple[np.ndarray, Quadratic]:
    """Move toward the peak, over π ≥ 0, of the quadratic that fits the likelihood at `pi`."""
    totals = pi @ ratios
    scaled = ratios * (np.sqrt(q) / totals)
    curvature = scaled @ scaled.T
    slope = curvature @ pi - 1

    # With a square root of the curvature, finding that peak is a problem of least squares.
    never_flat = curvature + np.diag(FLAT * (1 + curvature.diagonal()))
    root = np.linalg.cholesky(never_flat).T
    peak, _ = nnls(root, root @ pi + np.linalg.solve(root.T, slope))  # raises if it fails

    fall = 1 - (peak @ ratios / totals).min()
    if fall > MOST_FALL:
        peak = pi + (peak - pi) * MOST_FALL / fall
    return peak / peak.sum(), Quadratic(slope, curvature)


def require_one_peak(likelihood: Quadratic) -> None:
    """Refuse a ridge: a direction in which the prevalences can move and stay as likely."""
    free = likelihood.slope > -LEVEL
    bends = np.linalg.eigvalsh(likelihood.curvature[np.ix_(free, free)])
    if bends.min() < FLAT * bends.max():
        raise NotIdentified(*LOOK_ALIKE)


def require_no_twin(pi: np.ndarray, ratios: np.ndarray) -> None:
    """Refuse a fit that uses a class which differs from another only by rounding."""
    first_rows = ratios[:, :SCREENED_ROWS]
    suspects = np.abs(first_rows[:, None] - first_rows).max(axis=-1) <= TWIN_GAP
    np.fill_diagonal(suspects, False)
    for one, other in np.argwhere(suspects & (pi > 0)):
        if np.abs(ratios[one] - ratios[other]).max() <= TWIN_GAP:
            raise NotIdentified(*LOOK_ALIKE)
