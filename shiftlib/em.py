"""EM (chapter 7): the prevalence π that comes back unchanged from one round.

    new π_y = the target's mean of   s_y(x) π_y / π^S_y,   rescaled to sum to 1 over y

Here s_y(x) is the classifier's probability of class y, and π^S is the source's prevalence.
"""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from shiftlib._display import by_label, progress
from shiftlib._input import arguments
from shiftlib._input.probabilities import with_prior
from shiftlib._solvers.mixture import newton_step, require_no_twin, require_one_peak
from shiftlib.errors import InvalidInput

MAX_ROUNDS = 1000  # a guard against endless loops, far above what the Newton steps need


def em_round(pi: np.ndarray, ratios: np.ndarray, q: np.ndarray | float) -> np.ndarray:
    """The next guess. `ratios[y, x]` is s_y(x) / π^S_y, and q is each x's share of the target."""
    totals = pi @ ratios  # multiply by π_y, and add over the classes: one total for each x
    return pi * (ratios @ (q / totals))  # rescale each x by its total, and average over the target


def most_likely_mixture(
    ratios: np.ndarray, q: np.ndarray | float, tol: float, max_iter: int = MAX_ROUNDS
) -> tuple[np.ndarray, bool]:
    """Repeat the round until nothing changes. Give the last π, and whether it had settled."""
    pi = np.full(len(ratios), 1 / len(ratios))
    for _ in progress(range(max_iter), "EM"):
        previous = pi
        pi = em_round(pi, ratios, q)
        pi, likelihood = newton_step(pi, ratios, q)  # a short cut to the same answer
        if np.abs(pi - previous).max() < tol:
            require_one_peak(likelihood)  # on a flat ridge, any π along it would settle
            return pi, True
    return pi, False


def em_prevalence(
    target_probabilities: ArrayLike,
    source_prevalence: ArrayLike,
    *,
    tol: float = 1e-7,
    max_iter: int = MAX_ROUNDS,
) -> EMPrevalence:
    """The prevalence under which the target rows are most likely, if label shift holds.

    Parameters
    ----------
    target_probabilities : array_like or DataFrame
        Calibrated P_S(class given x): a row for each target row, and a column for each class.
    source_prevalence : array_like or Series
        The classes' shares in the source. A Series is matched to the columns by label, and
        unnamed columns are 0, 1, and so on. Against those, any other labels must be in
        scikit-learn's order, which is sorted.
    tol : float
        Stop once no prevalence moves by more than this.
    max_iter : int
        Stop, with a warning, after this many rounds.

    Returns
    -------
    EMPrevalence
        `prevalence`, in the order of the columns; their `classes`; and `converged`.

    Raises
    ------
    NotIdentified
        If the classes look alike, up to rounding, or one has no source rows.
    InvalidInput
        If the probabilities are all 0 or 1, do not sum to 1, or do not match the classes.

    Notes
    -----
    Chapter 7 starts from the source's prevalence, and uses rounds of EM alone. Those crawl when
    classes look alike or a prevalence is near 0. So here each is followed by a step of Newton's
    method, and the start is equal prevalences. The likelihood has one peak, so the answer is
    the same.

    Examples
    --------
    >>> sl.em_prevalence([[0.4, 0.6]] * 70 + [[0.8, 0.2]] * 30, [0.6, 0.4]).prevalence.round(6)
    array([0.12, 0.88])
    """
    s, prior, classes = with_prior(target_probabilities, source_prevalence)
    arguments.require_positive_integer(max_iter, "max_iter")
    if not (isinstance(tol, Real) and tol > 0):
        raise InvalidInput(f"tol must be a positive number, but it is {tol!r}.")

    ratios = np.divide(s.T, prior[:, None], order="C")  # each class contiguous, for speed
    pi, converged = most_likely_mixture(ratios, 1 / len(s), tol, max_iter)

    require_no_twin(pi, ratios)  # two classes with the same ratios could trade their shares
    if not converged:
        message = f"EM has not converged after {max_iter} rounds. Raise max_iter."
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return EMPrevalence(pi, converged, classes)


@dataclass(frozen=True, eq=False)
class EMPrevalence:
    prevalence: np.ndarray
    converged: bool
    classes: arguments.Labels

    def __repr__(self) -> str:
        stopped = "" if self.converged else " (not converged)"
        return (
            f"Prevalence of {by_label(self.classes, self.prevalence)}\n"
            f"if P(X given Y) transfers and the probabilities are calibrated{stopped}"
        )
