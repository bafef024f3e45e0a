"""Explorers of the square of possible worlds (chapters 1 and 6)."""

import numpy as np

import shiftlib as sl
from shiftlib._display import counted
from shiftlib._tables.models import MODELS
from shiftlib._tables.rates import ROUNDING, WITHIN_CELL, conditional, mean_loss
from shiftlib.explorers.mechanism import Draw, Explorer, Try, count_slider, stepped_slider
from shiftlib.figures.picture import BOUND, SOURCE, STYLES, TRUTH, Panel, Picture
from shiftlib.figures.tiles import draw_mosaic, square

EXAMPLE = sl.worked_example()
PAPER = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}  # keeps lines out of a label
GAMMAS = [1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4, 5, 7, 9, 11, 15, 25, 50, 100, np.inf]


def possible_worlds() -> Explorer:
    """Choose the target's hidden labels. The unlabelled sample stays still."""
    errors_a = count_slider("Errors in the 70 a rows", 42, 70)
    errors_b = count_slider("Errors in the 30 b rows", 24, 30)
    tries = [
        Try("errors_a", {"errors_b": 0}, "No errors in b"),
        Try("errors_a", {"errors_b": 30}, "All of b wrong"),
        Try("errors_a", {"errors_b": 8}, "8 errors in b"),
    ]
    return Explorer(_worlds_scene, tries, errors_a=errors_a, errors_b=errors_b)


def _worlds_scene(picture: Picture) -> Draw:
    rates = _square_of_worlds(picture, ("world 1", "world 2"))
    mosaic = square(picture, 0.62, 0.92, top=0.87)
    rows_a, rows_b = EXAMPLE.target

    def draw(errors_a: int, errors_b: int) -> str:
        world = _world(errors_a / rows_a, errors_b / rows_b)
        risk = EXAMPLE.risk(world)
        rates.plot(*_error_rates(world), **TRUTH.point(), clip_on=False)
        draw_mosaic(mosaic, EXAMPLE, world, SOURCE)
        mosaic.heading(f"Your world ★: risk {risk:.2f}")
        errors = f"With {counted(errors_a, 'error')} in a and {errors_b} in b"
        sample = f"The unlabelled sample is still {rows_a} a and {rows_b} b."
        return f"{errors}, the target risk is {risk:.2f}. {sample}"

    return draw


def _square_of_worlds(picture: Picture, names: tuple[str, str]) -> Panel:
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
        a, b = _error_rates(model.estimate(EXAMPLE).world)
        style = STYLES[kind]
        axes.plot(a, b, **style.point(ms=11))
        axes.write(a - 0.06, b, name, style, ha="right", size=9.5, bbox=PAPER)
    return axes


def _error_rates(world: np.ndarray) -> np.ndarray:
    return mean_loss(world, EXAMPLE.losses, WITHIN_CELL)


def _world(error_a: float, error_b: float) -> np.ndarray:
    return conditional(EXAMPLE.target)[:, None] * [[1 - error_a, error_a], [error_b, 1 - error_b]]


def sensitivity() -> Explorer:
    """Loosen covariate shift, and watch the set of worlds grow."""
    gamma = stepped_slider("Odds may move by Γ", 2, GAMMAS)
    tries = [Try("gamma", {"gamma": start}, f"From Γ = {start}") for start in (1, 1.5, 11)]
    return Explorer(_sensitivity_scene, tries, gamma=gamma)


def _sensitivity_scene(picture: Picture) -> Draw:
    rates = _square_of_worlds(picture, ("covariate", "label"))
    fan = picture.panel(0.57, 0.97, ylim=(0, 1), xlabel="Γ (uneven steps)", ylabel="target risk")
    ticks = [1, 1.5, 2, 4, 11, 50, np.inf]
    fan.set_xticks([GAMMAS.index(tick) for tick in ticks], [*map(str, ticks[:-1]), "∞"])
    bounds = [sl.sensitivity_bound(EXAMPLE, gamma) for gamma in GAMMAS]
    ends = np.array([(bound.low, bound.high) for bound in bounds])
    fan.fill_between(range(len(GAMMAS)), *ends.T, facecolor=(BOUND.colour, 0.2))
    for (name, model), lift in zip(MODELS.items(), (-0.06, 0.05)):
        risk, style = model.estimate(EXAMPLE).value, STYLES[name]
        fan.axhline(risk, **style.line(linewidth=1.2))
        fan.write(len(GAMMAS) - 1.3, risk + lift, f"{name} shift", style, ha="right", size=9)
    label_rates = _error_rates(MODELS["label"].estimate(EXAMPLE).world)

    def draw(gamma: float) -> str:
        step = GAMMAS.index(gamma)
        bound = bounds[step]
        low, high = _error_rates(bound.best_world), _error_rates(bound.worst_world)
        rates.box(low, *(high - low), fc=(BOUND.colour, 0.2), ec=BOUND.colour, lw=2)
        rates.plot(*high, **BOUND.point(), clip_on=False)
        fan.plot([step, step], ends[step], color=BOUND.colour, lw=3, marker="_", ms=12, mew=2)
        fan.heading(f"Risk {bound.low:.3f} to {bound.high:.3f}", BOUND)
        inside = np.all((low - ROUNDING <= label_rates) & (label_rates <= high + ROUNDING))
        side = "inside" if inside else "outside"
        return f"{_in_words(gamma, bound.low, bound.high)} The label-shift world is {side} the box."

    return draw


def _in_words(gamma: float, low: float, high: float) -> str:
    odds = "If the odds of each label"
    if gamma == 1:
        return f"{odds} cannot move, the box is one point and the risk is {high:.3f}."
    limit = f"by a factor of up to {gamma:g}" if gamma < np.inf else "without limit"
    return f"{odds} may move {limit}, the risk lies between {low:.3f} and {high:.3f}."
