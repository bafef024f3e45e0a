"""The command `shiftlib lab`: copy the course to a folder and open it."""

import argparse
import os
import signal
import subprocess
import sys
from pathlib import Path

from shiftlib.cli.folder import copy_course

FIRST_PAGE = "00_start_here.ipynb"


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="shiftlib")
    lab = parser.add_subparsers(dest="command", required=True).add_parser(
        "lab", help="copy and open the course", epilog="Other options go to JupyterLab."
    )
    lab.add_argument("folder", nargs="?", type=Path, help="default: this course, or shift-course")
    lab.add_argument("--no-start", action="store_true", help="copy the course and stop")
    words = _joined(sys.argv[1:] if arguments is None else arguments)
    options, for_jupyter = parser.parse_known_args(words)

    folder = (options.folder or _course_around() or Path("shift-course")).expanduser().absolute()
    try:
        news = copy_course(folder)
    except OSError as error:
        parser.exit(1, f"Cannot copy the course to {folder}: {error}. Name another folder.\n")
    print(f"The course is in {folder}", *news, sep="\n", flush=True)
    return 0 if options.no_start else open_lab(folder, for_jupyter)


def _joined(words: list[str]) -> list[str]:
    """Each option joined to its value, or the 8899 of "--port 8899" would be the folder."""
    joined: list[str] = []
    for word in words:
        if joined and not word.startswith("-") and _takes_a_value(joined[-1]):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _takes_a_value(word: str) -> bool:
    if not word.startswith("--") or "=" in word or word == "--no-start":
        return False
    from jupyterlab.labapp import LabApp  # slow to load, and seldom needed

    return word.removeprefix("--") not in LabApp.flags


def _course_around() -> Path | None:
    for folder in (Path.cwd(), *Path.cwd().parents):
        # The repository's notebooks/ has the first page too, but no docs/.
        if (folder / FIRST_PAGE).exists() and (folder / "docs").exists():
            return folder
    return None


def open_lab(folder: Path, options: list[str]) -> int:
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder}"]
    command += [f"--LabApp.default_url=/lab/tree/{FIRST_PAGE}", *options]
    if os.name == "nt":
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for Jupyter to answer
        return subprocess.call(command)
    if os.geteuid() == 0 and "--allow-root" not in options:
        command.append("--allow-root")  # containers often have no other user
    os.execv(sys.executable, command)
