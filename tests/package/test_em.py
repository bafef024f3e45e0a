"""EM for the prevalence, against known maxima."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

import shiftlib as sl
from shiftlib.em import em_round


@pytest.mark.parametrize(
    ("count", "expected"), [(70, 0.88), (75, 1), (79, 1), (10, 0), (34, 0.016)]
)
def test_em_on_the_worked_example(count, expected):
    fit = sl.em_prevalence([[0.4, 0.6]] * count + [[0.8, 0.2]] * (100 - count), [0.6, 0.4])
    assert fit.converged and fit.prevalence == pytest.approx([1 - expected, expected], abs=1e-7)


@pytest.mark.parametrize("seed", range(60))
def test_em_meets_the_conditions_for_a_maximum(seed):
    """The likelihood is concave, so a point from which no direction climbs is its maximum."""
    rng = np.random.default_rng(seed)
    k, strength = rng.integers(2, 12), rng.choice([0.05, 0.5, 2, 4])
    prior, y = rng.dirichlet(np.full(k, 3)), rng.choice(k, 500, p=rng.dirichlet(np.full(k, 0.3)))
    x = strength * np.eye(k)[y] + rng.normal(size=(500, k))
    probabilities = softmax(strength * x + np.log(prior), axis=1)
    fit = sl.em_prevalence(probabilities, prior)
    ratios = probabilities / prior
    slopes = (ratios / (ratios @ fit.prevalence)[:, None]).mean(axis=0)
    assert fit.converged and fit.prevalence.min() >= 0 and fit.prevalence.sum() == pytest.approx(1)
    assert slopes.max() < 1 + 1e-7


def test_em_warns_when_it_stops_early():
    with pytest.warns(RuntimeWarning, match="not converged"):
        fit = sl.em_prevalence([[0.4, 0.6]] * 7 + [[0.8, 0.2]] * 3, [0.6, 0.4], max_iter=1)
    assert not fit.converged and "not converged" in repr(fit)


@pytest.mark.parametrize(
    ("probabilities", "prior", "error"),
    [
        ([[0.6, 0.4]] * 9, [0.6, 0.4], sl.NotIdentified),
        ([[0.667, 0.333]] * 100, [2 / 3, 1 / 3], sl.NotIdentified),
        ([[0.67, 0.33]] * 100, [2 / 3, 1 / 3], sl.NotIdentified),
        ([[0.533, 0.267, 0.2], [0.067, 0.033, 0.9]] * 50, [0.4, 0.2, 0.4], sl.NotIdentified),
        ([[0.6, 0.4]], [1, 0], sl.NotIdentified),
        ([[2.0, 3.0]], [0.6, 0.4], sl.InvalidInput),
        ([0.2, 0.9], [0.6, 0.4], sl.InvalidInput),
        ([[0.5, 0.5]], [600, 400], sl.InvalidInput),
        (pd.DataFrame([[0.5, 0.5]]), pd.Series({"yes": 0.6, "no": 0.4}), sl.InvalidInput),
        ([[0.3, 0.7]], pd.Series([0.6, 0.4], pd.RangeIndex(2, 0, -1)), sl.InvalidInput),
        ([[0.3, 0.7]], pd.Series([0.6, 0.4], [0, 0]), sl.InvalidInput),
        # The third class looks like an even mixture of the other two.
        ([[0.6, 0.15, 0.25], [0.15, 0.6, 0.25]] * 50, [0.375, 0.375, 0.25], sl.NotIdentified),
    ],
)
def test_em_refuses(probabilities, prior, error):
    with pytest.raises(error):
        sl.em_prevalence(probabilities, prior)


@pytest.mark.parametrize("certain_rows", [1, 3, 30])
def test_em_keeps_a_class_that_a_few_rows_prove(certain_rows):
    """The likelihood is (2 - 1.5π)^n π^k up to a constant, which peaks at π = 4k / (3(n + k))."""
    rows = [[0.8, 0.2]] * 1000 + [[0, 1]] * certain_rows
    fit = sl.em_prevalence(rows, [0.5, 0.5])
    assert fit.prevalence[1] == pytest.approx(
        4 * certain_rows / (3 * (1000 + certain_rows)), abs=1e-7
    )


ROWS = [[0.4, 0.6]] * 70 + [[0.8, 0.2]] * 30  # the worked example


def test_hard_predictions_are_sent_to_bbse():
    with pytest.raises(sl.InvalidInput, match="BBSE"):
        sl.em_prevalence(np.eye(2)[[0, 0, 1]], [0.5, 0.5])


@pytest.mark.parametrize("sort", [True, False])
def test_the_order_of_a_category_cannot_swap_the_classes(sort):
    """scikit-learn's columns are high and then low, whatever order pd.cut gives."""
    labels = pd.Series(pd.cut([0] * 60 + [1] * 40, 2, labels=["low", "high"]))
    prior = labels.value_counts(normalize=True, sort=sort)
    with pytest.raises(sl.InvalidInput, match="order"):
        sl.em_prevalence(np.fliplr(ROWS), prior)
    fit = sl.em_prevalence(pd.DataFrame(np.fliplr(ROWS), columns=["high", "low"]), prior)
    assert "'high' = 0.880" in repr(fit)


