"""Lines and histograms, labelled where they lie."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shiftlib._display import percent
from shiftlib._tables.models import BOTH
from shiftlib._tables.rates import WITHIN_CLASS, conditional
from shiftlib.bounds import covariate_line, label_line, robust_bound
from shiftlib.errors import InvalidInput
from shiftlib.figures.picture import (
    BOUND,
    COVARIATE,
    LABEL,
    SOURCE,
    STYLES,
    TRUTH,
    Panel,
    Picture,
    own_style,
)
from shiftlib.intervals import share_interval
from shiftlib.problem import Problem

Series = Mapping[str, tuple[ArrayLike, str]]  # a name, its values and its style
Marks = Mapping[str, tuple[float, float, str, str]]  # a name, its x and y, its style and its side
LINE_OF_TYPE = 0.08  # of a panel's height: two names any closer would collide
HAIRLINE = 0.03  # of a panel's height: a gap any smaller is lost in the thickness of two lines
INSET = (0.46, 0.28, 0.32, 0.38)  # left, bottom, width and height, in the room under a peak
STRIP_FILL = 0.85  # of a strip's height, which leaves a gap under the strip above
FAINT = 0.15  # the opacity of a model that is not in the set
SIDES = {"above": ((0, 9), "center"), "below": ((0, -17), "center"), "right": ((7, 5), "left")}


@own_style()
def curves(
    x: ArrayLike, lines: Series, *, alt: str, marks: Marks | None = None, **settings: Any
) -> Picture:
    """Lines over `x`, named at their right ends.

    A style is a key of `STYLES`, and a side one of `SIDES`. The `settings` go to the axes.
    """
    picture = Picture(alt)
    axes = picture.panel(0.1, 0.76, **settings)
    ends = []
    for name, (values, style) in lines.items():
        y = np.broadcast_to(np.asarray(values, dtype=float), np.shape(x))
        axes.plot(x, y, **STYLES[style].line())
        ends.append((y[np.isfinite(y)][-1], name, style))
    bottom, top = axes.get_ylim()
    height = -np.inf
    for end, name, style in sorted(ends):
        height = max((end - bottom) / (top - bottom), height + LINE_OF_TYPE)
        axes.write(1.02, height, name, STYLES[style], ha="left", transform=axes.transAxes)
    for name, (across, up, style, side) in (marks or {}).items():
        axes.plot(across, up, **STYLES[style].point())
        offset, align = SIDES[side]
        where: dict[str, Any] = {"xytext": offset, "textcoords": "offset points", "ha": align}
        axes.annotate(name, (across, up), color=STYLES[style].colour, parse_math=False, **where)
    for level, _ in lines.values():
        if isinstance(level, float):
            _magnify_overshoot(axes, np.asarray(x), lines, level)
    return picture


def _magnify_overshoot(axes: Panel, x: np.ndarray, lines: Series, level: float) -> None:
    """If the lines pass above a level by too little to see, draw that part again, larger."""
    heights = [np.broadcast_to(values, x.shape) for values, _ in lines.values()]
    highest = np.max(heights, axis=0)
    peak, above = highest.max(), x[highest > level]
    excess = peak - level
    if not 0 < excess < HAIRLINE * np.ptp(axes.get_ylim()):
        return
    margin = np.ptp(above) / 4
    inset = axes.inset_axes(INSET, xlim=(above[0] - margin, above[-1] + margin), xticks=[])
    inset.set_ylim(level - excess, peak + excess / 2)
    inset.set_yticks([level, peak], [f"{level:.3f}", f"{peak:.3f}"])
    inset.set_xlabel("magnified", color=SOURCE.colour)
    inset.fill_between(x, level, highest, color="0.85")
    for y, (_, style) in zip(heights, lines.values()):
        inset.plot(x, y, **STYLES[style].line())
    axes.indicate_inset_zoom(inset, edgecolor=SOURCE.colour)


@own_style()
def histograms(
    samples: Series,
    *,
    xlabel: str,
    alt: str,
    bins: int | ArrayLike,
    truth: float | None = None,
    failures: bool = False,
) -> Picture:
    """One strip for each sample, on a shared axis, with the true value through them all.

    `failures` hatches the values below `truth`, where an upper bound fails, and gives their share.
    """
    if failures and truth is None:
        raise InvalidInput("failures=True marks the values below the truth, so pass truth= too.")
    picture = Picture(alt, height=1.3 + 0.75 * len(samples))
    axes = picture.panel(0.25, 0.97, 0.55 / picture.get_figheight(), xlabel=xlabel, yticks=[])
    every_value = np.concatenate([np.ravel(values) for values, _ in samples.values()])
    edges = np.histogram_bin_edges(every_value, bins)
    for row, (name, (values, style)) in enumerate(samples.items()):
        counts, _ = np.histogram(values, edges)
        heights = STRIP_FILL * counts / counts.max() - row
        axes.stairs(heights, edges, baseline=-row, fill=True, color=STYLES[style].colour, alpha=0.8)
        if failures and truth is not None:
            below = np.minimum(edges, truth)
            axes.stairs(heights, below, baseline=-row, fill=True, fc="w", ec="k", hatch="/////")
            failed = f"fails in {percent(float(np.less(values, truth).mean()))}\n(hatched)"
            axes.remark(0.01, 0.55 - row, failed, ha="left")
        axes.axhline(-row, color="grey", linewidth=0.5)
        axes.remark(-0.02, 0.35 - row, name, STYLES[style], ha="right")
    axes.set_ylim(1 - len(samples), 0.95)
    if truth is not None:
        axes.axvline(truth, **STYLES["truth"].line())
        axes.write(truth, 1, f"true risk {truth:.2f}", va="bottom")
    return picture


@own_style()
def risk_lines(problem: Problem) -> Picture:
    """Both models' risks over the Wald interval. The words are placed for the worked example."""
    bound = robust_bound(problem, interval="wald")
    low, high = share_interval(problem.target[0], problem.target.sum(), interval="wald")
    span = f"Over the interval from {low:.2f} to {high:.2f}"
    lines = "the covariate-shift line falls and the label-shift line rises until its worlds run out"
    peak = f"The highest possible point is {bound.value:.2f}."
    picture = Picture(f"Risk against the target's share of a. {span} {lines}. {peak}")
    axes = risk_panel(picture, 0.97, least_share=0.25)
    draw_risk_lines(axes, problem)
    axes.axvspan(float(low), float(high), color="black", alpha=0.1)
    draw_bound(axes, bound.witness, bound.value)
    axes.write(0.89, 0.745, "no such\nworld", LABEL, fontstyle="italic")
    axes.write(float(low + high) / 2, 0.805, "95% Wald\ninterval", STYLES["source"])
    return picture


