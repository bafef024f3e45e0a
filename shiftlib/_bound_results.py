"""The results of the three bounds, and how each is shown."""

from dataclasses import dataclass

import numpy as np

from shiftlib._display import level_text, percent, rounded, span
from shiftlib._tables.cells import absorbed_note

Ranges = dict[str, tuple[float, float] | None]  # each model's lowest and highest risk, if it fits


@dataclass(frozen=True, eq=False)
class RobustBound:
    value: float
    model: str
    witness: np.ndarray
    ranges: Ranges
    absorbed_share: float
    uncertainty_set: str
    assumptions: dict[str, str]

    def __repr__(self) -> str:
        return (
            f"Robust bound {rounded(self.value)} over {self.uncertainty_set}"
            f"{_range_lines(self.ranges, self.assumptions)}{absorbed_note(self.absorbed_share)}"
        )


@dataclass(frozen=True)
class ConfidenceBound:
    value: float
    ranges: Ranges
    level: float
    assumptions: dict[str, str]

    def __repr__(self) -> str:
        return (
            f"Target risk at most {rounded(self.value)} with {level_text(self.level)} confidence, "
            f"if one of these holds{_range_lines(self.ranges, self.assumptions)}"
        )


@dataclass(frozen=True, eq=False)
class SensitivityBound:
    low: float
    high: float
    best_world: np.ndarray
    worst_world: np.ndarray
    frozen_share: float  # target rows in cells where a source rate of zero stays zero
    gamma: float
    assumption: str

    def __repr__(self) -> str:
        text = (
            f"Target risk in {span(self.low, self.high)} if {self.assumption} up to a factor "
            f"{self.gamma:g} in the odds"
        )
        if self.frozen_share:
            text += (
                f"\n{percent(self.frozen_share)} of target rows are in cells where a label that "
                "the source never showed stays impossible."
            )
        return text


def _range_lines(ranges: Ranges, assumptions: dict[str, str]) -> str:
    dropped = "dropped out: no label-shift world fits"
    return "".join(
        f"\n  {assumptions[model]}: {span(*ends) if ends else dropped}"
        for model, ends in ranges.items()
    )
