"""A two-by-two table as a square whose areas are its probabilities."""

import numpy as np
from matplotlib.colors import to_rgb

import shiftlib as sl
from shiftlib._input.arguments import require_choice
from shiftlib._tables.models import MODELS
from shiftlib._tables.rates import WITHIN_CELL, conditional
from shiftlib.figures.picture import DPI, SOURCE, STYLES, Panel, Picture, Style, own_style
from shiftlib.problem import require_valid

CHANGES = {"covariate": "columns\nchange\nwidth", "label": "bands\nchange\nheight"}
PALENESS = 0.85  # the share of white in a correct tile, on which black type is easy to read

# The room that a tile's words need, in inches, at 9.5 points.
TILE_POINTS = 9.5
NUMBER_WIDTH, LETTER_WIDTH = 0.34, 0.09
TWO_LINES_HEIGHT = 0.36
SMALLEST_HEIGHT = 0.11  # type that fitted a thinner tile would be under 7 points
POINTS_AN_INCH = 62  # a little under the true 72, so that type clears a thin tile's edges
NAME_LETTERS = 8  # of a cell or a class, so that two fit under one square


def require_two_by_two(problem: sl.Problem) -> None:
    if require_valid(problem).source.shape != (2, 2):
        size = f"{len(problem.cells)} cells and {len(problem.classes)} classes"
        raise sl.InvalidInput(
            f"The picture is two by two, but this problem has {size}. Use report."
        )


def short(name: object, most: int = 16) -> str:
    """A name that fits. It keeps both ends, since similar names often differ at only one."""
    text = " ".join(str(name).split())
    if len(text) <= most:
        return text
    half = most // 2
    return f"{text[:half]}…{text[-(half - 1) :]}"


def square(picture: Picture, left: float, right: float, top: float = 0.86) -> Panel:
    """A bare unit square, as wide as the two fractions of the picture allow."""
    side = (right - left) * picture.get_figwidth() / picture.get_figheight()
    axes = picture.panel(left, right, top - side, top, xlim=(0, 1), ylim=(0, 1))
    axes.set_axis_off()
    return axes


def draw_mosaic(
    axes: Panel,
    problem: sl.Problem,
    world: np.ndarray,
    style: Style,
    *,
    within: int = WITHIN_CELL,
    faded: int | None = None,
) -> None:
    """Cut the square by cell (or by class) first, then cut each slice. Errors are dark.

    The slice numbered `faded` is drawn in light greys.
    """
    slices, cuts = world.sum(axis=within), conditional(world, within)
    pale = tuple(PALENESS + (1 - PALENESS) * channel for channel in to_rgb(style.colour))
    cells = [short(cell, NAME_LETTERS) for cell in problem.cells]
    classes = [f"Y={short(label, NAME_LETTERS)}" for label in problem.classes]
    for (cell, label), share in np.ndenumerate(world):
        if within == WITHIN_CELL:
            width, height, name = slices[cell], float(cuts[cell, label]), classes[label]
        else:
            width, height, name = float(cuts[cell, label]), slices[label], cells[cell]
        left = 0 if cell == 0 else 1 - width
        bottom = 0 if label == 0 else 1 - height
        wrong = problem.predicted[cell] != label
        face, ink = (style.colour, "white") if wrong else (pale, "black")
        if faded == (cell if within == WITHIN_CELL else label):
            face, ink = "0.82" if wrong else "0.95", "0.25"
        axes.box((left, bottom), width, height, fc=face, ec="white", lw=1.5)
        if words := _tile_words(axes, name, share, width, height):
            axes.write(left + width / 2, bottom + height / 2, color=ink, **words)
    _name_slices(axes, slices, cells if within == WITHIN_CELL else classes, within)


def _tile_words(axes: Panel, name: str, share: float, width: float, height: float) -> dict:
    """As much as fits in a tile. In a narrow one the number stands on end."""
    side = axes.bbox.width / DPI
    inches_wide, inches_tall = width * side, height * side
    if inches_tall > TWO_LINES_HEIGHT and inches_wide > max(NUMBER_WIDTH, LETTER_WIDTH * len(name)):
        return {"text": f"{name}\n{share:.2f}", "size": TILE_POINTS}
    for along, across, angle in (inches_wide, inches_tall, 0), (inches_tall, inches_wide, 90):
        if along > NUMBER_WIDTH and across > SMALLEST_HEIGHT:
            points = min(TILE_POINTS, POINTS_AN_INCH * across)
            return {"text": f"{share:.2f}", "size": points, "rotation": angle}
    return {}


