"""A few target labels (chapter 10): chapter 1's exact equation, with the target's own rates.

R̂ = Σ_x q_x e^T_x        Var(R̂) = Σ_x q_x² σ_x² / n_x        n_x ∝ q_x σ_x

Cell x has the share q_x of the target. Its n_x labels have the mean loss e^T_x, which the code
calls e, and σ_x is the standard deviation of the loss there.
"""

import numpy as np
from numpy.typing import ArrayLike

from shiftlib._audit import Audit
from shiftlib._input import arguments, tables
from shiftlib._solvers.allocation import whole_labels
from shiftlib._tables.rates import WITHIN_CELL, conditional, mean_loss, ratio, resized
from shiftlib.errors import InvalidInput
from shiftlib.intervals import wilson
from shiftlib.problem import Problem, require_valid

MADE_UP = 1 / 20  # of a cell's source rows: so many more are imagined, of every class alike


def audited_risk(q: np.ndarray, e: np.ndarray) -> float:
    return float(q @ e)  # R̂ = Σ q_x e^T_x


def variance(q: np.ndarray, sigma: np.ndarray, n: np.ndarray) -> float:
    return float(np.sum(q**2 * sigma**2 / n))  # Var(R̂) = Σ q_x² σ_x² / n_x


def neyman(q: np.ndarray, sigma: np.ndarray) -> np.ndarray:
    """Each cell's share of the labels."""
    return conditional(q * sigma)  # n_x ∝ q_x σ_x


def weighted_means(
    values: np.ndarray, w: np.ndarray | float, cell: np.ndarray, cells: int
) -> np.ndarray:
    """Σ w_i ℓ_i / Σ w_i in each cell: its rate, if label i was drawn with the chance 1 / w_i."""
    w = np.broadcast_to(w, cell.shape)
    return ratio(np.bincount(cell, w * values, cells), np.bincount(cell, w, cells))


def audit(problem: Problem, labelled: ArrayLike, *, level: float = 0.95) -> Audit:
    """The target risk from labelled target rows, with no assumption about the shift.

    Parameters
    ----------
    problem : Problem
    labelled : array_like, M by K
        Counts of target rows that were drawn at random within each cell, and then labelled.
    level : float

    Returns
    -------
    Audit
        `value`, `low`, `high` and `world`. Cells with target rows and no labels make up
        `unlabelled_share`: `value` and `world` leave them out, and the interval allows them any
        loss. Past 5% of the target, the result displays as a range alone. `p_values` tests each
        model against the labels, or is None for one with no estimate. The test is by simulation,
        so its smallest p-value is 0.002.

    Raises
    ------
    InvalidInput
        If `labelled` has the wrong shape, no rows, or more rows in a cell than the target has,
        or the table has over 10,000 cells times classes.

    Examples
    --------
    >>> round(sl.audit(sl.worked_example(), [[2, 33], [4, 11]]).value, 2)
    0.74
    """
    require_valid(problem, level)
    counts = tables.target_labels(labelled, problem.target, problem.cells, problem.classes)
    n = counts.sum(axis=WITHIN_CELL)
    q = conditional(np.where(n > 0, problem.target, 0))  # among the cells that have labels
    e = mean_loss(counts, problem.losses, WITHIN_CELL)  # the target's own rates

    least, most = problem.losses.min(axis=WITHIN_CELL), problem.losses.max(axis=WITHIN_CELL)
    low, high = interval(problem.target, e, n, least, most, level)
    return Audit(
        value=audited_risk(q, e),
        low=low,
        high=high,
        unlabelled_share=float(conditional(problem.target) @ (n == 0)),
        world=resized(counts, q, WITHIN_CELL),
        problem=problem,
        labelled=counts,
        level=level,
    )


