"""A study's two data frames, checked, with each target row's ID and cell."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from numbers import Real

import numpy as np
import pandas as pd

from shiftlib._display import listed
from shiftlib._input import arguments, sameness
from shiftlib._input.arguments import Labels
from shiftlib._input.columns import LEAST_ROWS, MAX_CATEGORIES
from shiftlib._tables.rates import weighted_means
from shiftlib.errors import InvalidInput, NoSupport
from shiftlib.features import risk_from_features
from shiftlib.problem import Problem
from shiftlib.study import cells
from shiftlib.weights import WeightedRisk

Costs = Mapping[tuple[Hashable, Hashable], float]


@dataclass(frozen=True, eq=False)
class Rows:
    source: pd.DataFrame
    target: pd.DataFrame
    label: Hashable
    prediction: Hashable
    score: Hashable | None
    features: list[Hashable]
    categorical: list[Hashable]
    id: Hashable | None
    ids: pd.Index
    problem: Problem
    cell: np.ndarray  # of each target row, as a position in problem.cells

    @property
    def predicted(self) -> np.ndarray:
        return self.problem.predicted[self.cell]

    @property
    def inputs(self) -> list[Hashable]:
        """The columns that both samples have, each once."""
        columns = [self.prediction, *self.features, *self.categorical]
        if self.score is not None:
            columns.append(self.score)
        return list(dict.fromkeys(columns))

    def column(self, name: Hashable, argument: str) -> pd.Series:
        """By its name in any letter case, since chapter 12's settings may spell it another way."""
        (place,) = sameness.named([name], list(self.target))
        return column(self.target, self.target.columns[place] if place >= 0 else name, argument)

    def predictions_in(self, name: Hashable, argument: str) -> np.ndarray:
        values = self.column(name, argument)
        return positions(values, self.problem.classes, f"The target's column {name!r}")

    def position_of(self, label: Hashable, argument: str) -> int:
        (place,) = sameness.named([label], self.problem.classes)
        if place < 0:
            classes = listed(self.problem.classes)
            raise InvalidInput(f"{argument} must be one of the classes, {classes}, not {label!r}.")
        return int(place)

    def groups(self, name: Hashable) -> tuple[np.ndarray, pd.Index]:
        """Each row's group, and the groups' names. A missing value is one more group."""
        values = self.column(name, "column")
        try:
            codes, names = pd.factorize(values, sort=True, use_na_sentinel=False)
        except TypeError as error:
            raise InvalidInput(f"Column {name!r} cannot be put into groups ({error}).") from None
        cells.require_few(len(names), name)
        return codes, pd.Index(names, name=name)

    def source_losses(self) -> np.ndarray:
        true, predicted = (
            positions(self.source[name], self.problem.classes, f"The source's column {name!r}")
            for name in (self.label, self.prediction)
        )
        return self.problem.loss[true, predicted]

    @cached_property
    def weighted(self) -> WeightedRisk | NoSupport | None:
        """Chapter 9's estimate, if there is more to go on than the prediction, and rows enough.

        It takes seconds and needs no labels, so the studies that `with_labels` makes share it.
        """
        inputs, codes = self.inputs, [self.prediction, *self.categorical]
        if inputs == [self.prediction] or min(len(self.source), len(self.target)) < LEAST_ROWS:
            return None
        if len(self.problem.classes) > MAX_CATEGORIES:  # too many to be a column of codes
            inputs.remove(self.prediction)
        try:
            return risk_from_features(
                self.source_losses(),
                source=self.source[inputs],
                target=self.target[inputs],
                categorical=[name for name in codes if name in inputs],
                rng=0,
            )
        except NoSupport as reason:
            return reason  # the report says why there is no estimate

    def source_risks(self, name: Hashable, groups: pd.Index) -> tuple[np.ndarray, np.ndarray]:
        """The source's risk in each of these groups, and how many rows it has there."""
        (place,) = sameness.named([name], list(self.source))
        if place < 0:
            return np.zeros(len(groups)), np.zeros(len(groups), dtype=int)
        codes, found = pd.factorize(self.source.iloc[:, place], use_na_sentinel=False)
        risks = weighted_means(self.source_losses(), 1, codes, len(found))
        places = sameness.places(groups, pd.Index(found))
        return risks[places], np.bincount(codes)[places] * (places >= 0)


