"""Two real samples, feature by feature: what is known of each before any target label."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from shiftlib.errors import InvalidInput
from shiftlib.figures.picture import SOURCE, Panel, Picture, own_style

CLASS_FILLS: list[dict] = [{"fc": "0.3"}, {"fc": "white", "hatch": "/////"}, {"fc": "0.65"}]
TARGET_FILL: dict = {"fc": "#f0e2b6"}  # the colour of no class and of no model
MOST_BARS = 20  # few enough to read when four panels share the width
TAIL = 0.01  # of the rows at each end, which join the last bar so as not to stretch the axis
STRIP = 1.15  # from one strip's baseline to the next, where the tallest bar is 1
OUTLINE = SOURCE.line(linewidth=1.3, color="black")


@own_style()
def populations(
    source: pd.DataFrame, target: pd.DataFrame, features: dict[str, str], label: str, *, alt: str
) -> Picture:
    """A histogram of each feature in each class of the source, above that of the target.

    `features` maps a column to the words for its axis. The target's `label` is never read.
    """
    classes = dict(list(source.groupby(label)))
    if len(classes) > len(CLASS_FILLS):
        raise InvalidInput(f"The picture holds three classes, but {label!r} has {len(classes)}.")
    picture = Picture(alt, height=3.7)
    margin, gap = 0.03, 0.04
    width = (1 - 2 * margin + gap) / len(features)
    for place, (column, words) in enumerate(features.items()):
        left = margin + place * width
        axes = picture.panel(left, left + width - gap, 0.14, 0.8, yticks=[])
        axes.set_xlabel(words, parse_math=False)
        by_class = [rows[column] for rows in classes.values()]
        _draw_feature(axes, by_class, target[column])
    _add_key(picture, {name: len(rows) / len(source) for name, rows in classes.items()})
    return picture


def _draw_feature(axes: Panel, by_class: list[pd.Series], target: pd.Series) -> None:
    edges = _edges(np.concatenate([*by_class, target]))

    def shares(values: pd.Series) -> np.ndarray:
        return np.histogram(values.clip(edges[0], edges[-1]), edges)[0] / len(values)

    def strip(floor: float, heights: np.ndarray, fill: dict) -> None:
        axes.stairs(floor + heights, edges, baseline=floor, fill=True, ec="0.3", lw=0.5, **fill)

    # Each class has its own scale, or a rare one would be a hairline under the others.
    for row, (values, fill) in enumerate(zip(by_class, CLASS_FILLS)):
        strip(STRIP * (len(by_class) - row), shares(values) / shares(values).max(), fill)
    old, new = shares(pd.concat(by_class)), shares(target)
    tallest = max(old.max(), new.max())
    strip(0, new / tallest, TARGET_FILL)
    axes.stairs(old / tallest, edges, **OUTLINE)
    axes.set_ylim(0, STRIP * (len(by_class) + 1))
    axes.locator_params(axis="x", integer=True, nbins=5)


def _edges(values: np.ndarray) -> np.ndarray:
    """Bars of a whole width, so that none holds more whole numbers than the next."""
    low, high = np.round(np.quantile(values, [TAIL, 1 - TAIL]))
    step = np.ceil((high - low + 1) / MOST_BARS)
    return np.arange(low, high + step + 1, step) - 0.5


def _add_key(picture: Picture, classes: dict[Hashable, float]) -> None:
    fills = [*CLASS_FILLS[: len(classes)], TARGET_FILL]
    patches = [*(Patch(ec="0.3", **fill) for fill in fills), Line2D([], [], **OUTLINE)]
    names = [f"source: {name} ({share:.0%})" for name, share in classes.items()]
    names += ["target: no labels", "all the source"]
    key = picture.legend(patches, names, loc="upper center", ncols=2, frameon=False, fontsize=9)
    for text in key.get_texts():
        text.set_parse_math(False)
