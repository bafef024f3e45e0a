"""The record beside each list, draw-1.json for to-label-1.csv, and whether it fits the target.

People sort a list, cut it, and save it through spreadsheets. The record keeps what must not change:
the list's order, the chance that every target row had, and what the listed rows looked like.
"""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from shiftlib._display import listed
from shiftlib._input import sameness
from shiftlib._input.sameness import Changed
from shiftlib._input.sheets import Sheet
from shiftlib.cli.folder import write_whole
from shiftlib.errors import InvalidInput
from shiftlib.recipe.reading import LIST, Files
from shiftlib.study.draws import Draw

RECORD = "draw"
FORMAT = 4  # of the course folder. Format 3 is the same, without the last two fields.
MARK_LENGTH = 6  # hexadecimal digits: short to type, and two edits share them once in 16 million

AimKey = list[str]  # what a list was drawn for: a setting's name, and the columns or class in it
FOR_THE_RISK = ["BUDGET"]


@dataclass(frozen=True)
class Record:
    format: int
    target: str  # the name of its target's folder
    label: str  # the column whose values the labeller was asked for
    aims: list[AimKey]
    id_column: str | None  # None if rows are known by their places in the file
    ids: list[str]  # of every target row
    chances: list[float]
    listed: list[int]  # places in `ids`, from the top of the list
    id_heading: str  # of the list's first column
    shown_ids: list[str]  # in that column, from the top
    rows: dict[str, list[str]]  # the listed rows as they were written, by column
    opinions: list[str]  # which of those columns came from a classifier
    reach: list[int] | None = None  # with several aims: a code for which could reach each row
    former_ids: dict[str, list[str]] = field(default_factory=dict)  # under earlier settings of ID

    @classmethod
    def of(
        cls, draw: Draw, aims: list[AimKey], files: Files, id_column: str | None, shown: pd.Series
    ) -> Record:
        """`draw` is by spreadsheet row, as the study is. `shown` is the list's first column."""
        sheet, label = files.target, files.settings.label
        kept = [name for name in sheet.table if sheet.has(name)]
        left_out = [
            sheet.column(name).name for name in (label, id_column) if name and sheet.has(name)
        ]
        return cls(
            format=FORMAT,
            target=files.folder.name,
            label=label,
            aims=aims,
            id_column=id_column,
            ids=written_ids(sheet, id_column).tolist(),
            chances=draw.chances.tolist(),
            listed=sheet.table.index.get_indexer(draw.ids).tolist(),
            id_heading=str(shown.name),
            shown_ids=shown.tolist(),
            rows={n: sheet.table[n][draw.ids].tolist() for n in kept if n not in left_out},
            opinions=files.settings.opinions,
            reach=None if draw.aims is None else draw.aims.tolist(),
        )

    @classmethod
    def read(cls, path: Path) -> Record:
        try:
            fields = json.loads(path.read_text(encoding="utf-8"))
            if fields["format"] <= FORMAT:
                return cls(**fields)
        except (ValueError, TypeError, KeyError):
            raise InvalidInput(
                f"{path.absolute()} is damaged. Restore it from a copy or, if there is none, "
                "delete it and run again."
            ) from None
        raise InvalidInput(f"{path.absolute()} is from a later version of shiftlib. Upgrade.")

    def save(self, path: Path) -> None:
        write_whole(path, json.dumps(vars(self) | {"format": FORMAT}, ensure_ascii=False).encode())

    def places_in(self, files: Files) -> np.ndarray:
        """Where each of the record's rows is in today's target, or -1 if it is gone."""
        sheet, column = files.target, self.id_column
        if column is not None and not sheet.has(column):
            column = files.settings.id  # if it was only renamed, the rows will read the same
        return sameness.places(pd.Index(self.ids), pd.Index(written_ids(sheet, column)))

    def changes(self, places: np.ndarray, files: Files) -> list[Changed]:
        then = pd.DataFrame(self.rows, [self.ids[place] for place in self.listed], dtype=object)
        return sameness.changes(then, files.target.table, places[self.listed])

    def has_ids(self, files: Files) -> bool:
        """Whether ID names the column that it did, so that the rows cannot have moved."""
        then, now = self.id_column, files.settings.id
        return then is not None and now is not None and sameness.name(then) == sameness.name(now)

    def can_be_vouched_for(self, changes: list[Changed], files: Files) -> bool:
        """Without IDs, only columns that no classifier made can show that no row has moved."""
        if self.has_ids(files) or not changes:
            former = [self.under(name) for name in self.former_ids if files.target.has(name)]
            if any(len(old.changes(old.places_in(files), files)) < len(changes) for old in former):
                return False  # today's IDs were renumbered
            return sum(change.column is None for change in changes) < len(self.listed)
        opinions = set(map(sameness.name, self.opinions + files.settings.opinions))
        varied = {sameness.name(name) for name, old in self.rows.items() if len(set(old)) > 1}
        changed = {sameness.name(change.column) for change in changes}
        return changed <= opinions and bool(varied - opinions)

    def under(self, column: str | None) -> Record:
        """With this column's IDs, if the record has ever held them."""
        names = list(self.former_ids)
        (place,) = sameness.named([column], names)
        if place < 0 or self.id_column is None:
            return self
        former = self.former_ids | {self.id_column: self.ids}
        ids = former.pop(names[place])
        return replace(self, id_column=column, ids=ids, former_ids=former)

    def under_todays_ids(self, places: np.ndarray, files: Files) -> Record:
        """For an ID that was set or changed after the draw. Every listed row must be in place."""
        column, kept = files.settings.id, places >= 0
        former = self.former_ids | ({self.id_column: self.ids} if self.id_column else {})
        return replace(
            self,
            id_column=column,
            ids=written_ids(files.target, column).iloc[places[kept]].tolist(),
            chances=np.array(self.chances)[kept].tolist(),
            listed=(kept.cumsum() - 1)[self.listed].tolist(),
            rows={
                n: old for n, old in self.rows.items() if sameness.name(n) != sameness.name(column)
            },
            reach=self.reach and np.array(self.reach)[kept].tolist(),
            former_ids={name: np.array(ids)[kept].tolist() for name, ids in former.items()},
        )


