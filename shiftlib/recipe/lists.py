"""Bring the labels in the target's folder into the study, and list more rows if BUDGET allows."""

from __future__ import annotations

import math
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from shiftlib._display import counted
from shiftlib._input.csv_files import NO_NUMBER
from shiftlib.errors import InvalidInput, NothingToDraw
from shiftlib.recipe import old_lists
from shiftlib.recipe.list_files import read_answers, shown_ids, write_list
from shiftlib.recipe.reading import LIST, RESULTS, Files
from shiftlib.recipe.records import (
    FOR_THE_RISK,
    RECORD,
    AimKey,
    Record,
    list_of,
    record_of,
    require_same_rows,
    written_ids,
)
from shiftlib.study import Study
from shiftlib.study.draws import Draw, together
from shiftlib.study.labels import UNSURE, how_far_down

TABLES = {".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".numbers"}  # how a list may be saved

Given = dict[int, tuple[str, Path]]  # by the target's row: its label so far, and the file it is in


def keep_lists(files: Files) -> Study:
    """The study with all its labels so far. If BUDGET has room, this writes a new list too."""
    if not files.folder.exists() and any(path.is_dir() for path in RESULTS.glob("[!.]*")):
        print(
            f"{files.target.path.name} is a new target, with no labels yet. If it is an earlier "
            f"one under a new name, delete {files.folder.as_posix()}, and give that name to the "
            "earlier one's folder."
        )
    return _draw_more(*labelled(files), files)


def labelled(files: Files) -> tuple[Study, int, list[AimKey]]:
    """The study with all its labels so far, how many rows are listed, and for which aims."""
    files.remarks.clear()
    written_ids(files.target, files.settings.id)  # faulty IDs are refused before anything is saved
    old_lists.adopt(files)
    paths = sorted(files.folder.glob(f"{RECORD}-*.json"))
    records = {path: Record.read(path).under(files.settings.id) for path in paths}
    _mention_strays(files)

    study, listed = files.study, set()
    given: Given = {}
    for path, places in require_same_rows(records, files).items():
        draw = _draw_of(records[path], places, files)
        list_path = old_lists.located(list_of(path))
        answers = _answers(list_path, records[path], places, draw, files)
        _require_agreement(answers, list_path, given, files)
        study = study.with_labels(answers, draw)
        listed.update(draw.ids)
    aims = [aim for record in records.values() for aim in record.aims]
    return _with_own_labels(study, files, given), len(listed), aims


def _draw_of(record: Record, places: np.ndarray, files: Files) -> Draw:
    """By spreadsheet row, as the study is."""
    rows, listed, kept = files.rows.index, places[record.listed], places >= 0
    chances = pd.Series(np.array(record.chances)[kept], rows[places[kept]])
    reach = np.array(record.reach or old_lists.reach(record, places, files))
    return Draw(rows[listed[listed >= 0]], chances, reach[kept])


def _answers(path: Path, record: Record, places: np.ndarray, draw: Draw, files: Files) -> pd.Series:
    if not path.exists():
        files.say(
            f"{path.as_posix()} is missing. Put it back or, if it held no labels, delete "
            f"{record_of(path).name} to draw again."
        )
        return pd.Series()
    found, rows = read_answers(path, record, files), files.rows.index
    answers = pd.Series({rows[places[n]]: label for n, label in found.items() if places[n] >= 0})
    labels = int(answers.isin(files.classes.names).sum())

    remark = f"Used {path.as_posix()}: {labels:,} of {len(draw.ids):,} rows are labelled."
    if skipped := how_far_down(draw.ids, answers.index) - labels:
        remark += f" {skipped:,} were skipped or marked unsure, which widens the intervals."
    if gone := len(found) - len(answers):
        remark += f" Left out {counted(gone, 'label')} whose row is no longer in the target."
    files.say(remark)
    return answers


def _with_own_labels(study: Study, files: Files, given: Given) -> Study:
    """Those in the target's own column, if the reader vouches for how they were chosen."""
    settings, sheet = files.settings, files.target
    written = sheet.column(settings.label) if sheet.has(settings.label) else pd.Series(dtype=object)
    blanks = set(NO_NUMBER) - {name.lower() for name in files.classes.names}
    written = written[~written.map(lambda text: text.strip().lower()).isin(blanks)]
    held = f"{counted(len(written), 'label')} under {settings.label!r} in {sheet.path.name}"
    if written.empty:
        if settings.target_labels_are_random:
            files.say(f"TARGET_LABELS_ARE_RANDOM has no effect: there are {held}.")
        return study
    if not settings.target_labels_are_random:
        files.say(
            f"Not used: {held}. If those rows were drawn at random from the whole target, or are "
            "all of it, set TARGET_LABELS_ARE_RANDOM = True."
        )
        return study
    answers = files.classes.of(written, sheet.path, also=(UNSURE,))
    _require_agreement(answers, sheet.path, given, files)
    files.say(f"Used {held}, as rows drawn at random.")
    return study.with_labels(answers, "random")


def _require_agreement(answers: pd.Series, path: Path, given: Given, files: Files) -> None:
    for row, label in answers[answers.isin(files.classes.names)].items():
        earlier, where = given.setdefault(row, (label, path))
        if earlier != label:
            name = written_ids(files.target, files.settings.id)[row]
            raise InvalidInput(
                f"Target row {name} is {earlier!r} in {where}, and {label!r} in {path}. Mend one "
                f"of them. If one is a backup, move it out of its folder."
            )


def _mention_strays(files: Files) -> None:
    """Tables in the folder that no record goes with. A spreadsheet's lock begins with . or ~."""
    for path in sorted(files.folder.glob("[!.~]*")):
        is_list = path.name.startswith(LIST) and path.suffix == ".csv"
        if path.suffix.lower() not in TABLES or (is_list and record_of(path).exists()):
            continue
        if re.fullmatch(rf"{LIST}-\d+\.csv", path.name):
            raise InvalidInput(
                f"{path.absolute()} has lost {record_of(path).name}, with its rows' chances. "
                "Restore that from a copy. If there is none, move this list out of its folder, "
                "with any later lists and their records. Run again with the settings that drew "
                "it, and the target as it was then, in the same order. That lists the same rows "
                "again, so you can then move your files back over the new list."
            )
        files.say(
            f"Not used: {path.as_posix()}, because no record goes with it. If it is a filled list, "
            "save it as CSV under that list's name."
        )


class Aim(NamedTuple):
    key: AimKey
    words: str
    precision_of: str | None = None
    rival: list[str] | None = None

    @property
    def setting(self) -> str:
        return self.key[0]


RISK = Aim(FOR_THE_RISK, "the risk")


def _draw_more(study: Study, listed: int, served: list[AimKey], files: Files) -> Study:
    """`listed` rows are on lists already, which were drawn for the aims in `served`."""
    aims, room = _aims(files), files.settings.budget - listed
    waiting = [aim for aim in aims if aim.key not in served]
    if room < 0:
        print(f"BUDGET is below the {listed:,} rows that are listed. No list is shortened.")
    if room <= 0:
        for aim in waiting:
            if aim != RISK:
                print(f"{aim.setting} has no labels of its own yet. Raise BUDGET to list some.")
        return study

    sharing = waiting or aims  # a new question has the new rows to itself
    share = math.ceil(room / len(sharing))
    turns = [aim for aim in sharing if aim != RISK] + [RISK]  # the risk takes whatever is left
    rng, draws = _generator(files, listed), []
    for aim in turns:
        budget = room if aim == RISK else min(share, room)
        if budget == 0:
            continue
        try:
            draw = study.draw(budget, precision_of=aim.precision_of, rival=aim.rival, rng=rng)
        except NothingToDraw:
            print(f"{aim.setting} has no effect: no row is left to list for {aim.words}.")
            continue
        study = study.with_labels(pd.Series(), draw)  # so that the next draw avoids these rows
        room -= len(draw.ids)
        draws.append((aim, draw))
    if draws:
        _save(draws, files, rng)
    return study


def _aims(files: Files) -> list[Aim]:
    settings, aims = files.settings, [RISK]
    if settings.precision_of is not None:
        label = files.classes.named(settings.precision_of, "PRECISION_OF")
        key = ["PRECISION_OF", settings.prediction, label]
        aims.append(Aim(key, f"the precision of {label!r}", precision_of=label))
    if settings.rivals:
        columns = sorted({settings.prediction, *settings.rivals})  # swapping them asks nothing new
        words = f"comparing {', '.join(map(repr, columns))}"
        aims.append(Aim(["RIVAL", *columns], words, rival=settings.rivals))
    return aims


def _generator(files: Files, listed: int) -> np.random.Generator:
    """Seeded by the rows: a run can be repeated, and another batch's list cannot pass for this."""
    rows = int(pd.util.hash_pandas_object(files.rows).sum())
    return np.random.default_rng([listed, rows])


def _save(draws: list[tuple[Aim, Draw]], files: Files, rng: np.random.Generator) -> None:
    draw = together([draw for _, draw in draws], rng)
    id_column = files.settings.id
    keys = [aim.key for aim, _ in draws]
    record = Record.of(draw, keys, files, id_column, shown_ids(draw.ids, files, id_column))
    path = next_path(files.folder, LIST, ".csv", also=RECORD)
    record.save(record_of(path))
    try:
        write_list(path, record, files)
    except BaseException:
        record_of(path).unlink()  # or the next run would wait for a list that never was
        raise
    purpose = ", and for ".join(aim.words for aim, _ in draws)
    print(f"Wrote {path.as_posix()}: {len(draw.ids):,} rows to label, for {purpose}.")


def next_path(folder: Path, kind: str, suffix: str, also: str = "") -> Path:
    """A name such as report-3.html, numbered above all of that kind, and of the kind `also`."""
    pattern = rf"(?:{kind}|{also or kind})-(\d+)"
    found = (re.match(pattern, path.name) for path in folder.glob("*"))
    taken = [int(match[1]) for match in found if match]
    return folder / f"{kind}-{max(taken, default=0) + 1}{suffix}"
