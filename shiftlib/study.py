"""A study (chapters 10 to 12): an audit on rows, so that each label belongs to a row.

    w_i = 1 / (the chance that row i had of being labelled)

These are chapter 2's weights, and here they are known. So the labels stay valid whatever becomes
of the classifier, the score or the costs. The formulas are those at the top of `labelling.py`:
`weighted_means` gives each cell's rate, and `audited_risk` adds the cells up. This file only picks
the rows, the losses and the cells for each question. A study reads and writes no files.
"""

from __future__ import annotations

import copy
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import asdict
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from shiftlib import _evidence, confusion
from shiftlib._display import NotedFrame, listed
from shiftlib._input import arguments, rows
from shiftlib._input.columns import LEAST_ROWS
from shiftlib._measures import as_frame
from shiftlib._study import draws, forecast, losses, means
from shiftlib._study.change import split_change
from shiftlib._study.draws import Draw
from shiftlib._study.labels import Labels
from shiftlib._study.results import Change, Comparison, Risk, Sweep, estimates, table_note
from shiftlib.errors import InvalidInput, NoSupport, NothingToDraw
from shiftlib.features import risk_from_features
from shiftlib.problem import Problem
from shiftlib.reporting.assembly import Audited, assembled
from shiftlib.reporting.layout import Report
from shiftlib.reporting.records import Asked
from shiftlib.weights import WeightedRisk


