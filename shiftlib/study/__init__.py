"""A study (chapters 10 to 12): an audit on rows, so that each label belongs to a row.

    w_i = 1 / (the chance that row i had of being labelled)
    e_x = Σ w_i ℓ_i / Σ w_i in cell x        R̂ = Σ_x q_x e_x

The weights are chapter 2's, and here they are known. So the labels stay valid whatever becomes of
the classifier, the score or the costs. A study reads and writes no files.

`draws` picks rows and records their chances, `labels` turns those into w, and `means` computes R̂.
`rivals` compares classifiers. `rows` checks the two tables, and `cells` cuts them by the score.
"""

from __future__ import annotations

import copy
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from shiftlib import confusion, labelling
from shiftlib._display import NotedFrame, level_text, listed
from shiftlib._input import arguments
from shiftlib._solvers import forecast
from shiftlib.errors import InvalidInput, NothingToDraw
from shiftlib.labelling import Change, Risk, Since
from shiftlib.problem import Problem
from shiftlib.reporting import findings
from shiftlib.reporting.page import Report
from shiftlib.study import draws, means, rivals, rows
from shiftlib.study.draws import Draw
from shiftlib.study.labels import Labels
from shiftlib.study.means import NO_LABEL, Losses, Sample

BEST_OF_SEVERAL = "The best of several looks better than it is."

