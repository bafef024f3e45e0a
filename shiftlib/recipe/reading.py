"""Read the source and the target into a study, or say which setting or row is at fault."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from shiftlib._display import listed
from shiftlib._input import arguments, sameness
from shiftlib._input.csv_files import converted
from shiftlib._input.sheets import Sheet, read_sheet
from shiftlib.errors import InvalidInput
from shiftlib.recipe.settings import Settings
from shiftlib.study import Study, rows

RESULTS = Path("results")
LIST = "to-label"  # how a list's name begins
ROW, ANSWER = "row in target file", "true label"  # a list's first two headings, if there is no ID
MOST_GROUPS = 24  # lines in a report: enough for the hours of a day

IN_BOTH = ("PREDICTION", "SCORE", "FEATURES", "CATEGORICAL")
IN_TARGET = ("PREDICTION", "SCORE", "RIVAL", "THRESHOLDS", "FEATURES", "CATEGORICAL", "GROUPS")


@dataclass(frozen=True)
class Files:
    settings: Settings
    source_path: Path
    target: Sheet  # as it is written
    rows: pd.DataFrame  # the target's columns as numbers or lower-case text, by spreadsheet row
    classes: Classes
    study: Study
    remarks: list[str] = field(default_factory=list)

    @property
    def folder(self) -> Path:
        """The target's name, after that of its folder if it lies elsewhere: many are target.csv."""
        path = self.target.path
        if path.parent.resolve() == Path.cwd().resolve():
            return RESULTS / path.stem
        return RESULTS / f"{path.resolve().parent.name}-{path.stem}"

    def say(self, remark: str) -> None:
        """Tell the reader now, and the report's reader later."""
        print(remark)
        self.remarks.append(remark)


def read(settings: Settings) -> Files:
    old = _source_sheet(settings)
    groups = [column for column in settings.groups if old.has(column)]
    columns = [settings.label, *settings.columns(*IN_BOTH), *groups]
    source = _converted(old, columns, settings, settings.source_options)
    # Of a large source's text, only the spelling of its classes need stay in memory.
    spelt = [old.column(name).name for name in (settings.label, settings.prediction)]
    old = old._replace(table=old.table[spelt].copy())
    new = _sheet(settings.target_csv, settings.columns(*IN_TARGET, "ID"), settings.target_options)
    as_read = _converted(new, settings.columns(*IN_TARGET), settings, settings.target_options)

    target = as_read.copy()
    for column in settings.columns("SCORE", "FEATURES", "CATEGORICAL", "GROUPS"):
        _restore_letter_case(column, new, source, target)
    predictions = [sheet.column(settings.prediction) for sheet in (old, new)]
    classes = _found_classes(settings.classes, old.column(settings.label), predictions, old.path)
    for column in (settings.label, settings.prediction):
        source[column] = classes.of(old.column(column), old.path)
    for column in settings.columns("PREDICTION", "RIVAL"):
        target[column] = classes.of(new.column(column), new.path)
    _require_answerable(settings, target, classes)

    loss = _costs(settings, classes)
    try:
        study = Study(
            source,
            target,
            label=settings.label,
            prediction=settings.prediction,
            score=settings.score,
            features=settings.features,
            categorical=settings.categorical,
            classes=classes.names,
            loss=loss,
            names=(settings.source_name, settings.target_name),
        )
    except InvalidInput as error:  # all else has been checked
        raise InvalidInput(f"SCORE cannot be used as it is. {error}") from None
    if settings.unknown:
        print(f"{listed(settings.unknown)} is no setting of this chapter, and has no effect.")
    return Files(settings, old.path, new, as_read, classes, study)


def _sheet(path: str, columns: list[str], options: dict) -> Sheet:
    return read_sheet(path, columns, skip_rows=options.get("skip_rows", 0))


def _source_sheet(settings: Settings) -> Sheet:
    """A list is known by its name, or by its own two columns."""
    if not Path(settings.source_csv).name.startswith(LIST):
        columns = [settings.label, *settings.columns(*IN_BOTH)]
        sheet = _sheet(settings.source_csv, columns, settings.source_options)
        if not (sheet.has(ANSWER) and any(map(sheet.has, [ROW, *settings.columns("ID")]))):
            return sheet
    raise InvalidInput(
        f"SOURCE_CSV, {settings.source_csv}, is a list of rows to label. A list favours hard rows, "
        "so it cannot be a source. To compare with its batch, name that batch's target file in "
        f"EARLIER_CSV. If it is no list, rename the file, or its column {ANSWER!r}."
    )


