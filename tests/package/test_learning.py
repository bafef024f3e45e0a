"""For each candidate fit, and each rule of cover and balance, a case that needs it."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import shiftlib as sl
from shiftlib._input.columns import encode
from shiftlib._learning import candidates
from shiftlib._learning.balance import rebalanced
from shiftlib._learning.cover import beyond_the_source, outside_each_column
from shiftlib._learning.fits import guessed_losses
from shiftlib._learning.products import telling_products


def normals(rows, columns, mean, spread):
    def draw(rng):
        source, target = rng.normal(size=(2, rows, columns))
        ratio = norm.pdf(source, mean, spread) / norm.pdf(source)
        return source, mean + spread * target, ratio.prod(axis=1)

    return draw


def two_humps(rng):
    source, target = (rng.normal(2 * (rng.random(2000) < share)) for share in (0.2, 0.7))
    humps = np.column_stack([norm.pdf(source), norm.pdf(source, 2)])
    return source, target, (humps @ [0.3, 0.7]) / (humps @ [0.8, 0.2])


def faint_categories(rng):
    shares = np.exp(rng.normal(0, 0.3, (3, 30)))
    shares /= shares.sum(axis=1, keepdims=True)
    source = rng.integers(30, size=(1000, 3))
    target = np.column_stack([rng.choice(30, 1000, p=column) for column in shares])
    return source.astype(str), target.astype(str), (30 * shares[range(3), source]).prod(axis=1)


def shifts_of_work(rng):
    """The target is busier in every other four hours of the day."""
    source, target = 24 * rng.random((2, 2000))
    kept = (target // 4 % 2 == 1) | (rng.random(2000) < 0.25)
    return source, target[kept], 0.4 + 1.2 * (source // 4 % 2)


def error_of_weights(draw):
    errors = []
    for seed in range(2):
        source, target, ratio = draw(np.random.default_rng(seed))
        errors.append(np.abs(sl.density_ratio(source=source, target=target, rng=0) - ratio).mean())
    return np.mean(errors)


NEEDED_BY = {
    "constant": normals(300, 8, mean=0, spread=1),
    "straight": normals(500, 6, mean=0.2, spread=1),
    "quadratic": normals(2000, 1, mean=1, spread=0.4),
    "curved": two_humps,
    "cautious": faint_categories,
    "trees": shifts_of_work,
}


@pytest.mark.parametrize("name", NEEDED_BY)
def test_the_weights_are_worse_without_each_candidate(name, monkeypatch):
    with_it = error_of_weights(NEEDED_BY[name])
    others = [each for each in candidates.DEFAULTS if each.__name__ != name]
    monkeypatch.setattr(candidates, "DEFAULTS", others)
    assert with_it < 0.9 * error_of_weights(NEEDED_BY[name])


def test_a_stray_value_does_not_spoil_the_quadratic_fit():
    def with_a_stray(rng):
        source, target, ratio = NEEDED_BY["quadratic"](rng)
        source[source.argmin()] = -99_999
        return source, target, ratio

    assert error_of_weights(with_a_stray) < 0.1


def test_a_target_too_small_for_trees_still_gets_weights():
    source, target = np.random.default_rng(0).normal(size=(2, 8))
    assert np.isfinite(sl.density_ratio(source=source, target=target[:5], rng=0)).all()


def test_only_a_product_that_matters_is_kept():
    """The first two columns are correlated, so their product mimics the square that matters."""
    rng = np.random.default_rng(0)
    z = rng.normal(size=(3000, 6))
    z[:, 1] = 0.8 * z[:, 0] + 0.6 * z[:, 1]
    y = z[:, 0] ** 2 + z[:, 2] * z[:, 3] / 4 + rng.normal(size=3000)
    found = telling_products(z, y, np.ones(3000, dtype=bool))
    np.testing.assert_allclose(found, z[:, [2]] * z[:, [3]])


def days(rng):
    """Each sample has all of the rows of 40 days, from one end of a year to the other."""
    return [np.repeat([1, 365, *rng.choice(365, 38)], 100) for _ in range(2)]


SUPPORTED = {
    "a tiny target": lambda rng: (rng.normal(size=5000), np.append(rng.normal(size=15), 5)),
    "a tiny source": lambda rng: (rng.normal(size=60), rng.normal(size=6000)),
    "a rare category": lambda rng: (["a", "b"] * 50, ["a", "b"] * 2000 + ["c"] * 20),
    "thin categories": lambda rng: rng.integers(150, size=(2, 200)).astype(str),
    "other days": days,
    "a narrow target": lambda rng: (rng.normal(size=20_000), rng.normal(0, 0.05, 20_000)),
}


@pytest.mark.parametrize("name", SUPPORTED)
def test_rows_that_the_source_missed_by_chance_are_covered(name):
    source, target = SUPPORTED[name](np.random.default_rng(0))
    assert outside_each_column(encode(source, target, ())).uncovered_share == 0


def test_many_small_new_categories_add_up():
    source, target = np.arange(1000) % 10 * 3, np.append(np.arange(900) % 10 * 3, range(1, 30))
    assert outside_each_column(encode(source, target, ())).uncovered_share == pytest.approx(
        20 / 929
    )


def test_a_column_with_a_few_rows_in_its_tail_is_not_blamed():
    x = np.linspace(0, 1, 1000)
    source = pd.DataFrame({"price": x, "weight": x})
    target = pd.DataFrame({"price": x + 0.4, "weight": x + 0.02})
    assert outside_each_column(encode(source, target, ())).uncovered_by == ("price",)


def rows_beyond(source, target):
    in_target = np.repeat([False, True], [len(source), len(target)])
    chance = np.append(source, target)
    return beyond_the_source(chance, in_target, np.ones(len(chance), dtype=bool)).sum()


def test_a_ranking_finds_rows_beyond_the_source_but_not_a_mere_shift():
    rng = np.random.default_rng(0)
    source = rng.random(2000)
    assert rows_beyond(source[:100], rng.random(10_000)) == 0
    assert rows_beyond(source, rng.random(2000) ** 0.25) == 0  # weights of up to 4
    one_stray = np.append(source, 3)
    assert rows_beyond(one_stray, np.append(source, source[:400] + 2)) == 400


def test_a_fit_that_is_not_the_best_may_find_the_uncovered_rows():
    """Trees predict best, from the months, but only a straight line parts age from birth."""
    rng = np.random.default_rng(0)
    age = rng.uniform(18, 80, (2, 2000))
    born = 2024 - age
    born[1] += 2 * (rng.random(2000) < 0.2)
    hours, target_hours, _ = shifts_of_work(rng)
    source = np.column_stack([age[0], born[0], hours])
    target = np.column_stack([age[1], born[1], np.resize(target_hours, 2000)])
    risk = sl.risk_from_features(age[0] > 50, source=source, target=target, rng=0)
    assert risk.uncovered_share == pytest.approx(0.2, abs=0.03) and risk.uncovered_by == (0, 1)


def test_rows_ruled_out_by_one_column_do_not_distort_the_weights_of_the_rest():
    """Half of the target is beyond the source's range. Within that range nothing has changed."""
    source, target = np.linspace(0, 1, 300), np.linspace(0, 2, 600)
    risk = sl.risk_from_features(source > 0.5, source=source, target=target, rng=0)
    assert risk.uncovered_share == 0.5 and risk.effective_sample_size > 299


