"""Worst cases (chapters 4 and 6): the largest risk in a stated set of target worlds T.

With two cells, each model's risk is a straight line in q_a, so it is worst at an end of the shares
that the model allows. The pictures draw those lines. For a table of any size, the same worst case
is the answer to a linear programme:

    max R(T), where   q⁻ ≤ T's share of each cell ≤ q⁺   and   rate⁻ ≤ each of T's rates ≤ rate⁺

The rates are P(Y given cell) for covariate shift, and P(cell given Y) for label shift. The three
bounds differ only in how they choose these ends, and the one programme solves them all.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real

import numpy as np

from shiftlib import covariate, label
from shiftlib._display import level_text, percent, rounded, span
from shiftlib._solvers.programme import Extremes, extreme_worlds
from shiftlib._tables.cells import View, absorbed_note, unseen_share
from shiftlib._tables.models import BOTH, chosen
from shiftlib._tables.rates import WITHIN_CELL, WITHIN_CLASS, conditional, mean_loss, ratio
from shiftlib.errors import Infeasible, InvalidInput, NoSupport, NotIdentified
from shiftlib.intervals import INTERVALS, Ends, intervals_needed, share_interval
from shiftlib.problem import Problem, require_valid

Ranges = dict[str, tuple[float, float] | None]  # each model's lowest and highest risk, if it fits


def covariate_line(problem: Problem, q_a: np.ndarray) -> np.ndarray:
    """Chapter 4's first line: 0.8 - 0.2 q_a in the worked example."""
    e_a, e_b = mean_loss(problem.source, problem.losses, WITHIN_CELL)
    return q_a * e_a + (1 - q_a) * e_b


def label_line(problem: Problem, q_a: np.ndarray) -> np.ndarray:
    """Its second line, 0.6 + 0.2 q_a. That has worlds only for q_a between u_0 and u_1."""
    u_0, u_1 = conditional(problem.source, WITHIN_CLASS)[0]
    r_0, r_1 = mean_loss(problem.source, problem.losses, WITHIN_CLASS)
    pi = (q_a - u_0) / (u_1 - u_0)
    return pi * r_1 + (1 - pi) * r_0


def robust_bound(
    problem: Problem, *, interval: str, level: float = 0.95, models: Iterable[str] = BOTH
) -> RobustBound:
    """The largest risk of any listed model, over an interval for each target share.

    The source rates are held fixed, so this is not a guarantee at `level`.

    Parameters
    ----------
    problem : Problem
    interval : {"wald", "wilson", "clopper-pearson"}
        The kind of interval for the target's shares.
    level : float
        The intervals' level. With M > 2 cells, each gets 1 - (1 - level) / M.
    models : list of {"covariate", "label"}
        The assumptions whose worlds are in the set.

    Returns
    -------
    RobustBound
        `value`; the `model` and the world, `witness`, that reach it; and `ranges`, each model's
        lowest and highest risk, or None if none of its worlds fits.

    Raises
    ------
    Infeasible
        If no listed model has a world that fits.
    InvalidInput
        If an option is unknown, or the table has over 50,000 cells times classes.

    Notes
    -----
    With more cells than classes, label shift sees the cells merged by prediction, as in
    `label_shift_risk`. A cell with no rows in either sample stays empty. A cell or class with no
    source rows may have any rates.

    Examples
    --------
    >>> sl.robust_bound(sl.worked_example(), interval="wald")
    Robust bound 0.750 over 95% Wald target shares, source rates fixed
      P(Y given cell) transfers: [0.642, 0.678]
      P(cell given Y) transfers: [0.722, 0.750]
    """
    require_valid(problem, level)
    ranges: Ranges = {}
    witnesses, assumptions = {}, {}
    absorbed = 0.0
    for name, model in chosen(models).items():
        view = model.view(problem)
        table = view.table
        each = 1 - (1 - level) / intervals_needed(table.occupied.sum())
        low, high = share_interval(table.target, table.target.sum(), interval=interval, level=each)

        q = low, np.where(table.occupied, high, 0)
        rates = _as_observed(table.source, model.within)
        worlds = extreme_worlds(table.losses, q, rates, model.within)

        ranges[name] = _risks(worlds, table.losses)
        assumptions[name] = model.assumption(table)
        absorbed += unseen_share(problem) - unseen_share(table)
        if worlds is not None:
            witnesses[name] = _unmerge(worlds.worst, view, problem)
    name, value = _highest(ranges, problem)
    intervals = f"{level_text(level)} {INTERVALS[interval]}"
    return RobustBound(
        value=value,
        model=name,
        witness=witnesses[name],
        ranges=ranges,
        absorbed_share=absorbed,
        uncertainty_set=f"{intervals} target shares, source rates fixed",
        assumptions=assumptions,
    )


