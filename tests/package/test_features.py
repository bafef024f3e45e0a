"""Covariate shift on features, in populations where it holds exactly."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits

import shiftlib as sl
from shiftlib import features
from shiftlib._input.columns import encode
from shiftlib._learning import fits
from tests import worlds


def estimate(world, seed=100, **options):
    losses, source, target, truth = world(np.random.default_rng(seed))
    return sl.risk_from_features(losses, source=source, target=target, rng=seed, **options), truth


@pytest.mark.parametrize("world", worlds.COVERED)
def test_both_estimates_find_the_truth(world):
    losses, source, target, truth = world(np.random.default_rng(100))
    risk = sl.risk_from_features(losses, source=source, target=target, rng=0)
    weights = sl.density_ratio(source=source, target=target, rng=0)
    for value in (risk.value, sl.weighted_risk(losses, weights).value):
        assert value == pytest.approx(truth, abs=0.03 * np.ptp(np.asarray(losses, dtype=float)))
    assert risk.high - risk.low < 0.11 * risk.losses_seen.max()


@pytest.mark.parametrize("world", worlds.UNCOVERED)
def test_rows_with_no_cover_widen_the_interval_and_stop_the_weights(world):
    risk, truth = estimate(world)
    assert risk.low < truth < risk.high and risk.value == pytest.approx(0.1, abs=0.025)
    assert risk.uncovered_share == pytest.approx((truth - 0.1) / 0.8, abs=0.03)
    assert risk.partial and risk.uncovered_by == ((0, 1) if world is worlds.corner else (0,))
    headline = repr(risk).splitlines()[0]
    assert f"between {risk.low:.3f} and {risk.high:.3f}" in headline
    assert f"{risk.value:.3f}" not in headline
    losses, source, target, _ = world(np.random.default_rng(100))
    with pytest.raises(sl.NoSupport, match="risk_from_features"):
        sl.density_ratio(source=source, target=target, rng=0)


@pytest.mark.parametrize("world", [*worlds.THIN, worlds.rush_hours])
def test_the_interval_covers(world):
    """benchmarks/coverage.py runs more draws, in every world."""
    results = [estimate(world, seed) for seed in range(200, 220)]
    assert sum(risk.low <= truth <= risk.high for risk, truth in results) >= 17


def test_the_formulas_by_hand():
    guesses, residuals, w = (
        np.array([0.2, 0.4, 0.6]),
        np.array([0.5, -0.1, 0.3]),
        np.array([2, 1, 1]),
    )
    assert features.guess_and_correction(guesses, residuals, w) == pytest.approx((0.4, 0.3))
    # Without each row in turn the correction is 0.1, 13/30 and 0.3.
    from_source = 0.2**2 + (13 / 30 - 0.3) ** 2
    assert features.variances(guesses, residuals, w) == pytest.approx((0.04 / 3, from_source))


@pytest.mark.parametrize(
    ("correction", "noise", "kept"),
    [(0.01, 0.0025, 100 / 101), (0.05, 0.05, 1 / 5), (-0.2, 0.05, 15 / 16), (0, 0, 1)],
)
def test_a_correction_is_kept_if_it_is_precise_or_clear(correction, noise, kept):
    """The losses' standard deviation is 1/2, so a typical correction is 0.025."""
    assert features.trust(correction, noise**2, np.array([0, 1])) == pytest.approx(kept)


def test_with_poor_overlap_the_whole_correction_would_miss_by_more():
    results = [estimate(worlds.poor_overlap, seed, level=0.3) for seed in range(200, 210)]
    ours = sum(abs(risk.value - truth) for risk, truth in results)
    assert ours < 0.8 * sum(abs(risk.centre - truth) for risk, truth in results)


def test_the_estimate_is_inside_even_a_narrow_interval():
    risk, _ = estimate(worlds.missing_values, level=0.01)
    assert risk.low <= risk.value <= risk.high


@pytest.mark.parametrize("world", worlds.STORES)
def test_values_that_repeat_act_as_codes(world):
    results = [estimate(world, seed) for seed in range(200, 205)]
    assert sum(risk.low <= truth <= risk.high for risk, truth in results) >= 4
    assert np.mean([abs(risk.value - truth) for risk, truth in results]) < 0.013


