"""Keep a learner's copy of the course up to date, without ever losing their edits."""

import re
from hashlib import sha256
from pathlib import Path

from shiftlib.cli import old_recipe
from shiftlib.cli.pages import with_pages_as_notebooks

PACKAGE = Path(__file__).parent.parent
# A copy lists what was written there, as lines of "SHA-256 place". Version 0.1.0 kept no such
# list, so the package ships one.
RECORD = ".shiftlib-files"
RELEASED = PACKAGE / "data" / "released.txt"
RECIPE, FIRST_RECIPE = Path("12_your_own_data.ipynb"), Path("09_your_own_data.ipynb")


def course_files() -> dict[Path, bytes]:
    """Every file of the course, by its place in a learner's folder."""
    root = PACKAGE / "course" if (PACKAGE / "course").is_dir() else PACKAGE.parent
    notebooks = root / "notebooks"
    paths = [*notebooks.glob("[!.]*.ipynb"), *notebooks.glob("samples/[!.]*.*")]
    files = {path.relative_to(notebooks): path for path in paths}
    files |= {Path("docs", name): root / "docs" / name for name in ("reference.md", "api.md")}
    contents = {place: files[place].read_bytes() for place in sorted(files)}
    # In the copy, docs/ lies beside the notebooks instead of beside their folder.
    contents = {place: text.replace(b"](../docs/", b"](docs/") for place, text in contents.items()}
    return with_pages_as_notebooks(contents)


def copy_course(folder: Path) -> list[str]:
    """Bring the folder up to date, and return what the reader should be told."""
    files = course_files()
    record = {_entry(place, content) for place, content in files.items()}
    for path in filter(Path.exists, [RELEASED, folder / RECORD]):
        record.update(path.read_text(encoding="utf-8", errors="replace").splitlines())
    # The record goes first, so that it covers whatever an interrupted run leaves.
    _write(folder / RECORD, "\n".join(sorted(record)).encode())

    upgraded = _upgrade_recipes(folder, files, record)
    edited = [place for place in files if _edited(folder, place, record)]
    for place in sorted(files.keys() - edited):
        _write(folder / place, files[place])
    _remove_moved_chapters(folder, files, record)

    news = list(upgraded.values())
    if kept := [f"  {place}" for place in edited if place not in upgraded]:
        news += ["Kept your version of these files. Rename one to get the shipped version too:"]
        news += kept
    if _edited(folder, FIRST_RECIPE, record):
        news.append(
            f"Your {FIRST_RECIPE} still runs, but cannot use labels. For that, copy its "
            f"settings into {RECIPE}."
        )
    return news


def _upgrade_recipes(folder: Path, files: dict[Path, bytes], record: set[str]) -> dict[Path, str]:
    """Version 0.2's chapter 12 no longer runs. Replace each copy of it that the reader has used."""
    news = {}
    for path in sorted(folder.glob("*.ipynb")):
        place = path.relative_to(folder)
        if not (_edited(folder, place, record) and old_recipe.needs_upgrade(path)):
            continue
        old = path.read_bytes()
        aside = old_recipe.place_for(path)
        new, carried = old_recipe.upgraded(old, files[RECIPE])
        _write(aside, old)
        _write(path, new)
        settings = (
            "with your settings" if carried else "but your settings must be copied in by hand"
        )
        news[place] = (
            f"{place} is now the new chapter 12, {settings}. Your old file is kept as "
            f"{aside.name}, with any cells that you added. Your filled lists will be read."
        )
    return news


def _remove_moved_chapters(folder: Path, files: dict[Path, bytes], record: set[str]) -> None:
    """A chapter that has moved goes, unless it was edited or a notebook that stays links to it."""
    for name in re.findall(r"(?m) ([\w-]+\.ipynb)$", "\n".join(record)):
        if Path(name) in files or _edited(folder, Path(name), record):
            continue
        notebooks = (path.read_bytes() for path in folder.glob("*.ipynb") if path.is_file())
        if not any(name.encode() in notebook for notebook in notebooks):
            (folder / name).unlink(missing_ok=True)


def _edited(folder: Path, place: Path, record: set[str]) -> bool:
    """Whether a file holds the reader's work."""
    path = folder / place
    found = path.read_bytes() if path.is_file() else b""
    return bool(found) and _entry(place, found) not in record


def _entry(place: Path, content: bytes) -> str:
    return f"{sha256(content).hexdigest()} {place.as_posix()}"


def _write(path: Path, content: bytes) -> None:
    """All or nothing, and nothing if the file holds this already."""
    if not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.part")
        draft.write_bytes(content)
        draft.replace(path)
