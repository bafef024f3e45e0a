"""A whole CSV file as text, with its rows numbered as a spreadsheet numbers them."""

import csv
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from shiftlib._display import listed
from shiftlib._input.sameness import tidy
from shiftlib.errors import InvalidInput

LONE_COLUMN = "\x1f"  # a separator that is in no file, so it leaves each line whole
SEPARATORS = f"{LONE_COLUMN},;\t|"
LONGEST_VALUE = 2**31 - 1  # characters: an unused column may hold whole documents
QUOTED_IN_MESSAGES = 200  # characters of a faulty line


class Sheet(NamedTuple):
    path: Path  # in full, for messages
    separator: str
    table: pd.DataFrame

    def has(self, name: str) -> bool:
        return [tidy(header) for header in self.table].count(tidy(name)) == 1

    def column(self, name: str) -> pd.Series:
        return self.table.iloc[:, [tidy(header) for header in self.table].index(tidy(name))]


def read_sheet(path: str | PathLike[str], columns: Sequence[str], *, skip_rows: int = 0) -> Sheet:
    """The file, once it is known to be one table that has each of these columns once."""
    if not isinstance(skip_rows, Integral) or skip_rows < 0:
        raise InvalidInput(f"skip_rows must be a whole number, 0 or more, not {skip_rows!r}.")
    try:
        path = Path(path).expanduser().absolute()
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = file.readlines()[skip_rows:]
    except UnicodeError:
        raise InvalidInput(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    except (OSError, TypeError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise InvalidInput(f"Cannot open {path} ({reason}). Check the path.") from None

    with _long_values_allowed():
        separator, header = _header(lines, columns, path)
        rows = _rows(lines, separator, len(header), skip_rows + 1, path)
    if len(rows) < 2:
        raise InvalidInput(f"{path} is empty, or has no rows below its header.")
    table = pd.DataFrame([row or ("",) for row in rows.values()], list(rows), header, dtype=object)
    return Sheet(path, separator, table.iloc[1:])


@contextmanager
def _long_values_allowed() -> Iterator[None]:
    """The limit belongs to the whole process, so it is put back."""
    before = csv.field_size_limit(LONGEST_VALUE)
    try:
        yield
    finally:
        csv.field_size_limit(before)


def _header(lines: list[str], columns: Sequence[str], path: Path) -> tuple[str, list[str]]:
    """The separator under which the first line has most of these columns, and that line."""
    headers = {
        mark: next(filter(any, csv.reader(lines, delimiter=mark, skipinitialspace=True)), [])
        for mark in SEPARATORS
    }

    def fit(mark: str) -> tuple[int, int]:
        found = [tidy(name) for name in headers[mark]]
        return sum(tidy(name) in found for name in columns), len(found)

    separator = max(SEPARATORS, key=fit)
    header = headers[separator]
    for name in columns:
        times = [tidy(found) for found in header].count(tidy(name))
        if header and times != 1:
            raise InvalidInput(
                f"{path} has {times or 'no'} columns named {name!r}. The columns found are "
                f"{listed(filter(None, header), 30)}. Change the name in your settings or in the "
                "file or, if there are lines above the header, set skip_rows to their number."
            )
    return separator, header


def _rows(
    lines: list[str], separator: str, width: int, first: int, path: Path
) -> dict[int, tuple[str, ...]]:
    """The header and the rows below it, by their numbers."""
    rows: dict[int, tuple[str, ...]] = {}
    for number, row in _numbered(lines, separator, first, path):
        if len(row) != width and any(row):
            raise InvalidInput(
                f"Row {number} of {path} has {len(row)} values ({listed(row)}), but the header "
                f"has {width}. Mend or remove that row."
            )
        # A blank line is no row, except in a lone column, where it is an empty value.
        if any(row) or (rows and (len(row) == width or width == 1)):
            rows[number] = tuple(map(sys.intern, row))  # a value that repeats is stored once
    # Nor is the padding at the end of a file. But "" is how pandas writes a lone missing value.
    while rows and not any(rows[last := next(reversed(rows))]) and rows[last] != ("",):
        rows.popitem()
    return rows


def _numbered(
    lines: list[str], separator: str, first: int, path: Path
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number, lines_read = first, 0
    try:
        for row in reader:
            yield number, row
            number, lines_read = number + 1, reader.line_num
    except csv.Error:
        line = lines[lines_read].strip()[:QUOTED_IN_MESSAGES]
        raise InvalidInput(
            f"Row {number} of {path} opens a quotation mark that does not close at the end of a "
            f"value: {line!r}. Remove the mark."
        ) from None
