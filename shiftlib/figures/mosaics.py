"""The pictures that set mosaics side by side."""

import numpy as np
from numpy.typing import ArrayLike

from shiftlib._input.arguments import require_choice
from shiftlib._tables.models import MODELS
from shiftlib._tables.rates import WITHIN_CELL, WITHIN_CLASS, conditional
from shiftlib.covariate import covariate_shift_risk
from shiftlib.errors import InvalidInput
from shiftlib.figures.picture import BOUND, SOURCE, STYLES, Panel, Picture, own_style
from shiftlib.figures.tiles import draw_labels, draw_mosaic, require_two_by_two, short, square
from shiftlib.label import label_shift_risk
from shiftlib.labelling import audit
from shiftlib.problem import Problem

CHANGES = {"covariate": "columns\nchange\nwidth", "label": "bands\nchange\nheight"}

# Each ratio, the way to cut a square so that its denominator is one slice, and its row's top.
ROWS = (("precision", WITHIN_CELL, 0.89), ("recall", WITHIN_CLASS, 0.37))


@own_style()
def worlds(
    problem: Problem, tables: dict[str, np.ndarray], styles: list[str], within: int = WITHIN_CELL
) -> Picture:
    """Two tables of probabilities side by side, each under its name and its risk."""
    require_two_by_two(problem)
    titles = [f"{name}: risk {problem.risk(table):.2f}" for name, table in tables.items()]
    picture = Picture(f"Mosaics whose dark tiles are errors. {'. '.join(titles)}.", height=2.9)
    for left, title, table, style in zip((0.11, 0.6), titles, tables.values(), styles):
        axes = square(picture, left, left + 0.3, top=0.88)
        draw_mosaic(axes, problem, np.asarray(table, dtype=float), STYLES[style], within=within)
        axes.heading(title, STYLES[style])
    return picture


@own_style()
def transfer(problem: Problem, model: str) -> Picture:
    """The source beside the target that one assumption implies."""
    require_choice(model, MODELS, "model")
    source = problem.source / problem.source.sum()
    shift, change = MODELS[model], CHANGES[model]
    tables = {"Source": source, shift.title(problem).capitalize(): shift.estimate(problem).world}
    picture = worlds(problem, tables, ["source", model], shift.within)
    picture.text(0.49, 0.52, f"{change}\n→", ha="center", va="center", fontstyle="italic")
    picture.alt += f" The {' '.join(change.split())}, and the cut inside each stays in place."
    return picture


@own_style()
def what_we_see(problem: Problem) -> Picture:
    """The source in full, and the target with its labels unknown."""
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


@own_style()
def labels_on_the_mosaic(problem: Problem, labelled: ArrayLike) -> Picture:
    """The labels in the target's columns, beside the mosaic that they suggest."""
    require_two_by_two(problem)
    audited = audit(problem, labelled)
    labels = audited.labelled.sum(axis=1)
    if not labels.all():
        raise InvalidInput("The picture needs labels in both cells, to cut both columns.")
    picture = Picture(height=3.1)

    dots = square(picture, 0.11, 0.41, top=0.88)
    dots.heading(f"Target: {labels.sum():,} labels")
    shares, found = conditional(problem.target), []
    for cell, left in enumerate([0, shares[0]]):
        name, wrong = short(problem.cells[cell], 8), 1 - problem.predicted[cell]
        cut = audited.labelled[cell, 0] / labels[cell]
        dots.box((left, 0), shares[cell], 1, fill=False, edgecolor=SOURCE.colour, lw=2)
        dots.plot(
            [left, left + shares[cell]], [cut, cut], **BOUND.line(linestyle="--", linewidth=1)
        )
        draw_labels(dots, (left, shares[cell]), labels[cell], cut, filled_above=wrong == 1)
        errors = audited.labelled[cell, wrong]
        dots.write(left + shares[cell] / 2, -0.03, f"{name}\n{errors} of {labels[cell]}", va="top")
        found.append(f"{errors} errors in {labels[cell]} labels in {name}")

    mosaic = square(picture, 0.6, 0.9, top=0.88)
    draw_mosaic(mosaic, problem, audited.world, BOUND)
    mosaic.heading(f"Audit: risk {audited.value:.2f}", BOUND)
    picture.text(0.505, 0.53, "the labels\nplace\neach cut\n→", ha="center", va="center")
    picture.alt = (
        f"Labels as dots in the target's two columns, with {', and '.join(found)}. "
        f"Cutting each column in those proportions gives a risk of {audited.value:.2f}."
    )
    return picture


@own_style()
def precision_and_recall(problem: Problem) -> Picture:
    """Both ratios for the second class, in the source and in the world of each assumption."""
    require_two_by_two(problem)
    if problem.predicted.tolist() != [0, 1]:
        raise InvalidInput("The picture needs the second class predicted in the second cell.")
    worlds = {
        "source": ("Source", problem.source / problem.source.sum()),
        "covariate": ("Covariate shift", covariate_shift_risk(problem).world),
        "label": ("Label shift", label_shift_risk(problem).world),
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
