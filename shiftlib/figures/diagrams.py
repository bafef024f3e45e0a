"""Sketches of the two assumptions: what causes what, and mixtures of the classes."""

from typing import NamedTuple

from shiftlib._tables.rates import WITHIN_CLASS, conditional
from shiftlib.figures.picture import (
    COVARIATE,
    LABEL,
    SOURCE,
    TRUTH,
    Panel,
    Picture,
    Style,
    own_style,
)
from shiftlib.figures.tiles import require_two_by_two, short
from shiftlib.problem import Problem

X, Y = "features X", "label Y"
PREVALENCES = (0, 0.25, 0.5, 0.75, 1)
BAR_HEIGHT = 0.7  # of the distance between two bars


class Story(NamedTuple):
    title: str
    cause: str
    effect: str
    kept: str  # what a new population leaves as it was
    model: str
    style: Style


STORIES = [
    Story("The features\ncause the label", X, Y, "P(Y | X)", "covariate shift", COVARIATE),
    Story("The label\ncauses the features", Y, X, "P(X | Y)", "label shift", LABEL),
    Story(
        "A person reads the features\nand assigns the label",
        cause=X,
        effect=Y,
        kept="the person's\njudgement",
        model="covariate shift, if the same\nperson uses the same rules",
        style=COVARIATE,
    ),
]


@own_style()
def causes() -> Picture:
    """Three causal stories, each with the shift model that it suggests."""
    picture = Picture("Three arrow diagrams.", height=3.2)
    for place, story in enumerate(STORIES):
        left = 0.015 + place / 3
        axes = picture.panel(left, left + 0.3, 0, 1, frame_on=False, xticks=[], yticks=[])
        _draw_story(axes, story)
        change = f"the population changes the {story.cause}, and {story.kept} stays"
        picture.alt += f" {story.title}: {change}. This is {story.model}.".replace("\n", " ")
    return picture


def _draw_story(axes: Panel, story: Story) -> None:
    frame = {"boxstyle": "round,pad=0.4", "fc": "white"}
    axes.write(0.5, 0.92, story.title, weight="bold")
    axes.write(0.5, 0.76, "population", bbox=frame)
    _draw_arrow(axes, 0.715, 0.565, "changes", SOURCE, thickness=1)
    axes.write(0.5, 0.52, story.cause, bbox=frame)
    _draw_arrow(axes, 0.475, 0.285, "stays", story.style, thickness=3.5)
    axes.write(0.44, 0.38, story.kept, story.style, ha="right")
    axes.write(0.5, 0.24, story.effect, bbox=frame)
    axes.write(0.5, 0.14, story.model, story.style, weight="bold", va="top")


def _draw_arrow(
    axes: Panel, top: float, bottom: float, verb: str, style: Style, thickness: float
) -> None:
    arrow = {"arrowstyle": "-|>", "color": style.colour, "linewidth": thickness}
    axes.annotate("", (0.5, bottom), (0.5, top), arrowprops=arrow)
    axes.write(0.56, (top + bottom) / 2, verb, style, ha="left")


@own_style()
def mixtures(problem: Problem) -> Picture:
    """The share of the first cell in several mixtures of the classes, against the target's."""
    require_two_by_two(problem)
    u_0, u_1 = conditional(problem.source, WITHIN_CLASS)[0]
    shares = [(1 - prevalence) * u_0 + prevalence * u_1 for prevalence in PREVALENCES]
    seen = conditional(problem.target)[0]
    first, second = (short(cell) for cell in problem.cells)

    listed = ", ".join(f"{share:.2f}" for share in shares)
    picture = Picture(
        "Bars for five mixtures of the classes. As the prevalence rises from 0 to 1, "
        f"the share of {first} goes {listed}. A line marks the target's share, {seen:.2f}."
    )
    axes = picture.panel(0.2, 0.95, xlim=(0, 1), ylim=(len(shares) - 0.5, -0.5), yticks=[])
    names = [f"{prevalence:.0%} class {short(problem.classes[1])}" for prevalence in PREVALENCES]
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.set_xlabel("share of the rows")
    for row, share in enumerate(shares):
        bottom = row - BAR_HEIGHT / 2
        axes.box((0, bottom), share, BAR_HEIGHT, fc=(LABEL.colour, 0.45), ec="white")
        axes.box((share, bottom), 1 - share, BAR_HEIGHT, fc="0.92", ec="white")
        axes.write(0.02, row, f"{share:.2f} in {first}", ha="left")
        axes.write(0.98, row, f"in {second}", ha="right")
    axes.axvline(seen, **TRUTH.line())
    axes.write(seen, -0.55, f"target: {seen:.2f} in {first}", va="bottom", weight="bold")
    return picture
