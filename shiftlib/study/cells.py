"""A study's cells: each prediction's rows, cut into bands by the classifier's score."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from shiftlib._input import arguments
from shiftlib._input.digits import at_one_precision
from shiftlib.errors import InvalidInput
from shiftlib.problem import Problem

MOST_BANDS = 4  # quartiles: finer bands hardly narrow an audit's interval
MOST_CELLS = 20  # so that 100 labels put a few in each
MOST_GROUPS = 200  # a column with more values than this is a measurement or an ID


def bands(
    source: pd.DataFrame, target: pd.DataFrame, prediction: Hashable, score: Hashable, coded: bool
) -> tuple[list[np.ndarray], bool]:
    """Each sample's bands, and whether the target's own scores set their edges."""
    scores = [arguments.plain_numbers(rows[score]) for rows in (source, target)]
    for sample, values in zip(("source", "target"), scores):
        if values.isna().any():
            row = values.index[values.isna()].tolist()[0]
            raise InvalidInput(f"The {sample}'s score {score!r} is missing at {row!r}. Fill it in.")
    numeric = [pd.api.types.is_numeric_dtype(values) for values in scores]
    if numeric[0] != numeric[1]:
        raise InvalidInput(f"The score {score!r} holds numbers in one sample only. Use one type.")
    bands = (
        list(at_one_precision(*scores))
        if all(numeric)
        else [part.to_numpy(object) for part in scores]
    )
    count = len(pd.unique(np.concatenate(bands)))
    if all(numeric) and not coded and count > MOST_BANDS:
        return _quartiles(source, target, prediction, score), True
    # Text, such as a cheap labeller's answers, or a few numbers: each value is a band.
    require_few(count, score)
    return bands, False


def _quartiles(
    source: pd.DataFrame, target: pd.DataFrame, prediction: Hashable, score: Hashable
) -> list[np.ndarray]:
    """Each sample's bands of the score, from 0: the target's quartiles within each prediction.

    With more than five predictions there are fewer bands.
    """
    name = f"The score column {score!r}"
    scores = at_one_precision(
        *(arguments.numbers(rows[score], name, 1, True) for rows in (source, target))
    )
    edges = band_edges(target[prediction], scores[1])
    return [
        bands_at(edges, rows[prediction], values) for rows, values in zip((source, target), scores)
    ]


def band_edges(predictions: pd.Series, scores: np.ndarray) -> dict[object, np.ndarray]:
    members = _members(predictions)
    count = np.clip(MOST_CELLS // len(members), 1, MOST_BANDS)
    cuts = np.arange(1, count) / count
    return {label: np.quantile(scores[rows], cuts) for label, rows in members.items()}


def bands_at(
    edges: dict[object, np.ndarray], predictions: pd.Series, scores: np.ndarray
) -> np.ndarray:
    bands = np.zeros(len(scores), dtype=int)
    for label, rows in _members(predictions).items():
        bands[rows] = np.searchsorted(edges.get(label, []), scores[rows])
    return bands


def row_cells(problem: Problem, bands: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Each target row's cell, as a position in `problem.cells`."""
    codes, found = pd.factorize(bands)
    k, place = len(problem.classes), {cell: n for n, cell in enumerate(problem.cells)}
    rows, pairs = pd.factorize(codes * k + predicted)
    return np.array([place[found[pair // k], problem.classes[pair % k]] for pair in pairs])[rows]


def require_few(values: int, name: Hashable) -> None:
    if values > MOST_GROUPS:
        raise InvalidInput(
            f"Column {name!r} has {values:,} values, and the limit is {MOST_GROUPS}. "
            "Merge them into a few groups."
        )


def _members(predictions: pd.Series) -> dict[object, np.ndarray]:
    codes, labels = pd.factorize(predictions)
    return {label: np.flatnonzero(codes == code) for code, label in enumerate(labels)}
