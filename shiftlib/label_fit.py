"""A test of label shift (chapter 3): does any mixture of the classes give the target's shares?

    misfit = the share of target rows that must move to reach the closest mixture, U π
    G = 2 Σ observed · log(observed / expected), over the counts of both samples

If label shift holds, G is about χ², with one degree of freedom for each cell, less one for each
class that the most likely mixture uses. The p-value is the chance of a larger G.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, rel_entr

from shiftlib._display import p_text, percent
from shiftlib._input import arguments
from shiftlib._solvers.fitting import (
    closest_prevalence,
    most_likely_counts,
    pool_rare_cells,
)
from shiftlib._tables.rates import WITHIN_CLASS, conditional
from shiftlib.problem import Problem, require_valid

G_DECIMALS, MISFIT_DECIMALS = 6, 9  # as far as the solvers are exact, so that a perfect fit shows 0


def misfit(source: np.ndarray, target: np.ndarray) -> float:
    """How far is the target from every mixture?"""
    U = conditional(source, WITHIN_CLASS)  # P_S(cell given class)
    q = conditional(target)  # P_T(cell)
    pi = closest_prevalence(U, q)
    excess = np.maximum(q - U @ pi, 0)  # in each cell, the rows that would have to leave
    return round(float(excess.sum()), MISFIT_DECIMALS)


def statistic_and_p_value(source: np.ndarray, target: np.ndarray) -> tuple[float, float]:
    """Could noise in the two samples have put it that far?"""
    expected = most_likely_counts(source, target)  # if label shift holds
    # rel_entr(a, b) is a · log(a / b).
    G = 2 * (rel_entr(source, expected.source).sum() + rel_entr(target, expected.target).sum())
    G = round(max(float(G), 0.0), G_DECIMALS)  # removes rounding error only
    freedom = len(target) - expected.classes_used
    # chdtrc is the upper tail of χ². With no freedom left, some mixture fits exactly.
    p_value = float(chdtrc(freedom, G)) if freedom > 0 else 1.0
    return G, p_value


def label_shift_fit(problem: Problem) -> LabelShiftFit:
    """Test label shift on cells that are not merged by prediction, with noise in both samples.

    Returns
    -------
    LabelShiftFit
        `statistic`, which is G; its `p_value`; `misfit`, the share of target rows that would
        have to move to another cell for the closest mixture to fit; and `pooled`, whether G
        needed rare cells to be pooled. A good fit confirms nothing.

    Raises
    ------
    InvalidInput
        If the table has over 10,000 cells times classes.

    Notes
    -----
    With two cells, G is about the square of the gap in standard deviations. The p-value
    counts a gap on either side of the edge, though only one side is infeasible. So there it is
    about twice the chance of so large a gap, and errs toward keeping label shift.

    χ² raises false alarms on cells with few rows. So for G and the p-value, a run of such cells
    is pooled until it is large enough. The misfit is always that of the cells as given. In rare
    cells it is partly noise, so read it with the p-value.

    A class with no source rows could look like anything, so then every target fits.

    Examples
    --------
    >>> source = sl.worked_example().source
    >>> sl.label_shift_fit(sl.Problem.from_counts(source, [90, 10], [0, 1]))
    Test of label shift: p = 0.00053, misfit 15% of target rows
    """
    arguments.require_entries(require_valid(problem).source.size, "The test of label shift is")
    if not problem.source.any(axis=WITHIN_CLASS).all():
        return LabelShiftFit(statistic=0.0, p_value=1.0, misfit=0.0, pooled=False)
    source, target = pool_rare_cells(problem)
    G, p_value = statistic_and_p_value(source, target)
    return LabelShiftFit(
        statistic=G,
        p_value=p_value,
        misfit=misfit(problem.source, problem.target),
        pooled=bool(len(target) < problem.occupied.sum()),
    )


@dataclass(frozen=True)
class LabelShiftFit:
    statistic: float
    p_value: float
    misfit: float
    pooled: bool

    def __repr__(self) -> str:
        pooled = " (with rare cells pooled)" if self.pooled else ""
        return (
            f"Test of label shift: {p_text(self.p_value)}{pooled}, "
            f"misfit {percent(self.misfit)} of target rows"
        )
