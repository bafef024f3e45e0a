"""The lists that a study holds, their answers, and the weight that each labelled row carries.

weight = 1 / chance, where a row's chance adds up over the lists that could have reached it
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from shiftlib._display import listed
from shiftlib._input import arguments, sameness
from shiftlib._tables.rates import ratio
from shiftlib.errors import InvalidInput
from shiftlib.study.draws import Draw, require_fitting
from shiftlib.study.means import NO_LABEL, Sample
from shiftlib.study.rows import Rows, positions

UNSURE = "unsure"


class Listing(NamedTuple):
    rows: np.ndarray  # places in the target, from the top of the list
    chances: np.ndarray  # of every target row
    reach: np.ndarray  # for every target row, which of the list's aims could reach it: 0 if none
    reached: int  # how far down the last answer is


@dataclass(frozen=True, eq=False)
class Labels:
    cell: np.ndarray  # of each target row
    label: np.ndarray  # its class, or NO_LABEL
    lists: tuple[Listing, ...] = ()

    @cached_property
    def sample(self) -> Sample:
        """A row's weight is 1 / chance for each time that a list reached it, and so mostly 0."""
        ones, reach = np.ones(len(self.cell)), np.zeros(len(self.cell), dtype=np.intp)
        if self.known.all():  # every row then stands for itself, however it was drawn
            return Sample(ones, self.cell, self.label, ones, ones, reach)
        chance = np.zeros(len(self.cell))
        for listing in self.lists:
            if listing.reached:
                chance += listing.chances * listing.reached / len(listing.rows)
                reach, _ = pd.factorize(reach * (listing.reach.max() + 1) + listing.reach)
        weight = ratio(_times_reached(self.lists, len(self.cell)), chance)
        return Sample(ones, self.cell, self.label, chance, weight, reach)

    @cached_property
    def known(self) -> np.ndarray:
        return self.label != NO_LABEL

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
        classes, given = rows.problem.classes, _as_series(answers)
        filled = np.array([not _is_word(answer, "", classes) for answer in given], dtype=bool)
        filled &= given.notna().to_numpy()
        # In a whole column of the target, the blanks are the rows that were not drawn.
        drawn = given.index[filled] if len(given) == len(rows.ids) else given.index
        if isinstance(draw, str) and draw == "random":
            draw = Draw(drawn, pd.Series(len(drawn) / len(rows.ids), rows.ids))
        if not isinstance(draw, Draw):
            raise InvalidInput(f'draw must be the result of Study.draw, or "random", not {draw!r}.')

        answers = given[filled]
        places = sameness.places(answers.index, rows.ids)
        _require_found(places >= 0, answers.index, "the target")
        listing = _listing(draw, places, rows)
        _require_found(np.isin(places, listing.rows), answers.index, "this draw")
        others = tuple(old for old in self.lists if not _same_draw(old, listing))
        reached = [old.reached for old in self.lists if _same_draw(old, listing)]
        listing = listing._replace(reached=max([listing.reached, *reached]))

        sure = np.array([not _is_word(answer, UNSURE, classes) for answer in answers], dtype=bool)
        said = np.full(len(answers), NO_LABEL)
        said[sure] = positions(answers[sure], classes, "answers")
        settled = (self.known & (_times_reached(others, len(self.label)) > 0))[places]
        if (clashes := sure & settled & (said != self.label[places])).any():
            raise InvalidInput(
                f"answers gives {listed(answers.index[clashes].tolist(), 3)} another label than an "
                "earlier list did. Decide which is right, and mend the other."
            )
        label = self.label.copy()
        label[places[~settled]] = said[~settled]
        return Labels(self.cell, label, (*others, listing))


def how_far_down(listed: ArrayLike, answered: ArrayLike) -> int:
    """The place of a list's last answer, from 1."""
    return int(np.flatnonzero(np.isin(listed, answered)).max(initial=-1) + 1)


def _times_reached(lists: tuple[Listing, ...], rows: int) -> np.ndarray:
    times = np.zeros(rows)
    for listing in lists:
        times[listing.rows[: listing.reached]] += 1
    return times


def _as_series(answers: pd.Series) -> pd.Series:
    if not isinstance(answers, pd.Series | dict):
        raise InvalidInput(
            f"answers must be a Series from pandas, or a dict, that gives each row's true label "
            f"by its ID. It is {arguments.kind_of(answers)}."
        )
    answers = pd.Series(answers, dtype=object)
    answers.index = answers.index.to_flat_index()
    if not answers.index.is_unique:
        repeated = answers.index[answers.index.duplicated()].tolist()
        raise InvalidInput(f"answers repeats the ID {listed(repeated, 3)}. Give each row once.")
    return answers


def _listing(draw: Draw, answered: np.ndarray, rows: Rows) -> Listing:
    """The draw in today's target, which may have gained or lost rows since."""
    places = sameness.places(draw.ids, rows.ids)
    if (places < 0).all():
        raise InvalidInput("The draw lists no row of this target. Use the same rows and IDs.")
    require_fitting(draw, places, rows)
    places = places[places >= 0]

    then = sameness.places(rows.ids, draw.chances.index)
    chances = np.where(then >= 0, draw.chances.to_numpy(float)[then], 0)
    reach = (chances > 0) * (1 if draw.aims is None else 1 + draw.aims[then])
    return Listing(places, chances, reach, how_far_down(places, answered))


def _require_found(found: np.ndarray, ids: pd.Index, place: str) -> None:
    if not found.all():
        raise InvalidInput(
            f"answers has a label for {listed(ids[~found].tolist(), 3)}, which is no ID in "
            f"{place}. Index the answers by the IDs that the draw lists."
        )


def _is_word(answer: object, word: str, classes: arguments.Labels) -> bool:
    """Whether an answer is this word, and the word is no class."""
    if not isinstance(answer, str) or sameness.name(answer) != word:
        return False
    return word not in map(sameness.name, classes)


def _same_draw(one: Listing, other: Listing) -> bool:
    return np.array_equal(one.rows, other.rows) and np.array_equal(one.chances, other.chances)
