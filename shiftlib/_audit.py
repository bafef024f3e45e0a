"""The result of an audit, and its test of each shift model against the labels (chapter 10)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shiftlib._display import MOST_LEFT_OUT, level_text, p_text, percent, rounded, span
from shiftlib._tables.models import MODELS, Model
from shiftlib._tables.rates import ROUNDING, WITHIN_CELL, conditional, resized
from shiftlib._tables.small_counts import one_more_row, source_row_shares
from shiftlib.errors import ShiftError
from shiftlib.problem import Problem
from shiftlib.resampling import RESAMPLES, refits


@dataclass(frozen=True, eq=False)
class Audit:
    value: float
    low: float
    high: float
    unlabelled_share: float
    world: np.ndarray
    problem: Problem
    labelled: np.ndarray
    level: float

    @cached_property
    def p_values(self) -> dict[str, float | None]:
        return {name: p_value(model, self.problem, self.labelled) for name, model in MODELS.items()}

    def __repr__(self) -> str:
        labels = f"from {self.labelled.sum():,} target labels, with no shift assumption"
        ends, level = span(self.low, self.high), level_text(self.level)
        left_out = f"{percent(self.unlabelled_share)} of target rows are in cells with no labels"
        if self.unlabelled_share > MOST_LEFT_OUT:
            lines = [
                f"Target risk in {ends} {labels}",
                f"{left_out}, so this {level} interval allows them any loss. Against the labels:",
            ]
        else:
            lines = [f"Target risk {rounded(self.value)} {labels}"]
            if self.unlabelled_share:
                lines.append(f"{left_out}. The estimate leaves them out.")
            lines.append(f"{level} interval {ends}. Against those labels:")
        for name, p in self.p_values.items():
            lines.append(f"  {name} shift: {'no estimate' if p is None else p_text(p)}")
        return "\n".join(lines)


def p_value(model: Model, problem: Problem, labelled: np.ndarray) -> float | None:
    """How often noise in the three samples would put the labels this far from the model's world.

    Two distances are tried, in the risk and over the whole table, so the smaller p is doubled.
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