def confidence_bound(
    problem: Problem, *, level: float = 0.95, models: Iterable[str] = BOTH
) -> ConfidenceBound:
    """A number that is at least the target risk with probability `level` or more.

    This holds at any sample size if one of the models is true, the rows are independent random
    draws, the classifier and the cells were chosen without them, and no class is left unlisted.

    Parameters
    ----------
    problem : Problem
    level : float
    models : list of {"covariate", "label"}
        The assumptions of which at least one is taken to hold.

    Returns
    -------
    ConfidenceBound
        `value`, and `ranges`: each model's lowest and highest risk, or None if it cannot fit.

    Raises
    ------
    Infeasible
        If no listed model has a world that fits, even allowing for noise in both samples.
    InvalidInput
        If an option is unknown, the table has over 50,000 cells times classes, or a model would
        use cells whose edges were set by these rows, as a Study's score bands are.

    Notes
    -----
    With more cells than classes, label shift sees the cells merged by prediction. It always does
    if the cells are values of x found in the rows, since another sample would find others. For
    the same reason, covariate shift then keeps one more cell, with any loss, for every x that
    the source never saw.

    Examples
    --------
    >>> round(sl.confidence_bound(sl.worked_example()).value, 3)
    0.8
    """
    require_valid(problem, level)
    ranges: Ranges = {}
    assumptions = {}
    for name, model in chosen(models).items():
        table = model.view(problem, keep_empty=True).table
        if table.cut_from_data and table.cells_from != "predictions":
            raise InvalidInput(
                "A guarantee needs cells that were chosen without these rows, and these rows set "
                "the cells' edges.",
                "Use the predictions as cells, or bands that you fixed first.",
            )
        source, target, losses = _pool_unseen(table)
        rows = source.sum(axis=model.within, keepdims=True)
        # Only the true model has to be covered, so each model may spend all of 1 - level.
        rate_intervals = np.count_nonzero(rows) * intervals_needed(source.shape[model.within])
        each = 1 - (1 - level) / (intervals_needed(len(target)) + rate_intervals)

        q = share_interval(target, target.sum(), interval="clopper-pearson", level=each)
        rates = share_interval(source, rows, interval="clopper-pearson", level=each)
        worlds = extreme_worlds(losses, q, rates, model.within)

        ranges[name] = _risks(worlds, losses)
        assumptions[name] = model.assumption(table)
    _, value = _highest(ranges, problem)
    return ConfidenceBound(value, ranges, level, assumptions)


def sensitivity_bound(problem: Problem, gamma: float) -> SensitivityBound:
    """The range of risk when the odds of any two labels in a cell may move by a factor `gamma`.

    Parameters
    ----------
    problem : Problem
        Its target shares and source rates stay as observed.
    gamma : float
        1 is covariate shift, and `inf` assumes nothing.

    Returns
    -------
    SensitivityBound
        `low` and `high`; `best_world` and `worst_world`, which reach them; and `frozen_share`,
        the target rows in cells where a source rate of zero stays zero.

    Raises
    ------
    InvalidInput
        If `gamma` is below 1, or the table has over 50,000 cells times classes.

    Examples
    --------
    >>> sl.sensitivity_bound(sl.worked_example(), 2)
    Target risk in [0.500, 0.792] if P(Y given cell) transfers up to a factor 2 in the odds
    """
    if not (isinstance(gamma, Real) and gamma >= 1):
        raise InvalidInput(f"gamma must be 1 (no change in the odds) or more, but it is {gamma!r}.")
    q = conditional(require_valid(problem).target)
    # With no limit the source says nothing, not even that a rate of zero stays zero.
    trusted = problem.source if gamma < np.inf else np.zeros_like(problem.source)
    low, high = _as_observed(trusted, WITHIN_CELL)
    worlds = extreme_worlds(problem.losses, (q, q), (low / gamma, high), WITHIN_CELL, as_odds=True)

    assert worlds is not None  # the covariate-shift world always fits
    frozen_cells = (high == 0).any(axis=WITHIN_CELL)
    return SensitivityBound(
        low=problem.risk(worlds.best),
        high=problem.risk(worlds.worst),
        best_world=worlds.best,
        worst_world=worlds.worst,
        frozen_share=float(q[frozen_cells].sum()),
        gamma=float(gamma),
        assumption=covariate.assumption(problem),
    )