def risk_panel(picture: Picture, right: float, least_share: float = 0) -> Panel:
    axes = picture.panel(0.1, right, xlim=(least_share, 1), ylim=(0.57, 0.83))
    axes.set(xlabel="target share of a", ylabel="target risk")
    axes.write(0.27, 0.765, "covariate shift", COVARIATE, ha="left")
    axes.write(0.33, 0.645, "label shift", LABEL, ha="left")
    return axes


def draw_risk_lines(axes: Panel, problem: Problem, models: tuple[str, ...] = BOTH) -> None:
    """Each model's risk against the share of the first cell, faint if it is not in `models`."""
    opacity = {model: 1 if model in models else FAINT for model in BOTH}
    every_share, pure_classes = np.array([1, 0]), conditional(problem.source, WITHIN_CLASS)[0]
    cell_rates = covariate_line(problem, every_share)
    class_rates = label_line(problem, pure_classes)
    axes.plot(every_share, cell_rates, **COVARIATE.line(alpha=opacity["covariate"]))
    all_class_0, all_class_1 = zip(pure_classes, class_rates)
    no_worlds = LABEL.line(alpha=opacity["label"], linestyle=":", linewidth=0.8)
    worlds = LABEL.line(alpha=opacity["label"], marker="|", ms=11, mew=2)
    axes.axline(all_class_0, all_class_1, **no_worlds)
    axes.plot(pure_classes, class_rates, **worlds)


def draw_bound(axes: Panel, witness: np.ndarray, risk: float) -> None:
    share = witness[0].sum()
    axes.plot(share, risk, **BOUND.point(), clip_on=False)
    axes.write(np.clip(share, 0.07, 0.95), risk + 0.022, f"{risk:.3f}", BOUND, weight="bold")


def against_truth(picture: Picture, names: list[str], truth: float, xlim: tuple) -> Panel:
    """A panel with a row for each named estimate, and the true risk through them all."""
    axes = picture.panel(0.6, 0.97, xlim=xlim, ylim=(len(names) - 0.4, -0.6), xlabel="target risk")
    axes.set_yticks(range(len(names)), names)
    axes.axvline(truth, **TRUTH.line(linewidth=1))
    axes.write(truth, -0.62, f"true risk {truth:.2f}", va="bottom")
    return axes
