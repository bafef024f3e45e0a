"""The course as a zip file that holds all that a student needs."""

import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import nbformat

from shiftlib.cli.folder import PACKAGE, course_files
from tools.chapters import PATHS, ROOT, tagged

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
WHEEL = f"{PROJECT['name']}-{PROJECT['version']}-py3-none-any.whl"
COMMAND = f"python3 -m venv .venv && .venv/bin/pip install {WHEEL} && .venv/bin/shiftlib lab"
README = f"""\
# Risk without labels

You need Python 3.11 or later. Unzip this folder, open a terminal in it, and run:

```sh
{COMMAND}
```

The first time, this installs about 700 MB of libraries in `.venv`. Then it opens these notebooks
in your browser. Your work is saved in this folder. To stop, press Ctrl-C twice in the terminal.
To come back, run `.venv/bin/shiftlib lab` here, which needs no network.

On Debian and Ubuntu, first install the `python3-venv` package. On Windows, use the Command Prompt,
and write `py` for `python3` and `.venv\\Scripts\\` for `.venv/bin/`. Only Linux is tested.
"""
NO_CHECKS = '''\
"""Stands in for the exercises' checks, which hold their answers."""


def check(exercise: str, answer: object) -> None:
    print(f"This copy of the course has no answer to exercise {exercise}.")
'''


def write_student_course(archive: Path, *, solutions: bool = False, checks: bool = True) -> None:
    """A zip file, so that nobody works in a folder that the next build replaces."""
    course = course_files()
    if not solutions:
        for path in PATHS.values():
            place = Path(path.name)
            course[place] = _without_solutions(course[place])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "shift-course" if solutions else "shift-homework")
        for place, content in course.items():
            _write(folder / place, content)
        _write(folder / "README.md", README.encode())
        shutil.copy(ROOT / "LICENSE", folder)
        _build_wheel(course, Path(scratch, "project"), folder, checks=checks)
        shutil.make_archive(str(archive.resolve().with_suffix("")), "zip", scratch, folder.name)


def _without_solutions(content: bytes) -> bytes:
    notebook = nbformat.reads(content.decode(), 4)
    notebook.cells = [cell for cell in notebook.cells if not tagged(cell, "solution")]
    return nbformat.writes(notebook).encode()


def _build_wheel(course: dict[Path, bytes], project: Path, folder: Path, *, checks: bool) -> None:
    """The package with this edition of the course, from which it restores a deleted notebook."""
    shutil.copytree(PACKAGE, project / PACKAGE.name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, project)
    for place, content in course.items():
        parent = project if place.is_relative_to("docs") else project / "notebooks"
        _write(parent / place, content)
    if not checks:
        exercises = project / PACKAGE.name / "exercises"
        shutil.rmtree(exercises)
        _write(exercises / "__init__.py", NO_CHECKS.encode())
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(folder)]
    subprocess.run(command, cwd=project, check=True)


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
