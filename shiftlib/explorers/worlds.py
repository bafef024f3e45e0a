"""The explorer of possible worlds (chapter 1)."""

import numpy as np

import shiftlib as sl
from shiftlib._display import counted
from shiftlib._tables.models import MODELS
from shiftlib._tables.rates import WITHIN_CELL, conditional, mean_loss
from shiftlib.explorers.mechanism import Draw, Explorer, Try, count_slider
from shiftlib.figures.mosaics import draw_mosaic, square
from shiftlib.figures.picture import SOURCE, STYLES, TRUTH, Panel, Picture

EXAMPLE = sl.worked_example()
PAPER = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}  # keeps lines out of a label


def possible_worlds() -> Explorer:
    """Choose the target's hidden labels. The unlabelled sample stays still.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> from shiftlib import explorers
    >>> explorers.possible_worlds().sentence
    'With 42 errors in a and 24 in b, the target risk is 0.66. ...'
    """
    errors_a = count_slider("Errors in the 70 a rows", 42, 70)
    errors_b = count_slider("Errors in the 30 b rows", 24, 30)
    tries = [
        Try("errors_a", {"errors_b": 0}, "No errors in b"),
        Try("errors_a", {"errors_b": 30}, "All of b wrong"),
        Try("errors_a", {"errors_b": 8}, "8 errors in b"),
    ]
    return Explorer(_worlds_scene, tries, errors_a=errors_a, errors_b=errors_b)


def _worlds_scene(picture: Picture) -> Draw:
    rates = square_of_worlds(picture, ("world 1", "world 2"))
    mosaic = square(picture, 0.62, 0.92, top=0.87)
    rows_a, rows_b = EXAMPLE.target

    def draw(errors_a: int, errors_b: int) -> str:
        world = _world(errors_a / rows_a, errors_b / rows_b)
        risk = EXAMPLE.risk(world)
        rates.plot(*error_rates(world), **TRUTH.point(), clip_on=False)
        draw_mosaic(mosaic, EXAMPLE, world, SOURCE)
        mosaic.heading(f"Your world ★: risk {risk:.2f}")
        errors = f"With {counted(errors_a, 'error')} in a and {errors_b} in b"
        sample = f"The unlabelled sample is still {rows_a} a and {rows_b} b."
        return f"{errors}, the target risk is {risk:.2f}. {sample}"

    return draw


def square_of_worlds(picture: Picture, names: tuple[str, str]) -> Panel:
    """Every pair of target error rates, with lines of equal risk."""
    axes = picture.panel(0.11, 0.44, xlim=(0, 1), ylim=(0, 1))
    axes.set_title("Lines of equal risk", size=10.5, pad=9)  # clear of a star on the top edge
    axes.set(xlabel="target error rate in a", ylabel="target error rate in b")
    axes.spines[["top", "right"]].set_visible(True)
    grid = [0, 1]  # risk is linear, so the corners settle it
    risks = [[EXAMPLE.risk(_world(a, b)) for a in grid] for b in grid]
    lines = axes.contour(grid, grid, risks, [0.2, 0.4, 0.6, 0.8], colors="0.7", linewidths=0.8)
    spots = [(0.07, 0.5), (0.36, 0.5), (0.64, 0.5), (0.9, 0.56)]  # on each line, clear of a name
    axes.clabel(lines, manual=spots, fontsize=9, colors=[SOURCE.colour])
    for name, (kind, model) in zip(names, MODELS.items()):
        a, b = error_rates(model.estimate(EXAMPLE).world)
        style = STYLES[kind]
        axes.plot(a, b, **style.point(ms=11))
        axes.write(a - 0.06, b, name, style, ha="right", size=9.5, bbox=PAPER)
    return axes


def error_rates(world: np.ndarray) -> np.ndarray:
    return mean_loss(world, EXAMPLE.losses, WITHIN_CELL)


def _world(error_a: float, error_b: float) -> np.ndarray:
    return conditional(EXAMPLE.target)[:, None] * [[1 - error_a, error_a], [error_b, 1 - error_b]]
