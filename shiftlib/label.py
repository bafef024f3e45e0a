"""Label shift (chapter 3): each class keeps its pattern over the cells, and so its error rate.

q = U π        R_T = Σ_y π_y r_y
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from shiftlib._display import by_label, listed, rounded
from shiftlib._input.arguments import Labels
from shiftlib._tables import cells
from shiftlib._tables.rates import ROUNDING, WITHIN_CLASS, conditional, mean_loss, resized
from shiftlib.em import most_likely_mixture
from shiftlib.errors import Infeasible, NotIdentified
from shiftlib.problem import Problem, require_valid

SINGULAR = 1e12  # a condition number past this leaves a solution under four good digits
TAKES_PART = 1e-6  # a class's weight in a confusion is rounding error below this


def label_shift_risk(problem: Problem, *, constrained: bool = False) -> LabelShiftRisk:
    """The target risk if P(cell given Y) transfers.

    Parameters
    ----------
    problem : Problem
        If it has more cells than classes, the cells are merged by prediction.
    constrained : bool
        Where the solution is infeasible, use the most likely valid prevalence.

    Returns
    -------
    LabelShiftRisk
        `value`; `prevalence`, one for each class; `world`, the target table that the assumption
        implies; `on_edge`, whether a prevalence is 0; `constrained`, whether it had to be; and
        `absorbed_share`, the target rows that
        merging hid in cells that the source never saw.

    Raises
    ------
    Infeasible
        If a prevalence is negative, and `constrained` is false.
    NotIdentified
        If classes look alike, or one has no source rows or is never predicted.
    NoSupport
        If, even after merging, a cell has target rows and no source rows.

    Examples
    --------
    >>> sl.label_shift_risk(sl.worked_example())
    Target risk 0.740 if P(cell given Y) transfers
    Prevalence of class 0 = 0.120, class 1 = 0.880
    """
    table = require_identified(square_view(require_valid(problem)).table)
    U = conditional(table.source, WITHIN_CLASS)  # P_S(cell given class)
    q = conditional(table.target)  # P_T(cell)
    r = mean_loss(table.source, table.losses, WITHIN_CLASS)  # E_S[loss given class]

    pi = solve(U, q)  # q = U π
    if infeasible := bool(is_infeasible(pi)):
        if not constrained:
            raise _infeasible(pi, table.classes)
        pi, _ = most_likely_mixture(U[q > 0].T, q[q > 0], tol=1e-12)
    pi = conditional(np.maximum(pi, 0))  # removes rounding error only

    return LabelShiftRisk(
        value=float(pi @ r),  # R_T = Σ π_y r_y
        prevalence=pi,
        world=resized(problem.source, pi, WITHIN_CLASS),
        on_edge=bool(pi.min() <= ROUNDING),
        constrained=infeasible,
        absorbed_share=cells.unseen_share(problem),
        classes=problem.classes,
        assumption=assumption(table),
    )


def solve(U: np.ndarray, q: np.ndarray) -> np.ndarray:
    """The π for which q = U π, in one table or in each of a stack."""
    return np.linalg.solve(U, q[..., None])[..., 0]


def is_infeasible(pi: np.ndarray) -> np.ndarray:
    return pi.min(axis=-1) < -ROUNDING


def look_alike(U: np.ndarray) -> np.ndarray:
    """Whether different mixtures of the classes give the same shares, so that U has no inverse."""
    return np.linalg.cond(U, 1) > SINGULAR


def square_view(problem: Problem, *, keep_empty: bool = False) -> cells.View:
    """The problem with no more cells than classes, merged by prediction if it has to be.

    A guarantee needs `keep_empty`, because its cells must not depend on which rows turned up.
    """
    k, kept = len(problem.classes), problem.occupied | keep_empty
    if keep_empty and problem.cells_from == "features":
        return cells.by_prediction(problem, np.arange(k))
    if kept.sum() > k:
        return cells.by_prediction(problem, np.unique(problem.predicted[kept]))
    return cells.only_cells(problem, kept)


def raw_prevalence(table: Problem) -> np.ndarray:
    """The one solution for a square table, which may leave [0, 1]."""
    return prevalences(require_identified(table).source, conditional(table.target))


def prevalences(source: np.ndarray, q: np.ndarray) -> np.ndarray:
    """For a stack of square tables: each solution, or zeros where the classes look alike."""
    U = conditional(source, WITHIN_CLASS)
    alike = look_alike(U)[..., None]
    return solve(np.where(alike[..., None], np.eye(U.shape[-1]), U), q) * ~alike


def cell_values(table: Problem) -> np.ndarray:
    """The v for which Σ π_y r_y = Σ q_x v_x, whatever the shares: the ends of chapter 3's line."""
    r = mean_loss(table.source, table.losses, WITHIN_CLASS)
    return solve(conditional(table.source, WITHIN_CLASS).T, r)


def require_identified(table: Problem) -> Problem:
    """The same table, once it is known that q = U π has exactly one solution."""
    cells.require_support(table)
    absent = [label for label, column in zip(table.classes, table.source.T) if not column.any()]
    if absent:
        raise NotIdentified(
            f"Class {listed(absent)} has no source rows, so nothing shows what it looks like.",
            "Label some rows of it, or use robust_bound, which lets it look like anything.",
        )
    if len(table.cells) < len(table.classes):
        never = [label for label in table.classes if label not in table.predictions]
        raise NotIdentified(
            f"Class {listed(never)} is never predicted, so its share cannot be worked out.",
            "If the classifier gives calibrated probabilities, use em_prevalence.",
        )
    U = conditional(table.source, WITHIN_CLASS)
    if look_alike(U):
        confusion = np.abs(np.linalg.svd(U)[2][-1])
        alike = [label for label, part in zip(table.classes, confusion) if part > TAKES_PART]
        raise NotIdentified(
            f"The classes {listed(alike)} look alike: different mixtures of them fill the cells "
            "in the same shares.",
            "Use cells that tell them apart, or robust_bound for a range.",
        )
    return table


def assumption(table: Problem) -> str:
    return f"P({table.cell_word} given Y) transfers"


def _infeasible(pi: np.ndarray, classes: Labels) -> Infeasible:
    return Infeasible(
        f"Label shift needs a negative prevalence ({by_label(classes, pi)}), lowest for class "
        f"{classes[pi.argmin()]!r}. The model may be wrong, but sampling noise alone can do this "
        "when a class is rare in the target.",
        "For the most likely valid prevalence, pass constrained=True.",
        pi,
    )


@dataclass(frozen=True, eq=False)
class LabelShiftRisk:
    value: float
    prevalence: np.ndarray
    world: np.ndarray
    on_edge: bool
    constrained: bool
    absorbed_share: float
    classes: Labels
    assumption: str

    def __repr__(self) -> str:
        edge = "; on the edge of what is feasible" if self.on_edge else ""
        return (
            f"Target risk {rounded(self.value)} if {self.assumption}\nPrevalence of "
            f"{by_label(self.classes, self.prevalence)}{edge}"
        ) + cells.absorbed_note(self.absorbed_share)