def plan_labels(problem: Problem, budget: int) -> np.ndarray:
    """How many target rows to label in each cell, for the narrowest interval on the risk.

    A bad guess of σ costs width, never validity. The plan serves the problem's loss: to measure
    one class's precision, plan with a loss that charges only for its false alarms.

    Parameters
    ----------
    problem : Problem
    budget : int

    Returns
    -------
    ndarray
        Integers that sum to `budget`. Each cell with target rows gets one, if there are enough.

    Raises
    ------
    InvalidInput
        If `budget` is not a whole number from 1 to the number of target rows.

    Notes
    -----
    The chapter guesses σ from the source's rates as they stand. Here they are first moved a little
    towards an even mix of labels, or a cell with no errors in the source would get no labels.

    Examples
    --------
    >>> sl.plan_labels(sl.worked_example(), 50)
    array([37, 13])
    """
    arguments.require_positive_integer(budget, "budget")
    rows = require_valid(problem).target
    if budget > rows.sum():
        raise InvalidInput(f"budget is {budget:,}, but the target has only {rows.sum():,} rows.")
    return whole_labels(budget, neyman(conditional(rows), guessed_sigma(problem)), rows)


def interval(
    rows: np.ndarray,
    e: np.ndarray,
    n: np.ndarray,
    least: np.ndarray,
    most: np.ndarray,
    level: float,
) -> tuple[float, float]:
    """Wilson's interval for Σ q_x e_x, at the number of random rows that the labels are worth.

    Cell x has `rows[x]` target rows, whose losses lie between `least[x]` and `most[x]`. For an
    error rate those are 0 and 1, and `rate` below is e. A cell with no labels counts at its least
    for the low end, and at its most for the high end.

    Notes
    -----
    The chapter's σ² is e (1 - e). With costs, each loss is taken to be at one end of its range,
    which can only add variance. Each cell also gains half an error and half a success, or seeing
    no errors would mean no variance. And the noise in the shares q is added.
    """
    seen = (n > 0) & (rows > 0)
    unseen_q = conditional(rows)[~seen]
    unseen_ends = np.array([unseen_q @ least[~seen], unseen_q @ most[~seen]])
    seen_share = rows[seen].sum() / rows.sum()
    rows, e, n, least, reach = rows[seen], e[seen], n[seen], least[seen], (most - least)[seen]

    q = conditional(rows)
    rate = ratio(e - least, reach)
    smoothed = (rate * n + 1 / 2) / (n + 1)
    # Smoothing puts a lone label's rate at 1/4 or 3/4, and n / (n - 1/4) restores its 1/2 · 1/2.
    sigma = reach * np.sqrt(smoothed * (1 - smoothed) * n / (n - 1 / 4))
    from_shares = ratio(q @ (e - audited_risk(q, e)) ** 2, rows.sum())

    # The risk lies between `floor` and `floor + room`, which for an error rate are 0 and 1.
    # Wilson's interval is for a share, so it is applied to how far along that range the risk is.
    floor, room = q @ least, q @ reach
    ends = np.array([floor, floor])
    if room > 0:
        along = np.clip(np.average(rate, weights=q * reach), 0, 1)
        p = np.average(smoothed, weights=q * reach)
        # So many random rows would have the variance that these labels have.
        worth = room**2 * p * (1 - p) / (variance(q, sigma, n) + from_shares)
        ends += room * np.clip(wilson(along, worth, level), 0, 1)
    low, high = seen_share * ends + unseen_ends
    return float(low), float(high)


def guessed_sigma(problem: Problem) -> np.ndarray:
    """σ_x as the source shows it, with a few made-up rows spread evenly over the classes."""
    made_up = 1 + MADE_UP * problem.source.sum(axis=WITHIN_CELL, keepdims=True)
    guess = problem.source + made_up / len(problem.classes)
    e = mean_loss(guess, problem.losses, WITHIN_CELL)
    return np.sqrt(mean_loss(guess, (problem.losses - e[:, None]) ** 2, WITHIN_CELL))
