"""The one linear programme behind every bound (chapter 6)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import csr_array

from shiftlib._display import progress
from shiftlib._input import arguments
from shiftlib._tables.rates import WITHIN_CELL
from shiftlib.errors import ShiftError
from shiftlib.intervals import Ends

MAX_UNKNOWNS = 50_000  # the solver's time grows faster than the table, and cannot be interrupted
SLOW_UNKNOWNS = MAX_UNKNOWNS // 3  # from here one solve takes seconds, so show the bar at once
MASS = 1e4  # the table's total while solving, so that rare cells stay above the solver's tolerance
REJECTED = 2  # the solver's status both if nothing fits and if the programme is malformed


class Extremes(NamedTuple):
    best: np.ndarray
    worst: np.ndarray


class Rule(NamedTuple):
    """low ≤ Σ multipliers · unknowns ≤ high, for each row of `unknowns`."""

    unknowns: np.ndarray  # their positions in the solver's vector
    multipliers: ArrayLike
    low: ArrayLike = -np.inf
    high: ArrayLike = np.inf


def extreme_worlds(
    losses: np.ndarray, shares: Ends, rates: Ends, within: int, *, as_odds: bool = False
) -> Extremes | None:
    """The target tables T of lowest and of highest risk, or None if no table fits.

    T is a distribution whose row sums lie between the ends of `shares`. The assumption is

        rate_low[x, y] · s  ≤  T[x, y]  ≤  rate_high[x, y] · s

    where s is the total of the entry's cell or class, as `within` says. With `as_odds`, s may be
    any number, so that only the ratios within a cell are confined.
    """
    arguments.require_entries(losses.size, "Bounds are", MAX_UNKNOWNS)
    share_low, share_high = shares
    rate_low, rate_high = rates

    # The solver's unknowns are the entries of T, and then each cell's or class's s.
    T = np.arange(losses.size).reshape(losses.shape)
    groups = T if within == WITHIN_CELL else T.T
    s = losses.size + np.arange(len(groups))
    s_of_entry = np.broadcast_to(np.expand_dims(s, within), T.shape)
    entry_and_s = np.column_stack([T.ravel(), s_of_entry.ravel()])
    ones = np.ones(T.size)

    rules = [
        Rule(T.reshape(1, -1), 1, low=MASS, high=MASS),  # T is a distribution
        Rule(T, 1, low=MASS * share_low, high=MASS * share_high),  # it fits the unlabelled sample
        Rule(entry_and_s, np.column_stack([ones, -rate_low.ravel()]), low=0),
        Rule(entry_and_s, np.column_stack([ones, -rate_high.ravel()]), high=0),
    ]
    if not as_odds:
        entries_less_s = np.append(np.ones(losses.shape[within]), -1)
        rules.append(Rule(np.column_stack([groups, s]), entries_less_s, low=0, high=0))
    constraints = _stack(rules)

    # Losses from 0 to 1 have the same extreme worlds, and suit the solver's tolerance.
    scaled_losses = (losses - losses.min()) / (np.ptp(losses) or 1)
    risk = np.append(scaled_losses, np.zeros(len(s)))
    worlds: list[np.ndarray] = []
    for objective in progress((risk, -risk), "Linear programme", slow=T.size > SLOW_UNKNOWNS):
        # With no integer unknowns, milp is linprog's solver with two-sided constraints.
        solution = milp(objective, constraints=constraints)
        if solution.status == REJECTED and not worlds and _are_probabilities(*shares, *rates):
            return None
        if not solution.success:
            raise ShiftError(f"The linear programme was not solved: {solution.message}")
        worlds.append(np.maximum(solution.x[T], 0) / MASS)
    return Extremes(*worlds)


def _are_probabilities(*ends: np.ndarray) -> bool:
    """Then the programme is well formed, and a rejection can only mean that no table fits."""
    return all(((end >= 0) & (end <= 1)).all() for end in ends)


def _stack(rules: list[Rule]) -> LinearConstraint:
    """One sparse matrix, with a row for each constraint."""
    columns, values, widths, lows, highs = [], [], [], [], []
    for rule in rules:
        rows, width = rule.unknowns.shape
        columns.append(rule.unknowns.ravel())
        values.append(np.full((rows, width), rule.multipliers, dtype=float).ravel())
        widths.append(np.full(rows, width))
        lows.append(np.full(rows, rule.low))
        highs.append(np.full(rows, rule.high))
    row_starts = np.concatenate([[0], *widths]).cumsum(dtype=np.int32)
    indices = np.concatenate(columns, dtype=np.int32)
    matrix = csr_array((np.concatenate(values), indices, row_starts))
    return LinearConstraint(matrix, np.concatenate(lows), np.concatenate(highs))
