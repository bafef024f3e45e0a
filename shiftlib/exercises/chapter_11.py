"""The answers to chapter 11's exercises, and the slips that each invites."""

import numpy as np
from numpy.random import Generator

import shiftlib as sl
from shiftlib._tables.models import MODELS
from shiftlib.exercises.checking import Code, Numeric
from shiftlib.exercises.tables import WELDS, on_table, risk

CLINIC = sl.Problem.from_counts([[760, 60], [40, 140]], [69, 31], [0, 1])  # unflagged, flagged
FIRST_DETECTOR = 0.1 * 20 / 50 + 0.9 * 5 / 100  # the bank's audit
SECOND_MINUS_FIRST = 0.05 * (10 - 30) / 40


def _precision(table: sl.Problem, model: str) -> float:
    """Cell b is the one that predicts 1."""
    false_alarms, hits = MODELS[model].estimate(table).world[1]
    return hits / (hits + false_alarms)


def _draw_grades(rng: Generator) -> tuple[np.ndarray, int]:
    return rng.dirichlet(np.ones(10)).reshape(5, 2), int(rng.integers(2, 10))


EXERCISES = {
    "11.1": on_table(
        question="The camera's precision under label shift.",
        answer=_precision,
        table=WELDS,
        model="label",
        slips={
            "That is the recall. Divide the hits by all that are predicted faulty.": 0.7,
            "Those are the hits. Divide by the hits plus the false alarms.": 0.9 * 0.7,
        },
    ),
    "11.2": Numeric(
        question="The threshold on the score, after the prevalence rises to 1/2.",
        answer=(1 / 3 / 4) / (1 + 1 / 3 / 4),
        slips={
            "That is the threshold on the target's probability. The score is the source's.": 1 / 4,
            "The factor divides the odds, not the probability.": 1 / 4 / 4,
            "Those are the odds. Turn them back into a probability.": 1 / 3 / 4,
            "Illness is now more common, so the threshold must fall.": 4 / 7,
            "Use the ratio of the overall odds, not of the prevalences.": 2 / 17,
        },
    ),
    "11.3": Code(
        question="The lowest mean cost that any choice of cells to treat can reach.",
        draw_arguments=_draw_grades,
        answer=lambda world, missed: (world * [1, missed]).min(axis=1).sum(),
        slips={
            "A missed case is an untreated 1.": (
                lambda world, missed: (world * [missed, 1]).min(axis=1).sum()
            ),
            "Decide cell by cell, and then add.": (
                lambda world, missed: (world * [1, missed]).sum(axis=0).min()
            ),
        },
    ),
    "11.6": Numeric(
        question="The new camera's risk minus the old one's, from labels where they disagree.",
        answer=0.08 * (15 - 35) / 50,
        slips={
            "That is where they disagree. Multiply by the share of such welds.": (15 - 35) / 50,
            "Those are the new camera's errors. Subtract the old one's.": 0.08 * 15 / 50,
            "Those are the old camera's errors. The new one makes some too.": -0.08 * 35 / 50,
        },
    ),
    "11.7": Numeric(
        question="The recall, from 40 frauds in 50 flagged payments and 2 in 200 unflagged.",
        answer=0.02 * 40 / 50 / (0.02 * 40 / 50 + 0.98 * 2 / 200),
        slips={
            "That counts labels, but an unflagged label stands for many more payments.": 40 / 42,
            "That is the precision. Divide the hits by all the frauds.": 40 / 50,
            "Multiply each rate by its cell's share.": 40 / 50 / (40 / 50 + 2 / 200),
            "Multiply each share by a rate, not by a count.": 0.02 * 40 / (0.02 * 40 + 0.98 * 2),
        },
    ),
    # The last three name no method, so their slips are the other methods' answers.
    "11.8": Numeric(
        question="The classifier's error rate during the outbreak.",
        answer=risk(CLINIC, "label"),
        slips={
            "That assumes covariate shift, but the infection causes the symptoms.": (
                risk(CLINIC, "covariate")
            ),
            "That is last year's risk. The patients have changed.": risk(CLINIC, "neither"),
            "The share that is flagged is not the prevalence.": 0.31 * 60 / 200 + 0.69 * 40 / 800,
            "That is the prevalence. Now use each class's error rate.": 0.4,
        },
    ),
    "11.9": Numeric(
        question="The classifier's error rate on the new product's tickets.",
        answer=0.4 * 40 / 800 + 0.6 * 40 / 200,
        slips={
            "That is an audit, but tickets with complaints are not random within a cell.": (
                0.4 * 4 / 10 + 0.6 * 24 / 40
            ),
            "That is the error rate of tickets with complaints. The others had no chance.": 28 / 50,
            "That is the old risk. More of the tickets are now long.": 80 / 1000,
            "That pools old tickets with new ones that were not drawn at random.": (
                0.4 * 44 / 810 + 0.6 * 64 / 240
            ),
        },
    ),
    "11.10": Numeric(
        question="The second detector's error rate, under the new definition of fraud.",
        answer=FIRST_DETECTOR + SECOND_MINUS_FIRST,
        slips={
            "That starts from the old risk, but fraud has been redefined.": (
                0.04 + SECOND_MINUS_FIRST
            ),
            "That counts errors over labels, but flagged payments got more than their share.": (
                25 / 150 + SECOND_MINUS_FIRST
            ),
            "That is its error rate only where the two disagree.": 10 / 40,
            "Where the two agree, both can be wrong. Count those errors too.": 0.05 * 10 / 40,
            "That is the first detector's risk. How does the second differ?": FIRST_DETECTOR,
            "That is the difference. Add the first detector's risk.": SECOND_MINUS_FIRST,
            "The second is wrong less often where they disagree, so its risk is lower.": (
                FIRST_DETECTOR - SECOND_MINUS_FIRST
            ),
        },
    ),
}
