"""A two-by-two table as a square whose areas are its probabilities."""

import numpy as np
from matplotlib.colors import to_rgb

from shiftlib._tables.rates import WITHIN_CELL, conditional
from shiftlib.errors import InvalidInput
from shiftlib.figures.picture import DPI, TRUTH, Panel, Picture, Style
from shiftlib.problem import Problem, require_valid

PALENESS = 0.85  # the share of white in a correct tile, on which black type is easy to read

# The room that a tile's words need, in inches, at 9.5 points.
TILE_POINTS = 9.5
NUMBER_WIDTH, LETTER_WIDTH = 0.34, 0.09
TWO_LINES_HEIGHT = 0.36
SMALLEST_HEIGHT = 0.11  # type that fitted a thinner tile would be under 7 points
POINTS_AN_INCH = 62  # a little under the true 72, so that type clears a thin tile's edges
NAME_LETTERS = 8  # of a cell or a class, so that two fit under one square

GOLDEN = (5**0.5 - 1) / 2  # steps of this size across a column never line up
LARGEST_DOT = 6.0  # in points
DOT_ROOM = 38.0  # n dots of this size over √n fit in a narrow column without touching


def require_two_by_two(problem: Problem) -> None:
    if require_valid(problem).source.shape != (2, 2):
        size = f"{len(problem.cells)} cells and {len(problem.classes)} classes"
        raise InvalidInput(f"The picture is two by two, but this problem has {size}. Use report.")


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
    problem: Problem,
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
