"""Rows as people hold them give the right result, and bad input gets a named cause."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import shiftlib as sl
from tests.tables import SOURCE, worked_rows

from_counts, from_samples = sl.Problem.from_counts, sl.Problem.from_samples
PROBLEM = sl.worked_example()
CONTAINERS = {
    "array": lambda values: values,
    "list": lambda values: values.tolist(),
    "tuple": lambda values: tuple(values),
    "objects": lambda values: values.astype(object),
    "column": lambda values: values[:, None],
    "frame": pd.DataFrame,
    "late index": lambda values: pd.Series(values, index=40_000 + np.arange(len(values))[::-1]),
    "nullable": lambda values: pd.Series(values).convert_dtypes(),
    "category": lambda values: pd.Categorical(values, categories=np.unique(values)[::-1]),
}
LABELS = [(0, 1), (1, -1), (7, 10**12), (False, True), (0.0, 1.0), ("stay", "churn")]
LABELS += [(np.int8(-128), np.int8(127)), (np.uint64(2**63), np.uint64(5))]


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("labels", LABELS)
def test_labels_of_any_kind_in_any_container(container, labels):
    problem = from_samples(*map(CONTAINERS[container], worked_rows(*labels)))
    assert problem.classes == tuple(sorted(labels))
    assert sl.covariate_shift_risk(problem).value == pytest.approx(0.66)
    assert sl.label_shift_risk(problem).value == pytest.approx(0.74)


def test_a_rare_label_among_many_strings_is_counted():
    y = np.array(["a", "b"] + ["c"] * 50_000)
    assert from_samples(y, y, y).source.diagonal().tolist() == [1, 1, 50_000]


def test_a_tiny_sample():
    problem = from_samples([0, 1, 0, 1, 0], [0, 1, 1, 1, 0], [0, 0, 1, 1, 1, 0, 1])
    assert sl.label_shift_risk(problem).prevalence[1] == pytest.approx(5 / 14)


def test_a_batch_with_one_predicted_class():
    problem = from_samples(*worked_rows()[:2], [0] * 100)
    assert sl.covariate_shift_risk(problem).value == pytest.approx(0.6)
    with pytest.raises(sl.Infeasible) as caught:
        sl.label_shift_risk(problem)
    assert caught.value.prevalence[1] == pytest.approx(1.6)


def test_a_loss_follows_the_order_of_classes():
    rows = worked_rows("stay", "churn")
    problem = from_samples(*rows, classes=["stay", "churn"], loss=[[0, 1], [5, 0]])
    assert sl.label_shift_risk(problem).value == pytest.approx(3.38)


def test_feature_columns_are_matched_by_name():
    x = pd.DataFrame({"site": ["n", "s", "n"], "floor": [1, 2, 2]})
    problem = from_samples([0, 1, 1], [0, 1, 0], [1], x=x, target_x=x.iloc[[1], ::-1])
    assert problem.cells == ((("n", 1), 0), (("n", 2), 0), (("s", 2), 1))
    assert problem.target.tolist() == [0, 0, 1]


def test_continuous_x_points_to_binning():
    x = np.random.default_rng(0).normal(size=1100)
    problem = from_samples(*worked_rows(), x=x[:1000], target_x=x[1000:])
    with pytest.raises(sl.NoSupport, match="bin it or use density_ratio"):
        sl.covariate_shift_risk(problem)


def test_many_rows_are_counted_exactly_in_little_memory():
    rng = np.random.default_rng(0)
    y, predicted = (
        np.sort(rng.integers(0, 5, 3_000_000)).astype(np.int8),
        rng.integers(0, 5, 3_000_000, np.int8),
    )
    tracemalloc.start()
    problem = from_samples(y, predicted, predicted)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (problem.source == np.histogram2d(predicted, y, bins=5)[0]).all()
    assert peak < 3 * y.nbytes


IDS = np.arange(200_000)
BAD = [
    ("negative", lambda: from_counts([[1, -1], [1, 1]], [1, 1], [0, 1])),
    ("shares", lambda: from_counts(SOURCE, [0.7, 0.3], [0, 1])),
    ("missing or infinite", lambda: from_counts(SOURCE, [np.inf, 1], [0, 1])),
    ("only numbers", lambda: from_counts([[1, 2], [3]], [1, 1], [0, 1])),
    ("target sample is empty", lambda: from_counts(SOURCE, [0, 0], [0, 1])),
    ("target has length 3", lambda: from_counts(SOURCE, [1, 2, 3], [0, 1])),
    ("class 2", lambda: from_counts(SOURCE, [1, 2], [0, 2])),
    ("repeats 'a'", lambda: from_counts(SOURCE, [1, 2], [0, 1], cells=["a", "a"])),
    ("loss has shape", lambda: from_counts(SOURCE, [1, 2], [0, 1], loss=np.eye(3))),
    (
        "differ in name or order",
        lambda: from_counts(pd.DataFrame(SOURCE), pd.Series([3, 7], [1, 0]), [0, 1]),
    ),
    (
        "columns of source",
        lambda: from_counts(
            pd.DataFrame(SOURCE, columns=["b", "a"]), [7, 3], ["a", "b"], classes=["a", "b"]
        ),
    ),
    (
        "cells named",
        lambda: from_counts(SOURCE, pd.Series({"b": 7, "a": 3}), [0, 1], cells=["a", "b"]),
    ),
    ("ordered list", lambda: from_counts(SOURCE, [7, 3], {0: 1, 1: 0})),
    ("text in one sample", lambda: from_samples([0, 1], [0, 1], [0], x=[1, 2], target_x=["1"])),
    ("rng", lambda: sl.bootstrap(PROBLEM, "label", rng=-1)),
    ("class 1", lambda: from_samples([0, 0, 0], [0, 1, 0], [0, 1])),
    ("class '1'", lambda: from_samples([0, 1], [0, 1], ["1"])),
    ("only one class", lambda: from_samples([0, 0], [0, 0], [0])),
    ("mixes kinds", lambda: from_samples([1, "1"], [1, 1], [1])),
    ("lengths differ", lambda: from_samples([0, 1], [0, 1, 1], [0])),
    ("target_pred is empty", lambda: from_samples([0, 1], [0, 1], [])),
    ("y_true has missing", lambda: from_samples([0, 1, None], [0, 1, 1], [0])),
    ("y_pred has missing", lambda: from_samples([0, 1], np.ma.array([0, 1], mask=[0, 1]), [0])),
    ("target_pred has missing", lambda: from_samples([0, 1], [0, 1], pd.array([1, pd.NA]))),
    ("scores", lambda: from_samples([0, 1], [0.2, 0.9], [0.4])),
    ("scores", lambda: from_samples([0, 1], np.eye(2), [0])),
    ("scores", lambda: from_samples([0, 1], [[0.9, 0.1], [0.2, 0.8]], [0])),
    ("scores", lambda: from_samples(IDS % 2, IDS / len(IDS), [0])),
    ("case or spaces", lambda: from_samples(["no", "yes"], ["no", "Yes "], ["no"])),
    ("needs classes=", lambda: from_samples(*worked_rows("a", "b"), loss=np.eye(2))),
    ("needs classes=", lambda: from_samples(*worked_rows(1, 2), loss=np.eye(2))),
    ("IDs", lambda: from_samples(IDS, IDS % 2, [0])),
    ("ID column", lambda: from_samples(IDS[:100], IDS[:100] % 2, [0])),
    ("too many cells", lambda: from_samples(IDS % 2, IDS % 2, [0], x=IDS / 7, target_x=[0])),
    ("both x and target_x", lambda: from_samples([0, 1], [0, 1], [0], x=[0, 1])),
    (
        "Bounds are limited",
        lambda: sl.confidence_bound(from_counts(np.eye(300), [1] * 300, range(300))),
    ),
    ("level", lambda: sl.robust_bound(PROBLEM, interval="wald", level=95)),
    ("level", lambda: sl.confidence_bound(PROBLEM, level=0)),
    ("level", lambda: sl.report(PROBLEM, level=np.nan)),
    ("interval must be one of", lambda: sl.robust_bound(PROBLEM, interval="exact")),
    ("models is empty", lambda: sl.confidence_bound(PROBLEM, models=[])),
    ("model must be one of", lambda: sl.bootstrap(PROBLEM, "concept")),
    ("resamples", lambda: sl.bootstrap(PROBLEM, "label", resamples=0)),
    ("gamma", lambda: sl.sensitivity_bound(PROBLEM, 0.5)),
    ("gamma", lambda: sl.sensitivity_bound(PROBLEM, np.nan)),
    ("sum to 1", lambda: PROBLEM.risk(SOURCE)),
    ("negative", lambda: PROBLEM.risk([[-0.032, 0.822], [-0.064, 0.274]])),
    ("negative", lambda: sl.weighted_risk([0, 1], [1, -1])),
    ("Every weight is zero", lambda: sl.weighted_risk([0, 1], [0, 0])),
    ("2 losses and 1 weights", lambda: sl.weighted_risk([0, 1], [1])),
]


@pytest.mark.parametrize(("cause", "call"), BAD)
def test_bad_input_names_its_cause(cause, call):
    with pytest.raises(sl.InvalidInput, match=cause):
        call()


def test_importing_the_package_loads_no_heavy_library():
    script = (
        "import sys, shiftlib; print({'matplotlib', 'ipywidgets', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


TAKE_A_PROBLEM = {
    **dict.fromkeys(["source_risk", "covariate_shift_risk", "label_shift_risk", "report"], ()),
    **dict.fromkeys(["label_shift_fit", "confidence_bound"], ()),
    **dict.fromkeys(["bootstrap", "metrics"], ("label",)),
    **dict.fromkeys(["sensitivity_bound", "plan_labels", "audit"], (2,)),
}


@pytest.mark.parametrize(("name", "rest"), TAKE_A_PROBLEM.items())
def test_a_data_frame_is_not_a_problem(name, rest):
    with pytest.raises(sl.InvalidInput, match="not a DataFrame.*from_samples"):
        getattr(sl, name)(pd.DataFrame(SOURCE), *rest)
