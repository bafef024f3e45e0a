"""Keep a learner's copy of the course up to date, without ever losing their edits.

One rule: an edited file stays as it is, and a newer shipped version is written once beside it.
"""

import itertools
import json
import os
import re
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from shiftlib.cli.pages import with_pages_as_notebooks

PACKAGE = Path(__file__).parent.parent
# A copy lists what was written there, as lines of "SHA-256 place". The package ships the lines
# that the copies of earlier versions lack.
RECORD = ".shiftlib-files"
RELEASED = PACKAGE / "data" / "released.txt"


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
    files, delivered = course_files(), _lines(folder / RECORD)
    record = delivered.union(_lines(RELEASED), *itertools.starmap(entries, files.items()))
    edited = [place for place in files if _edited(folder, place, record)]
    news = []
    for place in edited:
        if delivered.isdisjoint(entries(place, files[place])):
            beside = _free_name(folder / place, files[place])
            write_whole(beside, files[place])
            news.append(f"Kept your {place}. The new version is beside it, as {beside.name}.")
    # The record goes before the files, so that it covers whatever an interrupted run leaves.
    write_whole(folder / RECORD, "\n".join(sorted(record)).encode())

    for place in sorted(files.keys() - edited):
        if entries(place, files[place]).isdisjoint(entries(place, _content(folder / place))):
            write_whole(folder / place, files[place])
    _remove_moved_chapters(folder, files, record)
    return news


def write_whole(path: Path, content: bytes) -> None:
    """All or nothing, even if the disk fills up or the process is killed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def entries(place: Path, content: bytes) -> set[str]:
    """A file's lines in the record. Opening a notebook changes its bytes, but not its cells."""
    forms = [content]
    if place.suffix == ".ipynb":
        with suppress(ValueError, KeyError, TypeError):  # then it is no notebook that we wrote
            cells = [
                cell | {"source": "".join(cell["source"])} for cell in json.loads(content)["cells"]
            ]
            forms.append(json.dumps(cells, sort_keys=True).encode())
    return {f"{sha256(form).hexdigest()} {place.as_posix()}" for form in forms}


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
    found = _content(folder / place)
    return bool(found) and record.isdisjoint(entries(place, found))


def _free_name(path: Path, content: bytes) -> Path:
    endings = itertools.chain(["-new"], (f"-new-{number}" for number in itertools.count(2)))
    paths = (path.with_stem(path.stem + ending) for ending in endings)
    return next(path for path in paths if not path.exists() or _content(path) == content)


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _lines(path: Path) -> set[str]:
    return set(_content(path).decode(errors="replace").splitlines())
