"""What must hold on any table."""

import itertools

import numpy as np
import pytest
from scipy.optimize import linprog, minimize

import shiftlib as sl
from tests.tables import random_problem

pytestmark = pytest.mark.parametrize("seed", range(25))


def retarget(problem, target):
    return sl.Problem.from_counts(problem.source, target, problem.predictions, loss=problem.loss)


def risk_by_loop(problem, counts):
    pairs = itertools.product(*map(range, counts.shape))
    return (
        sum(counts[x, y] * problem.loss[y][problem.predictions[x]] for x, y in pairs) / counts.sum()
    )


def test_a_world_that_obeys_an_assumption_is_recovered(seed):
    problem, rng = random_problem(seed), np.random.default_rng(seed)
    m, k = problem.source.shape
    for estimator, shape in ((sl.covariate_shift_risk, (m, 1)), (sl.label_shift_risk, (1, k))):
        world = problem.source * rng.integers(1, 9, shape)
        estimate = estimator(retarget(problem, world.sum(axis=1)))
        assert estimate.value == pytest.approx(risk_by_loop(problem, world))
        assert estimate.world == pytest.approx(world / world.sum())


def all_values(problem):
    return [
        sl.source_risk(problem).value,
        sl.covariate_shift_risk(problem).value,
        sl.label_shift_risk(problem, constrained=True).value,
        *sl.robust_bound(problem, interval="wilson").ranges["covariate"],
        sl.robust_bound(problem, interval="wilson").value,
        sl.sensitivity_bound(problem, 2).high,
    ]


def test_names_order_and_empty_cells_change_nothing(seed):
    problem, rng = random_problem(seed), np.random.default_rng(seed)
    rows, columns = (rng.permutation(size) for size in problem.source.shape)
    source, target = problem.source[np.ix_(rows, columns)], problem.target[rows]
    predictions = [f"class {problem.predictions[row]}" for row in rows]
    options = {
        "classes": [f"class {c}" for c in columns],
        "loss": problem.loss[np.ix_(columns, columns)],
    }
    renamed = sl.Problem.from_counts(source, target, predictions, **options)
    padded = sl.Problem.from_counts(
        [0 * columns, *source], [0, *target], [predictions[-1], *predictions], **options
    )
    assert all_values(renamed) == pytest.approx(all_values(problem))
    assert all_values(padded) == pytest.approx(all_values(problem))
    assert sl.confidence_bound(renamed).value == pytest.approx(sl.confidence_bound(problem).value)


@pytest.mark.parametrize(("model", "axis"), [("covariate", 1), ("label", 0)])
def test_the_witness_is_a_world_of_its_model_and_no_world_is_worse(seed, model, axis):
    problem = random_problem(seed)
    bound = sl.robust_bound(problem, interval="wilson", models=[model])
    rates = problem.source / problem.source.sum(axis=axis, keepdims=True)
    world = bound.witness
    assert world.min() >= 0 and world.sum() == pytest.approx(1)
    assert world == pytest.approx(rates * world.sum(axis=axis, keepdims=True), abs=1e-9)
    assert risk_by_loop(problem, world) == pytest.approx(bound.value)

    # The same maximum by another route: the unknowns are the shares, or the prevalences.
    m, k = problem.source.shape
    merge = np.eye(m) if model == "covariate" else np.eye(k)[list(problem.predictions)].T
    counts = merge @ problem.target
    level = 0.95 if len(counts) == 2 else 1 - 0.05 / len(counts)
    low, high = sl.share_interval(counts, counts.sum(), interval="wilson", level=level)
    shares = merge if model == "covariate" else merge @ rates
    risks = (rates * problem.losses).sum(axis=axis)
    best = linprog(-risks, np.vstack([shares, -shares]), [*high, *-low], [risks**0], [1])
    assert bound.value == pytest.approx(-best.fun)


def test_a_wider_set_never_lowers_a_bound(seed):
    problem = random_problem(seed)
    chain = [
        sl.covariate_shift_risk(problem).value,
        sl.robust_bound(problem, interval="clopper-pearson", level=0.5, models=["covariate"]).value,
        sl.robust_bound(problem, interval="clopper-pearson", level=0.5).value,
        sl.robust_bound(problem, interval="clopper-pearson").value,
        sl.confidence_bound(problem).value,
        sl.confidence_bound(problem, level=0.999).value,
    ]
    assert np.diff(chain).min() > -1e-9
    bounds = [sl.sensitivity_bound(problem, gamma) for gamma in (1, 1.3, 4, 100, np.inf)]
    assert np.diff([b.high for b in bounds]).min() > 0 > np.diff([b.low for b in bounds]).max()


def test_sensitivity_equals_a_search_over_every_extreme_tilt(seed):
    problem, gamma = random_problem(seed), 2.5
    tilts = itertools.product([1, gamma], repeat=len(problem.classes))
    tilted = np.array([problem.source * tilt for tilt in tilts])
    rates = (tilted * problem.losses).sum(axis=2) / tilted.sum(axis=2)
    shares = problem.target / problem.target.sum()
    bound = sl.sensitivity_bound(problem, gamma)
    assert (bound.low, bound.high) == pytest.approx((rates.min(0) @ shares, rates.max(0) @ shares))


def test_the_constrained_prevalence_is_the_most_likely(seed):
    rng = np.random.default_rng(seed)
    k = rng.integers(2, 6)
    source, target = rng.integers(0, 40, (k, k)) + 9 * np.eye(k), rng.integers(1, 50, k)
    problem = sl.Problem.from_counts(source, target, range(k))

    def misfit(prevalence):
        return -target @ np.log(source / source.sum(axis=0) @ prevalence + 1e-300) / target.sum()

    total = {"type": "eq", "fun": lambda prevalence: prevalence.sum() - 1}
    other = minimize(misfit, np.ones(k) / k, bounds=[(0, 1)] * k, constraints=total, tol=1e-12)
    ours = sl.label_shift_risk(problem, constrained=True).prevalence
    assert ours.min() >= 0 and ours.sum() == pytest.approx(1)
    assert misfit(ours) <= other.fun + 1e-9


def test_rows_give_the_same_problem_as_their_counts(seed):
    problem, rng = random_problem(seed), np.random.default_rng(seed)
    m, k = problem.source.shape
    x, y = np.divmod(rng.permutation(np.repeat(np.arange(m * k), problem.source.ravel())), k)
    target_x, predict = np.repeat(np.arange(m), problem.target), np.array(problem.predictions)
    counted = sl.Problem.from_samples(
        y, predict[x], predict[target_x], x=x, target_x=target_x, loss=problem.loss
    )
    assert counted.cells == tuple(enumerate(problem.predictions))
    assert (counted.source == problem.source).all() and (counted.target == problem.target).all()
    assert (counted.losses == problem.losses).all()
