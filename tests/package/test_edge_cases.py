"""Tables with gaps: empty cells, absent classes, classes that look alike."""

import pickle

import numpy as np
import pytest
from scipy.stats import binomtest

import shiftlib as sl
from tests.tables import SOURCE, with_target, with_unseen_cell

from_counts = sl.Problem.from_counts
ALIKE = from_counts([[30, 60], [10, 20]], [75, 25], [0, 1], classes=[0, 1])


@pytest.mark.parametrize("call", [sl.label_shift_risk, lambda p: sl.bootstrap(p, "label")])
@pytest.mark.parametrize(
    ("problem", "error", "message"),
    [
        (ALIKE, sl.NotIdentified, "0, 1 look alike"),
        (
            from_counts([[3, 1, 4], [1, 3, 4], [2, 2, 4]], [1, 1, 1], [0, 1, 2]),
            sl.NotIdentified,
            "alike",
        ),
        (from_counts([[5, 0], [7, 0]], [1, 1], [0, 1]), sl.NotIdentified, "Class 1 has no source"),
        (
            from_counts([[5, 1], [1, 5], [2, 2]], [1, 1, 1], [0, 0, 0]),
            sl.NotIdentified,
            "em_prevalence",
        ),
        (from_counts([[5, 5], [0, 0]], [1, 1], [0, 1]), sl.NoSupport, "50%"),
    ],
)
def test_label_shift_without_an_answer(call, problem, error, message):
    with pytest.raises(error, match=message):
        call(problem)


def test_an_unidentified_prevalence_ranges_over_all_that_fits():
    assert sl.robust_bound(ALIKE, interval="wald").ranges["label"] == pytest.approx((0.25, 0.75))


def test_a_class_with_no_source_rows_may_look_like_anything():
    problem = from_counts([[5, 0], [5, 0], [0, 0]], [50, 40, 10], [0, 1, 1])
    bound = sl.robust_bound(problem, interval="wald", level=1e-9, models=["label"])
    assert bound.ranges["label"] == pytest.approx((0.5, 0.5))  # half of any mixture is wrong
    assert bound.witness.sum() == pytest.approx(1)
    skewed = from_counts([[10, 0], [0, 0]], [50, 50], [0, 1])
    ranges = sl.robust_bound(skewed, interval="wald", level=1e-9).ranges
    assert ranges["label"] == pytest.approx((0, 0.5), abs=1e-6)


def test_merging_reports_the_rows_it_absorbed():
    estimate = sl.label_shift_risk(with_unseen_cell(), constrained=True)
    bound = sl.robust_bound(with_unseen_cell(), interval="wald")
    assert estimate.absorbed_share == bound.absorbed_share == pytest.approx(0.2)
    assert "20%" in repr(estimate) and "20%" in repr(bound)


def test_a_zero_rate_stays_zero_except_in_the_confidence_bound():
    problem = from_counts([[10, 0], [0, 10]], [30, 70], [0, 1])
    assert sl.robust_bound(problem, interval="wilson").value == 0
    frozen = sl.sensitivity_bound(problem, 50)
    assert (frozen.high, frozen.frozen_share) == pytest.approx((0, 1))
    assert "100%" in repr(frozen)
    assert sl.sensitivity_bound(problem, np.inf).high == pytest.approx(1)
    no_error_in_ten = 1 - (0.05 / 6) ** (1 / 10)
    assert sl.confidence_bound(problem).value == pytest.approx(no_error_in_ten)


def test_only_the_confidence_bound_counts_an_empty_cell():
    padded = from_counts([*SOURCE, [0, 0]], [70, 30, 0], [0, 1, 0])
    assert sl.covariate_shift_risk(padded).weights == pytest.approx([1.4, 0.6, 0])
    assert sl.confidence_bound(padded).ranges["covariate"][1] > 0.731968 + 0.01


