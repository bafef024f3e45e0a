"""The test of label shift."""

from functools import partial

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import xlogy

import shiftlib as sl
from shiftlib._solvers import fitting
from shiftlib.label_fit import statistic_and_p_value
from tests.tables import SOURCE, draw_problem

FINER = [[100, 200], [100, 100], [400, 100]]


def fit(source, target):
    return sl.label_shift_fit(sl.Problem.from_counts(source, target, [0] * (len(target) - 1) + [1]))


@pytest.mark.parametrize(
    ("source", "target", "statistic", "p_value", "misfit"),
    [
        (SOURCE, [70, 30], 0, 1, 0),
        (SOURCE, [79, 21], 0.7149, 0.398, 0.04),
        (SOURCE, [90, 10], 12.023, 0.0005, 0.15),
        (FINER, [46, 24, 30], 0, 1, 0),
        (FINER, [10, 60, 30], 65.318, 0, 0.36),
        ([[5, 0], [7, 0]], [100, 1], 0, 1, 0),  # the unseen class may look like the target
    ],
)
def test_worked_values(source, target, statistic, p_value, misfit):
    result = fit(source, target)
    assert result.statistic == pytest.approx(statistic, abs=5e-4)
    assert (result.p_value, result.misfit) == pytest.approx((p_value, misfit), abs=2e-4)


def statistic_by_em(source, target, pi):
    """G at the peak that plain EM climbs to from this prevalence."""
    U = (source + 1) / (source + 1).sum(axis=0)
    for _ in range(3000):
        dealt = U * pi / (U @ pi)[:, None] * target[:, None]
        U, pi = (source + dealt) / (source + dealt).sum(axis=0), dealt.sum(axis=0) / target.sum()
    free = xlogy(source, source / source.sum(axis=0)).sum()
    free += xlogy(target, target / target.sum()).sum()
    return 2 * (free - xlogy(source, U).sum() - xlogy(target, U @ pi).sum())


@pytest.mark.parametrize("seed", range(10))
def test_the_statistic_agrees_with_plain_em(seed):
    rng = np.random.default_rng(seed)
    m, k = rng.integers(3, 7), rng.integers(2, 4)
    source, target = rng.integers(20, 300, (m, k)), rng.integers(100, 300, m)
    source[0, 0] = 0
    expected = statistic_by_em(source, target, np.full(k, 1 / k))
    assert fit(source, target).statistic == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("cells", "source_rows", "target_rows"),
    [(6, 2000, 500), (20, 100, 100), (200, 600, 600), (20, 60, 5000)],
)
def test_false_alarms_stay_near_their_level(cells, source_rows, target_rows):
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(150):
        U = rng.dirichlet(np.ones(cells), 2).T
        problem = draw_problem(rng, U / 2, U * [0.2, 0.8], source_rows, target_rows)
        alarms += sl.label_shift_fit(problem).p_value < 0.05
    assert alarms <= 15


def test_a_target_in_a_cell_that_no_class_visits_is_refuted():
    result = fit([*SOURCE, [0, 0]], [56, 24, 20])
    assert result.p_value < 1e-9 and result.misfit == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ([[11, 11], [32, 15], [36, 3], [37, 8], [18, 16]], [157, 62, 343, 21, 141]),
        ([[251, 0], [8660, 12]], [338, 520]),
        ([[61, 11, 72], [41, 193, 12], [5, 31, 7]], [38, 108, 271]),  # not the very thinnest
        ([[1, 42], [5, 45], [4, 40]], [1785, 2755, 13097]),
    ],
)
def test_the_statistic_is_that_of_the_highest_peak(source, target):
    """The class with few source rows explains the target best, though it looks less like it."""
    source, target = np.array(source), np.array(target)
    peaks = [statistic_by_em(source, target, pi) for pi in np.eye(source.shape[1]) + 0.001]
    assert statistic_and_p_value(source, target)[0] == pytest.approx(min(peaks), abs=0.01)


def test_a_cell_with_no_target_rows_counts_against_the_fit():
    source, target = np.array(FINER), np.array([70, 0, 30])
    expected = statistic_by_em(source, target, np.array([0.5, 0.5]))
    assert fit(source, target).statistic == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("rows", [1, 9, 900])
@pytest.mark.parametrize(("shares", "misfit"), [([0, 1], 1 / 3), ([1, 0], 1 / 4)])
def test_the_misfit_does_not_depend_on_pooling(rows, shares, misfit):
    """Every mixture puts from 1/3 to 3/4 of its rows in a."""
    assert fit(SOURCE, rows * np.array(shares)).misfit == pytest.approx(misfit)


def test_the_search_can_leave_a_class_that_it_starts_without():
    source = np.array([[13, 20, 1], [41, 7, 0], [4, 2, 1], [24, 2, 0]])
    target = np.array([68, 2, 48, 7])
    reached = statistic_by_em(source, target, np.full(3, 1 / 3))  # EM is still creeping down
    assert reached - 0.02 < statistic_and_p_value(source, target)[0] <= reached


def test_billions_of_target_rows_are_as_good_as_exact_shares():
    source = np.array([[2, 2, 12, 11], [0, 5, 3, 1], [1, 2, 14, 9], [1, 1, 1, 28], [1, 2, 0, 5]])
    target = np.array([4105780598, 2037499352, 43295215, 872037527, 1769042847])
    statistic, _ = statistic_and_p_value(source, target)
    assert statistic == pytest.approx(statistic_and_p_value(source, target // 10_000)[0], abs=0.01)


@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_rare_cell_is_not_pooled_into_a_large_one(place):
    """No source row is in the rare cell, which has 10 of the 100 target rows."""
    source, target = np.insert(SOURCE, place, 0, axis=0), np.insert([63, 27], place, 10)
    assert fit(source, target).p_value < 1e-6


def test_pooling_is_said():
    assert "pooled" in repr(fit(SOURCE, [0, 9])) and "pooled" not in repr(fit(SOURCE, [70, 30]))


def test_rare_cells_are_pooled_with_others_of_their_prediction():
    """The predictions alternate, so pooling neighbours would hide that all of the target is 1."""
    source, target = [[15, 5], [10, 10]] * 20, [0, 2] * 20
    assert sl.label_shift_fit(sl.Problem.from_counts(source, target, [0, 1] * 20)).p_value < 0.01


def test_a_failed_solve_is_an_error(monkeypatch):
    monkeypatch.setattr(fitting, "minimize", partial(minimize, options={"maxiter": 1}))
    with pytest.raises(sl.ShiftError, match="not found"):
        fit(FINER, [10, 60, 30])
