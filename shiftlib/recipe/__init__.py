"""Chapter 12's files: read the two tables, keep the lists of rows to label, and save the report.

The statistics are all in `Study`. Nothing here overwrites a list or a report.

`settings` checks the settings, and `reading` the two files. `lists` finds the labels and draws
more, through `list_files` for a list itself and `records` for what must be remembered of it.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from shiftlib._input.sheets import read_sheet
from shiftlib.cli.folder import write_whole
from shiftlib.errors import InvalidInput, ShiftError
from shiftlib.recipe.lists import keep_lists, labelled, next_path
from shiftlib.recipe.reading import LIST, Files, read
from shiftlib.recipe.settings import Settings
from shiftlib.reporting.page import Report
from shiftlib.study import Study

__all__ = ["keep_lists", "one_line_errors", "read_files", "write_report"]


def read_files(settings: Mapping[str, object]) -> Files:
    """The source and the target that the settings name. Its `.study` has no labels yet."""
    return read(Settings.among(settings))


def write_report(study: Study, files: Files) -> Report:
    """The report that the settings ask for, saved under a new number in the target's folder."""
    settings, remarks, earlier = files.settings, files.remarks, None
    if settings.earlier_csv is not None:
        earlier_files = _earlier_files(files, settings.earlier_csv)
        earlier, _, _ = labelled(earlier_files)
        remarks = remarks + earlier_files.remarks
        _require_earlier_labels(earlier, earlier_files)
    about = {"Files": f"{files.source_path.name} and {files.target.path.name}"}
    if remarks:
        about["Labels"] = " ".join(remarks)
    try:
        report = study.report(
            groups=settings.groups,
            rival=settings.rivals or None,
            thresholds=settings.thresholds,
            earlier=earlier,
            about=about,
        )
    except InvalidInput as error:  # everything else was checked when the files were read
        raise InvalidInput(f"FEATURES and SCORE cannot be used as they are. {error}") from None
    path = next_path(files.folder, "report", ".html")
    write_whole(path, report.to_html().encode())
    print(f"Saved the report as {path.as_posix()}")
    return report


def _earlier_files(files: Files, path: str) -> Files:
    """That batch needs only its predictions. It uses the ID and the score if it has them."""
    settings, name = files.settings, Path(path).stem
    if name.startswith(LIST):
        raise InvalidInput(
            f"EARLIER_CSV, {path}, is a list. Name the target that it was drawn from."
        )
    sheet = read_sheet(
        path, [settings.prediction], skip_rows=settings.target_options.get("skip_rows", 0)
    )
    id, score = (
        column if column and sheet.has(column) else None for column in (settings.id, settings.score)
    )
    earlier = read(
        replace(
            settings,
            target_csv=path,
            target_name=name
            if name != files.target.path.stem
            else f"{sheet.path.parent.name}/{name}",
            id=id,
            score=score,
            classes=list(files.classes.names),
            features=[],
            categorical=[column for column in settings.categorical if column == score],
            rival=None,
            groups=[],
            thresholds=None,
            unknown=[],
        )
    )
    if earlier.folder == files.folder:
        raise InvalidInput(
            f"EARLIER_CSV and TARGET_CSV both keep their lists in {files.folder.as_posix()}. Name "
            "an earlier batch, whose file has a name of its own."
        )
    return earlier


def _require_earlier_labels(earlier: Study, files: Files) -> None:
    try:
        earlier.risk()
    except InvalidInput:
        raise InvalidInput(
            f"EARLIER_CSV has no labels in {files.folder.absolute()}. Run it as TARGET_CSV first, "
            "and fill in its list."
        ) from None


class Stopped(ShiftError):
    def _render_traceback_(self) -> list[str]:  # IPython shows this in place of a traceback
        return [f"Stopped. {self}"]


@contextmanager
def one_line_errors() -> Iterator[None]:
    """Show a fault in the files or the settings as its cause alone."""
    try:
        yield
    except (ShiftError, OSError) as error:
        raise Stopped(str(error)) from None
