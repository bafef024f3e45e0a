"""The answers to chapter 11's exercises, and the slips that each invites."""

import numpy as np
from numpy.random import Generator

import shiftlib as sl
from shiftlib._tables.models import MODELS
from shiftlib.exercises.checking import Code, Numeric
from shiftlib.exercises.tables import WELDS, on_table


def _precision(table: sl.Problem, model: str) -> float:
    """Cell b is the one that predicts 1."""
    false_alarms, hits = MODELS[model].estimate(table).world[1]
    return hits / (hits + false_alarms)


def _draw_bands(rng: Generator) -> tuple[np.ndarray, int]:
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
        question="The threshold on the source's probability, after the prevalence rises to 1/2.",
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
        draw_arguments=_draw_bands,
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
}
