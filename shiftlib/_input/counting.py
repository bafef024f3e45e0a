"""Count the distinct rows of a sample, once. Everything else works on the counts."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from shiftlib._input import arguments
from shiftlib._input.arguments import Column
from shiftlib.errors import InvalidInput

BLOCK = 2**17  # rows at a time, so that memory stays flat and an ID column is refused early
NARROW = 2**10  # integers within this of each other serve as their own codes

Values: TypeAlias = np.ndarray | pd.api.extensions.ExtensionArray


def column(values: Column, name: str) -> Values:
    """One value a row, as an array that is indexed by position."""
    values = arguments.named_table(values, name)
    if not pd.api.types.is_list_like(values, allow_sets=False) or isinstance(values, Mapping):
        raise InvalidInput(f"{name} must be a list, array or Series with one value a row.")
    shape = getattr(values, "shape", ())
    if len(shape) > 1:
        if shape[1:] != (1,):
            raise InvalidInput(
                f"{name} has shape {shape}, but needs one label a row. If it holds scores "
                "or probabilities, pass the predicted labels, or use em_prevalence."
            )
        values = pd.DataFrame(values).iloc[:, 0]
    if type(values) is np.ndarray:
        array = values
    else:
        series = pd.Series(values, copy=False)
        array = series.to_numpy() if isinstance(series.dtype, np.dtype) else series.array
    if len(array) == 0:
        raise InvalidInput(f"{name} is empty. Each sample needs at least one row.")
    return array


def count_rows(features: dict[str, Column], labels: dict[str, Column]) -> Counter[arguments.Labels]:
    """How often each combination (*features, *labels) occurs. The keys name the arguments."""
    columns = {name: column(values, name) for name, values in (features | labels).items()}
    lengths = {name: len(values) for name, values in columns.items()}
    if len(set(lengths.values())) > 1:
        sizes = ", ".join(f"{name} has {length:,}" for name, length in lengths.items())
        raise InvalidInput(f"The lengths differ: {sizes}. Pass one value for each row.")
    tally: Counter[arguments.Labels] = Counter()
    for start in range(0, max(lengths.values()), BLOCK):
        keys: list[arguments.Labels] = [()]
        rows = np.zeros(0, dtype=np.intp)  # each row's place in keys
        for name, values in columns.items():
            codes, found = _encode(values[start : start + BLOCK], name)
            if name in labels and len(found) > arguments.MAX_CLASSES:
                _require_few_labels(codes, found, name)
            width = len(found)
            if keys[0]:
                rows, pairs = _encode(rows * width + codes, name)
            else:  # the first column has nothing to be paired with
                rows, pairs = codes, range(width)
            if name in features:
                arguments.require_size(len(pairs), 1)
            keys = [(*keys[pair // width], found[pair % width]) for pair in pairs]
        tally.update({key: n for key, n in zip(keys, np.bincount(rows).tolist()) if n})
        if len(tally) > arguments.MAX_ENTRIES:
            arguments.require_size(len(tally), 1)
    return tally


def _encode(values: Values, name: str) -> tuple[np.ndarray, Sequence]:
    """Codes 0, 1, ... and the value that each stands for, without sorting the rows."""
    if isinstance(values, np.ndarray) and np.can_cast(values.dtype, np.intp):
        low, high = int(values.min()), int(values.max())
        if high - low < NARROW:
            codes = values.astype(np.intp, copy=False)
            found = np.arange(low, high + 1).astype(values.dtype).tolist()
            return codes - low if low else codes, found
    if isinstance(values, np.ndarray) and values.dtype.kind == "U":
        # pandas would first make a Python object of every string. A few rows usually show them all.
        common = np.unique(values[:: 1 + len(values) // NARROW])
        codes = common[:-1].searchsorted(values)
        if (common.take(codes) == values).all():
            return codes, common.tolist()
    try:
        codes, found = pd.factorize(values)
    except TypeError:
        raise InvalidInput(f"{name} must hold one label a row, not lists of scores.") from None
    if codes.min() < 0:
        raise InvalidInput(f"{name} has missing values. Fill them in, or remove those rows.")
    return codes, found.tolist()


def _require_few_labels(codes: np.ndarray, found: Sequence[Hashable], name: str) -> None:
    if np.count_nonzero(np.bincount(codes)) > arguments.MAX_CLASSES:
        raise InvalidInput(
            f"{name} has more than {arguments.MAX_CLASSES:,} distinct values, the limit on "
            f"classes. Values such as {found[0]!r} look like IDs or scores: pass class labels."
        )
