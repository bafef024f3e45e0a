"""Planning labels, the audit, and precision and recall."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import shiftlib as sl
from shiftlib import confusion
from shiftlib.intervals import Estimate, difference, fraction
from tests.tables import (
    COVARIATE_WORLD,
    LABEL_WORLD,
    SOURCE,
    draw_problem,
    random_problem,
    with_target,
    with_unseen_cell,
)

PROBLEM = sl.worked_example()


@pytest.mark.parametrize("seed", range(40))
def test_a_plan_spends_its_budget_on_rows_that_exist(seed):
    rng = np.random.default_rng(seed)
    m = rng.integers(1, 30)
    target = rng.poisson(rng.exponential(10, m)) * 10 ** rng.integers(0, 7) + (np.arange(m) == 0)
    loss = rng.integers(0, 3, (2, 2))
    problem = sl.Problem.from_counts(
        rng.poisson(3, (m, 2)) + np.eye(m, 2), target, rng.choice(2, m), loss=loss
    )
    for budget in {1, min(m, target.sum()), rng.integers(target.sum()) + 1, target.sum()}:
        plan = sl.plan_labels(problem, budget)
        assert plan.sum() == budget and (plan >= 0).all() and (plan <= target).all()
        assert np.count_nonzero(plan) == min(budget, np.count_nonzero(target))


def test_the_plan_is_near_the_best_of_all_plans():
    problem = sl.Problem.from_counts(
        [[900, 100], [500, 500], [200, 800]], [5000, 2000, 3000], [0, 0, 1]
    )

    def variance(plan):
        return np.sum(np.array([0.5, 0.2, 0.3]) ** 2 * [0.09, 0.25, 0.16] / plan)

    best = min(variance([a, b, 60 - a - b]) for a, b in itertools.product(range(1, 30), repeat=2))
    assert variance(sl.plan_labels(problem, 60)) < 1.005 * best


def test_a_loss_on_false_alarms_sends_the_labels_to_that_prediction():
    problem = sl.Problem.from_counts(SOURCE, [9800, 200], [0, 1], loss=[[0, 1], [0, 0]])
    assert sl.plan_labels(problem, 100).tolist() == [1, 99]


def test_the_audit_by_hand():
    audit = sl.audit(PROBLEM, [[1, 9], [5, 15]])
    assert audit.value == pytest.approx(0.7 * 0.9 + 0.3 * 0.25)
    assert audit.world == pytest.approx(np.array([[0.07, 0.63], [0.075, 0.225]]))
    costly = sl.audit(with_target(70, 30, loss=[[0, 1], [5, 0]]), [[1, 9], [5, 15]])
    assert costly.value == pytest.approx(0.7 * 4.5 + 0.3 * 0.25)


def test_one_cell_gives_wilsons_interval():
    audit = sl.audit(sl.Problem.from_counts([[5, 5]], [1000], [0]), [[180, 20]])
    assert (audit.low, audit.high) == pytest.approx(
        binomtest(20, 200).proportion_ci(method="wilson"), abs=1e-4
    )


def test_a_cell_with_no_labels_widens_the_interval_by_its_share():
    part, alone = (sl.audit(with_target(70, b), [[2, 33], [0, 0]]) for b in (30, 0))
    assert (part.low, part.high) == pytest.approx((0.7 * alone.low, 0.7 * alone.high + 0.3))
    assert part.unlabelled_share == pytest.approx(0.3) and "30%" in repr(part)


def test_labels_reach_a_cell_that_the_source_never_saw():
    audit = sl.audit(with_unseen_cell(), [[4, 6], [8, 2], [0, 10]])
    assert audit.value == pytest.approx(0.728) and audit.p_values["covariate"] is None


EIGHT = np.array([0.01, 0.05, 0.05, 0.15, 0.15, 0.3, 0.4, 0.45])


@pytest.mark.parametrize(
    ("shares", "rates", "plan", "miss"),
    [
        ([1] * 8, EIGHT, [6, 9, 9, 13, 13, 16, 17, 17], 1),
        ([1] * 8, EIGHT[::-1], [6, 9, 9, 13, 13, 16, 17, 17], 1),  # planned on a bad guess
        ([1] * 8, EIGHT / 10, [12] * 8, 1),
        ([1] * 8, EIGHT / 4, [12] * 8, 100),
        ([1] * 60, np.full(60, 0.5), [1] * 60, 1),
        ([9, 1], np.array([0.1, 0.5]), [10, 90], 1),
    ],
)
def test_the_interval_covers_under_any_plan(shares, rates, plan, miss):
    rng, predictions = np.random.default_rng(0), np.arange(len(plan)) % 2
    source = np.ones((len(plan), 2))
    problem = sl.Problem.from_counts(
        source, np.multiply(shares, 10**5), predictions, loss=[[0, 1], [miss, 0]]
    )
    ones = np.where(predictions, 1 - rates, rates)
    truth = problem.risk(np.c_[1 - ones, ones] * np.c_[shares] / sum(shares))
    audits = [sl.audit(problem, rng.multinomial(plan, np.c_[1 - ones, ones])) for _ in range(600)]
    assert np.mean([audit.low <= truth <= audit.high for audit in audits]) >= 0.92


@pytest.mark.parametrize(
    ("true", "false", "world"),
    [("covariate", "label", COVARIATE_WORLD), ("label", "covariate", LABEL_WORLD)],
)
def test_labels_contradict_the_false_model_and_seldom_the_true_one(true, false, world):
    rng, alarms, held = np.random.default_rng(0), [], []
    precision = world[1, 1] / 0.3
    for _ in range(120):
        problem = draw_problem(rng, np.array(SOURCE) / 1000, world, 1000, 400)
        audit = sl.audit(
            problem, rng.multinomial([20, 10], world / world.sum(axis=1, keepdims=True))
        )
        alarms.append([audit.p_values[model] < 0.05 for model in (true, false)])
        tables = [
            sl.metrics(problem, model, rng=rng).set_index(["class", "metric"])
            for model in (true, audit)
        ]
        held.append([t.low[1, "precision"] <= precision <= t.high[1, "precision"] for t in tables])
    assert np.mean(alarms, axis=0)[0] < 0.09 and np.mean(alarms, axis=0)[1] > 0.85
    assert np.mean(held, axis=0).min() >= 0.9


@pytest.mark.parametrize(
    ("model", "expected"),
    [("covariate", [1 / 5, 1 / 8, 2 / 13]), ("label", [11 / 15, 1 / 4, 22 / 59])],
)
def test_metrics_by_hand(model, expected):
    table = sl.metrics(PROBLEM, model, rng=0)
    assert list(table) == ["class", "metric", "value", "low", "high"]
    assert table.metric[3:].tolist() == ["precision", "recall", "f1"]
    assert table.value[3:].tolist() == pytest.approx(expected) and "transfers" in repr(table)


@pytest.mark.parametrize("seed", range(10))
def test_metrics_agree_with_scikit_learn(seed):
    from sklearn.metrics import precision_recall_fscore_support

    problem = random_problem(seed)
    for model, estimate in (
        ("covariate", sl.covariate_shift_risk(problem)),
        ("label", sl.label_shift_risk(problem, constrained=True)),
    ):
        cell, label = np.indices(estimate.world.shape).reshape(2, -1)
        expected = precision_recall_fscore_support(
            label,
            problem.predicted[cell],
            sample_weight=estimate.world.ravel(),
            zero_division=np.nan,
        )
        expected = np.transpose(expected[:3]).ravel()
        assert sl.metrics(problem, model).value.tolist() == pytest.approx(
            expected[~np.isnan(expected)]
        )


def test_an_undefined_metric_has_no_row_and_a_reason():
    table = sl.metrics(with_target(90, 10, [0, 0]), "covariate")
    assert (
        len(table) == 5 and table.notna().all(axis=None) and "precision of class 1" in repr(table)
    )


def test_ten_right_predictions_do_not_prove_a_precision_of_one():
    table = sl.metrics(PROBLEM, sl.audit(PROBLEM, [[20, 20], [0, 10]]), rng=0)
    assert table.low[3] == pytest.approx(0.025 ** (1 / 10), abs=0.06)


LARGE = sl.Problem.from_counts(np.eye(101), [1] * 101, range(101))


@pytest.mark.parametrize(
    ("cause", "call"),
    [
        ("only 100 rows", lambda: sl.plan_labels(PROBLEM, 101)),
        ("budget must be", lambda: sl.plan_labels(PROBLEM, 2.5)),
        ("in cell 'b'", lambda: sl.audit(PROBLEM, [[1, 1], [20, 11]])),
        ("must count some rows", lambda: sl.audit(PROBLEM, [[0, 0], [0, 0]])),
        ("table of", lambda: sl.audit(PROBLEM, [[1, 1]])),
        ("order", lambda: sl.audit(PROBLEM, pd.DataFrame([[1, 2], [3, 4]], ["b", "a"]))),
        ("model must be", lambda: sl.metrics(PROBLEM, "source")),
        ("limited to 10,000", lambda: sl.audit(LARGE, np.eye(101))),
        ("limited to 10,000", lambda: sl.metrics(LARGE, "label")),
        ("limited to 10,000", lambda: sl.label_shift_fit(LARGE)),
    ],
)
def test_bad_input_names_its_cause(cause, call):
    with pytest.raises(sl.InvalidInput, match=cause):
        call()


def test_labels_in_one_cell_alone_give_a_range_and_no_recall():
    problem = with_target(700, 300)
    audit = sl.audit(problem, [[0, 0], [10, 40]])
    assert repr(audit).startswith("Target risk in [") and "0.200" not in repr(audit)
    assert audit.low < 0.06 and audit.high > 0.76 and "70%" in repr(audit)
    table = sl.metrics(problem, audit, rng=0)
    assert table[["class", "metric", "value"]].values.tolist() == [[1, "precision", 0.8]]
    assert "recall of class 1 in [0.2" in repr(table)  # at least 0.24 / (0.24 + 0.7)


def test_labels_stay_in_the_cells_that_the_plan_gave_them():
    problem = sl.Problem.from_counts(np.ones((5, 2)), [900, 25, 25, 25, 25], [0, 1, 1, 1, 1])
    table = sl.metrics(problem, sl.audit(problem, [[80, 12]] + [[0, 2]] * 4), rng=0)
    assert table.low[3] == pytest.approx(0.025 ** (1 / 8), abs=0.03)  # Clopper and Pearson's


def test_metrics_keep_their_assumption():
    table = sl.metrics(PROBLEM, "label", rng=0)
    for made in (table.round(2), table.head(), table[table.value > 0.3], table.set_index("class")):
        assert "transfers" in repr(made) and "transfers" in made._repr_html_()


def test_one_label_a_cell_is_worth_no_more_than_a_random_row():
    problem = sl.Problem.from_counts(np.ones((100, 2)), [10**5] * 100, [0] * 100)
    audit = sl.audit(problem, [[1, 0], [0, 1]] * 50)
    wilson = binomtest(50, 100).proportion_ci(method="wilson")
    assert (audit.low, audit.high) == pytest.approx(wilson, abs=1e-4)


def test_an_error_that_a_small_source_cell_lacked_is_no_evidence_against_a_model():
    rng, alarms = np.random.default_rng(0), []
    for _ in range(100):
        source = rng.multinomial([20, 500], [[0.95, 0.05], [0.1, 0.9]])
        problem = sl.Problem.from_counts(source, [5000, 5000], [0, 1])
        audit = sl.audit(problem, rng.multinomial([400, 400], [[0.95, 0.05], [0.1, 0.9]]))
        alarms.append(audit.p_values["covariate"] < 0.05)
    assert np.mean(alarms) < 0.09


def test_a_constrained_estimate_lies_well_inside_its_interval():
    problem = sl.Problem.from_counts([[900, 60], [100, 140]], [1960, 40], [0, 1])
    ends = sl.bootstrap(problem, "label", rng=0)
    # All of the target is of class 0, whose error rate is 100 in 1,000.
    assert ends.low < 0.08 and ends.high == pytest.approx(0.1 + 1.96 * np.sqrt(0.09 / 1000), 0.03)


def test_a_small_targets_shares_are_uncertain_even_where_its_rates_are_not():
    audit = sl.audit(with_target(50, 50), [[50, 0], [50, 0]])  # a is always right, b always wrong
    wilson = binomtest(50, 100).proportion_ci(method="wilson")
    assert (audit.low, audit.high) == pytest.approx(wilson, abs=0.005)


def test_a_cell_that_was_faultless_in_a_large_source_still_gets_labels():
    problem = sl.Problem.from_counts([[10_000, 0], [5000, 5000]], [5000, 5000], [0, 1])
    rate = 250 / 10_500  # half of the 500 made-up rows are errors
    sigma = np.sqrt(rate * (1 - rate))
    assert sl.plan_labels(problem, 100)[0] == round(100 * sigma / (sigma + 0.5))


def ten_classes(labelled):
    problem = sl.Problem.from_counts(np.eye(10), [1000] * 10, range(10))
    return sl.metrics(problem, sl.audit(problem, labelled)).set_index(["class", "metric"])


def test_eleven_hits_of_eleven_among_ten_classes():
    recall = ten_classes(np.diag([11, 9] + [10] * 8)).loc[0, "recall"]
    assert recall.value == recall.high == 1
    assert recall.low == pytest.approx(binomtest(11, 11).proportion_ci().low, abs=0.05)


def test_a_fraction_ends_where_the_difference_reaches_zero():
    part, rest = Estimate(0.1, 0.2, 0.25, 0.4), Estimate(0.01, 0.05, 0.06, 0.2)
    ends = fraction(part, rest)
    assert (ends.least, ends.most) == pytest.approx((0.2 / 0.26, 0.25 / 0.3))
    assert difference(part.times(1 - ends.low), rest.times(ends.low)).low == pytest.approx(0)
    assert difference(part.times(1 - ends.high), rest.times(ends.high)).high == pytest.approx(0)


def shares(problem, model):
    if isinstance(model, str):
        found = confusion.under_model(problem, model, 0.95, np.random.default_rng(0))
        found = confusion.with_shares(found, problem, model, 0.95)
    else:
        found = confusion.from_labels(problem, confusion.shares_in(model), 0.95)
    return found.low[:, -1], found.high[:, -1]


@pytest.mark.parametrize("seed", range(5))
def test_two_classes_shares_are_each_others_complement(seed):
    rng = np.random.default_rng(seed)
    problem = draw_problem(rng, np.array(SOURCE) / 1000, LABEL_WORLD, 80, 60)
    for model in ("covariate", "label", sl.audit(problem, rng.multinomial(5, [0.8, 0.2], 2))):
        low, high = shares(problem, model)
        assert low == pytest.approx(1 - high[::-1])


def test_neither_end_of_a_poor_classifiers_share_fails_too_often():
    rng, failures = np.random.default_rng(0), []
    for _ in range(150):
        problem = draw_problem(rng, np.array(SOURCE) / 1000, COVARIATE_WORLD, 60, 400)
        audit = sl.audit(problem, rng.multinomial(20, [[0.4, 0.6], [0.8, 0.2]]))
        ends = [shares(problem, model) for model in ("covariate", audit)]
        failures.append([[low[1] > 0.48, high[1] < 0.48] for low, high in ends])
    assert np.mean(failures, axis=0).max() < 0.055


def test_one_error_does_not_rule_out_a_rate_at_which_it_is_likely():
    audit = sl.audit(sl.Problem.from_counts([[5, 5]], [10**6], [0]), [[99, 1]])
    assert 1 - (1 - audit.low) ** 100 == pytest.approx(0.05, abs=0.002)  # Wilson's end gives 0.16


def test_a_table_of_results_is_an_ordinary_data_frame():
    table = sl.metrics(PROBLEM, "covariate", rng=0)
    both = pd.concat([table, table], axis=1)
    assert "0.53846 " in repr(table.round(5)) and "0.53846<" in table.round(5)._repr_html_()
    assert repr(both).count("0.538462") == both._repr_html_().count("0.538462") == 2
