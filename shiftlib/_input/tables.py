"""Counts, or rows, checked and laid out as the fields of a `Problem`."""

from collections.abc import Hashable, Iterable
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shiftlib._display import listed
from shiftlib._input import arguments
from shiftlib._input.arguments import Column, Features, Labels
from shiftlib._input.counting import count_rows
from shiftlib.errors import InvalidInput

MOST_DISTINCT_BY_CHANCE = 20  # more rows than this, each with a label of its own, are IDs


class Table(NamedTuple):
    source: np.ndarray
    target: np.ndarray
    predicted: np.ndarray
    loss: np.ndarray
    cells: Labels
    classes: Labels


def of_counts(
    source: ArrayLike,
    target: ArrayLike,
    predictions: Iterable[Hashable],
    cells: Iterable[Hashable] | None,
    classes: Iterable[Hashable] | None,
    loss: ArrayLike | None,
) -> Table:
    source = arguments.named_table(source, "source")
    indexes = [getattr(values, "index", None) for values in (source, target, predictions)]
    columns = getattr(source, "columns", None)
    source = arguments.counts(source, "source", 2)
    target = arguments.counts(target, "target", 1)
    m, k = source.shape
    arguments.require_size(m, k)
    predictions = arguments.labels(predictions, "predictions")
    cells = arguments.labels(range(m) if cells is None else cells, "cells")
    classes = arguments.labels(range(k) if classes is None else classes, "classes")

    for first, second in combinations([cells, *indexes], 2):
        arguments.require_same_order(first, second, "The cells named by the arguments")
    arguments.require_same_order(classes, columns, "classes and the columns of source")
    lengths = {"target": len(target), "predictions": len(predictions), "cells": len(cells)}
    for name, length in lengths.items():
        if length != m:
            raise InvalidInput(
                f"{name} has length {length}, but source has {m} rows. Give one a cell."
            )
    if len(classes) != k:
        raise InvalidInput(f"classes names {len(classes)} labels, but source has {k} columns.")
    for name, sample in (("source", source), ("target", target)):
        if not sample.any():
            raise InvalidInput(f"The {name} sample is empty. It needs at least one row.")
    arguments.require_distinct(cells, "cells")

    position = _positions(classes, predictions)
    predicted = np.array([position[label] for label in predictions])
    return Table(source, target, predicted, _loss_matrix(loss, classes), cells, classes)


def of_rows(
    y_true: Column,
    y_pred: Column,
    target_pred: Column,
    x: Features | None,
    target_x: Features | None,
    classes: Iterable[Hashable] | None,
    loss: ArrayLike | None,
) -> Table:
    source_features, target_features = _named_features(x, target_x)
    # A cell's key is (*features, prediction). A labelled row has its true label after that.
    labelled = count_rows(source_features, {"y_pred": y_pred, "y_true": y_true})
    unlabelled = count_rows(target_features, {"target_pred": target_pred})
    keys = list(dict.fromkeys([*(row[:-1] for row in labelled), *unlabelled]))
    true_labels = [row[-1] for row in labelled]

    if classes is None:
        classes = _sorted_classes(set(true_labels), labelled.total(), loss)
    classes = arguments.labels(classes, "classes")
    arguments.require_size(len(keys), len(classes))
    position = _positions(classes, true_labels + [key[-1] for key in keys])

    if x is None:
        keys, cells = [(label,) for label in classes], classes
    else:
        keys.sort(key=_by_type)
        cells = tuple(key if len(key) == 2 else (key[:-1], key[-1]) for key in keys)
    cell_of = {key: cell for cell, key in enumerate(keys)}
    source = np.zeros((len(keys), len(classes)), dtype=np.int64)
    for row, count in labelled.items():
        source[cell_of[row[:-1]], position[row[-1]]] = count
    target = np.array([unlabelled[key] for key in keys])
    predicted = np.array([position[key[-1]] for key in keys])
    return Table(source, target, predicted, _loss_matrix(loss, classes), cells, classes)


def world(table: ArrayLike, cells: Labels, classes: Labels) -> np.ndarray:
    """A table of probabilities, cells by classes."""
    table, shape = _in_order(table, "table", cells, classes), (len(cells), len(classes))
    chances = arguments.numbers(table, "table", 2)
    if chances.shape != shape:
        raise InvalidInput(f"table has shape {chances.shape}, but cells by classes is {shape}.")
    arguments.require_distribution(chances.sum(), "The entries of a world")
    return chances


