"""Covariate shift (chapter 2): each cell keeps its error rate, and takes the target's share.

R_T = Σ_x q_x e_x
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from shiftlib._display import rounded
from shiftlib._tables.cells import require_support
from shiftlib._tables.rates import WITHIN_CELL, conditional, mean_loss, ratio, resized
from shiftlib.problem import Problem, require_valid


def covariate_shift_risk(problem: Problem) -> CovariateShiftRisk:
    """The target risk if P(Y given cell) transfers.

    Returns
    -------
    CovariateShiftRisk
        `value`; `weights`, one for each cell; their `effective_sample_size`; and `world`, the
        target table that the assumption implies.

    Raises
    ------
    NoSupport
        If a cell has target rows and no source rows.

    Examples
    --------
    >>> sl.covariate_shift_risk(sl.worked_example())
    Target risk 0.660 if P(Y given cell) transfers (effective sample size 862)
    """
    require_support(require_valid(problem))
    q = conditional(problem.target)  # P_T(cell)
    e = cell_rates(problem)  # E_S[loss given cell]
    risk = q @ e  # R_T = Σ q_x e_x

    rows = problem.source.sum(axis=WITHIN_CELL)
    weights = ratio(q, conditional(rows))  # r(x) = p_T(x) / p_S(x)
    return CovariateShiftRisk(
        value=float(risk),
        weights=weights,
        effective_sample_size=effective_sample_size(weights, rows),
        world=resized(problem.source, q, WITHIN_CELL),
        assumption=assumption(problem),
    )


def cell_rates(problem: Problem) -> np.ndarray:
    return mean_loss(problem.source, problem.losses, WITHIN_CELL)


def effective_sample_size(weights: np.ndarray, rows: np.ndarray | int = 1) -> float:
    """(Σw)² / Σw², where `rows` source rows carry each weight."""
    return float((rows * weights).sum() ** 2 / (rows * weights**2).sum())


def supported_shares(source: np.ndarray, q: np.ndarray) -> np.ndarray:
    """For a stack of tables: each cell's target share, or 0 if it has no source rows."""
    return q * source.any(axis=WITHIN_CELL)


def assumption(problem: Problem) -> str:
    return f"P(Y given {problem.cell_word}) transfers"


def title(problem: Problem) -> str:
    """Coarser cells make another assumption (chapter 7), which needs another name."""
    return "reweighted predictions" if problem.cells_from == "predictions" else "covariate shift"


@dataclass(frozen=True, eq=False)
class CovariateShiftRisk:
    value: float
    weights: np.ndarray
    effective_sample_size: float
    world: np.ndarray
    assumption: str

    def __repr__(self) -> str:
        return (
            f"Target risk {rounded(self.value)} if {self.assumption} "
            f"(effective sample size {self.effective_sample_size:,.0f})"
        )
