"""The bootstrap (chapter 5): redraw both samples as counts, refit, and keep the middle 95%."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from shiftlib._display import level_text, percent, progress, span
from shiftlib._input import arguments
from shiftlib._tables.models import MODELS, Model
from shiftlib._tables.rates import WITHIN_CLASS, conditional, leftover, mean_loss, resized
from shiftlib._tables.small_counts import one_more_row, source_row_shares, target_row_shares
from shiftlib.intervals import Ends, limit_ends
from shiftlib.label import LabelShiftRisk, is_infeasible
from shiftlib.problem import Problem, require_valid

RESAMPLES = 1000  # enough to place the ends of a 95% interval to about 0.005
BATCH_ENTRIES = 2**19  # table entries drawn at a time, so that memory stays flat


def redraw(counts: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """`size` tables, each what resampling the rows with replacement would count."""
    filled = counts > 0
    tables = np.zeros((size, *counts.shape))
    tables[:, filled] = rng.multinomial(counts.sum(), counts[filled] / counts.sum(), size)
    return tables


def refits(
    model: Model, problem: Problem, times: int, rng: np.random.Generator
) -> Iterator[Refits]:
    """Redraw both samples, and repeat the whole calculation on each pair."""
    view = model.view(problem)
    for source in _sources(problem, times, rng):  # each a batch of `redraw(problem.source, …)`
        q = conditional(redraw(problem.target, len(source), rng))
        sizes = model.sizes(view.merge(source), view.merge(q.T).T)  # q itself, or π from q = U π
        yield Refits(resized(source, sizes, model.within), sizes, q)


def middle(lows: np.ndarray, highs: np.ndarray, level: float) -> Ends:
    """Drop the lowest 2.5% of the resamples, and the highest. Each gives a value for each end."""
    tail = (1 - level) / 2
    return np.quantile(lows, tail, axis=0), np.quantile(highs, 1 - tail, axis=0)


def bootstrap(
    problem: Problem,
    model: str,
    *,
    resamples: int = RESAMPLES,
    level: float = 0.95,
    rng: arguments.Seed = None,
) -> BootstrapInterval:
    """A percentile interval for one model's risk, counting source and target sampling.

    No resample is dropped. An infeasible one keeps its raw risk, and what one cannot estimate
    counts as the smallest loss for `low` and as the largest for `high`.

    A resample never draws an error that the sample lacks. So, where a sample has counts under
    30, each end adds one row, of random weight, to the count that moves that end most. Many small
    counts also bias the estimate, and the interval is stretched by what the resamples show of that.

    Where the label-shift solution itself is infeasible, the interval is stretched to hold that of
    the constrained estimate too.

    Parameters
    ----------
    problem : Problem
    model : {"covariate", "label"}
    resamples : int
    level : float
    rng : int or numpy.random.Generator, optional

    Returns
    -------
    BootstrapInterval
        `low` and `high`; the shares of resamples that were `infeasible` and `undefined`; and
        `limited`, whether an end was moved in to the range of the loss.

    Raises
    ------
    NoSupport, NotIdentified
        If the original counts give the model no estimate.

    Examples
    --------
    >>> sl.bootstrap(sl.worked_example(), "covariate", rng=0)
    95% bootstrap interval [0.624, 0.694] if P(Y given cell) transfers
    """
    arguments.require_choice(model, MODELS, "model")
    arguments.require_positive_integer(resamples, "resamples")
    require_valid(problem, level)
    shift, rng = MODELS[model], arguments.generator(rng)
    table = shift.view(problem).table
    shift.estimate(table)  # raises if the original counts give none

    batches = [
        ((fits.worlds * table.losses).sum(axis=(1, 2)), fits.sizes)
        for fits in refits(shift, table, resamples, rng)
    ]
    risks, sizes = (np.concatenate(parts) for parts in zip(*batches))
    return interval_from(risks, sizes, shift, table, level, rng)


def interval_from(
    risks: np.ndarray,
    sizes: np.ndarray,
    shift: Model,
    table: Problem,
    level: float,
    rng: np.random.Generator,
) -> BootstrapInterval:
    """The middle of the resamples' risks, with the allowances that `bootstrap` describes."""
    estimate = shift.estimate(table)
    unknown = leftover(1 - sizes.sum(axis=1))  # the share that each resample could not estimate
    down, up = _allowance_for_small_counts(shift, table, risks, unknown, rng)

    lows, highs = (risks + unknown * loss for loss in (table.loss.min(), table.loss.max()))
    held: list = [estimate.value, *middle(lows + down, highs + up, level)]
    if isinstance(estimate, LabelShiftRisk) and estimate.constrained:
        at_the_edge = _risks_at(estimate.prevalence, table, len(risks), rng)
        held += middle(at_the_edge + down, at_the_edge + up, level)
    low, high, limited = limit_ends(min(held), max(held), table.loss)
    return BootstrapInterval(
        low=low,
        high=high,
        infeasible=float(is_infeasible(sizes).mean()),
        undefined=float((unknown > 0).mean()),
        limited=limited,
        level=level,
        assumption=shift.assumption(table),
    )


def _sources(problem: Problem, times: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    batch = max(1, BATCH_ENTRIES // problem.source.size)
    for start in progress(range(0, times, batch), "Bootstrap"):
        yield redraw(problem.source, min(batch, times - start), rng)


def _risks_at(pi: np.ndarray, table: Problem, times: int, rng: np.random.Generator) -> np.ndarray:
    """Σ π_y r_y with the prevalence held still, so that only the class error rates vary."""
    rates = [
        mean_loss(source, table.losses, WITHIN_CLASS) for source in _sources(table, times, rng)
    ]
    return np.concatenate(rates) @ pi


def _allowance_for_small_counts(
    model: Model, table: Problem, risks: np.ndarray, unknown: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """How much further down, and up, each resample's risk could have been."""
    values = model.cell_values(table)
    risk = conditional(table.target) @ values
    by_source_row = source_row_shares(model, table) * (table.losses - values[:, None])
    by_target_row = target_row_shares(table) * (values - risk)
    source_row, target_row = one_more_row((len(risks), 2), rng).T
    down = source_row * by_source_row.min(initial=0) + target_row * by_target_row.min(initial=0)
    up = source_row * by_source_row.max(initial=0) + target_row * by_target_row.max(initial=0)
    if not by_source_row.any():
        return down, up
    # The resamples stray from the estimate about as far as the estimate strays from the truth,
    # so they lie twice that far from the truth.
    drift = 2 * (np.median(risks + unknown * risk) - risk)
    return down - max(drift, 0), up - min(drift, 0)


class Refits(NamedTuple):
    """A batch of resamples. Whatever one cannot estimate is left at zero."""

    worlds: np.ndarray  # resamples by cells by classes
    sizes: np.ndarray  # of the groups that the model resizes
    q: np.ndarray


@dataclass(frozen=True)
class BootstrapInterval:
    low: float
    high: float
    infeasible: float
    undefined: float
    limited: bool
    level: float
    assumption: str

    @property
    def caveats(self) -> list[str]:
        caveats = []
        if self.infeasible:
            caveats.append(f"{percent(self.infeasible)} of resamples were infeasible and kept.")
        if self.undefined:
            undefined = percent(self.undefined)
            caveats.append(f"{undefined} of resamples were undefined and count against both ends.")
        if self.limited:
            caveats.append("The ends are limited to the range of the loss.")
        return caveats

    def __repr__(self) -> str:
        head = f"{level_text(self.level)} bootstrap interval {span(self.low, self.high)}"
        return "\n".join([f"{head} if {self.assumption}", *self.caveats])
