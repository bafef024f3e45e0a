"""Carry a reader's settings from version 0.2's chapter 12 into today's."""

import itertools
import json
import re
from pathlib import Path

OLD_CALL = b"recipe.labels_so_far("  # only that chapter has it
KEPT_AS = "-from-0.2"
ASSIGNED = r"(?m)^([A-Z_, ]+?) *="


def needs_upgrade(path: Path) -> bool:
    return KEPT_AS not in path.stem and OLD_CALL in path.read_bytes()


def place_for(path: Path) -> Path:
    """A name for the old notebook that no other file has."""
    names = (f"{path.stem}{KEPT_AS}{f'-{n}' if n > 1 else ''}.ipynb" for n in itertools.count(1))
    places = (path.with_name(name) for name in names)
    return next(p for p in places if not p.exists() or p.read_bytes() == path.read_bytes())


def upgraded(old: bytes, new: bytes) -> tuple[bytes, bool]:
    """The new chapter, and whether the reader's settings could be found and put into it.

    Their cell is kept word for word, and the settings that it lacks are added below.
    """
    try:
        theirs = "".join(_settings(json.loads(old))["source"])
    except (ValueError, KeyError, StopIteration):
        return new, False
    notebook = json.loads(new)
    ours = _settings(notebook)
    lines = "".join(ours["source"]).splitlines()
    lacking = [line for line in lines if _names(line) - _names(theirs)]
    ours["source"] = "\n".join([theirs.rstrip(), "", *lacking])
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":  # the stored outputs are those of the sample files
            cell |= {"outputs": [], "execution_count": None}
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode(), True


def _settings(notebook: dict) -> dict:
    return next(c for c in notebook["cells"] if "settings" in c["metadata"].get("tags", []))


def _names(code: str) -> set[str]:
    return {name.strip() for names in re.findall(ASSIGNED, code) for name in names.split(",")}