def target_labels(
    labelled: ArrayLike, target: np.ndarray, cells: Labels, classes: Labels
) -> np.ndarray:
    """Counts of labelled target rows, cells by classes."""
    shape = len(cells), len(classes)
    arguments.require_entries(len(cells) * len(classes), "An audit is")
    labelled = _in_order(labelled, "labelled", cells, classes)
    counts = arguments.counts(labelled, "labelled", 2)
    if counts.shape != shape or not counts.any():
        raise InvalidInput(f"labelled must count some rows, in a table of {shape}.")
    overfull = [cells[cell] for cell in np.flatnonzero(counts.sum(axis=1) > target)]
    if overfull:
        raise InvalidInput(f"labelled has more rows than the target in cell {listed(overfull)}.")
    return counts


def _in_order(table: ArrayLike, name: str, rows: Labels, columns: Labels) -> ArrayLike:
    """A table is read by position, so any names on its rows and columns must agree with that."""
    named = arguments.named_table(table, name)
    for expected, axis in zip((rows, columns), getattr(named, "axes", [])):
        arguments.require_same_order(expected, axis, f"The problem and the labels of {name}")
    return named


def _named_features(
    x: Features | None, target_x: Features | None
) -> tuple[dict[str, Column], dict[str, Column]]:
    """Each sample's columns, under the names by which a message would call them."""
    if x is None and target_x is None:
        return {}, {}
    if x is None or target_x is None:
        raise InvalidInput("Pass both x and target_x, or neither.")
    source, target = arguments.discrete_tables(x, target_x)
    return (
        {f"x (column {name!r})": values for name, values in source.items()},
        {f"target_x (column {name!r})": values for name, values in target.items()},
    )


def _by_type(key: Labels) -> list[tuple[str, Hashable]]:
    """A sort key under which numbers and text in one column need not be compared."""
    return [("" if isinstance(part, int | float) else type(part).__name__, part) for part in key]


def _sorted_classes(found: set, rows: int, loss: ArrayLike | None) -> list[Hashable]:
    if len(found) == rows > MOST_DISTINCT_BY_CHANCE:
        raise InvalidInput("Every value of y_true is different, as in an ID column. Pass labels.")
    try:
        classes = sorted(found)
    except TypeError:
        raise InvalidInput(
            f"y_true mixes kinds of label: {listed(found)}. Convert them to one type."
        ) from None
    if loss is not None and classes != list(range(len(classes))):
        raise InvalidInput(
            f"A loss needs classes= to say which row is which label, such as classes={classes}."
        )
    return classes


def _positions(classes: Labels, used: Iterable[Hashable]) -> dict[Hashable, int]:
    """Where each class stands, once every label in use is known to be a class."""
    distinct = dict.fromkeys(used)
    arguments.require_distinct(classes, "classes")
    arguments.require_one_spelling([*classes, *distinct])
    position = {label: place for place, label in enumerate(classes)}
    unknown = [label for label in distinct if label not in position]
    if any(isinstance(label, float) and not label.is_integer() for label in unknown):
        raise InvalidInput(
            f"The predictions hold {listed(unknown, 3)}, which look like scores. Pass the "
            f"predicted labels ({listed(classes)}), for example by applying your threshold."
        )
    if unknown:
        raise InvalidInput(
            f"Found class {listed(unknown)}, but the known classes are {listed(classes)}. Write "
            "predictions and true labels with the same names and type. If this class is real but "
            "has no source rows, list every label in classes=."
        )
    if len(classes) < 2:
        raise InvalidInput(
            f"There is only one class, {listed(classes)}. List every possible label in classes=."
        )
    return position


def _loss_matrix(loss: ArrayLike | None, classes: Labels) -> np.ndarray:
    k = len(classes)
    if loss is None:
        return 1 - np.eye(k)
    loss = _in_order(loss, "loss", classes, classes)
    matrix = arguments.numbers(loss, "loss", 2, signed=True).copy()
    if matrix.shape != (k, k):
        raise InvalidInput(
            f"loss has shape {matrix.shape}, but must be {k} by {k}: loss[true][predicted], "
            f"in the order {listed(classes)}."
        )
    return matrix
