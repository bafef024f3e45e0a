"""The course's two tables, and the exercises that ask a question of one of them."""

from collections.abc import Callable

import numpy as np

import shiftlib as sl
from shiftlib._tables.models import MODELS
from shiftlib.exercises.checking import THREE_DECIMALS, Numeric

TABLE = sl.worked_example()
WELDS = sl.Problem.from_counts([[450, 150], [50, 350]], [36, 64], [0, 1])
WELDS_LOW, WELDS_HIGH = 0.36 - 1.96 * 0.048, 0.36 + 1.96 * 0.048  # the Wald interval for q_a


def on_table(
    *,
    question: str,
    answer: Callable[[sl.Problem, str], float],
    table: sl.Problem,
    model: str = "neither",
    slips: dict[str, float],
    tolerance: float = THREE_DECIMALS,
) -> Numeric:
    """An exercise whose answer is a function of a table and a model.

    The commonest wrong answers are right answers to a neighbouring question: the same one about
    the other table, or under the other model. They join the slips, where they can be told apart.
    """
    right = answer(table, model)
    neighbours = {f"That is the answer under {name} shift.": answer(table, name) for name in MODELS}
    other, name = (WELDS, "the welds") if table is TABLE else (TABLE, "the worked example")
    neighbours[f"That is the answer for {name}. Use the other table."] = answer(other, model)
    slips = dict(slips)
    for reason, value in neighbours.items():
        if all(abs(value - taken) > 2 * tolerance for taken in (right, *slips.values())):
            slips[reason] = value
    return Numeric(question=question, answer=right, slips=slips, tolerance=tolerance)


def risk(table: sl.Problem, model: str) -> float:
    """The target's risk under a model, or the source's under "neither"."""
    if model in MODELS:
        return MODELS[model].estimate(table).value
    return sl.source_risk(table).value


def draw_counts(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A random source table, a count of target rows for each cell, and each cell's prediction."""
    cells, classes = rng.integers(3, 6), rng.integers(2, 4)
    source = rng.integers(1, 60, (cells, classes))
    return source, rng.integers(1, 40, cells), rng.integers(0, classes, cells)