def _name_slices(axes: Panel, slices: np.ndarray, names: list[str], within: int) -> None:
    middles = slices.cumsum() - slices / 2
    if within == WITHIN_CELL and len("".join(names)) >= NAME_LETTERS:
        middles = np.array([0.25, 0.75])  # long names take half each, so that they cannot collide
    for part in np.flatnonzero(slices):
        if within == WITHIN_CELL:
            axes.write(middles[part], -0.07, names[part])
        else:
            axes.write(-0.03, middles[part], names[part], ha="right")


@own_style()
def worlds(
    problem: sl.Problem, tables: dict[str, np.ndarray], styles: list[str], within: int = WITHIN_CELL
) -> Picture:
    """Two worlds side by side, each under its name and its risk.

    Parameters
    ----------
    problem : Problem
    tables : dict
        From a name to a two-by-two table of probabilities.
    styles : list of str
        One for each table, as for `curves`.
    within : int, optional
        1 cuts each square by cell first, and 0 by class first.

    Returns
    -------
    Picture

    Raises
    ------
    InvalidInput
        If the problem is not two by two, or a table is not a distribution.

    Examples
    --------
    >>> from shiftlib import figures
    >>> tables = {"World 1": [[0.28, 0.42], [0.24, 0.06]], "World 2": [[0.04, 0.66], [0.08, 0.22]]}
    >>> figures.worlds(sl.worked_example(), tables, ["covariate", "label"]).alt
    'Mosaics ... World 1: risk 0.66. World 2: risk 0.74.'
    """
    require_two_by_two(problem)
    titles = [f"{name}: risk {problem.risk(table):.2f}" for name, table in tables.items()]
    picture = Picture(f"Mosaics whose dark tiles are errors. {'. '.join(titles)}.", height=2.9)
    for left, title, table, style in zip((0.11, 0.6), titles, tables.values(), styles):
        axes = square(picture, left, left + 0.3, top=0.88)
        draw_mosaic(axes, problem, np.asarray(table, dtype=float), STYLES[style], within=within)
        axes.heading(title, STYLES[style])
    return picture


@own_style()
def transfer(problem: sl.Problem, model: str) -> Picture:
    """The source beside the target that one assumption implies.

    Parameters
    ----------
    problem : Problem
    model : {"covariate", "label"}

    Returns
    -------
    Picture

    Raises
    ------
    ShiftError
        If the problem is not two by two, or the model gives no world.

    Examples
    --------
    >>> from shiftlib import figures
    >>> figures.transfer(sl.worked_example(), "label").alt
    'Mosaics ... Source: risk 0.70. Label shift: risk 0.74. ...'
    """
    require_choice(model, MODELS, "model")
    source = problem.source / problem.source.sum()
    shift, change = MODELS[model], CHANGES[model]
    tables = {"Source": source, shift.title(problem).capitalize(): shift.estimate(problem).world}
    picture = worlds(problem, tables, ["source", model], shift.within)
    picture.text(0.49, 0.52, f"{change}\n→", ha="center", va="center", fontstyle="italic")
    picture.alt += f" The {' '.join(change.split())}, and the cut inside each stays in place."
    return picture


@own_style()
def what_we_see(problem: sl.Problem) -> Picture:
    """The source in full, and the target with its labels unknown.

    Parameters
    ----------
    problem : Problem

    Returns
    -------
    Picture

    Raises
    ------
    InvalidInput
        If the problem is not two by two.

    Examples
    --------
    >>> from shiftlib import figures
    >>> figures.what_we_see(sl.worked_example()).alt
    'Mosaics ... The target has columns of width 0.70 and 0.30, uncut.'
    """
    source, shares = problem.source / problem.source.sum(), conditional(problem.target)
    picture = worlds(problem, {"Source": source}, ["source"])
    picture.alt += f" The target has columns of width {shares[0]:.2f} and {shares[1]:.2f}, uncut."
    axes = square(picture, 0.6, 0.9, top=0.88)
    for name, left, share in zip(problem.cells, (0, shares[0]), shares):
        axes.box((left, 0), share, 1, fill=False, edgecolor=SOURCE.colour, lw=2)
        axes.write(left + share / 2, 0.5, f"{share:.2f}\n\nY = ?")
        axes.write(left + share / 2, -0.07, str(name))
    axes.heading("Target: risk ?")
    return picture
