"""The course's pictures. Each function returns a matplotlib figure that carries its alt text."""

from typing import Any

from shiftlib.figures.charts import curves, histograms, risk_lines
from shiftlib.figures.comparisons import dots, real_pairs, scoreboard
from shiftlib.figures.diagrams import causes, mixtures
from shiftlib.figures.mosaics import (
    labels_on_the_mosaic,
    precision_and_recall,
    transfer,
    what_we_see,
    worlds,
)
from shiftlib.figures.picture import Picture
from shiftlib.figures.populations import populations
from shiftlib.figures.squares import four_numbers

__all__ = [
    "causes",
    "curves",
    "dots",
    "four_numbers",
    "histograms",
    "labels_on_the_mosaic",
    "populations",
    "precision_and_recall",
    "mixtures",
    "real_pairs",
    "report_chart",
    "risk_lines",
    "scoreboard",
    "transfer",
    "what_we_see",
    "worlds",
]


def report_chart(report: Any, *, bounds: bool = True) -> Picture:
    """Every figure of a report as one chart or, without `bounds`, the chart on its page."""
    return report._chart(bounds)
