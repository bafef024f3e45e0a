"""What a study finds: a risk, a difference between two classifiers, and the parts of a change."""

from dataclasses import dataclass

import pandas as pd

from shiftlib._display import (
    MOST_LEFT_OUT,
    NotedFrame,
    counted,
    level_text,
    percent,
    rounded,
    signed,
    span,
)
from shiftlib._tables.rates import ROUNDING


@dataclass(frozen=True)
class Risk:
    value: float
    low: float
    high: float
    labels: int
    skipped: int
    unlabelled_share: float  # of the rows in question: those for which no label stands
    level: float

    @property
    def partial(self) -> bool:
        """Whether `value` leaves out too many rows to be shown."""
        return self.unlabelled_share > MOST_LEFT_OUT

    @property
    def caveat(self) -> str:
        if self.unlabelled_share < ROUNDING:
            return ""
        skipped = f" ({counted(self.skipped, 'listed row')} skipped)" if self.skipped else ""
        share = percent(self.unlabelled_share)
        return (
            f"No label stands for {share} of the rows{skipped}: the interval allows any loss there."
        )

    def __repr__(self) -> str:
        return self._stated("Target risk", rounded(self.value))

    def _stated(self, subject: str, value: str) -> str:
        labels = f"from {counted(self.labels, 'target label')}, with no shift assumption"
        ends, level = span(self.low, self.high), level_text(self.level)
        if self.partial:
            return f"{subject} in {ends}, a {level} interval {labels}\n{self.caveat}"
        return f"{subject} {value} {labels}\n{level} interval {ends}\n{self.caveat}".strip()


@dataclass(frozen=True, repr=False)
class Comparison(Risk):
    share: float  # of the target rows: those on which the two classifiers differ

    def __repr__(self) -> str:
        differ = f"They differ on {percent(self.share)} of the target, and only those rows count."
        return f"{differ}\n" + self._stated("Rival's risk minus ours", signed(self.value))


@dataclass(frozen=True)
class Change:
    mix: float  # R_covariate - R_S
    rates: float  # R_T - R_covariate
    low: float  # the interval for `rates`
    high: float
    level: float

    def __repr__(self) -> str:
        return (
            f"The risk changed by {signed(self.mix + self.rates)}: {signed(self.mix)} from the mix "
            f"of cells, and {signed(self.rates)} from the rates within them\n"
            f"{level_text(self.level)} interval for the rates' part {span(self.low, self.high)}"
        )


class Sweep(NotedFrame):
    """The table of `Study.thresholds`, which a notebook shows with its curve."""

    def _ipython_display_(self) -> None:
        from IPython.display import display

        from shiftlib.figures.reports import sweep_chart

        display(NotedFrame.of(self, self.attrs["note"]), sweep_chart(self))


def estimates(risks: list[Risk]) -> dict[str, pd.api.extensions.ExtensionArray | list[float]]:
    """The columns that a table of risks ends on. A value for part of its rows is <NA>."""
    return {
        "value": pd.array([None if risk.partial else risk.value for risk in risks], "Float64"),
        "low": [risk.low for risk in risks],
        "high": [risk.high for risk in risks],
    }


def table_note(risks: list[Risk]) -> str:
    note = f"The intervals are at {level_text(risks[0].level)}, with no shift assumption."
    if any(risk.partial for risk in risks):
        note += " Where too few rows have a label to stand for them, there is only the interval."
    return note
