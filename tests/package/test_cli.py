import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from shiftlib import cli
from shiftlib.cli import folder as course
from tools.chapters import PATHS, ROOT

OLD_RECIPE = "09_your_own_data.ipynb"


def lab(*arguments):
    assert cli.main(["lab", "--no-start", *map(str, arguments)]) == 0


def contents(folder):
    paths = [path for path in folder.rglob("*") if path.is_file() and path.name != course.RECORD]
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def edit(path):
    edited = path.read_bytes().replace(b"import shiftlib as sl", b"import shiftlib as sl  # mine")
    assert edited != path.read_bytes()
    path.write_bytes(edited)
    return edited


@pytest.fixture
def released(tmp_path, checkout):
    """The folder that the command of commit bd69cb6 writes."""
    runpy.run_path(str(checkout("bd69cb6") / "shiftlib/cli.py"))["copy_course"](tmp_path / "course")
    return tmp_path / "course"


def test_the_copy_is_complete(tmp_path):
    lab(tmp_path)
    assert {path.name for path in tmp_path.glob("*.ipynb")} == {p.name for p in PATHS.values()}
    assert (tmp_path / "samples" / "target.csv").is_file()
    links = [
        page.parent / link
        for page in [*tmp_path.glob("*.ipynb"), *tmp_path.rglob("*.md")]
        for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert len(links) > 20
    assert [
        link for link in links if not link.is_file() or tmp_path not in link.resolve().parents
    ] == []


def test_a_second_run_keeps_edits_and_restores_what_is_missing(tmp_path, capsys):
    lab(tmp_path)
    edited, removed = sorted(tmp_path.glob("*.ipynb"))[1:3]
    edited.write_bytes(b"my work")
    removed.unlink()
    capsys.readouterr()
    lab(tmp_path)
    assert edited.read_bytes() == b"my work" and removed.is_file()
    assert not list(tmp_path.glob("*-new*")) and ".ipynb" not in capsys.readouterr().out


def test_an_untouched_release_becomes_the_course_of_today(released, capsys):
    lab(released)
    assert contents(released) == course.course_files()
    assert "Kept" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "recipe_stays"),
    [("01_one_table.ipynb", False), ("08_real_data.ipynb", True), (OLD_RECIPE, True)],
)
def test_the_old_recipe_stays_if_edited_or_linked(released, name, recipe_stays):
    edited = edit(released / name)
    for _ in range(2):
        lab(released)
        assert (released / name).read_bytes() == edited
        assert (released / OLD_RECIPE).exists() == recipe_stays


def test_a_table_without_its_last_rows_is_an_edit(released):
    path = released / "samples" / "source.csv"
    path.write_bytes(fewer := b"".join(path.read_bytes().splitlines(keepends=True)[:100]))
    lab(released)
    assert path.read_bytes() == fewer


def test_a_newer_version_is_written_once_beside_an_edited_file(released, capsys):
    place = Path("01_one_table.ipynb")
    edited, beside = edit(released / place), released / "01_one_table-new.ipynb"
    lab(released)
    assert (released / place).read_bytes() == edited and beside.name in capsys.readouterr().out
    assert beside.read_bytes() == course.course_files()[place]
    beside.unlink()
    lab(released)
    assert not beside.exists()


@pytest.mark.parametrize("commit", ["bd69cb6", "ac36922", "4d3ab50"])
def test_opening_a_released_notebook_is_no_edit(checkout, tmp_path, commit):
    code = f"from shiftlib.cli import main; main(['lab', '--no-start', {str(tmp_path)!r}])"
    environment = os.environ | {"PYTHONPATH": str(checkout(commit))}
    subprocess.run([sys.executable, "-c", code], cwd=checkout(commit), env=environment, check=True)

    def open_every_notebook():
        for path in tmp_path.rglob("*.ipynb"):  # as JupyterLab saves it once a kernel has started
            notebook = nbformat.read(path, 4)
            notebook.metadata.language_info = {"name": "python", "version": "3.11.0"}
            nbformat.write(notebook, path)

    open_every_notebook()
    lab(tmp_path)
    today = {place: course.entries(place, text) for place, text in course.course_files().items()}
    found = contents(tmp_path)
    assert found.keys() == today.keys()
    assert all(today[place] & course.entries(place, found[place]) for place in today)
    open_every_notebook()
    opened = contents(tmp_path)
    lab(tmp_path)
    assert contents(tmp_path) == opened


def test_later_releases_need_no_list(tmp_path, monkeypatch):
    (tmp_path / "mine.ipynb").touch()
    for release in ({"a": "1", "b": "1", "c": "1"}, {"a": "2", "b": "2"}, {"a": "3", "b": "3"}):
        files = {Path(f"{name}.ipynb"): text.encode() for name, text in release.items()}
        monkeypatch.setattr(course, "course_files", files.copy)
        lab(tmp_path)
        (tmp_path / "b.ipynb").write_text("edited")
    found = {place.stem: content for place, content in contents(tmp_path).items()}
    assert found == {"a": b"3", "b": b"edited", "b-new": b"2", "b-new-2": b"3", "mine": b""}


@pytest.mark.parametrize("writes", [0, 1, 3])
def test_an_interrupted_run_leaves_no_part_of_a_file(tmp_path, monkeypatch, writes):
    write, allowed = Path.write_bytes, iter(range(writes))

    def interrupted(path, content):
        if next(allowed, None) is None:
            write(path, content[:1000])
            raise KeyboardInterrupt
        write(path, content)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "write_bytes", interrupted)
        lab(tmp_path)
    files = course.course_files()
    assert all(files.get(place, found) == found for place, found in contents(tmp_path).items())
    lab(tmp_path)
    assert contents(tmp_path) == files


def test_checkpoints_are_no_part_of_the_course(tmp_path, monkeypatch):
    files = course.course_files()
    for name in ("notebooks", "docs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    (tmp_path / "notebooks/samples/.ipynb_checkpoints").mkdir(exist_ok=True)
    monkeypatch.setattr(course, "PACKAGE", tmp_path / "shiftlib")
    assert course.course_files() == files


@pytest.mark.parametrize("inside", [".", "samples"])
def test_inside_a_course_it_makes_no_second_one(released, monkeypatch, inside):
    monkeypatch.chdir(released / inside)
    lab()
    assert contents(released) == course.course_files()


@pytest.mark.skipif(os.name == "nt", reason="Windows starts a child process instead")
@pytest.mark.parametrize(
    ("line", "folder", "passed"),
    [
        ("--port 8899 --no-browser", "shift-course", ["--port=8899", "--no-browser"]),
        ("--no-browser mine --port=8899", "mine", ["--no-browser", "--port=8899"]),
        ("--allow-root mine", "mine", ["--allow-root"]),
        ("--debug mine --ip 127.0.0.1", "mine", ["--debug", "--ip=127.0.0.1"]),
        ("mine --debug --ServerApp.base_url /a", "mine", ["--debug", "--ServerApp.base_url=/a"]),
    ],
)
def test_other_options_go_to_jupyterlab(tmp_path, monkeypatch, line, folder, passed):
    command = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "execv", lambda _, words: command.extend(words))
    cli.main(["lab", *line.split()])
    assert f"--ServerApp.root_dir={tmp_path / folder}" in command
    assert [word for word in command if word in passed] == passed


def test_a_file_in_place_of_the_folder(tmp_path, capsys):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(SystemExit):
        lab(tmp_path / "notes")
    assert "Name another folder" in capsys.readouterr().err
    assert (tmp_path / "notes").read_text() == "mine"