def _as_observed(source: np.ndarray, within: int) -> Ends:
    """Each source rate as both of its ends. One with no rows behind it may be anything."""
    rates = conditional(source, within)
    return rates, np.where(source.any(axis=within, keepdims=True), rates, 1)


def _pool_unseen(problem: Problem) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Source, target and losses, with one last cell for every x that the source never saw."""
    if problem.cells_from != "features":
        return problem.source, problem.target, problem.losses
    seen = problem.source.any(axis=WITHIN_CELL)
    classes = len(problem.classes)
    any_loss = np.linspace(problem.loss.min(), problem.loss.max(), classes)
    return (
        np.vstack([problem.source[seen], np.zeros(classes, dtype=int)]),
        np.append(problem.target[seen], problem.target[~seen].sum()),
        np.vstack([problem.losses[seen], any_loss]),
    )


def _unmerge(world: np.ndarray, view: View, problem: Problem) -> np.ndarray:
    """Spread each merged cell over its members as the source does, class by class."""
    if view.members is None:
        return world
    seen = problem.source.any(axis=WITHIN_CLASS)
    pattern = np.where(seen, problem.source, problem.occupied[:, None])
    return pattern * (view.members.T @ ratio(world, view.merge(pattern)))


def _risks(worlds: Extremes | None, losses: np.ndarray) -> tuple[float, float] | None:
    if worlds is None:
        return None
    return float((worlds.best * losses).sum()), float((worlds.worst * losses).sum())


def _highest(ranges: Ranges, problem: Problem) -> tuple[str, float]:
    """The model that allows the highest risk, and that risk."""
    highs = {name: max(ends) for name, ends in ranges.items() if ends is not None}
    if highs:
        name = max(highs, key=lambda name: highs[name])
        return name, highs[name]
    prevalence = None
    with suppress(NoSupport, NotIdentified):
        prevalence = label.raw_prevalence(label.square_view(problem).table)
    raise Infeasible(
        "No label-shift world gives target shares inside their intervals, so the set is empty. "
        "The model may be wrong, but sampling noise alone can do this when a class is rare in "
        "the target.",
        "List both models, or see label_shift_risk(problem, constrained=True).",
        prevalence,
    )


@dataclass(frozen=True, eq=False)
class RobustBound:
    value: float
    model: str
    witness: np.ndarray
    ranges: Ranges
    absorbed_share: float
    uncertainty_set: str
    assumptions: dict[str, str]

    def __repr__(self) -> str:
        return (
            f"Robust bound {rounded(self.value)} over {self.uncertainty_set}"
            f"{_range_lines(self.ranges, self.assumptions)}{absorbed_note(self.absorbed_share)}"
        )


@dataclass(frozen=True)
class ConfidenceBound:
    value: float
    ranges: Ranges
    level: float
    assumptions: dict[str, str]

    def __repr__(self) -> str:
        return (
            f"Target risk at most {rounded(self.value)} with {level_text(self.level)} confidence, "
            f"if one of these holds{_range_lines(self.ranges, self.assumptions)}"
        )


@dataclass(frozen=True, eq=False)
class SensitivityBound:
    low: float
    high: float
    best_world: np.ndarray
    worst_world: np.ndarray
    frozen_share: float  # target rows in cells where a source rate of zero stays zero
    gamma: float
    assumption: str

    def __repr__(self) -> str:
        text = (
            f"Target risk in {span(self.low, self.high)} if {self.assumption} up to a factor "
            f"{self.gamma:g} in the odds"
        )
        if self.frozen_share:
            text += (
                f"\n{percent(self.frozen_share)} of target rows are in cells where a label that "
                "the source never showed stays impossible."
            )
        return text


def _range_lines(ranges: Ranges, assumptions: dict[str, str]) -> str:
    dropped = "dropped out: no label-shift world fits"
    return "".join(
        f"\n  {assumptions[model]}: {span(*ends) if ends else dropped}"
        for model, ends in ranges.items()
    )
