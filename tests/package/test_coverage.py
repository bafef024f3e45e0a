"""Seeded simulations of the claims about coverage."""

import numpy as np
import pytest
from scipy.stats import binom

import shiftlib as sl
from tests import worlds
from tests.tables import COVARIATE_WORLD, LABEL_WORLD, SOURCE, draw_problem, with_target

POPULATION = np.array(SOURCE) / 1000
THREE = np.array([[80, 10, 10], [15, 70, 30], [5, 20, 60]]) / 300


def studies(population, world, source_rows, target_rows, runs, **options):
    rng = np.random.default_rng(7)
    for _ in range(runs):
        yield draw_problem(rng, population, world, source_rows, target_rows, **options)


def relabelled(population, prevalence):
    return population / population.sum(axis=0) * prevalence


@pytest.mark.parametrize(
    ("model", "population", "world", "source_rows", "target_rows"),
    [
        ("covariate", POPULATION, COVARIATE_WORLD, 1000, 100),
        ("covariate", POPULATION, COVARIATE_WORLD, 6, 4),
        ("covariate", POPULATION, COVARIATE_WORLD, 200, 10**6),
        ("label", POPULATION, LABEL_WORLD, 1000, 10_000),
        ("label", POPULATION, LABEL_WORLD, 12, 5),
        ("label", POPULATION, relabelled(POPULATION, [0.005, 0.995]), 300, 10**5),
        ("label", THREE, relabelled(THREE, [0.01, 0.9, 0.09]), 60, 200),
    ],
)
@pytest.mark.parametrize("level", [0.7, 0.95])
def test_confidence_bound_covers(model, population, world, source_rows, target_rows, level):
    covered = 0
    for problem in studies(population, world, source_rows, target_rows, 250):
        try:
            bound = sl.confidence_bound(problem, level=level, models=[model])
        except sl.Infeasible:
            continue  # counts as a miss
        covered += bound.value >= 1 - np.trace(world) - 1e-9
    assert covered / 250 >= level


def test_confidence_bound_allows_for_values_of_x_that_neither_sample_saw():
    """Errors hide in values so scattered that the source has none and the target often has none."""
    rng, covered = np.random.default_rng(0), 0
    zeros = np.zeros(3000, dtype=int)
    for _ in range(100):
        target_x = np.where(rng.random(10) < 0.05, rng.integers(1, 10**6, 10), 0)
        problem = sl.Problem.from_samples(
            zeros, zeros, zeros[:10], x=zeros, target_x=target_x, classes=[0, 1]
        )
        covered += sl.confidence_bound(problem, models=["covariate"]).value >= 0.05
    assert covered >= 95


@pytest.mark.parametrize(
    ("model", "world", "truth"),
    [("covariate", COVARIATE_WORLD, 0.66), ("label", LABEL_WORLD, 0.74)],
)
def test_bootstrap_covers(model, world, truth):
    rng = np.random.default_rng(1)
    ends = [sl.bootstrap(p, model, rng=rng) for p in studies(POPULATION, world, 1000, 100, 2000)]
    assert 0.93 <= np.mean([end.low <= truth <= end.high for end in ends]) <= 0.975


def test_robust_bound_covers_well_only_if_the_source_is_exact():
    bounds = [sl.robust_bound(with_target(a, 100 - a), interval="wald").value for a in range(101)]
    chance = binom.pmf(range(101), 100, 0.7) @ (np.array(bounds) >= 0.74)
    assert chance == pytest.approx(0.977, abs=5e-4)
    for target_rows, expected in ((100, 0.67), (10_000, 0.54)):
        problems = studies(POPULATION, LABEL_WORLD, 1000, target_rows, 600)
        covered = [sl.robust_bound(p, interval="wald").value >= 0.74 for p in problems]
        assert np.mean(covered) == pytest.approx(expected, abs=0.05)


def test_weighted_interval_covers_when_the_weights_are_true():
    rng, covered = np.random.default_rng(2), 0
    for _ in range(1000):
        in_a = rng.random(800) < 0.3
        errors = rng.random(800) < np.where(in_a, 0.6, 0.8)
        result = sl.weighted_risk(errors, np.where(in_a, 0.7 / 0.3, 0.3 / 0.7))
        covered += result.low <= 0.66 <= result.high
    assert 930 <= covered <= 975


@pytest.mark.parametrize("name", worlds.RARE)
@pytest.mark.parametrize("model", ["covariate", "label"])
def test_bootstrap_covers_when_errors_are_rare(name, model):
    runs = 13 if "classes" in name else 200
    assert worlds.rare_coverage(name, model, runs, np.random.default_rng(0)) >= 0.92


def test_the_report_allows_for_an_error_that_the_source_happened_to_lack():
    rows = sl.report(sl.Problem.from_counts([[475, 0], [15, 10]], [535, 465], [0, 1])).to_frame()
    assert rows.high["Label shift"] > 0.065
    perfect = sl.report(sl.Problem.from_counts([[50, 0], [0, 50]], [50, 50], [0, 1])).to_frame()
    assert perfect.high["Source risk"] == pytest.approx(1 - 0.025 ** (1 / 100), abs=0.006)
