"""What a report finds, before any of it is put into sentences.

`report` and `Study.report` both call `gathered`.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from shiftlib import confusion, labelling
from shiftlib._display import level_text, listed, p_text, percent, progress, rounded, span
from shiftlib._input import arguments
from shiftlib._solvers.forecast import SoFar, labels_needed
from shiftlib._tables.cells import unseen_share
from shiftlib._tables.models import MODELS
from shiftlib.bounds import confidence_bound, robust_bound, sensitivity_bound
from shiftlib.covariate import covariate_shift_risk
from shiftlib.errors import Infeasible, InvalidInput, NoSupport, ShiftError
from shiftlib.intervals import Estimate, difference, normal_quantile
from shiftlib.label import LabelShiftRisk, raw_prevalence, square_view
from shiftlib.label_fit import LabelShiftFit, label_shift_fit
from shiftlib.labelling import Audit, Change, Risk
from shiftlib.problem import Problem, source_risk
from shiftlib.resampling import bootstrap
from shiftlib.weights import WeightedRisk

MOST_CLASSES = 20  # a longer table is for `metrics`, and not for a report
USUAL_MARGIN = 0.05  # of the range of the loss: what a few hundred labels give
FIRST_MARGIN = 1 / 3  # of the source risk: enough to tell a risk that has doubled from the old one
NEXT_MARGIN = 3 / 4  # of today's margin: a smaller gain is not worth another round of labelling
SURE_TO_SHOW = 7  # a loss that is expected this often is absent from under 1 sample in 1,000
STRICTEST_SIMULATED = 0.995  # past this level, the simulation's smallest p could never count

OnCells = Literal["covariate", "label"]
ON_CELLS: tuple[OnCells, ...] = ("covariate", "label")
Weighted = WeightedRisk | NoSupport | None  # covariate shift on more than the cells


def gathered(
    problem: Problem, setting: Setting, weighted: Weighted, audited: Audited | None, asked: Asked
) -> Findings:
    risk = audited.so_far.risk if audited else None
    rows = tuple(progress(_figures(problem, setting, weighted, risk), "Report"))
    fit = prevalence = change = worth = None
    with suppress(InvalidInput):  # a table too large to test
        fit = label_shift_fit(problem)
    with suppress(ShiftError):  # the row of label shift says why
        prevalence = raw_prevalence(square_view(problem).table)
    if risk is not None:
        with suppress(NoSupport):  # the rows of the audit and of covariate shift say why
            change = labelling.split_change(problem, risk)
    if isinstance(weighted, WeightedRisk):
        worth = weighted.effective_sample_size, weighted.rows
    elif weighted is None and not unseen_share(problem):
        worth = covariate_shift_risk(problem).effective_sample_size, int(problem.source.sum())
    return Findings(
        problem=problem,
        setting=setting,
        asked=asked,
        audited=audited,
        rows=judged(rows, fit, audited, setting.level),
        classes=_classes(problem, setting, rows, audited),
        needed=_needed(problem, setting, audited),
        change=change,
        fit=fit,
        prevalence=prevalence,
        worth=worth,
    )


def _figures(
    problem: Problem, setting: Setting, weighted: Weighted, audited: Risk | None
) -> Iterator[Row]:
    level, rng = setting.level, setting.rng
    if audited is not None:
        yield audit_row(audited)
    yield _source_row(problem, level, rng)
    if weighted is not None:
        yield _weighted_row(problem, weighted, setting)
    for model in ON_CELLS:
        name = _title(problem, model, say_cells=weighted is not None).capitalize()
        yield _estimate_row(problem, model, name, level, rng)
    yield _robust_row(problem, setting.interval, level)
    for model in ON_CELLS:
        yield _confidence_row(problem, model, level)


def _title(problem: Problem, model: OnCells, say_cells: bool) -> str:
    title = MODELS[model].title(problem)
    if say_cells and model == "covariate" and problem.cells_from != "predictions":
        return f"{title} on cells"
    return title


def audit_row(risk: Risk) -> Row:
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


def _source_row(problem: Problem, level: float, rng: arguments.Seed) -> Row:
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


def _weighted_row(problem: Problem, weighted: WeightedRisk | NoSupport, setting: Setting) -> Row:
    assumption = f"P(Y given {setting.weighted_by}) transfers"
    row, level = Row("estimate", "Covariate shift", assumption, "weighted"), setting.level
    if isinstance(weighted, NoSupport):
        return replace(row, why_none=weighted.cause, note=f"No estimate. {weighted.cause}")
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


def _estimate_row(
    problem: Problem, model: OnCells, name: str, level: float, rng: arguments.Seed
) -> Row:
    shift = MODELS[model]
    row = Row("estimate", name, shift.assumption(shift.view(problem).table), model)
    try:
        estimate = shift.estimate(problem)
    except ShiftError as error:
        note = f"No estimate. {error.cause}"
        if model == "covariate":
            with suppress(InvalidInput):  # a table too large for bounds
                limits = sensitivity_bound(problem, 1)
                note += f" At the observed shares the risk lies in {span(limits.low, limits.high)}."
        return replace(row, why_none=error.cause, note=note)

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
        return replace(row, note=f"No bound. {error.cause}")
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
        return replace(row, note=f"No bound. {error.cause}")


def judged(
    rows: tuple[Row, ...], fit: LabelShiftFit | None, audited: Audited | None, level: float
) -> tuple[Row, ...]:
    """The rows, each with the evidence against its assumption, from the cells and the labels."""
    against = {}
    for row in (row for row in rows if row.kind == "estimate"):
        tests = []
        if row.model == "label" and fit is not None:
            misfit = f"The closest mixture of the classes misplaces {percent(fit.misfit)} of rows"
            tests.append((fit.p_value, f"{misfit} ({p_text(fit.p_value)})."))
        if audited is not None and row.risk is not None:
            tests.append(_test_on_labels(row, audited))
        # An assumption's tests share one chance of a false alarm.
        against[row.model] = " ".join(text for p, text in tests if p * len(tests) < 1 - level)

    either = f"{against['covariate']} {against['label']}".strip()
    return tuple(
        replace(row, against=either if row.kind == "robust bound" else against.get(row.model, ""))
        for row in rows
    )


def _test_on_labels(row: Row, audited: Audited) -> tuple[float, str]:
    """Labels that form a table test the model's whole table. Otherwise, compare the two risks."""
    risk, model = audited.so_far.risk, row.estimate
    away = rounded(abs(risk.value - model.least))
    size = "" if risk.partial else f" Its estimate is {away} from the audited risk."
    if audited.table and row.model in ON_CELLS and risk.level <= STRICTEST_SIMULATED:
        p = audited.table.p_values[row.model] or 1
        return p, f"The labels do not fit the table that it implies ({p_text(p)}).{size}"

    gap = difference(risk.estimate, model)
    if gap.most < 0:
        gap = difference(model, risk.estimate)
    margins = gap.least / (gap.least - gap.low) if gap.least > max(gap.low, 0) else 0
    p = float(2 * ndtr(-normal_quantile(risk.level) * margins))
    return p, f"The labels show another risk ({p_text(p)}).{size}"


