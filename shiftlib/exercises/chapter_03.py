"""The answers to chapter 3's exercises, and the slips that each invites."""

import numpy as np
from numpy.random import Generator

import shiftlib as sl
from shiftlib._tables.models import MODELS
from shiftlib._tables.rates import WITHIN_CLASS, conditional
from shiftlib.exercises.checking import Code
from shiftlib.exercises.tables import WELDS, on_table, risk


def _prevalence(table: sl.Problem, model: str) -> float:
    return MODELS[model].estimate(table).world[:, 1].sum()


def _draw_mixture(rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    classes = rng.integers(2, 5)
    source = rng.integers(1, 20, (classes, classes)) + np.diag(rng.integers(60, 200, classes))
    return source, source @ rng.integers(1, 5, classes)


def _prevalences(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    return np.linalg.solve(conditional(source, WITHIN_CLASS), conditional(target))


EXERCISES = {
    "3.1": on_table(
        question="The prevalence of faulty welds under label shift.",
        answer=_prevalence,
        table=WELDS,
        model="label",
        slips={
            "That is the share predicted faulty. The camera makes mistakes.": 64 / 100,
            "That is the prevalence of class 0.": (0.3 - 0.36) / (0.3 - 0.9),
            "That is the source's prevalence.": 500 / 1000,
            "You divided by row totals. Each u needs its class's total.": (0.36 - 0.75) / -0.5,
        },
    ),
    "3.2": on_table(
        question="The welds' risk under label shift.",
        answer=risk,
        table=WELDS,
        model="label",
        slips={
            "You used the cells' error rates. Prevalences go with the classes'.": 0.1 / 4 + 0.9 / 8,
            "Each prevalence is paired with the other class's rate.": 0.1 * 0.3 + 0.9 * 0.1,
            "You took the share predicted faulty as the prevalence.": 0.64 * 0.3 + 0.36 * 0.1,
        },
    ),
    "3.3": Code(
        question="The prevalences for any number of classes.",
        draw_arguments=_draw_mixture,
        answer=_prevalences,
        slips={
            "You divided by the grand total, which gives ratios of prevalences. Divide each "
            "column by its own total.": (
                lambda source, target: np.linalg.solve(source / source.sum(), conditional(target))
            ),
            "You scaled the rows, which gives P(Y given X). Scale the columns.": (
                lambda source, target: np.linalg.solve(conditional(source), conditional(target))
            ),
            "You divided by the cells' totals. Divide by the classes', with axis=0.": (
                lambda source, target: np.linalg.solve(
                    source / source.sum(axis=1), conditional(target)
                )
            ),
            "The matrix is transposed. Each class should be a column.": (
                lambda source, target: np.linalg.solve(
                    conditional(source, WITHIN_CLASS).T, conditional(target)
                )
            ),
            "Divide target by its sum.": (
                lambda source, target: _prevalences(source, target) * target.sum()
            ),
            "That assumes covariate shift.": (
                lambda source, target: conditional(target) @ conditional(source)
            ),
            "Those are the shares of the cells, not of the classes.": (
                lambda source, target: conditional(target)
            ),
        },
    ),
}
