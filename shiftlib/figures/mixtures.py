"""Mixtures of two classes as bars, each cut by cell (chapter 3)."""

import shiftlib as sl
from shiftlib._tables.rates import WITHIN_CLASS, conditional
from shiftlib.figures.mosaics import require_two_by_two, short
from shiftlib.figures.picture import LABEL, TRUTH, Picture, own_style

PREVALENCES = (0, 0.25, 0.5, 0.75, 1)
BAR_HEIGHT = 0.7  # of the distance between two bars


@own_style()
def mixtures(problem: sl.Problem) -> Picture:
    """The share of the first cell in several mixtures of the classes, against the target's.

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
    >>> figures.mixtures(sl.worked_example()).alt
    "Bars ... rises from 0 to 1, the share of a goes 0.33, 0.44, 0.54, 0.65, 0.75. ... 0.70."
    """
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
