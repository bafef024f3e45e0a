"""The four numbers of a two-by-two problem, each over the mosaic of its world."""

from collections.abc import Callable

import numpy as np

from shiftlib._display import rounded
from shiftlib._tables.models import MODELS
from shiftlib.bounds import robust_bound
from shiftlib.covariate import covariate_shift_risk
from shiftlib.errors import Infeasible, NoSupport, NotIdentified
from shiftlib.figures.picture import SOURCE, STYLES, Panel, Picture, own_style
from shiftlib.figures.tiles import draw_mosaic, require_two_by_two, square
from shiftlib.label import label_shift_risk
from shiftlib.problem import Problem

FOUR_WORLDS = {
    "source": lambda problem: problem.source / problem.source.sum(),
    "covariate": lambda problem: covariate_shift_risk(problem).world,
    "label": lambda problem: label_shift_risk(problem).world,
    "bound": lambda problem: robust_bound(problem, interval="wald").witness,
}
NO_WORLD = {
    NoSupport: ("No support", "the target has rows\nin a cell where the\nsource has none"),
    NotIdentified: ("Not identified", "the source does not\nshow how the two\nclasses differ"),
    Infeasible: ("Infeasible", "no mixture of the\ntwo classes gives\nthe target's shares"),
}
VERDICT_POINTS = 21  # the four numbers are the largest type in the course
VERDICT_ROOM = 150  # points times letters, beyond which a verdict is wider than its square


@own_style()
def four_numbers(problem: Problem) -> Picture:
    """The source, the world of each assumption, and the worst world of the robust set."""
    picture = Picture(height=2.9)
    risks = draw_four_numbers(four_squares(picture, problem), problem, two_decimals)
    picture.alt = f"Four squares whose dark tiles are the classifier's errors. {risks}"
    return picture


def two_decimals(risk: float) -> str:
    return f"{risk:.2f}"


def four_squares(picture: Picture, problem: Problem) -> list[Panel]:
    """An empty square for each of the four numbers, under its name and its condition."""
    require_two_by_two(problem)
    x = "g(X)" if problem.cells_from == "predictions" else "X"
    headings = {
        "source": ("Source", "labels observed"),
        "covariate": (MODELS["covariate"].title(problem).capitalize(), f"if P(Y | {x}) stays"),
        "label": ("Label shift", f"if P({x} | Y) stays"),
        "bound": ("Worst case", "over both models"),
    }
    squares = []
    for place, (kind, (name, condition)) in enumerate(headings.items()):
        left = 0.03 + 0.245 * place
        axes = square(picture, left, left + 0.205, top=0.66)
        axes.set_label(name)
        axes.write(0.5, 1.56, name, STYLES[kind], weight="bold")
        axes.write(0.5, 1.13, condition, STYLES[kind])
        squares.append(axes)
    picture.text(0.255, 0.02, "Area is probability.", ha="center", color=SOURCE.colour)
    picture.text(0.745, 0.02, "Dark tiles are errors.", ha="center", color=SOURCE.colour)
    return squares


def draw_four_numbers(
    squares: list[Panel], problem: Problem, shown: Callable[[float], str] = rounded
) -> str:
    """Fill each square with its world and risk, or the reason for none. Say the same in words."""
    samples = {"source": problem.source, "target": problem.target}
    for name, counts in samples.items():
        if not counts.any():
            for axes in squares:
                axes.write(0.5, 0.5, f"No {name} rows")
            return f"The {name} is empty. The four numbers need rows from both populations."
    said = []
    for axes, (kind, world_of) in zip(squares, FOUR_WORLDS.items()):
        try:
            world = np.maximum(world_of(problem), 0)
        except (NoSupport, NotIdentified, Infeasible) as error:
            verdict, reason = NO_WORLD[type(error)]
            axes.write(0.5, 0.5, reason)
            said.append(f"{axes.get_label()}: {verdict.lower()}, because {reason}.")
        else:
            verdict = shown(problem.risk(world))
            draw_mosaic(axes, problem, world, STYLES[kind])
            said.append(f"{axes.get_label()}: risk {verdict}.")
        points = min(VERDICT_POINTS, VERDICT_ROOM / len(verdict))
        axes.write(0.5, 1.36, verdict, STYLES[kind], size=points, weight="bold")
    return " ".join(said).replace("\n", " ")