@pytest.mark.parametrize("prior", [[0.4, 0.6], pd.Series([0.6, 0.4]), pd.Series({1: 0.4, 0: 0.6})])
def test_columns_keep_their_names(prior):
    fit = sl.em_prevalence(pd.DataFrame(np.fliplr(ROWS), columns=[1, 0]), prior)
    assert "class 1 = 0.880, class 0 = 0.120" in repr(fit)


@pytest.mark.parametrize("columns", [["Yes", "No"], ["p_yes", "p_no"], ["1", "0"]])
@pytest.mark.parametrize("names", [["no", "yes"], pd.Index([0, 1]), pd.RangeIndex(2)])
def test_names_that_do_not_match_are_never_paired_by_position(columns, names):
    prior = pd.Series([0.6, 0.4], names)
    with pytest.raises(sl.InvalidInput, match="order is unclear"):
        sl.em_prevalence(pd.DataFrame(np.fliplr(ROWS), columns=columns), prior)


@pytest.mark.parametrize("table", [list, np.array, pd.DataFrame])
@pytest.mark.parametrize(
    "labels",
    [
        pd.RangeIndex(1, -1, -1),
        pd.Index([1, 0]),
        pd.Index([1.0, 0.0]),
        pd.Index([1, 0], dtype="Int8"),
        pd.Index([True, False]),
        pd.CategoricalIndex([1, 0]),
    ],
)
def test_a_series_is_matched_by_label_whatever_its_index_type(table, labels):
    fit = sl.em_prevalence(table(ROWS), pd.Series([0.4, 0.6], labels))
    assert fit.prevalence == pytest.approx([0.12, 0.88]) and fit.classes == (0, 1)


@pytest.mark.parametrize(("guess", "result"), [(0.4, 0.48), (0.88, 0.88)])
def test_one_round_is_the_one_that_chapter_7_does_by_hand(guess, result):
    ratios = (np.array([[0.4, 0.6], [0.8, 0.2]]) / [0.6, 0.4]).T
    after = em_round(np.array([1 - guess, guess]), ratios, np.array([0.7, 0.3]))
    assert after == pytest.approx([1 - result, result])


def test_two_rare_classes_are_not_taken_for_twins():
    """Their probabilities never differ by 0.01, yet each favours its own cell."""
    patterns = np.array([[0.4, 0.8, 0.1], [0.4, 0.1, 0.8], [0.2, 0.1, 0.1]])
    prior, prevalence = np.array([0.996, 0.002, 0.002]), np.array([0.5, 0.3, 0.2])
    in_cell = patterns * prior / (patterns @ prior)[:, None]
    rows = np.repeat(in_cell, np.round(1000 * patterns @ prevalence).astype(int), axis=0)
    assert sl.em_prevalence(rows, prior).prevalence == pytest.approx(prevalence)


def test_twins_do_not_matter_if_the_target_has_neither():
    rows = [[0.9, 0.05, 0.05]] * 30 + [[0.6, 0.2, 0.2]] * 10
    assert sl.em_prevalence(rows, [0.5, 0.25, 0.25]).prevalence == pytest.approx([1, 0, 0])
