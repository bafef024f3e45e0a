"""The charts of a report, and of a sweep over thresholds."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.ticker import PercentFormatter

from shiftlib.figures.picture import BOUND, SOURCE, STYLES, TRUTH, Picture, Style, own_style
from shiftlib.reporting.findings import Row
from shiftlib.reporting.wording import Units

LONGEST_NAME = 48  # characters: what fits across the chart, with its figure
ROW_HEIGHT, AXIS_HEIGHT = 0.56, 0.65  # inches: a name above each bar, and the scale below them
TYPE_SIZE = 13  # points, since a saved report is read on phones, where the chart is halved
ON_WHITE = {"facecolor": "white", "edgecolor": "none", "pad": 0}  # to hide the grid behind text


@own_style()
def risk_chart(rows: Sequence[Row], units: Units) -> Picture:
    """Estimates with their intervals, and bounds as arrows."""
    captions = [_caption(row, units) for row in rows]
    height = AXIS_HEIGHT + ROW_HEIGHT * len(rows)
    picture = Picture(f"A chart of risks. {'; '.join(captions)}.", height)
    axes = picture.panel(0.04, 0.96, AXIS_HEIGHT / height, 1, yticks=[])
    for place, (row, caption) in enumerate(zip(rows, captions)):
        style = _style(row)
        if place:  # or a name could be read with the bar above it
            axes.axhline(place - 0.7, color=SOURCE.colour, alpha=0.3, linewidth=0.8)
        axes.remark(0, place - 0.42, caption, style, ha="left", size=TYPE_SIZE, bbox=ON_WHITE)
        axes.interval(place, row.risk, (row.low, row.high), style)
        if row.low is None and row.risk is not None:
            arrow = {"arrowstyle": "<-", "color": style.colour, "linewidth": 1.5}
            tip = row.risk, place
            axes.annotate("", tip, (-24, 0), textcoords="offset points", arrowprops=arrow)
    axes.margins(x=0.12)
    axes.set_ylim(len(rows) - 0.7, -0.7)
    axes.locator_params(axis="x", nbins=6, steps=[1, 2, 5, 10])
    axes.tick_params(labelsize=TYPE_SIZE)
    axes.set_xlabel(units.measure, size=TYPE_SIZE)
    if units.is_rate:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x", color=SOURCE.colour, alpha=0.15)
    return picture


@own_style()
def sweep_chart(sweep: pd.DataFrame) -> Picture:
    """The table of `Study.thresholds` as a curve in its band."""
    picture = Picture(
        "The change in risk at each threshold, with its interval. Below zero, that threshold "
        "beats the present classifier."
    )
    axes = picture.panel(0.12, 0.97, top=0.96, xlabel="threshold", ylabel="change in risk")
    axes.axhline(0, label="the present classifier", **SOURCE.line())
    axes.fill_between(sweep.threshold, sweep.low, sweep.high, color=BOUND.colour, alpha=0.18, lw=0)
    values = sweep.value.astype(float)
    axes.plot(sweep.threshold, values, marker=BOUND.marker, **BOUND.line(linestyle="-"))
    axes.legend(frameon=False)
    return picture


def _caption(row: Row, units: Units) -> str:
    if row.risk is None:
        figure = "no estimate" if row.low is None else "a range only"
    else:
        figure = f"{'at most ' * (row.low is None)}{units.number(row.risk)}"
    return f"{row.name[:LONGEST_NAME]}{'…' * (len(row.name) > LONGEST_NAME)}: {figure}"


def _style(row: Row) -> Style:
    if row.kind == "estimate":
        return STYLES["label" if row.model == "label" else "covariate"]
    return {"audit": TRUTH, "source": SOURCE}.get(row.kind, BOUND)
