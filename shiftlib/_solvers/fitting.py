"""The solvers behind the test of label shift: the closest mixture, and the most likely one."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import OptimizeResult, linprog, minimize, nnls
from scipy.sparse import hstack, identity
from scipy.special import xlogy

from shiftlib._tables.rates import WITHIN_CELL, WITHIN_CLASS, conditional
from shiftlib.errors import ShiftError
from shiftlib.problem import Problem

ENOUGH_ROWS = 8  # in a cell, from the smaller sample, for χ² to hold
TRACE = 1e-7  # rows added to each count, so that a class may turn up where the source lacks it

PI_LIMITS = (1e-10, 2)  # the slope divides by π; Σπ is left free, and comes to 1 at the peak
PI_USED = 1e-6  # a smaller prevalence is the search's way of reaching 0
PI_START = 1e-3  # the least to start from, since the slope is very steep beside 0
RESTARTS = 3  # each costs a whole search, so only the thinnest classes get one
SEARCH_TOLERANCE = 1e-11  # relative, to keep the second decimal of a G in the millions
STALLED = 2  # L-BFGS-B's status when rounding error hides any further gain

NEWTON_STEPS = 60  # a poor step still halves the distance, and 2⁻⁶⁰ is below rounding error
NEWTON_TOLERANCE = 1e-12  # a tenth of the search's, which relies on these steps


def closest_prevalence(U: np.ndarray, q: np.ndarray) -> np.ndarray:
    """The π whose mixture has the most in common with the target: the largest Σ min(q, U π)."""
    cells, classes = U.shape
    # The unknowns are each cell's share in common, and then each class's prevalence.
    is_common = np.append(np.ones(cells), np.zeros(classes))
    solution = linprog(
        -is_common,
        A_ub=hstack([identity(cells), -U]),  # in common ≤ U π
        b_ub=np.zeros(cells),
        A_eq=[1 - is_common],  # Σ π = 1
        b_eq=[1],
        bounds=[(0, share) for share in q] + [(0, 1)] * classes,
    )
    if not solution.success:
        raise ShiftError(f"The closest mixture was not found: {solution.message}")
    return solution.x[cells:]


class Expected(NamedTuple):
    source: np.ndarray
    target: np.ndarray
    classes_used: int


def most_likely_counts(source: np.ndarray, target: np.ndarray) -> Expected:
    """Both samples' expected counts, at the U and π that make them likeliest under label shift.

    For a given π the best U is found cell by cell, so only π is searched.
    """
    source = source + TRACE
    best = _search(source, target, start=_rough_prevalence(source, target))
    # The likelihood can have other peaks, at which a class with few source rows changes its
    # pattern to explain the target. A G below the number of cells seldom alarms, so let it be.
    if 2 * best.fun > len(target):
        thinnest = np.argsort(source.sum(axis=WITHIN_CLASS))[:RESTARTS]
        all_one_class = np.eye(source.shape[1])[thinnest]
        others = [_search(source, target, start) for start in all_one_class]
        best = min([best, *others], key=lambda peak: peak.fun)

    w = _stands_for(best.x, source, target)
    s, shrink = _balance(source, target, w)
    expected_source = source / shrink
    # The two forms agree. The quotient keeps more digits, but is 0 / 0 with no target rows.
    expected_target = np.divide(target, 1 + s, out=expected_source @ w, where=target > 0)
    return Expected(expected_source, expected_target, int((best.x > PI_USED).sum()))


def _search(source: np.ndarray, target: np.ndarray, start: np.ndarray) -> OptimizeResult:
    """The π near `start` with the lowest G, and half of that G."""

    def half_g_and_slope(pi: np.ndarray) -> tuple[float, np.ndarray]:
        w = _stands_for(pi, source, target)
        s, shrink = _balance(source, target, w)
        half_g = xlogy(source, shrink).sum() + xlogy(target, 1 + s).sum()
        return half_g, -(s @ (source * w / shrink)) / pi

    solution = minimize(
        half_g_and_slope,
        np.maximum(start, PI_START),
        method="L-BFGS-B",
        jac=True,
        bounds=[PI_LIMITS] * len(start),
        tol=SEARCH_TOLERANCE,
    )
    stalled_at_peak = solution.status == STALLED and np.isfinite(solution.fun)
    if not (solution.success or stalled_at_peak):
        raise ShiftError(f"The most likely mixture was not found: {solution.message}")
    return solution


def _stands_for(pi: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """w: the target rows that one source row of each class stands for."""
    return pi * target.sum() / source.sum(axis=WITHIN_CLASS)


def _balance(
    source: np.ndarray, target: np.ndarray, w: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's s, and 1 - w s, by Newton's method.

    The likeliest counts are source / (1 - w s) and target / (1 + s), with the s at which those
    source rows stand for exactly those target rows.
    """
    # Start from the answer for the heaviest class alone, from where no step can overshoot.
    heaviest = source[:, w.argmax()]
    s = (target / w.max() - heaviest) / (target + heaviest)
    for _ in range(NEWTON_STEPS):
        shrink = np.maximum(1 - np.outer(s, w), np.finfo(float).epsneg)  # 0 at huge counts
        rows = source * w / shrink
        total = rows.sum(axis=WITHIN_CELL)
        step = (target / total - 1 - s) / (1 + target * (rows / shrink @ w) / total**2)
        s += step
        if np.abs(step).max() * w.max() < NEWTON_TOLERANCE:
            break
    return s, shrink


def _rough_prevalence(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    pi, _ = nnls(conditional(source, WITHIN_CLASS), conditional(target))  # raises if it fails
    return pi


def pool_rare_cells(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    """The source and the target, with each run of rare cells added up until it has enough rows."""
    order = np.argsort(problem.predicted, kind="stable")  # so that like is pooled with like
    source, target = problem.source[order], problem.target[order]
    pi = conditional(_rough_prevalence(source, target))
    shares = (conditional(source, WITHIN_CLASS) @ pi + conditional(target)) / 2
    expected_rows = shares * min(source.sum(), target.sum())

    starts, in_pool = [0], 0.0
    for cell, rows in enumerate(expected_rows):
        if rows > 0 and in_pool > 0 and max(in_pool, rows) >= ENOUGH_ROWS:
            starts.append(cell)
            in_pool = 0.0
        in_pool += rows
    return np.add.reduceat(source, starts), np.add.reduceat(target, starts)
