"""Explorers of the robust bound and of sampling error (chapters 4 and 5)."""

from dataclasses import replace

import numpy as np

import shiftlib as sl
from shiftlib._tables.models import BOTH, MODELS
from shiftlib.explorers.mechanism import Draw, Explorer, Try, choice, count_slider, stepped_slider
from shiftlib.figures import charts, tiles
from shiftlib.figures.picture import BOUND, STYLES, Panel, Picture, Style
from shiftlib.intervals import INTERVALS

EXAMPLE = sl.worked_example()
SIZES = [20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000]
ENDLESS_SIZES = [*SIZES, 100_000, 1_000_000]
LAST_WORLDS = (0.333, 0.75)  # the shares of a at which label shift runs out, to three decimals
LOWEST, HIGHEST = 0.45, 0.95  # the risks in view, which leaves the gap wide enough to name
ENDLESS = 10**9  # a sample this many times larger has no visible sampling error
RESAMPLES = 500  # few enough for six bootstraps to keep up with a slider
LIFTS = {"covariate": -0.14, "label": 0.14}  # keep a row's two intervals apart


def worst_case() -> Explorer:
    """Change the set of worlds, and watch its worst member."""
    models = {"both": BOTH, "covariate shift": ("covariate",), "label shift": ("label",)}
    return Explorer(
        _worst_case_scene,
        tries=[
            Try("percent_a", {}, "Move the target"),
            Try("level", {}, "Raise the level"),
            Try("percent_a", {"percent_a": 80}, "80% of rows in a"),
        ],
        percent_a=count_slider("Target rows in a, per cent", 70, 100),
        rows=stepped_slider("Target rows", 100, SIZES),
        level=stepped_slider("Level, per cent", 95, [50, 80, 90, 95, 99, 99.9]),
        interval=choice("Interval", {name: key for key, name in INTERVALS.items()}),
        models=choice("Models", models),
    )


def three_uncertainties() -> Explorer:
    """Grow either sample, in the same proportions, and see which gap never closes."""
    target = stepped_slider("Unlabelled target rows", 100, ENDLESS_SIZES)
    source = stepped_slider("Labelled source rows", 1_000, ENDLESS_SIZES)
    tries = [
        Try("target_rows", {}, "Grow the target"),
        Try("source_rows", {"target_rows": 1_000_000}, "A million target rows"),
        Try("source_rows", {"target_rows": 50}, "50 target rows"),
    ]
    return Explorer(_uncertainty_scene, tries, target_rows=target, source_rows=source)


def _worst_case_scene(picture: Picture) -> Draw:
    lines = charts.risk_panel(picture, 0.58)
    mosaic = tiles.square(picture, 0.68, 0.98, top=0.87)

    def draw(percent_a: int, rows: int, level: float, interval: str, models: tuple[str]) -> str:
        charts.draw_risk_lines(lines, EXAMPLE, models)
        count = round(rows * percent_a / 100)
        problem = replace(EXAMPLE, target=np.array([count, rows - count]))
        low, high = sl.share_interval(count, rows, interval=interval, level=level / 100)
        lines.axvspan(float(low), float(high), color="black", alpha=0.1)
        ends = f"{_end_text(float(low))} to {_end_text(float(high))}"
        seen = f"With {count:,} of {rows:,} rows in a, the interval is {ends}."
        try:
            bound = sl.robust_bound(problem, interval=interval, level=level / 100, models=models)
        except sl.Infeasible:
            mosaic.write(0.5, 0.5, "The set is empty:\nthere is no bound", size=13)
            return f"{seen} No label-shift world has such a share, so the set is empty."
        charts.draw_bound(lines, bound.witness, bound.value)
        tiles.draw_mosaic(mosaic, problem, bound.witness.round(9), BOUND)
        mosaic.heading("The worst world", BOUND)
        dropped = " Label shift has dropped out." if None in bound.ranges.values() else ""
        return f"{seen} The bound is {bound.value:.3f}, reached under {bound.model} shift.{dropped}"

    return draw


def _end_text(end: float) -> str:
    """An end must not round to the share of a last world, and so hide which side it is on."""
    return f"{end:.5f}" if round(end, 3) in LAST_WORLDS else f"{end:.3f}"


def _uncertainty_scene(picture: Picture) -> Draw:
    axes = picture.panel(0.22, 0.97, xlim=(LOWEST, HIGHEST), ylim=(2.6, -0.9), xlabel="target risk")
    axes.set_yticks(range(3), ["target sampling", "source sampling", "both together"])
    risks = {name: model.estimate(EXAMPLE).value for name, model in MODELS.items()}
    gap = risks["label"] - risks["covariate"]
    axes.axvspan(risks["covariate"], risks["label"], color="0.93")
    axes.write(risks["covariate"] + gap / 2, -0.62, "structural\ngap")
    for model, side in {"covariate": "right", "label": "left"}.items():
        risk, style = risks[model], STYLES[model]
        axes.axvline(risk, **style.line(linewidth=1))
        axes.write(risk, -1.1, f"{model} shift {risk:.2f}", style, ha=side, weight="bold")

    def draw(target_rows: int, source_rows: int) -> str:
        source = EXAMPLE.source * source_rows // EXAMPLE.source.sum()
        target = EXAMPLE.target * target_rows // EXAMPLE.target.sum()
        only_target = replace(EXAMPLE, source=source * ENDLESS, target=target)
        only_source = replace(EXAMPLE, source=source, target=target * ENDLESS)
        both = replace(EXAMPLE, source=source, target=target)
        widths = {}
        for model, risk in risks.items():
            for row, problem in enumerate([only_target, only_source, both]):
                ends = sl.bootstrap(problem, model, resamples=RESAMPLES, rng=0)
                _draw_interval(axes, row + LIFTS[model], risk, ends.low, ends.high, STYLES[model])
            widths[model] = ends.high - ends.low
        return (
            f"With {source_rows:,} source rows and {target_rows:,} target rows, the bottom "
            f"intervals are {widths['covariate']:.3f} and {widths['label']:.3f} wide. "
            f"The gap between the two assumptions is {gap:.3f}."
        )

    return draw


def _draw_interval(
    axes: Panel, row: float, risk: float, low: float, high: float, style: Style
) -> None:
    """An arrowhead marks an end that is out of view."""
    axes.interval(row, risk, (low, high), style)
    if low < LOWEST:
        axes.plot(LOWEST + 0.005, row, **style.point(marker="<"))
    if high > HIGHEST:
        axes.plot(HIGHEST - 0.005, row, **style.point(marker=">"))