Rivals = Hashable | Sequence[Hashable]  # one column of predictions, or several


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
        A target column of unique values, which is your word that a row is the same row. The
        default is the index. A draw then remembers its rows, apart from the prediction and the
        score, and is refused if one of them reads differently.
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
        self._labels = Labels(self._rows.cell, np.full(len(self._rows.cell), NO_LABEL))
        self._names, self._level = arguments.two_names(names, "names"), level

    @property
    def problem(self) -> Problem:
        """The table of the study's cells."""
        return self._rows.problem

    def draw(
        self,
        budget: int,
        *,
        precision_of: Hashable | None = None,
        rival: Rivals | None = None,
        rng: arguments.Seed = None,
    ) -> Draw:
        """A list of `budget` target rows to label, or all that no list of this study holds yet.

        Label its `ids` from the top. Its `chances` are those that every target row had.

        By default the list follows `plan_labels`. With under four labels a cell, it takes the
        predictions as cells, or else simply random rows. `precision_of` keeps to the rows that are
        predicted to be that class. `rival`, a column or a list of them, keeps to the rows where
        any of those differs from the prediction.
        """
        arguments.require_positive_integer(budget, "budget")
        cell, predicted = self._rows.cell, self._rows.predicted
        wanted = np.ones(len(cell), dtype=bool)
        if precision_of is not None:
            wanted &= predicted == self._rows.position_of(precision_of, "precision_of")
        if rival is not None:
            wanted &= np.any([predicted != other for other in self._rivals(rival).values()], axis=0)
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
        return Draw(
            ids=self._rows.ids[chosen],
            chances=pd.Series(chances, self._rows.ids),
            remembered=draws.remembered(self._rows, chosen),
            id_column=self._rows.id,
            predicted=predicted,
        )

    def with_labels(self, answers: pd.Series, draw: Draw | Literal["random"]) -> Study:
        """A new study with these labels too: a Series of true labels, indexed by ID.

        `draw` may come from any study of the same target rows. Or it is "random": the rows of
        `answers` were drawn at random from the whole target (if it has every row, those not blank).

        A listed row is *skipped* if it is marked "unsure", or has no answer and lies above one that
        has. It counts against both ends of an interval. A row's chance is its chance of being
        listed, times the share of the list that was reached. The chances of several lists add, and
        a row that two of them reached counts twice.
        """
        study = copy.copy(self)
        study._labels = self._labels.joined(answers, draw, self._rows)
        return study

    def risk(self) -> Risk:
        """The target's risk from the labels, with no shift assumption: `value`, `low` and `high`.

        Skipped rows, and rows that no list could have held, make up `unlabelled_share`. Past 5% of
        the target, the result displays as a range alone. `means.py` has the method.
        """
        return means.risk(self.problem, self._sample(), self._level)

    def since(self, earlier: Study) -> Since:
        """This study's risk minus that of an earlier batch, with its own labels and the same costs.

        Its `value`, `low` and `high` are above 0 if the risk has risen.
        """
        return labelling.since(self.risk(), self._earlier_risk(earlier))

    def by(self, column: Hashable) -> NotedFrame:
        """The risk for each value of a target column: the weighted mean over those rows alone.

        The table has the columns `share`, `labels`, `value`, `low` and `high`.
        """
        group, names = self._rows.groups(column)
        everyone, sizes = self._sample(), np.bincount(group)
        risks = []
        for members in np.split(np.argsort(group, kind="stable"), sizes.cumsum()[:-1]):
            some = everyone.at(members)
            losses = Losses.of(some, self.problem.losses, some.cell)
            risks.append(means.mean(some, losses, [], self._level))
        columns = {"share": sizes / sizes.sum(), "labels": [risk.labels for risk in risks]}
        return _table(pd.DataFrame(columns, names), risks)

    def compare(self, rival: Rivals) -> Any:
        """The risk of the predictions in a target column, minus ours: below 0 if they are better.

        It has `value`, `low` and `high`; and `share`, the rows on which the two differ. If none of
        those has a label, `value` is the middle of the range. A list of columns gives a table of
        these four, indexed by rival, best first.
        """
        gaps = self._compared(self._rivals(rival))
        if not self._is_list(rival):
            return gaps.popitem()[1]
        names = rivals.best_first(gaps)
        shares = {"share": [gaps[name].share for name in names]}
        table = pd.DataFrame(shares, pd.Index(names, name="rival", tupleize_cols=False))
        note = f"Each rival's risk minus ours. {BEST_OF_SEVERAL} "
        return _table(table, [gaps[name] for name in names], note)

    def thresholds(self, column: Hashable, positive: Hashable) -> rivals.Sweep:
        """`compare`, for about ten rules "predict `positive` where `column` is at least this".

        The table has `threshold`, `value`, `low` and `high`. A notebook shows its curve too.
        """
        gaps = self._compared(self._rules(column, positive))
        note = (
            f"The change in risk from predicting {positive!r} where {column!r} is at least the "
            f"threshold. {BEST_OF_SEVERAL} "
        )
        table = _table(pd.DataFrame({"threshold": list(gaps)}), list(gaps.values()), note)
        return rivals.Sweep.of(table, table.attrs["note"])

    def metrics(self, *, rng: arguments.Seed = 0) -> NotedFrame:
        """Each class's precision, recall and F1 from the labels, as from `shiftlib.metrics`.

        Nothing in them is random, so `rng` has no effect.
        """
        shares = means.class_shares(self._sample(), self._level)
        found = confusion.from_labels(self.problem, shares, self._level)
        return confusion.as_frame(found, self.problem, self._level)

    def change(self) -> Change:
        """Why the risk differs from the source's: the `mix` of cells, and the `rates` within them.

        `low` and `high` are for `rates`. It raises `NoSupport` if the source lacks a cell, or no
        label stands for over 5% of the target.
        """
        return labelling.split_change(self.problem, self.risk())

    def labels_needed(self, margin: float) -> int:
        """About how many labels in all would narrow the risk's interval to ± `margin`.

        Chapter 10's n = 1.96² p (1 - p) / margin² is for random rows. This searches for the number
        at which the audit's own interval is that narrow, which is usually a little smaller. A
        number above the target's rows means that only a larger batch would do.

        It rests on the rates in the labels so far or, without any, on the source's. It takes rows
        to go on being skipped as often as so far, and refuses a margin that this rules out.
        """
        so_far = None
        if self._labels.known.any():
            so_far = means.so_far(self.problem, self._sample(), self._level)
        return forecast.labels_needed(self.problem, margin, so_far, self._level)

    def report(
        self,
        *,
        groups: Iterable[Hashable] = (),
        rival: Rivals | None = None,
        thresholds: tuple[Hashable, Hashable] | None = None,
        earlier: Study | None = None,
        about: Mapping[str, object] | None = None,
    ) -> Report:
        """The report, with whatever the labels so far can say.

        It adds `by` for each of `groups`, `compare` for `rival`, `thresholds` for a pair (column,
        positive), and `since` for `earlier`. `about` is a dict of further facts to list.
        """
        asked = findings.Asked(
            groups={name: self._groups(name) for name in rows.names(groups, "groups")}
        )
        named = {} if rival is None else self._rivals(rival)
        rules: rivals.Candidates = {}
        if thresholds is not None:
            if not isinstance(thresholds, list | tuple) or len(thresholds) != 2:
                raise InvalidInput(f"thresholds must be a column and a class, not {thresholds!r}.")
            column, positive = thresholds
            rules = self._rules(column, positive)
            positive = self.problem.classes[self._rows.position_of(positive, "positive")]
            verdict = self._verdict(rules, tried=len(named) + len(rules))
            asked = replace(asked, sweep=(column, positive, verdict))
        if named:
            verdict = self._verdict(named, tried=len(named) + len(rules))
            gaps = {name: verdict.gaps[name] for name in rivals.best_first(verdict.gaps)}
            asked = replace(asked, rivals=verdict._replace(gaps=gaps))
        if earlier is not None:
            risk = self._earlier_risk(earlier)
            asked = replace(asked, earlier=(earlier._names[1], risk))

        audited = None
        if self._labels.known.any():
            sample, level = self._sample(), self._level
            audited = findings.Audited(
                so_far=means.so_far(self.problem, sample, level),
                class_share=means.class_shares(sample, level),
                table=means.as_counts(self.problem, sample, level),
                is_even=np.ptp(sample.chance) == 0,
            )
        data = self._rows
        setting = findings.Setting(
            populations=self._names,
            about=arguments.facts(about),
            level=self._level,
            label=data.label,
            features=[*data.features, *data.categorical],
            score=data.score,
        )
        return Report.of(findings.gathered(self.problem, setting, data.weighted, audited, asked))

    def __repr__(self) -> str:
        return (
            f"A study of {len(self._rows.source):,} source rows and {len(self._rows.ids):,} target "
            f"rows, of which {self._labels.known.sum():,} are labelled"
        )

    def _sample(self) -> Sample:
        if not self._labels.known.any():
            raise InvalidInput("The study has no labels yet. Call draw, and then with_labels.")
        return self._labels.sample

    def _earlier_risk(self, earlier: Study) -> Risk:
        if not isinstance(earlier, Study):
            raise InvalidInput(f"earlier must be a Study, not {arguments.kind_of(earlier)}.")
        if not earlier._labels.known.any():
            raise InvalidInput("The earlier study has no labels. Give it those of its own draws.")
        same_labels = np.array_equal(earlier._labels.label, self._labels.label)
        if same_labels and earlier._rows.target.equals(self._rows.target):
            raise InvalidInput(
                "The earlier study has the same rows and labels. Pass another batch or, to compare "
                "two classifiers on these rows, use compare."
            )
        if findings.unusual_costs(earlier.problem) != findings.unusual_costs(self.problem):
            raise InvalidInput("The earlier study has other costs. Give both the same loss.")
        return means.risk(earlier.problem, earlier._sample(), self._level)

    def _groups(self, column: Hashable) -> pd.DataFrame | None:
        """`by`, with each group's risk in the source as `old`. None until there are labels."""
        self._rows.groups(column)  # a wrong name is refused even before there are labels
        if not self._labels.known.any():
            return None
        table = self.by(column)
        old, old_rows = self._rows.source_risks(column, table.index)
        return table.assign(old=old, old_rows=old_rows)

    def _is_list(self, rival: Rivals) -> bool:
        """A tuple may be one column's name."""
        is_column = pd.api.types.is_hashable(rival) and rival in self._rows.target
        return pd.api.types.is_list_like(rival) and not (is_column or isinstance(rival, pd.Series))

    def _rivals(self, rival: Any) -> rivals.Candidates:
        names = rows.names(rival, "rival") if self._is_list(rival) else [rival]
        if not names:
            raise InvalidInput("rival is an empty list. Name a column of predictions.")
        return dict(zip(names, [self._rows.predictions_in(name, "rival") for name in names]))

    def _rules(self, column: Hashable, positive: Hashable) -> rivals.Candidates:
        if len(classes := self.problem.classes) != 2:
            raise InvalidInput(f"A threshold needs two classes, not {listed(classes)}.")
        yes = self._rows.position_of(positive, "positive")
        scores = self._rows.column(column, "column")
        scores = arguments.numbers(scores, f"Column {column!r}", signed=True)
        return {
            float(threshold): np.where(scores >= threshold, yes, 1 - yes)
            for threshold in rivals.spread_over(scores)
        }

    def _compared(self, candidates: rivals.Candidates) -> dict[Hashable, rivals.Comparison]:
        return rivals.each_compared(self.problem, self._labels.sample, candidates, self._level)

    def _verdict(self, candidates: rivals.Candidates, tried: int) -> findings.Verdict:
        return rivals.verdict(self.problem, self._labels.sample, candidates, tried, self._level)


def _table(first_columns: pd.DataFrame, risks: list, note: str = "") -> NotedFrame:
    """A table that ends on its risks. A value that stands for only part of its rows is <NA>."""
    table = first_columns.assign(
        value=pd.array([None if risk.partial else risk.value for risk in risks], "Float64"),
        low=[risk.low for risk in risks],
        high=[risk.high for risk in risks],
    )
    note += f"The intervals are at {level_text(risks[0].level)}, with no shift assumption."
    if any(risk.partial for risk in risks):
        note += " Where too few rows have a label to stand for them, there is only the interval."
    return NotedFrame.of(table, note)