def balanced(source, target, residuals):
    columns = encode(source, target, ())
    return rebalanced(np.ones(len(source)), residuals, columns, np.ones(len(target), dtype=bool))


def test_cells_get_their_exact_weights_only_if_their_residuals_differ():
    source, target = np.repeat([1, 2], 500), np.repeat([1, 2], [700, 300])
    noise = np.tile([-1, 1], 500)
    assert balanced(source, target, noise + source)[[0, -1]] == pytest.approx([1.4, 0.6])
    assert (balanced(source, target, noise + source / 100) == 1).all()


def test_values_shared_by_a_part_of_the_target_are_no_cells():
    """Half of the customers spent nothing. Matching on the amount would keep only them."""
    source, target = np.random.default_rng(0).normal(size=(2, 1000)).clip(0)
    assert (balanced(source, target, source) == 1).all()


def test_a_code_is_balanced_even_if_it_does_not_repeat_together_with_another_column():
    rng = np.random.default_rng(0)
    old, new = np.arange(1000) % 100, np.arange(1000) % 50
    source, target = (np.column_stack([rng.integers(60, size=1000), store]) for store in (old, new))
    assert (balanced(source, target, old / 100)[old >= 50] == 0).all()


def test_new_names_among_many_add_up():
    old = [f"shop {n:03}" for n in range(0, 100, 2)]
    new = [f"shop {n:03}" for n in range(1, 100, 2)]
    cover = outside_each_column(encode(old * 20, old * 18 + new * 2, ()))
    assert cover.uncovered_share == pytest.approx(0.1)


def test_fewer_rows_count_beyond_an_end_than_in_a_gap():
    x = np.linspace(0, 1, 1000)
    assert np.sum(~outside_each_column(encode(x, np.append(x, x[:25] + 2), ())).covered) == 25


@pytest.mark.parametrize(("inside", "outside"), [(20, 980), (1, 9)])
def test_a_target_that_is_nearly_all_outside_has_no_estimate(inside, outside):
    source, target = ["a", "b"] * 500, ["a"] * inside + ["c"] * outside
    with pytest.raises(sl.NoSupport, match="column 0"):
        sl.risk_from_features([0, 1] * 500, source=source, target=target, rng=0)


def test_a_few_numbers_may_each_have_their_own_level_like_categories():
    def as_numbers(rng):
        source, target, ratio = faint_categories(rng)
        return source.astype(int), target.astype(int), ratio

    assert error_of_weights(as_numbers) < 1.1 * error_of_weights(faint_categories)


def test_trees_find_a_step_in_a_product():
    """The loss is a function of the columns, so a good guess leaves hardly any residual."""
    rng = np.random.default_rng(0)
    source, target = rng.normal(size=(2, 500, 12))
    losses = (source[:, 0] * source[:, 1] > 0.3).astype(float)
    m, _ = guessed_losses(losses, encode(source, target, ()), rng)
    assert np.abs(losses - m).mean() < 0.05


def test_a_few_target_rows_may_have_missed_the_hard_cases():
    """None of 20 rows is hard. Clopper and Pearson would still allow a share of 0.17."""
    source, target = np.repeat([0, 1], [2700, 300]), np.zeros(20)
    assert sl.risk_from_features(source, source=source, target=target, rng=0).high > 0.15
