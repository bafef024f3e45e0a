"""What the lists of earlier versions lack, so that they are read like any other.

Version 0.2 wrote results/to-label-<mark>-N.csv, with no folder and no record. It took the first
rows of each cell in one fixed shuffle, so a row's chance is the listed share of its cell. The cells
are cut again here as that version cut them, and then checked against the list.
"""

import hashlib
import re
from pathlib import Path

import numpy as np
import pandas as pd

from shiftlib._input import sameness
from shiftlib._input.sameness import tidy
from shiftlib._input.sheets import read_sheet
from shiftlib.errors import InvalidInput
from shiftlib.recipe.list_files import shown_ids
from shiftlib.recipe.reading import ANSWER, RESULTS, ROW, Files
from shiftlib.recipe.records import FOR_THE_RISK, Record, record_of
from shiftlib.study.cells import band_edges, bands_at
from shiftlib.study.draws import Draw

NAME = r"to-label-([0-9a-f]{6})-.*\.csv"


def reach(record: Record, places: np.ndarray, files: Files) -> np.ndarray:
    """Version 0.3 did not record which of a list's aims could reach each row. The columns tell.

    If those have gone, only rows of equal chance are known to have been within the same reach.
    """
    sheet, code = files.target, np.zeros(len(places), dtype=np.intp)
    for setting, *names in record.aims if len(record.aims) > 1 else []:
        columns = names if setting == "RIVAL" else names[:1]
        if not all(map(sheet.has, columns)):
            return pd.factorize(np.array(record.chances))[0]
        if columns:
            ours, *rival = (sheet.column(name).map(sameness.name).to_numpy() for name in columns)
            code = 2 * code + (ours == (rival[0] if rival else sameness.name(names[1])))[places]
    return code


def adopt(files: Files) -> None:
    """Give each list from version 0.2 that fits the target a record in the target's folder."""
    by_mark: dict[str, list[Path]] = {}
    for path in sorted(RESULTS.glob("*.csv")):
        if match := re.fullmatch(NAME, path.name):
            by_mark.setdefault(match[1], []).append(path)
    for mark, paths in by_mark.items():
        lacking = [path for path in paths if not _record_for(path, files).exists()]
        for path in [path for path in lacking if record_of(path).exists()]:
            lacking.remove(path)  # version 0.3 wrote a record beside it, which names its target
            if (record := Record.read(record_of(path))).target == files.folder.name:
                record.save(_record_for(path, files))
        if lacking and (reason := _adopt(mark, {path: _rows_of(path) for path in paths}, files)):
            for path in lacking:
                print(f"Not used: {path.as_posix()}, because {reason}.")


def located(path: Path) -> Path:
    """Such a list stays where that version wrote it, unless the reader has moved it."""
    return RESULTS / path.name if re.fullmatch(NAME, path.name) and not path.exists() else path


def _record_for(path: Path, files: Files) -> Path:
    return files.folder / record_of(path).name


def _adopt(mark: str, lists: dict[Path, pd.DataFrame], files: Files) -> str:
    """Write the records, or give the reason against it."""
    table = files.target.table
    for rows in lists.values():
        shared = rows.loc[:, sameness.named(list(rows), list(table)) >= 0]  # not a labeller's notes
        if changes := sameness.changes(shared, table, table.index.get_indexer(rows.index)):
            return (
                f"{sameness.described(changes)}. If it is this target's, undo that edit for one "
                "run, with ID set. If not, move it into its own target's folder"
            )
    listed = pd.concat([rows[~rows.index.duplicated()] for rows in lists.values()])
    listed = listed[~listed.index.duplicated()]

    cell = _old_cells(files)
    order = cell.sample(frac=1, random_state=0)
    firsts = order.groupby(order).cumcount() < order.map(cell[listed.index].value_counts())
    if mark != _mark(files, cell, listed) and not firsts[listed.index].all():
        return "it was drawn under another PREDICTION or SCORE. Set those back for one run"

    for path, rows in lists.items():
        if not _record_for(path, files).exists():
            # The file may have been sorted since, but its first order can be worked out again.
            ids = order[order.index.isin(rows.index)].sample(frac=1, random_state=0).index
            chances = cell.map(cell[ids].value_counts() / cell.value_counts()).fillna(0)
            shown = shown_ids(ids, files, None)
            record = Record.of(Draw(ids, chances), [FOR_THE_RISK], files, None, shown)
            record.save(_record_for(path, files))
    return ""


def _rows_of(path: Path) -> pd.DataFrame:
    """The target's columns in a list, indexed by the target's row."""
    sheet = read_sheet(path, [ROW, ANSWER])
    filled = (sheet.table != "").any(axis=1)
    numbers = sheet.column(ROW)[filled].map(sameness.written)
    for row, number in numbers.items():
        if not number.isdecimal():
            raise InvalidInput(
                f"Row {row} of {sheet.path} has {number!r} under {ROW!r}. Restore it."
            )
    columns = [name for name in sheet.table if sheet.has(name) and tidy(name) not in (ROW, ANSWER)]
    return sheet.table.loc[filled, columns].set_axis(numbers.map(int))


def _old_cells(files: Files) -> pd.Series:
    """Each row's cell, as the text by which that version named it."""
    predictions = files.rows[files.settings.prediction].map(sameness.written)
    score = files.settings.score
    if score is None or files.rows[score].dtype.kind not in "iuf":
        return pd.Series([repr(label) for label in predictions], predictions.index)
    scores = files.rows[score].to_numpy(float)
    bands = bands_at(band_edges(predictions, scores), predictions, scores).tolist()
    return pd.Series([repr(cell) for cell in zip(bands, predictions)], predictions.index)


def _mark(files: Files, cell: pd.Series, listed: pd.DataFrame) -> str:
    """That version's hash of the file and its cells. Columns that are new since are left out."""
    settings, table = files.settings, files.target.table
    then = {
        sameness.name(name)
        for name in (settings.label, settings.prediction, settings.score, *listed)
    }
    written = table.loc[:, np.array([sameness.name(name) in then for name in table])]
    text = written.to_csv(lineterminator="\n") + f"[{', '.join(cell)}]"
    return hashlib.sha256(text.encode()).hexdigest()[:6]
