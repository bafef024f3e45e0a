"""Estimates side by side: with their intervals, or against the truth."""

import textwrap

import numpy as np
import pandas as pd

from shiftlib.figures.picture import LABEL, SOURCE, STYLES, TRUTH, Panel, Picture, Style, own_style

REACH = 0.16  # the largest miss in view: a few are twice this, and would squeeze all the rest
MISSED = Style("0.68", "-", "x")


@own_style()
def real_pairs(survey: pd.DataFrame) -> Picture:
    """Each model's 95% interval, and the span of both, against the truth in `load_survey()`."""
    covariate = survey[["corrected_low", "corrected_high"]].to_numpy()
    label = survey[["label_low", "label_high"]].to_numpy()
    both = np.hstack([covariate, label])
    span = np.column_stack([both.min(axis=1), both.max(axis=1)])
    panels = {
        "Covariate shift": (covariate, STYLES["covariate"], "each pair's 95% interval"),
        "Label shift": (label, STYLES["label"], "each pair's 95% interval"),
        "The span of both": (span, STYLES["bound"], "lowest end to highest"),
    }
    picture = Picture(
        f"The 95% intervals for {len(survey)} real pairs of source and target, each drawn as a "
        "bar against its own true risk.",
        height=3.7,
    )
    for place, (name, (ends, style, bars)) in enumerate(panels.items()):
        left = 0.02 + place / 3
        axes = picture.panel(left, left + 0.29, 0.14, 0.77, xlabel=bars, yticks=[])
        held = _draw_against_truth(axes, ends - survey[["truth"]].to_numpy(), style)
        count = f"{held} of {len(survey)}"
        axes.write(0.5, 1.29, name, style, size=12, weight="bold", transform=axes.transAxes)
        axes.write(0.5, 1.165, count, style, size=21, weight="bold", transform=axes.transAxes)
        axes.write(0.5, 1.055, "hold the true risk", style, size=11, transform=axes.transAxes)
        picture.alt += f" {name}: {count} hold it."
    return picture


def _draw_against_truth(axes: Panel, ends: np.ndarray, style: Style) -> int:
    """Stack the intervals that hold 0 under those that miss it, and give their number."""
    holds = (ends[:, 0] <= 0) & (ends[:, 1] >= 0)
    order = np.lexsort((ends.sum(axis=1), ~holds))
    for row, ((low, high), held) in enumerate(zip(ends[order], holds[order])):
        look = style if held else MISSED
        axes.box((low, row + 0.15), high - low, 0.7, fc=look.colour)
        if high > REACH:
            axes.plot(REACH, row + 0.5, **look.point(marker=">", ms=4.5), clip_on=False)
    axes.axhspan(0, holds.sum(), color=style.colour, alpha=0.13, lw=0)
    axes.axvline(0, **TRUTH.line(linewidth=1.5))
    axes.remark(0.01, len(ends) - 2, "misses", SOURCE, ha="left", size=11)
    axes.set(xlim=(-REACH, REACH), ylim=(0, len(ends)))
    axes.set_xticks([-0.1, 0, 0.1], ["−0.1", "truth", "+0.1"])
    return int(holds.sum())


@own_style()
def scoreboard(risks: pd.DataFrame) -> Picture:
    """The source risk, both estimates and the true risk, in one row for each case.

    The columns are source, covariate, label and truth. No value under label means infeasible.
    """
    truths = " ".join(f"{case}: true risk {truth:.2f}." for case, truth in risks["truth"].items())
    alt = f"Source risk, both estimates and the true risk for each case. {truths}"
    picture = Picture(alt, 0.9 + 0.55 * len(risks))
    axes = _rows(picture, [textwrap.fill(str(case), 24) for case in risks.index], 0.28, 0.97, 0.88)
    names = "source", "covariate shift", "label shift", "true risk"
    for column, name in zip(("source", "covariate", "label", "truth"), names):
        lift = {"covariate": -0.25, "label": 0.25}.get(column, 0)
        rows = [row + lift for row in range(len(risks))]
        axes.plot(risks[column].astype(float), rows, **STYLES[column].point(), label=name)
    for row in risks["label"].isna().to_numpy().nonzero()[0]:
        axes.write(0.01, row + 0.2, "label shift is infeasible", LABEL, ha="left", size=9)
    axes.set_xlim(left=0)
    picture.legend(loc="upper right", ncols=4, frameon=False, handletextpad=0, columnspacing=1)
    return picture


@own_style()
def dots(strips: dict[str, tuple], *, line: float, xlabel: str, alt: str) -> Picture:
    """One strip of dots for each method, with one dot for each case.

    `strips` maps a name to its values, its style and a remark. The dots ought to be on `line`.
    """
    picture = Picture(alt, 0.7 + 0.5 * len(strips))
    axes = _rows(picture, list(strips), 0.2, 0.76, top=0.98)
    axes.set_xlabel(xlabel)
    axes.axvline(line, color="black", linewidth=1)
    for row, (values, style, remark) in enumerate(strips.values()):
        heights = [row + (n % 7 - 3) / 12 for n in range(len(values))]  # so that none hides another
        axes.plot(values, heights, **STYLES[style].point(ms=4, alpha=0.7))
        axes.remark(1.03, row, remark, STYLES[style], ha="left", size=9)
    return picture


def _rows(picture: Picture, names: list[str], left: float, right: float, top: float) -> Panel:
    axes = picture.panel(left, right, 0.55 / picture.get_figheight(), top, yticks=[])
    axes.set(xlabel="risk", ylim=(len(names) - 0.5, -0.5))
    axes.set_yticks(range(len(names)), names, parse_math=False, fontsize=9)
    axes.locator_params(axis="x", nbins=5)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y", color=SOURCE.colour, alpha=0.2)
    return axes
