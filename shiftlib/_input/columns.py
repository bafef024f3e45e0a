"""The feature columns of both samples as one array, with one meaning for each column."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from shiftlib._display import listed
from shiftlib._input import arguments, sameness
from shiftlib._input.digits import at_one_precision
from shiftlib.errors import InvalidInput

MAX_CATEGORIES = 200  # scikit-learn's trees take 255, and more is likely to be an ID
LEAST_ROWS = 5  # one for each fold of the cross-fitting
FEW_VALUES = 32  # numbers that may each have a meaning of their own, like the days of a month
EPOCH = pd.Timestamp(0, tz="UTC")


class Columns(NamedTuple):
    values: np.ndarray  # source rows, then target rows; NaN is a missing number
    coded: np.ndarray  # which columns hold the codes of categories
    in_target: np.ndarray
    names: pd.Index

    @property
    def numbers(self) -> np.ndarray:
        return self.values[:, ~self.coded]

    def only_rows(self, rows: np.ndarray) -> "Columns":
        return Columns(self.values[rows], self.coded, self.in_target[rows], self.names)

    def only_columns(self, kept: list[int]) -> "Columns":
        return Columns(self.values[:, kept], self.coded[kept], self.in_target, self.names[kept])


def encode(source: ArrayLike, target: ArrayLike, categorical: Iterable[Hashable]) -> Columns:
    first, second = arguments.feature_tables(source, target)
    sizes = [len(first), len(second)]
    if min(sizes) < LEAST_ROWS:
        raise InvalidInput(f"Each sample needs at least {LEAST_ROWS} rows, but they have {sizes}.")
    named = [categorical] if isinstance(categorical, str | int) else list(categorical)
    if unknown := [name for name in named if name not in first.columns]:
        raise InvalidInput(
            f"categorical names {listed(unknown)}, but the columns are {listed(first.columns, 20)}."
        )
    values, coded = np.empty((sum(sizes), first.shape[1])), np.empty(first.shape[1], dtype=bool)
    for place, name in enumerate(first.columns):
        values[:, place], coded[place] = _pooled([first[name], second[name]], name in named)
    return Columns(values, coded, np.repeat([False, True], sizes), first.columns)


def one_loss_a_row(losses: ArrayLike, rows: int, of_what: str) -> np.ndarray:
    checked = arguments.numbers(losses, "losses", 1, signed=True)
    if len(checked) != rows:
        raise InvalidInput(
            f"There are {len(checked):,} losses and {rows:,} {of_what}. Pass one for each row."
        )
    return checked


def _pooled(parts: list[pd.Series], named_as_codes: bool) -> tuple[np.ndarray, bool]:
    """One column of both samples as numbers, and whether those are the codes of categories."""
    coded = named_as_codes or any(part.dtype == "category" for part in parts)
    # Work on each sample's distinct values: text is slow to read, and there is often little.
    places, distinct = zip(*(_distinct(part) for part in _times_as_seconds(parts)))
    rows = np.append(places[0], places[1] + len(distinct[0]))
    keys = pd.concat(distinct, ignore_index=True)

    # Text is read as numbers only where the other sample holds numbers: "007" is not 7.
    if all(pd.api.types.infer_dtype(values) == "string" for values in distinct):
        keys = _without_point_zero(keys)
    else:
        numbers = np.concatenate(at_one_precision(*map(_as_numbers, distinct)))
        unreadable = np.isnan(numbers) & keys.notna()
        if not coded and not unreadable.any():
            return numbers[rows], False
        keys = keys.astype(object).where(unreadable, numbers + 0.0)  # + 0.0 turns -0.0 into 0.0
    return _category_codes(keys, parts[0].name)[rows], True


def _times_as_seconds(parts: list[pd.Series]) -> list[pd.Series]:
    if any(part.dtype.kind == "M" for part in parts):
        parts = [pd.to_datetime(part, utc=True, errors="coerce") - EPOCH for part in parts]
    return [part.dt.total_seconds() if part.dtype.kind == "m" else part for part in parts]


def _distinct(part: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """Each row's place among the distinct values, and those values. Empty text is missing."""
    try:
        places, found = pd.factorize(part, use_na_sentinel=False)
    except TypeError:
        raise InvalidInput(
            f"Column {part.name!r} holds lists or the like. Give each of their items a column."
        ) from None
    values = pd.Series(found)
    if values.dtype.kind not in "biuf":
        values = values.astype(object).replace("", None)
    return places, values


def _as_numbers(values: pd.Series) -> np.ndarray:
    """NaN for a value that is missing, and for text that is no number."""
    if values.dtype == object:
        values = values.map(lambda one: sameness.plain(one) if isinstance(one, str) else one)
    return pd.to_numeric(values, errors="coerce").astype(float).to_numpy()


def _without_point_zero(texts: pd.Series) -> pd.Series:
    """One blank makes pandas write the code 10 as 10.0. But beside 10.1 it may differ from 10."""
    shortened = texts.map(sameness.written, na_action="ignore")
    has_decimals = shortened.str.fullmatch(r"-?\d+\.\d+", na=False).any()
    return texts if has_decimals else shortened


def _category_codes(keys: pd.Series, name: Hashable) -> np.ndarray:
    """1, 2, 3 and so on for the categories, and 0 for a missing one."""
    codes, found = pd.factorize(keys.astype(str).mask(keys.isna()), sort=True)
    if len(found) > MAX_CATEGORIES:
        raise InvalidInput(
            f"Column {name!r} has {len(found):,} categories, such as {found[-1]!r}, and "
            f"the limit is {MAX_CATEGORIES}. Drop it if it is an ID or a date, or make it numbers."
        )
    return codes + 1.0
