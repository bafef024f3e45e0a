"""Values derived by hand or independently, for the worked example and its variations."""

import numpy as np
import pytest
from scipy.stats import binomtest

import shiftlib as sl
from tests.tables import COVARIATE_WORLD, LABEL_WORLD, with_target, with_unseen_cell

PROBLEM = sl.worked_example()


def near(value, tolerance=1e-6):
    return pytest.approx(value, abs=tolerance)


@pytest.mark.parametrize(
    ("problem", "expected"),
    [
        (PROBLEM, [0.70, 0.66, 0.74, 0.75]),
        (with_target(70, 30, loss=[[0, 1], [5, 0]]), [1.9, 2.34, 3.38, 3.75]),
        (with_target(70, 30, predictions=[1, 0]), [0.30, 0.34, 0.26, 0.357963]),
    ],
)
def test_four_numbers(problem, expected):
    estimates = [f(problem) for f in (sl.source_risk, sl.covariate_shift_risk, sl.label_shift_risk)]
    estimates.append(sl.robust_bound(problem, interval="wald"))
    assert [estimate.value for estimate in estimates] == near(expected)


def test_details_of_the_estimates():
    covariate, label = sl.covariate_shift_risk(PROBLEM), sl.label_shift_risk(PROBLEM)
    assert covariate.weights == near([1.4, 0.6])
    assert covariate.effective_sample_size == near(1000**2 / 1160)
    assert covariate.world == near(COVARIATE_WORLD)
    assert label.prevalence == near([0.12, 0.88])
    assert label.world == near(LABEL_WORLD)
    assert not label.on_edge


@pytest.mark.parametrize(
    ("interval", "ends"),
    [
        ("wald", [0.610183, 0.789817]),
        ("wilson", [0.604151, 0.781051]),
        ("clopper-pearson", [0.600185, 0.787594]),
    ],
)
def test_intervals_and_the_covariate_range_over_them(interval, ends):
    assert list(sl.share_interval(70, 100, interval=interval)) == near(ends)
    ranges = sl.robust_bound(PROBLEM, interval=interval).ranges
    assert ranges["covariate"] == near((0.8 - 0.2 * ends[1], 0.8 - 0.2 * ends[0]))
    assert ranges["label"] == near((0.6 + 0.2 * ends[0], 0.75))


@pytest.mark.parametrize(("ours", "theirs"), [("wilson", "wilson"), ("clopper-pearson", "exact")])
@pytest.mark.parametrize(("count", "total"), [(0, 1), (0, 9), (9, 9), (1, 3), (17, 4000)])
def test_intervals_agree_with_scipy(ours, theirs, count, total):
    expected = binomtest(count, total).proportion_ci(0.9, method=theirs)
    assert list(sl.share_interval(count, total, interval=ours, level=0.9)) == near(list(expected))


def test_the_worst_world():
    bound = sl.robust_bound(PROBLEM, interval="wald")
    assert bound.model == "label"
    assert bound.witness == near(np.array([[0, 0.75], [0, 0.25]]))


BOUNDS = {10: 0.7918, 20: 0.7757, 33: 0.7524, 50: 0.7196, 60: 0.7392, 66: 0.75, 82: 0.75}
BOUNDS |= {83: 0.6487, 90: 0.6318, 100: 0.6}


@pytest.mark.parametrize(("count", "expected"), BOUNDS.items())
def test_robust_bound_for_other_targets(count, expected):
    bound = sl.robust_bound(with_target(count, 100 - count), interval="wald")
    assert bound.value == near(expected, 5e-5)
    assert (
        (bound.ranges["label"] is None) == ("dropped out" in repr(bound)) == (not 25 < count < 83)
    )


