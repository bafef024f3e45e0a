"""The lists that a study holds, their answers, and the weight that each labelled row carries."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from shiftlib._display import listed
from shiftlib._evidence import SKIPPED
from shiftlib._input import arguments
from shiftlib._input.rows import Rows, positions
from shiftlib._study.draws import Draw
from shiftlib._tables.rates import ratio
from shiftlib.errors import InvalidInput

UNSURE = "unsure"


class Listing(NamedTuple):
    rows: np.ndarray  # places in the target, from the top of the list
    chances: np.ndarray  # of every target row
    reached: int  # how far down the last answer is


@dataclass(frozen=True, eq=False)
class Labels:
    label: np.ndarray  # each target row's class, or SKIPPED where it has none
    lists: tuple[Listing, ...] = ()

    @cached_property
    def chance(self) -> np.ndarray:
        """How often, on average, the lists would have reached each row."""
        if self.known.all():
            return np.ones(len(self.label))
        chance = np.zeros(len(self.label))
        for rows, chances, reached in self.lists:
            chance += chances * reached / len(rows)
        return chance

    @cached_property
    def weight(self) -> np.ndarray:
        """1 / chance for each time that a list reached the row, and so 0 for most rows."""
        if self.known.all():  # every row then stands for itself, however it was drawn
            return np.ones(len(self.label))
        return ratio(_times_reached(self.lists, len(self.label)), self.chance)

    @cached_property
    def known(self) -> np.ndarray:
        return self.label != SKIPPED

    @cached_property
    def listed(self) -> np.ndarray:
        listed = np.zeros(len(self.label), dtype=bool)
        for listing in self.lists:
            listed[listing.rows] = True
        return listed

    def chance_of_being_free(self) -> np.ndarray:
        """The share that no list holds, among the rows that had the same chances as each row."""
        if not self.lists:
            return np.ones(len(self.label))
        like, _ = pd.factorize(sum(listing.chances for listing in self.lists))
        return (np.bincount(like, ~self.listed) / np.bincount(like))[like]

    def joined(self, answers: pd.Series, draw: Draw | str, rows: Rows) -> Labels:
        """These labels and a list's. If the list is here already, its new answers mend the old."""
        classes, drawn = rows.problem.classes, _as_series(answers)
        answers = drawn[drawn.notna() & ~drawn.isin({""} - set(classes))]
        if isinstance(draw, str) and draw == "random":
            # In a whole column of the target, the blanks are the rows that were not drawn.
            ids = answers.index if len(drawn) == len(rows.ids) else drawn.index
            draw = Draw(ids, pd.Series(len(ids) / len(rows.ids), rows.ids))
        if not isinstance(draw, Draw):
            raise InvalidInput(f'draw must be the result of Study.draw, or "random", not {draw!r}.')
        listing = _listing(answers.index, draw, rows.ids)
        others = tuple(old for old in self.lists if not _same_draw(old, listing))
        reached = [old.reached for old in self.lists if _same_draw(old, listing)]
        listing = listing._replace(reached=max([listing.reached, *reached]))

        sure = np.array([not _is_unsure(answer, classes) for answer in answers], dtype=bool)
        places, said = rows.ids.get_indexer(answers.index), np.full(len(answers), SKIPPED)
        said[sure] = positions(answers[sure], classes, "answers")
        settled = (self.known & (_times_reached(others, len(self.label)) > 0))[places]
        if (clashes := sure & settled & (said != self.label[places])).any():
            raise InvalidInput(
                f"answers gives {listed(answers.index[clashes].tolist(), 3)} another label than an "
                "earlier list did. Decide which is right, and mend the other."
            )
        label = self.label.copy()
        label[places[~settled]] = said[~settled]
        return Labels(label, (*others, listing))


def reach(listed: pd.Index, answered: pd.Index) -> int:
    """How far down a list its last answer is."""
    return int(np.flatnonzero(listed.isin(answered)).max(initial=-1) + 1)


def _times_reached(lists: tuple[Listing, ...], rows: int) -> np.ndarray:
    times = np.zeros(rows)
    for listing in lists:
        times[listing.rows[: listing.reached]] += 1
    return times


def _as_series(answers: pd.Series) -> pd.Series:
    if not isinstance(answers, pd.Series | dict):
        raise InvalidInput("answers must be a Series of true labels, indexed by the rows' IDs.")
    answers = pd.Series(answers, dtype=object)
    answers.index = answers.index.to_flat_index()
    if not answers.index.is_unique:
        repeated = answers.index[answers.index.duplicated()].tolist()
        raise InvalidInput(f"answers repeats the ID {listed(repeated, 3)}. Give each row once.")
    return answers


def _listing(answered: pd.Index, draw: Draw, ids: pd.Index) -> Listing:
    """The draw in today's target, which may have gained or lost rows since."""
    for known, place in ((ids, "the target"), (draw.ids, "this draw")):
        if len(strange := answered[known.get_indexer(answered) < 0]):
            raise InvalidInput(
                f"answers has a label for {listed(strange.tolist(), 3)}, which is no ID in "
                f"{place}. Index the answers by the IDs that the draw lists."
            )
    rows = ids.get_indexer(draw.ids)
    rows = rows[rows >= 0]
    if not len(rows):
        raise InvalidInput("The draw lists no row of this target. Use the same rows and IDs.")
    chances = draw.chances.reindex(ids, fill_value=0).to_numpy(float)
    return Listing(rows, chances, reach(ids[rows], answered))


def _is_unsure(answer: object, classes: arguments.Labels) -> bool:
    return isinstance(answer, str) and answer not in classes and arguments.tidy(answer) == UNSURE


def _same_draw(one: Listing, other: Listing) -> bool:
    return np.array_equal(one.rows, other.rows) and np.array_equal(one.chances, other.chances)
