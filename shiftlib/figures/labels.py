"""Labels as dots that land on the target's mosaic (chapter 10)."""

import numpy as np
from numpy.typing import ArrayLike

import shiftlib as sl
from shiftlib._tables.rates import conditional
from shiftlib.figures.mosaics import draw_mosaic, require_two_by_two, short, square
from shiftlib.figures.picture import BOUND, SOURCE, TRUTH, Panel, Picture, own_style

GOLDEN = (5**0.5 - 1) / 2  # steps of this size across a column never line up
LARGEST_DOT = 6.0  # in points
DOT_ROOM = 38.0  # n dots of this size over √n fit in a narrow column without touching


@own_style()
def labels_on_the_mosaic(problem: sl.Problem, labelled: ArrayLike) -> Picture:
    """The labels in the target's columns, beside the mosaic that they suggest.

    Parameters
    ----------
    problem : Problem
    labelled : array_like, 2 by 2
        Counts of labelled target rows, as for `audit`.

    Returns
    -------
    Picture

    Raises
    ------
    InvalidInput
        If the problem is not two by two, or a cell has no labels.

    Examples
    --------
    >>> from shiftlib import figures
    >>> figures.labels_on_the_mosaic(sl.worked_example(), [[2, 33], [4, 11]]).alt
    "Labels as dots ... 33 errors in 35 labels in a, and 4 errors in 15 labels in b. ... 0.74."
    """
    require_two_by_two(problem)
    audit = sl.audit(problem, labelled)
    labels = audit.labelled.sum(axis=1)
    if not labels.all():
        raise sl.InvalidInput("The picture needs labels in both cells, to cut both columns.")
    picture = Picture(height=3.1)

    dots = square(picture, 0.11, 0.41, top=0.88)
    dots.heading(f"Target: {labels.sum():,} labels")
    shares, found = conditional(problem.target), []
    for cell, left in enumerate([0, shares[0]]):
        name, wrong = short(problem.cells[cell], 8), 1 - problem.predicted[cell]
        cut = audit.labelled[cell, 0] / labels[cell]
        dots.box((left, 0), shares[cell], 1, fill=False, edgecolor=SOURCE.colour, lw=2)
        dots.plot(
            [left, left + shares[cell]], [cut, cut], **BOUND.line(linestyle="--", linewidth=1)
        )
        draw_labels(dots, (left, shares[cell]), labels[cell], cut, filled_above=wrong == 1)
        errors = audit.labelled[cell, wrong]
        dots.write(left + shares[cell] / 2, -0.03, f"{name}\n{errors} of {labels[cell]}", va="top")
        found.append(f"{errors} errors in {labels[cell]} labels in {name}")

    mosaic = square(picture, 0.6, 0.9, top=0.88)
    draw_mosaic(mosaic, problem, audit.world, BOUND)
    mosaic.heading(f"Audit: risk {audit.value:.2f}", BOUND)
    picture.text(0.505, 0.53, "the labels\nplace\neach cut\n→", ha="center", va="center")
    picture.alt = (
        f"Labels as dots in the target's two columns, with {', and '.join(found)}. "
        f"Cutting each column in those proportions gives a risk of {audit.value:.2f}."
    )
    return picture


def draw_labels(
    axes: Panel, column: tuple[float, float], count: int, cut: float, *, filled_above: bool
) -> None:
    """Spread dots evenly over a column (left, width), and fill those on one side of its cut."""
    if not count:
        return
    left, width = column
    order = np.arange(count)
    across = left + width * (0.1 + 0.8 * ((0.5 + GOLDEN * order) % 1))
    up = (order + 0.5) / count
    filled = (up > cut) == filled_above
    size = min(LARGEST_DOT, DOT_ROOM / count**0.5)
    for chosen, face in ((filled, "black"), (~filled, "white")):
        look = TRUTH.point(marker="o", ms=size, mfc=face, mew=size / 7, clip_on=False)
        axes.plot(across[chosen], up[chosen], **look)
