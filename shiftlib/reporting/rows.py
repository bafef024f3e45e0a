"""The report's figures, one row each."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Literal

import numpy as np

from shiftlib._display import level_text, listed, rounded, span
from shiftlib._input.arguments import Seed
from shiftlib._study.results import Risk
from shiftlib._tables.cells import unseen_share
from shiftlib._tables.models import MODELS
from shiftlib.bounds import confidence_bound, robust_bound, sensitivity_bound
from shiftlib.errors import Infeasible, InvalidInput, NoSupport, ShiftError
from shiftlib.label import LabelShiftRisk
from shiftlib.problem import Problem, source_risk
from shiftlib.reporting.records import Row
from shiftlib.resampling import bootstrap
from shiftlib.weights import WeightedRisk

SURE_TO_SHOW = 7  # a loss that is expected this often is absent from under 1 sample in 1,000

OnCells = Literal["covariate", "label"]
ON_CELLS: tuple[OnCells, ...] = ("covariate", "label")


def figures(
    problem: Problem,
    weighted: WeightedRisk | NoSupport | None,
    audited: Risk | None,
    interval: str,
    level: float,
    rng: Seed,
) -> Iterator[Row]:
    if audited is not None:
        yield _audit_row(audited)
    yield _source_row(problem, level, rng)
    if weighted is not None:
        yield _weighted_row(problem, weighted, level)
    for model in ON_CELLS:
        name = _title(problem, model, say_cells=weighted is not None).capitalize()
        yield _estimate_row(problem, model, name, level, rng)
    yield _robust_row(problem, interval, level)
    for model in ON_CELLS:
        yield _confidence_row(problem, model, level)


def _title(problem: Problem, model: OnCells, say_cells: bool) -> str:
    title = MODELS[model].title(problem)
    if say_cells and model == "covariate" and problem.cells_from != "predictions":
        return f"{title} on cells"
    return title


def _audit_row(risk: Risk) -> Row:
    return Row(
        kind="audit",
        name="Audited risk",
        assumption="the labelled rows were drawn at random, with known chances",
        risk=None if risk.partial else risk.value,
        low=risk.low,
        high=risk.high,
        left_out=risk.unlabelled_share,
        note=risk.caveat,
    )


def _rows_by_loss(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    losses, which = np.unique(problem.losses.ravel(), return_inverse=True)
    return losses, np.bincount(which, problem.source.ravel()).astype(np.int64)


def _source_row(problem: Problem, level: float, rng: Seed) -> Row:
    """The bootstrap of a table with one cell, and one class for each size of loss."""
    losses, rows = _rows_by_loss(problem)
    one_cell = Problem(
        source=rows[None],
        target=np.array([1]),
        predicted=np.array([0]),
        loss=losses[:, None],
        cells=("all",),
        classes=tuple(losses),
    )
    ends = bootstrap(one_cell, "covariate", level=level, rng=rng)
    risk = source_risk(problem).value
    return Row("source", "Source risk", "nothing shifts", risk=risk, low=ends.low, high=ends.high)


def _weighted_row(problem: Problem, weighted: WeightedRisk | NoSupport, level: float) -> Row:
    row = Row("estimate", "Covariate shift", "P(Y given features) transfers", "weighted")
    if isinstance(weighted, NoSupport):
        return replace(row, left_out=1, note=f"No estimate. {weighted}")
    _require_same_loss(problem, weighted)
    target_rows = min(weighted.target_rows, problem.target.sum())
    low, high, _ = replace(weighted, level=level, target_rows=target_rows).ends(problem.loss)
    return replace(
        row,
        risk=None if weighted.partial else weighted.value,
        low=low,
        high=high,
        left_out=weighted.uncovered_share,
        left_out_by=weighted.uncovered_by,
        note=weighted.caveat
        if weighted.target_rows < np.inf
        else "The weights are taken as known.",
    )


def _require_same_loss(problem: Problem, weighted: WeightedRisk) -> None:
    """On other rows than the problem's, only a loss that is foreign or missing can show it."""
    (losses, rows), mean = _rows_by_loss(problem), source_risk(problem).value
    shared = np.isclose(weighted.losses_seen[:, None], losses)
    missing = ~shared.any(axis=0) & (rows / rows.sum() * weighted.rows > SURE_TO_SHOW)
    differs = weighted.rows == rows.sum() and not np.isclose(weighted.source_risk, mean)
    if differs or missing.any() or not shared.any(axis=1).all():
        raise InvalidInput(
            f"weighted is for another loss: its losses are {listed(weighted.losses_seen.tolist())} "
            f"with mean {rounded(weighted.source_risk)}, and the problem's are "
            f"{listed(losses.tolist())} with mean {rounded(mean)}. Use one loss for both."
        )


def _estimate_row(problem: Problem, model: OnCells, name: str, level: float, rng: Seed) -> Row:
    shift = MODELS[model]
    row = Row("estimate", name, shift.assumption(shift.view(problem).table), model)
    try:
        estimate = shift.estimate(problem)
    except ShiftError as error:
        note = f"No estimate. {error}"
        if model == "covariate":
            with suppress(InvalidInput):  # a table too large for bounds
                limits = sensitivity_bound(problem, 1)
                note += f" At the observed shares the risk lies in {span(limits.low, limits.high)}."
        left_out = unseen_share(problem) if isinstance(error, NoSupport) else 0
        return replace(row, note=note, left_out=left_out)

    ends = bootstrap(problem, model, level=level, rng=rng)
    row = replace(row, risk=estimate.value, low=ends.low, high=ends.high)
    if isinstance(estimate, LabelShiftRisk) and estimate.constrained:
        note = " ".join(["Infeasible as fitted, so this is the nearest valid fit.", *ends.caveats])
        return replace(row, name=f"{name} (constrained)", note=note)
    return replace(row, note=" ".join(ends.caveats))


def _robust_row(problem: Problem, interval: str, level: float) -> Row:
    row = Row("robust bound", "Robust bound", "either model holds")
    try:
        bound = robust_bound(problem, interval=interval, level=level)
    except ShiftError as error:
        return replace(row, note=f"No bound. {error}")
    fitting = [bound.assumptions[model] for model, ends in bound.ranges.items() if ends]
    note = f"The worst case over {bound.uncertainty_set}; not a guarantee."
    if bound.ranges["label"] is None:
        note += " Label shift dropped out: none of its worlds fits."
    return replace(row, assumption=" or ".join(fitting), risk=bound.value, note=note)


def _confidence_row(problem: Problem, model: OnCells, level: float) -> Row:
    shift = MODELS[model]
    table = shift.view(problem, keep_empty=True).table
    name = f"{level_text(level)} confidence bound, {_title(problem, model, say_cells=True)}"
    row = Row("confidence bound", name, shift.assumption(table), model)
    try:
        return replace(row, risk=confidence_bound(problem, level=level, models=[model]).value)
    except Infeasible:
        return replace(row, note="No such world fits, even allowing for noise in both samples.")
    except ShiftError as error:
        return replace(row, note=f"No bound. {error}")
