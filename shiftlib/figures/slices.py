"""Precision and recall as slices of a mosaic (chapter 11)."""

import shiftlib as sl
from shiftlib._tables.rates import WITHIN_CELL, WITHIN_CLASS
from shiftlib.figures.mosaics import draw_mosaic, require_two_by_two, square
from shiftlib.figures.picture import STYLES, Panel, Picture, own_style

# Each ratio, the way to cut a square so that its denominator is one slice, and its row's top.
ROWS = (("precision", WITHIN_CELL, 0.89), ("recall", WITHIN_CLASS, 0.37))


@own_style()
def precision_and_recall(problem: sl.Problem) -> Picture:
    """Both ratios for the second class, in the source and in the world of each assumption.

    Parameters
    ----------
    problem : Problem

    Returns
    -------
    Picture

    Raises
    ------
    ShiftError
        If the problem is not two by two, with the second class predicted in the second cell
        alone, or a model gives no world.

    Examples
    --------
    >>> from shiftlib import figures
    >>> figures.precision_and_recall(sl.worked_example()).alt
    'Six mosaics. ... Label shift: precision 0.733, recall 0.250.'
    """
    require_two_by_two(problem)
    if problem.predicted.tolist() != [0, 1]:
        raise sl.InvalidInput("The picture needs the second class predicted in the second cell.")
    worlds = {
        "source": ("Source", problem.source / problem.source.sum()),
        "covariate": ("Covariate shift", sl.covariate_shift_risk(problem).world),
        "label": ("Label shift", sl.label_shift_risk(problem).world),
    }
    picture = Picture(
        "Six mosaics. Precision is the pale part of the column that is predicted 1, and recall is "
        "the pale part of the horizontal slice whose label is 1.",
        height=5.1,
    )
    for left, (kind, (name, world)) in zip((0.08, 0.41, 0.74), worlds.items()):
        said = []
        for metric, within, top in ROWS:
            axes = square(picture, left, left + 0.24, top)
            draw_mosaic(axes, problem, world, STYLES[kind], within=within, faded=0)
            whole = world.sum(axis=within)[1]
            _frame(axes, whole, within)
            said.append(f"{metric} {world[1, 1] / whole:.3f}")
            axes.heading(f"{name}\n{said[-1]}", STYLES[kind])
        picture.alt += f" {name}: {', '.join(said)}."
    return picture


def _frame(axes: Panel, size: float, within: int) -> None:
    """Frame the last column, or the top row."""
    place = ((1 - size, 0), size, 1) if within == WITHIN_CELL else ((0, 1 - size), 1, size)
    axes.box(*place, fill=False, ec="black", lw=2, zorder=8, clip_on=False)
