"""A problem (chapter 1): counts over cells and classes, a prediction in each cell, and a loss.

R = Σ_x q_x e_x

In any world, cell x has the share q_x, and the mean loss e_x. With the target's own shares and
rates this is exact: R_T = q_a e^T_a + q_b e^T_b.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from shiftlib._display import as_html, rounded
from shiftlib._input import arguments, tables
from shiftlib._input.arguments import Column, Features, Labels
from shiftlib._tables.rates import WITHIN_CELL, mean_loss
from shiftlib.errors import InvalidInput


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """What is known. Build one with `from_counts` or `from_samples`."""

    source: np.ndarray  # labelled rows, cells by classes
    target: np.ndarray  # unlabelled rows in each cell
    predicted: np.ndarray  # g(x): each cell's prediction, as a position in `classes`
    loss: np.ndarray  # ℓ, as loss[true][predicted]
    cells: Labels
    classes: Labels
    cells_from: Literal["counts", "features", "predictions"] = "counts"
    cut_from_data: bool = False  # whether these rows set the cells' edges, as in chapter 10's bands

    @property
    def losses(self) -> np.ndarray:
        """ℓ(g(x), y): the loss of a row in each cell with each true label, cells by classes."""
        return self.loss.transpose()[self.predicted]

    def risk(self, table: ArrayLike) -> float:
        """The true risk of a target world: a table of probabilities, cells by classes.

        Examples
        --------
        >>> round(sl.worked_example().risk([[0.04, 0.66], [0.08, 0.22]]), 2)
        0.74
        """
        world = tables.world(table, self.cells, self.classes)
        q = world.sum(axis=WITHIN_CELL)
        e = mean_loss(world, self.losses, WITHIN_CELL)
        return float(q @ e)  # R = Σ q_x e_x

    @classmethod
    def from_counts(
        cls,
        source: ArrayLike,
        target: ArrayLike,
        predictions: Iterable[Hashable],
        *,
        cells: Iterable[Hashable] | None = None,
        classes: Iterable[Hashable] | None = None,
        loss: ArrayLike | None = None,
    ) -> Problem:
        """A problem from M × K source counts, M target counts and each cell's predicted label.

        Parameters
        ----------
        source : array_like, M by K
            Labelled rows in each cell and class.
        target : array_like, length M
            Unlabelled rows in each cell.
        predictions : list, length M
            The class that the classifier predicts in each cell.
        cells, classes : list, optional
            Their names. The defaults are 0, 1, 2 and so on.
        loss : array_like, K by K, optional
            `loss[true][predicted]`, in the order of `classes`. The default is the zero-one loss.

        Raises
        ------
        InvalidInput
            If the counts are not whole, the shapes or pandas labels disagree, a sample is empty,
            a prediction is not a class, or the table is past a limit.

        Examples
        --------
        >>> sl.Problem.from_counts([[200, 300], [400, 100]], [70, 30], predictions=[0, 1]).target
        array([70, 30])
        """
        return cls(*tables.of_counts(source, target, predictions, cells, classes, loss))

    @classmethod
    def from_samples(
        cls,
        y_true: Column,
        y_pred: Column,
        target_pred: Column,
        *,
        x: Features | None = None,
        target_x: Features | None = None,
        classes: Iterable[Hashable] | None = None,
        loss: ArrayLike | None = None,
    ) -> Problem:
        """A problem from held-out source rows and unlabelled target rows, taken by position.

        Parameters
        ----------
        y_true, y_pred : array_like
            The true and the predicted label of each source row.
        target_pred : array_like
            The predicted label of each target row.
        x, target_x : array_like or DataFrame, optional
            One or more discrete columns. A cell is a pair (value of `x`, prediction), or the
            prediction alone without `x`.
        classes : list, optional
            Every possible label. The default is the sorted labels of `y_true`.
        loss : array_like, K by K, optional
            `loss[true][predicted]`. It needs `classes`, unless the labels are 0, 1, 2 and so on.

        Raises
        ------
        InvalidInput
            If values are missing, lengths differ, predictions are scores or unknown labels, two
            labels differ only by type, case or spaces, or the table is past a limit.

        Examples
        --------
        >>> sl.Problem.from_samples(["no", "yes", "no"], ["no", "yes", "yes"], ["yes"]).source
        array([[1, 0],
               [1, 1]])
        """
        table = tables.of_rows(y_true, y_pred, target_pred, x, target_x, classes, loss)
        return cls(*table, cells_from="predictions" if x is None else "features")

    @property
    def predictions(self) -> Labels:
        return tuple(self.classes[position] for position in self.predicted)

    @property
    def occupied(self) -> np.ndarray:
        """Which cells have a row in either sample."""
        return self.source.any(axis=1) | (self.target > 0)

    @property
    def cell_word(self) -> str:
        """What a result calls a cell when it states its assumption."""
        return "prediction" if self.cells_from == "predictions" else "cell"

    def __post_init__(self) -> None:
        for array in (self.source, self.target, self.predicted, self.loss):
            array.flags.writeable = False

    def __repr__(self) -> str:
        return self._table().to_string(max_rows=12, max_cols=8)

    def _repr_html_(self) -> str:
        return as_html(self._table().to_html(max_rows=12, max_cols=8))

    def _table(self) -> pd.DataFrame:
        table = pd.DataFrame(
            self.source,
            index=pd.Index([str(cell) for cell in self.cells]),
            columns=[f"source Y={label}" for label in self.classes],
        ).assign(target=self.target, prediction=self.predictions)
        return table.rename_axis(columns="cell")


def source_risk(problem: Problem) -> SourceRisk:
    """The mean loss of the labelled rows. It is the target's risk too, if nothing shifts.

    Examples
    --------
    >>> round(sl.source_risk(sl.worked_example()).value, 2)
    0.7
    """
    require_valid(problem)
    P_S = problem.source / problem.source.sum()
    return SourceRisk(problem.risk(P_S))  # R_S: the same sum, in the source's own world


@dataclass(frozen=True)
class SourceRisk:
    value: float

    def __repr__(self) -> str:
        return f"Source risk {rounded(self.value)} (the target's too, if nothing shifts)"


def worked_example() -> Problem:
    """The table that the course is built on.

    Examples
    --------
    >>> sl.worked_example()
    cell  source Y=0  source Y=1  target  prediction
    a            200         300      70           0
    b            400         100      30           1
    """
    return Problem.from_counts([[200, 300], [400, 100]], [70, 30], [0, 1], cells=["a", "b"])


def require_valid(problem: Problem, level: float = 0.95) -> Problem:
    """The check that every public function starts with. `level` is that of its interval."""
    if not isinstance(problem, Problem):
        raise InvalidInput(
            f"Pass a Problem, not a {type(problem).__name__}. Build one with "
            "Problem.from_samples(y_true, y_pred, target_pred) or Problem.from_counts."
        )
    arguments.require_level(level)
    return problem