def finest(rows: tuple[Row, ...]) -> dict[OnCells, Row]:
    """One estimate for each assumption. Covariate shift on features outranks that on cells."""
    estimates = {row.model: row for row in rows if row.kind == "estimate"}
    return {
        "covariate": estimates.get("weighted", estimates["covariate"]),
        "label": estimates["label"],
    }


def _classes(
    problem: Problem, setting: Setting, rows: tuple[Row, ...], audited: Audited | None
) -> dict[OnCells | None, confusion.Measures]:
    """From the labels, or else under each model that has an estimate. Only cells give a world."""
    level, rng = setting.level, arguments.generator(setting.rng)
    if len(problem.classes) > MOST_CLASSES or problem.source.size > arguments.MAX_TESTED:
        return {}
    if audited is not None:
        return {None: confusion.from_labels(problem, audited.class_share, level)}
    found: dict[OnCells | None, confusion.Measures] = {}
    for model, row in finest(rows).items():
        if row.risk is not None:
            with suppress(NoSupport):  # the features may overlap where a rare cell does not
                measures = confusion.under_model(problem, model, level, rng)
                found[model] = confusion.with_shares(measures, problem, model, level)
    return found


def _needed(
    problem: Problem, setting: Setting, audited: Audited | None
) -> tuple[float, int] | None:
    """A round margin that would be useful, and the labels that it takes in all."""
    so_far = audited.so_far if audited else None
    if so_far is None or so_far.risk.partial:
        usual = USUAL_MARGIN * float(np.ptp(problem.loss))
        margin = min(usual, FIRST_MARGIN * abs(source_risk(problem).value)) or usual
    else:
        margin = NEXT_MARGIN * (so_far.risk.high - so_far.risk.low) / 2
    if margin == 0 or (so_far and so_far.risk.skipped):
        return None
    round_margins = 10 ** np.floor(np.log10(margin)) * np.array([0.5, 1, 2, 3, 5])
    margin = float(round_margins[round_margins <= margin].max())
    return margin, labels_needed(problem, margin, so_far, setting.level)


