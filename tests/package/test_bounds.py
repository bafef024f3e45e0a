"""When a bound has no answer: an empty set of worlds, a failed solve, or unfit cells."""

from dataclasses import replace

import numpy as np
import pytest

import shiftlib as sl
from shiftlib._solvers.programme import extreme_worlds
from shiftlib._tables.rates import WITHIN_CLASS

LOSSES = np.array([[0, 1], [1, 0]])
PATTERNS = np.array([[1 / 3, 3 / 4], [2 / 3, 1 / 4]])
SHARES = np.array([0.9, 0.1])  # beyond every mixture


def test_an_empty_set_has_no_worlds():
    assert extreme_worlds(LOSSES, (SHARES, SHARES), (PATTERNS, PATTERNS), WITHIN_CLASS) is None


def test_a_malformed_programme_does_not_pass_for_an_empty_set():
    with pytest.raises(sl.ShiftError, match="not solved"):
        extreme_worlds(LOSSES, (SHARES, SHARES), (PATTERNS, 1e20 * PATTERNS), WITHIN_CLASS)


def test_the_unit_of_the_losses_does_not_matter():
    tiny = sl.Problem.from_counts([[200, 300], [400, 100]], [70, 30], [0, 1], loss=1e-12 * LOSSES)
    assert sl.sensitivity_bound(tiny, 2).high / 1e-12 == pytest.approx(19 / 24)


def test_cells_that_were_cut_from_the_rows_give_no_guarantee():
    bands = sl.Problem.from_counts([[100, 200], [100, 100], [400, 100]], [46, 24, 30], [0, 0, 1])
    bands = replace(bands, cut_from_data=True)
    with pytest.raises(sl.InvalidInput, match="chosen without these rows"):
        sl.confidence_bound(bands)
    merged = sl.confidence_bound(bands, models=["label"])
    assert merged.value == pytest.approx(0.800221, abs=1e-6)
