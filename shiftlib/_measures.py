"""Each class's precision, recall, F1 and share, as records and as the table of `metrics`."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from shiftlib._display import MOST_LEFT_OUT, NotedFrame, first_few, level_text, span
from shiftlib._evidence import Evidence, Resamples
from shiftlib._tables.rates import WITHIN_CELL, WITHIN_CLASS, ratio
from shiftlib._tables.small_counts import one_more_row

METRICS = ("precision", "recall", "f1", "share")
SHARE = METRICS.index("share")


class Tallies(NamedTuple):
    hits: np.ndarray
    false_alarms: np.ndarray
    missed: np.ndarray


class Measure(NamedTuple):
    label: Hashable
    metric: str
    value: float | None
    low: float
    high: float
    unlabelled: bool  # whether too many of its rows have no labels for it to have a value


def worst_and_best(
    seen: Tallies, batch: Resamples, says: np.ndarray, rng: np.random.Generator
) -> tuple[Tallies, Tallies]:
    """Rows of unknown label, and one more row where rows are few, go against each end in turn."""
    right, wrong = batch.one_row * says, batch.one_row * ~says
    alarms = wrong.max(axis=WITHIN_CELL, keepdims=True) * says
    extra_hit, extra_alarm, extra_miss = (
        heaviest.max(axis=WITHIN_CLASS) * one_more_row((len(batch.worlds), 1), rng)
        for heaviest in (right, alarms, wrong)
    )
    # The share predicted is known, so one more false alarm takes its place from the hits.
    displaced = seen.hits * ratio(extra_alarm, seen.hits + seen.false_alarms + extra_alarm)
    unknown_here, unknown_elsewhere = batch.unknown @ says, batch.unknown @ ~says
    worst = Tallies(
        hits=seen.hits - displaced,
        false_alarms=seen.false_alarms + displaced + unknown_here,
        missed=seen.missed + extra_miss + unknown_elsewhere,
    )
    return worst, seen._replace(hits=seen.hits + extra_hit + unknown_here)


def records(
    evidence: Evidence, values: np.ndarray, low: np.ndarray, high: np.ndarray
) -> list[Measure]:
    """From arrays of classes by metrics. A precision depends on that class's predictions alone."""
    unknown_here = ratio(evidence.unknown @ evidence.says, evidence.q @ evidence.says)
    found = []
    for place, label in enumerate(evidence.classes):
        for column, metric in enumerate(METRICS):
            unknown = unknown_here[place]
            if metric != "precision":
                unknown = max(unknown, evidence.unknown.sum())
            unlabelled = bool(unknown > MOST_LEFT_OUT)
            value, ends = values[place, column], [low[place, column], high[place, column]]
            if unlabelled or np.isnan(value):
                value = None
            else:
                value = float(value)
                ends.append(value)
            found.append(
                Measure(label, metric, value, float(min(ends)), float(max(ends)), unlabelled)
            )
    return found


def as_frame(measures: list[Measure], note: str, level: float) -> NotedFrame:
    rows, undefined, ranges = [], [], []
    for label, metric, value, low, high, unlabelled in measures:
        if metric == "share":
            continue
        if value is not None:
            rows.append((label, metric, value, low, high))
        elif unlabelled:
            ranges.append(f"{metric} of class {label!r} in {span(low, high)}")
        else:
            undefined.append(f"{metric} of class {label!r}")
    if ranges:
        note += f" Unknown, since too many rows have no labels: {first_few(ranges, 9)}."
    if undefined:
        note += f" Undefined, for lack of rows: {first_few(undefined, 9)}."
    table = pd.DataFrame(rows, columns=["class", "metric", "value", "low", "high"])
    return NotedFrame.of(table, f"{note} The intervals are at {level_text(level)}.")
