"""What chapters 10 and 11 recommend follows from the figures that they show."""

import numpy as np
import pytest
from scipy.stats import binom, binomtest

from tools.chapters import CHAPTERS, exports, variables


def test_the_budget_that_the_game_recommends_is_the_cheapest():
    worth = variables(11)["worth"]
    assert set(worth["total"].nsmallest(2).index) == {20, 40}
    assert exports(11)["best_fixed_rule"] == 2
    before, after = worth["mean regret"][[0, 20]].round().astype(int)
    assert any(f"regret from {before} to {after}." in cell.source for cell in CHAPTERS[11].cells)


def test_the_real_threshold_is_open_after_the_sweep_and_settled_by_the_second_list():
    sweep, found = variables(11)["sweep"], exports(11)
    assert (sweep.value[sweep.threshold < 0.5] > 0).all()
    assert sweep.high[sweep.value.idxmin()] > 0
    assert found["gain_low"] < found["true_gain"] < found["gain_high"] < 0


def test_aprils_rise_is_real_and_mostly_in_the_rates():
    found = exports(10)
    assert found["september"] < found["april_low"] < found["april_truth"] < found["april_high"]
    assert found["april_rates"] > 2 * found["april_mix"] > 0


def wrong_share(level, widest=None, looks=10):
    """The exact chance that a study in batches of 50, at a true rate of 0.1, ends on a miss."""
    going_on, wrong = np.ones(1), 0
    for rows in range(50, 50 * looks + 1, 50):
        going_on = np.convolve(going_on, binom.pmf(range(51), 50, 0.1))
        for errors in np.flatnonzero(going_on > 1e-9):
            low, high = binomtest(errors, rows).proportion_ci(level, method="wilson")
            missed = not low <= 0.1 <= high
            if missed if widest is None else high - low <= widest:
                wrong += going_on[errors] * missed
                going_on[errors] = 0
    return wrong


def test_looking_ten_times_misleads_and_both_remedies_work():
    assert exports(10)["ten_looks"] == pytest.approx(wrong_share(0.95), abs=0.003)
    assert wrong_share(0.995) < 0.05
    assert wrong_share(0.95, widest=0.1) == pytest.approx(0.05, abs=0.01)


@pytest.mark.parametrize(("margin", "labels", "success"), [(0.03, 385, 0.5), (0.02, 865, 0.9)])
def test_a_margin_of_two_thirds_of_the_gap_usually_shows_a_rate_under_its_limit(
    margin, labels, success
):
    assert np.ceil(1.96**2 * 0.1 * 0.9 / margin**2) == labels
    errors = np.arange(labels // 10)
    highs = [binomtest(count, labels).proportion_ci(method="wilson").high for count in errors]
    chance = binom.pmf(errors, labels, 0.07) @ (np.array(highs) < 0.1)
    assert chance == pytest.approx(success, abs=0.03)
