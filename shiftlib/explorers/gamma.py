"""The explorer of the sensitivity bound (chapter 6)."""

import numpy as np

import shiftlib as sl
from shiftlib._tables.models import MODELS
from shiftlib._tables.rates import ROUNDING
from shiftlib.explorers.mechanism import Draw, Explorer, Try, stepped_slider
from shiftlib.explorers.worlds import EXAMPLE, error_rates, square_of_worlds
from shiftlib.figures.picture import BOUND, STYLES, Picture

GAMMAS = [1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4, 5, 7, 9, 11, 15, 25, 50, 100, np.inf]


def sensitivity() -> Explorer:
    """Loosen covariate shift, and watch the set of worlds grow.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> from shiftlib import explorers
    >>> explorers.sensitivity().sentence
    'If the odds ... the risk lies between 0.500 and 0.792. ...'
    """
    gamma = stepped_slider("Odds may move by Γ", 2, GAMMAS)
    tries = [Try("gamma", {"gamma": start}, f"From Γ = {start}") for start in (1, 1.5, 11)]
    return Explorer(_sensitivity_scene, tries, gamma=gamma)


def _sensitivity_scene(picture: Picture) -> Draw:
    rates = square_of_worlds(picture, ("covariate", "label"))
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
    label_rates = error_rates(MODELS["label"].estimate(EXAMPLE).world)

    def draw(gamma: float) -> str:
        step = GAMMAS.index(gamma)
        bound = bounds[step]
        low, high = error_rates(bound.best_world), error_rates(bound.worst_world)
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
