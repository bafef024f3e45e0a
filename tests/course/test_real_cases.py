"""Chapter 8 draws a lesson from each real case. The data must bear it out."""

import numpy as np

import shiftlib as sl
from shiftlib.datasets import DATA
from tools.chapters import exports, variables


def test_the_real_cases_teach_what_the_chapter_says():
    fits, causes, too_low, alike, apart = variables(8)["splits"].values()
    assert abs(fits.covariate.mean() - fits.truth.mean()) < 0.01 < fits.label.mean() - 0.25
    assert abs(causes.label.mean() - causes.truth.mean()) < 0.015 and causes.covariate.max() < 0.25
    assert np.maximum(too_low.covariate, too_low.label).max() < too_low.truth.min()
    assert alike.rarest.mean() < 0
    assert apart.effective.mean() < 0.03 and apart.covariate.std() > 0.05
    assert abs(variables(8)["again"]["covariate"] - apart.truth.mean()) < 0.05


def test_the_extracts_are_small():
    assert sum(path.stat().st_size for path in DATA.iterdir()) < 1_000_000


def test_aprils_flights_are_worth_about_500():
    flights, named = len(variables(8)["april"]), exports(8)
    assert flights == 4962
    assert round(flights * (named["usual"] / named["by_day"]) ** 2, -2) == 500


def test_federal_staff_earn_more_than_private_staff_with_the_same_features():
    adult, private, person = (variables(8)[name] for name in ("adult", "private", "person"))
    federal = adult.query("workclass == 'Federal-gov'")
    weights = sl.density_ratio(source=private[person], target=federal[person], rng=0)
    assert federal.high_income.mean() > np.average(private.high_income, weights=weights) + 0.04


def test_each_model_holds_about_half_of_the_real_risks_and_their_span_three_in_four():
    five = exports(5)
    assert 0.4 < five["real_covariate"] < 0.6 and 0.4 < five["real_label"] < 0.6
    assert 0.7 < five["real_span"] < 0.8
    assert five["real_covariate"] < exports(6)["pairs_100"] / 44


def test_the_survey_bears_out_chapters_6_and_9():
    six, nine = exports(6), exports(9)
    assert six["pairs_100"] == round(44 * nine["held_corrected"]) and six["pairs_150"] >= 42
    assert 0.4 < nine["held_label"] <= nine["held_corrected"] < 0.6
    misses = {name: miss for name, miss in nine.items() if name.startswith("miss_")}
    assert max(misses, key=misses.get) == "miss_source"
    assert min(misses, key=misses.get) == "miss_thresholded"