def test_a_bound_with_no_model_left_is_infeasible():
    with pytest.raises(sl.Infeasible) as caught:
        sl.robust_bound(with_target(95, 5), interval="wald", models=["label"])
    assert pickle.loads(pickle.dumps(caught.value)).prevalence == pytest.approx([-0.48, 1.48])
    with pytest.raises(sl.Infeasible):
        sl.confidence_bound(with_target(995, 5), models=["label"])


def test_bootstrap_keeps_infeasible_resamples_at_their_raw_risk():
    ends = sl.bootstrap(
        from_counts(np.multiply(SOURCE, 10**6), [9 * 10**7, 10**7], [0, 1]), "label"
    )
    assert ends.infeasible == 1
    assert (ends.low, ends.high) == pytest.approx((0.75, 0.78), abs=1e-3)  # constrained, raw


def test_bootstrap_counts_a_lost_cell_against_both_ends():
    problem = from_counts([[999, 0], [1, 0]], [5 * 10**6] * 2, [0, 0], loss=[[1, 0], [3, 3]])
    ends = sl.bootstrap(problem, "covariate", rng=0)
    assert ends.undefined == pytest.approx(np.exp(-1), abs=0.05)
    assert ends.low == pytest.approx(0.5, abs=0.01) and ends.high >= 2
    with pytest.raises(sl.NoSupport):
        sl.bootstrap(with_unseen_cell(), "covariate")


def test_bootstrap_counts_a_singular_fit_against_both_ends():
    ends = sl.bootstrap(from_counts([[99, 0], [0, 1]], [50, 50], [0, 1]), "label", rng=0)
    assert (ends.low, ends.high) == (0, 1)
    assert ends.undefined == pytest.approx(0.99**100, abs=0.05)


def test_bootstrap_says_when_it_limits_an_end():
    ends = sl.bootstrap(from_counts([[750, 740], [250, 260]], [70, 30], [0, 1]), "label", rng=0)
    assert ends.limited and (ends.low, ends.high) == (0, 1) and "limited" in repr(ends)


def test_a_problem_neither_aliases_nor_exposes_its_arrays():
    source, loss = np.array(SOURCE), 1 - np.eye(2)
    problem = from_counts(source, [70, 30], [0, 1], loss=loss)
    source[0, 0], loss[0, 1] = 0, 9
    assert sl.source_risk(problem).value == pytest.approx(0.7)
    with pytest.raises(ValueError, match="read-only"):
        problem.source[0, 0] = 1


def test_confidence_bound_with_three_classes_by_hand():
    loss = [[0, 0, 0], [1, 0, 0], [5, 0, 0]]
    problem = from_counts([[50, 30, 20]], [10], [0], loss=loss)
    # One interval for the share and one for each rate. The worst world has as much of class 2,
    # and as little of class 0, as those allow.
    least_0, most_2 = (
        binomtest(n, 100).proportion_ci(1 - 0.05 / 4)[end] for n, end in ((50, 0), (20, 1))
    )
    bound = sl.confidence_bound(problem, models=["covariate"])
    assert bound.value == pytest.approx(5 * most_2 + (1 - least_0 - most_2))


def test_the_pooled_cell_may_carry_the_largest_loss():
    rows = [0, 1] * 20, [1] * 40, [1] * 30
    problem = sl.Problem.from_samples(
        *rows, x=["old"] * 40, target_x=["new"] * 30, loss=[[0, 1], [5, 0]]
    )
    assert sl.confidence_bound(problem, models=["covariate"]).value == pytest.approx(5)


def test_the_label_shift_guarantee_does_not_depend_on_which_cells_turned_up():
    rows = [0, 1] * 20, [0] * 40, [0] * 30
    with_x = sl.Problem.from_samples(*rows, x=[1, 2] * 20, target_x=[1, 1, 2] * 10)
    ranges = [
        sl.confidence_bound(p).ranges["label"] for p in (with_x, sl.Problem.from_samples(*rows))
    ]
    assert ranges[0] == pytest.approx(ranges[1])
