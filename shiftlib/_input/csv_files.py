"""Read labels, predictions and features from a CSV file (chapter 12)."""

from collections.abc import Sequence
from os import PathLike

import pandas as pd

from shiftlib._input.arguments import require_choice
from shiftlib._input.sameness import tidy
from shiftlib._input.sheets import Sheet, read_sheet
from shiftlib.errors import InvalidInput

EMPTY = ["", "#n/a", "<na>"]
NO_NUMBER = [*EMPTY, "na", "n/a", "nan", "null"]  # among words, these may be names
NUMBER_LIKE = r"[-+−(]?[$€£]?[.,' ]*\d[\d.,' ]*[%€)]?"
THOUSANDS = r"[-+]?(?:\d{1,3}|[1-9]\d{0,2}\.\d{3})"
MOSTLY = 0.6  # a column with more of its values like numbers than this is meant as numbers
FEW = 12  # so few whole numbers beside words, as in 0, 1, 2, 3+, lose nothing as categories

PLAIN_NUMBERS = (
    "Set decimal (SOURCE_OPTIONS or TARGET_OPTIONS in the recipe) to the file's decimal mark. "
    "Remove units, thousands marks and totals"
)
THOUSANDS_ADVICE = "If so, remove it. If not, write that column's whole numbers as in 950.0"
AS_TEXT = "If the values are names, list the column in text (CATEGORICAL in the recipe)"


def read_columns(
    path: str | PathLike[str],
    columns: Sequence[str],
    *,
    text: Sequence[str] = (),
    allow_missing: Sequence[str] = (),
    skip_rows: int = 0,
    decimal: str = ".",
) -> pd.DataFrame:
    """Read the named columns of a UTF-8 CSV file.

    A column of numbers becomes numbers. Any other becomes text, trimmed and in lower case.

    Parameters
    ----------
    path : str or path
        The file. Commas, semicolons, tabs or bars may separate its columns.
    columns : list of str
        Names in the header. Letter case and stray spaces are ignored.
    text : list of str
        Those that hold labels or codes. They stay text, so 1.1 and 1.10 stay apart.
    allow_missing : list of str
        Those that hold features. An empty value becomes NaN, as does NA among numbers.
        Unless the column is also in `text`, 1.5 and 1.50 are one number.
    skip_rows : int
        The number of lines above the header.
    decimal : {".", ","}
        The file's decimal mark.

    Returns
    -------
    pandas.DataFrame
        One row for each row of the file, in order, indexed from 0.

    Raises
    ------
    InvalidInput
        If the file is not one table with these columns, or a value is missing or could mean
        two things. The message gives the value, and its row as a spreadsheet numbers it.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "rows.csv")
    ...     _ = path.write_text("Code;Age\\n007;41\\n7;NA\\n")
    ...     sl.read_columns(path, ["code", "age"], text=["code"], allow_missing=["age"])
      code   age
    0  007  41.0
    1    7   NaN
    """
    columns = _names(columns)
    sheet = read_sheet(path, columns, skip_rows=skip_rows)
    return converted(sheet, columns, text, allow_missing, decimal).reset_index(drop=True)


def converted(
    sheet: Sheet,
    columns: Sequence[str],
    text: Sequence[str] = (),
    allow_missing: Sequence[str] = (),
    decimal: str = ".",
) -> pd.DataFrame:
    """Columns of a sheet as numbers or text, under the same row numbers."""
    require_choice(decimal, (".", ","), "decimal")
    codes, features = ({tidy(name) for name in _names(names)} for names in (text, allow_missing))
    result = {}
    for name in columns:
        written = sheet.column(name)
        # Each distinct value is read once, under the number of the first row that holds it.
        values = _values(
            written.drop_duplicates(),
            f"Column {name!r} in {sheet.path}",
            codes=tidy(name) in codes,
            feature=tidy(name) in features,
            decimal=decimal,
            separator=sheet.separator,
        )
        result[name] = values.array.take(written.factorize()[0])
    return pd.DataFrame(result, sheet.table.index)


def _names(names: Sequence[str]) -> list[str]:
    given = list(names) if pd.api.types.is_list_like(names) else [names]
    if not all(isinstance(name, str) for name in given):
        raise InvalidInput(f"Give columns by their names in the header, as text, not as {names!r}.")
    return list(map(str, given))


def _values(
    written: pd.Series, where: str, *, codes: bool, feature: bool, decimal: str, separator: str
) -> pd.Series:
    """A column's distinct values, as numbers if they are numbers and otherwise as text."""

    def refuse(faulty: pd.Series, reason: str) -> None:
        if faulty.any():
            row = faulty.idxmax()
            raise InvalidInput(f"{where} holds {written[row]!r} in row {row}, {reason}.")

    texts = written.map(tidy)
    swapped = texts if decimal == "." else texts.str.translate(str.maketrans(",.", ".,"))
    numbers = pd.to_numeric(swapped, errors="coerce")
    present = texts[~texts.isin(NO_NUMBER)]
    words = numbers[present.index].isna()
    numeric = texts.isin(EMPTY).all() if present.empty else not words.any()
    missing = texts.isin(NO_NUMBER if numeric else EMPTY)
    if not feature:
        refuse(missing, "a missing value. Fill in the missing values, or remove their rows")
    if not (numeric or codes):
        # Read as categories, a measurement would give wrong weights without a word.
        like = present[present.str.fullmatch(NUMBER_LIKE)]
        if len(like) > MOSTLY * len(present) and (
            len(like) > FEW or not like.str.isdecimal().all()
        ):
            refuse(words, f"but looks numeric. {PLAIN_NUMBERS}. {AS_TEXT}")
    if codes or not numeric:
        return texts.mask(missing)
    if separator != "," and present.str.fullmatch(THOUSANDS).all():
        points = present.str.contains(".", regex=False)
        refuse(points & ~points.all(), f"where the point may mark thousands. {THOUSANDS_ADVICE}")
    if not feature:
        # Nobody names two classes 1 and 1.0, or 0.0 and -0.0.
        twins = texts[numbers.duplicated(keep=False)].replace(r"^[-+]|[.,]0+$", "", regex=True)
        clash = numbers[twins.index].duplicated() & ~twins.duplicated()
        refuse(clash, f"a second spelling of one number. Write each number one way. {AS_TEXT}")
    return numbers
