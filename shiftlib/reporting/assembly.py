"""Gather a report's findings, for `report` and for `Study.report` alike."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from shiftlib import _evidence, confusion
from shiftlib._display import first_few, listed, progress
from shiftlib._input import arguments
from shiftlib._study.change import split_change
from shiftlib._study.results import Risk
from shiftlib._tables.rates import WITHIN_CLASS, conditional
from shiftlib.errors import NoSupport
from shiftlib.problem import Problem, source_risk
from shiftlib.reporting import checks, verdicts
from shiftlib.reporting.layout import Report
from shiftlib.reporting.records import Asked, ClassTable, Findings, Needed, Row, leading
from shiftlib.reporting.rows import figures
from shiftlib.weights import WeightedRisk

MOST_CLASSES = 20  # a longer table is for `metrics`, and not for a report
MOST_COSTS = 50  # all those of seven classes, and about a paragraph
USUAL_MARGIN = 0.05  # of the range of the loss: what a few hundred labels give
FIRST_MARGIN = 1 / 3  # of the source risk: enough to tell a risk that has doubled from the old one
NEXT_MARGIN = 3 / 4  # of today's margin: a smaller gain is not worth another round of labelling


class Audited(NamedTuple):
    risk: Risk
    p_values: Mapping[str, float | None]
    evidence: Callable[[np.random.Generator], _evidence.Evidence]


def assembled(
    problem: Problem,
    *,
    weighted: WeightedRisk | NoSupport | None,
    audited: Audited | None,
    labels_needed: Callable[[float], int],
    asked: Asked,
    populations: tuple[str, str],
    about: Mapping[str, object],
    level: float,
    interval: str = "wilson",
    rng: arguments.Seed = 0,
) -> Report:
    risk, p_values = (audited.risk, audited.p_values) if audited else (None, {})
    rows = tuple(progress(figures(problem, weighted, risk, interval, level, rng), "Report"))
    rows, test = verdicts.judged(problem, rows, risk, p_values, level)
    remarks = [("Test of label shift", test), *checks.remarks(problem, weighted, rows)]

    change = None
    if risk is not None:
        with suppress(NoSupport):  # the rows of the audit and of covariate shift say why
            change = split_change(problem, risk)
    class_tables: tuple[ClassTable, ...] = ()
    if len(problem.classes) <= MOST_CLASSES and problem.source.size <= arguments.MAX_TESTED:
        class_tables = tuple(_class_tables(problem, rows, audited, level, arguments.generator(rng)))
    else:
        remarks.append(("Precision and recall", "There are too many classes or cells to list."))

    findings = Findings(
        rows=rows,
        audited=risk,
        change=change,
        class_tables=class_tables,
        asked=asked,
        needed=_needed(problem, risk, labels_needed),
        checks=tuple(remarks),
        about=_facts(problem, populations) | dict(about),
        populations=populations,
        classes=problem.classes,
        source_shares=tuple(conditional(problem.source.sum(axis=WITHIN_CLASS))),
        target_rows=int(problem.target.sum()),
        cell_word=problem.cell_word,
        is_error_rate=not len(_unusual_costs(problem)),
        level=level,
    )
    return Report(findings)


def _class_tables(
    problem: Problem,
    rows: tuple[Row, ...],
    audited: Audited | None,
    level: float,
    rng: np.random.Generator,
) -> Iterator[ClassTable]:
    """From the labels, or else from each model that leads the report."""
    if audited is not None:
        evidence = audited.evidence(rng)
        yield ClassTable(rows[0], confusion.measures(evidence, level, rng), evidence.labels)
        return
    on_cells = {str(row.model): row for row in rows if row.kind == "estimate"}
    for lead in leading(rows):
        model = "label" if lead.model == "label" else "covariate"  # features give no world
        if (basis := on_cells[model]).risk is not None:
            evidence = _evidence.of_model(problem, model, rng)
            yield ClassTable(basis, confusion.measures(evidence, level, rng), None)


def _needed(
    problem: Problem, risk: Risk | None, labels_needed: Callable[[float], int]
) -> Needed | None:
    """A round margin that would be useful, and the labels that it takes."""
    if risk is None or risk.partial:
        usual = USUAL_MARGIN * float(np.ptp(problem.loss))
        margin = min(usual, FIRST_MARGIN * abs(source_risk(problem).value)) or usual
    else:
        margin = NEXT_MARGIN * (risk.high - risk.low) / 2
    if margin == 0:
        return None
    round_margins = 10 ** np.floor(np.log10(margin)) * np.array([0.5, 1, 2, 3, 5])
    margin = float(round_margins[round_margins <= margin].max())
    return Needed(margin, labels_needed(margin))


def _unusual_costs(problem: Problem) -> np.ndarray:
    return np.argwhere(problem.loss != 1 - np.eye(len(problem.loss)))


def _facts(problem: Problem, populations: tuple[str, str]) -> dict[str, object]:
    names, loss = problem.classes, "each error costs 1"
    costs = [
        f"{names[true]!r} predicted as {names[said]!r} costs {problem.loss[true, said]:,g}"
        for true, said in _unusual_costs(problem)
    ]
    if costs:
        loss = f"{first_few(costs, MOST_COSTS)}; any other error costs 1"
    return {
        "Source": f"{populations[0]}, {problem.source.sum():,} labelled rows",
        "Target": f"{populations[1]}, {problem.target.sum():,} rows",
        "Classes": listed(names, MOST_CLASSES),
        "Loss": loss,
    }
