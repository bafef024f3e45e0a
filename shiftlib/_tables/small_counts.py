"""The allowance for small counts, shared by the bootstrap, the metrics and the audit's test.

A resample never draws an error that the sample happens to lack. So wherever a count is small, a
simulation adds one more row to it, of random weight. For a plain share, that is what turns the
bootstrap's interval into Clopper and Pearson's.
"""

import numpy as np

from shiftlib._tables.models import Model
from shiftlib._tables.rates import conditional, ratio
from shiftlib.problem import Problem

SPARSE = 30  # a count below this may be far too low by chance


def one_more_row(shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    """The weights of such rows: 1 on average, and as variable as a row is in a resample."""
    return rng.exponential(size=shape)


def source_row_shares(model: Model, problem: Problem) -> np.ndarray:
    """The share of the target that one more source row would stand for, in each small entry."""
    rows, view = problem.source.sum(axis=model.within), model.view(problem).table
    sizes = model.sizes(view.source, conditional(view.target))
    shares = np.expand_dims(ratio(sizes, rows), model.within)
    return np.where(problem.source < SPARSE, shares, 0)


def target_row_shares(table: Problem) -> np.ndarray:
    """The share of one more target row, in each small cell."""
    return np.where(table.occupied & (table.target < SPARSE), 1 / table.target.sum(), 0)
