"""Install shiftlib in an empty environment, away from the checkout, and use it as a learner would.

Usage: python -m tools.install_trial WHEEL_OR_URL

The student zip goes first, by its own README. The wheel then takes its place in that environment,
so that the libraries are installed once.
"""

import os
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from teaching.students import write_student_course
from tools.browser import chromium, open_course, running_lab
from tools.chapters import PATHS


def run(scripts: Path, folder: Path, *command: str | Path) -> str:
    environment = os.environ | {"PATH": f"{scripts}:{os.environ['PATH']}", "PYTHONPATH": ""}
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


def student_trial(home: Path) -> Path:
    """Follow the zip's README, and give the folder of the programs that it installed."""
    write_student_course(home / "students.zip")
    with zipfile.ZipFile(home / "students.zip") as archive:
        archive.extractall(home)
    course = home / "shift-homework"
    scripts = course / ".venv" / "bin"
    (command,) = re.findall(r"```sh\n(.*)\n```", (course / "README.md").read_text("utf-8"))
    said = run(scripts, course, "sh", "-c", f"{command} --no-start")
    assert said.endswith(f"The course is in {course}\n"), said
    with running_lab(course, str(scripts / "python")) as address, chromium() as browser:
        open_course(browser.new_page(), address)
    run(scripts, course, "jupyter", "execute", PATHS[1].name)
    run(scripts, course, "python", "-c", "import shiftlib; shiftlib.datasets.load_adult()")
    assert not any(b"<summary>Solution" in path.read_bytes() for path in course.rglob("*.ipynb"))
    return scripts


def wheel_trial(package: str, scripts: Path, home: Path) -> None:
    run(scripts, home, "pip", "uninstall", "--quiet", "--yes", "shiftlib")
    run(scripts, home, "pip", "install", "--quiet", package)
    run(scripts, home, "shiftlib", "lab", "--no-start")
    course = home / "shift-course"
    chapters = [course / path.name for path in PATHS.values()]
    run(scripts, home, "jupyter", "execute", *chapters)
    assert b"<summary>Solution" in chapters[1].read_bytes()
    assert (course / "docs" / "reference.md").is_file()
    assert (course / "results" / "samples-target" / "report-1.html").is_file()

    edited = chapters[1].read_bytes().replace(b"answer = ...", b"answer = 0.2")
    chapters[1].write_bytes(edited)
    run(scripts, home, "shiftlib", "lab", "--no-start")
    assert chapters[1].read_bytes() == edited and not list(course.glob("*-new*"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        home, wheel = Path(folder).resolve(), Path(sys.argv[1])
        package = str(wheel.resolve()) if wheel.exists() else sys.argv[1]
        wheel_trial(package, student_trial(home), home)
    print("The student zip and the wheel install and run, and an edited notebook is kept.")
