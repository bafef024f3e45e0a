"""The answers to chapter 7's exercises, and the slips that each invites."""

import numpy as np
from numpy.random import Generator

from shiftlib._tables.rates import WITHIN_CLASS, conditional
from shiftlib.exercises.checking import Code, Numeric


def _draw_probabilities(rng: Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Five rows of probabilities s, and the old and new prevalences."""
    ones = np.ones(rng.integers(2, 5))
    return rng.dirichlet(ones, 5), rng.dirichlet(5 * ones), rng.dirichlet(ones)


EXERCISES = {
    "7.1": Numeric(
        question="The weight where d(x) = 0.4, with 3,000 source rows and 1,000 target rows.",
        answer=(0.4 / 1000) / (0.6 / 3000),
        slips={
            "Those are the odds. Now allow for the unequal sample sizes.": 0.4 / 0.6,
            "The sample sizes are upside down: multiply by source over target.": 0.4 / 0.6 / 3,
            "Turn the probability into odds first.": 0.4 * 3,
            "Those are the odds of the source. Use the odds of the target.": 0.6 / 0.4 * 3,
        },
    ),
    "7.2": Code(
        question="The target's probabilities under label shift.",
        draw_arguments=_draw_probabilities,
        answer=lambda s, old, new: conditional(s * new / old),
        slips={
            "Each row must be scaled to sum to 1.": lambda s, old, new: s * new / old,
            "Divide out the source's prevalences first.": (
                lambda s, old, new: conditional(s * new)
            ),
            "Unchanged probabilities are the answer under covariate shift.": (
                lambda s, old, new: s
            ),
            "The ratio is upside down.": lambda s, old, new: conditional(s * old / new),
            "You scaled the columns to sum to 1. Scale the rows.": (
                lambda s, old, new: conditional(s * new / old, WITHIN_CLASS)
            ),
        },
    ),
}
