"""Remarks on each calculation, for whoever opens the report's fold."""

from collections.abc import Iterator

import numpy as np

from shiftlib._display import by_label, percent
from shiftlib._tables.cells import absorbed_note, unseen_share
from shiftlib._tables.rates import WITHIN_CLASS, conditional
from shiftlib.covariate import covariate_shift_risk
from shiftlib.errors import NoSupport, ShiftError
from shiftlib.label import is_infeasible, raw_prevalence, square_view
from shiftlib.problem import Problem
from shiftlib.reporting.records import Row
from shiftlib.weights import WeightedRisk

POOR_OVERLAP = 1 / 10  # of the source's rows: being worth fewer triples the standard error
NEARLY_ALIKE = 10  # at this gain, the noise in 2,500 rows moves a prevalence by 0.1
WIDE = 1 / 2  # of the range of the loss: such an interval rules out less than it allows
LOOSE = 1 / 10  # of that range: a bound this far above its estimate's interval is mostly slack

Check = tuple[str, str]  # a topic and a finding


def remarks(
    problem: Problem, weighted: WeightedRisk | NoSupport | None, rows: tuple[Row, ...]
) -> Iterator[Check]:
    yield "Overlap", _overlap(problem, weighted)
    yield from _prevalence(problem)
    for name, reason in _uninformative(problem, rows):
        yield "Tells little", f"{name}: {reason}."


def _uninformative(problem: Problem, rows: tuple[Row, ...]) -> Iterator[tuple[str, str]]:
    reach = np.ptp(problem.loss)
    highs = {row.model: row.high for row in rows if row.kind == "estimate"}
    for row in rows:
        if row.low is not None and row.high is not None and row.high - row.low > WIDE * reach:
            yield row.name, "the interval spans over half the range of the loss"
        could_merge = len(problem.cells) > len(problem.classes)
        if row.kind == "confidence bound" and row.risk is not None and could_merge:
            high = highs[row.model]
            if high is not None and row.risk - high > LOOSE * reach:
                yield row.name, "too many cells for samples of this size loosen it"


def _overlap(problem: Problem, weighted: WeightedRisk | NoSupport | None) -> str:
    if isinstance(weighted, NoSupport):
        return "The features of the two samples do not overlap: distrust every transferred figure."
    if weighted is not None:
        return _worth("on the features", weighted.effective_sample_size, weighted.rows)
    if unseen := unseen_share(problem):
        return f"{percent(unseen)} of target rows are in cells that the source never saw."
    estimate = covariate_shift_risk(problem)
    largest = f"(the largest is {estimate.weights.max():.2f})"
    finding = _worth(largest, estimate.effective_sample_size, problem.source.sum())
    if problem.cells_from == "predictions":
        return f"{finding} Predictions alone cannot show whether the features overlap."
    return f"Every target cell has source rows. {finding}"


def _worth(which: str, effective: float, rows: int) -> str:
    poor = (
        " A few rows carry the estimate: overlap is poor."
        if effective < POOR_OVERLAP * rows
        else ""
    )
    return f"With weights {which}, the {rows:,} source rows are worth {effective:,.0f}.{poor}"


def _prevalence(problem: Problem) -> Iterator[Check]:
    table = square_view(problem).table
    try:
        pi = raw_prevalence(table)
    except ShiftError:
        return  # the label-shift row says why
    verdict = "That is feasible, which does not confirm label shift."
    if is_infeasible(pi):
        verdict = "That is infeasible. The test of label shift says whether noise could cause it."
    verdict += absorbed_note(unseen_share(problem), lead=" ")
    yield "Feasibility", f"The label-shift prevalences are {by_label(table.classes, pi)}. {verdict}"

    gain = np.ptp(np.linalg.inv(conditional(table.source, WITHIN_CLASS)), axis=1).max()
    alike = " The classes look nearly alike." if gain > NEARLY_ALIKE else ""
    moves = f"moves a prevalence by up to {gain:.1f} percentage points"
    yield "Noise", f"An error of one percentage point in the target shares {moves}.{alike}"
