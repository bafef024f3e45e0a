"""Write a list for a labeller, and read the answers back from it."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from shiftlib._input import sameness
from shiftlib._input.sameness import tidy
from shiftlib._input.sheets import LONE_COLUMN, Sheet, read_sheet
from shiftlib.cli.folder import write_whole
from shiftlib.errors import InvalidInput
from shiftlib.recipe.reading import ANSWER, ROW, Files
from shiftlib.recipe.records import Record, written_ids
from shiftlib.study.labels import UNSURE

PLAIN_NUMBER = r"-?(0|[1-9]\d{0,10})(\.\d*[1-9])?"  # a spreadsheet may round a longer one
FORMULA_OR_TRUTH = r"\s*[=+\-@'].*|\s*(true|false)\s*"
MONTH = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?"
    "|nov(ember)?|dec(ember)?"
)
EXPONENT_OR_TIME = r"(?<=\d)[et](?=[\d+-])"  # the e of 1e5, or the T of 2024-01-05T10
AM_OR_PM = r"(?<=[\d ])[ap]m|(?<=\d )[ap]"
# Digits, with no letters but those that a number, a date or a time may have.
NUMBER_OR_DATE = rf"(?=.*\d)([\W\d]|{MONTH}|{EXPONENT_OR_TIME}|{AM_OR_PM})+"


def as_text(value: str) -> str:
    """With an apostrophe in front, if a spreadsheet would run it or change it."""
    at_risk = re.fullmatch(f"{FORMULA_OR_TRUTH}|{NUMBER_OR_DATE}", value, re.IGNORECASE | re.DOTALL)
    return f"'{value}" if at_risk and not re.fullmatch(PLAIN_NUMBER, value) else value


def shown_ids(rows: pd.Index, files: Files, id_column: str | None) -> pd.Series:
    """A list's first column, under its heading."""
    heading = ROW if id_column is None else _heading(id_column)
    return written_ids(files.target, id_column)[rows].map(as_text).rename(heading)


def write_list(path: Path, record: Record, files: Files) -> None:
    """The IDs, an empty column for the labels, and the rows without the classifiers' columns."""
    sheet, settings = files.target, files.settings
    hidden = {tidy(name) for name in (settings.label, settings.id, *settings.opinions) if name}
    table = sheet.table.iloc[record.listed, [tidy(name) not in hidden for name in sheet.table]]
    table = table.map(as_text).rename(columns=_heading)
    table.insert(0, ANSWER, "")
    table.insert(0, record.id_heading, record.shown_ids)
    separator = "," if sheet.separator == LONE_COLUMN else sheet.separator
    # A value is quoted if it holds either character of the line's end, so we end on both.
    text = table.to_csv(sep=separator, index=False, lineterminator="\r\n")
    write_whole(path, text.encode("utf-8-sig"))  # with that mark, a spreadsheet knows it is UTF-8


def read_answers(path: Path, record: Record, files: Files) -> dict[int, str]:
    """Each answer, by its row's place in the record's `ids`. The list's order plays no part."""
    heading = record.id_heading
    sheet = read_sheet(path, [heading, ANSWER])
    labels = files.classes.of(sheet.column(ANSWER), sheet.path, also=("", UNSURE))
    ids = sheet.column(heading)
    lines = sameness.places(pd.Index(ids), pd.Index(record.shown_ids))

    answers: dict[int, str] = {}
    for row, line, label in zip(sheet.table.index, lines, labels):
        if label and line < 0:
            raise InvalidInput(
                f"Row {row} of {sheet.path} has {ids[row]!r} under {heading!r}, which this list "
                "did not draw. Restore it, or remove that row."
            )
        if label and answers.setdefault(record.listed[line], label) != label:
            raise InvalidInput(
                f"Row {row} of {sheet.path} gives {ids[row]!r} a second, other label under "
                f"{ANSWER!r}. Keep one."
            )
    _require_whole_lines(sheet, lines, record)
    _mention_other_answers(sheet, record, files)
    return answers


def _require_whole_lines(sheet: Sheet, lines: np.ndarray, record: Record) -> None:
    """A spreadsheet will sort one column alone, and leave each ID beside another row's label."""
    shown = {
        _heading(name): old for name, old in record.rows.items() if name not in record.opinions
    }
    then = pd.DataFrame(shown, record.shown_ids, dtype=object).iloc[lines[lines >= 0]]
    left = sameness.named(list(then), list(sheet.table)) >= 0
    if changes := sameness.changes(then.loc[:, left], sheet.table, np.flatnonzero(lines >= 0)):
        raise InvalidInput(
            f"In {sheet.path}, {sameness.described(changes)}. If one column was sorted alone, undo "
            "that. If each label is beside its right ID, restore those values, or delete their "
            "column."
        )


def _mention_other_answers(sheet: Sheet, record: Record, files: Files) -> None:
    ours = {tidy(name) for name in (record.id_heading, ANSWER, *map(_heading, record.rows))}
    classes = {sameness.name(name) for name in files.classes.names}
    for name, values in sheet.table.items():
        if tidy(name) not in ours and values.map(sameness.name).isin(classes).any():
            files.say(f"Not used: {name!r} in {sheet.path.name}. Labels go under {ANSWER!r}.")


def _heading(name: str) -> str:
    return f"{name} (in the target)" if tidy(name) in (ROW, ANSWER) else as_text(name)
