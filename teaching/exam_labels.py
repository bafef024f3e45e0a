"""The second exam paper, on chapters 10 and 11: an audit, and a decision from its labels.

The classifier predicts 0 in cell a and 1 in cell b. The answers are worked here in exact
fractions, as a student would, and the tests compare them with shiftlib.
"""

import functools
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from teaching.exam_numbers import THOUSANDTHS, code_of, decimals, have_decimals, shuffled_place

MARGIN = Fraction(2, 100)  # that of question 5, at which two standard errors give a round formula
CLEAR = Fraction(2, 100)  # a wrong method must miss an answer by this much, so that it shows

# Each pair is a cell's counts of (class 0, class 1).
SOURCES = [
    ((570, 30), (80, 320)),
    ((630, 70), (90, 210)),
    ((680, 120), (20, 180)),
    ((460, 40), (125, 375)),
]
LABELS_IN_A = [(90, 10), (80, 20), (64, 36), (225, 75), (360, 40), (320, 80), (441, 84), (252, 98)]
LABELS_IN_B = [(3, 17), (7, 13), (4, 21), (11, 14), (6, 44), (15, 35)]

TARGETS = [(in_a, 20_000 - in_a) for in_a in range(8_000, 20_000, 2_000)]  # rows in (a, b)
MISSED_CASE_COSTS = [3, 4, 9]  # each gives a break-even chance of two decimals


@dataclass(frozen=True)
class Variant:
    source: tuple[tuple[int, int], tuple[int, int]]
    target: tuple[int, int]
    labelled: tuple[tuple[int, int], tuple[int, int]]
    missed_case: int

    @property
    def code(self) -> str:
        return code_of(f"{self.source} {self.target} {self.labelled} {self.missed_case}")

    @functools.cached_property
    def working(self) -> dict[str, Fraction]:
        (a0, a1), (b0, b1) = self.source
        q_a, q_b = (Fraction(rows, sum(self.target)) for rows in self.target)
        e_a, e_b = Fraction(a1, a0 + a1), Fraction(b0, b0 + b1)
        source = Fraction(a1 + b0, a0 + a1 + b0 + b1)
        covariate = q_a * e_a + q_b * e_b

        (_, missed), (false_alarms, hits) = self.labelled
        n_a, n_b = map(sum, self.labelled)
        t_a, t_b = Fraction(missed, n_a), Fraction(false_alarms, n_b)  # the target's own rates
        risk = q_a * t_a + q_b * t_b
        hit_share, missed_share = q_b * (1 - t_b), q_a * t_a
        error = Fraction(THOUSANDTHS[int(100 * t_a), n_a], 1000)
        return {
            "q_a": q_a,
            "q_b": q_b,
            "t_a": t_a,
            "t_b": t_b,
            "risk": risk,
            "plain_count": round(Fraction(missed + false_alarms, n_a + n_b), 3),
            "e_a": e_a,
            "e_b": e_b,
            "source": source,
            "covariate": covariate,
            "mix": covariate - source,
            "rates": risk - covariate,
            "precision": 1 - t_b,
            "hit_share": hit_share,
            "missed_share": missed_share,
            "recall": round(hit_share / (hit_share + missed_share), 3),
            "plain_recall": round(Fraction(hits, hits + missed), 3),
            "difference": q_a * ((1 - t_a) - self.missed_case * t_a),
            "break_even": Fraction(1, 1 + self.missed_case),
            "error": error,
            "low": t_a - 2 * error,
            "high": t_a + 2 * error,
            "needed": Fraction(math.ceil(4 * risk * (1 - risk) / MARGIN**2)),
        }

    @property
    def verdict(self) -> str:
        steps = self.working
        if steps["break_even"] < steps["low"]:
            return "switch"
        return "keep" if steps["high"] < steps["break_even"] else "open"

    def answers(self) -> dict[str, str]:
        """This paper's row in the table of a class set."""
        steps = decimals(self.working)
        return {
            "1. Risk": steps["risk"],
            "2. Mix": steps["mix"],
            "2. Rates": steps["rates"],
            "3. Precision": steps["precision"],
            "3. Recall": steps["recall"],
            "4. Rival minus classifier": steps["difference"],
            "4. Break-even": steps["break_even"],
            "4. Interval": f"{steps['low']} to {steps['high']}",
            "4. Verdict": self.verdict,
            "5. Labels": steps["needed"],
        }


# Lecture 3's worksheet. Its source is not among SOURCES, so no exam paper repeats it.
PRACTICE = Variant(((665, 35), (75, 225)), (8_000, 2_000), ((90, 10), (35, 65)), missed_case=4)


@functools.cache
def variants() -> list[Variant]:
    return sorted(filter(_is_fair, _candidates()), key=lambda exam: shuffled_place(exam.code))


def _candidates() -> Iterator[Variant]:
    choices = itertools.product(SOURCES, TARGETS, LABELS_IN_A, LABELS_IN_B, MISSED_CASE_COSTS)
    for source, target, in_a, in_b, missed_case in choices:
        yield Variant(source, target, (in_a, in_b), missed_case)


def _is_fair(exam: Variant) -> bool:
    """Every step is tidy, each likely slip shows, and the verdict is not on an edge."""
    steps = exam.working
    slips = [
        steps["plain_count"] - steps["risk"],
        steps["covariate"] - steps["risk"],
        steps["plain_recall"] - steps["recall"],
    ]
    edges = [steps["low"] - steps["break_even"], steps["high"] - steps["break_even"]]
    return (
        have_decimals(steps.values(), at_most=3)
        and all(abs(gap) >= CLEAR for gap in slips)
        and all(abs(gap) >= steps["error"] / 2 for gap in edges)  # Wilson's verdict is the same
        and 0 not in (steps["mix"], steps["mix"] - steps["rates"], steps["difference"])
    )