def _converted(sheet: Sheet, columns: list[str], settings: Settings, options: dict) -> pd.DataFrame:
    complete = settings.columns("PREDICTION", "SCORE", "RIVAL", "THRESHOLDS")
    may_lack = settings.columns("FEATURES", "CATEGORICAL", "GROUPS")
    table = converted(
        sheet,
        columns,
        text=[settings.label, *settings.columns("PREDICTION", "RIVAL", "CATEGORICAL")],
        allow_missing=[column for column in may_lack if column not in complete],
        decimal=options.get("decimal", "."),
    )
    for column in settings.categorical:  # one blank makes pandas write the code 10 as 10.0
        codes = table[column].dropna().unique()
        table[column] = table[column].map({code: sameness.written(code) for code in codes})
    return table


def _restore_letter_case(column: str, sheet: Sheet, *tables: pd.DataFrame) -> None:
    """Text was read in lower case, so that it matches. Spell it as the target first does."""
    for table in tables:
        if column in table and table[column].dtype.kind not in "iuf":
            spellings = {
                sameness.tidy(text): text.strip() for text in sheet.column(column).unique()[::-1]
            }
            table[column] = table[column].map(spellings).fillna(table[column])


def _require_answerable(settings: Settings, target: pd.DataFrame, classes: Classes) -> None:
    if len(classes.names) < 2:
        raise InvalidInput(f"The files have only the class {classes}. List all in CLASSES.")
    if settings.precision_of is not None:
        classes.named(settings.precision_of, "PRECISION_OF")
    for column in settings.groups:
        if (values := target[column].nunique(dropna=False)) > MOST_GROUPS:
            raise InvalidInput(
                f"GROUPS names {column!r}, which has {values:,} values, and the limit is "
                f"{MOST_GROUPS}. Add a column that puts them into a few groups, and name that."
            )
    if settings.thresholds is not None:
        column, positive = settings.thresholds
        classes.named(positive, "THRESHOLDS")
        if len(classes.names) > 2:
            raise InvalidInput(f"THRESHOLDS needs two classes, but there are {classes}.")
        if target[column].dtype.kind not in "iuf" or target[column].abs().max() == float("inf"):
            raise InvalidInput(f"THRESHOLDS names {column!r}, which must hold finite numbers.")


def _costs(settings: Settings, classes: Classes) -> rows.Costs:
    costs: dict[tuple[Hashable, Hashable], float] = {}
    for pair, cost in (settings.loss or {}).items():
        if isinstance(pair, tuple) and len(pair) == 2:
            pair = classes.named(pair[0], "LOSS"), classes.named(pair[1], "LOSS")
        costs[pair] = cost
    rows.loss_matrix(costs, tuple(classes.names), "LOSS")  # so that a fault names the setting
    return costs


class Classes:
    """Each under the first of its spellings, and found by any."""

    def __init__(self, labels: Iterable[object]) -> None:
        self._names: dict[str, str] = {}
        for label in labels:
            self._names.setdefault(sameness.name(label), sameness.written(label))
        self.names = list(self._names.values())

    def named(self, label: object, setting: str) -> str:
        if sameness.name(label) not in self._names:
            raise InvalidInput(f"{setting} names {label!r}, but the classes are {self}.")
        return self._names[sameness.name(label)]

    def of(self, written: pd.Series, path: Path, also: tuple[str, ...] = ()) -> pd.Series:
        """Each value's class. A typo is refused, or it would become one. The index is the row."""
        allowed = {word: word for word in also} | self._names
        distinct = written.drop_duplicates()
        for row, value in distinct.items():
            if sameness.name(value) not in allowed:
                raise InvalidInput(
                    f"Row {row} of {path} has {value!r} under {written.name!r}, but the classes "
                    f"are {self}. Mend it or, if it is a class, list all in CLASSES."
                )
        return written.map({value: allowed[sameness.name(value)] for value in distinct})

    def __str__(self) -> str:
        return listed(self.names)


def _found_classes(
    given: list | None, true: pd.Series, predicted: list[pd.Series], path: Path
) -> Classes:
    """Those in CLASSES, or else the labels that are both true and predicted somewhere."""
    labels = sorted(true.unique(), key=lambda label: sameness.tidy(sameness.written(label)))
    if max(len(labels), len(given or [])) > arguments.MAX_CLASSES:
        where = "CLASSES" if given else f"Column {true.name!r} in {path}"
        raise InvalidInput(
            f"{where} has over {arguments.MAX_CLASSES:,} classes, the limit. Check that LABEL "
            "names labels and not IDs, or merge rare classes."
        )
    predictions = {sameness.name(value) for column in predicted for value in column.unique()}
    shared = [label for label in labels if sameness.name(label) in predictions]
    if not shared:
        raise InvalidInput(
            f"In {path}, {true.name!r} holds {listed(labels, 3)} and {predicted[0].name!r} holds "
            f"{listed(predicted[0].unique(), 3)}. PREDICTION must name classes, as LABEL does."
        )
    classes = Classes(given or shared)
    if given and len(classes.names) < 2:
        raise InvalidInput(f"CLASSES must list two classes or more, but it is {given!r}.")
    return classes
