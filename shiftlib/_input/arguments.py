"""Checks that turn arguments into arrays, or say what is wrong with them."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import infer_dtype
from scipy.sparse import issparse

from shiftlib._display import listed
from shiftlib._input.sameness import tidy
from shiftlib.errors import InvalidInput

# The limits keep a call within seconds and its tables within memory.
MAX_CLASSES = 1_000
MAX_CELLS = 100_000
MAX_ENTRIES = 1_000_000  # cells times classes
MAX_TESTED = 10_000  # the same, in the test of label shift, an audit and the metrics
MAX_EXACT_COUNT = 2**53  # past it, a float cannot count in ones
SUM_TOLERANCE = 1e-3  # probabilities that were exported with four decimals still sum to 1

Column = ArrayLike | Iterable[Hashable]  # one value a row
Features: TypeAlias = ArrayLike | pd.DataFrame | Mapping  # one column, or several
Labels = tuple[Hashable, ...]
Seed = int | np.random.Generator | None


def numbers(values: object, name: str, ndim: int | None = None, signed: bool = False) -> np.ndarray:
    """A non-empty array of finite floats, none negative unless `signed`."""
    values = named_table(values, name)
    if getattr(getattr(values, "dtype", None), "kind", "") in ("c", "m", "M"):
        raise InvalidInput(f"{name} must hold real numbers, not times or complex numbers.")
    try:
        array: np.ndarray = np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)
    except (TypeError, ValueError) as error:
        raise InvalidInput(
            f"{name} must hold only numbers, in rows of equal length ({error})."
        ) from None
    if array.size == 0:
        raise InvalidInput(f"{name} is empty. Pass at least one row.")
    if ndim is not None and array.ndim != ndim:
        kind = "a flat list" if ndim == 1 else "a table with rows and columns"
        raise InvalidInput(f"{name} must be {kind}, but its shape is {array.shape}.")
    smallest, largest = array.min(), array.max()
    if not (np.isfinite(smallest) and np.isfinite(largest)):
        raise InvalidInput(f"{name} has missing or infinite values. Fill or remove them first.")
    if smallest < 0 and not signed:
        raise InvalidInput(f"{name} has a negative value, {smallest:g}. Each must be 0 or more.")
    return np.asarray(array)


def named_table(values: Any, name: str) -> Any:
    """Another library's table as a pandas one, so that its columns count by name. Else as it is."""
    if issparse(values):
        raise InvalidInput(f"{name} is a sparse matrix. Pass a dense one, from .toarray().")
    if isinstance(values, pd.DataFrame | pd.Series):
        return values
    columns = (
        getattr(getattr(values, "dtype", None), "names", None)  # NumPy's records
        or getattr(values, "column_names", None)  # Arrow
        or getattr(values, "columns", None)  # polars, and most others
    )
    if columns is None:
        return values
    try:
        return pd.DataFrame({column: pd.Series(values[column]) for column in columns})
    except (TypeError, ValueError):
        raise InvalidInput(
            f"{name} is {kind_of(values)}, whose rows cannot be read. Pass a pandas DataFrame."
        ) from None


def plain_numbers(values: pd.Series) -> pd.Series:
    """Numbers that pandas holds as objects, as a database's decimals are, as floats."""
    kinds = ("decimal", "floating", "integer", "mixed-integer-float")
    return (
        values.astype(float) if values.dtype == object and infer_dtype(values) in kinds else values
    )


def kind_of(value: object) -> str:
    library = type(value).__module__.partition(".")[0]
    return f"a {type(value).__name__}" + (f" from {library}" if library != "builtins" else "")


def counts(values: ArrayLike, name: str, ndim: int | None = None) -> np.ndarray:
    array = numbers(values, name, ndim)
    fractional = array[array != np.round(array)]
    if fractional.size:
        raise InvalidInput(
            f"{name} must be whole counts of rows, but it holds {fractional[0]:g}. If these are "
            "shares, pass the counts behind them: the sample size sets the uncertainty."
        )
    if array.sum() > MAX_EXACT_COUNT:
        raise InvalidInput(f"{name} counts more than 2**53 rows, which cannot be held exactly.")
    return array.astype(np.int64)