@pytest.mark.parametrize(
    "save", [lambda x: x.round(9), lambda x: x.round(3), lambda x: x.astype("float32")]
)
def test_saving_a_score_again_changes_nothing(save):
    rng = np.random.default_rng(0)
    source, target = rng.binomial(7, [[0.3], [0.5]], (2, 500)) / 7
    losses = rng.random(500) < source
    before = sl.risk_from_features(losses, source=source, target=target, rng=0)
    for old, new in ((save(source), target), (source, save(target))):
        assert repr(sl.risk_from_features(losses, source=old, target=new, rng=0)) == repr(before)


def people(rng, rows, year):
    age = rng.integers(18, 80, rows)
    table = pd.DataFrame({"hours": rng.normal(40, 8, rows), "age": age, "born": year - age})
    return table.assign(town=rng.choice(list("abcde"), rows), score=rng.beta(age, 40))


@pytest.mark.parametrize("seed", range(3))
def test_two_columns_that_give_every_row_away_are_named_and_leave_no_estimate(seed):
    rng = np.random.default_rng(seed)
    source, target = people(rng, 4000, 2024), people(rng, 2000, 2025)
    with pytest.raises(sl.NoSupport, match=r"\(columns 'age', 'born'\)"):
        sl.risk_from_features(source.score > 0.6, source=source, target=target, rng=seed)


def test_a_shift_in_every_column_blames_none():
    source, target = np.random.default_rng(0).normal([[[0]], [[0.7]]], size=(2, 1000, 10))
    risk = sl.risk_from_features(source[:, 0] > 1, source=source, target=target, rng=0)
    assert risk.partial and "taken together" in repr(risk)


def test_a_few_rows_left_out_are_a_caveat_under_the_estimate():
    risk, _ = estimate(lambda rng: worlds.beyond(rng, 0.03))
    assert not risk.partial and repr(risk).startswith(f"Target risk {risk.value:.3f} if")
    assert "(column 0). The estimate is for the others alone" in repr(risk)


@pytest.mark.parametrize("named", [[], ["code"]])
@pytest.mark.parametrize(
    ("clean", "spoilt"),
    [
        (lambda code: code.astype("Int64"), lambda code: code),
        (lambda code: code.astype("Int64"), lambda code: code.map(str, na_action="ignore")),
        (lambda code: code.astype("Int64"), lambda code: code.map(str).replace("nan", "")),
        (
            lambda code: code.astype("Int64").astype("category"),
            lambda code: code.astype("category"),
        ),
        (
            lambda code: code.map("{:.0f}".format, na_action="ignore"),
            lambda code: code.map(str, na_action="ignore"),
        ),
    ],
)
def test_a_blank_that_turns_10_into_10_point_0_changes_nothing(clean, spoilt, named):
    source, target = (pd.Series(x, dtype=float) for x in (np.arange(60) % 12, np.arange(40) % 11))
    target[3] = np.nan
    expected = encode({"code": clean(source)}, {"code": clean(target)}, named)
    found = encode({"code": clean(source)}, {"code": spoilt(target)}, named)
    np.testing.assert_array_equal(found.values, expected.values)
    assert found.coded == expected.coded and found.values[10] == found.values[70]


@pytest.mark.parametrize("codes", [["250", "250.0", "250.1"], ["7", "007", "07"]])
def test_codes_that_only_look_like_one_number_stay_apart(codes):
    assert len(np.unique(encode(codes * 2, codes * 2, ()).values)) == 3


@pytest.mark.parametrize("rows", [(3000, 3000), (600, 4000), (4000, 600)])
def test_batches_of_a_sorted_file_find_the_truth(rows, monkeypatch):
    monkeypatch.setattr(fits, "BATCH", 1000)
    rng = np.random.default_rng(0)
    source, target = np.sort(rng.normal(size=rows[0])), np.sort(rng.normal(0.5, 1, rows[1]))
    risk = sl.risk_from_features(source > 0.5, source=source, target=target, rng=0)
    assert risk.value == pytest.approx(np.mean(target > 0.5), abs=0.01)
    weights = sl.density_ratio(source=source, target=target, rng=0)
    assert np.abs(weights - np.exp(source / 2 - 1 / 8)).mean() < 0.15


