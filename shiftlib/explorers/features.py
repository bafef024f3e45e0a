"""Explorers of the estimates from features (chapters 7 and 9)."""

from functools import cache

import numpy as np

import shiftlib as sl
from shiftlib import synthetic
from shiftlib._tables.rates import WITHIN_CELL, WITHIN_CLASS, conditional, mean_loss, resized
from shiftlib.explorers.mechanism import Draw, Explorer, Try, count_slider, stepped_slider
from shiftlib.features import guess_and_correction
from shiftlib.figures.charts import against_truth
from shiftlib.figures.picture import BOUND, COVARIATE, LABEL, SOURCE, TRUTH, Picture


def beyond_the_table() -> Explorer:
    """Slide the true shift from covariate to label to neither. The data never change."""
    tilt = stepped_slider("True shift (tilt)", 0, [step / 10 for step in range(21)])
    sharpness = stepped_slider("Overconfidence", 1, [0.5, 0.75, 1, 1.5, 2, 3, 5])
    tries = [
        Try("tilt", {}, "From covariate shift"),
        Try("tilt", {"tilt": 1}, "From label shift"),
        Try("sharpness", {"tilt": 1}, "Overconfident classifier"),
    ]
    return Explorer(_tilt_scene, tries, tilt=tilt, sharpness=sharpness)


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


def _tilt_scene(picture: Picture) -> Draw:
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


def guess_then_correct() -> Explorer:
    """Spoil the guess, the weights, or both, while covariate shift holds."""
    guess = count_slider("Guess of the error rate in a, per cent", 50, 100, step=2)
    share = count_slider("Weighted share of a, per cent", 50, 100, step=2)
    tries = [
        Try("guess", {"share": 70}, "Right weights"),
        Try("share", {"guess": 60}, "Right guess"),
        Try("guess", {"share": 20}, "Very bad weights"),
    ]
    return Explorer(_guess_scene, tries, guess=guess, share=share)


def _guess_scene(picture: Picture) -> Draw:
    problem = sl.worked_example()
    e, q = mean_loss(problem.source, problem.losses, WITHIN_CELL), conditional(problem.target)
    plane = picture.panel(0.1, 0.44, xlim=(-5, 105), ylim=(-5, 105))
    plane.set(xlabel="guess of the error rate in a, %", ylabel="weighted share of a, %")
    true_rate, true_share = 100 * e[0], 100 * q[0]
    plane.set_xticks([0, true_rate, 100], ["0", f"true: {true_rate:.0f}", "100"])
    plane.set_yticks([0, true_share, 100], ["0", f"true:\n{true_share:.0f}", "100"])
    plane.axvline(true_rate, **SOURCE.line(linewidth=1))
    plane.axhline(true_share, **SOURCE.line(linewidth=1))
    truth = q @ e
    names = ["guess\nalone", "weights\nalone", "both\ntogether"]
    risks = against_truth(picture, names, truth, xlim=(0.2, 1.1))

    def draw(guess: int, share: int) -> str:
        m = np.array([guess / 100, e[1]])  # the guess in b is right
        w = np.array([share, 100 - share])
        guess_alone, correction = guess_and_correction(np.repeat(m, problem.target), e - m, w)
        weights_alone = np.average(e, weights=w)
        both = guess_alone + correction

        width, height = true_rate - guess, true_share - share
        plane.box((guess, share), width, height, fc=(BOUND.colour, 0.3), ec=BOUND.colour)
        plane.plot(guess, share, **BOUND.point())
        plane.heading(f"Size of the miss: area {abs(both - truth):.3f}", BOUND)
        risks.interval(0, guess_alone, (guess_alone, truth), SOURCE)
        risks.interval(1, weights_alone, (weights_alone, truth), COVARIATE)
        risks.interval(2, both, (both, truth), BOUND)
        return (
            f"The guess alone gives {guess_alone:.3f}, the weights alone {weights_alone:.3f}, "
            f"and both together {both:.3f}. The true risk is {truth:.3f}."
        )

    return draw
