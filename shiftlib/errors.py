"""The ways in which a question about target risk has no answer."""

import numpy as np


class ShiftError(ValueError):
    """The base of every error that shiftlib raises. A report gives the cause without the advice."""

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(f"{cause} {advice}".strip())
        self.cause = cause


class InvalidInput(ShiftError):
    """The arguments do not describe a problem."""


class NothingToDraw(InvalidInput):
    """Every row that a draw could list is on a list already."""


class NoSupport(ShiftError):
    """The target has rows of a kind that the source never saw."""


class NotIdentified(ShiftError):
    """Several prevalences fit the target equally well."""


class Infeasible(ShiftError):
    """No label-shift world fits. `prevalence` is the raw solution, where there is one."""

    def __init__(self, cause: str, advice: str = "", prevalence: np.ndarray | None = None) -> None:
        super().__init__(cause, advice)
        self.prevalence = prevalence
