"""What the explorers of chapters 0 to 5 say."""

import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import shiftlib as sl
from shiftlib import explorers
from shiftlib.explorers.mechanism import values_of
from tests.exploring import apply, check_promises

PROMISES = {
    "four_numbers": [
        {50: "Covariate shift: risk 0.70. Label shift: risk 0.70", 40: "0.72. Label .* 0.68"},
        {75: "Label shift: risk 0.75", 76: "Label shift: infeasible"},
    ],
    "possible_worlds": [
        {0: "risk is 0.00"},
        {70: "risk is 1.00. The unlabelled sample is still 70 a and 30 b"},
        {62: "risk is 0.70", 66: "risk is 0.74"},
    ],
    "covariate_shift": [
        {50: "effective sample size 1,000", 70: "effective sample size 862"},
        {5: "weights 140 and 0.302 give a risk of 0.660", 0: "anything from 0.24 to 0.94"},
        {1: "no estimate", 0: "risk of 0.800"},
    ],
    "label_shift": [
        {75: "1.000, and a risk", 76: "impossible", 34: "and a risk", 33: "impossible"},
        {200: "π by 0.12", 440: "π by 3.00"},
        {70: "no prevalence fits", 75: "every prevalence fits"},
    ],
    "worst_case": [
        {25: "0.767, reached under covariate shift"},
        {99: "bound is 0.750", 99.9: "bound is 0.750"},
        {82: "bound is 0.750", 83: "0.649, reached under covariate shift. Label shift has dropped"},
    ],
    "three_uncertainties": [
        {10**6: r"are 0\.0[56]\d and 0\.0[56]\d wide"},
        {10**6: r"are 0\.002 and 0\.002 wide.* is 0\.080"},
        {50: r"are 0\.[23]\d\d and 0\.[2-9]\d\d wide"},
    ],
    "your_table": [
        {30: "Covariate shift: risk 0.700. Label shift: risk 0.700"},
        {
            15: "Covariate shift: risk 0.130. Label shift: risk 0.130",
            57: "Covariate shift: risk 0.080. Label shift: risk 0.149",
            60: "Label shift: infeasible",
        },
        {1: "Covariate shift: no support", 0: "risk 0.600. Label shift: not identified"},
    ],
}


@pytest.mark.parametrize("name", PROMISES)
def test_one_control_reaches_what_each_thing_to_try_promises(name):
    check_promises(getattr(explorers, name)(), PROMISES[name])


@pytest.mark.parametrize(
    ("name", "settings", "said"),
    [
        ("possible_worlds", {"errors_a": 1}, "With 1 error in a"),
        ("label_shift", {"target_a": 1}, "With 1 row in a"),
        ("label_shift", {"target_a": 33}, "put 33.3% to 75.0% of rows in a"),
        ("label_shift", {"target_a": 79}, "1.096, which is impossible"),
        ("worst_case", {"percent_a": 95, "models": ("label",)}, "set is empty"),
        # 0.77 - 3.2905 * sqrt(0.77 * 0.23 / 5000) = 0.75042, just past label shift's last world.
        ("worst_case", {"percent_a": 77, "rows": 5000, "level": 99.9}, "0.75042 to 0.790"),
        ("your_table", {}, "0.700. Covariate shift: risk 0.660. Label shift: risk 0.740."),
        ("your_table", {}, "Worst case: risk 0.750."),
        ("your_table", {"a_0": 300, "b_0": 100}, "Label shift: not identified"),
        ("your_table", {"a_1": 0, "b_1": 0}, "Label shift: not identified"),
        ("your_table", {"a_0": 0, "a_1": 0, "b_0": 0, "b_1": 0}, "The source is empty"),
        ("your_table", {"target_a": 0, "target_b": 0}, "The target is empty"),
    ],
)
def test_what_a_setting_says(name, settings, said):
    explorer = getattr(explorers, name)()
    apply(explorer, **settings)
    assert said in explorer.sentence


def test_the_weight_in_the_caption_is_that_of_the_rows_on_the_slider():
    explorer = explorers.covariate_shift()
    for rows in values_of(explorer.controls["source_a"])[1:-1]:
        apply(explorer, source_a=rows)
        assert explorer.sentence.startswith(f"The weights {700 / rows:.3g} and")


def test_the_limits_in_a_caption_never_hold_the_share_that_it_calls_impossible():
    explorer = explorers.label_shift()
    for class_0_in_a in (199, 200, 250, 451, 520):
        edge = int(Fraction(class_0_in_a, 6))
        for target_a in (edge, edge + 1):
            apply(explorer, class_0_in_a=class_0_in_a, target_a=target_a)
            low, high = sorted([Fraction(class_0_in_a, 6), 75])
            shown = [float(limit) for limit in re.findall(r"([\d.]+)%", explorer.sentence)]
            assert bool(shown) == (not low <= target_a <= high)
            assert not shown or not shown[0] <= target_a <= shown[1]


@pytest.mark.parametrize("scale", [1, 10**9])
def test_your_table_keeps_a_problems_counts_names_predictions_and_loss(scale):
    source, target = np.array([[1, 9], [8, 2]]) * scale, np.array([3, 4]) * scale
    names = {"cells": ["<b>", "south"], "classes": ["well", "$ill$"], "loss": [[0, 1], [5, 0]]}
    explorer = explorers.your_table(
        sl.Problem.from_counts(source, target, ["$ill$", "well"], **names)
    )
    assert list(explorer.settings.values()) == [*target, *source.ravel()]
    assert explorer.controls["b_0"].description == "Source rows in south, Y=well"
    # Mean losses are 1/10 and 1 by cell, and 1/9 and 10/11 by class. The prevalence is 22/49.
    risks = 11 / 20, 3 / 7 / 10 + 4 / 7, 27 / 49 / 9 + 22 / 49 * 10 / 11
    assert re.findall(r"risk (\d\.\d+)", explorer.sentence)[:3] == [f"{r:.3f}" for r in risks]


@pytest.mark.parametrize(
    ("problem", "said"),
    [
        (sl.Problem.from_counts([[1, 2], [3, 4], [5, 6]], [1, 1, 1], [0, 1, 1]), "3 cells and 2"),
        (pd.DataFrame([[1, 2], [3, 4]]), "Problem.from_counts"),
    ],
)
def test_your_table_refuses_what_is_not_two_by_two(problem, said):
    with pytest.raises(sl.InvalidInput, match=said):
        explorers.your_table(problem)