def test_more_rows_need_little_more_memory(monkeypatch):
    monkeypatch.setattr(fits, "BATCH", 2000)
    source, target = np.random.default_rng(0).integers(30, size=(2, 12_000, 3))
    tracemalloc.start()
    sl.density_ratio(source=source, target=target, rng=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 24_000 * 90 * 8  # one dense copy of the indicators


def test_a_mild_shift_costs_little_width():
    risk, truth = estimate(worlds.mild)
    counted = 2 * 1.96 * np.sqrt(truth * (1 - truth) / worlds.ROWS)  # from as many target labels
    assert risk.high - risk.low < 1.2 * counted and risk.uncovered_share == 0
    narrow, _ = estimate(worlds.mild, level=0.5)
    assert narrow.high - narrow.low < 0.4 * (risk.high - risk.low)


@pytest.mark.parametrize("seed", range(2))
def test_random_halves_of_the_digits_get_even_weights(seed):
    pixels = np.random.default_rng(seed).permutation(load_digits().data)
    weights = sl.density_ratio(source=pixels[:899], target=pixels[899:], rng=seed)
    assert sl.weighted_risk(weights, weights).effective_sample_size > 800


THIRDS = np.random.default_rng(0).integers(0, 2, (2, 400)) * [[1], [1]] / 3
FINE = np.random.default_rng(0).normal(size=(2, 3000))
DAYS = [
    pd.Series(pd.Timestamp(2020, 1, 1) + pd.to_timedelta(x.round(2) * 100, "D").round("D"))
    for x in FINE
]


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (THIRDS[0] > 0, THIRDS[1] * 3),
        (THIRDS[0].astype("float32"), THIRDS[1]),
        (pd.Categorical(THIRDS[0] > 0), (THIRDS[1] * 3).astype(int)),
        (pd.Categorical(THIRDS[0].astype("float32")), THIRDS[1]),
        ((THIRDS[0] * 3).astype(int).astype(str), THIRDS[1] * 3),
        ([None, *["a", "b"] * 200], [*["a", "b"] * 200, np.nan]),
        (pd.array([None, *[True, False] * 200]), [*[1.0, 0.0] * 200, np.nan]),
        (FINE[0].round(1), FINE[1]),
        (np.tile(FINE[0, :1500], 2), FINE[1]),
        (THIRDS[0] > 0, (THIRDS[1] > 0).astype(str)),
        (DAYS[0], DAYS[1].dt.date),
        (DAYS[0], DAYS[1].astype(str)),
        (DAYS[0] - DAYS[0][0], DAYS[1] - DAYS[0][0]),
        (np.c_[FINE[0], FINE[0] * np.nan], np.c_[FINE[1], [1, *FINE[1, 1:] * np.nan]]),
        (FINE[0], np.append(FINE[1], [np.inf, np.nan])),
    ],
)
def test_how_a_column_is_stored_is_no_shift(source, target):
    for first, second in ((source, target), (target, source)):
        assert sl.density_ratio(source=first, target=second, rng=0).std() < 0.2


def test_named_codes_have_no_order():
    rng = np.random.default_rng(0)
    source, target = rng.choice(150, 3000), rng.choice(150, 3000, p=np.tile([1, 9], 75) / 750)
    risk = sl.risk_from_features(source % 2, source=source, target=target, categorical=[0], rng=0)
    assert risk.value == pytest.approx(0.9, abs=0.02)
    with pytest.raises(sl.InvalidInput, match="categorical names 'zip'"):
        sl.density_ratio(source=source, target=target, categorical=["zip"])


def test_wide_categories_are_never_made_dense():
    source, target = (
        pd.DataFrame(x).astype(str) for x in np.random.default_rng(0).choice(200, (2, 5000, 5))
    )
    tracemalloc.start()
    sl.density_ratio(source=source, target=target, rng=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000 * 1000 * 8 / 2  # half of one dense copy


def test_no_cover_at_all_has_no_estimate():
    with pytest.raises(sl.NoSupport, match="100%"):
        sl.risk_from_features(FINE[0] > 0, source=FINE[0], target=FINE[1] + 100)
    with pytest.raises(sl.InvalidInput, match="3 losses and 3,000 rows"):
        sl.risk_from_features([0, 1, 0], source=FINE[0], target=FINE[1])
