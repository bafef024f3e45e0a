"""Saving a file again changes no value, and values that really differ stay apart."""

import numpy as np
import pytest

from shiftlib._input.digits import at_one_precision


def written(style):
    return lambda values: np.array([float(style % value) for value in values])


SAVES = {
    "9 decimals": written("%.9f"),
    "4 decimals": written("%.4f"),
    "6 digits": written("%g"),
    "15 digits": written("%.15g"),
    "float32": lambda values: values.astype("float32"),
    "float32 as text": lambda values: np.array([float(str(v)) for v in values.astype("float32")]),
}
VALUES = {
    "sevenths": np.arange(8) / 7,
    "a forest of 300": np.arange(301) / 300,
    "one value": np.array([1 / 3]),
    "many sizes": -np.geomspace(0.0123, 98765.4321, 90),
}


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("kind", VALUES)
def test_a_saved_value_is_the_same_value(kind, save):
    exact = VALUES[kind]
    for pair in ((exact, SAVES[save](exact)), (SAVES[save](exact), exact)):
        first, second = at_one_precision(*pair)
        assert (first == second).all() and len(set(first)) == len(exact)


def test_sevenths_survive_two_decimals_and_arithmetic():
    sevenths = np.arange(8) / 7
    first, second = at_one_precision(np.append(sevenths, 1 - sevenths), sevenths.round(2))
    assert set(first) == set(second) and len(set(first)) == 8
    assert len(set(np.concatenate(at_one_precision(sevenths, 1 - sevenths)))) == 8


def test_a_measurement_is_rounded_as_the_other_sample_was():
    fine = np.random.default_rng(0).random(2000) * 5
    assert (at_one_precision(fine, np.arange(51) / 10)[0] == fine.round(1)).all()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([0, 1], [0, 0.5, 1]),
        ([0, 1], [0.05, 0.95]),
        ([2023, 2024], [2024.25]),
        ([0.001, 0.002], [0.001, 0.0014, 0.002]),
        ([100_000_000, 200_000_000], [100_000_001]),
        (np.arange(8) / 7, np.arange(10) / 9),
        (np.arange(100) / 100, np.arange(100, 200) / 100),
        (1.7e9 + np.arange(50) + 0.25, 1.7e9 + np.arange(50) + 0.75),
        np.random.default_rng(0).normal(size=(2, 5000)) * 1e-20,
        ([np.nan, np.inf, 0.5], [-np.inf, np.nan]),
        ([], [0.5]),
    ],
)
def test_values_that_differ_are_left_alone(first, second):
    for before, after in zip((first, second), at_one_precision(first, second)):
        np.testing.assert_array_equal(after, before)
