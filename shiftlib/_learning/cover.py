"""Which target rows have no source rows like them (chapters 2 and 9).

Even with no shift, a few target rows fall where the source has none. So each test asks for many
more than that. It counts in source rows' worth: with a target twice the size of the source, two
target rows are worth one source row.
"""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from shiftlib._display import MOST_LEFT_OUT, listed, percent
from shiftlib._input.columns import FEW_VALUES, LEAST_ROWS, Columns
from shiftlib.errors import NoSupport

STRAY_ROWS = 3  # target rows that never count, since in a small target they are worth very many
BEYOND_AN_END = 8  # with no shift, so many pass the source's last row in under 1 study of 1,000
PER_SINGLE_ROW = 3  # for each value seen once: about as many were just missed (Good and Turing)
IN_A_GAP = 40  # there are thousands of gaps, and a mere shift widens some
SHARE_IN_A_GAP = 0.01  # where weights are large, small gaps fill by chance
ABOVE_EVERY_ROW = 12  # more than at a column's end, because several fits each get a try
PER_STRAY_SOURCE_ROW = 60  # the most that one source row among target rows can stand for
SHARE_OF_BLAME = 0.2  # of the uncovered rows: an innocent column may have a few in its tail


class Cover(NamedTuple):
    covered: np.ndarray  # for each target row
    rows_out: dict[Hashable, int]  # for each column, the rows that it has a part in leaving out

    @property
    def uncovered_share(self) -> float:
        return float(1 - self.covered.mean())

    @property
    def uncovered_by(self) -> tuple[Hashable, ...]:
        least = SHARE_OF_BLAME * np.sum(~self.covered)
        return tuple(name for name, rows in self.rows_out.items() if rows > least)

    def refusal(self, advice: str) -> NoSupport:
        return NoSupport(
            f"{percent(self.uncovered_share)} of the target rows are unlike any in the source "
            f"({blamed(self.uncovered_by)}), so no weights can stand for them.",
            advice,
        )

    def require_some(self) -> None:
        """When nearly every row is out, the rest are only those that the allowances let by."""
        if self.covered.sum() < LEAST_ROWS or self.covered.mean() < MOST_LEFT_OUT:
            raise self.refusal(
                "Too few are left even for risk_from_features. Check that each column means the "
                "same in both samples, or label some target rows."
            )


def blamed(names: tuple[Hashable, ...]) -> str:
    if not names:
        return "in the columns taken together"
    return f"column {listed(names)}" if len(names) == 1 else f"columns {listed(names)}"


def outside_each_column(columns: Columns) -> Cover:
    """Leave out a row with a value that the source lacks, beyond its range, or in a gap."""
    covered, rows_out = np.ones(columns.in_target.sum(), dtype=bool), {}
    for name, values, coded in zip(columns.names, columns.values.T, columns.coded):
        source, target = values[~columns.in_target], values[columns.in_target]
        if coded or len(np.unique(values)) <= FEW_VALUES:
            outside = _new_values(source, target)
        else:
            outside = _empty_stretches(source, target)
        covered &= ~outside
        rows_out[name] = int(outside.sum())
    return Cover(covered, rows_out)


def beyond_the_source(chance: np.ndarray, in_target: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Which `known` rows are target rows that a domain classifier ranks above nearly all others."""
    source, target = np.sort(chance[~in_target])[::-1], np.sort(chance[in_target & known])
    target_above = len(target) - np.searchsorted(target, source, side="right")
    source_above = np.arange(len(source))
    worth = ABOVE_EVERY_ROW + PER_STRAY_SOURCE_ROW * source_above
    excess = target_above - _allowed(worth, source, target)
    edge = source[excess.argmax()] if excess.max() > 0 else np.inf
    return in_target & known & (chance > edge)


def _new_values(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """For a column of codes, or of few values: the target rows whose value the source lacks."""
    seen, rows = np.unique(source, return_counts=True)
    unseen = _unseen(target, seen)
    worth = BEYOND_AN_END + PER_SINGLE_ROW * int(np.sum(rows == 1))
    return unseen & (unseen.sum() > _allowed(worth, source, target))


def _empty_stretches(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """For a measurement: the target rows that crowd beyond the source's values, or between two."""
    seen, rows = np.unique(source, return_counts=True)
    unseen, gap = _unseen(target, seen), np.searchsorted(seen, target)
    crowd = np.bincount(gap, weights=unseen)[gap]

    at_an_end = (gap == 0) | (gap >= np.count_nonzero(~np.isnan(seen)))
    repeats = np.median(rows)  # a new day or shop falls in a gap with all of its rows
    in_a_gap = np.maximum(
        _allowed(IN_A_GAP * repeats, source, target), SHARE_IN_A_GAP * len(target)
    )
    return unseen & (crowd > np.where(at_an_end, _allowed(BEYOND_AN_END, source, target), in_a_gap))


def _unseen(target: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """Unlike `np.isin`, this counts a missing value as one more value."""
    return np.searchsorted(seen, target) == np.searchsorted(seen, target, side="right")


def _allowed(worth: float | np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """How many target rows may lie where the source has none, given in source rows' worth."""
    return STRAY_ROWS + np.multiply(worth, len(target) / len(source))
