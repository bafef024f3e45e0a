"""The answers to chapter 4's exercises, and the slips that each invites."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

import shiftlib as sl
from shiftlib._tables.models import MODELS
from shiftlib._tables.rates import WITHIN_CELL, WITHIN_CLASS, conditional, mean_loss
from shiftlib.exercises.checking import Code
from shiftlib.exercises.tables import (
    TABLE,
    WELDS,
    WELDS_HIGH,
    WELDS_LOW,
    on_table,
)

BEYOND = (WELDS_LOW - 0.9) / (0.3 - 0.9)  # the prevalence at the interval's infeasible end


def _worst(table: sl.Problem, model: str) -> float:
    """The robust bound, or one model's part of it: NaN if that model has dropped out."""
    bound = sl.robust_bound(table, interval="wald")
    if model not in MODELS:
        return bound.value
    _, highest = bound.ranges[model] or (np.nan, np.nan)
    return highest


def _worst_with_90_in_a(table: sl.Problem, model: str) -> float:
    return _worst(replace(table, target=np.array([90, 10])), model)


def _draw_interval(rng: Generator) -> tuple[float, float]:
    """Often with its low end at 3/4, where label shift has exactly one world left."""
    low = float(rng.choice([0.75, rng.uniform(0.05, 0.9)], p=[0.2, 0.8]))
    return low, min(low + rng.uniform(0, 0.25), 1)


def _worst_risk(low: float, high: float, table: sl.Problem = TABLE) -> float:
    """Each model's risk is a line in q_a, so it is highest at an end of the shares it allows."""
    e_a, e_b = mean_loss(table.source, table.losses, WITHIN_CELL)
    r_0, r_1 = mean_loss(table.source, table.losses, WITHIN_CLASS)
    u_0, u_1 = conditional(table.source, WITHIN_CLASS)[0]
    risks = [q_a * e_a + (1 - q_a) * e_b for q_a in (low, high)]
    start, end = max(low, min(u_0, u_1)), min(high, max(u_0, u_1))
    if start <= end:
        risks += [r_0 + (r_1 - r_0) * (q_a - u_0) / (u_1 - u_0) for q_a in (start, end)]
    return max(risks)


EXERCISES = {
    "4.1": on_table(
        question="The welds' robust bound, with the Wald interval.",
        answer=_worst,
        table=WELDS,
        slips={
            f"{0.1 + 0.2 * BEYOND:.3f} needs a prevalence of {BEYOND:.3f}.": 0.1 + 0.2 * BEYOND,
            "That is label shift at the observed share. Search the interval.": 0.1 + 0.2 * 0.9,
            "That is the lowest risk under label shift.": 0.1 + 0.2 * (0.9 - WELDS_HIGH) / 0.6,
        },
    ),
    "4.2": on_table(
        question="The robust bound with 90 of 100 target rows in a.",
        answer=_worst_with_90_in_a,
        table=TABLE,
        slips={
            "That world has a share of 3/4, which is outside this interval.": 3 / 4,
            "That point of the label-shift line needs a prevalence above 1.": 0.6 + 0.2 * 0.9588,
            "That is covariate shift at the observed share. Search the interval.": 0.8 - 0.2 * 0.9,
            "That is the best end. The covariate-shift line falls.": 0.8 - 0.2 * 0.9588,
        },
    ),
    "4.3": Code(
        question="The robust bound for any interval of q_a.",
        draw_arguments=_draw_interval,
        answer=_worst_risk,
        slips={
            "You followed the label-shift line past 3/4. In the chapter that gave 0.758, which "
            "needs a prevalence of 1.096.": (
                lambda low, high: max(0.8 - 0.2 * low, 0.6 + 0.2 * high)
            ),
            "When the whole interval is above 3/4, label shift has no world and must drop out.": (
                lambda low, high: max(0.8 - 0.2 * low, 0.6 + 0.2 * min(high, 0.75))
            ),
            "An interval that starts at exactly 3/4 still holds one label-shift world.": (
                lambda low, high: _worst_risk(low, high) if low < 0.75 else 0.8 - 0.2 * low
            ),
            "That is for the welds. Use the other table.": (
                lambda low, high: _worst_risk(low, high, WELDS)
            ),
            "You left out label shift.": lambda low, high: 0.8 - 0.2 * low,
            "You left out covariate shift.": lambda low, high: 0.6 + 0.2 * min(high, 0.75),
        },
    ),
}
