"""What precision and recall are read from: a world and its resamples, by a model or by labels."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from shiftlib._audit import Audit
from shiftlib._input import arguments, tables
from shiftlib._input.arguments import Labels
from shiftlib._tables.models import MODELS, Model
from shiftlib._tables.rates import ROUNDING, WITHIN_CELL, conditional, leftover, ratio, resized
from shiftlib._tables.small_counts import source_row_shares
from shiftlib.label import LabelShiftRisk
from shiftlib.problem import Problem
from shiftlib.resampling import BATCH_ENTRIES, RESAMPLES, redraw, refits

SKIPPED = -1  # in place of a class, for a row that was drawn and has no answer


class Resamples(NamedTuple):
    worlds: np.ndarray  # resamples by cells by classes
    unknown: np.ndarray  # resamples by cells: the share of the target whose labels are unknown
    one_row: np.ndarray  # what one more row would add to each entry of a world


class Evidence(NamedTuple):
    classes: Labels
    says: np.ndarray  # cells by classes: whether the cell predicts the class
    world: np.ndarray
    q: np.ndarray
    unknown: np.ndarray  # the part of each q for which no label stands
    resamples: Iterator[Resamples]
    note: str
    labels: list[int] | None = None  # how many each prediction has, if they are the evidence


class WeightedLabels(NamedTuple):
    """Labelled target rows. Each entry of the first four arrays is one group of like labels."""

    prediction: np.ndarray
    label: np.ndarray  # a class, or SKIPPED
    size: np.ndarray  # how many labels the group has
    weight: np.ndarray  # the target rows that each label stands for
    heaviest: np.ndarray  # by prediction: the most rows that one label could have stood for
    reached: np.ndarray  # by prediction: the target rows that could have been labelled


def of_model(problem: Problem, name: str, rng: np.random.Generator) -> Evidence:
    arguments.require_entries(problem.source.size, "Metrics are")
    arguments.require_choice(name, MODELS, "Unless it is the result of audit, model")
    model = MODELS[name]
    table = model.view(problem).table
    estimate = model.estimate(table)
    note = f"If {estimate.assumption}."
    if isinstance(estimate, LabelShiftRisk) and estimate.constrained:
        note += " The fit is infeasible, so this uses the most likely valid prevalence."
    says = table.predicted[:, None] == np.arange(len(table.classes))
    q, resamples = conditional(table.target), _refitted(model, table, rng)
    return Evidence(table.classes, says, estimate.world, q, np.zeros_like(q), resamples, note)


def of_audit(problem: Problem, audit: Audit, rng: np.random.Generator) -> Evidence:
    counts = tables.target_labels(audit.labelled, problem.target, problem.cells, problem.classes)
    n, k = counts.sum(axis=WITHIN_CELL), len(problem.classes)
    reached = np.where(n > 0, problem.target, 0)
    weight, heaviest = ratio(reached, n), np.zeros(k)
    np.maximum.at(heaviest, problem.predicted, weight)
    cell, label = counts.nonzero()
    labels = WeightedLabels(
        prediction=problem.predicted[cell],
        label=label,
        size=counts[cell, label],
        weight=weight[cell],
        heaviest=heaviest,
        reached=np.bincount(problem.predicted, reached, k),
    )
    return of_labels(problem, labels, rng)


def of_labels(problem: Problem, labels: WeightedLabels, rng: np.random.Generator) -> Evidence:
    """The cells here are the predictions, whose shares of the target are known."""
    k = len(problem.classes)
    arguments.require_entries(k * k, "Metrics are")
    rows = np.bincount(problem.predicted, problem.target, k).astype(np.int64)
    q, reached = conditional(rows), ratio(labels.reached, rows)

    # One more column, the last, holds the skipped rows.
    column = np.where(labels.label == SKIPPED, k, labels.label)
    entries = np.ravel_multi_index((labels.prediction, column), (k, k + 1))
    groups = np.arange(len(entries))
    to_table = sparse.csr_array((labels.weight, (groups, entries)), (len(groups), k * (k + 1)))

    def tables_of(counts: np.ndarray) -> np.ndarray:
        return (counts @ to_table).reshape(-1, k, k + 1)

    def reweighted() -> Iterator[Resamples]:
        batch = max(1, BATCH_ENTRIES // max(to_table.shape))
        for start in range(0, RESAMPLES, batch):
            size = min(batch, RESAMPLES - start)
            weighted = tables_of(rng.gamma(labels.size, size=(size, len(groups))))
            redrawn_q = conditional(redraw(rows, size, rng))
            worlds = resized(weighted, redrawn_q * reached, WITHIN_CELL)[..., :-1]
            totals = weighted.sum(axis=WITHIN_CELL)
            one_row = ratio(labels.heaviest * redrawn_q * reached * (totals > 0), totals)
            unknown = leftover(redrawn_q - worlds.sum(axis=WITHIN_CELL))
            yield Resamples(worlds, unknown, one_row[..., None])

    (observed,) = tables_of(labels.size[None])
    known = resized(observed, q * reached, WITHIN_CELL)[:, :-1].sum(axis=WITHIN_CELL)
    world = resized(observed[:, :-1], q, WITHIN_CELL)
    answers = np.bincount(labels.prediction, labels.size * (labels.label != SKIPPED), k).astype(int)
    return Evidence(
        classes=problem.classes,
        says=np.eye(k, dtype=bool),
        world=world,
        q=q,
        unknown=q - known,
        resamples=reweighted(),
        note=f"From {answers.sum():,} target labels.",
        labels=answers.tolist(),
    )


def _refitted(model: Model, table: Problem, rng: np.random.Generator) -> Iterator[Resamples]:
    one_row = source_row_shares(model, table).clip(0)[None]
    for worlds, _, q in refits(model, table, RESAMPLES, rng):
        unknown = leftover(q - worlds.sum(axis=WITHIN_CELL))
        # A class with a negative prevalence shrinks to almost nothing, and keeps its pattern.
        yield Resamples(np.where(worlds < 0, ROUNDING * np.abs(worlds), worlds), unknown, one_row)
