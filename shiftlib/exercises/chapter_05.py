"""The answers to chapter 5's exercises, and the slips that each invites."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

import shiftlib as sl
from shiftlib._tables.rates import conditional
from shiftlib.exercises.checking import Code
from shiftlib.exercises.tables import (
    WELDS,
    on_table,
    risk,
)


def _target_noise(table: sl.Problem, model: str) -> float:
    """The risk is a line in q_a: its slope times the standard error of q_a."""
    one_row_moved = replace(table, target=table.target + np.array([1, -1]))
    step = risk(one_row_moved, model) - risk(table, model)
    return abs(step) * np.sqrt(table.target.prod() / table.target.sum())


def _draw_samples(rng: Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return rng.uniform(0.1, 0.9, 2), rng.integers(50, 500, 2), rng.integers(10, 90, 2)


def _variances(e: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """From the target and from the source."""
    q = conditional(target)
    spread = q @ (e - q @ e) ** 2
    return np.array([spread / target.sum(), q**2 @ (e * (1 - e) / source)])


def _upper_end(
    table: sl.Problem, model: str, source_times: int = 1, target_times: int = 1
) -> float:
    """Of the bootstrap interval. A sample made many times larger is as good as held fixed."""
    table = replace(table, source=source_times * table.source, target=target_times * table.target)
    return sl.bootstrap(table, model, resamples=20_000, rng=0).high


EXERCISES = {
    "5.1": on_table(
        question="The standard error of the welds' label-shift risk, with the source held fixed.",
        answer=_target_noise,
        table=WELDS,
        model="label",
        slips={
            "That is the standard error of the share. Carry it through to the risk.": 0.048,
            "That is the standard error of the prevalence. One step remains.": 0.048 / 0.6,
            "That is the margin of a 95% interval: 1.96 standard errors.": 1.96 * 0.048 / 3,
            "You skipped the prevalence, which divides by u1 - u0.": 0.048 * 0.2,
        },
    ),
    "5.2": Code(
        question="The standard error of the covariate-shift estimate, from both samples.",
        draw_arguments=_draw_samples,
        answer=lambda e, source, target: np.sqrt(_variances(e, source, target).sum()),
        slips={
            "Add variances, not their roots.": (
                lambda e, source, target: np.sqrt(_variances(e, source, target)).sum()
            ),
            "Square each share when it multiplies a variance.": (
                lambda e, source, target: np.sqrt(
                    _variances(e, source, target)[0] + conditional(target) @ (e * (1 - e) / source)
                )
            ),
            "An error in the share counts only as far as the two rates differ.": (
                lambda e, source, target: np.sqrt(
                    _variances(e, source, target) @ [1 / np.ptp(e) ** 2, 1]
                )
            ),
            "That counts the target sample only.": (
                lambda e, source, target: np.sqrt(_variances(e, source, target)[0])
            ),
            "That counts the source sample only.": (
                lambda e, source, target: np.sqrt(_variances(e, source, target)[1])
            ),
        },
    ),
    "5.5": on_table(
        question="The upper end of the bootstrap interval for the welds' label-shift risk.",
        answer=_upper_end,
        table=WELDS,
        model="label",
        slips={
            "Too narrow. Resample the source too, and keep the infeasible resamples.": _upper_end(
                WELDS, "label", source_times=1000
            ),
            "Too narrow. Resample the target too, and take the 0.975 quantile.": _upper_end(
                WELDS, "label", target_times=1000
            ),
            "That is the estimate itself. Take a quantile of the resampled risks.": 0.28,
        },
        tolerance=0.004,  # the reader's resamples differ from ours
    ),
}