def unusual_costs(problem: Problem) -> dict[tuple[Hashable, Hashable], float]:
    """By (true label, prediction): the costs that differ from those of an error rate."""
    names, loss = problem.classes, problem.loss
    unusual = np.argwhere(loss != 1 - np.eye(len(loss)))
    return {(names[true], names[said]): float(loss[true, said]) for true, said in unusual}


@dataclass(frozen=True)
class Setting:
    populations: tuple[str, str]
    about: dict[str, object]
    level: float
    label: Hashable | None = None  # the next three name a study's columns
    features: Sequence[Hashable] | None = None
    score: Hashable | None = None
    interval: str = "wilson"
    rng: arguments.Seed = 0

    @property
    def weighted_by(self) -> str:
        return "score" if self.features == [] else "features"


class Audited(NamedTuple):
    so_far: SoFar
    class_share: confusion.ClassShare
    table: Audit | None  # the same labels, if they are a plain random sample of each cell
    is_even: bool  # whether every target row had the same chance


class Verdict(NamedTuple):
    gaps: Mapping[Hashable, Risk]  # each candidate's risk minus ours
    best: Hashable | None  # of those that look better than ours
    tried: int  # in the whole report
    is_proven: bool


@dataclass(frozen=True)
class Asked:
    """The further questions that a study's reader put, with their answers."""

    groups: dict[Hashable, pd.DataFrame | None] = field(default_factory=dict)  # None if no labels
    rivals: Verdict | None = None
    sweep: tuple[Hashable, Hashable, Verdict] | None = None  # with its column and class
    earlier: tuple[str, Risk] | None = None  # that batch's name and risk


@dataclass(frozen=True)
class Row:
    kind: Literal["audit", "source", "estimate", "robust bound", "confidence bound"]
    name: str
    assumption: str  # in the course's notation
    model: Literal["weighted", "covariate", "label"] | None = None
    risk: float | None = None  # None if there is no figure for the whole target
    low: float | None = None
    high: float | None = None
    left_out: float = 0  # the share of the target on which it has nothing to go
    left_out_by: tuple[Hashable, ...] = ()  # the columns in which those rows are new
    why_none: str = ""
    note: str = ""
    against: str = ""

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.low, self.risk, self.risk, self.high)


class Findings(NamedTuple):
    problem: Problem
    setting: Setting
    asked: Asked
    audited: Audited | None
    rows: tuple[Row, ...]
    classes: dict[OnCells | None, confusion.Measures]  # by model, or under None from labels
    needed: tuple[float, int] | None
    change: Change | None
    fit: LabelShiftFit | None
    prevalence: np.ndarray | None  # label shift's raw solution
    worth: tuple[float, int] | None  # the weighted source's effective sample size, and its rows
