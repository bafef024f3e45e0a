"""The explorer of a guess and its correction (chapter 9)."""

import numpy as np

import shiftlib as sl
from shiftlib._tables.rates import WITHIN_CELL, conditional, mean_loss
from shiftlib.explorers.mechanism import Draw, Explorer, Try, count_slider
from shiftlib.features import guess_and_correction
from shiftlib.figures.charts import against_truth
from shiftlib.figures.picture import BOUND, COVARIATE, SOURCE, Picture


def guess_then_correct() -> Explorer:
    """Spoil the guess, the weights, or both, while covariate shift holds.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> from shiftlib import explorers
    >>> explorers.guess_then_correct().sentence
    'The guess alone gives 0.590, the weights alone 0.700, and both together 0.640. ...'
    """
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