def generator(rng: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise InvalidInput(
            f"rng must be a seed of 0 or more or a Generator, not {rng!r}."
        ) from None


def require_distribution(totals: np.ndarray | float, name: str) -> None:
    """Totals of 1, but for the rounding of single-precision or exported probabilities."""
    for total in (np.min(totals), np.max(totals)):
        if abs(total - 1) > SUM_TOLERANCE:
            raise InvalidInput(f"{name} must sum to 1, not {total:g}. Divide by the total first.")


def require_level(level: float) -> None:
    if not (isinstance(level, float | np.floating) and 0 < level < 1):
        raise InvalidInput(f"level must be a float between 0 and 1, such as 0.95, not {level!r}.")


def require_positive_integer(value: int, name: str) -> None:
    if not isinstance(value, Integral) or value < 1:
        raise InvalidInput(f"{name} must be a whole number, 1 or more, but it is {value!r}.")


def require_choice(value: object, choices: Collection[str], name: str) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InvalidInput(f"{name} must be one of {listed(choices)}, but it is {value!r}.")


def require_size(cells: int, classes: int) -> None:
    if classes > MAX_CLASSES:
        raise InvalidInput(
            f"There are more than {MAX_CLASSES:,} classes, the limit. Check that the labels are "
            "not IDs or measurements, or merge rare classes."
        )
    if cells > MAX_CELLS or cells * classes > MAX_ENTRIES:
        raise InvalidInput(
            f"There are too many cells: the limits are {MAX_CELLS:,} cells and {MAX_ENTRIES:,} "
            "cells times classes. If x is continuous, bin it or use density_ratio."
        )


def require_entries(entries: int, subject: str, most: int = MAX_TESTED) -> None:
    if entries > most:
        raise InvalidInput(
            f"{subject} limited to {most:,} cells times classes, and this table has {entries:,}.",
            "Merge cells or rare classes.",
        )


def labels(values: Iterable[Hashable], name: str) -> Labels:
    """A short list of labels as plain Python values."""
    keyed = isinstance(named_table(values, name), Mapping | pd.DataFrame)
    if keyed or not pd.api.types.is_list_like(values, allow_sets=False):
        raise InvalidInput(f"{name} must be an ordered list of labels, but it is {values!r}.")
    plain = tuple(value.item() if isinstance(value, np.generic) else value for value in values)
    if not all(map(pd.api.types.is_hashable, plain)):
        raise InvalidInput(f"{name} must hold one label in each place, not lists or arrays.")
    if any(pd.isna(value) for value in plain):
        raise InvalidInput(f"{name} has missing values. Give each a label.")
    return plain


def two_names(names: Iterable[Hashable], name: str) -> tuple[str, str]:
    given = labels(names, name)
    if len(given) != 2:
        raise InvalidInput(f"{name} must name the source and then the target, not {names!r}.")
    return str(given[0]), str(given[1])


def facts(about: Mapping[str, object] | None) -> dict[str, object]:
    if not isinstance(about, Mapping | None):
        raise InvalidInput(f"about must be a dict of further facts, not {kind_of(about)}.")
    return dict(about or {})


def require_distinct(values: Labels, name: str) -> None:
    repeated = [value for value, times in Counter(values).items() if times > 1]
    if repeated:
        raise InvalidInput(f"{name} repeats {listed(repeated)}. Name each once.")


def require_one_spelling(values: Iterable[Hashable]) -> None:
    spellings: dict[str, str] = {}
    for value in values:
        if isinstance(value, str) and spellings.setdefault(tidy(value), value) != value:
            raise InvalidInput(
                f"The labels {spellings[tidy(value)]!r} and {value!r} differ only by case or "
                "spaces, or in how an accent is encoded. Spell each class one way."
            )


def require_same_order(first: object, second: object, names: str) -> None:
    """Refuse pandas labels that disagree with position, as those of value_counts() often do."""
    if not (isinstance(first, pd.Index | tuple) and isinstance(second, pd.Index | tuple)):
        return
    one, other = set(first), set(second)
    counted = set(range(len(first))) in (one, other)  # a default index names nothing
    same_names = one == other or (one & other and not counted)
    if same_names and list(first) != list(second):
        raise InvalidInput(
            f"{names} differ in name or order ({listed(first)} against {listed(second)}). "
            "Put them in one order, for example with .reindex()."
        )


def feature_tables(source: Features, target: Features) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Two tables with the same columns: by name if both have names, otherwise by position."""
    first, second = _as_table(source, "The source"), _as_table(target, "The target")
    for table, name in ((first, "source"), (second, "target")):
        if table.empty:
            raise InvalidInput(f"The {name} features are empty. Pass at least one row and column.")
        require_distinct(tuple(table.columns), f"The {name}'s header")
    named = _has_names(source, first) and _has_names(target, second)
    if first.shape[1] != second.shape[1] or (named and set(first.columns) != set(second.columns)):
        raise InvalidInput(
            f"The source has the feature columns {listed(first.columns, 20)} and the target has "
            f"{listed(second.columns, 20)}. Pass the same columns for both."
        )
    second = second[first.columns] if named else second.set_axis(first.columns, axis=1)
    return first, second


def discrete_tables(source: Features, target: Features) -> tuple[pd.DataFrame, pd.DataFrame]:
    first, second = feature_tables(source, target)
    for name in first.columns:
        if isinstance(first[name].iloc[0], str) != isinstance(second[name].iloc[0], str):
            raise InvalidInput(
                f"Column {name!r} holds text in one sample, and numbers or missing values in the "
                "other. Convert it to one type."
            )
    return first, second


def _as_table(features: Features, name: str) -> pd.DataFrame:
    features = named_table(features, name)
    try:
        if isinstance(features, Mapping):  # pandas would align the columns by their indexes
            features = {column: pd.Series(values).array for column, values in features.items()}
        return pd.DataFrame(features, copy=False)
    except (TypeError, ValueError) as error:
        raise InvalidInput(f"Features must be one column or a table ({error}).") from None


def _has_names(features: Features, table: pd.DataFrame) -> bool:
    """A lone column needs no name, and pandas numbers the columns of an array."""
    if isinstance(features, pd.Series):
        return False
    return isinstance(features, pd.DataFrame) or not isinstance(table.columns, pd.RangeIndex)
