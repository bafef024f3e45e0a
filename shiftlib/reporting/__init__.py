"""The report: every risk beside its assumption, for a colleague who has not taken the course.

`findings` gathers the numbers, `wording` puts them into words, and `page` lays those out with
its `charts`.
"""

from collections.abc import Mapping

import numpy as np

from shiftlib import confusion, labelling
from shiftlib._input import arguments
from shiftlib._solvers.forecast import SoFar
from shiftlib._tables.rates import WITHIN_CELL
from shiftlib.errors import InvalidInput, NoSupport
from shiftlib.intervals import INTERVALS
from shiftlib.problem import Problem, require_valid
from shiftlib.reporting.findings import Asked, Audited, Setting, gathered
from shiftlib.reporting.page import Report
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
    """A short page: the risk from labels or under each assumption, and precision and recall.

    Bounds and checks are folded below it, with any evidence against an assumption. A model that
    has no estimate says why.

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

    audited = None
    if audit is not None:
        audit = labelling.audit(problem, audit.labelled, level=level)
        filled = problem.target > 0
        chances = audit.labelled.sum(axis=WITHIN_CELL)[filled] / problem.target[filled]
        audited = Audited(SoFar.of(audit), confusion.shares_in(audit), audit, np.ptp(chances) == 0)
    setting = Setting(
        populations=arguments.two_names(populations, "populations"),
        about=arguments.facts(about),
        level=level,
        interval=interval,
        rng=rng,
    )
    return Report.of(gathered(problem, setting, weighted, audited, Asked()))