def test_three_cells_share_the_level():
    problem = sl.Problem.from_counts([[9, 1], [5, 5], [1, 9]], [50, 30, 20], [0, 0, 0])
    z = 2.393980  # the normal quantile for a two-sided level of 1 - 0.05/3
    most_c, least_a = 0.2 + z * 0.04, 0.5 - z * 0.05
    expected = 0.9 * most_c + 0.1 * least_a + 0.5 * (1 - most_c - least_a)
    assert sl.robust_bound(problem, interval="wald", models=["covariate"]).value == near(expected)


def test_confidence_bound():
    bound = sl.confidence_bound(PROBLEM)
    assert bound.ranges["covariate"][1] == near(0.731968)
    assert bound.value == bound.ranges["label"][1] == near(0.800221)


@pytest.mark.parametrize(
    ("gamma", "ends"), [(1, (0.66, 0.66)), (2, (1 / 2, 19 / 24)), (1e12, (0, 1)), (np.inf, (0, 1))]
)
def test_sensitivity(gamma, ends):
    bound = sl.sensitivity_bound(PROBLEM, gamma)
    assert (bound.low, bound.high) == near(ends)


@pytest.mark.parametrize(("gamma", "high"), [(1.4859, 0.74), (1.5687, 0.75)])
def test_sensitivity_thresholds(gamma, high):
    assert sl.sensitivity_bound(PROBLEM, gamma).high == near(high, 1e-5)


def test_bootstrap():
    covariate = sl.bootstrap(PROBLEM, "covariate", resamples=50_000, rng=1)
    label = sl.bootstrap(PROBLEM, "label", resamples=50_000, rng=1)
    assert (covariate.low, covariate.high) == near((0.622, 0.696), 0.0015)
    assert (label.low, label.high) == near((0.703, 0.775), 0.0015)
    assert label.infeasible == near(0.16, 0.01)
    assert covariate.infeasible == covariate.undefined == label.undefined == 0


@pytest.mark.parametrize(("count", "raw"), [(79, 1.096), (100, 1.6), (20, -0.32)])
def test_infeasible_targets(count, raw):
    problem = with_target(count, 100 - count)
    with pytest.raises(sl.Infeasible, match="sampling noise.*constrained=True") as caught:
        sl.label_shift_risk(problem)
    assert caught.value.prevalence == near([1 - raw, raw])
    fit = sl.label_shift_risk(problem, constrained=True)
    assert fit.value == near(3 / 4 if raw > 1 else 2 / 3, 1e-12)
    assert fit.on_edge and "edge" in repr(fit)


def test_the_edge_itself_is_feasible():
    assert sl.label_shift_risk(with_target(75, 25)).prevalence == near([0, 1])
    assert sl.label_shift_risk(with_target(1, 2)).prevalence == near([1, 0])


def test_unseen_cell():
    with pytest.raises(sl.NoSupport, match="20%.*'c'"):
        sl.covariate_shift_risk(with_unseen_cell())
    bound = sl.sensitivity_bound(with_unseen_cell(), 1)
    assert (bound.low, bound.high) == near((0.528, 0.728))


def test_three_classes():
    source = [[80, 10, 10], [15, 70, 30], [5, 20, 60]]
    problem = sl.Problem.from_counts(source, [240, 470, 290], [0, 1, 2])
    assert sl.source_risk(problem).value == near(0.30)
    assert sl.covariate_shift_risk(problem).value == near(0.317207)
    assert sl.label_shift_risk(problem).prevalence == near([0.2, 0.5, 0.3])
    assert sl.label_shift_risk(problem).value == near(0.31)


def test_coarser_cells_are_another_assumption():
    source = [[855, 45], [55, 45], [45, 855], [45, 55]]
    fine = sl.Problem.from_counts(source, [100, 900, 100, 900], [0, 0, 1, 1])
    coarse = sl.Problem.from_counts([[910, 90], [90, 910]], [1000, 1000], [0, 1])
    assert sl.covariate_shift_risk(fine).value == near(0.41)
    assert sl.covariate_shift_risk(coarse).value == near(0.09)
