"""A few target labels (chapter 10): chapter 1's exact equation, with the target's own rates.

R̂ = Σ_x q_x e^T_x        Var(R̂) = Σ_x q_x² σ_x² / n_x        n_x ∝ q_x σ_x

Cell x has the share q_x of the target. Its n_x labels have the mean loss e^T_x, which the code
calls e, and σ_x is the standard deviation of the loss there.
"""

from __future__ import annotations

from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from shiftlib._display import (
    MOST_LEFT_OUT,
    counted,
    level_text,
    p_text,
    percent,
    rounded,
    signed,
    span,
)
from shiftlib._input import arguments, tables
from shiftlib._solvers.allocation import whole_labels
from shiftlib._solvers.p_values import p_value
from shiftlib._tables.models import MODELS
from shiftlib._tables.rates import ROUNDING, WITHIN_CELL, conditional, mean_loss, ratio, resized
from shiftlib.covariate import covariate_shift_risk
from shiftlib.errors import InvalidInput, NoSupport
from shiftlib.intervals import Estimate, clopper_pearson, difference, wilson
from shiftlib.problem import Problem, require_valid, source_risk
from shiftlib.resampling import bootstrap

FEW_SEEN = 3  # errors: after so few, Wilson's low end is too high (Brown, Cai and DasGupta)
MADE_UP = 1 / 20  # of a cell's source rows: so many more are imagined, of every class alike


def audited_risk(q: np.ndarray, e: np.ndarray) -> float:
    return float(q @ e)  # R̂ = Σ q_x e^T_x


def variance(q: np.ndarray, sigma: np.ndarray, n: np.ndarray) -> float:
    return float(np.sum(q**2 * sigma**2 / n))  # Var(R̂) = Σ q_x² σ_x² / n_x


def neyman(q: np.ndarray, sigma: np.ndarray) -> np.ndarray:
    """Each cell's share of the labels."""
    return conditional(q * sigma)  # n_x ∝ q_x σ_x


def audited_mean(rows: np.ndarray, counts: np.ndarray, losses: np.ndarray, level: float) -> Risk:
    """From each cell's target rows, and from its labels and their losses, by class."""
    n = counts.sum(axis=WITHIN_CELL)
    q = conditional(np.where(n > 0, rows, 0))  # among the cells that have labels
    e = mean_loss(counts, losses, WITHIN_CELL)  # the target's own rates

    least, most = losses.min(axis=WITHIN_CELL), losses.max(axis=WITHIN_CELL)
    low, high = interval(rows, e, n, least, most, level)
    return Risk(
        value=audited_risk(q, e),
        low=low,
        high=high,
        least=audited_risk(conditional(rows), np.where(n > 0, e, least)),
        most=audited_risk(conditional(rows), np.where(n > 0, e, most)),
        labels=int(n.sum()),
        skipped=0,
        unlabelled_share=float(conditional(rows) @ (n == 0)),
        level=level,
    )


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
        model against the labels, or is None for one with no estimate. The test is by simulation
        (see `_solvers/p_values.py`), so its smallest p-value is 0.002.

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
    risk = audited_mean(problem.target, counts, problem.losses, level)
    return Audit(**asdict(risk), problem=problem, labelled=counts)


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
    no errors would mean no variance. The noise in the shares q is added. And after three errors'
    worth or fewer, the low end is the exact one, as is the high end after so few successes.
    """
    seen = (n > 0) & (rows > 0)
    unseen_q = conditional(rows)[~seen]
    unseen_ends = np.array([unseen_q @ least[~seen], unseen_q @ most[~seen]])
    seen_share = ratio(rows[seen].sum(), rows.sum())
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
        ends += room * np.array(
            [_low_end(along, worth, level), 1 - _low_end(1 - along, worth, level)]
        )
    low, high = seen_share * ends + unseen_ends
    return float(low), float(high)


def _low_end(share: np.ndarray, n: np.ndarray, level: float) -> float:
    low, _ = wilson(share, n, level)
    if 0 < share * n < FEW_SEEN + 1 / 2:
        # The high end can hardly fail here, so this one may spend both tails.
        low = np.minimum(low, clopper_pearson(share * n, n, 2 * level - 1)[0])
    return float(np.clip(low, 0, share))


def guessed_sigma(problem: Problem) -> np.ndarray:
    """σ_x as the source shows it, with a few made-up rows spread evenly over the classes."""
    made_up = 1 + MADE_UP * problem.source.sum(axis=WITHIN_CELL, keepdims=True)
    guess = problem.source + made_up / len(problem.classes)
    e = mean_loss(guess, problem.losses, WITHIN_CELL)
    return np.sqrt(mean_loss(guess, (problem.losses - e[:, None]) ** 2, WITHIN_CELL))


def split_change(problem: Problem, audited: Risk) -> Change:
    """R_T - R_S = (R_covariate - R_S) + (R_T - R_covariate): the mix, and then the rates."""
    if audited.partial:
        raise NoSupport(audited.caveat, "Label some of them.")
    covariate = covariate_shift_risk(problem).value
    mix = covariate - source_risk(problem).value
    rates = audited.value - covariate

    ends = bootstrap(problem, "covariate", level=audited.level, rng=0)
    gap = difference(audited.estimate, Estimate(ends.low, covariate, covariate, ends.high))
    return Change(mix, rates, float(gap.low), float(gap.high), audited.level)


def since(now: Risk, earlier: Risk) -> Since:
    """Two batches' labels are independent, so the margins of their risks add in squares."""
    gap = difference(now.estimate, earlier.estimate)
    return Since(
        value=now.value - earlier.value,
        **{name: float(number) for name, number in gap._asdict().items()},
        labels=now.labels + earlier.labels,
        skipped=now.skipped + earlier.skipped,
        unlabelled_share=max(now.unlabelled_share, earlier.unlabelled_share),
        level=now.level,
    )


