"""The two hospitals of chapter 11. Every patient is simulated.

A test reading is normal with spread 1, around 0 for a healthy patient and around 2 for an ill one,
and is reported as a grade from 1 to 5. A fifth of the old hospital's patients are ill. The new
hospital's grades are as they would be if half were ill, but its true labels are hidden.
"""

import numpy as np
from scipy.special import ndtr

from shiftlib._tables.rates import WITHIN_CELL, conditional, resized
from shiftlib.problem import Problem

GRADES = np.arange(1, 6)
RULES = (2, 3, 4)  # those of the game; a rule treats every patient from that grade upwards
OPEN_GRADES = (2, 3)  # the only grades on which those rules differ
MISSED_CASE = 5  # a missed illness costs as much as five needless treatments

# Each pair is (healthy, ill).
MEAN_READINGS = np.array([0, 2])
OLD_PATIENTS = np.array([4000, 1000])
NEW_PATIENTS = np.array([1000, 1000])

# The edges between grades, placed so that each assumption prefers another rule.
EDGES = np.array([-np.inf, 0, 0.8, 1.5, 2.3, np.inf])
PATTERNS = np.diff(ndtr(EDGES[:, None] - MEAN_READINGS), axis=0)  # P(grade given class)

# The game's factor lies between these powers of 2, so that each rule is sometimes the best.
DOUBLINGS = (-3, 4)


def problem(rule: int, missed_case: float = MISSED_CASE) -> Problem:
    """Both hospitals' counts, for the classifier that treats from grade `rule` upwards."""
    source = (PATTERNS * OLD_PATIENTS).round()
    target = (PATTERNS @ NEW_PATIENTS).round()
    treated = (rule <= GRADES).astype(int)
    return Problem.from_counts(
        source, target, treated, cells=GRADES, loss=np.array([[0, 1], [missed_case, 0]])
    )


def break_even(missed_case: float = MISSED_CASE) -> float:
    """The chance of illness p above which treating is cheaper: missed_case · p > 1 − p."""
    return 1 / (1 + missed_case)


def hidden_world(seed: int) -> np.ndarray:
    """A new hospital, where the odds of illness in every grade have moved by one unknown factor."""
    factor = 2 ** np.random.default_rng(seed).uniform(*DOUBLINGS)
    known = problem(RULES[0])  # the counts are the same under every rule
    return resized(known.source * [1, factor], conditional(known.target), WITHIN_CELL)


def buy_labels(seed: int, budget: int) -> np.ndarray:
    """Counts of diagnoses, half from each of grades 2 and 3. A larger budget adds to a smaller."""
    chance_ill = conditional(hidden_world(seed))[:, 1]
    each = budget // len(OPEN_GRADES)
    luck = np.random.default_rng([seed, 1]).random((each, len(GRADES)))
    ill = (luck < chance_ill).sum(axis=0)
    counts = np.column_stack([each - ill, ill])
    counts[~np.isin(GRADES, OPEN_GRADES)] = 0
    return counts
