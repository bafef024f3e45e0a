"""When two values are the same: one rule for text, and one for numbers.

Text is the same after `trimmed`, and the name of a class or a column in any letter case too.
Whole numbers are the same if they are equal, and others if they agree to six significant digits.
"""

import re
import unicodedata
from collections.abc import Hashable, Sequence
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

import numpy as np
import pandas as pd

from shiftlib._display import counted

DIGITS = 6  # significant: the shortest common format is C's %g
ARITHMETIC_NOISE = 1e-14  # relative: what parts 1 - 2/7 from 5/7, with room for a long sum
TRUTHS = {"true": "1", "false": "0"}
EXAMPLES = 3  # enough to tell a mended typo from another batch
LONGEST_SHOWN = 40  # characters of a value, which may be a whole document


def trimmed(value: object) -> str:
    """Without spaces at its ends, or a spreadsheet's apostrophe, or two ways to write an accent."""
    lines = str(value).strip().lstrip("'").strip().splitlines()
    return unicodedata.normalize("NFC", "\n".join(lines))


def written(value: object) -> str:
    """As a person would write it: without the ".0" that pandas adds to a whole number."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", trimmed(value))


def plain(value: object) -> str:
    """With 1 and 0 for a truth value, which every program spells in its own way."""
    text = written(value)
    return TRUTHS.get(text.lower(), text)


def tidy(text: str) -> str:
    """Without letter case or stray spaces."""
    return unicodedata.normalize("NFC", " ".join(text.split()).casefold())


def name(value: object) -> str:
    """The same for every spelling of one class, or one column."""
    return tidy(plain(value))


def same(one: object, other: object) -> bool:
    one, other = plain(one), plain(other)
    if one == other:
        return True
    try:
        first, second = (Decimal(text.replace(",", ".")) for text in (one, other))
    except InvalidOperation:
        return False
    if not (first.is_finite() and second.is_finite()):
        return False
    if first == first.to_integral_value() and second == second.to_integral_value():
        return first == second
    a, b = float(first), float(second)
    size = np.array(min(abs(a), abs(b)))
    return bool(abs(a - b) <= half_a_digit(size, DIGITS) + size * ARITHMETIC_NOISE)


def half_a_digit(size: np.ndarray, digits: int) -> np.ndarray:
    """The most by which rounding to so many significant digits moves a number of this size."""
    with np.errstate(divide="ignore"):
        return 10 ** (np.floor(np.log10(size)) + 1 - digits) / 2


def named(wanted: Sequence[object], among: Sequence[Hashable]) -> np.ndarray:
    """The place of each class or column: as it is spelt, or else by its `name`. -1 is none."""
    exact = {label: place for place, label in enumerate(among)}

    def place_of(label: object) -> int:
        if not pd.api.types.is_hashable(label) or pd.isna(label):
            return -1
        if label in exact:
            return exact[label]
        alike = [place for other, place in exact.items() if name(other) == name(label)]
        return alike[0] if len(alike) == 1 else -1

    return np.array([place_of(label) for label in wanted], dtype=np.intp)


def places(wanted: pd.Index, among: pd.Index) -> np.ndarray:
    """The place of each ID, or -1. Letter case counts.

    pandas and spreadsheets drop zeros from a number, so those count only where they tell IDs apart.
    """
    exact = among.get_indexer(wanted)
    if (exact < 0).any():
        for key in (_without_zeros, trimmed):
            ours, theirs = wanted.map(key), among.map(key)
            if theirs.is_unique and ours.nunique() == wanted.nunique():
                return np.where(exact < 0, theirs.get_indexer(ours), exact)
    return exact


def _without_zeros(value: object) -> str:
    text = plain(value)
    if number := re.fullmatch(r"0*(\d+)(?:(\.\d*?)0*)?", text):
        return number[1] + (number[2] or "")
    return text


class Changed(NamedTuple):
    id: Hashable
    column: Hashable | None  # None if the whole row is gone
    then: str
    now: str | None  # None if it is gone


def changes(then: pd.DataFrame, now: pd.DataFrame, places: np.ndarray) -> list[Changed]:
    """Every remembered value that reads differently. `places` has each row's place in `now`."""
    found = [Changed(id, None, "", None) for id in then.index[places < 0].tolist()]
    then, now = then[places >= 0], now.iloc[places[places >= 0]]
    for (column, old), place in zip(then.items(), named(list(then), list(now))):
        if place < 0:
            found += [Changed(id, column, text, None) for id, text in zip(old.index, _texts(old))]
        elif not old.array.equals(new := now.iloc[:, place].array):
            rows = zip(old.index, _texts(old), _texts(pd.Series(new)))
            found += [Changed(id, column, a, b) for id, a, b in rows if not same(a, b)]
    return found


def described(found: list[Changed]) -> str:
    """How many rows changed, and the first change in each of a few."""

    def quoted(text: str) -> str:
        return repr(text[:LONGEST_SHOWN] + "…" * (len(text) > LONGEST_SHOWN))

    def example(id: Hashable, column: Hashable | None, then: str, now: str | None) -> str:
        if column is None:
            return f"row {id} is gone"
        today = "no such column" if now is None else quoted(now)
        return f"row {id} had {quoted(then)} under {column!r}, and now has {today}"

    rows = list({change.id: change for change in reversed(found)}.values())[::-1]
    examples = "; ".join(example(*change) for change in rows[:EXAMPLES])
    return f"{counted(len(rows), 'listed row')} changed ({examples})"


def _texts(values: pd.Series) -> list[str]:
    return ["" if missing else str(value) for value, missing in zip(values, values.isna())]