def checked(
    source: pd.DataFrame,
    target: pd.DataFrame,
    *,
    label: Hashable,
    prediction: Hashable,
    score: Hashable | None,
    features: Iterable[Hashable],
    categorical: Iterable[Hashable],
    id: Hashable | None,
    classes: Iterable[Hashable] | None,
    loss: Costs | None,
) -> Rows:
    features, categorical = names(features, "features"), names(categorical, "categorical")
    shared = {"prediction": [prediction], "features": features, "categorical": categorical}
    if score is not None:
        shared["score"] = [score]
    source, target = (
        arguments.named_table(source, "source"),
        arguments.named_table(target, "target"),
    )
    for sample, table in (("source", source), ("target", target)):
        if not isinstance(table, pd.DataFrame):
            raise InvalidInput(f"{sample} must be a DataFrame, not {arguments.kind_of(table)}.")
        if table.empty:
            raise InvalidInput(f"{sample} must be a DataFrame with at least one row.")
        for argument, columns in shared.items():
            for name in columns:
                column(table, name, argument, sample)
    column(source, label, "label", "source")
    for argument, columns in shared.items():
        if label in columns:
            raise InvalidInput(f"{argument} names the label, {label!r}. Leave it out.")
    source, target = source.copy(), target.copy()  # so that later edits cannot change a study

    try:
        problem = Problem.from_samples(
            source[label], source[prediction], target[prediction], classes=classes
        )
    except InvalidInput as error:
        where = f"With {label!r} as y_true, and {prediction!r} as y_pred and target_pred"
        raise InvalidInput(f"{where}: {error}") from None
    cell = positions(target[prediction], problem.classes, "The target's predictions")
    if score is not None:
        (old, new), cut = cells.bands(source, target, prediction, score, score in categorical)
        problem = Problem.from_samples(
            source[label],
            source[prediction],
            target[prediction],
            x=old,
            target_x=new,
            classes=problem.classes,
        )
        problem, cell = replace(problem, cut_from_data=cut), cells.row_cells(problem, new, cell)
    problem = replace(problem, loss=loss_matrix(loss, problem.classes, "loss"))
    ids = _ids(target, id)
    return Rows(
        source, target, label, prediction, score, features, categorical, id, ids, problem, cell
    )


def names(given: Iterable[Hashable], argument: str) -> list[Hashable]:
    return [given] if isinstance(given, str) else list(arguments.labels(given, argument))


def column(table: pd.DataFrame, name: Hashable, argument: str, sample: str = "target") -> pd.Series:
    if not pd.api.types.is_hashable(name):
        raise InvalidInput(f"{argument} must be a column's name, not {arguments.kind_of(name)}.")
    times = list(table.columns).count(name)
    if times != 1:
        raise InvalidInput(
            f"{argument} names {name!r}, but the {sample} has {times or 'no'} such columns. "
            f"Its columns are {listed(table.columns, 20)}."
        )
    return table[name]


def positions(values: pd.Series, classes: Labels, where: str) -> np.ndarray:
    """Each value's place among the classes."""
    try:
        codes, found = pd.factorize(values, use_na_sentinel=False)
    except TypeError:
        raise InvalidInput(f"{where} must hold one label a row, not lists or arrays.") from None
    places = sameness.named(found.tolist(), classes)[codes]
    if (places < 0).any():
        row = places.argmin()
        raise InvalidInput(
            f"{where} has {values.tolist()[row]!r} at {values.index.tolist()[row]!r}, but the "
            f"classes are {listed(classes)}. Mend it or, if it is a class, list all in classes."
        )
    return places


def loss_matrix(costs: Costs | None, classes: Labels, argument: str) -> np.ndarray:
    """True labels by predictions, from {(true, predicted): cost}. Any other error costs 1."""
    form = f"Write it as {{(true label, prediction): cost}}, with the classes {listed(classes)}."
    loss = 1 - np.eye(len(classes))
    if costs is None:
        return loss
    if not isinstance(costs, Mapping):
        raise InvalidInput(f"{argument} is a {type(costs).__name__}. {form}")
    for pair, cost in costs.items():
        if not (isinstance(pair, tuple) and len(pair) == 2 and set(pair) <= set(classes)):
            raise InvalidInput(f"{argument} holds {pair!r}. {form}")
        if not (isinstance(cost, Real | Decimal) and np.isfinite(float(cost))):
            raise InvalidInput(f"{argument} gives {pair!r} the cost {cost!r}. Give a number.")
        loss[classes.index(pair[0]), classes.index(pair[1])] = cost
    return loss


def _ids(target: pd.DataFrame, name: Hashable | None) -> pd.Index:
    ids = target.index if name is None else pd.Index(column(target, name, "id"))
    ids = ids.to_flat_index()
    where = "The target's index" if name is None else f"The target's column {name!r}"
    if ids.hasnans:
        raise InvalidInput(f"{where} has a missing ID. Give every row one.")
    if ids.dtype == object and not all(map(pd.api.types.is_hashable, ids)):
        raise InvalidInput(f"{where} holds lists or the like. Give each row one plain ID.")
    if not ids.is_unique:
        repeated = listed(ids[ids.duplicated()].unique().tolist(), 3)
        raise InvalidInput(f"{where} repeats {repeated}. Pass as id a column of unique values.")
    return ids
