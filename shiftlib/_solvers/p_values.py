"""Test a shift model against an audit's labels, by simulating the noise in all three samples."""

import numpy as np

from shiftlib._tables.models import Model
from shiftlib._tables.rates import ROUNDING, WITHIN_CELL, conditional, resized
from shiftlib._tables.small_counts import one_more_row, source_row_shares
from shiftlib.errors import ShiftError
from shiftlib.problem import Problem
from shiftlib.resampling import RESAMPLES, refits


def p_value(model: Model, problem: Problem, labelled: np.ndarray) -> float | None:
    """How often noise in the three samples would put the labels this far from the model's world.

    Two distances are tried. The gap in the risk catches small gaps that all point one way. The
    sum over the tiles of (gap / its standard error)² catches gaps that cancel. Either could be
    large by luck, so the smaller p is doubled.
    """
    try:
        model.estimate(problem)
    except ShiftError:
        return None
    gaps = _real_and_simulated_gaps(model, problem, labelled)
    has_labels = labelled.any(axis=WITHIN_CELL)
    gaps, losses = gaps[:, has_labels], problem.losses[has_labels]

    in_risk = np.abs((gaps * losses).sum(axis=(1, 2)))
    in_table = (gaps**2 / (gaps.var(axis=0) + ROUNDING**2)).sum(axis=(1, 2))
    as_far = [np.mean(distance >= distance[0] - ROUNDING) for distance in (in_risk, in_table)]
    return min(1.0, 2 * float(min(as_far)))


def _real_and_simulated_gaps(model: Model, problem: Problem, labelled: np.ndarray) -> np.ndarray:
    """The labels' table minus the model's: first as observed, then as noise alone would make it."""
    rng = np.random.default_rng(0)  # so that one audit always has one p-value
    batches = list(refits(model, problem, RESAMPLES, rng))
    worlds = np.concatenate([batch.worlds for batch in batches])
    redrawn_q = np.concatenate([batch.q for batch in batches])
    fitted = np.median(worlds, axis=0)
    n, q = labelled.sum(axis=WITHIN_CELL), conditional(problem.target)

    # If the model holds, its world and the labels both show the true rates, so pool the two.
    rates = conditional(resized(fitted.clip(0), n, WITHIN_CELL) + labelled + ROUNDING)
    redrawn_labels = rng.multinomial(n, rates, redrawn_q.shape)
    label_noise = resized(redrawn_labels, redrawn_q, WITHIN_CELL) - rates * q[:, None]

    one_row = source_row_shares(model, problem)
    either_way = rng.choice([-1, 1], worlds.shape) * one_more_row(worlds.shape, rng)
    model_noise = worlds - fitted + one_row * either_way

    observed = resized(labelled, q, WITHIN_CELL) - fitted
    return np.concatenate([[observed], label_noise - model_noise])
