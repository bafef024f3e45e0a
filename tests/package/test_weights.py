"""Estimated weights, against known truths."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier

import shiftlib as sl
from shiftlib import synthetic


@pytest.mark.parametrize(("mean", "spread"), [(0.7, 1), (0, 0.6), (0, 1)])
def test_weights_follow_a_change_of_mean_or_of_variance(mean, spread):
    rng = np.random.default_rng(0)
    source, target = rng.normal(size=6000), rng.normal(mean, spread, 3000)
    weights = sl.density_ratio(source=1e6 + 50 * source, target=1e6 + 50 * target, rng=0)
    assert weights.mean() == pytest.approx(1)
    assert (
        np.abs(weights - norm.pdf(source, mean, spread) / norm.pdf(source)).mean() < 0.08
    )  # equal weights miss a shift by about 0.5


def test_text_columns_are_matched_by_name():
    source = pd.DataFrame({"cell": ["a"] * 500 + ["b"] * 500, "constant": 3.0})
    target = pd.DataFrame({"constant": 3, "cell": pd.Categorical(["a"] * 700 + ["b"] * 300)})
    weights = sl.density_ratio(source=source, target=target, rng=0)
    assert [weights[:500].mean(), weights[500:].mean()] == pytest.approx([1.4, 0.6], abs=0.02)
    assert (weights == sl.density_ratio(source=source, target=target, rng=0)).all()


def test_no_row_is_weighted_by_a_classifier_that_saw_it():
    source, target = np.random.default_rng(0).normal(size=(2, 1000))
    memoriser = KNeighborsClassifier(25, weights="distance")  # says 0 for every row that it saw
    assert sl.density_ratio(source=source, target=target, classifier=memoriser).std() > 0.1


@pytest.mark.parametrize("spoil", [lambda x: np.append(x[:-1], 99_999), lambda x: np.exp(2 * x)])
def test_an_outlier_or_a_skew_does_not_spoil_the_weights(spoil):
    source, target = np.random.default_rng(0).normal([[0], [1]], size=(2, 4000))
    weights = sl.density_ratio(source=spoil(source), target=spoil(target), rng=0)
    assert sl.weighted_risk(source > 1, weights).value == pytest.approx(0.5, abs=0.04)


def test_many_features_and_few_rows_invent_no_shift():
    source, target = np.random.default_rng(0).normal(size=(2, 300, 15))
    weights = sl.density_ratio(source=source, target=target, rng=0)
    assert sl.weighted_risk(source[:, 0], weights).effective_sample_size > 200


def test_one_heavy_row_gives_no_narrow_interval():
    for rest in (0, 0.001):
        result = sl.weighted_risk([1] + [0] * 999, [1000] + [rest] * 999)
        assert (result.low, result.high, result.limited) == (0, 1, True)


def test_a_forest_that_is_sure_of_a_row_gives_a_warning_and_repeatable_weights():
    source, target = np.random.default_rng(0).normal(size=(2, 300))
    options = {
        "source": source,
        "target": target,
        "classifier": RandomForestClassifier(3),
        "rng": 0,
    }
    with pytest.warns(RuntimeWarning, match="swamps"):
        first, second = sl.density_ratio(**options), sl.density_ratio(**options)
    assert np.isfinite(first).all() and (first == second).all()


NEAR = np.random.default_rng(1).normal(size=1000)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (NEAR, NEAR + 100),
        (NEAR, NEAR + 6),
        (np.append(NEAR, 99_999), NEAR + 100),
        (norm.cdf(NEAR), norm.cdf(NEAR) + 0.4),
        (NEAR, np.append(NEAR, NEAR[:200] + 100)),
        (np.column_stack([NEAR, NEAR + 1]), np.column_stack([NEAR + 1, NEAR])),
        (["a", "b"] * 200, ["a", "b", "c"] * 100),
    ],
)
def test_samples_that_do_not_overlap(source, target):
    with pytest.raises(sl.NoSupport, match="risk_from_features"):
        sl.density_ratio(source=source, target=target, rng=0)


@pytest.mark.parametrize(
    ("source", "target", "cause"),
    [
        (pd.DataFrame({"a": NEAR}), pd.DataFrame({"b": NEAR}), "'a'.*'b'"),
        (NEAR, [*NEAR[1:], "?"], "categories"),
        (NEAR.astype(str), NEAR.astype(str), "an ID or a date"),
        (pd.DataFrame({"tags": [[1], [2]] * 5}), NEAR, "'tags' holds lists"),
        (NEAR, NEAR[:2], "at least 5 rows"),
    ],
)
def test_bad_features(source, target, cause):
    with pytest.raises(sl.InvalidInput, match=cause):
        sl.density_ratio(source=source, target=target)


def test_the_samples_cannot_be_passed_by_position():
    with pytest.raises(TypeError):
        sl.density_ratio(NEAR, NEAR)


def test_weighted_risk_by_hand():
    """Each end is 1.96 standard errors away, counting the variance that the distance would add."""
    result = sl.weighted_risk([1, 0, 0, 1] * 100, [30, 10, 10, 10] * 100)
    jackknife = 100 * ((1 / 597) ** 2 + (4 / 9 + 4 / 9 + 1 / 9) / 599**2)
    heavy_row = (27 + 3) / (9 + 3) / 600
    for gap, room in ((result.high - 2 / 3, 1 / 3), (2 / 3 - result.low, 2 / 3)):
        assert gap == pytest.approx(1.959964 * np.sqrt(jackknife + gap * heavy_row * room))
    assert (result.value, result.effective_sample_size) == pytest.approx((2 / 3, 300))
    assert "for known weights" in repr(result)


def test_no_errors_seen_is_not_no_risk():
    assert sl.weighted_risk([0] * 100, [1] * 100).high == pytest.approx(1.96**2 / 100, abs=1e-4)


def test_the_synthetic_truths():
    cut = synthetic.THRESHOLD
    assert 0.2 * norm.pdf(cut, 2) == pytest.approx(0.8 * norm.pdf(cut))
    assert synthetic.true_risk(1) == pytest.approx(
        0.7 * norm.cdf(cut, 2) + 0.3 * norm.sf(cut), abs=1e-5
    )
    source, _ = synthetic.samples(400_000)
    ratio = synthetic.density(source.x, 0.7) / synthetic.density(source.x, 0.2)
    simulated = np.mean(ratio * (source.y != source.prediction))
    assert synthetic.true_risk(0) == pytest.approx(simulated, abs=0.003)