class Study:
    """Held-out source rows, target rows, and whatever target labels have been bought so far.

    Parameters
    ----------
    source, target : DataFrame
    label, prediction : column names
        The source's true label, and the class that the classifier predicts in both.
    score : column name, optional
        Splits each prediction into cells: by the target's quartiles for a number, and by value
        for text (such as a cheap labeller's answers) or up to four numbers.
    features, categorical : lists of column names, optional
        For the report's estimate without labels, as in `risk_from_features`.
    id : column name, optional
        A target column of unique values. The default is the index, which must then stay with
        its rows: after `reset_index`, an old draw would name other rows.
    classes : list, optional
        Every possible label. The default is the sorted labels of the source.
    loss : dict, optional
        `{(true, predicted): cost}`. Any other error costs 1.
    names : (str, str)
        What the report calls the source and the target.
    level : float

    Examples
    --------
    >>> people = sl.datasets.load_adult().assign(guess=lambda rows: rows.married)
    >>> men, women = people[people.sex == "Male"], people[people.sex == "Female"]
    >>> study = sl.Study(men, women, label="high_income", prediction="guess", score="education")
    >>> draw = study.draw(200, rng=0)
    >>> risk = study.with_labels(women.high_income[draw.ids], draw).risk()
    >>> bool(risk.low < (women.high_income != women.guess).mean() < risk.high)
    True
    """

    def __init__(
        self,
        source: pd.DataFrame,
        target: pd.DataFrame,
        *,
        label: Hashable,
        prediction: Hashable,
        score: Hashable | None = None,
        features: Iterable[Hashable] = (),
        categorical: Iterable[Hashable] = (),
        id: Hashable | None = None,
        classes: Iterable[Hashable] | None = None,
        loss: rows.Costs | None = None,
        names: tuple[str, str] = ("the source", "the target"),
        level: float = 0.95,
    ) -> None:
        arguments.require_level(level)
        self._rows = rows.checked(
            source,
            target,
            label=label,
            prediction=prediction,
            score=score,
            features=features,
            categorical=categorical,
            id=id,
            classes=classes,
            loss=loss,
        )
        self._labels = Labels(np.full(len(target), _evidence.SKIPPED))
        self._names, self._level = arguments.two_names(names, "names"), level
        # It takes seconds and needs no labels, so the studies that `with_labels` makes share it.
        self._from_features = _WithoutLabels(self._rows)

    @property
    def problem(self) -> Problem:
        """The table of the study's cells."""
        return self._rows.problem

    def draw(
        self,
        budget: int,
        *,
        precision_of: Hashable | None = None,
        rival: Hashable | None = None,
        rng: arguments.Seed = None,
    ) -> Draw:
        """A list of target rows to label, none of them on a list that the study holds.

        Parameters
        ----------
        budget : int
            How many. If fewer rows are left, the list has them all.
        precision_of : class, optional
            Keep to the rows that are predicted to be this class.
        rival : column name, optional
            Keep to the rows where this column and the prediction differ.
        rng : int or numpy.random.Generator, optional

        Returns
        -------
        Draw
            `ids`, to be labelled from the top, and the `chances` that each row had.

        Notes
        -----
        By default the list follows `plan_labels`. With under four labels a cell, it takes the
        predictions as cells, or else simply random rows.
        """
        arguments.require_positive_integer(budget, "budget")
        cell, predicted = self._rows.cell, self._rows.predicted
        wanted = np.ones(len(cell), dtype=bool)
        if precision_of is not None:
            wanted &= predicted == self._rows.position_of(precision_of, "precision_of")
        if rival is not None:
            wanted &= predicted != self._rows.predictions_in(rival, "rival")
        free = wanted & ~self._labels.listed
        budget = min(budget, int(free.sum()))
        if budget == 0:
            raise NothingToDraw("There is no such row left to list. Use the labels that you have.")

        if precision_of is None and rival is None:
            cell, plan = draws.planned(self.problem, cell, free, budget)
        else:
            cell, plan = np.zeros_like(cell), np.array([budget])
        chosen, chance_if_free = draws.drawn(cell, plan, free, arguments.generator(rng))
        chances = wanted * self._labels.chance_of_being_free() * chance_if_free
        return Draw(self._rows.ids[chosen], pd.Series(chances, self._rows.ids))

    def with_labels(self, answers: pd.Series, draw: Draw | Literal["random"]) -> Study:
        """A new study with these labels too.

        Parameters
        ----------
        answers : Series
            True labels, indexed by ID. A listed row is *skipped* if it is marked "unsure", or
            has no answer and lies above one that has. It counts against both ends of an interval.
        draw : Draw or "random"
            From any study of the same target rows. "random" says that the rows of `answers` were
            drawn at random from the whole target; if it has every row, those not blank.

        Returns
        -------
        Study

        Notes
        -----
        A row's chance is its chance of being listed, times the share of the list that was reached.
        The chances of several lists add, and a row that two of them reached counts twice.
        """
        study = copy.copy(self)
        study._labels = self._labels.joined(answers, draw, self._rows)
        return study

    def risk(self) -> Risk:
        """The target's risk from the labels, with no assumption about the shift.

        Returns
        -------
        Risk
            `value`, `low` and `high`. Skipped rows, and rows that no list could have held, make
            up `unlabelled_share`. Past 5% of the target, it displays as a range alone.

        Notes
        -----
        A cell whose rows had a chance, but that has no labels, is merged with the rest of its
        prediction, or else with all the others. A cell's labels count at their effective sample
        size. For `value` alone, a cell without answers borrows the mean rate of the others.
        """
        self._require_labels()
        cells = [self._rows.cell, self._rows.predicted]
        return means.mean(losses.of_classifier(self._rows, self._labels), cells, self._level)

    def by(self, column: Hashable) -> NotedFrame:
        """The risk in each subgroup: the weighted mean over its rows alone.

        Parameters
        ----------
        column : name of a target column, with up to 200 values

        Returns
        -------
        DataFrame
            Indexed by the values: `share`, `labels`, `value`, `low` and `high`.
        """
        group, names = self._rows.groups(column)
        self._require_labels()
        everyone = losses.of_classifier(self._rows, self._labels)
        sizes = np.bincount(group)
        members = np.split(np.argsort(group, kind="stable"), sizes.cumsum()[:-1])
        risks = [means.mean(everyone.at(some), [], self._level) for some in members]
        columns = {"share": sizes / sizes.sum(), "labels": [risk.labels for risk in risks]}
        return NotedFrame.of(pd.DataFrame(columns | estimates(risks), names), table_note(risks))

    def compare(self, rival: Hashable) -> Comparison:
        """The risk of another classifier minus ours. Only the rows where they differ count.

        Parameters
        ----------
        rival : name of a target column of predictions

        Returns
        -------
        Comparison
            `value`, `low` and `high`, below 0 if the rival is better; and `share`, the rows on
            which the two differ. If none of those has a label, `value` is the middle of the range.

        Notes
        -----
        This is chapter 11's s · mean(ℓ_rival - ℓ_ours): an audit of the difference in loss, in
        which the rows where the two agree form one cell whose rate is known to be 0.
        """
        return self._against(self._rows.predictions_in(rival, "rival"))

    def thresholds(self, column: Hashable, positive: Hashable) -> Sweep:
        """`compare`, for about ten rules "predict `positive` where `column` is at least this".

        Parameters
        ----------
        column : name of a target column of numbers
        positive : one of the two classes

        Returns
        -------
        DataFrame
            `threshold`, `value`, `low` and `high`. A notebook shows its curve too.
        """
        if len(self.problem.classes) != 2:
            raise InvalidInput(
                f"A threshold needs two classes, not {listed(self.problem.classes)}."
            )
        yes = self._rows.position_of(positive, "positive")
        scores = arguments.numbers(
            self._rows.column(column, "column"), f"Column {column!r}", signed=True
        )
        thresholds = losses.spread_over(scores)
        gaps: list[Risk] = [
            self._against(np.where(scores >= threshold, yes, 1 - yes)) for threshold in thresholds
        ]
        note = (
            f"The change in risk from predicting {positive!r} where {column!r} is at least the "
            f"threshold. {table_note(gaps)} The best of several looks better than it is."
        )
        return Sweep.of(pd.DataFrame({"threshold": thresholds} | estimates(gaps)), note)

    def metrics(self, *, rng: arguments.Seed = 0) -> NotedFrame:
        """Each class's precision, recall and F1 from the labels.

        Parameters
        ----------
        rng : int or numpy.random.Generator

        Returns
        -------
        DataFrame
            As from `shiftlib.metrics`.
        """
        self._require_labels()
        generator = arguments.generator(rng)
        evidence = self._evidence(generator)
        found = confusion.measures(evidence, self._level, generator)
        return as_frame(found, evidence.note, self._level)

    def change(self) -> Change:
        """Why the risk differs from the source's: the mix of cells, and the rates within them.

        Returns
        -------
        Change
            `mix` and `rates`, which sum to the change, and `low` and `high` for `rates`.

        Raises
        ------
        NoSupport
            If the source lacks a cell, or no label stands for over 5% of the target.
        """
        return split_change(self.problem, self.risk())

    def labels_needed(self, margin: float) -> int:
        """About how many labels in all would narrow the risk's interval to ± `margin`.

        Parameters
        ----------
        margin : float
            Half of the interval's width.

        Returns
        -------
        int
            It rests on the rates in the labels so far or, without any, on the source's. A number
            above the target's rows means that only a larger batch would do.

        Notes
        -----
        Chapter 10's n = 1.96² p (1 - p) / margin² is for random rows. This searches for the number
        at which the audit's own interval is that narrow, which is usually a little smaller.
        """
        e, n = losses.by_cell(self._rows, self._labels)
        spent = int(self._labels.known.sum())
        return forecast.labels_needed(self.problem, margin, e, n, spent, self._level)

    def report(
        self,
        *,
        groups: Iterable[Hashable] = (),
        rival: Hashable | None = None,
        thresholds: tuple[Hashable, Hashable] | None = None,
        about: Mapping[str, object] | None = None,
    ) -> Report:
        """The report, with whatever the labels so far can say.

        Parameters
        ----------
        groups : list of target columns, optional
            For `by`.
        rival : column name, optional
            For `compare`.
        thresholds : (column, positive), optional
            For `thresholds`.
        about : dict, optional
            Further facts to list.

        Returns
        -------
        Report
        """
        groups, audited = rows.names(groups, "groups"), None
        for column in groups:
            self._rows.groups(column)  # a wrong name is refused even before there are labels
        if self._labels.known.any():
            audited = Audited(self.risk(), p_values={}, evidence=self._evidence)
        sweeps = {}
        if thresholds is not None:
            if not isinstance(thresholds, list | tuple) or len(thresholds) != 2:
                raise InvalidInput(f"thresholds must be a column and a class, not {thresholds!r}.")
            column, positive = thresholds
            sweeps[column, positive] = self.thresholds(column, positive)
        asked = Asked(
            groups={column: self.by(column) if audited else None for column in groups},
            rivals={} if rival is None else {rival: self.compare(rival)},
            sweeps=sweeps,
        )
        return assembled(
            self.problem,
            weighted=self._from_features.estimate,
            audited=audited,
            labels_needed=self.labels_needed,
            asked=asked,
            populations=self._names,
            about=self._rows.facts() | dict(about or {}),
            level=self._level,
        )

    def __repr__(self) -> str:
        return (
            f"A study of {len(self._rows.source):,} source rows and {len(self._rows.ids):,} target "
            f"rows, of which {self._labels.known.sum():,} are labelled"
        )

    def _against(self, rival: np.ndarray) -> Comparison:
        gaps, dispute = losses.of_difference(self._rows, self._labels, rival)
        gap = means.mean(gaps, [dispute], self._level, costless=len(rival) - len(dispute))
        return Comparison(**asdict(gap), share=len(dispute) / len(rival))

    def _evidence(self, rng: np.random.Generator) -> _evidence.Evidence:
        labels = losses.by_prediction(self._rows, self._labels)
        return _evidence.of_labels(self.problem, labels, rng)

    def _require_labels(self) -> None:
        if not self._labels.known.any():
            raise InvalidInput("The study has no labels yet. Call draw, and then with_labels.")


class _WithoutLabels:
    def __init__(self, data: rows.Rows) -> None:
        self._data = data

    @cached_property
    def estimate(self) -> WeightedRisk | NoSupport | None:
        """Chapter 9's, if there is more to go on than the prediction, and rows enough to learn."""
        data = self._data
        if data.inputs == [data.prediction] or min(len(data.source), len(data.target)) < LEAST_ROWS:
            return None
        try:
            return risk_from_features(
                data.source_losses(),
                source=data.source[data.inputs],
                target=data.target[data.inputs],
                categorical=[data.prediction, *data.categorical],
                rng=0,
            )
        except NoSupport as reason:
            return reason  # the report says why there is no estimate