def require_same_rows(records: dict[Path, Record], files: Files) -> dict[Path, np.ndarray]:
    """Each record's places in the target, once the target is known to hold the rows that it listed.

    A record is rewritten only if it fits exactly, and so never on the reader's word.
    """
    settings = files.settings
    places = {path: record.places_in(files) for path, record in records.items()}
    changes = {path: record.changes(places[path], files) for path, record in records.items()}
    every_change = [change for found in changes.values() for change in found]
    questions = sorted({record.label for record in records.values()})
    others = [label for label in questions if sameness.name(label) != sameness.name(settings.label)]

    if every_change or others:
        faults = [sameness.described(every_change)] if every_change else []
        if others:
            faults.append(f"their labels are for {listed(others)}, and LABEL is {settings.label!r}")
        mark = _mark(every_change, settings.label)
        remedy = f'these are the same cases with the same true labels, add "{mark}" to SAME_ROWS'
        if not all(records[path].can_be_vouched_for(changes[path], files) for path in records):
            remedy = (
                "it is not new, its rows or their IDs have moved: undo the edit, run once with ID "
                "set to a column that will not change, and edit again"
            )
        elif mark in settings.same_rows:
            files.say("The target was edited after a list was drawn, and vouched for.")
            return places
        raise InvalidInput(
            f"{files.target.path} does not match the lists in {files.folder.absolute()}: "
            f"{' and '.join(faults)}. A new batch, or a new question, needs a new file name. "
            f"If {remedy}."
        )

    for path, record in records.items():
        if settings.id is not None and not record.has_ids(files):
            record.under_todays_ids(places[path], files).save(path)
    return places


def _mark(changes: list[Changed], label: str) -> str:
    """It names these very changes, so the reader's word cannot cover a later batch."""
    facts = [(id, column, then, now and sameness.plain(now)) for id, column, then, now in changes]
    return hashlib.sha256(json.dumps([label, facts]).encode()).hexdigest()[:MARK_LENGTH]


def record_of(list_path: Path) -> Path:
    return list_path.with_name(f"{RECORD}{list_path.stem.removeprefix(LIST)}.json")


def list_of(record_path: Path) -> Path:
    return record_path.with_name(f"{LIST}{record_path.stem.removeprefix(RECORD)}.csv")


def written_ids(sheet: Sheet, column: str | None) -> pd.Series:
    """Each row's ID as the reader wrote it or, without a column, its number in a spreadsheet."""
    if column is None:
        return sheet.table.index.to_series().map(str)
    ids = sheet.column(column)
    keys = ids.map(str.strip)
    for faulty, fault in ((keys == "", "no ID"), (keys.duplicated(), "an earlier row's ID")):
        if faulty.any():
            row = faulty.idxmax()
            raise InvalidInput(
                f"Row {row} of {sheet.path} has {fault} under {column!r} ({ids[row]!r}). "
                "ID must name a column with a different value on every row."
            )
    return ids
