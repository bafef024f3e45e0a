"""The answers to chapter 6's exercises, and the slips that each invites."""

import numpy as np
from numpy.random import Generator
from scipy.optimize import linprog

import shiftlib as sl
from shiftlib._tables.rates import WITHIN_CELL, WITHIN_CLASS, mean_loss
from shiftlib.exercises.checking import Code
from shiftlib.exercises.tables import TABLE, WELDS, WELDS_HIGH, WELDS_LOW, on_table


def _mixture(table: sl.Problem, model: str) -> float:
    _, e_b = mean_loss(table.source, table.losses, WITHIN_CELL)
    _, r_1 = mean_loss(table.source, table.losses, WITHIN_CLASS)
    return (e_b + 14 * r_1) / 15


def _draw_rates(rng: Generator) -> tuple[np.ndarray, np.ndarray, float]:
    cells = rng.integers(2, 6)
    shares = rng.multinomial(100, np.ones(cells) / cells) / 100
    return rng.integers(0, 11, cells) / 10, shares, int(rng.integers(2, 9))


def _highest(e: np.ndarray, q: np.ndarray, gamma: float) -> float:
    return float(q @ (gamma * e / (gamma * e + 1 - e)))


def _one_pattern(table: sl.Problem, model: str) -> float:
    """The highest risk if only class 1 keeps its pattern, and its prevalence is 0.6 or more."""
    low, high = sl.share_interval(table.target[0], table.target.sum(), interval="wald")
    solution = linprog(
        -table.losses.ravel(),
        A_ub=[[1, 1, 0, 0], [-1, -1, 0, 0], [0, -1, 0, -1]],
        b_ub=[high, -low, -0.6],
        A_eq=[[1, 1, 1, 1], [0, table.source[1, 1], 0, -table.source[0, 1]]],
        b_eq=[1, 0],
    )
    if not solution.success:
        raise RuntimeError(solution.message)
    return -solution.fun


EXERCISES = {
    "6.1": on_table(
        question="The highest risk at Γ = 3.",
        answer=lambda table, model: sl.sensitivity_bound(table, 3).high,
        table=TABLE,
        slips={
            "Gamma multiplies the odds, not the probabilities.": 3 * (0.7 * 0.6 + 0.3 * 0.8),
            "Capping tripled rates at 1 is too much. Gamma multiplies the odds.": 1,
            "That is the lowest risk.": 0.7 / 3 + 0.3 * 4 / 7,
            "That uses the source's shares. Use the target's.": (9 / 11 + 12 / 13) / 2,
            "In b the error is Y = 0, so raise the odds of Y = 0 there.": (
                0.7 * 9 / 11 + 0.3 * 4 / 7
            ),
        },
    ),
    "6.2": on_table(
        question="The risk of a mixture of the two shifts.",
        answer=_mixture,
        table=TABLE,
        slips={
            "You mixed the two estimates. Each group has its own share of a.": (
                (0.66 + 14 * 0.74) / 15
            ),
            "The first group is in cell b, and you used the rate of a.": (0.6 + 14 * 0.75) / 15,
        },
    ),
    "6.3": Code(
        question="The highest risk at any Γ, for any number of cells.",
        draw_arguments=_draw_rates,
        answer=_highest,
        slips={
            "That is the answer under covariate shift. Use gamma.": lambda e, q, gamma: q @ e,
            "That is the lowest risk.": lambda e, q, gamma: _highest(e, q, 1 / gamma),
            "Gamma multiplies the odds, not the rates.": lambda e, q, gamma: q @ (gamma * e),
            "Multiply the odds, and no cap is needed.": (
                lambda e, q, gamma: q @ np.minimum(gamma * e, 1)
            ),
            "A rate of exactly 1 has infinite odds. Simplify so as not to divide by 1 - rate.": (
                lambda e, q, gamma: np.nan if (e == 1).any() else _highest(e, q, gamma)
            ),
        },
    ),
    "6.6": on_table(
        question="The welds' highest risk if only the faulty ones look as they did.",
        answer=_one_pattern,
        table=WELDS,
        slips={
            "You left out the limit on the prevalence, or reversed its sign.": 1 - WELDS_LOW,
            "You kept both patterns, which is label shift. Free that of class 0.": 0.3,
            "You fixed the share of a. Let it move within its interval.": 0.64 - 0.4 * 0.6,
            "That is the lowest risk. linprog minimises, so negate the losses.": (
                3 / 7 * (1 - WELDS_HIGH)
            ),
        },
    ),
    "6.7": on_table(
        question="The welds' confidence bound under covariate shift.",
        answer=lambda table, model: sl.confidence_bound(table, models=[model]).value,
        table=WELDS,
        model="covariate",
        slips={
            "Three intervals share the 0.05. Use the wider ones.": (
                0.4621 * 0.2867 + 0.5379 * 0.1615
            ),
            "You held the source rates fixed. Take their upper ends.": 0.4839 / 4 + 0.5161 / 8,
            "You fixed the share of a. It has an interval too.": 0.36 * 0.2948 + 0.64 * 0.1698,
            "Cell a errs more, so the worst share is the highest.": (
                0.2481 * 0.2948 + 0.7519 * 0.1698
            ),
            "The two shares must sum to 1.": 0.4839 * 0.2948 + 0.7519 * 0.1698,
        },
    ),
}
