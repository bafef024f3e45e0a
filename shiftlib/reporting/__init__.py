"""The report: every risk beside its assumption, for a colleague who has not taken the course.

`assembly` gathers `records`, with `rows`, `verdicts` and `checks`. Only then does `wording` put
them into words, and `layout` onto a page.
"""

from collections.abc import Mapping
from functools import partial

import numpy as np

from shiftlib import _evidence, labelling
from shiftlib._input import arguments
from shiftlib._study import forecast
from shiftlib._study.results import Risk
from shiftlib._tables.rates import WITHIN_CELL, mean_loss
from shiftlib.errors import InvalidInput, NoSupport
from shiftlib.intervals import INTERVALS
from shiftlib.problem import Problem, require_valid
from shiftlib.reporting.assembly import Audited, assembled
from shiftlib.reporting.layout import Report
from shiftlib.reporting.records import Asked
from shiftlib.weights import WeightedRisk


def report(
    problem: Problem,
    *,
    weighted: WeightedRisk | NoSupport | None = None,
    audit: labelling.Audit | None = None,
    populations: tuple[str, str] = ("the source", "the target"),
    about: Mapping[str, object] | None = None,
    interval: str = "wilson",
    level: float = 0.95,
    rng: arguments.Seed = 0,
) -> Report:
    """A short page: the risk, each estimate with its assumption, and precision and recall.

    Bounds and checks are folded below it. A model that fails is a row that says why, and one that
    the data speak against says so.

    Parameters
    ----------
    problem : Problem
        The finer its cells, the more they can show against label shift.
    weighted : WeightedRisk or NoSupport, optional
        Covariate shift on features: the result of `risk_from_features` or `weighted_risk` for the
        problem's loss, or the `NoSupport` that was raised. The interval counts both samples.
    audit : Audit, optional
        The result of `audit`. It comes first, and each assumption is tested against it.
    populations : (str, str)
        What to call the source and the target.
    about : dict, optional
        Further facts to list, such as the files and the features.
    interval : {"wilson", "wald", "clopper-pearson"}
        For the robust bound.
    level : float
    rng : int or numpy.random.Generator

    Returns
    -------
    Report
        It prints and displays, and has `details` (the folded part, as text), `to_frame()` and
        `to_html()`.

    Raises
    ------
    InvalidInput
        If an argument is of the wrong kind, or `weighted` was computed with another loss.

    Examples
    --------
    >>> sl.report(sl.worked_example()).to_frame().risk.round(2).tolist()
    [0.7, 0.66, 0.74, 0.75, 0.73, 0.8]
    """
    arguments.require_choice(interval, INTERVALS, "interval")
    require_valid(problem, level)
    if not isinstance(weighted, WeightedRisk | NoSupport | None):
        raise InvalidInput("weighted must be the result of risk_from_features or weighted_risk.")
    if not isinstance(audit, labelling.Audit | None):
        raise InvalidInput("audit must be the result of audit(problem, labelled).")

    audited, counts = None, np.zeros_like(problem.source)
    if audit is not None:
        audit = labelling.audit(problem, audit.labelled, level=level)
        counts = audit.labelled
        risk = Risk(
            value=audit.value,
            low=audit.low,
            high=audit.high,
            labels=int(counts.sum()),
            skipped=0,
            unlabelled_share=audit.unlabelled_share,
            level=level,
        )
        audited = Audited(risk, audit.p_values, partial(_evidence.of_audit, problem, audit))

    def labels_needed(margin: float) -> int:
        e, n = mean_loss(counts, problem.losses, WITHIN_CELL), counts.sum(axis=WITHIN_CELL)
        return forecast.labels_needed(problem, margin, e, n, int(n.sum()), level)

    return assembled(
        problem,
        weighted=weighted,
        audited=audited,
        labels_needed=labels_needed,
        asked=Asked(groups={}, rivals={}, sweeps={}),
        populations=arguments.two_names(populations, "populations"),
        about=about or {},
        interval=interval,
        level=level,
        rng=rng,
    )
