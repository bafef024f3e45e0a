"""The explorer with a continuous feature (chapter 7)."""

from functools import cache

import numpy as np

import shiftlib as sl
from shiftlib import synthetic
from shiftlib._tables.rates import WITHIN_CLASS, conditional, resized
from shiftlib.explorers.mechanism import Draw, Explorer, Try, stepped_slider
from shiftlib.figures.picture import COVARIATE, LABEL, SOURCE, TRUTH, Picture


def beyond_the_table() -> Explorer:
    """Slide the true shift from covariate to label to neither. The data never change.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> from shiftlib import explorers
    >>> explorers.beyond_the_table().sentence
    'At tilt 0, covariate shift holds and the true risk is 0.176. ...'
    """
    tilt = stepped_slider("True shift (tilt)", 0, [step / 10 for step in range(21)])
    sharpness = stepped_slider("Overconfidence", 1, [0.5, 0.75, 1, 1.5, 2, 3, 5])
    tries = [
        Try("tilt", {}, "From covariate shift"),
        Try("tilt", {"tilt": 1}, "From label shift"),
        Try("sharpness", {"tilt": 1}, "Overconfident classifier"),
    ]
    return Explorer(_scene, tries, tilt=tilt, sharpness=sharpness)


@cache
def _estimates(sharpness: float) -> tuple[float, float, float]:
    """The risk by weights, by BBSE and by EM."""
    source, target = synthetic.samples()
    problem = sl.Problem.from_samples(source.y, source.prediction, target.prediction)
    prior = conditional(problem.source.sum(axis=0))
    fit = sl.em_prevalence(synthetic.probabilities(target.x, sharpness), prior)
    by_em = problem.risk(resized(problem.source, fit.prevalence, WITHIN_CLASS))
    return _by_weights(), sl.label_shift_risk(problem).value, by_em


@cache
def _by_weights() -> float:
    source, target = synthetic.samples()
    weights = sl.density_ratio(source=source.x, target=target.x, rng=0)
    return sl.weighted_risk(source.y != source.prediction, weights).value


def _scene(picture: Picture) -> Draw:
    both_sides = [synthetic.THRESHOLD, np.nextafter(synthetic.THRESHOLD, np.inf)]  # errors jump
    x = np.sort(np.append(np.linspace(-3, 5, 120), both_sides))
    outline = synthetic.density(x, synthetic.MIXED_PREVALENCE)
    bumps = picture.panel(0.03, 0.47, xlim=(-3, 5), ylim=(0, 0.36), yticks=[], xlabel="feature x")
    bumps.fill_between(x, outline, color="0.88")
    bumps.axvline(synthetic.THRESHOLD, **SOURCE.line(linewidth=1))
    bumps.write(synthetic.THRESHOLD, 0.34, "predict 0   predict 1", SOURCE)
    bumps.write(-2.9, 0.22, "target rows;\nerrors are dark", SOURCE, ha="left")
    risks = picture.panel(0.58, 0.89, xlim=(0.1, 0.5), ylim=(2.6, -0.7), xlabel="target risk")
    risks.set_yticks(range(3), ["weights", "BBSE", "EM"])
    risks.write(0.57, -0.75, "miss", va="bottom")

    def draw(tilt: float, sharpness: float) -> str:
        truth, chance = synthetic.true_risk(tilt), synthetic.chance_of_one(x, tilt=tilt)
        wrong = outline * np.where(x > synthetic.THRESHOLD, 1 - chance, chance)
        bumps.fill(x, wrong, color=SOURCE.colour, linewidth=0)
        estimates = _estimates(sharpness)
        for row, (estimate, style) in enumerate(zip(estimates, (COVARIATE, LABEL, LABEL))):
            risks.plot([truth, estimate], [row, row], **style.line())
            risks.plot(estimate, row, **style.point())
            risks.write(0.57, row, f"{estimate - truth:+z.3f}", style)
        risks.axvline(truth, **TRUTH.line(), zorder=1)
        risks.write(truth, -0.75, "truth", va="bottom")
        kind = {0.0: "covariate shift", 1.0: "label shift"}.get(tilt, "neither model")
        bumps.heading(f"{kind.capitalize()}: true risk {truth:.3f}")
        by_weights, by_bbse, by_em = estimates
        return (
            f"At tilt {tilt:g}, {kind} holds and the true risk is {truth:.3f}. "
            f"Weighting says {by_weights:.3f}, BBSE {by_bbse:.3f} and EM {by_em:.3f}, "
            "whatever the tilt. A miss is an estimate minus the true risk."
        )

    return draw
