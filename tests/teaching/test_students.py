"""The student zip. tools/install_trial.py installs it and follows its README."""

import io
import json
import os
import subprocess
import sys
import zipfile

import nbformat
import pytest

from teaching.students import COMMAND, WHEEL, write_student_course
from tools.chapters import CHAPTERS, PATHS, tagged


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    write_student_course(path := tmp_path_factory.mktemp("students") / "course.zip")
    return path


def test_student_notebooks_lose_the_solutions_and_nothing_else(archive):
    files = unzipped(archive.read_bytes())
    for number, path in PATHS.items():
        text = files[f"shift-homework/{path.name}"].decode()
        kept = [cell.id for cell in CHAPTERS[number].cells if not tagged(cell, "solution")]
        assert [cell.id for cell in nbformat.reads(text, 4).cells] == kept
    assert COMMAND in files["shift-homework/README.md"].decode()


@pytest.mark.parametrize(("folder", "shown"), [("shift-homework", False), ("shift-course", True)])
def test_solutions_are_nowhere_unless_asked_for(tmp_path, folder, shown):
    write_student_course(tmp_path / "course.zip", solutions=shown)
    files = unzipped((tmp_path / "course.zip").read_bytes())
    solutions = [c for n in CHAPTERS.values() for c in n.cells if tagged(c, "solution")]
    lines = [max(cell.source.splitlines(), key=len) for cell in solutions]
    for part in (files, unzipped(files[f"{folder}/{WHEEL}"])):
        everything = b"".join(part.values())
        assert (b"<summary>Solution" in everything) == shown
        found = {json.dumps(x, ensure_ascii=False)[1:-1].encode() in everything for x in lines}
        assert found == {shown}


def test_the_zipped_package_restores_a_notebook_without_its_solutions(archive, tmp_path):
    with zipfile.ZipFile(archive) as files:
        files.extractall(tmp_path)
    folder = tmp_path / "shift-homework"
    with zipfile.ZipFile(folder / WHEEL) as files:
        files.extractall(tmp_path / "installed")
    handed_out = (folder / PATHS[1].name).read_bytes()
    (folder / PATHS[1].name).unlink()
    said = subprocess.check_output(
        [sys.executable, "-c", "from shiftlib.cli import main; main(['lab', '--no-start'])"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "installed")},
        text=True,
    )
    assert said == f"The course is in {folder}\n"
    assert (folder / PATHS[1].name).read_bytes() == handed_out


def test_without_checks_the_package_holds_no_answer_and_a_chapter_still_runs(tmp_path):
    write_student_course(tmp_path / "course.zip", checks=False)
    wheel = unzipped((tmp_path / "course.zip").read_bytes())[f"shift-homework/{WHEEL}"]
    exercises = [name for name in unzipped(wheel) if "exercises" in name]
    assert exercises == ["shiftlib/exercises/__init__.py"]
    with zipfile.ZipFile(io.BytesIO(wheel)) as files:
        files.extractall(tmp_path)
    code = "\n".join(cell.source for cell in CHAPTERS[1].cells if cell.cell_type == "code")
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert "has no answer to exercise 1.1" in said