@dataclass(frozen=True)
class Risk:
    """A mean loss that labels have measured."""

    value: float
    low: float
    high: float
    least: float  # the value if every row that no label stands for had its lowest loss
    most: float
    labels: int
    skipped: int
    unlabelled_share: float  # of the rows in question: those that no label stands for
    level: float

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.low, self.least, self.most, self.high)

    @property
    def partial(self) -> bool:
        """Whether `value` leaves out too many rows to be shown."""
        return self.unlabelled_share > MOST_LEFT_OUT

    @property
    def caveat(self) -> str:
        if self.unlabelled_share < ROUNDING:
            return ""
        skipped = f" ({counted(self.skipped, 'listed row')} skipped)" if self.skipped else ""
        rows = f"{percent(self.unlabelled_share)} of the rows{skipped}"
        return f"The labels say nothing of {rows}, which the interval allows to be right or wrong."

    def __repr__(self) -> str:
        return self._stated("Target risk", rounded(self.value))

    def _stated(self, subject: str, value: str) -> str:
        labels = f"from {counted(self.labels, 'target label')}, with no shift assumption"
        ends, level = span(self.low, self.high), level_text(self.level)
        if self.partial:
            return f"{subject} in {ends}, a {level} interval {labels}\n{self.caveat}"
        return f"{subject} {value} {labels}\n{level} interval {ends}\n{self.caveat}".strip()


@dataclass(frozen=True, eq=False, repr=False)
class Audit(Risk):
    """A risk whose labels form a table, against which each model can be tested."""

    problem: Problem
    labelled: np.ndarray

    @property
    def world(self) -> np.ndarray:
        q = conditional(self.problem.target * self.labelled.any(axis=WITHIN_CELL))
        return resized(self.labelled, q, WITHIN_CELL)

    @cached_property
    def p_values(self) -> dict[str, float | None]:
        return {name: p_value(model, self.problem, self.labelled) for name, model in MODELS.items()}

    def __repr__(self) -> str:
        lines = [super().__repr__(), "Against those labels:"]
        for name, p in self.p_values.items():
            lines.append(f"  {name} shift: {'no estimate' if p is None else p_text(p)}")
        return "\n".join(lines)


class Since(Risk):
    def __repr__(self) -> str:
        return self._stated("Risk now minus earlier", signed(self.value))


@dataclass(frozen=True)
class Change:
    mix: float  # R_covariate - R_S
    rates: float  # R_T - R_covariate
    low: float  # the interval for `rates`
    high: float
    level: float

    def __repr__(self) -> str:
        return (
            f"The risk changed by {signed(self.mix + self.rates)}: {signed(self.mix)} from the mix "
            f"of cells, and {signed(self.rates)} from the rates within them\n"
            f"{level_text(self.level)} interval for the rates' part {span(self.low, self.high)}"
        )
